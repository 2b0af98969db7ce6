"""What ``animkit fuzz`` does: shards a search over processes, and reports what it found."""

import logging
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable
from concurrent import futures
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from hypothesis.configuration import set_hypothesis_home_dir
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from animkit._base.errors import AnimKitError, ArgumentError
from animkit._base.log import logger
from animkit._base.printable import shell_word
from animkit.cli.output import counted, plain, write_lines
from animkit.cli.report import stand_in_lines
from animkit.cli.start_up import start_up_lines
from animkit.formats.files import check_writable, write_file
from animkit.formats.ids import BUILTIN
from animkit.inspector import check_page_path, render_replay, save
from animkit.invariants import Invariants
from animkit.renzora.surroundings import CLICKS
from animkit.scenario import Scenario, read_scenario, run
from animkit.scenario.replay import replay_finely, why_runs_differ
from animkit.testing import KitMachine, search
from animkit.testing.machine_base import Machine
from animkit.testing.scenario_machine import game_machine_for, machine_for
from animkit.testing.script_machine import ScriptMachine, script_machine_for

_REFRESH = 0.1  # seconds
_NOTHING_PLAYED = (
    "No script played a track, so no animation was tested. Look for its scripts in game.ignore, "
    "give [fuzz.remotes] the arguments of remotes that were not fired, or raise --examples."
)

OnProgress = Callable[[int, bool], None]  # examples done, and whether a failure is being shrunk


class _Shard(NamedTuple):
    scenario: Scenario
    seed: int
    examples: int
    folder: Path  # that a failure will be saved in


class _Finding(NamedTuple):
    seed: int
    error: str
    calls: tuple[str, ...]
    scenario: str


class _Result(NamedTuple):
    finding: _Finding | None
    stand_ins: set[str]
    played_nothing: bool
    controls: set[str]  # that Lua scripts read


def fuzz(
    file: str | None,
    seed: int,
    examples: int,
    out_file: str | None,
    jobs: int,
    html: str | None,
) -> bool:
    """Returns whether it found a failure."""
    scenario = read_scenario(file)
    name = Path(file or BUILTIN).resolve().stem.removesuffix(".project")
    out = Path(out_file or f"{name}-failure.toml")
    check_writable(out, ".toml")
    if html is not None:
        check_page_path(html)
    source = Path(scenario.source.name)
    if out.exists() and source.exists() and out.samefile(source):
        raise ArgumentError(f"{out} is the scenario itself; give --out another name")
    scope = _game_scope(scenario) if scenario.game else _scopes(scenario)
    jobs = min(jobs, examples)
    shards = [
        _Shard(scenario, seed + index, len(range(index, examples, jobs)), out.parent)
        for index in range(jobs)
    ]
    seeds = f"seed {seed}" if jobs == 1 else f"seeds {seed} to {seed + jobs - 1}"
    write_lines([plain(f"{scenario.source.name}: {seeds}", "bold"), *scope, plain("")])

    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # a disabled bar prints a blank line before Rich 14.3
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with (
        Progress(*columns, console=console, transient=True) as bar,
        tempfile.TemporaryDirectory() as caches,  # Hypothesis would leave them in the user's folder
    ):
        task = bar.add_task("Searching", total=examples)

        def show(done: int, shrinking: bool) -> None:
            if shrinking:
                bar.update(task, description="Shrinking a failure")
            else:
                bar.update(task, completed=min(done, examples))

        if jobs == 1:
            results = [_search(shards[0], caches, show)]
        else:
            results = _search_in_processes(shards, caches, show)

    findings = [result.finding for result in results if result.finding]
    if stand_ins := stand_in_lines(sorted({each for r in results for each in r.stand_ins})):
        write_lines([*stand_ins, plain("")])
    if controls := sorted({each for result in results for each in result.controls}):
        write_lines([plain(f"Keys, buttons and axes: {', '.join(controls)}", "dim"), plain("")])
    if findings:
        _report(min(findings, key=lambda finding: len(finding.calls)), out, html)
        if advice := start_up_lines(scenario):
            write_lines(advice)
    else:
        write_lines([plain(f"Passed: no failure in {counted(examples, 'example')}", "bold green")])
        if all(result.played_nothing for result in results):
            write_lines([plain(_NOTHING_PLAYED, "yellow")])
    return bool(findings)


def _machines(scenario: Scenario) -> list[type[Machine]]:
    """Scripts drive their own models. Random calls follow, if the scenario has more to search."""
    if scenario.game:
        return [game_machine_for(scenario)]
    unscripted = [options for options in scenario.models.values() if "script" not in options]
    if len(unscripted) == len(scenario.models):
        return [machine_for(scenario)]
    has_more = (
        scenario.bank
        or scenario.fuzz.keys() - {"inputs"}
        or any(call.name == "rig.ik" for call in scenario.calls)
        or any(isinstance(options.get("animator"), str) for options in unscripted)
    )
    return [script_machine_for(scenario), *([machine_for(scenario)] if has_more else [])]


def _scopes(scenario: Scenario) -> list[Any]:
    lines = []
    for machine in _machines(scenario):
        lines += _script_scope(machine) if issubclass(machine, ScriptMachine) else []
        lines += _scope(machine) if issubclass(machine, KitMachine) else []
    return lines


def _script_scope(machine: type[ScriptMachine]) -> list[Any]:
    models = machine.scenario.models
    given = (name for model in machine.inputs for name in models[model].get("inputs", ()))
    varied = [name for inputs in machine.inputs.values() for name in inputs]
    rows = {
        "scripts": [models[model]["script"] for model in machine.inputs],
        "inputs": varied,
        "not varied": [name for name in given if name not in (*varied, *CLICKS.values())],
        "checks": ["no_script_errors", *_switched_on(machine.checks)],
    }
    return _rows({title: list(dict.fromkeys(row)) for title, row in rows.items()})


def _rows(rows: dict[str, list[str]]) -> list[Any]:
    return [plain(f"  {title:<10}  {', '.join(row)}", "dim") for title, row in rows.items() if row]


def _scope(machine: type[KitMachine]) -> list[Any]:
    checks = _switched_on(machine.invariants)
    return [
        plain(f"  calls       {', '.join(sorted(machine.stock_rules or ()))}", "dim"),
        plain(f"  invariants  {', '.join(checks) or 'none'}", "dim"),
    ]


def _game_scope(scenario: Scenario) -> list[Any]:
    machine = game_machine_for(scenario)
    rows = machine._describe()
    rows["checks"] = [*rows["checks"], *_switched_on(machine.invariants)]
    return _rows(rows)


def _switched_on(invariants: Invariants) -> list[str]:
    settings = vars(invariants).items()
    return [name for name, on in settings if on and name not in ("allow_cuts", "stuck_after")]


def _report(finding: _Finding, out: Path, html: str | None) -> None:
    lines = [plain(f"Failed with seed {finding.seed}, after:", "bold red")]
    lines += [plain(f"  {call}") for call in finding.calls]
    write_lines([*lines, *map(plain, finding.error.splitlines()), plain("")])
    write_file(out, finding.scenario.encode())
    trace = run(out, check=False) if html is None else replay_finely(read_scenario(out))
    if trace.scenario.game and finding.error not in map(str, trace.broken_invariants):
        why = why_runs_differ(trace.scenario) or "Its replay did not fail in the same way."
        write_lines([plain(why, "yellow"), plain(f"Wrote the stimuli to {out}")])
    elif trace.failures:
        write_lines([plain(f"Replay it with: animkit run {shell_word(str(out))}")])
    else:
        write_lines([plain(f"Wrote the calls to {out}. Only the search makes the failed check.")])
    if html is not None:
        save(render_replay(trace, out.name, finding.error), html)
        write_lines([plain(f"Wrote {html}")])


def _search(shard: _Shard, caches: str, on_progress: OnProgress) -> _Result:
    machines, finding = _machines(shard.scenario), None
    set_hypothesis_home_dir(Path(caches, str(shard.seed)))
    try:
        for machine in machines:
            failure = search(
                machine, seed=shard.seed, examples=shard.examples, on_example=on_progress
            )
            if failure is not None:
                scenario = failure._scenario(shard.folder)
                finding = _Finding(shard.seed, str(failure.error), failure.calls, scenario)
                break
    finally:
        set_hypothesis_home_dir(None)
    first: Any = machines[0]
    if shard.scenario.game:
        return _Result(finding, first._stand_in_clips, not first._has_played, set())
    return _Result(
        finding, set(), False, first.asked if issubclass(first, ScriptMachine) else set()
    )


def _search_in_processes(
    shards: list[_Shard], caches: str, on_progress: OnProgress
) -> list[_Result]:
    context = multiprocessing.get_context("spawn")  # the progress bar's thread must not be forked
    counts = context.RawArray("q", len(shards) + 1)  # each shard's examples, then "shrinking"
    # Only this process holds the writing end, so the system closes it however this process dies.
    lifeline, held = context.Pipe(duplex=False)
    setup = counts, lifeline, caches
    with (
        lifeline,
        held,
        futures.ProcessPoolExecutor(len(shards), context, _start_worker, setup) as pool,
    ):
        try:
            running = [pool.submit(_work, *each, caches) for each in enumerate(shards)]
            while futures.wait(running, _REFRESH).not_done:
                on_progress(sum(counts[:-1]), bool(counts[-1]))
        except BaseException:
            held.close()  # or the pool would wait for the searches to finish
            raise
    try:
        return [future.result() for future in running]
    except futures.BrokenExecutor:
        raise AnimKitError("a search process ended abruptly; try again with --jobs 1") from None


_counts: Any = None  # in a worker


def _start_worker(counts: Any, lifeline: Connection, caches: str) -> None:
    global _counts
    _counts = counts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal sends Ctrl-C to every process
    logger.addHandler(logging.NullHandler())
    threading.Thread(target=_end_with_parent, args=(lifeline, caches), daemon=True).start()


def _end_with_parent(lifeline: Connection, caches: str) -> None:
    wait([lifeline])
    shutil.rmtree(caches, ignore_errors=True)
    os._exit(1)


def _work(index: int, shard: _Shard, caches: str) -> _Result:
    def note(done: int, shrinking: bool) -> None:
        _counts[index] = done
        if shrinking:
            _counts[-1] = 1

    return _search(shard, caches, note)

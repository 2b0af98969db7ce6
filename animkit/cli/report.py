"""What ``animkit run`` prints."""

import math
from dataclasses import asdict
from typing import Any

import numpy as np
from rich.text import Text

from animkit._native import seconds
from animkit.cli.output import can_show, columns, counted, plain
from animkit.scenario.fields import spell
from animkit.scenario.results import CallResult, CheckResult, Entry, ScenarioTrace
from animkit.trace import Event

MAX_ROWS = 500  # after which only failures are listed

_NAME_LENGTH = 32
_CHART_WIDTH = 60
_BARS = " ▁▂▃▄▅▆▇█"
_ASCII_BARS = " .:-=+*%#"
_EVENT_WORDS = {
    "Anim.Finished": "finished",
    "Track.Stopped": "stopped",
    "Track.Ended": "ended",
    "Track.DidLoop": "looped",
}

Curves = dict[str, dict[str, Any]]  # weights by model, then track


def as_text(trace: ScenarioTrace) -> list[Text]:
    scenario, curves = trace.scenario, _curves(trace)
    steps = counted(len(trace.times) - 1, "step")
    about = f": {seconds(scenario.duration):g} s in {steps}, on the {scenario.role}"
    sections = [
        [Text.assemble(plain(scenario.source.name, "bold"), about)],
        _timeline(trace, curves),
        _chart(trace, curves),
        _verdict(trace),
    ]
    return [line for section in sections if section for line in (Text(), *section)][1:]


def as_json(trace: ScenarioTrace) -> dict[str, Any]:
    line = trace.scenario.source.line
    calls = [
        {
            "time": result.time,
            "line": line(result.call.where),
            "call": result.call.name,
            "arguments": {key: _finite(value) for key, value in result.call.arguments.items()},
            "queued": result.queued,
            "error": result.error and str(result.error),
            "passed": result.passed,
        }
        for result in trace.calls
    ]
    expectations = [
        {
            "time": result.time,
            "line": line(result.expectation.where),
            "model": result.model,
            "check": result.expectation.name,
            "claim": result.claim,
            "expected": _finite(result.expectation.expected),
            "actual": result.actual,
            "passed": result.passed,
        }
        for result in trace.checks
    ]
    return {
        "scenario": trace.scenario.source.name,
        "passed": not trace.failures,
        "failures": trace.failures,
        "calls": calls,
        "events": [asdict(event) for event in trace.events],
        "expectations": expectations,
        "times": trace.times.tolist(),
        "weights": {
            model: {track: weights.tolist() for track, weights in tracks.items()}
            for model, tracks in _curves(trace).items()
        },
    }


def _finite(value: object) -> object:
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _curves(trace: ScenarioTrace) -> Curves:
    curves: Curves = {}
    for model, track in trace.tracks:
        curves.setdefault(model, {})[track] = trace.weight(model, track)
    return curves


def _timeline(trace: ScenarioTrace, curves: Curves) -> list[Text]:
    entries = sorted(trace.timeline, key=lambda entry: entry.time)
    shown = entries[:MAX_ROWS]
    shown += [entry for entry in entries[MAX_ROWS:] if not getattr(entry, "passed", True)][
        :MAX_ROWS
    ]
    if not shown:
        return []
    # Weights go on a model's last row of each moment, since they are sampled after its calls.
    last_rows = {(entry.time, entry.model): entry for entry in shown}
    times = trace.times
    rows = [[Text(title, "dim") for title in ("time", "model", "", "", "weights")]]
    for entry in shown:
        kind, style, text = _describe(entry)
        weights = ""
        if last_rows[entry.time, entry.model] is entry:
            weights = _weights_at(entry.time, times, curves.get(entry.model or "", {}))
        rows.append(
            [
                Text(f"{entry.time:.3f}"),
                plain(entry.model or "", limit=_NAME_LENGTH),
                Text(kind, style),
                plain(text, style if kind in ("event", "FAIL") else ""),
                plain(weights, "blue"),
            ]
        )
    if len(trace.scenario.models) == 1 and len(curves) <= 1:
        rows = [[time, *rest] for time, _, *rest in rows]
    lines = columns(rows, right=[0])
    if len(shown) < len(entries):
        lines.append(Text(f"  {len(entries) - len(shown):,} more; --json lists them all", "dim"))
    return lines


def _describe(entry: Entry) -> tuple[str, str, str]:
    """A row's kind, style and text."""
    if not isinstance(entry, Event) and not entry.passed:
        return "FAIL", "bold red", str(entry)
    if isinstance(entry, CheckResult):
        return "ok", "green", str(entry)
    if isinstance(entry, CallResult):
        cause = entry.call.on and entry.call.on.get("marker", entry.call.on["event"])
        return "call", "cyan", f"{entry} (on {cause})" if cause else str(entry)
    if entry.topic == "Warning":
        return "warning", "yellow", str(entry.value)
    if entry.topic == "Anim.Marker":
        value = f" {spell(entry.value)}" if entry.value else ""
        return "marker", "magenta", f"{entry.track} {entry.name}{value}"
    return "event", "dim", f"{entry.track} {_EVENT_WORDS.get(entry.topic, entry.topic)}"


def _weights_at(time: float, times: Any, tracks: dict[str, Any]) -> str:
    sample = int(np.searchsorted(times, time))
    if sample == len(times) or times[sample] != time:  # an event between two samples
        return ""
    return "  ".join(
        f"{track} {weights[sample]:.2f}" for track, weights in tracks.items() if weights[sample]
    )


def _chart(trace: ScenarioTrace, curves: Curves) -> list[Text]:
    duration = seconds(trace.scenario.duration)
    if not curves or not duration:
        return []
    bars = _BARS if can_show(_BARS) else _ASCII_BARS
    times, edges = trace.times, np.linspace(0, duration, _CHART_WIDTH + 1)
    rows = []
    for model, tracks in curves.items():
        for index, (track, weights) in enumerate(tracks.items()):
            # The highest weight of each cell, so that a short play is not missed.
            peaks = np.interp((edges[:-1] + edges[1:]) / 2, times, weights)
            np.maximum.at(peaks, np.searchsorted(edges[1:-1], times, side="right"), weights)
            levels = np.ceil(np.minimum(peaks, 1) * (len(bars) - 1)).astype(int)
            rows.append(
                [
                    plain("" if index else model, limit=_NAME_LENGTH),
                    plain(track, limit=_NAME_LENGTH),
                    Text("".join(bars[level] for level in levels), "blue"),
                ]
            )
    axis = "0" + f"{duration:g} s".rjust(_CHART_WIDTH - 1)
    return columns([*rows, [Text(), Text(), Text(axis, "dim")]])


def _verdict(trace: ScenarioTrace) -> list[Text]:
    checks, failures = trace.checks, trace.failures
    met = sum(result.passed for result in checks)
    summary = f"{met:,} of {counted(len(checks), 'expectation')} met"
    if not failures:
        return [Text(f"Passed: {summary}", "bold green") if checks else Text("No expectations")]
    if raised := sum(not result.passed for result in trace.calls):
        summary += f", {counted(raised, 'call')} raised an unexpected error"
    return [*map(plain, failures[:MAX_ROWS]), Text(f"Failed: {summary}", "bold red")]

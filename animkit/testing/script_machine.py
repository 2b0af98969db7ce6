"""The state machine that runs a scenario's Lua scripts, and varies what a player gives them."""

import dataclasses
import functools
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from hypothesis import strategies as st
from hypothesis.stateful import rule

from animkit._base.native import SECOND, seconds
from animkit.formats.files import relative_path
from animkit.invariants import Invariants
from animkit.renzora.surroundings import CLICKS
from animkit.runtime.world import World
from animkit.scenario import toml_text
from animkit.scenario.assets import Assets
from animkit.scenario.calls import CALLS
from animkit.scenario.model import Scenario
from animkit.scenario.stage import Stage
from animkit.scenario.steps import regular_step_ends
from animkit.scenario.validation import load_and_validate
from animkit.testing.machine_base import Machine, RuleRun
from animkit.testing.scenario_machine import DEFAULT_INVARIANTS
from animkit.testing.script_inputs import CONTROL_VALUES, Values, inputs_to_vary

# Seconds after a change, which last until a step ends. Short ones cost least, so they come often.
_PAUSES = (0, 0.01, 0.01, 0.01, 0.05, 0.05, 0.1, 0.1, 0.1, 0.25, 0.25, 0.5, 1.5)
# So that every script runs from the start, and its error is a failure that has a trace.
_IN_A_SEARCH = {"late": False, "script_errors": "fail"}


class _Change(NamedTuple):
    model: str
    kind: str  # "inputs" or "controls"
    name: str
    value: Any


class ScriptMachine(Machine):
    """It steps a scenario's own stage as the runner does, so that a replay is the same run."""

    scenario: ClassVar[Scenario] = Scenario(0)
    assets: ClassVar[Assets | None] = None
    inputs: ClassVar[dict[str, Values]] = {}  # by model
    checks: ClassVar[Invariants] = DEFAULT_INVARIANTS
    asked: ClassVar[set[str]] = set()  # the controls that any example's scripts have read

    _calls_are = "set these inputs"

    def __init__(self) -> None:
        super().__init__()
        assert self.assets is not None
        self.world = World(role=self.scenario.role)
        self._stage = Stage(self.world, self.scenario, self.assets)
        self._stage.trace.stop()
        self._watch = self.checks.watch(self.world, raises=False)
        self._step_ends, self._now = regular_step_ends(self.scenario), 0
        self._made: list[tuple[int, str, str, dict[str, Any]]] = []  # time, model, kind, values
        self._values: dict[tuple[str, ...], Any] = {}

    def _choices(self) -> list[tuple[str, str, str, tuple[Any, ...]]]:
        """Each input, and each control that a script has read so far, with its values."""
        choices = []
        for model, script in self._stage.animators.scripts.items():
            choices += [(model, "inputs", *each) for each in self.inputs[model].items()]
            for name, kind in script._sandbox.ask_engine("asked_controls").items():
                choices.append((model, "controls", name, CONTROL_VALUES[kind]))
                self.asked.add(name)
        return choices

    def _changes(self) -> st.SearchStrategy[_Change | None]:
        def change(choice: tuple[str, str, str, tuple[Any, ...]]) -> st.SearchStrategy[_Change]:
            model, kind, name, values = choice
            others = [value for value in values if value != self._values.get(choice[:3])]
            return st.sampled_from([_Change(model, kind, name, v) for v in others or values])

        choices = self._choices()
        return st.sampled_from(choices).flatmap(change) if choices else st.none()

    def _pauses(self) -> st.SearchStrategy[float]:
        """With nothing to vary there is only one run, and the search ends early."""
        return st.sampled_from(_PAUSES if self._choices() else [1])

    # One rule, since Hypothesis would leave either of two out of many examples.
    @rule(change=st.runner().flatmap(_changes), then=st.runner().flatmap(_pauses))
    def act(self, change: _Change | None, then: float) -> None:
        """Sets an input or a control, and lets time pass."""
        if change is not None:
            self._change(*change)
        self._run(then)

    def _change(self, model: str, kind: str, name: str, value: Any) -> None:
        was, self._values[model, kind, name] = self._values.get((model, kind, name)), value
        if kind == "inputs" and name in CLICKS and value and not was:
            self._set(model, kind, {name: value, CLICKS[name]: True})
            self._step()
            self._set(model, kind, {CLICKS[name]: False})
        else:
            self._set(model, kind, {name: value})
            if name in CLICKS:  # so that the script sees the button up before the next click
                self._step()

    def _set(self, model: str, kind: str, values: dict[str, Any]) -> None:
        self._made.append((self._now, model, kind, values))
        CALLS[f"script.set_{kind}"].make(self._stage, {"model": model, kind: values})

    def _run(self, duration: float) -> None:
        end = self._now + round(duration * SECOND)
        while self._now < end:
            self._step()

    def _step(self) -> None:
        last, self._now = self._now, next(self._step_ends)
        self.world.step(seconds(self._now - last))
        for error in self._stage.animators.errors:
            raise error
        self._watch.check()

    def _finish(self) -> None:
        self._watch.check()

    @classmethod
    def _shrinks_itself(cls) -> bool:
        return True

    def _simpler(self, run: RuleRun) -> Iterator[list[RuleRun]]:
        if run.arguments["change"] is not None:
            yield [run._replace(arguments=run.arguments | {"change": None})]
        for shorter in sorted({then for then in _PAUSES if then < run.arguments["then"]}):
            yield [run._replace(arguments=run.arguments | {"then": shorter})]

    def _record(
        self, note: str, error: BaseException
    ) -> tuple[tuple[str, ...], Callable[[Path], str]]:
        calls = tuple(
            f"{seconds(time):6.3f} s  {model}  set_{kind} {toml_text.value(values)}"
            for time, model, kind, values in self._made
        )
        return calls, functools.partial(self._scenario_text, note.partition("\nafter:")[0])

    def _scenario_text(self, note: str, folder: Path) -> str:
        source = self.scenario.source
        document = tomllib.loads(source.text)
        for key in ("at", "expect", "fuzz"):
            document.pop(key, None)
        document["duration"] = toml_text.short_seconds(self._now)
        document["folder"] = relative_path(source.folder.resolve(), folder.resolve())
        for model in self.inputs:
            document["models"][model].pop("late", None)
            document["models"][model]["script_errors"] = "fail"
        switches = vars(self.checks).items()
        defaults = vars(Invariants())
        document["invariants"] = {key: on for key, on in switches if on != defaults[key]}

        models = document.pop("models")
        tables = [("", {k: v for k, v in document.items() if not isinstance(v, dict)})]
        tables += [(f"[models.{toml_text.key(name)}]", table) for name, table in models.items()]
        tables += [(f"[{k}]", v) for k, v in document.items() if isinstance(v, dict)]
        for time, model, kind, values in self._made:
            call = {"time": toml_text.short_seconds(time), "call": f"set_{kind}", "model": model}
            tables.append(("[[at]]", call | {kind: values}))
        return toml_text.comment(note) + "\n".join(toml_text.table(*each) for each in tables)


ScriptMachine._follow_rules()


def script_machine_for(scenario: Scenario) -> type[ScriptMachine]:
    """Raises ScenarioError for mistakes."""
    assets = load_and_validate(scenario)
    inputs = inputs_to_vary(scenario, assets.animators.sources)
    models = {
        name: options | _IN_A_SEARCH if name in inputs else options
        for name, options in scenario.models.items()
    }
    return ScriptMachine.configured(
        "animkit fuzz",
        scenario=dataclasses.replace(scenario, models=models),
        assets=assets,
        inputs=inputs,
        checks=Invariants(**scenario.invariants) if scenario.invariants else DEFAULT_INVARIANTS,
        asked=set(),
    )

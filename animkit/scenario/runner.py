"""Runs a scenario."""

import contextlib
import dataclasses
from collections import defaultdict
from typing import TypeVar

from animkit._base.errors import AnimKitError
from animkit._base.native import seconds
from animkit.invariants import Invariants
from animkit.runtime.world import World
from animkit.scenario.calls import CALLS, QUEUED
from animkit.scenario.checks import CHECKS
from animkit.scenario.events import matches
from animkit.scenario.invariants import InvariantResult
from animkit.scenario.lines import KeyPath
from animkit.scenario.model import DEFAULT_RATE, Call, Expectation, Scenario
from animkit.scenario.names import warn_of_alike_groups
from animkit.scenario.nested_calls import InnerCalls, with_inner_calls
from animkit.scenario.results import CallResult, ScenarioTrace
from animkit.scenario.source import ScenarioError
from animkit.scenario.stage import Stage
from animkit.scenario.steps import step_ends
from animkit.scenario.validation import load_and_validate
from animkit.trace import Event

MAX_REACTIONS_PER_STEP = 10_000
MAX_TIMELINE = 1_000_000

_Timed = TypeVar("_Timed", Call, Expectation)


def run_scenario(scenario: Scenario, *, run_on: bool = False) -> ScenarioTrace:
    """Raises ScenarioError for mistakes. Failed expectations are in the trace.

    With ``run_on`` a second follows its end, with no calls and no checks.
    """
    assets = load_and_validate(scenario)
    warn_of_alike_groups(scenario)
    with World(role=scenario.role) as world:
        return _Runner(scenario, Stage(world, scenario, assets)).run(run_on)


def _by_time(entries: tuple[_Timed, ...]) -> dict[int, list[_Timed]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.time].append(entry)
    return grouped


class _Runner:
    def __init__(self, scenario: Scenario, stage: Stage) -> None:
        self._scenario = scenario
        self._stage = stage
        self._trace = stage.trace
        self._now = 0
        self._armed: list[Call] = []
        self._reactions = 0  # in this step
        self._runaway: Call | None = None
        self._trace._handler = self._react
        on = Invariants(**scenario.invariants)
        self._watch = on.watch(stage.world, raises=False) if scenario.invariants else None

    def run(self, run_on: bool = False) -> ScenarioTrace:
        calls, expectations = _by_time(self._scenario.calls), _by_time(self._scenario.expectations)
        if self._stage.game:
            self._stage.game.begin()
        inner = InnerCalls(self._stage.world, self._make)
        for time in step_ends(self._scenario):
            step, self._now, self._reactions = time - self._now, time, 0
            self._trace._now = time
            (_, in_step), *due = with_inner_calls(calls.get(time, ()))
            with inner.inside(in_step):
                if step:
                    self._step(step)
            for call, in_call in due:
                with inner.inside(in_call):
                    if call and call.on is None:
                        self._make(call)
                    elif call:
                        self._armed.append(call)
            if time in calls or self._reactions or not step:
                self._trace.sample()
            self._note_broken_invariants()
            self._stop_if_endless()
            for expectation in expectations.get(time, ()):
                result = CHECKS[expectation.name].evaluate(self._stage, expectation)
                model = self._stage.label(expectation.subject)
                self._trace.timeline.append(dataclasses.replace(result, model=model))
        if run_on:
            self._run_on()
        self._trace.stop()
        return self._trace

    def _run_on(self) -> None:
        self._armed.clear()
        self._trace._remarks.append(
            f"The run ends at {seconds(self._now):g} s. It goes on for a second with no calls "
            "and no checks, to show what follows."
        )
        with contextlib.suppress(AnimKitError):  # which must not hide the failure before it
            self._stage.world.run(1, DEFAULT_RATE)

    def _step(self, length: int) -> None:
        try:
            with self._stage.game.watch.guard() if self._stage.game else contextlib.nullcontext():
                self._stage.world.step(seconds(length))
        except AnimKitError as error:
            raise self._cannot_go_on((), error) from None

    def _make(self, call: Call) -> None:
        result = CallResult(seconds(self._now), call)
        self._trace.timeline.append(result)  # ahead of the events that it causes
        try:
            result.queued = CALLS[call.name].make(self._stage, call.arguments) is QUEUED
        except AnimKitError as error:
            result.error = error.with_traceback(None)
        result.model = self._stage.label(call.arguments)

    def _react(self, event: Event) -> None:
        due = [
            call
            for call in self._armed
            if call.on and matches(event, self._stage.event_filter(call.on))
        ]
        for call in due:
            self._reactions += 1
            if self._reactions > MAX_REACTIONS_PER_STEP:
                self._runaway = call
                return
            if call.once:
                self._armed = [other for other in self._armed if other is not call]
            self._make(call)

    def _note_broken_invariants(self) -> None:
        if self._stage.game:
            self._stage.game.report()
        self._trace.timeline += map(InvariantResult, self._stage.animators.errors)
        self._stage.animators.errors.clear()
        if self._watch:
            self._watch._judge_present()
            for error in self._watch.failures:
                label = self._trace._labels.models.get(error._model_id, error.model)
                self._trace.timeline.append(
                    InvariantResult(dataclasses.replace(error, model=label))
                )
            self._watch.failures.clear()

    def _stop_if_endless(self) -> None:
        if self._runaway:
            raise self._cannot_go_on(
                (*self._runaway.where, "on"),
                f"more than {MAX_REACTIONS_PER_STEP:,} calls were made on events in one step; "
                "if calls cause each other's events, add `once = true`",
            )
        if len(self._trace.timeline) > MAX_TIMELINE:
            advice = "lower a speed or the duration"
            raise self._cannot_go_on((), f"more than {MAX_TIMELINE:,} calls and events; {advice}")

    def _cannot_go_on(self, where: KeyPath, reason: object) -> ScenarioError:
        place = self._scenario.source.place(where)
        return ScenarioError(f"{place}: at {seconds(self._now):g} s, {reason}")

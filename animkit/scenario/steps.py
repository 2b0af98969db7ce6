"""Where a scenario's steps end, and the checks that its timeline can be run."""

import heapq
import itertools
import math
from collections.abc import Iterator

from animkit._base.errors import spell_apart
from animkit._base.native import SECOND, seconds
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes

MAX_MODEL_STEPS = 1_000_000  # steps times models


def regular_step_ends(scenario: Scenario) -> Iterator[int]:
    """The end of each step, for ever, if nothing cuts one short."""
    if scenario.steps:
        return itertools.accumulate(itertools.cycle(scenario.steps))
    return (round(step * SECOND / scenario.rate) for step in itertools.count(1))


def step_ends(scenario: Scenario) -> Iterator[int]:
    """Time 0, then the end of each step. A step is cut short at a call or an expectation."""
    regular = itertools.takewhile(
        lambda time: time < scenario.duration, regular_step_ends(scenario)
    )
    fixed = {call.time for call in scenario.calls} | {check.time for check in scenario.expectations}
    merged = heapq.merge(regular, sorted({0, scenario.duration} | fixed))
    return (time for time, _ in itertools.groupby(merged))


def check_times(scenario: Scenario, mistakes: Mistakes) -> None:
    duration = seconds(scenario.duration)
    timed = [(call.time, call.where) for call in scenario.calls]
    for expectation in scenario.expectations:
        table = expectation.where[:-1]
        timed.append((expectation.time, table))
        if expectation.subject.get("since", 0) > expectation.time:
            mistakes.add((*table, "since"), "must not be later than the expectation's time")
    for time, table in timed:
        if time > scenario.duration:
            end = spell_apart(duration, seconds(time))
            mistakes.add((*table, "time"), f"the scenario ends before this, at {end} s")

    rate = len(scenario.steps) / seconds(sum(scenario.steps)) if scenario.steps else scenario.rate
    steps, models = math.ceil(duration * rate), max(len(scenario.models), 1)
    if steps * models > MAX_MODEL_STEPS:
        each = f" for each of {models} models" if models > 1 else ""
        mistakes.add(
            ("duration",),
            f"{duration:g} s at {rate:g} steps a second is {steps:,} steps{each}; "
            f"the limit is {MAX_MODEL_STEPS:,} in all",
        )

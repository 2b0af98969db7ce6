"""Drops the rules that Hypothesis leaves in a failure, such as a pair that undo each other."""

import itertools
from collections.abc import Iterator
from typing import Any

from hypothesis import stateful

from animkit.testing.machine import KitMachine, RuleRun

_LONGEST = 12  # beyond this, trying every pair takes too long


def trim(failed: KitMachine, error: BaseException) -> tuple[KitMachine, BaseException]:
    """A machine that failed in the same way after no more rules, and its error."""
    runs = failed._rules_run
    if len(runs) > _LONGEST or not all(run.is_repeatable for run in runs):
        return failed, error
    for shorter in _shorter(runs):
        machine = type(failed)()
        machine._exports = False
        raised = _replay(machine, shorter)
        if raised is not None and _kind(raised) == _kind(error):
            return trim(machine, raised)
    return failed, error


def _shorter(runs: list[RuleRun]) -> Iterator[list[RuleRun]]:
    for count in (2, 1):
        for dropped in itertools.combinations(range(len(runs)), count):
            yield [run for index, run in enumerate(runs) if index not in dropped]


def _replay(machine: KitMachine, runs: list[RuleRun]) -> BaseException | None:
    """What the rules raise, or None if they pass or cannot come in that order."""
    try:
        _check_invariants(machine)
        for run in runs:
            if not _allows(machine, run.rule):
                return None
            run.rule.function(machine, **run.arguments)
            _check_invariants(machine)
        machine.teardown()
    except Exception as error:
        return error
    return None


def _check_invariants(machine: KitMachine) -> None:
    checks: list[stateful.Invariant] = machine.invariants
    for check in checks:
        if _allows(machine, check):
            check.function(machine)


def _allows(machine: KitMachine, rule: Any) -> bool:
    return all(holds(machine) for holds in rule.preconditions)


def _kind(error: BaseException) -> object:
    return type(error), getattr(error, "invariant", None)

"""Scenarios: timelines of calls and expectations, written in TOML."""

from animkit.formats.files import StrPath
from animkit.scenario.baking import bake
from animkit.scenario.invariants import InvariantResult
from animkit.scenario.model import Call, Expectation, Scenario
from animkit.scenario.parser import parse_scenario, read_scenario
from animkit.scenario.recorder import Recorder
from animkit.scenario.results import CallResult, CheckResult, ExpectationError, ScenarioTrace
from animkit.scenario.runner import run_scenario
from animkit.scenario.source import ScenarioError

__all__ = [
    "Call",
    "CallResult",
    "CheckResult",
    "Expectation",
    "ExpectationError",
    "InvariantResult",
    "Recorder",
    "Scenario",
    "ScenarioError",
    "ScenarioTrace",
    "bake",
    "parse_scenario",
    "read_scenario",
    "run",
    "run_scenario",
]


def run(path: StrPath | None = None, *, check: bool = True) -> ScenarioTrace:
    """Runs a scenario file, or without one the built-in scenario, and returns its trace.

    A Rojo project, a place, or a game with no timeline gets each stimulus that it listens to, once.
    A mistake in the file raises ScenarioError. A failed expectation raises ExpectationError at
    the end of the run; with ``check=False`` it is only listed in ``trace.failures``.
    """
    scenario = read_scenario(path)
    has_timeline = scenario.calls or scenario.expectations or scenario.duration
    if scenario.game and scenario.game.get("spawn", True) and not has_timeline:
        from animkit.scenario.tour import with_tour  # Luau is an extra

        scenario = with_tour(scenario)
    trace = run_scenario(scenario)
    if check and trace.failures:
        raise ExpectationError(trace)
    return trace

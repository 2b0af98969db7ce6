"""The pytest plugin. Installing animkit is enough for its fixtures to be there.

Every pytest run in the environment loads it, so only its fixtures import the runtime.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

import animkit as ak
from animkit import testing

if TYPE_CHECKING:
    from animkit.luau import Playtest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("animkit").addoption(
        "--animkit-update", action="store_true", help="write golden traces instead of comparing"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "animkit(role): the role of the `world` fixture")


@pytest.fixture
def world(request: pytest.FixtureRequest) -> Iterator[ak.World]:
    """A world that fails the test if controls, helper parts or jobs are left after teardown."""
    marker = request.node.get_closest_marker("animkit")
    with ak.World(*marker.args, **marker.kwargs) if marker else ak.World() as made:
        yield made
        left = [] if made._gate.closed else _left_behind(made)
    if left:
        advice = "Release what you declare, and destroy the kits that you make."
        pytest.fail("\n  ".join(["left behind after teardown:", *left, advice]), pytrace=False)


def _left_behind(world: ak.World) -> list[str]:
    """Unlike in a running game, even what a live kit owns counts."""
    from animkit.runtime.contents import all_rigs, descendants

    roots = [world.workspace, world.storage]
    roots += [rig.model for rig in all_rigs(world) if rig.model.parent is None]
    left = [
        f"{node!r} under {node.parent!r}"
        for root in roots
        for node in descendants(root)
        if isinstance(node, ak.IkControl | ak.ModifierNode) or node.name.startswith("CKIKTarget_")
    ]
    jobs = world.scheduler.job_count
    return left + [f"{jobs} job{'s' * (jobs > 1)} on the scheduler"] * (jobs > 0)


@pytest.fixture
def kit(world: ak.World) -> Iterator[ak.Kit]:
    """A kit in ``world``, destroyed after the test."""
    made = ak.Kit(world)
    yield made
    made.destroy()


@pytest.fixture
def game(world: ak.World) -> Iterator[Playtest]:
    """A Luau game over ``world``, with nothing loaded. What its scripts made goes with it."""
    from animkit.luau import Playtest

    yield Playtest(world)
    world.close()


@pytest.fixture
def fake_loader() -> testing.FakeLoader:
    """For ``ak.Kit(world, load_track=fake_loader)``."""
    return testing.FakeLoader()


class Golden:
    """Compares a trace with ``golden/<test file>/<test name>.json`` beside the test."""

    def __init__(self, request: pytest.FixtureRequest) -> None:
        self._folder = request.path.parent / "golden" / request.path.stem
        self._test = request.node.nodeid.partition("::")[2].replace("::", ".")
        self._update = request.config.getoption("--animkit-update")
        self._used: set[str] = set()

    def __call__(self, trace: ak.Trace, name: str = "", *, tolerance: float = 1e-6) -> None:
        """``name`` tells apart several traces of one test."""
        __tracebackhide__ = True
        if name in self._used:
            pytest.fail("this test has already used that golden trace; give each a name")
        self._used.add(name)
        path = self._folder / f"{_file_name(f'{self._test}.{name}' if name else self._test)}.json"
        testing.assert_golden(trace, path, update=self._update, tolerance=tolerance)


def _file_name(test: str) -> str:
    """Valid on any system, and different for different tests."""
    safe = re.sub(r"[^\w.\[\]-]", "_", test, flags=re.ASCII)[:100]
    return safe if safe == test else f"{safe}-{hashlib.sha256(test.encode()).hexdigest()[:8]}"


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> Golden:
    """``golden(trace)`` compares with a stored trace; ``--animkit-update`` writes it."""
    return Golden(request)

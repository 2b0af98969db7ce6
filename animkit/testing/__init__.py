"""Tools for testing animation logic."""

import importlib
from typing import TYPE_CHECKING, Any

from animkit.invariants import InvariantError, Invariants, leftovers
from animkit.testing.assertions import assert_curve, assert_events, assert_pose
from animkit.testing.fakes import FakeLoader, FakeTrack
from animkit.testing.golden import assert_golden

if TYPE_CHECKING:
    from animkit.testing import strategies
    from animkit.testing.machine import KitMachine
    from animkit.testing.machine_failure import Failure
    from animkit.testing.machine_rules import STOCK_RULES
    from animkit.testing.searching import fuzz, search

# Imported on first use: Hypothesis is slow to load, and pytest loads this package on every run.
_LAZY = {
    "STOCK_RULES": "machine_rules",
    "Failure": "machine_failure",
    "KitMachine": "machine",
    "fuzz": "searching",
    "search": "searching",
}

__all__ = [
    "STOCK_RULES",
    "Failure",
    "FakeLoader",
    "FakeTrack",
    "InvariantError",
    "Invariants",
    "KitMachine",
    "assert_curve",
    "assert_events",
    "assert_golden",
    "assert_pose",
    "fuzz",
    "leftovers",
    "search",
    "strategies",
]


def __getattr__(name: str) -> Any:
    if name == "strategies":
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_LAZY[name]}"), name)

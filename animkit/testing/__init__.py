"""Tools for testing animation logic."""

from animkit.invariants import InvariantError, Invariants, leftovers
from animkit.testing.assertions import assert_curve, assert_events, assert_pose
from animkit.testing.fakes import FakeLoader, FakeTrack
from animkit.testing.golden import assert_golden

__all__ = [
    "FakeLoader",
    "FakeTrack",
    "InvariantError",
    "Invariants",
    "assert_curve",
    "assert_events",
    "assert_golden",
    "assert_pose",
    "leftovers",
]

"""Rules that hold whatever the order of calls, checked after each one."""

from animkit.invariants.failure import InvariantError
from animkit.invariants.orphans import leftovers
from animkit.invariants.settings import Invariants
from animkit.invariants.watch import Watch

__all__ = ["InvariantError", "Invariants", "Watch", "leftovers"]

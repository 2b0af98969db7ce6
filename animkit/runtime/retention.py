"""Keeps Python's side of what is in a world, until nothing can bring that back.

Time here is the world's newest id, which only grows. A snapshot can bring back what was made
before it and destroyed after it.
"""

import bisect
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from animkit._base.lifetimes import WeakKeys
from animkit._base.native import lib
from animkit.runtime.gate import Gate

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# A sweep visits every entry, so the calls between two sweeps grow with their number. A destroy
# counts as many calls, so that a small world lets go at once.
CALLS_PER_ENTRY = 4
CALLS_BESIDES = 64
CALLS_PER_DESTROY = 256


class Retained(dict[Key, Value]):
    """A dict whose entries ``Retention`` drops. ``is_in_use`` tells whether one is needed now."""

    def __init__(
        self, is_in_use: Callable[[Key], bool], on_drop: Callable[[Value], None] | None
    ) -> None:
        self.is_in_use = is_in_use
        self.on_drop = on_drop
        self.born: dict[Key, int] = {}
        self.died: dict[Key, int] = {}  # or rather when a sweep first found it unused

    def keep(self, key: Key, value: Value, born: int) -> None:
        self.born.setdefault(key, born)
        self.died.pop(key, None)
        self[key] = value

    def discard(self, key: Key) -> None:
        for part in (self.died, self, self.born):
            part.pop(key, None)

    def sweep(self, now: int, snapshot_times: list[int]) -> None:
        for key in list(self):
            if key not in self or self.is_in_use(key):
                self.died.pop(key, None)
            elif not _any_between(snapshot_times, self.born[key], self.died.setdefault(key, now)):
                value = self[key]  # so that its finalizer runs only when the entry is gone
                self.discard(key)
                if self.on_drop is not None:
                    self.on_drop(value)

    def find_revived(self, restored_times: list[int]) -> None:
        for key, died in self.died.copy().items():
            if _any_between(restored_times, self.born[key], died) and self.is_in_use(key):
                del self.died[key]


class Retention:
    """A world's ``Retained`` tables, and what it knows of its snapshots."""

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._tables: list[Retained[Any, Any]] = []
        self._snapshots: WeakKeys[Any, int] = WeakKeys()  # the time of each C snapshot
        self._restored: set[int] = set()  # the times gone back to since the last snapshot
        gate.calls_to_sweep = CALLS_BESIDES

    def table(
        self, is_in_use: Callable[[Any], bool], on_drop: Callable[[Any], None] | None = None
    ) -> Retained[Any, Any]:
        self._tables.append(Retained(is_in_use, on_drop))
        return self._tables[-1]

    def has_taken(self, snapshot: Any) -> bool:
        return snapshot in self._snapshots

    def note_snapshot(self, snapshot: Any) -> None:
        if self._restored:
            for table in self._tables:
                table.find_revived(sorted(self._restored))
            self._restored.clear()
        self._snapshots[snapshot] = self._now()

    def note_restore(self, snapshot: Any) -> None:
        if snapshot in self._snapshots:
            self._restored.add(self._snapshots[snapshot])

    def note_destroy(self) -> None:
        self._gate.calls_to_sweep -= CALLS_PER_DESTROY

    def sweep(self) -> None:
        """To be called when no event is waiting, since one may be for what was destroyed."""
        now, times = self._now(), sorted(self._snapshots.values())
        for table in self._tables:
            table.sweep(now, times)
        entries = len(times) + sum(map(len, self._tables))
        self._gate.calls_to_sweep = CALLS_BESIDES + CALLS_PER_ENTRY * entries
        self._gate.collection_due = True

    def drop_all(self) -> None:
        for table in self._tables:
            for key in list(table):
                table.discard(key)

    def _now(self) -> int:
        with self._gate as world:
            return int(lib.ak_world_newest_id(world))


def _any_between(times: list[int], first: int, last: int) -> bool:
    if first > last:  # the ids have started over
        return bool(times)
    return bisect.bisect_left(times, first) < bisect.bisect_right(times, last)

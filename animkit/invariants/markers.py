"""Markers that fire twice."""

import types
from collections.abc import Iterator
from typing import Any

from animkit._base.native import decode, lib
from animkit.assets.clip import Marker
from animkit.invariants import cures
from animkit.invariants.failure import Cause, InvariantError, broken
from animkit.invariants.frame import Change, Frame, Loaded, TrackState
from animkit.invariants.motions import markers_per_lap
from animkit.runtime.track import Track

# The names and values that have fired, the latest speed that was not 0, and the latest call that
# started, moved or turned the playhead. Each call makes one, so it is a plain tuple.
Lap = tuple[tuple[tuple[str, str], ...], float, Cause | None]

_FIRST_LAP: Lap = (), 0, None


class Markers:
    """Tracks are known by their ids."""

    def __init__(self, frame: Frame) -> None:
        self.laps: dict[int, Lap] = {}
        self.over: set[int] = set()  # the events of the step under way still belong to the lap
        self.unseen = {state.bits for state in frame.tracks}  # no call has noted their speed

    def follow(self, change: Change, cause: Cause, started: list[TrackState]) -> None:
        call, after = change.call, change.after
        for state in after.gone:
            self.laps.pop(state.bits, None)
            self.over.discard(state.bits)
        if call.is_step:
            self.unseen.update(
                new.bits for old, new in after.changed if not old or old.speed != new.speed
            )
            return
        for old, new in after.changed:
            if (
                not old
                or old.position != new.position
                or old.speed != new.speed
                or old.loop != new.loop
            ):
                self.unseen.discard(new.bits)
                self._follow_track(old or new, new, cause)
        while self.unseen:
            if unchanged := after.find(self.unseen.pop()):
                self._follow_track(unchanged, unchanged, cause)
        for state in started:
            bits = state.bits
            fired, direction, _ = self.laps.get(bits, _FIRST_LAP)
            self.laps[bits] = fired, direction, cause
            self.over.add(bits)

    def _follow_track(self, old: TrackState, new: TrackState, cause: Cause) -> None:
        fired, direction, blamed = self.laps.get(new.bits, _FIRST_LAP)
        turned, relooped = new.speed * (direction or old.speed) < 0, new.loop != old.loop
        if relooped or (turned and new.loop != lib.AK_LOOP_ONCE):
            self.over.add(new.bits)
        if relooped or turned or new.position != old.position:
            blamed = cause
        elif new.speed == direction:
            return
        self.laps[new.bits] = fired, new.speed or direction or old.speed, blamed

    def begin_step(self) -> None:
        while self.over:
            bits = self.over.pop()
            _, direction, cause = self.laps.get(bits, _FIRST_LAP)
            self.laps[bits] = (), direction, cause

    def check_event(self, event: Any, state: TrackState) -> Iterator[InvariantError]:
        loaded = state.loaded
        fired, direction, cause = self.laps.get(state.bits, _FIRST_LAP)
        if event.type != lib.AK_EVENT_TRACK_MARKER:  # a lap ends, or a state begins
            self.laps[state.bits] = (), direction, cause
            return
        marker = decode(event.name), decode(event.value)
        self.laps[state.bits] = (*fired, marker), direction, cause
        loop = state.loop
        if state.is_graph and loaded.track.alive:  # this step may have begun another state
            loop = loaded.track._info().loop
        passes = 2 if lib.AK_LOOP_PING_PONG in (loop, state.loop) else 1
        if fired.count(marker) >= passes * _copies(loaded, marker) and state.bits not in self.over:
            how = f"fires again in one {'play' if loop == lib.AK_LOOP_ONCE else 'lap'}"
            cure = cures.MARKER_AGAIN
        elif _has_duplicate_handlers(loaded.track, marker[0]):
            how = "reaches one handler twice, because on_marker connected it again"
            cure = cures.HANDLER_TWICE
        else:
            return
        model = loaded.model
        problem = f'the marker "{marker[0]}" of {model.name}\'s "{loaded.name}" {how}'
        yield broken(
            "markers_once", event.time, problem, cause, model, track=loaded.name, cure=cure
        )


def _copies(loaded: Loaded, marker: tuple[str, str]) -> int:
    added = (found for found in loaded.config.markers if isinstance(found, Marker))
    own = markers_per_lap(loaded.motion)[marker]
    return max(1, own + sum((found.name, found.value) == marker for found in added))


def _has_duplicate_handlers(track: Track, name: str) -> bool:
    signal = lib.AK_EVENT_TRACK_MARKER, track._bits
    connections = tuple(track.world._dispatcher._signals.get(signal, ()))
    handlers = [_identity(c._handler) for c in connections if c._name == name and c.connected]
    return any(handler in handlers[:index] for index, handler in enumerate(handlers))


def _identity(handler: object) -> object:
    """Equal for two closures of the same code over the same objects."""
    if not isinstance(handler, types.FunctionType):
        return handler
    try:
        held = [cell.cell_contents for cell in handler.__closure__ or ()]
    except ValueError:  # a variable that is not assigned yet
        return handler
    held += [*(handler.__defaults__ or ()), *(handler.__kwdefaults__ or {}).values()]
    return id(handler.__code__), [id(value) for value in held]

"""Windows that are left open: real ones that stand still, and pairs of plain markers cut apart."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from animkit._base.native import decode, lib, seconds
from animkit.assets.marker import Marker
from animkit.invariants import cures
from animkit.invariants.failure import Cause, InvariantError, broken
from animkit.invariants.frame import Change, Loaded, TrackState
from animkit.invariants.motions import markers_per_lap
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.nodes import Model

_CLOSING_WORDS = {
    "start": ("end", "stop"),
    "begin": ("end",),
    "on": ("off",),
    "open": ("close",),
    "enable": ("disable",),
    "activate": ("deactivate",),
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]")
OPENERS = (lib.AK_EVENT_WINDOW_OPENED, lib.AK_EVENT_MARKER, lib.AK_EVENT_TRACK_MARKER)
CUTS = {
    lib.AK_EVENT_TRACK_STOPPED: "stopped",
    lib.AK_EVENT_FINISHED: "ended",
    lib.AK_EVENT_STATE_CHANGED: "changed state",
}


class Stall(NamedTuple):
    """Since when, in flicks, and why nothing is on its way to close a window."""

    since: int
    why: str
    cause: Cause | None = None


class Opened(NamedTuple):
    loaded: Loaded
    closers: tuple[str, ...]  # the markers that end a pair; none for a real window
    cut: Stall | None = None  # for good
    standstill: Stall | None = None


class Windows:
    def __init__(self, stuck_after: float) -> None:
        self.stuck_after = stuck_after
        self.opened: dict[tuple[Model, str, str], Opened] = {}  # by animation name and its own
        self.forgotten = -1

    def forget(self, now: int) -> None:
        """Nothing that has opened by now will be reported."""
        self.opened, self.forgotten = {}, now

    def follow_event(self, event: Any, state: TrackState) -> None:
        if event.time <= self.forgotten:
            return
        loaded = state.loaded
        name = decode(event.name) if event.name else ""
        key = loaded.model, loaded.name, name
        if event.type == lib.AK_EVENT_WINDOW_OPENED:
            self.opened[key] = Opened(loaded, ())
        elif event.type == lib.AK_EVENT_MARKER or _is_connected(event, loaded, name):
            self.opened = {
                other: opened
                for other, opened in self.opened.items()
                if opened.loaded.model != loaded.model or name not in opened.closers
            }
            if state.speed >= 0 and (closers := _closers(name, loaded)):
                self.opened[key] = Opened(loaded, closers)
        elif event.type in CUTS:
            for key, opened in self.opened.items():
                if opened.loaded is loaded and opened.closers and opened.cut is None:
                    self.opened[key] = opened._replace(cut=Stall(event.time, CUTS[event.type]))

    def check(self, change: Change, cause: Cause) -> Iterator[InvariantError]:
        now, earlier, self.opened = change.after.time, self.opened, {}
        for key, before in earlier.items():
            model, animation, name = key
            if not (model.alive if before.closers else name in before.loaded.track.open_windows):
                continue
            opened = _follow(before, change, cause)
            stall = opened.cut or opened.standstill
            if stall is None or seconds(now - stall.since) <= self.stuck_after:
                self.opened[key] = opened
                continue
            where = f'{model.name}\'s "{animation}"'
            when = f"{stall.why} at {seconds(stall.since):g} s"
            if opened.closers:
                problem = f'{where} fired "{name}" and {when}, so "{opened.closers[0]}" never came'
            else:
                problem = f'the window "{name}" is left open, because {where} {when}'
            cure = cures.MARKER_PAIR if opened.cut else cures.STILL_WINDOW
            yield broken(
                "nothing_stuck", now, problem, stall.cause, model, track=animation, cure=cure
            )


def _follow(opened: Opened, change: Change, cause: Cause) -> Opened:
    """Notes what the call has done to its track."""
    now, state = change.after.time, change.after.find(opened.loaded.track._bits)
    cut = opened.cut
    if opened.closers and cut is None and state is None:
        cut = Stall(now, "was destroyed", cause)
    elif opened.closers and cut is None and state and change.before.time == now:
        cut = Stall(now, "was restarted", cause) if change.starts(state) else None
    elif cut and cut.cause is None and cut.since == change.before.time == now:
        cut = cut._replace(cause=cause)
    why = state and _standstill(state)
    standstill = (opened.standstill or Stall(now, why, cause)) if why else None
    return opened._replace(cut=cut, standstill=standstill)


def _standstill(state: TrackState) -> str | None:
    track = state.loaded.track
    if isinstance(track, GraphTrack) and track.paused:
        return "was paused"
    return "was given a speed of 0" if state.speed == 0 else None


def _is_connected(event: Any, loaded: Loaded, name: str) -> bool:
    """Whether it is a marker that ``on_marker`` listens to."""
    if event.type != lib.AK_EVENT_TRACK_MARKER:
        return False
    connections = loaded.track.world._dispatcher._signals.get((event.type, loaded.track._bits), ())
    return any(c._name == name and c.connected for c in tuple(connections))


def _closers(name: str, loaded: Loaded) -> tuple[str, ...]:
    """The track's markers that are named as the end of this one, as "HitEnd" for "HitStart"."""
    words = _words(name)
    wanted = [
        [*words[:index], closing, *words[index + 1 :]]
        for index, word in enumerate(words)
        for closing in _CLOSING_WORDS.get(word, ())
    ]
    if not wanted:
        return ()
    names = {own for own, _ in markers_per_lap(loaded.motion)}
    names |= {marker.name for marker in loaded.config.markers if isinstance(marker, Marker)}
    return tuple(sorted(other for other in names if _words(other) in wanted))


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]

"""Follows a world's calls, and holds each to the invariants."""

import copy
import operator
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from animkit._base.lifetimes import WeakKeys
from animkit._base.native import ffi, lib
from animkit.invariants import cures
from animkit.invariants.fades import FadeCauses
from animkit.invariants.failure import Cause, InvariantError, broken, cause_of
from animkit.invariants.frame import Change, Frame
from animkit.invariants.leak import Leaks, UngroupedLeaks
from animkit.invariants.markers import Markers
from animkit.invariants.pile import ROBLOX_LIMIT, check_pile
from animkit.invariants.pop import Pops, measure_instants, read_instants
from animkit.invariants.reading import NO_FRAME, Posing, Reader
from animkit.invariants.slide import DEFAULT_LIMIT, Slides
from animkit.invariants.stuck import Stuck
from animkit.invariants.windows import CUTS, OPENERS, Windows
from animkit.runtime.journal import Call
from animkit.runtime.observers import Observer
from animkit.runtime.view import InWorld

if TYPE_CHECKING:
    from animkit.invariants.settings import Invariants
    from animkit.runtime.snapshot import Snapshot
    from animkit.runtime.world import World

_LAP_EVENTS = (lib.AK_EVENT_TRACK_MARKER, lib.AK_EVENT_TRACK_LOOPED, lib.AK_EVENT_STATE_CHANGED)
_ONLY_OF_TRACKS = {"play", "stop", "stop_all"}
_EVENT_TYPES = sum(1 << kind for kind in {*_LAP_EVENTS, *OPENERS})
_CUT_TYPES = sum(1 << kind for kind in CUTS)  # which matter only once a window has opened
_COUNTS_SIZE = ffi.sizeof("ak_counts")
_world_counts = lib.ak_world_counts
_census_of = operator.attrgetter("nodes", "rigs", "queued", "jobs", "connections")


class Memory:
    """All that the checks know of the past, which a restore rewinds."""

    def __init__(self, on: "Invariants", frame: Frame) -> None:
        limit = None if isinstance(on.max_joint_speed, str) else on.max_joint_speed
        self.frame = frame
        self.fades = FadeCauses()
        kinds = [Leaks] * on.no_bind_pose_leak + [UngroupedLeaks] * on.no_ungrouped_leak
        self.leak_checks = [kind() for kind in kinds]
        self.blames_fades = bool(kinds or on.max_joint_speed)
        self.pops = Pops(limit, on.allow_cuts)
        self.slides = Slides(DEFAULT_LIMIT if on.max_foot_slide is True else on.max_foot_slide or 0)
        self.markers = Markers(frame)
        self.stuck = Stuck(on.stuck_after)
        self.windows = Windows(on.stuck_after)
        if frame.time:
            self.pops.shown = {s.loaded.model for s in frame.tracks if s.weight}
        for leaks in self.leak_checks:
            leaks.begin(frame)

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name in ("fades", "pops", "slides", "markers", "stuck", "windows"):
            setattr(twin, name, _copy_of(getattr(self, name)))
        twin.leak_checks = [_copy_of(leaks) for leaks in self.leak_checks]
        return twin


def _copy_of(check: Any) -> Any:
    """Each check keeps only flat containers of values that never change."""
    twin = copy.copy(check)
    vars(twin).update({key: copy.copy(held) for key, held in vars(check).items()})
    return twin


class Watch(InWorld):
    """What ``invariants.watch(world)`` returns. Leaving its ``with`` block stops it."""

    def __init__(self, invariants: "Invariants", world: "World", raises: bool) -> None:
        self.failures: list[InvariantError] = []
        """What has broken so far, in order."""
        self._on = invariants
        self._world = world
        self._raises = raises
        self._raised = 0
        posing: Posing = "check" if invariants.finite_poses else "skip"
        if invariants.max_joint_speed or invariants.max_foot_slide:
            posing = "keep"
        self._reader = Reader(world, posing)
        self._calls: list[tuple[Call, Cause]] = []  # under way, the outermost first
        self._judged: set[Call] = set()  # those of them that have been looked at
        self._saved: WeakKeys[Any, Memory] = WeakKeys()  # by C snapshot, which copies share
        self._counts = ffi.new("ak_counts *")
        self._census: object = None
        self._observer = Observer(
            before_call=self.before_call,
            on_event=self._on_event
            if invariants.markers_once or invariants.nothing_stuck
            else None,
            event_types=_EVENT_TYPES,
            after_call=self.after_call,
        )
        with world._gate:
            self._memory = self._fresh_memory()
            if invariants.finite_poses:
                self.failures += _not_finite(NO_FRAME, self._memory.frame, None)
            world._observers.add(self._observer)

    def stop(self) -> None:
        """Judges the present, and no later call. Doing it twice is harmless."""
        self._judge_present()
        self._world._observers.remove(self._observer)
        with self._world._gate.lock:
            if not self._world._gate.closed and not self._calls:
                measure_instants(self._world, False)  # another watch asks again before a step

    def check(self) -> None:
        """Judges the present, and raises the first of ``failures`` if there is one."""
        self._judge_present()
        self._raised = len(self.failures)
        if self.failures:
            raise self.failures[0]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        self.stop()
        if error_type is None:
            self._raise_news()

    def before_call(self, call: Call) -> None:
        """The world calls this; you need not."""
        if self._calls and self._calls[-1][0].depth >= call.depth:  # Ctrl-C cut that one short
            self._calls, self._judged, self._memory = [], set(), self._fresh_memory()
        if self._calls:
            self._catch_up()
        if call.is_step:
            if self._memory.markers.over and not call.in_handler:  # or older events may still wait
                self._memory.markers.begin_step()
            if self._on.max_joint_speed is not None:
                measure_instants(self._world, True)
        self._calls.append((call, cause_of(call)))

    def after_call(self, call: Call) -> None:
        """The world calls this; you need not."""
        if not self._calls or self._calls[-1][0] is not call:
            return  # it began before the watch did
        if isinstance(call.error, KeyboardInterrupt):
            return  # an event may be lost, so the next call starts afresh
        if call.method == "restore" and not call.error:
            self._rewind(call.arguments["snapshot"])
        else:
            self._catch_up()
        _, cause = self._calls.pop()
        self._judged.discard(call)
        if call.method == "snapshot" and not call.error:
            self._saved[call.result._c] = self._memory.copy()
        if self._calls or call.in_handler or self._world._gate.world is None:
            return
        if self._on.nothing_stuck:
            self._judge_remains(call, cause)
        if self._raises and not call.error and self._raised < len(self.failures):
            self._raise_news()

    def _rewind(self, snapshot: "Snapshot") -> None:
        saved = self._saved.get(snapshot._c)
        self._memory = self._fresh_memory() if saved is None else saved.copy()

    def _fresh_memory(self) -> Memory:
        with self._world._gate:
            return Memory(self._on, self._reader.read(NO_FRAME))

    def _raise_news(self) -> None:
        news, self._raised = self.failures[self._raised :], len(self.failures)
        if news and self._raises:
            raise news[0]

    def _catch_up(self) -> None:
        """Judges what the innermost call has done since the last look."""
        if self._world._gate.world is None:
            return
        call, cause = self._calls[-1]
        again = call in self._judged
        if again and not self._world._loaders:
            return  # only handlers have run since, and their calls were judged one by one
        memory = self._memory
        before = memory.frame
        after = self._reader.read(before, call.method in _ONLY_OF_TRACKS)
        self._judged.add(call)
        change, memory.frame = Change(call, before, after), after
        if call.method not in ("snapshot", "restore") and not (again and _is_idle(change)):
            self._judge(change, cause, memory, again)

    def _judge(self, change: Change, cause: Cause, memory: Memory, again: bool) -> None:
        """Runs only the checks that have something to look at."""
        call, before, after = change.call, change.before, change.after
        on, stepped = self._on, call.is_step
        for posed in after.poses.values() if after.poses and on.finite_poses else ():
            if posed.not_finite >= 0:
                self.failures += _not_finite(before, after, cause)
                break
        for leaks in memory.leak_checks:
            if stepped:
                self.failures += leaks.check_step(change, memory.fades)
            else:
                leaks.follow_call(change, cause)
        if on.max_tracks is not None and not after.coasted:
            limit = ROBLOX_LIMIT if on.max_tracks is True else on.max_tracks
            self.failures += check_pile(change, cause, limit)
        if on.max_joint_speed is not None:
            is_new = stepped and not again and not _was_refused(change)
            instants = read_instants(self._world, after) if is_new else []
            self.failures += memory.pops.check(change, cause, memory.fades, instants)
        if on.max_foot_slide is not None:
            self.failures += memory.slides.check_step(change)

        asked = []
        if not (stepped and after.coasted):
            started, stopped = change.asked()
            asked = started + stopped
            if memory.blames_fades:
                memory.fades.follow(change, cause, started, stopped)
            if on.markers_once:
                memory.markers.follow(change, cause, started)
        if on.nothing_stuck:
            if asked or memory.stuck.pending or after.handles:
                self.failures += memory.stuck.check_fades(change, cause, asked)
            if memory.stuck.tweens or call.method == "tween":
                self.failures += memory.stuck.check_tweens(change, cause)
            if memory.windows.opened:
                self.failures += memory.windows.check(change, cause)

    def _judge_present(self) -> None:
        world = self._world
        is_on = self._observer in world._observers and not world._gate.closed
        for leaks in self._memory.leak_checks if is_on else ():
            with world._gate:
                self.failures += leaks.check_now(self._memory.frame)

    def _judge_remains(self, call: Call, cause: Cause) -> None:
        """Walks the tree only when something was made, destroyed or moved."""
        _world_counts(self._world._gate.world, self._counts, _COUNTS_SIZE)
        census = _census_of(self._counts)
        if census != self._census or call.method in ("parent", "restore"):
            self._census = census
            time = self._memory.frame.time
            self.failures += self._memory.stuck.check_leftovers(self._world, time, cause)

    def _on_event(self, event: Any) -> None:
        memory, is_of_a_lap = self._memory, event.type in _LAP_EVENTS
        if not (is_of_a_lap or event.type in OPENERS or memory.windows.opened):
            return
        if (state := memory.frame.find(event.track.bits)) is None:
            return
        if self._on.markers_once and is_of_a_lap:
            self.failures += memory.markers.check_event(event, state)
        if self._on.nothing_stuck:
            memory.windows.follow_event(event, state)
            if memory.windows.opened:
                self._world._observers.event_types |= _CUT_TYPES


def _is_idle(change: Change) -> bool:
    before, after = change.before, change.after
    is_still = (before.time, before.handles) == (after.time, after.handles)
    return is_still and not after.changed and not after.gone


def _was_refused(change: Change) -> bool:
    return change.call.error is not None and _is_idle(change)


def _not_finite(before: Frame, after: Frame, cause: Cause | None) -> Iterator[InvariantError]:
    for model, posed in after.poses.items():
        if posed.not_finite >= 0 and (
            model not in before.poses or before.poses[model].not_finite < 0
        ):
            joint = posed.skeleton.names[posed.not_finite]
            problem = f"{model.name}'s {joint} has a transform that is not finite"
            yield broken(
                "finite_poses", after.time, problem, cause, model, joint, cure=cures.NOT_FINITE
            )

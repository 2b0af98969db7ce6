"""Joints that jump, or move too fast."""

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit._base.errors import spell_apart
from animkit._base.native import lib, seconds
from animkit.assets.clip import Clip, Keys
from animkit.assets.graph import Graph
from animkit.assets.sampling import sample
from animkit.assets.skeleton import Skeleton
from animkit.invariants import cures
from animkit.invariants.fades import FadeCauses
from animkit.invariants.failure import Cause, InvariantError, broken
from animkit.invariants.frame import Change, Frame, Loaded, TrackState
from animkit.invariants.motions import PROPERTIES, state_clips
from animkit.runtime.gate import listed
from animkit.runtime.ik import Handle
from animkit.runtime.journal import Call
from animkit.runtime.nodes import Model
from animkit.runtime.rig import Rig
from animkit.runtime.track import Track

if TYPE_CHECKING:
    from animkit.runtime.world import World

AUTO_SIZES_PER_SECOND = 40
# A joint may go as far as the limit takes it in this time, however short the step. It absorbs
# rounding, and with the automatic limit it comes to 1% of the skeleton's size.
GRACE = 1 / 4000
_IN_A_CUT = " in a cut, which allow_cuts would permit"
_SEAM = 1e-4
_STEPPED = (lib.AK_CURVE_CONSTANT, lib.AK_CURVE_STEPS, lib.AK_CURVE_INNER_STEPS)
# These have no fade, or move a joint at once only when given none.
_CUTS = ("time_position", "destroy", "priority", "set_parameter", "set_layer_weight")
_STILL = Clip("Rest", {})


class Sweep(NamedTuple):
    """The part of a clip that a step may play, in flicks."""

    clip: Clip
    low: float
    high: float
    length: float
    wraps: bool


class Instant(NamedTuple):
    """A change of state or the end of a one-shot, inside a step, as C measured it."""

    loaded: Loaded
    time: int
    state: str | None  # that was entered
    is_jump: bool
    is_cut: bool
    joint: int
    distance: float

    @property
    def what(self) -> str:
        happens = "ends" if self.state is None else f'enters "{self.state}"'
        return f'as "{self.loaded.name}" {happens}'


def measure_instants(world: "World", on: bool) -> None:
    """Inside a callback this is refused, and so is the step that it is for. Hold the gate."""
    lib.ak_world_measure_pops(world._gate.world, on)


def read_instants(world: "World", frame: Frame) -> list[Instant]:
    """Each track's largest in the latest step."""
    instants = []
    for pop in listed(lib.ak_world_pops, "ak_pop", world._gate.world):
        if (found := frame.find(pop.track.bits)) is not None:
            graph = found.loaded.motion
            state = list(graph.states)[pop.state] if isinstance(graph, Graph) else None
            is_jump, is_cut = pop.transition == lib.AK_UNSET, pop.fade == 0
            instants.append(
                Instant(found.loaded, pop.time, state, is_jump, is_cut, pop.joint, pop.distance)
            )
    return instants


class Pops:
    def __init__(self, limit: float | None, allow_cuts: bool) -> None:
        self.limit = limit  # None to go by each skeleton's size
        self.allow_cuts = allow_cuts
        self.shown: set[Model] = set()  # those whose first play has faded in
        self.jumps: dict[Track, Cause] = {}  # the latest on each track

    def check(
        self, change: Change, cause: Cause, causes: FadeCauses, instants: list[Instant]
    ) -> Iterator[InvariantError]:
        call, before, after = change.call, change.before, change.after
        if call.method == "jump" and not call.error:
            self.jumps[call.subject] = cause
        dt = seconds(after.time - before.time)
        for model, posed in after.poses.items():
            if not (posed.farthest or instants) or model not in before.poses:
                continue
            if dt > 0 or instants:
                if instants or posed.farthest > self._limit_for(posed.skeleton) * (dt + GRACE):
                    own = [instant for instant in instants if instant.loaded.model is model]
                    yield from self._judge_step(change, cause, causes, model, own)
            elif model in self.shown and (call.is_step or _moves_joints(call)):
                yield from self._judge_call(change, cause, model)
        if dt > 0 and self.shown != after.poses.keys():
            self.shown &= after.poses.keys()
            self.shown.update(change.faded_in())
            self.shown |= {s.model for s in after.handles.values() if s.weight and not s.fading}

    def _limit_for(self, skeleton: Skeleton | None) -> float:
        return self.limit or AUTO_SIZES_PER_SECOND * _size(skeleton)

    def _judge_call(self, change: Change, cause: Cause, model: Model) -> Iterator[InvariantError]:
        before, after = change.before, change.after
        distances = _distances(before.poses[model].drawn, after.poses[model].drawn)
        if not distances.max() > self._limit_for(model.skeleton) * GRACE:
            return
        named = [state for state in after.tracks if change.names(state)]
        track = named[0].loaded.name if len(named) == 1 else None
        how, cure = f"jumps by {distances.max():.3g}", cures.CUT
        if _is_cut(change):
            if self.allow_cuts:
                return
            how, cure = how + _IN_A_CUT, cures.for_cut(change)
        elif track and change.starts(named[0]):
            how, cure = f'{how}, as "{track}" restarts while it has weight', cures.RESTART
        yield _pop(after.time, model, int(distances.argmax()), how, cause, track, cure)

    def _judge_step(
        self,
        change: Change,
        cause: Cause,
        causes: FadeCauses,
        model: Model,
        instants: list[Instant],
    ) -> Iterator[InvariantError]:
        popped = [
            instant
            for instant in instants
            if instant.distance > self._limit_for(model.skeleton) * GRACE
            and not (self.allow_cuts and instant.is_cut)
            and (model in self.shown or _shows_before(change.before, model, instant.time))
        ]
        for instant in popped:
            how = f"jumps by {instant.distance:.3g}, {instant.what}"
            how += _IN_A_CUT if instant.is_cut else ""
            cure = cures.END_OF_ONE_SHOT if instant.state is None else cures.CUT
            blamed = self._blame(instant, causes) or cause
            yield _pop(instant.time, model, instant.joint, how, blamed, instant.loaded.name, cure)
        is_excused = self.allow_cuts and any(instant.is_cut for instant in instants)
        if model in self.shown and not popped and not is_excused:
            yield from self._judge_speed(change, cause, causes, model, instants)

    def _judge_speed(
        self,
        change: Change,
        cause: Cause,
        causes: FadeCauses,
        model: Model,
        instants: list[Instant],
    ) -> Iterator[InvariantError]:
        before, after = change.before, change.after
        tracks = [
            old
            for old in before.tracks
            if old.loaded.model is model and (old.weight or (after.find(old.bits) or old).weight)
        ]
        dt, limit = seconds(after.time - before.time), self._limit_for(model.skeleton)
        if self.limit is None:
            limit *= max([1, *(_pace(state, change) for state in tracks)])
        first, last = before.poses[model], after.poses[model]
        distances = _distances(first.drawn, last.drawn)
        if not (dt and distances.max() > limit * (dt + GRACE)):
            return
        # What a control or a modifier does is no pop, and neither is what it hides.
        distances = np.minimum(distances, _distances(first.animated, last.animated))
        distances[_excused(change, model, tracks)] = 0
        if distances.max() <= limit * (dt + GRACE):
            return

        speed = distances.max() / dt
        got, most = spell_apart(speed, limit, digits=3), spell_apart(limit, speed, digits=3)
        how = f"moves at {got} a second, above the limit of {most}"
        fading = [
            (began, state.loaded.name)
            for state in tracks
            if state.fade_end > before.time and (began := causes.latest.get(state.bits))
        ]
        blamed, track = max(fading, key=lambda found: found[0].time, default=(cause, None))
        if entrance := next((instant for instant in instants if instant.state is not None), None):
            how += f", {entrance.what}"
            blamed, track = self._blame(entrance, causes) or cause, entrance.loaded.name
        cure = cures.FAST_FADE if track else cures.FAST_MOTION
        yield _pop(after.time, model, int(distances.argmax()), how, blamed, track, cure)

    def _blame(self, instant: Instant, causes: FadeCauses) -> Cause | None:
        if instant.state is None:
            return causes.plays.get(instant.loaded.track._bits)
        return self.jumps.get(instant.loaded.track) if instant.is_jump else None


def _pop(
    time: int, model: Model, index: int, how: str, cause: Cause, track: str | None, cure: str
) -> InvariantError:
    assert model.skeleton is not None
    joint = model.skeleton.names[index]
    problem = f"{model.name}'s {joint} {how}"
    return broken("max_joint_speed", time, problem, cause, model, joint, track, cure=cure)


def _distances(first: NDArray[np.float32], second: NDArray[np.float32]) -> NDArray[np.float64]:
    moved = second[:, :3, 3].astype(float) - first[:, :3, 3]
    distances: NDArray[np.float64] = np.sqrt((moved * moved).sum(axis=1))
    return distances


def _shows_before(frame: Frame, model: Model, time: int) -> bool:
    """Whether a fade-in that is under way ends before that time."""
    return any(s.loaded.model is model and s.target and s.fade_end < time for s in frame.awake)


def _moves_joints(call: Call) -> bool:
    """Teardown is no pop, and neither is moving a model or a target."""
    if isinstance(call.subject, Rig):
        return call.method != "destroy"
    return isinstance(call.subject, Track | Handle) and call.method != "set_target"


def _is_cut(change: Change) -> bool:
    """Whether a call that moved a joint did so by a seek, or by a fade that took no time."""
    call, before, after = change.call, change.before, change.after
    if call.method in _CUTS:
        return True
    if isinstance(call.subject, Handle):
        return call.subject not in after.handles or not after.handles[call.subject].fading
    if any(handle not in before.handles and not s.fading for handle, s in after.handles.items()):
        return True
    return any(
        state.fade_start == state.fade_end == after.time
        and (change.starts(state) or state.weight != (before.find(state.bits) or state).weight)
        for state in after.tracks
    )


@functools.lru_cache(maxsize=64)
def _size(skeleton: Skeleton) -> float:
    positions = sample(_STILL, skeleton, 0)[0, :, :3, 3]
    return float(np.ptp(positions, axis=0).max()) or 1.0


def _excused(change: Change, model: Model, tracks: list[TrackState]) -> list[int]:
    """The joints at or below one that a clip makes jump in this step."""
    skeleton, tops = model.skeleton, set()
    assert skeleton is not None
    for sweep in (sweep for state in tracks for sweep in _sweeps(state, change)):
        channels = sweep.clip.channels
        for joint, name in enumerate(skeleton.names):
            for prop, keys in channels.get(name, {}).items():
                if prop in PROPERTIES and _jumps(keys, prop, sweep):
                    tops.add(joint)

    def is_below(joint: int) -> bool:
        while joint >= 0 and joint not in tops:
            joint = int(skeleton.parents[joint])
        return joint in tops

    return [joint for joint in range(len(skeleton)) if is_below(joint)]


def _sweeps(state: TrackState, change: Change) -> Iterator[Sweep]:
    motion, dt = state.loaded.motion, change.after.time - change.before.time
    travel = state.speed * dt
    if isinstance(motion, Clip):
        start = state.position - travel if state.loop == lib.AK_LOOP_PING_PONG else state.position
        low, high = sorted((start, state.position + travel))
        yield Sweep(motion, low, high, state.length, state.loop == lib.AK_LOOP_REPEAT)
    elif motion and state.is_graph:
        now = change.after.find(state.bits) or state
        earlier = {played.name for played in state.clips}
        for played in [*state.clips, *(c for c in now.clips if c.name not in earlier)]:
            # Sync may take a clip through part of its lap faster than its pace.
            went = min(
                (abs(c.time - played.time) for c in now.clips if c.name == played.name), default=0
            )
            for clip, pace, wraps in state_clips(motion)[played.name]:
                at, length = played.time * lib.AK_SECOND, clip.length * lib.AK_SECOND
                reach = max(abs(travel) * pace, went * lib.AK_SECOND)
                may_wrap = wraps and (played.name in earlier or reach >= length)
                yield Sweep(clip, at - reach, at + reach, length, may_wrap)


def _jumps(keys: Keys, prop: str, sweep: Sweep) -> bool:
    """Whether the playhead may pass a stepped key, or a seam between unequal ends."""
    low, high = sweep.low - 2, sweep.high + 2  # positions are rounded to flicks
    if sweep.wraps and (low <= 0 or high >= sweep.length):
        first, last = keys.values[0], keys.values[-1]
        same_turn = prop == "rotation" and np.allclose(first, -last, atol=_SEAM)
        if not (same_turn or np.allclose(first, last, atol=_SEAM)):
            return True
        low, high = 0, sweep.length
    times = keys._flicks
    stepped = np.broadcast_to([e.curve in _STEPPED for e in keys._easings], times.shape)[:-1]
    passed = (low <= times[1:]) & (times[:-1] <= high)  # some easings step between their keys
    gaps = np.diff(times)
    # A compressed clip keeps a step as two keys one flick apart, at times that all joints share.
    sudden = (gaps == 0) | ((gaps == 1) & np.diff(keys.values, axis=0).any(axis=1))
    return bool((passed & (stepped | sudden)).any())


def _pace(state: TrackState, change: Change) -> float:
    """The playback rate of the track's fastest clip."""
    motion, now = state.loaded.motion, change.after.find(state.bits) or state
    if not (isinstance(motion, Graph) and state.is_graph):
        return abs(state.speed)
    played = (*state.clips, *now.clips)
    paces = (found.pace for clip in played for found in state_clips(motion)[clip.name])
    return abs(state.speed) * max(paces, default=1)

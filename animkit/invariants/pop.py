"""Joints that jump, or move too fast."""

import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from animkit._native import lib, seconds
from animkit.clip import Clip, Keys
from animkit.ik import Handle, IkControl, ModifierNode
from animkit.invariants.fades import Fades
from animkit.invariants.failure import Cause, InvariantError, broken, is_step
from animkit.invariants.frame import PROPERTIES, Change, TrackState, descendants, top_joint
from animkit.journal import Call
from animkit.nodes import Model
from animkit.rig import Rig
from animkit.sampling import sample
from animkit.skeleton import Skeleton
from animkit.track import Track

AUTO_SIZES_PER_SECOND = 40
# A joint may go as far as the limit takes it in this time, however short the step. It absorbs
# rounding, and with the automatic limit it comes to 1% of the skeleton's size.
GRACE = 1 / 4000
_SEAM = 1e-4
_STEPPED = (lib.AK_CURVE_CONSTANT, lib.AK_CURVE_STEPS)
_STILL = Clip("Rest", {})


class Pops:
    def __init__(self, limit: float | None, allow_cuts: bool) -> None:
        self.limit = limit  # None to go by each skeleton's size
        self.allow_cuts = allow_cuts
        self.shown: set[Model] = set()  # those whose first play has faded in

    def check(self, change: Change, cause: Cause, fades: Fades) -> Iterator[InvariantError]:
        call, before, after = change
        if is_step(call) or _moves_joints(call):
            for model, pose in after.poses.items():
                if model in self.shown and model in before.poses:
                    moved = pose[:, :3, 3].astype(float) - before.poses[model][:, :3, 3]
                    yield from self._judge(change, cause, fades, model, moved)
        if after.time > before.time:
            self.shown &= after.poses.keys()
            self.shown |= {s.loaded.model for s in after.tracks.values() if _has_arrived(s, change)}
            self.shown |= {s.model for s in after.handles.values() if s.weight and not s.fading}

    def _judge(
        self, change: Change, cause: Cause, fades: Fades, model: Model, moved: NDArray[np.float64]
    ) -> Iterator[InvariantError]:
        call, before, after = change
        skeleton = model.skeleton
        assert skeleton is not None
        tracks = [
            old
            for track, old in before.tracks.items()
            if old.loaded.model is model and (old.weight or after.tracks.get(track, old).weight)
        ]
        dt = seconds(after.time - before.time)
        limit = self.limit or AUTO_SIZES_PER_SECOND * _size(skeleton)
        if dt and self.limit is None:
            limit *= max([1, *(abs(state.speed) for state in tracks)])
        distances = np.sqrt((moved * moved).sum(axis=1))
        if not distances.max() > limit * (dt + GRACE):
            return
        if is_step(call):
            distances[_excused(change, model, skeleton, tracks)] = 0
        elif self.allow_cuts and _is_cut(call):  # it moved a joint, so its arguments are sound
            return
        worst = int(distances.argmax())
        if distances[worst] <= limit * (dt + GRACE):
            return

        joint, track = skeleton.names[worst], None
        if dt:
            how = f"moves at {distances[worst] / dt:.3g} a second, above the limit of {limit:.3g}"
            fading = [
                (fade.cause, state.loaded.name)
                for state in tracks
                if (fade := fades.latest.get(state.loaded.track)) and fade.end > before.time
            ]
            cause, track = max(fading, key=lambda found: found[0].time, default=(cause, None))
        else:
            how = f"jumps by {distances[worst]:.3g}"
            named = [s for s in after.tracks.values() if change.names(s)]
            track = named[0].loaded.name if len(named) == 1 else None
            if _is_cut(call):
                how += " in a cut, which allow_cuts would permit"
            elif track and change.starts(named[0]):
                how += f', as "{track}" restarts while it has weight'
        problem = f"{model.name}'s {joint} {how}"
        where = {"model": model.name, "joint": joint, "track": track}
        yield broken("max_joint_speed", after.time, problem, cause, **where)


def _has_arrived(state: TrackState, change: Change) -> bool:
    """Whether its fade-in is over, or was cut short."""
    old = change.before.tracks.get(state.loaded.track, state)
    return bool(old.weight or state.weight) and state.weight >= state.target


def _moves_joints(call: Call) -> bool:
    """Teardown is no pop, and neither is moving a model or a target."""
    if isinstance(call.subject, Rig):
        return call.method != "destroy"
    return isinstance(call.subject, Track | Handle) and call.method != "set_target"


def _is_cut(call: Call) -> bool:
    given = call.arguments
    if isinstance(call.subject, Handle):
        return not given.get("fade")
    if call.method in ("time_position", "destroy", "priority"):
        return True
    if isinstance(call.subject, Rig) and call.method == "play" and given.get("fade") is None:
        kits = (kit for kit in call.subject.world.kits if call.subject in kit.rigs)
        return any(kit.bank[given["name"]].fade_in == 0 for kit in kits)
    return 0 in (given.get("fade"), given.get("fade_in"))


@functools.lru_cache(maxsize=64)
def _size(skeleton: Skeleton) -> float:
    positions = sample(_STILL, skeleton, 0)[0, :, :3, 3]
    return float(np.ptp(positions, axis=0).max()) or 1.0


def _excused(
    change: Change, model: Model, skeleton: Skeleton, tracks: list[TrackState]
) -> list[int]:
    """The joints at or below one that a clip makes jump in this step, or that a control moves."""
    _, before, after = change
    tops = {state.top_joint for state in before.handles.values() if state.model is model}
    controls = (n for n in descendants(model) if isinstance(n, IkControl | ModifierNode))
    tops |= {top_joint(control, skeleton) for control in controls}
    for state in tracks:
        channels = state.loaded.clip.channels if state.loaded.clip else {}
        for joint, name in enumerate(skeleton.names):
            for prop, keys in channels.get(name, {}).items():
                if prop in PROPERTIES and _jumps(keys, prop, state, after.time - before.time):
                    tops.add(joint)

    def is_below(joint: int) -> bool:
        while joint >= 0 and joint not in tops:
            joint = int(skeleton.parents[joint])
        return joint in tops

    return [joint for joint in range(len(skeleton)) if is_below(joint)]


def _jumps(keys: Keys, prop: str, state: TrackState, dt: int) -> bool:
    """Whether the playhead may pass a stepped key, or a seam between unequal ends."""
    travel = state.speed * dt
    start = state.position - travel if state.loop == lib.AK_LOOP_PING_PONG else state.position
    low, high = sorted((start, state.position + travel))
    low, high = low - 2, high + 2  # positions are rounded to flicks
    if state.loop == lib.AK_LOOP_REPEAT and (low <= 0 or high >= state.length):
        first, last = keys.values[0], keys.values[-1]
        same_turn = prop == "rotation" and np.allclose(first, -last, atol=_SEAM)
        if not (same_turn or np.allclose(first, last, atol=_SEAM)):
            return True
        low, high = 0, state.length
    times = keys._flicks
    stepped = np.broadcast_to([e.curve in _STEPPED for e in keys._easings], times.shape)[:-1]
    passed = (low <= times[1:]) & (times[:-1] <= high)  # some easings step between their keys
    return bool((passed & (stepped | (np.diff(times) == 0))).any())

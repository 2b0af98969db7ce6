"""Planted feet that slide over the ground."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animkit._base.errors import ArgumentError, spell_apart
from animkit._base.native import seconds
from animkit.assets.anatomy.facing import RestPose
from animkit.assets.gait import Feet
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import Floats, compose
from animkit.invariants import cures
from animkit.invariants.failure import InvariantError, broken
from animkit.invariants.frame import Change, Frame
from animkit.runtime.nodes import Model

DEFAULT_LIMIT = 1.0  # leg lengths a second

# Speed is a mean over this much contact, so a game may move its models less often than it steps.
_SPAN = 0.2
_LONGEST_SPAN = 0.4  # of the clock, since a run is mostly in the air
_MEMORY = 1  # footfalls further apart than this are not one slide
# The spans in a row that fail, by how many times the limit they pass. A teleport or a cut spoils
# only one, and a foot that scuffs as a gait starts or stops may spoil two.
_PATIENCE = {3: 1, 2: 3}
_LONGEST_STEP = 0.1  # a foot may lift and land again inside a longer one
_ROUNDING = 1e-6
# These are in leg lengths and seconds. The first two are the foot planter's.
_PLANTED_HEIGHT = 0.04
_TELEPORT, _FASTEST = 2, 20
# A foot is leaving or meeting the ground if it rises or sinks faster than this speed, plus this
# part of its whole speed.
_LIFTING, _SHALLOW = 0.15, 0.15
_STILL = 1e-3
_FALLING = 2  # an acceleration


class Soles(NamedTuple):
    """A skeleton's ankles and toes, in model space."""

    joints: list[int]
    heights: Floats  # of each, when it stands on the floor
    up: Floats
    leg: float


class Footing(NamedTuple):
    """Where a model stands at the end of a step."""

    time: float
    origin: Floats
    basis: Floats  # from model space to the world's
    places: Floats  # of the feet as drawn, in model space
    lifts: Floats  # of each above the floor, in leg lengths


class Slide(NamedTuple):
    """What is known of a model's feet so far."""

    footing: Footing
    velocity: Floats | None = None  # the model's, in the latest step
    foot: int = 0  # that last carried it, as an index into the feet
    slid: Floats = np.zeros(3)  # in the span under way
    contact: float = 0  # seconds, in that span
    elapsed: float = 0
    spans: tuple[Floats, ...] = ()  # the mean velocities of the latest that are over
    reported: bool = False


class Slides:
    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.models: dict[Model, Slide] = {}  # those whose first play has faded in

    def check_step(self, change: Change) -> Iterator[InvariantError]:
        before, after = change.before, change.after
        if after.time == before.time:
            return
        earlier, self.models = self.models, {}
        for model in dict.fromkeys([*earlier, *change.faded_in()]):
            if model in after.poses and (feet := _find_feet(after.poses[model].skeleton)):
                now = _read_footing(model, feet, after)
                self.models[model] = Slide(now)
                if model in earlier:
                    yield from self._judge(model, feet, earlier[model], now, after)

    def _judge(
        self, model: Model, feet: Soles, slide: Slide, now: Footing, frame: Frame
    ) -> Iterator[InvariantError]:
        then, dt = slide.footing, now.time - slide.footing.time
        leg_vector = now.basis @ feet.up * feet.leg
        leg = float(np.linalg.norm(leg_vector))
        if not (leg > 0 and dt <= _LONGEST_STEP + _ROUNDING):
            return
        up, velocity = leg_vector / leg, (now.origin - then.origin) / leg / dt
        if _is_off_the_ground(velocity, slide.velocity, up, dt):
            self.models[model] = Slide(now, velocity, reported=slide.reported)
            return
        foot, move = _stillest(then, now, up, feet.leg)
        self.models[model] = slide = slide._replace(
            footing=now,
            velocity=velocity,
            foot=slide.foot if foot is None else foot,
            slid=slide.slid + move / leg,
            contact=slide.contact + (0 if foot is None else dt),
            elapsed=slide.elapsed + dt,
        )
        if slide.elapsed > _MEMORY:
            self.models[model] = Slide(now, velocity)
            return
        ends_a_footfall = foot is None and slide.elapsed >= _LONGEST_SPAN - _ROUNDING
        if slide.contact < (_SPAN / 4 if ends_a_footfall else _SPAN) - _ROUNDING:
            return
        spans = (*slide.spans, slide.slid / slide.contact)[-max(_PATIENCE) :]
        speeds = [
            speed
            for count, times in _PATIENCE.items()
            if len(spans) >= count and (speed := _steady_speed(spans[-count:])) > times * self.limit
        ]
        self.models[model] = Slide(now, velocity, spans=spans, reported=bool(speeds))
        if speeds and not slide.reported:
            yield self._failure(model, feet.joints[slide.foot], max(speeds), frame)

    def _failure(self, model: Model, index: int, speed: float, frame: Frame) -> InvariantError:
        assert model.skeleton is not None
        joint = model.skeleton.names[index]
        shares = [share for share in model.explain(joint) if share.kind == "track"]
        shares.sort(key=lambda share: -share.weight)
        tracks = [
            state
            for share in shares
            for state in frame.tracks
            if state.loaded.model is model
            and f"{share.name}/".startswith(f"{state.loaded.name}/")
            and not share.additive
        ]
        got = spell_apart(speed, self.limit, digits=3)
        most = spell_apart(self.limit, speed, digits=3)
        problem = (
            f"{model.name}'s {joint} slides at {got} leg lengths a second while planted, "
            f"above the limit of {most}"
        )
        track = tracks[0].loaded.name if tracks else None
        cure = cures.for_slide(tracks)
        return broken("max_foot_slide", frame.time, problem, None, model, joint, track, cure=cure)


def _steady_speed(velocities: tuple[Floats, ...]) -> float:
    """The least of their speeds along the way that they go together."""
    rows = np.array(velocities)
    way = rows.sum(axis=0)
    return float((rows @ way).min()) / (math.hypot(*way) or 1)


def _is_off_the_ground(velocity: Floats, earlier: Floats | None, up: Floats, dt: float) -> bool:
    """Whether the model teleports, or rises or falls as no slope would make it."""
    return (
        math.hypot(*velocity) * dt > _TELEPORT + _FASTEST * dt
        or _steepness(velocity, up) > _STILL
        or (earlier is not None and _steepness(velocity - earlier, up) > _FALLING * dt)
    )


def _steepness(vector: Floats, up: Floats) -> float:
    """How much more of it is vertical than level."""
    vertical = float(vector @ up)
    return abs(vertical) - math.hypot(*(vector - vertical * up))


def _stillest(then: Footing, now: Footing, up: Floats, leg: float) -> tuple[int | None, Floats]:
    """The planted joint that carries the body, if any, and how far it went over the ground.

    Feet may stay put while the model turns, or pivot with it.
    """
    is_low = np.maximum(then.lifts, now.lifts) <= _PLANTED_HEIGHT
    paths = np.linalg.norm(now.places - then.places, axis=1) / leg
    is_level = abs(now.lifts - then.lifts) <= _LIFTING * (now.time - then.time) + _SHALLOW * paths
    planted = np.flatnonzero(is_low & is_level)
    if not planted.size:
        return None, np.zeros(3)
    old, new = then.places[planted], now.places[planted]
    staying = new @ now.basis.T - old @ then.basis.T
    pivoting = (new - old) @ now.basis.T
    moves = np.concatenate([staying, pivoting]) + (now.origin - then.origin)
    moves -= np.outer(moves @ up, up)
    least = int((moves * moves).sum(axis=1).argmin())
    return int(planted[least % len(planted)]), moves[least]


def _read_footing(model: Model, feet: Soles, frame: Frame) -> Footing:
    """The clips say which feet are down, since a planter moves them off the clips' floor."""
    heights = frame.poses[model].animated[feet.joints, :3, 3] @ feet.up
    lifts = (heights - feet.heights) / feet.leg
    places = frame.poses[model].drawn[feet.joints, :3, 3].astype(float)
    basis = _basis(model.rotation, model.scale)
    return Footing(seconds(frame.time), np.array(model.position), basis, places, lifts)


@functools.lru_cache(maxsize=64)
def _basis(rotation: tuple[float, ...], scale: tuple[float, ...]) -> Floats:
    return compose(np.array([(0, 0, 0, *rotation, *scale)]))[0, :3, :3]


@functools.lru_cache(maxsize=64)
def _find_feet(skeleton: Skeleton) -> Soles | None:
    try:
        feet = Feet(skeleton)
    except ArgumentError:  # it has none
        return None
    joints = [joint for joint in (*feet.ankles, *feet.toes) if joint >= 0]
    heights = RestPose(skeleton).places[joints] @ feet.up
    if skeleton.offsets is None and heights.min() < -feet.leg_length / 2:
        heights -= heights.min()  # motion capture may rest with its legs under the floor
    return Soles(joints, heights, np.array(feet.up), feet.leg_length)

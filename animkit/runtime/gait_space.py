"""A blend tree whose planted feet move at its parameter's speed.

Blending two gaits does not blend their speeds, so the plain blend is played in a scratch world and
measured. The tree is a row of copies of that blend, each at the rate that corrects it there.
"""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from animkit._base.errors import ArgumentError
from animkit._base.log import logger
from animkit._base.native import encode, flag
from animkit.assets.clip import Clip, ClipsByName
from animkit.assets.gait import Feet, Gait
from animkit.assets.graph import Graph
from animkit.assets.skeleton import Skeleton
from animkit.runtime.kit import Kit
from animkit.runtime.world import World

Tree = dict[str, Any]

_BETWEEN = (0.2, 0.4, 0.6, 0.8)  # the blends of two neighbours that are measured
_FROM_IDLE = (0.25, 0.35, 0.45, 0.55, 0.7, 0.85)
# A little of a run in a walk whose steps last this many times as long makes each step both fast
# and slow, which no rate can correct. So those weights are passed through in a narrow range.
_LEAP, _LEAP_MARGIN, _PAST_LEAP = 2, 1.03, (0.45, 0.6, 0.8)
_RATIO = 1.3  # between the rates of one clip; lap times blend, which is under 2% off half way
_SLOWEST, _FASTEST = 1 / 16, 4  # rates
_HALTED = 1e-3  # the rate at speed 0, without an idle
_LEAST_APART = 1.05  # the speeds of two gaits
_SAME_WAY = math.cos(math.radians(35))
_STRIDES, _STEPS = 4, 480  # over which a blend is measured


def gait_space(
    clips: Mapping[str, Clip] | Sequence[Clip],
    skeleton: Skeleton,
    *,
    param: str = "speed",
    gradual: bool = False,
    names: Mapping[str, str | None] | None = None,
) -> Tree:
    """A blend tree whose planted feet move at ``param``, in model units a second.

    ``clips`` are walks and runs that go one way, and perhaps an idle; others are left out with a
    warning. Use the tree as a state of a graph that has those clips, which then marks their
    footsteps and syncs on them.

    A walk switches at one speed to a run whose feet are planted far less, which pops. With
    ``gradual`` it blends evenly, and the feet slide on the way. ``names`` corrects the roles that
    ``ak.anatomy`` finds.
    """
    by_name, feet = ClipsByName.of(clips), Feet(skeleton, names)
    encode(param, "param")
    leap = math.inf if flag(gradual, "gradual") else _LEAP
    measured = {name: feet.in_clip(clip) for name, clip in by_name.items()}
    gaits = _choose_gaits(measured, feet)
    idle = _choose_idle(by_name, measured)
    if unused := [name for name in by_name if name not in gaits and name != idle]:
        logger.warning(
            "a gait space takes one idle, and gaits that go one way at different speeds, "
            "so it leaves out %.300s",
            ", ".join(map(repr, unused)),
        )
    places = {name: gait.speed for name, gait in gaits.items()}
    places = places if idle is None else {idle: 0.0} | places
    footsteps = {
        name: [{"name": step.name, "time": step.time} for step in gait.footsteps]
        for name, gait in gaits.items()
    }
    plain = {"space": [{"clip": name, "at": at} for name, at in places.items()], "param": param}
    graph = Graph(by_name, states={"plain": plain | {"footsteps": footsteps}}, params={param: 0})
    stride = max(by_name[name].length * 2 / len(footsteps[name]) for name in gaits)
    travels = any(gait.travels for gait in gaits.values())
    stances = {name: _stance(gait, by_name[name]) for name, gait in gaits.items()}

    def speeds_at(values: Sequence[float]) -> list[float]:
        found = _measure(graph, feet, values, _STRIDES * stride, travels)
        return [gait.speed if gait.strides else at for at, gait in zip(values, found, strict=True)]

    row = []
    for at, (members, rate) in sorted(_calibrate(places, stances, leap, speeds_at).items()):
        leaves = [
            {"clip": name, "speed": 1 if name == idle else rate, "at": place}
            for name, place in members.items()
        ]
        motion: Tree = leaves[0] if len(leaves) == 1 else {"space": leaves, "param": param}
        row.append(motion | {"at": at})
    return {"space": row, "param": param, "footsteps": footsteps}


class _Knot(NamedTuple):
    """What plays around one speed."""

    places: dict[str, float]
    rate: float


def _calibrate(
    places: Mapping[str, float],
    stances: Mapping[str, float],
    leap: float,
    speeds_at: Callable[[Sequence[float]], list[float]],
) -> dict[float, _Knot]:
    """By speed. ``stances`` has the gaits among ``places``, and lacks the idle."""
    knots = {at: _Knot({name: at}, 1) for name, at in places.items()}

    def move(members: dict[str, float], place: float, speed: float, at: float) -> None:
        """Gives ``at`` the weights that are at ``place``, where the feet move at ``speed``."""
        knots[at] = _Knot({name: x + (at - place) for name, x in members.items()}, at / speed)

    def hold(members: dict[str, float], place: float, speed: float, until: float) -> None:
        """Keeps those weights, and changes only the rate."""
        count = math.ceil(abs(math.log(until / place, _RATIO)))
        for at in np.geomspace(place, until, count + 1)[1:].tolist():
            move(members, place, speed, at)

    for (slow, low), (fast, high) in itertools.pairwise(places.items()):
        pair, from_idle = {slow: low, fast: high}, slow not in stances
        leaps = not from_idle and stances[slow] / stances[fast] > leap
        parts = _FROM_IDLE if from_idle else _PAST_LEAP if leaps else _BETWEEN
        probes = [low + part * (high - low) for part in parts]
        speeds = speeds_at(probes)
        for place, speed in zip(probes, speeds, strict=True):
            # Toward a stand, steps get shorter and slower in equal measure.
            move(pair, place, speed, place**2 / high if from_idle else place)
        knots[high] = _Knot(pair, 1)
        if leaps:
            change = math.sqrt(low * probes[0])
            margin = min(_LEAP_MARGIN, math.sqrt(change / low))
            hold({slow: low}, low, low, change / margin)
            hold(pair, probes[0], speeds[0], change * margin)
        else:
            knots[low] = _Knot(knots[low].places | pair, parts[0] if from_idle else 1)

    slowest, fastest = next(iter(places)), list(places)[-1]
    low, high = places[slowest], places[fastest]
    hold({fastest: high}, high, high, high * _FASTEST)
    if slowest in stances:
        hold({slowest: low}, low, low, low * _SLOWEST)
        knots[0] = _Knot({slowest: 0}, _HALTED)
    return knots


def _stance(gait: Gait, clip: Clip) -> float:
    """The share of the time for which a foot is planted."""
    return sum(contact.end - contact.start for contact in gait.contacts) / (2 * clip.length)


def _choose_gaits(measured: Mapping[str, Gait], feet: Feet) -> dict[str, Gait]:
    """From slow to fast. Where they disagree, those that loop and go most nearly forward win."""
    gaits = {name: gait for name, gait in measured.items() if gait.strides}
    if not gaits:
        raise ArgumentError("a gait space needs a clip that walks or runs, on this skeleton")
    gaits = {name: gait for name, gait in gaits.items() if gait.cyclic} or gaits
    headings = {name: gait.heading for name, gait in gaits.items()}
    way = max(headings.values(), key=lambda heading: np.dot(heading, feet.forward))
    chosen: dict[str, Gait] = {}
    for name, gait in gaits.items():
        ratios = (gait.speed / other.speed for other in chosen.values())
        apart = all(max(ratio, 1 / ratio) >= _LEAST_APART for ratio in ratios)
        if apart and (headings[name] == way or np.dot(headings[name], way) >= _SAME_WAY):
            chosen[name] = gait
    return dict(sorted(chosen.items(), key=lambda item: item[1].speed))


def _choose_idle(clips: Mapping[str, Clip], measured: Mapping[str, Gait]) -> str | None:
    still = [name for name, gait in measured.items() if not gait.strides and not gait.travels]
    return min(
        (name for name in still if measured[name].cyclic or not measured[name].footsteps),
        key=lambda name: (
            name.lower() != "idle",
            "idle" not in name.lower(),
            not clips[name].looped,
        ),
        default=None,
    )


def _measure(
    graph: Graph, feet: Feet, values: Sequence[float], duration: float, travels: bool
) -> list[Gait]:
    """What the graph's feet do at each value of its parameter."""
    skeleton, (param,) = feet.skeleton, graph.params
    poses = np.empty((len(values), _STEPS + 1, len(skeleton), 4, 4), np.float32)
    with World() as world:
        world.assets["gaits"] = graph
        kit = Kit(world)
        root = skeleton.names[feet.hips] if travels else None
        kit.register("gaits", id="gaits", root_motion=root, root_motion_turns=False)
        for value in values:
            track = kit.attach_rig(world.spawn("probe", skeleton)).play("gaits", fade=0)
            assert track is not None
            track.set_parameter(param, value)
        for step in range(_STEPS + 1):
            world.step(duration / _STEPS)
            poses[:, step] = world.poses(skeleton)
    return [feet.in_blend(motion, duration) for motion in poses]

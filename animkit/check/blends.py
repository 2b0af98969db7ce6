"""Blends that stumble or slide, and defaults that visibly go wrong in a graph."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from animkit.assets.bank.config import AnimConfig
from animkit.assets.gait import Gait
from animkit.assets.graph import Graph
from animkit.assets.graph.parts import Blend
from animkit.check.clips import Bodies
from animkit.check.finding import Finding, Keys, quoted
from animkit.check.measures import Gaits

_OUT_OF_PHASE = 0.15  # of a stride
_OFF_SPEED = 1.25  # a ratio
_SPEED = re.compile("speed|vel", re.IGNORECASE)
_OPPOSITE = math.cos(math.radians(150))


def check_blends(graph: Graph, bodies: Bodies, configs: Sequence[AnimConfig]) -> Iterator[Finding]:
    gaits = Gaits(bodies.skeletons)
    seen: set[Blend] = set()
    for name, state in graph.states.items():
        blends = list(state.motion.walk()) if state.motion else []
        # A space inside another of its parameter, as in a gait space, is placed by the outer one.
        inner = {child for b in blends for child in b.children if child.params == b.params}
        stumbles: list[Finding] = []
        for blend in (blend for blend in blends if blend not in seen):
            stumbles += _check_phases(graph, blend, gaits, ("states", name))
            if blend.kind == "space" and blend not in inner:
                yield from _check_speeds(graph, blend, abs(state.speed), gaits, ("states", name))
            yield from _check_weights(blend, ("states", name))
        yield from stumbles[:1]
        seen.update(blends)
    if not graph.exact_transitions and any(config.root_motion for config in configs):
        yield from _check_timed_cycle(graph)


def _mixed_pairs(blend: Blend) -> Iterator[tuple[str, str]]:
    """Clips that it may play at once, from different children."""
    if blend.kind == "additive":
        return
    children = [[leaf.clip for leaf in child.walk() if leaf.clip] for child in blend.children]
    neighbours = len(blend.params) == 1
    for one, other in (
        itertools.pairwise(children) if neighbours else itertools.combinations(children, 2)
    ):
        yield from itertools.product(one, other)


def _stances(gait: Gait, length: float) -> list[float]:
    """The middle of each of the left foot's steps, as a share of the clip."""
    left = [contact for contact in gait.contacts if contact.foot == "Left" and contact.lands]
    return [(contact.start + contact.end) / 2 / length for contact in left]


def _check_phases(graph: Graph, blend: Blend, gaits: Gaits, keys: Keys) -> Iterator[Finding]:
    for names in dict.fromkeys(_mixed_pairs(blend)):
        clips = [graph.clips[name] for name in names]
        if all(any(marker.name in graph.sync for marker in clip.markers) for clip in clips):
            continue
        a, b = map(gaits.of, clips)
        if not (a and b and a.strides and b.strides) or np.dot(a.heading, b.heading) < _OPPOSITE:
            continue
        ours, theirs = _stances(a, clips[0].length), _stances(b, clips[1].length)
        apart = abs(((ours[0] - theirs[0]) * len(ours) + 0.5) % 1 - 0.5)
        if len(ours) != len(theirs):
            fault = f"take {len(ours)} and {len(theirs)} strides a lap"
        elif apart > _OUT_OF_PHASE:
            fault = f"plant the same foot {apart:.0%} of a stride apart"
        else:
            continue
        yield Finding(
            "gaits-out-of-phase",
            keys,
            f"{quoted(names)} {fault}, so their blend stumbles",
            "Mark them with ak.mark_footsteps (footsteps in a scenario), and give the graph "
            'sync = ["Left", "Right"].',
        )


def _check_speeds(
    graph: Graph, space: Blend, rate: float, gaits: Gaits, keys: Keys
) -> Iterator[Finding]:
    is_a_share = np.abs(space.positions).max() == 1  # of a stick, or of the top speed
    if is_a_share or not any(_SPEED.search(param) for param in space.params):
        return
    for child, position in zip(space.children, space.positions, strict=True):
        gait = None if child.clip is None else gaits.of(graph.clips[child.clip])
        if child.clip is None or gait is None or not gait.strides or not any(position):
            continue
        placed, real = math.hypot(*position), gait.speed * child.speed * rate
        if real > 0 and max(placed / real, real / placed) > _OFF_SPEED:
            yield Finding(
                "wrong-blend-speed",
                keys,
                f"{quoted([child.clip])} is placed at a speed of {placed:g}, "
                f"but its planted feet move at {real:.3g}",
                f'Place it at {real:.3g}, give it "speed": {child.speed * placed / real:.3g}, '
                "or build the blend with ak.gait_space (gaits in a scenario).",
            )


def _check_weights(space: Blend, keys: Keys) -> Iterator[Finding]:
    if len(space.params) != 2 or space.weights != "distance":
        return
    places = np.array(space.positions)
    ways = places - places[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
    ways /= np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-30)
    cosines = ways @ ways.T
    if cosines.min() < _OPPOSITE:
        pair = np.unravel_index(cosines.argmin(), cosines.shape)
        near, far = (", ".join(f"{x:g}" for x in places[i]) for i in pair)
        yield Finding(
            "opposite-blend",
            keys,
            f"on the way to ({near}), inverse distance mixes in the opposite motion, at ({far})",
            'Give the space "weights": "bands".',
        )


def _check_timed_cycle(graph: Graph) -> Iterator[Finding]:
    following: dict[str, str] = {}
    for link in graph.transitions:
        if (link.exit_time or link.elapsed) and not link.when and link.trigger is None:
            following = dict.fromkeys(link.sources or (), link.to) | following
    visited: set[str] = set()
    for state in graph.states:
        path = []
        while state in following and state not in visited:
            visited.add(state)
            path.append(state)
            state = following[state]
        if state in path:
            yield Finding(
                "inexact-chain",
                ("states", state),
                f"time alone leads round {quoted(path[path.index(state) :])}, and each waits for "
                "the next step, so the ground covered depends on the frame rate",
                "Give the graph exact_transitions.",
            )

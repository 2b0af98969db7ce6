"""What the checks need to know of a clip or a graph."""

import functools
import operator
from collections import Counter
from typing import NamedTuple

from animkit.assets.bank.layer import LayerConfig
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.assets.graph.parts import Blend, State
from animkit.assets.skeleton import Skeleton

PROPERTIES = ("translation", "rotation", "scale")

Motion = Clip | Graph | None


class StateClip(NamedTuple):
    """A clip in one of a graph's states."""

    clip: Clip
    pace: float  # the fastest that it goes, on a track of speed 1
    wraps: bool


@functools.lru_cache(maxsize=256)
def channels(motion: Motion, skeleton: Skeleton | None) -> tuple[int, int]:
    """The channels that it always keys, and that it ever keys: a bit for each joint's property."""
    if motion is None or skeleton is None:
        return 0, 0
    if isinstance(motion, Graph):
        roots = [state.motion for state in motion.states.values() if state.motion]
        each = [channels(motion.clips[name], skeleton)[0] for name in _posing_clips(roots)] or [0]
        return functools.reduce(operator.and_, each), functools.reduce(operator.or_, each)
    keyed = sum(
        1 << (joint * len(PROPERTIES) + index)
        for joint, name in enumerate(skeleton.names)
        for index, prop in enumerate(PROPERTIES)
        if prop in motion.channels.get(name, ())
    )
    return keyed, keyed


def _posing_clips(roots: list[Blend]) -> set[str]:
    """The clips of those trees, except the ones that are only additive."""
    seen, waiting = set(roots), list(roots)
    for blend in waiting:
        below = blend.children[:1] if blend.kind == "additive" else blend.children
        waiting += [child for child in below if child not in seen]
        seen.update(below)
    return {blend.clip for blend in seen if blend.clip is not None}


def hidden_by(layer: LayerConfig, skeleton: Skeleton | None) -> int:
    """The channels on which a layer can hide what is below it."""
    if skeleton is None or layer.mode in ("add", "multiply"):
        return 0
    if layer.mask is None:
        return -1
    named = {layer.mask} if isinstance(layer.mask, str) else set(layer.mask)

    def is_masked(joint: int) -> bool:
        while joint >= 0 and skeleton.names[joint] not in named:
            joint = int(skeleton.parents[joint]) if isinstance(layer.mask, str) else -1
        return joint >= 0

    whole = 2 ** len(PROPERTIES) - 1
    return sum(whole << (j * len(PROPERTIES)) for j in range(len(skeleton)) if is_masked(j))


@functools.lru_cache(maxsize=256)
def markers_per_lap(motion: Motion) -> Counter[tuple[str, str]]:
    """How often a (name, value) may fire. In one lap of a tree, each of its clips may lead."""
    if not isinstance(motion, Graph):
        return Counter((marker.name, marker.value) for marker in (motion.markers if motion else ()))
    most: Counter[tuple[str, str]] = Counter()
    for name, state in motion.states.items():
        events = Counter((event.name, name) for event in state.events)
        most |= sum((markers_per_lap(clip) for clip, _ in _leaves_of(motion, state)), events)
    return most


@functools.lru_cache(maxsize=64)
def state_clips(graph: Graph) -> dict[str, list[StateClip]]:
    """How the states play each clip, by the clip's own name as ``track.clips`` gives it."""
    found: dict[str, list[StateClip]] = {}
    for state in graph.states.values():
        leaves = _leaves_of(graph, state)
        laps = (clip.length / abs(speed) for clip, speed in leaves if clip.length and speed)
        shortest = min(laps, default=1)
        for clip in dict.fromkeys(clip for clip, _ in leaves):
            pace = abs(state.speed) * clip.length / shortest
            wraps = state.loop in (None, "loop")
            found.setdefault(clip.name, []).append(StateClip(clip, pace, wraps))
    return found


def _leaves_of(graph: Graph, state: State) -> list[tuple[Clip, float]]:
    """Its clips, each with its own speed."""
    blends = state.motion.walk() if state.motion else ()
    return [(graph.clips[blend.clip], blend.speed) for blend in blends if blend.clip is not None]

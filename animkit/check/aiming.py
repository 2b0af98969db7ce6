"""Upper-body layers that a strafe would swing aside."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from animkit.assets.anatomy.facing import RestPose
from animkit.assets.bank.config import AnimConfig
from animkit.assets.bank.layer import LayerConfig
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.assets.sampling import best_fit, sample
from animkit.check.clips import Bodies
from animkit.check.finding import Finding, quoted
from animkit.check.measures import Gaits

_ASIDE = 35  # degrees


def check_layer_spaces(
    layers: Mapping[str, LayerConfig],
    bank: Mapping[str, AnimConfig],
    assets: Mapping[str, Clip | Graph],
    bodies: Bodies,
) -> Iterator[Finding]:
    masked = {name for name, layer in layers.items() if layer.mask is not None}
    below = dict.fromkeys(
        clip
        for config in bank.values()
        if config.layer not in masked
        for clip in _played(assets.get(config.id))
    )
    used, gaits = {config.layer for config in bank.values()}, Gaits(bodies.skeletons)
    for name, layer in layers.items():
        if name not in used or not layer.mask or (layer.mode, layer.space) != ("override", "local"):
            continue
        mask = [layer.mask] if isinstance(layer.mask, str) else layer.mask
        turns = [(_turn_under(mask, clip, gaits), clip.name) for clip in below]
        degrees, clip = max(turns, default=(0, ""))
        if degrees > _ASIDE:
            yield Finding(
                "turned-layer",
                ("layers", name),
                f"{quoted([clip])} turns the joints that carry {quoted([name])} by {degrees:.0f} "
                "degrees, so what plays on that layer faces aside",
                'Give the layer space = "model".',
            )


def _played(motion: Clip | Graph | None) -> list[Clip]:
    if not isinstance(motion, Graph):
        return [] if motion is None else [motion]
    trees = [state.motion for state in motion.states.values() if state.motion]
    return [motion.clips[blend.clip] for tree in trees for blend in tree.walk() if blend.clip]


def _turn_under(mask: list[str] | tuple[str, ...], clip: Clip, gaits: Gaits) -> float:
    """Degrees about the vertical by which a gait in place holds the mask's parent, on average."""
    gait, skeleton = gaits.of(clip), best_fit(clip, gaits.skeletons)
    feet = None if skeleton is None else gaits.feet(skeleton)
    if not (gait and feet and skeleton and gait.strides) or gait.travels:
        return 0
    masked = {skeleton.index(name) for name in mask if name in skeleton.names}
    parent = min({int(skeleton.parents[joint]) for joint in masked} - masked, default=-1)
    if parent < 0:
        return 0
    bases = sample(clip, skeleton, np.linspace(0, clip.length, 32))[:, parent, :3, :3]
    facing = bases.mean(axis=0) @ np.linalg.pinv(RestPose(skeleton).bases[parent]) @ feet.forward
    aside = np.cross(feet.up, feet.forward)
    return abs(math.degrees(math.atan2(facing @ aside, facing @ feet.forward)))

"""The part of a trace that only pictures need: Parts, what sprites show, and the ground."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from animkit._base.native import lib
from animkit.assets.modifiers.ground import Ground
from animkit.runtime.nodes import Model, Node
from animkit.trace.labels import NODE_IDS, Labels, ids_of
from animkit.trace.poses import MAX_MODELS
from animkit.trace.properties import Value, read_values

if TYPE_CHECKING:
    from animkit.runtime.world import World

MAX_PARTS = 64  # at once

_OF_A_PART = ("position", "rotation", "scale", "size", "transparency", "color")
_OF_A_SPRITE = ("frame", "flip_x", "flip_y", "tint")

Looks = dict[str, Value]


class Scenery:
    def __init__(self, labels: Labels, samples: int = 0) -> None:
        self.samples: list[dict[int, Looks]] = [{} for _ in range(samples)]  # by node
        self.parts: dict[int, str] = {}  # the name of each that was sampled
        self.grounds: dict[int, Ground] = {}  # of each model's latest foot planter
        self._labels = labels
        self._listed: tuple[list[int], list[int]] = [], []  # Parts, and models
        self._followed: dict[int, tuple[str, ...]] = {}
        self._is_helper: dict[int, bool] = {}
        self._most_parts = 0

    def __getstate__(self) -> dict[str, Any]:
        """A ground is the user's function, which need not pickle."""
        return self.__dict__ | {"grounds": {}}

    @property
    def notices(self) -> list[str]:
        if self._most_parts <= MAX_PARTS:
            return []
        return [f"{MAX_PARTS} of up to {self._most_parts:,} Parts are drawn."]

    def add(self, world: "World", c_world: Any, enabled: bool) -> None:
        if enabled:
            self._choose(world, c_world)
        before, sample = self.samples[-1] if self.samples else {}, {}
        for bits, names in self._followed.items():
            values = read_values(world, [(bits, None, name) for name in names])
            looks = {name: value for (_, _, name), value in values.items()}
            sample[bits] = before[bits] if looks == before.get(bits) else looks
        self.samples.append(before if sample == before else sample)

    def _choose(self, world: "World", c_world: Any) -> None:
        ids = ids_of(lib.ak_workspace_parts, NODE_IDS, c_world, len(self._listed[0]))
        listed = ids, self._labels.present
        if listed == self._listed:
            return
        parts = [bits for bits in listed[0] if not self._is_hidden(world, bits)]
        sprites = [bits for bits in listed[1] if self._labels.sheets[bits] is not None]
        for bits in parts[:MAX_PARTS]:
            if bits not in self.parts:
                self.parts[bits] = Node._of(world, bits).name
        self._most_parts = max(self._most_parts, len(parts))
        self._followed = {
            **dict.fromkeys(parts[:MAX_PARTS], _OF_A_PART),
            **dict.fromkeys(sprites[:MAX_MODELS], _OF_A_SPRITE),
        }
        self._listed = listed

    def _is_hidden(self, world: "World", bits: int) -> bool:
        """The kit makes an unseen Part for each target that is a point, and a crowd has many."""
        if bits not in self._is_helper:
            values = read_values(world, [(bits, None, "transparency"), (bits, None, "can_query")])
            self._is_helper[bits] = [*values.values()] == [1, 0] or _is_limb(Node._of(world, bits))
        return self._is_helper[bits]

    def curve(self, nodes: list[int], name: str, width: int = 1) -> NDArray[np.float64]:
        """``(samples, width)``, from whichever of the nodes is there. NaN where none has it."""
        curve = np.full((len(self.samples), width), np.nan)
        for row, sample in zip(curve, self.samples, strict=True):
            for bits in nodes:
                if bits in sample and np.size(value := sample[bits].get(name, ())) >= width:
                    row[:] = value[:width] if isinstance(value, tuple) else value
        return curve


def _is_limb(part: Node) -> bool:
    """A Luau character has a Part for each joint, which its body already shows."""
    skeleton = part.parent.skeleton if isinstance(part.parent, Model) else None
    return skeleton is not None and part.name in (*skeleton.names, "HumanoidRootPart")

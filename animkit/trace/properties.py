"""Samples of the properties that tracks and tweens move, read back as curves by name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit._base.errors import UnknownNameError, did_you_mean
from animkit._base.native import decode, ffi, lib
from animkit.runtime.gate import listed
from animkit.runtime.nodes import Node
from animkit.trace.labels import Labels

if TYPE_CHECKING:
    from animkit.runtime.world import World

Source = tuple[int, str | None, str]  # a node's id, one of its joints or None, and the property
Value = float | tuple[float, ...]

_COMPONENTS = {letter: index for word in ("xyzw", "rgba") for index, letter in enumerate(word)}


class PropertyKey(NamedTuple):
    """The arguments of ``Trace.property``."""

    model: str
    name: str
    child: str | None = None
    joint: str | None = None

    @property
    def path(self) -> str:
        """Such as "Lamp.color", from its model."""
        return ".".join(part for part in (self.child, self.joint, self.name) if part)


def animated(c_world: Any) -> list[Source]:
    """What tweens and loaded tracks act on now."""
    if not lib.ak_world_animated(c_world, ffi.NULL, 0):
        return []
    return [
        (item.node.bits, decode(item.joint) if item.joint else None, decode(item.property))
        for item in listed(lib.ak_world_animated, "ak_animated", c_world)
    ]


def read_values(world: "World", sources: Iterable[Source]) -> dict[Source, Value]:
    """Those that exist and hold numbers, or a bool as 0 or 1."""
    values: dict[Source, Value] = {}
    value = ffi.new("ak_value *")
    with world._gate as c_world:
        for source in sources:
            bits, joint, name = source
            if joint is None:
                status = lib.ak_node_get(c_world, (bits,), name.encode(), value)
            else:
                status = lib.ak_joint_get(c_world, (bits,), joint.encode(), name.encode(), value)
            if status == lib.AK_OK and value.type == lib.AK_VALUE_VECTOR:
                values[source] = tuple(ffi.unpack(value.vector, value.count))
            elif status == lib.AK_OK and value.type in (lib.AK_VALUE_NUMBER, lib.AK_VALUE_BOOL):
                values[source] = value.number
    return values


def components(key: PropertyKey, curve: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
    """A curve for each number of a property, under a name such as "Lamp.color[0]"."""
    if curve.ndim == 1:
        return {key.path: curve}
    return {f"{key.path}[{index}]": column for index, column in enumerate(curve.T)}


class PropertyCurves:
    """A property that has moved once is sampled for as long as it exists."""

    def __init__(self, labels: Labels) -> None:
        self.samples: list[dict[Source, Value]] = []
        self._followed: dict[Source, None] = {}
        self._known: dict[Source, PropertyKey] = {}
        self._sources_of: dict[PropertyKey, list[Source]] = {}
        self._labels = labels

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_sources_of": {}}  # which an older pickle lacks
        for source, key in self._known.items():
            self._sources_of.setdefault(key, []).append(source)

    def add(self, world: "World", c_world: Any) -> None:
        for source in animated(c_world):
            if source not in self._followed:
                self.follow(world, source)
        sample = {}
        if self._followed:
            sample = read_values(world, self._followed)
            self._followed = dict.fromkeys(sample)
        self.samples.append(sample)

    def follow(self, world: "World", source: Source) -> PropertyKey:
        """A component, such as "position.x", stands for its whole vector."""
        bits, joint, name = source
        stem, _, letter = name.rpartition(".")
        whole = bits, joint, stem
        if letter in _COMPONENTS and isinstance(read_values(world, [whole]).get(whole), tuple):
            source, name = whole, stem
        if (joint, name) == (None, "translation"):  # a node's other name for it
            source, name = (bits, None, "position"), "position"
        if source not in self._known:
            model, child = self._labels.place(Node._of(world, bits))
            key = PropertyKey(model, name, child, joint)
            self._sources_of.setdefault(key, []).append(source)
            self._known[source] = key
        self._followed[source] = None
        return self._known[source]

    def follow_as_at(self, sample: int | None) -> None:
        """After a restore: what that sample had, or with None all that was ever followed."""
        self._followed = dict.fromkeys(self._known if sample is None else self.samples[sample])

    def keys(self) -> list[PropertyKey]:
        present = set().union(*self.samples)
        return list(dict.fromkeys(key for of, key in self._known.items() if of in present))

    def curve(
        self, model: str | Node, name: str, child: str | None, joint: str | None
    ) -> NDArray[np.float64]:
        if sources := self._sources(model, name, child, joint):
            return self._array(sources)
        stem, _, letter = str(name).rpartition(".")
        whole = self._array(self._sources(model, stem, child, joint))
        if whole.ndim == 2 and _COMPONENTS.get(letter, whole.shape[1]) < whole.shape[1]:
            return whole[:, _COMPONENTS[letter]]
        owner = model.name if isinstance(model, Node) else model
        wanted = f"{owner}.{PropertyKey('', str(name), child, joint).path}"
        hint = did_you_mean(wanted, [f"{key.model}.{key.path}" for key in self.keys()])
        raise UnknownNameError(f'no track or tween has moved "{wanted:.100}"{hint}')

    def _sources(
        self, model: str | Node, name: str, child: str | None, joint: str | None
    ) -> list[Source]:
        if not all(isinstance(word, str | Node | None) for word in (model, name, child, joint)):
            return []
        if isinstance(model, Node) and child is None:
            source = model._bits, joint, name
            return [source] if source in self._known else []
        if isinstance(model, Node):
            model = self._labels.places.get(model._bits, (model.name,))[0]
        return self._sources_of.get(PropertyKey(model, name, child, joint), [])

    def _array(self, sources: list[Source]) -> NDArray[np.float64]:
        values = [next((s[of] for of in sources if of in s), np.nan) for s in self.samples]
        widths = [len(value) for value in values if isinstance(value, tuple)]
        if not widths:
            return np.array(values, np.float64)
        curve = np.full((len(values), max(widths)), np.nan)
        for row, value in zip(curve, values, strict=True):
            row[: len(value) if isinstance(value, tuple) else 1] = value
        return curve

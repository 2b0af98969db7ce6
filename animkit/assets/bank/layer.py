"""How a layer is registered."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

from animkit._base import validators
from animkit._base.errors import ArgumentError
from animkit._base.native import decode, encode, ffi, known, lib, new_def, number
from animkit.assets.clip import Clip

LayerMode = Literal["override", "replace", "add", "multiply"]
_MODES: tuple[LayerMode, ...] = get_args(LayerMode)  # in the order of ak_layer_mode
LayerSpace = Literal["local", "model"]
_SPACES: tuple[LayerSpace, ...] = get_args(LayerSpace)  # in the order of ak_layer_space
_KEYWORDS = ("mode", "mask", "weight", "reference", "space")


class LayerConfig(NamedTuple):
    """A layer of a kit."""

    mode: LayerMode
    """How it combines with the pose below it."""
    mask: str | tuple[str, ...] | None
    """The joints that it acts on. One name is that joint and all below it, and None is all."""
    weight: float
    """What it starts at on each rig, from 0 to 1."""

    @property
    def space(self) -> LayerSpace:
        """``"local"`` if its rotations are relative to each joint's parent, or ``"model"``."""
        return "model" if isinstance(self, ModelSpaceLayerConfig) else "local"


class ModelSpaceLayerConfig(LayerConfig):
    """The space is in the class, so that a config still unpacks as three values."""

    __slots__ = ()
    __hash__ = LayerConfig.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelSpaceLayerConfig) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def write_layer(
    name: str,
    memory: list[Any],
    *,
    mode: object = "override",
    mask: object = None,
    weight: object = 1.0,
    reference: object = None,
    space: object = "local",
) -> Any:
    """An ``ak_layer_def *``. What it points to is appended to ``memory``."""
    mode = known("mode", mode, _MODES)
    if not isinstance(mask, Iterable | None):
        raise ArgumentError(f"mask must be a joint's name or a list of them, got {mask!r:.100}")
    if not isinstance(reference, Clip | None):
        raise ArgumentError(f"reference must be a Clip, got {reference!r:.100}")
    joints = [mask] if isinstance(mask, str) else list(mask if mask is not None else ())
    texts = [ffi.new("char[]", encode(text, "a name")) for text in (name, *joints)]
    memory += [texts, pointers := ffi.new("char *[]", [*texts[1:], ffi.NULL])]
    definition = new_def("ak_layer_def")
    definition.name = texts[0]
    definition.mode = getattr(lib, f"AK_LAYER_{mode.upper()}")
    definition.space = _SPACES.index(known("space", space, _SPACES))
    definition.mask = ffi.NULL if mask is None else pointers
    definition.mask_count = len(joints)
    definition.mask_descendants = isinstance(mask, str)
    definition.weight = number(weight, "weight")
    definition.reference = ffi.NULL if reference is None else reference._c
    return definition


def read_layer(definition: Any) -> LayerConfig:
    """The config that an ``ak_layer_def *`` holds."""
    mask: str | tuple[str, ...] | None = None
    if definition.mask:
        mask = tuple(map(decode, definition.mask[0 : definition.mask_count]))
        mask = mask[0] if definition.mask_descendants else mask
    kind = ModelSpaceLayerConfig if definition.space == lib.AK_LAYER_MODEL_SPACE else LayerConfig
    return kind(_MODES[definition.mode], mask, definition.weight)


def layer_keywords(definition: Any, reference: Clip | None) -> dict[str, Any]:
    """All the keywords for ``kit.register_layer`` that make this ``ak_layer_def *``."""
    if definition.mask and definition.mask_descendants and definition.mask_count != 1:
        raise ArgumentError("its mask has the descendants of a list of joints, as only C's can")
    config = read_layer(definition)
    return config._asdict() | {"reference": reference, "space": config.space}


def complete_layer(name: str, given: object) -> dict[str, Any]:
    """Checks some of those keywords, and adds the rest."""
    keywords = validators.table(given, "a layer", _KEYWORDS)
    memory: list[Any] = []
    return layer_keywords(write_layer(name, memory, **keywords), keywords.get("reference"))

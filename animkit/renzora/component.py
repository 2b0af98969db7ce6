"""The animator component, and the bank that it stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import encode, flag, known, number
from animkit._base.validators import listed, optional_amount, table
from animkit.assets.bank.config import SPACES, TransformSpace
from animkit.assets.bank.layer import LayerMode
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.runtime.kit import Kit

MACHINE = "state_machine"  # its name in the bank


@dataclass(frozen=True)
class ClipSlot:
    """A clip and how it plays. ``speed`` is a multiple of the clip's own rate.

    ``blend_in`` and ``blend_out`` are fades in seconds; None leaves that to the component.
    """

    clip: Clip
    _: KW_ONLY
    looping: bool = True
    speed: float = 1.0
    blend_in: float | None = None
    blend_out: float | None = None

    def __post_init__(self) -> None:
        _check_type(self.clip, Clip, "clip")
        flag(self.looping, "looping")
        number(self.speed, "speed")
        optional_amount(self.blend_in, "blend_in")
        optional_amount(self.blend_out, "blend_out")


@dataclass(frozen=True)
class AnimationLayer:
    """A layer that plays the slot ``current_clip``. The other fields are ``register_layer``'s."""

    name: str
    _: KW_ONLY
    weight: float = 1.0
    mask: str | Sequence[str] | None = None
    mode: LayerMode = "override"
    current_clip: str | None = None

    @property
    def animation(self) -> str:
        """The name of its clip in the bank."""
        return f"{self.name}/{self.current_clip}"


class AnimatorComponent:
    """Named clip slots, with a state machine and layers over them. A bare clip is a plain slot.

    ``name`` is the slots' group in a bank, and the start of their asset ids. ``transform_space``
    is the bank's option: "world" by default, or "parent" to read Transform keys as the engine does.
    """

    def __init__(
        self,
        slots: Mapping[str, ClipSlot | Clip],
        *,
        default_clip: str | None = None,
        blend_duration: float = 0.2,
        state_machine: Graph | None = None,
        layers: Sequence[AnimationLayer] = (),
        name: str = "animator",
        transform_space: TransformSpace = "world",
    ) -> None:
        self.slots = {
            key: slot if isinstance(slot, ClipSlot) else ClipSlot(slot)
            for key, slot in table(slots, "slots").items()
        }
        self.default_clip = default_clip
        self.blend_duration = optional_amount(blend_duration, "blend_duration") or 0.0
        self.state_machine = state_machine
        self.layers = tuple(listed(layers, "layers"))
        self.name = encode(name, "name").decode()
        known("transform space", transform_space, SPACES)
        self.transform_space = transform_space

        if state_machine is not None:
            _check_type(state_machine, Graph, "state_machine")
        for layer in self.layers:
            _check_type(layer, AnimationLayer, "a layer")
        for slot in (default_clip, *(layer.current_clip for layer in self.layers)):
            if slot is not None:
                known("clip slot", slot, self.slots)
        _check_unique("layers", [layer.name for layer in self.layers])
        _check_unique("animations", [*self.slots, MACHINE, *(o.animation for o in self.overlays)])

    @property
    def base_layer(self) -> AnimationLayer | None:
        """The layer that the slots play in: the first, unless it has a mask or another mode."""
        first = self.layers[0] if self.layers else None
        return first if first and first.mask is None and first.mode == "override" else None

    @property
    def first_animation(self) -> str | None:
        """What a player starts with: "state_machine", else the default or the base layer's slot."""
        base = self.base_layer
        if self.state_machine is not None:
            return MACHINE
        return self.default_clip or (base.current_clip if base else None)

    @property
    def overlays(self) -> list[AnimationLayer]:
        """The layers that play a clip of their own."""
        base = self.base_layer
        return [layer for layer in self.layers if layer is not base and layer.current_clip]

    def register(self, kit: Kit) -> None:
        """Adds its layers, assets and animations, unless the kit has them already."""
        entries, assets, taken = self.entries(), kit.world.assets, kit.bank
        missing = {}
        for name, (motion, config) in entries.items():
            if assets.get(config["id"], motion) is not motion:
                raise StateError(f'another animator is already called "{self.name}"')
            if name not in taken:
                missing[name] = config
            elif taken[name].id != config["id"]:
                raise StateError(f'the kit already has another animation called "{name}"')
        for layer in self.layers if missing else ():
            if layer.name not in kit.layers:
                mask, weight = layer.mask, layer.weight
                kit.register_layer(layer.name, mode=layer.mode, mask=mask, weight=weight)
        assets.update({c["id"]: motion for motion, c in entries.values() if c["id"] not in assets})
        if missing:
            kit.register_bank(missing)

    def entries(self) -> dict[str, tuple[Clip | Graph, dict[str, Any]]]:
        """The motion and the config of each name in its bank."""
        base = self.base_layer.name if self.base_layer else None
        entries: dict[str, tuple[Clip | Graph, dict[str, Any]]] = {
            name: (slot.clip, self._config(name) | {"group": self.name, "layer": base})
            for name, slot in self.slots.items()
        }
        for layer in self.overlays:
            name = str(layer.current_clip)
            config = self._config(name) | {"layer": layer.name}
            entries[layer.animation] = self.slots[name].clip, config
        if self.state_machine is not None:
            markers = _marker_names(*self.state_machine.clips.values())
            config = {"id": f"{self.name}:{MACHINE}", "layer": base, "markers": markers}
            entries[MACHINE] = self.state_machine, config | {"priority": "Core"}
        for _, config in entries.values() if self.transform_space != "world" else ():
            config["transform_space"] = self.transform_space
        return entries

    def _config(self, name: str) -> dict[str, Any]:
        slot = self.slots[name]
        return {
            "id": f"{self.name}:{name}",
            "priority": "Core",
            "looped": slot.looping,
            "speed": slot.speed,
            "fade_in": self.fade(None, name),
            "hold": True,
            "markers": _marker_names(slot.clip),
        }

    def fade(self, source: str | None, target: str) -> float:
        """The crossfade between two slots, where a call gives none."""
        leaving = self.slots[source].blend_out if source in self.slots else None
        choices = self.slots[target].blend_in, leaving, self.blend_duration
        return next(choice for choice in choices if choice is not None)

    def __repr__(self) -> str:
        return f"<AnimatorComponent of slots {list(self.slots)!r}>"


def _marker_names(*clips: Clip) -> list[str]:
    return list(dict.fromkeys(marker.name for clip in clips for marker in clip.markers))


def _check_type(given: object, kind: type, what: str) -> None:
    if not isinstance(given, kind):
        raise ArgumentError(f"{what} must be of type {kind.__name__}, got {given!r:.100}")


def _check_unique(what: str, names: list[str]) -> None:
    for index, name in enumerate(names):
        if name in names[:index]:
            raise ArgumentError(f'two {what} would be called "{name:.100}"')

"""How an animation is registered.

The fields of ``AnimConfig`` are the table of bank options: each names its kind, from which its
checks, its way into C and back, and its key in a scenario all follow.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, TypedDict, get_type_hints

from animkit._base import validators
from animkit._base.errors import ArgumentError
from animkit._base.native import ffi, lib, seconds
from animkit.assets.bank import option_kinds as kinds
from animkit.assets.bank.option_kinds import Kind, Memory
from animkit.assets.blending import BLENDINGS, Blending
from animkit.assets.clip import Marker, Priority
from animkit.assets.loop import LOOP_NAMES, Loop

TransformSpace = Literal["world", "parent"]
SPACES: tuple[TransformSpace, ...] = ("world", "parent")
MarkerList = Sequence[str | Marker | Mapping[str, Any]]


@dataclasses.dataclass(frozen=True)
class AnimConfig:
    """One entry of a bank."""

    id: Annotated[str, kinds.Name()]
    """A key of ``world.assets``, or a file and a clip in it, such as "Knight.glb#Walking_A"."""
    priority: Annotated[Priority | int | str | None, kinds.Priority()] = None
    """Higher ones get a joint first. By default the clip's own."""
    speed: Annotated[float, kinds.Number(-lib.AK_MAX_SPEED, lib.AK_MAX_SPEED)] = 1.0
    """A multiple of the clip's rate, 1 by default. Below 0 it plays backwards."""
    fade_in: Annotated[float, kinds.Seconds()] = seconds(lib.AK_DEFAULT_FADE)
    """Seconds that a play fades for unless it gives its own, 0.1 by default."""
    looped: Annotated[bool | None, kinds.Looped()] = None
    """Whether it repeats. By default as the clip does."""
    group: Annotated[str | None, kinds.Name()] = None
    """A play crossfades from the other animations of this group. By default it has none."""
    markers: Annotated[MarkerList, kinds.Markers("marker_count", "a marker's name")] = ()
    """What is published as Anim.Marker, nothing by default: the name of a marker in the clip, or a
    ``Marker`` or ``{"name", "time", "value"}`` that adds one, with its time in seconds. With
    ``"until"``, a later time, it also opens a window."""
    loop: Annotated[Loop | None, kinds.LoopMode(LOOP_NAMES)] = None
    """How it repeats, which must agree with ``looped``. By default as the clip does."""
    fade_out: Annotated[float, kinds.Seconds()] = seconds(lib.AK_DEFAULT_FADE_OUT)
    """Seconds that a one-shot fades for after its end, 0.3 by default."""
    hold: Annotated[bool, kinds.Flag()] = False
    """Whether a one-shot keeps its last pose until it is stopped. Off by default."""
    resume: Annotated[bool, kinds.Flag()] = False
    """Whether a play during a stop's fade-out goes on from where it is. By default it restarts."""
    layer: Annotated[str | None, kinds.Name()] = None
    """The layer that it plays on, which is the base by default."""
    root_motion: Annotated[str | None, kinds.Name()] = None
    """A joint whose travel moves the model instead of the pose. By default there is none."""
    root_motion_axes: Annotated[str, kinds.Axes()] = "xz"
    """The model's axes along which that travel is taken, "xz" by default. "xyz" also climbs."""
    root_motion_turns: Annotated[bool, kinds.Flag()] = True
    """Whether that joint's turn about Y turns the model, as by default, or stays in the pose."""
    blend: Annotated[Blending, kinds.Choice(dict(enumerate(BLENDINGS)))] = "crossfade"
    """How a play takes over unless it says otherwise: "crossfade", the default, or "inertial"."""
    sync: Annotated[Sequence[str], kinds.Names("sync_count", "a sync marker's name")] = ()
    """Markers on which it stays aligned with its group's other animations that list them, such as
    ``["Left", "Right"]``. By default there are none."""
    transform_space: Annotated[TransformSpace, kinds.Choice(dict(enumerate(SPACES)))] = "world"
    """What its keys for a node's position, rotation and scale are relative to: "world", the
    default, or "parent", with which nodes also follow their animated parents."""

    def __post_init__(self) -> None:
        for option, kind, value in _given(self):
            object.__setattr__(self, option, kind.settle(option, value))
        _members(self, Memory())  # checks types; C checks ranges when it is registered
        if self.loop is not None and self.looped not in (None, self.loop != "once"):
            raise ArgumentError(f"looped={self.looped} contradicts loop={self.loop!r}")


class AnimKeywords(TypedDict, total=False):
    """The fields of ``AnimConfig`` as keywords, where None means the default."""

    id: str
    priority: Priority | int | str | None
    speed: float | None
    fade_in: float | None
    looped: bool | None
    group: str | None
    markers: MarkerList | None
    loop: Loop | None
    fade_out: float | None
    hold: bool | None
    resume: bool | None
    layer: str | None
    root_motion: str | None
    root_motion_axes: str | None
    root_motion_turns: bool | None
    blend: Blending | None
    sync: Sequence[str] | None
    transform_space: TransformSpace | None


OPTIONS: dict[str, Kind] = {
    option: hint.__metadata__[0]
    for option, hint in get_type_hints(AnimConfig, include_extras=True).items()
}
_OPTIONAL = {field.name for field in dataclasses.fields(AnimConfig) if field.default is None}


def _given(config: AnimConfig) -> list[tuple[str, Kind, Any]]:
    return [
        (option, kind, value)
        for option, kind in OPTIONS.items()
        if (value := getattr(config, option)) is not None or option not in _OPTIONAL
    ]


def _members(config: AnimConfig, memory: Memory) -> kinds.Members:
    members: kinds.Members = {}
    for option, kind, value in _given(config):
        members |= kind.write(option, value, memory)
    return members


def make_config(config: object, fields: Mapping[str, Any]) -> AnimConfig:
    """From an AnimConfig, a dict or None, with ``fields`` on top. None means the default."""
    if isinstance(config, AnimConfig):
        config = {option: getattr(config, option) for option in OPTIONS}
    if not isinstance(config, Mapping | None):
        raise ArgumentError(f"a config must be an AnimConfig or a dict, got {config!r:.100}")
    merged = validators.table({**(config or {}), **fields}, "a config", OPTIONS)
    given = {option: value for option, value in merged.items() if value is not None}
    validators.required(given, "id")
    return AnimConfig(**given)


def write_def(definition: Any, name: str, config: AnimConfig, memory: Memory) -> None:
    """Fills an ``ak_anim_def *``. What it points to is added to ``memory``."""
    lib.ak_anim_def_init(definition, ffi.sizeof("ak_anim_def"))
    definition.name = memory.text(name, "name")
    for member, value in _members(config, memory).items():
        setattr(definition, member, value)


def read_def(definition: Any) -> AnimConfig:
    """The config that an ``ak_anim_def *`` holds."""
    return AnimConfig(**{option: kind.read(option, definition) for option, kind in OPTIONS.items()})

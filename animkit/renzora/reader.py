"""The RON form of an animator component."""

import os
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import TypeVar

from animkit._base.errors import FormatError
from animkit.assets.bank.layer import LayerMode
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.formats import ron
from animkit.formats.files import StrPath, path_in
from animkit.formats.graphs import load_graph
from animkit.formats.loader import load
from animkit.formats.ron import Value
from animkit.formats.text import read_text
from animkit.renzora.component import AnimationLayer, AnimatorComponent, ClipSlot

T = TypeVar("T")

_MODES: dict[str, LayerMode] = {"Override": "override", "Additive": "add"}


def load_animator(path: StrPath) -> AnimatorComponent:
    """The component in a RON file, with the clips and the state machine that it names."""
    root = ron.parse(read_text(path), str(path))
    folder = Path(path).parent.resolve()
    slots: dict[str, ClipSlot] = {}
    for entry in root.field("clips").elements():
        name = entry.field("name").string()
        if name in slots:
            raise entry.error(f'two clip slots are called "{name:.100}"')
        slots[name] = _slot(entry, folder)
    machine = _optional(root, "state_machine", lambda file: _machine(file, folder, slots), None)
    default_clip = _optional(root, "default_clip", Value.string, None)
    blend_duration = _optional(root, "blend_duration", Value.number, 0.2)
    layers = [_layer(entry) for entry in root.listed("layers")]
    with root.blamed():
        return AnimatorComponent(
            slots,
            default_clip=default_clip,
            blend_duration=blend_duration,
            state_machine=machine,
            layers=layers,
            name=Path(path).stem,
        )


def _optional(struct: Value, name: str, read: Callable[[Value], T], default: T) -> T:
    value = struct.fields().get(name)
    given = None if value is None else value.option()
    return default if given is None else read(given)


def _file(value: Value, folder: Path) -> Path:
    written = value.string().replace("\\", "/")
    if "\0" not in written and not PureWindowsPath(written).anchor:
        path = Path(os.path.realpath(path_in(folder, written)))
        if path.is_relative_to(folder):
            return path
    raise value.error(f"{written!r:.200} leads outside the file's folder, so it is not opened")


def _clip(value: Value, folder: Path) -> Clip:
    path = _file(value, folder)
    with value.blamed():
        clips = list(load(path).clips.values())
        if len(clips) != 1:
            raise FormatError(f"{path}: a slot needs a file of one clip, and this has {len(clips)}")
    return clips[0]


def _slot(entry: Value, folder: Path) -> ClipSlot:
    clip = _clip(entry.field("path"), folder)
    looping = _optional(entry, "looping", Value.boolean, True)
    speed = _optional(entry, "speed", Value.number, 1.0)
    blend_in = _optional(entry, "blend_in", Value.number, None)
    blend_out = _optional(entry, "blend_out", Value.number, None)
    with entry.blamed():
        return ClipSlot(clip, looping=looping, speed=speed, blend_in=blend_in, blend_out=blend_out)


def _machine(value: Value, folder: Path, slots: dict[str, ClipSlot]) -> Graph:
    path = _file(value, folder)
    with value.blamed():
        return load_graph(path, {name: slot.clip for name, slot in slots.items()})


def _layer(entry: Value) -> AnimationLayer:
    mode = _optional(entry, "blend_mode", lambda v: v.variant("blend mode", _MODES), "Override")
    return AnimationLayer(
        entry.field("name").string(),
        weight=_optional(entry, "weight", Value.number, 1.0),
        mask=_optional(entry, "mask", lambda v: [name.string() for name in v.elements()], None),
        mode=_MODES[mode],
        current_clip=_optional(entry, "current_clip", Value.string, None),
    )

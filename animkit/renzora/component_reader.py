"""The RON form of an animator component."""

from collections.abc import Callable
from typing import TypeVar

from animkit.assets.bank.config import TransformSpace
from animkit.assets.bank.layer import LayerMode
from animkit.assets.graph import Graph
from animkit.formats.graphs import load_graph
from animkit.formats.ron import Value
from animkit.renzora.component import AnimationLayer, AnimatorComponent, ClipSlot
from animkit.renzora.project import Project

T = TypeVar("T")

_MODES: dict[str, LayerMode] = {"Override": "override", "Additive": "add"}


def read_component(
    root: Value, project: Project, name: str, transform_space: TransformSpace
) -> AnimatorComponent:
    slots: dict[str, ClipSlot] = {}
    for entry in root.field("clips").elements():
        slot = entry.field("name").string()
        if slot in slots:
            raise entry.error(f'two clip slots are called "{slot:.100}"')
        slots[slot] = _slot(entry, project)
    machine = optional(root, "state_machine", lambda file: _machine(file, project, slots), None)
    default_clip = optional(root, "default_clip", Value.string, None)
    blend_duration = optional(root, "blend_duration", Value.number, 0.2)
    layers = [_layer(entry) for entry in root.listed("layers")]
    with root.blamed():
        return AnimatorComponent(
            slots,
            default_clip=default_clip,
            blend_duration=blend_duration,
            state_machine=machine,
            layers=layers,
            name=name,
            transform_space=transform_space,
        )


def optional(struct: Value, name: str, read: Callable[[Value], T], default: T) -> T:
    value = struct.fields().get(name)
    given = None if value is None else value.option()
    return default if given is None else read(given)


def _slot(entry: Value, project: Project) -> ClipSlot:
    clip = project.clip(entry.field("path"))
    looping = optional(entry, "looping", Value.boolean, True)
    speed = optional(entry, "speed", Value.number, 1.0)
    blend_in = optional(entry, "blend_in", Value.number, None)
    blend_out = optional(entry, "blend_out", Value.number, None)
    with entry.blamed():
        return ClipSlot(clip, looping=looping, speed=speed, blend_in=blend_in, blend_out=blend_out)


def _machine(value: Value, project: Project, slots: dict[str, ClipSlot]) -> Graph:
    path = project.file(value)
    with value.blamed():
        return load_graph(path, {name: slot.clip for name, slot in slots.items()})


def _layer(entry: Value) -> AnimationLayer:
    mode = optional(entry, "blend_mode", lambda v: v.variant("blend mode", _MODES), "Override")
    return AnimationLayer(
        entry.field("name").string(),
        weight=optional(entry, "weight", Value.number, 1.0),
        mask=optional(entry, "mask", lambda v: [name.string() for name in v.elements()], None),
        mode=_MODES[mode],
        current_clip=optional(entry, "current_clip", Value.string, None),
    )

"""What ``animkit inspect`` prints for a Renzora scene."""

from typing import Any

from animkit._base.errors import ArgumentError
from animkit._base.printable import counted
from animkit.cli import output
from animkit.cli.loading import Flags
from animkit.renzora import Entity, load_scene
from animkit.show.outline import Outline, Table
from animkit.show.terminal import as_text


def show(file: str, flags: Flags, as_json: bool) -> None:
    if flags.keys() - {"root"}:
        raise ArgumentError("of the options for loading, only --root applies to a scene")
    scene = load_scene(file, **flags)
    animators = {key: _animator(entity) for key, entity in scene.animated.items()}
    if as_json:
        entities = [
            {"key": key, "name": e.name, "parent": e.parent and e.parent.key, "scripts": e.scripts}
            | {"animator": animators.get(key)}
            for key, e in scene.entities.items()
        ]
        output.write_json({"format": output.JSON_FORMAT, "file": file, "entities": entities})
        return
    rows = [_animator_row(scene.entities[key], found) for key, found in animators.items()]
    slots: list[tuple[str, ...]] = [
        (key, s["name"], f"{s['length']:.3f}", "yes" if s["looping"] else "no", f"{s['speed']:g}")
        for key, found in animators.items()
        for s in found["slots"]
    ]
    tables = [
        Table("animators", ("entity", "body", "starts with", "states", "layers", "scripts"), rows),
        Table("slots", ("entity", "slot", "length", "looping", "speed"), slots, (2, 4)),
    ]
    summary = f"{counted(len(animators), 'animator')} in a scene of {len(scene.entities):,}"
    output.write_lines([as_text(Outline(file, summary, tables))])


def _animator(entity: Entity) -> dict[str, Any]:
    component, skeleton, sheet = entity.animator, entity.skeleton, entity.sheet
    assert component is not None
    machine = component.state_machine
    return {
        "joints": 0 if skeleton is None else len(skeleton),
        "frames": 0 if sheet is None else sheet.frame_count,
        "starts_with": component.first_animation,
        "states": [] if machine is None else list(machine.states),
        "layers": [layer.name for layer in component.layers],
        "slots": [
            {"name": name, "length": slot.clip.length, "looping": slot.looping, "speed": slot.speed}
            for name, slot in component.slots.items()
        ],
    }


def _animator_row(entity: Entity, found: dict[str, Any]) -> tuple[str, ...]:
    body = [counted(found[f"{part}s"], part) for part in ("joint", "frame") if found[f"{part}s"]]
    lists = body, [found["starts_with"] or ""], found["states"], found["layers"], entity.scripts
    return entity.key, *map(", ".join, lists)

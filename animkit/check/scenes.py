"""Mistakes in the animators of a Renzora scene."""

from collections.abc import Iterator

from animkit.check.animators import check_animator
from animkit.check.clips import Bodies, transform_targets
from animkit.check.finding import Finding, quoted, respell, under
from animkit.renzora import Entity, Scene


def check_scene(scene: Scene) -> Iterator[Finding]:
    for key, entity in scene.animated.items():
        yield from under(("entities", key), _check_entity(entity))


def _check_entity(entity: Entity) -> Iterator[Finding]:
    component, skeleton = entity.animator, entity.skeleton
    assert component is not None
    below = [child.name for child in entity._descendants()]
    yield from check_animator(component, Bodies([skeleton] if skeleton else [], below))
    for name, slot in component.slots.items():
        # On a skeleton, the transforms have been checked above.
        joints = {*skeleton.names, *transform_targets(slot.clip)} if skeleton else ()
        known = {"", *below, *joints}
        if lost := [target for target in slot.clip.channels if target not in known]:
            yield Finding(
                "unmatched-channel",
                ("clips", name),
                f"{quoted([slot.clip.name])} keys {quoted(lost)}, which the entity lacks",
                respell(lost[0], below, "Add a child of that name"),
            )

"""One entity of a scene, and the node that stands for it in a world."""

from collections.abc import Iterator
from functools import cached_property

from animkit._base.native import MAX_MAGNITUDE
from animkit.assets.bank.config import TransformSpace
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.assets.transforms import Transform, within
from animkit.formats.ron import Value
from animkit.formats.ron.entities import Components
from animkit.renzora.component import AnimatorComponent
from animkit.renzora.component_reader import optional, read_component
from animkit.renzora.project import Project
from animkit.runtime.nodes import Node

_ANIMATOR = "AnimatorComponent"
_NOT_PROPERTIES = (_ANIMATOR, "AnimatorReadState", "Transform", "ChildOf", "Name")


class Entity:
    """What ``load_scene`` read of it. The files that it names are loaded on first use."""

    name: str
    """Its Name, by which clips target it."""
    key: str
    """What its scene calls it: its name or, if others share that, a path such as "Cart/Wheel"."""
    parent: "Entity | None"
    """None at the top of the scene."""
    children: "list[Entity]"
    """In the file's order."""

    def __init__(
        self,
        name: str,
        parent: "Entity | None",
        components: Components,
        project: Project,
        transform_space: TransformSpace,
    ) -> None:
        self.name = self.key = self._group = name
        self.parent, self.children = parent, []
        self._components, self._project, self._space = components, project, transform_space

    @property
    def is_animated(self) -> bool:
        """Whether it has an animator."""
        return _ANIMATOR in self._components

    @cached_property
    def animator(self) -> AnimatorComponent | None:
        """Its component, or None."""
        if not self.is_animated:
            return None
        component = read_component(
            self._components[_ANIMATOR], self._project, self._group, self._space
        )
        if component.first_animation is None and self._model is None:
            # The engine then plays the first slot's property tracks, though not its bones.
            component.default_clip = next(iter(component.slots), None)
        return component

    @property
    def _model(self) -> Value | None:
        mesh = self._components.get("MeshInstanceData")
        return None if mesh is None else optional(mesh, "model_path", lambda path: path, None)

    @property
    def skeleton(self) -> Skeleton | None:
        """Every node of its model's file, or None without a model."""
        return None if self._model is None else self._project.skeleton(self._model)

    @cached_property
    def sheet(self) -> SpriteSheet | None:
        """The grid of its SpriteSheet, or None. The texture's path is as the scene has it."""
        grid = self._components.get("SpriteSheet")
        if grid is None:
            return None
        image = self._components.get("SpriteImagePath")
        texture = None if image is None else image.unwrapped().string() or None
        columns, rows = (max(1, optional(grid, side, _whole, 1)) for side in ("hframes", "vframes"))
        with grid.blamed():
            return SpriteSheet(texture, columns=columns, rows=rows)

    @property
    def scripts(self) -> list[str]:
        """The paths of its enabled scripts, as the scene has them. Nothing runs them unasked."""
        component = self._components.get("ScriptComponent")
        entries = [] if component is None else component.listed("scripts")
        enabled = (entry for entry in entries if optional(entry, "enabled", Value.boolean, True))
        paths = (optional(entry, "script_path", Value.string, "") for entry in enabled)
        return [path.replace("\\", "/") for path in paths if path]

    @cached_property
    def _local(self) -> Transform:
        given = self._components.get("Transform")
        parts = {} if given is None else given.fields()
        axes = {"translation": "xyz", "rotation": "xyzw", "scale": "xyz"}
        local = Transform(**{p: _vector(parts[p], axes[p]) for p in axes if p in parts})
        if not any(local.rotation):
            raise parts["rotation"].error("this is not a rotation; the identity is (0, 0, 0, 1)")
        return local

    @cached_property
    def _world(self) -> Transform:
        return within(self.parent._world if self.parent else Transform(), self._local)

    def _load(self) -> None:
        """Raises for any mistake in it, or in the files that playing it needs."""
        _ = self._local, self.sheet, self.animator and self.skeleton

    def _descendants(self) -> Iterator["Entity"]:
        for child in self.children:
            yield child
            yield from child._descendants()

    def _properties(self) -> Iterator[tuple[str, float | bool | list[float]]]:
        """The fields that are a number, a bool or a vector, which are what clips fade from."""
        for component, value in self._components.items():
            if component not in _NOT_PROPERTIES and value.kind == "struct":
                for field, given in value.fields().items():
                    if (plain := _plain(given)) is not None:
                        yield f"{component}.{field}", plain

    def _set_up(self, node: Node, place: Transform | None = None) -> None:
        """Gives the node its properties and a place, by default its own in the scene."""
        for name, value in zip(
            ("position", "rotation", "scale"), place or self._world, strict=True
        ):
            node.set(name, value)
        for name, plain in self._properties():
            node.set(name, plain)

    def _create(self, parent: Node, place: Transform | None = None) -> Node:
        world = parent.world
        node: Node
        if self.is_animated:
            node = world.spawn(self.name, self.skeleton, sheet=self.sheet)
        elif self.sheet is not None:
            node = world.spawn(self.name, sheet=self.sheet, controller=None, animator=False)
        else:
            node = world.create("Part", self.name, parent)
        if node.parent != parent:
            node.parent = parent
        self._set_up(node, place)
        return node

    def _add_children(self, node: Node) -> "dict[Entity, Node]":
        """Around wherever the node is. It returns all its descendants."""
        made = {}
        place = Transform(node.position, node.rotation, node.scale)
        for child in self.children:
            made[child] = child._create(node, within(place, child._local))
            made |= child._add_children(made[child])
        return made

    def __repr__(self) -> str:
        return f"<Entity {self.key!r}>"


def _whole(value: Value) -> int:
    if not (number := value.number()).is_integer() or number < 0:
        raise value.error(f"expected a whole number from 0, got {number:g}")
    return int(number)


def _vector(value: Value, axes: str) -> list[float]:
    """Bevy has written both (1, 2, 3) and (x: 1, y: 2, z: 3)."""
    is_named = value.kind == "struct"
    numbers = [value.field(a).number() for a in axes] if is_named else value.numbers(len(axes))
    if not all(abs(number) <= MAX_MAGNITUDE for number in numbers):
        raise value.error(f"a number must be within ±{MAX_MAGNITUDE:g}")
    return numbers


def _plain(value: Value) -> float | bool | list[float] | None:
    if value.kind == "bool":
        return value.boolean()
    numbers = value.plain_numbers()
    if len(numbers) not in (1, 2, 3, 4) or not all(abs(x) <= MAX_MAGNITUDE for x in numbers):
        return None
    return numbers if len(numbers) > 1 else numbers[0]

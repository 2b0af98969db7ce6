"""A scene file: its tree of entities, and the animators among them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from animkit._base.errors import ArgumentError, FormatError
from animkit._base.log import logger
from animkit._base.native import known
from animkit._base.validators import instance
from animkit.assets.bank.config import SPACES, TransformSpace
from animkit.formats.files import StrPath, stem_of
from animkit.formats.ron import Value
from animkit.formats.ron.entities import Record, is_scene, read_entities
from animkit.formats.text import read_text
from animkit.renzora.entity import Entity
from animkit.renzora.player import Player
from animkit.renzora.project import Project
from animkit.runtime.kit import Kit
from animkit.runtime.nodes import Model, Node
from animkit.runtime.world import World

MAX_ENTITIES = 1 << 18
MAX_DEPTH = 64

_Tree = dict[float | None, list[Record]]  # by the id of their parent


class Scene:
    """What ``load_scene`` returns."""

    entities: dict[str, Entity]
    """By ``key``, each parent before its children."""

    def __init__(self, path: StrPath, entities: list[Entity]) -> None:
        self._path, self.entities = path, _by_key(entities)
        for key, entity in self.entities.items():
            entity.key, entity._group = key, f"{stem_of(Path(path))}/{key}"

    @property
    def animated(self) -> dict[str, Entity]:
        """The entities that have an animator."""
        return {key: entity for key, entity in self.entities.items() if entity.is_animated}

    def animated_entity(self, key: str | None = None) -> Entity:
        """The one with that key or, without a key, the only one that has an animator."""
        animated = self.animated
        if not animated:
            raise FormatError(f"{self._path}: no entity has an animator")
        if key is None and len(animated) > 1:
            listed = ", ".join(animated)
            raise ArgumentError(f"{self._path} has several animators, so name one: {listed:.300}")
        if key in self.entities and key not in animated:
            raise ArgumentError(f'{self._path}: "{key:.100}" has no animator')
        return animated[next(iter(animated)) if key is None else known("entity", key, animated)]

    def spawn(self, world: World) -> dict[str, Player]:
        """Puts every entity in the Workspace and starts the animators, which it returns by key."""
        instance(world, "world", World)
        for entity in self.entities.values():  # so that a bad file leaves the world as it was
            entity._load()
        nodes = {}
        for entity in self.entities.values():
            if entity.parent is None:
                nodes[entity] = entity._create(world.workspace)
                nodes |= entity._add_children(nodes[entity])
        return start_animators(nodes)

    def __repr__(self) -> str:
        return f"<Scene of {len(self.entities)} entities, animating {list(self.animated)!r}>"


def load_scene(
    path: StrPath, *, root: StrPath | None = None, transform_space: TransformSpace = "parent"
) -> Scene:
    """The entities of a .bsn or .ron scene, with those of the scenes that it has instances of.

    ``root`` is the project's folder, by default the nearest above the file with a project.toml.
    ``transform_space`` goes to each animator.
    """
    known("transform space", transform_space, SPACES)
    tree = _read_tree(path)
    builder = _Builder(Project(path, root, folder_first=False), transform_space)
    builder.add(tree, None, None, (Path(path).resolve(),), 1)
    return Scene(path, builder.entities)


def is_scene_file(path: StrPath) -> bool:
    return Path(path).suffix.lower() in (".bsn", ".ron") and is_scene(read_text(path), str(path))


def start_animators(nodes: Mapping[Entity, Node]) -> dict[str, Player]:
    """Each has a kit, since their slots may share names."""
    return {
        entity.key: Player(entity.animator, Kit(node.world), node)
        for entity, node in nodes.items()
        if entity.animator is not None and isinstance(node, Model)
    }


class _Builder:
    def __init__(self, project: Project, transform_space: TransformSpace) -> None:
        self.entities: list[Entity] = []
        self._project, self._space = project, transform_space
        self._trees: dict[Path, _Tree] = {}

    def add(
        self,
        tree: _Tree,
        id: float | None,
        parent: Entity | None,
        files: tuple[Path, ...],
        depth: int,
    ) -> None:
        """The children of ``id``. ``files`` are the scenes that lead here."""
        for record in tree.get(id, ()):
            if depth > MAX_DEPTH:
                raise record.id.error(f"entities are nested deeper than the limit of {MAX_DEPTH}")
            if len(self.entities) == MAX_ENTITIES:
                raise record.id.error(f"the scene has more than {MAX_ENTITIES:,} entities")
            entity = Entity(_name(record), parent, record.components, self._project, self._space)
            self.entities.append(entity)
            if parent is not None:
                parent.children.append(entity)
            self.add(tree, record.id.number(), entity, files, depth + 1)
            # As in the engine, an instance that was saved with children is not filled again.
            if (nested := record.components.get("SceneInstance")) and not entity.children:
                self._add_instance(nested.field("source"), entity, files, depth + 1)

    def _add_instance(
        self, source: Value, parent: Entity, files: tuple[Path, ...], depth: int
    ) -> None:
        path = self._project.file(source)
        if path in files:
            raise source.error(f"{path.name} would hold an instance of itself")
        if path not in self._trees:
            with source.blamed():
                self._trees[path] = _read_tree(path)
        self.add(self._trees[path], None, parent, (*files, path), depth)


def _read_tree(path: StrPath) -> _Tree:
    text = read_text(path)
    if not is_scene(text, str(path)):
        raise FormatError(f"{path}: this is not a scene, which lists entities")
    tree: _Tree = defaultdict(list)
    lost: dict[float, Record] = {}
    for record in read_entities(text, str(path)):
        if lost.setdefault(record.id.number(), record) is not record:
            raise record.id.error("another entity has this id")
        tree[_parent(record)].append(record)
    reached = list(tree[None])
    for record in reached:
        reached += tree[lost.pop(record.id.number()).id.number()]
    if lost:
        first = next(iter(lost.values()))
        problem = "is left out, as in the engine: its parents lead to no top entity of the scene"
        logger.warning('%s: "%.100s" %s', first.id.place, _name(first), problem)
    return tree


def _parent(record: Record) -> float | None:
    link = record.components.get("ChildOf") or record.components.get("Parent")
    if link is None:
        return None
    return (link.field("parent") if link.kind == "struct" else link.unwrapped()).number()


def _name(record: Record) -> str:
    name = record.components.get("Name")
    if name is None:
        return "Entity"
    return (name.field("name") if name.kind == "struct" else name.unwrapped()).string() or "Entity"


def _by_key(entities: list[Entity]) -> dict[str, Entity]:
    names, repeats = Counter(entity.name for entity in entities), Counter[str]()
    keyed: dict[str, Entity] = {}
    keys: dict[Entity | None, str] = {}
    for entity in entities:
        is_clear = names[entity.name] == 1 or entity.parent is None
        key = stem = entity.name if is_clear else f"{keys[entity.parent]}/{entity.name}"
        while key in keyed:
            repeats[stem] += 1
            key = f"{stem} ({repeats[stem] + 1})"
        keyed[key], keys[entity] = entity, key
    return keyed

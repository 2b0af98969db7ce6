"""Keeps the world's tree and the game's in step. ``engine/Nodes.luau`` is the other half."""

from collections.abc import Iterator
from typing import Any

from animkit._base.native import ffi, lib
from animkit.luau.bridge import Bridge
from animkit.luau.records import Value
from animkit.runtime.nodes import Node

_Place = tuple[str, int | None]  # a name, and the handle of a parent


class Mirror:
    def __init__(self, bridge: Bridge) -> None:
        self._bridge, self._world = bridge, bridge.world
        self._known: dict[int, _Place] = {}
        self._counts = ffi.new("ak_counts *")
        self._stamp = (-1, -1)
        bridge.look_for_news = self._look_for_changes
        bridge.functions |= {
            "node.roots": lambda: (
                self._note(self._world.workspace),
                self._note(self._world.storage),
            ),
            "node.read": self._read,
            "node.get": lambda handle, name: [self._node(handle).get(name)],
            "node.set": lambda handle, name, value: self._node(handle).set(name, _plain(value)),
            "node.create": self._create,
            "node.place": self._place,
            "node.clone": self._clone,
            "node.destroy": self._destroy,
        }

    def _node(self, handle: int) -> Node:
        node: Node = self._bridge.objects[handle]
        return node

    def _where(self, node: Node) -> _Place:
        return node.name, None if (parent := node.parent) is None else self._bridge.hold(parent)

    def _note(self, node: Node) -> int:
        handle = self._bridge.hold(node)
        self._known[handle] = self._where(node)
        return handle

    def _read(self, handle: int) -> tuple[Any, ...]:
        node = self._node(handle)
        if not node.alive:
            return node.class_name, node.name, None, [], False
        children = [self._bridge.hold(child) for child in _children(node)]
        return node.class_name, *self._known[self._note(node)], children, True

    # From the world to the game

    def _look_for_changes(self) -> None:
        """The stamp changes by a node's own call, or when a kit makes or destroys one."""
        world = self._world
        _world_counts(world._gate.world, self._counts, _COUNTS_SIZE)
        if (stamp := (world._tree_edits, self._counts.nodes)) == self._stamp:
            return
        self._stamp, gone = stamp, []
        for handle, place in list(self._known.items()):
            if not (node := self._node(handle)).alive:
                del self._known[handle]
                gone.append(handle)
                continue
            if (now := self._where(node)) != place:
                self._known[handle] = now
                self._bridge.post("Nodes", "moved", handle, *now)
            for child in _children(node):
                if (new := self._bridge.hold(child)) not in self._known:
                    self._bridge.post("Nodes", "adopt", new)
        for handle in gone:
            self._bridge.post("Nodes", "destroyed", handle)

    # From the game to the world

    def _count_edit(self, nodes: int) -> None:
        """Spares a search for what the game did itself. A change by a handler still shows."""
        self._stamp = self._stamp[0] + 1, self._stamp[1] + nodes

    def _create(self, class_name: str, name: str, parent: int | None) -> int:
        node = self._world.create(class_name, name, self._node(parent) if parent else None)
        self._count_edit(1)
        return self._note(node)

    def take(self, node: Node, parent: int | None) -> int:
        """Takes up a childless node that has just been made for the game."""
        self._count_edit(1)
        handle = self._note(node)
        self._place(handle, node.name, parent)
        return handle

    def _place(self, handle: int, name: str, parent: int | None) -> None:
        if handle not in self._known:  # destroyed, as the game is about to hear
            return
        node, (old_name, old_parent) = self._node(handle), self._known[handle]
        if name != old_name:
            node.name = name
            self._count_edit(0)
        if parent != old_parent:
            node.parent = self._node(parent) if parent else None
            self._count_edit(0)
        self._known[handle] = name, parent

    def _clone(self, handle: int) -> list[list[int]]:
        """The handle of each node under that one, with its copy's."""
        node = self._node(handle)
        pairs = zip(_subtree(node), _subtree(node.clone()), strict=True)
        return [[self._bridge.hold(source), self._note(copy)] for source, copy in pairs]

    def _destroy(self, handle: int) -> None:
        if self._known.pop(handle, None) is not None and (node := self._node(handle)).alive:
            gone = list(_subtree(node))
            for each in gone:
                self._known.pop(self._bridge.hold(each), None)
            node.destroy()
            self._count_edit(-len(gone))


_COUNTS_SIZE = ffi.sizeof("ak_counts")
_world_counts = lib.ak_world_counts


def _plain(value: object) -> object:
    return value[1] if isinstance(value, Value) and value.type_name == "EnumItem" else value


def _children(node: Node) -> list[Node]:
    return [child for child in node.children if child.class_name != "Modifier"]


def _subtree(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += _children(node)

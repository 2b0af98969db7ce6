"""The one name by which a trace calls each node."""

from typing import TYPE_CHECKING, Any

from animkit._base.native import ffi, lib
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.formats.origins import Source, source_of
from animkit.runtime.nodes import Model, Node

if TYPE_CHECKING:
    from animkit.runtime.world import World

Place = tuple[str, str | None]  # the label of a model or a free node, and that of a node below it

NODE_IDS = ffi.typeof("ak_node_id[]")


def ids_of(function: Any, array_type: Any, c_world: Any, expected: int) -> list[int]:
    """The ids that a C function lists. It takes one call if there are as many as expected."""
    while True:
        ids = ffi.new(array_type, expected) if expected else ffi.NULL
        if (count := function(c_world, ids, expected)) == expected:
            return memoryview(ffi.buffer(ids)).cast("Q").tolist() if count else []
        expected = count


class Labels:
    """A name passes on when its node is destroyed. Until then a namesake gets a number: "K#2"."""

    def __init__(self) -> None:
        self.models: dict[int, str] = {}  # by id, in order of appearance
        self.skeletons: dict[int, Skeleton | None] = {}
        self.sheets: dict[int, SpriteSheet | None] = {}
        self.sources: dict[Skeleton | SpriteSheet, Source] = {}  # so that a pickle has them
        self.places: dict[int, Place] = {}
        self.present: list[int] = []  # the models in the Workspace, at the last roll call
        self._holders: dict[Place, list[int]] = {}  # a restore may bring back any of them
        self._taken: dict[Place, int] = {}  # numbers known to be, so that a crowd is quick to label

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = {"sources": {}} | state  # which an older pickle lacks

    def call_roll(self, world: "World", c_world: Any) -> None:
        """Labels the models in the Workspace, oldest first. A template elsewhere takes no name."""
        present = ids_of(lib.ak_workspace_models, NODE_IDS, c_world, len(self.present))
        if present != self.present:
            for bits in present:
                if bits not in self.places:
                    self._add(Node._of(world, bits))
            self.present = present

    def models_called(self, label: str) -> list[int]:
        """The models that had it in turn."""
        return [bits for bits in self._holders.get((label, None), ()) if bits in self.models]

    def release(self) -> None:
        """To be called when nodes have gone."""
        self._taken.clear()

    def place(self, node: Node) -> Place:
        if node._bits not in self.places:
            with node._gate as c_world:
                self.call_roll(node.world, c_world)
        if node._bits not in self.places:
            self._add(node)
        return self.places[node._bits]

    def _add(self, node: Node) -> None:
        above: Node | None = node
        while above is not None and not isinstance(above, Model):
            above = above.parent
        model = None if above is None or above is node else self.place(above)[0]
        name = node.name

        def numbered(count: int) -> Place:
            label = name if count == 1 else f"{name}#{count}"
            return (label, None) if model is None else (model, label)

        count = self._taken.get(numbered(1), 0) + 1
        while any(
            node._gate.is_alive(lib.ak_node_is_alive, (holder,))
            for holder in self._holders.get(numbered(count), ())
        ):
            count += 1
        place, is_alive = numbered(count), node.alive
        if isinstance(node, Model):
            self.skeletons[node._bits] = node.skeleton if is_alive else None
            self.sheets[node._bits] = node.sheet if is_alive else None
            for asset in (self.skeletons[node._bits], self.sheets[node._bits]):
                if asset is not None and (source := source_of(asset)):
                    self.sources[asset] = source
            self.models[node._bits] = place[0]
        self.places[node._bits] = place  # after those, so that Ctrl-C leaves no half a model
        self._holders.setdefault(place, []).append(node._bits)
        self._taken[numbered(1)] = count if is_alive else count - 1

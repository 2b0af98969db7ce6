"""Lists what a world holds, for the code that observes it."""

from typing import TYPE_CHECKING

from animkit._base.native import ffi, lib
from animkit.runtime.nodes import Node
from animkit.runtime.rig import Rig
from animkit.runtime.track import Track

if TYPE_CHECKING:
    from animkit.runtime.world import World


def all_tracks(world: "World") -> list[Track]:
    with world._gate as c_world:
        count = lib.ak_world_weights(c_world, ffi.NULL, ffi.NULL, 0)
        ids = ffi.new("ak_track_id[]", count)
        lib.ak_world_weights(c_world, ids, ffi.NULL, count)
        return [world._track(id.bits) for id in ids]


def all_rigs(world: "World") -> list[Rig]:
    return [rig for kit in world.kits for rig in kit.rigs]


def descendants(node: Node) -> list[Node]:
    found = [node]
    for parent in found:
        found += parent.children
    return found[1:]

"""What a kit made and nothing owns any more."""

from typing import TYPE_CHECKING, Any

from animkit._base.native import ffi, lib
from animkit.runtime.contents import all_rigs, descendants
from animkit.runtime.gate import listed
from animkit.runtime.ik import IkControl, ModifierNode
from animkit.runtime.nodes import Node

if TYPE_CHECKING:
    from animkit.runtime.world import World


def leftovers(world: "World") -> list[str]:
    """Names each control, modifier, helper part, track, fade and job that has no live owner.

    Controls and tracks that you made outside a kit are yours, and are not listed.
    """
    if world._gate.closed:
        return []
    with world._gate as c_world:
        handles = listed(lib.ak_world_handle_states, "ak_handle_state", c_world)
        found = _stray_nodes(world, c_world, handles) + _stray_tracks(world, c_world)
        counts, kits = world._counts(), world.kits
        fading = sum(handle.is_fading for handle in handles if handle.rig.bits)
        jobs = counts.jobs - (sum(kit.loop_handle is not None for kit in kits) if fading else 0)
        waits = sum(rig.awaits_animator for rig in all_rigs(world)) if jobs else 0
        rigs = sum(lib.ak_kit_rigs(c_world, kit._id, ffi.NULL, 0) for kit in kits)
        found += ["a fade without a handle"] * (counts.fades - fading)
        found += ["a job without a fade"] * (jobs - waits)
        found += ["a rig without a kit"] * (counts.rigs - rigs)
        if not rigs:
            found += ["a connection without a rig"] * counts.connections
            found += ["a queued call without a rig"] * counts.queued
        return found


def _stray_nodes(world: "World", c_world: Any, handles: Any) -> list[str]:
    strays = {node.bits for node in listed(lib.ak_world_kit_nodes, "ak_node_id", c_world)}
    for handle in handles:
        if handle.rig.bits:
            strays -= {handle.node.bits, handle.helper.bits}
    if not strays:
        return []
    nodes = [*descendants(world.workspace), *descendants(world.storage)]
    nodes += [Node._of(world, handle.node.bits) for handle in handles]
    return [
        f'the {_kind(node)} "{node.name}"' + (f' under "{node.parent.name}"' if node.parent else "")
        for node in dict.fromkeys(nodes)
        if node._bits in strays
    ]


def _stray_tracks(world: "World", c_world: Any) -> list[str]:
    count = lib.ak_world_track_slots(c_world)
    states = ffi.new("ak_track_state[]", count)
    lib.ak_world_track_changes(c_world, ffi.NULL, 0, states, ffi.new("uint32_t[]", count), count)
    words, stride = memoryview(ffi.buffer(states)).cast("Q"), ffi.sizeof("ak_track_state") // 8
    ids = zip(words[0::stride], words[1::stride], words[2::stride], strict=True)
    strays = [world._track(bits) for bits, rig, animation in ids if animation and not rig]
    if strays:  # an injected loader may have handed one to its rig
        loaded = [track for rig in all_rigs(world) for track in rig.tracks.values()]
        strays = [track for track in strays if not any(track is each for each in loaded)]
    return [f'the track "{track.name}" of "{track.model.name}"' for track in strays]


def _kind(node: Node) -> str:
    if isinstance(node, ModifierNode):
        return "modifier"
    return "control" if isinstance(node, IkControl) else "helper part"

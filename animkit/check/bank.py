"""Mistakes in a bank and its layers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animkit._base.errors import spell_apart
from animkit.assets.bank.config import AnimConfig
from animkit.assets.bank.layer import LayerConfig
from animkit.assets.clip import Clip, Marker, Priority, without_namespace
from animkit.assets.graph import Graph
from animkit.assets.sampling import best_fit, matched_joints, sample
from animkit.assets.skeleton import Skeleton
from animkit.check.aiming import check_layer_spaces
from animkit.check.clips import Bodies, check_channels, transform_targets
from animkit.check.finding import Finding, quoted, respell, under
from animkit.check.graphs import check_graph
from animkit.check.looks import check_live_looks
from animkit.check.seams import body_joints, check_seam
from animkit.runtime.contents import descendants

if TYPE_CHECKING:
    from animkit.runtime.kit import Kit

_AT_REST = 1e-3


class _Entry(NamedTuple):
    name: str
    config: AnimConfig
    priority: Priority
    keyed: frozenset[str]
    moved: frozenset[str]  # those of the keyed joints that leave the rest pose
    skeleton: Skeleton | None


def check_kit(kit: "Kit", skeleton: Skeleton | None) -> list[Finding]:
    models = [rig.model for rig in kit.rigs]
    skeletons = Bodies.of(skeleton).skeletons or [m.skeleton for m in models if m.skeleton]
    nodes = [node for model in models for node in descendants(model)]
    bodies = Bodies(list(dict.fromkeys(skeletons)), {node.name for node in nodes})
    findings = check_whole_bank(kit.bank, kit.layers, kit.world.assets, bodies)
    return findings + check_live_looks(models)


def check_whole_bank(
    bank: Mapping[str, AnimConfig],
    layers: Mapping[str, LayerConfig],
    assets: Mapping[str, Clip | Graph],
    bodies: Bodies,
) -> list[Finding]:
    findings = [*check_bank(bank, assets, bodies), *check_layers(layers, bodies)]
    findings += check_layer_spaces(layers, bank, assets, bodies)
    for name, config in bank.items():
        if config.id not in assets:
            message = f"the id {quoted([config.id])} resolves to nothing"
            remedy = respell(config.id, assets, "Put a clip in world.assets")
            findings.append(Finding("missing-clip", ("bank", name, "id"), message, remedy))
        elif isinstance(graph := assets[config.id], Graph):
            found = check_graph(graph, bodies, [config])
            findings += under(("bank", name), found)
    return findings


def check_bank(
    bank: Mapping[str, AnimConfig], assets: Mapping[str, Clip | Graph], bodies: Bodies
) -> Iterator[Finding]:
    """Leaves missing assets, and the insides of graphs, to the caller."""
    entries = []
    for name, config in bank.items():
        clip = assets.get(config.id)
        if isinstance(clip, Clip):
            yield from _check_markers(name, config, clip)
            yield from check_channels(clip, bodies, ("bank", name, "id"))
            yield from _check_looping(name, config, clip, bodies)
            entries.append(_entry(name, config, clip, bodies))
        elif isinstance(clip, Graph):
            yield from _check_graph_markers(name, config, clip)
    groups: dict[object, list[_Entry]] = defaultdict(list)
    for entry in entries:
        if entry.config.group is not None:
            groups[entry.config.group, entry.config.layer, entry.skeleton].append(entry)
    for members in groups.values():
        yield from _check_group(members)
    grouped = [entry for entry in entries if entry.config.group is not None]
    for entry in entries:
        if entry.config.group is None:
            yield from _check_priority(entry, grouped)


def check_layers(layers: Mapping[str, LayerConfig], bodies: Bodies) -> Iterator[Finding]:
    joints = {name: None for skeleton in bodies.skeletons for name in skeleton.names}
    for name, layer in layers.items():
        keys = ("layers", name, "mask")
        mask = [layer.mask] if isinstance(layer.mask, str) else layer.mask or ()
        if layer.mask == ():
            remedy = "List some joints, or leave the mask out to have them all."
            yield Finding("unmatched-mask", keys, "the mask is empty", remedy)
        elif joints and (lost := [joint for joint in mask if joint not in joints]):
            message = f"the mask has {quoted(lost)}, which the skeleton lacks"
            yield Finding("unmatched-mask", keys, message, respell(lost[0], joints, "Remove it"))


def _entry(name: str, config: AnimConfig, clip: Clip, bodies: Bodies) -> _Entry:
    priority = clip.priority if config.priority is None else Priority.parse(config.priority)
    targets, skeleton = transform_targets(clip), best_fit(clip, bodies.skeletons)
    if skeleton is None:
        keyed = frozenset(without_namespace(target) for target in targets)
        return _Entry(name, config, priority, keyed, keyed, None)
    matched = {
        joint for target, joint in matched_joints(clip, skeleton).items() if target in targets
    }
    joints = matched.intersection(body_joints(skeleton))
    poses = sample(clip, skeleton, np.linspace(0, clip.length, 32), "local")
    rest = np.hstack([skeleton.translations, skeleton.rotations, skeleton.scales])
    poses[..., 3:7] *= np.where((poses * rest)[..., 3:7].sum(axis=2, keepdims=True) < 0, -1, 1)
    moves = np.abs(poses - rest).max(axis=(0, 2)) > _AT_REST
    keyed = frozenset(skeleton.names[joint] for joint in joints)
    moved = frozenset(skeleton.names[joint] for joint in joints if moves[joint])
    return _Entry(name, config, priority, keyed, moved, skeleton)


def _check_markers(name: str, config: AnimConfig, clip: Clip) -> Iterator[Finding]:
    present = [m.name for m in (*clip.markers, *config.markers) if isinstance(m, Marker)]
    keys = ("bank", name, "markers")
    for marker in config.markers:
        if isinstance(marker, str) and marker not in present:
            message = f"{quoted([clip.name])} has no marker {quoted([marker])}"
            remedy = respell(marker, present, "Add it by giving it a name and a time")
            yield Finding("missing-marker", keys, message, remedy)
        elif isinstance(marker, Marker) and marker.time > clip.length + 1e-9:
            end = spell_apart(clip.length, marker.time)
            message = f"the clip ends at {end} s, before {quoted([marker.name])}"
            yield Finding("missing-marker", keys, message, "Give its time in seconds of the clip.")


def _check_graph_markers(name: str, config: AnimConfig, graph: Graph) -> Iterator[Finding]:
    own = [marker for clip in graph.clips.values() for marker in clip.markers]
    present = [m.name for m in (*own, *config.markers) if isinstance(m, Marker)]
    present += [event.name for state in graph.states.values() for event in state.events]
    for marker in config.markers:
        if isinstance(marker, str) and marker not in present:
            message = f"no clip or state of the graph has a marker {quoted([marker])}"
            remedy = respell(marker, present, "Add it as a state's event")
            yield Finding("missing-marker", ("bank", name, "markers"), message, remedy)


def _check_looping(name: str, config: AnimConfig, clip: Clip, bodies: Bodies) -> Iterator[Finding]:
    by_flag = config.loop is None and config.looped is None and clip.looped
    if by_flag and config.group is None:
        yield Finding(
            "implicit-loop",
            ("bank", name),
            f"{quoted([name])} loops only because its clip says so, and no group will stop it",
            "Set looped to true or false, or give it a group.",
        )
    pingpong = clip.pingpong if by_flag else config.loop == "pingpong"
    if (by_flag or config.looped or config.loop == "loop") and not pingpong:
        yield from check_seam(clip, bodies, ("bank", name), [config.root_motion])


def _check_group(members: list[_Entry]) -> Iterator[Finding]:
    for entry in members:
        other = max(members, key=lambda member: len(member.moved - entry.keyed))
        if entry.keyed and (lacking := sorted(other.moved - entry.keyed)):
            yield Finding(
                "uneven-group",
                ("bank", entry.name, "group"),
                f"{quoted([entry.name])} does not key {quoted(lacking)} as {quoted([other.name])} "
                "does, so a crossfade to it lets go of them",
                "Key the same joints in every clip of the group, or play this one above the group.",
            )


def _check_priority(entry: _Entry, grouped: list[_Entry]) -> Iterator[Finding]:
    for other in grouped:
        alike = (other.priority, other.config.layer) == (entry.priority, entry.config.layer)
        if alike and (shared := sorted(entry.keyed & other.keyed)):
            yield Finding(
                "shared-priority",
                ("bank", entry.name),
                f"{quoted([entry.name])} has the priority of {quoted([other.name])} in the group "
                f"{quoted([other.config.group or ''])}, so they are averaged on {quoted(shared)}",
                f"Give it a priority other than {entry.priority.name.title()}, a layer, "
                "or that group.",
            )
            return

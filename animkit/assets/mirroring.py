"""Swaps the left and right of clips, and of the graphs that play them."""

from collections.abc import Mapping

from animkit._base.errors import ArgumentError
from animkit._base.log import logger, some_of
from animkit._base.native import create, ffi, lib, new_def
from animkit._base.validators import instance
from animkit.assets.anatomy.sides import ALONE, Sides, other_side
from animkit.assets.bind_pose import in_bind_pose
from animkit.assets.clip import Clip, Keys, Marker, without_namespace
from animkit.assets.from_c import clip_from_c
from animkit.assets.graph import Graph
from animkit.assets.sampling import matched_joints
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import COLUMNS

_POSED = 0.02  # a misfit between the sides that is more than a rigger's


def mirror(clip: Clip, skeleton: Skeleton, *, pairs: Mapping[str, str] | None = None) -> Clip:
    """The clip with left and right swapped: in its motion, its markers and its properties' names.

    It is reflected in the plane between the two sides of the skeleton's rest pose. ``pairs`` maps
    joints to their partners where neither names nor places tell, or to themselves for the middle.
    """
    instance(clip, "clip", Clip)
    skeleton, sides = _most_even(clip, skeleton, {} if pairs is None else pairs)
    joints = matched_joints(clip, skeleton)
    moved = [t for t, keyed in clip.channels.items() if t and not keyed.keys().isdisjoint(COLUMNS)]
    if moved and joints.keys().isdisjoint(moved):
        raise ArgumentError(
            f'"{clip.name:.100}" moves no joint of the skeleton, which lacks "{moved[0]:.100}"'
        )
    if kept := [t for t in moved if t not in joints or sides.partners[joints[t]] == ALONE]:
        logger.warning(
            "these have no partner in the skeleton, so mirroring leaves their keys as they are: %s",
            some_of(kept),
        )
    return clip.replace(
        channels=_channels(clip, skeleton, sides),
        muted=_channels(Clip(clip.name, clip.muted, from_rest=clip.from_rest), skeleton, sides),
        markers=map(_other_marker, clip.markers),
        keyframe_names=map(_other_marker, clip.keyframe_names),
    )


def _other_marker(marker: Marker) -> Marker:
    return marker._replace(name=other_side(marker.name), value=other_side(marker.value))


def _most_even(clip: Clip, skeleton: Skeleton, pairs: Mapping[str, str]) -> tuple[Skeleton, Sides]:
    """Many files rest in a frame of their animation, and then the skin knows the axes better."""
    sides = Sides(skeleton, pairs)
    if sides.misfit > _POSED and not clip.from_rest and (bound := in_bind_pose(skeleton)):
        bound_sides = Sides(bound, pairs)
        if bound_sides.misfit < sides.misfit - _POSED / 2:
            return bound, bound_sides
    return skeleton, sides


def _channels(clip: Clip, skeleton: Skeleton, sides: Sides) -> dict[str, dict[str, Keys]]:
    definition = new_def("ak_mirror_def")
    definition.clip, definition.skeleton, definition.normal = clip._c, skeleton._c, sides.normal
    definition.partners = _partners = ffi.new("int32_t[]", sides.partners)
    reflected = clip_from_c(create(lib.ak_mirror_clip, definition, lib.ak_clip_release)).channels

    joints, names = matched_joints(clip, skeleton), set(skeleton.names)
    targets = [target for target, keyed in clip.channels.items() if keyed]
    channels: dict[str, dict[str, Keys]] = {}
    for old, (new, keyed) in zip(targets, reflected.items(), strict=True):
        for name, keys in keyed.items():
            target = new
            if old not in joints:
                if name not in COLUMNS and other_side(old) not in names:
                    target = other_side(old)
            elif old not in names:  # the clip keeps its own namespace
                target = old.removesuffix(without_namespace(old)) + without_namespace(new)
            is_red = name[-1:] in ("r", "R") and not {name[:-1] + g for g in "gG"}.isdisjoint(keyed)
            channels.setdefault(target, {})[name if is_red else other_side(name)] = keys
    return channels


def mirrored_graph(graph: Graph, clips: Mapping[str, Clip]) -> Graph:
    """It plays the mirrored ``clips``, and its states' events and windows change sides."""
    description = graph.description()
    for state in description["states"].values():
        for event in state.get("events", ()):
            event["name"] = other_side(event["name"])
    return Graph(clips, **description)

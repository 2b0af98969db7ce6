"""How a clip steps: its foot contacts, ground speed and foot slide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit._base.arrays import pointer, snapped_time
from animkit._base.errors import ArgumentError
from animkit._base.native import check, ffi, lib, new_def, seconds
from animkit._base.validators import instance
from animkit.assets.anatomy import anatomy
from animkit.assets.anatomy.facing import RestPose, Vector, as_vector
from animkit.assets.anatomy.roles import SIDES
from animkit.assets.clip import Clip, Marker
from animkit.assets.skeleton import Skeleton

FOOTSTEPS = ("Left", "Right")  # in the order of ak_side

_USUAL_CONTACTS = 256
_BLENDED_LIFT = 0.005  # leg lengths: a walk that is mostly idle barely lifts its feet


class FootContact(NamedTuple):
    """The seconds for which the "Left" or "Right" foot is planted.

    ``end`` is past the clip's if it lasts into the next lap. ``lands`` is false for a foot that was
    already down, or that never lifts.
    """

    foot: str
    start: float
    end: float
    lands: bool


@dataclass(frozen=True)
class Gait:
    """What ``ak.measure_gait`` found. Speeds are in model units a second."""

    velocity: Vector
    """Of the body over the ground, in model space, whether or not the clip travels."""
    speed: float
    """Along its path, which is more than the velocity's length if the path bends."""
    slide: float
    """The mean speed of a planted foot over that ground."""
    contacts: tuple[FootContact, ...]
    """In order of their starts."""
    cyclic: bool
    """Whether the feet end as they start, so that it was measured as a loop."""
    travels: bool
    """Whether the hips cover the ground, as root motion needs, instead of staying in place."""
    strides: bool
    """Whether it is a walk or a run: the feet land in turn, and cover ground."""

    @property
    def heading(self) -> Vector:
        """The velocity's direction, of unit length, or zero."""
        return as_vector(np.array(self.velocity))

    @property
    def footsteps(self) -> tuple[Marker, ...]:
        """A marker "Left" or "Right" for each landing."""
        return tuple(Marker(c.start, c.foot) for c in self.contacts if c.lands)


class Feet:
    """A skeleton's feet, found once to measure many motions."""

    def __init__(self, skeleton: Skeleton, names: Mapping[str, str | None] | None = None) -> None:
        body = anatomy(skeleton, names)
        joints = {role: skeleton.index(name) for role, name in body.joints.items()}
        if lacking := [side + "Foot" for side in SIDES if side + "Foot" not in joints]:
            raise ArgumentError(
                f"no joint of the skeleton was found for {' or '.join(lacking)}; "
                'give the feet as names={"leftFoot": ..., "rightFoot": ...}'
            )
        self.skeleton = skeleton
        self.ankles = [joints[side + "Foot"] for side in SIDES]
        self.toes = [joints.get(side + "Toes", -1) for side in SIDES]
        self.hips = joints.get("hips", _common_ancestor(skeleton, *self.ankles))
        self.up, self.forward = body.up or (0, 1, 0), body.forward or (0, 0, -1)
        thigh = joints.get("leftUpperLeg", self.hips)
        leg = RestPose(skeleton).places[[thigh, joints.get("leftLowerLeg", thigh), self.ankles[0]]]
        self.leg_length = float(np.linalg.norm(np.diff(leg, axis=0), axis=1).sum()) or 1.0

    def in_clip(self, clip: Clip) -> Gait:
        instance(clip, "clip", Clip)
        return self._measure(clip=clip._c)

    def in_blend(self, poses: NDArray[np.float32], duration: float) -> Gait:
        """``poses`` are in model space, and evenly spaced over ``duration`` seconds."""
        return self._measure(
            poses=pointer("float", poses),
            pose_count=len(poses),
            least_lift=_BLENDED_LIFT,
            layout=lib.AK_ROW_MAJOR,
            duration=snapped_time(duration, "duration"),
        )

    def _measure(self, **motion: Any) -> Gait:
        definition = new_def("ak_gait_def")
        definition.skeleton = self.skeleton._c
        definition.hips, definition.ankles, definition.toes = self.hips, self.ankles, self.toes
        definition.up, definition.forward = self.up, self.forward
        definition.leg_length = self.leg_length
        for field, value in motion.items():
            setattr(definition, field, value)
        gait, error = ffi.new("ak_gait *"), ffi.new("ak_error *")
        found = ffi.new("ak_foot_contact[]", _USUAL_CONTACTS)
        while True:
            size = ffi.sizeof("ak_gait")
            check(lib.ak_measure_gait(definition, gait, size, found, len(found), error), error)
            if gait.contact_count <= len(found):
                break
            found = ffi.new("ak_foot_contact[]", gait.contact_count)
        contacts = [
            FootContact(FOOTSTEPS[c.side], seconds(c.start), seconds(c.end), c.lands)
            for c in found[0 : gait.contact_count]
        ]
        contacts.sort(key=lambda contact: contact.start)
        x, y, z = gait.velocity
        kinds = gait.cyclic, gait.travels, gait.strides
        return Gait((x, y, z), gait.speed, gait.slide, tuple(contacts), *kinds)


def measure_gait(
    clip: Clip, skeleton: Skeleton, *, names: Mapping[str, str | None] | None = None
) -> Gait:
    """When the clip's feet are planted, how fast it covers the ground and how much they slide.

    ``names`` corrects the roles that ``ak.anatomy`` finds, such as ``{"leftFoot": "paw.L"}``.
    """
    return Feet(skeleton, names).in_clip(clip)


def mark_footsteps(
    clip: Clip, skeleton: Skeleton, *, names: Mapping[str, str | None] | None = None
) -> Clip:
    """A copy with a marker "Left" or "Right" where each foot lands, in place of any that it had.

    A clip that stands still gets none. ``names`` is as for ``measure_gait``.
    """
    return with_footsteps(clip, measure_gait(clip, skeleton, names=names).footsteps)


def has_footsteps(clip: Clip) -> bool:
    return {marker.name for marker in clip.markers}.issuperset(FOOTSTEPS)


def with_footsteps(clip: Clip, footsteps: Iterable[Marker]) -> Clip:
    others = [marker for marker in clip.markers if marker.name not in FOOTSTEPS]
    return clip.replace(markers=[*others, *footsteps])


def _common_ancestor(skeleton: Skeleton, a: int, b: int) -> int:
    """Or the root of ``b``, if they have none."""
    parents, above = skeleton.parents, set()
    while a >= 0:
        above.add(a)
        a = int(parents[a])
    while b not in above and parents[b] >= 0:
        b = int(parents[b])
    return b

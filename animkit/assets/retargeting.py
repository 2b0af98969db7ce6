"""Moves a clip to another skeleton: pairs the joints by their roles, and leaves the rest to C."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animkit._base.errors import ArgumentError
from animkit._base.log import logger, some_of
from animkit._base.native import create, decode, ffi, lib, new_def
from animkit._base.validators import instance
from animkit.assets.anatomy import Anatomy, anatomy
from animkit.assets.anatomy.facing import RestPose
from animkit.assets.anatomy.roles import ROLES, SIDES
from animkit.assets.anatomy.tree import Tree
from animkit.assets.clip import Clip
from animkit.assets.from_c import clip_from_c
from animkit.assets.sampling import matched_joints, sample
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import COLUMNS

_LIMBS = tuple(side + limb for side in SIDES for limb in ("UpperLeg", "UpperArm"))
_STILL = 1e-4  # keys that differ by less, for their size, are rounding
_ADVICE = "pair joints with names={source joint: target joint}, or pass ak.anatomy(skeleton, roles)"


def retarget(
    clip: Clip,
    source: Skeleton | Anatomy,
    target: Skeleton | Anatomy,
    *,
    names: Mapping[str, str] | None = None,
) -> Clip:
    """The clip, made for the ``source`` skeleton, as one for ``target``.

    Limbs point the same way whatever the rest poses, travel is scaled by leg length, and planted
    feet stay on the floor. ``names`` maps source joints to target joints where ``ak.anatomy``
    cannot pair them. Either skeleton may be given as its corrected anatomy.
    """
    instance(clip, "clip", Clip)
    if not isinstance(names, Mapping | None):
        raise ArgumentError(
            f"names must be a dict from source joints to target joints, got {names!r:.100}"
        )
    theirs, ours = _as_anatomy(source, "source"), _as_anatomy(target, "target")
    pairs = _checked_pairs(theirs.skeleton, ours.skeleton, names or {})
    if _same_body(theirs, ours) and all(a == b for a, b in pairs.items()):
        return clip
    _check_fit(clip, theirs.skeleton)
    if isinstance(source, Skeleton):
        theirs = _standing(theirs, clip)
    theirs, ours = _with_pairs(theirs, ours, pairs)

    definition = new_def("ak_retarget_def")
    definition.clip = clip._c
    definition.source, definition.target = _alive = _humanoid(theirs), _humanoid(ours)
    followed = _followed(theirs, ours, pairs)
    definition.follows = _follows = ffi.new("int32_t[]", followed)
    made = clip_from_c(create(lib.ak_retarget, definition, lib.ak_clip_release))
    if lost := _left_out(clip, theirs, ours, followed):
        logger.warning('"%.100s" is retargeted without the motion of %s', clip.name, some_of(lost))
    muted = {
        name: {prop: keys for prop, keys in keyed.items() if prop not in COLUMNS}
        for name, keyed in clip.muted.items()
    }
    muted = {name: keyed for name, keyed in muted.items() if keyed}
    return made.replace(muted=muted) if muted else made


def _as_anatomy(body: object, what: str) -> Anatomy:
    if not isinstance(body, Skeleton | Anatomy):
        raise ArgumentError(f"{what} must be a Skeleton or an Anatomy, got {body!r:.100}")
    return body if isinstance(body, Anatomy) else anatomy(body)


def _checked_pairs(source: Skeleton, target: Skeleton, names: Mapping[str, str]) -> dict[str, str]:
    pairs = {source.names[source.index(a)]: target.names[target.index(b)] for a, b in names.items()}
    taken: dict[str, str] = {}
    for a, b in pairs.items():
        if taken.setdefault(b, a) != a:
            raise ArgumentError(f"names maps both {taken[b]!r:.100} and {a!r:.100} to {b!r:.100}")
    return pairs


def _same_body(a: Anatomy, b: Anatomy) -> bool:
    rest = Clip("rest", {})
    return (
        (a.joints, a.up, a.forward) == (b.joints, b.up, b.forward)
        and a.skeleton.names == b.skeleton.names
        and np.array_equal(a.skeleton.parents, b.skeleton.parents)
        and np.array_equal(sample(rest, a.skeleton, 0), sample(rest, b.skeleton, 0))
    )


def _check_fit(clip: Clip, source: Skeleton) -> None:
    error = ffi.new("ak_error *")
    if not lib.ak_clip_fits(clip._c, source._c, error):
        raise ArgumentError(
            f"source must be the skeleton that the clip was made for: {decode(error.message)}"
        )


def _standing(body: Anatomy, clip: Clip) -> Anatomy:
    """Some captures rest with every bone along one axis. Their first frame is the better guide."""
    skeleton, roles = body.skeleton, ("head", "hips", "leftUpperLeg", "leftFoot")
    if clip.from_rest or not all(role in body.joints for role in roles):
        return body
    joints = [skeleton.index(body.joints[role]) for role in roles]
    head, hips, thigh, foot = RestPose(skeleton).places[joints]
    spine, leg = head - hips, thigh - foot
    if spine @ leg > -0.5 * np.linalg.norm(spine) * np.linalg.norm(leg):
        return body
    pose = sample(clip, skeleton, 0, "local")[0]
    rest = {"translations": pose[:, :3], "rotations": pose[:, 3:7], "scales": pose[:, 7:]}
    return anatomy(Skeleton(skeleton.names, skeleton.parents, **rest))


def _with_roles(body: Anatomy, given: Mapping[str, str]) -> Anatomy:
    if given.items() <= body.joints.items():
        return body
    kept = {role: joint for role, joint in body.joints.items() if joint not in given.values()}
    return anatomy(body.skeleton, kept | dict(given))


def _with_pairs(
    theirs: Anatomy, ours: Anatomy, pairs: Mapping[str, str]
) -> tuple[Anatomy, Anatomy]:
    """A joint without a role takes that of the one that it is paired with."""

    def lent(lender: Anatomy, taker: Anatomy, to: Mapping[str, str]) -> Anatomy:
        has_role = set(taker.joints.values())
        given = {role: to[joint] for role, joint in lender.joints.items() if joint in to}
        return _with_roles(taker, {r: joint for r, joint in given.items() if joint not in has_role})

    ours = lent(theirs, ours, pairs)
    theirs = lent(ours, theirs, {b: a for a, b in pairs.items()})
    if pairs and not ("hips" in theirs.joints and "hips" in ours.joints):
        tree = Tree(theirs.skeleton)
        top = min(pairs, key=lambda name: len(tree.path(theirs.skeleton.index(name))))
        theirs, ours = _with_roles(theirs, {"hips": top}), _with_roles(ours, {"hips": pairs[top]})
    for what, body in (("source", theirs), ("target", ours)):
        if "hips" not in body.joints:
            raise ArgumentError(f"no joint of {what} was found for the hips; {_ADVICE}")
    if not pairs and not any(limb in theirs.joints and limb in ours.joints for limb in _LIMBS):
        raise ArgumentError(f"no arm or leg was found in both source and target; {_ADVICE}")
    return theirs, ours


def _followed(theirs: Anatomy, ours: Anatomy, pairs: Mapping[str, str]) -> list[int]:
    """Joints such as a tail's or a weapon's also pair by having the same name."""
    source, target = theirs.skeleton, ours.skeleton
    shared = (_extras(theirs) - set(pairs)) & _extras(ours)
    sources = {name: name for name in shared} | {b: a for a, b in pairs.items()}
    return [source.index(sources[name]) if name in sources else -1 for name in target.names]


def _extras(body: Anatomy) -> set[str]:
    """The joints that hang from the body, and carry none of it."""
    skeleton, tree = body.skeleton, Tree(body.skeleton)
    inner = {joint for name in body.joints.values() for joint in tree.path(skeleton.index(name))}
    below = tree.descendants(skeleton.index(body.joints["hips"]))
    return {skeleton.names[joint] for joint in below if joint not in inner}


def _left_out(clip: Clip, theirs: Anatomy, ours: Anatomy, followed: list[int]) -> list[str]:
    """Joints that move and lead to nothing of the target's, and others' travel and scale."""
    source, tree = theirs.skeleton, Tree(theirs.skeleton)
    ends = [
        source.index(joint)
        for role, joint in theirs.joints.items()
        if role.replace("Lower", "Upper") in ours.joints  # a limb of one piece stands for both
    ]
    turning = {joint for end in ends + followed if end >= 0 for joint in tree.path(end)}
    travelling = set(tree.path(source.index(theirs.joints["hips"])))
    lost = []
    for name, joint in matched_joints(clip, source).items():
        keyed = clip.channels[name]
        moving = [prop for prop in COLUMNS if prop in keyed and _changes(keyed[prop].values)]
        if joint in turning:
            kept = ("rotation", "translation") if joint in travelling else ("rotation",)
            lost += [f"{name:.100}.{prop}" for prop in moving if prop not in kept]
        elif moving:
            lost.append(f"{name:.100}")
    return lost


def _changes(values: NDArray[Any]) -> bool:
    return bool(np.ptp(values, axis=0).max() > _STILL * max(1, np.abs(values).max()))


def _humanoid(body: Anatomy) -> Any:
    humanoid = new_def("ak_humanoid")
    humanoid.skeleton = body.skeleton._c
    joints = (body.joints.get(role) for role in ROLES)
    humanoid.joints = [-1 if name is None else body.skeleton.index(name) for name in joints]
    if body.up is not None and body.forward is not None:
        humanoid.up, humanoid.forward = body.up, body.forward
    else:
        humanoid.forward = (0, 0, 1)  # as glTF has it
    return humanoid

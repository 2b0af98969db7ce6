"""Inverse kinematics over arrays, without a world."""

import itertools
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from animkit._base.arrays import input_array, output_array, pointer
from animkit._base.errors import ArgumentError, did_you_mean
from animkit._base.native import check, decode, ffi, lib, new_def, number
from animkit._base.validators import instance
from animkit.assets.skeleton import Skeleton

IkType = Literal["Transform", "Reach", "Rotation", "LookAt"]

# Their order is that of ak_ik_type.
IK_TYPES = tuple(
    map(decode, itertools.takewhile(bool, map(lib.ak_ik_type_name, itertools.count())))
)

_NEEDS = {
    lib.AK_IK_TRANSFORM: ("target", "rotation"),
    lib.AK_IK_POSITION: ("target",),
    lib.AK_IK_ROTATION: ("rotation",),
    lib.AK_IK_LOOK_AT: ("target",),
}
_TAKES_A_POLE = (lib.AK_IK_TRANSFORM, lib.AK_IK_POSITION)


class IkSolution(NamedTuple):
    """What ``solve_ik`` returns: for each row, the local pose and how far it misses the goal."""

    poses: NDArray[np.float32]  # (rows, joints, 10)
    error: NDArray[np.float64]  # a distance, or radians for "LookAt" and "Rotation"
    singular: NDArray[np.bool_]  # the goal left a direction open, and a fixed one stood in


class ChainSolution(NamedTuple):
    """What ``solve_chain`` returns: for each row, the points and how far the tip misses."""

    points: NDArray[np.float64]  # (rows, points, 3)
    error: NDArray[np.float64]
    singular: NDArray[np.bool_]


def ik_type(name: object) -> int:
    """The ``ak_ik_type`` of that name."""
    if not isinstance(name, str) or name not in IK_TYPES:
        known = ", ".join(f'"{known}"' for known in sorted(IK_TYPES))
        hint = did_you_mean(str(name), IK_TYPES)
        raise ArgumentError(f"type must be one of {known}, got {name!r:.100}{hint}")
    return IK_TYPES.index(name)


def solve_ik(
    skeleton: Skeleton,
    local_poses: ArrayLike | None = None,
    *,
    end_effector: str,
    chain_root: str | None = None,
    type: IkType = "Reach",
    target: ArrayLike | None = None,
    rotation: ArrayLike | None = None,
    pole: ArrayLike | None = None,
    weight: ArrayLike = 1.0,
    end_effector_offset: ArrayLike | None = None,
    forward: ArrayLike | None = None,
    up: ArrayLike | None = None,
    max_angle: float | None = None,
) -> IkSolution:
    """Turns one chain toward a goal in model space, once for each row.

    Each array holds one row, which all share, or a list of them. ``local_poses`` is as
    ``sample(space="local")`` gives it, or None for the rest pose. ``end_effector_offset`` is a
    position in the effector's own space, with or without a quaternion after it.

    A "LookAt" aims the effector's own ``forward`` axis, -Z by default, and keeps it level by its
    ``up``, +Y by default. It turns at most ``max_angle`` radians, with no limit by default. All
    rows share these three.
    """
    batch = new_def("ak_ik_batch")
    batch.skeleton = instance(skeleton, "skeleton", Skeleton)._c
    batch.type = ik_type(type)
    batch.end_effector = skeleton.index(end_effector)
    batch.chain_root = -1 if chain_root is None else skeleton.index(chain_root)
    _check_goal(batch.type, target=target, rotation=rotation, pole=pole)
    _set_look(batch, forward=forward, up=up, max_angle=max_angle)

    rows = _broadcast(
        local_poses=_poses(skeleton, local_poses),
        target=_rows(target, "target", (3,)),
        rotation=_rows(rotation, "rotation", (4,)),
        pole=_rows(pole, "pole", (3,)),
        weight=_rows(weight, "weight", ()),
        end_effector_offset=_offsets(end_effector_offset),
    )
    if (offsets := rows.get("end_effector_offset")) is not None:
        rows["offset"] = offsets[:, :3].copy()
        if offsets.shape[1] > 3:
            rows["turn"] = offsets[:, 3:].copy()
    poses = rows["local_poses"]
    batch.count = len(poses)
    batch.targets = pointer("double", rows.get("target"))
    batch.rotations = pointer("double", rows.get("rotation"))
    batch.poles = pointer("double", rows.get("pole"))
    batch.weights = pointer("double", rows.get("weight"))
    batch.effector_offsets = pointer("double", rows.get("offset"))
    batch.effector_turns = pointer("double", rows.get("turn"))
    return IkSolution(poses, *_solve(lib.ak_solve_ik, batch, pointer("ak_transform", poses)))


def solve_chain(
    points: ArrayLike, target: ArrayLike, pole: ArrayLike | None = None
) -> ChainSolution:
    """As a "Reach" of ``solve_ik``, for chains that are bare points from root to tip."""
    chains = input_array(points, "points", np.float64)
    if chains.ndim not in (2, 3) or chains.shape[-1] != 3:
        raise ArgumentError(f"points must have shape (K, 3) or (N, K, 3), got {chains.shape}")
    if target is None:
        raise ArgumentError("target must be numbers, got None")
    rows = _broadcast(
        points=_rows(chains, "points", chains.shape[-2:]),
        target=_rows(target, "target", (3,)),
        pole=_rows(pole, "pole", (3,)),
    )
    moved = rows["points"]
    batch = new_def("ak_chain_batch")
    batch.count, batch.point_count, _ = moved.shape
    batch.targets = pointer("double", rows["target"])
    batch.poles = pointer("double", rows.get("pole"))
    return ChainSolution(moved, *_solve(lib.ak_solve_chain, batch, pointer("double", moved)))


def to_model(
    skeleton: Skeleton,
    local_poses: ArrayLike | None = None,
    out: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]:
    """Model-space matrices, ``(poses, joints, 4, 4)``, of local poses or of the rest pose."""
    c_skeleton = instance(skeleton, "skeleton", Skeleton)._c
    poses = _poses(skeleton, local_poses)
    matrices = output_array(out, (len(poses), len(skeleton), 4, 4))
    if np.may_share_memory(poses, matrices):
        poses = poses.copy()
    error = ffi.new("ak_error *")
    status = lib.ak_local_to_model(
        c_skeleton,
        pointer("ak_transform", poses),
        len(poses),
        lib.AK_ROW_MAJOR,
        pointer("float", matrices),
        error,
    )
    check(status, error)
    return matrices


def _check_goal(kind: int, **given: object) -> None:
    for what, values in given.items():
        if what in _NEEDS[kind]:
            if values is None:
                raise ArgumentError(f'a "{IK_TYPES[kind]}" needs a {what}')
        elif values is not None and not (what == "pole" and kind in _TAKES_A_POLE):
            raise ArgumentError(f'a "{IK_TYPES[kind]}" takes no {what}')


def _set_look(batch: Any, **settings: Any) -> None:
    for what, value in settings.items():
        if value is None:
            continue
        if batch.type != lib.AK_IK_LOOK_AT:
            raise ArgumentError(f'a "{IK_TYPES[batch.type]}" takes no {what}')
        if what == "max_angle":
            batch.max_angle = number(value, what)
        elif (axis := input_array(value, what, np.float64)).shape == (3,):
            setattr(batch, what, axis.tolist())
        else:
            raise ArgumentError(f"{what} must have shape (3,), got {axis.shape}")


def _as_rows(values: object, what: str, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    array = input_array(values, what, dtype)
    if array.shape == shape:
        return array[np.newaxis]
    if array.shape[1:] != shape or array.ndim == 0:
        many = str(("N", *shape)).replace("'", "")
        raise ArgumentError(f"{what} must have shape {shape} or {many}, got {array.shape}")
    return array


def _rows(values: object, what: str, shape: tuple[int, ...]) -> NDArray[np.float64] | None:
    return None if values is None else _as_rows(values, what, shape, np.float64)


def _poses(skeleton: Skeleton, poses: object) -> NDArray[np.float32]:
    given = skeleton._rest if poses is None else poses
    return _as_rows(given, "local_poses", skeleton._rest.shape, np.float32)


def _offsets(values: object) -> NDArray[np.float64] | None:
    if values is None:
        return None
    array = input_array(values, "end_effector_offset", np.float64)
    return _rows(array, "end_effector_offset", (7,) if array.shape[-1:] == (7,) else (3,))


def _broadcast(**arrays: NDArray[Any] | None) -> dict[str, NDArray[Any]]:
    """Copies of the arrays that are given, all with the same number of rows."""
    given = {what: array for what, array in arrays.items() if array is not None}
    counts = {what: len(array) for what, array in given.items() if len(array) != 1}
    if len(set(counts.values())) > 1:
        listing = ", ".join(f"{what} has {count}" for what, count in counts.items())
        raise ArgumentError(f"the numbers of rows differ: {listing}")
    count = next(iter(counts.values()), 1)
    return {
        what: np.broadcast_to(array, (count, *array.shape[1:])).copy()
        for what, array in given.items()
    }


def _solve(function: Any, batch: Any, rows: Any) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    misses, singular = np.empty(batch.count), np.empty(batch.count, np.bool_)
    error = ffi.new("ak_error *")
    check(function(batch, rows, pointer("double", misses), pointer("bool", singular), error), error)
    return misses, singular

"""Turns a file's matrices into the translations, rotations and scales of a skeleton."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Of a local transform as a row of ten numbers.
COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}

# The cosine between two axes that still counts as a right angle written with few digits.
_SHEAR_TOLERANCE = 1e-4


class Transform(NamedTuple):
    translation: Sequence[float] = (0.0, 0.0, 0.0)
    rotation: Sequence[float] = (0.0, 0.0, 0.0, 1.0)
    scale: Sequence[float] = (1.0, 1.0, 1.0)


def within(parent: Transform, child: Transform) -> Transform:
    """The child in the space that the parent is in, without shear and with each axis's mirror."""
    length = math.hypot(*child.rotation)
    scale, turn = np.array(parent.scale), np.array(child.rotation) / length
    axis, w = np.array(parent.rotation[:3]), parent.rotation[3]
    offset = scale * child.translation
    twice = 2 * np.cross(axis, offset)
    signs = np.where(scale < 0, -1, 1)
    inner = turn[:3] * signs * signs.prod()  # the same turn, seen in the parent's mirrors
    vector = w * inner + turn[3] * axis + np.cross(axis, inner)
    return Transform(
        (offset + w * twice + np.cross(axis, twice) + parent.translation).tolist(),
        [*vector.tolist(), float(w * turn[3] - (axis * inner).sum())],
        (scale * child.scale).tolist(),
    )


def decompose(matrix: Floats) -> list[Transform]:
    """Transforms whose product, parent first, is this affine 4x4 matrix.

    One is enough unless the matrix is sheared; then it takes two.
    """
    translation, basis = matrix[:3, 3].tolist(), matrix[:3, :3]
    scale = np.sqrt((basis * basis).sum(axis=0))
    axes = (basis / np.where(scale > 0, scale, 1)).T
    if all(abs(axes[i] @ axes[i - 1]) <= _SHEAR_TOLERANCE for i in range(3)):
        return [_unmirrored(translation, _complete(axes).T, scale)]
    outer, stretch, inner = np.linalg.svd(basis)
    if np.linalg.det(inner) < 0:
        outer, inner = -outer, -inner
    return [_unmirrored(translation, outer, stretch), Transform(rotation=_quaternion(inner))]


def _complete(axes: Floats) -> Floats:
    """Replaces axes that a scale of zero has erased with ones at right angles to the rest."""
    if not axes.any():
        return np.eye(3)
    for i in range(3):
        if not axes[i].any():
            axis = np.cross(axes[i - 2], axes[i - 1])
            if not axis.any():
                only = axes[i - 2] + axes[i - 1]
                axis = np.cross(only, np.eye(3)[np.abs(only).argmin()])
            axes[i] = axis / math.hypot(*axis)
    return axes


def _unmirrored(translation: Sequence[float], orientation: Floats, scale: Floats) -> Transform:
    """A quaternion cannot mirror, so a mirror moves into the scale along X."""
    signs = np.array([math.copysign(1, np.linalg.det(orientation)), 1, 1])
    return Transform(translation, _quaternion(orientation * signs), (scale * signs).tolist())


def _quaternion(rotation: Floats) -> list[float]:
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    # Each row is the quaternion times one of its own parts; the largest part loses least precision.
    multiples = [
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    ]
    best = multiples[max(range(4), key=lambda i: multiples[i][i])]
    return [part / math.hypot(*best) for part in best]


def compose(placements: Floats) -> Floats:
    """``(N, 4, 4)``, from rows of a translation, a unit quaternion and a scale."""
    position, axis, w, scale = np.split(placements[:, None], [3, 6, 7], axis=2)
    twice = 2 * np.cross(axis, np.eye(3))
    turned_axes = np.eye(3) + w * twice + np.cross(axis, twice)
    matrices = np.tile(np.eye(4), (len(placements), 1, 1))
    matrices[:, :3, :3] = turned_axes.transpose(0, 2, 1) * scale
    matrices[:, :3, 3] = position[:, 0]
    return matrices

"""What the page shows of a model's skeleton and IK targets."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animkit._base.printable import printable
from animkit.assets.anatomy import anatomy
from animkit.assets.skeleton import Skeleton
from animkit.formats.meshes.shapes import MODEL, Body
from animkit.inspector.bodies import BodyTable
from animkit.inspector.curves import CurveTable, Json, decimals_for
from animkit.inspector.frames import pack_frames
from animkit.inspector.ground import survey
from animkit.runtime.explain import PARTS
from animkit.trace import Trace
from animkit.trace.properties import PropertyKey

_MOST_LIMBS = 6  # a joint with more children holds a rig's controls, which would hide its body


def pack_skeleton(trace: Trace, model: str, curves: CurveTable, bodies: BodyTable) -> Json | None:
    """None if no pose of it was recorded."""
    skeleton = trace.skeleton(model)
    if skeleton is None:
        return None
    poses = trace.poses(model)
    poses[~np.isfinite(poses)] = np.nan
    positions = poses[..., :3, 3].astype(np.float64)
    if np.isnan(positions).any(axis=2).all():
        return None
    index, body = bodies.of(skeleton, trace._labels.sources.get(skeleton))
    focus, size, floor = framing(skeleton, body, poses)
    placements = trace._placements(model)
    is_placed = any(MODEL in mesh.joints for mesh in body.meshes)
    return {
        **skeleton_outline(skeleton),
        **pack_frames(poses, size, curves, finely=index is not None),
        "body": index,
        "ground": _ground(trace, model, focus, size, bodies),
        "facing": facing(skeleton, placements),
        "placement": pack_frames(placements[:, None], size, curves) if is_placed else None,
        "morphWeights": {
            skeleton.index(key.joint): curves.add(trace.property(*key))
            for key in trace.properties
            if key == PropertyKey(model, "weights", None, key.joint) and key.joint in skeleton.names
        },
        "shares": _shares(trace, model, skeleton, curves),
        "focus": curves.add(focus, decimals_for(size)),
        "size": size,
        "floor": floor,
    }


def skeleton_outline(skeleton: Skeleton) -> Json:
    """What does not change as it moves."""
    parents = skeleton.parents
    children = np.bincount(parents[parents >= 0], minlength=len(parents))
    is_hub = children > _MOST_LIMBS
    return {
        "joints": list(map(printable, skeleton.names)),
        "parents": parents.tolist(),
        "firstJoint": int(np.where(is_hub, 0, children).argmax()),
        "hubs": np.flatnonzero(is_hub).tolist(),
    }


def _ground(
    trace: Trace, model: str, focus: NDArray[Any], size: float, bodies: BodyTable
) -> int | None:
    grounds = trace._scenery.grounds
    found = [grounds[bits] for bits in trace._models(model) if bits in grounds]
    if not found:
        return None
    path = focus[np.isfinite(focus).all(axis=1)]
    return bodies.add(survey(found[-1], path, size, model), f"the ground of {model}")


def facing(skeleton: Skeleton, placements: NDArray[np.float64]) -> float:
    """Radians about Y from +Z to the way that it first faces, so that the camera sees its face."""
    first = placements[np.isnan(placements).any(axis=(1, 2)).argmin(), :3, :3]
    x, _, z = np.nan_to_num(first @ (anatomy(skeleton).forward or (0, 0, -1)))
    return round(math.atan2(x, z), 3)


def _bounds(body: Body, poses: NDArray[Any], root: int) -> NDArray[np.float64]:
    """Two corners of a box around the body in its first pose, which then travel with the root."""
    first = int(np.isnan(poses).any(axis=(1, 2, 3)).argmin())
    vertices = [np.empty((0, 3))]
    for mesh in body.meshes:
        if MODEL not in mesh.joints:  # which may be a whole level
            palette = (poses[first, mesh.joints] @ mesh.binds)[:, :3]
            if mesh.slots is not None and mesh.weights is not None:
                influences = zip(mesh.slots.T, mesh.weights.T, strict=True)
                palette = np.asarray(sum(palette[s] * w[:, None, None] for s, w in influences))
            turned = (palette[..., :3] @ mesh.positions[..., None])[..., 0]
            vertices.append(turned + palette[..., 3])
    points = np.vstack(vertices)
    if not len(points) or not np.isfinite(points).all():
        return np.empty((len(poses), 0, 3))
    travel = poses[:, root, :3, 3] - poses[first, root, :3, 3]
    corners = np.array([points.min(axis=0), points.max(axis=0)])
    return np.asarray(corners + travel[:, None] * (1, 0, 1) + _rise(poses, first))


def _rise(poses: NDArray[Any], first: int) -> NDArray[np.float64]:
    """How far the lowest joint is above where it was, so that a crouch does not sink the floor."""
    lowest = np.fmin.reduce(poses[..., 1, 3], axis=1)
    return np.asarray((lowest - lowest[first])[:, None, None] * (0, 1, 0), np.float64)


def framing(
    skeleton: Skeleton, body: Body, poses: NDArray[Any]
) -> tuple[NDArray[Any], float, float]:
    """Where the camera looks at each sample, how much it must take in, and the lowest height."""
    root = int(np.argmin(skeleton.parents))
    positions = np.hstack([poses[..., :3, 3].astype(np.float64), _bounds(body, poses, root)])
    low, high = np.fmin.reduce(positions, axis=1), np.fmax.reduce(positions, axis=1)
    size = float(np.nanpercentile((high - low).max(axis=1), 95)) or 1.0
    middle = (low + high) / 2
    anchor = np.where(np.isnan(positions[:, root]), middle, positions[:, root])
    focus = anchor + np.nanmedian(middle - anchor, axis=0)
    if np.nanmax(np.abs(focus - middle)) > size:  # the body leaves its root behind
        focus = middle
    if np.nanmax(focus[:, 1]) - np.nanmin(focus[:, 1]) < size / 4:  # it need not bob with the hips
        focus[~np.isnan(focus[:, 1]), 1] = np.nanmedian(focus[:, 1])
    return focus, size, float(np.nanmin(low[:, 1]))


def _shares(trace: Trace, model: str, skeleton: Skeleton, curves: CurveTable) -> list[list[Json]]:
    """For each joint, those who have a say in it, with a curve for each part that they do."""
    joints: list[dict[tuple[str, str], Json]] = [defaultdict(dict) for _ in skeleton.names]
    for part in PARTS:
        for who, weights in trace._shares(model, slice(None), part).items():
            for joint in np.flatnonzero(np.nan_to_num(weights).any(axis=0)):
                joints[joint][who][part] = curves.add(weights[:, joint])
    return [
        [{"kind": kind, "name": printable(name), **parts} for (kind, name), parts in of.items()]
        for of in joints
    ]


def pack_target(trace: Trace, model: str, name: str, curves: CurveTable) -> Json | None:
    """None for a modifier. The chain lists joints from its root to its effector."""
    ends, skeleton = trace.ik_chain(model, name), trace.skeleton(model)
    if ends is None or skeleton is None:
        return None
    root, effector = map(skeleton.index, ends)
    chain = [effector]
    while chain[0] != root and skeleton.parents[chain[0]] >= 0:
        chain.insert(0, int(skeleton.parents[chain[0]]))
    return {
        "name": printable(name),
        "chain": chain,
        "positions": curves.add(trace.ik_target(model, name)),
        "enabled": curves.add(trace.ik_enabled(model, name), 0),
    }

"""Where the values of keys come from: curves, nodes and poses."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError, StateError, UnknownNameError
from animkit.assets.clip import Clip, Keys, without_namespace
from animkit.assets.keys import INDEX_PROPERTIES
from animkit.assets.sampling import sample
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import decompose
from animkit.editor.keys import TrackName
from animkit.runtime.nodes import Animator, Model, Node
from animkit.runtime.world import World

JOINT_PROPERTIES = ("translation", "rotation", "scale")
_GIMBAL_LOCK = 1e-6  # the cosine of the Y angle below which X and Z cannot be told apart


def played_value(property: str, keys: Keys, time: float, *, nlerp: bool = False) -> Any:
    """What playback shows at that time. It is played, so that a preview cannot differ."""
    with World() as world:
        channels = {"": {property: keys}}
        world.assets["preview"] = Clip("preview", channels, length=time + 1, nlerp=nlerp)
        model = world.spawn("Preview")
        animator = model.find("Animator", recursive=True)
        assert isinstance(animator, Animator)
        track = animator.load_animation("preview")
        track.play(fade=0, speed=0)
        track.time_position = time
        return model.get(property)


def keyed_value(property: str, keys: Keys, time: float, *, nlerp: bool) -> Any:
    """As ``played_value``, but Euler angles stay angles, and the cost is that of two keys."""
    end = int(np.searchsorted(keys.times, time, "right"))
    pair, easings = slice(max(end - 1, 0), end + 1), keys.interpolation
    kind = "rotation" if property == "rotation" else keys.kind
    if kind == "rotation" and keys.values[0].size == 3:
        kind = "numbers"
    around = Keys(
        keys.times[pair],
        keys.values[pair],
        easings if isinstance(easings, str) else easings[pair],
        in_tangents=None if keys.in_tangents is None else keys.in_tangents[pair],
        out_tangents=None if keys.out_tangents is None else keys.out_tangents[pair],
        kind="index" if property in INDEX_PROPERTIES else kind,
    )
    return played_value("value", around, time, nlerp=nlerp)


def euler_degrees(quaternion: Sequence[float], near: Sequence[float]) -> tuple[float, ...]:
    """Of all XYZ angles that give the rotation, those nearest to ``near``, so turns add up."""
    size = math.hypot(*quaternion)
    if not 0 < size < math.inf:
        raise ArgumentError(f"a rotation must be finite and not all zeros, got {quaternion}")
    x, y, z, w = (part / size for part in quaternion)
    sin_x, cos_x = 2 * (w * x - y * z), 1 - 2 * (x * x + y * y)  # both times cos_y
    sin_y, cos_y = 2 * (x * z + w * y), math.hypot(sin_x, cos_x)
    about_y = math.atan2(sin_y, cos_y)
    if cos_y < _GIMBAL_LOCK:
        about_x = math.radians(near[0])
        about_z = math.copysign(1, sin_y) * (2 * math.atan2(x, w) - about_x)
    else:
        about_x = math.atan2(sin_x, cos_x)
        about_z = math.atan2(2 * (w * z - x * y), 1 - 2 * (y * y + z * z))
    both = np.degrees(
        [[about_x, about_y, about_z], [about_x + math.pi, math.pi - about_y, about_z + math.pi]]
    )
    both += 360 * np.round((np.asarray(near) - both) / 360)
    nearest = both[np.abs(both - near).sum(axis=1).argmin()]
    return tuple((nearest.round(4) + 0.0).tolist())  # 90, not 89.99999; and no -0


def node_of(root: Node, target: str) -> Node | None:
    return root.find(target, recursive=True) if target else root


def joint_of(root: Node, target: str) -> str | None:
    return joint_named(root.skeleton if isinstance(root, Model) else None, target)


def joint_named(skeleton: Skeleton | None, target: str) -> str | None:
    """The joint that a track's target names, with or without its namespace."""
    names = skeleton.names if skeleton else ()
    if target in names:
        return target
    bare = without_namespace(target)
    return next((name for name in names if bare and without_namespace(name) == bare), None)


def current_values(
    root: Node, tracks: Sequence[TrackName], *, from_rest: bool
) -> dict[TrackName, Any]:
    """What each track's node or joint shows now."""
    values: dict[TrackName, Any] = {}
    pose = None
    for track in tracks:
        joint = joint_of(root, track.target)
        if joint is None or not isinstance(root, Model):
            node = node_of(root, track.target)
            if node is None:
                raise UnknownNameError(f'{root.name} has no node or joint "{track.target:.100}"')
            values[track] = node.get(track.property)
        elif track.property in JOINT_PROPERTIES:
            pose = pose or _local_pose(root, from_rest)
            values[track] = pose[joint][JOINT_PROPERTIES.index(track.property)]
        else:
            values[track] = root.joint(joint).get(track.property)
    return values


def _local_pose(model: Model, from_rest: bool) -> dict[str, Any]:
    """The joints' keys that would give the model's pose."""
    skeleton = model.skeleton
    assert skeleton is not None
    try:
        local = _relative_to_parents(skeleton, model.pose())
        if from_rest:
            local = np.linalg.solve(_relative_to_parents(skeleton, _rest_pose(skeleton)), local)
    except np.linalg.LinAlgError:
        raise StateError(f"{model.name}'s pose cannot be keyed: a joint has scale 0") from None
    return {name: decompose(matrix)[0] for name, matrix in zip(skeleton.names, local, strict=True)}


def _rest_pose(skeleton: Skeleton) -> Any:
    return sample(Clip("Rest", {}), skeleton, 0)[0]


def _relative_to_parents(skeleton: Skeleton, pose: Any) -> Any:
    pivots = pose.astype(np.float64)
    if (offsets := skeleton.offsets) is not None:  # the pose is the parts', but keys move pivots
        loose = Skeleton(skeleton.names, [-1] * len(skeleton), offsets[:, :3], offsets[:, 3:])
        pivots = pivots @ np.linalg.inv(_rest_pose(loose))
    frames = np.concatenate([pivots, [np.eye(4)]])  # a root's parent is -1
    return np.linalg.solve(frames[skeleton.parents], frames[:-1])

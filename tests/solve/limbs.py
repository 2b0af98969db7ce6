"""Chains to solve, and forward kinematics in NumPy to judge the results by."""

import functools
from dataclasses import dataclass

import numpy as np
from pose.reference import rotation_matrices, unit

import animkit as ak

PUBLIC = {
    "knight arm": ("Knight", "upperarm.r", "wrist.r", "1H_Melee_Attack_Chop"),
    "knight arm and hand": ("Knight", "upperarm.r", "hand.r", "1H_Melee_Attack_Chop"),
    "knight leg": ("Knight", "upperleg.l", "foot.l", "Running_A"),
    "fox spine": ("Fox", "b_Hip_01", "b_Head_05", "Run"),
}
BUILT_IN = {
    "arm": ("RightUpperArm", "RightHand", "Walk"),
    "leg": ("LeftUpperLeg", "LeftFoot", "Run"),
}
ROPES = {"12 bones": [1] * 12, "uneven bones": [0.3, 2, 0.1, 0.5, 0.4]}
NAMES = [*PUBLIC, *BUILT_IN, *ROPES]


def rest_pose(skeleton):
    return np.hstack([skeleton.translations, skeleton.rotations, skeleton.scales])


def matrices_down_to(skeleton, poses, name):
    """Model matrices from the skeleton's root to that joint: (poses, joints, 4, 4)."""
    joints = [skeleton.index(name)]
    while skeleton.parents[joints[0]] >= 0:
        joints.insert(0, skeleton.parents[joints[0]])
    local = np.reshape(poses, (-1, len(skeleton), 10))[:, joints].astype(float)
    matrices = np.zeros((*local.shape[:2], 4, 4))
    matrices[..., :3, :3] = rotation_matrices(local[..., 3:7]) * local[..., None, 7:]
    matrices[..., :3, 3] = local[..., :3]
    matrices[..., 3, 3] = 1
    for i in range(1, len(joints)):
        matrices[:, i] = matrices[:, i - 1] @ matrices[:, i]
    return matrices


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def degrees_between(a, b):
    return np.degrees(np.arctan2(norm(np.cross(a, b)), np.sum(np.multiply(a, b), axis=-1)))


@dataclass
class Limb:
    skeleton: ak.Skeleton
    root: str
    tip: str
    clip: ak.Clip | None = None

    def __post_init__(self):
        self.rest = rest_pose(self.skeleton)
        self.depth = matrices_down_to(self.skeleton, self.rest, self.root).shape[1] - 1
        points = self.points(self.rest)[0]
        self.origin, self.rest_tip = points[0], points[-1]
        self.bones = norm(np.diff(points, axis=0))
        self.length = self.bones.sum()
        self.nearest = max(0, 2 * self.bones.max(initial=0) - self.length)

    def matrices(self, poses):
        return matrices_down_to(self.skeleton, poses, self.tip)[:, self.depth :]

    def points(self, poses):
        return self.matrices(poses)[..., :3, 3]

    def solve(self, poses=None, **goal):
        return ak.solve_ik(
            self.skeleton, poses, chain_root=self.root, end_effector=self.tip, **goal
        )

    def animated(self, rng, count, spread=0.3):
        """Poses from the clip, or else with every joint turned at random."""
        if self.clip:
            times = rng.uniform(0, self.clip.length, count)
            return ak.sample(self.clip, self.skeleton, times, "local")
        poses = np.tile(self.rest, (count, 1, 1))
        poses[..., 3:7] = unit(poses[..., 3:7] + rng.normal(0, spread, poses[..., 3:7].shape))
        return poses

    def reachable(self, rng, count):
        """Vectors from the root, uniform in the shell that the tip can reach."""
        radii = rng.uniform(self.nearest**3, self.length**3, (count, 1)) ** (1 / 3)
        return radii * unit(rng.normal(size=(count, 3)))


def rope(lengths, axis=(0, 1, 0), scales=None, rotations=None):
    """A straight chain j0, j1... below two ancestors. ``scales`` is by joint name."""
    names = ["top", "base", *(f"j{i}" for i in range(len(lengths) + 1))]
    skeleton = ak.Skeleton(
        names,
        np.arange(len(names)) - 1,
        np.outer([0, 0, 0, *lengths], axis),
        [(rotations or {}).get(name, (0, 0, 0, 1)) for name in names],
        [(scales or {}).get(name, (1, 1, 1)) for name in names],
    )
    return Limb(skeleton, "j0", names[-1])


_load = functools.cache(ak.load)


def named(name, request):
    if name in ROPES:
        return rope(ROPES[name])
    if name in BUILT_IN:
        bundle, (root, tip, clip) = ak.builtin(), BUILT_IN[name]
    else:
        file, root, tip, clip = PUBLIC[name]
        bundle = _load(request.getfixturevalue("data") / f"gltf/{file}.glb")
    return Limb(bundle.skeleton, root, tip, bundle.clips[clip])

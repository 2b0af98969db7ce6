"""LookAt and Rotation goals."""

import numpy as np
import pytest
from pose.reference import X, Y, Z, about, angle_between, rotation_matrices, unit
from solve.limbs import degrees_between, rope

SCALES = [{}, {"top": (1, 3, 0.5), "j0": (2, 1, 1)}, {"base": (-1, 1, 1), "j0": (1, 1, -2)}]


@pytest.mark.parametrize("bones", [0, 1, 4])
@pytest.mark.parametrize("scales", SCALES, ids=["plain", "sheared", "mirrored"])
def test_a_look_at_ends_with_the_offset_effectors_minus_z_on_target(scales, bones):
    rng = np.random.default_rng(4)
    limb = rope([0.3] * bones, scales=scales)
    poses = limb.animated(rng, 500)
    targets = 6 * unit(rng.normal(size=(500, 3)))
    eye, turn = (0.1, 0.2, -0.1), about(X, 30)
    solved = limb.solve(poses, type="LookAt", target=targets, end_effector_offset=[*eye, *turn])

    heads = limb.matrices(solved.poses)[:, -1, :3]
    forward = heads[..., :3] @ rotation_matrices(turn) @ -Z
    assert degrees_between(forward, targets - heads @ [*eye, 1]).max() < 1e-3
    assert solved.error.max() < 1e-5


@pytest.mark.parametrize("weight", [0.5, 1])
@pytest.mark.parametrize("bones", [0, 1, 2, 5])
@pytest.mark.parametrize("kind", ["LookAt", "Rotation"])
def test_the_joints_share_the_turn_equally_and_weight_scales_its_angle(kind, bones, weight):
    limb = rope([1] * bones)
    to_the_left = {
        "LookAt": {"target": bones * Y + rotation_matrices(about(Y, 60)) @ -Z},
        "Rotation": {"rotation": about(Y, 60)},
    }
    solved = limb.solve(type=kind, weight=weight, **to_the_left[kind])
    share = about(Y, 60 * weight / (bones + 1))
    assert angle_between(solved.poses[0, 2:, 3:7], share).max() < 1e-6
    assert np.degrees(solved.error) == pytest.approx([60 * (1 - weight)], abs=1e-4)


def test_a_target_straight_behind_turns_the_head_without_tipping_it_over():
    limb = rope([1])
    solved = limb.solve(type="LookAt", target=(0, 1, 4))
    head = limb.matrices(solved.poses)[0, -1, :3, :3]
    assert head == pytest.approx(np.diag([-1, 1, -1]), abs=1e-6)
    assert solved.singular.all()


@pytest.mark.parametrize("offset", [(0, 0, 0), (0, 0.5, 0)])
def test_a_target_on_the_joint_leaves_the_head_alone(offset):
    limb = rope([])
    solved = limb.solve(type="LookAt", target=(0, 0, 0), end_effector_offset=offset)
    assert np.array_equal(solved.poses[0], limb.rest)
    assert solved.singular.all()


@pytest.mark.parametrize("bones", [0, 3])
@pytest.mark.parametrize("mirror", [(1, 1, 1), (-1, 1, 1), (1, -1, -1)], ids=str)
@pytest.mark.parametrize("where", ["top", "j0"])
def test_a_rotation_is_met_with_any_mirror_left_on_the_effectors_own_axes(where, mirror, bones):
    rng = np.random.default_rng(5)
    limb = rope([1] * bones, scales={where: mirror})
    rotations, turn = rng.normal(size=(200, 4)), about(Z, 25)
    solved = limb.solve(
        limb.animated(rng, 200),
        type="Rotation",
        rotation=rotations,
        end_effector_offset=[0, 0, 0, *turn],
    )
    reached = limb.matrices(solved.poses)[:, -1, :3, :3] @ rotation_matrices(turn)
    assert np.abs(reached - rotation_matrices(rotations) * mirror).max() < 1e-5
    assert solved.error.max() < 1e-5

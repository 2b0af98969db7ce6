import numpy as np
import pytest
from numpy.testing import assert_allclose
from pose.reference import X, Y, Z, about
from solve.chain_stage import ChainStage, turning

import animkit as ak


@pytest.mark.parametrize("factor", [1, -1, 30])
def test_a_joint_turns_with_its_children_whatever_the_sign_or_size_of_the_quaternion(factor):
    stage = ChainStage([1, 1])
    stage.modify(ak.BoneRotation("J1", factor * about(Z, 90)))
    assert_allclose(stage.points(), [0 * X, X, X + Y], atol=1e-6)


def test_the_turn_is_about_the_animated_joints_own_axes():
    stage = ChainStage([1])
    stage.play(turning("Roll", "J0", X, [90, 90], looped=True))
    stage.modify(ak.BoneRotation("J0", about(Z, 90)))
    stage.world.run(1)
    assert_allclose(stage.points()[1], Z, atol=1e-6)


@pytest.mark.parametrize(
    ("joint", "rotation", "error", "message"),
    [
        ("base", (0, 0, 0, 1), ak.UnknownNameError, "Base"),
        ("J0", (0, 90, 0), ak.ArgumentError, "4 numbers, XYZW"),
        ("J0", (0, 0, 0, 0), ak.ArgumentError, "rotation"),
        ("J0", (0, 0, np.nan, 1), ak.ArgumentError, "finite"),
    ],
)
def test_a_bad_rotation_is_refused_with_its_cause(joint, rotation, error, message):
    with pytest.raises(error, match=message):
        ChainStage().modify(ak.BoneRotation(joint, rotation))

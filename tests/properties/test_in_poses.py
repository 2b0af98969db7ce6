"""Poses and IK see a node where its tracks and tweens have put it."""

import numpy as np
import pytest
from pose.reference import rotation_matrices
from properties.stage import ramp

import animkit as ak


@pytest.fixture(params=["track", "tween"])
def move(request, stage):
    """Takes a node's property from one value to another over a second."""

    def start(node, name, begin, end):
        if request.param == "track":
            stage.play({"" if node == stage.model else node.name: {name: ramp(begin, end)}})
        else:
            node.tween(name, begin, 0)
            node.tween(name, end, 1, "linear")

    return start


def test_joints_go_with_a_moving_model(stage, move):
    move(stage.model, "position", (0, 0, 0), (0, 8, 0))
    move(stage.model, "rotation", (0, 60, 0), (0, 120, 0))
    move(stage.model, "scale", (1, 1, 1), (5, 5, 5))
    stage.world.step(0.5)
    assert stage.model.joint("Tip").position == pytest.approx((3, 4, 0), abs=1e-5)


def reach(stage, target):
    options = {"chain_root": "Root", "end_effector": "Tip", "properties": {"smooth_time": 0}}
    rig = ak.Kit(stage.world).attach_rig(stage.model)
    rig.ik("Reach", type="Reach", target=target, fade_in=0, **options)


def test_ik_follows_a_moving_target(stage, move):
    move(stage.lamp, "position", (4, 0, 0), (4, 6, 0))
    reach(stage, stage.lamp)
    stage.world.step(0.5)
    assert stage.model.joint("Tip").position == pytest.approx((0.8, 0.6, 0), abs=1e-4)


def test_ik_keeps_its_aim_from_a_moving_model(stage, move):
    move(stage.model, "position", (0, 0, 0), (0, -6, 0))
    reach(stage, (4, 0, 0))
    stage.world.step(0.5)
    assert stage.model.joint("Tip").position == pytest.approx((0.8, -2.4, 0), abs=1e-4)


def test_ik_takes_the_rotation_of_a_turning_target(stage, move):
    move(stage.lamp, "rotation", (0, 0, 60), (0, 0, 120))
    rig = ak.Kit(stage.world).attach_rig(stage.model)
    options = {"fade_in": 0, "properties": {"smooth_time": 0}}
    rig.ik("Turn", type="Rotation", end_effector="Tip", target=stage.lamp, **options)
    stage.world.step(0.5)
    turned = rotation_matrices(stage.model.joint("Tip").rotation)
    np.testing.assert_allclose(turned @ (1, 0, 0), (0, 1, 0), atol=1e-4)

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pose.reference import X, Y, Z, about
from solve.chain_stage import ChainStage

import animkit as ak

LINE = [[0, 0, 0], [0, 0, 3], [0, 0, 10]]
ANGLES = np.linspace(0, 2 * np.pi, 64, endpoint=False)


def on_circle(angles):
    return np.outer(np.cos(angles), X) + np.outer(np.sin(angles), Z)


def following(path, lengths=(0.25, 0.25, 0.5), **settings):
    stage = ChainStage(lengths)
    stage.modify(ak.FollowPath(*stage.ends, path, **settings))
    return stage


@pytest.mark.parametrize(
    ("settings", "seconds", "distances"),
    [
        ({}, 0, [0, 2.5, 5, 10]),
        ({"offset": 2}, 0, [2, 4, 6, 10]),
        ({"offset": 2, "length": 4}, 0, [2, 3, 4, 6]),
        ({"offset": 2, "length": "chain"}, 0, [2, 2.25, 2.5, 3]),
        ({"offset": 9, "length": 4}, 0, [6, 7, 8, 10]),
        ({"offset": -1, "length": 4, "loop": True}, 0, [0, 1, 2, 4]),
        ({"length": 50, "speed": 1, "loop": True}, 1, [0, 2.5, 5, 10]),
        ({"length": 4, "speed": 2}, 1.5, [3, 4, 5, 7]),
        ({"length": 4, "speed": 2}, 100, [6, 7, 8, 10]),
        ({"length": 4, "speed": -2, "offset": 5}, 100, [0, 1, 2, 4]),
        ({"length": 4, "speed": 2, "loop": True}, 3.5, [1, 2, 3, 5]),
        ({"length": 4, "speed": -2, "loop": True}, 0.5, [5, 6, 7, 9]),
        ({"speed": 2}, 3, [6, 7, 8, 10]),
        ({"speed": 2}, 100, [10, 10, 10, 10]),
    ],
)
def test_joints_spread_over_the_arc_in_proportion_to_bone_length(settings, seconds, distances):
    stage = following(LINE, **settings)
    stage.world.step(seconds)
    assert_allclose(stage.points(), np.outer(distances, Z), atol=1e-5)


@pytest.mark.parametrize(("loop", "root"), [(True, 12), (False, 6)])
def test_a_closed_path_carries_the_chain_over_its_seam_for_one_lap_or_for_ever(loop, root):
    stage = following(on_circle(ANGLES), closed=True, offset=6, length=2, speed=1, loop=loop)
    stage.world.step(6 + 2 * np.pi)
    assert_allclose(stage.points(), on_circle(root + np.array([0, 0.5, 1, 2])), atol=1e-3)


def test_by_default_the_chain_covers_all_of_a_closed_path():
    stage = following(ak.Spline(on_circle(ANGLES), closed=True), offset=np.pi)
    assert_allclose(stage.points(), [-X, -Z, X, -X], atol=1e-3)


def test_bones_turn_to_the_path_so_that_skin_follows():
    pose = following(on_circle(ANGLES), length=3).model.pose()[1:]
    chords = np.diff(pose[:, :3, 3], axis=0)
    assert_allclose(pose[:-1, :3, 0], chords / np.linalg.norm(chords, axis=1)[:, None], atol=1e-5)


@pytest.mark.parametrize(("up", "order"), [(Y, [0, 1, 2]), (Z, [0, 2, 1])])
def test_a_chain_stays_the_right_way_up_all_round_a_hilly_circuit(up, order):
    hills = (on_circle(ANGLES) + np.outer(0.1 * np.sin(2 * ANGLES), Y))[:, order]
    stage = following(hills, closed=True, length="chain", speed=1, loop=True, up=up)
    for _ in range(130):
        stage.world.step(0.05)
        assert (up @ stage.model.pose()[1:, :3, :3] @ up).min() > 0.9


@pytest.mark.parametrize("scale", [(2, 2, 2), (1, 3, -0.5)])
def test_the_path_lies_in_the_world_however_the_model_and_its_joints_are_placed(scale):
    stage = ChainStage([1, 0, 1], axis=-Y, scales=[scale] + [(1, 1, 1)] * 4)
    stage.model.position, stage.model.rotation = (5, 6, 7), about(X, 40)
    stage.model.scale = (0.5, 2, 1)
    stage.modify(ak.FollowPath(*stage.ends, on_circle(ANGLES), length=2))
    assert_allclose(stage.world_points(), on_circle([0, 1, 1, 2]), atol=1e-3)


def test_a_path_in_model_space_moves_with_the_model():
    stage = following(LINE, space="model")
    stage.model.position, stage.model.rotation = (5, 6, 7), about(X, 40)
    assert_allclose(stage.points(), np.outer([0, 2.5, 5, 10], Z), atol=1e-5)


def test_the_pose_depends_on_age_alone():
    stages = [ChainStage(), ChainStage()]
    stages[0].world.step(7)
    for stage, rate in zip(stages, (1, 144), strict=True):
        stage.modify(ak.FollowPath(*stage.ends, on_circle(ANGLES), length=1, speed=0.7))
        stage.world.run(2, rate)
    assert_array_equal(stages[0].model.pose(), stages[1].model.pose())


def test_a_path_of_one_point_or_a_chain_of_no_length_gathers_the_joints():
    assert_allclose(following([[1, 2, 3]], speed=1, loop=True).points(), [[1, 2, 3]] * 4)
    assert_allclose(following(LINE, [0, 0], offset=4).points(), [Z * 4] * 3, atol=1e-6)


def test_the_world_keeps_the_spline_alive():
    stage = following(ak.Spline(LINE))
    gc.collect()
    others = [ak.Spline(np.ones((3, 3))) for _ in range(20)]
    assert_allclose(stage.points()[-1], Z * 10, atol=1e-5)
    del others


@pytest.mark.parametrize(
    ("path", "settings", "message"),
    [
        ([[0, 0], [1, 1]], {}, "3 numbers each, got 2"),
        ([], {}, "at least one point"),
        (ak.Spline(LINE), {"closed": True}, "closed is True"),
        (LINE, {"length": -1}, "length must not be negative"),
        (LINE, {"length": "own"}, 'a number or "chain"'),
        (LINE, {"speed": np.nan}, "speed must be finite"),
        (LINE, {"space": "local"}, '"world" or "model"'),
        (LINE, {"up": (0, 0, 0)}, "length of up"),
        (LINE, {"up": (0, 1)}, "up must be 3 numbers"),
    ],
)
def test_a_bad_path_is_refused_with_its_cause(path, settings, message):
    with pytest.raises(ak.ArgumentError, match=message):
        following(path, **settings)

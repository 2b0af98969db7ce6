"""Each path has so many steps that a flip or a pop is far larger than any honest step."""

import numpy as np
import pytest
from pose.reference import X, Y, Z, about, angle_between, unit
from solve.limbs import named, norm, rope

import animkit as ak

ALONG = np.linspace(0, 1, 2001)


def assert_smooth(limb, poses, degrees=1.5):
    assert norm(np.diff(limb.points(poses), axis=0)).max() < 0.01 * limb.length
    assert np.degrees(angle_between(poses[1:, :, 3:7], poses[:-1, :, 3:7])).max() < degrees


def starts(limb):
    return [limb.rest, *limb.animated(np.random.default_rng(1), 3)]


def axes_of(limb, pose):
    """The root, the direction of the tip, and two directions across that."""
    root, *_, tip = limb.points(pose)[0]
    line = unit(tip - root)
    side = unit(np.cross(line, (3, 1, 2)))
    return root, line, side, np.cross(line, side)


@pytest.mark.parametrize("has_pole", [False, True])
def test_a_target_on_a_smooth_path_moves_every_joint_smoothly(limb, has_pole):
    turn = 2 * np.pi * ALONG[:, None]
    for pose in starts(limb):
        root, line, side, up = axes_of(limb, pose)
        directions = unit(line + 1.5 * np.sin(turn) * side + 0.8 * np.sin(2 * turn) * up)
        distances = limb.nearest + (limb.length - limb.nearest) * (0.55 + 0.4 * np.cos(turn))
        pole = root + limb.length * up if has_pole else None
        solved = limb.solve(pose, target=root + distances * directions, pole=pole)
        assert_smooth(limb, solved.poses, degrees=3)


@pytest.mark.parametrize("has_pole", [False, True])
def test_a_target_that_leaves_reach_straightens_the_chain_without_a_jump(limb, has_pole):
    # An elbow moves as the root of the slack, so the steps close up at full reach.
    closing = 2 * ALONG[:, None] - 1
    distances = limb.length * (1 + 0.2 * closing * np.abs(closing))
    for pose in starts(limb):
        root, line, side, up = axes_of(limb, pose)
        pole = root + limb.length * up if has_pole else None
        targets = root + distances * unit(line + side)
        assert_smooth(limb, limb.solve(pose, target=targets, pole=pole).poses)


@pytest.mark.parametrize("kind", ["Reach", "Reach with a pole", "Transform", "LookAt", "Rotation"])
def test_a_fade_from_weight_zero_starts_with_no_pop(limb, kind):
    weights = ak.ease("SmoothStep", ALONG)
    for pose in starts(limb):
        root, line, side, up = axes_of(limb, pose)
        goal = {"target": root + 0.7 * limb.length * unit(line + side)}
        goal = {
            "Reach with a pole": {**goal, "pole": root + limb.length * up},
            "Transform": {**goal, "rotation": about(X, 70)},
            "Rotation": {"rotation": about(X, 70)},
        }.get(kind, goal)
        poses = limb.solve(pose, type=kind.split()[0], weight=weights, **goal).poses
        assert np.array_equal(poses[0], pose)
        assert_smooth(limb, poses)


def test_a_target_where_the_tip_already_is_changes_nothing(limb):
    poses = limb.animated(np.random.default_rng(2), 200, spread=0.1)
    before = limb.points(poses)
    after = limb.points(limb.solve(poses, target=before[:, -1]).poses)
    assert norm(after - before).max() < 1e-3 * limb.length


@pytest.mark.parametrize("weight", [0.3, 1])
@pytest.mark.parametrize("distance", [0.7, 1.5])
@pytest.mark.parametrize("pole", [None, (5, 0, 2)])
@pytest.mark.parametrize("hinge", [X, Z], ids=["in the usual plane", "across it"])
@pytest.mark.parametrize("count", [2, 6])
def test_an_animation_that_passes_through_straight_does_not_flip_the_result(
    count, hinge, pole, distance, weight
):
    limb = rope([1] * count)
    poses = np.tile(limb.rest, (len(ALONG), 1, 1))
    # A part of a swivel must change sides somewhere, if the elbow goes right round.
    widest = 6 if pole and weight < 1 else 40
    bends = [about(hinge, widest * (2 * t - 1) / (count - 1)) for t in ALONG]
    poses[:, 3:-1, 3:7] = np.array(bends)[:, None]
    solved = limb.solve(poses, target=distance * count * Y, pole=pole, weight=weight)
    assert_smooth(limb, solved.poses)


def test_a_knee_bent_a_little_backward_still_bends_forward(request):
    leg = named("leg", request)
    pose = leg.rest.copy()
    pose[leg.skeleton.index("LeftLowerLeg"), 3:7] = about(X, 2)
    knee = leg.points(leg.solve(pose, target=leg.rest_tip + 0.5 * Y).poses)[0, 1] - leg.origin
    assert knee[2] < -0.7
    assert abs(knee[0]) < 0.03


def test_a_pole_straight_behind_the_elbow_swivels_one_way_despite_noise():
    limb = rope([1, 1], rotations={"j0": about(Z, -45), "j1": about(Z, 90)})
    solved = limb.solve(target=Y, pole=[(-1, 0, 1e-6), (-1, 0, -1e-6)], weight=0.5)
    first, second = limb.points(solved.poses)
    assert first == pytest.approx(second, abs=1e-4)

import numpy as np
import pytest
from pose.reference import X, Y, Z, about, rotation_matrices, unit
from solve.limbs import degrees_between, named, norm, rope

import animkit as ak

SCALES = {
    "uniform": {"top": (0.01, 0.01, 0.01)},
    "sheared": {"top": (1, 3, 0.5), "base": (2, 1, 1)},
    "mirrored above": {"top": (-1, 2, 1)},
    "mirrored inside": {"j0": (-2, -2, -2), "j1": (1, 1, -1)},
    "stretched inside": {"j0": (1, 1.3, 1), "j1": (0.9, 1.1, 0.9)},
}


@pytest.fixture
def rng():
    return np.random.default_rng(3)


@pytest.mark.parametrize("start", ["rest", "animated"])
def test_every_reachable_target_is_met_and_bones_keep_their_lengths(limb, start, rng):
    poses = limb.rest if start == "rest" else limb.animated(rng, 10_000)
    before = limb.points(poses)
    targets = before[:, 0] + limb.reachable(rng, 10_000)
    solved = limb.solve(poses, target=targets)
    after = limb.points(solved.poses)

    misses = norm(after[:, -1] - targets)
    assert misses.max() < 1e-5 * limb.length
    assert solved.error == pytest.approx(misses, abs=1e-6 * limb.length)
    stretch = norm(np.diff(after, axis=1)) - norm(np.diff(before, axis=1))
    assert np.abs(stretch).max() < 1e-5 * limb.length


def test_only_the_rotations_above_the_effector_change(rng):
    skeleton = ak.builtin().skeleton
    poses = ak.sample(ak.builtin().clips["Run"], skeleton, rng.uniform(0, 0.5, 20), "local")
    solved = ak.solve_ik(skeleton, poses, end_effector="LeftHand", target=(-1, 4, -1)).poses
    _, joints, numbers = np.nonzero(solved != poses)
    assert {skeleton.names[joint] for joint in joints} == {"LeftUpperArm", "LeftLowerArm"}
    assert set(numbers) == {3, 4, 5, 6}


def test_a_target_out_of_reach_straightens_the_chain_toward_it(limb, rng):
    poses = limb.animated(rng, 200)
    roots = limb.points(poses)[:, 0]
    lines = unit(rng.normal(size=(200, 3)))
    solved = limb.solve(poses, target=roots + 3 * limb.length * lines)
    bones = np.diff(limb.points(solved.poses), axis=1)
    assert degrees_between(bones, lines[:, None]).max() < 0.01
    assert solved.error == pytest.approx(2 * limb.length, rel=1e-5)


@pytest.mark.parametrize("bones", [[2, 0.5], [0.5, 2], [0.25, 2, 0.25]])
def test_a_target_too_near_folds_the_chain_toward_it(bones, rng):
    limb = rope(bones)
    lines = unit(rng.normal(size=(100, 3)))
    solved = limb.solve(target=0.4 * lines)
    assert limb.points(solved.poses)[:, -1] == pytest.approx(1.5 * lines, abs=1e-5)


def test_full_reach_is_met_from_either_side():
    limb = rope([0.3, 0.4])
    full = np.float32(0.7)
    distances = [np.nextafter(full, np.float32(0)), full, np.nextafter(full, np.float32(1)), 5]
    tips = limb.points(limb.solve(target=np.outer(distances, X)).poses)[:, -1]
    assert np.abs(tips - 0.7 * X).max() < 1e-6


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.parametrize("axis", [X, -X, Y, -Y, Z, -Z, unit(np.array([1, -2, 3]))], ids=str)
def test_a_straight_chain_on_any_axis_meets_targets_on_its_own_line(axis, count):
    limb = rope([1] * count, axis)
    targets = np.outer(np.linspace(-count, count, 41), axis)
    assert norm(limb.points(limb.solve(target=targets).poses)[:, -1] - targets).max() < 1e-5


@pytest.mark.parametrize("count", [2, 5])
@pytest.mark.parametrize("scales", SCALES.values(), ids=SCALES)
@pytest.mark.parametrize("kind", ["Reach", "Transform"])
def test_scales_do_not_put_an_offset_effector_off_target(kind, scales, count, rng):
    limb = rope([1] * count, scales=scales)
    poses, others = limb.animated(rng, 300), limb.animated(rng, 300)
    others[:, :2] = poses[:, :2]  # the same ancestors, so that the targets can be reached
    others[:, -1] = poses[:, -1]
    offset = np.array([0.05, 0.1, 0, 1])
    roots = limb.points(poses)[:, 0]
    targets = roots + 0.7 * ((limb.matrices(others)[:, -1] @ offset)[:, :3] - roots)
    turn = {"rotation": rng.normal(size=(300, 4))} if kind == "Transform" else {}

    solved = limb.solve(poses, type=kind, target=targets, end_effector_offset=offset[:3], **turn)
    tips = (limb.matrices(solved.poses)[:, -1] @ offset)[:, :3]
    assert norm(tips - targets).max() < 1e-4 * limb.length


@pytest.mark.parametrize("bones", [[0, 1, 1], [1, 0, 1], [1, 1, 0], [1, 0, 0, 1, 1e-9, 1]], ids=str)
def test_bones_without_length_are_passed_over(bones, rng):
    limb = rope(bones)
    targets = limb.reachable(rng, 500)
    solved = limb.solve(target=targets, pole=(0, 0, 5))
    assert norm(limb.points(solved.poses)[:, -1] - targets).max() < 1e-5


def test_a_single_bone_points_at_the_target():
    limb = rope([2])
    solved = limb.solve(target=(3, 0, 4))
    assert limb.points(solved.poses)[0, -1] == pytest.approx([1.2, 0, 1.6], abs=1e-6)
    assert solved.error == pytest.approx([3])


@pytest.mark.parametrize("limb", [rope([0, 0]), rope([1, 1], scales={"top": (1, 0, 1)})])
def test_a_chain_that_cannot_reach_at_all_is_left_alone(limb):
    solved = limb.solve(target=(1, 1, 0))
    assert np.array_equal(solved.poses[0], limb.rest)
    assert solved.singular.all()


@pytest.mark.parametrize("count", [2, 3, 12])
def test_a_target_on_the_root_is_met_and_singular(count):
    limb = rope([1] * count)
    solved = limb.solve(target=(0, 0, 0), pole=[(0, 0, 0), (1, 0, 0)])
    assert norm(limb.points(solved.poses)[:, -1]).max() < 1e-5
    assert solved.singular.all()


def test_a_pole_in_line_with_the_target_is_singular_and_ignored():
    limb = rope([1, 1], X)
    targets = np.sqrt(2) * np.array([X, Y])
    solved = limb.solve(target=targets, pole=Y)
    points = limb.points(solved.poses)
    assert points[0, 1] == pytest.approx([0.70711, 0.70711, 0], abs=1e-5)
    assert points[:, 2] == pytest.approx(targets, abs=1e-6)
    assert solved.singular.tolist() == [False, True]
    assert points[1] == pytest.approx(limb.points(limb.solve(target=targets[1]).poses)[0])


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.parametrize("scales", [None, SCALES["mirrored above"], SCALES["sheared"]])
def test_the_middle_of_a_chain_bends_toward_the_pole(scales, count, rng):
    limb = rope([1] * count, scales=scales)
    space = limb.matrices(limb.rest)[0, 0, :3, :3]
    targets, poles = 0.9 * limb.reachable(rng, 300) / limb.length * count, rng.normal(size=(300, 3))
    targets = targets @ space.T
    solved = limb.solve(target=targets, pole=poles)
    middles = limb.points(solved.poses)[:, count // 2]
    off = degrees_between(np.cross(targets, middles), np.cross(targets, poles))
    assert off[~solved.singular].max() < 0.01
    assert solved.singular.sum() < 3


def test_weight_moves_the_tip_along_a_line_and_scales_the_swivel():
    limb = rope([1, 1], rotations={"j0": about(Z, -45), "j1": about(Z, 90)})  # the elbow is at +X
    weights = np.linspace(0, 1, 5)
    points = limb.points(limb.solve(target=Y, pole=Z, weight=weights).poses)
    assert points[:, 2] == pytest.approx(
        np.outer(np.sqrt(2) * (1 - weights) + weights, Y), abs=1e-6
    )
    assert np.degrees(np.arctan2(points[:, 1, 2], points[:, 1, 0])) == pytest.approx(
        90 * weights, abs=1e-4
    )


def test_a_bent_elbow_turns_only_about_its_own_hinge(rng):
    hinge = unit(np.array([1, 0, 2]))
    limb = rope([1, 1])
    pose = limb.rest.copy()
    pose[3, 3:7] = about(hinge, 40)
    solved = limb.solve(pose, target=limb.reachable(rng, 200), pole=(3, 1, 0))
    assert degrees_between(solved.poses[:, 3, 3:6], hinge).max() < 0.01


@pytest.mark.parametrize("degrees", [-5, 5])
@pytest.mark.parametrize("count", [2, 4])
def test_a_straightened_limb_bends_as_its_rest_pose_does(count, degrees):
    limb = rope([1] * count, rotations={"j1": about(Z, degrees)})
    straight = rope([1] * count).rest
    middle = limb.points(limb.solve(straight, target=0.7 * count * Y).poses)[0, count // 2]
    assert np.sign(middle[0]) == np.sign(degrees)
    assert middle[2] == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("name", "side"), [("leg", -1), ("arm", 1)])
def test_the_straight_mannequin_bends_knees_forward_and_elbows_back(name, side, request):
    limb = named(name, request)
    middle = limb.points(limb.solve(target=limb.rest_tip + 0.5 * Y).poses)[0, 1]
    assert middle[2] * side > 0.5
    assert middle[0] == pytest.approx(limb.origin[0])


def test_a_transform_puts_the_offset_frame_on_the_target(limb, rng):
    poses = limb.animated(rng, 300)
    offset, turn = limb.length * np.array([0.02, -0.05, 0.03]), about(X, 50)
    rotations = unit(rng.normal(size=(300, 4)))
    distance = (limb.nearest + limb.length) / 2
    targets = limb.points(poses)[:, 0] + distance * unit(rng.normal(size=(300, 3)))
    solved = limb.solve(
        poses,
        type="Transform",
        target=targets,
        rotation=rotations,
        end_effector_offset=[*offset, *turn],
    )
    hands = limb.matrices(solved.poses)[:, -1, :3]
    assert norm(hands @ [*offset, 1] - targets).max() < 1e-5 * limb.length
    reached = hands[..., :3] @ rotation_matrices(turn)
    assert np.abs(reached - rotation_matrices(rotations)).max() < 1e-5


def test_half_a_transform_goes_half_way_and_turns_half_as_far():
    limb = rope([1, 1])
    solved = limb.solve(type="Transform", target=X, rotation=about(Y, 80), weight=0.5)
    hand = limb.matrices(solved.poses)[0, -1]
    assert hand[:3, 3] == pytest.approx([0.5, 1, 0], abs=1e-6)
    assert hand[:3, :3] == pytest.approx(rotation_matrices(about(Y, 40)), abs=1e-6)

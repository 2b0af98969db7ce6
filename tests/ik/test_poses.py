"""Controls move limbs, toward goals that are given in the world."""

import numpy as np
import pytest
from ik.stage import (
    POINT,
    REST_HAND,
    SKELETON,
    aim,
    bearing,
    bits,
    facing,
    grab,
    hand,
    heading,
    part,
    yaw,
)
from pose.reference import unit

import animkit as ak

EXACT = {"smooth_time": 0}


def near(expected):
    return pytest.approx(expected, abs=1e-4)


@pytest.fixture
def walker(world, kit):
    """A mannequin's rig, in mid stride."""
    kit.register("Walk", id="builtin#Walk")
    rig = kit.attach_rig(world.spawn("Walker", ak.builtin().skeleton))
    rig.play("Walk")
    world.step(0.3)
    return rig


# The four types


def test_reach_puts_the_effector_on_the_target_and_keeps_the_bones_lengths(rig, hero):
    grab(rig)
    elbow = hero.joint("Elbow").position
    assert hand(hero) == near(POINT)
    assert hero.pose()[SKELETON.index("Hand"), :3, 3] == near(POINT)
    assert np.linalg.norm([elbow, np.subtract(POINT, elbow)], axis=1) == near([3, 4])


def test_transform_also_gives_the_effector_the_targets_rotation(world, rig, hero):
    grab(rig, type="Transform", target=part(world, POINT, yaw(70)))
    assert (hand(hero), heading(hero, "Hand")) == (near(POINT), near(70))


def test_rotation_turns_the_effector_and_leaves_it_in_place(world, rig, hero):
    grab(rig, type="Rotation", target=part(world, POINT, yaw(70)))
    assert (hand(hero), heading(hero, "Hand")) == (near(REST_HAND), near(70))


def test_look_at_faces_the_target_with_the_effector_alone_by_default(rig, hero):
    aim(rig, (3, 6, -12))
    assert facing(hero) == near(np.array([3, 4, -12]) / 13)
    assert facing(hero, "Neck") == near((0, 0, -1))


def test_look_at_spreads_the_turn_over_its_chain(rig, hero):
    aim(rig, bearing(60), chain_root="Neck")
    assert heading(hero) == near(60)
    assert 10 < heading(hero, "Neck") < 50


def test_an_inferred_chain_never_turns_the_skeletons_root(rig, hero):
    grab(rig, end_effector="Head", target=(1, 1, 0))
    assert hero.joint("Head").position == near((1, 1, 0))
    assert hand(hero) == REST_HAND


def test_only_the_chain_and_what_hangs_from_it_leave_the_clip(walker):
    before = walker.model.pose()
    grab(walker, end_effector="RightHand", target=(1, 4, -1))
    moved = np.array(walker.model.skeleton.names)[(walker.model.pose() != before).any(axis=(1, 2))]
    assert list(moved) == ["RightUpperArm", "RightLowerArm", "RightHand"]


def test_a_hand_stays_on_its_target_while_the_body_walks(world, walker):
    grab(walker, end_effector="RightHand", target=(1, 4, -1))
    for _ in range(30):
        world.step(1 / 30)
        assert walker.model.joint("RightHand").position == near((1, 4, -1))


# Weight


def test_a_reachs_weight_moves_the_goal_from_the_animated_effector_to_the_target(rig, hero):
    grab(rig, weight=0.25)
    assert hand(hero) == near((6, 1, 0))


def test_half_a_look_is_half_the_angle_and_none_is_the_bits_of_no_control(rig, hero):
    rest = bits(hero)
    handle = aim(rig, bearing(60), weight=0.5)
    assert heading(hero) == near(30)
    handle.set_weight(0)
    assert bits(hero) == rest
    handle.release()
    assert (bits(hero), rig.ik_handles) == (rest, {})


@pytest.mark.parametrize("kind", ["LookAt", "Reach", "Transform", "Rotation"])
def test_a_disabled_control_gives_the_same_bits_as_none(world, kit, walker, kind):
    twin = kit.attach_rig(world.spawn("Twin", walker.model.skeleton))
    for rig in (walker, twin):
        rig.stop("Walk", 0)
        rig.play("Walk")
    handle = grab(walker, type=kind, end_effector="RightHand", properties={"pole": (5, 0, 0)})
    world.step(0.2)
    assert bits(walker.model) != bits(twin.model)
    handle.control.enabled = False
    for _ in range(10):
        world.step(0.07)
        assert bits(walker.model) == bits(twin.model)


@pytest.mark.parametrize("kind", ["LookAt", "Reach", "Transform", "Rotation"])
def test_a_fade_from_zero_starts_with_no_pop_even_with_a_pole(world, kit, walker, kind):
    poses = [walker.model.pose()]
    options = {"end_effector": "RightHand", "target": part(world, (1.5, 4, -1), yaw(80))}
    grab(walker, type=kind, fade_in=1, properties={"pole": (5, 3, -2)}, **options)
    for _ in range(100):
        kit._step(0.01)
        poses.append(walker.model.pose())
    jumps = np.abs(np.diff(poses, axis=0)).max(axis=(1, 2, 3))
    whole = np.abs(poses[-1] - poses[0]).max()
    assert whole > 0.1
    assert jumps[0] < whole / 200
    assert jumps.max() < whole / 20


# Pole, offsets and priority


@pytest.mark.parametrize("side", [(0, 1, 0), (0, -1, 0), (0, 0, 1)])
def test_the_elbow_bends_toward_the_pole(rig, hero, side):
    grab(rig, target=(5, 0, 0), properties={"pole": side})
    assert hero.joint("Elbow").position == near(np.add((1.8, 0, 0), np.multiply(2.4, side)))


def test_a_pole_may_be_a_moving_node_or_a_joint(world, rig, hero):
    pole = part(world, (0, 0, 9))
    control = grab(rig, target=(5, 0, 0), properties={"pole": pole}).control
    pole.position = (0, -9, 0)
    assert hero.joint("Elbow").position == near((1.8, -2.4, 0))
    control.pole = hero.joint("Head")
    assert hero.joint("Elbow").position == near((1.8, 2.4, 0))


def test_a_pole_in_line_with_the_target_still_reaches_and_is_flagged(rig, hero):
    control = grab(rig, target=(5, 0, 0), properties={"pole": (0, 9, 0), **EXACT}).control
    assert not control.singular
    control.target.position = (0, 5, 0)
    assert (hand(hero), control.singular) == (near((0, 5, 0)), True)


def test_an_offset_is_in_the_targets_space(world, rig, hero):
    ball = part(world, POINT, yaw(90))
    grab(rig, type="Transform", target=ball, properties={"offset": (1, 0, 0, *yaw(-30))})
    assert (hand(hero), heading(hero, "Hand")) == (near((3, 4, -1)), near(60))


@pytest.mark.parametrize("kind", ["Reach", "Transform"])
def test_an_end_effector_offset_is_what_meets_the_target(rig, hero, kind):
    grab(rig, type=kind, properties={"end_effector_offset": (0, 0, -1)})
    assert hand(hero) + facing(hero, "Hand") == near(POINT)


def test_a_turned_end_effector_offset_aims_another_axis(rig, hero):
    aim(rig, bearing(60), properties={"end_effector_offset": (0, 0, 0, *yaw(45))})
    assert heading(hero) == near(15)


def test_a_higher_priority_is_solved_later_and_equals_go_in_order(rig, hero):
    first = grab(rig, "First", target=(0, 5, 0))
    grab(rig, "Second")
    assert hand(hero) == near(POINT)
    first.control.priority = 1
    assert hand(hero) == near((0, 5, 0))


def test_a_later_control_blends_from_an_earlier_ones_result(rig, hero):
    grab(rig, "Late", target=(3, 0, 4), weight=0.5)
    grab(rig, "Early", properties={"priority": -1})
    assert hand(hero) == near((3, 2, 2))


# The world's space


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 2, 2), (1, 2, 3), (-1, 1, 1)])
def test_a_moved_turned_and_scaled_model_reaches_the_same_point_of_the_world(rig, hero, scale):
    control = grab(rig, target=(12, 4, -3)).control
    hero.position, hero.rotation, hero.scale = (10, 1, 0), yaw(90), scale
    assert (hand(hero), control.error) == (near((12, 4, -3)), near(0))
    assert hero.pose()[SKELETON.index("Hand"), :3, 3] == near(np.divide((3, 3, 2), scale))


def test_looks_rotations_and_poles_are_in_the_world_too(world, rig, hero):
    hero.position, hero.rotation, hero.scale = (10, 0, 0), yaw(90), (2, 2, 2)
    aim(rig, (7, 8, -12))
    ball = part(world, (10, 0, -10), yaw(20))
    grab(rig, type="Transform", target=ball, properties={"pole": (15, 0, 0)})
    assert facing(hero) == near(np.array([-3, 4, -12]) / 13)
    assert (heading(hero, "Hand"), hero.joint("Elbow").position) == (
        near(20),
        near((14.8, 0, -3.6)),
    )


def test_a_model_of_no_size_keeps_a_finite_pose(rig, hero):
    control = grab(rig).control
    hero.scale = (0, 0, 0)
    assert np.isfinite(hero.pose()).all()
    assert np.isnan(control.error)  # it cannot act


# Targets that move


def test_without_smoothing_the_hand_is_on_a_moving_node_with_no_step(world, rig, hero):
    ball = part(world, POINT)
    grab(rig, target=ball, properties=EXACT)
    for angle in np.linspace(0, 6, 13):
        ball.position = (4 * np.cos(angle), 4 * np.sin(angle), 2)
        assert hand(hero) == near(ball.position)


def test_a_target_on_a_smooth_path_gives_a_smooth_elbow(world, rig, hero):
    handle = grab(rig, target=(5, 2, 0), properties={"pole": (0, -9, 0)})
    elbows = []
    for angle in np.linspace(0, 2 * np.pi, 200):
        handle.set_target((5, 2 * np.cos(angle), 2 * np.sin(angle)))
        world.step(1 / 60)
        elbows.append(hero.joint("Elbow").position)
    assert np.ptp(elbows, axis=0).max() > 1
    assert np.linalg.norm(np.diff(elbows, axis=0), axis=1).max() < 0.1


def test_a_look_follows_another_models_animated_joint(world, rig, hero, walker):
    walker.model.position, walker.model.rotation = (4, 0, -6), yaw(120)
    foot = walker.model.joint("LeftFoot")
    aim(rig, foot, properties=EXACT)
    for _ in range(10):
        world.step(0.1)
        assert facing(hero) == near(unit(np.subtract(foot.position, (0, 2, 0))))


def test_two_models_that_reach_for_each_other_read_the_joints_before_ik(world, kit, rig, hero):
    rival = world.spawn("Rival", SKELETON)
    rival.position, rival.rotation = (10, 4, 0), yaw(180)
    grab(rig, target=rival.joint("Hand"))
    grab(kit.attach_rig(rival), target=hero.joint("Hand"))
    for _ in range(3):
        assert (hand(hero), hand(rival)) == (near(POINT), near(REST_HAND))
        world.step(0.1)
    together = world.poses(SKELETON, models=[rival, hero])
    assert [pose.tobytes() for pose in together] == [bits(rival), bits(hero)]


@pytest.mark.parametrize("is_joint", [False, True])
def test_a_destroyed_target_frees_the_limb(world, rig, hero, is_joint):
    rest, rival = bits(hero), world.spawn("Rival", SKELETON)
    rival.position = POINT
    handle = grab(rig, target=rival.joint("Root") if is_joint else rival)
    world.step(0.1)
    assert hand(hero) == near(POINT)
    rival.destroy()
    assert (bits(hero), handle.control.target, handle.alive) == (rest, None, True)


# Error


def test_an_unreachable_target_straightens_the_arm_and_reports_the_gap_in_the_world(rig, hero):
    control = grab(rig, target=(0, 20, 0)).control
    assert (hand(hero), control.error) == (near((0, 7, 0)), near(13))
    hero.scale = (2, 2, 2)
    assert control.error == near(6)


def test_error_is_measured_to_the_target_whatever_the_weight(rig):
    reach, look = grab(rig, weight=0.5), aim(rig, bearing(60), weight=0.25)
    assert (reach.control.error, look.control.error) == (near(8**0.5), near(np.radians(45)))
    reach.set_weight(0)
    assert reach.control.error == near(32**0.5)


def test_error_is_that_of_the_finished_pose(rig):
    overruled = grab(rig, "First", target=(3, 4, 2))
    grab(rig, "Second")
    assert overruled.control.error == near(2)


# Controls as nodes


def test_a_control_made_by_hand_acts_only_while_it_is_under_a_controller(world, hero):
    control = world.create("IKControl")
    assert (control.type, control.weight, control.enabled) == ("Transform", 1, True)
    control.end_effector, control.target = "Hand", POINT
    control.parent = hero.find("Humanoid")
    assert hand(hero) == near(POINT)
    control.parent = hero
    assert hand(hero) == REST_HAND


def test_a_clone_keeps_the_controls_as_they_stood_and_has_no_handles(world, kit, rig, hero):
    handle = grab(rig, target=part(world, POINT), fade_in=0.2)
    world.step(0.1)
    clone = hero.clone()
    assert bits(clone) == bits(hero)
    world.step(0.1)
    handle.release()
    assert (hand(clone), kit.attach_rig(clone).ik_handles) == (near((5, 2, 0)), {})


def test_a_clone_aims_at_its_own_copy_of_what_was_inside_the_model(world, rig, hero):
    sword = part(world, POINT)
    sword.parent = hero
    grab(rig, target=sword, properties={"pole": hero.joint("Head")})
    clone = hero.clone()
    control = clone.find("CKIK_Grab", recursive=True)
    assert (control.target, control.pole) == (clone.find("Ball"), clone.joint("Head"))

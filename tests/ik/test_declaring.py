"""What ``rig.ik`` builds, and the helper part that a point rides on."""

import math

import numpy as np
import pytest
from ik.stage import POINT, REST_HAND, SKELETON, bits, census, grab, hand, part, yaw

import animkit as ak


def test_a_control_is_named_for_its_handle_and_lives_under_the_humanoid(rig, hero):
    handle = rig.ik("Aim")
    assert (handle.control.class_name, handle.control.name) == ("IKControl", "CKIK_Aim")
    assert handle.control.parent == hero.find("Humanoid")
    assert (handle.name, handle.model, rig.ik_handles) == ("Aim", hero, {"Aim": handle})


def test_without_a_humanoid_it_lives_under_the_controller_that_owns_the_animator(world, kit):
    rig = kit.attach_rig(world.spawn("Crane", SKELETON, controller="AnimationController"))
    parent = grab(rig).control.parent
    assert (parent, parent.class_name) == (rig.animator.parent, "AnimationController")
    assert hand(rig.model) == pytest.approx(POINT, abs=1e-5)


def test_a_humanoid_is_preferred_to_an_animation_controller(world, kit):
    model = world.spawn("Both", SKELETON, controller="AnimationController")
    humanoid = world.create("Humanoid", parent=model)
    assert grab(kit.attach_rig(model)).control.parent == humanoid


@pytest.mark.parametrize("controller", [None, "AnimationController"])
def test_it_is_an_error_without_a_humanoid_or_a_controller_with_an_animator(controller):
    with ak.World(role="client") as world:
        crate = world.spawn("Crate", SKELETON, controller=controller, animator=False)
        rig = ak.Kit(world).attach_rig(crate)
        before = world.state_hash()
        with pytest.raises(ak.StateError, match="Crate has no Humanoid"):
            grab(rig)
        assert world.state_hash() == before


def test_a_control_under_a_humanoid_acts_once_the_animator_arrives():
    with ak.World(role="client") as world:
        hero = world.spawn("Hero", SKELETON, animator=False)
        grab(ak.Kit(world).attach_rig(hero))
        assert hand(hero) == REST_HAND
        world.create("Animator", parent=hero.find("Humanoid"))
        assert hand(hero) == pytest.approx(POINT, abs=1e-5)


def test_a_control_does_not_wait_for_the_workspace(world, kit):
    rig = kit.attach_rig(world.spawn("Preview", SKELETON, in_workspace=False))
    assert grab(rig).helper.parent == world.workspace
    assert rig.queued == []


@pytest.mark.parametrize(
    ("friendly", "raw"),
    [("LookAt",) * 2, ("Reach", "Position"), ("Transform",) * 2, ("Rotation",) * 2],
)
def test_friendly_type_names_map_onto_the_controls_types(rig, friendly, raw):
    assert rig.ik("Any", type=friendly).control.type == raw


def test_the_defaults_are_a_look_at_that_reaches_weight_one_in_a_quarter_second(world, rig):
    control = rig.ik("Aim").control
    assert (control.type, control.weight, control.enabled) == ("LookAt", 0, True)
    assert (control.target, control.pole, control.chain_root, control.end_effector) == (None,) * 4
    assert (control.smooth_time, control.priority) == (0.05, 0)
    world.step(0.1)
    assert control.weight == pytest.approx(0.352)  # smoothstep(0.4)
    world.step(0.2)
    assert control.weight == 1


def test_joints_may_be_given_by_name_or_as_joints(rig, hero):
    control = grab(rig, chain_root="Shoulder", end_effector=hero.joint("Hand")).control
    assert (control.chain_root, control.end_effector) == ("Shoulder", "Hand")


def test_an_inferred_chain_leaves_chain_root_unset(rig):
    assert grab(rig).control.chain_root is None


@pytest.mark.parametrize(
    "options",
    [{"target": None}, {"end_effector": None}, {"chain_root": "Neck"}],
    ids=["no target", "no effector", "a root that is no ancestor"],
)
def test_an_incomplete_control_is_valid_and_moves_nothing(world, rig, hero, options):
    rest = bits(hero)
    handle = grab(rig, **options)
    world.step(0.5)
    assert (handle.alive, bits(hero)) == (True, rest)
    assert math.isnan(handle.control.error)


def test_a_target_may_follow_later(rig, hero):
    grab(rig, target=None).set_target(POINT)
    assert hand(hero) == pytest.approx(POINT, abs=1e-5)


def test_a_model_without_a_skeleton_still_has_handles_that_fade(world, kit):
    handle = grab(kit.attach_rig(world.spawn("Ghost")), fade_in=0.2)
    world.step(0.1)
    assert handle.control.weight == 0.5
    assert math.isnan(handle.control.error)


# Raw properties


def test_raw_properties_reach_the_control(world, rig):
    raw = {
        "smooth_time": 0.15,
        "offset": (1, 2, 3),
        "end_effector_offset": (0, 1, 0, 0, 0, 0, 1),
        "pole": part(world, (0, 9, 0)),
        "priority": 2,
    }
    control = grab(rig, properties=raw).control
    assert {name: control.get(name) for name in raw} == raw


def test_raw_properties_are_applied_after_the_options(rig):
    raw = {"type": "Rotation", "end_effector": "Head", "weight": 0.25, "enabled": False}
    control = grab(rig, properties=raw).control
    assert {name: control.get(name) for name in raw} == raw


def test_the_fade_in_overwrites_a_raw_weight(world, rig):
    control = grab(rig, fade_in=0.2, properties={"weight": 0.9}).control
    assert control.weight == 0.9
    world.step(0.1)
    assert control.weight == 0.5


def test_writing_to_the_raw_control_changes_the_pose(rig, hero):
    grab(rig).control.weight = 0.5
    assert hand(hero) == pytest.approx((5, 2, 0), abs=1e-5)


# The helper part


def test_a_point_rides_on_a_small_invisible_anchored_part_in_the_workspace(world, rig):
    handle = grab(rig)
    helper = world.workspace.find("CKIKTarget_Grab")
    assert helper == handle.helper == handle.control.target
    assert (helper.class_name, helper.position, helper.rotation) == ("Part", POINT, (0, 0, 0, 1))
    assert (helper.size, helper.transparency, helper.anchored) == ((0.2, 0.2, 0.2), 1, True)
    assert (helper.can_collide, helper.can_query) == (False, False)


def test_a_node_or_a_joint_needs_no_helper(world, rig, hero):
    for target in (part(world, POINT), hero.joint("Head")):
        handle = grab(rig, target=target)
        assert (handle.control.target, handle.helper) == (target, None)
        assert world.workspace.find("CKIKTarget_Grab") is None


@pytest.mark.parametrize("point", [(1, 5, 2), [1, 5, 2], np.float32([1, 5, 2])], ids=type)
def test_set_target_moves_the_same_helper(world, rig, point):
    handle = grab(rig)
    helper, before = handle.helper, census(world)
    handle.set_target(point)
    assert (handle.control.target, helper.position, census(world)) == (helper, (1, 5, 2), before)


def test_a_point_after_a_node_makes_an_unturned_helper_and_leaves_the_node(world, rig):
    ball = part(world, (1, 1, 1), yaw(40))
    handle = grab(rig, target=ball)
    handle.set_target(POINT)
    assert (handle.control.target.name, handle.helper.rotation) == ("CKIKTarget_Grab", (0, 0, 0, 1))
    assert ball.position == (1, 1, 1)


def test_any_other_kind_of_target_destroys_the_helper(world, rig, hero):
    handle = grab(rig)
    for target in (part(world, POINT), hero.joint("Head"), None):
        handle.set_target(POINT)
        helper = handle.helper
        handle.set_target(target)
        assert (handle.control.target, handle.helper, helper.alive) == (target, None, False)


def test_aiming_at_its_own_helper_keeps_it(rig):
    handle = grab(rig)
    handle.set_target(handle.helper)
    assert handle.control.target.position == POINT


def test_a_destroyed_helper_frees_the_limb_until_the_next_point(rig, hero):
    handle = grab(rig)
    handle.helper.destroy()
    assert (handle.alive, handle.control.target, hand(hero)) == (True, None, REST_HAND)
    handle.set_target((0, 5, 0))
    assert handle.helper.name == "CKIKTarget_Grab"
    assert hand(hero) == pytest.approx((0, 5, 0), abs=1e-5)


def test_two_rigs_that_use_one_name_have_their_own_helpers(world, kit, rig):
    ours, theirs = grab(rig), grab(kit.attach_rig(world.spawn("Rival", SKELETON)))
    ours.set_target((0, 5, 0))
    ours.release()
    assert theirs.helper.position == POINT


# Re-declaring


def test_redeclaring_a_name_releases_the_old_control_at_once(world, rig):
    old = grab(rig)
    control, helper, before = old.control, old.helper, census(world)
    new = grab(rig, target=(0, 5, 0))
    assert (old.alive, control.alive, helper.alive) == (False, False, False)
    assert (rig.ik_handles, census(world)) == ({"Grab": new}, before)


def test_a_release_under_way_does_not_take_the_successor_with_it(world, rig):
    grab(rig).release(0.2)
    new = grab(rig, fade_in=0.4)
    assert new.control.weight == 0
    world.step(1)
    assert (new.alive, new.control.weight, new.helper.position) == (True, 1, POINT)


def test_an_old_handle_never_touches_its_successor(world, rig):
    old = grab(rig)
    new = grab(rig)
    before = world.state_hash()
    old.set_weight(0.5, 0.2)
    old.set_target((0, 5, 0))
    old.release(0.2)
    old.release()
    assert (world.state_hash(), new.alive, old == new) == (before, True, False)


def test_an_old_handle_still_says_what_it_was(rig):
    old = grab(rig, fade_in=1)
    old.release()
    assert (old.name, old.control.name, old.helper) == ("Grab", "CKIK_Grab", None)
    assert (old.is_fading, old.is_releasing, old.weight_target) == (False, False, 0)
    assert repr(old) == "<IkHandle 'Grab', released>"


def test_a_name_declared_again_at_its_own_helper_keeps_the_target(rig):
    old = rig.ik("Grab", type="Reach", end_effector="Hand", target=(1, 3.5, -1))
    new = rig.ik("Grab", type="Reach", end_effector="Hand", target=old.control.target)
    assert new.control.target is new.helper
    assert new.helper.position == (1, 3.5, -1)

"""Every way for a control to end, and that none leaves anything behind."""

from types import SimpleNamespace

import pytest
from ik.stage import POINT, SKELETON, TICK, bits, census, grab, part

import animkit as ak


def test_release_fades_to_zero_and_then_destroys_the_control_and_helper(world, rig, hero, heard):
    handle = grab(rig)
    control, helper = handle.control, handle.helper
    handle.release(0.2)
    world.step(0.1)
    assert (control.weight, helper.alive, handle.is_releasing, heard) == (0.5, True, True, [])
    assert rig.ik_handles == {"Grab": handle}
    world.step(0.1)
    assert (handle.alive, control.alive, helper.alive, rig.ik_handles) == (False, False, False, {})
    assert heard == [("IK.Faded", hero, "Grab", 0), ("IK.Released", hero, "Grab")]


@pytest.mark.parametrize("fade", [None, 0])
def test_release_without_a_fade_destroys_them_at_once(rig, hero, heard, fade):
    handle = grab(rig)
    control, helper = handle.control, handle.helper
    handle.release(fade)
    handle.release(fade)
    assert (control.alive, helper.alive, heard) == (False, False, [("IK.Released", hero, "Grab")])


def test_release_leaves_a_target_that_is_not_its_own(world, rig):
    ball = part(world, POINT)
    grab(rig, target=ball).release()
    assert ball.alive


def test_set_weight_during_a_release_replaces_the_fade_and_inherits_its_cleanup(world, rig, heard):
    handle = grab(rig)
    helper = handle.helper
    handle.release(0.2)
    world.step(0.1)
    handle.set_weight(1, 0.4)
    world.step(0.2)
    assert (handle.control.weight, handle.is_releasing) == (pytest.approx(0.75), True)
    world.step(0.2)
    assert (handle.control.alive, helper.alive) == (False, False)
    assert [message[2:] for message in heard] == [("Grab", 1), ("Grab",)]


def test_a_snap_during_a_release_cleans_up_at_once(rig):
    handle = grab(rig)
    handle.release(1)
    handle.set_weight(1)
    assert not handle.control.alive


def test_a_second_release_retimes_the_first(world, rig):
    handle = grab(rig)
    handle.release(0.2)
    world.step(0.1)
    handle.release(1)
    world.step(0.5)
    assert handle.control.weight == 0.25


def test_a_release_handler_may_declare_the_name_again(world, rig):
    world.bus.subscribe("IK.Released", lambda topic, model, name: grab(rig, name, weight=0.5))
    grab(rig).release(0.1)
    world.step(0.1)
    assert rig.ik_handles["Grab"].control.weight == 0.5


def test_destroying_the_kit_mid_release_runs_the_pending_cleanups_at_once(world, kit, rig):
    handle = grab(rig)
    handle.release(5)
    gone, job = [], kit.loop_handle
    handle.control.on_destroying(lambda: gone.append("control"))
    handle.helper.on_destroying(lambda: gone.append("helper"))
    kit.destroy()
    assert (sorted(gone), job.alive, kit.loop_handle) == (["control", "helper"], False, None)


def test_a_destroyed_rig_has_no_handles_and_refuses_new_ones(rig):
    handle = grab(rig)
    rig.destroy()
    assert (handle.alive, rig.ik_handles) == (False, {})
    with pytest.raises(ak.DestroyedError):
        grab(rig)


def test_a_player_that_leaves_the_game_takes_its_controls_and_helpers(world, kit):
    player = world.spawn("Player", SKELETON, player=True)
    before = census(world)
    grab(kit.attach_rig(player), fade_in=1)
    player.parent = None
    assert census(world) == before


def inherit(scene):
    scene.handle.release(0.2)
    scene.handle.set_weight(1, 0.3)
    scene.world.step(0.4)


def lose_helper_then_release(scene):
    scene.handle.helper.destroy()
    scene.handle.release()


def remake_helper_then_release(scene):
    scene.handle.helper.destroy()
    scene.handle.set_target(POINT)
    scene.handle.release()


def move_out_then_release(scene):
    scene.handle.control.parent = scene.world.storage
    scene.handle.helper.parent = None
    scene.handle.release()


def destroy_helper_that_holds_the_control(scene):
    scene.handle.control.parent = scene.handle.helper
    scene.handle.helper.destroy()


def destroy_control_that_holds_the_helper(scene):
    scene.handle.helper.parent = scene.handle.control
    scene.handle.control.destroy()


def release_with_a_crowded_helper(scene):
    for _ in range(200):
        scene.world.create("Part", parent=scene.handle.helper).on_destroying(lambda: None)
    scene.handle.release(0.1)
    scene.world.step(0.2)


HANDLE_ENDINGS = {
    "release": lambda scene: scene.handle.release(),
    "faded release": lambda scene: (scene.handle.release(0.2), scene.world.step(0.3)),
    "redeclared": lambda scene: grab(scene.rig).release(),
    "control destroyed": lambda scene: scene.handle.control.destroy(),
    "inherited": inherit,
    "helper destroyed": lose_helper_then_release,
    "helper remade": remake_helper_then_release,
    "moved out": move_out_then_release,
    "control under helper": destroy_helper_that_holds_the_control,
    "helper under control": destroy_control_that_holds_the_helper,
    "crowded helper": release_with_a_crowded_helper,
}
OWNER_ENDINGS = {
    "rig": lambda scene: scene.rig.destroy(),
    "kit": lambda scene: scene.kit.destroy(),
    "humanoid": lambda scene: scene.rig.model.find("Humanoid").destroy(),
    "model": lambda scene: scene.rig.model.destroy(),
}
STATES = {
    "steady": lambda handle: handle.set_weight(1),
    "disabled": lambda handle: handle.set_weight(0),
    "fading": lambda handle: handle.set_weight(0.5, 2),
    "releasing": lambda handle: handle.release(2),
}


def scene_in(world, kit, rig, state):
    handle = grab(rig)
    STATES[state](handle)
    world.step(TICK)
    return SimpleNamespace(world=world, kit=kit, rig=rig, handle=handle)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("ending", HANDLE_ENDINGS)
def test_a_handles_end_leaves_counts_scheduler_and_pose_as_they_began(
    world, kit, rig, hero, state, ending
):
    before = census(world), bits(hero)
    scene = scene_in(world, kit, rig, state)
    HANDLE_ENDINGS[ending](scene)
    assert (census(world), bits(hero)) == before
    assert (scene.handle.alive, rig.ik_handles, kit.loop_handle) == (False, {}, None)


@pytest.mark.parametrize("state", STATES)
@pytest.mark.parametrize("ending", OWNER_ENDINGS)
def test_a_teardown_leaves_what_it_would_have_left_without_the_control(state, ending):
    def left(with_control):
        with ak.World() as world:
            kit = ak.Kit(world)
            rig = kit.attach_rig(world.spawn("Hero", SKELETON))
            scene = scene_in(world, kit, rig, state) if with_control else None
            OWNER_ENDINGS[ending](SimpleNamespace(kit=kit, rig=rig))
            if scene:
                scene.handle.set_weight(1, 1)
                scene.handle.set_target(POINT)
            return census(world)

    assert left(with_control=True) == left(with_control=False)

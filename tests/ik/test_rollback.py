"""Snapshots hold controls, their fades, their pending cleanups and their springs."""

import pytest
from ik.stage import POINT, TICK, bits, census, grab

import animkit as ak


def future(world, hero):
    frames = []
    for _ in range(20):
        world.step(1 / 50)
        frames.append((world.state_hash(), bits(hero), census(world)))
    return frames


@pytest.mark.parametrize(
    "start",
    [
        lambda handle: handle.set_weight(0, 0.3),
        lambda handle: handle.release(0.3),
        lambda handle: (handle.release(0.1), handle.set_weight(0.5, 0.3)),
        lambda handle: handle.set_target((0, 5, 1)),
    ],
    ids=["fade", "release", "inherited cleanup", "spring"],
)
def test_a_snapshot_taken_midway_replays_the_same_future(world, rig, hero, heard, start):
    start(grab(rig))
    world.step(0.05)
    snapshot = world.snapshot()
    first = future(world, hero), heard.copy()
    assert len({pose for _, pose, _ in first[0]}) > 2
    heard.clear()
    world.restore(snapshot)
    assert (future(world, hero), heard) == first


def test_a_restore_brings_back_a_released_handle_with_its_helper_and_job(world, kit, rig):
    handle = grab(rig)
    handle.release(0.2)
    world.step(0.1)
    helper, job, snapshot = handle.helper, kit.loop_handle, world.snapshot()
    kit.destroy()
    world.restore(snapshot)
    assert (handle.is_releasing, handle.control.weight, helper.position) == (True, 0.5, POINT)
    assert (rig.ik_handles, kit.loop_handle) == ({"Grab": handle}, job)


def test_a_handle_made_after_the_snapshot_goes_stale(world, rig):
    snapshot, before = world.snapshot(), census(world)
    stale = grab(rig, fade_in=1)
    world.restore(snapshot)
    assert (stale.alive, census(world)) == (False, before)
    fresh = grab(rig)
    stale.release()
    assert fresh.alive


def test_a_restore_rewinds_fades_that_are_stepped_by_hand(world, hero):
    kit = ak.Kit(world, skip_loop=True)
    control = grab(kit.attach_rig(hero), fade_in=1).control
    kit._step(0.25)
    snapshot = world.snapshot()
    kit._step(5)
    world.restore(snapshot)
    kit._step(0.25)
    assert control.weight == 0.5


def test_asking_for_poses_and_errors_changes_no_state(world, rig, hero):
    handle = grab(rig, fade_in=0.2)
    handle.set_target(hero.joint("Head"))
    world.step(TICK)
    before = world.state_hash()
    assert handle.control.error > 0
    hero.pose()
    assert world.state_hash() == before

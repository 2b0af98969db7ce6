"""The job that advances fades, and the events that tell of their ends."""

import numpy as np
import pytest
from ik.stage import SKELETON, TICK, grab, smoothstep

import animkit as ak


def test_an_idle_kit_has_no_scheduler_work_and_no_loop_handle(world, kit, rig):
    grab(rig)
    assert (world.scheduler.job_count, kit.loop_handle) == (0, None)


def test_the_first_fade_starts_a_low_priority_job_at_thirty_hertz(world, kit, rig):
    grab(rig, fade_in=0.2)
    job = kit.loop_handle
    assert (job.alive, job.interval, job.priority) == (True, pytest.approx(TICK), "Low")
    assert world.scheduler.job_count == 1


def test_the_scheduler_runs_before_tracks_that_are_due_at_the_same_moment(world, kit, rig):
    world.assets["tap"] = ak.Clip("Tap", {}, length=1, markers=[ak.Marker(0.2, "Hit")])
    kit.register("Tap", id="tap", markers=["Hit"])
    topics = []
    world.bus.subscribe("*", lambda topic, *_: topics.append(topic))
    grab(rig, fade_in=0.2)
    rig.play("Tap")
    world.step(0.5)
    assert topics == ["IK.Faded", "Anim.Marker"]


def test_all_rigs_share_one_job_which_ends_on_the_tick_that_finishes_the_last_fade(world, kit, rig):
    grab(rig, fade_in=0.1)
    job = kit.loop_handle
    grab(kit.attach_rig(world.spawn("Rival", SKELETON)), fade_in=0.2)
    assert (world.scheduler.job_count, world.live_counts()["fades"]) == (1, 2)
    world.step(5 * TICK)
    assert (kit.loop_handle, world.live_counts()["fades"]) == (job, 1)
    world.step(TICK)
    assert (kit.loop_handle, job.alive, world.scheduler.job_count) == (None, False, 0)


def test_a_later_fade_starts_a_new_job(world, kit, rig):
    handle = grab(rig, fade_in=0.1)
    first = kit.loop_handle
    world.step(1)
    handle.set_weight(0, 0.2)
    assert (first.alive, kit.loop_handle.alive) == (False, True)


def test_each_kit_has_its_own_job(world, kit, rig):
    other = ak.Kit(world)
    grab(rig, fade_in=1)
    theirs = grab(other.attach_rig(world.spawn("Rival", SKELETON)), fade_in=1)
    assert world.scheduler.job_count == 2
    kit.destroy()
    world.step(0.5)
    assert (world.scheduler.job_count, theirs.control.weight) == (1, 0.5)


def test_weights_hold_between_ticks_which_fall_on_the_worlds_thirtieths(world, rig):
    world.step(0.01)
    control = grab(rig, fade_in=0.25).control
    for millisecond in range(11, 300):
        world.step(0.001)
        last_tick = millisecond * 30 // 1000 / 30
        assert control.weight == pytest.approx(smoothstep((last_tick - 0.01) / 0.25))


def test_a_fade_shorter_than_a_tick_lands_on_the_next_one(world, rig):
    handle = grab(rig, fade_in=0.001)
    world.step(1 / 60)
    assert handle.control.weight == 0
    world.step(1 / 60)
    assert (handle.control.weight, handle.is_fading) == (1, False)


def test_one_long_step_equals_many_short_ones():
    def run(steps):
        with ak.World() as world:
            rig = ak.Kit(world).attach_rig(world.spawn("Hero", SKELETON))
            trace = world.record()
            grab(rig, "Slow", fade_in=2)
            grab(rig, "Quick", fade_in=0.25)
            grab(rig, "Gone").release(0.5)
            for _ in range(steps):
                world.step(1 / steps)
            events = [(event.time, event.topic, event.name) for event in trace.events]
            return events, world.state_hash(), rig.model.pose().tobytes()

    assert run(1) == run(24) == run(144)
    assert run(1)[0] == [
        (pytest.approx(8 / 30), "IK.Faded", "Quick"),
        (0.5, "IK.Faded", "Gone"),
        (0.5, "IK.Released", "Gone"),
    ]


# Stepping by hand


def test_skip_loop_never_starts_the_stepper(world, hero):
    kit = ak.Kit(world, skip_loop=True)
    control = grab(kit.attach_rig(hero), fade_in=0.2).control
    assert (kit.loop_handle, world.scheduler.job_count) == (None, 0)
    world.step(1)
    assert control.weight == 0


@pytest.mark.parametrize("skip_loop", [True, False])
def test_step_advances_fades_by_exactly_what_it_is_given_and_nothing_else(world, hero, skip_loop):
    kit = ak.Kit(world, skip_loop=skip_loop)
    control = grab(kit.attach_rig(hero), fade_in=1).control
    bystander = grab(ak.Kit(world).attach_rig(world.spawn("Rival", SKELETON)), fade_in=1).control
    for elapsed in np.arange(1, 12) * 0.007:
        kit._step(0.007)
        assert control.weight == pytest.approx(smoothstep(elapsed))
    assert (world.time, bystander.weight) == (0, 0)


@pytest.mark.parametrize("skip_loop", [True, False])
def test_step_completes_fades_and_releases(world, hero, heard, skip_loop):
    kit = ak.Kit(world, skip_loop=skip_loop)
    handle = grab(kit.attach_rig(hero))
    handle.release(0.25)
    kit._step(0.25)
    assert (handle.alive, kit.loop_handle) == (False, None)
    assert heard == [("IK.Faded", hero, "Grab", 0), ("IK.Released", hero, "Grab")]


# Completions


def test_a_completed_fade_is_published_once_with_its_weight(world, rig, hero, heard):
    grab(rig, weight=0.5, fade_in=0.2)
    world.run(1)
    assert heard == [("IK.Faded", hero, "Grab", 0.5)]


def test_a_replaced_fade_and_a_snap_publish_no_completion(world, rig, heard):
    grab(rig, fade_in=0.2).set_weight(0.5)
    world.run(1)
    assert heard == []


def test_completions_run_after_the_whole_ticks_writes(world, rig):
    handles = [grab(rig, name, fade_in=fade) for name, fade in [("A", 0.2), ("B", 0.4), ("C", 0.2)]]
    seen = []
    world.bus.subscribe("IK.Faded", lambda *_: seen.append([h.control.weight for h in handles]))
    world.step(0.2)
    assert seen == [[1, 0.5, 1]] * 2


def test_a_completion_that_starts_a_new_fade_keeps_the_stepper_going(world, kit, rig):
    handle = grab(rig, fade_in=0.2)
    world.bus.subscribe("IK.Faded", lambda *message: handle.set_weight(1 - message[-1], 0.2))
    weights = []
    for _ in range(6):
        world.step(0.1)
        weights.append(handle.control.weight)
        assert kit.loop_handle.alive
    assert weights == [0.5, 1, 0.5, 0, 0.5, 1]


def test_a_completion_that_fails_does_not_stop_the_others(world, kit, rig):
    names = []

    def fail_on_a(topic, model, name, weight):
        names.append(name)
        if name == "A":
            raise RuntimeError("no luck")

    world.bus.subscribe("IK.Faded", fail_on_a)
    for name in "AB":
        grab(rig, name).release(0.1)
    with pytest.raises(RuntimeError, match="no luck"):
        world.step(0.1)
    assert (names, rig.ik_handles, kit.loop_handle) == (["A", "B"], {}, None)


def test_a_completion_may_destroy_the_kit(world, kit, rig, heard):
    for name, fade in [("A", 0.1), ("B", 0.1), ("C", 1)]:
        grab(rig, name, fade_in=fade)
    world.bus.subscribe("IK.Faded", lambda *_: kit.destroy())
    world.step(0.1)
    assert ([message[2] for message in heard], world.scheduler.job_count) == (["A"], 0)

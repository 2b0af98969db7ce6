"""What a Trace holds of IK."""

from math import nan

import numpy as np
import pytest
from ik.stage import SKELETON, grab, smoothstep
from numpy.testing import assert_allclose

import animkit as ak


def test_a_trace_has_weight_switch_and_error_and_nan_while_there_is_no_control(world, rig, hero):
    trace = world.record()
    handle = grab(rig, fade_in=0.2)
    world.run(0.2, rate=10)
    handle.set_weight(0, 0.2)
    world.run(0.2, rate=10)
    handle.release()
    world.step(0.1)
    weights = np.array([nan, 0.5, 1, 0.5, 0, nan])
    assert_allclose(trace.ik_weight("Hero", "Grab"), weights)
    assert_allclose(trace.ik_enabled(hero, "Grab"), [nan, 1, 1, 1, 0, nan])
    assert_allclose(trace.ik_error("Hero", "Grab"), 32**0.5 * (1 - weights), atol=1e-5)


def test_a_trace_at_sixty_hertz_shows_the_staircase(world, rig):
    grab(rig, fade_in=0.5)
    trace = world.record()
    world.run(0.5, rate=60)
    assert_allclose(trace.ik_weight("Hero", "Grab"), smoothstep(np.arange(31) // 2 / 15))


def test_a_trace_samples_after_each_step_by_hand(world, hero):
    kit = ak.Kit(world, skip_loop=True)
    grab(kit.attach_rig(hero), fade_in=1)
    trace = world.record()
    for _ in range(4):
        kit._step(0.25)
    assert_allclose(trace.times, [0, 0.25, 0.5, 0.75, 1])
    assert_allclose(trace.ik_weight("Hero", "Grab"), smoothstep(trace.times))
    assert [(event.time, event.topic) for event in trace.events] == [(1, "IK.Faded")]


def test_a_curve_belongs_to_one_models_name_across_redeclarations(world, kit, rig):
    grab(rig, weight=0.25)
    grab(kit.attach_rig(world.spawn("Rival", SKELETON)))
    trace = world.record()
    grab(rig, weight=0.75)
    world.step(0.1)
    assert list(trace.ik_weight("Hero", "Grab")) == [0.25, 0.75]
    assert list(trace.ik_weight("Rival", "Grab")) == [1, 1]


def test_an_unknown_name_offers_the_nearest(world, rig):
    grab(rig)
    with pytest.raises(ak.UnknownNameError, match='did you mean "Grab"'):
        world.record().ik_weight("Hero", "Grub")

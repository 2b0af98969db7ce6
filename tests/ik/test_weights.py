"""A handle's weight, and the switch that follows it."""

import pytest
from ik.stage import TICK, grab, smoothstep


def test_the_weight_fades_from_zero_to_its_target_with_smoothstep(world, rig):
    control = grab(rig, weight=0.8, fade_in=0.4).control
    for tick in range(15):
        assert control.weight == pytest.approx(0.8 * smoothstep(tick / 12))
        world.step(TICK)
    assert control.weight == 0.8


def test_a_fade_in_of_zero_snaps(kit, rig):
    control = grab(rig, weight=0.7, fade_in=0).control
    assert (control.weight, control.enabled, kit.loop_handle) == (0.7, True, None)


@pytest.mark.parametrize("fade_in", [0, 0.25])
def test_a_weight_of_zero_creates_the_control_disabled(kit, rig, fade_in):
    control = grab(rig, weight=0, fade_in=fade_in).control
    assert (control.weight, control.enabled, kit.loop_handle) == (0, False, None)


@pytest.mark.parametrize("fade", [None, 0])
def test_set_weight_without_a_fade_snaps_and_ends_the_fade_under_way(world, rig, fade):
    handle = grab(rig, fade_in=1)
    handle.set_weight(0.3, fade)
    assert (handle.control.weight, handle.is_fading) == (0.3, False)
    world.step(2)
    assert handle.control.weight == 0.3


def test_a_replacement_fade_starts_at_the_current_weight(world, rig):
    handle = grab(rig, fade_in=0.4)
    world.step(0.2)
    handle.set_weight(0.1, 0.2)
    assert (handle.control.weight, handle.weight_target) == (0.5, 0.1)
    world.step(0.1)
    assert handle.control.weight == pytest.approx(0.3)
    world.step(0.3)
    assert handle.control.weight == 0.1


def test_a_fade_to_zero_disables_the_control_only_when_it_lands(world, rig):
    handle = grab(rig)
    handle.set_weight(0, 0.2)
    world.step(5 * TICK)
    assert handle.control.enabled
    world.step(TICK)
    assert (handle.control.weight, handle.control.enabled, handle.alive) == (0, False, True)


def test_a_snap_to_zero_disables_the_control(rig):
    handle = grab(rig)
    handle.set_weight(0)
    assert not handle.control.enabled


@pytest.mark.parametrize(("fade", "weight"), [(None, 1), (0.2, 0)])
def test_the_control_is_enabled_before_any_raise(rig, fade, weight):
    handle = grab(rig, weight=0)
    handle.set_weight(1, fade)
    assert (handle.control.enabled, handle.control.weight) == (True, weight)


def test_a_fade_from_zero_to_zero_never_enables_it(world, rig):
    handle = grab(rig, weight=0)
    handle.set_weight(0, 0.2)
    world.step(0.1)
    assert not handle.control.enabled


def test_a_fade_to_zero_that_was_replaced_disables_nothing(world, rig):
    handle = grab(rig)
    handle.set_weight(0, 0.2)
    world.step(0.1)
    handle.set_weight(1, 0.4)
    for _ in range(15):
        world.step(TICK)
        assert handle.control.enabled


def test_a_raw_weight_of_zero_does_not_turn_the_control_off(rig):
    control = grab(rig).control
    control.weight = 0
    assert control.enabled


@pytest.mark.parametrize(("given", "clamped"), [(3, 1), (-2, 0)])
def test_weights_are_clamped(world, rig, given, clamped):
    declared, faded, raw = grab(rig, "A", weight=given), grab(rig, "B", weight=0.5), grab(rig, "C")
    faded.set_weight(given, 0.2)
    raw.control.weight = given
    world.step(0.1)
    assert declared.control.weight == raw.control.weight == clamped
    assert declared.control.enabled == bool(clamped)
    assert faded.control.weight == (0.5 + clamped) / 2


def test_a_fade_in_heads_for_the_clamped_weight(world, rig):
    handle = grab(rig, weight=3, fade_in=0.2)
    world.step(0.1)
    assert (handle.control.weight, handle.weight_target) == (0.5, 1)


def test_set_weight_on_every_frame_keeps_restarting_the_fade(world, rig):
    handle = grab(rig, weight=0)
    for _ in range(9):
        handle.set_weight(1, 0.3)
        world.step(TICK)
    assert handle.control.weight == pytest.approx(1 - (1 - smoothstep(1 / 9)) ** 9)

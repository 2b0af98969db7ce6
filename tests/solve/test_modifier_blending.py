import dataclasses
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pose.reference import X, Y, Z, about
from solve.chain_stage import ChainStage, turning

import animkit as ak

ROUTE = [[0, 0, 0], [1, 1, 0], [2, 0, 3]]
LIFT = ak.BoneRotation("J0", about(Z, 120))
TAIL = ak.Tail("J0", "J3")
PATH = ak.FollowPath("J0", "J3", ROUTE, length=1, speed=1)
each_modifier = pytest.mark.parametrize(
    "modifier", [LIFT, TAIL, PATH], ids=["lift", "tail", "path"]
)


def wagging(modifier=None, **options):
    stage = ChainStage()
    stage.play(turning("Wag", "J0", Y, [0, 50, -50, 0], looped=True))
    handle = modifier and stage.modify(modifier, **options)
    stage.world.run(0.4)
    return stage, handle


def lift_of(stage):
    x, y, _ = stage.points()[-1]
    return np.degrees(np.arctan2(y, x))


@pytest.mark.parametrize("weight", [0.1, 0.25, 0.5, 1])
def test_the_weight_scales_the_angle(weight):
    stage = ChainStage()
    stage.modify(LIFT, weight=weight)
    assert lift_of(stage) == pytest.approx(120 * weight, abs=1e-3)


def test_the_weight_scales_a_change_of_place():
    stage = ChainStage([1])
    stage.modify(ak.FollowPath("J0", "J1", [[0, 4, 0], [5, 4, 0]]), weight=0.25)
    assert_allclose(stage.points(), [[0, 1, 0], [2, 1, 0]], atol=1e-6)


def test_a_fade_in_rises_steadily_from_nothing():
    stage = ChainStage()
    stage.modify(LIFT, fade_in=1)
    lifts = [lift_of(stage)]
    for _ in range(12):
        stage.world.step(0.1)
        lifts.append(lift_of(stage))
    assert_allclose([lifts[0], lifts[5], lifts[-1]], [0, 60, 120], atol=1e-2)
    assert (np.diff(lifts[:11]) > 0).all()


@each_modifier
def test_weight_zero_gives_the_bits_of_no_modifier(modifier):
    plain, _ = wagging()
    assert not np.allclose(wagging(modifier)[0].model.pose(), plain.model.pose(), atol=0.01)
    assert_array_equal(wagging(modifier, weight=0)[0].model.pose(), plain.model.pose())


@each_modifier
def test_a_released_modifier_leaves_nothing_behind(modifier):
    (plain, _), (stage, handle) = wagging(), wagging(modifier)
    handle.release()
    for each in (plain, stage):
        each.world.run(1)
    assert not handle.alive
    assert_array_equal(stage.model.pose(), plain.model.pose())
    assert stage.world.live_counts() == plain.world.live_counts()


def test_joints_outside_the_mask_keep_their_animation():
    plain, masked = wagging()[0].model.pose(), wagging(TAIL, mask=["J2"])[0].model.pose()
    assert_array_equal(masked[:3], plain[:3])
    assert_array_equal(masked[3, :, 3], plain[3, :, 3])
    assert not np.allclose(masked[4], plain[4], atol=1e-3)


@pytest.mark.parametrize(("axes", "tip"), [((X, Z), Z), ((Z, X), Y)])
def test_modifiers_apply_in_the_order_they_were_added(axes, tip):
    stage = ChainStage([1])
    for name, axis in zip("BA", axes, strict=True):
        stage.modify(ak.BoneRotation("J0", about(axis, 90)), name)
    assert_allclose(stage.points()[1], tip, atol=1e-6)


def test_a_tail_that_was_faded_out_comes_back_at_rest():
    stage = ChainStage()
    rest = stage.points()
    handle = stage.modify(TAIL)
    stage.travel(lambda time: Z * time, 0.5)
    handle.set_weight(0, 0)
    stage.travel(lambda time: Z * time, 0.5)
    handle.set_weight(1, 0)
    stage.world.step(1 / 60)
    assert_allclose(stage.points(), rest, atol=1e-6)


@each_modifier
def test_a_restored_snapshot_replays_the_same_bits(modifier):
    stage, _ = wagging(modifier, fade_in=1)
    snapshot = stage.world.snapshot()
    first = stage.travel(lambda time: Z * time, 1), stage.world.state_hash()
    stage.world.restore(snapshot)
    assert_array_equal(stage.travel(lambda time: Z * time, 1), first[0])
    assert stage.world.state_hash() == first[1]


def test_models_that_share_a_modifier_swing_apart():
    stage = ChainStage()
    still = stage.world.spawn("Still", stage.model.skeleton)
    rest = still.pose()
    stage.kit.attach_rig(still).modify("Motion", TAIL, fade_in=0)
    stage.modify(TAIL)
    assert stage.travel(lambda time: Z * time, 0.5)[-1, -1, 2] < -0.2
    assert_allclose(still.pose(), rest, atol=1e-6)


@each_modifier
def test_a_modifier_is_frozen_and_its_pickle_acts_alike(modifier):
    with pytest.raises(dataclasses.FrozenInstanceError):
        modifier.root = "J1"
    copy = pickle.loads(pickle.dumps(modifier))
    assert wagging(copy)[0].world.state_hash() == wagging(modifier)[0].world.state_hash()


def test_every_setting_reaches_the_state_hash():
    changes = [
        (LIFT, {"joint": "J1", "rotation": about(X, 5)}),
        (TAIL, {"root": "J1", "tip": "J2", "propagation_speed": 1, "damping": 1, "stretch": True}),
        (PATH, {"root": "J1", "tip": "J2", "path": ROUTE[:2], "offset": 1, "length": 2}),
        (PATH, {"length": "chain", "speed": 2, "loop": True, "space": "model", "up": Z}),
    ]
    variants = [LIFT, TAIL, PATH]
    for modifier, settings in changes:
        variants += [dataclasses.replace(modifier, **{k: v}) for k, v in settings.items()]
    assert len({wagging(v, weight=0)[0].world.state_hash() for v in variants}) == len(variants)

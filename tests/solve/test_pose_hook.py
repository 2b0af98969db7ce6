import gc
import math
import threading

import numpy as np
import pytest
from pose.reference import X, Y, Z, about, rotation_matrices, unit

import animkit as ak
from animkit.scenario import Recorder
from animkit.testing import KitMachine, search

ARM = ak.Skeleton(["Hips", "Elbow", "Hand"], [-1, 0, 1], [[0, 1, 0], [1, 0, 0], [1, 0, 0]])


@pytest.fixture
def rig():
    with ak.World() as world:
        yield ak.Kit(world).attach_rig(world.spawn("Hero", ARM))


def hook(rig, function, after_ik=True, name="Hook", **options):
    modifier = ak.PoseHook(function, after_ik=after_ik)
    return rig.modify(name, modifier, **{"fade_in": 0} | options)


def lift(pose):
    pose.local[0, 1] += 2


def walker(skeleton, clip):
    world = ak.World()
    world.assets["walk"] = clip
    kit = ak.Kit(world)
    kit.register("Walk", id="walk")
    rig = kit.attach_rig(world.spawn("Hero", skeleton))
    rig.play("Walk", fade=0)
    world.step(0.3)
    return rig


@pytest.fixture(params=["mannequin", "Knight", "mirrored joints"])
def character(request):
    if request.param == "Knight":
        bundle = ak.load(request.getfixturevalue("data") / "gltf/Knight.glb")
        return walker(bundle.skeleton, bundle.clips["Walking_A"])
    if request.param == "mannequin":
        return walker(ak.builtin().skeleton, ak.builtin().clips["Walk"])
    rng = np.random.default_rng(1)
    turns = [unit(rng.normal(size=4)) for _ in range(8)]
    scales = [(1, -1, 1), (2, 2, 2), (-1, -1, 1), (-0.5, 0.5, 0.5)]
    offsets = np.hstack([rng.normal(size=(4, 3)), turns[4:]])
    places = rng.normal(size=(4, 3))
    skeleton = ak.Skeleton(list("abcd"), [-1, 0, 1, 2], places, turns[:4], scales, offsets)
    return walker(skeleton, ak.Clip("Still", {}, length=1))


@pytest.mark.parametrize("space", ["model", "world"])
@pytest.mark.parametrize("scale", [(1, 1, 1), (-2, 2, 2), (0.5, -0.5, -0.5)])
def test_joints_are_drawn_where_the_hook_puts_them(character, scale, space):
    model, rng = character.model, np.random.default_rng(2)
    names = model.skeleton.names
    model.position, model.rotation, model.scale = (3, -4, 5), about(unit(X + 2 * Y), 70), scale
    outer = np.eye(4)
    if space == "world":
        outer[:3, :3] = rotation_matrices(np.array(model.rotation)) * scale
        outer[:3, 3] = model.position
    positions = rng.normal(size=(len(names), 3))
    rotations = np.array([unit(rng.normal(size=4)) for _ in names])
    read = []

    def place(pose):
        for name, position, rotation in zip(names, positions, rotations, strict=True):
            pose.set(name, position, 3 * rotation, space)
        read[:] = [np.hstack(pose.get(name, space)) for name in names]

    hook(character, place)
    drawn = outer @ model.pose()
    assert drawn[:, :3, 3] == pytest.approx(positions, abs=1e-4)
    axes = rotation_matrices(rotations).transpose(0, 2, 1) @ drawn[:, :3, :3]
    assert np.abs(axes * (1 - np.eye(3))).max() < 1e-4  # only scales are left
    if space == "world":
        read += [model.joint(name).position + model.joint(name).rotation for name in names]
    for placements in np.reshape(read, (-1, len(names), 7)):
        assert placements[:, :3] == pytest.approx(positions, abs=1e-4)
        assert np.abs((placements[:, 3:] * rotations).sum(1)) == pytest.approx(1, abs=1e-6)


def test_a_hook_that_changes_nothing_leaves_every_bit(character):
    before, seen = character.model.pose("local"), []
    hook(character, seen.append)
    assert character.model.pose("local").tobytes() == before.tobytes()
    assert seen[-1].local.tobytes() == before.tobytes()
    assert (seen[-1].model, seen[-1].time) == (character.model, 0.3)


def test_weight_and_mask_blend_it_in(rig):
    def stretch(pose):
        pose.local[:, 0] += 4

    handle = hook(rig, stretch, weight=0.25, mask=["Hand"])
    assert rig.model.pose("local")[:, 0].tolist() == [0, 1, 2]
    handle.release()
    hook(rig, pytest.fail, weight=0)
    assert rig.model.pose("local")[:, 0].tolist() == [0, 1, 1]


@pytest.mark.parametrize(("after_ik", "hand"), [(True, (1, 4, 0)), (False, (1, 2, 0))])
def test_it_runs_after_ik_or_before(rig, after_ik, hand):
    hook(rig, lift, after_ik)
    rig.ik(
        "Grab", type="Reach", target=(1, 2, 0), chain_root="Hips", end_effector="Hand", fade_in=0
    )
    assert rig.model.joint("Hand").position == pytest.approx(hand, abs=1e-4)


def test_hooks_run_in_the_order_they_were_added(rig):
    def double(pose):
        pose.local[0, 1] *= 2

    hook(rig, lift)
    hook(rig, double, name="Second")
    assert rig.model.pose()[0, 1, 3] == 6


def test_reads_held_nodes_and_traces_see_what_it_gives_now(rig):
    world, model, body = rig.world, rig.model, [0, 5, 0]
    sword = world.create("Part", "Sword", world.workspace)
    sword.held_by = model.joint("Hand")
    hook(rig, lambda pose: pose.set("Hips", body, about(Z, 90), "world"))
    assert model.joint("Hand").position == pytest.approx((0, 7, 0), abs=1e-6)
    body[0] = 3  # with no call on the world
    assert model.joint("Hand").position == pytest.approx((3, 7, 0), abs=1e-6)
    assert sword.position == pytest.approx((3, 7, 0), abs=1e-6)
    trace = world.record()
    world.step(0.1)
    assert trace.joint_path(model, "Hand")[-1] == pytest.approx((3, 7, 0), abs=1e-6)
    assert ("modifier", "Hook") in [(share.kind, share.name) for share in model.explain("Hand")]


def test_a_snapshot_brings_it_back_and_the_hash_ignores_its_address():
    def run():
        world = ak.World()
        rig = ak.Kit(world).attach_rig(world.spawn("Hero", ARM))
        handle = hook(rig, lambda pose: lift(pose) or None)  # a function that only the world holds
        saved = world.snapshot()
        handle.release()
        world.run(10)
        gc.collect()
        assert rig.model.pose()[0, 1, 3] == 1
        world.restore(saved)
        assert rig.model.pose()[0, 1, 3] == 3
        return world

    assert run().state_hash() == run().state_hash()


def spoil(column, value):
    def function(pose):
        pose.local[1, column] = value

    return function


FAULTS = [
    (lambda pose: 1 / 0, ZeroDivisionError, "division"),
    (spoil(0, math.nan), ak.ArgumentError, '"Elbow": the translation'),
    (spoil(9, math.inf), ak.ArgumentError, '"Elbow": the scale'),
    (spoil(slice(3, 7), 0), ak.ArgumentError, '"Elbow"'),
    (lambda pose: pose.set("Hand", (0, math.nan, 0)), ak.ArgumentError, '"Hand": the position'),
    (lambda pose: pose.set("Hand", None, (0, 0, 0, 0)), ak.ArgumentError, '"Hand": the rotation'),
    (lambda pose: pose.get("Hand", "local"), ak.AnimKitError, "space"),
    (lambda pose: pose.get("Hnd"), ak.AnimKitError, "Hand"),
    (lambda pose: pose.local, ak.ArgumentError, "in place"),
    (lambda pose: pose.model.pose(), ak.StateError, "cannot use its world"),
    (lambda pose: pose.model.destroy(), ak.StateError, "cannot use its world"),
    (lambda pose: pose.model.world.close(), ak.StateError, "cannot use its world"),
]


@pytest.mark.parametrize(("function", "error", "message"), FAULTS)
def test_a_fault_is_raised_by_the_call_that_met_it_and_changes_nothing(
    rig, function, error, message
):
    world, model, out = rig.world, rig.model, rig.world.poses(ARM)
    rest, sword = out.copy(), world.create("Part", "Sword", world.workspace)
    sword.held_by = model.joint("Hand")
    handle = hook(rig, lambda pose: lift(pose) or function(pose))
    out[:] = 0
    for call in (
        model.pose,
        lambda: world.poses(ARM, out=out),
        lambda: model.joint("Hand").position,
        lambda: sword.position,
        lambda: world.step(0.5),
    ):
        with pytest.raises(error, match=message):
            call()
    assert np.array_equal(out, rest)
    assert world.time == 0.5
    handle.release()
    assert np.array_equal(world.poses(ARM), rest)


def test_a_fault_that_a_trace_meets_is_raised_by_the_step(rig):
    trace = rig.world.record()
    handle = hook(rig, lambda pose: 1 / 0 if pose.time else None)
    with pytest.raises(ZeroDivisionError):
        rig.world.step(0.5)
    handle.release()
    assert trace.joint_path(rig.model, "Hips")[-1, 1] == 1


def test_a_threaded_crowd_calls_each_hook_once_on_the_calling_thread():
    world, calls = ak.World(threads=3), []
    kit = ak.Kit(world)

    def rise(pose):
        calls.append(threading.get_ident())
        pose.local[0, 1] = pose.user_data

    for i in range(400):
        rig = kit.attach_rig(world.spawn("Hero", ARM))
        rig.model.user_data = i
        if i % 3 == 0:
            hook(rig, rise)
    expected = [1 if i % 3 else i for i in range(400)]
    assert world.poses(ARM)[:, 2, 1, 3].tolist() == expected
    assert world.poses(ARM, space="local")[:, 0, 1].tolist() == expected
    assert calls == [threading.get_ident()] * 2 * 134


def test_ctrl_c_ends_the_calls_for_a_crowd(rig):
    calls = []

    def interrupt(pose):
        calls.append(pose)
        raise KeyboardInterrupt

    hook(rig, interrupt)
    with pytest.raises(KeyboardInterrupt):
        rig.world.poses(ARM, models=[rig.model] * 5)
    assert len(calls) == 1


def test_it_needs_a_function_of_one_pose():
    for given in (3, lambda: None):
        with pytest.raises(ak.ArgumentError, match="function of one pose"):
            ak.PoseHook(given)


def test_a_recorder_says_that_a_scenario_cannot_hold_one():
    world = ak.World()
    recorder = Recorder(world)
    hook(ak.Kit(world).attach_rig(world.spawn("Hero", ARM)), lift)
    with pytest.raises(ak.StateError, match=r"PoseHook.* cannot be written"):
        recorder.text()


def test_the_fuzzer_takes_one_as_a_control():
    calls = []
    machine = KitMachine.configured(
        bank={"Walk": {"id": "builtin#Walk"}},
        controls={"Fall": {"modifier": ak.PoseHook(calls.append), "fade_in": 0}},
    )
    assert search(machine, examples=10) is None
    assert calls

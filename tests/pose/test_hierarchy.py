"""Matrices have the same bits in any batch, and however they are stored."""

import numpy as np
import pytest

import animkit as ak
from animkit._base.native import ffi, lib


def crowd(joints, count, *, offsets=False, threads=1):
    """A forest of unevenly scaled and mirrored joints, every third of which is at the identity."""
    rng = np.random.default_rng(joints)
    names = [f"j{i}" for i in range(joints)]
    parents = [-1 if i % 11 == 0 else rng.integers(i // 2, i) for i in range(joints)]
    parts = [rng.normal(size=(joints, 3)), rng.normal(size=(joints, 4))]
    parts.append(rng.uniform(0.8, 1.2, (joints, 3)) * rng.choice([-1, 1], (joints, 3)))
    for part, identity in zip(parts, [0, (0, 0, 0, 1), 1], strict=True):
        part[::3] = identity
    extra = {"offsets": rng.normal(size=(joints, 7))} if offsets else {}
    skeleton = ak.Skeleton(names, parents, *parts, **extra)
    keys = {name: {"rotation": ak.Keys([0, 1], rng.normal(size=(2, 4)))} for name in names[1::3]}
    world = ak.World(threads=threads)
    world.assets["bend"] = ak.Clip("bend", keys)
    kit = ak.Kit(world)
    kit.register("Bend", id="bend")
    models = [world.spawn("Model", skeleton) for _ in range(count)]
    for i, model in enumerate(models):
        kit.attach_rig(model).play("Bend", fade=0).time_position = i / count
    return world, skeleton, models


@pytest.mark.parametrize("offsets", [False, True])
@pytest.mark.parametrize("joints", [2, 8, 29])
def test_each_size_of_batch_gives_the_same_bits(joints, offsets, on_each_instruction_set):
    def batches():
        world, skeleton, models = crowd(joints, 16, offsets=offsets)
        return [world.poses(skeleton, models=models[:count]).tobytes() for count in range(1, 17)]

    scalar, *others = on_each_instruction_set(batches)
    assert all(scalar[-1].startswith(batch) for batch in scalar)
    assert all(other == scalar for other in others)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_large_output_is_the_same_at_any_alignment(threads, on_each_instruction_set):
    def both():
        world, skeleton, _ = crowd(512, 131, threads=threads)
        aligned = world.poses(skeleton)
        assert aligned.ctypes.data % 64 == 0
        assert aligned.nbytes > 4 << 20  # which is streamed
        memory = np.full(aligned.size + 16, np.nan, np.float32)
        start = (4 - memory.ctypes.data) % 64 // 4
        shifted = memory[start : start + aligned.size].reshape(aligned.shape)
        return aligned.tobytes(), world.poses(skeleton, out=shifted).tobytes()

    assert len({result for pair in on_each_instruction_set(both) for result in pair}) == 1


def test_a_kept_array_follows_the_models_that_there_are_now():
    world, skeleton, models = crowd(8, 3)
    before = world.poses(skeleton)
    out = world.poses(skeleton, models=models[::-1])
    np.testing.assert_array_equal(world.poses(skeleton, out=out), before)
    np.testing.assert_array_equal(world.poses(skeleton, models=models[::-1], out=out), before[::-1])

    models[0].destroy()
    with pytest.raises(ak.ArgumentError, match=r"shape \(2, 8, 4, 4\)"):
        world.poses(skeleton, out=before)
    resting = world.spawn("New", skeleton).pose()
    expected = np.stack([*before[1:], resting])
    np.testing.assert_array_equal(world.poses(skeleton, out=before), expected)


@pytest.mark.parametrize("count", [2, 3, 4])
def test_c_poses_all_models_only_if_it_is_told_their_number(count):
    world, skeleton, models = crowd(8, 3)
    out, listed = np.full((4, 8, 4, 4), np.nan, np.float32), ffi.new("ak_node_id[]", 4)
    query = ffi.new("ak_pose_query *")
    lib.ak_pose_query_init(query, ffi.sizeof("ak_pose_query"))
    query.skeleton, query.layout = skeleton._c, lib.AK_ROW_MAJOR
    query.all_models, query.model_count = listed, count
    query.matrices = ffi.from_buffer("float[]", out)
    with world._gate as c_world:
        status, message = lib.ak_world_poses(c_world, query), lib.ak_world_error(c_world)
        if count == 3:
            assert status == lib.AK_OK
            assert all(lib.ak_node_is_alive(c_world, listed[i]) for i in range(3))
        else:
            assert status == lib.AK_ERROR_ARGUMENT
            assert f"model_count is {count}, but 3 models".encode() in ffi.string(message)
    assert np.isnan(out[3 if count == 3 else 0 :]).all()
    assert count != 3 or np.array_equal(out[:3], [model.pose() for model in models])

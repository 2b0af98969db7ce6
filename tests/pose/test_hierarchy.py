"""Matrices have the same bits in any batch, and however they are stored."""

import numpy as np
import pytest

import animkit as ak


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

"""Skeletons of several sections of 64 joints, which are sampled and mixed one after another."""

import numpy as np
import pytest
from layers.reference import layered
from layers.stage import Stage
from pose import reference
from pose.reference import STYLES, Y, about, angle_between, random_clip, random_values

import animkit as ak
from animkit._base.native import ffi, lib
from animkit.assets.sampling import binding_of

COUNT = 150
NAMES = [f"joint{i}" for i in range(COUNT)]


def roots(rng):
    """Each joint keeps its place in the pose, and no error is handed down."""
    return ak.Skeleton(
        NAMES, [-1] * COUNT, *(random_values(rng, p, COUNT) for p in reference.PARTS)
    )


def sparse_clip(rng, skeleton, share):
    """Few joints move, so that the lanes of its rows interlock at many strides."""
    times = np.arange(5) / 4
    channels = {
        name: {
            prop: ak.Keys(times, random_values(rng, prop, 5))
            for prop in reference.PARTS
            if rng.random() < share
        }
        for name in skeleton.names
    }
    return ak.Clip("Sparse", channels)


def same_everywhere(on_each_instruction_set, function):
    first, *others = on_each_instruction_set(function)
    assert all(other.tobytes() == first.tobytes() for other in others)
    return first


@pytest.mark.parametrize("share", [0.03, 0.2, 0.5, 0.9])
def test_rows_that_interlock_keep_each_joint_apart(share, on_each_instruction_set):
    rng = np.random.default_rng(1)
    skeleton = roots(rng)
    clip, times = sparse_clip(rng, skeleton, share), [0.6, 0, 0.1, 1]
    local = same_everywhere(
        on_each_instruction_set, lambda: ak.sample(clip, skeleton, times, "local")
    )
    expected = reference.sample(clip, skeleton, times)
    assert angle_between(local[..., 3:7], expected[..., 3:7]).max() < 5e-5
    vectors = np.r_[0:3, 7:10]
    np.testing.assert_allclose(local[..., vectors], expected[..., vectors], atol=1e-5)


@pytest.mark.parametrize(
    "tracks",
    [[(0.3, 0), (0.7, 0)], [(1, 0), (0.6, 1)], [(0.2, 0)] * 4, [(1, 0), (0.5, 0), (0.4, 1)]],
)
def test_a_mix_and_a_masked_layer_match_double_precision(tracks, on_each_instruction_set):
    rng = np.random.default_rng(len(tracks))
    skeleton = roots(rng)
    base = [(random_clip(rng, skeleton, STYLES[i]), 0.37, *track) for i, track in enumerate(tracks)]
    upper = [(random_clip(rng, skeleton, "anything"), 0.37, 0.6, 0)]
    mask = [*NAMES[20:23], *NAMES[63:65], NAMES[149]]

    def pose():
        stage = Stage(skeleton)
        stage.kit.register_layer("Upper", mask=mask, weight=0.8)
        for layer, entries in [(None, base), ("Upper", upper)]:
            for clip, _, weight, priority in entries:
                stage.play(clip, weight=weight, priority=priority, layer=layer)
        stage.world.step(0.37)
        return stage.model.pose()

    expected = layered(skeleton, base, [(upper, "override", mask, 0.8, None)])
    found = same_everywhere(on_each_instruction_set, pose)
    np.testing.assert_allclose(found, reference.to_model(skeleton, expected), atol=1e-4)


def test_euler_keys_reach_their_joints_in_each_section(on_each_instruction_set):
    skeleton, turned = ak.Skeleton(NAMES, [-1] * COUNT), [3, 63, 64, 100, 149]
    keys = {NAMES[j]: {"rotation": ak.Keys([0, 1], [(0, 0, 0), (0, j, 0)])} for j in turned}
    local = same_everywhere(
        on_each_instruction_set, lambda: ak.sample(ak.Clip("Turn", keys), skeleton, 0.5, "local")
    )
    expected = [about(Y, joint / 2 if joint in turned else 0) for joint in range(COUNT)]
    np.testing.assert_allclose(local[0, :, 3:7], expected, atol=1e-6)


def test_both_layouts_of_a_matrix_have_the_same_bits(on_each_instruction_set):
    rng = np.random.default_rng(2)
    skeleton = reference.random_skeleton(rng, COUNT)
    clip = random_clip(rng, skeleton, "exported")

    def column_major():
        out = np.empty((COUNT, 4, 4), np.float32)
        request = binding_of(clip, skeleton), [0], 1, lib.AK_COLUMN_MAJOR
        assert lib.ak_sample_model(*request, ffi.from_buffer("float[]", out), ffi.NULL) == lib.AK_OK
        return out.swapaxes(1, 2)

    rows = same_everywhere(on_each_instruction_set, lambda: ak.sample(clip, skeleton, 0)[0])
    assert same_everywhere(on_each_instruction_set, column_major).tobytes() == rows.tobytes()
    assert rows[:, 3].tobytes() == np.tile(np.float32([0, 0, 0, 1]), COUNT).tobytes()
    expected = reference.to_model(skeleton, reference.sample(clip, skeleton, [0])[0])
    np.testing.assert_allclose(rows, expected, atol=1e-4)

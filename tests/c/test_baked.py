import random

import numpy as np
import pytest
from formats.akb_samples import samples

import animkit as ak
from animkit.formats.akb import to_bytes


@pytest.fixture(scope="module")
def play_baked(c_program):
    return c_program("examples/play_baked.c")


def assert_plays(play_baked, path, bundle, name, joint):
    ak.save(path, bundle)
    title, *lines = play_baked(path, name, joint).splitlines()
    printed = np.array([line.replace("s", "").split() for line in lines], float)
    times = np.arange(0, bundle.clips[name].length, 0.25)
    poses = ak.sample(bundle.clips[name], bundle.skeleton, times)
    assert title == f"{joint} of {name}"
    assert printed[:, 0].tolist() == times.tolist()
    assert printed[:, 1:] == pytest.approx(poses[:, bundle.skeleton.index(joint), :3, 3], abs=6e-4)
    assert np.ptp(printed[:, 1:], axis=0).max() > 0.05


def test_the_example_plays_a_baked_knight(play_baked, tmp_path, data):
    knight = ak.load(data / "gltf/Knight.glb")
    assert_plays(play_baked, tmp_path / "Knight.akb", knight, "Walking_A", "hand.r")


def test_the_example_plays_the_baked_mannequin(play_baked, tmp_path):
    assert_plays(play_baked, tmp_path / "a.akb", ak.builtin(), "Wave", "RightHand")


def test_seeded_changes_keep_the_fuzz_targets_promises(c_program, tmp_path):
    replay = c_program("tests/c/baked/replay.c", "tests/c/baked/fuzz.c", "tests/c/driver/memory.c")
    chance, seeds = random.Random(0), [to_bytes(bundle) for bundle in samples().values()]
    paths = [tmp_path / str(i) for i in range(1500)]
    for path in paths:
        content = bytearray(chance.choice(seeds))
        for _ in range(chance.randrange(3)):
            content[chance.randrange(len(content))] = chance.choice([0, 1, chance.randrange(256)])
        path.write_bytes(content)
    assert replay(*paths) == "1500 files\n"

import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from formats.akb_samples import samples

import animkit as ak
from animkit.formats.akb import to_bytes
from animkit.scenario import bake, read_scenario, run_scenario
from animkit.scenario.runner import _Runner

KNIGHT = Path(__file__).parents[2] / "examples/third_person/knight.toml"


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


def fnv1a(content):
    value = 2166136261
    for byte in content:
        value = (value ^ byte) * 16777619 % 2**32
    return value


def test_the_c_knight_has_the_events_and_pose_bits_of_his_scenario(
    c_program, data, tmp_path, monkeypatch
):
    shutil.copyfile(data / "gltf/Knight.glb", tmp_path / "Knight.glb")
    scenario = read_scenario(shutil.copy(KNIGHT, tmp_path))
    ak.save(tmp_path / "knight.akb", bake(scenario))
    lines = c_program(KNIGHT.with_suffix(".c"))(tmp_path / "knight.akb").splitlines()

    frames, step = [], _Runner._step

    def note_frame_and_step(runner, dt):
        knight = runner._stage.models["Knight"]
        x, _, z = knight.position
        pose = fnv1a(knight.pose().tobytes())
        frames.append(f"frame {len(frames)}  pose {pose:08x}  at {x:.17g} {z:.17g}")
        step(runner, dt)

    monkeypatch.setattr(_Runner, "_step", note_frame_and_step)
    trace = run_scenario(scenario)
    events = [
        f"{e.time:.9f} s  {e.topic} {e.track or '-'} {e.name or '-'} {e.value or '-'}"
        for e in trace.events
        if not e.topic.startswith("Track.")
    ]
    assert not trace.failures
    assert [line for line in lines if line.startswith("frame")][:-1] == frames
    assert [line for line in lines if not line.startswith("frame")] == events
    assert len({frame.split()[3] for frame in frames}) > 290
    assert len(events) >= 10


def test_the_knights_scenario_has_no_findings(data, tmp_path):
    shutil.copyfile(data / "gltf/Knight.glb", tmp_path / "Knight.glb")
    command = [sys.executable, "-m", "animkit", "check", shutil.copy(KNIGHT, tmp_path)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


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

"""The same calls give the same bits, however time is split, rolled back or computed."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from random_play import Stage, random_script

import animkit as ak

SEEDS = range(12)


@pytest.mark.parametrize("seed", SEEDS)
def test_splitting_steps_changes_no_event_weight_property_or_bit_of_pose(seed):
    rng = random.Random(seed)

    def split(flicks):
        cuts = sorted(rng.randint(0, flicks) for _ in range(rng.randint(1, 12)))
        return np.diff([0, *cuts, flicks]).tolist()

    script = random_script(seed)
    whole = Stage(seed, per_step=False).run(script)
    topics = {event.topic for event in whole[1]}
    assert {"Anim.Marker", "Anim.Finished", "Track.DidLoop", "IK.Faded", "Tween.Finished"} <= topics
    assert Stage(seed, per_step=False).run(script, split) == whole


@pytest.mark.parametrize("seed", SEEDS)
def test_a_restored_snapshot_repeats_exactly(seed):
    stage, script = Stage(seed), random_script(seed)
    stage.run(script[:10])
    snapshot, before = stage.world.snapshot(), stage.observe()
    first = stage.run(script[10:])
    assert first[0][-1] != before
    for _ in range(2):
        stage.world.restore(snapshot)
        assert stage.observe() == before
        assert stage.run(script[10:]) == first


@pytest.mark.parametrize("seed", SEEDS)
def test_what_was_rolled_back_leaves_no_mark(seed):
    script = random_script(seed)
    stage, snapshot = Stage(seed), None
    seen, events = [], []
    for index, step in enumerate(script):
        snapshot = stage.world.snapshot(out=snapshot)
        stage.run(random_script(1000 + index, steps=1))
        stage.world.restore(snapshot)
        step_seen, step_events = stage.run([step])
        seen += step_seen
        events += step_events
    assert (seen, events) == Stage(seed).run(script)


@pytest.mark.parametrize("simd", ["sse2", "avx2", "avx512"])
@pytest.mark.parametrize("seed", SEEDS[:6])
def test_each_instruction_set_gives_the_bits_of_scalar(seed, simd, monkeypatch):
    monkeypatch.setenv("ANIMKIT_SIMD", "scalar")
    scalar = Stage(seed)
    monkeypatch.setenv("ANIMKIT_SIMD", simd)
    try:
        ak.World()
    except ak.AnimKitError as error:
        pytest.skip(str(error))
    vector = Stage(seed)
    assert (scalar.world.simd, vector.world.simd) == ("scalar", simd)
    assert vector.run(random_script(seed)) == scalar.run(random_script(seed))


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_a_pose_is_the_same_alone_and_in_any_batch(seed):
    stage = Stage(seed)
    stage.run(random_script(seed, steps=8))
    models = stage.models()[::-1]
    together = stage.world.poses(stage.skeleton, models=models)
    assert np.isfinite(together).all()
    assert together.tobytes() == b"".join(model.pose().tobytes() for model in models)


def test_the_state_hash_is_the_same_in_another_process():
    program = "from random_play import *; s = Stage(3); print(s.run(random_script(3))[0][-1][2])"
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent)}
    printed = subprocess.run(
        [sys.executable, "-c", program], env=environment, capture_output=True, check=True
    )
    stage = Stage(3)
    stage.run(random_script(3))
    assert int(printed.stdout) == stage.world.state_hash()


@pytest.mark.parametrize(
    "change",
    [
        lambda stage, rig: stage.world.step(1 / 705_600_000),
        lambda stage, rig: rig.set_speed("A", 1.5),
        lambda stage, rig: rig.play("A", weight=0.5),
        lambda stage, rig: rig.stop("A"),
        lambda stage, rig: rig.set_parameter("A", "key", "other"),
        lambda stage, rig: rig.set_lod(False),
        lambda stage, rig: rig.model.set("position", (0, 1, 0)),
        lambda stage, rig: rig.model.tween("glow", 2),
        lambda stage, rig: setattr(rig.model, "name", "Renamed"),
        lambda stage, rig: setattr(rig.model, "parent", None),
        lambda stage, rig: stage.kit.register("B", id="B", speed=2),
        lambda stage, rig: stage.world.assets.update(B=stage.world.assets["C"]),
    ],
)
def test_any_change_of_state_changes_the_hash(change):
    stage = Stage(0)
    rig = stage.kit.attach_rig(stage.world.workspace.find("M0"))
    rig.play("A")
    rig.set_parameter("A", "key", "value")
    before = stage.world.state_hash()
    change(stage, rig)
    assert stage.world.state_hash() != before

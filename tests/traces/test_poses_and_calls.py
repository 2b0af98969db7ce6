import pickle

import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_allclose, assert_array_equal
from play.stage import SKELETON, Stage, slide

import animkit as ak
from animkit.scenario import run_scenario
from animkit.scenario.parser import parse_scenario
from animkit.trace import calls, poses


def test_poses_are_in_the_world_and_follow_a_respawn(stage):
    stage.register("Slide", slide())
    stage.hero.position, stage.hero.scale = (1, 2, 3), (2, 1, 1)
    stage.hero.rotation = (0, 0, 0.5**0.5, 0.5**0.5)
    stage.rig.play("Slide", fade=0, weight=0.5)
    trace = stage.world.record()
    stage.step(0.5)
    stage.hero.destroy()
    stage.step(0.5)
    stage.world.spawn("Hero", SKELETON)
    stage.step(0.5)
    trace = pickle.loads(pickle.dumps(trace))

    turned = [[0, -1, 0, 1], [2, 0, 0, 7], [0, 0, 1, 3], [0, 0, 0, 1]]
    assert_allclose(trace.poses("Hero")[1, 0], turned, atol=1e-6)
    path = [[1, 2, 3], [1, 7, 3], [nan] * 3, [0, 0, 0]]
    assert_allclose(trace.joint_path("Hero", "Root"), path, atol=1e-6)
    shares = trace.shares("Hero", "Root", "translation")
    assert_array_equal(shares["track", "Slide"], [0.5, 0.5, nan, 0])
    assert_array_equal(shares["rest", "rest"], [0.5, 0.5, nan, 1])
    assert list(trace.shares("Hero", "Root")) == [("rest", "rest")]
    assert (trace.models, trace.skeleton("Hero").names) == (["Hero"], ("Root",))
    assert (trace.sprite_sheet("Hero"), trace.notices, trace.failures) == (None, [], [])


def test_a_sprite_has_its_latest_sheet_and_its_frames_but_no_pose(stage):
    sheet = ak.SpriteSheet("coin.png", columns=4, clips={"Spin": {"range": [1, 3], "fps": 4}})
    coin = stage.world.spawn("Coin", sheet=sheet)
    stage.register("Spin", sheet.clips["Spin"])
    stage.kit.attach_rig(coin).play("Spin", fade=0)
    trace = stage.world.record()
    stage.step(0.25)
    stage.step(0.25)
    assert trace.sprite_sheet(coin).texture == "coin.png"
    assert trace.property("Coin", "frame").tolist() == [1, 2, 3]

    coin.destroy()
    stage.world.spawn("Coin", sheet=ak.SpriteSheet("gem.png", columns=2))
    stage.step(0.25)
    stage.world.close()
    trace = pickle.loads(pickle.dumps(trace))
    latest = trace.sprite_sheet("Coin")
    assert (latest.texture, latest.frame_count, trace.skeleton("Coin")) == ("gem.png", 2, None)
    with pytest.raises(ak.StateError, match="not recorded with a skeleton"):
        trace.poses("Coin")


def test_a_control_has_its_target_and_chain():
    world = ak.World()
    hero = world.spawn("Hero", ak.builtin().skeleton)
    hero.position = (5, 0, 0)
    rig, trace = ak.Kit(world).attach_rig(hero), world.record()
    handle = rig.ik("Grab", type="Reach", end_effector="RightHand", target=(1, 2, 3))
    world.step(0.25)
    handle.set_target(None)
    world.step(0.25)
    assert_allclose(trace.ik_target("Hero", "Grab"), [[nan] * 3, [1, 2, 3], [nan] * 3])
    assert trace.ik_chain("Hero", "Grab") == ("RightUpperArm", "RightHand")


def test_recording_changes_no_result():
    def run(recorded):
        stage = Stage()
        stage.register("Slide", slide(), looped=True)
        if recorded:
            stage.world.record()
        stage.hero.pose_rate, stage.animator.prefer_lod_enabled = 3, True
        loops, shown, out = [], [], None
        stage.rig.play("Slide").on_loop(lambda: loops.append(stage.world.time))
        for _ in stage.each_step(0.1, 12):
            out = stage.world.poses(SKELETON, out=out)
            shown.append(float(out[0, 0, 0, 3]))
        assert len(set(shown)) == 3
        return shown, loops, stage.world.state_hash()

    assert run(True) == run(False)


def test_poses_can_be_left_out(stage):
    trace = stage.world.record(poses=False)
    assert np.isnan(trace.poses("Hero")).all()
    assert trace.shares("Hero", "Root") == {}


def test_past_the_budget_poses_are_held(stage, monkeypatch):
    stage.register("Slide", slide(length=10))
    stage.rig.play("Slide", fade=0)
    trace = stage.world.record()
    monkeypatch.setattr(poses, "MAX_BYTES", 5 * trace._poses.samples[0][stage.hero._bits].size)
    for _ in stage.each_step(1, 8):
        trace.sample()
    assert_allclose(trace.joint_path("Hero", "Root")[:, 0], [0, 0, 2, 2, 4, 4, 6, 6, 8], atol=1e-5)
    assert ["1 sample in 2" in notice for notice in trace.notices] == [True]


def test_a_crowd_has_the_poses_of_its_oldest_and_one_call(stage):
    stage.register("Slide", slide())
    rigs = [stage.kit.attach_rig(stage.world.spawn("Hero", SKELETON)) for _ in range(39)]
    for rig in rigs:
        rig.play("Slide")
    trace = stage.world.record()
    ak.Crowd(rigs).adjust_weight("Slide", 0.5)
    assert [call.text for call in trace.calls] == ['crowd.adjust_weight("Slide") on 39 rigs']
    assert [np.isfinite(trace.poses(m)).all() for m in trace.models] == [True] * 32 + [False] * 8
    assert trace.notices == ["Poses and shares are those of the 32 oldest of up to 40 models."]


def test_calls_are_listed_with_their_models_and_errors(stage, monkeypatch):
    monkeypatch.setattr(calls, "MAX_CALLS", 6)
    stage.world.assets["clip"] = slide()
    trace = stage.world.record()
    stage.kit.register("Slide", id="clip")
    track = stage.rig.play("Slide", fade=0)
    stage.step(0.5)
    track.adjust_speed(2)
    with pytest.raises(ak.UnknownNameError) as raised:
        stage.rig.play("Nope")
    track.destroy()
    track.destroy()
    stage.rig.stop_all()
    assert trace.calls == [
        (0, None, 'kit.register("Slide", id="clip")'),
        (0, "Hero", 'rig.play("Slide", fade=0)'),
        (0.5, "Hero", 'track("Slide").adjust_speed(speed=2)'),
        (0.5, "Hero", f'rig.play("Nope") raised UnknownNameError: {raised.value}'),
        (0.5, "Hero", 'track("Slide").destroy()'),
        (0.5, None, "track.destroy()"),
    ]
    assert trace.notices == ["Only the first 6 calls are listed."]


def test_a_restore_takes_the_place_of_the_calls_that_it_undid(stage):
    trace, saved = stage.world.record(), stage.world.snapshot()
    stage.step(1)
    stage.rig.stop_all()
    stage.world.restore(saved)
    assert [(time, text[:13]) for time, _, text in trace.calls] == [
        (0, "world.snapsho"),
        (0, "world.restore"),
    ]
    assert trace.poses("Hero").shape == (1, 1, 4, 4)


def test_a_template_takes_no_label_and_a_revived_model_keeps_its_own(stage):
    world = stage.world
    template = world.spawn("Orc", SKELETON, in_workspace=False)
    trace = world.record()
    orc = template.clone()
    orc.parent = world.workspace
    world.step(1)
    saved = world.snapshot()
    orc.destroy()
    world.spawn("Orc", SKELETON)
    world.step(1)
    assert trace.models == ["Hero", "Orc"]
    world.restore(saved)
    world.spawn("Orc", SKELETON)
    world.step(1)
    assert trace.models == ["Hero", "Orc", "Orc#2"]


NAMESAKES = """
format = 1
duration = 1
invariants = { max_joint_speed = 0.001 }
models = { K = { skeleton = "builtin" }, K_2 = { skeleton = "builtin", name = "K" } }
bank.Walk = { id = "builtin#Walk", markers = [{ name = "Step", time = 0.3 }] }
at = [
  { time = 0, model = "K_2", call = "play", name = "Walk" },
  { on = { event = "Anim.Marker", model = "K_2" }, model = "K_2", call = "stop_all" },
]
expect = [{ time = 1, model = "K_2", track = "Walk", weight = 1 }]
"""


def test_a_scenario_calls_a_namesake_the_same_everywhere():
    trace = run_scenario(parse_scenario(NAMESAKES))
    assert trace.models == ["K", "K#2"]
    assert trace.tracks == [("K#2", "Walk")]
    assert [(call.model, call.text) for call in trace.calls] == [
        ("K#2", "play Walk"),
        ("K#2", "stop_all"),
    ]
    assert {event.model for event in trace.events} == {"K#2"}
    assert trace.broken_invariants
    assert {failure.model for failure in trace.failures} == {"K#2"}
    assert trace.failures[-1].time == 1

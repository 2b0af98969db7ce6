"""Properties and tweens in traces, scenarios, recordings and searches."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import animkit as ak
from animkit.cli.report import as_text
from animkit.cli.report_json import as_json
from animkit.scenario import Recorder, read_scenario
from animkit.scenario.starter import starter
from animkit.testing import KitMachine, assert_golden, search
from animkit.testing.scenario_machine import machine_for

NAN = np.nan
GLOW = ak.Clip(
    "Glow",
    {
        "": {"visible": ak.Keys([0, 0.5], [True, False])},
        "Lamp": {"color": ak.Keys([0, 1], [[0, 0, 0, 1], [1, 0.5, 0, 1]])},
        "Head": {
            "weights": ak.Keys([0, 1], [[0, 1], [1, 0]]),
            "rotation": ak.Keys([0, 1], [[0, 0, 0], [0, 360, 0]]),
        },
    },
    looped=True,
)
COIN = ak.SpriteSheet(
    "coin.png",
    columns=4,
    clips={
        "Spin": {"range": [0, 3], "fps": 10, "events": [{"frame": 1, "name": "Clink"}]},
        "Drop": {"range": [3, 0], "fps": 10, "loop": "once"},
        "Rock": {"range": [0, 2], "fps": 10, "loop": "pingpong"},
    },
)
LAMP = '[parts.Lamp]\nparent = "Hero"\nproperties = { power = 0 }\n'
TWEEN = (
    'time = 0, call = "tween", child = "Lamp", property = "power", target = 4, easing = "linear"'
)


def glowing(world):
    kit, hero = ak.Kit(world), world.spawn("Hero", ak.builtin().skeleton)
    world.create("Part", "Lamp", hero)
    world.assets["glow"] = GLOW
    kit.register("Glow", id="glow")
    kit.attach_rig(hero).play("Glow", fade=0)
    return hero


def test_a_trace_has_the_properties_of_models_children_and_joints():
    world = ak.World()
    trace = world.record()
    hero = glowing(world)
    world.run(0.75, rate=4)
    world.close()
    trace = pickle.loads(pickle.dumps(trace))
    assert_allclose(trace.property("Hero", "visible"), [NAN, 1, 0, 0])
    assert_allclose(trace.property(hero, "color.g", child="Lamp"), [NAN, 0.125, 0.25, 0.375])
    assert_allclose(trace.property("Hero", "weights", joint="Head")[1], [0.25, 0.75])
    with pytest.raises(ak.UnknownNameError, match=r'did you mean "Hero\.Lamp\.color"'):
        trace.property("Hero", "colour", child="Lamp")
    legends = [axes.get_legend() for axes in trace.plot().axes]
    assert {"Lamp.color", "Head.weights"} <= {legend.get_title().get_text() for legend in legends}


def test_a_tween_is_recorded_to_its_end_even_between_two_samples():
    world = ak.World()
    trace = world.record()
    slow, quick = (world.create("Part", parent=world.workspace) for _ in range(2))
    slow.tween("translation", (4, 0, 0), 1, "linear")
    world.step(0.5)
    quick.tween("position.y", 3, 0.25)
    world.step(1)
    assert trace.properties == [
        ("Part", "position", None, None),
        ("Part#2", "position", None, None),
    ]
    assert_allclose(trace.property("Part", "position.x"), [NAN, 2, 4])
    assert_allclose(trace.property(quick, "position")[1:], [[NAN] * 3, [0, 3, 0]])
    ends = [(event.time, event.model, event.name) for event in trace.events]
    assert ends == [(0.75, "Part#2", "position.y"), (1, "Part", "translation")]


def test_a_restore_forgets_later_properties_and_revives_earlier_ones():
    world = ak.World()
    trace, hero = world.record(), world.spawn("Hero")
    hero.tween("position.x", 1, 0.5)
    world.step(1)
    snapshot = world.snapshot()
    hero.tween("scale", (2, 2, 2))
    world.step(1)
    hero.destroy()
    world.step(1)
    world.restore(snapshot)
    world.step(1)
    assert [key.name for key in trace.properties] == ["position"]
    assert_allclose(trace.property("Hero", "position.x"), [NAN, 1, 1])


def test_a_golden_trace_covers_properties(tmp_path):
    def run(target):
        world = ak.World()
        trace = world.record()
        world.spawn("Hero").tween("position", (0, target, 0))
        world.step(0.5)
        return trace

    path = tmp_path / "golden.json"
    assert_golden(run(1), path, update=True)
    assert_golden(run(1), path)
    with pytest.raises(AssertionError, match=r"Hero's position\[1\]"):
        assert_golden(run(2), path)


def test_a_scenario_tweens_cancels_and_reacts(play):
    trace = play(
        [
            TWEEN,
            'time = 0, call = "tween", property = "rotation", target = [0, 90, 0]',
            'call = "part.tween", part = "Lamp", property = "position.y", target = 2, '
            'easing = "linear", label = "rise", '
            'on = { event = "Tween.Finished", property = "power" }',
            'time = 1.5, call = "cancel", label = "rise"',
        ],
        [
            'time = 0.25, child = "Lamp", property = "power", value = 1',
            'part = "Lamp", property = "position.y", value = 1',
            'property = "rotation", value = [0, -0.7071, 0, -0.7071]',
            'event = "Tween.Finished", part = "Lamp", count = 1',
            'event = "Tween.Finished", model = "Hero", count = 2',
        ],
        top="duration = 2\nrate = 4",
        hero='skeleton = "none"\n',
        bank=LAMP,
    )
    report = json.loads(json.dumps(as_json(trace), allow_nan=False))
    curves = {(curve["child"], curve["name"]): curve["values"] for curve in report["properties"]}
    assert curves["Lamp", "power"] == [0, 1, 2, 3, 4, 4, 4, 4, 4]
    assert curves["Lamp", "position"][3:6] == [None, [0, 0, 0], [0, 0.5, 0]]
    text = "\n".join(line.plain for line in as_text(trace))
    assert "Lamp.power tween finished" in text
    assert "0 to 4" in text


def test_a_wrong_property_fails_and_wrong_names_are_mistakes(play):
    with pytest.raises(ak.ExpectationError, match="expected Lamp power value = 3, got 4"):
        play([TWEEN], ['time = 1, child = "Lamp", property = "power", value = 3'], bank=LAMP)
    with pytest.raises(ak.ScenarioError, match='unknown tween "rise"'):
        play(['time = 0, call = "cancel", label = "rise"'])
    with pytest.raises(ak.ScenarioError, match='unknown parent "Hreo"'):
        play(bank=LAMP.replace("Hero", "Hreo"))


def test_a_recording_of_properties_and_tweens_replays_bit_for_bit(tmp_path):
    world = ak.World()
    recorder, hero = Recorder(world), glowing(world)
    lamp, trace = hero.find("Lamp"), world.record()
    lamp.set("power", 1 / 3)
    hero.set("doomed", True)
    hero.set("doomed", None)
    lamp.set("doomed", None)
    turn = hero.tween("rotation", np.array([10, 170, 1 / 7]), 0.9, "ease_out_back")
    lamp.tween("power", 7, 0.3).on_completed(lambda: lamp.tween("position.z", 0.1, 0.2))
    world.run(0.4, rate=30)
    turn.cancel()
    turn.cancel()
    world.run(0.4, rate=30)
    again = ak.run(recorder.save(tmp_path / "run.toml"))
    assert len(trace.properties) == 6
    assert set(again.properties) == set(trace.properties)
    for key in trace.properties:
        ours, theirs = trace.property(*key), again.property(*key)
        assert ours[np.isfinite(ours)].tolist() == theirs[np.isfinite(ours)].tolist()
    assert again.events == trace.events
    assert "tween.cancel()" in recorder.lines()


@pytest.mark.parametrize("creep", [0, 0.1])
def test_a_tween_that_is_restarted_toward_one_target_is_stuck(creep):
    world = ak.World()
    hero = world.spawn("Hero")
    watch = ak.Invariants(nothing_stuck=True).watch(world, raises=False)
    for frame in range(20):
        hero.tween("position", (1 + creep * frame, 0, 0), 0.5)
        hero.tween("scale", (2, 2, 2), 0.05)  # which arrives each time
        world.step(0.1)
    problems = [failure.problem for failure in watch.failures]
    late = 'the tween of Hero\'s "position" is 1.1 s late, because it was started again 16 times'
    assert problems == ([] if creep else [late])
    assert ak.invariants.leftovers(world) == []


def test_property_clips_euler_keys_sprites_and_tweens_raise_no_false_alarm():
    machine = KitMachine.configured(
        sheet=COIN,
        assets={"glow": GLOW, "once": GLOW.replace(looped=False), **COIN.clips},
        bank={name: {"id": name, "group": "Face"} for name in ("glow", "once")}
        | {name: {"id": name, "group": "Sprite"} for name in COIN.clips},
        invariants=ak.Invariants(markers_once=True, nothing_stuck=True, finite_poses=True),
        without=["ik", "set_weight", "set_target", "release", "destroy_kit", "set_parameter"],
    )
    assert search(machine, examples=10) is None
    world = ak.World()
    with ak.Invariants.all().watch(world):
        glowing(world).tween("position", (1000, 0, 0), 0.1)
        world.run(1.5)


def test_a_search_of_a_scenario_tweens_its_listed_properties(tmp_path):
    path = tmp_path / "s.toml"
    path.write_text(
        'format = 1\nfuzz.properties.heat = [0, 8]\nfuzz.calls = ["tween"]\n'
        f'[models.Hero]\nskeleton = "none"\n{LAMP}'
    )

    class Lukewarm(machine_for(read_scenario(path))):
        fades, steps, easings = (1,), (0.5,), ("linear",)

        def cleanup(self):
            assert self.model.find("Lamp")
            assert not self._stock.properties_set or self.model.get("heat") in (0, 8)

    failure = search(Lukewarm, examples=200, rules_per_example=8)
    trace = ak.run(failure.save(tmp_path / "failure.toml"))
    assert 0 < trace.property("Hero", "heat")[-1] < 8


@pytest.mark.parametrize("clip", COIN.clips)
def test_a_sprite_replays_and_breaks_no_invariant(clip, tmp_path):
    world = ak.World()
    recorder, kit = Recorder(world), ak.Kit(world)
    world.assets.update(COIN.clips)
    kit.register("Show", id=clip, group="Sprite", markers=["Clink"] * (clip == "Spin"))
    with ak.Invariants.all().watch(world):
        coin = world.spawn("Coin", sheet=COIN)
        coin.sprite.flip_x = True
        kit.attach_rig(coin).play("Show", fade=0)
        trace = world.record()
        world.run(2, rate=10)
    frames = trace.property("Coin", "frame").tolist()
    expected = {"Spin": [0, 1, 2, 3] * 5 + [0], "Drop": [3, 2, 1] + [0] * 18}
    assert frames == expected.get(clip, [0, 1, 2, 1] * 5 + [0])
    again = ak.run(recorder.save(tmp_path / "run.toml"))
    assert again.property("Coin", "frame").tolist() == frames
    assert again.scenario.sheets["Sheet1"]["texture"] == "coin.png"


@pytest.mark.parametrize(
    ("sheet", "clip", "message"),
    [
        ("Cion", "Spin", 'unknown sheet "Cion"; did you mean "Coin"'),
        ("Coin", "Spni", 'did you mean "Spin"'),
    ],
)
def test_a_wrong_sheet_or_sprite_clip_is_a_mistake(play, sheet, clip, message):
    bank = f'Spin.id = "Coin#{clip}"\n[sheets.Coin]\nclips.Spin.frames = [0]\n'
    with pytest.raises(ak.ScenarioError, match=message):
        play(hero=f'sheet = "{sheet}"\n', bank=bank)


def test_the_starter_of_a_property_file_has_its_nodes(run_text, tmp_path):
    clip = ak.Clip("Day", {"Sun": {"power": ak.Keys([0, 2], [0, 8])}})
    ak.save(tmp_path / "day.akb", clip)
    trace = run_text(starter("day.akb", ak.load(tmp_path / "day.akb")))
    assert trace.property("Hero", "power", child="Sun")[-1] == 4


def test_a_sprite_file_has_a_starter_and_is_named_by_a_recording(run_text, tmp_path):
    ak.save(tmp_path / "coin.akb", ak.Bundle(sheet=COIN))
    bundle = ak.load(tmp_path / "coin.akb")
    trace = run_text(starter("coin.akb", bundle))
    assert trace.property("Hero", "frame")[[0, 9, 15]].tolist() == [0, 1, 2]
    world = ak.World()
    recorder = Recorder(world)
    world.spawn("Coin", sheet=bundle.sheet)
    assert 'sheet = "coin.akb"' in recorder.text(tmp_path)

"""Baking a scenario, and the commands that then take the file."""

import json

import pytest

import animkit as ak
from animkit.scenario import bake, parse_scenario, run_scenario

DESIGN = """
smooth_fades = true
footsteps = ["builtin#Walk"]

[models.Hero]
attachments.Grip = { joint = "RightHand" }

[assets]
"rbxassetid://13" = "builtin#Swing"

[graphs.Moves]
params = { speed = 0 }
states = { idle = "Idle", walk = "Walk" }
transitions = [{ from = "idle", to = "walk", when = { speed = { gt = 0.1 } }, fade = 0.2 }]

[layers.Arm]
mask = "LeftUpperArm"
mode = "add"
reference = "builtin#Run"

[bank]
Body = { id = "Moves", markers = ["Left"], group = "Body" }
Left = { id = "builtin#Swing", mirror = true, compress = true, layer = "Arm" }
Right = { id = "13", priority = "Action2", markers = [{ name = "Hit", time = 0.1, until = 0.3 }] }
"""
TIMELINE = """format = 1
duration = 1.5
at = [
  { time = 0, call = "play", name = "Body" },
  { time = 0.1, call = "set_parameter", name = "Body", key = "speed", value = 1 },
  { time = 0, call = "ik", name = "Look", end_effector = "Head", target = [3, 3, 0], fade_in = 1 },
  { time = 0.3, call = "play", name = "Left" },
  { time = 0.5, call = "play", name = "Right" },
]
"""
BAKED = 'bundle = "hero.akb"\n[models.Hero]\n'


@pytest.fixture
def baked(animkit, tmp_path):
    (tmp_path / "hero.toml").write_text(TIMELINE + DESIGN)
    return animkit("convert", "hero.toml", "hero.akb")


def test_the_baked_bank_runs_as_its_scenario_does(baked):
    before, after = (run_scenario(parse_scenario(TIMELINE + rest)) for rest in (DESIGN, BAKED))
    assert after.events == before.events
    assert {"Anim.Marker", "Anim.WindowOpened"} <= {event.topic for event in after.events}
    assert after.poses("Hero").tobytes() == before.poses("Hero").tobytes()
    assert "Grip" in after.skeleton("Hero").attachments


def test_it_says_what_it_wrote_and_what_it_left_out(baked):
    assert "1 graph, 1 layer, a bank of 3 animations" in baked.stdout
    assert 'without duration; [[at]]; the IK and modifiers "Look"' in baked.stderr
    assert "Wave" not in ak.load("hero.akb").clips  # which the graph has, and does not play


def test_all_that_a_file_cannot_hold_is_named(caplog):
    text = """format = 1
    role = "client"
    skip_loop = true
    assets.late = "none"
    bank.Late.id = "late"
    skeletons.Stick = { names = ["Root"], parents = [-1] }
    skeletons.Spare = { names = ["Root"], parents = [-1] }
    models = { Hero = { position = [1, 2, 3] }, Prop = { skeleton = "Stick" } }
    parts.Ball = {}
    invariants.markers_once = true
    """
    assert bake(parse_scenario(text)).skeleton is ak.builtin().skeleton
    lost = ["skeleton of Prop", "[skeletons.Spare]", 'clip for "late"', "position of [models.Hero]"]
    for name in (*lost, "role", "skip_loop", "[parts]", "[invariants]"):
        assert name in caplog.text


def test_a_design_alone_is_baked_without_a_warning(caplog):
    bake(parse_scenario("format = 1" + DESIGN))
    assert not caplog.text


def test_a_scenario_replaces_what_it_also_has(baked):
    text = f'format = 1\n{BAKED}[bank.Body]\nid = "Idle"\nspeed = 2'
    again = bake(parse_scenario(text)).bank
    assert again == ak.load("hero.akb").bank | {"Body": ak.AnimConfig("Idle", speed=2)}


def test_a_missing_bundle_is_a_mistake_at_its_line():
    with pytest.raises(ak.ScenarioError, match=r"scenario:2: bundle: .*lost\.akb"):
        parse_scenario('format = 1\nbundle = "lost.akb"')


def test_inspect_lists_the_bank_and_layers(baked, animkit):
    found = json.loads(animkit("inspect", "hero.akb", "--json").stdout)
    assert found["bank"]["Right"]["markers"] == [{"name": "Hit", "time": 0.1, "until": 0.3}]
    assert (found["layers"]["Arm"]["reference"], found["smooth_fades"]) == ("Run", True)
    assert 'priority "Action2"' in animkit("inspect", "hero.akb").stdout


def test_check_finds_a_mistake_in_the_bank(animkit, tmp_path):
    bundle = ak.builtin().replace(bank={"Walk": {"id": "Wlak"}}, layers={"A": {"mask": "Elbow"}})
    ak.save(tmp_path / "a.akb", bundle)
    report = animkit("check", str(tmp_path / "a.akb")).stdout
    assert "[missing-clip]" in report
    assert "[unmatched-mask]" in report


def test_init_writes_a_scenario_that_runs_and_is_searched(baked, animkit, tmp_path):
    (tmp_path / "first.toml").write_text(animkit("init", "hero.akb").stdout)
    assert ak.run("first.toml").tracks == [("Hero", "Body")]
    assert "set_layer_weight" in animkit("fuzz", "first.toml", "--examples", "1").stdout


def test_converting_it_again_keeps_the_bank_or_says_why_not(baked, animkit):
    animkit("convert", "hero.akb", "small.akb", "--compress")
    assert ak.load("small.akb").bank == ak.load("hero.akb").bank
    few = animkit("convert", "hero.akb", "few.akb", "--clip", "rbxassetid://13")
    assert 'the animation "Body" is left out' in few.stderr
    assert list(ak.load("few.akb").bank) == ["Right"]
    assert "cannot carry" in animkit("convert", "hero.toml", "a.akb", "--mirror").stderr
    assert "the key load" in animkit("convert", "hero.toml", "a.akb", "--scale", "2").stderr

import json
import tomllib

import pytest

HERO = """
format = 1
[models.Hero]
[graphs.Moves]
params = { speed = 0, armed = false }
triggers = ["attack"]
fade = 0.5
states = { idle = "Idle", walk = "Walk", swing = { clip = "Swing", loop = "once" } }
transitions = [
  { from = "idle", to = "walk", when = { speed = { gt = 0.1 } } },
  { from = "*", to = "swing", trigger = "attack" },
]
[layers.Arm]
mask = "RightUpperArm"
[bank]
Body = { id = "Moves" }
Wave = { id = "builtin#Wave", layer = "Arm" }
"""
TIMELINE = """
rate = 4
duration = 0.75
at = [
  { time = 0, call = "play", name = "Body", fade = 0 },
  { time = 0.25, call = "set_parameter", name = "Body", key = "speed", value = 2 },
  { time = 0.25, call = "set_layer_weight", name = "Arm", weight = 0, fade = 0.5 },
]
"""


def test_run_shows_states_parameters_and_layers(animkit, tmp_path):
    (tmp_path / "s.toml").write_text(TIMELINE + HERO)
    assert "Body idle -> walk" in animkit("run", "s.toml").stdout
    result = json.loads(animkit("run", "s.toml", "--json").stdout)
    body = result["graphs"]["Hero"]["Body"]
    assert body["state"] == ["idle", "idle", "walk", "walk"]
    assert body["time"] == pytest.approx([0, 0.25, 0.25, 0.5])
    assert body["transition"] == [None, None, 0, None]
    assert body["state_weights"]["walk"] == [0, 0, 0.5, 1]
    assert body["parameters"]["speed"] == [0, 2, 2, 2]
    assert all(armed is False for armed in body["parameters"]["armed"])
    assert result["layers"] == {"Hero": {"Arm": [1, 1, 0.5, 0]}}


def test_the_defaults_find_nothing_in_a_sound_graph(animkit, tmp_path):
    (tmp_path / "s.toml").write_text(HERO)
    assert "no failure in 15 examples" in animkit("fuzz", "s.toml", "--examples", 15).stdout


def test_a_pop_in_a_graph_is_found_and_run_repeats_it(animkit, tmp_path):
    cut = HERO.replace('trigger = "attack" }', 'trigger = "attack", fade = 0 }')
    rules = """
    [invariants]
    max_joint_speed = 30
    [fuzz]
    calls = ["play", "trigger"]
    animations = ["Body"]
    fades = [0.001]
    steps = [0.001, 1]
    """
    (tmp_path / "s.toml").write_text(cut + rules)
    assert animkit("fuzz", "s.toml").exit_code == 1
    assert "Moves" in tomllib.loads((tmp_path / "s-failure.toml").read_text())["graphs"]
    replayed = animkit("run", "s-failure.toml", "--json")
    assert json.loads(replayed.stdout)["invariants"][0]["invariant"] == "max_joint_speed"


@pytest.mark.parametrize(
    ("call", "need"), [("jump", "plays a graph"), ("set_layer_weight", "[layers.NAME]")]
)
def test_a_call_with_nothing_to_act_on_is_a_mistake(animkit, tmp_path, call, need):
    bank = '[models.Hero]\n[bank.Walk]\nid = "builtin#Walk"'
    (tmp_path / "s.toml").write_text(f'format = 1\n{bank}\n[fuzz]\ncalls = ["{call}"]')
    result = animkit("fuzz", "s.toml")
    assert result.exit_code == 2
    assert need in result.output

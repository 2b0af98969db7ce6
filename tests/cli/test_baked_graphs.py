import json
from pathlib import Path

import pytest

import animkit as ak

MACHINE = """(
    states: [
        (name: "rest", motion: Clip("Idle"), speed: 1.0, looping: true),
        (name: "move", motion: Clip("Run"), speed: 1.0, looping: true),
    ],
    transitions: [
        (from: "rest", to: "move", condition: Trigger("go"), blend_duration: 0.25),
    ],
    default_state: "move",
)
"""


@pytest.fixture
def baked(animkit):
    Path("hero.animsm").write_text(MACHINE)
    return animkit("convert", "builtin", "a.akb", "--graph", "hero.animsm")


def test_a_machine_is_baked_and_comes_back_as_its_text(animkit, baked):
    assert baked.stdout.endswith("5 clips, 1 graph\n")
    assert animkit("convert", "a.akb", "b.animsm").stdout == "Wrote b.animsm: 1 graph\n"
    assert Path("b.animsm").read_text() == MACHINE


def test_inspect_lists_graphs(animkit, baked):
    row = animkit("inspect", "a.akb").stdout.splitlines()[-1]
    assert row.split() == ["hero", "move", "1", "go", "rest,", "move"]
    graphs = json.loads(animkit("inspect", "a.akb", "--json").stdout)["graphs"]
    assert graphs["hero"]["states"]["rest"] == {"clip": "Idle", "loop": "loop"}


def test_a_graph_stays_only_with_all_of_its_clips(animkit, baked):
    animkit("convert", "a.akb", "b.akb", "--clip", "Idle", "--clip", "Run")
    assert list(ak.load("b.akb").graphs) == ["hero"]
    result = animkit("convert", "a.akb", "b.akb", "--clip", "Idle")
    assert 'the graph "hero" is left out, as it plays "Run"' in result.stderr
    assert (list(ak.load("b.akb").clips), ak.load("b.akb").graphs) == (["Idle"], {})


def test_a_name_that_is_taken_is_refused(animkit, baked):
    result = animkit("convert", "a.akb", "b.akb", "--graph", "hero.animsm")
    assert 'already a graph named "hero"' in result.stderr
    assert not Path("b.akb").exists()


def test_clips_without_a_graph_give_a_state_each(animkit):
    assert animkit("convert", "builtin", "a.animsm").exit_code == 0
    clips = ak.builtin().clips
    assert list(ak.load_graph("a.animsm", clips).states) == list(clips)


def test_a_scenario_plays_a_baked_graph_and_knows_its_states(animkit, baked):
    scenario = """
        format = 1
        at = [{ time = 0, call = "play", name = "Body" }]
        expect = [{ time = 0.1, track = "Body", state = "move" }]
        bank.Body.id = "a.akb#hero"
        models.Hero = {}
    """
    Path("s.toml").write_text(scenario)
    assert animkit("run", "s.toml").exit_code == 0
    assert "[unreachable-state]" in animkit("check", "s.toml").stdout
    Path("s.toml").write_text(scenario.replace('"move"', '"mvoe"'))
    assert 'did you mean "move"' in animkit("run", "s.toml").stderr

import shutil
from pathlib import Path

import pytest

import animkit as ak
from animkit.check.files import check_file
from animkit.renzora import AnimationLayer, Player, ScriptError, load_animator
from animkit.scenario import read_scenario
from animkit.testing.scenario_machine import machine_for

MACHINE = """(default_state: "rest", states: [
    (name: "rest", motion: Clip("idle"), speed: 1.0, looping: true),
    (name: "go", motion: Clip("walk"), speed: 1.0, looping: true)],
    transitions: [(from: "rest", to: "go", condition: BoolTrue("on"), blend_duration: 0.2)])"""
LAYER = """(name: "top", weight: 0.5, mask: Some(["LowerTorso"]), blend_mode: Additive,
    current_clip: "walk")"""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "examples/guard", tmp_path / "guard")


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))
    return path


def test_a_machine_and_layers_load(folder, world):
    (folder / "m.animsm").write_text(MACHINE)
    edit(folder / "guard.ron", "machine: None", 'machine: Some("m.animsm")')
    component = load_animator(edit(folder / "guard.ron", "layers: []", f"layers: [{LAYER}]"))
    assert component.layers == (
        AnimationLayer("top", weight=0.5, mask=["LowerTorso"], mode="add", current_clip="walk"),
    )
    kit = ak.Kit(world)
    one, other = (Player(component, kit, world.spawn(n, ak.builtin().skeleton)) for n in "AB")
    one.set_parameter("on", True)
    one.set_parameter("undeclared", 1)
    world.step(0.5)
    assert (one.current_state, one.current_clip, other.current_clip) == ("go", "walk", "idle")
    height = other.model.joint("LowerTorso").position[1] - 3  # above the mannequin's root
    assert height == pytest.approx(1 + 0.5 * 0.1)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("idle.anim", "../idle.anim", "line 3.*outside"),
        ("idle.anim", "C:/idle.anim", "line 3.*outside"),
        ("idle.anim", "idel.anim", "line 3.*no such file"),
        ('name: "walk"', 'name: "idle"', "line 4.*two clip slots"),
        ('Some("idle")', 'Some("idel")', 'did you mean "idle"'),
        ("0.4", "-1", "line 4.*blend_in"),
    ],
)
def test_a_mistake_is_named(folder, old, new, problem):
    with pytest.raises(ak.FormatError, match=problem):
        load_animator(edit(folder / "guard.ron", old, new))


def test_a_scenario_sets_a_scripts_inputs(folder):
    assert len(ak.run(folder / "guard.toml").checks) == 2
    still = edit(folder / "guard.toml", "input_x = 1", "input_x = 0")
    assert len(ak.run(still, check=False).failures) == 2


def test_two_animators_may_share_the_names_of_slots(folder):
    shutil.copytree(folder, folder / "other", ignore=lambda *_: ["other"])
    (folder / "s.toml").write_text("""format = 1
        models = { A.animator = "guard.ron", B.animator = "other/guard.ron" }
        expect = [{ time = 1, model = "B", track = "idle", weight = 1 }]""")
    assert ak.run(folder / "s.toml").checks


def test_a_scripts_error_stops_a_scenario(folder):
    edit(folder / "guard.toml", 'stand_ins = ["play_sound"]', "")
    with pytest.raises(ak.ScenarioError, match=r"at 1.5 s, guard.lua:7: .*play_sound"):
        ak.run(folder / "guard.toml")


def test_a_check_looks_inside_an_animator(folder):
    def found(file):
        return [(finding.kind, finding.keys) for finding in check_file(str(folder / file))]

    assert found("guard.toml") == found("guard.ron") == found("guard.lua") == []
    (folder / "m.animsm").write_text(MACHINE.replace('to: "go"', 'to: "rest"'))
    edit(folder / "guard.ron", "machine: None", 'machine: Some("m.animsm")')
    edit(folder / "guard.ron", "layers: []", f"layers: [{LAYER.replace('Lower', 'Lowr')}]")
    assert ("unreachable-state", ("state_machine", "states", "go")) in found("guard.ron")
    mask = ("unmatched-mask", ("models", "Guard", "animator", "layers", "top", "mask"))
    assert [finding for finding in found("guard.toml") if finding[0] == mask[0]] == [mask]


def test_a_check_refuses_a_scripts_bad_syntax(folder):
    edit(folder / "guard.lua", "local moving =", "local moving ==")
    with pytest.raises(ScriptError, match=r"guard\.lua:2: "):
        check_file(str(folder / "guard.lua"))
    with pytest.raises(ak.ScenarioError, match=r"guard\.lua:2: "):
        check_file(str(folder / "guard.toml"))


def test_random_calls_play_the_slots(folder):
    machine = machine_for(read_scenario(folder / "guard.toml"))
    assert machine.names == ("idle", "walk")
    example = machine()
    example.rig.play("walk", fade=0)
    example.world.step(0.5)
    assert example.model.joint("LowerTorso").position[1] == pytest.approx(3 + 1.1)
    example.teardown()

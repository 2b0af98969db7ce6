import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import animkit as ak
from animkit.check.files import check_file
from animkit.cli.app import app
from animkit.renzora import load_animator, load_scene
from animkit.scenario import read_scenario
from animkit.testing.scenario_machine import machine_for

COMPONENT = '(clips: [(name: "a", path: "{}")])'


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "examples/mill", tmp_path / "mill")


@pytest.fixture
def main(project):
    return project / "scenes/main.bsn"


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def edit(path, old, new):
    return write(path, path.read_text(encoding="utf-8").replace(old, new))


def test_a_scene_plays_with_children_carried_by_their_parents(main, world):
    players = load_scene(main).spawn(world)
    lamp = players["Mill"].model.find("Lamp", recursive=True)
    assert lamp.position == pytest.approx((11, 5, -2), abs=1e-5)
    world.step(1)  # a quarter turn puts it on top
    assert lamp.position == pytest.approx((11, 7, 0), abs=1e-5)
    assert lamp.get("PointLight.intensity") == 800
    hen = players["Hen"]
    assert (hen.current_clip, hen.model.sprite.frame) == ("peck", 5)
    assert hen.model.sprite.uv == (0.25, 0, 0.5, 0.5)


@pytest.mark.parametrize(
    "text",
    [
        """(resources: {}, entities: {
            7: (components: {"bevy_ecs::name::Name": (hash: 1, name: "B"), "a::Parent": (9),
                "a::Transform": (translation: (x: 1, y: 0, z: 0))}),
            9: (components: {"bevy_core::name::Name": ("A"),
                "a::Transform": (scale: (-2, 2, 2), rotation: (x: 0, y: 0, z: 0, w: 1))})})""",
        """raw_schema my::Spin size 4 { speed f32 0, }
        entity 4294967295 { Name: "A", raw my::Spin 0000803f, Transform: (scale:(-2,2,2)) }
        entity 4294967294 { Name: "B", ChildOf: (4294967295), Transform: (translation:(1,0,0)),
            a::Handle<b::Name>: Uuid("}"), my::Far: (reach: inf, tags: {"a": 1}), }
        resource my::Clock: (hour: 3), raw_resource my::Wind 00,""",
    ],
)
def test_each_layout_gives_the_same_tree(tmp_path, world, text):
    load_scene(write(tmp_path / "s.ron", text)).spawn(world)
    assert world.workspace.find("A").find("B").position == (-2, 0, 0)


def test_instances_are_filled_and_told_apart(project, world):
    instance = 'entity {} {{ Name: "Farm", SceneInstance: (source: "scenes/main.bsn"), {} }}\n'
    text = instance.format(1, "") + instance.format(2, "Transform: (translation: (0, 0, 50))")
    players = load_scene(write(project / "scenes/all.bsn", text)).spawn(world)
    assert list(players) == ["Farm/Mill", "Farm/Hen", "Farm (2)/Mill", "Farm (2)/Hen"]
    world.step(1)
    lamp = players["Farm (2)/Mill"].model.find("Lamp", recursive=True)
    assert lamp.position == pytest.approx((11, 7, 50), abs=1e-5)


def test_a_models_file_gives_the_skeleton(project, main, world):
    ak.save(project / "hero.glb", ak.Bundle(ak.builtin().skeleton, []))
    ak.save(project / "a.anim", ak.Clip("a", {"Head": {"translation": ak.Keys([0], [[0, 9, 0]])}}))
    animator = '(clips: [(name: "a", path: "a.anim")], default_clip: Some("a"))'
    mesh = 'MeshInstanceData: (model_path: Some("hero.glb"))'
    scene = load_scene(write(main, f"entity 1 {{ {mesh}, AnimatorComponent: {animator} }}"))
    assert scene.spawn(world)["Entity"].model.joint("Head").position[1] > 9


def test_a_components_paths_start_at_its_folder_or_else_at_the_root(project):
    file = write(project / "scenes/c.ron", COMPONENT.format("animations/turn.anim"))
    assert load_animator(file).slots["a"].clip.name == "turn"
    (project / "scenes/animations").mkdir()
    shutil.copy(project / "animations/peck.anim", project / "scenes/animations/turn.anim")
    assert load_animator(file).slots["a"].clip.name == "peck"
    assert load_animator(file).transform_space == "world"
    assert load_animator(file.with_name("main.bsn"), entity="Mill").slots["turn"].clip.length == 4


def test_a_root_stands_in_for_the_projects_file(project, main):
    (project / "project.toml").unlink()
    with pytest.raises(ak.FormatError, match=r"line 6.*needs a project\.toml"):
        load_animator(main, entity="Mill")
    assert list(load_animator(main, entity="Mill", root=project).slots) == ["turn"]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("animations/turn", "../../turn", "line 6.*outside the project"),
        ("animations/turn", "/turn", "line 6.*outside the project"),
        ("turn.anim", "trun.anim", 'line 6.*did you mean "turn.anim"'),
        ("entity 3", "entity 2", "line 18.*another entity has this id"),
        ("entity 3", "thing 3", 'line 18.*expected "entity"'),
        ('"Lamp",', '"Lamp"', 'line 20.*expected ","'),
        ("(2.0, 0.0, 0.0)", "(NaN, 0.0, 0.0)", "line 21.*within"),
        ("hframes: 4", "hframes: 4.5", "line 28.*whole"),
        ('"Hen",', '"Hen", SceneInstance: (source: "scenes/main.bsn"),', "instance of itself"),
    ],
)
def test_a_mistake_is_named_and_spawns_nothing(main, world, old, new, problem):
    with pytest.raises(ak.FormatError, match=problem):
        load_scene(edit(main, old, new)).spawn(world)
    assert not world.workspace.children


def test_entities_without_a_top_are_left_out(main, caplog):
    assert list(load_scene(edit(main, "ChildOf: (1)", "ChildOf: (3)")).entities) == ["Mill", "Hen"]
    assert '"Sails" is left out' in caplog.text


def test_too_deep_a_scene_is_refused(main):
    chain = "".join(f"entity {i + 1} {{ ChildOf: ({i}) }}" for i in range(64))
    with pytest.raises(ak.FormatError, match="deeper than the limit of 64"):
        load_scene(write(main, "entity 0 {}" + chain))


def test_a_scenario_takes_an_entity_and_may_move_it(project):
    file = write(
        project / "s.toml",
        """format = 1
        models.Mill = { animator = "scenes/main.bsn#Mill", position = [0, 0, 0] }
        models.Hen.animator = "scenes/main.bsn#Hen"
        [[expect]]
        time = 1
        model = "Mill"
        child = "Lamp"
        property = "position"
        value = [1, 7, 0]
        tolerance = 1e-5
        [[expect]]
        time = 1
        model = "Hen"
        property = "frame"
        value = 5""",
    )
    assert len(ak.run(file).checks) == 2
    assert check_file(str(file)) == []
    assert machine_for(read_scenario(file)).bank["turn"]["transform_space"] == "parent"
    with pytest.raises(ak.ScenarioError, match="several animators, so name one: Mill, Hen"):
        ak.run(edit(file, "#Hen", ""))


def test_the_commands_take_a_scene(project, main):
    listed = json.loads(CliRunner().invoke(app, ["inspect", str(main), "--json"]).stdout)
    assert [entity["parent"] for entity in listed["entities"]] == [None, "Mill", "Sails", None]
    assert "8 frames" in CliRunner().invoke(app, ["inspect", str(main)]).stdout
    starter = CliRunner().invoke(app, ["init", str(main)]).stdout
    assert len(ak.run(write(project / "s.toml", starter)).checks) == 2
    assert check_file(str(main)) == []
    (finding,) = check_file(str(edit(main, '"Sails"', '"Sail"')))
    assert finding.keys == ("entities", "Mill", "clips", "turn")

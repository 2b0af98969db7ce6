import pytest

import animkit as ak
from animkit.testing import assert_golden

MOVES = ak.Graph(
    ak.builtin().clips,
    params={"speed": 0},
    fade=0.5,
    states={"idle": "Idle", "walk": "Walk"},
    transitions=[{"from": "idle", "to": "walk", "when": {"speed": {"gt": 0.1}}}],
)
SLIDE = ak.Clip(
    "Slide", {"HumanoidRootPart": {"translation": ak.Keys([0, 1], [(0, 0, 0), (2, 0, 0)])}}
)


def record(speed=2, fade=0.5, waves=False):
    with ak.World() as world:
        world.assets.update(moves=MOVES, slide=SLIDE)
        kit = ak.Kit(world)
        kit.register_layer("Arm", mask="RightUpperArm")
        kit.register("Body", id="moves")
        kit.register("Wave", id="builtin#Wave", layer="Arm")
        kit.register("Slide", id="slide", root_motion="HumanoidRootPart")
        skeleton = ak.builtin().skeleton
        hero, sled = (kit.attach_rig(world.spawn(name, skeleton)) for name in ("Hero", "Sled"))
        sled.play("Slide", fade=0)
        trace = world.record()
        hero.play("Body", fade=0)
        if waves:
            hero.play("Wave")
        world.step(0.25)
        hero.set_parameter("Body", "speed", speed)
        hero.set_layer_weight("Arm", 0, fade)
        world.run(0.5, rate=4)
        return trace


def test_a_trace_follows_a_graph_from_when_it_is_loaded():
    run = record().graph("Hero", "Body")
    assert run.graph is MOVES
    assert run.states == [None, "idle", "walk", "walk"]
    assert [sample.transition for sample in run.samples[1:]] == [None, 0, None]
    assert run.state_weight("walk")[1:].tolist() == [0, 0.5, 1]
    assert run.time[1:] == pytest.approx([0.25, 0.25, 0.5])
    assert run.parameter("speed")[1:].tolist() == [0, 2, 2]


def test_a_trace_follows_layers_and_root_motion():
    trace = record()
    assert trace.layer_weight("Hero", "Arm").tolist() == [1, 1, 0.5, 0]
    assert trace.property("Sled", "position.x") == pytest.approx([0, 0.5, 1, 1.5])
    with pytest.raises(ak.UnknownNameError, match="Arm"):
        trace.layer_weight("Hero", "Arms")


@pytest.mark.parametrize(("change", "curve"), [({"speed": 3}, "Body.speed"), ({"fade": 1}, "Arm")])
def test_a_golden_trace_holds_parameters_and_layers(tmp_path, change, curve):
    assert_golden(record(), tmp_path / "g.json", update=True)
    assert_golden(record(), tmp_path / "g.json")
    with pytest.raises(AssertionError, match=curve):
        assert_golden(record(**change), tmp_path / "g.json")


def test_the_plot_has_rows_for_states_and_layers():
    rows = {axes.get_ylabel(): axes for axes in record(waves=True).plot().axes}
    assert [text.get_text() for text in rows["states"].get_legend().texts] == ["idle", "walk"]
    assert list(rows["layer weight"].lines[0].get_ydata()) == [1, 1, 0.5, 0]


@pytest.mark.parametrize("waves", [False, True])
def test_only_a_model_that_plays_on_a_layer_has_a_row_for_it(waves):
    rows = [axes.get_ylabel() for axes in record(waves=waves).plot().axes]
    assert rows.count("layer weight") == waves

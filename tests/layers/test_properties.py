"""Layers treat a node's properties as they treat a joint."""

import numpy as np
import pytest
from layers.reference import act
from layers.stage import Stage
from pose.reference import angle_between, random_values
from properties.stage import SKELETON, held, ramp

import animkit as ak


@pytest.mark.parametrize("prop", ["translation", "rotation", "scale"])
@pytest.mark.parametrize("mode", ["override", "replace", "add", "add from a clip", "multiply"])
@pytest.mark.parametrize("target", ["", "Lamp"])
def test_a_nodes_transform_follows_each_mode(target, mode, prop):
    below, first, value, given = random_values(np.random.default_rng(1), prop, 4)
    kind = "rotation" if prop == "rotation" else None
    reference = None
    if mode == "add from a clip":
        mode, reference = "add", ak.Clip("reference", {target: {prop: held(given, kind=kind)}})
    stage = Stage(SKELETON)
    node = stage.world.create("Part", target, stage.model) if target else stage.model
    stage.kit.register_layer("Top", mode=mode, weight=0.3, reference=reference)
    stage.play({target: {prop: held(below, kind=kind)}})
    stage.play({target: {prop: ramp(first, value, kind=kind)}}, layer="Top", loop="once", hold=True)
    stage.world.step(1)

    weight = 0.3 / 1.3 if mode == "replace" else 0.3
    expected = act(mode, prop, below, value, given if reference else first, weight)
    actual = node.get("position" if prop == "translation" else prop)
    if prop == "rotation":
        assert angle_between(actual, expected) < 1e-5
    else:
        assert actual == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("mode", "expected"), [("override", 7), ("replace", 8), ("add", 11), ("multiply", 25)]
)
def test_a_number_follows_each_mode(mode, expected):
    stage = Stage(SKELETON)
    stage.kit.register_layer("Top", mode=mode, weight=0.5)
    stage.play({"": {"glow": held(10)}})
    stage.play({"": {"glow": ramp(2, 6)}}, layer="Top")
    stage.world.step(0.5)
    assert stage.model.get("glow") == pytest.approx(expected)


def test_a_masked_layer_reaches_only_the_properties_of_its_joints():
    stage = Stage(SKELETON)
    stage.kit.register_layer("Top", mask=["Tip"])
    for value, layer in [(1, None), (5, "Top")]:
        stage.play({target: {"glow": held(value)} for target in ("", "Root", "Tip")}, layer=layer)
    owners = [stage.model, stage.model.joint("Root"), stage.model.joint("Tip")]
    assert [owner.get("glow") for owner in owners] == [1, 1, 5]


def test_an_additive_tree_adds_inside_its_layer():
    def clip(name, start, end):
        moves = ramp((start, 0, 0), (end, 0, 0))
        return ak.Clip(name, {"Root": {"translation": moves, "glow": ramp(start, end)}})

    stage = Stage(SKELETON)
    stage.kit.register_layer("Top", weight=0.5)
    stage.play(clip("base", 2, 2))
    tree = {"additive": ["own", "extra"], "param": "amount"}
    clips = [clip("own", 10, 10), clip("extra", 1, 9)]
    stage.play(ak.Graph(clips, states={"both": tree}, params={"amount": 1}), layer="Top")
    stage.world.step(0.5)
    assert stage.model.pose()[0, 0, 3] == stage.model.joint("Root").get("glow") == (2 + 14) / 2

"""Shares, against weights worked out by hand and against the pose itself."""

import numpy as np
import pytest
from layers.stage import Stage

import animkit as ak

ARM = ak.Skeleton(
    ["Root", "Upper", "Lower", "Hand"], [-1, 0, 1, 2], translations=[[0, 0, 0], *[[0, 1, 0]] * 3]
)
TURN = {"rotation": ak.Keys([0], [[0, 0, 0.6, 0.8]])}


def at(*point, joint="Root"):
    return {joint: {"translation": ak.Keys([0], [point])}}


def shares(stage, joint="Root", part="translation"):
    listed = stage.model.explain(joint)
    return pytest.approx({s.name: getattr(s, part) for s in listed if getattr(s, part)}, abs=1e-6)


@pytest.fixture
def stage():
    return Stage(ARM)


def test_lower_priorities_share_what_higher_ones_leave(stage):
    assert stage.model.explain("Root") == [ak.Share("rest", "rest", 1, 1, 1)]
    stage.play(at(1, 0, 0), weight=0.25, priority="Action")
    assert shares(stage) == {"motion0": 0.25, "rest": 0.75}
    stage.play(at(2, 0, 0), weight=2, priority="Idle")
    stage.play(at(3, 0, 0), weight=1, priority="Idle")
    assert shares(stage) == {"motion0": 0.25, "motion1": 0.5, "motion2": 0.25}


def test_a_clip_counts_only_where_it_has_keys(stage):
    stage.play({"Upper": TURN}, weight=0.75)
    assert stage.model.explain("Upper") == [
        ak.Share("track", "motion0", weight=0.75, translation=0, scale=0),
        ak.Share("rest", "rest", weight=0.25, translation=1, scale=1),
    ]
    assert shares(stage, "Lower", "weight") == {"rest": 1}


@pytest.mark.parametrize(
    ("mode", "strength", "below"),
    [
        ("override", 0.4, 0.6),
        ("replace", 0.4 / 0.9, 0.5 / 0.9),
        ("add", 0.4, 1),
        ("multiply", 0.4, 1),
    ],
)
def test_a_layer_takes_its_strength_from_those_below(stage, mode, strength, below):
    stage.kit.register_layer("Top", mode=mode, weight=0.8, mask=["Upper"])
    clip = {"Upper": TURN | at(1, 0, 0)["Root"], "Lower": TURN}
    stage.play(clip, weight=0.5)
    stage.play(clip, weight=0.5, layer="Top")
    expected = {"motion0": below / 2, "rest": below / 2, "motion1": strength, "Top": strength}
    assert shares(stage, "Upper", "weight") == expected
    unlayered = {"motion0": 0.5, "rest": 0.5}
    assert shares(stage, "Upper") == (unlayered if mode == "multiply" else expected)
    assert shares(stage, "Lower", "weight") == unlayered
    top = stage.model.explain("Upper")[2]
    assert (top.layer, top.additive) == ("Top", below == 1)


@pytest.mark.parametrize("seed", range(20))
def test_the_pose_is_the_sum_of_its_shares(seed):
    random = np.random.default_rng(seed)
    names = [f"j{index}" for index in range(11)]
    rest = random.normal(size=(11, 3))
    stage = Stage(ak.Skeleton(names, [-1] * 11, translations=rest))
    for layer in "AB":
        mode, mask = random.choice(["override", "replace"]), random.choice(names, 7, replace=False)
        stage.kit.register_layer(layer, mode=mode, mask=mask.tolist(), weight=random.random())
    values = {"rest": rest}
    for index in range(8):
        values[f"motion{index}"] = points = random.normal(size=(11, 3))
        keyed = random.choice(11, 6, replace=False)
        stage.play(
            {names[j]: {"translation": ak.Keys([0], [points[j]])} for j in keyed},
            weight=random.random(),
            priority=random.choice(["Idle", "Movement", "Action"]),
            layer=random.choice([None, "A", "B"]),
        )
    for joint, name in enumerate(names):
        parts = [share for share in stage.model.explain(name) if share.kind != "layer"]
        assert sum(share.translation for share in parts) == pytest.approx(1, abs=1e-5)
        summed = sum(share.translation * values[share.name][joint] for share in parts)
        assert summed == pytest.approx(stage.model.pose()[joint, :3, 3], abs=1e-5)


def test_a_graph_is_split_by_clip(stage):
    clips = {name: ak.Clip(name, at(1, 0, 0), length=1) for name in ("Walk", "Run")}
    space = [{"clip": "Walk", "at": 0}, {"clip": "Run", "at": 4}]
    states = {"move": {"space": space, "param": "speed"}}
    stage.play(ak.Graph(clips, states=states, params={"speed": 1}), weight=0.8)
    assert shares(stage) == {"motion0/Walk": 0.6, "motion0/Run": 0.2, "rest": 0.2}


def test_a_graphs_additive_clip_goes_on_top_of_shares_that_total_1(stage):
    lean = {"Root": {"translation": ak.Keys([0, 1], [[0, 1, 0], [0, 9, 0]])}}
    clips = {"Walk": ak.Clip("Walk", at(1, 0, 0), length=1), "Lean": ak.Clip("Lean", lean)}
    states = {"move": {"additive": ["Walk", "Lean"], "param": "lean"}}
    stage.play(ak.Graph(clips, states=states, params={"lean": 0.5}), weight=0.75)
    stage.world.step(0.5)
    assert stage.model.explain("Root") == [
        ak.Share("track", "motion0/Walk", 0, 0.75, 0),
        ak.Share("track", "motion0/Lean (additive)", 0, 0.375, 0, additive=True),
        ak.Share("rest", "rest", 1, 0.25, 1),
    ]
    assert stage.model.pose()[0, :3, 3] == pytest.approx([0.75 * 1, 0.375 * (5 - 1), 0])
    assert shares(stage, "Upper") == {"rest": 1}


def test_a_clip_that_is_both_base_and_overlay_has_two_shares(stage):
    clips = {"Walk": ak.Clip("Walk", at(1, 0, 0), length=1)}
    states = {"move": {"additive": ["Walk", "Walk"], "param": "more"}}
    stage.play(ak.Graph(clips, states=states, params={"more": 0.25}))
    assert shares(stage) == {"motion0/Walk": 1, "motion0/Walk (additive)": 0.25}


def test_ik_is_on_the_rotations_of_its_chain_while_it_acts(stage):
    handle = stage.rig.ik(
        "Grab", type="Reach", end_effector="Hand", target=(1, 1, 0), weight=0.5, fade_in=0
    )
    for joint in ("Upper", "Lower", "Hand"):
        assert stage.model.explain(joint)[1:] == [ak.Share("ik", "Grab", 0.5, 0, 0)]
    assert shares(stage, "Root", "weight") == {"rest": 1}
    handle.set_target(None)
    assert shares(stage, "Upper", "weight") == {"rest": 1}


def test_a_modifier_is_on_its_joints_within_its_mask(stage):
    stage.rig.modify(
        "Wag", ak.Tail("Upper", "Hand"), weight=0.25, fade_in=0, mask=["Root", "Lower"]
    )
    weights = [[s.weight for s in stage.model.explain(joint)[1:]] for joint in ARM.names]
    assert weights == [[], [], [0.25], []]


def test_it_needs_a_joint_of_a_living_model(stage):
    with pytest.raises(ak.UnknownNameError, match='did you mean "Hand"'):
        stage.model.explain("Hnad")
    with pytest.raises(ak.StateError, match="no skeleton"):
        stage.world.spawn("Box").explain("Hand")
    stage.model.destroy()
    with pytest.raises(ak.DestroyedError):
        stage.model.explain("Hand")

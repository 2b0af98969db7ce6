import pickle

import numpy as np
import pytest

import animkit as ak
from animkit.testing import assert_curve, assert_events, assert_pose

ARM = ak.Skeleton(["Shoulder", "Hand"], [-1, 0], [[0, 0, 0], [2, 0, 0]])


def arm_pose(degrees=0.0, scale=1.0):
    half = np.radians(degrees) / 2
    keys = {
        "rotation": ak.Keys([0], [[0, 0, np.sin(half), np.cos(half)]]),
        "scale": ak.Keys([0], [[scale] * 3]),
    }
    return ak.sample(ak.Clip("Pose", {"Shoulder": keys}), ARM, [0])[0]


def failure(assertion, *args, **kwargs):
    with pytest.raises(AssertionError) as caught:
        assertion(*args, **kwargs)
    return str(caught.value).splitlines()


def test_a_pose_failure_names_each_joint_and_how_far_it_is_off():
    assert failure(assert_pose, arm_pose(90), arm_pose(), skeleton=ARM) == [
        "2 of 2 joints differ:",
        "  Shoulder is turned by 90 degrees",
        "  Hand is at (0, 2, 0), 2.83 from (2, 0, 0) and is turned by 90 degrees",
    ]


def test_a_pose_failure_shows_a_wrong_scale():
    lines = failure(assert_pose, arm_pose(scale=2), arm_pose(), skeleton=ARM, joints=["Shoulder"])
    assert lines[1:] == ["  Shoulder has scale (2, 2, 2), not (1, 1, 1)"]


def test_a_pose_passes_just_within_its_tolerances_and_not_beyond():
    assert_pose(arm_pose(1), arm_pose(), distance=0.035, degrees=1.01)  # the hand moves 0.0349
    assert len(failure(assert_pose, arm_pose(1), arm_pose(), distance=0.034, degrees=1.01)) == 2
    assert len(failure(assert_pose, arm_pose(1), arm_pose(), distance=0.035, degrees=0.99)) == 3


def test_a_model_stands_for_its_pose_and_names_the_joints(world):
    model = world.spawn("Arm", ARM)
    assert_pose(model, arm_pose())
    assert "Hand" in failure(assert_pose, model, arm_pose(5))[2]


def test_a_pose_that_is_not_finite_never_passes():
    broken = np.full((2, 4, 4), np.nan)
    assert failure(assert_pose, broken, broken)[1] == "  joint 0 is not finite"


@pytest.mark.parametrize(
    "expected", [lambda time: 2 * time, [0, 1, 2], {0.5: 1, 1: 2}], ids=["function", "list", "dict"]
)
def test_a_curve_is_compared_with_any_form_of_expectation(expected):
    assert_curve([0, 0.5, 1], [0, 1, 2], expected)
    lines = failure(assert_curve, [0, 0.5, 1], [0, 1.25, 2], expected, name="Walk")
    assert lines[0].startswith("Walk is off by more than 1e-06 at 1 of")
    assert lines[1:] == ["  at 0.5 s it is 1.25, not 1"]


def test_nan_in_a_curve_equals_only_nan():
    assert_curve([0, 1], [np.nan, 1], [np.nan, 1])
    assert failure(assert_curve, [0, 1], [np.nan, 1], 1)[1] == "  at 0 s it is nan, not 1"


def test_a_curve_cannot_pass_by_having_nothing_to_compare():
    with pytest.raises(ak.ArgumentError, match="not empty"):
        assert_curve([], [], 1)
    with pytest.raises(ak.ArgumentError, match=r"no sample is at 0\.3 s; the nearest is at 0\.5 s"):
        assert_curve([0, 0.5], [0, 1], {0.3: 1})


@pytest.fixture
def swung(world, kit):
    kit.register("Swing", id="builtin#Swing", markers=["Impact", {"name": "Whoosh", "time": 0.2}])
    trace = world.record()
    kit.attach_rig(world.spawn("Hero")).play("Swing")
    world.step(1)
    return trace


def test_events_are_compared_by_name_and_where_given_by_time(swung):
    assert_events(swung, ["Whoosh", (0.4, "Impact")])
    assert_events(swung, [(0.8, "Swing")], topic="Anim.Finished")
    assert_events(swung, ["Whoosh", "Impact", "Swing"], topic="Anim.*")
    assert_events(swung, [], model="Villain")


def test_events_are_picked_by_a_model_as_by_its_name(world, swung):
    hero = world.workspace.find("Hero")
    assert_events(swung, ["Whoosh", "Impact"], model=hero)
    with pytest.raises(AssertionError, match=r"unexpected  0\.2 s"):
        assert_events(swung, [], model=hero)
    with pytest.raises(ak.ArgumentError, match="a Model or its name"):
        assert_events(swung, [], model=world.kits[0].rigs[0])


def test_an_event_failure_lists_what_was_unexpected_late_and_missing(swung):
    assert failure(assert_events, swung, [(0.5, "Impact"), "Clang"]) == [
        "the Anim.Marker events differ:",
        "  unexpected  0.2 s Anim.Marker Hero Swing Whoosh",
        "  wrong time  0.4 s Anim.Marker Hero Swing Impact, not at 0.5 s",
        "  missing     Clang",
    ]


def test_a_trace_pickles_while_it_records(swung):
    copy = pickle.loads(pickle.dumps(swung))
    assert copy.events == swung.events
    assert copy.weight("Hero", "Swing").tolist() == pytest.approx([0, 1 / 3])  # 0.2 s of 0.3 faded

"""However a root is keyed, and however many tracks move it, it is drawn where the clips put it."""

import numpy as np
import pytest
from layers.stage import Stage
from pose.reference import X, Y, about
from pose.test_library import Allocator
from root_motion.test_drawn_travel import BODY, assert_drawn_as_without, keyed, times

import animkit as ak
from animkit._base.native import new_def

ENDS = [(0, 0, 0), (1, 0, 2)]
SLIDES = {
    "level": keyed(lambda t: (t * t, 0, 2 * t)),
    "on other times": ak.Keys([0.2, 0.45, 1], [(0, 0, 0), (1, 0, 1), (0, 0, 2)]),
    "with a hop between level keys": ak.Keys(
        [0, 1], ENDS, "cubic", in_tangents=[(1, -2, 2)] * 2, out_tangents=[(1, 2, 2)] * 2
    ),
    "up and back at once": ak.Keys([0, 0.5, 0.5, 1], [ENDS[0], (0, 1, 1), (0, 0, 1), ENDS[1]]),
    "bouncing": ak.Keys([0, 0.4, 1], [ENDS[0], (0, 0.5, 1), ENDS[1]], "BounceOut"),
    "raised at the last key": ak.Keys([0, 1], [(0, 0, 0), (1, 1, 2)], "step"),
}
TURNS = {
    "none": keyed(lambda t: about(Y, 30)),
    "level": keyed(lambda t: about(Y, 400 * t)),
    "wide and leaning": ak.Keys(
        [0, 1], [about(X, 20), -np.array(times(about(Y, 170), about(X, 5)))]
    ),
    "back at once": ak.Keys([0, 0.5, 0.5, 1], [about(Y, angle) for angle in (0, 80, 10, 60)]),
}


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize("slide", SLIDES)
def test_only_travel_leaves_the_pose(slide, turn):
    clip = ak.Clip("go", {"Root": {"translation": SLIDES[slide], "rotation": TURNS[turn]}})
    assert_drawn_as_without(BODY, clip, "Root", (1, 1, 1))


def test_a_turn_along_the_chord_leaves_the_pose_whole():
    turn = ak.Keys([0, 1], [about(Y, 0), about(Y, 170)])
    clip = ak.Clip("go", {"Root": {"rotation": turn}}, nlerp=True)
    assert_drawn_as_without(BODY, clip, "Root", (1, 1, 1))


def test_a_dozen_tracks_travel_their_mean():
    stage = Stage(BODY)
    for metres in range(12):
        slide = ak.Keys([0, 1], [(0, 0, 0), (0, 0, metres)])
        stage.play({"Root": {"translation": slide}}, root_motion="Root")
    stage.world.step(1.5)
    assert stage.model.position == pytest.approx((0, 0, 1.5 * 5.5), abs=1e-4)


def long_capture(joints):
    """Five minutes at 120 keys a second, of joints that travel side by side."""
    at = np.arange(36_000) / 120
    path = np.column_stack([np.sin(at), 1 + np.sin(9 * at) / 20, at / 10])
    turns = np.column_stack([0 * at, np.sin(at / 6), 0 * at, np.cos(at / 6)])
    channels = {"translation": ak.Keys(at, path), "rotation": ak.Keys(at, turns)}
    names = [f"J{index}" for index in range(joints)]
    skeleton = ak.Skeleton(["Root", *names], [-1] + [0] * joints)
    return skeleton, ak.Clip("go", dict.fromkeys(names, channels))


def test_a_long_capture_is_drawn_in_place_to_its_end():
    assert_drawn_as_without(*long_capture(2), "J0", (1, 1, 1))


def test_binding_a_long_capture_takes_little_memory(monkeypatch):
    memory, definition = Allocator(grants=10**6), new_def("ak_world_def")
    definition.allocator = memory.c
    skeleton, clip = long_capture(4)
    monkeypatch.setattr(
        "animkit.runtime.world.new_def",
        lambda kind: definition if kind == "ak_world_def" else new_def(kind),
    )
    stage = Stage(skeleton)
    with stage.world:
        stage.play(clip, root_motion="J0")
        assert 1e6 < sum(size for _, size in memory.live) < 8e6

import numpy as np
import pytest
from graph.player import CLIPS, Player
from play.stage import listen, markers, slide, still

import animkit as ak

XS = [0, 10, 100]


def tree(motion, clips=CLIPS, **fields):
    return Player(clips, params={"p": 0, "q": 0}, states={"tree": motion}, **fields)


def lerp(a, b, param="p", **fields):
    return {"lerp": [a, b], "param": param, **fields}


@pytest.mark.parametrize("p", [-1, 0, 0.3, 1, 2, 2.5, 6, 7])
def test_a_lerp_and_a_line_match_numpy(p):
    line = [{"at": 6, "clip": "c"}, {"at": 0, "clip": "a"}, {"at": 2, "clip": "b"}]
    for motion, expected in (
        (lerp("b", "c"), np.interp(p, [0, 1], XS[1:])),
        ({"space": line, "param": "p"}, np.interp(p, [0, 2, 6], XS)),
        ({"space": line[:1], "param": "p"}, 100),
    ):
        player = tree(motion)
        player.track.set_parameter("p", p)
        assert player.x == pytest.approx(expected)


@pytest.mark.parametrize("point", [(0, 0), (1, 0), (0.3, 0.9), (-40, 7), (1e12, 0)])
def test_a_plane_weighs_by_inverse_distance(point):
    places = np.array([[0, 0], [1, 0], [-1, 2]])
    space = [{"at": at, "clip": name} for at, name in zip(places, CLIPS, strict=True)]
    player = tree({"space": space, "param": ["p", "q"]})
    player.step(p=point[0], q=point[1])
    weights = 1 / np.maximum(np.linalg.norm(places - point, axis=1), 0.001)
    assert player.x == pytest.approx(np.average(XS, weights=weights), rel=1e-5)


def test_nested_and_shared_trees_multiply_their_weights():
    shared = {"tree": "inner"}
    player = tree(lerp(shared, lerp(shared, "c")), trees={"inner": lerp("a", "b", "q")})
    player.step(p=0.5, q=0.2)
    assert player.x == pytest.approx(0.75 * 2 + 0.25 * 100)


def turning(axis, start, end):
    halves = np.radians([start, end]) / 2
    turns = np.column_stack([np.outer(np.sin(halves), axis), np.cos(halves)])
    return ak.Clip("Turn", {"Root": {"rotation": ak.Keys([0, 1], turns)}})


def test_rotations_blend_as_a_normalised_weighted_sum():
    player = tree(lerp("a", "b"), {"a": turning([0, 0, 1], 0, 0), "b": turning([0, 0, 1], 90, 90)})
    player.step(p=0.25)
    angle = 2 * np.arctan2(0.25 * 0.5**0.5, 0.75 + 0.25 * 0.5**0.5)
    assert player.hero.pose()[0, :2, 0] == pytest.approx([np.cos(angle), np.sin(angle)], abs=1e-6)


@pytest.mark.parametrize(("p", "x"), [(-1, 10), (0.5, 12), (1, 14), (3, 14)])
def test_an_overlay_adds_its_difference_from_its_first_frame(p, x):
    player = tree({"additive": ["b", "nod"], "param": "p"}, {**CLIPS, "nod": slide(3, 50, 58)})
    player.step(0.5, p=p)
    assert player.x == pytest.approx(x)


def test_an_overlay_turns_the_base_further():
    clips = {"base": turning([0, 0, 1], 30, 30), "nod": turning([0, 0, 1], 20, 100)}
    player = tree({"additive": ["base", "nod"], "param": "p"}, clips)
    player.step(0.75, p=1)
    assert player.hero.pose()[0, :2, 0] == pytest.approx([0, 1], abs=1e-5)


def test_an_overlay_fades_with_its_state():
    states = {"tree": {"additive": ["b", "nod"], "param": "p"}, "a": {}}
    player = Player({**CLIPS, "nod": slide(1, 0, 8)}, params={"p": 1}, states=states)
    player.jump("a", 0.5, fade=1)
    assert player.x == pytest.approx(7)


def test_clips_of_different_lengths_keep_one_phase_as_the_blend_moves():
    player = tree(lerp("walk", "run"), {"walk": slide(1.2), "run": slide(0.5)})
    plays = 0
    for p in np.random.default_rng(0).random(200):
        player.step(1 / 60, p=p)
        plays += 1 / 60 / np.interp(p, [0, 1], [1.2, 0.5])
        walk, run = player.track.clips
        assert (walk.time / 1.2, run.time / 0.5) == pytest.approx([plays % 1] * 2, abs=1e-5)
    assert player.track.normalized_time == pytest.approx(plays)
    assert player.track.time == pytest.approx(200 / 60)


@pytest.mark.parametrize("p", [0.1, 0.9])
def test_a_pose_does_not_shorten_the_lap(p):
    player = tree(lerp("pose", "walk"), {"pose": still(0), "walk": slide(2)})
    player.step(1, p=p)
    assert player.x == pytest.approx(5 * p)


@pytest.mark.parametrize(("p", "name"), [(0.4, "walk"), (0.5, "walk"), (0.6, "run")])
def test_only_the_heaviest_clip_fires_its_markers(p, name):
    clips = {"walk": slide(1, markers=markers(walk=0.5)), "run": slide(1, markers=markers(run=0.5))}
    player = tree(lerp("walk", "run"), clips)
    heard = listen(player.track, "walk", "run")
    player.step(1.75, p=p)
    assert heard == [name, "loop", name]


@pytest.mark.parametrize("speed", [1, -1])
@pytest.mark.parametrize("loop", ["loop", "pingpong"])
def test_a_change_of_lead_exactly_on_an_event_neither_doubles_nor_drops_it(loop, speed):
    events = [{"at": at, "name": str(at)} for at in (0, 0.25, 0.5, 0.75)]
    clips = {"walk": slide(1), "run": slide(0.3)}
    motion = lerp("walk", "run", events=events, loop=loop, speed=speed)
    steady, changing = tree(motion, clips), tree(motion, clips)
    for quarter in range(13):
        steady.step(0.25)
        changing.step(0.075 if quarter % 2 else 0.25, p=quarter % 2)
    assert len(steady.heard) >= 10
    assert changing.heard == steady.heard


def test_a_tree_that_plays_once_finishes_after_its_mean_length():
    player = tree(lerp("a", "b", loop="once"), {"a": slide(1), "b": slide(3)})
    player.step(1.99, p=0.5)
    assert not player.track.finished
    player.step(0.02)
    player.step(1, p=1)
    assert (player.finishes, player.x) == ([("tree",)], 10)


def test_property_clips_blend_in_a_tree():
    clips = {n: ak.Clip(n, {"": {"glow": ak.Keys([0], [v])}}) for n, v in (("a", 2), ("b", 6))}
    player = tree(lerp("a", "b"), clips)
    player.hero.set("glow", 0)
    player.step(p=0.25)
    assert player.hero.get("glow") == 3


@pytest.mark.parametrize(("p", "frame"), [(0.3, 2), (0.7, 6)])
def test_a_tree_of_sprites_shows_its_heaviest(p, frame):
    sheet = ak.SpriteSheet(columns=8, clips={"up": {"range": [0, 3]}, "down": {"range": [4, 7]}})
    player = tree(lerp("up", "down"), sheet.clips, body=sheet)
    player.step(0.25, p=p)
    assert player.hero.sprite.frame == frame

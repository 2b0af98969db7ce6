import numpy as np
import pytest
from graph.player import CLIPS, Player, go
from play.stage import listen, markers, slide

import animkit as ak

SHEET = ak.SpriteSheet(
    columns=4,
    rows=4,
    clips={
        "idle": {"range": [0, 3], "fps": 4},
        "run": {"range": [4, 7], "fps": 10},
        "attack": {"range": [8, 11], "fps": 14, "loop": "once"},
        "sway": {"range": [12, 14], "fps": 10, "loop": "pingpong"},
    },
)


def hero(clips, body, **states):
    return Player(
        clips,
        body=body,
        initial="idle",
        params={"speed": 0, "grounded": True},
        triggers=["attack"],
        fade=0.15,
        states=states,
        transitions=[
            go(["idle", "run"], "attack", trigger="attack"),
            go("attack", "idle", exit_time=1),
            go("idle", "run", when={"speed": {"gt": 0.1}}),
            go("run", "idle", when={"speed": {"lte": 0.1}}),
        ],
    )


@pytest.fixture
def sprite():
    steps = [{"frame": frame, "name": "footstep"} for frame in (0, 2)]
    attack = {"loop": "once", "events": [{"frame": 2, "name": "hitFrame"}]}
    return hero(SHEET.clips, SHEET, idle={}, run={"events": steps}, attack=attack)


def frames(player, dt, count):
    return [(player.step(dt), player.hero.sprite.frame)[1] for _ in range(count)]


def test_the_hero_runs_and_attacks_on_a_sprite_sheet(sprite):
    assert frames(sprite, 0.25, 4) == [1, 2, 3, 0]
    sprite.step(speed=3)
    assert (sprite.hero.sprite.frame, sprite.hero.sprite.clip_frame) == (4, 0)
    assert frames(sprite, 0.1, 4) == [5, 6, 7, 4]
    assert sprite.markers == [("footstep", "run")] * 3
    sprite.track.trigger("attack")
    assert frames(sprite, 1 / 14, 3) == [9, 10, 11]
    assert (sprite.markers[3:], sprite.track.finished) == ([("hitFrame", "attack")], False)
    assert (frames(sprite, 1 / 14, 1), sprite.finishes) == ([11], [("attack",)])
    assert [sprite.step(), sprite.step()] == ["idle", "run"]


def test_sprites_switch_at_once_whatever_the_graphs_fade(sprite):
    sprite.step(0.6)
    sprite.step(0.05, speed=3)
    assert sprite.track.weight == 1
    sprite.step(speed=0)
    assert sprite.hero.sprite.frame == 0


def test_a_sprite_shows_the_new_state_even_through_a_fade(sprite):
    sprite.jump("attack", 0.01, fade=1)
    assert sprite.hero.sprite.frame == 8


def check_skeletal_hero(bundle, idle, run, attack):
    clips, skeleton = bundle.clips, bundle.skeleton
    running = {"clip": run, "events": [{"at": 0.4, "name": "footstep"}]}
    player = hero(clips, skeleton, idle=idle, run=running, attack={"clip": attack, "loop": "once"})
    player.step(0.075, speed=3)
    assert [(clip.name, clip.weight) for clip in player.track.clips] == [(idle, 0.5), (run, 0.5)]
    player.step(0.325)
    assert player.markers == [("footstep", "run")]
    expected = ak.sample(clips[run], skeleton, [0.4])[0]
    np.testing.assert_allclose(player.hero.pose(), expected, atol=1e-5)
    player.step(clips[attack].length, attack=True, speed=0)
    player.step(0.1)
    assert player.changes == [("idle", "run"), ("run", "attack"), ("attack", "idle")]
    assert player.finishes == [("attack",)]


def test_the_hero_runs_and_attacks_on_the_mannequin():
    check_skeletal_hero(ak.builtin(), "Idle", "Run", "Swing")


def test_the_hero_runs_and_attacks_on_the_knight(data):
    knight = ak.load(next(data.rglob("Knight.glb")))
    check_skeletal_hero(knight, "Idle", "Running_A", "1H_Melee_Attack_Chop")


@pytest.mark.parametrize("steps", [1, 8])
def test_a_ping_pong_fires_a_frame_each_time_it_shows(steps):
    events = [{"frame": frame, "name": str(frame)} for frame in range(3)]
    player = Player(SHEET.clips, body=SHEET, states={"sway": {"events": events}})
    player.step(0.8 / steps, steps)
    assert ("".join(player.heard), player.track.normalized_time) == ("012101210", 2)
    assert frames(player, 0.1, 4) == [13, 14, 13, 12]


@pytest.mark.parametrize(
    ("state", "heard"),
    [
        ({}, "xyxy"),
        ({"speed": -1}, "yxyx"),
        ({"loop": "pingpong"}, "xyyx"),
        ({"loop": "once"}, "xy"),
    ],
)
def test_events_fire_in_order_on_each_lap_of_a_long_step(state, heard):
    events = [{"at": 0.75, "name": "y"}, {"at": 0.25, "name": "x"}]
    player = Player(states={"a": {"events": events, **state}})
    player.step(2)
    assert player.markers == [(name, "a") for name in heard]


def test_a_clips_own_markers_are_published_only_if_the_bank_lists_them():
    clip = slide(markers=markers(listed=0.25, other=0.5))
    player = Player({"a": clip}, config={"markers": ["listed"]})
    heard = listen(player.track, "listed", "other")
    player.step(0.75)
    assert (heard, player.heard) == (["listed", "other"], ["listed"])


def test_a_state_that_is_left_fires_nothing_more():
    swing = {"loop": "once", "events": [{"at": 0.95, "name": "hit"}]}
    player = Player(states={"a": swing, "b": {}})
    player.step(0.9)
    player.jump("b", 1, fade=0.2)
    assert (player.heard, player.finishes) == ([], [])


def test_a_graph_at_weight_0_still_fires():
    player = Player(states={"a": {"events": [{"at": 0.5, "name": "step"}]}})
    player.track.adjust_weight(0, 0)
    player.step(2)
    assert player.heard == ["step", "step"]


def test_restarting_from_the_finished_handler_plays_once_more():
    player = Player({**CLIPS, "a": slide(0.5)}, states={"a": {"loop": "once"}})
    player.world.bus.subscribe("Anim.Finished", lambda *_: player.track.jump("a", restart=True))
    player.step(0.25, 4)
    assert player.finishes == [("a",), ("a",)]

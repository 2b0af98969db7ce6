import math

import numpy as np
import pytest
from play.stage import SKELETON, listen, markers, slide, still

import animkit as ak

NOT_NUMBERS = [math.nan, math.inf, -math.inf, 1e300, 10**400, "1", None, True]


def test_a_loaded_track_is_idle_and_takes_its_settings_from_the_clip(stage):
    track = stage.load(slide(2, start=5, looped=True, priority="movement"))
    stage.step(1)
    assert (track.name, track.model, track.animation) == ("clip", stage.hero, None)
    assert (track.length, track.looped, track.priority) == (2, True, ak.Priority.MOVEMENT)
    assert (track.is_playing, track.time_position, track.weight_current) == (False, 0, 0)
    assert stage.x == 0


def test_each_load_makes_a_track_of_its_own(stage):
    first = stage.load(slide())
    second = stage.animator.load_animation("clip")
    first.play()
    assert first != second
    assert not second.is_playing
    assert stage.world.live_counts()["tracks"] == 2


def test_a_track_keeps_its_clip_when_the_id_is_removed(stage):
    track = stage.load(still(3))
    del stage.world.assets["clip"]
    track.play(0)
    assert stage.x == 3


def test_an_id_without_an_asset_warns_and_gives_a_track_that_fades_and_never_ends(stage, caplog):
    track = stage.animator.load_animation("missing")
    heard = listen(track)
    assert 'no asset has the id "missing"' in caplog.text
    track.play(1)
    stage.step(0.5)
    assert (track.length, track.weight_current) == (0, 0.5)
    stage.step(100)
    assert (track.is_playing, stage.x, heard) == (True, 0, [])


def test_an_animator_outside_the_workspace_cannot_load(stage):
    stage.hero.parent = stage.world.storage
    with pytest.raises(ak.StateError, match="Hero is outside the Workspace"):
        stage.load(slide())
    assert stage.world.live_counts()["tracks"] == 0


def test_an_animator_outside_any_model_cannot_load(stage):
    animator = stage.world.create("Animator", parent=stage.world.workspace)
    with pytest.raises(ak.StateError, match="not inside a Model"):
        animator.load_animation("clip")


def test_a_loaded_track_plays_outside_the_workspace(stage):
    track = stage.load(slide())
    stage.hero.parent = None
    track.play(0)
    stage.step(0.5)
    assert stage.x == 5


def test_a_change_of_priority_shows_at_once(stage):
    low, high = stage.load(still(2, priority="idle")), stage.load(still(8))
    low.play(0)
    high.play(0)
    assert stage.x == 8
    low.priority = "Action4"
    assert (low.priority, stage.x) == (ak.Priority.ACTION4, 2)


def test_destroying_a_track_leaves_another_of_the_same_clip_playing(stage):
    clip = slide()
    doomed, other = stage.load(clip), stage.load(clip)
    doomed.play(0)
    other.play(0)
    doomed.destroy()
    doomed.destroy()
    stage.step(0.5)
    assert (doomed.alive, doomed.is_playing, stage.x) == (False, False, 5)


@pytest.mark.parametrize("owner", ["hero", "animator"])
def test_a_track_goes_with_its_model_or_animator(stage, owner):
    track = stage.load(slide())
    track.play()
    getattr(stage, owner).destroy()
    stage.step(1)
    assert not track.alive
    assert stage.world.live_counts()["tracks"] == 0


@pytest.mark.parametrize(
    "use",
    [
        lambda track: track.play(),
        lambda track: track.stop(),
        lambda track: track.adjust_speed(2),
        lambda track: track.adjust_weight(1),
        lambda track: track.set_parameter("key", 1),
        lambda track: track.time_position,
        lambda track: track.on_stopped(print),
    ],
)
def test_a_destroyed_track_is_refused_even_when_another_took_its_place(stage, use):
    track = stage.load(slide())
    track.destroy()
    stage.load(slide())
    with pytest.raises(ak.DestroyedError):
        use(track)


@pytest.mark.parametrize(
    ("given", "read"),
    [(0.1, 0.1), (3, 3.0), (False, False), ("é", "é"), (np.array([1, 2, 3]), (1, 2, 3))],
)
def test_a_parameter_reads_back_and_outlasts_a_replay(stage, given, read):
    track = stage.load(slide())
    track.set_parameter("key", given)
    track.play()
    track.stop(0)
    track.play()
    assert track.get_parameter("key") == read
    assert type(track.get_parameter("key")) is type(read)


def test_a_parameter_belongs_to_one_track_and_none_removes_it(stage):
    track, other = stage.load(slide()), stage.load(slide())
    track.set_parameter("target", stage.world.spawn("Foe", SKELETON))
    assert track.get_parameter("target").name == "Foe"
    assert other.get_parameter("target") is None
    track.set_parameter("target", None)
    assert track.get_parameter("target") is None


@pytest.mark.parametrize(("given", "read"), [(math.nan, 0), ([1, -math.inf], (1, 0))])
def test_a_parameter_that_is_not_finite_becomes_zero_with_a_warning(stage, caplog, given, read):
    track = stage.load(slide())
    track.set_parameter("rage", given)
    assert track.get_parameter("rage") == read
    assert [(r.name, r.levelname) for r in caplog.records] == [("animkit", "WARNING")]
    assert "rage" in caplog.text


@pytest.fixture
def refuses(stage):
    """Checks that a call on a busy track raises, and changes and sends nothing."""
    track = stage.load(slide(markers=markers(a=0)))
    track.play(1)
    stage.step(0.25)
    heard = listen(track, "a")

    def check(call, match, error=ak.ArgumentError):
        before = stage.world.state_hash()
        with pytest.raises(error, match=match):
            call(track)
        assert (stage.world.state_hash(), heard) == (before, [])

    return check


@pytest.mark.parametrize(
    ("method", "argument", "out_of_range"),
    [
        ("play", "fade", [-0.1, 86_401]),
        ("play", "weight", [-0.1, 1_000_001]),
        ("play", "speed", [-10_001, 10_001]),
        ("stop", "fade", [-0.1, 86_401]),
        ("adjust_speed", "speed", [-10_001, 10_001]),
        ("adjust_weight", "weight", [-0.1, 1_000_001]),
        ("adjust_weight", "fade", [-0.1, 86_401]),
    ],
)
def test_a_bad_number_is_named_and_changes_nothing(refuses, method, argument, out_of_range):
    for bad in NOT_NUMBERS + out_of_range:
        refuses(lambda track, bad=bad: getattr(track, method)(**{argument: bad}), argument)


@pytest.mark.parametrize(
    ("attribute", "values"),
    [
        ("time_position", [*NOT_NUMBERS, 86_401]),
        ("priority", [6, -2, 1.5, None]),
        ("looped", ["no", None]),
        ("loop", [1, None]),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(refuses, attribute, values):
    for bad in values:
        refuses(lambda track, bad=bad: setattr(track, attribute, bad), attribute.replace("_", "."))


def test_a_misspelt_loop_mode_gets_the_nearest_one(refuses):
    refuses(lambda track: setattr(track, "loop", "ping_pong"), '"pingpong"', ak.UnknownNameError)


@pytest.mark.parametrize("bad", [{}, object(), [], [[1]], ["a"], range(9), "a\0b"])
def test_a_parameter_that_cannot_be_stored_changes_nothing(refuses, bad):
    refuses(lambda track: track.set_parameter("rage", bad), "rage|vector")

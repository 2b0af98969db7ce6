"""Loading, playing and stopping by name."""

import math

import pytest
from kit.stage import SKELETON, holding, listen, playing, weights, x_of

import animkit as ak

# Loading


def test_a_track_loads_at_its_first_play_and_is_reused(world, rig):
    assert (rig.track("Swing"), world.live_counts()["tracks"]) == (None, 0)
    track = rig.play("Swing")
    rig.stop("Swing", 0)
    assert rig.play("Swing") == track == rig.track("Swing")
    assert (rig.tracks, world.live_counts()["tracks"]) == ({"Swing": track}, 1)


def test_each_rig_has_tracks_of_its_own(world, kit, rig):
    other = kit.attach_rig(world.spawn("Other", SKELETON))
    assert rig.play("Walk") != other.play("Walk")
    other.play("Run")
    assert (playing(rig), playing(other)) == (["Walk"], ["Run"])


def test_a_destroyed_track_is_loaded_again(rig):
    old = rig.play("Walk")
    old.destroy()
    assert (rig.track("Walk"), rig.group_holder("Locomotion")) == (None, None)
    assert rig.play("Walk", fade=0) != old
    assert x_of(rig.model) == 10


@pytest.mark.parametrize("looped", [True, False])
def test_priority_and_looped_are_the_assets_unless_the_config_has_them(world, kit, rig, looped):
    world.assets["clip"] = holding(1, looped=looped, priority=ak.Priority.IDLE)
    kit.register("Own", id="clip")
    kit.register("Overridden", id="clip", looped=not looped, priority=ak.Priority.ACTION3)
    own, overridden = rig.play("Own"), rig.play("Overridden")
    assert (own.looped, own.priority) == (looped, ak.Priority.IDLE)
    assert (overridden.looped, overridden.priority) == (not looped, ak.Priority.ACTION3)


def test_overrides_apply_at_load_and_not_at_each_play(kit, rig):
    kit.register("Pose", id="swing", looped=True, priority="Idle")
    track = rig.play("Pose")
    track.looped, track.priority = False, ak.Priority.ACTION4
    rig.play("Pose")
    assert (track.looped, track.priority) == (False, ak.Priority.ACTION4)


@pytest.mark.parametrize("core", [1000, -1, "Core", "core", ak.Priority.CORE])
def test_core_is_the_lowest_priority_however_it_is_written(kit, rig, core):
    kit.register_bank({"A": {"id": "walk", "priority": 0}, "B": {"id": "run", "priority": core}})
    rig.play("A", fade=0)
    assert rig.play("B", fade=0).priority == ak.Priority.CORE
    assert x_of(rig.model) == 10


# Options


@pytest.mark.parametrize(
    ("name", "options", "fade", "speed", "weight"),
    [
        ("Swing", {}, 0.1, 1, 1),
        ("Wave", {}, 0.2, 1.25, 1),
        ("Wave", {"fade": 0.4, "speed": 2, "weight": 0.5}, 0.4, 2, 0.5),
    ],
)
def test_options_win_over_the_config_and_it_over_the_defaults(
    world, rig, name, options, fade, speed, weight
):
    track = rig.play(name, **options)
    assert (track.weight_current, track.weight_target) == (0, weight)
    world.step(fade / 4)
    assert track.weight_current == pytest.approx(weight / 4)
    world.step(fade * 3 / 4)
    assert (track.weight_current, track.time_position) == pytest.approx((weight, fade * speed))


def test_zero_is_a_value_and_not_a_request_for_the_default(rig):
    assert rig.play("Wave", fade=0).weight_current == 1
    assert rig.play("Wave", speed=0).speed == 0
    assert rig.play("Wave", weight=0).weight_target == 0


def test_a_play_keeps_nothing_of_the_last_ones_options(world, rig):
    rig.play("Swing", speed=0.2, weight=0.5)
    rig.stop("Swing")
    track = rig.play("Swing")
    world.step(0.5)
    assert (track.speed, track.weight_current, track.time_position) == (1, 1, 0.5)


@pytest.mark.parametrize("where", ["rig", "preview"])
def test_playing_an_unregistered_name_raises_with_the_nearest_name(request, where):
    rig = request.getfixturevalue(where)
    with pytest.raises(ak.UnknownNameError, match=r'"Swnig".*did you mean "Swing"'):
        rig.play("Swnig")
    assert (rig.tracks, rig.queued) == ({}, [])


BAD_CALLS = [
    ("play", {"fade": -0.1}),
    ("play", {"fade": math.nan}),
    ("play", {"speed": math.inf}),
    ("play", {"speed": "fast"}),
    ("play", {"weight": -1}),
    ("play", {"weight": math.nan}),
    ("stop", {"fade": -1}),
    ("set_speed", {"speed": math.nan}),
]


@pytest.mark.parametrize("where", ["rig", "preview"])
@pytest.mark.parametrize("name", ["Walk", "Run"])
@pytest.mark.parametrize(("call", "options"), BAD_CALLS)
def test_a_bad_number_is_named_and_changes_nothing(request, world, where, name, call, options):
    rig = request.getfixturevalue(where)
    rig.play("Walk")
    before = world.state_hash()
    with pytest.raises(ak.ArgumentError, match=next(iter(options))):
        getattr(rig, call)(name, **options)
    assert world.state_hash() == before


# Playing again


def test_an_ungrouped_clip_restarts_and_fades_on_from_its_weight(world, rig):
    track = rig.play("Swing", fade=1)
    world.step(0.4)
    rig.play("Swing", fade=0.2)
    assert (track.time_position, track.weight_current) == pytest.approx((0, 0.4))
    world.step(0.1)
    assert track.weight_current == pytest.approx(0.7)


def test_a_negative_speed_restarts_at_the_end(world, rig):
    rig.play("Slide")
    world.step(1)
    rig.play("Slide", speed=-2)
    world.step(1)
    assert x_of(rig.model) == pytest.approx(8)


def test_a_fully_stopped_clip_fades_in_from_nothing(rig):
    rig.play("Swing", fade=0)
    rig.stop("Swing", 0)
    assert rig.play("Swing").weight_current == 0


def test_an_instant_play_cancels_a_fade_out(world, rig):
    track = rig.play("Wave", fade=0)
    rig.stop("Wave", 0.5)
    world.step(0.1)
    rig.play("Wave", fade=0)
    assert track.weight_current == 1
    world.step(0.9)
    assert (track.weight_current, track.is_playing) == (1, True)


# Stacking


def test_clips_without_a_group_stack(rig):
    for name in ("Walk", "Swing", "Wave"):
        rig.play(name, fade=0)
    assert playing(rig) == ["Walk", "Swing", "Wave"]
    assert x_of(rig.model) == pytest.approx((30 + 40) / 2)


def test_weights_above_one_share_a_priority_in_proportion(rig):
    assert rig.play("Swing", fade=0, weight=3).weight_current == 3
    rig.play("Wave", fade=0)
    assert x_of(rig.model) == pytest.approx(0.75 * 30 + 0.25 * 40)


def test_a_lower_priority_is_scaled_into_the_weight_that_is_left(kit, rig):
    kit.register("Jog", id="run")
    rig.play("Swing", fade=0, weight=0.6)
    rig.play("Walk", fade=0, weight=3)
    rig.play("Jog", fade=0)
    assert x_of(rig.model) == pytest.approx(0.6 * 30 + 0.3 * 10 + 0.1 * 20)


# Stopping and speed


@pytest.mark.parametrize(("arguments", "fade"), [((), 0.1), ((None,), 0.1), ((0.6,), 0.6)])
def test_stop_fades_one_track_out_whatever_its_fade_in(world, rig, arguments, fade):
    rig.play("Wave", fade=0)
    rig.play("Walk", fade=0)
    rig.stop("Wave", *arguments)
    assert playing(rig) == ["Walk"]
    world.step(fade / 2)
    assert weights(rig) == pytest.approx({"Wave": 0.5, "Walk": 1})
    world.step(fade / 2)
    assert weights(rig) == {"Wave": 0, "Walk": 1}


@pytest.mark.parametrize(("arguments", "fade"), [((), 0.1), ((0.6,), 0.6)])
def test_stop_all_fades_every_track_out(world, rig, arguments, fade):
    rig.play("Wave", fade=0)
    rig.play("Walk", fade=0)
    rig.stop_all(*arguments)
    assert playing(rig) == []
    world.step(fade / 2)
    assert weights(rig) == pytest.approx({"Wave": 0.5, "Walk": 0.5})


def test_set_speed_changes_the_rate_from_where_the_track_is(world, rig):
    rig.play("Slide")
    for speed, x in [(2, 2), (0, 2), (-0.5, 1.5)]:
        rig.set_speed("Slide", speed)
        world.step(1)
        assert x_of(rig.model) == pytest.approx(x)


@pytest.mark.parametrize("name", ["Wave", "Unregistered"])
def test_stop_and_set_speed_ignore_a_name_that_never_loaded(world, rig, warnings, name):
    before = world.state_hash()
    rig.stop(name)
    rig.set_speed(name, 3)
    assert (world.state_hash(), warnings()) == (before, [])
    assert rig.play("Wave").speed == 1.25


def test_playing_gives_the_scheduler_no_work(world, rig):
    rig.play("Walk")
    rig.play("Run")
    assert (world.scheduler.job_count, world.live_counts()["fades"]) == (0, 0)


# The end of a one-shot


@pytest.mark.parametrize(("fields", "fade"), [({}, 0.3), ({"fade_out": 2}, 2)])
def test_a_one_shot_finishes_once_and_fades_out_on_its_last_pose(world, kit, rig, fields, fade):
    kit.register("Slide", id="slide", **fields)
    finished = listen(world, "Anim.Finished")
    track = rig.play("Slide")
    world.step(10 + fade / 2)
    assert (track.is_playing, x_of(rig.model)) == (False, pytest.approx(5))
    world.step(60)
    assert finished == [("Anim.Finished", rig.model, "Slide", None)]


def test_a_held_one_shot_keeps_its_last_pose_until_it_is_stopped(world, kit, rig):
    kit.register("Slide", id="slide", hold=True)
    rig.play("Slide")
    world.step(60)
    assert x_of(rig.model) == pytest.approx(10)
    rig.stop("Slide", 0)
    assert x_of(rig.model) == 0


def test_a_stopped_one_shot_never_finishes(world, rig):
    finished = listen(world, "Anim.Finished")
    track = rig.play("Swing")
    world.step(0.9)
    rig.stop("Swing", 1)
    world.step(0.5)
    assert (finished, track.weight_current) == ([], pytest.approx(0.5))


def test_a_ping_pong_config_plays_there_and_back(world, kit, rig):
    kit.register("Slide", id="slide", loop="pingpong")
    rig.play("Slide")
    world.step(13)
    assert x_of(rig.model) == pytest.approx(7)

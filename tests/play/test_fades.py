import pytest
from play.stage import listen, slide, still


def weights(stage, track, dt, steps):
    return [track.weight_current for _ in stage.each_step(dt, steps)]


@pytest.fixture
def track(stage):
    return stage.load(slide(looped=True))


def test_play_fades_in_a_straight_line_over_a_tenth_of_a_second(stage, track):
    track.play()
    assert track.is_playing
    assert (track.weight_current, track.weight_target, track.speed) == (0, 1, 1)
    assert weights(stage, track, 0.025, 5) == pytest.approx([0.25, 0.5, 0.75, 1, 1])


def test_stop_ends_playback_at_once_and_fades_over_a_tenth_of_a_second(stage, track):
    track.play(0)
    track.stop()
    assert not track.is_playing
    assert (track.weight_current, track.weight_target) == (1, 0)
    assert weights(stage, track, 0.05, 3) == pytest.approx([0.5, 0, 0])


def test_adjust_weight_defaults_to_one_over_a_tenth_of_a_second(stage, track):
    track.play(0, 0.5)
    track.adjust_weight()
    assert weights(stage, track, 0.05, 2) == pytest.approx([0.75, 1])


def test_a_fade_of_zero_needs_no_step(stage):
    track = stage.load(still(8))
    track.play(0, 0.5)
    assert stage.x == 4
    track.adjust_weight(0.25, 0)
    assert stage.x == 2
    track.stop(0)
    assert stage.x == 0


def test_a_fade_takes_its_full_duration_from_any_weight(stage, track):
    track.play(1)
    stage.step(0.4)
    track.stop(1)
    assert weights(stage, track, 0.5, 2) == pytest.approx([0.2, 0])


def test_the_playhead_moves_through_a_fade_out_and_rests_after_it(stage, track):
    track.play(0)
    stage.step(0.75)
    track.stop(0.5)
    stage.step(0.125)
    assert track.time_position == 0.875
    stage.step(10)
    assert track.time_position == 0.25


def test_replaying_restarts_and_fades_from_the_current_weight(stage, track):
    track.play(1)
    stage.step(0.6)
    track.play(1)
    assert (track.time_position, track.weight_current) == (0, pytest.approx(0.6))
    assert weights(stage, track, 0.5, 2) == pytest.approx([0.8, 1])


def test_replaying_after_an_instant_stop_fades_from_zero(stage, track):
    track.play(0)
    track.stop(0)
    track.play(1)
    assert weights(stage, track, 0.25, 1) == [0.25]


def test_an_instant_play_cancels_a_fade_out(stage, track):
    heard = listen(track)
    track.play(0)
    track.stop(0.5)
    stage.step(0.1)
    track.play(0)
    assert track.weight_current == 1
    assert weights(stage, track, 0.45, 2) == [1, 1]
    assert heard == ["stopped"]


def test_play_keeps_no_speed_or_weight_from_the_last_play(stage, track):
    track.play(0, 0.5, 0.2)
    track.stop()
    track.play()
    stage.step(0.5)
    assert (track.speed, track.weight_current, track.time_position) == (1, 1, 0.5)


def test_asking_for_the_same_weight_every_frame_does_not_delay_the_fade(stage, track):
    track.play(0.2)
    seen = []
    for _ in range(5):
        track.adjust_weight(1, 0.2)
        seen += weights(stage, track, 0.05, 1)
    assert seen == pytest.approx([0.25, 0.5, 0.75, 1, 1])


def test_asking_for_the_same_weight_with_no_fade_snaps_to_it(stage, track):
    track.play(1)
    stage.step(0.25)
    track.adjust_weight(1, 0)
    assert track.weight_current == 1


def test_a_new_weight_replaces_the_fade_from_where_it_is(stage, track):
    track.play(1)
    stage.step(0.5)
    track.adjust_weight(2.5, 1)
    assert weights(stage, track, 0.5, 2) == pytest.approx([1.5, 2.5])


def test_a_track_faded_to_no_weight_still_plays(stage, track):
    heard = listen(track)
    track.play(0)
    track.adjust_weight(0, 0.1)
    stage.step(0.5)
    assert (track.is_playing, track.time_position, heard) == (True, 0.5, [])


def test_adjust_weight_does_not_revive_a_stopped_track(stage, track):
    track.adjust_weight(1, 0)
    assert track.weight_current == 0
    track.play(0)
    track.stop(1)
    track.adjust_weight(1, 0)
    assert weights(stage, track, 0.5, 2) == pytest.approx([0.5, 0])


def test_a_second_stop_retimes_the_fade_and_sends_nothing_more(stage, track):
    heard = listen(track)
    track.play(0)
    track.stop(1)
    stage.step(0.5)
    track.stop(2)
    assert weights(stage, track, 1, 2) == pytest.approx([0.25, 0])
    assert heard == ["stopped", "ended"]


def test_stopping_a_track_that_never_played_does_nothing(stage, track):
    heard = listen(track)
    before = stage.world.state_hash()
    track.stop()
    assert stage.world.state_hash() == before
    stage.step(1)
    assert heard == []


@pytest.mark.parametrize("speed", [0, 0.1, -3])
def test_fades_follow_the_clock_whatever_the_speed(stage, track, speed):
    track.play(1, 1, speed)
    assert weights(stage, track, 0.5, 2) == [0.5, 1]


def test_going_back_in_the_middle_of_a_crossfade_does_not_pop(stage):
    a, b = stage.load(still(0)), stage.load(still(10))
    a.play(0)
    a.stop(1)
    b.play(1)
    stage.step(0.7)
    assert stage.x == pytest.approx(7)
    b.stop(1)
    a.play(1)
    assert stage.x == pytest.approx(7)
    stage.step(0.2)
    assert (a.weight_current, b.weight_current, stage.x) == pytest.approx((0.44, 0.56, 5.6))

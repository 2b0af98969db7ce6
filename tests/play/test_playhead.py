import pytest
from play.stage import listen, markers, slide, still, timeline


def positions(stage, track, dt, steps):
    return [track.time_position for _ in stage.each_step(dt, steps)]


@pytest.mark.parametrize(
    ("loop", "speed", "expected"),
    [
        ("once", 1, [0.4, 0.8, 1, 1, 1, 1]),
        ("once", -1, [0.6, 0.2, 0, 0, 0, 0]),
        ("loop", 1, [0.4, 0.8, 0.2, 0.6, 0, 0.4]),
        ("loop", -1, [0.6, 0.2, 0.8, 0.4, 1, 0.6]),
        ("loop", 5.5, [0.2, 0.4, 0.6, 0.8, 0, 0.2]),
        ("pingpong", 1, [0.4, 0.8, 0.8, 0.4, 0, 0.4]),
        ("pingpong", -1, [0.6, 0.2, 0.2, 0.6, 1, 0.6]),
        ("pingpong", 0, [0, 0, 0, 0, 0, 0]),
    ],
)
def test_the_position_follows_speed_and_loop_mode(stage, loop, speed, expected):
    track = stage.load(slide(), loop)
    track.play(0, 1, speed)
    assert positions(stage, track, 0.4, 6) == expected


def test_the_pose_is_the_clip_at_the_position(stage):
    stage.load(slide(), "pingpong").play(0)
    stage.step(1.25)
    assert stage.x == pytest.approx(7.5)


def test_a_speed_change_goes_on_from_the_current_position(stage):
    track = stage.load(slide())
    track.play(0)
    seen = []
    for speed in (2, 0, -1):
        track.adjust_speed(speed)
        seen += positions(stage, track, 0.25, 1)
    track.adjust_speed()
    assert seen + positions(stage, track, 0.25, 1) == [0.5, 0.5, 0.25, 0.5]


def test_a_paused_track_keeps_playing_and_keeps_its_pose(stage):
    track = stage.load(slide())
    track.play(0)
    stage.step(0.5)
    track.adjust_speed(0)
    stage.step(100)
    assert (track.is_playing, stage.x) == (True, 5)


def test_a_loop_has_not_drifted_after_a_day(stage):
    track = stage.load(slide(0.7), "loop")
    track.play(0, 1, 0.3)
    stage.step(3600, times=24)
    assert track.time_position == pytest.approx(0.4, abs=1e-8)  # 25,920 s is 37,028 laps and 0.4 s


@pytest.mark.parametrize(
    ("loop", "position", "expected"),
    [
        ("once", 0.3, 0.3),
        ("once", 7, 1),
        ("once", -7, 0),
        ("loop", 2.25, 0.25),
        ("loop", -0.25, 0.75),
        ("pingpong", 1.25, 0.75),
        ("pingpong", 2.25, 0.25),
        ("pingpong", -0.25, 0.25),
    ],
)
def test_a_seek_wraps_in_a_loop_and_clamps_in_a_one_shot(stage, loop, position, expected):
    track = stage.load(slide(), loop)
    track.play(0)
    track.time_position = position
    assert (track.time_position, stage.x) == (expected, pytest.approx(10 * expected))


def test_a_seek_inside_the_clip_keeps_a_ping_pong_on_its_way_back(stage):
    track = stage.load(slide(), "pingpong")
    track.play(0)
    stage.step(1.25)
    track.time_position = 0.5
    assert positions(stage, track, 0.25, 1) == [0.25]


def test_seeking_a_one_shot_to_its_end_finishes_it_on_the_next_step(stage):
    track = stage.load(slide())
    track.play(0)
    track.time_position = 1
    assert track.is_playing
    stage.step(0)
    assert not track.is_playing


def test_turning_looped_off_lets_the_current_lap_finish(stage):
    track = stage.load(slide(looped=True))
    heard = listen(track)
    track.play(0)
    stage.step(1.5)
    track.looped = False
    assert positions(stage, track, 0.25, 3) == [0.75, 1, 1]
    assert heard == ["loop", "stopped"]


def test_turning_looped_on_makes_a_one_shot_wrap(stage):
    track = stage.load(slide())
    track.play(0)
    stage.step(0.5)
    track.looped = True
    assert positions(stage, track, 0.75, 1) == [0.25]


def test_a_ping_pong_counts_as_looped(stage):
    track = stage.load(slide(), "pingpong")
    assert track.looped
    track.looped = True
    assert track.loop == "pingpong"


def test_a_one_shot_fades_out_on_its_last_pose_over_three_tenths_of_a_second(stage):
    track = stage.load(slide())
    track.play(0)
    stage.step(1.15)
    assert not track.is_playing
    assert (track.time_position, track.weight_current, stage.x) == pytest.approx((1, 0.5, 5))
    stage.step(0.15)
    assert (track.weight_current, stage.x) == (0, 0)


def test_a_one_shot_shorter_than_its_fade_in_fades_out_from_where_it_got(stage):
    track = stage.load(slide(0.5))
    track.play(1)
    stage.step(0.65)
    assert track.weight_current == pytest.approx(0.25)


def test_a_held_one_shot_keeps_its_last_pose_until_it_is_stopped(stage):
    stage.register("Kneel", slide(), hold=True)
    track = stage.rig.play("Kneel")
    heard = listen(track)
    stage.step(60)
    assert (track.is_playing, stage.x, heard) == (False, 10, ["stopped"])
    track.stop(1)
    stage.step(0.5)
    assert stage.x == 5
    stage.step(0.5)
    assert heard == ["stopped", "ended"]


def test_a_held_one_shot_can_be_played_again(stage):
    stage.register("Kneel", slide(), hold=True)
    stage.rig.play("Kneel")
    stage.step(2)
    stage.rig.play("Kneel")
    stage.step(0.5)
    assert stage.x == 5


@pytest.mark.parametrize("speed", [1, -1])
@pytest.mark.parametrize(
    ("loop", "ending"), [("once", [(0, "Finished")]), ("loop", []), ("pingpong", [])]
)
def test_a_clip_of_length_zero_holds_until_stopped_and_reports_once(stage, loop, ending, speed):
    stage.register("Aim", still(3, markers=markers(a=0)), loop=loop)
    trace = stage.world.record()
    track = stage.rig.play("Aim", speed=speed)
    stage.step(1, times=3)
    assert (track.is_playing, track.time_position, stage.x) == (True, 0, 3)
    assert timeline(trace) == [(0, "a"), *ending]
    track.stop(0)
    assert stage.x == 0


def test_a_clip_of_length_zero_fires_its_markers_once_a_play_whatever_is_done_to_it(stage):
    track = stage.load(still(3, markers=markers(a=0)))
    heard = listen(track, "a")
    for _ in range(2):
        track.play()
        stage.step(1)
        track.time_position = 5
        track.adjust_speed(-2)
        track.looped = not track.looped
        stage.step(1)
    assert (heard, track.time_position) == (["a", "a"], 0)

import pytest
from play.stage import listen, markers, slide, timeline

import animkit as ak


def heard_by_step(stage, heard, dt, steps):
    batches = []
    for _ in range(steps):
        stage.step(dt)
        batches.append(heard.copy())
        heard.clear()
    return batches


def test_a_marker_at_zero_fires_on_every_lap(stage):
    track = stage.load(slide(markers=markers(a=0, b=0.5)), "loop")
    heard = listen(track, "a", "b")
    track.play()
    stage.step(0.3, times=9)
    assert heard == ["a", "b", "loop", "a", "b", "loop", "a", "b"]


def test_a_marker_at_zero_waits_for_the_first_step(stage):
    track = stage.load(slide(markers=markers(a=0)))
    track.play()
    heard = listen(track, "a")
    assert heard_by_step(stage, heard, 0, 2) == [["a"], []]


def test_pausing_in_the_handler_of_a_marker_at_zero_does_not_fire_it_again(stage):
    track = stage.load(slide(markers=markers(a=0)))
    heard = listen(track, "a")
    track.on_marker("a", lambda _: track.adjust_speed(0))
    track.play()
    stage.step(0)
    track.adjust_speed(1)
    stage.step(0.1)
    assert (heard, track.time_position) == (["a"], 0.1)


def test_a_track_that_starts_paused_fires_nothing_until_it_moves(stage):
    track = stage.load(slide(markers=markers(a=0)))
    heard = listen(track, "a")
    track.play(0, 1, 0)
    stage.step(1)
    assert heard == []
    track.adjust_speed(1)
    stage.step(0.1)
    assert heard == ["a"]


def test_a_marker_at_the_end_fires_once_in_the_step_that_gets_there(stage):
    stage.register("Swing", slide(markers=markers(last=1)))
    stage.register("Other", slide())
    heard = []
    stage.world.bus.subscribe("Anim.*", lambda topic, *_: heard.append(topic))
    stage.rig.play("Swing")
    assert heard_by_step(stage, heard, 0.25, 4) == [[], [], [], ["Anim.Marker", "Anim.Finished"]]
    stage.rig.play("Other")
    stage.step(0)
    assert heard == []


def test_reverse_play_fires_each_marker_once_in_descending_order(stage):
    track = stage.load(slide(markers=markers(a=0.25, b=0.75)))
    heard = listen(track, "a", "b")
    track.play(0, 1, -1)
    assert track.time_position == 1
    assert heard_by_step(stage, heard, 0.25, 4) == [["b"], [], ["a"], ["stopped"]]
    assert track.time_position == 0


def test_a_slow_frame_loses_neither_the_last_frame_nor_its_marker(stage):
    frames = ak.Keys([0, 0.1, 0.2, 0.3], [[frame, 0, 0] for frame in range(4)], "step")
    clip = ak.Clip("Flip", {"Root": {"translation": frames}}, length=0.4, markers=markers(m=0.3))
    stage.register("Flip", clip, hold=True)
    trace = stage.world.record()
    stage.rig.play("Flip")
    stage.step(0.15)
    stage.step(5)
    assert stage.x == 3
    assert timeline(trace) == [(0.3, "m"), (0.4, "Stopped"), (0.4, "Finished")]


@pytest.mark.parametrize(
    ("loop", "speed", "expected"),
    [
        ("loop", 1, "first mid last loop first mid last loop first"),
        ("loop", -1, "last mid first loop last mid first loop last"),
        ("pingpong", 1, "first mid last mid first loop"),
        ("pingpong", -1, "last mid first mid last loop"),
    ],
)
@pytest.mark.parametrize("steps", [1, 4, 120])
def test_every_crossing_fires_in_order_whatever_the_step(stage, loop, speed, expected, steps):
    track = stage.load(slide(markers=markers(first=0, mid=0.5, last=1)), loop)
    heard = listen(track, "first", "mid", "last")
    track.play(0, 1, speed)
    stage.step(2 / steps, times=steps)
    assert heard == expected.split()


@pytest.mark.parametrize("speed", [1, -1])
def test_markers_at_one_time_keep_the_order_they_were_given_in(stage, speed):
    track = stage.load(slide(markers=markers(z=0.5, a=0.5, m=0.5)))
    heard = listen(track, "a", "m", "z")
    track.play(0, 1, speed)
    stage.step(0.75)
    assert heard == ["z", "a", "m"]


def test_a_handler_gets_the_value_of_each_marker_of_its_name(stage):
    steps = [ak.Marker(0.2, "Step", "left"), ak.Marker(0.4, "Dust"), ak.Marker(0.6, "Step")]
    track = stage.load(slide(markers=steps))
    values = []
    track.on_marker("Step", values.append)
    track.play()
    stage.step(1)
    assert values == ["left", ""]


def test_turning_round_on_a_marker_does_not_fire_it_again(stage):
    track = stage.load(slide(markers=markers(a=0.25, b=0.5)))
    heard = listen(track, "a", "b")
    track.play()
    stage.step(0.5)
    track.adjust_speed(-1)
    stage.step(0.3)
    assert heard == ["a", "b", "a"]


def test_a_seek_fires_neither_what_it_skips_nor_what_it_lands_on(stage):
    track = stage.load(slide(markers=markers(a=0.25, b=0.5, c=0.75)), "loop")
    heard = listen(track, "a", "b", "c")
    track.play()
    stage.step(0.1)
    track.time_position = 3.5
    stage.step(0.3)
    assert heard == ["c"]


def test_seeking_back_lets_a_marker_fire_again(stage):
    track = stage.load(slide(markers=markers(a=0.25)))
    heard = listen(track, "a")
    track.play()
    stage.step(0.5)
    track.time_position = 0
    stage.step(0.5)
    assert heard == ["a", "a"]


def test_a_seek_before_the_first_step_moves_the_start_point(stage):
    track = stage.load(slide(markers=markers(a=0, b=0.5)))
    heard = listen(track, "a", "b")
    track.play()
    track.time_position = 0.5
    stage.step(0.1)
    assert heard == ["b"]


def test_a_playing_track_fires_at_weight_zero(stage):
    stage.load(slide(), "loop").play(0)
    walk = stage.load(slide(markers=markers(step=0.5)), "loop")
    heard = listen(walk, "step")
    walk.play(0, 0)
    stage.step(2)
    assert heard.count("step") == 2


def test_a_cancelled_swing_neither_lands_nor_finishes(stage):
    stage.register("Attack", slide(markers=markers(hit=0.95)))
    trace = stage.world.record()
    track = stage.rig.play("Attack")
    stage.step(0.9)
    track.stop(0.2)
    stage.step(0.15)
    assert track.weight_current == pytest.approx(0.25)
    stage.step(1)
    assert timeline(trace) == [(0.9, "Stopped"), (1.1, "Ended")]


def test_a_stop_before_the_first_step_cancels_the_marker_at_zero(stage):
    track = stage.load(slide(markers=markers(a=0)))
    heard = listen(track, "a")
    track.play()
    track.stop()
    stage.step(1)
    assert heard == ["stopped", "ended"]


def test_a_step_over_the_cap_is_refused_whole_and_smaller_steps_pass(stage):
    track = stage.load(slide(markers=[ak.Marker(i / 1000, "tick") for i in range(1000)]), "loop")
    track.play()
    before = stage.world.state_hash()
    with pytest.raises(ak.LimitError, match=r"1000000 markers.*smaller steps"):
        stage.step(1000.5)
    assert stage.world.state_hash() == before
    stage.step(100.05, times=10)
    assert track.time_position == 0.5


def test_the_shortest_loop_at_the_highest_speed_is_refused_rather_than_hanging(stage):
    stage.load(slide(1e-8), "pingpong").play(0, 1, 10_000)
    with pytest.raises(ak.LimitError):
        stage.step(86_400)

import pytest
from play.stage import listen, markers, slide, timeline


def test_a_one_shot_reports_markers_stopped_finished_and_ended_at_their_exact_times(stage):
    stage.register("Swing", slide(markers=markers(hit=0.5, last=1)), speed=2)
    stage.step(1)
    trace = stage.world.record()
    stage.rig.play("Swing")
    stage.step(10, times=2)
    assert timeline(trace) == [
        (1.25, "hit"),
        (1.5, "last"),
        (1.5, "Stopped"),
        (1.5, "Finished"),
        (1.8, "Ended"),
    ]


@pytest.mark.parametrize(("fade_out", "ended"), [(0, 1), (2, 3)])
def test_fade_out_sets_when_a_one_shot_has_ended(stage, fade_out, ended):
    stage.register("Swing", slide(), fade_out=fade_out)
    trace = stage.world.record()
    stage.rig.play("Swing")
    stage.step(5)
    assert timeline(trace) == [(1, "Stopped"), (1, "Finished"), (ended, "Ended")]


def test_finished_carries_the_model_the_name_and_no_state(stage):
    stage.register("Swing", slide())
    heard = []
    stage.world.bus.subscribe("Anim.Finished", lambda *payload: heard.append(payload))
    stage.rig.play("Swing", speed=-1)
    stage.step(2)
    assert heard == [("Anim.Finished", stage.hero, "Swing", None)]


@pytest.mark.parametrize(("loop", "times"), [("loop", [1, 2, 3, 4]), ("pingpong", [2, 4])])
def test_did_loop_comes_at_each_wrap_or_round_trip(stage, loop, times):
    trace = stage.world.record()
    stage.load(slide(), loop).play()
    stage.step(4.5)
    assert timeline(trace) == [(time, "DidLoop") for time in times]


def test_a_track_that_is_fading_out_reports_no_loops(stage):
    track = stage.load(slide(), "loop")
    trace = stage.world.record()
    track.play(0)
    track.stop(2.5)
    stage.step(5)
    assert timeline(trace) == [(0, "Stopped"), (2.5, "Ended")]


def test_an_instant_stop_sends_stopped_then_ended_before_it_returns(stage):
    track = stage.load(slide())
    heard = listen(track)
    track.play()
    track.stop(0)
    assert heard == ["stopped", "ended"]


def test_restarting_a_playing_track_sends_nothing(stage):
    track = stage.load(slide())
    heard = listen(track)
    track.play()
    stage.step(0.9)
    track.play()
    stage.step(0.9)
    assert heard == []


def test_the_events_of_several_tracks_arrive_in_time_order(stage):
    stage.register("Slow", slide(markers=markers(b=0.2, d=0.8)))
    stage.register("Fast", slide(markers=markers(a=0.2, c=0.8)), speed=2)
    heard = []
    stage.world.bus.subscribe("Anim.Marker", lambda *payload: heard.append(payload[3]))
    stage.rig.play("Slow")
    stage.rig.play("Fast")
    stage.step(1)
    assert heard == ["a", "b", "c", "d"]


def test_replaying_from_the_finished_handler_does_not_set_it_off_again(stage):
    stage.register("Jab", slide(0.5))
    finished_at = []

    def replay(*_):
        finished_at.append(stage.world.time)
        stage.rig.stop_all()
        stage.rig.play("Jab")

    stage.world.bus.subscribe("Anim.Finished", replay)
    stage.rig.play("Jab")
    stage.step(0.25, times=4)
    assert finished_at == [0.5, 1]


def test_a_track_outside_a_kit_publishes_nothing_on_the_bus(stage):
    track = stage.load(slide(markers=markers(a=0.5)))
    heard = listen(track, "a")
    stage.world.bus.subscribe("*", lambda topic, *_: heard.append(topic))
    track.play()
    stage.step(2)
    assert heard == ["a", "stopped", "ended"]

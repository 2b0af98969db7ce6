import pytest
from play.stage import SKELETON, markers, slide, timeline

import animkit as ak


@pytest.fixture
def trace(stage):
    stage.register("Walk", slide(markers=[ak.Marker(0.5, "Step", "left")]), looped=True)
    stage.register("Wave", slide(markers=markers(a=0.25)))
    return stage.world.record()


def test_a_trace_samples_when_it_starts_and_after_every_step_until_stopped(stage):
    stage.step(1)
    trace = stage.world.record()
    stage.step(0.5, times=2)
    trace.stop()
    trace.stop()
    stage.load(slide()).play()
    stage.step(5)
    assert (trace.times.tolist(), trace.events) == ([1, 1.5, 2], [])


def test_a_weight_is_zero_before_the_track_loads_and_after_it_is_gone(stage, trace):
    stage.step(0.25)
    stage.rig.play("Walk", fade=0.5)
    stage.step(0.25, times=2)
    stage.hero.destroy()
    stage.step(0.25)
    assert trace.weight("Hero", "Walk").tolist() == [0, 0, 0.5, 1, 0]
    assert trace.weight("Hero", "Wave").tolist() == [0] * 5
    assert trace.tracks == [("Hero", "Walk")]


def test_an_event_has_its_exact_time_and_its_names(stage, trace):
    stage.rig.play("Walk")
    stage.step(1.25)
    assert trace.events == [
        ak.Event(0.5, "Anim.Marker", "Hero", "Walk", "Step", "left"),
        ak.Event(1, "Track.DidLoop", "Hero", "Walk"),
    ]


def test_a_warning_is_an_event(stage, trace):
    stage.animator.load_animation("missing")
    (event,) = trace.events
    assert event.topic == "Warning"
    assert "missing" in event.value


def test_sample_shows_calls_made_since_the_last_step(stage, trace):
    stage.rig.play("Walk", fade=0)
    trace.sample()
    assert (trace.times.tolist(), trace.weight("Hero", "Walk").tolist()) == ([0], [1])


def test_a_refused_step_is_not_sampled_but_one_whose_handler_raised_is(stage, trace):
    stage.rig.play("Wave").on_marker("a", lambda _: 1 / 0)
    with pytest.raises(ak.ArgumentError):
        stage.step(-1)
    with pytest.raises(ZeroDivisionError):
        stage.step(0.5)
    assert (trace.times.tolist(), timeline(trace)) == ([0, 0.5], [(0.25, "a")])


def test_two_traces_record_side_by_side_and_outlast_the_world(stage, trace):
    stage.rig.play("Walk", fade=1)
    stage.step(0.25)
    second = stage.world.record()
    stage.step(0.25)
    stage.world.close()
    assert trace.weight("Hero", "Walk").tolist() == [0, 0.25, 0.5]
    assert second.weight("Hero", "Walk").tolist() == [0.25, 0.5]


def test_a_name_follows_a_respawned_character(stage, world, trace):
    stage.rig.play("Walk", fade=0)
    world.step(1)
    stage.hero.destroy()
    stage.kit.attach_rig(world.spawn("Hero", SKELETON)).play("Walk", weight=0.5)
    world.step(1)
    assert trace.weight("Hero", "Walk").tolist() == [0, 1, 0.5]


def test_namesakes_are_told_apart_by_their_models_or_labels(stage, world, trace):
    twin = world.spawn("Hero", SKELETON)
    stage.rig.play("Walk")
    stage.kit.attach_rig(twin).play("Walk", weight=0.5)
    world.step(1)
    assert trace.weight(twin, "Walk").tolist() == [0, 0.5]
    assert trace.weight("Hero#2", "Walk").tolist() == [0, 0.5]
    assert trace.weight("Hero", "Walk").tolist() == [0, 1]


@pytest.mark.parametrize(
    ("model", "track", "hint"), [("Hreo", "Walk", "Hero"), ("Hero", "Wlak", "Walk")]
)
def test_a_misspelt_name_gets_the_nearest_one(stage, trace, model, track, hint):
    stage.rig.play("Walk")
    stage.step(1)
    with pytest.raises(ak.UnknownNameError, match=f'did you mean "{hint}"'):
        trace.weight(model, track)


def test_a_rig_whose_play_is_queued_has_weight_zero(stage, world, trace):
    stage.hero.parent = None
    stage.rig.play("Walk")
    world.step(1)
    assert trace.weight("Hero", "Walk").tolist() == [0, 0]


def test_a_trace_forgets_what_a_restore_rolls_back(stage, world, trace):
    stage.rig.play("Walk", fade=1)
    world.step(0.25)
    saved = world.snapshot()
    world.step(0.25)
    stage.rig.stop("Walk")
    world.step(0.25)
    world.restore(saved)
    world.step(0.5)
    assert trace.times.tolist() == [0, 0.25, 0.75]
    assert trace.weight("Hero", "Walk").tolist() == [0, 0.25, 0.75]
    assert "Track.Stopped" not in [event.topic for event in trace.events]

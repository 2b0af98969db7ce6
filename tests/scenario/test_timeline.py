import numpy as np
import pytest

import animkit as ak
from animkit.scenario import Call, Expectation, Scenario, run_scenario

WALK = 'time = 0, call = "play", name = "Walk", fade = 0'
ON_STEP = 'on = { event = "Anim.Marker", marker = "Step" }'


def test_the_world_steps_at_the_rate_and_ends_exactly_on_the_duration(play):
    assert play(top="duration = 0.6\nrate = 4").times.tolist() == [0, 0.25, 0.5, 0.6]


def test_a_rate_that_does_not_divide_the_clock_does_not_drift(play):
    times = play(top="duration = 100\nrate = 11").times
    assert len(times) == 1101
    assert times[1089] == 99


def test_uneven_steps_repeat_until_the_end(play):
    trace = play(top="duration = 1\nsteps = [0.1, 0.3]")
    assert trace.times.tolist() == [0, 0.1, 0.4, 0.5, 0.8, 0.9, 1]


def test_the_duration_defaults_to_the_last_time_in_the_file(play):
    trace = play([WALK], ['time = 0.7, track = "Walk", playing = true'])
    assert trace.times[-1] == 0.7


def test_a_call_between_two_steps_lands_at_exactly_its_time(play):
    trace = play(
        ['time = 0.3, call = "play", name = "Walk", fade = 1'], top="duration = 1\nrate = 2"
    )
    assert trace.times.tolist() == [0, 0.3, 0.5, 1]
    np.testing.assert_allclose(trace.weight("Hero", "Walk"), [0, 0, 0.2, 0.7], atol=1e-6)


def test_calls_run_by_time_and_then_in_file_order(play):
    trace = play(
        [
            'time = 1, call = "play", name = "Walk"',
            'time = 1, call = "play", name = "Idle"',
            'time = 0, call = "play", name = "Swing"',
        ],
        ['group = "Body", holder = "Idle"'],
    )
    assert [result.call.arguments["name"] for result in trace.calls] == ["Swing", "Walk", "Idle"]


def test_the_sample_at_a_call_shows_what_the_call_did(play):
    assert play([WALK]).weight("Hero", "Walk").tolist() == [1]


def test_a_call_on_an_event_runs_at_the_end_of_that_step(play):
    trace = play([WALK, f'{ON_STEP}, call = "stop_all", fade = 0'], top="duration = 1\nrate = 5")
    assert [result.time for result in trace.calls] == [0, 0.4]
    assert trace.weight("Hero", "Walk").tolist() == [1, 1, 0, 0, 0, 0]


@pytest.mark.parametrize(
    ("options", "times"), [("", [0.5, 1, 1.5]), (", once = true", [0.5]), (", time = 0.6", [])]
)
def test_a_call_on_an_event_repeats_from_its_time_unless_once(play, options, times):
    rewind = f'{ON_STEP}, call = "seek", track = "Walk", time_position = 0.01{options}'
    trace = play([WALK + ", speed = 0.6", rewind], top="duration = 1.6\nrate = 2")
    assert [result.time for result in trace.calls[1:]] == times


def test_a_call_on_an_event_ignores_other_tracks(play):
    other = 'on = { event = "Track.Stopped", track = "Idle" }, call = "destroy"'
    trace = play([WALK, other, 'time = 1, call = "stop_all"'], ['event = "Track.Stopped"'])
    assert [result.call.name for result in trace.calls] == ["rig.play", "rig.stop_all"]


def test_calls_that_cause_each_other_for_ever_are_stopped(play):
    stopped = 'on = { event = "Track.Stopped" }'
    calls = [WALK, f'{stopped}, call = "play", name = "Walk"', f'{stopped}, call = "stop_all"']
    with pytest.raises(ak.ScenarioError, match=r"at\.on: at 1 s, more than 10,000 calls"):
        play([*calls, 'time = 1, call = "stop_all"'])


def test_a_scenario_built_as_plain_data_runs_without_a_file():
    second = 705_600_000
    scenario = Scenario(
        duration=second,
        models={"Hero": {}},
        bank={"Walk": {"id": "builtin#Walk"}},
        calls=(Call(0, "rig.play", {"model": "Hero", "name": "Walk", "fade": 4.0}),),
        expectations=(Expectation(second, "weight", 0.5, {"model": "Hero", "track": "Walk"}),),
    )
    assert list(map(str, run_scenario(scenario).failures)) == [
        "scenario: at 1 s on Hero: expected Walk weight = 0.5, got 0.25"
    ]

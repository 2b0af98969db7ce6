import pytest

import animkit as ak

WALK = 'time = 0, call = "play", name = "Walk", fade = 1'
STEP = 'event = "Anim.Marker", marker = "Step"'
AFTER_DEATH = ['time = 0, call = "destroy"', 'time = 1, call = "play", name = "Walk"']


def outcomes(trace):
    return [result.passed for result in trace.checks]


def test_a_failed_expectation_raises_after_the_whole_run_and_names_its_line(play):
    with pytest.raises(AssertionError) as raised:
        play([WALK], ['time = 0.5, track = "Walk", weight = 0.7'], top="duration = 2")
    assert str(raised.value) == "s.toml:7: at 0.5 s on Hero: expected Walk weight = 0.7, got 0.5"
    assert isinstance(raised.value, ak.ExpectationError)
    assert isinstance(raised.value.trace, ak.Trace)
    assert raised.value.trace.times[-1] == 2


def test_the_tolerance_comes_from_the_expectation_then_the_file_then_the_default(play):
    near = ['time = 0.5, track = "Walk", weight = ' + rest for rest in ("0.5009", "0.52")]
    near.append(near[1] + ", tolerance = 0.01")
    assert outcomes(play([WALK], near, check=False)) == [True, False, False]
    assert outcomes(play([WALK], near, top="tolerance = 0.1", check=False)) == [True, True, False]


def test_each_check_of_one_table_has_its_own_result(play):
    several = 'time = 0.5, track = "Walk", weight_target = 1, playing = false, time_position = 0.5'
    assert outcomes(play([WALK], [several], check=False)) == [True, False, True]


def test_a_track_that_never_loaded_has_no_weight_and_no_time(play):
    trace = play(
        [], ['track = "Walk", weight = 0, playing = false, time_position = 0'], check=False
    )
    assert outcomes(trace) == [True, True, False]
    assert trace.failures[0].message.endswith('but "Walk" is not loaded on Hero')


def test_a_parameter_of_true_is_not_the_number_one(play):
    call = 'time = 0, call = "set_parameter", name = "Walk", key = "k", value = true'
    assert outcomes(play([call], ['track = "Walk", key = "k", parameter = 1'], check=False)) == [
        False
    ]


@pytest.mark.parametrize(
    ("window", "met"),
    [
        ("time = 0.24", False),
        ("time = 0.25", True),
        ("time = 0.24, count = 0", True),
        ("time = 0.3, count = 2", False),
        ("since = 0.25, time = 0.25", True),
        ("since = 0.26, time = 0.3", False),
        ('time = 0.3, value = "L", track = "Walk", model = "Hero"', True),
        ('time = 0.3, value = "R"', False),
    ],
)
def test_events_are_counted_within_a_window_that_includes_its_ends(play, window, met):
    assert outcomes(play([WALK], [f"{STEP}, {window}"], check=False)) == [met]


def test_a_joint_is_expected_in_model_space(play):
    mannequin = ak.builtin()
    pose = ak.sample(mannequin.clips["Walk"], mannequin.skeleton, [0.2])[0]
    foot = pose[mannequin.skeleton.names.index("LeftFoot"), :3, 3].tolist()
    trace = play(
        ['time = 0, call = "play", name = "Walk", fade = 0'],
        [f'time = {time}, joint = "LeftFoot", position = {foot}' for time in (0.2, 0.5)],
        hero="position = [10, 0, 0]",
        check=False,
    )
    assert outcomes(trace) == [True, False]


def test_an_error_that_nothing_expects_fails_the_run(play):
    with pytest.raises(
        ak.ExpectationError, match=r"s\.toml:5: at 1 s on Hero: play Walk raised De"
    ):
        play(AFTER_DEATH)


def test_an_expected_error_does_not_fail_the_run(play):
    trace = play(AFTER_DEATH, ['error = "DestroyedError", count = 1'])
    assert isinstance(trace.calls[1].error, ak.DestroyedError)


@pytest.mark.parametrize("expected", ['error = "no Animator"', 'time = 0.5, error = "Destroyed"'])
def test_another_error_or_time_covers_nothing(play, expected):
    assert len(play(AFTER_DEATH, [expected], check=False).failures) == 2


def test_a_warning_is_expected_by_part_of_its_text(play):
    expect = [
        'time = 4.9, warning = "Animator"',
        'time = 5, warning = "Animator"',
        'warning = "?!"',
    ]
    trace = play([], expect, top='role = "client"', hero="animator = false", check=False)
    assert outcomes(trace) == [False, True, False]

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import animkit as ak

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


def hermite(points, times, at, closed=False):
    """Catmull-Rom from its definition. A closed one is the middle of three laps."""
    if closed:
        lap = times[-1] - times[0]
        points = np.tile(points, (4, 1))
        times = np.concatenate([times[:-1] + lap * n for n in range(-1, 3)])
    index = np.arange(len(points))
    before, after = np.maximum(index - 1, 0), np.minimum(index + 1, index[-1])
    tangents = (points[after] - points[before]) / (times[after] - times[before])[:, None]
    i = np.clip(np.searchsorted(times, at, side="right") - 1, 0, len(times) - 2)
    span = (times[i + 1] - times[i])[:, None]
    u = (at - times[i])[:, None] / span
    return (
        (2 * u**3 - 3 * u**2 + 1) * points[i]
        + (u**3 - 2 * u**2 + u) * span * tangents[i]
        + (3 * u**2 - 2 * u**3) * points[i + 1]
        + (u**3 - u**2) * span * tangents[i + 1]
    )


def random_curve(width, closed):
    random = np.random.default_rng(width)
    return random.normal(size=(7, width)), np.cumsum(random.uniform(0.2, 3, 7 + closed)) - 4


def test_the_middle_of_a_segment_has_the_textbook_weights():
    assert_allclose(ak.Spline(np.eye(4))(1.5), np.array([-1, 9, 9, -1]) / 16)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("width", [1, 2, 3, 11])
def test_uneven_times_give_the_curve_of_the_definition(width, closed):
    points, times = random_curve(width, closed)
    spline = ak.Spline(points, times, closed)
    at = np.linspace(times[0], times[-1], 500)
    assert_allclose(spline(at), hermite(points, times, at, closed), atol=1e-12)
    assert_array_equal(spline(times[:7]), points)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(("width", "tolerance"), [(1, 1e-4), (2, 1e-6), (3, 1e-6), (11, 1e-6)])
def test_distances_agree_with_a_fine_polyline(width, tolerance, closed):
    points, times = random_curve(width, closed)
    line = hermite(points, times, np.linspace(times[0], times[-1], 100_000), closed)
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1)))
    spline = ak.Spline(points, times, closed)
    assert spline.length == pytest.approx(along[-1], rel=tolerance)
    assert_allclose(spline.at_distance(along[::97]), line[::97], atol=tolerance * along[-1])


def test_an_open_spline_holds_at_its_ends():
    spline = ak.Spline(SQUARE)
    assert_array_equal(spline([-5, 1e300]), SQUARE[[0, -1]])
    assert_array_equal(spline.at_distance([-5, 1e300]), SQUARE[[0, -1]])


def test_a_closed_spline_repeats_both_ways():
    spline = ak.Spline(SQUARE, closed=True)
    assert_allclose(spline([-7.5, 4.5, 400.5]), [[0.5, -0.125]] * 3)
    assert_allclose(
        spline.at_distance(spline.length * np.array([-0.75, 3.25])), [[1, 0]] * 2, atol=1e-9
    )


def test_the_return_of_a_closed_spline_takes_the_mean_time_by_default():
    assert ak.Spline(SQUARE, [1, 2, 3, 7], closed=True).times.tolist() == [1, 2, 3, 7, 9]


def test_a_last_point_that_repeats_the_first_is_the_return():
    repeated = ak.Spline(SQUARE[[0, 1, 2, 3, 0]], closed=True)
    at = np.linspace(0, 8, 50)
    assert_array_equal(repeated(at), ak.Spline(SQUARE, closed=True)(at))


def test_resampling_evens_out_uneven_points():
    line = ak.Spline([[0, 0], [0.6, 0.8], [1.8, 2.4], [6, 8]])
    assert_allclose(line.resample(11), np.outer(range(11), [0.6, 0.8]), atol=1e-9)
    assert line.resample(1).tolist() == [[0, 0]]
    assert line.resample(0).shape == (0, 2)


def test_resampling_a_closed_spline_does_not_repeat_its_start():
    assert_allclose(ak.Spline(SQUARE, closed=True).resample(4), SQUARE, atol=1e-9)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_spline_that_goes_nowhere_stays_at_its_point(count, closed):
    spline = ak.Spline([[1, 2]] * count, closed=closed)
    assert spline.length == 0
    for points in (spline([-1, 0.5, 9]), spline.at_distance([-1, 0, 1]), spline.resample(3)):
        assert points.tolist() == [[1, 2]] * 3


def test_two_points_make_a_line_and_closed_go_there_and_back():
    assert_allclose(ak.Spline([[0, 0], [3, 4]])(0.25), [0.75, 1])
    assert ak.Spline([[0, 0], [3, 4]], closed=True).length == pytest.approx(10)


def test_distance_passes_through_a_pause_of_repeated_points():
    points = ak.Spline([0, 1, 1, 1, 1, 1, 2]).resample(200)
    assert (points[0], points[-1]) == (0, 2)
    assert np.abs(np.diff(points)).max() < 0.012


def test_results_take_the_shape_of_the_input():
    assert ak.Spline(SQUARE)(np.zeros((5, 3))).shape == (5, 3, 2)
    assert ak.Spline(SQUARE)([]).shape == (0, 2)
    assert ak.Spline([0, 10])(0.5) == 5
    assert ak.Spline([0, 10])(np.arange(6)[::2]).tolist() == [0, 10, 10]


def test_a_spline_keeps_its_own_copy_and_can_be_pickled():
    points = SQUARE.copy()
    spline = ak.Spline(points, [0, 1, 3, 4, 9], closed=True)
    points[:] = 0
    assert_array_equal(spline.points, SQUARE)
    assert_array_equal(pickle.loads(pickle.dumps(spline))([2, 6]), spline([2, 6]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ak.Spline([]), "at least one point"),
        (lambda: ak.Spline(3), "list of rows"),
        (lambda: ak.Spline([[0, 0], [1]]), "rows of one length"),
        (lambda: ak.Spline([[0, 0], [1, np.nan]]), "point 1: .* finite"),
        (lambda: ak.Spline([0, 1], []), "0 times for 2 points"),
        (lambda: ak.Spline([0, 1], [0, 1, 2]), "3 times for 2 points"),
        (lambda: ak.Spline([0, 1], [2, 2]), "times must increase"),
        (lambda: ak.Spline([0, 1], closed="yes"), "True or False"),
        (lambda: ak.Spline([0, 1])([0, np.nan]), "time 1: .* finite"),
        (lambda: ak.Spline([0, 1]).at_distance(np.inf), "distance 0: .* finite"),
        (lambda: ak.Spline([0, 1]).resample(2.5), "whole number"),
        (lambda: ak.Spline([0, 1]).resample(-1), "0 or more"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, message):
    with pytest.raises(ak.ArgumentError, match=message):
        call()


def test_too_many_points_are_refused():
    with pytest.raises(ak.LimitError, match="1048576 points"):
        ak.Spline(np.zeros(2**20 + 1))
    with pytest.raises(ak.LimitError, match="count"):
        ak.Spline([0, 1]).resample(10**30)

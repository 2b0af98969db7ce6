import numpy as np
import pytest
from numpy import cos, pi, sin, sqrt, where

import animkit as ak

INSIDE = np.linspace(0, 1, 998)[1:-1]
C = 1.70158


def bounce(t):
    pieces = [t < 4 / 11, t < 8 / 11, t < 10 / 11]
    centre = np.select(pieces, [0, 6 / 11, 9 / 11], 21 / 22)
    return 7.5625 * (t - centre) ** 2 + np.select(pieces, [0, 0.75, 0.9375], 0.984375)


def bevy_bounce(t):
    parabolas = [
        121 * t**2 / 16,
        9.075 * t**2 - 9.9 * t + 3.4,
        (21780 * t**2 - 35442 * t + 16061) / 1805,
    ]
    return np.select([t < 4 / 11, t < 8 / 11, t < 0.9], parabolas, 10.8 * t**2 - 20.52 * t + 10.72)


def elastic(t):
    return 1 + 2 ** (-10 * t) * sin(2 * pi * (t - 0.075) / 0.3)


def elastic_in_out(t):
    s = 2 * t - 1
    wave = sin(2 * pi * (s - 0.1125) / 0.45) / 2
    return where(s < 0, -(2 ** (10 * s)) * wave, 1 + 2 ** (-10 * s) * wave)


def back(overshoot):
    return lambda t: (overshoot + 1) * t**3 - overshoot * t**2


def mirror(curve):
    return lambda t: 1 - curve(1 - t)


def halves(ease_in):
    def curve(t):
        half = ease_in(2 * np.minimum(t, 1 - t)) / 2
        return where(t < 0.5, half, 1 - half)

    return curve


def family(pattern, ease_in, directions=("In", "Out", "InOut")):
    curves = (ease_in, mirror(ease_in), halves(ease_in))
    return {pattern.format(d): curve for d, curve in zip(directions, curves, strict=False)}


TWEEN = ("in", "out", "in_out")
FORMULAS = {
    "linear": lambda t: t,
    "step": lambda t: 0 * t,
    **family("ease_{}", lambda t: t**2, TWEEN),
    **family("ease_{}_quad", lambda t: t**2, TWEEN),
    **family("ease_{}_cubic", lambda t: t**3, TWEEN),
    **family("ease_{}_back", back(C), TWEEN[:2]),
    "ease_in_out_back": halves(back(C * 1.525)),
    **family("ease_{}_elastic", mirror(elastic), TWEEN[:2]),
    **family("ease_{}_bounce", mirror(bounce), TWEEN[:2]),
    "Linear": lambda t: t,
    **family("Quadratic{}", lambda t: t**2),
    **family("Cubic{}", lambda t: t**3),
    **family("Quartic{}", lambda t: t**4),
    **family("Quintic{}", lambda t: t**5),
    **family("Sine{}", lambda t: 1 - cos(t * pi / 2)),
    **family("Circular{}", lambda t: 1 - sqrt(1 - t**2)),
    **family("Exponential{}", lambda t: (2 ** (10 * t) - 1) / 1023),
    **family("Bounce{}", mirror(bevy_bounce)),
    **family("Back{}", back(C), ("In", "Out")),
    "BackInOut": halves(back(C + 1.525)),
    **family("Elastic{}", mirror(elastic), ("In", "Out")),
    "ElasticInOut": elastic_in_out,
    "SmoothStepIn": lambda t: 1.5 * t**2 - 0.5 * t**3,
    "SmoothStepOut": lambda t: 1.5 * t - 0.5 * t**3,
    "SmoothStep": lambda t: 3 * t**2 - 2 * t**3,
    "SmootherStepIn": lambda t: 2.5 * t**3 - 1.875 * t**4 + 0.375 * t**5,
    "SmootherStepOut": lambda t: 1.875 * t - 1.25 * t**3 + 0.375 * t**5,
    "SmootherStep": lambda t: 10 * t**3 - 15 * t**4 + 6 * t**5,
    "Elastic(20.5)": lambda t: 1 - (1 - t) ** 2 * (2 * sin(20.5 * t) / 20.5 + cos(20.5 * t)),
    **family("Roblox.Linear.{}", lambda t: t),
    "Roblox.Constant.In": lambda t: 1 + 0 * t,
    "Roblox.Constant.Out": lambda t: 0 * t,
    "Roblox.Constant.InOut": lambda t: t >= 0.5,
    **family("Roblox.CubicV2.{}", lambda t: t**3),
    **family("Roblox.Cubic.{}", lambda t: t**3, ("Out", "In", "InOut")),
    **family("Roblox.Bounce.{}", mirror(bounce)),
    **family("Roblox.Elastic.{}", mirror(elastic), ("In", "Out")),
    "Roblox.Elastic.InOut": elastic_in_out,
}


@pytest.mark.parametrize("name", FORMULAS)
def test_an_easing_follows_its_formula_from_exactly_0_to_exactly_1(name):
    np.testing.assert_allclose(ak.ease(name, INSIDE), FORMULAS[name](INSIDE), rtol=0, atol=1e-7)
    assert ak.ease(name, [-1, 0, 1, 2]).tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("name", ["SineInOut", "ExponentialIn", "Elastic(20.5)"])
def test_the_librarys_own_sine_and_exponential_have_double_precision(name):
    np.testing.assert_allclose(ak.ease(name, INSIDE), FORMULAS[name](INSIDE), rtol=0, atol=1e-14)


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("Steps(4, Start)", [1 / 4, 1 / 4, 2 / 4, 3 / 4, 1, 1]),
        ("Steps(4,End)", [0, 0, 1 / 4, 2 / 4, 3 / 4, 1]),
        ("Steps( 4, None )", [0, 0, 1 / 3, 2 / 3, 1, 1]),
        ("Steps(4, Both)", [1 / 5, 1 / 5, 2 / 5, 3 / 5, 4 / 5, 1]),
        ("Steps(1, None)", [0, 0, 0, 0, 0, 1]),
    ],
)
def test_steps_jump_where_they_are_told(name, levels):
    assert ak.ease(name, [0, 0.2, 0.25, 0.6, 0.9, 1]).tolist() == levels


@pytest.mark.parametrize(
    ("style", "observed"),
    [
        ("Constant.In", 1),
        ("CubicV2.In", 0.015625),
        ("Cubic.In", 0.578125),
        ("Bounce.Out", 0.47265625),
        ("Elastic.InOut", 0.011969),
    ],
)
def test_roblox_styles_give_the_values_reported_from_studio(style, observed):
    assert ak.ease(f"Roblox.{style}", 0.25) == pytest.approx(observed, abs=1e-6)


def test_ease_keeps_the_shape_of_its_input():
    assert ak.ease("ease_in", np.ones((2, 3))[:, ::2]).shape == (2, 2)
    assert isinstance(ak.ease("ease_in", 0.5), float)


@pytest.mark.parametrize(
    ("name", "t", "error", "message"),
    [
        ("ease_out_bak", 0, ak.UnknownNameError, 'did you mean "ease_out_back"'),
        ("Steps(3, Ende)", 0, ak.UnknownNameError, r'did you mean "Steps\(4, End\)"'),
        ("BackIn(.)", 0, ak.AnimKitError, "unknown easing"),
        ("Steps(0, End)", 0, ak.ArgumentError, "number of steps must be between 1"),
        ("Steps(2.5, End)", 0, ak.ArgumentError, "must be whole"),
        ("Elastic(0)", 0, ak.ArgumentError, "angular frequency"),
        ("cubic", 0, ak.ArgumentError, "not an easing"),
        ("linear", [0, np.nan], ak.ArgumentError, "must be finite"),
    ],
)
def test_a_bad_easing_or_fraction_is_refused_with_the_cause(name, t, error, message):
    with pytest.raises(error, match=message):
        ak.ease(name, t)

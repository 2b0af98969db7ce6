"""The solvers' own trigonometry, which replaces libm's, as the angles that they give show it."""

import numpy as np
import pytest
from pose.reference import Y, about, angle_between, unit
from solve.limbs import rope

DEGREES = np.concatenate([[0, 1e-7, 1e-3], np.linspace(1, 179, 90), [179.999, 180 - 1e-7]])
AXIS = unit(np.array([1, -2, 2]))


def test_the_angle_of_a_turn_is_accurate_from_none_to_a_half():
    turns = np.array([about(AXIS, degrees) for degrees in DEGREES])
    for same_turns in (turns, -turns, 5 * turns):
        solved = rope([]).solve(type="Rotation", rotation=same_turns, weight=0)
        assert solved.error == pytest.approx(np.radians(DEGREES), rel=1e-13, abs=0)


def test_the_angle_between_directions_is_accurate_from_none_to_a_half():
    angles = np.radians(DEGREES)
    targets = np.column_stack([np.sin(angles), 0 * angles, -np.cos(angles)])
    solved = rope([]).solve(type="LookAt", target=targets, weight=0)
    assert solved.error == pytest.approx(angles, rel=1e-13, abs=0)


@pytest.mark.parametrize(("degrees", "short_way"), [(100, 100), (179, 179), (260, -100)])
def test_a_part_of_a_turn_goes_the_short_way_round(degrees, short_way):
    parts = np.linspace(0, 1, 11)
    solved = rope([]).solve(type="Rotation", rotation=about(AXIS, degrees), weight=parts)
    wanted = [about(AXIS, short_way * part) for part in parts]
    assert angle_between(solved.poses[:, -1, 3:7], wanted).max() < 2e-7


@pytest.mark.parametrize("aside", [0, 1e-12, 1e-7, 1e-5, 1e-3])
def test_a_turn_to_nearly_the_opposite_direction_lands_on_it(aside):
    limb, target = rope([1]), unit(aside * AXIS - Y)
    assert limb.points(limb.solve(target=target).poses)[0, -1] == pytest.approx(target, abs=2e-7)

import math

import numpy as np
import pytest

import animkit as ak

SIDES = [(1, -1), (1, 1), (-1, 1), (-1, -1)]
FEET = [f"Foot{i}" for i in range(4)]
HOMES = np.array([(2.0 * x, 0, 0.5 * z) for x, z in SIDES])
HIP_TO_FOOT = math.hypot(1.5, 1)


def skeleton():
    joints = [("Body", -1, (0, 1, 0))]
    for i, (x, z) in enumerate(SIDES):
        hip = len(joints)
        joints += [
            (f"Hip{i}", 0, (0.5 * x, 0, 0.5 * z)),
            (f"Knee{i}", hip, (x, 1.2, 0)),
            (f"Foot{i}", hip + 1, (0.5 * x, -2.2, 0)),
        ]
    return ak.Skeleton(*map(list, zip(*joints, strict=True)))


class Spider:
    def __init__(self, legs=FEET, scale=1, **settings):
        self.world, self.skeleton, self.scale = ak.World(), skeleton(), scale
        self.model = self.world.spawn("Spider", self.skeleton)
        self.model.scale = (scale,) * 3
        self.rig = ak.Kit(self.world).attach_rig(self.model)
        self.rig.modify("Legs", ak.SpiderLegs(legs, **settings), fade_in=0)
        self.world.step(0)

    def feet(self):
        local = self.model.pose()[[self.skeleton.names.index(foot) for foot in FEET], :3, 3]
        return local * self.scale + self.model.position

    def walk(self, speed, seconds, rate=120):
        """The feet after each step along +Z."""
        frames = []
        for _ in range(round(seconds * rate)):
            self.model.position = np.add(self.model.position, (0, 0, speed / rate))
            self.world.step(1 / rate)
            frames.append(self.feet())
        return np.array(frames)


def lift_times(frames, leg):
    """When a foot was last on the ground before each lift, for frames at 120 a second."""
    lifted = frames[:, leg, 1] > 1e-4
    return (np.flatnonzero(lifted[1:] & ~lifted[:-1]) + 1) / 120


def test_a_still_spider_keeps_its_pose():
    assert np.allclose(Spider().walk(0, 3), HOMES, atol=1e-5)


def test_feet_stay_fixed_in_the_world_below_the_drift():
    spider = Spider(period=0)
    frames = spider.walk(0.05, 0.08 * HIP_TO_FOOT / 0.05)
    assert np.allclose(frames, HOMES, atol=1e-5)


def test_feet_stay_fixed_in_the_world_while_the_model_turns():
    spider, angle = Spider(drift=1), 0.3
    spider.model.rotation = (0, math.sin(angle / 2), 0, math.cos(angle / 2))
    spider.world.step(0.2)
    c, s = math.cos(angle), math.sin(angle)
    assert np.allclose(spider.feet() @ [[c, 0, -s], [0, 1, 0], [s, 0, c]], HOMES, atol=1e-5)


def test_without_a_period_a_foot_lifts_as_soon_as_it_has_drifted():
    speed = 0.2
    due = 0.1 * HIP_TO_FOOT / speed - 0.4  # it aims 0.4 s ahead
    frames = Spider(period=0).walk(speed, 1)
    assert [lift_times(frames, leg)[0] for leg in range(4)] == pytest.approx([due] * 4, abs=1 / 120)


@pytest.mark.parametrize("scale", [1, 0.01, 50])
def test_a_lift_is_a_parabola_from_the_ground_even_late_in_a_turn(scale):
    spider = Spider(scale=scale, lift_height=0.3, lift_duration=0.5)
    frames = spider.walk(0.25 * scale, 1) / scale
    (start,) = lift_times(frames, 0)
    assert 0.1 < start < 0.5
    t = np.clip((np.arange(1, 121) / 120 - start) / 0.5, 0, 1)
    assert np.allclose(frames[:, 0, 1], 4 * 0.3 * t * (1 - t), atol=1e-5)


def test_a_foot_lands_one_lift_ahead_of_its_home():
    frames = Spider().walk(0.25, 3)
    landed = lift_times(frames, 0)[1] + 0.4
    assert np.allclose(frames[-1, 0], HOMES[0] + (0, 0, 0.25 * (landed + 0.4)), atol=1e-5)


def test_neighbouring_legs_take_turns_and_planted_feet_never_slide():
    frames = Spider(period=1).walk(0.5, 4)
    assert lift_times(frames, 0)[1:] == pytest.approx([1, 2, 3])
    assert lift_times(frames, 1) == pytest.approx([0.5, 1.5, 2.5, 3.5])
    down = frames[:, :, 1] < 1e-4
    assert np.abs(np.diff(frames, axis=0))[down[1:] & down[:-1]].max() < 1e-5


def test_a_time_offset_brings_a_legs_turn_forward():
    frames = Spider([ak.SpiderLeg("Foot0", time_offset=0.75)]).walk(0.25, 3.5)
    assert lift_times(frames, 0) == pytest.approx([1.25, 3.25])


def test_an_offset_places_a_foot_from_the_legs_root():
    spider = Spider([ak.SpiderLeg("Foot1", root="Hip1", offset=(2, -0.8, 1))])
    assert np.allclose(spider.feet()[1], (2.5, 0.2, 1.5), atol=1e-5)


@pytest.mark.parametrize("rate", [1 / 3.3, 10, 30, 1000])
def test_the_length_of_a_step_does_not_change_the_walk(rate):
    expected = Spider(period=1).walk(0.5, 3.3)[-1]
    assert expected[0, 1] > 0.1
    assert np.allclose(Spider(period=1).walk(0.5, 3.3, rate)[-1], expected, atol=1e-5)


def test_after_a_step_of_a_day_the_feet_are_near_the_body():
    spider = Spider(period=1)
    (feet,) = spider.walk(0.5, 86400, 1 / 86400)
    assert np.abs(feet - spider.model.position - HOMES).max() < 0.6


def test_a_teleported_spider_takes_its_feet_along():
    spider = Spider()
    spider.model.position = (100, 20, 0)
    assert np.allclose(spider.walk(0, 1) - (100, 20, 0), HOMES, atol=1e-5)


def test_a_sudden_stop_does_not_jerk_a_lifted_foot():
    spider = Spider(period=0)
    before = spider.walk(1, 0.3)
    assert before[-1, 0, 1] > 0.3
    frames = np.concatenate([before[-1:], spider.walk(0, 1)])
    assert np.abs(np.diff(frames[:, 0, 2])).max() < 0.05


def test_a_restored_snapshot_repeats_the_walk():
    spider = Spider()
    spider.walk(0.5, 0.3)
    snapshot = spider.world.snapshot()
    first = spider.walk(0.5, 1)
    spider.world.restore(snapshot)
    assert np.array_equal(spider.walk(0.5, 1), first)


@pytest.mark.parametrize(
    ("legs", "settings", "error", "message"),
    [
        (["Foot9"], {}, ak.UnknownNameError, 'did you mean "Foot'),
        ([], {}, ak.ArgumentError, "legs is empty"),
        ("Foot0", {}, ak.ArgumentError, "legs must be a list"),
        ([3], {}, ak.ArgumentError, "joint name or a Leg"),
        (["Foot0"] * 1025, {}, ak.LimitError, "limit is 1024"),
        (["Foot0", "Foot0"], {}, ak.ArgumentError, "would move each other"),
        (["Foot0", ak.Leg("Foot1", root="Body")], {}, ak.ArgumentError, "would move each other"),
        (["Hip0"], {}, ak.ArgumentError, "no leg above it"),
        ([ak.Leg("Foot0", root="Hip1")], {}, ak.ArgumentError, "must be a descendant"),
        ([ak.SpiderLeg("Foot0", offset=(0, math.nan, 0))], {}, ak.ArgumentError, "offset must be"),
        ([ak.SpiderLeg("Foot0", time_offset=-1)], {}, ak.ArgumentError, "time_offset must not"),
        (FEET, {"lift_duration": 0}, ak.ArgumentError, "lift_duration must be between"),
        (FEET, {"lift_height": -1}, ak.ArgumentError, "lift_height must not"),
        (FEET, {"period": -1}, ak.ArgumentError, "period must not"),
        (FEET, {"drift": math.inf}, ak.ArgumentError, "drift must be finite"),
    ],
)
def test_bad_settings_are_refused_by_name(legs, settings, error, message):
    with pytest.raises(error, match=message):
        Spider(legs, **settings)

"""The fuzzing examples and samples find what they say, from default settings."""

import importlib
from pathlib import Path

import pytest

import animkit as ak
from animkit.testing import search

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def example(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "fuzzing")
    return importlib.import_module


def rule_names(failure):
    return [rule.partition("(")[0] for rule in failure.rules]


@pytest.mark.parametrize(
    ("fighter", "message", "culprit"),
    [
        ("ForgetsItsAim", "a corpse is aiming", "die"),
        ("HitsTwice", "one attack hit twice", "hasten"),
        ("ShowsTheBindPose", "no_bind_pose_leak", "halt"),
    ],
)
def test_each_of_the_fighters_bugs_shrinks_to_six_calls(example, fighter, message, culprit):
    module = example("fuzz_fighter")
    failure = search(module.FighterMachine.configured(controller=getattr(module, fighter)))
    assert message in str(failure.error)
    assert culprit in rule_names(failure)
    assert len(failure.rules) <= 6
    assert len(failure.calls) <= 6


def test_the_fixed_fighter_passes(example):
    module = example("fuzz_fighter")
    assert search(module.FighterMachine.configured(controller=module.FixedFighter)) is None


def test_the_motion_controller_pops_when_it_returns_to_a_gait_that_has_weight(example):
    module = example("fuzz_motion")
    failure = search(module.MotionMachine.configured(controller=module.Guarded))
    assert failure.error.invariant == "max_joint_speed"
    assert "restarts" in str(failure.error)
    assert set(rule_names(failure)) == {"move", "step"}
    assert len(failure.rules) <= 4


def test_the_motion_controller_raises_between_death_and_respawn(example):
    module = example("fuzz_motion")
    failure = search(module.MotionMachine.configured(controller=module.Resuming))
    assert isinstance(failure.error, ak.DestroyedError)
    assert rule_names(failure) == ["die", "move"]


def test_the_fixed_motion_controller_passes(example):
    module = example("fuzz_motion")
    fixed = module.MotionMachine.configured(controller=module.FixedMotionController)
    assert search(fixed, examples=100) is None

import pytest
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test
from model.machine import KitAgainstModel
from model.rules import check_episode


def test_the_kit_agrees_with_the_model_under_the_state_machine():
    share = settings(max_examples=15, stateful_step_count=60)
    run_state_machine_as_test(KitAgainstModel, settings=share)


@pytest.mark.parametrize("seed", range(60))
def test_the_kit_agrees_with_the_model_over_a_seeded_episode(seed):
    check_episode(seed)

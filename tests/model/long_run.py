"""Compares the kit with the model for as many rules as asked. `make compare` runs it."""

import argparse
import itertools

from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import run_state_machine_as_test
from model.comparison import Comparison
from model.machine import KitAgainstModel
from model.rules import check_episode


def run_machine(number):
    batch = settings(
        max_examples=50,
        stateful_step_count=150,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    run_state_machine_as_test(seed(number)(lambda: KitAgainstModel()), settings=batch)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", type=int, default=1_000_000, help="rules from the driver")
    parser.add_argument("--machine", type=int, default=20_000, help="rules from Hypothesis")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    for name, run in (("driver", check_episode), ("machine", run_machine)):
        Comparison.compared, seeds = 0, itertools.count(options.seed)
        while Comparison.compared < getattr(options, name):
            run(next(seeds))
        print(f"{name}: {Comparison.compared:,} rules compared, no disagreement", flush=True)


if __name__ == "__main__":
    main()

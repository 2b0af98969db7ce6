import contextlib

import pytest
from formats import damage

import animkit as ak
from animkit.scenario.results import ExpectationError
from animkit.scenario.starter import starter


def run(path):
    with contextlib.suppress(ExpectationError):  # a changed number still makes a scenario
        ak.run(path)


@pytest.mark.parametrize("sweep", [damage.cut_short, damage.change_bytes])
def test_a_damaged_scenario_runs_or_is_refused_with_its_line(tmp_path, sweep):
    text = starter("builtin", ak.builtin()).replace("rate = 60", "rate = 5")
    place = r"line \d|a scenario starts with"
    assert 0 < sweep(tmp_path / "s.toml", text.encode(), read=run, place=place) < 200

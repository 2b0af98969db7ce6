from pathlib import Path

import numpy as np
import pytest


def test_run_writes_the_same_curves_to_both_files(animkit):
    result = animkit("run", "--csv", "run.csv", "--npz", "run.npz")
    assert result.exit_code == 0
    assert "Wrote run.csv" in result.output
    table = np.genfromtxt("run.csv", delimiter=",", skip_header=1, encoding="utf-8-sig")
    with np.load("run.npz") as archive:
        assert archive["curves"].size
        np.testing.assert_array_equal(table, np.column_stack([archive["times"], archive["curves"]]))


def test_a_bad_path_is_refused_before_anything_is_written(animkit, tmp_path):
    assert animkit("run", "--csv", "run.csv", "--npz", "missing/run.npz").exit_code == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["csv", "npz"])
def test_a_scenario_taken_for_the_file_to_write_is_left_alone(animkit, kind):
    scenario = Path("hero.toml")
    scenario.write_text("format = 1")
    result = animkit("run", f"--{kind}", "hero.toml")
    assert (result.exit_code, scenario.read_text()) == (2, "format = 1")
    assert f"hero.toml: the name must end in .{kind}" in result.stderr

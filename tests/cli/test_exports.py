import numpy as np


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

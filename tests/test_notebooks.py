"""The notebooks assert what their text says, so running one checks it."""

import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

FOLDER = Path(__file__).parent.parent / "notebooks"
NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
LIVE = FOLDER / "live.ipynb"

MOVE_THE_SLIDERS = """
def at(time, trace, curve):
    return np.interp(time, trace.times, curve)

def peak_of(trace):
    return trace.times[trace.joint_path("Hero", "RightHand")[:, 1].argmax()]

pace, fade, _ = gait.children
before = gait.result
pace.value, fade.value = 1, 0.5
for trace, wanted, weight in ((before, 0.5, 0.25 / 0.3), (gait.result, 1, 0.5)):
    assert trace.graph("Hero", "Move").parameter("pace")[-1] == wanted
    assert np.isclose(at(0.5, trace, trace.weight("Hero", "Move")), weight)

assert np.isclose(peak_of(timing.result), 1.5)
timing.children[0].value = 0.25
assert np.isclose(peak_of(timing.result), 1.25)
"""


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def run(notebook, folder):
    client = NotebookClient(notebook, timeout=120)  # so that a stuck kernel fails
    client.execute(cwd=folder, env=os.environ | {"IPYTHONDIR": str(folder)})


def pictures(outputs):
    """Plots and inspector pages."""
    shown = [output.get("data", {}) for output in outputs]
    return sum("image/png" in data or "<iframe" in data.get("text/html", "") for data in shown)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_a_notebook_is_saved_without_outputs(path):
    assert not any(cell.outputs for cell in code_cells(nbformat.read(path, as_version=4)))


@pytest.mark.parametrize("path", sorted({*NOTEBOOKS} - {LIVE}), ids=lambda path: path.name)
def test_a_notebook_runs_and_each_section_draws_one_picture(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    run(notebook, tmp_path)
    _setup, *sections = code_cells(notebook)
    assert [pictures(cell.outputs) for cell in sections] == [1] * len(sections)


def test_moving_a_slider_runs_the_scenario_again_and_replaces_its_picture(tmp_path):
    notebook = nbformat.read(LIVE, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(MOVE_THE_SLIDERS))
    run(notebook, tmp_path)
    widgets = notebook.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"]
    gait, timing = (
        widget["state"]["outputs"]
        for widget in widgets.values()
        if widget["model_name"] == "OutputModel"
    )
    assert pictures(gait) == pictures(timing) == 1
    assert timing[0]["text"] == "The hand is highest at 1.25 s\n"

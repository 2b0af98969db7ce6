"""The notebooks assert what their text says, so running one checks it."""

import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@each_notebook
def test_a_notebook_is_saved_without_outputs(path):
    assert not any(cell.outputs for cell in code_cells(nbformat.read(path, as_version=4)))


@each_notebook
def test_a_notebook_runs_and_each_section_draws_one_picture(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook).execute(cwd=tmp_path, env=os.environ | {"IPYTHONDIR": str(tmp_path)})
    _setup, *sections = code_cells(notebook)
    for cell in sections:
        assert sum("image/png" in output.get("data", {}) for output in cell.outputs) == 1

"""What reading and writing files asks of the system."""

import os
import subprocess
import sys

import pytest
from system import WINDOWS

import animkit as ak

STAGE = """#usda 1.0
def Xform "Lift" {
    double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 24: (0, 2, 0)}
    uniform token[] xformOpOrder = ["xformOp:translate"]
}
"""


def run(code, folder):
    path = os.pathsep.join([str(folder), *sys.path])
    environment = os.environ | {"PYTHONPATH": path}
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize("mode", [0o666] if WINDOWS else [0o600, 0o664, 0o444])
@pytest.mark.parametrize("suffix", [".akb", ".csv", ".npz"])
def test_writing_over_a_file_keeps_its_mode(tmp_path, suffix, mode):
    path = tmp_path / f"a{suffix}"
    path.touch()
    path.chmod(mode)
    if suffix == ".akb":
        ak.save(path, ak.builtin())
    else:
        getattr(ak.World().record(), f"to_{suffix[1:]}")(path)
    assert path.stat().st_size > 0
    assert path.stat().st_mode & 0o777 == mode


def test_a_new_file_gets_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    ak.save(tmp_path / "a.akb", ak.builtin())
    assert (tmp_path / "a.akb").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_files_load_on_a_system_without_fork(tmp_path):
    pytest.importorskip("pxr")
    (tmp_path / "lift.usda").write_text(STAGE)
    (tmp_path / "sitecustomize.py").write_text("import os; vars(os).pop('fork', None)")
    code = """
import os, animkit as ak
print(hasattr(os, "fork"))
for _ in range(2):
    print(*(clip.length for clip in ak.load("lift.usda").clips.values()))
"""
    assert run(code, tmp_path) == ["False", "1.0", "1.0"]

import os
import subprocess
from pathlib import Path

import pytest

import animkit

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def run_c(tmp_path):
    """Builds a C file on the public headers and libanimkit alone, and returns what it prints."""

    def build_and_run(source, compiler=None, flags=("-std=c11",)):
        package = Path(animkit.__file__).parent
        (library,) = package.glob("libanimkit.*")
        program = tmp_path / "program"
        command = [compiler or os.environ.get("CC", "cc"), "-Wall", "-Wextra", "-Werror", *flags]
        command += ["-I", ROOT / "csrc/include", ROOT / source, "-x", "none", library]
        subprocess.run([*command, f"-Wl,-rpath,{package}", "-o", program], check=True)
        result = subprocess.run([program], capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    return build_and_run

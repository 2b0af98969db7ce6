import os
import subprocess
from pathlib import Path

import pytest
from system import LIBRARY, need_c_compiler

ROOT = Path(__file__).resolve().parents[2]


def build(sources, program, compiler=None, flags=()):
    need_c_compiler()
    command = [compiler or os.environ.get("CC", "cc"), "-Wall", "-Wextra", "-Werror", *flags]
    command += ["-I", ROOT / "csrc/include", *sources, "-x", "none", LIBRARY]
    subprocess.run([*command, f"-Wl,-rpath,{LIBRARY.parent}", "-o", program], check=True)


def run(*command):
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-8000:]
    return result.stdout


@pytest.fixture
def run_c(tmp_path):
    """Builds a C file on the public headers and libanimkit alone, and returns what it prints."""

    def build_and_run(source, compiler=None, flags=("-std=c11",)):
        build([ROOT / source], tmp_path / "program", compiler, flags)
        return run(tmp_path / "program")

    return build_and_run


@pytest.fixture(scope="session")
def c_program(tmp_path_factory):
    """Builds C files into a function that runs them with its arguments."""

    def build_program(*sources):
        program = tmp_path_factory.mktemp("c") / "program"
        build([ROOT / source for source in sources], program)
        return lambda *arguments: run(program, *arguments)

    return build_program


@pytest.fixture(scope="session")
def drive(tmp_path_factory):
    """Runs the driver in tests/c/driver, or the instrumented one that ANIMKIT_DRIVER names."""
    program = os.environ.get("ANIMKIT_DRIVER")
    if program is None:
        program = tmp_path_factory.mktemp("driver") / "driver"
        sources = [path for path in ROOT.glob("tests/c/driver/*.c") if path.name != "fuzz.c"]
        build(sources, program, flags=("-O1",))
    return lambda *arguments: run(program, *map(str, arguments))

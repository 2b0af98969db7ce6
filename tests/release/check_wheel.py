"""The sdist, and the wheel that was built from it, installed away from the checkout."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
import tarfile
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from release.distributions import ROOT, built, run, tracked

WHEEL = "*-cp311-abi3-linux_*.whl"
BUILT = {"animkit/_cffi.abi3.so", "animkit/libanimkit.so.0", "animkit/cglm-LICENSE.txt"}


class Environment:
    """A new virtual environment. It borrows dependencies from this one, to download nothing."""

    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder = folder
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        self.borrow(["pip"])
        self.run("python", "-m", "pip", "install", "--no-deps", "--no-compile", built(WHEEL))
        (installed,) = metadata.distributions(name="animkit", path=[str(self.site)])
        self.borrow(installed.requires)

    def borrow(self, requirements):
        for requirement in map(Requirement, requirements):
            if requirement.marker is None or requirement.marker.evaluate({"extra": ""}):
                package = metadata.distribution(requirement.name)
                for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                    if not (self.site / name).exists():
                        (self.site / name).symlink_to(package.locate_file(name))
                self.borrow(package.requires or [])

    def run(self, program, *arguments, code=0):
        variables = {"HOME": os.environ["HOME"], "PATH": os.defpath, "PIP_NO_INDEX": "1"}
        program = self.folder / "bin" / program
        return run(program, *arguments, code=code, cwd=self.folder, env=variables)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return Environment(tmp_path_factory.mktemp("installed"))


@pytest.fixture(scope="module")
def wheel():
    with zipfile.ZipFile(built(WHEEL)) as archive:
        yield archive


def test_the_wheel_has_every_tracked_file_of_the_package_and_no_stray(wheel):
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == (
        tracked("animkit") | BUILT
    )


def test_the_sdist_has_the_sources_and_nothing_built():
    with tarfile.open(built("*.tar.gz")) as archive:
        names = {member.name.partition("/")[2] for member in archive if member.isfile()}
    for folder in ("animkit/", "build_support/", "csrc/"):
        assert {name for name in names if name.startswith(folder)} == tracked(folder)
    assert "LICENSE" in names


def test_the_sdist_has_cglms_headers_and_licence_and_the_repository_has_neither(wheel):
    cglm = f"animkit-{metadata.version('animkit')}/third_party/cglm/"
    with tarfile.open(built("*.tar.gz")) as archive:
        assert archive.getmember(f"{cglm}include/cglm/cglm.h").isfile()
        licence = archive.extractfile(f"{cglm}LICENSE").read()
    assert licence == wheel.read("animkit/cglm-LICENSE.txt")
    assert not tracked("third_party")


def test_the_wheel_carries_both_licences(wheel):
    info = f"animkit-{metadata.version('animkit')}.dist-info"
    assert b"License-Expression: MIT" in wheel.read(f"{info}/METADATA")
    assert wheel.read(f"{info}/licenses/LICENSE") == (ROOT / "LICENSE").read_bytes()
    notice = wheel.read("animkit/cglm-LICENSE.txt")
    assert b"Recep Aslantas" in notice
    assert b"Permission is hereby granted" in notice


def test_the_installed_package_loads_its_own_library(installed):
    program = "from animkit import World; print(open('/proc/self/maps').read())"
    maps = installed.run("python", "-c", program)
    loaded = {line.split(maxsplit=5)[-1] for line in maps.splitlines() if "libanimkit" in line}
    assert loaded == {str(installed.site / "animkit/libanimkit.so.0")}


def test_the_module_searches_no_folder_of_the_machine_that_built_it(installed):
    dynamic = run("readelf", "--dynamic", installed.site / "animkit/_cffi.abi3.so")
    assert re.findall(r"PATH\).*\[(.*)\]", dynamic) == ["$ORIGIN"]


def test_the_installed_command_runs_and_plots(installed):
    report = json.loads(installed.run("animkit", "run", "--json"))
    assert report["passed"]
    assert report["expectations"]
    installed.run("animkit", "run", "--plot", "run.png")
    assert (installed.folder / "run.png").read_bytes().startswith(b"\x89PNG")


def test_a_missing_extra_names_a_command_that_installs_it(installed):
    shutil.copytree(ROOT / "examples/guard", installed.folder / "guard")
    complaint = installed.run("animkit", "run", "guard/guard.toml", code=2)
    python, *arguments = shlex.split(complaint.partition("run: ")[2])
    assert Path(python).parent == installed.folder / "bin" != Path(sys.executable).parent

    # With no index to ask, pip gets as far as looking for the extra's package.
    assert "No matching distribution found for lupa" in installed.run(python, *arguments, code=1)
    installed.borrow(["lupa"])
    installed.run(python, *arguments)
    installed.run("animkit", "run", "guard/guard.toml")

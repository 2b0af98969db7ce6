"""Follows the tutorials as a reader would, from the end of their section "Setting up".

The sentence before a block says what to do with it: "Save this as `name`:", "Add this to `name`:"
or "Change `name`:". Shell blocks are run, and the text after one is some of what it prints.
"""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from system import LIBRARY, WINDOWS
from typer.testing import CliRunner

import animkit as ak
from animkit.cli.app import app

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """What the tutorials use of a built clone, with the reader in a folder of its build/."""
    shutil.copytree(ROOT / "csrc/include", tmp_path / "csrc/include")
    (tmp_path / "animkit").mkdir()
    shutil.copy(LIBRARY, tmp_path / "animkit")
    (tmp_path / "build/tutorial").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "build/tutorial")


def run(line):
    """The animkit command runs in this process, which is quicker and needs no shell."""
    program, *arguments = shlex.split(line, comments=True)
    if program == "animkit":
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        status, output = result.exit_code, result.output
    else:
        if WINDOWS:
            pytest.skip("needs a POSIX shell")
        if not shutil.which("cc"):
            pytest.skip("needs a C compiler")
        result = subprocess.run(line, shell=True, capture_output=True, text=True)
        status, output = result.returncode, result.stdout + result.stderr
    assert status == line.endswith("# fails"), output
    return output


def assert_shows(output, excerpt):
    """`...` stands for any text."""
    parts = (re.escape(" ".join(part.split())) for part in excerpt.split("..."))
    assert re.search(".*".join(parts), " ".join(output.split())), output


def edit(verb, file, block):
    text = "" if verb == "Save this as" else file.read_text(encoding="utf-8")
    if verb == "Change":
        lines = block.splitlines(keepends=True)
        old, new = ("".join(it[1:] for it in lines if it[0] != sign) for sign in "+-")
        assert text.count(old) == 1
        text = text.replace(old, new)
    else:
        text += block
    file.write_text(text, encoding="utf-8")


def follow(name):
    """Returns what the last command printed."""
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    steps = page.partition("## Setting up")[2].partition("\n## ")[2]
    output = ""
    for prose, language, block in re.findall(r"(.*?)```(\w+)\n(.*?)```", steps, re.S):
        if language == "sh":
            output = "".join(map(run, block.splitlines()))
        elif language == "text":
            assert_shows(output, block)
        else:
            told = r"(Save this as|Add this to|Change) `(.*?)`:$"
            ((verb, file),) = re.findall(told, " ".join(prose.split()))
            edit(verb, Path(file), block)
    return output


def test_the_roblox_tutorial(clone):
    follow("tutorial-roblox.md")
    assert Path("wave.html").stat().st_size > 0


def test_the_c_tutorial_puts_the_hand_where_the_scenario_does(clone):
    heights = re.findall(r"height (\S+)", follow("tutorial-c.md"))
    hand = ak.run("hero.toml").joint_path("Hero", "RightHand")
    assert list(map(float, heights)) == pytest.approx(hand[[48, 60], 1], abs=0.005)

"""The example game, through the command line."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from animkit.cli.app import app

DOJO = Path(__file__).parents[2] / "examples/dojo"

# The check that each fault fails, and the script and text of the line to blame.
FAULTS = {
    "emotes": ("no_stale_tracks", "src/client/Emotes.client.luau", "tracks[name]:Play()"),
    "roll": ("no_script_errors", "src/client/Roll.client.luau", "WalkSpeed -= BOOST"),
    "sword": ("no_parked_threads", "src/tools/Sword/Swing.client.luau", '("Hit"):Wait()'),
}


def apply(patch):
    """One hunk of one file."""
    name, _, *hunk = patch.partition("+++ b/")[2].splitlines()
    old, new = ("\n".join(it[1:] for it in hunk if not it.startswith(sign)) for sign in "+-")
    text = Path(name).read_text(encoding="utf-8")
    assert text.count(old) == 1
    Path(name).write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture
def dojo(tmp_path, monkeypatch):
    def with_faults(*kept):
        shutil.copytree(DOJO, tmp_path / "dojo")
        monkeypatch.chdir(tmp_path / "dojo")
        for fault in FAULTS.keys() - kept:
            apply(Path(f"fixes/{fault}.patch").read_text(encoding="utf-8"))

    return with_faults


# To keep these tests short, a search gets only the rules and checks that its fault needs.
RULES = {
    "emotes": ["tap", "die", "respawn"],
    "roll": ["hold", "die"],
    "sword": ["tap", "equip", "unequip"],
}


def narrowed(fault):
    rules = f"fuzz.calls = {json.dumps(RULES[fault])}"
    Path("default.toml").write_text(f'format = 1\ngame.project = "."\ninvariants = {{}}\n{rules}')
    return "default.toml"


def animkit(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_found_at_its_line_and_replays(dojo, fault):
    dojo(fault)
    check, file, text = FAULTS[fault]
    (line,) = [
        n
        for n, it in enumerate(Path(file).read_text(encoding="utf-8").splitlines(), 1)
        if text in it
    ]

    found = animkit("fuzz", narrowed(fault), "--html", "found.html")
    assert found.exit_code == 1
    assert f"{file}:{line}: " in found.stdout
    assert "Replay it with" in found.stdout
    assert "rbxassetid://1001 (Idle) has no clip" in found.stdout
    assert "(src/character/Animate.client.luau:33)" in Path("found.html").read_text(
        encoding="utf-8"
    )

    replay = json.loads(animkit("run", "default-failure.toml", "--json").stdout)
    assert len(replay["calls"]) <= 8
    (broken,) = replay["invariants"]
    assert broken["invariant"] == check
    assert broken["problem"].startswith(f"{file}:{line}: ")


def test_a_tour_of_the_fixed_game_passes(dojo):
    dojo()
    toured = json.loads(animkit("run", ".", "--json").stdout)
    assert toured["passed"]
    assert len(toured["stand_in_clips"]) == 7  # so each of its animations was reached


def test_a_seed_gives_the_same_result_in_another_process(dojo):
    dojo("roll")
    words = "fuzz", narrowed("roll"), "--out", "f.toml"
    here = animkit(*words).stdout, Path("f.toml").read_text(encoding="utf-8")
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    command = [sys.executable, "-m", "animkit", *words]
    there = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (there.stdout, Path("f.toml").read_text(encoding="utf-8")) == here


def test_a_search_of_the_fixed_game_passes_in_two_jobs(dojo):
    dojo()
    passed = animkit("fuzz", "default.project.json", "--jobs", "2", "--examples", "2")
    assert passed.exit_code == 0
    assert "seeds 0 to 1" in passed.stdout

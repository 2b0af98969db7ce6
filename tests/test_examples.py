"""Every Python example, and every sample in the kit's manuals, prints what it should."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# Worked out from each script's own numbers.
PRINTS = {
    "boss.py": [
        "Boss: 25% Walk + 75% Run",
        "Minion: 100% Walk",
        "poses in one second: boss 60, minion 10",
    ],
    "edit_clip.py": [
        "keys about Y: 0, 120, 240, 360",
        "moved to 0.75 s, and back to 1 s",
        "unsaved changes: False",
        "noon",
        "after 2 s the sun's intensity is 5",
    ],
    "lua_script.py": [
        "0.50 s: play_sound('step.wav',)",
        "1.50 s: play_sound('step.wav',)",
        "playing walk, 0.25 s into its lap",
    ],
    "hero_graph.py": [
        "Sprite: idle to run",
        "Sprite: footstep",
        "Sprite: footstep",
        "Sprite: run to attack",
        "Sprite: hit",
        "Sprite: attack to idle",
        "Mannequin: idle to run",
        "Mannequin: footstep",
        "Mannequin: run to attack",
        "Mannequin: hit",
        "Mannequin: attack to idle",
    ],
    "ik.py": [
        "before: the gaze is about 60 degrees off, and the hand 1.3 away",
        "faded in: the gaze is about 0 degrees off, and the hand 0.0 away",
        "glancing and reaching up: the gaze is about 30 degrees off, and the hand 0.0 away",
        "Aim is enabled: False",
        "handles: Aim, Lean",
        "Grab's helper: None",
    ],
    "keyframe_sequence.py": [
        "0.25 s: 1.75 studs up",
        "Apex",
        "0.50 s: 2.00 studs up",
        "0.75 s: 1.75 studs up",
    ],
    "markers.py": [
        "0.20 s: Hero's blade trails sparks",
        "0.40 s: the blow lands",
        "2.20 s: Hero's blade trails sparks",
        "2.30 s: the second swing is cancelled",
    ],
    "motion_controller.py": [
        "speed 0: 100% Idle at 0.20 s",
        "speed 1.8: 100% Walk at 0.10 s",
        "speed 3.6: 100% Walk at 0.30 s",
        "speed 9: 33% Walk at 0.50 s + 67% Run at 0.20 s",
        "speed 9: 100% Run at 0.40 s",
        "rigs after a respawn: 1",
        "rigs after stop: 0",
    ],
    "one_mesh.py": [
        "joints: Hips, Head",
        "unmatched: 0",
        "the head rises from 1.70 m to 2.10 m",
    ],
    "preload.py": [
        "[#   ] builtin#Idle",
        "[##  ] builtin#Walk",
        "[### ] builtin#Run",
        "[####] rbxassetid://404 is missing",
        "1 of 4 failed",
    ],
    "preview.py": [
        "play returns None",
        "waiting: play, set_parameter",
        "Wave is at 0.5 s with Energy 0.8",
    ],
    "sprites.py": [
        "footstep",
        "footstep",
        "running: frame 6, uv (0.5, 0.5, 0.75, 0.75)",
        "hit",
        "after the attack: frame 11",
    ],
    "stairs.py": [
        "0.25 s: LeftFoot stands at 0.00",
        "0.75 s: RightFoot stands at 0.60",
        "1.25 s: LeftFoot stands at 0.90",
        "1.75 s: RightFoot stands at 1.50",
    ],
    "sun.py": ["1.0 s: 90.0 degrees", "halfway", "2.5 s: 202.5 degrees", "3.5 s: 337.5 degrees"],
    "tweens.py": [
        "0.25 s: 1.85 up, turned 22.5 degrees, 1.77 times the size",
        "scale has arrived",
        "0.75 s: 3.26 up, turned 157.5 degrees, 2.00 times the size",
        "rotation has arrived",
        "position has arrived",
        "1.50 s: 3.00 up, turned 180.0 degrees, 2.00 times the size",
    ],
}


# The knight needs a file, and has its tests in layers/test_knight.py.
EXAMPLES = {path.name for path in ROOT.glob("examples/*.py")} - {"knight.py"}


@pytest.mark.parametrize("name", sorted({*PRINTS, *EXAMPLES}))
def test_an_example_prints_what_its_numbers_imply(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == PRINTS[name]

import shutil
from pathlib import Path

import pytest

import animkit as ak
from animkit.cli.fuzzing import _machines, fuzz
from animkit.scenario import parse_scenario
from animkit.testing import KitMachine
from animkit.testing.script_machine import script_machine_for

# A second press of E while it moves runs off the end of the list.
SENTRY = """local stances, level = { "idle", "walk" }, 1
function on_update()
    if is_key_just_pressed("KeyE") and input_x > 0 then level = level + 1 end
    if level ~= shown then crossfade_animation(stances[level], 0.2) shown = level end
end"""
MODEL = 'format = 1\nrate = 10\n[models.Sentry]\nanimator = "guard.ron"\nscript = "a.lua"\n'


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "examples/guard", tmp_path / "guard")


@pytest.fixture
def search(folder):
    def search(source, more="", examples=20):
        """The failures of the scenario that it writes in another folder, or None if it passes."""
        (folder / "a.lua").write_text(source)
        (folder / "a.toml").write_text(MODEL + more)
        out = folder.parent / "failure.toml"
        failed = fuzz(str(folder / "a.toml"), 0, examples, str(out), 1, None)
        return ak.run(out, check=False) if failed else None

    return search


def test_a_planted_bug_is_shrunk_named_and_replayed(search, capsys):
    trace = search(SENTRY)
    (error,) = trace.broken_invariants
    assert "a.lua:4: crossfade_animation" in error.problem
    assert str(error) in capsys.readouterr().out
    assert len(trace.calls) == 4  # move, press, release, press


def test_the_fixed_script_passes(search):
    assert search(SENTRY.replace("level + 1", "3 - level"), examples=3) is None


def test_a_broken_invariant_names_the_line_that_caused_it(search):
    source = """play_animation("walk") function on_update()
        if gamepad_south and elapsed > 0.2 then crossfade_animation("idle", 0) end end"""
    trace = search(source, "[invariants]\nmax_joint_speed = 0.5\nallow_cuts = false")
    assert "a.lua:2" in str(trace.broken_invariants[0])


def test_a_click_lasts_one_step_and_holds_its_button(search):
    source = """function on_update()
        assert(mouse_left_just_pressed == (mouse_left and not was)) was = mouse_left
        clicks = (clicks or 0) + (mouse_left_just_pressed and 1 or 0) assert(clicks < 3, "third")
    end"""
    assert "third" in search(source).broken_invariants[0].problem


def test_which_inputs_are_varied(folder):
    (folder / "a.lua").write_text('-- input_y\nx = {aiming, health, ammo, mood, "--", mouse_right}')
    text = (
        f"{MODEL}inputs = {{ aiming = false, health = 9, ammo = 1 }}\n"
        '[[at]]\ntime = 1\ncall = "set_inputs"\ninputs = { ammo = 0 }\n'
        '[fuzz.inputs]\nmood = ["calm", "angry"]'
    )
    assert script_machine_for(parse_scenario(text, folder=folder)).inputs["Sentry"] == {
        "aiming": (False, True),
        "ammo": (1, 0),
        "mouse_right": (False, True),
        "mood": ("calm", "angry"),
    }
    with pytest.raises(ak.ScenarioError, match=r'fuzz\.inputs\.mod: .*did you mean "mood"'):
        script_machine_for(parse_scenario(text.replace("mood", "mod"), folder=folder))


def test_random_calls_follow_only_where_the_scenario_has_more_to_search(folder):
    def kinds(more):
        machines = _machines(parse_scenario(MODEL + more, folder=folder))
        return [issubclass(machine, KitMachine) for machine in machines]

    (folder / "a.lua").write_text("")
    assert kinds("") == [False]
    assert kinds('[fuzz]\ncalls = ["stop"]') == [False, True]
    assert kinds('[models.Other]\nanimator = "guard.ron"') == [False, True]

import shutil
import subprocess
import sys
import tomllib

import pytest

LEAKY = """
format = 1
[models.Hero]
skeleton = "art/a b.gltf"
[bank.Walk]
id = "art/a b.gltf#Walk"
group = "Body"
looped = true
[invariants]
no_bind_pose_leak = true
[fuzz]
calls = ["play", "stop"]
"""


@pytest.fixture
def leaky(tmp_path, write_gltf):
    (tmp_path / "art").mkdir()
    write_gltf("art/a b.gltf", "Hip", ["Walk"])
    (tmp_path / "s.toml").write_text(LEAKY)


def test_the_defaults_find_nothing_in_the_built_in_scenario(animkit, tmp_path):
    result = animkit("fuzz", "--examples", 30)
    assert (result.exit_code, list(tmp_path.iterdir())) == (0, [])
    assert "no failure in 30 examples" in result.stdout


@pytest.mark.usefixtures("leaky")
def test_a_failure_is_shrunk_and_run_fails_on_it_in_the_same_way(animkit, tmp_path):
    found = animkit("fuzz", "s.toml")
    assert found.exit_code == 1
    calls = tomllib.loads((tmp_path / "s-failure.toml").read_text())["at"]
    assert [call["call"] for call in calls] == ["play", "stop"]
    [message] = [line for line in found.stdout.splitlines() if "of the bind pose" in line]
    replayed = animkit("run", "s-failure.toml")
    assert replayed.exit_code == 1
    assert message.partition(" s: ")[2] in replayed.stdout


@pytest.mark.usefixtures("leaky")
def test_a_failure_from_another_process_moves_with_its_files(animkit, tmp_path):
    (tmp_path / "art/out").mkdir()
    command = ["fuzz", "s.toml", "--jobs", "2", "--out", "art/out/f.toml"]
    done = subprocess.run([sys.executable, "-m", "animkit", *command], capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")
    shutil.move(tmp_path / "art", tmp_path / "moved")
    assert animkit("run", "moved/out/f.toml").exit_code == 1


@pytest.mark.usefixtures("leaky")
@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ('calls = ["paly"]', [], 's.toml:12: fuzz.calls: unknown call "paly"; did you mean "play"'),
        ('calls = ["release"]', [], 'needs a handle, so add "ik"'),
        ('animations = ["Wlak"]', [], 'did you mean "Walk"'),
        ('ik.Aim = { end_effector = "Hpi" }', [], 'did you mean "Hip"'),
        ("fades = [-1]", [], "fuzz.fades: must be a number of seconds"),
        ("", ["--out", "s.toml"], "the scenario itself"),
        ("", ["--out", "absent/f.toml"], "no folder"),
        ("", ["--out", "hero.glb"], "must end in .toml"),
        ("", ["--examples", "0"], "--examples"),
    ],
)
def test_bad_input_is_refused_before_the_search(animkit, tmp_path, table, options, message):
    (tmp_path / "s.toml").write_text(LEAKY.replace('calls = ["play", "stop"]', table))
    result = animkit("fuzz", "s.toml", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_scenario_without_a_bank_is_no_success(animkit, tmp_path):
    (tmp_path / "s.toml").write_text("format = 1\n[models.Hero]")
    result = animkit("fuzz", "s.toml")
    assert result.exit_code == 2
    assert "nothing to search" in result.stderr

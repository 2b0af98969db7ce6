import json
import re

import pytest
from typer.testing import CliRunner

import animkit as ak
from animkit.cli.app import app
from animkit.inspector import packing

LEAKY = """
format = 1
[models.Hero]
[bank]
Walk = { id = "builtin#Walk", group = "Body" }
[invariants]
no_bind_pose_leak = true
[fuzz]
calls = ["play", "stop"]
"""


@pytest.fixture
def animkit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False)


def data_of(page, name):
    return json.loads(re.search(f'<script id="{name}" type="application/json">(.*?)<', page)[1])


def test_run_writes_the_same_page_as_python_with_a_policy_that_allows_no_host(animkit, tmp_path):
    result = animkit("run", "--json", "--html", "a.html")
    assert (result.exit_code, bool(json.loads(result.stdout))) == (0, True)
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page == ak.run().html()
    policy = re.search(r'"Content-Security-Policy" content="(.*?)"', page)[1]
    sources = dict(part.split() for part in policy.split(";"))
    assert sources["default-src"] == "'none'"
    assert all(re.fullmatch("'none'|data:|'sha256-.*'", source) for source in sources.values())


def test_fuzz_writes_the_page_of_its_failure(animkit, tmp_path):
    (tmp_path / "s.toml").write_text(LEAKY)
    result = animkit("fuzz", "s.toml", "--html", "a.html")
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (1, "Wrote a.html")
    entries = data_of((tmp_path / "a.html").read_text(encoding="utf-8"), "run")["entries"]
    shown = [(entry["time"], entry["text"]) for entry in entries if entry["kind"] == "fail"]
    assert shown == [(f.time, f.message) for f in ak.run("s-failure.toml", check=False).failures]
    assert "bind pose" in shown[0][1]

    animkit("run", "s-failure.toml", "--html", "b.html")
    end = ak.run("s-failure.toml", check=False).times[-1]
    for name in ("a.html", "b.html"):
        times = data_of((tmp_path / name).read_text(encoding="utf-8"), "curves")["times"]
        assert times[-1] == pytest.approx(end + 1)


@pytest.mark.parametrize("command", ["run", "fuzz"])
@pytest.mark.parametrize(("name", "reason"), [("s.toml", "end in .html"), ("no/a.html", "folder")])
def test_a_bad_name_is_refused_before_any_work(animkit, tmp_path, command, name, reason):
    (tmp_path / "s.toml").write_text(LEAKY)
    result = animkit(command, "s.toml", "--html", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == [LEAKY]


def test_the_data_keeps_within_its_budget_and_says_what_it_left_out(monkeypatch):
    world = ak.World()
    kit = ak.Kit(world)
    kit.register("Run", id="builtin#Run")
    track = kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton)).play("Run")
    trace = world.record()
    for frame in range(600):
        track.adjust_speed(1 + frame / 600)
        world.step(1 / 60)
    assert data_of(trace.html(), "run")["notices"] == []

    monkeypatch.setattr(packing, "MAX_BYTES", 40_000)
    run, curves, _ = packing.pack(trace, "", [])
    assert 20_000 < len(run) + len(curves) <= 40_000
    log, thinning = json.loads(run)["notices"]
    assert log.startswith(f"The log has {len(json.loads(run)['entries'])} of")
    stride = int(re.search(r"1 sample in (\d+)", thinning)[1])
    assert json.loads(curves)["frames"] == sorted({*range(0, 601, stride), 600})


def test_the_log_rounds_the_numbers_of_calls_but_not_names():
    world = ak.World()
    hero = world.spawn("Hero", ak.builtin().skeleton)
    trace = world.record()
    hero.set("v1.23456", (-1 / 3, 2.0000001, 0.000123456))
    world.step(0.1)
    [line] = [entry["text"] for entry in data_of(trace.html(), "run")["entries"]]
    assert line == 'Hero.set("v1.23456", (-0.333, 2, 0.000123))'

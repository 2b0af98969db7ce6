"""``animkit edit`` as a process."""

import contextlib
import signal
import socket
import subprocess
import sys
import threading

import pytest
from studio.serving import Client, Markers, write_clip
from system import WINDOWS
from typer.testing import CliRunner

import animkit as ak
from animkit.cli.app import app

# The command, with a page whose commands are these tests' own. A shell's background job ignores
# Ctrl-C, and so would its children.
WITH_MARKERS = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.path[:] = {sys.path!r}
from animkit.cli import editing, main
from studio.serving import Markers
editing.Session = Markers
main()
"""


@contextlib.contextmanager
def editing(path):
    command = [sys.executable, "-c", WITH_MARKERS, "edit", path, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process, Client(process.stdout.readline().strip())
        finally:
            process.kill()


def edit(*words):
    return CliRunner().invoke(app, ["edit", *map(str, words)], catch_exceptions=False)


def test_a_killed_server_loses_no_saved_edit(tmp_path):
    path = write_clip(tmp_path / "walk.anim")
    with editing(path) as (_, server):
        assert server.link.startswith("http://127.0.0.1:")
        assert server.post({"mark": "step", "save": False})[0] == 200
    assert [marker.name for marker in ak.load(path).clips["walk"].markers] == ["step"]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.skipif(WINDOWS, reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_saves_what_it_can_and_says_what_is_unsaved(tmp_path):
    path = write_clip(tmp_path / "walk.anim")
    with editing(path) as (process, server):
        theirs = write_clip(path, height=5).read_bytes()
        server.post({"mark": "step", "new": "run"})
        process.send_signal(signal.SIGINT)
        said = process.stdout.read()
        assert process.wait() == 1
    assert 'Not saved: "walk" (walk.anim was changed by another program' in said
    assert server.query not in said
    assert (path.read_bytes(), list(ak.load(tmp_path / "walk.run.anim").clips)) == (theirs, ["run"])


def test_the_link_comes_before_warnings_and_opens_in_a_browser(tmp_path, monkeypatch):
    path = tmp_path / "late.anim"
    late = '(name: "a", duration: 1, tracks: [], markers: [(time: 2, name: "x")])'
    path.write_text(late, encoding="utf-8")
    opened, links = threading.Event(), []

    def stop(_):
        assert opened.wait(60)
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", lambda link: (links.append(link), opened.set()))
    monkeypatch.setattr("animkit.studio.document.Document.tick", stop)
    monkeypatch.setattr("animkit.cli.editing.Session", Markers)
    result = edit(path)
    assert (result.exit_code, result.output.splitlines()[:1]) == (0, links)
    assert result.output.count("is after the end") == 1
    assert "Everything is saved." in result.output


def test_what_cannot_be_served_is_explained(tmp_path):
    (tmp_path / "bad.anim").write_text("(name: ", encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for words, reason in [
            (["bad.anim"], "bad.anim"),
            (["new.fbx"], "a new file must be one of .anim"),
            (["new.toml"], "no such file"),
            (["absent/new.anim"], "there is no folder"),
            (["."], "a folder"),
            (["new.anim", "--port", port], f"port {port} cannot be used"),
        ]:
            result = edit(tmp_path / words[0], *words[1:], "--no-browser")
            assert (result.exit_code, result.stdout) == (2, "")
            assert reason in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.anim"]


def test_the_last_line_allows_for_what_the_format_left_out(tmp_path, monkeypatch):
    def shorten_and_stop(document):
        document.editor("Walk").length = 0.5
        raise KeyboardInterrupt

    hero = ak.builtin()
    ak.save(tmp_path / "walk.glb", ak.Bundle(hero.skeleton, [hero.clips["Walk"]]))
    monkeypatch.setattr("animkit.studio.document.Document.tick", shorten_and_stop)
    *_, notice, last = edit(tmp_path / "walk.glb", "--no-browser").output.splitlines()
    assert 'keys past the end of "Walk"' in notice
    assert last == "Everything is saved, except as said above."

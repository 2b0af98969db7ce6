"""What only a real process shows: imports, encodings and pipes."""

import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest
from system import outlives

FAILING = """\
format = 1
models."歩く" = {}
bank."走る" = { id = "builtin#Run" }
at = [{ time = 0, call = "play", name = "走る" }]
expect = [{ time = 1, track = "走る", weight = 0 }]
"""


@pytest.fixture
def command(tmp_path):
    (tmp_path / "s.toml").write_text(FAILING, encoding="utf-8")
    return [sys.executable, "-m", "animkit", "run", tmp_path / "s.toml"]


def test_importing_animkit_loads_no_terminal_or_plot_library():
    code = "import sys, animkit.cli; animkit.run(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "animkit.scenario" in modules
    assert not {"typer", "rich", "matplotlib"} & set(modules)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_narrow_encoding_gets_escapes_and_an_ascii_chart(command, encoding):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    result = subprocess.run(command, env=environment, capture_output=True)
    assert (result.returncode, result.stderr) == (1, b"")
    assert rb"play \u8d70\u308b" in result.stdout
    assert b"########" in result.stdout


def test_a_closed_pipe_is_silent_and_keeps_the_exit_code(command):
    reader, writer = os.pipe()
    os.close(reader)
    passing = subprocess.run(command[:-1], stdout=writer, stderr=subprocess.PIPE)
    failing = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (passing.returncode, passing.stderr) == (0, b"")
    assert (failing.returncode, failing.stderr) == (1, b"")


def test_output_that_cannot_be_written_is_an_error_without_a_traceback(command):
    with command[-1].open("rb") as read_only:
        result = subprocess.run(command, stdout=read_only, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("error: the output cannot be written")


def modules_after(*words):
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import animkit.__main__"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    return set(printed.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("words", "needed", "unneeded"),
    [
        (["--help"], "typer", {"numpy", "animkit._cffi"}),
        (["inspect", "builtin"], "animkit.assets", {"animkit.runtime", "animkit.scenario"}),
        (["run"], "animkit.scenario", {"animkit.inspector", "animkit.check", "animkit.testing"}),
    ],
)
def test_a_command_imports_only_what_it_needs(words, needed, unneeded):
    modules = modules_after(*words)
    assert needed in modules
    assert not modules & {"hypothesis", "matplotlib", *unneeded}


# Says when the search is under way. Windows cannot send Ctrl-C to one process, so this raises it.
WATCHED = """
import pathlib, signal, rich.progress
def update(bar, task, completed=0, **_):
    if completed:
        pathlib.Path("searching").touch()
    if pathlib.Path("ctrl-c").exists():
        signal.raise_signal(signal.SIGINT)
rich.progress.Progress.update = update
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job may ignore it
import animkit.__main__
"""


@pytest.mark.parametrize("ending", ["killed", "interrupted"])
def test_fuzz_workers_end_with_their_parent(tmp_path, ending):
    parent = subprocess.Popen(
        [sys.executable, "-c", WATCHED, "fuzz", "--examples=1000000", "--jobs=2"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
    )
    family = [psutil.Process(parent.pid)]
    try:
        while not (tmp_path / "searching").exists():
            assert parent.poll() is None
            time.sleep(0.05)
        family += family[0].children(recursive=True)
        parent.kill() if ending == "killed" else (tmp_path / "ctrl-c").touch()
        parent.communicate(timeout=60)
        assert len(family) >= 3
        assert not any(map(outlives, family))
    finally:
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()

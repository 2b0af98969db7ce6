"""The limits on the process that reads FBX or USD, whether it is forked or started anew."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from system import WINE, only_on_windows, outlives

from animkit.formats import isolation
from animkit.formats.options import LoadOptions

needs_job_limits = pytest.mark.skipif(WINE, reason="Wine does not enforce a job's limits")


@pytest.fixture(params=["forked", "new"] if isolation.CAN_FORK else ["new"])
def ask(request, tmp_path):
    server = isolation._Server()

    def outcome(word):
        (tmp_path / "file").write_text(word)
        how = server.ask if request.param == "forked" else isolation._ask_new_process
        return how(("formats.greedy_reader", tmp_path / "file", LoadOptions())).outcome

    yield outcome
    server.stop()


def waiting_reader(folder):
    for _ in range(1200):
        for path in folder.glob("*.pid"):
            return psutil.Process(int(path.stem))
        time.sleep(0.05)
    pytest.fail("the reader did not start")


@pytest.mark.parametrize(
    ("word", "problem"),
    [
        pytest.param("memory", "more memory than the limit", marks=needs_job_limits),
        pytest.param("time", "longer than the limit", marks=needs_job_limits),
        ("crash", "its library gave up"),
    ],
)
def test_a_reader_that_runs_away_is_stopped(ask, word, problem):
    assert problem in ask(word)


def test_ctrl_c_ends_the_reader(ask, tmp_path):
    readers = []

    def interrupt():
        readers.append(waiting_reader(tmp_path))
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job may ignore it
    try:
        threading.Thread(target=interrupt).start()
        with pytest.raises(KeyboardInterrupt):
            ask("wait")
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert not outlives(readers[0])


@only_on_windows
def test_the_reader_ends_with_a_parent_that_is_killed(tmp_path):
    (tmp_path / "file").write_text("wait")
    code = """if True:
        from pathlib import Path
        from animkit.formats.isolation import _ask
        _ask(("formats.greedy_reader", Path("file").absolute(), None))
    """
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    environment = os.environ | {"PYTHONPATH": path, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, env=environment) as parent:
        reader = waiting_reader(tmp_path)
        parent.kill()
    assert not outlives(reader)

"""Runs a reader that uses a native library in another process, where a crash harms nobody.

On Linux one server imports the library, then forks for each file, so a load pays for no start-up
and sees nothing of the load before it. Elsewhere each file gets a new process.
"""

import atexit
import contextlib
import importlib.util
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any, NamedTuple

from animkit._base.errors import how_to_install
from animkit._base.log import logger
from animkit.formats.conversion import Measured
from animkit.formats.files import InputFile
from animkit.formats.options import LoadOptions

if sys.platform == "win32":
    from animkit.formats.job_object import Job

CAN_FORK = hasattr(os, "fork") and sys.platform != "darwin"  # whose libraries may not survive one

_SAME_PATH = "import json, sys; sys.path[:] = json.loads(sys.argv[1])"
_SERVER = "animkit.formats.isolation_server"
# Threads do not survive a fork, and their stacks count against the budget.
_NO_THREADS = {"OPENBLAS_NUM_THREADS": "1", "PXR_WORK_THREAD_LIMIT": "1"}
_PATIENCE = 0.1  # seconds; Ctrl-C does not end a wait on Windows


class Reply(NamedTuple):
    """What came of a file: its contents, or else the place and the problem."""

    outcome: Measured | str
    warnings: tuple[str, ...] = ()


def _start(module: str, call: str, **streams: Any) -> subprocess.Popen[bytes]:
    """Another Python, out of the terminal's reach, that makes this call in that module."""
    code = f"{_SAME_PATH}; import {module}; {module}.{call}"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code, json.dumps(list(map(str, sys.path)))],
        stderr=subprocess.DEVNULL,
        env=os.environ | _NO_THREADS,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        **streams,
    )


class _Server:
    def __init__(self, module: str = _SERVER) -> None:
        self._module = module
        self.lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: object) -> Reply:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            pipe = subprocess.PIPE
            self._process = _start(self._module, "serve()", stdin=pipe, stdout=pipe)
        assert self._process.stdin is not None
        assert self._process.stdout is not None
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            reply: Reply = pickle.load(self._process.stdout)
        except BaseException:  # after Ctrl-C too, or the next load would get this one's reply
            self.stop()
            raise
        return reply

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is not None:
            if not CAN_FORK:
                process.kill()
            elif process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.communicate()


_server = _Server()
atexit.register(_server.stop)
if CAN_FORK:  # a forked copy of this process needs a server of its own
    os.register_at_fork(after_in_child=lambda: _Server.__init__(_server))


def _ask_new_process(request: object) -> Reply:
    from animkit.formats.budget import why_it_ended  # which needs the extra

    with contextlib.ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="animkit-", ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(scratch))
        (folder / "request").write_bytes(pickle.dumps(request))
        call, nothing = f"answer_in({str(folder)!a})", subprocess.DEVNULL
        process = stack.enter_context(_start(_SERVER, call, stdin=nothing, stdout=nothing))
        stack.callback(process.kill)
        if sys.platform == "win32":
            stack.enter_context(contextlib.closing(Job())).add(process.pid)
        while process.returncode is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_PATIENCE)
        if process.returncode != 0:
            return Reply(why_it_ended(process.returncode))
        reply: Reply = pickle.loads((folder / "reply").read_bytes())
        return reply


def _ask(request: object) -> Reply:
    if not CAN_FORK:
        return _ask_new_process(request)
    with _server.lock:
        return _server.ask(request)


def read_isolated(extra: str, library: str, file: InputFile, options: LoadOptions) -> Measured:
    """What ``animkit.formats.<extra>.reader.read`` makes of the file."""
    if not all(map(importlib.util.find_spec, (library, "psutil"))):
        raise file.error(f"reading {extra.upper()} needs an extra; {how_to_install(extra)}")
    request = f"animkit.formats.{extra}.reader", file.path.absolute(), options
    try:
        outcome, warnings = _ask(request)
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise file.error(f"the process that reads {extra.upper()} failed: {error}") from None
    if isinstance(outcome, str):
        raise file.error(outcome)
    for warning in warnings:
        logger.warning("%s: %s", file.path, warning)
    return outcome

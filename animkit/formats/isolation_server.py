"""The other side of ``isolation``: reads each file in a process that ends with it."""

import importlib
import logging.handlers
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn, cast

from animkit._base.errors import FormatError
from animkit._base.log import logger
from animkit.formats import budget
from animkit.formats.conversion import Measured
from animkit.formats.files import InputFile
from animkit.formats.isolation import Reply
from animkit.formats.options import LoadOptions

_Read = Callable[[InputFile, LoadOptions], Measured]
_TOO_BIG = "top level: it asks for more memory than the limit for a file of its size"


def serve() -> None:
    """Answers each request on the standard input from a fork."""
    requests, replies = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a library that prints must not garble the replies
    importlib.import_module("numpy.ma")  # or np.unique would import it in every fork
    while requests.peek(1):
        module, path, options = pickle.load(requests)
        replies.write(_fork(_reader(module), path, options))
        replies.flush()


def answer_in(scratch: str) -> NoReturn:
    """Answers the one request in that folder, and leaves the reply beside it."""
    module, path, options = pickle.loads(Path(scratch, "request").read_bytes())
    _answer(_reader(module), path, options, scratch)


def _reader(module: str) -> _Read:
    try:
        return cast(_Read, importlib.import_module(module).read)
    except ImportError as error:
        problem = f"the library for this format is broken: {error}"

    def refuse(*_: object) -> NoReturn:
        raise FormatError(problem)

    return refuse


def _fork(read: _Read, path: Path, options: LoadOptions) -> bytes:
    with tempfile.TemporaryDirectory(prefix="animkit-") as scratch:
        child = os.fork()
        if child == 0:
            _answer(read, path, options, scratch)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == 0:
            return Path(scratch, "reply").read_bytes()
    return pickle.dumps(Reply(budget.why_it_ended(status)))


def _answer(read: _Read, path: Path, options: LoadOptions, scratch: str) -> NoReturn:
    try:
        tempfile.tempdir = scratch  # which is removed, however this process ends
        budget.start()
        Path(scratch, "reply").write_bytes(_reply(read, path, options))
        os._exit(0)
    finally:
        os._exit(1)


def _reply(read: _Read, path: Path, options: LoadOptions) -> bytes:
    log = logging.handlers.BufferingHandler(sys.maxsize)
    logger.addHandler(log)
    outcome = _outcome(read, path, options)
    warnings = (record.getMessage().removeprefix(f"{path}: ") for record in log.buffer)
    return pickle.dumps(Reply(outcome, tuple(warnings)))


def _outcome(read: _Read, path: Path, options: LoadOptions) -> Measured | str:
    try:
        with InputFile(path) as file:
            budget.allow_for(file.size)
            return read(file, options)
    except FormatError as error:
        return str(error).removeprefix(f"{path}: ")
    except MemoryError:
        return _TOO_BIG
    except Exception as error:  # on a damaged file, the libraries raise all kinds
        return f"top level: {type(error).__name__}: {' '.join(str(error).split()):.300}"

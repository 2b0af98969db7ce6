"""Writes to any terminal, file or pipe."""

import errno
import io
import json
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from animkit._base.errors import AnimKitError
from animkit._base.printable import counted, printable
from animkit.show.terminal import can_show, columns, encodable, plain

__all__ = [
    "JSON_FORMAT",
    "can_show",
    "columns",
    "counted",
    "mistakes_in",
    "plain",
    "write",
    "write_json",
    "write_lines",
    "write_problem",
]

JSON_FORMAT = 1  # of every command's --json

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def write_lines(lines: Iterable[Text]) -> None:
    # Rich only renders: on a closed pipe it would exit with a code of its own.
    rendered = io.StringIO()
    terminal = Console()
    is_styled = terminal.is_terminal and not terminal.legacy_windows  # which would print the codes
    console = Console(file=rendered, force_terminal=is_styled, soft_wrap=True)
    console.print(Text("\n").join(lines))
    write(rendered.getvalue())


def write_json(document: object) -> None:
    write(json.dumps(document, allow_nan=False) + "\n")


def mistakes_in(error: AnimKitError) -> tuple[str, ...]:
    """A scenario's error has several."""
    return getattr(error, "mistakes", (str(error),))


def write_problem(label: str, message: str) -> None:
    write(f"{label}: {printable(message)}\n", sys.stderr)


def write(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if stream is None:  # started with the stream closed
        return
    try:
        stream.write(encodable(text, stream))
        stream.flush()
    except OSError as error:
        # Python flushes again as it exits, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in _CLOSED_PIPE:  # a reader such as `head` has seen enough
            raise AnimKitError(f"the output cannot be written: {error.strerror}") from None

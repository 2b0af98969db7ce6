"""Writes to any terminal, file or pipe."""

import io
import json
import os
import sys
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from animkit.errors import AnimKitError
from animkit.printable import printable


def plain(text: str, style: str = "", limit: int | None = None) -> Text:
    """Users' text as the terminal will show it, never as markup or escape sequences."""
    return Text(_encodable(printable(text, limit), sys.stdout), style)


def can_show(text: str) -> bool:
    return _encodable(text, sys.stdout) == text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def columns(rows: list[list[Text]], right: Iterable[int] = (), widest: int = 56) -> list[Text]:
    """Lines in which the cells line up, except that one wider than `widest` pushes its row."""
    widths = [
        max((cell.cell_len for cell in column if cell.cell_len <= widest), default=0)
        for column in zip(*rows, strict=True)
    ]
    lines = []
    for row in rows:
        line = Text()
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell.cell_len)
            line += Text.assemble("  ", *((gap, cell) if index in right else (cell, gap)))
        line.rstrip()
        lines.append(line)
    return lines


def write_lines(lines: Iterable[Text]) -> None:
    # Rich only renders: on a closed pipe it would exit with a code of its own.
    rendered = io.StringIO()
    console = Console(file=rendered, force_terminal=Console().is_terminal, soft_wrap=True)
    console.print(Text("\n").join(lines))
    write(rendered.getvalue())


def write_json(document: object) -> None:
    write(json.dumps(document, allow_nan=False) + "\n")


def write_problem(label: str, message: str) -> None:
    write(f"{label}: {printable(message)}\n", sys.stderr)


def write(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    if stream is None:  # started with the stream closed
        return
    try:
        stream.write(_encodable(text, stream))
        stream.flush()
    except OSError as error:
        # Python flushes again as it exits, which would fail the same way.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if not isinstance(error, BrokenPipeError):  # a reader such as `head` has seen enough
            raise AnimKitError(f"the output cannot be written: {error.strerror}") from None


def _encodable(text: str, stream: TextIO) -> str:
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)

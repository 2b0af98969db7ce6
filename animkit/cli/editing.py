"""``animkit edit``."""

import asyncio
import contextlib
import logging
import sys
import threading
import webbrowser

from animkit._base.log import logger, some_of
from animkit._base.printable import printable
from animkit.cli import output
from animkit.studio.document import Document
from animkit.studio.server import Server
from animkit.studio.session import Session
from animkit.studio.storage import warnings_taken


class _Terminal(logging.Handler):
    """Prints each problem once, as it arises, since this command runs for hours."""

    def __init__(self, shown: set[object]) -> None:
        super().__init__(logging.WARNING)
        self._shown = shown

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            output.write(f"error: {self.format(record)}\n", sys.stderr)
        elif record.getMessage() not in self._shown:
            output.write_problem("warning", record.getMessage())
        self._shown.add(record.getMessage())


def edit(
    file: str, port: int, options: dict[str, str], shown: set[object], *, browser: bool
) -> bool:
    """Serves until Ctrl-C, and returns whether everything is saved."""
    with warnings_taken() as warnings:  # the link comes first, even with both streams in one
        document = Document(file, **options)
        session = Session(document)
    terminal = _Terminal(shown)
    with contextlib.closing(session), contextlib.suppress(KeyboardInterrupt):
        server = Server(document, session, port)
        output.write(f"{server.link}\nEditing {printable(file)}. Ctrl-C stops.\n")
        logger.addHandler(terminal)
        for warning in warnings:
            logger.warning("%s", warning)
        if browser:  # one in a terminal would not return until it had been answered
            threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
        asyncio.run(server.run())
    logger.removeHandler(terminal)
    document.auto_save_now()
    return _report(document)


def _report(document: Document) -> bool:
    lines = [f"{notice}." for notice in document.notices]
    if unsaved := [f'"{name}"' for name in document.unsaved]:
        reason = document.status()["error"] or "auto-save is off"
        lines.append(f"Not saved: {some_of(unsaved)} ({reason}).")
    else:
        but = ", except as said above" if document.lost else ""
        lines.append(f"Everything is saved{but}.")
    output.write("".join(f"{printable(line)}\n" for line in lines))
    return not unsaved

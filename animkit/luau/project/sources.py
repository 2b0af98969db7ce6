"""A project's files: kept within its folder, counted, and remembered so that a change shows."""

import re
from pathlib import Path
from typing import Any

from animkit._base.errors import FormatError
from animkit.formats.files import referenced_path, relative_path
from animkit.formats.json_object import JsonObject, parse_json_value
from animkit.formats.text import read_text

MAX_PATHS = 1 << 17  # projects that include each other twice over would otherwise never end

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING}|/\*(?!.*?\*/).*)|//[^\n]*|/\*.*?\*/", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)

_Stamp = tuple[int, int, int] | None


class Sources:
    def __init__(self, folder: Path, root: Path | None) -> None:
        self.folder, self._root = folder, root
        self.notes: list[str] = []
        self._stamps: dict[Path, _Stamp] = {}
        self._visits = 0

    def visit(self, path: Path) -> bool:
        """Whether it exists. Every path passes here before it is read."""
        self._visits += 1
        if self._visits > MAX_PATHS:
            raise FormatError(f"{self.folder}: more files than the limit of {MAX_PATHS:,}")
        exists = self.watch(path)
        if exists and path.is_symlink():
            try:
                self.confine(path)
            except FormatError as error:
                raise FormatError(f"{path}: the link {error}") from None
        return exists

    def watch(self, path: Path) -> bool:
        """As ``visit``, for the path that the user gave, which may be a link to anywhere."""
        self._stamps[path] = stamp = _stamp(path)
        return stamp is not None

    def confine(self, path: Path) -> None:
        referenced_path(self.folder, self.shown(path), self._root)

    def shown(self, path: Path) -> str:
        return as_text(relative_path(path, self.folder))

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def as_text(file_name: str) -> str:
    """Read as UTF-8 if the locale could not spell it."""
    return file_name.encode(errors="surrogateescape").decode(errors="replace")


def read_json(path: Path) -> Any:
    """With comments and trailing commas, which are blanked so that errors keep their places."""
    text = read_text(path)
    for extra in _COMMENT, _TRAILING_COMMA:
        text = extra.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    return parse_json_value(text, path) if text.strip() else None


def read_object(path: Path) -> JsonObject:
    return JsonObject(read_json(path), path, "")


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns

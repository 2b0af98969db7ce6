"""Names and finds the copies of clips whose own file is not rewritten.

A copy says at its head which file and clip it stands for. A file that does not is someone else's.
"""

import itertools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote, unquote

from animkit._base.errors import FormatError
from animkit.formats.files import InputFile, list_folder

_NOTE = re.compile(rb'Edited with animkit from ([\w.~%-]+)#([\w.~%-]*)["\r\n]')
_SUFFIXES = (".anim", ".glb")
_MOST_LETTERS = 40  # of a clip's name in a file's


def note_for(source: Path, clip: str) -> str:
    return f"Edited with animkit from {quote(os.fsencode(source.name))}#{quote(clip, safe='')}"


def original_of(path: Path) -> tuple[Path, str] | None:
    """The file beside it and the clip that it is a copy of, if it is one."""
    if path.suffix.lower() not in _SUFFIXES:
        return None
    try:
        with InputFile(path) as file:
            note = _NOTE.search(file.head())
    except FormatError:
        return None
    if note is None:
        return None
    name = unquote(note[1].decode(), errors="surrogateescape")
    is_beside = Path(name).name == name and "\0" not in name
    return (path.parent / name, unquote(note[2].decode())) if is_beside else None


def copies_of(source: Path) -> dict[str, Path]:
    """By clip. A duplicate that a user made of one has a longer name, and is passed over."""
    copies: dict[str, Path] = {}
    for path in sorted(list_folder(source.parent), key=lambda path: len(path.name)):
        if path.name.startswith(source.stem) and path != source and not path.is_symlink():
            original = original_of(path)
            if original is not None and original[0] == source:
                copies.setdefault(original[1], path)
    return copies


def free_path(source: Path, clip: str | None, suffix: str) -> Path:
    """Beside the source and named after it, and after the clip if one is given."""
    return next(path for path in _paths(source, clip, suffix) if not os.path.lexists(path))


def _paths(source: Path, clip: str | None, suffix: str) -> Iterator[Path]:
    stem = source.stem
    if clip is not None:
        stem += "." + (re.sub(r"[^\w-]+", "_", clip)[-_MOST_LETTERS:].strip("_") or "clip")
    yield source.with_name(stem + suffix)
    yield source.with_name(f"{stem}.edited{suffix}")
    for number in itertools.count(2):
        yield source.with_name(f"{stem}.edited-{number}{suffix}")

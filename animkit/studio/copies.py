"""Names and finds the copies of clips whose own file is not rewritten.

A copy says at its head which file and clip it stands for. A file that does not is someone else's.
"""

import itertools
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from animkit._base.errors import ArgumentError, FormatError
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.transforms import COLUMNS
from animkit.formats import anim
from animkit.formats.files import InputFile, list_folder
from animkit.studio.storage import warnings_taken

_NOTE = re.compile(rb'Edited with animkit from ([\w.~%-]+)#([\w.~%-]*)["\r\n]')
_SUFFIXES = (".anim", ".glb")
_MOST_LETTERS = 40  # of a clip's name in a file's
_LARGEST_AS_TEXT = 250_000  # bytes of keys


class Place(NamedTuple):
    """A file, and a clip's name in it."""

    path: Path
    name: str


def note_for(original: Place) -> str:
    file, clip = quote(os.fsencode(original.path.name)), quote(original.name, safe="")
    return f"Edited with animkit from {file}#{clip}"


def original_of(path: Path) -> Place | None:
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
    return Place(path.parent / name, unquote(note[2].decode())) if is_beside else None


def copies_in(folder: Path) -> dict[Place, Path]:
    """One that a user has renamed or duplicated is the user's own."""
    copies: dict[Place, Path] = {}
    for path in sorted(list_folder(folder), key=lambda path: len(path.name)):
        if (original := original_of(path)) and original.path != path and not path.is_symlink():
            stems = "|".join(map(re.escape, [original.path.stem, _long_stem(original)]))
            if re.fullmatch(rf"({stems})(\.edited(-\d+)?)?", path.stem):
                copies.setdefault(original, path)
    return copies


def suffix_for(clip: Clip) -> str:
    """.anim keeps more, but has no form for some clips, such as Roblox's, which act from rest."""
    if likely_suffix(clip) == ".glb":
        return ".glb"
    try:
        with warnings_taken():
            anim.to_bytes(Bundle(None, [clip]))
    except ArgumentError:
        return ".glb"
    return ".anim"


def likely_suffix(clip: Clip) -> str:
    """Without trying. A long take, as text, would stall the editor at each auto-save."""
    is_long_take = clip.nbytes > _LARGEST_AS_TEXT and all(
        keyed.keys() <= COLUMNS.keys() for keyed in clip.channels.values()
    )
    return ".glb" if clip.from_rest or is_long_take else ".anim"


def free_path(original: Place, suffix: str, *, is_only_clip: bool) -> Path:
    """Beside the original and named after it, and after the clip if there are others."""
    stem = original.path.stem if is_only_clip else _long_stem(original)
    # In a folder of clips, a .anim file wins over its namesake. Any other would clash with it.
    marks = ["", ".edited"] if suffix == ".anim" else [".edited"]
    numbered = (f".edited-{number}" for number in itertools.count(2))
    paths = (original.path.with_name(stem + m + suffix) for m in itertools.chain(marks, numbered))
    return next(path for path in paths if not os.path.lexists(path))


def _long_stem(original: Place) -> str:
    """A clip's name may come from the page, so only its letters and digits reach a path."""
    letters = re.sub(r"[^\w-]+", "_", original.name)[-_MOST_LETTERS:].strip("_")
    return f"{original.path.stem}.{letters or 'clip'}"

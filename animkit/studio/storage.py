"""The files that edited clips are saved in, and whether another program has changed them."""

import contextlib
import hashlib
import json
import logging
import os
import re
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from animkit._base.easing import easing_name, parse_easing
from animkit._base.errors import StateError
from animkit._base.log import logger, some_of
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys
from animkit.formats import akb, anim, json_file, ron_file
from animkit.formats.files import InputFile, write_file
from animkit.formats.gltf import glb, is_glb
from animkit.formats.gltf import writer as gltf_writer
from animkit.formats.loader import load
from animkit.formats.saver import writer_for
from animkit.formats.text import read_text

# The formats that are saved in place, each with the test of a file's content.
REWRITTEN = {
    ".anim": ron_file.is_ron,
    ".akb": akb.is_akb,
    ".glb": is_glb,
    ".gltf": json_file.is_json,
}
NOT_WRITTEN = "animkit cannot write all that it holds"
SAME_FRAME = 0.0005  # seconds; a file's key times are rounded, so they lie just off the snap's
_GLTF = (".glb", ".gltf")
_OUR_GLTF = {"asset", "scene", "scenes", "nodes", "meshes", "skins", "animations", "extras"}
_OUR_GLTF |= {"accessors", "bufferViews", "buffers"}
_ANIM_FIELDS = {"name", "duration", "tracks", "bone_name", "translations", "rotations", "scales"}
_ANIM_FIELDS |= {"property_tracks", "target", "component", "field", "keys", "time", "value"}
_ANIM_FIELDS |= {"interp", "markers"}
_RON_WORD = re.compile(
    r'"(?:[^"\\]|\\.)*+"|(?P<comment>//[^\n]*|/\*.*?\*/)|\b(?P<field>[A-Za-z_]\w*+)\s*+:', re.DOTALL
)


class ChangedOnDiskError(StateError):
    """Saving would undo what another program did to the file."""


class _Warnings(logging.Filter):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        self.messages.append(record.getMessage())
        return False


@contextlib.contextmanager
def warnings_taken() -> Iterator[list[str]]:
    """The list gets the block's warnings, in place of the log or of a block around it."""
    warnings = _Warnings()
    logger.filters.insert(0, warnings)
    try:
        yield warnings.messages
    finally:
        logger.removeFilter(warnings)


class WatchedFile:
    """A file, or the lack of one, as it was when this was made or last wrote it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stamp, self._digest = _stamp(path), _digest(path)
        self._differs = False

    def has_changed(self, *, trust_stamp: bool = True) -> bool:
        """By its content. A file's size and time are quick to read, but can stay as they were."""
        if (stamp := _stamp(self.path)) != self._stamp or not trust_stamp:
            self._stamp, self._differs = stamp, _digest(self.path) != self._digest
        return self._differs

    def write(self, contents: bytes, *, overwrite: bool) -> None:
        if not overwrite and self.has_changed(trust_stamp=False):
            raise ChangedOnDiskError(
                f"{self.path.name} was changed by another program; overwrite it, or reload it"
            )
        write_file(self.path, contents)
        self._stamp, self._digest = None, hashlib.sha256(contents).digest()


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def _digest(path: Path) -> bytes | None:
    if not os.path.isfile(path):  # noqa: PTH113 - which never raises
        return None
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()
    except OSError:
        return b""


class ClipFile(WatchedFile):
    """A file with all that it holds. ``note`` is kept at its head; ``options`` are ``load``'s."""

    def __init__(self, path: Path, note: str = "", *, new: bool = False, **options: Any) -> None:
        super().__init__(path)
        self.note = note
        with warnings_taken() as self.warnings:
            self.bundle = Bundle() if new else load(path, **options)
        self.lost: list[str] = []  # by the last save

    def why_not_rewritten(self) -> str | None:
        """None if writing ``bundle`` to it loses nothing."""
        suffix = self.path.suffix.lower()
        if suffix not in REWRITTEN:
            return NOT_WRITTEN
        with InputFile(self.path) as file:
            if not REWRITTEN[suffix](file.head()) or (suffix == ".anim" and self.bundle.graphs):
                return f"it is not really a {suffix} file"
            if suffix in _GLTF and not _is_plain_gltf(file):
                return "it would lose its meshes and materials"
        if suffix == ".anim" and (unknown := set(self._words("field")) - _ANIM_FIELDS):
            return f"it would lose the fields {some_of(sorted(unknown))}"
        if not self.path.stat().st_mode & stat.S_IWUSR:
            return "it is read-only"
        return "it would lose what could not be read" if self.warnings else None

    def has_comments(self) -> bool:
        is_anim = self.path.suffix.lower() == ".anim"
        return is_anim and len(self._words("comment")) > bool(self.note)

    def _words(self, kind: str) -> list[str]:
        return [word for match in _RON_WORD.finditer(read_text(self.path)) if (word := match[kind])]

    @property
    def holds_one_clip(self) -> bool:
        return bool(self.note) or self.path.suffix.lower() == ".anim"

    def save(self, clips: Mapping[str, Clip], *, overwrite: bool) -> None:
        is_whole = self.holds_one_clip  # whatever the clip has been renamed to since
        bundle = Bundle(None, clips) if is_whole else self.bundle._with_clips(clips)
        with warnings_taken() as lost:
            self.write(self._contents(bundle), overwrite=overwrite)
        was_compressed = {name for name, clip in self.bundle.clips.items() if clip.compressed}
        lost += [
            f'"{name}" is no longer compressed'
            for name, clip in clips.items()
            if name in was_compressed and not clip.compressed
        ]
        self.bundle, self.lost = bundle, [f"{self.path.name}: {each}" for each in lost]
        self.lost += [*self._keys_cut_from(bundle.clips), *self._changes_to(bundle.clips)]

    def _contents(self, bundle: Bundle) -> bytes:
        if not self.note:
            return writer_for(self.path)(bundle)
        if self.path.suffix.lower() == ".anim":
            return f"// {self.note}\n".encode() + anim.to_bytes(bundle)
        return gltf_writer.to_glb(bundle, self.note)

    def _keys_cut_from(self, clips: Mapping[str, Clip]) -> Iterator[str]:
        """A glTF clip lasts until its last key, so its writer cuts the keys at the length."""
        if self.path.suffix.lower() not in _GLTF:
            return
        for name, clip in clips.items():
            tracks = (keys for keyed in clip.channels.values() for keys in keyed.values())
            if any(keys.times[-1] > clip.length + SAME_FRAME for keys in tracks):
                yield (
                    f'{self.path.name} cannot hold the keys past the end of "{name}"; '
                    "to keep them, lengthen it again before you stop the editor"
                )

    def _changes_to(self, clips: Mapping[str, Clip]) -> Iterator[str]:
        """Writers resample curves that their format lacks without a word, so the file is asked."""
        if not any(_curves(clip) for clip in clips.values()):
            return
        with warnings_taken():
            stored = load(self.path).clips
        for name, clip in clips.items():
            if tracks := [
                f"{target}.{prop}" if target else prop
                for (target, prop), keys in _curves(clip).items()
                if (found := stored.get(name, clip).channels.get(target, {}).get(prop)) is not None
                and _shape(found) != _shape(keys)
            ]:
                yield (
                    f'{self.path.name} cannot hold the curves of {some_of(tracks, 3)} in "{name}", '
                    "so it has linear keys along them"
                )


def _shape(keys: Keys) -> tuple[int, set[str]]:
    """How many numbers it has, and the easings between its keys."""
    given = keys.interpolation
    easings = (given,) * len(keys) if isinstance(given, str) else given
    return keys.values.size, {easing_name(parse_easing(name)) for name in set(easings[:-1])}


def _curves(clip: Clip) -> dict[tuple[str, str], Keys]:
    """The channels that are more than straight lines or turns from key to key."""
    return {
        (target, prop): keys
        for target, properties in clip.channels.items()
        for prop, keys in properties.items()
        if _shape(keys)[1] - {"linear"}
        or (prop == "rotation" and len(keys) > 1 and (clip.nlerp or keys.values.shape[-1] == 3))
    }


def _is_plain_gltf(file: InputFile) -> bool:
    """Whether animkit wrote it, and no program that keeps the generator's name added to it."""
    head = file.head()
    if not gltf_writer.is_own(head):
        return False
    root = json.loads(glb.split(file)[0] if is_glb(head) else file.read(0, file.size))
    shapes = (shape for mesh in root.get("meshes", ()) for shape in mesh.get("primitives", ()))
    # Ours has meshes only to carry morph weights, and each target is the shape itself.
    return root.keys() <= _OUR_GLTF and all(
        shape.get("attributes") in shape.get("targets", ()) for shape in shapes
    )

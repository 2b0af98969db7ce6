"""Tells a .anim file from a .animsm file, and finds the clips that the second one names."""

import re
from collections.abc import Collection
from pathlib import Path

from animkit._base.errors import FormatError
from animkit._base.log import logger
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.formats import anim, animsm, ron
from animkit.formats.files import InputFile, is_users_file, list_folder, stem_of
from animkit.formats.options import LoadOptions
from animkit.formats.ron.entities import is_scene
from animkit.formats.text import peek_text, read_text_range

# A comment may be longer than the head, and no other format begins with one like these.
_START = re.compile(r"\s*+(?:/[/*]|#!\[|AnimClip\b|\w*+\s*+\(\s*+(?:/[/*]|\w+\s*:)|\()")


def is_ron(head: bytes) -> bool:
    return _START.match(peek_text(head)) is not None


def read(file: InputFile, _options: LoadOptions) -> Bundle:
    document = _parse(file)
    if not animsm.is_machine(document):
        return Bundle(None, [anim.read(document)])
    machine = animsm.Machine(document)
    clips = clips_beside(file.path.parent, machine.slots)
    graph = machine.graph(clips, " among the .anim files beside it; say where the clips are")
    return Bundle(None, clips, graphs={stem_of(file.path): graph})


def read_machine(file: InputFile) -> animsm.Machine:
    return animsm.Machine(_parse(file))


def _read_clip(path: Path) -> Clip:
    with InputFile(path) as file:
        return anim.read(_parse(file))


def _clip_files(folder: Path) -> dict[str, Path]:
    paths = (path for path in list_folder(folder) if path.suffix.lower() == ".anim")
    return {stem_of(path): path for path in paths if is_users_file(path)}


def _parse(file: InputFile) -> ron.Value:
    text = read_text_range(file, 0, file.size)
    if is_scene(text, str(file.path)):
        raise file.error("this is a scene, which names its clips; read it with renzora.load_scene")
    return ron.parse(text, str(file.path))


def clips_beside(folder: Path, slots: Collection[str]) -> dict[str, Clip]:
    return {slot: clip for slot, (_, clip) in files_beside(folder, slots).items()}


def files_beside(folder: Path, slots: Collection[str]) -> dict[str, tuple[Path, Clip]]:
    """Each slot's file and clip, by the name of the file or, failing that, of the clip in it."""
    files = _clip_files(folder)
    found = {slot: (files[slot], _read_clip(files[slot])) for slot in slots if slot in files}
    for stem, path in files.items():
        if len(found) < len(slots) and stem not in slots:
            try:
                clip = _read_clip(path)
            except FormatError as error:
                logger.warning("a file is left out: %s", error)
                continue
            if clip.name in slots:
                found.setdefault(clip.name, (path, clip))
    return {slot: found[slot] for slot in slots if slot in found}

"""The clips of a folder's files, by name or by Roblox asset id."""

import re
from pathlib import Path

from animkit._base.errors import FormatError
from animkit._base.log import logger
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.formats.files import StrPath, is_users_file, list_folder, stem_of
from animkit.formats.ids import load_cached
from animkit.formats.loader import SUFFIXES, load

_ASSET_FILE = re.compile(r"([0-9]+)(\.rbxmx?)?", re.IGNORECASE)


def clips_in_folder(folder: Path, cache: dict[Path, Bundle]) -> dict[str, Clip]:
    """By name, where a file's only clip is named after the file."""
    clips: dict[str, Clip] = {}
    sources: dict[str, Path] = {}
    # A .anim file is extracted from a model and then edited, so it wins over the model's clip.
    for path in sorted(filter(may_hold_clips, list_folder(folder)), key=is_anim):
        try:
            found = load_cached(path.name, folder, cache).clips
        except FormatError as error:
            if path.suffix.lower() != ".json":  # which may be any other program's
                raise
            logger.warning("a file is left out: %s", error)
            continue
        for own_name, clip in found.items():
            name = stem_of(path) if len(found) == 1 else own_name
            if (first := sources.get(name)) and is_anim(first) == is_anim(path):
                raise FormatError(
                    f'{folder}: {first.name} and {path.name} both have a clip "{name}"'
                )
            clips[name], sources[name] = clip, path
    return {name: clips[name] for name in sorted(clips, key=lambda name: sources[name].name)}


def is_anim(path: Path) -> bool:
    return path.suffix.lower() == ".anim"


def may_hold_clips(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in SUFFIXES and suffix != ".animsm" and is_users_file(path)


def load_folder(folder: StrPath) -> dict[str, Clip]:
    """The clip of each file like 123.rbxm, by its id. A file that gives none is only logged."""
    clips = {}
    for asset_id, path in _files_by_id(folder).items():
        try:
            found = list(load(path).clips.values())
        except FormatError as error:
            logger.warning('"%s" resolves to nothing: %s', asset_id, error)
            continue
        if not found:
            logger.warning('"%s" resolves to nothing: %s has no clips', asset_id, path)
            continue
        if len(found) > 1:
            logger.warning('"%s" is the first of the %d clips in %s', asset_id, len(found), path)
        clips[asset_id] = found[0]
    return clips


def _files_by_id(folder: StrPath) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in list_folder(folder):
        if (match := _ASSET_FILE.fullmatch(path.name)) and not path.is_dir():
            asset_id = f"rbxassetid://{match[1]}"
            if (first := files.setdefault(asset_id, path)) != path:
                raise FormatError(f'{folder}: {first.name} and {path.name} are both "{asset_id}"')
    if not files:
        logger.warning("%s has no file that is named like 123.rbxm or 123.rbxmx", folder)
    return files

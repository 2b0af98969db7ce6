"""A folder of files that are named after their Roblox asset ids."""

import re
from pathlib import Path

from animkit._dispatch import logger
from animkit.clip import Clip
from animkit.errors import ArgumentError, FormatError
from animkit.formats.files import MissingFileError, StrPath
from animkit.formats.loader import load

_ASSET_FILE = re.compile(r"([0-9]+)(\.rbxmx?)?", re.IGNORECASE)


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
    try:
        paths = sorted(Path(folder).iterdir())
    except (TypeError, ValueError):
        raise ArgumentError(f"expected the path of a folder, got {folder!r:.100}") from None
    except FileNotFoundError:
        raise MissingFileError(f"{folder}: no such folder") from None
    except OSError as error:
        raise FormatError(f"{folder}: cannot be listed: {error.strerror}") from None
    files: dict[str, Path] = {}
    for path in paths:
        if (match := _ASSET_FILE.fullmatch(path.name)) and not path.is_dir():
            asset_id = f"rbxassetid://{match[1]}"
            if (first := files.setdefault(asset_id, path)) != path:
                raise FormatError(f'{folder}: {first.name} and {path.name} are both "{asset_id}"')
    if not files:
        logger.warning("%s has no file that is named like 123.rbxm or 123.rbxmx", folder)
    return files

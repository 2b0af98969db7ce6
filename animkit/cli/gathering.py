"""Joins the files of a folder into one bundle, for ``animkit convert``."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

import animkit as ak
from animkit._base.log import logger
from animkit._base.native import ffi, lib
from animkit.formats.exporting import warn_of_lost_bank
from animkit.formats.files import list_folder, stem_of
from animkit.formats.folders import is_anim, may_hold_clips


def files_in(folder: Path, output: Path) -> list[Path]:
    """With .anim files last, since they have no skeleton and win over a model's clips."""
    files = [
        p for p in list_folder(folder) if may_hold_clips(p) and p.resolve() != output.resolve()
    ]
    if not files:
        raise ak.ArgumentError(f"{folder} has no animation files; folders in it are not searched")
    return sorted(files, key=is_anim)


class Gathered:
    """``bundle`` has what could be read, and ``failures`` a message for each other file."""

    def __init__(self) -> None:
        self.bundle = ak.Bundle()
        self.failures: list[str] = []
        self._sources: dict[str, Path] = {}

    def read(self, files: list[Path], load: Callable[[Path], ak.Bundle]) -> None:
        for path in _with_progress(files):
            try:
                self._add(path, load(path))
            except ak.AnimKitError as error:
                message = str(error) if str(error).startswith(str(path)) else f"{path}: {error}"
                if isinstance(error, ak.FormatError) and path.suffix.lower() == ".json":
                    logger.warning("a file is left out: %s", message)  # any program's, maybe
                else:
                    self.failures.append(message)

    def _add(self, path: Path, found: ak.Bundle) -> None:
        whole = self.bundle
        if found.sheet and whole.sheet:
            raise ak.ArgumentError("a file holds one sprite sheet, and this is a second")
        if taken := found.graphs.keys() & whole.graphs.keys():
            raise ak.ArgumentError(f'there is already a graph named "{min(taken)}"')
        if whole.skeleton and found.skeleton is not whole.skeleton:
            for clip in found.clips.values():
                if not lib.ak_clip_fits(clip._c, whole.skeleton._c, ffi.NULL):
                    raise ak.ArgumentError(
                        "its joints are not those of the files before it; "
                        "give --retarget FILE to put them all on one skeleton"
                    )
        whole.skeleton, whole.sheet = whole.skeleton or found.skeleton, whole.sheet or found.sheet
        whole.graphs.update(found.graphs)
        warn_of_lost_bank(found, f"what is gathered from {path}")
        for name, clip in found.clips.items():
            free = self._free_name(name, path)
            whole.clips[free] = clip if free == name else clip.replace(name=free)
            self._sources[free] = path

    def _free_name(self, name: str, path: Path) -> str:
        first = self._sources.get(name)
        if first is None or is_anim(first) != is_anim(path):
            return name
        free = f"{stem_of(path)}{path.suffix}/{name}"
        logger.warning('%s has a clip "%s" too, so this one is "%s"', first, name, free)
        return free


def _with_progress(files: list[Path]) -> Iterator[Path]:
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    shown = sys.stderr is not None and sys.stderr.isatty()
    if not shown:
        yield from files
        return
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(files, description="Converting")

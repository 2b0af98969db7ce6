"""What opening a clip, a model or a scenario gives, and the file that each clip is from."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from animkit._base.errors import ArgumentError, FormatError, MissingFileError
from animkit._base.log import logger
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.sampling import matched_joints
from animkit.assets.skeleton import Skeleton
from animkit.formats.files import check_writable
from animkit.formats.ids import BUILTIN, load_cached
from animkit.formats.origins import ORIGINS
from animkit.formats.ron_file import files_beside
from animkit.scenario import Scenario, bake, read_scenario
from animkit.scenario.animators import load_animator_files
from animkit.scenario.source import Mistakes
from animkit.studio import copies
from animkit.studio.copies import Place
from animkit.studio.storage import NOT_WRITTEN, REWRITTEN, ClipFile, WatchedFile, warnings_taken

_SETTINGS = ("looped", "pingpong", "priority")  # which a .anim file has no field for
_SCANNED = ("*.anim", "*/*.anim")


class Contents:
    """``bundle`` has the edits that were saved. ``places`` has each clip that can be edited."""

    def __init__(self, path: Path, skeleton: str | None, options: Mapping[str, Any]) -> None:
        self.path, self._options = path, options
        self.scenario: Scenario | None = None
        self.files: dict[Path, WatchedFile] = {}
        self.copies: dict[Place, ClipFile] = {}
        self.kept: dict[Path, str] = {}  # why each of these is never written
        self.notices: list[str] = []
        is_scenario = path.suffix.lower() == ".toml"
        bundle = self._read_scenario() if is_scenario else self._read_clips()
        if skeleton is not None:
            bundle = bundle.replace(skeleton=_skeleton_in(skeleton))
        elif bundle.skeleton is None and bundle.sheet is None and not is_scenario:
            bundle = bundle.replace(skeleton=self._likely_skeleton(bundle.clips.values()))
        self.places = {name: self._place(name, clip) for name, clip in bundle.clips.items()}
        self.bundle = bundle._with_clips(self._saved_clips(bundle))

    def rewritten(self, path: Path) -> ClipFile | None:
        """The file, if edits are saved in it."""
        file = self.files[path]
        return file if isinstance(file, ClipFile) and path not in self.kept else None

    def scan(self) -> None:
        """Adds the clips of the .anim files in its folder, and in the folders right below."""
        folder, clips = self.path.parent, dict[str, Clip]()
        for path in sorted({p.resolve() for at in _SCANNED for p in folder.glob(at)}):
            if path in self.files or copies.original_of(path) or not path.is_relative_to(folder):
                continue
            try:
                found = self._open(path).bundle.clips
            except FormatError as error:
                self.notices.append(f"A clip is left out: {error}")
                continue
            for own, clip in found.items():
                taken = {*self.bundle.motions, *clips}
                name = path.relative_to(folder).as_posix() if path.stem in taken else path.stem
                if name not in taken:
                    clips[name], self.places[name] = clip, Place(path, own)
        self.bundle = self.bundle._with_clips(clips)

    def _open(self, path: Path, *, new: bool = False) -> ClipFile:
        original = copies.original_of(path)
        note = "" if original is None else copies.note_for(original)
        file = self.files[path] = ClipFile(path, note, new=new, **self._options)
        if not new and (reason := file.why_not_rewritten()):
            self.kept[path] = reason
        elif not new and file.has_comments():
            self.notices.append(f"{path.name} has comments, which saving it drops")
        return file

    def _read_clips(self) -> Bundle:
        try:
            is_empty = self.path.is_file() and self.path.stat().st_size == 0
        except OSError:  # which reading it explains
            is_empty = False
        suffix = self.path.suffix.lower()
        if (new := is_empty or not os.path.lexists(self.path)) and suffix in REWRITTEN:
            check_writable(self.path)
            return self._open(self.path, new=True).bundle
        try:
            file = self._open(self.path)
        except MissingFileError as error:
            hint = f" (a new file must be one of {', '.join(REWRITTEN)})" if new else ""
            raise MissingFileError(f"{error}{hint}") from None
        for warning in file.warnings:
            logger.warning("%s", warning)
        return file.bundle

    def _read_scenario(self) -> Bundle:
        if self._options:
            raise ArgumentError("a scenario gives its own options for loading, under `load`")
        self.files[self.path] = WatchedFile(self.path)
        self.kept[self.path] = "it is a scenario"
        self.scenario = scenario = read_scenario(self.path)
        with warnings_taken():  # of the timeline, which a bundle lacks and is not edited here
            bundle = bake(scenario)
        clips, graphs = dict(bundle.clips), dict(bundle.graphs)
        animators = load_animator_files(scenario, Mistakes(scenario.source))
        for model, component in animators.components.items():
            for name, slot in component.slots.items():
                if slot.clip not in clips.values():
                    clips[f"{model}/{name}" if name in clips else name] = slot.clip
            if (machine := component.state_machine) and machine not in graphs.values():
                graphs[f"{model}/animator" if model in graphs else model] = machine
        return bundle.replace(clips=clips, graphs=graphs)

    def _likely_skeleton(self, clips: Iterable[Clip]) -> Skeleton | None:
        """That of the file which this one is a copy from, or the mannequin's if most joints fit."""
        if original := copies.original_of(self.path):
            try:
                with warnings_taken():
                    return _skeleton_in(str(original.path))
            except FormatError as error:
                self.notices.append(f"The model is not shown: {error}")
        mannequin = _skeleton_in(BUILTIN)
        fits = (2 * len(matched_joints(clip, mannequin)) > len(clip.channels) for clip in clips)
        return mannequin if any(fits) else None

    def _place(self, name: str, clip: Clip) -> Place:
        place = Place(self.path, name)
        if self.scenario is not None and clip in ORIGINS:
            place = Place(*ORIGINS[clip])
        if place.path.suffix.lower() == ".animsm":
            self.files.setdefault(place.path, WatchedFile(place.path))
            with warnings_taken():
                found = files_beside(place.path.parent, [place.name])
            place = next((Place(path.resolve(), c.name) for path, c in found.values()), place)
        if place.path not in self.files:
            if place.path.suffix.lower() in REWRITTEN:
                self._open(place.path)
            else:  # it would be read again for nothing
                self.files[place.path] = WatchedFile(place.path)
                self.kept[place.path] = NOT_WRITTEN
        return place

    def _saved_clips(self, bundle: Bundle) -> dict[str, Clip]:
        """Each clip as its file or its copy has it, and the clips that only a copy has."""
        folders = dict.fromkeys(path.parent for path in self.files)
        found = dict(item for folder in folders for item in copies.copies_in(folder).items())
        for place in found:
            if place.path == self.path and place not in self.places.values():
                self.places.setdefault(place.name, place)
        clips = {}
        for name, place in list(self.places.items()):
            if place in found and (copy := self._open_copy(place, found[place])):
                [clip] = copy.bundle.clips.values()
                if name in bundle.clips and copy.path.suffix.lower() == ".anim":
                    clip = clip.replace(**{s: getattr(bundle.clips[name], s) for s in _SETTINGS})
                clips[name] = clip
            elif name not in bundle.clips:
                del self.places[name]
            elif file := self.rewritten(place.path):
                clips[name] = file.bundle.clips[place.name]
        return clips

    def _open_copy(self, place: Place, path: Path) -> ClipFile | None:
        if place not in self.copies:
            try:
                copy = ClipFile(path, copies.note_for(place))
                if len(copy.bundle.clips) != 1:
                    raise FormatError(f"{path}: it no longer has just one clip")
            except FormatError as error:
                self.notices.append(f'The saved edits of "{place.name}" are left out: {error}')
                return None
            self.copies[place] = copy
        return self.copies[place]


def _skeleton_in(file: str) -> Skeleton:
    skeleton = load_cached(file, Path(), {}).skeleton
    if skeleton is None:
        raise FormatError(f"{file} has no skeleton")
    return skeleton

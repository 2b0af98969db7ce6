"""What the editor has open: clips, their editors, and the saving of them."""

import contextlib
import os
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from animkit._base.errors import AnimKitError, ArgumentError, StateError
from animkit._base.log import some_of
from animkit._base.native import known
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.editor import ClipEditor
from animkit.formats.files import StrPath, relative_path
from animkit.runtime.nodes import Node
from animkit.scenario import Scenario
from animkit.studio import copies
from animkit.studio.contents import Contents
from animkit.studio.copies import Place
from animkit.studio.storage import ChangedOnDiskError, ClipFile

AUTO_SAVE_DELAY = 1.5  # seconds without an edit
_MAX_NAME = 200  # characters


class Document:
    """A clip, a model, a scenario, or a file that is yet to be made.

    ``skeleton`` is a file to take the skeleton from instead. ``options`` are ``rig`` and ``root``,
    as for ``load``. Its others change the keys, which could then not be saved where they were.
    """

    def __init__(self, path: StrPath, skeleton: str | None = None, **options: str) -> None:
        self.path = Path(os.path.realpath(path))
        if self.path.suffix.lower() == ".toml":  # its paths start from the folder of a link to it
            self.path = Path(os.path.realpath(Path(path).parent)) / Path(path).name
        self.auto_save = True
        self.loads = 0
        self._skeleton_file, self._options = skeleton, options
        self._revision = 0
        self.reload()

    def reload(self) -> None:
        """Reads the files again, and drops the editors with their unsaved edits."""
        self._contents = contents = Contents(self.path, self._skeleton_file, self._options)
        self._names: dict[Place, str] = {}  # a scenario may have several ids for one clip
        for name, place in contents.places.items():
            self._names.setdefault(place, name)
        self._saved: dict[str, Clip | None] = {
            name: contents.bundle.clips[name] for name in self._names.values()
        }
        self._editors: dict[str, ClipEditor] = {}
        self._error: str | None = None
        self._drafts: list[object] = []
        self._edited_at: float | None = None  # None once auto-save has had its turn
        self._bundle: Bundle | None = None
        self._revision += 1
        self.loads += 1

    # What it holds

    @property
    def scenario(self) -> Scenario | None:
        return self._contents.scenario

    @property
    def skeleton(self) -> Skeleton | None:
        return self._contents.bundle.skeleton

    @property
    def sheet(self) -> SpriteSheet | None:
        return self._contents.bundle.sheet

    @property
    def names(self) -> list[str]:
        """Of its clips."""
        return list(self._saved)

    def clip(self, name: str) -> Clip:
        """With its edits."""
        if known("clip", name, self._saved) in self._editors:
            return self._editors[name].clip
        return self._contents.bundle.clips[name]

    def editor(self, name: str, node: Node | None = None) -> ClipEditor:
        """The clip's one editor. The first call gives it its node."""
        if known("clip", name, self._saved) not in self._editors:
            self._notice_edits()
            self._editors[name] = editor = ClipEditor(self.clip(name), node)
            self._drafts.append(editor._draft)
        return self._editors[name]

    def add_clip(self, name: str) -> None:
        """An empty one, a second long."""
        if not isinstance(name, str) or not 0 < len(name.strip()) <= len(name) <= _MAX_NAME:
            raise ArgumentError(f"a clip's name must have 1 to {_MAX_NAME} characters")
        contents, place = self._contents, Place(self.path, name)
        if name in contents.bundle.motions or place in self._names:
            raise ArgumentError(f'there is already a clip or a graph "{name}"')
        contents.bundle = contents.bundle._with_clips({name: Clip(name, {}, length=1)})
        contents.places[name], self._names[place], self._saved[name] = place, name, None
        self._count_edit()

    def scan(self) -> None:
        """Adds the .anim files nearby that it lacks, until the next reload."""
        contents, before = self._contents, set(self._contents.places)
        contents.scan()
        if before == set(contents.places):
            raise StateError(f"there are no other .anim files in or right below {self.path.parent}")
        for name, place in contents.places.items():
            if name not in before:
                self._names[place], self._saved[name] = name, contents.bundle.clips[name]
        self._count_edit()

    def bundle(self) -> Bundle:
        """With the edited clips, and graphs that play them."""
        self._notice_edits()
        if self._bundle is None:
            places = self._contents.places.items()
            clips = {name: self.clip(self._names[place]) for name, place in places}
            self._bundle = self._contents.bundle._with_clips(clips)
        return self._bundle

    @property
    def revision(self) -> int:
        """It grows whenever a clip has changed."""
        self._notice_edits()
        return self._revision

    def _notice_edits(self) -> None:
        drafts: list[object] = [editor._draft for editor in self._editors.values()]
        if drafts != self._drafts:
            self._drafts = drafts
            self._count_edit()

    def _count_edit(self) -> None:
        self._revision += 1
        self._edited_at, self._bundle = time.monotonic(), None

    # Saving

    @property
    def unsaved(self) -> list[str]:
        """The names of the clips that differ from what was last read or saved."""
        return [
            name
            for name, saved in self._saved.items()
            if saved is None or (name in self._editors and self._editors[name].dirty)
        ]

    @property
    def dirty(self) -> bool:
        return bool(self.unsaved)

    @property
    def changed_on_disk(self) -> list[Path]:
        """The files that another program has changed or removed."""
        files = [*self._contents.files.values(), *self._contents.copies.values()]
        return list(dict.fromkeys(file.path for file in files if file.has_changed()))

    def save(self, *, overwrite: bool = False) -> None:
        """Saves every clip that it can, then raises for the first file that it could not.

        That is a ChangedOnDiskError if another program has changed the file, unless ``overwrite``.
        """
        contents = self._contents
        errors: list[AnimKitError] = []
        by_file: dict[ClipFile | Place, list[str]] = defaultdict(list)
        for name in self.unsaved:
            by_file[self._file_of(name) or contents.places[name]].append(name)
        for target, names in by_file.items():
            try:
                self._save(target, names, overwrite)
            except AnimKitError as error:
                errors.append(error)
        errors.sort(key=lambda error: not isinstance(error, ChangedOnDiskError))
        self._error = "; ".join(map(str, errors)) or None
        if errors:
            raise errors[0]

    def _file_of(self, name: str) -> ClipFile | None:
        """None if it needs a copy, and has none yet."""
        contents = self._contents
        place = contents.places[name]
        if place in contents.copies:
            return contents.copies[place]
        file = contents.rewritten(place.path)
        if file is None or place.name in file.bundle.clips or not file.holds_one_clip:
            return file
        first = next(other for other in self._names if other.path == place.path)
        return file if not file.bundle.clips and place == first else None

    def _save(self, target: ClipFile | Place, names: list[str], overwrite: bool) -> None:
        clips = {name: self.clip(name) for name in names}
        file = target if isinstance(target, ClipFile) else self._new_copy(names[0], overwrite)
        places = self._contents.places
        file.save({places[name].name: clip for name, clip in clips.items()}, overwrite=overwrite)
        if isinstance(target, Place):
            self._contents.copies[target] = file
        for name, clip in clips.items():
            self._saved[name] = clip
            if name in self._editors:
                self._editors[name]._saved = clip

    def _new_copy(self, name: str, overwrite: bool) -> ClipFile:
        place = self._contents.places[name]
        path = copies.copies_in(place.path.parent).get(place)
        if path is not None and not overwrite:  # another editor's, or one that could not be read
            raise ChangedOnDiskError(
                f'{path.name} has other edits of "{place.name}"; overwrite it, or reload it'
            )
        path = path or self._free_path(name, copies.suffix_for(self.clip(name)))
        return ClipFile(path, copies.note_for(place), new=True)

    def _free_path(self, name: str, suffix: str) -> Path:
        place = self._contents.places[name]
        file = self._contents.files[place.path]
        is_alone = isinstance(file, ClipFile) and list(file.bundle.clips) == [place.name]
        return copies.free_path(place, suffix, is_only_clip=is_alone)

    def tick(self, now: float | None = None) -> None:
        """Auto-saves once the edits have paused. ``now`` is on ``time.monotonic``'s clock."""
        self._notice_edits()
        now = time.monotonic() if now is None else now
        if self._edited_at is not None and now - self._edited_at >= AUTO_SAVE_DELAY:
            self.auto_save_now()

    def auto_save_now(self) -> None:
        """If it is on. A failure is left in ``status``, and tried again after the next edit."""
        if self.auto_save:
            self._edited_at = None
            with contextlib.suppress(AnimKitError):
                self.save()

    def status(self) -> dict[str, Any]:
        """For the page, as JSON's types."""
        unsaved = self.unsaved
        return {
            "file": self.path.name,
            "unsaved": unsaved,
            "auto_save": self.auto_save,
            "changed_on_disk": [path.name for path in self.changed_on_disk],
            "saves_to": {name: self.saves_to(name).name for name in self._saved},
            "notices": self.notices,
            "error": self._error if unsaved else None,
        }

    def saves_to(self, name: str) -> Path:
        """Until a copy is first saved, this is the name that it will most likely get."""
        if (file := self._file_of(name)) is not None:
            return file.path
        return self._free_path(name, copies.likely_suffix(self.clip(name)))

    @property
    def notices(self) -> list[str]:
        """Where copies are, and what the last saves had to leave out."""
        contents = self._contents
        notices = list(contents.notices)
        by_source: dict[Path, list[str]] = defaultdict(list)
        for place, copy in contents.copies.items():
            by_source[place.path].append(copy.path.name)
        for source, names in by_source.items():
            reason = contents.kept.get(source, "it holds one clip")
            notices.append(
                f"Edits are saved in {some_of(names, 3)}, and not in {source.name}: {reason}"
            )
        if self.scenario is not None and contents.copies:
            place, copy = next(iter(contents.copies.items()))
            id = f"{relative_path(copy.path, self.path.parent)}#{place.name}"
            notices.append(f'A run of the scenario plays a copy only by its own id, as "{id}"')
        return notices + self.lost

    @property
    def lost(self) -> list[str]:
        """What the last saves had to leave out or change."""
        files = *self._contents.files.values(), *self._contents.copies.values()
        return [each for file in files if isinstance(file, ClipFile) for each in file.lost]

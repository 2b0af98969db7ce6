"""Finds the files that a component or a scene names, and keeps it inside its project."""

import os
from pathlib import Path, PureWindowsPath

from animkit._base.errors import FormatError
from animkit.assets.clip import Clip
from animkit.assets.skeleton import Skeleton
from animkit.formats.files import StrPath, path_in, root_folder
from animkit.formats.loader import load
from animkit.formats.ron import Value

MARKER = "project.toml"


class Project:
    """Without a ``root`` or a project.toml above the file, the file's folder is the project.

    A path starts at the root, as in the engine, or else at the file's folder.
    """

    def __init__(self, file: StrPath, root: StrPath | None, *, folder_first: bool) -> None:
        folder = Path(file).parent.resolve()
        marked = (f for f in (folder, *folder.parents) if os.path.isfile(f / MARKER))  # noqa: PTH113
        self._root = next(marked, None) if root is None else root_folder(root)
        starts = folder, self._root or folder
        self._starts = starts if folder_first else starts[::-1]
        self._clips: dict[Path, Clip] = {}
        self._skeletons: dict[Path, Skeleton | None] = {}

    def file(self, value: Value) -> Path:
        written = value.string().replace("\\", "/")
        is_relative = "\0" not in written and not PureWindowsPath(written).anchor
        starts = self._starts if is_relative else ()
        paths = [Path(os.path.realpath(path_in(start, written))) for start in starts]
        inside = [path for path in paths if any(map(path.is_relative_to, starts))]
        if not inside:
            fence = f"the project, {self._root}" if self._root else "the file's folder"
            raise value.error(f"{written!r:.200} leads outside {fence}, so it is not opened")
        # If none exists, the error is about the one whose folder does.
        path = max(inside, key=lambda p: (os.path.exists(p), os.path.exists(p.parent)))  # noqa: PTH110
        if self._root is None and not os.path.exists(path.parent):  # noqa: PTH110
            raise value.error(
                f"{path}: no such file; for paths from a project's root, that needs a {MARKER}"
            )
        return path

    def clip(self, value: Value) -> Clip:
        path = self.file(value)
        if path not in self._clips:
            with value.blamed():
                clips = list(load(path, root=self._root).clips.values())
                if len(clips) != 1:
                    problem = f"a slot needs a file of one clip, and this has {len(clips)}"
                    raise FormatError(f"{path}: {problem}")
            self._clips[path] = clips[0]
        return self._clips[path]

    def skeleton(self, value: Value) -> Skeleton | None:
        """The engine makes an entity of every node, so a clip may key any."""
        path = self.file(value)
        if path not in self._skeletons:
            with value.blamed():
                self._skeletons[path] = load(path, all_nodes=True, root=self._root).skeleton
        return self._skeletons[path]

"""Which file a clip or a skeleton came from, so that a scenario can name it."""

import weakref
from pathlib import Path

from animkit.bundle import Bundle
from animkit.clip import Clip
from animkit.skeleton import Skeleton

# The file, and a clip's name in it.
ORIGINS: weakref.WeakKeyDictionary[Clip | Skeleton, tuple[Path, str]] = weakref.WeakKeyDictionary()


def remember(bundle: Bundle, path: Path) -> None:
    if bundle.skeleton is not None:
        ORIGINS[bundle.skeleton] = path, ""
    ORIGINS.update((clip, (path, name)) for name, clip in bundle.clips.items())

"""Every clip of a bundle as a file of its own in one folder."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from animkit._base.errors import AnimKitError, ArgumentError
from animkit.assets.bundle import Bundle
from animkit.formats.exporting import warn_of_lost_bank
from animkit.formats.files import check_writable, path_in, write_file

_MAX_STEM = 60  # characters, of up to four bytes each
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


def extract(
    bundle: Bundle,
    folder: Path,
    suffix: str,
    to_bytes: Callable[[Bundle], bytes],
    failures: list[str] | None = None,
) -> list[Path]:
    """The files written.

    A clip that cannot be saved stops this before any is, or else is named in ``failures``.
    """
    if not bundle.clips:
        raise ArgumentError("there are no clips to extract")
    taken: set[str] = set()
    files, written = {}, []
    for name, clip in bundle.clips.items():
        path = path_in(folder, f"{_stem(name, taken)}{suffix}")
        with _noting(failures, path):
            files[path] = to_bytes(Bundle(bundle.skeleton, {name: clip}))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ArgumentError(f"{folder}: cannot be made a folder: {error.strerror}") from None
    if failures is None:
        for path in files:
            check_writable(path)
    for path, contents in files.items():
        with _noting(failures, path):
            write_file(path, contents)
            written.append(path)
    warn_of_lost_bank(bundle, folder)
    return written


@contextmanager
def _noting(failures: list[str] | None, path: Path) -> Iterator[None]:
    try:
        yield
    except AnimKitError as error:
        if failures is None:
            raise
        failures.append(str(error) if str(path) in str(error) else f"{path}: {error}")


def _stem(name: str, taken: set[str]) -> str:
    """A name that any file system takes, and that differs from the others by more than case."""
    safe = re.sub(r"[^\w -]", "_", name)[:_MAX_STEM].strip() or "clip"
    stem, count = safe, 1
    while stem.casefold() in taken or _WINDOWS_DEVICE.fullmatch(stem):
        count += 1
        stem = f"{safe}_{count}"
    taken.add(stem.casefold())
    return stem

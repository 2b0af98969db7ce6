"""Opens users' files, and turns whatever the system refuses into a FormatError."""

import contextlib
import os
import secrets
import shutil
import stat
import sys
from pathlib import Path
from typing import Self

from animkit._base.errors import ArgumentError, FormatError, MissingFileError, nearest_name

StrPath = str | os.PathLike[str]

_HEAD_BYTES = 4096
_ERROR_INVALID_NAME = 123  # of Windows, for a name that holds "?", say


class InputFile:
    """An open file that is read by ranges, so that parts nobody needs cost nothing."""

    def __init__(self, path: StrPath) -> None:
        self.path = _as_path(path)
        try:
            status = self.path.stat()
            if not stat.S_ISREG(status.st_mode):  # opening a pipe could wait for ever
                kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
                raise self.error(f"this is {kind}, not a file")
            self._stream = self.path.open("rb")
        except OSError as error:
            if _is_missing(error):
                problem = f"no such file{_suggestion(self.path)}"
                raise MissingFileError(f"{self.path}: {problem}") from None
            raise self.error(f"cannot be opened: {error.strerror}") from None
        except ValueError:
            raise FormatError(f"{str(self.path)!r} is not a valid path") from None
        self.size = status.st_size
        self.stamp = status.st_size, status.st_mtime_ns  # which a change to the file changes

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stream.close()

    def error(self, problem: str) -> FormatError:
        return FormatError(f"{self.path}: {problem}")

    def head(self) -> bytes:
        """Enough of its start to tell its format by."""
        return self.read(0, min(self.size, _HEAD_BYTES))

    def read_all(self, limit: int) -> bytes:
        if self.size > limit:
            raise self.error(f"it has {self.size:,} bytes, and the limit is {limit:,}")
        return self.read(0, self.size)

    def read(self, offset: int, length: int) -> bytes:
        """Exactly these bytes."""
        try:
            self._stream.seek(offset)
            data = self._stream.read(length) if offset + length <= self.size else b""
        except OSError as error:
            raise self.error(f"byte {offset}: cannot be read: {error.strerror}") from None
        if len(data) != length:
            raise self.error(f"byte {offset}: the file ends within the next {length} bytes")
        return data


def _is_missing(error: OSError) -> bool:
    is_forbidden_name = getattr(error, "winerror", None) == _ERROR_INVALID_NAME
    return is_forbidden_name or isinstance(error, FileNotFoundError | NotADirectoryError)


def _as_path(path: StrPath) -> Path:
    try:
        return Path(path)
    except TypeError:
        raise ArgumentError(f"path must be a string or a Path, got {path!r:.80}") from None


def check_writable(path: StrPath, *suffixes: str) -> None:
    """With suffixes, its name must end in one, so that a slip replaces no other kind of file."""
    path = _as_path(path)
    if "\0" in str(path):
        raise ArgumentError(f"{str(path)!r} is not a valid path")
    if suffixes and path.suffix.lower() not in suffixes:
        wanted = f"one of {', '.join(suffixes)}" if len(suffixes) > 2 else " or ".join(suffixes)
        raise ArgumentError(f"{path}: the name must end in {wanted}")
    try:
        if not path.parent.is_dir():
            raise ArgumentError(f"{path}: there is no folder {path.parent}")
        mode = path.stat().st_mode
        if not stat.S_ISREG(mode):
            raise ArgumentError(f"{path}: cannot be written: it is a folder, a pipe or a device")
        if sys.platform == "win32" and not mode & stat.S_IWRITE:  # it cannot even be replaced
            raise ArgumentError(f"{path}: cannot be written: it is read-only")
    except FileNotFoundError:
        pass
    except OSError as error:
        raise ArgumentError(f"{path}: cannot be written: {error.strerror}") from None


def write_file(path: StrPath, contents: bytes) -> None:
    """Writes it whole or not at all. A file that is replaced keeps its mode."""
    check_writable(path)
    target = Path(path).resolve()  # so that a link is written through, not replaced
    temporary = target.with_name(f".animkit-{secrets.token_hex(8)}.tmp")
    replacing = os.path.exists(target)  # noqa: PTH110 - which never raises
    try:
        temporary.touch(0o600 if replacing else 0o666)  # the old file may be private
        temporary.write_bytes(contents)
        if replacing:
            with temporary.open("r+b") as file:  # or a power cut could lose old and new alike
                os.fsync(file.fileno())
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        is_held = sys.platform == "win32" and replacing and isinstance(error, PermissionError)
        hint = "; is it open in another program?" if is_held else ""
        raise ArgumentError(f"{path}: cannot be written: {error.strerror}{hint}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def list_folder(folder: StrPath) -> list[Path]:
    """In the same order on every system, though Windows compares paths without their case."""
    try:
        return sorted(Path(folder).iterdir(), key=lambda path: path.name)
    except (TypeError, ValueError):
        raise ArgumentError(f"expected the path of a folder, got {folder!r:.100}") from None
    except FileNotFoundError:
        raise MissingFileError(f"{folder}: no such folder") from None
    except OSError as error:
        raise FormatError(f"{folder}: cannot be listed: {error.strerror}") from None


def is_users_file(path: Path) -> bool:
    """Not a folder, nor the "._" file that macOS leaves beside each one on a foreign disk."""
    return not path.name.startswith("._") and not path.is_dir()


def path_in(folder: Path, name: str) -> Path:
    """The path for a name that was read from a file: as the locale spells it, or else as UTF-8."""
    as_utf8 = os.fsdecode(name.encode(errors="replace"))
    # Path.exists raises on a name that is too long.
    if sys.platform != "win32" and os.path.exists(folder / name):  # noqa: PTH110
        return folder / name
    return folder / as_utf8


def relative_path(path: StrPath, folder: StrPath) -> str:
    """The way there from the folder, with "/" on every system; or in full, to another drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()


def root_folder(root: StrPath) -> Path:
    """The ``root`` option, with its links followed."""
    if not isinstance(root, str | os.PathLike) or not os.path.isdir(root):  # noqa: PTH112
        shown = str(root) if isinstance(root, Path) else root
        raise ArgumentError(f"root must be a folder that exists, got {shown!r:.200}")
    return Path(root).resolve()


def referenced_path(folder: Path, name: str, root: Path | None) -> Path:
    """Where a reference from a file in ``folder`` leads, which must be in that or in ``root``."""
    path, fences = path_in(folder, name), [folder.resolve(), *([root] if root else [])]
    shares = {known.drive.lower() for known in (folder, *fences)}
    # Only to look at a path on another machine would make Windows log in to it.
    if not path.drive.startswith("\\") or path.drive.lower() in shares:
        # Unlike Path.resolve, this does not raise on a loop of links or an overlong name.
        path = Path(os.path.realpath(path))
        if any(map(path.is_relative_to, fences)):
            return path
    fence = f"the root, {root}" if root else "the file's folder"
    raise FormatError(
        f"{name!r:.200} leads outside {fence}; to allow that, give a folder that holds it as "
        "root= (--root on the command line)"
    )


def stem_of(path: Path) -> str:
    """Its name without the extension, read as UTF-8 if the locale could not spell it."""
    return path.stem.encode(errors="surrogateescape").decode(errors="replace")


def _suggestion(missing: Path) -> str:
    suffix = missing.suffix.lower()
    try:
        stems = {
            p.stem: p.name
            for p in sorted(missing.parent.iterdir())
            if p.suffix.lower() == suffix and p.name != missing.name
        }
    except OSError:
        return ""
    nearest = nearest_name(missing.stem, stems)
    return "" if nearest is None else f'; did you mean "{stems[nearest]}"?'

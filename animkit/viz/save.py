"""Writes a figure to a file, whole or not at all."""

import contextlib
import io
import logging
import secrets
import stat
import warnings
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from animkit.errors import ArgumentError
from animkit.formats.files import StrPath

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")

_log = logging.getLogger("animkit")


def check_picture_path(path: StrPath) -> None:
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise ArgumentError(f"{path}: a plot's name must end in one of {', '.join(SUFFIXES)}")
    try:
        if not path.parent.is_dir():
            raise ArgumentError(f"{path}: there is no folder {path.parent}")
        if not stat.S_ISREG(path.stat().st_mode):
            raise ArgumentError(f"{path}: cannot be written: it is a folder, a pipe or a device")
    except FileNotFoundError:
        pass
    except OSError as error:
        raise ArgumentError(f"{path}: cannot be written: {error.strerror}") from None


def save_figure(figure: Figure, path: StrPath) -> None:
    """The file's extension chooses the format."""
    check_picture_path(path)
    picture = _render(figure, Path(path).suffix[1:].lower())
    target = Path(path).resolve()  # so that a link is written through, not replaced
    temporary = target.with_name(f".animkit-{secrets.token_hex(8)}.tmp")
    try:
        temporary.write_bytes(picture)
        temporary.replace(target)
    except OSError as error:
        raise ArgumentError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


def _render(figure: Figure, kind: str) -> bytes:
    picture = io.BytesIO()
    # SVG keeps names as text, so that the viewer's fonts draw them.
    with (
        warnings.catch_warnings(record=True) as caught,
        matplotlib.rc_context({"svg.fonttype": "none"}),
    ):
        warnings.filterwarnings("always", "Glyph .* missing")
        figure.savefig(picture, format=kind)
    others = [warning for warning in caught if "Glyph" not in str(warning.message)]
    if len(others) < len(caught) and kind != "svg":
        _log.warning("the plot's font lacks some characters of the names; an .svg plot shows them")
    for warning in others:
        warnings.warn(warning.message, stacklevel=3)
    return picture.getvalue()

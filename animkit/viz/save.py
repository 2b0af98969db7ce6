"""Writes a figure to a file, whole or not at all."""

import io
import logging
import warnings
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from animkit.errors import ArgumentError
from animkit.formats.files import StrPath, check_writable, write_file

SUFFIXES = (".png", ".svg", ".pdf", ".jpg", ".jpeg", ".webp")

_log = logging.getLogger("animkit")


def check_picture_path(path: StrPath) -> None:
    path = Path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise ArgumentError(f"{path}: a plot's name must end in one of {', '.join(SUFFIXES)}")
    check_writable(path)


def save_figure(figure: Figure, path: StrPath) -> None:
    """The file's extension chooses the format."""
    check_picture_path(path)
    write_file(path, _render(figure, Path(path).suffix[1:].lower()))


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

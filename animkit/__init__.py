"""A deterministic character-animation runtime, and the harness around it."""

from animkit._native import decode as _decode
from animkit._native import lib as _lib
from animkit.errors import (
    AnimKitError,
    ArgumentError,
    DestroyedError,
    FormatError,
    LimitError,
    OutOfMemoryError,
    StateError,
    UnknownNameError,
)
from animkit.formats.files import MissingFileError

__version__ = _decode(_lib.ak_version())

__all__ = [
    "AnimKitError",
    "ArgumentError",
    "DestroyedError",
    "FormatError",
    "LimitError",
    "MissingFileError",
    "OutOfMemoryError",
    "StateError",
    "UnknownNameError",
]

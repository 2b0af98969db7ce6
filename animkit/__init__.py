"""A deterministic character-animation runtime, and the harness around it."""

from animkit._native import decode as _decode
from animkit._native import lib as _lib
from animkit.bundle import Bundle
from animkit.clip import Clip, Keys, Marker, Priority
from animkit.easing import ease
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
from animkit.formats.loader import load
from animkit.mannequin import builtin
from animkit.sampling import sample, simd
from animkit.skeleton import Skeleton

__version__ = _decode(_lib.ak_version())

__all__ = [
    "AnimKitError",
    "ArgumentError",
    "Bundle",
    "Clip",
    "DestroyedError",
    "FormatError",
    "Keys",
    "LimitError",
    "Marker",
    "MissingFileError",
    "OutOfMemoryError",
    "Priority",
    "Skeleton",
    "StateError",
    "UnknownNameError",
    "builtin",
    "ease",
    "load",
    "sample",
    "simd",
]

"""Renzora's .anim files: one clip, as RON."""

from animkit.formats.anim.reader import read
from animkit.formats.anim.writer import to_bytes

__all__ = ["read", "to_bytes"]

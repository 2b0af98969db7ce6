"""Renzora's .anim files: one clip, as RON."""

import re

from animkit.formats.anim.reader import read
from animkit.formats.anim.writer import to_bytes
from animkit.formats.text import peek_text

__all__ = ["is_anim", "read", "to_bytes"]

# A comment may be longer than the head, and no other format begins with one like these.
_START = re.compile(r"\s*+(?:/[/*]|#!\[|AnimClip\b|\w*+\s*+\(\s*+(?:/[/*]|\w+\s*:)|\()")


def is_anim(head: bytes) -> bool:
    return _START.match(peek_text(head)) is not None

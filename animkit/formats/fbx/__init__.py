"""Reads FBX, binary or ASCII, through ufbx. Only ``reader`` imports that, in another process."""

import re

from animkit.formats.conversion import Measured
from animkit.formats.fbx.structure import MAGIC
from animkit.formats.files import InputFile
from animkit.formats.isolation import read_isolated
from animkit.formats.options import LoadOptions
from animkit.formats.text import peek_text

_ASCII = re.compile(r"\A\s*; *FBX \d|^[ \t]*FBXHeaderExtension[ \t]*:", re.MULTILINE)


def is_fbx(head: bytes) -> bool:
    return head.startswith(MAGIC) or bool(_ASCII.search(peek_text(head).replace("\r", "\n")))


def read(file: InputFile, options: LoadOptions) -> Measured:
    return read_isolated("fbx", "ufbx", file, options)

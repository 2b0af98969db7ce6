"""Reads USD skeletons through OpenUSD, which is only imported in another process."""

from animkit.formats.conversion import Measured
from animkit.formats.files import InputFile
from animkit.formats.isolation import read_isolated
from animkit.formats.options import LoadOptions
from animkit.formats.text import peek_text

CRATE_MAGIC = b"PXR-USDC"
ZIP_MAGIC = b"PK\x03\x04"


def is_usd(head: bytes) -> bool:
    if head.startswith(ZIP_MAGIC):  # a package begins with its root layer
        first_name = head[30 : 30 + int.from_bytes(head[26:28], "little")]
        return first_name.lower().endswith((b".usd", b".usda", b".usdc"))
    return head.startswith(CRATE_MAGIC) or peek_text(head).lstrip().startswith("#usda")


def read(file: InputFile, options: LoadOptions) -> Measured:
    return read_isolated("usd", "pxr", file, options)

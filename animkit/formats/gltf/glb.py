"""The GLB container: a header, a chunk of JSON, and perhaps a chunk of binary data."""

import struct

from animkit.formats.files import InputFile
from animkit.formats.gltf.buffers import Buffer
from animkit.formats.text import read_text_range

MAGIC = b"glTF"

_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")


def split(file: InputFile) -> tuple[str, Buffer | None]:
    """The JSON text, and the binary chunk, which stays unread."""
    _, version, end = _HEADER.unpack(file.read(0, _HEADER.size))
    if version != 2:
        raise file.error(f"byte 4: this is GLB version {version}; export it as glTF 2.0")
    if end > file.size:
        raise file.error(f"byte {file.size}: the file is cut short; it declares {end} bytes")

    kind, json_start, json_size = _chunk(file, _HEADER.size, end)
    if kind != b"JSON":
        raise file.error(f"byte {_HEADER.size}: the first chunk must be JSON, not {kind!r}")
    text = read_text_range(file, json_start, json_size)

    if json_start + json_size + _CHUNK_HEADER.size > end:
        return text, None
    kind, start, size = _chunk(file, json_start + json_size, end)
    if kind != b"BIN\0":
        return text, None
    return text, Buffer(size, lambda offset, length: file.read(start + offset, length))


def _chunk(file: InputFile, offset: int, end: int) -> tuple[bytes, int, int]:
    """The type of the chunk at this offset, and the start and size of its data."""
    size, kind = _CHUNK_HEADER.unpack(file.read(offset, _CHUNK_HEADER.size))
    start = offset + _CHUNK_HEADER.size
    if start + size > end:
        raise file.error(f"byte {offset}: a chunk of {size} bytes runs past the end at byte {end}")
    return kind, start, size

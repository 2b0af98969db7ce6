"""Finds where a file is broken, because ufbx only says that it is."""

import bisect
import re
import struct
import zlib
from collections.abc import Callable

MAGIC = b"Kaydara FBX Binary"
BAD_RECORD = "has a bad value, or makes a node its own ancestor"

_HEADER_BYTES = 27
_SCALAR_BYTES = {"B": 1, "C": 1, "Z": 1, "Y": 2, "I": 4, "F": 4, "L": 8, "D": 8}
_ITEM_BYTES = {"b": 1, "c": 1, "i": 4, "f": 4, "l": 8, "d": 8}
_MOST_DEFLATE_RATIO = 1032
_BRACES = re.compile(r'"[^"\n]*"|;.*|[{}]')
_NOT_A_TOKEN = re.compile(r'"[^"\n]*"|;.*|([^-+*.,:|#(){}\w\s])', re.ASCII)


def unbalanced_brace(text: str) -> str | None:
    """ufbx takes a text that is cut short for a whole one, and would lose its last clips."""
    opened = []
    for match in _BRACES.finditer(text):
        if match[0] == "{":
            opened.append(match.start())
        elif match[0] == "}":
            if not opened:
                return f"{_line(text, match.start())}: this }} closes nothing"
            opened.pop()
    return f"{_line(text, opened[-1])}: this {{ is never closed" if opened else None


def text_fault(text: str, is_refused: Callable[[str], bool]) -> str:
    """A stray character, or else the first record that the text is refused with."""
    for match in _NOT_A_TOKEN.finditer(text):
        if match[1]:
            return f"{_line(text, match.start())}: unexpected {match[1]!r}"
    cuts, depth = [(0, 0)], 0  # the ends of lines that are in no object, only in a section
    for line in re.finditer(r".*\n?", text):
        tokens = _BRACES.findall(line[0])
        depth += tokens.count("{") - tokens.count("}")
        if depth <= 1:
            cuts.append((line.end(), depth))
    first = bisect.bisect(cuts, False, lo=1, key=lambda c: is_refused(text[: c[0]] + "}\n" * c[1]))
    return f"{_line(text, cuts[first - 1][0])}: this record {BAD_RECORD}"


def _line(text: str, offset: int) -> str:
    number = text.count("\n", 0, offset) + 1
    return f"line {number}"


def binary_fault(data: bytes) -> str | None:
    """The first record whose sizes or arrays are wrong."""
    at = 0
    try:
        order = ">" if data[22] else "<"
        (version,) = struct.unpack_from(f"{order}I", data, 23)
        header = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
        at, depth = _HEADER_BYTES, 0
        while depth >= 0:
            end, count, size, name_size = header.unpack_from(data, at)
            if end == 0:  # closes a list of records
                at, depth = at + header.size, depth - 1
                continue
            start = at + header.size + name_size
            if not start + size <= end <= len(data):
                return f"byte {at}: a record ends at byte {end}, in a file of {len(data)}"
            at = start
            for _ in range(count):
                at = _skip_value(data, at, order)
            if at != start + size:
                return f"byte {start}: values take {at - start} bytes, not the declared {size}"
            depth += at < end
    except (struct.error, IndexError):
        return f"byte {at}: the file ends within this record"
    except (ValueError, zlib.error) as error:
        return f"byte {at}: {error}"
    return None


def _skip_value(data: bytes, at: int, order: str) -> int:
    kind = chr(data[at])
    if kind in _SCALAR_BYTES:
        return at + 1 + _SCALAR_BYTES[kind]
    if kind in "SR":
        return at + 5 + int(struct.unpack_from(f"{order}I", data, at + 1)[0])
    if kind not in _ITEM_BYTES:
        raise ValueError(f"unknown type of value {kind!r}")
    count, deflated, stored = struct.unpack_from(f"{order}III", data, at + 1)
    size, body = count * _ITEM_BYTES[kind], data[at + 13 : at + 13 + stored]
    if deflated == 1 and size <= len(body) * _MOST_DEFLATE_RATIO:
        body = zlib.decompressobj().decompress(body, size + 1)
    if len(body) != size or deflated > 1:
        raise ValueError(f"an array does not hold the {count} items that it declares")
    return at + 13 + int(stored)

"""Writes .akb files from docs/akb.md alone, valid or not."""

import struct
import zlib


def u32(*numbers):
    return struct.pack(f"<{len(numbers)}I", *(number % 2**32 for number in numbers))


def f32(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers)


def times(*flicks):
    return struct.pack(f"<{len(flicks)}q", *flicks)


def text(value):
    encoded = value.encode() if isinstance(value, str) else value
    return struct.pack("<H", len(encoded)) + encoded + b"\0"


def with_checksum(content):
    return content[:12] + u32(zlib.crc32(content[16:])) + content[16:]


def file(*chunks, version=1, flags=0):
    body = b"".join(chunks)
    return with_checksum(b"\x89AKB\r\n\x1a\n" + u32(version, 0, 24 + len(body), flags) + body)


def chunk(tag, body, version=1, flags=0):
    return tag + u32(version, flags, len(body)) + body


def skeleton(names=("Root",), parents=(-1,), offsets=()):
    count = len(names)
    rest = f32(1, 2, 3) * count + f32(0, 0, 0, 1) * count + f32(4, 5, 6) * count
    head = u32(bool(offsets), count) + b"".join(map(text, names))
    return chunk(b"SKEL", head + u32(*parents) + rest + f32(*offsets))


def channel(at=(0, 1), values=(7, 8), tangents=(), easings=(), flags=0):
    head = text("Root") + text("glow") + u32(flags | bool(tangents), 1, len(at))
    curves = b"".join(struct.pack("<HHf", *easing) for easing in easings)
    return head + times(*at) + f32(*values, *tangents) + u32(len(easings)) + curves


def clip(*channels, name="A", flags=0, priority=2, length=1, markers=()):
    body = text(name) + text("Own") + u32(flags, priority) + times(length) + u32(len(markers))
    body += b"".join(times(time) + text(label) + text(value) for time, label, value in markers)
    return chunk(b"CLIP", body + u32(len(channels)) + b"".join(channels))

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


def f64(*numbers):
    return struct.pack(f"<{len(numbers)}d", *numbers)


def listed(items):
    return u32(len(items)) + b"".join(items)


def parameter(name="x", kind=0, value=0):
    return text(name) + u32(kind) + f64(value)


def clip_node(index=0):
    return u32(0, 0, index)


def blend_node(kind, children, parameters=(0, 0), name=None):
    head = u32(0) if name is None else u32(1) + text(name)
    return head + u32(kind, *parameters) + listed([u32(i) + f64(x, y) for i, x, y in children])


def state(name="S", motion=0, loop=0, speed=1, blends=(-1, -1), events=()):
    head = text(name) + u32(motion, loop) + f64(speed) + times(*blends)
    return head + listed([text(label) + times(at) + u32(frame) for label, at, frame in events])


def transition(sources=(), to=0, exit_time=-1, elapsed=0, fade=-1, conditions=()):
    head = u32(len(sources), *sources, to) + f64(exit_time) + times(elapsed, fade)
    return head + listed([u32(index, test) + f64(value) for index, test, value in conditions])


def graph(parameters=(), nodes=None, states=None, transitions=(), flags=0, initial=0, fade=-1):
    lists = parameters, nodes or [clip_node()], states or [state()], transitions
    head = text("G") + u32(flags, initial) + times(fade)
    return chunk(b"GRPH", head + b"".join(map(listed, lists)))


def layer(rest=b"", name="L", flags=0, mode=0, space=0, weight=1):
    return chunk(b"LAYR", text(name) + u32(flags, mode, space) + f64(weight) + rest)


def animation(name="Walk", id="A", **options):
    given = b"".join(text(option) + value for option, value in options.items())
    return chunk(b"ANIM", text(name) + text(id) + given)

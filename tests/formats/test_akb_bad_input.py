import math
import random

import pytest
from formats import damage
from formats.akb_by_hand import (
    animation,
    channel,
    chunk,
    clip,
    f64,
    file,
    layer,
    skeleton,
    text,
    times,
    u32,
)
from formats.akb_by_hand import with_checksum as repaired
from formats.akb_samples import samples
from pose.test_library import Allocator, create

import animkit as ak
from animkit._base.native import decode, ffi, lib
from animkit.formats.akb import to_bytes

GOOD = to_bytes(samples()["everything"])
BODY = 24 + 16  # where the first chunk's body starts
CLIP_START = text("A") + text("A") + u32(0, 0) + times(0)
CHANNEL_START = CLIP_START + u32(0, 1) + text("") + text("glow") + u32(0)
GRAPH_START = text("G") + u32(0, 0) + times(0)

REFUSALS = {
    "byte 0: the signature is damaged": GOOD.replace(b"\r\n", b"\n"),
    "byte 8: the file has version 2": file(version=2),
    "byte 12: the checksum is wrong": GOOD[:-1] + b"\xff",
    f"byte 100: the file is cut short; it should have {len(GOOD)} bytes": GOOD[:100],
    f"byte {len(GOOD)}: the file should end here": GOOD + b"\n",
    "byte 20: reserved bits 0x4 are set in the file's flags": file(flags=4),
    'byte 24: version 1 of chunk "NEW." is unknown': file(chunk(b"NEW\x1b", b"")),
    'byte 24: version 4 of chunk "CLIP" is unknown': file(chunk(b"CLIP", b"", version=4)),
    'byte 24: version 0 of chunk "CLIP" is unknown': file(chunk(b"CLIP", b"", version=0)),
    "byte 32: reserved bits 0x2 are set in a chunk's flags": file(chunk(b"CLIP", b"", flags=2)),
    "byte 50: reserved bits 0x80000000 are set in a clip's": file(clip(flags=1 << 31)),
    "byte 88: reserved bits 0x80000000 are set in a channel's": file(clip(channel(flags=1 << 31))),
    'chunk "CLIP" has 1 bytes left over': file(chunk(b"CLIP", CLIP_START + u32(0, 0) + b"x")),
    "a second skeleton": file(skeleton(), skeleton()),
    'two clips are named "A"': file(clip(), clip()),
    f"byte {BODY}: a clip's name does not end where": file(clip(name="a\0b")),
    f"byte {BODY}: the parents form a cycle": file(skeleton("ab", [1, 0])),
    "at least one joint": file(skeleton([], [])),
    "the priority must be between": file(clip(priority=6)),
    "values must be finite": file(clip(channel(values=(0, math.nan)))),
    "times must not decrease": file(clip(channel(at=(1, 0)))),
    "an easing's curve must be between": file(clip(channel(easings=[(999, 0, 0)]))),
    "is after the end": file(clip(markers=[(2, "Late", "")])),
    f"byte {BODY}: reserved bits 0x2 are set in the kit's": file(chunk(b"KITS", u32(2))),
    "byte 44: reserved bits 0x8 are set in a layer's": file(layer(flags=8)),
    "mode must be between": file(layer(mode=4)),
    "a layer refers to clip 1, but 1 come before": file(clip(), layer(u32(1), flags=4, mode=2)),
    'two layers are named "L"': file(layer(), layer()),
    r'layers\["L"\]: its mask has the descendants of a list': file(layer(u32(0), flags=3)),
    'two animations are named "Walk"': file(animation(), animation()),
    'byte 51: the option "later" is unknown; .* newer': file(animation(later=u32(1))),
    'the option "speed" is out of order': file(animation(hold=u32(1), speed=f64(2))),
    "reserved bits 0x2 are set in hold": file(animation(hold=u32(2))),
    'animation "Walk": speed must be': file(animation(speed=f64(math.nan))),
    "too few for added_marker_ends": file(
        animation(added_markers=u32(1) + times(0) + text("M") + text(""), added_marker_ends=b"")
    ),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause(load, message):
    with pytest.raises(ak.FormatError, match=message):
        load(REFUSALS[message])


def test_an_unknown_name_in_a_file_is_a_format_error_in_c_too():
    glow = u32(1) + text("Nobody") + text("glow") + u32(0, 1) + f64(1)
    content, error = file(skeleton(), chunk(b"PROP", glow)), ffi.new("ak_error *")
    assert not lib.ak_bundle_load(content, len(content), ffi.NULL, error)
    assert 'unknown joint "Nobody"' in decode(error.message)
    assert error.status == lib.AK_ERROR_FORMAT


def test_text_is_refused_exactly_when_it_is_not_utf8():
    chance = random.Random(0)
    edges = b"a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc2\xe0\xed\xef\xf0\xf4\xf5\xf8\xff"
    for _ in range(4000):
        name = bytes([chance.choice(edges), *chance.choices(edges[:7], k=chance.randrange(4))])
        content = file(clip(name=name))
        bundle = lib.ak_bundle_load(content, len(content), ffi.NULL, ffi.NULL)
        assert bool(bundle) == (name.decode(errors="ignore").encode() == name), name
        lib.ak_bundle_release(bundle)


def test_optional_chunks_that_are_unknown_or_newer_are_skipped(load):
    unknown, newer = chunk(b"NOTE", b"hello", flags=1), chunk(b"SKEL", b"?", version=2, flags=1)
    bundle = load(file(unknown, newer, clip()))
    assert (bundle.skeleton, list(bundle.clips)) == (None, ["A"])


def test_no_file_loads_once_cut_short_or_changed(tmp_path):
    assert damage.cut_short(tmp_path / "a.akb", GOOD) == 0
    assert damage.change_bytes(tmp_path / "a.akb", GOOD) == 0


def test_damage_under_a_correct_checksum_loads_or_names_the_byte(tmp_path):
    def loads(content):
        content = repaired(content[:16] + u32(len(content)) + content[20:])
        return damage.loads_or_names_the_place(tmp_path / "a.akb", content, place=r"byte \d")

    chance = random.Random(3)
    places = chance.sample(range(24, len(GOOD)), 200)
    changed = [
        GOOD[:i] + bytes([GOOD[i] ^ chance.randrange(1, 256)]) + GOOD[i + 1 :] for i in places
    ]
    assert 20 < sum(map(loads, changed)) < 180  # a changed value is often still a value
    assert all(GOOD[size : size + 4] in (b"SKEL", b"CLIP") for size in places if loads(GOOD[:size]))


def test_damage_to_a_bank_loads_or_names_the_byte(tmp_path):
    good, chance, loaded = to_bytes(samples()["bank"]), random.Random(4), 0
    places = range(good.index(b"KITS"), len(good), 2)
    for i in places:
        content = repaired(good[:i] + bytes([good[i] ^ 1 << chance.randrange(8)]) + good[i + 1 :])
        loaded += damage.loads_or_names_the_place(
            tmp_path / "a.akb", content, place=r"byte \d|layers\["
        )
    assert 0 < loaded < len(places) / 2


def test_declared_sizes_are_refused_before_memory_is_spent(tmp_path):
    keys = bytes(12 * 65536)
    cases = {
        "joints is 4294967295; the limit is 65536": chunk(b"SKEL", u32(0, -1)),
        "joints is 65536, but only 0 bytes": chunk(b"SKEL", u32(0, 65536)),
        "markers is 65537; the limit": chunk(b"CLIP", CLIP_START + u32(65537)),
        "channels is 262145; the limit": chunk(b"CLIP", CLIP_START + u32(0, 262145)),
        "value is 65537; the limit": chunk(b"CLIP", CHANNEL_START + u32(65537) + keys),
        "keys is 268435456, but only": chunk(b"CLIP", CHANNEL_START + u32(1, 1 << 28) + keys),
        "too few for the values": chunk(b"CLIP", CHANNEL_START + u32(65536, 65536) + keys),
        "size is 2147483647, but only": b"CLIP" + u32(1, 0, 2**31 - 1),
        "parameters is 1048576, but only": chunk(b"GRPH", GRAPH_START + u32(1 << 20)),
        "nodes is 1048577; the limit": chunk(b"GRPH", GRAPH_START + u32(0, 1048577)),
        "the limit of 65536 clips": b"".join(clip(name=str(i)) for i in range(65537)),
        "names is 65536, but only": layer(u32(65536), flags=1),
        "names is 4294967295; the limit": animation(markers=u32(-1)),
        "the limit of 1024 layers": b"".join(layer(name=str(i)) for i in range(1025)),
        "the limit is 2147483647": b"",
    }
    paths = [tmp_path / f"{i}.akb" for i in range(len(cases))]
    for path, body in zip(paths, cases.values(), strict=True):
        path.write_bytes(file(body))
    with paths[-1].open("r+b") as sparse:
        sparse.truncate(2**31)
    for expected, message in zip(cases, damage.load_capped(*paths), strict=True):
        assert expected in message


@pytest.mark.parametrize("sample", ["everything", "graph", "roles and pages", "compressed", "bank"])
def test_each_allocation_may_fail_and_nothing_leaks(sample):
    content = to_bytes(samples()[sample])
    for grants in range(1000):
        memory, error = Allocator(grants), ffi.new("ak_error *")
        bundle = lib.ak_bundle_load(content, len(content), memory.c, error)
        lib.ak_bundle_release(bundle)
        assert memory.live == {}
        if bundle:
            break
        assert error.status == lib.AK_ERROR_MEMORY
    assert bundle
    assert grants > 30


def test_c_refuses_to_write_past_the_buffer_or_what_it_could_not_read():
    source, error = ak.Clip("A", {}), ffi.new("ak_error *")
    clips, name = ffi.new("ak_clip *[]", [source._c]), ffi.new("char[]", b"caf\xe9")
    names, out = ffi.new("char *[]", [name]), ffi.new("char[]", 30)
    for options, message in [({}, "and out has 30"), ({"clip_names": names}, "is not UTF-8")]:
        bundle = create("bundle", error, clips=clips, clip_count=1, **options)
        assert lib.ak_bundle_save(bundle, out, len(out), error) == 0
        assert message in decode(error.message)
        assert bytes(ffi.buffer(out)) == bytes(30)
        assert not lib.ak_bundle_find_clip(bundle, b"B", error)
        assert 'unknown clip "B"' in decode(error.message)
        lib.ak_bundle_release(bundle)

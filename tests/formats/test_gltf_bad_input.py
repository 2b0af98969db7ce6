import math
import re
import struct

import numpy as np
import pytest
from formats.damage import change_bytes, cut_short, load_capped, loads_or_names_the_place
from formats.gltf_writer import Gltf, everything, slide
from system import link

import animkit as ak

SAMPLER = "animations/0/samplers/0"
TARGET = "animations/0/channels/0/target"
SHEARED = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
BY_ROWS = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


def refused(message):
    return pytest.raises(ak.FormatError, match=r"model\.dat: " + re.escape(message))


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("asset", None, "top level: this is JSON but not glTF"),
        ("asset/version", "1.0", "asset.version: this is glTF '1.0'"),
        ("nodes", {}, "nodes: expected an array"),
        ("nodes/0/name", 7, "nodes[0].name: expected a string, got 7"),
        ("nodes/0/name", "a\0b", "nodes[0].name: 'a\\x00b' holds a zero byte"),
        ("nodes/0/children", [0], "nodes[0]: this node is its own ancestor"),
        ("nodes/0/children", [1], "nodes[0].children[0]: there is no nodes[1]"),
        ("nodes/0/scale", [1, 1], "nodes[0].scale: expected 3 numbers, got 2"),
        ("nodes/0/scale", [1, math.nan, 1], "nodes[0].scale[1]: expected a finite number"),
        ("nodes/0/rotation", [0, 0, 0, 0], "nodes[0].rotation: a quaternion of length 0"),
        ("nodes/0/matrix", SHEARED, "nodes[0].matrix: a sheared node"),
        ("nodes/0/matrix", BY_ROWS, "nodes[0].matrix: the bottom row"),
        ("skins", [{"joints": [-1]}], "skins[0].joints[0]: expected a whole number"),
        (f"{TARGET}/node", 3, "animations[0].channels[0].target.node: there is no nodes[3]"),
        (f"{TARGET}/path", "scal", "animations[0].channels[0].target.path: unknown value 'scal'"),
        (f"{TARGET}/path", "rotation", "animations[0].samplers[0].output: needs VEC4"),
        (f"{SAMPLER}/input", None, 'animations[0].samplers[0]: "input" is missing'),
        (f"{SAMPLER}/interpolation", "CUBICSPLINE", "animations[0].samplers[0].output: 2 cubic"),
        ("accessors/0/count", 0, "accessors[0].count: expected a whole number from 1"),
        ("accessors/1/byteOffset", 4, "accessors[1]: ends at byte 28 of bufferViews[1]"),
        ("accessors/1/componentType", 5130, "accessors[1].componentType: expected one of"),
        ("bufferViews/1/byteStride", 8, "bufferViews[1].byteStride: must be from 12"),
        ("bufferViews/1/byteLength", 99, "bufferViews[1]: ends at byte 107 of buffers[0]"),
        ("buffers", [{"uri": "data:;base64,a*b"}], "buffers[0].uri: invalid base64"),
    ],
)
def test_a_mistake_is_reported_with_its_place(load, place, value, message):
    with refused(message):
        load(slide().changed(place, value))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "byte 0: the file is empty"),
        (b"\x89PNG\r\n", "byte 0: not a format that animkit reads ("),
        (b"version 1\noid sha256:00\nsize 9\n", "byte 0: this is a Git LFS pointer"),
        (b'{\n "asset": }', "line 2, column 11: invalid JSON"),
        (b'{"a":' + b"[" * 200_000, "the JSON is nested too deeply"),
        (b'{"a":' + b"9" * 5000 + b"}", "the JSON holds a number with thousands of digits"),
        (b"glTF" + struct.pack("<II", 1, 12), "byte 4: this is GLB version 1"),
        (slide().glb()[:100], "byte 100: the file is cut short"),
        (slide().glb().replace(b"JSON", b"JUNK"), "byte 12: the first chunk must be JSON"),
        (slide().glb().replace(b"BIN\0", b"JUNK"), 'buffers[0]: has no "uri"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_gltf_says_what_it_is(load, content, message):
    with refused(message):
        load(content)


@pytest.mark.parametrize(
    ("times", "x", "message"),
    [
        ([1, 0], 0, "animations[0].samplers[0]: times must not decrease"),
        ([0, 1e30], 0, "animations[0].samplers[0]: a key's time"),
        ([-1e30, 0], 0, "animations[0].samplers[0]: a key's time"),
        ([0, math.nan], 0, "accessors[0]: element 1 holds NaN"),
        ([0, 1], math.inf, "accessors[1]: element 1 holds NaN or infinity"),
    ],
)
def test_unusable_keys_are_reported_with_their_place(load, times, x, message):
    with refused(message):
        load(Gltf({}).animation().channel(0, "scale", times, [[1, 1, 1], [x, 1, 1]]))


def test_a_cycle_is_reported_at_a_node_that_is_on_it(load):
    with pytest.raises(ak.FormatError, match=r"nodes\[[12]\]: this node is its own ancestor"):
        load(Gltf({}, {"children": [2]}, {"children": [1, 0]}))


def test_a_node_cannot_have_two_parents(load):
    with refused("nodes[1].children: nodes[2] is already a child of nodes[0]"):
        load(Gltf({"children": [2]}, {"children": [2]}, {}))


def test_a_sparse_index_must_be_inside_its_accessor(load):
    gltf = slide()
    gltf["accessors"][1]["sparse"] = gltf.sparse([2], [[0, 0, 0]])
    with refused("accessors[1].sparse.indices: replaces element 2 of only 2"):
        load(gltf)


def test_a_huge_count_is_refused_before_memory_is_spent(tmp_path):
    paths = {view: tmp_path / f"view_{view}.glb" for view in (0, None)}
    for view, path in paths.items():
        gltf = slide()
        gltf["accessors"][0] |= {"count": 400_000_000, "bufferView": view}
        path.write_bytes(gltf.glb())
    for message in load_capped(*paths.values()):
        assert ".glb: accessors[0]: " in message


def test_one_accessor_cannot_be_multiplied_without_limit(load):
    gltf = Gltf({})
    zeros = gltf.accessor([0], bufferView=None, count=1 << 20)
    gltf.animation().channel(0, "weights", [0], [0])
    gltf["animations"][0]["samplers"][0]["input"] = zeros
    gltf["nodes"] *= 40
    gltf["animations"][0]["channels"] = [
        {"sampler": 0, "target": {"node": node, "path": "weights"}} for node in range(40)
    ]
    with pytest.raises(ak.FormatError, match="the limit for a file of this size"):
        load(gltf)


@pytest.mark.parametrize(
    "uri", ["../keys.bin", "%2e%2e%2fkeys.bin", "..\\keys.bin", "link.bin", "{0}", "file://{0}"]
)
def test_a_buffer_outside_the_folder_is_refused_though_it_exists(tmp_path, uri):
    outside, folder = tmp_path / "keys.bin", tmp_path / "models"
    outside.write_bytes(slide().data)
    folder.mkdir()
    if uri == "link.bin":
        link(folder / uri, outside)
    (folder / "model.gltf").write_text(slide().text(uri.format(outside)))
    with pytest.raises(ak.FormatError, match=r"buffers\[0\]\.uri: .*(outside|not a relative path)"):
        ak.load(folder / "model.gltf")


def test_a_missing_buffer_is_a_fault_of_the_file_that_names_it(load, tmp_path):
    (tmp_path / "keys.bin").write_bytes(slide().data)
    with pytest.raises(ak.FormatError, match=r'uri: .*no such file.*"keys\.bin"') as caught:
        load(slide().text("kyes.bin"))
    assert not isinstance(caught.value, ak.MissingFileError)


def test_all_nodes_must_be_a_flag(load):
    with pytest.raises(ak.ArgumentError, match="all_nodes"):
        load(slide(), all_nodes="no")


@pytest.fixture(params=["glb", "json"])
def whole(request, load):
    content = everything().glb() if request.param == "glb" else everything().text().encode()
    assert len(load(content).clips) == 2
    return content


def test_a_file_cut_short_anywhere_is_refused(tmp_path, whole):
    assert cut_short(tmp_path / "model.dat", whole) == 0


def test_a_changed_byte_loads_or_is_refused_with_its_place(tmp_path, whole):
    assert 0 < change_bytes(tmp_path / "model.dat", whole, count=400) < 400


def places(value, prefix=""):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{prefix}{key}"
            yield from places(item, f"{prefix}{key}/")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "value",
    [None, True, -1, 1, 0.5, 1e-320, 3e38, 10**400, math.nan, "\ud800", "x", [], [[]], {}],
    ids=lambda value: ascii(value)[:8],
)
def test_any_value_anywhere_loads_or_is_refused_with_its_place(tmp_path, value):
    gltf = everything()
    copies = [gltf.changed(at, value).glb() for at in places(gltf)]
    assert False in {loads_or_names_the_place(tmp_path / "model.dat", copy) for copy in copies}


@pytest.mark.filterwarnings("error")
def test_any_bits_among_the_keys_load_or_are_refused_with_their_place(tmp_path):
    gltf = everything()
    clean = gltf.data
    for bits in (0, 0x7F800001, 0xFF800000, 0x7F7FFFFF, 0xFF7FFFFF, 1):
        for word in range(len(clean) // 4):
            words = np.frombuffer(clean, "<u4").copy()
            words[word] = bits
            gltf.data = words.tobytes()
            loads_or_names_the_place(tmp_path / "model.dat", gltf.glb())

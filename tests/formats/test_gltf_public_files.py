"""Public files, against world matrices that three.js computed."""

import json
from collections import Counter

import pytest
from formats.damage import assert_matches, read_expected

import animkit as ak

FILES = [
    "23_multi_prim_vertex_attribute.gltf",
    "AnimatedMorphCube.gltf",
    "Animation_NodeMisc_02.gltf",
    "Animation_SamplerType_01.gltf",
    "CesiumMan.glb",
    "Fox.glb",
    "Knight.glb",
    "box_animated.gltf",
    "interpolation_test.gltf",
    "rigged_simple.gltf",
    "robot.glb",
]


def joint_names_by_node(path):
    content = path.read_bytes()
    if path.suffix == ".glb":
        content = content[20 : 20 + int.from_bytes(content[12:16], "little")]
    seen = Counter()
    for index, node in enumerate(json.loads(content)["nodes"]):
        name = node.get("name")
        yield name if name and not seen[name] else f"{name or 'node'}_{index}"
        seen[name] += 1


def test_no_public_file_is_left_out(data):
    assert sorted(path.name for path in (data / "gltf").glob("*.gl*")) == FILES


@pytest.mark.parametrize("all_nodes", [True, False])
@pytest.mark.parametrize("file", FILES)
def test_a_public_file_gives_its_expected_matrices(data, file, all_nodes):
    path = data / "gltf" / file
    expected = read_expected(path)
    bundle = ak.load(path, all_nodes=all_nodes)
    names, by_node = list(bundle.skeleton.names), list(joint_names_by_node(path))

    def matrices(sample):
        unnamed = {by_node[int(node)]: m for node, m in sample.get("nodes_by_index", {}).items()}
        every = sample["joints"] | unnamed
        return {name: m for name, m in every.items() if all_nodes or name in names}

    assert_matches(bundle, expected, 1e-4, matrices)
    clips = list(bundle.clips.values())
    for wanted in expected["clips"]:
        assert clips[wanted["index"]].name == (wanted["name"] or f"clip_{wanted['index']}")


def test_the_knight_keeps_its_seven_poses_as_clips_of_no_length(data):
    clips = ak.load(data / "gltf/Knight.glb").clips.values()
    assert sum(clip.length == 0 for clip in clips) == 7

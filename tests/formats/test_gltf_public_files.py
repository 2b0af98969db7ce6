"""Public files, against world matrices that three.js computed."""

import json
from collections import Counter

import numpy as np
import pytest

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
    expected = json.loads(path.with_suffix(".expected.json").read_text())
    bundle = ak.load(path, all_nodes=all_nodes)
    names, by_node = list(bundle.skeleton.names), list(joint_names_by_node(path))
    assert len(bundle.clips) == expected["clip_count"]

    for wanted in expected["clips"]:
        clip = list(bundle.clips.values())[wanted["index"]]
        assert clip.name == (wanted["name"] or f"clip_{wanted['index']}")
        assert clip.length == pytest.approx(wanted["duration"], abs=1e-5)
        poses = ak.sample(clip, bundle.skeleton, [sample["time"] for sample in wanted["samples"]])
        for pose, sample in zip(poses, wanted["samples"], strict=True):
            matrices = sample["joints"] | {
                by_node[int(node)]: m for node, m in sample.get("nodes_by_index", {}).items()
            }
            joints = [name for name in matrices if all_nodes or name in names]
            assert joints
            reference = np.reshape([matrices[name] for name in joints], (-1, 4, 4)).swapaxes(1, 2)
            error = np.abs(pose[[names.index(name) for name in joints]] - reference)
            assert error[:, :3, 3].max() <= 1e-4 * (expected["extent"] or 1)
            error[:, :3, 3] = 0
            assert error.max() <= 1e-4


def test_the_knight_keeps_its_seven_poses_as_clips_of_no_length(data):
    clips = ak.load(data / "gltf/Knight.glb").clips.values()
    assert sum(clip.length == 0 for clip in clips) == 7

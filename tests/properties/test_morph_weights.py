import pytest
from formats.damage import read_expected
from formats.test_gltf_public_files import joint_names_by_node
from properties.stage import held

import animkit as ak


@pytest.mark.parametrize("all_nodes", [True, False])
@pytest.mark.parametrize("file", ["23_multi_prim_vertex_attribute", "AnimatedMorphCube"])
def test_a_public_file_gives_the_weights_that_three_js_computed(data, file, all_nodes):
    path = data / "gltf" / f"{file}.gltf"
    bundle, names = ak.load(path, all_nodes=all_nodes), list(joint_names_by_node(path))
    compared = 0
    for wanted in read_expected(path)["clips"]:
        world = ak.World()
        model = world.spawn("Model", bundle.skeleton)
        world.assets["clip"] = list(bundle.clips.values())[wanted["index"]]
        track = model.find("Animator", recursive=True).load_animation("clip")
        track.play(0, 1, 0)
        for sample in wanted["samples"]:
            track.time_position = sample["time"]
            for node, weights in sample.get("morph_weights_by_node_index", {}).items():
                assert model.joint(names[int(node)]).get("weights") == pytest.approx(
                    weights, abs=1e-4
                )
                compared += 1
    assert compared >= 4


def test_weights_blend_however_many_there_are(stage):
    stage.play({"Tip": {"weights": held(list(range(52)))}}, weight=0.5)
    stage.play({"Tip": {"weights": held([8])}}, weight=0.25)
    assert stage.model.joint("Tip").get("weights") == (2, *(i / 2 for i in range(1, 52)))


def test_a_single_weight_is_still_a_list(stage):
    stage.play({"Tip": {"weights": held(0.5)}})
    assert stage.model.joint("Tip").get("weights") == (0.5,)

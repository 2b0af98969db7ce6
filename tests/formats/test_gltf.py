import base64
import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from formats.gltf_writer import Gltf, slide
from numpy.testing import assert_allclose
from system import WINDOWS

import animkit as ak

HALF = math.sqrt(0.5)


def local(bundle, times):
    """The first joint's translation, rotation and scale under the first clip."""
    clip = next(iter(bundle.clips.values()))
    return ak.sample(clip, bundle.skeleton, times, space="local")[:, 0]


def xs(bundle, times):
    return pytest.approx(local(bundle, times)[:, 0].tolist(), abs=1e-4)


def along_x(times, values, interpolation="LINEAR"):
    rows = [[x, 0, 0] for x in values]
    return Gltf({}).animation().channel(0, "translation", times, rows, interpolation)


def rest_matrix(bundle, name):
    pose = ak.sample(ak.Clip("rest", {}), bundle.skeleton, [0])[0]
    return pose[bundle.skeleton.names.index(name)]


def assert_slides(bundle):
    assert_allclose(local(bundle, [0.5])[0, :3], [1, 2, 3], atol=1e-6)


class TestSamplers:
    def test_linear_keys_blend_and_clamp_at_both_ends(self, load):
        bundle = load(along_x([1, 3], [10, 20]))
        assert xs(bundle, [0, 1, 1.5, 3, 9]) == [10, 10, 12.5, 20, 20]
        assert bundle.clips["clip_0"].length == 3

    def test_step_keys_change_at_exactly_their_time(self, load):
        bundle = load(along_x([0, 1 / 30, 1], [1, 2, 3], "STEP"))
        assert xs(bundle, [0.033, 1 / 30, 0.99, 1]) == [1, 2, 2, 3]

    def test_cubic_tangents_are_scaled_by_the_segment(self, load):
        # x = t^3 over two seconds has slopes 0 and 12, and a Hermite curve reproduces a cubic.
        bundle = load(along_x([0, 2], [99, 0, 0, 12, 8, 99], "CUBICSPLINE"))
        assert xs(bundle, [0.5, 1, 1.5]) == [0.125, 1, 3.375]

    def test_cubic_rotations_are_normalised(self, load):
        zero = [0, 0, 0, 0]
        keys = [zero, [0, 0, 0, 1], zero, zero, [0, 0, HALF, HALF], zero]
        bundle = load(Gltf({}).animation().channel(0, "rotation", [0, 1], keys, "CUBICSPLINE"))
        assert_allclose(local(bundle, [0.5])[0, 3:7], [0, 0, 0.38268, 0.92388], atol=1e-5)

    def test_interpolation_is_linear_unless_given(self, load):
        assert_slides(load(slide().changed("animations/0/samplers/0/interpolation", None)))

    @pytest.mark.parametrize(("values", "kind"), [([7], "LINEAR"), ([1, 7, 1], "CUBICSPLINE")])
    def test_one_key_at_zero_is_a_pose_of_no_length(self, load, values, kind):
        bundle = load(along_x([0], values, kind))
        assert bundle.clips["clip_0"].length == 0
        assert xs(bundle, [0, 1]) == [7, 7]

    def test_a_repeated_time_is_a_jump(self, load):
        bundle = load(along_x([0, 1, 1, 1, 2], [0, 1, 50, 8, 9]))
        assert xs(bundle, [0.5, 0.999, 1, 1.5]) == [0.5, 0.999, 8, 8.5]

    def test_first_and_last_keys_may_be_doubled(self, load):
        assert xs(load(along_x([0, 0, 1, 1], [2, 2, 4, 4])), [0, 0.5, 1]) == [2, 3, 4]

    def test_a_pose_may_be_two_keys_at_zero(self, load):
        bundle = load(along_x([0, 0], [5, 5]))
        assert bundle.clips["clip_0"].length == 0
        assert xs(bundle, [0]) == [5]

    def test_keys_before_zero_delay_the_whole_clip_with_a_warning(self, load, caplog):
        gltf = along_x([-0.5, 0.5], [0, 4]).channel(0, "scale", [0, 1], [[1] * 3, [3] * 3])
        bundle = load(gltf)
        assert bundle.clips["clip_0"].length == 1.5
        assert_allclose(local(bundle, [0, 0.5, 1])[:, [0, 7]], [[0, 1], [2, 1], [4, 2]])
        assert "animations[0]: starts at -0.5 s" in caplog.text

    def test_delayed_keys_stay_exactly_on_their_frames(self, load):
        frames = np.arange(30)
        clip = load(along_x((frames - 7) / 30, frames)).clips["clip_0"]
        assert clip.channels["node_0"]["translation"].times.tolist() == (frames / 30).tolist()

    def test_a_first_key_that_rounding_put_before_zero_delays_nothing(self, load, caplog):
        assert load(along_x([-1e-7, 1], [0, 1])).clips["clip_0"].length == 1
        assert not caplog.text

    def test_morph_weights_are_kept_with_one_column_for_each_target(self, load):
        gltf = Gltf({"name": "Face"}).animation().channel(0, "weights", [0, 2], [0, 1, 2, 3, 4, 5])
        clip = load(gltf).clips["clip_0"]
        assert clip.length == 2
        assert clip.channels["Face"]["weights"].values.tolist() == [[0, 1, 2], [3, 4, 5]]

    def test_a_channel_without_a_node_is_skipped(self, load):
        gltf = slide().channel(None, "translation", [0], [[9, 9, 9]])
        assert_slides(load(gltf))

    def test_of_two_channels_for_one_property_the_later_wins_with_a_warning(self, load, caplog):
        assert xs(load(slide().channel(0, "translation", [0], [[9, 9, 9]])), [0.5]) == [9]
        assert "animations[0].channels[1]: replaces" in caplog.text


class TestAccessors:
    @pytest.mark.parametrize(
        ("dtype", "stored", "meant"),
        [
            ("i1", [-128, -127, 64, 127], [-1, -1, 64 / 127, 1]),
            ("u1", [0, 51, 255], [0, 0.2, 1]),
            ("i2", [-32768, 100, 32767], [-1, 100 / 32767, 1]),
            ("u2", [0, 13107, 65535], [0, 0.2, 1]),
        ],
    )
    def test_quantised_values_are_scaled_as_specified(self, load, dtype, stored, meant):
        gltf = Gltf({}).animation()
        gltf.channel(0, "weights", [0], gltf.accessor(stored, dtype, normalized=True))
        keys = load(gltf).clips["clip_0"].channels["node_0"]["weights"]
        assert_allclose(keys.values[0], meant, atol=1e-7)

    def test_quantised_rotations_come_out_at_unit_length(self, load):
        gltf = Gltf({}).animation()
        gltf.channel(0, "rotation", [0], gltf.accessor([[0, 90, 0, 90]], "i1", normalized=True))
        assert_allclose(local(load(gltf), [0])[0, 3:7], [0, HALF, 0, HALF], atol=1e-6)

    @pytest.mark.parametrize("index_type", ["u1", "u2", "u4"])
    def test_sparse_elements_replace_stored_ones(self, load, index_type):
        gltf = along_x([0, 1, 2], [1, 2, 3])
        gltf["accessors"][1]["sparse"] = gltf.sparse([0, 2], [[7, 0, 0], [9, 0, 0]], index_type)
        assert xs(load(gltf), [0, 1, 2]) == [7, 2, 9]

    def test_a_sparse_accessor_without_a_view_starts_from_zeros(self, load):
        gltf = along_x([0, 1, 2], [1, 2, 3])
        gltf["accessors"][1] |= {"bufferView": None, "sparse": gltf.sparse([1], [[7, 0, 0]])}
        assert xs(load(gltf), [0, 1, 2]) == [0, 7, 0]

    def test_times_and_values_may_be_interleaved(self, load):
        gltf = slide()
        view = gltf.view(np.array([[0, 5, 0, 0], [2, 9, 0, 0]], "f4").tobytes(), byteStride=16)
        gltf["accessors"][0] |= {"bufferView": view}
        gltf["accessors"][1] |= {"bufferView": view, "byteOffset": 4}
        assert xs(load(gltf), [0, 1, 2]) == [5, 7, 9]

    def test_whole_numbers_may_be_written_with_a_point(self, load):
        assert_slides(load(slide().changed("accessors/0/count", 2.0)))


class TestBuffers:
    @pytest.mark.parametrize(
        ("name", "uri"),
        [
            ("keys.bin", "./keys.bin"),
            ("my clés #1.bin", "my%20cl%C3%A9s%20%231.bin"),
            ("my clés.bin", "my clés.bin"),
            ("100%25.bin", "100%25.bin"),
            ("cle\u0301s.bin", "cl%C3%A9s.bin"),
            ("parts/keys.bin", "parts\\keys.bin"),
        ],
    )
    def test_an_external_buffer_is_found_however_its_name_is_spelled(
        self, load, tmp_path, name, uri
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(slide().data)
        assert_slides(load(slide().text(uri)))

    def test_many_accented_buffers_load_in_an_ascii_locale_with_few_open_files(self, tmp_path):
        gltf = Gltf({})
        for x in range(40):
            gltf.animation().channel(0, "translation", [0], [[x, 0, 0]])
        for index, view in enumerate(gltf["bufferViews"]):
            start = view.pop("byteOffset")
            (tmp_path / f"clé{index}.bin").write_bytes(gltf.data[start:][: view["byteLength"]])
            view["buffer"] = gltf.add("buffers", {"uri": f"cl%C3%A9{index}.bin"})
        (tmp_path / "model.glb").write_bytes(gltf.glb())
        few_files = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32));"
        script = ("" if WINDOWS else few_files) + (
            "import animkit; print(animkit.load('model.glb').clips['clip_39'].channels['node_0']"
            "['translation'].values[0, 0])"
        )
        env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env)
        assert float(printed) == 39

    def test_base64_may_be_wrapped_and_unpadded(self, load):
        wrapped = base64.encodebytes(slide().data).decode().replace("=", "")
        assert_slides(load(slide().text("data:application/gltf-buffer;base64," + wrapped)))

    def test_a_data_uri_may_be_percent_encoded(self, load):
        assert_slides(load(slide().text("data:," + "".join(f"%{b:02x}" for b in slide().data))))

    def test_meshes_and_textures_are_never_opened(self, load):
        gltf = slide()
        gltf |= {"images": [{"uri": "absent.png"}], "meshes": ["nonsense"]}
        gltf["buffers"] = [{"byteLength": len(gltf.data)}, {"uri": "absent.bin", "byteLength": 9}]
        gltf.add("bufferViews", {"buffer": 1, "byteLength": 9})
        assert_slides(load(gltf))

    def test_a_huge_buffer_costs_only_the_parts_that_hold_keys(self, load, tmp_path):
        (tmp_path / "huge.bin").write_bytes(slide().data)
        os.truncate(tmp_path / "huge.bin", 1 << (30 if WINDOWS else 40))  # NTFS stores the zeros
        assert_slides(load(slide().text("huge.bin")))

    @pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
    def test_json_loads_however_it_was_saved(self, load, encoding):
        text = "\r\n" + slide().changed("nodes/0/name", "Épée").text().replace("\n", "\r\n")
        bundle = load(text.encode(encoding))
        assert list(bundle.skeleton.names) == ["Épée"]
        assert_slides(bundle)


class TestSkeleton:
    @pytest.fixture
    def scene(self):
        gltf = Gltf(
            {"name": "Hand"},
            {"name": "Camera"},
            {"name": "Arm", "children": [0, 4], "translation": [1, 0, 0]},
            {"name": "Armature", "children": [2], "translation": [0, 2, 0]},
            {"name": "Sleeve"},
            {"name": "Door"},
        )
        gltf["skins"] = [{"joints": [0]}]
        return gltf.animation().channel(5, "scale", [0], [[1, 1, 1]])

    def test_it_holds_skin_joints_animated_nodes_and_their_ancestors(self, load, scene):
        bundle = load(scene)
        assert list(bundle.skeleton.names) == ["Armature", "Arm", "Hand", "Door"]
        assert rest_matrix(bundle, "Hand")[:3, 3].tolist() == [1, 2, 0]

    def test_it_holds_every_node_on_request(self, load, scene):
        names = load(scene, all_nodes=True).skeleton.names
        assert list(names) == ["Camera", "Armature", "Arm", "Hand", "Sleeve", "Door"]

    def test_a_skin_without_animation_gives_a_skeleton_and_no_clips(self, load, scene):
        bundle = load(scene.changed("animations", None))
        assert (len(bundle.skeleton.names), bundle.clips) == (3, {})

    def test_a_still_scene_has_no_skeleton(self, load):
        bundle = load(Gltf({"name": "Rock"}))
        assert (bundle.skeleton, bundle.clips) == (None, {})
        assert load(Gltf(), all_nodes=True).skeleton is None

    def test_a_chain_may_be_deeper_than_the_python_stack(self, load):
        chain = [{"children": [i + 1], "translation": [1, 0, 0]} for i in range(1500)]
        bundle = load(Gltf(*chain, {"name": "End"}), all_nodes=True)
        assert rest_matrix(bundle, "End")[0, 3] == 1500

    @pytest.mark.parametrize(
        "scale",
        [
            (1, 1, 1),
            (2, 3, 4),
            (1, -1, 1),
            (-2, -2, -2),
            (1e-6,) * 3,
            (2, 0, 3),
            (0, 0, 1),
            (0,) * 3,
        ],
        ids=str,
    )
    def test_a_matrix_is_kept_with_its_scale_or_mirror(self, load, scale):
        random = np.random.default_rng(1)
        half_turns = [np.diag(signs) for signs in ([1, -1, -1], [-1, 1, -1], [-1, -1, 1])]
        for axes in half_turns + [np.linalg.qr(random.normal(size=(3, 3))).Q for _ in range(12)]:
            matrix = np.eye(4)
            matrix[:3] = np.column_stack([axes * scale, [1, 2, 3]])
            bundle = load(Gltf({"matrix": matrix.T.ravel().tolist()}), all_nodes=True)
            assert list(bundle.skeleton.names) == ["node_0"]
            assert_allclose(rest_matrix(bundle, "node_0"), matrix, atol=1e-6 * max(np.abs(scale)))

    @pytest.mark.parametrize("seed", range(8))
    def test_a_sheared_matrix_is_kept_exactly_through_a_helper_joint(self, load, seed):
        matrix = np.eye(4)
        matrix[:3] = np.random.default_rng(seed).normal(size=(3, 4))
        skewed = {"name": "Skew", "matrix": matrix.T.ravel().tolist(), "children": [1]}
        bundle = load(Gltf(skewed, {"name": "Tip", "translation": [1, 2, 3]}), all_nodes=True)
        assert list(bundle.skeleton.names) == ["Skew_shear", "Skew", "Tip"]
        assert_allclose(rest_matrix(bundle, "Skew"), matrix, atol=1e-5)
        assert_allclose(rest_matrix(bundle, "Tip")[:, 3], matrix @ [1, 2, 3, 1], atol=1e-5)

    def test_an_animated_matrix_node_keeps_what_is_not_animated(self, load):
        gltf = slide().changed("nodes/0/matrix", np.diag([2, 3, 4, 1]).ravel().tolist())
        assert_allclose(local(load(gltf), [0.5])[0], [1, 2, 3, 0, 0, 0, 1, 2, 3, 4], atol=1e-6)


class TestNames:
    @pytest.mark.parametrize(
        ("given", "expected"),
        [
            ([None, "", "A"], ["KIND_0", "KIND_1", "A"]),
            (["A", "B", "A", "A"], ["A", "B", "A_2", "A_3"]),
            (["A", "A", "A_1", "A_1_1"], ["A", "A_1_1_1", "A_1", "A_1_1"]),
            ([None, "KIND_0", "KIND_0"], ["KIND_0_0", "KIND_0", "KIND_0_2"]),
            (["a b.c/d", "歩く", "<b>"], ["a b.c/d", "歩く", "<b>"]),
        ],
    )
    def test_every_node_and_clip_gets_a_name_of_its_own(self, load, given, expected):
        def as_kind(names, kind):
            return [name and name.replace("KIND", kind) for name in names]

        gltf = Gltf(*({"name": name} for name in as_kind(given, "node")))
        for name in as_kind(given, "clip"):
            gltf.animation(name)
        bundle = load(gltf, all_nodes=True)
        assert list(bundle.skeleton.names) == as_kind(expected, "node")
        assert list(bundle.clips) == as_kind(expected, "clip")
        assert [clip.name for clip in bundle.clips.values()] == list(bundle.clips)

    def test_a_channel_drives_the_right_one_of_two_namesakes(self, load):
        gltf = Gltf({"name": "Leg"}, {"name": "Leg"}).animation()
        bundle = load(gltf.channel(1, "translation", [0], [[5, 0, 0]]))
        assert list(bundle.skeleton.names) == ["Leg_1"]
        assert xs(bundle, [0]) == [5]


class TestExtensions:
    def test_required_extensions_for_meshes_and_textures_do_not_matter(self, load, caplog):
        gltf = slide()
        gltf["extensionsRequired"] = [
            "EXT_meshopt_compression",
            "EXT_texture_webp",
            "KHR_draco_mesh_compression",
            "KHR_lights_punctual",
            "KHR_materials_unlit",
            "KHR_mesh_quantization",
            "KHR_texture_basisu",
        ]
        gltf.view(b"mesh", extensions={"EXT_meshopt_compression": {}})
        assert_slides(load(gltf))
        assert not caplog.text

    def test_an_unknown_required_extension_elsewhere_gives_a_warning(self, load, caplog):
        assert_slides(load(slide().changed("extensionsRequired", ["VENDOR_physics"])))
        assert "VENDOR_physics" in caplog.text

    @pytest.mark.parametrize(
        "place",
        [
            "bufferViews/1",
            "accessors/0",
            "animations/0",
            "animations/0/samplers/0",
            "animations/0/channels/0",
            "animations/0/channels/0/target",
        ],
    )
    def test_an_extension_on_animation_data_is_refused_only_if_required(self, load, place):
        gltf = slide().changed(f"{place}/extensions", {"VENDOR_packed_keys": {}})
        assert_slides(load(gltf))
        shown = re.sub(r"/(\d)", r"[\1]", place).replace("/", ".")
        with pytest.raises(ak.FormatError, match=re.escape(shown) + ": .*VENDOR_packed_keys"):
            load(gltf.changed("extensionsRequired", ["VENDOR_packed_keys"]))

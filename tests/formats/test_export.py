"""Saving as glTF and BVH."""

import json
import struct

import numpy as np
import pytest

import animkit as ak

TIMES = np.linspace(0, 1, 41)[:-1] + 0.003
RNG = np.random.default_rng(7)
QUATERNIONS = RNG.normal(size=(8, 4))
QUATERNIONS /= np.linalg.norm(QUATERNIONS, axis=1, keepdims=True)
POINTS = RNG.normal(size=(8, 3))
ARM = ak.Skeleton(
    ["base", "upper", "lower", "hand"],
    [-1, 0, 1, 2],
    POINTS[:4],
    QUATERNIONS[:4],
    [[2] * 3, [1] * 3, [0.5] * 3, [1] * 3],
)


def moving(interpolation="linear", times=(0, 0.3, 0.5, 1), **options):
    def keys(values):
        tangents = {"in_tangents": values / 2, "out_tangents": -values}
        return ak.Keys(
            times, values, interpolation, **(tangents if "cubic" in interpolation else {})
        )

    channels = {
        "upper": {
            "rotation": keys(QUATERNIONS[4:]),
            "translation": keys(POINTS[1] + POINTS[4:] / 4),
        }
    }
    return ak.Clip("Move", channels, **options)


@pytest.fixture
def again(tmp_path):
    def save_and_load(bundle, suffix=".glb", **options):
        path = tmp_path / f"out{suffix}"
        ak.save(path, bundle)
        if suffix == ".glb":
            check_rules(path.read_bytes())
        return ak.load(path, **options)

    return save_and_load


def check_rules(glb):
    """Those of glTF 2.0 that a lenient reader lets pass."""
    magic, version, size, text_size, _ = struct.unpack_from("<4sIII4s", glb)
    assert (magic, version, size, text_size % 4, size % 4) == (b"glTF", 2, len(glb), 0, 0)
    root, binary = json.loads(glb[20 : 20 + text_size]), glb[28 + text_size :]
    assert [] not in root.values()

    def read(index):
        entry = root["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}[entry["type"]]
        start = root["bufferViews"][entry["bufferView"]]["byteOffset"] + entry["byteOffset"]
        return np.frombuffer(binary, "<f4", entry["count"] * width, start).reshape(-1, width)

    assert len(root["scenes"][0]["nodes"]) == 1
    for skin in root.get("skins", ()):
        assert len(set(skin["joints"])) == len(skin["joints"])
        assert (read(skin["inverseBindMatrices"])[:, 3::4] == [0, 0, 0, 1]).all()
    for animation in root.get("animations", ()):
        assert animation["channels"]
        for channel in animation["channels"]:
            sampler, target = animation["samplers"][channel["sampler"]], channel["target"]
            times, bounds = read(sampler["input"])[:, 0], root["accessors"][sampler["input"]]
            assert (np.diff(times) > 0).all()
            assert [0] <= bounds["min"] == [times[0]]
            assert bounds["max"] == [times[-1]]
            parts = 3 if sampler["interpolation"] == "CUBICSPLINE" else 1
            values = read(sampler["output"]).reshape(len(times), parts, -1)[:, parts // 2]
            if target["path"] == "rotation":
                assert np.linalg.norm(values, axis=1) == pytest.approx(1, abs=1e-5)
            if target["path"] == "weights":
                mesh = root["meshes"][root["nodes"][target["node"]]["mesh"]]
                assert len(mesh["primitives"][0]["targets"]) == values.shape[1]


def positions(clip, skeleton, times, names):
    return ak.sample(clip, skeleton, times)[..., :3, 3][:, [skeleton.index(n) for n in names]]


CLIPS = {
    "linear": (moving(), 1e-5),
    "step": (moving("step"), 1e-5),
    "cubic": (moving("cubic"), 1e-5),
    "cubic and held": (moving("cubic", (0, 0.2, 0.4, 0.6), length=1), 1e-5),
    "jump": (moving(times=(0, 0.5, 0.5, 1)), 1e-5),
    "jump at 0": (moving(times=(0, 0, 0.5, 1)), 1e-5),
    "from rest": (moving(from_rest=True), 1e-5),
    "cut": (moving(length=0.7), 1e-5),
    "cut steps": (moving("step", length=0.4), 1e-5),
    "no length": (moving(length=0), 1e-5),
    "no channels": (ak.Clip("Move", {}, length=2), 1e-5),
    "eased": (moving("BounceOut"), 2e-3),
    "mixed": (moving(["step", "cubic", "linear", "step"], from_rest=True), 2e-3),
    "nlerp": (moving(nlerp=True), 2e-3),
    "euler": (
        ak.Clip("Move", {"upper": {"rotation": ak.Keys([0, 1], [[0] * 3, [0, 720, 9]])}}),
        2e-3,
    ),
}


@pytest.mark.parametrize("case", CLIPS)
def test_gltf_keeps_the_poses(again, caplog, case):
    clip, tolerance = CLIPS[case]
    back = again(ak.Bundle(ARM, [clip]))
    assert (back.skeleton.names, back.skins, back.clips["Move"].length) == (
        ARM.names,
        (),
        clip.length,
    )
    ours, theirs = (ak.sample(c, ARM, TIMES, "local") for c in (clip, back.clips["Move"]))
    theirs[..., 3:7] *= np.sign((ours * theirs)[..., 3:7].sum(axis=2, keepdims=True))
    assert theirs == pytest.approx(ours, abs=2 * tolerance)
    assert not caplog.messages


@pytest.mark.parametrize("case", CLIPS)
def test_bvh_keeps_the_positions_at_rest_and_on_its_frames(again, caplog, case):
    clip, rest = CLIPS[case][0], ak.Clip("Rest", {})
    back = again(ak.Bundle(ARM, [clip]), ".bvh")
    saved = back.clips["clip_0"]
    assert saved.length == pytest.approx(clip.length)
    times = saved.channels["base"]["rotation"].times
    for ours, theirs in (clip, saved), (rest, rest):
        expected = positions(ours, ARM, times, ARM.names)
        assert positions(theirs, back.skeleton, times, ARM.names) == pytest.approx(
            expected, abs=1e-4
        )
    assert not caplog.messages


@pytest.mark.parametrize("suffix", [".glb", ".gltf"])
def test_gltf_keeps_settings_skins_offsets_and_several_roots(again, caplog, suffix):
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[:, :3, 3] = POINTS[:2]
    skeleton = ARM.replace(
        parents=[-1, -1, 0, 1],
        roles={"leftHand": "hand"},
        offsets=np.hstack([POINTS[4:], QUATERNIONS[4:]]),
        skins=[ak.Skin(["lower", "upper"], binds, "Armature")],
    ).with_attachment("grip", "hand", (1, 2, 3))
    markers = [ak.Marker(1 / 3, 'é "hit"', "7"), ak.Marker(1.2345678901, "end")]
    clip = moving(looped=True, pingpong=True, priority="Core", markers=markers)
    back = again(ak.Bundle(skeleton, {"Ход": clip}), suffix)
    for option in "length", "looped", "pingpong", "priority", "markers":
        assert getattr(back.clips["Ход"], option) == getattr(clip, option)
    for part in "names", "parents", "translations", "offsets":
        assert np.array_equal(getattr(back.skeleton, part), getattr(skeleton, part))
    assert back.skeleton.roles == {"leftHand": "hand"}
    assert back.skeleton.attachments == skeleton.attachments
    assert [(s.name, s.joints) for s in back.skins] == [("Armature", ("lower", "upper"))]
    assert back.skins[0].inverse_binds == pytest.approx(binds, abs=1e-5)
    assert not caplog.messages


def test_morph_weights_get_a_mesh_as_wide_as_the_widest_clip(again):
    one = ak.Clip("One", {"hand": {"weights": ak.Keys([0, 1], [0, 1])}})
    three = ak.Clip("Three", {"hand": {"weights": ak.Keys([0], [[1, 0, 1]])}})
    back = again(ak.Bundle(ARM.replace(morph_weights={"hand": [0.25, 0.5]}), [one, three]))
    assert back.skeleton.morph_weights == {"hand": (0.25, 0.5, 0)}
    assert back.clips["One"].channels["hand"]["weights"].values.tolist() == [
        [0, 0.5, 0],
        [1, 0.5, 0],
    ]


def test_a_clip_without_a_skeleton_still_plays_on_its_own(again, caplog):
    clip = moving(from_rest=True)
    back = again(clip)
    assert back.skeleton is None
    expected = ak.sample(clip, ARM, TIMES)
    assert ak.sample(back.clips["Move"], ARM, TIMES) == pytest.approx(expected, abs=1e-4)
    assert "no skeleton was given" in caplog.text


def test_bundles_without_clips(again):
    assert again(ak.Bundle()).skeleton is None
    for suffix in ".glb", ".bvh":
        back = again(ak.Bundle(ARM), suffix)
        assert (back.skeleton.names, back.clips) == (ARM.names, {})


@pytest.mark.parametrize(
    ("suffix", "more"), [(".glb", []), (".bvh", ['"Hit"', "looping", '"hand"'])]
)
def test_one_warning_names_what_is_left_out(again, caplog, suffix, more):
    keys = ak.Keys([0, 1], POINTS[:2])
    channels = {"": {"tint": keys}, "tail": {"translation": keys}, "hand": {"scale": keys}}
    muted = {"base": {"scale": keys}}
    clip = ak.Clip("A", channels, looped=True, markers=[ak.Marker(0, "Hit")], muted=muted)
    again(ak.Bundle(ARM, graphs={"hero": ak.Graph({"A": clip})}), suffix)
    (message,) = caplog.messages
    assert all(name in message for name in ['"tint"', '"tail"', '"base.scale"', '"hero"', *more])


@pytest.mark.parametrize("suffix", [".glb", ".bvh"])
def test_the_warning_names_keyframe_names_and_rest_values(again, caplog, suffix):
    clip = moving().replace(keyframe_names=[ak.Marker(0.5, "Apex")])
    again(ak.Bundle(ARM.replace(properties={"hand": {"glow": 1.0}}), [clip]), suffix)
    (message,) = caplog.messages
    assert 'the keyframe names "Apex"' in message
    assert 'the properties "hand.glow"' in message


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".bvh"])
def test_the_same_bundle_gives_the_same_bytes(tmp_path, suffix):
    for name in "ab":
        ak.save(tmp_path / f"{name}{suffix}", ak.Bundle(ARM.replace(), [moving("BounceOut")]))
    assert (tmp_path / f"a{suffix}").read_bytes() == (tmp_path / f"b{suffix}").read_bytes()


@pytest.mark.parametrize(
    ("extras", "warned"),
    [
        ("text", False),
        ({"looped": True}, False),
        ({"animkit": {"looped": 3}}, True),
        ({"animkit": {"looped": True, "priority": "Top"}}, True),
        ({"animkit": {"looped": True, "markers": [{"time": -1, "name": "A"}]}}, True),
    ],
)
def test_foreign_and_damaged_extras_do_not_stop_a_load(tmp_path, load, caplog, extras, warned):
    ak.save(tmp_path / "a.gltf", ak.Bundle(ARM, [moving()]))
    root = json.loads((tmp_path / "a.gltf").read_text())
    root["animations"][0]["extras"] = extras
    assert not load(json.dumps(root)).clips["Move"].looped
    assert ("animations[0].extras.animkit" in caplog.text) == warned


def test_another_programs_gltf_is_not_saved_over_with_what_was_loaded_from_it(tmp_path):
    path = tmp_path / "a.gltf"
    ak.save(path, ak.Bundle(ARM, [moving()]))
    ak.save(path, ak.load(path))
    path.write_text(
        theirs := path.read_text().replace('"generator": "animkit"', '"generator": "X"')
    )
    for save in lambda: ak.save(path, ak.load(path)), ak.ClipEditor.open(path).save:
        with pytest.raises(ak.ArgumentError, match="would lose its meshes"):
            save()
    assert path.read_text() == theirs


def test_bvh_needs_a_skeleton_and_at_most_one_clip(tmp_path):
    for content, message in (moving(), "needs a skeleton"), (ak.builtin(), "one clip.*Idle, Walk"):
        with pytest.raises(ak.ArgumentError, match=message):
            ak.save(tmp_path / "a.bvh", content)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("axis", [*np.eye(3), *POINTS[:3]])
def test_bvh_angles_follow_two_whole_turns_without_a_jump(again, tmp_path, axis):
    half = np.linspace(0, 2 * np.pi, 121)[:, None]
    turns = np.hstack([np.sin(half) * axis / np.linalg.norm(axis), np.cos(half)])
    clip = ak.Clip("Spin", {"a": {"rotation": ak.Keys(np.arange(121) / 50, turns)}})
    skeleton = ak.Skeleton(["a"], [-1])
    back = again(ak.Bundle(skeleton, [clip]), ".bvh")
    rows = np.loadtxt(
        (tmp_path / "out.bvh").read_text().split("Frame Time: 0.02\n")[1].splitlines()
    )
    assert np.abs(np.diff(rows, axis=0)).max() < 36  # six degrees a frame, over cos(80°)
    expected = ak.sample(clip, skeleton, TIMES * 2)
    assert ak.sample(back.clips["clip_0"], skeleton, TIMES * 2) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("parents", [[-1], [-1, 0], [-1, -1]])
def test_bvh_positions_far_from_rest_are_not_read_as_added(again, caplog, parents):
    names = ["a", "b"][: len(parents)]
    skeleton = ak.Skeleton(names, parents, [[0, 1, 0]] * len(names))
    clip = ak.Clip("Crawl", {name: {"translation": ak.Keys([0], [[0, 0.1, 0]])} for name in names})
    back = again(ak.Bundle(skeleton, [clip]), ".bvh")
    assert (back.skeleton.parents < 0).sum() == 1
    expected = positions(clip, skeleton, 0, names)
    assert positions(back.clips["clip_0"], back.skeleton, 0, names) == pytest.approx(expected)
    (message,) = caplog.messages
    assert "without the rest position of" in message


def test_bvh_names_are_single_words(again, caplog):
    back = again(ak.Bundle(ARM.replace(names=["a b", "a_b", "{c}", "rig:d"])), ".bvh")
    assert back.skeleton.names == ("a_b_", "a_b", "_c_", "rig:d")
    assert '"a b", "{c}"' in caplog.text

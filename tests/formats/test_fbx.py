import struct
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from formats.damage import change_bytes, cut_short, load_capped, read_expected
from formats.fbx_writer import CONSTANT, CUBIC, Fbx

import animkit as ak
from animkit.formats import isolation

TIMES = np.linspace(0, 1, 23)


def arm(hand="Hand", **settings):
    """The arm turns once about Z from 1 s to 2 s, easing in and out."""
    scene = Fbx(**settings)
    shoulder = scene.joint("rig:Arm", t=(0, 0, 50))
    scene.joint(hand, shoulder, t=(100, 0, 0))
    scene.joint("Lamp", bone=False)
    scene.take("Swing", 1, 2)
    scene.keys(shoulder, "r", [1, 2], [(0, 0, 0), (0, 0, 360)], CUBIC)
    return scene


def poses(bundle, times=TIMES):
    return ak.sample(next(iter(bundle.clips.values())), bundle.skeleton, times)


def assert_swings(bundle):
    angles = 2 * np.pi * (3 * TIMES**2 - 2 * TIMES**3)
    wanted = np.stack([100 * np.cos(angles), 100 * np.sin(angles), np.full_like(angles, 50)], 1)
    np.testing.assert_allclose(poses(bundle)[:, 1, :3, 3], wanted, atol=0.03)


@pytest.mark.parametrize(
    "name",
    [
        "blender_279_sausage_7400_binary",
        "maya_game_sausage_7500_ascii_combined",
        "maya_kenney_character_7700_binary",
    ],
)
def test_public_files(data, name):
    path = data / "fbx" / f"{name}.fbx"
    bundle, expected = ak.load(path, all_nodes=True), read_expected(path)
    assert list(bundle.clips) == [clip["name"] for clip in expected["clips"]]
    for wanted in expected["clips"]:
        clip = bundle.clips[wanted["name"]]
        assert clip.length == pytest.approx(wanted["duration"], abs=1e-5)
        for sample in wanted["samples"]:
            joints = list(map(bundle.skeleton.index, sample["joints"]))
            pose = ak.sample(clip, bundle.skeleton, [sample["time"]])[0, joints]
            reference = np.reshape(list(sample["joints"].values()), (-1, 4, 4)).swapaxes(1, 2)
            sizes = np.linalg.norm(reference, axis=1, keepdims=True)  # axes may be 100 long
            sizes[..., 3] = expected["extent"]
            assert (np.abs(pose - reference) / sizes).max() < 2e-3


@pytest.mark.parametrize("form", [Fbx.text, Fbx.binary])
def test_a_cubic_euler_curve_through_a_whole_turn(load, form):
    bundle = load(form(arm()))
    assert bundle.skeleton.names == ("rig:Arm", "Hand")
    assert bundle.clips["Swing"].length == 1
    assert_swings(bundle)
    assert load(form(arm()), all_nodes=True).skeleton.names == ("rig:Arm", "Hand", "Lamp")


def test_stepped_keys_hold_until_their_frame(load):
    scene = Fbx()
    scene.take("Blink", 0, 1)
    scene.keys(scene.joint("Lid"), "t", [0, 0.5, 1], [(0, 0, 0), (4, 0, 0), (9, 0, 0)], CONSTANT)
    assert poses(load(scene.text()), [0.498, 0.5, 0.998, 1])[:, 0, 0, 3].tolist() == [0, 4, 4, 9]


@pytest.mark.parametrize("inherit", ["ignore", "componentwise"])
@pytest.mark.parametrize(("grown", "helpers"), [((3, 3, 3), 0), ((3, 1, 0.5), 1)])
def test_joints_that_do_not_inherit_scale(load, inherit, grown, helpers):
    scene = Fbx()
    parent = scene.joint("Parent", s=(2, 2, 2))
    scene.joint("Child", parent, inherit, t=(1, 1, 0), r=(0, 0, 90), s=(1, 2, 1))
    scene.take("Grow", 0, 1)
    scene.keys(parent, "s", [0, 1], [(1, 1, 1), grown])
    bundle = load(scene.text())
    assert bundle.skeleton.names == ("Parent", *["Child_unscale"] * helpers, "Child")
    rest = ak.sample(ak.Clip("Rest", {}), bundle.skeleton, [0])
    scales = [(2, 2, 2), *(1 + np.outer(TIMES, np.subtract(grown, 1)))]
    for pose, scale in zip([*rest, *poses(bundle)], scales, strict=True):
        own = np.multiply((1, 2, 1), scale if inherit == "componentwise" else 1)
        np.testing.assert_allclose(pose[0].diagonal()[:3], scale, atol=1e-5)
        np.testing.assert_allclose(pose[-1, :3, 3], np.multiply((1, 1, 0), scale), atol=1e-3)
        turn = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
        np.testing.assert_allclose(pose[-1, :3, :3], turn * own, atol=1e-3)


def test_declared_units_and_axes(load):
    scene = arm(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1)
    bundle = load(scene.binary(), units="m", up="y")
    np.testing.assert_allclose(poses(bundle)[0, 1, :3, 3], (2.54, 1.27, 0), atol=1e-5)


def test_one_mesh_and_many_animations(load, caplog):
    mesh = Fbx()
    mesh.joint("other:Paw", mesh.joint("other:Limb", t=(0, 0, 50)), t=(100, 0, 0))
    skeleton = load(mesh.binary(), strip_namespaces=True).skeleton
    assert skeleton.names == ("Limb", "Paw")
    assert_swings(ak.Bundle(skeleton, load(arm().binary(), names={"Arm": "Limb"}).clips))
    assert not caplog.messages


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n\n"), ("utf-8", "\r")]
)
def test_text_however_it_was_saved(load, encoding, line_end):
    bundle = load(("\n" + arm("Main é 手").text()).replace("\n", line_end).encode(encoding))
    assert bundle.skeleton.names[1] == "Main é 手"
    assert_swings(bundle)


@pytest.mark.parametrize("sweep", [cut_short, change_bytes])
@pytest.mark.parametrize("content", [arm().text().encode(), arm().binary()], ids=["text", "binary"])
@pytest.mark.usefixtures("one_fork")
def test_damaged_files(tmp_path, sweep, content):
    assert sweep(tmp_path / "arm.fbx", content) < 200


def test_damage_is_placed(load):
    text, binary = arm().text(), arm().binary()
    line = text[: text.index("Connections")].count("\n") + 1
    with pytest.raises(ak.FormatError, match=f"line {line}: this {{ is never closed"):
        load(text[:-2])
    line = text[: text.index("AnimationCurve:")].count("\n") + 1
    with pytest.raises(ak.FormatError, match=f"line {line}: this record has a bad value"):
        load(text.replace("KeyTime", "KeyLime", 1))
    at = binary.index(b"KeyTime") + len("KeyTime")
    with pytest.raises(ak.FormatError, match=f"byte {at}: unknown type of value '[?]'"):
        load(binary[:at] + b"?" + binary[at + 1 :])


def test_limits(tmp_path):
    deep, cycle, long, node = Fbx(), Fbx(), arm(), 0
    for index in range(1100):
        node = deep.joint(f"J{index}", node)
    cycle.joint("B", cycle.joint("A", parent=1002))
    long.take("Years", 0, 1e8)
    huge = bytearray(arm().binary())
    struct.pack_into("<I", huge, huge.index(b"KeyTime") + 8, 2**32 - 1)
    cases = {
        "deeper than the limit of 1024": deep.binary(),
        "its own ancestor": cycle.binary(),
        "one day": long.binary(),
        "the 4294967295 items that it declares": huge,
    }
    paths = [tmp_path / f"{index}.fbx" for index in range(len(cases))]
    for path, content in zip(paths, cases.values(), strict=True):
        path.write_bytes(content)
    for wanted, message in zip(cases, load_capped(*paths), strict=True):
        assert wanted in str(message)


def test_threads_get_their_own_files_after_the_server_has_died(load, tmp_path):
    if isolation.CAN_FORK:  # or else there is no server
        load(arm().binary())
        isolation._server._process.kill()
        isolation._server._process.wait()
    paths = [tmp_path / name for name in "abcd"]
    for path in paths:
        path.write_bytes(arm(path.name).binary())
    with ThreadPoolExecutor(4) as pool:
        assert [bundle.skeleton.names[1] for bundle in pool.map(ak.load, paths)] == list("abcd")


@pytest.mark.parametrize(
    ("extra", "library", "content"), [("fbx", "ufbx", "; FBX 7.4.0"), ("usd", "pxr", "#usda 1.0")]
)
def test_a_missing_extra_gives_the_command(load, monkeypatch, extra, library, content):
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ak.FormatError, match=rf'pip install "animkit\[{extra}\]"'):
        load(content)

import io
import zipfile

import numpy as np
import pytest
from formats.damage import assert_matches, change_bytes, cut_short, load_capped, read_expected
from pxr import Sdf, Usd  # noqa: F401  (in 25.5, Sdf finds its plugins only after Usd)
from system import link

import animkit as ak

TIMES = np.linspace(0, 1, 9)
ARM = """#usda 1.0
(
    defaultPrim = "Rig"
    timeCodesPerSecond = 10
    metersPerUnit = 0.5
    upAxis = "Z"
)
def SkelRoot "Rig" {
    double3 xformOp:translate = (0, 0, 3)
    uniform token[] xformOpOrder = ["xformOp:translate"]
    rel skel:animationSource = <Swing>
    def Skeleton "Arm" {
        uniform token[] joints = ["Arm", "Arm/Hand"]
        uniform matrix4d[] restTransforms = [
            ((1,0,0,0),(0,1,0,0),(0,0,1,0),(0,0,0,1)), ((1,0,0,0),(0,1,0,0),(0,0,1,0),(2,0,0,1))
        ]
    }
    def SkelAnimation "Swing" {
        uniform token[] joints = ["Arm"]
        float3[] translations = [(0, 0, 0)]
        quatf[] rotations.timeSamples = {10: [(1, 0, 0, 0)], 20: [(0.7071068, 0, 0, 0.7071068)]}
        half3[] scales = [(1, 1, 1)]
    }
}
"""
USES = {
    "sublayer": "#usda 1.0\n(\ntimeCodesPerSecond = 10\nsubLayers = [@%s@]\n)\n",
    "reference": '#usda 1.0\ndef "Hero" (references = @%s@) {}\n',
    "payload": '#usda 1.0\ndef "Hero" (prepend payload = @%s@) {}\n',
    "variant": """#usda 1.0
def "Hero" (
    variants = {string look = "a"}
    variantSets = "look"
) {
    variantSet "look" = {
        "a" (references = @%s@) {}
    }
}
""",
}


def package(files, compression=zipfile.ZIP_STORED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return data.getvalue()


@pytest.fixture(params=["usda", "usdc", "usdz"])
def content(request, tmp_path):
    layer = Sdf.Layer.CreateAnonymous(".usda")
    layer.ImportFromString(ARM)
    layer.Export(str(tmp_path / "crate.usdc"))
    crate = (tmp_path / "crate.usdc").read_bytes()
    packed = package({"root.usda": USES["reference"] % "parts/arm.usdc", "parts/arm.usdc": crate})
    return {"usda": ARM.encode(), "usdc": crate, "usdz": packed}[request.param]


def hand(bundle, times=TIMES, name="Hand"):
    poses = ak.sample(bundle.clips["Swing"], bundle.skeleton, times)
    return poses[:, bundle.skeleton.index(name), :3, 3]


def circle(angles):
    return np.stack([2 * np.cos(angles), 2 * np.sin(angles), np.full_like(angles, 3)], axis=1)


def assert_swings(bundle, name="Hand"):
    assert bundle.clips["Swing"].length == pytest.approx(1)
    np.testing.assert_allclose(hand(bundle, name=name), circle(TIMES * np.pi / 2), atol=1e-3)


@pytest.mark.parametrize("name", ["skelCube", "usdskel-001"])
def test_public_files(data, name):
    path = data / "usd" / f"{name}.usda"
    assert_matches(ak.load(path), read_expected(path), 1e-3)


def test_each_form(load, content):
    assert_swings(load(content))


def test_declared_units_and_axes(load):
    np.testing.assert_allclose(hand(load(ARM, units="m", up="y"))[0], (1, 1.5, 0), atol=1e-5)


def test_the_stage_range_cuts_the_clip(load):
    bundle = load(ARM.replace("upAxis", "startTimeCode = 12\nendTimeCode = 17\nupAxis"))
    assert bundle.clips["Swing"].length == 0.5
    wanted = circle((0.2 + TIMES / 2) * np.pi / 2)
    np.testing.assert_allclose(hand(bundle, TIMES / 2), wanted, atol=1e-3)


def test_a_prim_that_spins_carries_the_skeleton(load):
    spin = '"xformOp:rotateZ"]\nfloat xformOp:rotateZ.timeSamples = {10: 0, 20: 360}'
    bundle = load(ARM.replace('"xformOp:translate"]', f'"xformOp:translate", {spin}'))
    np.testing.assert_allclose(hand(bundle), circle(TIMES * 2.5 * np.pi), atol=1e-3)


def test_the_bind_pose_stands_in_for_a_rest_pose(load):
    assert_swings(load(ARM.replace("restTransforms", "bindTransforms")))


def test_an_animation_alone_plays_on_another_file(load):
    alone = load("#usda 1.0\n(timeCodesPerSecond = 10)\n" + ARM[ARM.index("    def SkelA") : -2])
    assert alone.skeleton is None
    assert_swings(ak.Bundle(load(ARM).skeleton, alone.clips))


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\n\n"), ("utf-8", "\r")]
)
def test_text_however_it_was_saved(load, encoding, line_end):
    text = "\n" + ARM.replace("Hand", "Mainé手").replace("    ", "\t")
    assert_swings(load(text.replace("\n", line_end).encode(encoding)), "Mainé手")


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_other_files_are_read_only_within_the_folder(tmp_path, monkeypatch, caplog, use):
    model = tmp_path / "model" / "hero.usda"
    (model.parent / "my parts").mkdir(parents=True)
    (model.parent / "my parts" / "arm.usda").write_text(ARM)
    (tmp_path / "arm.usda").write_text(ARM)
    relay = USES["reference"].replace("\n", '\n(defaultPrim = "Hero")\n', 1)
    (model.parent / "relay.usda").write_text(relay % "../arm.usda")

    def load_using(asset, **options):
        model.write_text(use % asset)
        return ak.load(model, **options)

    assert_swings(load_using("./my parts/arm.usda"))
    outside = tmp_path / "arm.usda"
    for asset in (outside, outside.as_uri()):
        with pytest.raises(ak.FormatError, match="only files in the model's folder"):
            load_using(asset, root=tmp_path)
    for asset in ("../arm.usda", "relay.usda"):
        with pytest.raises(ak.FormatError, match=r"outside the file's folder.*root="):
            load_using(asset)
        with pytest.raises(ak.FormatError, match="outside the root"):
            load_using(asset, root=model.parent / "my parts")
        assert_swings(load_using(asset, root=tmp_path))
    model.write_bytes(package({"root.usda": use % "../arm.usda"}))
    with pytest.raises(ak.FormatError, match="outside the package"):
        ak.load(model, root=tmp_path)
    monkeypatch.chdir(tmp_path)  # where OpenUSD would look next
    for asset in ("arm.usda", '`"../arm.usda"`'):
        assert load_using(asset).skeleton is None
        assert f"@{asset}@ is missing" in caplog.text


@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_a_link_does_not_lead_out_of_the_folder(tmp_path, use):
    model = tmp_path / "model" / "hero.usda"
    (model.parent / "parts").mkdir(parents=True)
    (tmp_path / "arm.usda").write_text(ARM)
    link(model.parent / "link.usda", tmp_path / "arm.usda")
    model.write_text(use % "link.usda")
    with pytest.raises(ak.FormatError, match=r"outside the file's folder.*root="):
        ak.load(model)
    with pytest.raises(ak.FormatError, match="outside the root"):
        ak.load(model, root=model.parent / "parts")
    assert_swings(ak.load(model, root=tmp_path))


def test_a_spline_turns_a_prim(load, caplog):
    spin = '"xformOp:rotateZ"]\ndouble xformOp:rotateZ.spline = {10: 0; post linear, 20: 360}'
    bundle = load(ARM.replace('"xformOp:translate"]', f'"xformOp:translate", {spin}'))
    np.testing.assert_allclose(hand(bundle), circle(TIMES * 2.5 * np.pi), atol=1e-3)
    assert not caplog.messages


def test_value_clips_are_left_out(load, caplog):
    clips = '"Swing" (clips = {dictionary default = {asset[] assetPaths = [@../a.usda@]}})'
    assert_swings(load(ARM.replace('"Swing"', clips)))
    assert "/Rig/Swing: value clips are left out" in caplog.text


@pytest.mark.parametrize("sweep", [cut_short, change_bytes])
@pytest.mark.usefixtures("one_fork")
def test_damaged_files(tmp_path, sweep, content):
    assert sweep(tmp_path / "arm.usd", content) < 200


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("= (0, 0, 3)", "= = 3", "line 9: "),
        (
            "[(0, 0, 0)]",
            "[(0, 0, 0), (1, 1, 1)]",
            r"prims\[/Rig/Swing\]: 2 translations .* 1 joints",
        ),
        ('"Arm", "Arm/Hand"', '"Arm/Hand", "Arm"', r"prims\[/Rig/Arm\]: .* before its parent"),
        ("(2,0,0,1)", "(nan,0,0,1)", r"prims\[/Rig/Arm\]: a transform is not finite"),
        ("20:", "1e9:", "one day"),
    ],
)
def test_mistakes_are_placed(load, old, new, message):
    with pytest.raises(ak.FormatError, match=message):
        load(ARM.replace(old, new))


def test_limits(tmp_path):
    def nested(depth):
        return ("#usda 1.0\n" + 'def Xform "a" {\n' * depth + "}\n" * depth).encode()

    bomb = bytearray(package({"a.usda": ARM}, zipfile.ZIP_DEFLATED))
    size = bomb.index(b"PK\x01\x02") + 24
    bomb[size : size + 4] = (4_000_000_000).to_bytes(4, "little")
    chain = {f"{i}.usda": USES["sublayer"] % f"{i + 1}.usda" for i in range(100)}
    cases = {
        "a cycle": (USES["sublayer"] % "0.usd").encode(),
        "deeper than the limit of 1024": nested(1100),
        "deeper than the limit of 64": package(chain),
        "unpacks to 4000000000 bytes": bomb,
        "limit": nested(200_000),  # overflows the parser's stack
    }
    paths = [tmp_path / f"{index}.usd" for index in range(len(cases))]
    for path, content in zip(paths, cases.values(), strict=True):
        path.write_bytes(content)
    for wanted, message in zip(cases, load_capped(*paths), strict=True):
        assert wanted in str(message)

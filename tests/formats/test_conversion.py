import numpy as np
import pytest

import animkit as ak
from animkit.formats.conversion import Conversion, Measured
from animkit.formats.origins import ORIGINS

TIMES = np.linspace(0, 1, 7)
AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1)}
AXES |= {f"-{name}": tuple(-part for part in axis) for name, axis in AXES.items()}
GLTF = """{"asset": {"version": "2.0"}, "skins": [{"joints": [1]}], "nodes": [
    {"name": "rig:Hips", "translation": [0, 1, 0], "children": [1]},
    {"name": "%s", "translation": [0, 0.5, 0]}]}"""


def random_bundle(from_rest):
    """Two roots, one after its child, with offsets, uneven scales and cubic keys."""
    draw = np.random.default_rng(1).normal

    def turns(count):
        values = draw(size=(count, 4))
        return values / np.linalg.norm(values, axis=1, keepdims=True)

    def cubic(values):
        into, out = draw(size=(2, *values.shape))
        return ak.Keys([0, 1], values, "cubic", in_tangents=into, out_tangents=out)

    offsets = np.hstack([draw(size=(3, 3)), turns(3)])
    rest = draw(size=(3, 3)), turns(3), draw(1, 0.2, (3, 3))
    skeleton = ak.Skeleton(["a:Hand", "a:Hips", "Prop"], [1, -1, -1], *rest, offsets)
    channels = {
        name: {"translation": cubic(draw(size=(2, 3))), "rotation": cubic(turns(2))}
        for name in ("a:Hand", "a:Hips")
    }
    clip = ak.Clip("Move", channels, from_rest=from_rest, markers=[ak.Marker(0.5, "Step")])
    return ak.Bundle(skeleton, [clip])


def poses(bundle):
    return ak.sample(bundle.clips["Move"], bundle.skeleton, TIMES)


@pytest.mark.parametrize("from_rest", [False, True])
def test_units_and_up_move_every_pose_as_a_whole(from_rest):
    bundle = random_bundle(from_rest)
    converted = Conversion(units="m", scale=3, up="y").apply(Measured(bundle, 0.01, "z"))
    wanted = [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]] @ poses(bundle)
    wanted[..., :3, 3] *= 0.03
    np.testing.assert_allclose(poses(converted), wanted, atol=2e-5)
    assert converted.clips["Move"].markers == bundle.clips["Move"].markers


def test_up_turns_a_root_that_spins_by_euler_angles(tmp_path):
    spin = ak.Clip("Move", {"Hips": {"rotation": ak.Keys([0, 1], [(0, 0, 0), (0, 0, 360)])}})
    ak.save(tmp_path / "spin.akb", ak.Bundle(ak.Skeleton(["Hips"], [-1]), [spin]))
    turned = poses(ak.load(tmp_path / "spin.akb", up="y", file_up="z"))[:, 0]
    angles = 2 * np.pi * TIMES
    x_axes = np.column_stack([np.cos(angles), 0 * angles, -np.sin(angles)])
    np.testing.assert_allclose(turned[:, :3, 0], x_axes, atol=np.radians(0.1))
    np.testing.assert_allclose(turned[:, :3, 2], [AXES["y"]] * len(TIMES), atol=1e-5)


@pytest.mark.parametrize("up", AXES)
def test_any_axis_turns_to_any_other_without_mirroring(up):
    for file_up, axis in AXES.items():
        source = Measured(ak.Bundle(ak.Skeleton(["Head"], [-1], [axis])), None)
        skeleton = Conversion(up=up.upper(), file_up=file_up).apply(source).skeleton
        pose = ak.sample(ak.Clip("Rest", {}), skeleton, [0])[0, 0]
        np.testing.assert_allclose([pose[:3, 3], pose[:3, :3] @ axis], [AXES[up]] * 2, atol=1e-6)


def test_joints_and_targets_are_renamed_together(caplog):
    bundle = random_bundle(False)
    conversion = Conversion(names={"Hand": "b:Paw", "Porp": "Hat"}, strip_namespaces=True)
    renamed = conversion.apply(Measured(bundle, None))
    assert renamed.skeleton.names == ("b:Paw", "Hips", "Prop")
    assert list(renamed.clips["Move"].channels) == ["b:Paw", "Hips"]
    np.testing.assert_allclose(poses(renamed), poses(bundle), atol=1e-5)
    assert caplog.messages == ['no joint is "Porp"; did you mean "Prop"?']


def test_gltf_is_in_metres_with_y_up(load):
    skeleton = load(GLTF % "Head", units="cm", up="z").skeleton
    np.testing.assert_allclose(skeleton.translations, [[0, 0, 100], [0, 50, 0]])


def test_what_the_file_does_not_say_is_not_guessed():
    source = Measured(ak.Bundle(None, random_bundle(False).clips), None)
    with pytest.raises(ak.ArgumentError, match=r"declares no unit.*scale="):
        Conversion(units="m").apply(source)
    with pytest.raises(ak.ArgumentError, match="no skeleton"):
        Conversion(up="z").apply(source)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"units": "yards"}, "units must be one of m, cm"),
        ({"up": 1}, "up must be one of x, y"),
        ({"file_up": "z"}, "file_up needs up"),
        ({"scale": 0}, "above 0"),
        ({"scale": float("nan")}, "above 0"),
        ({"names": ["Hips"]}, "must be a dict"),
        ({"names": {"Hips": ""}}, "is empty"),
        ({"strip_namespaces": True}, 'model.dat: "rig:Hips" and "Hips" would both be named'),
    ],
)
def test_bad_options(load, options, message):
    with pytest.raises(ak.ArgumentError, match=message):
        load(GLTF % "Hips", **options)


@pytest.mark.parametrize(
    "options",
    [{}, {"all_nodes": True}, {"units": "cm"}, {"scale": 2}, {"up": "z"}, {"names": {"Head": "H"}}],
)
def test_only_a_load_with_the_defaults_can_be_named_by_an_id(load, options):
    assert (load(GLTF % "Head", **options).skeleton in ORIGINS) == (not options)

import json
import pickle
import struct

import numpy as np
import pytest
from pose.test_library import Allocator

import animkit as ak
from animkit._base.native import ffi, lib, new_def
from animkit.assets.sampling import binding_of

BODY = ak.builtin()
SKELETON = BODY.skeleton
WALK = ak.compress(BODY.clips["Walk"], SKELETON)


def skin_error(clip, other, skeleton, radius):
    """The most that any point within the radius of a joint may be off, at random times."""
    times = np.random.default_rng(0).random(400) * clip.length
    off = ak.sample(clip, skeleton, times).astype(float) - ak.sample(other, skeleton, times)
    directions = np.random.default_rng(1).normal(size=(3, 24))
    points = np.vstack([radius * directions / np.linalg.norm(directions, axis=0), np.ones(24)])
    return np.linalg.norm(off @ points, axis=2).max()


def bound_bytes(clip, skeleton):
    return clip.nbytes + lib.ak_binding_bytes(binding_of(clip, skeleton))


def chain(count=10, **options):
    names = [f"j{index}" for index in range(count)]
    turns = np.random.default_rng(2).normal(size=(count, 4)) * 0.2 + [0, 0, 0, 1]
    return ak.Skeleton(names, range(-1, count - 1), [[0, 0.2, 0]] * count, turns, **options)


def wandering(interpolation, *, euler=False, **options):
    rng, times = np.random.default_rng(3), np.arange(61) / 30

    def keys(start, pace):
        values = start + np.cumsum(rng.normal(size=(len(times), len(start))) * pace, axis=0)
        slopes = np.gradient(values, times, axis=0)
        tangents = (
            {"in_tangents": slopes, "out_tangents": slopes} if interpolation == "cubic" else {}
        )
        return ak.Keys(times, values, interpolation, **tangents)

    channels = {
        f"j{index}": {"rotation": keys([0, 0, 0], 2) if euler else keys([0, 0, 0, 1], 0.01)}
        for index in range(10)
    }
    channels["j0"]["translation"] = keys([0, 1, 0], 0.05)
    channels["j4"]["scale"] = keys([1, 1, 1], 0.005)
    channels["j9"]["translation"] = ak.Keys([0], [[0.1, 0.2, 0.3]])
    return ak.Clip("Wander", channels, **options)


KINDS = {
    "linear": wandering("linear"),
    "step": wandering("step"),
    "cubic": wandering("cubic"),
    "euler": wandering("linear", euler=True),
    "from rest": wandering("linear", from_rest=True, nlerp=True),
    "cut short": wandering("linear", length=1.01),
    "held": wandering("linear", length=3),
}


@pytest.mark.parametrize("error", [0.01, 0.001])
@pytest.mark.parametrize("kind", KINDS)
def test_the_skin_stays_within_the_error(kind, error):
    skeleton, clip = chain(), KINDS[kind]
    small = ak.compress(clip, skeleton, error, skin_distance=0.3)
    assert small.compressed
    assert bound_bytes(small, skeleton) < bound_bytes(clip, skeleton)
    assert error / 10 < skin_error(clip, small, skeleton, 0.3) <= error


@pytest.mark.parametrize("easing", ["BounceOut", "ElasticOut", "CircularIn", "Steps(3, End)"])
def test_the_error_holds_between_eased_keys(easing):
    skeleton, clip = chain(), wandering(easing, length=0.3)
    small = ak.compress(clip, skeleton, 0.01, skin_distance=0.3)
    assert small.compressed
    assert skin_error(clip, small, skeleton, 0.3) <= 0.01


def test_the_error_is_measured_through_a_scaled_root():
    skeleton = chain(scales=[[-50, 50, 50]] + [[1, 1, 1]] * 9)
    small = ak.compress(KINDS["linear"], skeleton, 0.1, skin_distance=15)
    assert 0.01 < skin_error(KINDS["linear"], small, skeleton, 15 / 50) <= 0.1


@pytest.mark.parametrize("kind", ["linear", "from rest"])
def test_its_channels_are_what_it_plays_with_any_instructions(kind, monkeypatch):
    small, times = ak.compress(KINDS[kind], chain(), 0.01), np.linspace(0, 2, 50)
    for skeleton in (chain(), chain(6), chain(17)):
        poses = ak.sample(small, skeleton, times)
        plain = small.replace(channels=small.channels)
        assert not plain.compressed
        np.testing.assert_allclose(poses, ak.sample(plain, skeleton, times), atol=2e-5)
        with monkeypatch.context() as patch:
            patch.setenv("ANIMKIT_SIMD", "scalar")
            assert ak.sample(small, skeleton, times).tobytes() == poses.tobytes()


@pytest.mark.parametrize("simd", ["", "scalar"])
@pytest.mark.parametrize("error", [0.01, 3], ids=["near unit length", "far from it"])
def test_two_clips_blend_as_their_channels_do_on_a_long_skeleton(error, simd, monkeypatch):
    monkeypatch.setenv("ANIMKIT_SIMD", simd)
    skeleton, keyed = chain(150), KINDS["linear"].channels
    spread = ak.Clip("Wander", {f"j{15 * index + 5}": keyed[f"j{index}"] for index in range(10)})
    small = ak.compress(spread, skeleton, error)
    assert small.compressed

    def blend(clip):
        world = ak.World()
        world.assets["wander"] = clip
        rig = ak.Kit(world).attach_rig(world.spawn("Snake", skeleton))
        for name, speed in ("Slow", 1), ("Fast", 3):
            world.kits[0].register(name, id="wander")
            rig.play(name, fade=0, weight=0.5, speed=speed)
        world.step(0.41)
        return world.poses(skeleton)

    plain = small.replace(channels=small.channels)
    np.testing.assert_allclose(blend(small), blend(plain), atol=1e-4)


def test_joints_that_the_skeleton_lacked_stay_exact_and_play_on_another():
    small = ak.compress(KINDS["linear"], chain(6), 0.01)
    given, kept = (each.channels["j7"]["rotation"] for each in (KINDS["linear"], small))
    assert kept.values.tobytes() == given.values.tobytes()
    assert skin_error(small, small.replace(channels=small.channels), chain(), 0.3) < 1e-4


def test_a_target_in_another_namespace_leaves_a_compressed_joint_alone():
    alone = KINDS["linear"]
    partner = {"partner:j2": {"translation": ak.Keys([0], [[5, 5, 5]])}}
    small = ak.compress(alone.replace(channels=alone.channels | partner), chain(), 0.01)
    assert small.compressed
    assert "partner:j2" in small.channels
    assert skin_error(alone, small, chain(), 0.3) < 0.01


def test_a_model_of_parts_is_told_that_it_will_not_move(caplog):
    world = ak.World()
    world.assets["walk"] = WALK
    kit, model = ak.Kit(world), world.spawn("Puppet")
    world.create("Part", "LeftUpperLeg", parent=model)
    kit.register("Walk", id="walk")
    kit.attach_rig(model).play("Walk")
    world.step(0.1)
    assert caplog.messages == ['"Walk" skips its compressed joints: Puppet has no skeleton']


def played(clip, **options):
    world = ak.World()
    world.assets.update(walk=clip, run=BODY.clips["Run"])
    kit, model = ak.Kit(world), world.spawn("Hero", SKELETON)
    kit.register("Walk", id="walk", **options)
    kit.register("Run", id="run")
    rig = kit.attach_rig(model)
    rig.play("Walk", fade=0)
    rig.play("Run", fade=1)
    world.step(0.4)
    return world.poses(SKELETON)[0], np.array(model.position)


@pytest.mark.parametrize("options", [{}, {"root_motion": "LowerTorso"}], ids=str)
def test_it_blends_and_travels_in_a_world(options):
    channels = {target: dict(keyed) for target, keyed in BODY.clips["Walk"].channels.items()}
    travel = ak.Keys([0, 0.3, 0.6], [[0, 1, 0], [0.1, 1.1, -0.5], [0, 1, -1.5]])
    channels["LowerTorso"]["translation"] = travel
    clip = BODY.clips["Walk"].replace(channels=channels)
    small = ak.compress(clip, SKELETON)
    assert small.compressed
    for found, expected in zip(played(small, **options), played(clip, **options), strict=True):
        np.testing.assert_allclose(found, expected, atol=0.002)
    assert played(small, **options)[1].any() == bool(options)


def test_all_else_about_the_clip_is_kept():
    glow = ak.Keys([0, 0.5], [0.1, 0.7], "ease_in")
    clip = BODY.clips["Walk"].replace(
        channels=BODY.clips["Walk"].channels | {"": {"glow": glow}},
        muted={"": {"dim": glow}},
        keyframe_names=[ak.Marker(0.1, "Pose")],
    )
    small = ak.compress(clip, SKELETON)
    for copy in (small, pickle.loads(pickle.dumps(small)), small.replace(name=clip.name)):
        assert copy.compressed
        for name in ("name", "length", "looped", "priority", "markers", "keyframe_names"):
            assert getattr(copy, name) == getattr(clip, name)
        assert copy.channels[""]["glow"].values.tobytes() == glow.values.tobytes()
        assert list(copy.muted[""]) == ["dim"]
        assert skin_error(small, copy, SKELETON, 1) == 0


def test_tools_take_it_as_they_take_any_clip(tmp_path):
    walk = BODY.clips["Walk"]
    giant = SKELETON.replace(translations=SKELETON.translations * 1.2)
    assert skin_error(ak.mirror(WALK, SKELETON), ak.mirror(walk, SKELETON), SKELETON, 0.1) < 0.001
    moved = [ak.retarget(each, SKELETON, giant) for each in (WALK, walk)]
    assert skin_error(*moved, giant, 0.1) < 0.01
    assert ak.mark_footsteps(WALK, SKELETON).compressed
    ak.save(tmp_path / "a.glb", ak.Bundle(SKELETON, [WALK]))
    assert skin_error(ak.load(tmp_path / "a.glb").clips["Walk"], walk, SKELETON, 0.1) < 0.001
    assert skin_error(ak.compress(WALK, SKELETON, 0.01), WALK, SKELETON, 0.1) < 0.01


def test_a_clip_without_joints_is_returned_as_it_is():
    clip = ak.Clip("Glow", {"": {"glow": ak.Keys([0, 1], [0, 1])}})
    assert ak.compress(clip, SKELETON) is clip


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"error": 0}, "the error must be a distance above 0"),
        ({"error": float("nan")}, "the error must be a distance above 0"),
        ({"error": 1e-12}, "finer than 32-bit floats"),
        ({"skin_distance": -1}, "skin_distance must be above 0"),
        ({"skeleton": chain()}, "the skeleton has 0 of the clip's"),
        ({"clip": "Walk"}, "clip must be a Clip"),
    ],
)
def test_a_refusal_names_its_cause(options, message):
    with pytest.raises(ak.ArgumentError, match=message):
        ak.compress(**{"clip": BODY.clips["Walk"], "skeleton": SKELETON} | options)


def test_each_allocation_may_fail_and_nothing_leaks():
    clip, skeleton = wandering("linear", length=0.06), chain()
    for grants in range(1000):
        memory, error = Allocator(grants), ffi.new("ak_error *")
        definition = new_def("ak_compress_def")
        definition.allocator, definition.error = memory.c, 0.1
        definition.clip, definition.skeleton = clip._c, skeleton._c
        made = lib.ak_compress_clip(definition, error)
        lib.ak_clip_release(made)
        assert memory.live == {}
        if made:
            break
        assert error.status == lib.AK_ERROR_MEMORY
    assert made
    assert grants > 30


def bound_vertices(path):
    """Each joint's weighted share of each skinned vertex, straight from the GLB's bytes."""
    content = path.read_bytes()
    (size,) = struct.unpack_from("<I", content, 12)
    gltf, binary = json.loads(content[20 : 20 + size]), content[28 + size :]

    def read(index, width):
        accessor = gltf["accessors"][index]
        view = gltf["bufferViews"][accessor["bufferView"]]
        dtype = {5121: "u1", 5123: "u2", 5126: "f4"}[accessor["componentType"]]
        assert "byteStride" not in view
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(binary, dtype, accessor["count"] * width, start).reshape(-1, width)

    (skin,) = gltf["skins"]
    binds = read(skin["inverseBindMatrices"], 16).reshape(-1, 4, 4).transpose(0, 2, 1)
    parts = []
    for node in (node for node in gltf["nodes"] if "skin" in node):
        for primitive in gltf["meshes"][node["mesh"]]["primitives"]:
            found = primitive["attributes"]
            points = np.pad(read(found["POSITION"], 3), ((0, 0), (0, 1)), constant_values=1)
            weights = np.zeros((len(points), len(binds)))
            places = np.arange(len(points))[:, None], read(found["JOINTS_0"], 4)
            np.add.at(weights, places, read(found["WEIGHTS_0"], 4))
            parts.append(np.einsum("vj,jab,vb->vja", weights, binds, points))
    return [gltf["nodes"][joint]["name"] for joint in skin["joints"]], np.concatenate(parts)


def test_the_knight_fits_its_budgets_and_its_vertices_stay_within_a_millimetre(data):
    knight = ak.load(data / "gltf/Knight.glb")
    skeleton, clips = knight.skeleton, list(knight.clips.values())
    small = [ak.compress(clip, skeleton) for clip in clips]
    assert sum(bound_bytes(clip, skeleton) for clip in clips) < 4_500_000
    assert sum(bound_bytes(clip, skeleton) for clip in small) < 780_000

    names, vertices = bound_vertices(data / "gltf/Knight.glb")
    joints = [skeleton.index(name) for name in names]
    for clip, other in zip(clips, small, strict=True):
        times = np.random.default_rng(0).random(12) * clip.length
        off = ak.sample(clip, skeleton, times).astype(float) - ak.sample(other, skeleton, times)
        moved = np.tensordot(off[:, joints, :3], vertices, axes=([1, 3], [1, 2]))
        assert np.linalg.norm(moved, axis=1).max() <= 0.001

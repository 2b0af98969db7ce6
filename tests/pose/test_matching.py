"""Clips on skeletons that they were not made for, and rigs of rigid parts."""

import logging
import pickle

import numpy as np
import pytest
from pose.reference import X, Y, Z, about, unit

import animkit as ak


def moving(*targets):
    """Each target is held at an x of its number, counted from 1."""
    keys = {name: {"translation": ak.Keys([0], [[i, 0, 0]])} for i, name in enumerate(targets, 1)}
    return ak.Clip("Move", keys)


def flat(*names):
    return ak.Skeleton(names, [-1] * len(names))


@pytest.mark.parametrize(
    ("targets", "joints", "movers"),
    [
        (["mixamorig:Hips", "mixamorig:Head"], ["Head", "Hips"], [2, 1]),
        (["Hips"], ["mixamorig:Hips"], [1]),
        (["mixamorig:Hips"], ["scene:mixamorig1:Hips"], [1]),
        (["other:Hips", "Hips"], ["Hips"], [2]),
        (["a:Hips", "b:Hips"], ["Hips"], [0]),
        (["Hips"], ["a:Hips", "b:Hips"], [0, 0]),
        (["b:Hips"], ["a:Hips", "b:Hips"], [0, 1]),
        (["a:"], ["b:"], [0]),
    ],
)
def test_a_namespace_is_ignored_unless_that_is_ambiguous(targets, joints, movers):
    clip, skeleton = moving(*targets), flat(*joints)
    assert ak.sample(clip, skeleton, 0, "local")[0, :, 0].tolist() == movers
    binding = ak.bind_animation(clip, skeleton)
    assert binding.active_rig_indices.tolist() == [i for i, mover in enumerate(movers) if mover]
    assert binding.active_channel_indices.tolist() == [mover - 1 for mover in movers if mover]
    assert binding.unmatched == tuple(t for i, t in enumerate(targets, 1) if i not in movers)


def test_a_name_map_may_leave_out_the_namespace_and_may_swap_names():
    clip = moving("rig:pelvis", "L", "R").renamed({"pelvis": "Hips", "L": "R", "R": "L"})
    assert ak.sample(clip, flat("Hips", "L", "R"), 0, "local")[0, :, 0].tolist() == [1, 3, 2]
    with pytest.raises(ak.ArgumentError, match='"L" and "R" would both be named "R"'):
        moving("L", "R").renamed({"L": "R"})


@pytest.mark.parametrize(("joints", "warns"), [("AB", False), ("A", True)])
def test_matching_under_half_warns_in_a_binding_and_in_a_kit(joints, warns, world, kit, caplog):
    clip, skeleton = moving(*"ABCD"), flat(*joints)
    world.assets["move"] = clip
    kit.register("Move", id="move")
    with caplog.at_level(logging.WARNING, "animkit"):
        ak.bind_animation(clip, skeleton)
        kit.attach_rig(world.spawn("Hero", skeleton)).play("Move")
    assert caplog.text.count("""has 1 of the clip's 4 joints, and no "B\"""") == 2 * warns
    assert len(caplog.records) == 2 * warns


def test_a_binding_is_frozen_and_refuses_another_clip_or_rig(world):
    clip, skeleton = moving("pelvis"), flat("Root", "Hips")
    binding = ak.bind_animation(clip, world.spawn("Hero", skeleton), {"pelvis": "Hips"})
    assert binding.active_count == 1
    assert not binding.active_rig_indices.flags.writeable
    assert binding.sample(clip, flat("Root", "Hips"), 0, "local")[0, :, 0].tolist() == [0, 1]
    for arguments in [(clip, flat("Hips", "Root")), (moving("Hips"), skeleton)]:
        with pytest.raises(ak.ArgumentError, match="another clip or another rig"):
            binding.sample(*arguments, 0)


def matrix(translation, rotation, scale=(1, 1, 1)):
    v, w = np.asarray(rotation[:3], float), rotation[3]
    result = np.eye(4)
    turned = [axis + 2 * np.cross(v, np.cross(v, axis) + w * axis) for axis in np.eye(3)]
    result[:3, :3], result[:3, 3] = np.transpose(turned) * scale, translation
    return result


@pytest.mark.parametrize("interpolation", ["linear", "step", "cubic"])
def test_keys_from_rest_and_part_offsets_compose_as_matrices_do(
    interpolation, on_each_instruction_set
):
    rng = np.random.default_rng(5)
    names, count = [f"J{i}" for i in range(11)], 11
    rest = rng.normal(size=(count, 3)), unit(rng.normal(size=(count, 4)))
    offsets = rng.normal(size=(count, 3)), unit(rng.normal(size=(count, 4)))
    skeleton = ak.Skeleton(names, np.arange(count) - 1, *rest, offsets=np.hstack(offsets))
    moves, turns = rng.normal(size=(count, 3, 3)), unit(rng.normal(size=(count, 3, 4)))
    moves[3], moves[4] = 0, moves[4, 0]  # at rest, and constant

    def keys(values):
        still = np.zeros_like(values)
        return ak.Keys([0, 1, 2], values, interpolation, in_tangents=still, out_tangents=still)

    channels = {
        name: {"translation": keys(moves[i]), "rotation": keys(turns[i])}
        for i, name in enumerate(names)
    }
    clip, skeleton = pickle.loads(pickle.dumps((ak.Clip("C", channels, from_rest=True), skeleton)))
    first, *others = on_each_instruction_set(lambda: ak.sample(clip, skeleton, [0, 1, 2]))
    assert all(other.tobytes() == first.tobytes() for other in others)
    for key in range(3):
        pivot = np.eye(4)
        for i in range(count):
            pivot = pivot @ matrix(rest[0][i], rest[1][i]) @ matrix(moves[i, key], turns[i, key])
            part = pivot @ matrix(offsets[0][i], offsets[1][i])
            np.testing.assert_allclose(first[key, i], part, atol=3e-5)


def test_a_scaled_rest_pose_scales_the_keys_that_follow_it():
    skeleton = ak.Skeleton(["A"], [-1], [[1, 0, 0]], [about(Z, 90)], [[2, 2, 2]])
    keys = {"translation": ak.Keys([0], [X]), "scale": ak.Keys([0], [[3, 1, 1]])}
    local = ak.sample(ak.Clip("C", {"A": keys}, from_rest=True), skeleton, 0, "local")[0, 0]
    np.testing.assert_allclose(local[[0, 1, 2, 7, 8, 9]], [1, 2, 0, 6, 2, 2], atol=1e-6)


@pytest.mark.parametrize("kind", ["Reach", "LookAt"])
def test_ik_turns_about_the_pivots_and_puts_the_part_on_the_target(kind, world, kit):
    down, turned = [0, -0.5, 0, 0, 0, 0, 1], [0, -0.5, 0, *about(Y, 90)]
    arm = ak.Skeleton(
        ["Torso", "Upper", "Lower", "Hand"],
        [-1, 0, 1, 2],
        [[0, 0, 0], [1, 0, 0], [0, -1, 0], [0, -1, -0.1]],
        offsets=[[0, 0, 0, 0, 0, 0, 1], down, down, turned],
    )
    hero, target = world.spawn("Hero", arm), np.array([1.5, -1, -1.5])
    kit.attach_rig(hero).ik("Goal", type=kind, target=target, end_effector="Hand", fade_in=0)
    pose = hero.pose()
    np.testing.assert_allclose(hero.joint("Hand").position, pose[3, :3, 3], atol=1e-6)
    np.testing.assert_allclose(pose[1] @ [0, 0.5, 0, 1], [1, 0, 0, 1], atol=1e-6)
    if kind == "Reach":
        np.testing.assert_allclose(pose[3, :3, 3], target, atol=1e-4)
    else:
        np.testing.assert_allclose(-pose[3, :3, 2], unit(target - pose[3, :3, 3]), atol=1e-4)


def test_an_offset_that_is_no_rotation_is_refused():
    with pytest.raises(ak.ArgumentError, match=r'joint "A".*not a rotation'):
        ak.Skeleton(["A"], [-1], offsets=[[0] * 7])

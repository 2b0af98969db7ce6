import numpy as np
import pytest
from pose.reference import rotation_matrices

import animkit as ak


@pytest.fixture(params=["mannequin", "Knight"])
def scene(request):
    """A world of 11 models, a whole batch and more, each 0.05 s behind the last."""
    bundle = ak.builtin()
    if request.param == "Knight":
        bundle = ak.load(request.getfixturevalue("data") / "gltf/Knight.glb")
    world = ak.World()
    world.assets["walk"] = clip = bundle.clips.get("Walking_A") or bundle.clips["Walk"]
    kit = ak.Kit(world)
    kit.register("Walk", id="walk", looped=True)
    for i in range(11):
        model = world.spawn("Hero", bundle.skeleton)
        model.position, model.rotation, model.scale = (i, 2, 3), (0, 0.6, 0, 0.8), (-1, 1, 1)
        kit.attach_rig(model).play("Walk", fade=0)
        world.step(0.05)
    return world, bundle.skeleton, clip


def test_they_are_the_bits_that_sampling_gives(scene):
    world, skeleton, clip = scene
    expected = ak.sample(clip, skeleton, np.arange(11, 0, -1) * 0.05, "local")
    poses = world.poses(skeleton, space="local")
    assert (poses.shape, poses.dtype) == ((11, len(skeleton), 10), np.float32)
    assert np.array_equal(poses, expected)
    poses[:] = 0
    assert world.poses(skeleton, space="local", out=poses) is poses
    assert np.array_equal(poses, expected)


def test_with_ik_they_compose_to_the_matrices(scene):
    world, skeleton, _ = scene
    rig = world.kits[0].rigs[3]
    before = rig.model.pose("local")
    hand = ak.anatomy(skeleton).joints["leftHand"]
    rig.ik("Grab", type="Reach", target=(3, 9, 3), end_effector=hand, fade_in=0)
    local = rig.model.pose("local")
    assert np.abs(local - before).max() > 0.1
    matrices = np.tile(np.eye(4), (len(skeleton) + 1, 1, 1))
    matrices[:-1, :3, :3] = rotation_matrices(local[:, 3:7]) * local[:, None, 7:]
    matrices[:-1, :3, 3] = local[:, :3]
    for joint, parent in enumerate(skeleton.parents):
        matrices[joint] = matrices[parent] @ matrices[joint]
    if skeleton.offsets is not None:
        matrices[:-1, :3, 3] += (matrices[:-1, :3, :3] @ skeleton.offsets[:, :3, None])[..., 0]
    assert rig.model.pose() == pytest.approx(matrices[:-1], abs=1e-5)


def test_a_pose_rate_holds_only_its_own_row(scene):
    world, skeleton, _ = scene
    world.kits[0].rigs[4].model.pose_rate = 2
    poses = world.poses(skeleton, space="local")
    before = poses.copy()
    world.step(0.1)
    world.poses(skeleton, space="local", out=poses)
    expected = world.poses(skeleton, space="local")
    expected[4] = before[4]
    assert np.array_equal(poses, expected)


def test_what_does_not_go_together_is_refused():
    world, skeleton = ak.World(), ak.builtin().skeleton
    world.spawn("Hero", skeleton)
    with pytest.raises(ak.ArgumentError, match="skinning gives matrices"):
        world.poses(skeleton, space="local", skinning=True)
    with pytest.raises(ak.ArgumentError, match='space must be "model" or "local"'):
        world.poses(skeleton, space="world")
    with pytest.raises(ak.ArgumentError, match=r"shape \(1, 16, 10\)"):
        world.poses(skeleton, space="local", out=world.poses(skeleton))

"""Planters step side by side, and none can tell."""

import math

import numpy as np
import pytest

import animkit as ak

FEET = ["LeftFoot", "RightFoot"]
ALONG = np.arange(-8, 8, 0.05)
X, Z = np.meshgrid(ALONG, ALONG)
HEIGHTS = 0.3 * np.sin(X) * np.cos(Z) + 0.3 * np.floor(Z) * (X > 2)  # hills, then stairs
HEIGHTS[(X < -5) & (abs(Z) < 1)] = np.nan
GRID = ak.HeightField(HEIGHTS, origin=(-8, -8), spacing=0.05)
COUNT = 21
SCALES = {3: (-1, 1, 1), 5: (0, 0, 0), 6: (2, 2, 2), 17: (0.01, 0.01, 0.01)}


def add_walker(kit, i):
    rig = kit.attach_rig(kit.world.spawn("Walker", ak.builtin().skeleton))
    rig.play("Run" if i % 3 == 0 else "Walk", fade=0, speed=1 + i / 20)
    rotation = np.array([0.1 * (i == 4), math.sin(i), 0, math.cos(i)])
    rig.model.rotation = rotation / np.linalg.norm(rotation)
    rig.model.scale = SCALES.get(i, (1, 1, 1))
    if i % 5 == 2:
        rig.modify("Lean", ak.BoneRotation("LowerTorso", (0.1, 0, 0, 1)), fade_in=0)
    ground = ak.HeightField(GRID.height) if i == 18 else GRID
    rig.modify("Feet", ak.FootPlanter(FEET, ground, max_tilt=0.1 if i == 9 else 0.8), fade_in=0)
    return rig.model


def walk(walkers):
    world = ak.World()
    kit = ak.Kit(world)
    for name in ("Walk", "Run"):
        kit.register(name, id=f"builtin#{name}")
    models = [add_walker(kit, i) for i in walkers]
    poses = []
    for frame in range(24):
        for i, model in zip(walkers, models, strict=True):
            x, z = 0.8 * i - 8.1, 1.5 - frame / 10 + 5 * (i == 8 and frame > 12) - 9 * (i == 11)
            model.position = x + 20 * (i == 13 and frame < 6), GRID.height(x, z) or 0, z
        world.step(1 / 30)
        poses.append(world.poses(ak.builtin().skeleton))
    return np.array(poses), world.state_hash()


@pytest.fixture(scope="module")
def crowd():
    return walk(range(COUNT))


def test_each_walks_in_a_crowd_as_it_does_alone(crowd):
    for i in range(COUNT):
        np.testing.assert_array_equal(walk([i])[0][:, 0], crowd[0][:, i])


@pytest.mark.parametrize("simd", ["scalar", "sse2", "avx2", "avx512"])
def test_each_instruction_set_gives_the_same_bits(crowd, simd, monkeypatch):
    monkeypatch.setenv("ANIMKIT_SIMD", simd)
    try:
        ak.simd()
    except ak.ArgumentError:
        pytest.skip(f"this machine has no {simd}")
    poses, state = walk(range(COUNT))
    np.testing.assert_array_equal(poses, crowd[0])
    assert state == crowd[1]


def test_a_planter_outlasts_the_equal_one_that_came_first():
    def last_pose(count):
        world = ak.World()
        kit = ak.Kit(world)
        kit.register("Walk", id="builtin#Walk")
        *others, last = [add_walker(kit, 1) for _ in range(count)]
        for model in others:
            model.destroy()
        for _ in range(5):
            world.step(0.1)
        return last.pose()

    np.testing.assert_array_equal(last_pose(3), last_pose(1))


def test_what_a_ground_query_changes_holds_for_the_models_after_it():
    def last_pose(place, moved_to):
        def ground(*ray):
            last.position = moved_to

        world = ak.World()
        kit = ak.Kit(world)
        kit.register("Walk", id="builtin#Walk")
        add_walker(kit, 1)
        asker = kit.attach_rig(world.spawn("Asker", ak.builtin().skeleton))
        asker.modify("Feet", ak.FootPlanter(FEET, ground))
        last = add_walker(kit, 1)
        last.position = place
        world.step(0.1)
        return last.pose()

    np.testing.assert_array_equal(last_pose((0, 0, 0), (1, 0, 1)), last_pose((1, 0, 1), (1, 0, 1)))


@pytest.mark.parametrize("spare_joints", range(8, 17))
def test_legs_share_lanes_wherever_their_joints_lie_in_the_pose(spare_joints):
    names = ["Hips", *(f"Spare{i}" for i in range(spare_joints))]
    parents, places = [-1, *[0] * spare_joints], [(0, 1.8, 0)] * len(names)
    for side, x in (("Left", -0.3), ("Right", 0.3)):
        parents += [0, len(names), len(names) + 1]
        names += [f"{side}Thigh", f"{side}Shin", f"{side}Foot"]
        places += [(x, 0, 0), (0, -0.9, -0.3), (0, -0.9, 0.3)]
    skeleton = ak.Skeleton(names, parents, places)
    world = ak.World()
    kit = ak.Kit(world)
    spots = np.array([(-0.2 * i, 0, 0.3 * i) for i in range(19)])
    for spot in spots:
        rig = kit.attach_rig(world.spawn("Stander", skeleton))
        rig.model.position = spot
        rig.modify("Feet", ak.FootPlanter(FEET, GRID), fade_in=0)
    world.step(0.1)
    feet = world.poses(skeleton)[:, -4::3, :3, 3] + spots[:, None]
    for x, y, z in feet.reshape(-1, 3):
        assert y == pytest.approx(GRID.height(x, z), abs=1e-5)

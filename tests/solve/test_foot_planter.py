import gc
import math
from dataclasses import dataclass

import numpy as np
import pytest

import animkit as ak


@dataclass
class Body:
    bundle: ak.Bundle
    legs: list  # hip, knee and foot of each
    hips: str
    walk: str
    forward: int  # along Z
    speed: float  # of its walk

    def __post_init__(self):
        skeleton = self.bundle.skeleton
        self.chains = np.array([[skeleton.names.index(name) for name in leg] for leg in self.legs])
        self.feet = self.chains[:, 2]
        rest = ak.sample(ak.Clip("Rest", {}), skeleton, [0])[0, :, :3, 3]
        self.leg_length = np.linalg.norm(np.diff(rest[self.chains[0]], axis=0), axis=1).sum()
        self.ankle = rest[self.feet[0], 1]


def make_mannequin():
    legs = [
        [side + part for part in ("UpperLeg", "LowerLeg", "Foot")] for side in ("Left", "Right")
    ]
    return Body(ak.builtin(), legs, "LowerTorso", "Walk", -1, 3.6)


def make_knight(data):
    legs = [[f"{part}.{side}" for part in ("upperleg", "lowerleg", "foot")] for side in "lr"]
    # A planted foot goes back 0.373 in 0.444 s.
    return Body(ak.load(data / "gltf/Knight.glb"), legs, "hips", "Walking_A", 1, 0.84)


@pytest.fixture(scope="module")
def mannequin():
    return make_mannequin()


@pytest.fixture(scope="module", params=["mannequin", "knight"])
def body(request, mannequin):
    return (
        mannequin if request.param == "mannequin" else make_knight(request.getfixturevalue("data"))
    )


def slope(grade):
    return lambda x, z: grade * (z + 0.3 * x)


def stairs(riser, tread):
    return lambda x, z: riser * math.floor(z / tread + 0.37)


class Walker:
    """A model with a planter, and a twin without one that shows what the clip alone does."""

    def __init__(self, body, ground, clip="Idle", *, scale=1, yaw=0, **settings):
        self.body, self.scale, self.world = body, scale, ak.World()
        self.world.assets["clip"] = body.bundle.clips[clip] if isinstance(clip, str) else clip
        kit = ak.Kit(self.world)
        kit.register("Clip", id="clip", looped=True)
        self.model, self.twin = (self.world.spawn(name, body.bundle.skeleton) for name in "AB")
        self.model.scale = (scale,) * 3
        self.model.rotation = (0, math.sin(yaw / 2), 0, math.cos(yaw / 2))
        c, s = math.cos(yaw), math.sin(yaw)
        self.axes = scale * np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])
        self.rig = kit.attach_rig(self.model)
        for rig in (self.rig, kit.attach_rig(self.twin)):
            rig.play("Clip", fade=0)
        planter = ak.FootPlanter([leg[2] for leg in body.legs], ground, **settings)
        self.handle = self.rig.modify("Feet", planter, fade_in=0)

    def step(self, position=None, dt=1 / 60):
        """Joints in the world, and the clip's in model space."""
        if position is not None:
            self.model.position = position
        self.world.step(dt)
        joints = self.model.pose()[:, :3, 3] @ self.axes + self.model.position
        return joints, self.twin.pose()[:, :3, 3]

    def walk(self, carry, seconds=4, rate=60, speed=None):
        """Walks forward with the model's origin at the height ``carry(x, z)``."""
        velocity = self.axes[2] * self.body.forward * (speed or self.body.speed)
        places = [velocity * frame / rate for frame in range(round(seconds * rate))]
        frames = [self.step((x, carry(x, z), z), 1 / rate) for x, _, z in places]
        return map(np.array, zip(*frames, strict=True))

    def gaps(self, height, joints, clip):
        """In leg lengths: each foot's height above the ground, less the clip's above its floor."""
        feet = joints[..., self.body.feet, :]
        above = feet[..., 1] - np.vectorize(height, otypes=[float])(feet[..., 0], feet[..., 2])
        return (above / self.scale - clip[..., self.body.feet, 1]) / self.body.leg_length

    def lifts(self, clip):
        return (clip[..., self.body.feet, 1] - self.body.ankle) / self.body.leg_length


def terrain(kind, sign, leg_length):
    """The ground, and the height at which a game would carry the model over it."""
    riser, tread = sign * 0.15 * leg_length, 0.43 * leg_length
    if kind == "slope":
        return slope(sign * 0.4), slope(sign * 0.4)
    steps = stairs(riser, tread)
    return steps, steps if kind == "stairs" else lambda x, z: riser * (z / tread - 0.13)


TERRAINS = pytest.mark.parametrize("kind", ["slope", "stairs", "stairs under a ramp"])
UP_AND_DOWN = pytest.mark.parametrize("sign", [1, -1])


@TERRAINS
def test_standing_feet_are_on_the_ground_wherever_the_model_faces(body, kind):
    height, carry = terrain(kind, 1, body.leg_length)
    for yaw in np.arange(12) * 0.55:
        walker = Walker(body, ak.HeightField(height), yaw=yaw)
        for _ in range(3):
            joints, clip = walker.step((1, carry(1, yaw), yaw), 0.2)
            assert np.abs(walker.gaps(height, joints, clip)).max() < 0.01


@TERRAINS
@UP_AND_DOWN
@pytest.mark.parametrize("rate", [20, 60, 144])
def test_walking_feet_are_on_the_ground_while_the_clip_plants_them(body, kind, sign, rate):
    height, carry = terrain(kind, sign, body.leg_length)
    walker = Walker(body, ak.HeightField(height), body.walk)
    joints, clip = walker.walk(carry, rate=rate)
    planted = walker.lifts(clip) < 0.03
    assert planted.mean() > 0.4
    assert np.abs(walker.gaps(height, joints, clip)[planted]).max() < 0.01


@pytest.mark.parametrize("scale", [0.01, 40])
def test_a_turned_and_scaled_model_walks_on_the_ground(body, scale):
    height, carry = terrain("stairs", 1, body.leg_length * scale)
    walker = Walker(body, ak.HeightField(height), body.walk, scale=scale, yaw=2.5)
    joints, clip = walker.walk(carry)
    assert np.abs(walker.gaps(height, joints, clip)[walker.lifts(clip) < 0.03]).max() < 0.01


@UP_AND_DOWN
def test_running_feet_land_on_the_stairs(mannequin, sign):
    height, carry = terrain("stairs", sign, mannequin.leg_length)
    walker = Walker(mannequin, ak.HeightField(height), "Run")
    joints, clip = walker.walk(carry, speed=9)
    assert np.abs(walker.gaps(height, joints, clip)[walker.lifts(clip) < 0.03]).max() < 0.01


def test_flat_ground_leaves_the_clip_as_it_is(body):
    walker = Walker(body, ak.HeightField(lambda x, z: 7), body.walk)
    for frame in range(70):
        walker.step((0, 7, body.forward * body.speed * frame / 60))
        assert np.allclose(walker.model.pose(), walker.twin.pose(), atol=2e-3)


def test_the_hips_drop_to_the_lower_foot_and_the_feet_stay_level(mannequin):
    walker = Walker(mannequin, ak.HeightField(lambda x, z: -0.5 if x < 0 else 0.3))
    joints, clip = walker.step()
    head = mannequin.bundle.skeleton.names.index("Head")
    assert joints[head] == pytest.approx(clip[head] - (0, 0.5, 0), abs=1e-5)
    assert joints[mannequin.feet, 1] == pytest.approx([-0.5, 0.3], abs=1e-3)
    assert np.allclose(walker.model.pose()[mannequin.feet, :3, :3], np.eye(3), atol=1e-4)


def test_the_hips_can_be_left_alone(mannequin):
    ground = ak.HeightField(lambda x, z: -0.5 if x < 0 else 0.3)
    joints, clip = Walker(mannequin, ground, move_hips=False).step()
    assert np.array_equal(joints[mannequin.chains[:, 0]], clip[mannequin.chains[:, 0]])
    assert joints[mannequin.feet[1], 1] == pytest.approx(0.3, abs=1e-3)


def test_the_hips_rise_at_the_height_rate(mannequin):
    platform = [0]
    walker = Walker(mannequin, ak.HeightField(lambda x, z: platform[0]), height_rate=4)
    walker.step()
    platform[0] = 0.5
    for _ in range(15):
        joints, clip = walker.step()
    assert (joints - clip)[mannequin.chains[0, 0], 1] == pytest.approx(0.5 - 0.5 / math.e, abs=1e-5)


def test_a_model_on_a_rising_lift_does_not_crouch(mannequin):
    walker = Walker(mannequin, ak.HeightField(lambda x, z: walker.model.position[1]))
    for frame in range(90):
        joints, clip = walker.step((0, frame / 20, 0))
    assert np.allclose(joints - walker.model.position, clip, atol=1e-3)


@TERRAINS
@UP_AND_DOWN
def test_the_hips_move_smoothly_even_when_the_model_jumps_from_stair_to_stair(
    mannequin, kind, sign
):
    height, carry = terrain(kind, sign, mannequin.leg_length)
    joints, _ = Walker(mannequin, ak.HeightField(height), "Walk").walk(carry, 8)
    hips = joints[30:, mannequin.bundle.skeleton.names.index("LowerTorso"), 1]
    assert np.abs(np.diff(hips)).max() < 0.05 * mannequin.leg_length  # a third of a riser


@UP_AND_DOWN
def test_on_a_slope_feet_neither_pop_nor_sink(body, sign):
    height, carry = terrain("slope", sign, body.leg_length)
    largest_moves = []
    for rate in (120, 480):
        walker = Walker(body, ak.HeightField(height), body.walk)
        joints, clip = walker.walk(carry, 2, rate)
        largest_moves.append(np.abs(np.diff(joints[rate // 2 :, body.feet], axis=0)).max())
        soles = walker.gaps(height, joints, clip) + np.maximum(walker.lifts(clip), 0)
        assert soles.min() > -0.01
    assert largest_moves[1] < 0.4 * largest_moves[0]  # a pop would not shrink with the step


def test_a_leg_that_the_clip_has_in_the_air_is_left_to_it(mannequin):
    raised = ak.Keys([0], [(math.sin(0.6), 0, 0, math.cos(0.6))])
    kick = ak.Clip("Kick", {"LeftUpperLeg": {"rotation": raised}}, length=1)
    for under_it in (-1, 0.5):
        ground = ak.HeightField(lambda x, z, y=under_it: y if x < 0 else 0)
        joints, clip = Walker(mannequin, ground, kick).step()
        assert np.allclose(joints[mannequin.chains[0]], clip[mannequin.chains[0]], atol=1e-6)


@pytest.mark.parametrize("height", [None, -2.5, 2.5])
def test_without_ground_within_a_leg_length_the_clip_is_untouched(mannequin, height):
    walker = Walker(mannequin, ak.HeightField(lambda x, z: height), "Walk")
    walker.step()
    assert np.array_equal(walker.model.pose(), walker.twin.pose())


def test_a_hit_beyond_the_ray_is_a_miss(mannequin):
    walker = Walker(mannequin, lambda origin, direction, length: (origin[0], -50, origin[2]))
    walker.step()
    assert np.array_equal(walker.model.pose(), walker.twin.pose())


def test_a_foot_that_loses_the_ground_returns_to_the_clip_gradually(mannequin):
    ledge = [0.6]
    walker = Walker(mannequin, ak.HeightField(lambda x, z: ledge[0] if x < 0 else 0))
    heights = [walker.step()[0][mannequin.feet[0], 1]]
    ledge[0] = None
    heights += [walker.step()[0][mannequin.feet[0], 1] for _ in range(7)]
    assert (heights[0], heights[-1]) == pytest.approx((0.6, 0), abs=1e-3)
    assert np.abs(np.diff(heights)).max() < 0.2


def test_a_teleported_model_is_settled_at_once(mannequin):
    walker = Walker(mannequin, ak.HeightField(lambda x, z: -1 if x < 50 else 30))
    walker.step()
    joints, clip = walker.step((100, 30, 0))
    assert np.allclose(joints - (100, 30, 0), clip, atol=1e-3)


def test_rays_run_down_the_models_own_up_axis_in_world_space(mannequin):
    rays = []
    walker = Walker(mannequin, lambda *ray: rays.append(ray), scale=2)
    walker.model.rotation = (0, 0, math.sqrt(0.5), math.sqrt(0.5))  # up is -X
    walker.step((10, 20, 30))
    assert np.allclose([ray[0] for ray in rays], [(5.2, 19.1, 30), (5.2, 20.9, 30)], atol=1e-3)
    assert np.allclose([ray[1] for ray in rays], (1, 0, 0), atol=1e-6)
    assert [ray[2] for ray in rays] == pytest.approx([9.6, 9.6])


def test_the_floor_may_lie_below_the_models_origin():
    names = ["Hips", "Thigh", "Shin", "Foot"]
    skeleton = ak.Skeleton(names, [-1, 0, 1, 2], [(0, 0, 0), (0, 0, 0), (0, -1, 1), (0, -1, -1)])
    world = ak.World()
    model = world.spawn("Hopper", skeleton)
    planter = ak.FootPlanter(["Foot"], ak.HeightField(lambda x, z: -1.7), floor=-2.1)
    ak.Kit(world).attach_rig(model).modify("Feet", planter, fade_in=0)
    world.step(0.1)
    assert model.pose()[3, 1, 3] == pytest.approx(-1.6, abs=1e-5)


@pytest.mark.parametrize("grade", [0.3, -0.3])
def test_a_capture_that_rests_with_its_legs_under_the_floor_is_planted(data, grade):
    bundle = ak.load(data / "bvh/cmu_12_01_walk.bvh")
    feet, leg_length = ["LeftFoot", "RightFoot"], 14
    world = ak.World()
    (world.assets["walk"],) = bundle.clips.values()
    kit = ak.Kit(world)
    kit.register("Walk", id="walk", root_motion="Hips")
    plain, planted = (kit.attach_rig(world.spawn(name, bundle.skeleton)) for name in "AB")
    plain.play("Walk", fade=0)
    planted.play("Walk", fade=0)
    middle = plain.model.joint("Hips").position[0]
    ground = ak.HeightField(lambda x, z: grade * (x - middle))
    planted.modify("Feet", ak.FootPlanter(feet, ground), fade_in=0)

    heights = []
    for _ in range(120):
        world.step(1 / 60)
        for foot in feet:
            x, y, z = planted.model.joint(foot).position
            heights.append((plain.model.joint(foot).position[1], y - ground.height(x, z)))
    in_clip, on_slope = np.transpose(heights)
    lowest = in_clip < np.percentile(in_clip, 20)
    assert np.abs(on_slope - in_clip)[lowest].max() < 0.01 * leg_length


def test_a_model_scaled_to_nothing_recovers(mannequin):
    walker = Walker(mannequin, ak.HeightField(lambda x, z: 0.4))
    walker.model.scale = (0, 0, 0)
    assert np.isfinite(walker.step()[0]).all()
    walker.model.scale = (1, 1, 1)
    assert walker.step()[0][mannequin.feet, 1] == pytest.approx([0.4, 0.4], abs=1e-3)


def test_a_restored_snapshot_repeats_the_walk(mannequin):
    height = stairs(0.3, 1)
    walker = Walker(mannequin, ak.HeightField(height), "Walk")
    walker.walk(height, 0.8)
    snapshot = walker.world.snapshot()
    first, _ = walker.walk(height, 1)
    walker.handle.release(0)
    walker.world.step(0.1)
    gc.collect()
    walker.world.restore(snapshot)
    assert np.array_equal(next(walker.walk(height, 1)), first)


def test_a_height_field_finds_where_a_slanted_ray_meets_it():
    ground = ak.HeightField(lambda x, z: x / 2)
    assert ground((0, 5.5, 1), (0.6, -0.8, 0), 9) == pytest.approx((3, 1.5, 1))
    assert ground((0, 5.5, 1), (0.6, -0.8, 0), 4.9) is None
    assert ground((0, -1, 1), (0.6, -0.8, 0), 9) is None


@pytest.mark.parametrize(
    ("height", "hit", "most_calls"),
    [
        (lambda x, z: 0, (0.75, 0), 8),
        (lambda x, z: x * x, ((math.sqrt(190) - 10) / 6, (math.sqrt(190) - 10) ** 2 / 36), 12),
        (lambda x, z: 9 if 0.3 < x < 0.45 else 0, (0.3, 1.5), 50),  # a wall
        (lambda x, z: None if x < 0.7 else 0, (0.75, 0), 32),  # past a hole
    ],
)
def test_a_slightly_slanted_ray_asks_for_few_heights(height, hit, most_calls):
    calls = []
    ground = ak.HeightField(lambda x, z: calls.append(x) or height(x, z))
    found = ground((0, 2.5, 0), np.array([0.3, -1, 0]) / math.hypot(0.3, 1), 4)
    assert found[:2] == pytest.approx(hit, abs=1e-8)
    assert len(calls) <= most_calls


@pytest.mark.parametrize(
    "hit", [1.5, (1, 2), "up", False, (0, math.nan, 0), ((0, 0, 0), (0, 1, 0))]
)
def test_a_bad_hit_is_an_error_from_the_step(mannequin, hit):
    with pytest.raises(ak.ArgumentError, match="ground must return the hit's position"):
        Walker(mannequin, lambda *ray: hit).step()


@pytest.mark.parametrize("height", [math.nan, "1", (1, 2), True])
def test_a_bad_height_is_an_error_from_the_step(mannequin, height):
    with pytest.raises(ak.ArgumentError, match=r"what height\(.*\) returns must be"):
        Walker(mannequin, ak.HeightField(lambda x, z: height)).step()


def test_an_exception_in_the_query_surfaces_and_the_world_goes_on(mannequin):
    divisor = [0]
    walker = Walker(mannequin, ak.HeightField(lambda x, z: 1 / divisor[0]))
    with pytest.raises(ZeroDivisionError):
        walker.step()
    divisor[0] = 4
    assert walker.step(dt=1)[0][mannequin.feet, 1] == pytest.approx([0.25, 0.25], abs=1e-3)


def test_a_height_function_in_place_of_a_ray_query_is_pointed_to_the_height_field():
    with pytest.raises(ak.ArgumentError, match="HeightField"):
        ak.FootPlanter(["LeftFoot"], lambda x, z: 0)


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"hips": "LowerTors"}, ak.UnknownNameError, 'did you mean "LowerTorso"'),
        ({"hips": "Head"}, ak.ArgumentError, "must be above every leg"),
        ({"max_drop": -1}, ak.ArgumentError, "max_drop must not be negative"),
        ({"airborne_height": 0.01}, ak.ArgumentError, "airborne_height must be between 0.04"),
        ({"look_ahead": math.nan}, ak.ArgumentError, "look_ahead must be finite"),
        ({"height_rate": "6"}, ak.ArgumentError, "height_rate must be a number"),
    ],
)
def test_bad_settings_are_refused_by_name(mannequin, settings, error, message):
    with pytest.raises(error, match=message):
        Walker(mannequin, ak.HeightField(lambda x, z: 0), **settings)


def test_a_clone_does_not_reach_back_for_the_originals_footholds():
    world = ak.World()
    skeleton = ak.builtin().skeleton
    hero = world.spawn("Hero", skeleton)
    planter = ak.FootPlanter(["LeftFoot", "RightFoot"], ak.HeightField(lambda x, z: 0.3))
    ak.Kit(world).attach_rig(hero).modify("Feet", planter, fade_in=0)
    world.step(1)
    copy = hero.clone()
    copy.position = (50, 0, 0)
    np.testing.assert_allclose(copy.pose(), world.spawn("Rest", skeleton).pose(), atol=1e-5)


@pytest.mark.parametrize("mask", [None, "LeftUpperArm", "LeftUpperLeg"])
def test_a_step_on_the_legs_alone_is_a_step_on_the_whole_pose(mannequin, mask):
    def walk(behind_another):
        world = ak.World()
        world.assets.update(mannequin.bundle.clips)
        kit = ak.Kit(world)
        kit.register("Walk", id="Walk", looped=True)
        rig = kit.attach_rig(world.spawn("A", mannequin.bundle.skeleton))
        rig.play("Walk", fade=0)
        if mask:
            kit.register_layer("Over", mask=mask)
            kit.register("Run", id="Run", looped=True, layer="Over")
            rig.play("Run", fade=0)
        if behind_another:  # which needs the whole pose, and changes nothing
            rig.modify("Still", ak.BoneRotation("Head", (0, 0, 0, 1)))
        rig.modify("Feet", ak.FootPlanter(["LeftFoot", "RightFoot"], ak.HeightField(slope(0.3))))
        for _ in range(20):
            world.step(1 / 30)
        return rig.model.pose()[mannequin.chains]

    np.testing.assert_array_equal(walk(False), walk(True))

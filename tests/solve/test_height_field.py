import math
import pickle
import sys

import numpy as np
import pytest

import animkit as ak

FEET = ["LeftFoot", "RightFoot"]
ORIGIN, SPACING = (-3, -8), (0.75, 1.25)
HEIGHTS = np.random.default_rng(0).uniform(-0.4, 0.4, (11, 9))
GRID = ak.HeightField(HEIGHTS, origin=ORIGIN, spacing=SPACING)


def bilinear(x, z):
    xs, zs = (ORIGIN[i] + SPACING[i] * np.arange(HEIGHTS.shape[1 - i]) for i in range(2))
    return np.interp(z, zs, [np.interp(x, xs, row) for row in HEIGHTS])


def walker(ground):
    world = ak.World()
    kit = ak.Kit(world)
    kit.register("Walk", id="builtin#Walk")
    rig = kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton))
    rig.play("Walk", fade=0)
    return world, rig.model, rig.modify("Feet", ak.FootPlanter(FEET, ground), fade_in=0)


def walk(world, model, frames=40):
    poses = []
    for _ in range(frames):
        model.position = np.add(model.position, (0, 0, -0.12))
        world.step(1 / 30)
        poses.append(model.pose())
    return np.array(poses)


def test_a_grid_is_bilinear_up_to_its_border_and_ends_there():
    points = np.random.default_rng(1).uniform((-3, -8), (3, 4.5), (50, 2))
    for x, z in [*points, (-3, -8), (3, 4.5), (3, -8)]:
        assert GRID.height(x, z) == pytest.approx(bilinear(x, z), abs=1e-12)
    for x, z in [(-3.001, 0), (3.001, 0), (0, -8.001), (0, 4.501), (1e30, 0)]:
        assert GRID.height(x, z) is None


@pytest.mark.parametrize(
    "heights",
    [
        [[1, 1, 1, None], [1, 1, 1, 1]],
        np.array([[1, 1, 1, math.nan], [1, 1, 1, 1]], np.float32),
        np.ma.masked_equal([[1, 1, 1, 9], [1, 1, 1, 1]], 9),
    ],
)
def test_a_missing_height_makes_a_hole_of_its_cells(heights):
    ground = ak.HeightField(heights)
    assert [ground.height(x, 0.5) for x in (1.5, 2, 2.01)] == [1, 1, None]
    assert ground((2.5, 2, 0.5), (0, -1, 0), 5) is None
    assert ground((2.9, 1.4, 0.5), (-0.6, -0.8, 0), 5) is None  # it passes under the ground


def test_a_slanted_ray_stops_where_it_first_meets_a_grid():
    random = np.random.default_rng(2)
    for _ in range(30):
        origin = np.array([*random.uniform((-0.5, 0.41, -2), (0.5, 0.5, 0))])
        direction = random.uniform((-1, -1, -1), (1, -0.5, 1))
        direction /= np.linalg.norm(direction)
        hit = np.array(GRID(origin, direction, 9))
        distance = np.linalg.norm(hit - origin)
        assert hit == pytest.approx(origin + distance * direction)
        assert hit[1] == pytest.approx(bilinear(hit[0], hit[2]), abs=1e-9)
        assert all(y > bilinear(x, z) for x, y, z in np.linspace(origin, hit, 15, endpoint=False))
        assert GRID(origin, direction, 0.99 * distance) is None


def test_a_ray_may_come_from_outside_the_grid():
    ramp = ak.HeightField([[0, 1, 2], [0, 1, 2]])
    assert ramp((-50, 1.5, 0.5), (1, 0, 0), math.inf) == pytest.approx((1.5, 1.5, 0.5))
    assert ramp((-50, 1.5, 1.5), (1, 0, 0), math.inf) is None
    assert ramp((1, 0, 0.5), (0, 1, 0), 9) is None


def test_a_planter_walks_a_grid_as_it_walks_the_same_function():
    by_grid, by_function = (walk(*walker(g)[:2]) for g in (GRID, ak.HeightField(bilinear)))
    np.testing.assert_allclose(by_grid, by_function, atol=1e-4)


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_a_planter_finds_the_kerbs_among_gentle_hills(heading):
    """A grid knows where it has no edge to look for, which a function cannot."""
    along = np.arange(-5, 5, 0.04)
    x, z = np.meshgrid(along, along)
    kerb = 0.15 * (np.maximum(abs(x - 0.3), abs(z + 0.2)) > 2.6)
    grid = ak.HeightField(0.1 * np.sin(x) * np.cos(z) + kerb, origin=(-5, -5), spacing=0.04)
    angle = math.radians(heading)

    def walk_out(ground):
        world, model, _ = walker(ground)
        model.rotation = (0, math.sin(angle / 2), 0, math.cos(angle / 2))
        for distance in np.arange(0, 4.2, 0.05):
            x, z = -distance * math.sin(angle), -distance * math.cos(angle)
            model.position = x, grid.height(x, z), z
            world.step(1 / 30)
            yield model.pose()

    by_function = list(walk_out(ak.HeightField(grid.height)))
    np.testing.assert_allclose(list(walk_out(grid)), by_function, atol=1e-4)


@pytest.mark.parametrize("others", [0, 6, 7, 12])
def test_a_planter_steps_once_among_any_number_of_modifiers(others):
    def walk_among(count):
        world = ak.World()
        kit = ak.Kit(world)
        world.spawn("Prop")
        kit.register("Walk", id="builtin#Walk")
        rig = kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton))
        rig.play("Walk", fade=0)
        for i in range(count):
            rig.modify(f"Idle{i}", ak.FootPlanter(FEET, GRID), weight=0, fade_in=0)
        rig.modify("Feet", ak.FootPlanter(FEET, GRID), fade_in=0)
        return walk(world, rig.model, 10)

    np.testing.assert_array_equal(walk_among(others), walk(*walker(GRID)[:2], 10))


def test_a_step_on_a_grid_calls_no_python_for_the_ground():
    def files_run(ground):
        world, files = walker(ground)[0], set()
        sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
        try:
            world.step(0.1)
        finally:
            sys.setprofile(None)
        return files

    module = sys.modules[ak.HeightField.__module__].__file__
    assert module in files_run(ak.HeightField(bilinear))
    assert module not in files_run(GRID)


def test_a_snapshot_keeps_a_grid_that_nothing_else_does():
    heights = HEIGHTS.copy()
    world, model, handle = walker(ak.HeightField(heights, origin=ORIGIN, spacing=SPACING))
    walk(world, model, 5)
    snapshot = world.snapshot()
    first = walk(world, model, 10)
    heights[:] = 0
    handle.release(0)
    world.step(0.1)
    world.restore(snapshot)
    assert np.array_equal(walk(world, model, 10), first)


def test_the_state_hash_covers_the_grid():
    def hashed(heights, **place):
        return walker(ak.HeightField(heights, **place))[0].state_hash()

    flat = np.zeros((2, 3))
    assert hashed([[0, 0], [0, math.nan]]) == hashed([[0, 0], [0, -math.nan]])
    others = [
        hashed(flat.T),
        hashed(flat + 1),
        hashed(flat, spacing=2),
        hashed(flat, origin=(0, 1)),
    ]
    assert len({hashed(flat), *others}) == 5


def test_a_grid_is_a_value():
    copy = pickle.loads(pickle.dumps(GRID))
    assert copy == GRID != ak.HeightField(HEIGHTS)
    assert hash(copy) == hash(GRID)
    assert copy.height(0.3, 0.4) == GRID.height(0.3, 0.4)


@pytest.mark.parametrize(
    ("heights", "place", "message"),
    [
        ([0, 1], {}, "rows of heights"),
        ("hill", {}, "rows of heights"),
        ([[0, 1], [0]], {}, "rows of one length"),
        ([[0, 1]], {}, "at least 2 rows of 2 heights, got 1 of 2"),
        ([[0, 0], [math.inf, 0]], {}, "row 1, column 0"),
        (HEIGHTS, {"spacing": 0}, "spacing must be"),
        (HEIGHTS, {"origin": (0, 0, 0)}, "origin must be 2 numbers"),
        (HEIGHTS, {"origin": (0, math.nan)}, "origin must be"),
        (bilinear, {"spacing": 2}, "for a grid"),
    ],
)
def test_a_bad_grid_is_refused(heights, place, message):
    with pytest.raises(ak.ArgumentError, match=message):
        ak.HeightField(heights, **place)

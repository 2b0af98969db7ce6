import numpy as np
import pytest

import animkit as ak
from animkit.assets.transforms import Transform, compose, within


def matrix(position, rotation, scale):
    return compose(np.array([[*position, *rotation, *scale]], float))[0]


def shown(node):
    return matrix(node.position, node.rotation, node.scale)


def play(model, channels, space="parent", fade=0, **options):
    world, name = model.world, f"clip{len(model.world.assets)}"
    keys = {to: {p: ak.Keys([0], [v]) for p, v in of.items()} for to, of in channels.items()}
    world.assets[name] = ak.Clip(name, keys, length=10)
    kit = ak.Kit(world)
    kit.register(name, id=name, transform_space=space, **options)
    return kit.attach_rig(model).play(name, fade=fade)


@pytest.fixture
def cart(world):
    cart = world.spawn("Cart")
    cart.position = (10, 0, 0)
    world.create("Part", "Wheel", world.create("Folder", "Parts", cart)).position = (11, 0, 0)
    return cart


@pytest.mark.parametrize("mirror", [(1, 1, 1), (-1, 1, 1), (1, -1, -1), (-1, -1, -1)])
def test_a_chain_is_the_product_of_its_matrices(world, mirror):
    random = np.random.default_rng(1)
    top, arm, keyed, tip = (
        Transform(random.normal(size=3), turn / np.linalg.norm(turn), np.multiply(mirror, size))
        for turn, size in zip(random.normal(size=(4, 4)), (2, 0.5, 3, 1.5), strict=True)
    )
    model = world.spawn("Top")
    nodes = model, (part := world.create("Part", "Arm", model)), world.create("Part", "Tip", part)
    places = top, within(top, arm), within(within(top, arm), tip)
    for node, place in zip(nodes, places, strict=True):
        node.position, node.rotation, node.scale = place
    play(model, {"Arm": keyed._asdict()})
    assert shown(nodes[2]) == pytest.approx(matrix(*top) @ matrix(*keyed) @ matrix(*tip), abs=1e-4)


@pytest.mark.parametrize("blend", ["crossfade", "inertial"])
def test_a_fade_starts_from_where_the_child_is(cart, blend):
    wheel = cart.find("Wheel", recursive=True)
    track = play(cart, {"Wheel": {"translation": (3, 2, 0)}}, fade=1, blend=blend)
    assert wheel.position == pytest.approx((11, 0, 0))
    cart.world.step(1)
    assert (wheel.position, wheel.get("position.x")) == ((13, 2, 0), 13)
    track.stop(0)
    assert wheel.position == (11, 0, 0)


def test_a_child_follows_its_parents_tween(cart):
    play(cart, {"Wheel": {"position.y": 2}})
    cart.tween("position", (20, 0, 0), 2, "linear")
    cart.world.step(1)
    wheel = cart.find("Wheel", recursive=True)
    assert wheel.position == (16, 2, 0)
    cart.world.step(2)
    assert wheel.position == (21, 2, 0)


def test_a_child_follows_a_parent_that_is_set(cart):
    play(cart, {"Wheel": {"position.y": 2}})
    cart.set("position.z", 5)
    cart.rotation = (0, 1, 0, 0)
    for size in 2, 0, 2:
        cart.scale = (size, size, size)
    assert cart.find("Wheel", recursive=True).position == pytest.approx((8, 4, 5))


def test_keys_in_the_world_stay_there(cart):
    play(cart, {"": {"translation": (50, 0, 0)}})
    play(cart, {"Wheel": {"translation": (3, 2, 0)}}, "world")
    assert cart.find("Wheel", recursive=True).position == (3, 2, 0)


def test_a_models_own_keys_are_in_its_parent(cart):
    rider = cart.world.spawn("Rider", ak.Skeleton(["Hips"], [-1]))
    rider.parent = cart
    play(rider, {"": {"translation": (0, 1, 0)}})
    assert rider.joint("Hips").position == pytest.approx((10, 1, 0))

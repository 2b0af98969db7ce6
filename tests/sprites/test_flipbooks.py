import pytest

import animkit as ak


def flipbook(world, model, name, keys, fade=0):
    world.assets[name] = ak.Clip(name, {"": keys}, length=10)
    track = model.find("Animator", recursive=True).load_animation(name)
    track.play(fade)
    return track


@pytest.fixture
def hen(world):
    return world.spawn("Hen", sheet=ak.SpriteSheet(columns=4))


def test_a_frame_is_the_nearest_and_wraps(world, hen):
    flipbook(world, hen, "a", {"SpriteSheet.frame": ak.Keys([0, 8], [-2, 6])})
    frames = []
    for _ in range(8):
        world.step(0.75)  # -1.25, -0.5, 0.25, 1, 1.75, 2.5, 3.25, 4
        frames.append(hen.sprite.frame)
    assert frames == [0, 0, 0, 1, 2, 3, 3, 0]


@pytest.mark.parametrize("name", ["SpriteSheet.frame", "SpriteImages.index"])
def test_frames_do_not_blend_even_without_a_sheet(world, name):
    model = world.spawn("Hen")
    flipbook(world, model, "a", {name: ak.Keys([0], [2])}).stop(1)
    flipbook(world, model, "b", {name: ak.Keys([0], [9])}, fade=1)
    world.step(0.25)
    assert model.get(name) == 9


def test_it_is_another_name_for_a_sprites_frame(hen):
    hen.set("SpriteSheet.frame", 6)
    assert hen.sprite.frame == hen.get("SpriteSheet.frame") == 2
    with pytest.raises(ak.ArgumentError, match="frame takes"):
        hen.set("SpriteSheet.frame", "two")

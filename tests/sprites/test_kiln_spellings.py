import pytest

import animkit as ak

SHEET = ak.SpriteSheet(columns=4, clips={"a": {"range": [0, 1]}, "b": {"range": [2, 3]}})


def test_a_colour_may_be_one_number(world):
    sheet = SHEET.replace(color=0xFF8000)
    assert sheet.color == pytest.approx((1, 128 / 255, 0, 1))
    sprite = world.spawn("Hero", sheet=sheet).sprite
    sprite.tint = 0x0000FF
    assert sprite.tint == (0, 0, 1, 1)
    for wrong in -1, 0x1000000, True:
        with pytest.raises(ak.ArgumentError, match="tint"):
            sprite.tint = wrong


def test_names_may_be_in_camel_case(world):
    link = {"from": "a", "to": "b", "exitTime": 1}
    world.assets["g"] = graph = ak.Graph(SHEET.clips, transitions=[link])
    assert graph.transitions[0].exit_time == 1
    with pytest.raises(ak.ArgumentError, match="either"):
        ak.Graph(SHEET.clips, transitions=[link | {"exit_time": 2}])
    hero = world.spawn("Hero", sheet=SHEET)
    track = hero.find("Animator", recursive=True).load_animation("g")
    track.play(0)
    world.step(0.15)
    hero.sprite.flipX = True
    assert (hero.sprite.flip_x, hero.sprite.clipFrame) == (True, 1)
    assert track.normalizedTime == pytest.approx(0.75)

"""Mistakes that break no rule, and would otherwise show only as a character that stands still."""

import pytest

import animkit as ak


@pytest.fixture
def mannequin(world, kit):
    return kit.attach_rig(world.spawn("Mannequin", ak.builtin().skeleton))


def test_a_misspelt_marker_warns_with_the_nearest(kit, mannequin, warnings):
    kit.register("Hit", id="builtin#Swing", markers=["Impcat"])
    mannequin.play("Hit")
    (warning,) = warnings()
    assert '"Impcat" of "Hit" never fires' in warning
    assert 'did you mean "Impact"?' in warning


def test_a_misspelt_id_warns_with_the_nearest(world, kit, mannequin, warnings):
    world.assets["waving"] = ak.builtin().clips["Wave"]
    kit.register("Greet", id="wavnig")
    mannequin.play("Greet")
    assert 'did you mean "waving"?' in warnings()[0]


def test_a_clip_for_another_skeleton_warns(world, kit, warnings):
    kit.register("Greet", id="builtin#Wave")
    kit.attach_rig(world.spawn("Worm", ak.Skeleton(["Tail"], [-1]))).play("Greet")
    (warning,) = warnings()
    assert warning.startswith('"Greet" may be for another skeleton than that of Worm: the ')
    assert (
        f"skeleton has 0 of the clip's {len(ak.builtin().clips['Wave'].channels)} joints" in warning
    )


def test_a_sound_bank_warns_of_nothing(kit, mannequin, warnings):
    kit.register("Hit", id="builtin#Swing", markers=["Impact", "Up", {"name": "Up", "time": 0.1}])
    mannequin.play("Hit")
    assert warnings() == []


@pytest.mark.parametrize("attribute", ["name", "parent"])
def test_a_property_cannot_shadow_a_nodes_name_or_parent(hero, attribute):
    with pytest.raises(ak.ArgumentError, match="not a property"):
        hero.set(attribute, "x")


def test_finished_is_published_though_a_handler_destroys_the_track(world, kit, mannequin):
    kit.register("Hit", id="builtin#Swing")
    heard = []
    world.bus.subscribe("Anim.Finished", lambda _topic, _model, name, _state: heard.append(name))
    track = mannequin.play("Hit")
    track.on_stopped(track.destroy)
    world.step(2)
    assert heard == ["Hit"]


def test_a_misspelt_part_warns(world, kit, warnings):
    world.assets["open"] = ak.Clip("Open", {"Dor": {"translation": ak.Keys([0], [[1, 0, 0]])}})
    kit.register("Open", id="open")
    house = world.spawn("House")
    world.create("Part", "Door", house)
    kit.attach_rig(house).play("Open")
    assert warnings() == ['"Open" skips translation of "Dor": House has no such joint or node']

"""The registry, its shared Animations, and what a config may hold."""

import math

import pytest
from kit.stage import BANK, SKELETON, holding, listen, x_of

import animkit as ak


@pytest.mark.parametrize(
    ("config", "fields"),
    [
        ({"id": "run", "speed": 2}, {}),
        (ak.AnimConfig("run", speed=2), {}),
        (None, {"id": "run", "speed": 2}),
        ({"id": "run", "speed": 7}, {"speed": 2}),
    ],
)
def test_a_config_is_a_dict_an_anim_config_or_keywords(kit, rig, config, fields):
    kit.register("Sprint", config, **fields)
    assert rig.play("Sprint", fade=0).speed == 2
    assert x_of(rig.model) == 20


def test_register_bank_registers_every_entry_in_order(kit):
    assert list(kit.bank) == list(BANK)
    assert kit.bank["Wave"] == ak.AnimConfig("wave", speed=1.25, fade_in=0.2)


def test_a_config_needs_only_an_id(kit):
    kit.register("Plain", id="run")
    config = kit.bank["Plain"]
    assert (config.speed, config.fade_in, config.markers) == (1, 0.1, ())
    assert (config.priority, config.looped, config.group) == (None, None, None)


def test_registering_a_name_again_replaces_the_whole_config(kit, rig):
    kit.register("Wave", id="run")
    assert rig.play("Wave", fade=0).speed == 1
    assert x_of(rig.model) == 20


def test_changing_a_dict_after_registering_it_changes_nothing(kit, rig):
    config = {"id": "run", "speed": 2}
    kit.register("Sprint", config)
    config["speed"] = 9
    assert rig.play("Sprint").speed == 2


def test_two_kits_keep_separate_banks(world, kit, hero):
    other = ak.Kit(world)
    other.register("Walk", id="run")
    assert kit.bank["Walk"].id == "walk"
    with pytest.raises(ak.UnknownNameError):
        other.attach_rig(hero).play("Idle")


def test_a_name_may_be_any_text(kit, rig):
    name = 'Épée 走る 100% "%s"'
    kit.register(name, id="run", group=name)
    rig.play(name)
    assert rig.group_holder(name) == name


# Shared Animations


def test_all_rigs_load_a_name_from_one_animation(world, kit, rig):
    other = kit.attach_rig(world.spawn("Other", SKELETON))
    animation = rig.play("Walk").animation
    nodes = world.live_counts()["nodes"]
    assert other.play("Walk").animation == animation == kit.animation("Walk")
    assert world.live_counts()["nodes"] == nodes
    assert (animation.class_name, animation.animation_id) == ("Animation", "walk")


def test_two_names_for_one_id_have_an_animation_each(kit):
    kit.register("Stroll", id="walk")
    assert kit.animation("Stroll") != kit.animation("Walk")


def test_the_animation_of_an_unregistered_name_is_an_error(kit):
    with pytest.raises(ak.UnknownNameError, match='did you mean "Walk"'):
        kit.animation("Wlak")


def test_a_name_still_plays_after_its_animation_is_destroyed(kit, rig):
    kit.animation("Walk").destroy()
    rig.play("Walk", fade=0)
    assert x_of(rig.model) == 10


def test_loads_after_a_name_is_registered_again_get_a_new_animation(world, kit, rig):
    old = rig.play("Walk").animation
    kit.register("Walk", id="run")
    other = kit.attach_rig(world.spawn("Other", SKELETON))
    new = other.play("Walk", fade=0).animation
    assert new == kit.animation("Walk") != old
    assert new.animation_id == "run"
    assert x_of(other.model) == 20


def test_registering_a_name_many_times_piles_up_no_animations(world, kit, rig):
    rig.play("Walk")
    nodes = world.live_counts()["nodes"]
    for _ in range(20):
        kit.register("Walk", id="run")
        kit.animation("Walk")
    assert world.live_counts()["nodes"] == nodes


def test_a_config_changed_after_a_load_changes_nothing_for_that_rig(world, kit, rig):
    track = rig.play("Walk")
    rig.stop("Walk", 0)
    kit.register("Walk", id="run", speed=3, fade_in=1, looped=False, group="Other", priority="Core")
    assert rig.play("Walk") == track
    world.step(0.1)
    assert (track.speed, track.looped, track.priority) == (1, True, ak.Priority.MOVEMENT)
    assert (rig.group_holder("Locomotion"), rig.group_holder("Other")) == ("Walk", None)
    assert x_of(rig.model) == 10


def test_a_track_keeps_its_clip_when_the_asset_is_replaced(world, rig):
    rig.play("Walk", fade=0)
    world.assets["walk"] = holding(99)
    world.step(0.1)
    assert x_of(rig.model) == 10


# Validation

BAD_CONFIGS = [
    ({}, '"id" is required'),
    ({"id": 12}, "id"),
    ({"id": ""}, "id"),
    ({"id": "a", "fadein": 1}, 'did you mean "fade_in"'),
    ({"Id": "a"}, 'did you mean "id"'),
    ({"id": "a", "speed": math.nan}, "speed"),
    ({"id": "a", "speed": math.inf}, "speed"),
    ({"id": "a", "speed": 1e9}, "speed"),
    ({"id": "a", "speed": "fast"}, "speed"),
    ({"id": "a", "fade_in": -1}, "fade_in"),
    ({"id": "a", "fade_in": math.nan}, "fade_in"),
    ({"id": "a", "fade_out": -1}, "fade_out"),
    ({"id": "a", "priority": "Acton"}, "(?i)did you mean .action"),
    ({"id": "a", "priority": 17}, "17"),
    ({"id": "a", "looped": "yes"}, "looped"),
    ({"id": "a", "loop": "pinpong"}, 'did you mean "pingpong"'),
    ({"id": "a", "loop": "once", "looped": True}, "contradicts"),
    ({"id": "a", "hold": "yes"}, "hold"),
    ({"id": "a", "group": 3}, "group"),
    ({"id": "a", "markers": "Impact"}, "markers must be a list"),
    ({"id": "a", "markers": [3]}, "marker"),
    ({"id": "a", "markers": [{"name": "Step"}]}, '"time" is required'),
    ({"id": "a", "markers": [{"name": "Step", "time": -1}]}, "time"),
    ({"id": "a", "markers": [{"name": "Step", "time": 0, "valeu": ""}]}, 'did you mean "value"'),
    ("a", "a config must be"),
]


@pytest.mark.parametrize(("config", "complaint"), BAD_CONFIGS)
def test_one_bad_config_is_named_and_none_of_its_bank_is_registered(world, kit, config, complaint):
    before = kit.bank, dict(world.assets), world.state_hash()
    bank = {"Walk": {"id": "run"}, "New": {"id": "builtin#Wave"}, "Broken": config}
    with pytest.raises(ak.AnimKitError, match=complaint) as raised:
        kit.register_bank(bank)
    assert "Broken" in str(raised.value)
    assert (kit.bank, dict(world.assets), world.state_hash()) == before


@pytest.mark.parametrize(
    "fields",
    [
        {"priority": "Acton"},
        {"looped": "yes"},
        {"speed": "fast"},
        {"fade_in": math.inf},
        {"group": 3},
        {"hold": "yes"},
        {"markers": [{"name": "Step", "time": "soon"}]},
    ],
)
def test_an_anim_config_refuses_a_wrong_kind_of_value_where_it_is_written(fields):
    with pytest.raises(ak.AnimKitError):
        ak.AnimConfig("a", **fields)


@pytest.mark.parametrize("name", ["", None, 3, "a\0b"])
def test_a_name_must_be_text(kit, name):
    with pytest.raises(ak.ArgumentError, match="name"):
        kit.register(name, id="walk")


def test_a_bank_must_be_a_mapping(kit):
    with pytest.raises(ak.ArgumentError, match="bank"):
        kit.register_bank([{"id": "walk"}])


def test_registering_loads_no_track_and_publishes_nothing(world, kit, rig):
    heard = listen(world, "*")
    kit.register_bank(BANK)
    assert (world.live_counts()["tracks"], heard) == (0, [])

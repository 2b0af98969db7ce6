import math

import numpy as np
import pytest
from play.stage import SKELETON, still

import animkit as ak


def outline(node):
    return [node.class_name, *map(outline, node.children)]


def watch(*nodes):
    heard = []
    for node in nodes:
        node.on_destroying(lambda node=node: heard.append((node.name, "destroying")))
        node.on_ancestry_changed(lambda *moved, node=node: heard.append((node.name, *moved)))
    return heard


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["Model", ["Humanoid", ["Animator"]]]),
        ({"controller": "AnimationController"}, ["Model", ["AnimationController", ["Animator"]]]),
        ({"animator": False}, ["Model", ["Humanoid"]]),
        ({"controller": None}, ["Model"]),
    ],
)
def test_spawn_builds_a_model_in_the_workspace(world, options, expected):
    model = world.spawn("Foe", **options)
    assert (model.name, model.parent, outline(model)) == ("Foe", world.workspace, expected)


def test_only_what_is_under_the_workspace_is_in_it(world):
    model = world.spawn("Foe", in_workspace=False)
    assert (model.parent, model.in_workspace) == (None, False)
    model.parent = world.storage
    assert not model.in_workspace
    model.parent = world.create("Folder", parent=world.workspace)
    assert model.find("Humanoid").in_workspace


def test_children_are_listed_in_the_order_they_arrived(world):
    folder = world.create("Folder")
    a, b, c = (world.create("Part", name, folder) for name in "abc")
    a.parent = None
    a.parent = folder
    assert (folder.name, folder.children) == ("Folder", [b, c, a])


def test_find_prefers_a_child_and_goes_deeper_only_when_asked(world):
    top = world.create("Folder", "Top")
    deep = world.create("Part", "Sword", world.create("Folder", "Bag", top))
    assert (top.find("Sword"), top.find("Sword", recursive=True)) == (None, deep)
    near = world.create("Part", "Sword", top)
    assert top.find("Sword", recursive=True) == near
    assert top.find("Top", recursive=True) is None


def test_an_unknown_class_gets_the_nearest_name(world):
    with pytest.raises(ak.UnknownNameError, match='"Folder"'):
        world.create("Foldr")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stage: setattr(stage.hero, "parent", stage.hero), "own ancestor"),
        (lambda stage: setattr(stage.hero, "parent", stage.animator), "own ancestor"),
        (lambda stage: setattr(stage.hero, "parent", "Workspace"), "parent must be a Node"),
        (lambda stage: setattr(stage.hero, "name", 7), "name must be a string"),
        (lambda stage: setattr(stage.world.storage, "parent", stage.hero), "cannot be moved"),
        (lambda stage: stage.world.workspace.destroy(), "cannot be destroyed"),
        (lambda stage: stage.world.workspace.clone(), "cannot be cloned"),
        (lambda stage: stage.world.create("Workspace"), "only one"),
        (lambda stage: stage.world.spawn("Foe", controller="Part"), "controller"),
        (lambda stage: setattr(stage.hero, "position", (1, 2)), "position takes 3"),
        (lambda stage: setattr(stage.hero, "position", (1, 2, math.nan)), "position"),
        (lambda stage: setattr(stage.hero, "scale", None), "scale"),
        (lambda stage: setattr(stage.hero, "rotation", (0, 0, 0, 0)), "rotation"),
        (lambda stage: stage.hero.set("health", math.inf), "health must be finite"),
        (lambda stage: stage.hero.set("pose_rate", -1), "pose_rate"),
        (lambda stage: stage.animator.set("prefer_lod_enabled", 1), "true or false"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused_whole(stage, change, message):
    before = stage.world.state_hash()
    with pytest.raises(ak.ArgumentError, match=message):
        change(stage)
    assert stage.world.state_hash() == before


def test_a_transform_starts_as_the_identity_and_is_in_world_space(world):
    cart = world.create("Part")
    wheel = world.create("Part", parent=cart)
    cart.position = np.array([1, 2, 3])
    cart.rotation = (0, 3, 0, 4)
    assert (cart.get("position"), cart.rotation) == ((1, 2, 3), (0, 0.6, 0, 0.8))
    assert (wheel.position, wheel.rotation, wheel.scale) == ((0, 0, 0), (0, 0, 0, 1), (1, 1, 1))


def test_set_adds_a_property_of_any_kind_and_none_removes_it(stage):
    for value in (0.1, True, "<é>", (1, 0.5, 0, 1), stage.animator):
        stage.hero.set("extra", value)
        assert stage.hero.get("extra") == value
    stage.hero.set("extra", None)
    with pytest.raises(ak.UnknownNameError, match='Hero has no property "extra"'):
        stage.hero.get("extra")


def test_an_unknown_property_gets_the_nearest_name(stage):
    stage.hero.set("health", 1)
    with pytest.raises(ak.UnknownNameError, match='"health"'):
        stage.hero.get("helth")


def test_a_property_that_holds_a_destroyed_node_reads_none(stage, world):
    stage.hero.set("target", world.create("Part"))
    stage.hero.get("target").destroy()
    world.create("Part")
    assert stage.hero.get("target") is None


def test_a_clone_copies_descendants_and_properties_but_not_parent_tracks_or_handlers(stage):
    stage.hero.position = (1, 2, 3)
    stage.animator.set("note", "kept")
    stage.load(still(5)).play(0)
    heard = watch(stage.hero)
    copy = stage.hero.clone()
    assert (copy.name, copy.parent, copy.position) == ("Hero", None, (1, 2, 3))
    assert (outline(copy), copy.skeleton) == (outline(stage.hero), SKELETON)
    assert copy.pose()[0, 0, 3] == 0
    animator = copy.find("Animator", recursive=True)
    assert animator.get("note") == "kept"
    animator.set("note", "changed")
    copy.destroy()
    assert (stage.animator.get("note"), stage.x, heard) == ("kept", 5, [])


def test_a_clone_points_at_its_own_parts_and_shares_what_is_outside(stage, world):
    stage.hero.set("weapon", world.create("Part", "Sword", stage.hero))
    stage.hero.set("home", world.storage)
    stage.animator.set("owner", stage.hero)
    copy = stage.hero.clone()
    assert copy.get("weapon") == copy.find("Sword")
    assert copy.get("home") == world.storage
    assert copy.find("Animator", recursive=True).get("owner") == copy
    assert stage.hero.get("weapon") == stage.hero.find("Sword")


def test_a_very_deep_tree_clones_and_is_destroyed(world):
    before = world.live_counts()["nodes"]
    top = bottom = world.create("Folder")
    for _ in range(3000):
        bottom = world.create("Folder", parent=bottom)
    copy = top.clone()
    assert world.live_counts()["nodes"] == before + 6002
    top.destroy()
    copy.destroy()
    assert world.live_counts()["nodes"] == before


def test_a_move_tells_the_node_and_its_descendants_what_moved_and_where_to(stage, world):
    heard = watch(stage.animator, stage.hero, world.workspace)
    stage.hero.parent = world.storage
    stage.hero.parent = world.storage
    assert heard == [("Hero", stage.hero, world.storage), ("Animator", stage.hero, world.storage)]


def test_every_destroying_comes_before_any_ancestry_change(stage):
    heard = watch(stage.animator, stage.hero)
    stage.hero.destroy()
    stage.hero.destroy()
    assert heard == [
        ("Hero", "destroying"),
        ("Animator", "destroying"),
        ("Hero", stage.hero, None),
        ("Animator", stage.hero, None),
    ]


def test_a_destroyed_node_is_out_of_the_tree_and_refuses_changes(stage, world):
    connection = stage.animator.on_destroying(lambda: None)
    stage.hero.destroy()
    world.spawn("Successor")
    assert (stage.animator.alive, stage.hero.parent, stage.hero.children) == (False, None, [])
    assert not connection.connected
    for use in (
        lambda: setattr(stage.hero, "parent", world.workspace),
        lambda: world.create("Part", parent=stage.hero),
        lambda: stage.hero.position,
        lambda: stage.hero.on_destroying(print),
        stage.hero.clone,
        stage.hero.pose,
    ):
        with pytest.raises(ak.DestroyedError):
            use()


def test_a_destroyed_node_has_its_name_and_class_in_its_handlers(stage, world):
    part = world.create("Part", "Sword", stage.hero)
    snapshot = world.snapshot()
    part.name = "Axe"
    world.restore(snapshot)
    seen = []
    part.on_destroying(lambda: seen.append((part.name, part.class_name, part.alive)))
    stage.hero.destroy()
    assert seen == [("Sword", "Part", False)]


def test_a_parent_destroyed_before_the_move_is_delivered_still_has_its_name(stage, world):
    seen = []
    stage.hero.on_ancestry_changed(lambda moved, parent: seen.append((moved.name, repr(parent))))

    def bury():
        yard = world.create("Folder", "Yard")
        stage.hero.parent = world.create("Folder", "Grave", yard)
        yard.destroy()

    trigger = world.create("Part")
    trigger.on_destroying(bury)
    trigger.destroy()
    assert seen == [("Hero", "<destroyed Folder 'Grave'>")]

"""What releases a rig or a kit, and that nothing is left."""

import gc

import pytest
from kit.stage import BANK, SKELETON, listen, playing, stocked_kit, weights, x_of

import animkit as ak


def held(world):
    """The counts that are not zero, nodes aside."""
    return {kind: n for kind, n in world.live_counts().items() if n and kind != "nodes"}


@pytest.fixture
def character(world, kit):
    return kit.attach_rig(world.spawn("Player", SKELETON, player=True))


# With the model


@pytest.mark.parametrize("through_an_ancestor", [False, True])
def test_destroying_a_model_releases_its_rig_and_tracks(world, hero, rig, through_an_ancestor):
    hero.parent = folder = world.create("Folder", parent=world.workspace)
    track = rig.play("Walk")
    (folder if through_an_ancestor else hero).destroy()
    assert (rig.alive, track.alive, held(world)) == (False, False, {})


def test_destroying_comes_before_ancestry_changed_and_both_find_the_rig_gone(hero, rig):
    seen = []
    hero.on_ancestry_changed(lambda *_: seen.append(("moved", hero.name, rig.alive)))
    hero.on_destroying(lambda: seen.append(("destroying", hero.name, rig.alive)))
    hero.destroy()
    assert seen == [("destroying", "Hero", False), ("moved", "Hero", False)]


def test_a_player_character_that_leaves_the_game_releases_its_rig(world, character):
    character.play("Walk")
    character.model.parent = None
    assert (character.alive, character.model.alive, held(world)) == (False, True, {})


def test_a_player_character_also_leaves_the_game_with_its_ancestor(world, character):
    character.model.parent = folder = world.create("Folder", parent=world.workspace)
    assert character.alive
    folder.parent = None
    assert not character.alive


def test_a_player_character_keeps_its_rig_in_storage_and_loses_it_from_there(world, character):
    character.model.parent = world.storage
    assert character.alive
    character.model.parent = None
    assert not character.alive


def test_a_player_character_attached_before_it_is_parented_keeps_its_queue(world, kit):
    rig = kit.attach_rig(world.spawn("Player", SKELETON, player=True, in_workspace=False))
    rig.play("Idle")
    for parent in (world.create("Folder"), None, world.workspace):
        rig.model.parent = parent
    assert playing(rig) == ["Idle"]
    rig.model.parent = None
    assert not rig.alive


def test_any_other_model_keeps_its_rig_outside_the_game(rig):
    rig.play("Walk")
    rig.model.parent = None
    assert playing(rig) == ["Walk"]


# rig.destroy


def test_destroying_a_rig_removes_its_tracks_at_once_and_leaves_the_model(world, hero, rig):
    animator = rig.animator
    tracks = [rig.play(name, fade=0) for name in ("Walk", "Run", "Swing")]
    rig.destroy()
    assert not any(track.alive for track in tracks)
    assert (x_of(hero), animator.alive, held(world)) == (0, True, {})


def test_destroying_a_rig_clears_its_queue_and_connections(world, preview, warnings):
    preview.play("Walk")
    preview.set_parameter("Wave", "Energy", 1)
    preview.destroy()
    assert held(world) == {}
    preview.model.parent = world.workspace
    assert (held(world), warnings()) == ({}, [])


def test_a_destroyed_rig_lets_go_of_the_text_in_its_queue():
    # No count covers texts, but the hash covers each one that the world still holds.
    def hash_after(mood):
        with ak.World() as world:
            model = world.spawn("Preview", SKELETON, in_workspace=False)
            rig = stocked_kit(world).attach_rig(model)
            rig.set_parameter("Wave", "Mood", mood)
            rig.destroy()
            return world.state_hash()

    assert hash_after("glad") == hash_after("sad")


def test_a_destroyed_rig_publishes_nothing(world, rig):
    heard = listen(world, "*")
    rig.play("Swing")
    rig.destroy()
    world.step(2)
    assert heard == []


def test_destroying_a_rig_spares_tracks_that_it_did_not_load(world, hero, rig):
    own = rig.animator.load_animation("run")
    own.play(0)
    neighbour = stocked_kit(world).attach_rig(hero)
    neighbour.play("Walk", fade=0)
    rig.play("Walk", fade=0)
    rig.destroy()
    assert x_of(hero) == 15


def test_a_destroyed_rig_ignores_stops_and_rejects_plays(rig):
    rig.play("Walk")
    rig.destroy()
    rig.destroy()
    rig.stop("Walk")
    rig.stop_all()
    rig.set_speed("Walk", 2)
    assert (rig.tracks, rig.queued, rig.animator) == ({}, [], None)
    assert (rig.track("Walk"), rig.group_holder("Locomotion")) == (None, None)
    with pytest.raises(ak.DestroyedError):
        rig.play("Walk")
    with pytest.raises(ak.DestroyedError):
        rig.set_parameter("Walk", "Speed", 1)


def test_an_old_rig_never_touches_its_successor(kit, hero, rig):
    old_track = rig.play("Walk")
    rig.destroy()
    successor = kit.attach_rig(hero)
    successor.play("Walk")
    rig.stop_all()
    rig.destroy()
    old_track.destroy()
    assert successor != rig
    assert playing(successor) == ["Walk"]


def test_attaching_to_one_model_again_and_again_piles_nothing_up(world, kit, hero):
    counts = []
    for _ in range(20):
        rig = kit.attach_rig(hero)
        for name in BANK:
            rig.play(name)
        counts.append(world.live_counts())
        rig.destroy()
    assert counts[0] == counts[-1]
    assert held(world) == {}


def test_ten_thousand_changes_of_clip_need_two_tracks(world, rig):
    for frame in range(10_000):
        rig.play(("Walk", "Run")[frame % 2], fade=0.25)
        world.step(1 / 60)
    assert world.live_counts()["tracks"] == 2
    world.step(0.25)
    assert weights(rig) == {"Walk": 0, "Run": 1}
    rig.destroy()
    assert held(world) == {}


def test_freeing_one_clip_leaves_another_on_the_same_joint_playing(world, rig):
    swing = rig.play("Swing", fade=0)
    rig.play("Wave", fade=0)
    rig.stop("Swing")
    swing.destroy()
    del world.assets["swing"], world.assets["wave"]
    world.step(0.5)
    assert (playing(rig), x_of(rig.model)) == (["Wave"], 40)


def test_dropping_the_python_objects_destroys_nothing():
    world = ak.World()
    hero = world.spawn("Hero", SKELETON)
    stocked_kit(world).attach_rig(hero).play("Walk", fade=0)
    del world
    gc.collect()
    assert x_of(hero) == 10


# kit.destroy


def test_destroying_a_kit_destroys_its_rigs_and_animations(world, hero):
    stored = world.spawn("Stored", SKELETON, in_workspace=False)
    before = world.live_counts()
    kit = stocked_kit(world)
    rigs = [kit.attach_rig(model) for model in (hero, stored)]
    for rig in rigs:
        rig.play("Walk")
    animation = kit.animation("Walk")
    kit.destroy()
    assert not any(thing.alive for thing in (kit, animation, *rigs))
    assert (world.live_counts(), world.scheduler.job_count) == (before, 0)


def test_destroying_a_kit_leaves_another_kit_alone(world, hero, rig):
    rig.play("Walk")
    other = stocked_kit(world)
    other.attach_rig(hero).play("Run")
    other.destroy()
    assert playing(rig) == ["Walk"]
    assert rig.track("Walk").animation.alive


def test_a_destroyed_kit_ignores_destroy_and_rejects_the_rest(kit, hero):
    kit.destroy()
    kit.destroy()
    for call in (lambda: kit.register("A", id="a"), lambda: kit.attach_rig(hero), kit.preload):
        with pytest.raises(ak.DestroyedError):
            call()


def test_closing_the_world_destroys_kits_and_rigs(world, kit, rig):
    track = rig.play("Walk")
    world.close()
    rig.destroy()
    kit.destroy()
    assert (kit.alive, rig.alive, track.alive) == (False, False, False)
    with pytest.raises(ak.DestroyedError, match="closed"):
        rig.play("Walk")


def test_a_restored_snapshot_brings_a_destroyed_kit_back(world, kit, rig):
    rig.play("Walk", fade=0)
    snapshot = world.snapshot()
    kit.destroy()
    world.restore(snapshot)
    rig.play("Run", fade=1)
    world.step(0.5)
    assert x_of(rig.model) == 15

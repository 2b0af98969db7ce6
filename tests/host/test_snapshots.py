import gc
import os
import subprocess
import sys
import weakref
from pathlib import Path

import pytest
from play.stage import Stage, listen, markers, slide, still

import animkit as ak


def churn(world):
    """Enough short-lived handlers that the world tidies up those of destroyed nodes."""
    for _ in range(300):
        part = world.create("Part")
        part.on_destroying(lambda: None)
        part.destroy()


def test_a_snapshot_brings_back_the_clock_the_tree_and_playback_any_number_of_times(stage, world):
    stage.register("Walk", slide(), group="Legs")
    stage.register("Run", slide(), group="Legs")
    walk = stage.rig.play("Walk", fade=1)
    world.step(0.5)
    snapshot, before = world.snapshot(), (world.state_hash(), world.live_counts())
    for _ in range(3):
        stage.rig.play("Run")
        stage.hero.name = "Villain"
        stage.hero.parent = None
        world.step(3)
        world.restore(snapshot)
        assert (world.state_hash(), world.live_counts()) == before
        assert (world.time, walk.weight_current, stage.x) == (0.5, 0.5, 2.5)
        assert (stage.hero.name, stage.hero.parent) == ("Hero", world.workspace)


def test_what_was_made_after_a_snapshot_stays_stale_when_its_place_is_reused(stage, world):
    snapshot = world.snapshot()
    part, track = world.create("Part"), stage.load(slide())
    heard = listen(track)
    world.restore(snapshot)
    new_part, new_track = world.create("Part"), stage.load(slide())
    new_track.play()
    world.step(2)
    assert (part.alive, track.alive, heard) == (False, False, [])
    assert part != new_part


def test_what_was_destroyed_after_a_snapshot_works_again(stage, world):
    stage.register("Walk", slide())
    track = stage.rig.play("Walk", fade=0)
    snapshot = world.snapshot()
    stage.kit.destroy()
    stage.hero.destroy()
    world.restore(snapshot)
    world.step(0.5)
    assert stage.x == 5
    assert stage.rig.play("Walk") == track


def test_a_later_snapshot_can_be_restored_after_an_earlier_one(world):
    early = world.snapshot()
    part = world.create("Part")
    world.step(1)
    late = world.snapshot()
    world.restore(early)
    world.restore(late)
    assert (world.time, part.alive) == (1, True)


def test_a_snapshot_keeps_the_assets_it_needs(stage, world):
    track = stage.load(still(3))
    track.play(0)
    snapshot = world.snapshot()
    track.destroy()
    world.assets.clear()
    world.assets["new"] = still(4)
    gc.collect()
    world.restore(snapshot)
    assert (list(world.assets), stage.x) == (["clip"], 3)


def test_out_overwrites_an_earlier_snapshot(world):
    snapshot = world.snapshot()
    world.step(1)
    assert world.snapshot(out=snapshot) is snapshot
    world.step(1)
    world.restore(snapshot)
    assert world.time == 1


def test_subscriptions_are_not_rolled_back(stage, world):
    stage.register("Swing", slide(markers=markers(a=0.5)))
    track = stage.rig.play("Swing")
    heard = []
    dropped = track.on_marker("a", lambda _: heard.append("dropped"))
    snapshot = world.snapshot()
    dropped.disconnect()
    track.on_marker("a", lambda _: heard.append("track"))
    world.bus.subscribe("Anim.Marker", lambda *_: heard.append("bus"))
    for _ in range(2):
        world.step(0.75)
        world.restore(snapshot)
    assert heard == ["track", "bus", "track", "bus"]


@pytest.mark.parametrize("connect_first", [True, False])
def test_handlers_come_back_with_their_track(stage, world, connect_first):
    track = stage.load(slide())
    track.play()
    if connect_first:
        heard, snapshot = listen(track), world.snapshot()
    else:
        snapshot, heard = world.snapshot(), listen(track)
    for _ in range(2):
        track.destroy()
        churn(world)
        world.restore(snapshot)
        world.step(2)
    assert heard == ["stopped", "ended"] * 2


def test_rolling_back_again_and_again_does_not_pile_up_handlers(world):
    snapshot = world.snapshot()

    def handler():
        pass

    world.create("Part").on_destroying(handler)
    handler = weakref.ref(handler)
    for _ in range(2):
        churn(world)
        world.restore(snapshot)
    gc.collect()
    assert handler() is None


def test_a_restore_sends_nothing_and_drops_events_that_were_still_to_come(stage, world):
    track = stage.load(slide(markers=markers(a=0.25, b=0.5)))
    heard = listen(track, "a", "b")
    track.play()
    snapshot = world.snapshot()
    world.create("Part").on_destroying(lambda: heard.append("destroying"))
    track.on_marker("a", lambda _: world.restore(snapshot))
    world.step(2)
    assert (heard, world.time) == (["a"], 0)


@pytest.mark.parametrize(
    ("given", "message"),
    [(lambda: ak.World().snapshot(), "another world"), (dict, "must be a Snapshot")],
)
def test_only_a_snapshot_of_the_same_world_is_restored(world, given, message):
    before = world.state_hash()
    with pytest.raises(ak.ArgumentError, match=message):
        world.restore(given())
    assert world.state_hash() == before


def test_a_restore_cannot_undo_the_loading_of_an_injected_track(world):
    foreign = Stage().load(slide())
    kit = ak.Kit(world, load_track=lambda *_: foreign)
    kit.register("Walk", id="walk")
    rig = kit.attach_rig(world.spawn("Foe"))
    snapshot = world.snapshot()
    rig.play("Walk")
    with pytest.raises(ak.StateError, match="injected track"):
        world.restore(snapshot)
    assert rig.track("Walk") is foreign


@pytest.mark.parametrize(
    "change",
    [
        lambda stage, track: stage.step(1e-6),
        lambda stage, track: track.adjust_speed(2),
        lambda stage, track: track.adjust_weight(0.5),
        lambda stage, track: track.set_parameter("key", "text"),
        lambda stage, track: setattr(track, "priority", "idle"),
        lambda stage, track: setattr(stage.hero, "name", "Nero"),
        lambda stage, track: setattr(stage.hero, "position", (0, 0, 1)),
        lambda stage, track: setattr(stage.hero, "parent", None),
    ],
)
def test_the_hash_notices_a_change(stage, world, change):
    track = stage.load(slide())
    track.play()
    before = world.state_hash()
    change(stage, track)
    assert world.state_hash() != before


def test_the_hash_ignores_reads_handlers_and_what_was_rolled_back():
    plain, busy = Stage(), Stage()
    snapshot = busy.world.snapshot()
    churn(busy.world)
    busy.world.restore(snapshot)
    busy.world.record()
    for stage in (plain, busy):
        stage.register("Walk", slide())
        stage.rig.play("Walk")
        stage.hero.set("target", stage.world.create("Part"))
        stage.step(0.5)
    listen(busy.rig.track("Walk"))
    busy.hero.pose()
    assert busy.world.state_hash() == plain.world.state_hash()


def test_the_hash_is_the_same_in_another_process():
    program = (
        "from play.stage import Stage, slide\n"
        "stage = Stage()\n"
        "stage.register('Walk', slide(), group='Legs')\n"
        "stage.rig.play('Walk').set_parameter('mood', 'calm')\n"
        "stage.step(0.3)\n"
        "result = stage.world.state_hash()\n"
    )
    here = {}
    exec(program, here)
    there = subprocess.check_output(
        [sys.executable, "-c", program + "print(result)"],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)},
    )
    assert int(there) == here["result"]

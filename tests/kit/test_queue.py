"""Calls that wait for their model to reach the Workspace."""

import pytest
from kit.stage import SKELETON, listen, playing, weights

import animkit as ak


def arrive(world, rig):
    rig.model.parent = world.workspace


def waiting_names(rig):
    return [call.name for call in rig.queued]


def test_a_play_outside_the_workspace_returns_none_and_runs_on_arrival(world, preview):
    assert preview.play("Walk") is None
    assert (preview.tracks, preview.queued) == ({}, [ak.QueuedCall("play", "Walk")])
    assert (preview.group_holder("Locomotion"), world.live_counts()["queued"]) == (None, 1)
    arrive(world, preview)
    assert (playing(preview), preview.queued) == (["Walk"], [])
    assert (preview.group_holder("Locomotion"), world.live_counts()["queued"]) == ("Walk", 0)


def test_a_queued_play_keeps_its_options_and_starts_its_clock_on_arrival(world, preview):
    preview.play("Wave", fade=1, speed=2, weight=0.5)
    world.step(30)
    arrive(world, preview)
    world.step(0.5)
    track = preview.track("Wave")
    assert (track.time_position, track.weight_current) == pytest.approx((1, 0.25))


def test_a_queued_speed_of_zero_is_not_taken_for_no_speed(world, preview):
    preview.play("Wave", speed=0)
    arrive(world, preview)
    world.step(0.5)
    track = preview.track("Wave")
    assert (track.speed, track.time_position) == (0, 0)


def test_a_queued_play_uses_the_config_that_is_registered_when_it_runs(world, kit, preview):
    preview.play("Wave")
    kit.register("Wave", id="wave", speed=3)
    arrive(world, preview)
    assert preview.track("Wave").speed == 3


def test_a_move_that_ends_outside_the_workspace_runs_nothing(world, preview):
    preview.play("Walk")
    for parent in (world.storage, world.create("Folder"), None):
        preview.model.parent = parent
        assert waiting_names(preview) == ["Walk"]
    arrive(world, preview)
    assert playing(preview) == ["Walk"]


def test_a_model_arrives_when_its_ancestor_does(world, preview):
    outer = world.create("Folder")
    preview.model.parent = world.create("Folder", parent=outer)
    preview.play("Walk")
    outer.parent = world.workspace
    assert playing(preview) == ["Walk"]


def test_the_queue_runs_in_call_order(world, preview):
    preview.play("Run")
    preview.set_parameter("Wave", "Energy", 0.8)
    preview.play("Swing")
    preview.play("Walk")
    arrive(world, preview)
    assert list(preview.tracks) == ["Run", "Wave", "Swing", "Walk"]
    assert playing(preview) == ["Swing", "Walk"]
    assert preview.track("Wave").get_parameter("Energy") == 0.8


def test_ten_plays_of_one_name_become_the_last_of_them(world, preview):
    for speed in range(1, 11):
        preview.play("Idle", speed=speed)
    assert waiting_names(preview) == ["Idle"]
    arrive(world, preview)
    assert preview.track("Idle").speed == 10


def test_a_replaced_call_moves_to_the_back(world, preview):
    for name in ("Walk", "Run", "Walk"):
        preview.play(name)
    assert waiting_names(preview) == ["Run", "Walk"]
    arrive(world, preview)
    assert playing(preview) == ["Walk"]


def test_a_queued_parameter_is_replaced_only_by_one_of_the_same_name_and_key(world, preview):
    preview.set_parameter("Wave", "Energy", 1)
    preview.play("Wave")
    preview.set_parameter("Wave", "Mood", "glad")
    preview.set_parameter("Walk", "Energy", 2)
    preview.set_parameter("Wave", "Energy", 3)
    assert preview.queued == [
        ("play", "Wave", None),
        ("set_parameter", "Wave", "Mood"),
        ("set_parameter", "Walk", "Energy"),
        ("set_parameter", "Wave", "Energy"),
    ]
    arrive(world, preview)
    wave = preview.track("Wave")
    assert (wave.get_parameter("Energy"), wave.get_parameter("Mood")) == (3, "glad")


def test_a_name_and_a_key_never_run_together_into_another_key(kit, preview):
    kit.register_bank({name: {"id": "wave"} for name in ("A", "AB", "A.B")})
    preview.set_parameter("A", "BC", 1)
    preview.set_parameter("AB", "C", 1)
    preview.set_parameter("A", "B", 1)
    preview.play("AB")
    preview.play("A.B")
    assert len(preview.queued) == 5


def test_stop_drops_the_queued_play_of_that_name_and_keeps_parameters(preview):
    preview.play("Wave")
    preview.set_parameter("Wave", "Energy", 1)
    preview.play("Walk")
    preview.stop("Wave")
    assert preview.queued == [("set_parameter", "Wave", "Energy"), ("play", "Walk", None)]


def test_stop_all_drops_every_queued_play_and_keeps_parameters(world, preview):
    preview.play("Wave")
    preview.set_parameter("Wave", "Energy", 1)
    preview.play("Walk")
    preview.stop_all()
    arrive(world, preview)
    assert (playing(preview), preview.track("Wave").get_parameter("Energy")) == ([], 1)


def test_set_speed_is_not_queued(world, preview):
    preview.play("Walk")
    preview.set_speed("Walk", 3)
    arrive(world, preview)
    assert preview.track("Walk").speed == 1


def test_one_connection_watches_for_arrival_however_much_is_queued(world, preview):
    def connections():
        return world.live_counts()["connections"]

    idle = connections()
    for name in ("Idle", "Walk", "Swing"):
        preview.play(name)
        preview.set_parameter(name, "Energy", 1)
        assert connections() == idle + 1
    arrive(world, preview)
    assert connections() == idle


def test_a_pooled_model_queues_again_each_time_that_it_is_put_away(world, preview):
    counts = []
    for name in ("Idle", "Walk", "Run"):
        assert preview.play(name) is None
        counts.append(world.live_counts()["connections"])
        arrive(world, preview)
        assert playing(preview) == [name]
        preview.model.parent = None
    assert len(set(counts)) == 1


def test_each_rig_has_a_queue_of_its_own(world, kit, preview):
    other = kit.attach_rig(world.spawn("Other", SKELETON, in_workspace=False))
    preview.play("Walk")
    other.play("Walk")
    arrive(world, other)
    assert (waiting_names(preview), waiting_names(other)) == (["Walk"], [])


def test_a_queued_parameter_whose_node_was_destroyed_arrives_as_none(world, preview):
    target = world.create("Part")
    preview.set_parameter("Wave", "Target", target)
    target.destroy()
    arrive(world, preview)
    assert preview.track("Wave").get_parameter("Target") is None


def test_a_queued_call_that_fails_is_logged_and_the_rest_are_still_run(world, preview, warnings):
    preview.play("Walk")
    preview.play("Swing")
    preview.animator.destroy()
    arrive(world, preview)
    first, second = warnings()
    assert 'Preview has no Animator, so "Walk" cannot load' in first
    assert 'Preview has no Animator, so "Swing" cannot load' in second
    assert preview.queued == []


def test_a_loaded_clip_plays_at_once_outside_the_workspace(world, rig):
    track = rig.play("Swing")
    rig.stop("Swing", 0)
    rig.model.parent = world.storage
    assert rig.play("Swing", fade=0) == track
    rig.set_parameter("Swing", "Energy", 1)
    assert (rig.queued, weights(rig), track.get_parameter("Energy")) == ([], {"Swing": 1}, 1)


@pytest.mark.parametrize("still_playing", [True, False])
def test_a_loaded_clip_drops_the_older_queued_plays_of_its_group(world, rig, still_playing):
    rig.play("Idle")
    if not still_playing:
        rig.stop("Idle")
    rig.model.parent = world.storage
    rig.play("Walk")
    rig.play("Swing")
    rig.play("Idle")
    assert waiting_names(rig) == ["Swing"]
    arrive(world, rig)
    assert playing(rig) == ["Idle", "Swing"]


def test_the_queue_has_run_by_the_time_that_handlers_hear_of_the_arrival(world, preview):
    seen = []
    preview.model.on_ancestry_changed(lambda *_: seen.append(playing(preview)))
    preview.play("Walk")
    arrive(world, preview)
    assert seen == [["Walk"]]


def test_a_queued_play_publishes_its_markers(world, preview):
    heard = listen(world, "Anim.Marker")
    preview.play("Swing")
    arrive(world, preview)
    world.step(1)
    assert heard == [("Anim.Marker", preview.model, "Swing", "Impact", "heavy")]


def test_a_restored_snapshot_has_its_queue_back(world, preview):
    preview.play("Wave", speed=2)
    snapshot = world.snapshot()
    arrive(world, preview)
    world.restore(snapshot)
    assert (preview.tracks, waiting_names(preview)) == ({}, ["Wave"])
    arrive(world, preview)
    assert preview.track("Wave").speed == 2

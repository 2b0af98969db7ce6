"""Markers on the bus, and what their handlers may do."""

import pytest
from kit.stage import SKELETON, holding, listen, playing

import animkit as ak


@pytest.fixture
def heard(world):
    return listen(world, "Anim.Marker")


def names(heard):
    return [marker for _, _, _, marker, _ in heard]


def test_a_listed_marker_is_published_with_model_animation_name_and_value(world, rig, heard):
    rig.play("Swing")
    world.step(0.499)
    assert heard == []
    world.step(0.001)
    assert heard == [("Anim.Marker", rig.model, "Swing", "Impact", "heavy")]


def test_an_unlisted_marker_reaches_the_track_and_not_the_bus(world, rig, heard):
    on_track = []
    rig.play("Swing").on_marker("Whoosh", on_track.append)
    world.step(0.3)
    assert (on_track, heard) == ([""], [])


def test_markers_connect_once_however_often_the_clip_plays(world, rig, heard):
    for _ in range(3):
        rig.play("Swing")
        world.step(2)
    assert names(heard) == ["Impact"] * 3


def test_a_marker_listed_twice_is_published_once(world, kit, rig, heard):
    kit.register("Swing", id="swing", markers=["Impact", "Impact"])
    rig.play("Swing")
    world.step(1)
    assert names(heard) == ["Impact"]


def test_markers_listed_after_a_load_reach_only_rigs_that_load_later(world, kit, rig, heard):
    rig.play("Swing")
    kit.register("Swing", id="swing", markers=["Whoosh"])
    late = kit.attach_rig(world.spawn("Late", SKELETON))
    rig.play("Swing")
    late.play("Swing")
    world.step(1)
    assert [(model.name, marker) for _, model, _, marker, _ in heard] == [
        ("Late", "Whoosh"),
        ("Hero", "Impact"),
    ]


@pytest.mark.parametrize(
    "added", [{"name": "Trail", "time": 0.4, "value": "on"}, ak.Marker(0.4, "Trail", "on")]
)
def test_a_config_adds_a_marker_to_its_own_name_alone(world, kit, rig, heard, added):
    kit.register("Flourish", id="swing", markers=["Impact", added])
    rig.play("Flourish")
    rig.play("Swing", speed=0.5)
    world.step(1)
    assert [message[2:] for message in heard] == [
        ("Flourish", "Trail", "on"),
        ("Flourish", "Impact", "heavy"),
        ("Swing", "Impact", "heavy"),
    ]


def test_a_marker_added_beyond_the_end_is_warned_of_at_load(kit, rig, warnings):
    kit.register("Swing", id="swing", markers=[ak.Marker(1.5, "Late")])
    rig.play("Swing")
    [warning] = warnings()
    assert '"Late"' in warning


def test_a_marker_at_zero_fires_on_every_lap(world, kit, rig, heard):
    world.assets["walk"] = holding(1, markers=[ak.Marker(0, "a"), ak.Marker(0.5, "b")])
    kit.register("Walk", id="walk", group="Locomotion", looped=True, markers=["a", "b"])
    for _ in range(9):
        rig.play("Walk")
        world.step(0.3)
    assert names(heard) == list("ababab")


def test_a_marker_at_the_end_comes_once_and_before_finished(world, kit, rig):
    kit.register("Swing", id="swing", markers=[ak.Marker(1, "End")])
    everything = listen(world, "Anim.*")
    rig.play("Swing")
    world.run(0.75, rate=4)
    assert everything == []
    world.step(0.25)
    rig.play("Walk")
    world.step(0)
    assert [topic for topic, *_ in everything] == ["Anim.Marker", "Anim.Finished"]


def test_a_clip_with_no_weight_still_publishes(world, rig, heard):
    rig.play("Swing", weight=0)
    world.step(1)
    assert names(heard) == ["Impact"]


@pytest.mark.parametrize(
    "cancel", [lambda rig: rig.stop("Swing", 1), lambda rig: rig.play("Walk", fade=1)]
)
def test_a_cancelled_swing_does_not_land_while_it_fades_out(world, kit, rig, heard, cancel):
    kit.register("Swing", id="swing", group="Locomotion", markers=["Impact"])
    track = rig.play("Swing")
    world.step(0.45)
    cancel(rig)
    world.step(0.2)
    assert track.weight_current > 0
    assert heard == []


def test_one_step_delivers_the_markers_of_all_rigs_in_time_order(world, kit, heard):
    for name, speed in [("Slow", 1), ("Fast", 4), ("Middling", 2)]:
        kit.attach_rig(world.spawn(name, SKELETON)).play("Swing", speed=speed)
    world.step(1)
    assert [model.name for _, model, *_ in heard] == ["Fast", "Middling", "Slow"]


# Handlers


def test_a_handler_sees_the_finished_step(world, rig):
    track, seen = rig.play("Swing"), []
    world.bus.subscribe("Anim.Marker", lambda *_: seen.append((world.time, track.time_position)))
    world.step(0.75)
    assert seen == [(0.75, 0.75)]


def test_subscribers_are_called_in_order_whether_by_name_or_wildcard(world, rig):
    called = []
    for topic in ("*", "Anim.Marker", "Anim", "Anim.*", "Anim.Marker.*", "Preload.*"):
        world.bus.subscribe(topic, lambda *_, topic=topic: called.append(topic))
    rig.play("Swing")
    world.step(0.5)
    assert called == ["*", "Anim.Marker", "Anim.*"]


def test_a_wildcard_matches_at_any_depth(world):
    heard = listen(world, "Anim.*")
    world.bus.publish("Anim.Own.Deep", 1)
    world.bus.publish("Animal.Noise")
    assert heard == [("Anim.Own.Deep", 1)]


def test_a_handler_that_raises_fails_the_step_after_the_others_have_run(world, rig):
    world.bus.subscribe("Anim.Marker", lambda *_: 1 / 0)
    later = listen(world, "Anim.*")
    rig.play("Swing")
    with pytest.raises(ZeroDivisionError):
        world.step(1)
    assert ([topic for topic, *_ in later], world.time) == (["Anim.Marker", "Anim.Finished"], 1)


def test_during_a_publish_a_removal_counts_at_once_and_an_addition_next_time(world, rig):
    called = []

    def swap(*_):
        first.disconnect()
        second.disconnect()
        world.bus.subscribe("Anim.Marker", lambda *_: called.append("added"))

    first = world.bus.subscribe("Anim.Marker", swap)
    second = world.bus.subscribe("Anim.Marker", lambda *_: called.append("removed"))
    for expected in ([], ["added"]):
        rig.play("Swing")
        world.step(1)
        assert called == expected


@pytest.mark.parametrize("victim", ["rig", "hero", "kit"])
def test_a_handler_may_destroy_the_rig_and_its_later_events_are_dropped(
    request, world, kit, rig, victim
):
    kit.register("Swing", id="swing", markers=["Whoosh", "Impact"])
    everything = listen(world, "Anim.*")
    world.bus.subscribe("Anim.Marker", lambda *_: request.getfixturevalue(victim).destroy())
    rig.play("Swing")
    world.step(2)
    assert (names(everything), rig.alive) == (["Whoosh"], False)


def test_replaying_from_the_finished_handler_does_not_retrigger_it(world, kit, rig):
    def again(*_):
        rig.stop_all()
        rig.play("Jab")

    world.assets["jab"] = holding(1, length=0.5)
    kit.register("Jab", id="jab")
    finished = listen(world, "Anim.Finished")
    world.bus.subscribe("Anim.Finished", again)
    rig.play("Jab")
    world.run(1, rate=4)
    assert (len(finished), playing(rig)) == (2, ["Jab"])

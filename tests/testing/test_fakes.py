import pytest

import animkit as ak


@pytest.fixture
def rig(world, fake_loader):
    kit = ak.Kit(world, load_track=fake_loader)
    kit.register("Walk", id="1", group="Move", looped=True, markers=["Step"])
    kit.register("Run", id="2", group="Move", priority="movement")
    return kit.attach_rig(world.spawn("Hero"))


def test_the_loader_lists_the_calls_on_all_its_tracks_in_order(rig, fake_loader):
    rig.play("Walk")
    rig.play("Walk", speed=2)
    rig.play("Run", fade=0.3)
    rig.set_parameter("Run", "lean", 0.5)
    assert fake_loader.calls == [
        ("Walk", "on_marker", "Step"),
        ("Walk", "play", 0.1, 1, 1),
        ("Walk", "adjust_speed", 2),
        ("Walk", "adjust_weight", 1, 0.1),
        ("Walk", "stop", 0.3),
        ("Run", "play", 0.3, 1, 1),
        ("Run", "set_parameter", "lean", 0.5),
    ]
    assert (fake_loader["Walk"].looped, fake_loader["Run"].priority) == (True, ak.Priority.MOVEMENT)


def test_a_fired_marker_reaches_the_bus(world, rig):
    heard = []
    world.bus.subscribe("Anim.Marker", lambda *message: heard.append(message[2:]))
    walk = rig.play("Walk")
    walk.fire_marker("Other")
    walk.fire_marker("Step", "left")
    assert heard == [("Walk", "Step", "left")]


def test_a_finished_track_is_played_afresh(rig):
    run = rig.play("Run")
    run.finish()
    rig.play("Run")
    assert run.calls == [("play", 0.1, 1, 1)] * 2


def test_a_destroyed_track_refuses_further_calls(rig):
    run = rig.play("Run")
    rig.destroy()
    assert run.calls[-2:] == [("stop", 0), ("destroy",)]
    with pytest.raises(ak.DestroyedError, match='play on "Run" after it was destroyed'):
        run.play()


def test_a_track_that_the_game_destroys_is_loaded_anew(rig, fake_loader):
    rig.play("Run").destroy()
    assert rig.play("Run") is fake_loader.tracks[1]

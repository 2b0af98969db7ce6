import gc
import math
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from play.stage import Stage, listen, markers, slide

import animkit as ak


@pytest.mark.parametrize("rate", [24, 30, 60, 144, 1000])
def test_steps_at_a_common_rate_add_up_exactly(stage, world, rate):
    stage.step(1 / rate, times=3 * rate)
    assert world.time == 3


@pytest.mark.parametrize("dt", [-0.01, math.nan, math.inf, 86_401, "1", None])
def test_a_bad_step_is_named_and_changes_nothing(world, dt):
    before = world.state_hash()
    with pytest.raises(ak.ArgumentError, match="dt"):
        world.step(dt)
    assert world.state_hash() == before


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((0.05,), [0, 1 / 60, 2 / 60, 0.05]),
        ((0.25, 10), [0, 0.1, 0.2, 0.25]),
        ((3, 0.5), [0, 2, 3]),
        ((0,), [0]),
    ],
)
def test_run_takes_even_steps_and_a_shorter_last_one(world, arguments, expected):
    trace = world.record()
    world.run(*arguments)
    assert trace.times.tolist() == expected


def test_run_does_not_drift_at_a_rate_that_the_clock_cannot_count(world):
    trace = world.record()
    world.run(10, rate=11)
    assert trace.times == pytest.approx(np.arange(111) / 11, abs=1e-9)
    assert world.time == 10


@pytest.mark.parametrize(
    ("seconds", "rate", "named"),
    [(-1, 60, "seconds"), (math.inf, 60, "seconds"), (1, 0, "rate"), (1, math.nan, "rate")],
)
def test_a_bad_run_is_named_and_takes_no_step(world, seconds, rate, named):
    with pytest.raises(ak.ArgumentError, match=named):
        world.run(seconds, rate)
    assert world.time == 0


def test_a_world_is_a_server_unless_told_otherwise():
    assert (ak.World().role, ak.World("client").role) == ("server", "client")
    with pytest.raises(ak.UnknownNameError, match='"client"'):
        ak.World("clint")


def test_two_views_of_one_thing_are_equal(stage, world):
    assert world.workspace.find("Hero") == stage.hero
    assert len({stage.hero, stage.animator.parent.parent, stage.load(slide()).model}) == 1


def test_dropping_a_view_destroys_nothing_and_keeps_its_handlers(stage):
    track = stage.load(slide(markers=markers(a=0.25)))
    heard = listen(track, "a")
    track.play(0)
    del track
    gc.collect()
    stage.step(0.5)
    assert (heard, stage.x) == (["a"], 5)


def test_a_world_lives_as_long_as_its_last_view():
    track = Stage().load(slide())
    track.on_stopped(track.play)
    world = weakref.ref(track.world)
    gc.collect()
    track.play()
    track.world.step(0.5)
    assert track.time_position == 0.5
    del track
    gc.collect()
    assert world() is None


def test_two_worlds_share_a_clip_and_nothing_else():
    one, two, clip = Stage(), Stage(), slide()
    one.load(clip).play(0)
    two.load(clip).play(0)
    assert one.hero != two.hero
    one.step(0.5)
    one.world.close()
    two.step(0.25)
    assert (two.world.time, two.x) == (0.25, 2.5)


def test_a_node_of_another_world_is_refused(stage):
    stranger = ak.World().workspace
    with pytest.raises(ak.ArgumentError, match="another world"):
        stage.hero.parent = stranger
    with pytest.raises(ak.ArgumentError, match="another world"):
        stage.hero.set("target", stranger)


def test_closing_a_world_destroys_all_that_is_in_it(stage, world):
    track = stage.load(slide())
    track.play()
    with world:
        pass
    world.close()
    for view in (track, stage.rig, stage.kit, stage.hero):
        assert not view.alive
        assert "destroyed" in repr(view)
        view.destroy()
    assert (repr(world), stage.hero.name, track.is_playing) == ("<closed World>", "Hero", False)


@pytest.mark.parametrize(
    "use",
    [
        lambda stage: stage.world.step(1),
        lambda stage: stage.world.run(1),
        lambda stage: stage.world.time,
        lambda stage: stage.world.workspace,
        lambda stage: stage.world.spawn("Foe"),
        lambda stage: stage.world.snapshot(),
        lambda stage: stage.world.record(),
        lambda stage: stage.world.live_counts(),
        lambda stage: stage.load(slide()),
        lambda stage: stage.hero.pose(),
        lambda stage: stage.hero.children,
    ],
)
def test_a_closed_world_refuses_use(stage, use):
    stage.world.close()
    with pytest.raises(ak.DestroyedError, match="closed"):
        use(stage)


@pytest.fixture
def in_threads():
    """Runs functions side by side, switching between them as often as Python can."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)

    def run(*functions):
        with ThreadPoolExecutor(len(functions)) as pool:
            for future in [pool.submit(function) for function in functions]:
                future.result()

    yield run
    sys.setswitchinterval(interval)


def test_two_threads_that_step_one_world_take_turns(stage, world, in_threads):
    track = stage.load(slide(0.1), "loop")
    heard = listen(track)
    track.play()
    trace = world.record()
    in_threads(*[lambda: stage.step(0.1, times=500)] * 2)
    assert heard == ["loop"] * 1000
    assert trace.times.tolist() == [step / 10 for step in range(1001)]


def test_two_threads_that_connect_and_destroy_lose_no_event(world, in_threads):
    heard = []

    def churn():
        for _ in range(1000):
            part = world.create("Part")
            part.on_destroying(lambda: heard.append(None))
            part.destroy()

    in_threads(churn, churn)
    assert len(heard) == 2000


def test_a_subscriber_misses_nothing_while_another_thread_disconnects(world, in_threads):
    others = [world.bus.subscribe("Other", print) for _ in range(200)]
    heard = []
    world.bus.subscribe("Ping", heard.append)
    published = []

    def publish():
        while others or not published:
            published.append(world.bus.publish("Ping"))

    def disconnect():
        while others:
            others.pop(0).disconnect()
            world.step(0)

    in_threads(publish, disconnect)
    assert len(heard) == len(published)

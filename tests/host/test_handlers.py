import pytest
from play.stage import SKELETON, listen, markers, slide

import animkit as ak


@pytest.fixture
def swing(stage):
    """A playing one-shot of a second, with markers a and b."""
    stage.register("Swing", slide(markers=markers(a=0.25, b=0.5)))
    return stage.rig.play("Swing", fade=0)


def test_a_handler_sees_the_finished_step(stage, world, swing):
    seen = []
    swing.on_marker("a", lambda _: seen.append((world.time, swing.time_position, stage.x)))
    world.step(0.75)
    assert seen == [(0.75, 0.75, 7.5)]


def test_what_a_handler_causes_is_delivered_after_what_had_already_happened(world, swing):
    heard = listen(swing, "a", "b")

    def cancel(_):
        swing.stop(0)
        heard.append("returned")

    swing.on_marker("a", cancel)
    world.step(0.75)
    assert heard == ["a", "returned", "b", "stopped", "ended"]


@pytest.mark.parametrize("fault", [AssertionError, pytest.fail.Exception])
def test_a_step_delivers_everything_then_raises_what_a_handler_raised(world, swing, fault):
    def fail(_):
        raise fault("too early")

    swing.on_marker("a", fail)
    heard = listen(swing, "a", "b")
    with pytest.raises(fault, match="too early"):
        world.step(0.75)
    assert (heard, world.time) == (["a", "b"], 0.75)
    world.step(0.25)
    assert heard == ["a", "b", "stopped"]


def test_an_interrupt_in_a_handler_surfaces_at_once_and_the_rest_comes_later(world, swing):
    def interrupt(_):
        raise KeyboardInterrupt

    swing.on_marker("a", interrupt)
    heard = listen(swing, "b")
    with pytest.raises(KeyboardInterrupt):
        world.step(0.75)
    assert heard == []
    world.step(0)
    assert heard == ["b"]


def test_a_handler_can_catch_the_error_of_its_own_call(world, swing):
    messages = []

    def misuse(_):
        try:
            swing.stop(-1)
        except ak.ArgumentError as error:
            messages.append(str(error))

    swing.on_marker("a", misuse)
    world.step(0.75)
    assert len(messages) == 1


@pytest.mark.parametrize("victim", ["rig", "hero", "kit"])
def test_destroying_a_rig_in_a_handler_drops_its_later_events(stage, world, swing, victim):
    heard = listen(swing, "a", "b")
    world.bus.subscribe("Anim.*", lambda topic, *_: heard.append(topic))
    swing.on_marker("a", lambda _: getattr(stage, victim).destroy())
    world.step(2)
    assert (heard, swing.alive) == (["a"], False)


def test_destroying_a_rig_in_a_handler_leaves_the_events_of_others(stage, world, swing):
    other = stage.kit.attach_rig(world.spawn("Foe", SKELETON)).play("Swing")
    heard = listen(other, "a", "b")
    swing.on_marker("a", lambda _: stage.hero.destroy())
    world.step(2)
    assert heard == ["a", "b", "stopped", "ended"]


def test_two_nodes_may_destroy_each_other(world):
    one, two = world.create("Part", "one"), world.create("Part", "two")
    heard = []
    for node, other in ((one, two), (two, one)):
        node.on_destroying(other.destroy)
        node.on_destroying(lambda node=node: heard.append(node.name))
    one.destroy()
    assert heard == ["one", "two"]


def test_a_handler_may_close_the_world(world, swing):
    trace = world.record()
    heard = listen(swing, "a", "b")
    swing.on_marker("a", lambda _: world.close())
    world.step(2)
    assert (heard, swing.alive, trace.times.tolist()) == (["a"], False, [0])


def test_a_handler_may_step_the_world(world, swing):
    heard = listen(swing, "a", "b")
    swing.on_marker("a", lambda _: world.step(0.25))
    world.step(0.75)
    assert (heard, world.time) == (["a", "b", "stopped"], 1)


def test_handlers_that_set_each_other_off_without_end_are_cut_off(world, swing):
    def again():
        swing.play()
        swing.stop()

    with swing.on_stopped(again), pytest.raises(ak.LimitError, match="setting each other off"):
        swing.stop()
    heard = listen(swing, "a")
    swing.play()
    world.step(0.3)
    assert heard == ["a"]


def test_a_handler_that_destroys_a_huge_tree_is_not_taken_for_a_runaway(world, swing):
    tree = world.create("Folder")
    for _ in range(17):
        tree.clone().parent = tree  # doubles it
    heard = []
    last = world.create("Part", parent=tree)
    last.on_destroying(lambda: heard.append("last"))
    swing.on_stopped(tree.destroy)
    swing.stop()
    assert heard == ["last"]

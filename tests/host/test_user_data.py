import numpy as np
import pytest

import animkit as ak


@pytest.fixture
def world():
    with ak.World() as made:
        yield made


@pytest.mark.parametrize("value", [1, 2**53 + 1, 2**64 - 1, np.uint64(2**63)])
def test_every_node_keeps_all_64_bits_outside_the_hash(world, value):
    nodes = [world.workspace, world.create("Part"), world.spawn("Hero").find("Animator", True)]
    before = world.state_hash()
    for node in nodes:
        assert node.user_data == 0
        node.user_data = value
    assert [node.user_data for node in nodes] == [value] * 3
    assert world.state_hash() == before


@pytest.mark.parametrize("value", [-1, 2**64, 1.0, True, "7", None])
def test_anything_else_is_refused(world, value):
    with pytest.raises(ak.ArgumentError, match="user_data must be a whole number"):
        world.workspace.user_data = value


def test_snapshots_keep_it(world):
    part = world.create("Part")
    empty = world.snapshot()
    part.user_data = 7
    saved = world.snapshot()
    part.destroy()
    world.restore(empty)
    assert part.user_data == 0
    world.restore(saved)
    assert part.user_data == 7


def test_neither_a_clone_nor_the_next_node_in_its_slot_has_it(world):
    part = world.create("Part")
    part.user_data = 7
    assert part.clone().user_data == 0
    part.destroy()
    assert (part.user_data, world.create("Part").user_data) == (7, 0)
    with pytest.raises(ak.DestroyedError):
        part.user_data = 8


def test_a_handler_reads_it_after_the_model_is_gone(world):
    kit, heard = ak.Kit(world), []
    kit.register("Walk", id="builtin#Walk", markers=[{"name": "Hit", "time": 0.1, "until": 0.6}])
    folder = world.create("Folder", parent=world.workspace)

    def add_hero():
        model = world.spawn("Hero", ak.builtin().skeleton)
        model.parent, model.user_data = folder, 7
        kit.attach_rig(model).play("Walk")

    add_hero()
    world.step(0.3)
    world.bus.subscribe("Anim.WindowClosed", lambda topic, model, *_: heard.append(model.user_data))
    folder.destroy()
    assert heard == [7]

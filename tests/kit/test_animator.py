"""Attaching a rig, and where its Animator comes from."""

import pytest
from kit.stage import SKELETON, playing, stocked_kit, x_of

import animkit as ak

NO_ANIMATOR = '^Prop has no Animator, so "Walk" cannot load$'

on_both_roles = pytest.mark.parametrize("role", ["server", "client"])
under_both_controllers = pytest.mark.parametrize("controller", ["Humanoid", "AnimationController"])


def attach(world, **options):
    return stocked_kit(world).attach_rig(world.spawn("Prop", SKELETON, **options))


def replicate_animator(world, rig):
    return world.create("Animator", parent=rig.model.find("Humanoid"))


@pytest.fixture
def client():
    with ak.World("client") as world:
        yield world


@pytest.fixture
def waiting(client):
    """A client's rig whose Animator has yet to replicate."""
    return attach(client, animator=False)


def test_a_model_has_one_rig_however_often_it_is_attached(world, kit, hero, rig):
    track = rig.play("Walk")
    counts = world.live_counts()
    assert kit.attach_rig(hero) == rig
    assert rig.model == hero
    assert track.is_playing
    assert world.live_counts() == counts


def test_only_a_live_model_of_the_same_world_can_be_attached(world, kit, hero):
    for wrong in (None, "Hero", world.create("Part"), ak.World().spawn("Stranger")):
        with pytest.raises(ak.ArgumentError):
            kit.attach_rig(wrong)
    hero.destroy()
    with pytest.raises(ak.DestroyedError):
        kit.attach_rig(hero)
    assert world.live_counts()["rigs"] == 0


@on_both_roles
@under_both_controllers
def test_a_rig_uses_the_animator_that_the_model_has(role, controller):
    world = ak.World(role)
    rig = attach(world, controller=controller)
    assert rig.model.find(controller).children == [rig.animator]
    assert rig.play("Walk").is_playing
    assert world.scheduler.job_count == 0


def test_the_animator_is_found_by_class_and_not_by_name(kit, hero):
    animator = hero.find("Animator", recursive=True)
    animator.name, animator.parent.name = "Puppeteer", "Zombie"
    assert kit.attach_rig(hero).animator == animator


@pytest.mark.parametrize("humanoid_has_one", [True, False])
def test_a_humanoid_wins_over_an_animation_controller(world, kit, humanoid_has_one):
    model = world.spawn("Both", controller="AnimationController")
    humanoid = world.create("Humanoid", parent=model)
    if humanoid_has_one:
        world.create("Animator", parent=humanoid)
    assert kit.attach_rig(model).animator.parent == humanoid


@under_both_controllers
def test_the_server_creates_a_missing_animator(world, controller, warnings):
    rig = attach(world, controller=controller, animator=False)
    assert rig.model.find(controller).children == [rig.animator]
    rig.play("Walk", fade=0)
    assert (x_of(rig.model), warnings()) == (10, [])


@on_both_roles
@pytest.mark.parametrize("in_workspace", [True, False])
def test_a_model_with_no_controller_attaches_and_its_first_play_raises(role, in_workspace):
    rig = attach(ak.World(role), controller=None, animator=False, in_workspace=in_workspace)
    assert rig.alive
    assert (rig.animator, rig.model.children) == (None, [])
    with pytest.raises(ak.StateError, match=NO_ANIMATOR):
        rig.play("Walk")
    with pytest.raises(ak.StateError, match=NO_ANIMATOR):
        rig.set_parameter("Walk", "Speed", 1)
    assert (rig.queued, rig.group_holder("Locomotion")) == ([], None)


def test_a_client_never_creates_an_animator(client, waiting):
    waiting.play("Walk")
    client.step(60)
    assert waiting.animator is None
    assert waiting.model.find("Humanoid").children == []


def test_a_client_queues_loads_while_it_waits(client, waiting, warnings):
    assert client.time == 0
    assert waiting.play("Walk") is None
    waiting.set_parameter("Walk", "Speed", 3)
    client.step(4.999)
    assert [call.call for call in waiting.queued] == ["play", "set_parameter"]
    assert warnings() == []


def test_an_animator_that_arrives_in_time_runs_the_queue_and_ends_the_wait(
    client, waiting, warnings
):
    waiting.play("Walk")
    client.step(4.9)
    animator = replicate_animator(client, waiting)
    assert (waiting.animator, playing(waiting)) == (animator, ["Walk"])
    assert client.scheduler.job_count == 0
    client.step(0.25)
    assert waiting.track("Walk").time_position == pytest.approx(0.25)
    assert warnings() == []


def test_an_animator_that_is_moved_into_the_model_ends_the_wait_too(client, waiting):
    waiting.play("Walk")
    client.create("Animator").parent = waiting.model.find("Humanoid")
    assert playing(waiting) == ["Walk"]


def test_another_models_animator_does_not_end_the_wait(client, waiting):
    waiting.play("Walk")
    client.spawn("Other")
    assert (waiting.animator, len(waiting.queued)) == (None, 1)


def test_five_seconds_after_attaching_a_client_warns_once(client, warnings):
    client.step(2)
    attach(client, animator=False)
    client.step(4.999)
    assert warnings() == []
    client.step(0.001)
    [warning] = warnings()
    assert "Prop" in warning
    assert "Animator" in warning
    client.step(60)
    assert (len(warnings()), client.scheduler.job_count) == (1, 0)


def test_one_step_ends_every_wait_that_is_due_however_many(client, warnings):
    kit = stocked_kit(client)
    for _ in range(500):
        kit.attach_rig(client.spawn("Extra", animator=False))
    client.step(5)
    assert (len(warnings()), client.scheduler.job_count) == (500, 0)


def test_when_the_wait_runs_out_queued_calls_are_logged_and_plays_raise(client, waiting, warnings):
    waiting.play("Idle")
    waiting.set_parameter("Run", "Speed", 1)
    client.step(5)
    _, first, second = warnings()
    assert 'Prop has no Animator, so "Idle" cannot load' in first
    assert 'Prop has no Animator, so "Run" cannot load' in second
    assert waiting.queued == []
    for _ in range(2):
        with pytest.raises(ak.StateError, match=NO_ANIMATOR):
            waiting.play("Walk")


def test_outside_the_workspace_a_client_queues_only_until_the_wait_runs_out(client):
    rig = attach(client, animator=False, in_workspace=False)
    assert rig.play("Walk") is None
    client.step(5)
    assert rig.queued == []
    with pytest.raises(ak.StateError, match=NO_ANIMATOR):
        rig.play("Walk")


@pytest.mark.parametrize("animator_first", [True, False])
def test_a_load_waits_for_both_the_animator_and_the_workspace(client, animator_first):
    rig = attach(client, animator=False, in_workspace=False)
    rig.play("Walk")
    arrivals = [
        lambda: replicate_animator(client, rig),
        lambda: setattr(rig.model, "parent", client.workspace),
    ]
    first, second = arrivals if animator_first else reversed(arrivals)
    first()
    assert playing(rig) == []
    second()
    assert playing(rig) == ["Walk"]


def test_a_clone_of_a_template_with_an_animator_needs_no_wait(client):
    clone = client.spawn("Template", SKELETON, in_workspace=False).clone()
    clone.parent = client.workspace
    stocked_kit(client).attach_rig(clone).play("Walk", fade=0)
    assert x_of(clone) == 10


def test_destroying_a_waiting_rig_cancels_its_wait(client, waiting, warnings):
    waiting.play("Walk")
    waiting.destroy()
    assert client.scheduler.job_count == 0
    client.step(6)
    assert warnings() == []


def test_plays_raise_once_the_animator_is_destroyed(world):
    rig = attach(world)
    track = rig.play("Walk", fade=0)
    rig.animator.destroy()
    assert (rig.animator, track.alive, x_of(rig.model)) == (None, False, 0)
    with pytest.raises(ak.StateError, match=NO_ANIMATOR):
        rig.play("Walk")

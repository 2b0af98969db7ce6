import math

import pytest
from kit.stage import SKELETON, listen, stocked_kit, x_of

import animkit as ak


def test_set_parameter_loads_the_track_without_playing_it(rig):
    rig.set_parameter("Walk", "Speed", 12)
    track = rig.track("Walk")
    assert (track.is_playing, rig.group_holder("Locomotion")) == (False, None)
    assert rig.play("Walk") == track
    assert track.get_parameter("Speed") == 12


@pytest.mark.parametrize("where", ["rig", "preview"])
@pytest.mark.parametrize("value", [0.8, -3, True, False, "left", "", (1, 2, 3)])
def test_a_parameter_keeps_its_value_whether_or_not_it_was_queued(request, world, where, value):
    rig = request.getfixturevalue(where)
    rig.set_parameter("Wave", "Input", value)
    rig.model.parent = world.workspace
    kept = rig.track("Wave").get_parameter("Input")
    assert (kept, isinstance(kept, bool)) == (value, isinstance(value, bool))


def test_a_parameter_belongs_to_one_track_and_outlasts_a_stop(rig):
    walk = rig.play("Walk")
    rig.set_parameter("Walk", "Speed", 1)
    rig.set_parameter("Walk", "Speed", 2)
    assert rig.play("Run", fade=0).get_parameter("Speed") is None
    rig.play("Walk")
    assert walk.get_parameter("Speed") == 2


@pytest.mark.parametrize("value", [math.nan, -math.inf])
def test_a_parameter_that_is_not_finite_becomes_zero_with_a_warning(rig, warnings, value):
    rig.set_parameter("Walk", "Speed", value)
    assert rig.track("Walk").get_parameter("Speed") == 0
    [warning] = warnings()
    assert "Speed" in warning


@pytest.mark.parametrize("where", ["rig", "preview"])
@pytest.mark.parametrize(
    ("arguments", "error", "complaint"),
    [
        (("Wvae", "Energy", 1), ak.UnknownNameError, 'did you mean "Wave"'),
        (("Wave", 3, 1), ak.ArgumentError, "key"),
        (("Wave", "", 1), ak.ArgumentError, "key"),
        (("Wave", "Energy", object()), ak.ArgumentError, "Energy"),
    ],
)
def test_a_bad_parameter_call_neither_loads_nor_queues(request, where, arguments, error, complaint):
    rig = request.getfixturevalue(where)
    with pytest.raises(error, match=complaint):
        rig.set_parameter(*arguments)
    assert (rig.tracks, rig.queued) == ({}, [])


# Level of detail


def posed_positions(world, steps):
    """Each model's x in a reused buffer, after each of some steps of 0.1 s."""
    out, seen = world.poses(SKELETON), []
    for _ in range(steps):
        world.step(0.1)
        seen.append(world.poses(SKELETON, out=out)[:, 0, 0, 3].tolist())
    return [list(row) for row in zip(*seen, strict=True)]


def test_set_lod_writes_the_animators_preference(rig):
    assert rig.animator.prefer_lod_enabled is True
    for prefer in (False, True):
        rig.set_lod(prefer)
        assert rig.animator.prefer_lod_enabled is prefer


def test_set_lod_reaches_an_animator_that_arrives_later():
    world = ak.World("client")
    rig = stocked_kit(world).attach_rig(world.spawn("Boss", animator=False))
    rig.set_lod(False)
    assert world.create("Animator", parent=rig.model.find("Humanoid")).prefer_lod_enabled is False


def test_set_lod_does_nothing_for_a_rig_without_an_animator(world, kit):
    rig = kit.attach_rig(world.spawn("Prop", controller=None, animator=False))
    rig.set_lod(False)
    assert rig.animator is None


def test_a_pose_rate_holds_a_row_until_it_is_due_unless_lod_is_off(world, kit):
    for name, rate, lod in [("Far", 2.5, True), ("Boss", 2.5, False), ("Near", 0, True)]:
        rig = kit.attach_rig(world.spawn(name, SKELETON))
        rig.model.pose_rate = rate
        rig.set_lod(lod)
        rig.play("Slide")
    far, boss, near = posed_positions(world, steps=8)
    assert far == pytest.approx([0, 0, 0, 0.4, 0.4, 0.4, 0.4, 0.8])
    assert boss == near == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])


def test_a_pose_without_a_reused_buffer_is_never_throttled(world, rig):
    rig.model.pose_rate = 1
    rig.play("Slide")
    assert posed_positions(world, steps=2) == [[0, 0]]
    assert x_of(rig.model) == world.poses(SKELETON)[0, 0, 0, 3] == pytest.approx(0.2)


def test_a_row_that_changes_model_is_posed_at_once(world, kit, rig):
    other = world.spawn("Other", SKELETON)
    other.pose_rate = rig.model.pose_rate = 1
    rig.play("Walk", fade=0)
    out = world.poses(SKELETON, models=[other])
    assert world.poses(SKELETON, models=[rig.model], out=out)[0, 0, 0, 3] == 10


def test_time_fades_and_markers_are_never_throttled(world, rig):
    heard = listen(world, "Anim.Marker")
    rig.model.pose_rate = 0.1
    track = rig.play("Swing", fade=1)
    assert posed_positions(world, steps=5) == [[0] * 5]
    assert (track.time_position, track.weight_current, len(heard)) == (0.5, 0.5, 1)


@pytest.mark.parametrize("rate", [-1, math.nan, "slow"])
def test_a_pose_rate_must_be_a_number_from_zero_up(hero, rate):
    with pytest.raises(ak.ArgumentError, match="pose_rate"):
        hero.pose_rate = rate

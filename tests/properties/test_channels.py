"""What a clip's channels do to the properties of a model, a child and a joint."""

import numpy as np
import pytest
from pose.reference import rotation_matrices
from properties.stage import SKELETON, Stage, about, assert_same_rotation, held, ramp

import animkit as ak

# Keys, and their value a quarter of the way.
KINDS = {
    "number": (ramp(2, 10), 4),
    "vector": (ramp([0, 4, 8], [4, 0, 8]), (1, 3, 8)),
    "color": (ramp([1, 0, 0, 1], [0, 0, 1, 0], kind="color"), (0.75, 0, 0.25, 0.75)),
    "quaternion": (ramp(about("x", 0), about("x", 120), kind="rotation"), about("x", 30)),
    "euler": (ramp([0, 0, 0], [0, 0, 360], kind="rotation"), about("z", 90)),
    "bool": (ramp(True, False), True),
    "index": (ramp(0, 10, kind="index"), 2),
}
PLACES = [("", SKELETON), ("", None), ("Lamp", SKELETON), ("Lamp", None), ("Tip", SKELETON)]


def owner(stage, target):
    return stage.model.joint(target) if target == "Tip" else stage.lamp if target else stage.model


@pytest.mark.parametrize(("target", "skeleton"), PLACES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_plays_on_every_kind_of_target(kind, target, skeleton, caplog):
    keys, expected = KINDS[kind]
    stage = Stage(skeleton)
    stage.play({target: {"Light.glow": keys}})
    stage.world.step(0.25)
    value = owner(stage, target).get("Light.glow")
    assert value == pytest.approx(expected, abs=1e-6)
    assert isinstance(value, bool) == (kind == "bool")
    assert not caplog.messages


def test_one_clip_moves_joints_and_properties_on_one_playhead(stage):
    slide = ramp([0, 0, 0], [8, 0, 0])
    track = stage.play(
        {
            "Root": {"translation": slide, "heat": ramp(0, 4)},
            "Lamp": {"translation": slide},
            "": {"glow": ramp(0, 2)},
        }
    )
    track.adjust_speed(2)
    stage.world.step(0.25)
    assert stage.model.joint("Root").position == pytest.approx((4, 0, 0))
    assert stage.lamp.position == pytest.approx((4, 0, 0))
    assert (stage.model.joint("Root").get("heat"), stage.model.get("glow")) == (2, 1)
    assert stage.model.position == (0, 0, 0)


def test_each_key_has_its_own_easing(stage):
    easings = ["linear", "step", "QuadraticIn", "linear"]
    stage.play({"": {"glow": ak.Keys([0, 1, 2, 3], [0, 8, 16, 24], easings)}})
    seen = []
    for _ in range(5):
        stage.world.step(0.5)
        seen.append(stage.model.get("glow"))
    assert seen == [4, 8, 8, 16, 18]


@pytest.mark.parametrize("target", ["", "Lamp", "Tip"])
def test_euler_keys_spin_a_full_turn(stage, target):
    stage.play({target: {"rotation": ramp([0, 0, 0], [0, 360, 0])}}, looped=True)
    for eighth in range(1, 12):
        stage.world.step(1 / 8)
        assert_same_rotation(owner(stage, target).rotation, about("y", 45 * eighth))


def test_euler_angles_turn_about_x_then_the_new_y_then_the_new_z(stage):
    stage.play({"": {"rotation": held([20, 50, 110])}})
    expected = (
        rotation_matrices(about("x", 20))
        @ rotation_matrices(about("y", 50))
        @ rotation_matrices(about("z", 110))
    )
    np.testing.assert_allclose(rotation_matrices(stage.model.rotation), expected, atol=1e-6)


def test_a_bool_flips_half_way_unless_it_is_stepped(stage):
    stage.play({"": {"a": ramp(False, True), "b": ramp(False, True, interpolation="step")}})
    stage.world.step(0.49)
    assert (stage.model.get("a"), stage.model.get("b")) == (False, False)
    stage.world.step(0.02)
    assert (stage.model.get("a"), stage.model.get("b")) == (True, False)


def test_a_track_fades_over_the_base_value_and_leaves_it_as_it_was(stage):
    stage.model.set("glow", 2)
    track = stage.play({"": {"glow": held(10)}}, fade=1)
    stage.world.step(0.25)
    assert stage.model.get("glow") == 4
    stage.model.set("glow", 6)
    assert stage.model.get("glow") == 7
    track.stop(0)
    assert stage.model.get("glow") == 6


def test_a_crossfade_blends_numbers_and_rotations(stage):
    old = stage.play({"": {"glow": held(10), "rotation": held(about("y", 20))}})
    stage.play({"": {"glow": held(20), "rotation": held([0, 100, 0])}}, fade=1)
    old.stop(1)
    stage.world.step(0.25)
    assert stage.model.get("glow") == 12.5
    stage.world.step(0.25)
    assert_same_rotation(stage.model.rotation, about("y", 60))


@pytest.mark.parametrize(
    ("tracks", "expected"),
    [
        ([(10, 0.2, "action"), (20, 0.3, "action")], 8),
        ([(10, 1, "action"), (20, 3, "action")], 17.5),
        ([(30, 0.5, "action"), (20, 0.5, "idle"), (10, 1, "core")], 25),
    ],
)
def test_priorities_share_weight_as_they_do_on_joints(stage, tracks, expected):
    for x, weight, priority in tracks:
        channels = {"": {"glow": held(x)}, "Root": {"translation": held([x, 0, 0])}}
        stage.play(channels, weight=weight, priority=priority)
    assert stage.model.get("glow") == pytest.approx(expected)
    assert stage.model.joint("Root").position[0] == pytest.approx(expected)


@pytest.mark.parametrize(("kind", "on", "off"), [("bool", True, False), ("index", 7, 3)])
def test_a_switch_follows_the_newest_playing_track_of_the_highest_priority(stage, kind, on, off):
    def play(value, **options):
        return stage.play({"": {"state": held(value, kind=kind)}}, **options)

    play(off)
    newest = play(on, fade=1, weight=0.1)
    assert stage.model.get("state") == on
    play(off, priority="idle")
    assert stage.model.get("state") == on
    newest.stop(1)
    assert stage.model.get("state") == off


def test_a_value_that_holds_reads_exactly_at_every_time(stage):
    stage.play({"": {"state": held(3, kind="index"), "glow": held(3)}})
    for _ in range(200):
        stage.world.step(0.013)
        assert (stage.model.get("state"), stage.model.get("glow")) == (3, 3)


def test_a_channel_may_move_one_component(stage):
    stage.lamp.position = (1, 2, 3)
    stage.lamp.set("color", (1, 1, 1, 1))
    stage.play({"Lamp": {"translation.y": held(9), "color.a": held(0.5)}})
    assert (stage.lamp.position, stage.lamp.get("color")) == ((1, 9, 3), (1, 1, 1, 0.5))
    stage.lamp.set("position.z", 5)
    assert [stage.lamp.get(f"position.{axis}") for axis in "xyz"] == [1, 9, 5]


@pytest.mark.parametrize("target", ["", "Lamp", "Tip"])
def test_a_component_can_be_read_from_a_vector_that_only_a_track_gives(stage, target):
    stage.play({target: {"color": held([1, 2, 3])}})
    assert owner(stage, target).get("color.g") == 2
    with pytest.raises(ak.UnknownNameError):
        owner(stage, target).get("color.a")


def test_a_base_value_keeps_its_type_whatever_the_channel(stage):
    stage.model.set("label", "text")
    stage.model.set("pair", (1, 2))
    stage.play({"": {"label": held(5), "pair": held([7, 8, 9])}})
    assert (stage.model.get("label"), stage.model.get("pair")) == ("text", (7, 8))


def test_missing_targets_are_skipped_with_one_warning(stage, caplog):
    stage.play({"Gone": {"glow": held(1)}, "Lost": {"glow": held(1)}, "": {"glow": held(3)}})
    stage.world.step(1)
    assert stage.model.get("glow") == 3
    assert len(caplog.messages) == 1
    assert '"Gone"' in caplog.text


def test_a_target_is_whichever_node_below_the_model_has_the_name_now(stage):
    stage.play({"Lamp": {"transparency": held(1)}})
    stage.lamp.parent = stage.world.workspace
    assert stage.lamp.get("transparency") == 0
    stage.lamp.parent = stage.model.find("Humanoid")
    assert stage.lamp.get("transparency") == 1
    stage.lamp.name = "Torch"
    assert stage.lamp.get("transparency") == 0


def test_a_clone_has_the_base_values(stage):
    stage.model.set("glow", 2)
    stage.play({"": {"glow": held(10), "translation": held([1, 1, 1])}})
    copy = stage.model.clone()
    assert (copy.get("glow"), copy.position) == (2, (0, 0, 0))


def test_a_property_that_nothing_gives_is_an_error(stage):
    with pytest.raises(ak.UnknownNameError, match="glow"):
        stage.model.get("glow")
    with pytest.raises(ak.UnknownNameError, match='"Tip" a property "glow"'):
        stage.model.joint("Tip").get("glow")


@pytest.mark.parametrize(
    ("value", "kind"),
    [([1, 2], "rotation"), ([1, 2], "color"), ([1, 0], "bool"), ([1, 2], "index")],
)
def test_keys_of_the_wrong_width_for_their_kind_are_refused(value, kind):
    with pytest.raises(ak.ArgumentError, match="glow"):
        ak.Clip("Bad", {"": {"glow": held(value, kind=kind)}})


def test_an_unknown_kind_gets_a_suggestion():
    with pytest.raises(ak.UnknownNameError, match='"color"'):
        held(1, kind="colour")

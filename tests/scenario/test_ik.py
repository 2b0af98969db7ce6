"""IK and modifiers in scenarios. `ak.run` raises on a failed expectation."""

import json

import numpy as np
import pytest

import animkit as ak
from animkit.scenario.controls import CONTROL_PROPERTIES
from animkit.scenario.modifiers import MODIFIERS

AIM = 'call = "ik", name = "Aim", target = [9, 5, 0], end_effector = "Head"'


def position_of(joint):
    return np.array(ak.World().spawn("Hero", ak.builtin().skeleton).joint(joint).position)


def test_a_fade_is_a_smoothstep_and_its_job_lasts_only_as_long(play):
    play(
        [f"time = 0, {AIM}, fade_in = 0.4"],
        [
            'time = 0.1, ik = "Aim", weight = 0.15625, weight_target = 1, jobs = 1',
            'time = 0.2, model = "Hero", ik = "Aim", weight = 0.5, enabled = true',
            'time = 0.4, ik = "Aim", weight = 1, error = 1e-4, jobs = 0, event = "IK.Faded"',
        ],
    )


def test_an_ik_error_is_an_upper_bound_and_needs_a_control(play):
    trace = play(
        [f"time = 0.1, {AIM}, fade_in = 0, weight = 0.5"],  # about 45 degrees remain
        [f'time = {t}, ik = "Aim", error = {most}' for t, most in [(0, 9), (1, 0.9), (1, 0.7)]],
        check=False,
    )
    assert [check.passed for check in trace.checks] == [False, True, False]
    assert 'but "Aim" does not exist on Hero' in trace.failures[0].message
    assert "expected Aim error <= 0.7, got 0.7" in trace.failures[1].message


def test_a_label_reaches_an_old_handle_which_leaves_its_successor_alone(play):
    play(
        [
            f'time = 0, {AIM}, label = "old"',
            f"time = 0.1, {AIM}, fade_in = 0",
            'time = 0.2, call = "set_weight", label = "old", weight = 0.25',
            'time = 0.2, call = "release", label = "old"',
            'time = 0.4, call = "release", name = "Aim"',
            'time = 0.5, call = "set_weight", name = "Aim", weight = 1',
        ],
        [
            'time = 0.05, label = "old", exists = true',
            'time = 0.3, label = "old", exists = false',
            'time = 0.3, ik = "Aim", weight = 1',
            'ik = "Aim", exists = false, event = "IK.Released", count = 2',
        ],
    )


def test_a_call_before_the_declaration_is_an_error_of_that_call(play):
    play(
        ['time = 0, call = "release", name = "Aim"', f"time = 0.1, {AIM}"],
        ['error = "is not declared on Hero yet", count = 1'],
    )


def test_a_call_on_a_release_reaches_the_handle_that_replaced_it(play):
    halve = 'call = "set_weight", name = "Aim", weight = 0.5'
    play(
        [f'on = {{ event = "IK.Released", ik = "Aim" }}, {halve}', *[f"time = 0, {AIM}"] * 2],
        ['time = 1, ik = "Aim", weight = 0.5'],
    )


def test_with_skip_loop_only_the_kits_step_moves_a_fade_and_it_takes_no_time(play):
    trace = play(
        [f"time = 0, {AIM}, fade_in = 4", *['time = 0.2, call = "_step", dt = 1'] * 2],
        ['time = 0.1, ik = "Aim", weight = 0, jobs = 0', 'time = 0.3, ik = "Aim", weight = 0.5'],
        top="skip_loop = true\nrate = 10",
    )
    np.testing.assert_allclose(trace.times, [0, 0.1, 0.2, 0.3])
    np.testing.assert_allclose(trace.ik_weight("Hero", "Aim"), [0, 0, 0.5, 0.5])


def test_smooth_fades_and_a_looks_settings_are_read(play):
    look = "forward = [1, 0, 0], up = [0, 1, 0], max_angle = 1, smooth_space = 'model'"
    trace = play(
        [f"time = 0, {AIM}, fade_in = 0.1, properties = {{ {look}, after_ik = true }}"],
        ['time = 0.05, ik = "Aim", weight = 0.5'],
        top="smooth_fades = true\nrate = 100",
    )
    assert len(set(trace.ik_weight("Hero", "Aim"))) == 6


def test_a_hand_meets_another_models_joint_in_the_world_and_lets_go_of_none(play):
    meeting = np.array([11, 3.5, -1])
    friend = (meeting - position_of("LeftHand")).tolist()
    resting = (position_of("RightHand") + np.array([10, 0, 0])).tolist()
    play(
        [
            'time = 0, model = "Hero", call = "ik", name = "Shake", type = "Reach", '
            'end_effector = "RightHand", target = { model = "Friend", joint = "LeftHand" }',
            'time = 2, model = "Hero", call = "set_target", name = "Shake", target = "none"',
        ],
        [
            f'time = 1, model = "Hero", joint = "RightHand", world_position = {meeting.tolist()}',
            f'time = 3, model = "Hero", joint = "RightHand", world_position = {resting}',
        ],
        top=f"models.Friend.position = {friend}",
        hero="position = [10, 0, 0]",
    )


def test_a_scenario_can_set_every_property_that_a_control_lets_be_set():
    declared = {name for name, value in vars(ak.IkControl).items() if hasattr(value, "__set__")}
    assert declared - {"error", "singular"} == CONTROL_PROPERTIES.keys()


ARM = {"root": "RightUpperArm", "tip": "RightHand"}
SETTINGS = {
    "Tail": ARM | {"damping": 0.3, "stretch": True},
    "FollowPath": ARM | {"path": [[1, 4, 0], [2, 4, -1], [2, 5, -3]], "length": "chain"},
    "BoneRotation": {"joint": "RightUpperArm", "rotation": [0.6, 0, 0, 0.8]},
    "SpiderLegs": {"legs": ["RightHand"], "lift_height": 0.2},
}


def test_a_scenario_can_name_every_public_modifier():
    public = {kind.__name__ for kind in ak.Modifier.__subclasses__()} & set(ak.__all__)
    public.remove("PoseHook")  # it is the caller's own function, which a file cannot hold
    assert public == MODIFIERS.keys() == {*SETTINGS, "FootPlanter"}


@pytest.mark.parametrize("kind", SETTINGS)
def test_a_modifier_moves_a_hand_as_it_does_from_python(play, kind):
    with ak.World() as world:
        hero = world.spawn("Hero", ak.builtin().skeleton)
        ak.Kit(world).attach_rig(hero).modify("M", getattr(ak, kind)(**SETTINGS[kind]), fade_in=0)
        world.run(0.1)
        hero.position = (0, 0, 0.5)
        world.run(0.1)
        hand = hero.joint("RightHand").position
    assert np.linalg.norm(hand - position_of("RightHand") - (0, 0, 0.5)) > 0.01
    keys = ", ".join(f"{key} = {json.dumps(value)}" for key, value in SETTINGS[kind].items())
    modifier = f'modifier = {{ type = "{kind}", {keys} }}'
    play(
        [
            f'time = 0, call = "modify", name = "M", fade_in = 0, {modifier}',
            'time = 0.1, call = "move", position = [0, 0, 0.5]',
        ],
        [f'time = 0.2, joint = "RightHand", world_position = {list(hand)}, ik = "M", weight = 1'],
    )


@pytest.mark.parametrize(
    ("ground", "height_at"),
    [
        ('type = "flat", height = 0.2', lambda x: 0.2),
        ('type = "slope", rise = 1, run = 4, direction = [2, 0]', lambda x: x / 4),
        ('type = "stairs", rise = 0.3, run = 2, direction = [-1, 0]', lambda x: -0.3 * (x > 0)),
        (
            'type = "grid", origin = [-2, -2], spacing = 4, heights = [[-1, 1, nan], [-1, 1, 0]]',
            lambda x: x / 2,
        ),
    ],
)
def test_a_planter_puts_the_feet_on_the_ground_that_is_written(play, ground, height_at):
    feet = {name: position_of(name) for name in ("LeftFoot", "RightFoot")}
    planter = f'type = "FootPlanter", feet = {list(feet)}, ground = {{ {ground} }}'
    play(
        [f'time = 0, call = "modify", name = "Plant", modifier = {{ {planter} }}'],
        [
            f'joint = "{name}", world_position = [{x}, {y + height_at(x)}, {z}]'
            for name, (x, y, z) in feet.items()
        ],
        top="duration = 2\ntolerance = 0.02",
    )

"""`ak.run` raises on a failed expectation, so a scenario's expectations are the assertions."""

import dataclasses

import pytest

import animkit as ak
from animkit.scenario.calls import CALLS
from animkit.scenario.parser import BANK_FIELDS

WALK = 'time = 0, call = "play", name = "Walk", fade = 0'
TRACK = 'track = "Walk"'

# A call made at 0.1 s on a walking model, and what is true at 0.2 s because of it.
EFFECTS = {
    "rig.play": ('name = "Idle", fade = 0.4, weight = 2', 'track = "Idle", weight = 0.5'),
    "rig.stop": ('name = "Walk", fade = 0.4', f"{TRACK}, weight = 0.75"),
    "rig.stop_all": ("fade = 0.5", f"{TRACK}, weight = 0.8"),
    "rig.set_speed": ('name = "Walk", speed = 3', f"{TRACK}, time_position = 0.4"),
    "rig.set_parameter": (
        'name = "Walk", key = "k", value = 2',
        f'{TRACK}, key = "k", parameter = 2',
    ),
    "rig.destroy": ("", "attached = false"),
    "track.play": (f"{TRACK}, speed = 0.5", f"{TRACK}, time_position = 0.05"),
    "track.stop": (f"{TRACK}, fade = 0.4", f"{TRACK}, weight = 0.75"),
    "track.adjust_speed": (f"{TRACK}, speed = -1", f"{TRACK}, speed = -1"),
    "track.adjust_weight": (f"{TRACK}, weight = 0.5, fade = 0.2", f"{TRACK}, weight = 0.75"),
    "track.set_parameter": (
        f'{TRACK}, key = "k", value = true',
        f'{TRACK}, key = "k", parameter = true',
    ),
    "track.seek": (f"{TRACK}, time_position = 0.4", f"{TRACK}, time_position = 0.5"),
    "track.set_looped": (f"{TRACK}, looped = false", f"{TRACK}, looped = false"),
    "track.set_loop": (f'{TRACK}, loop = "once"', f"{TRACK}, looped = false"),
    "track.set_priority": (f'{TRACK}, priority = "core"', f'{TRACK}, priority = "Core"'),
    "rig.set_lod": ("prefer_lod = false", "prefer_lod = false"),
    "track.destroy": (TRACK, f"{TRACK}, loaded = false"),
    "model.move": ("position = [1, 2, 3]", "position = [1, 2, 3]"),
    "model.set": ('property = "Mood", value = [1, 2]', 'property = "Mood", value = [1, 2]'),
    "rig.ik": ('name = "Aim", fade_in = 0.2', 'event = "IK.Faded", count = 0, jobs = 1'),
    "model.destroy": ("", 'kind = "rigs", live = 0'),
    "kit.destroy": ("", 'kind = "tracks", live = 0'),
}
# Likewise, on a model whose hand has reached a ball, beside a control that has a helper part.
BALL = "parts.Ball.position = [1, 3.5, -1]\nduration = 0.2"
REACHING = [
    'time = 0, call = "ik", name = "Grab", type = "Reach", target = "Ball", fade_in = 0, '
    'end_effector = "RightHand", properties = { smooth_time = 0 }',
    'time = 0, call = "ik", name = "Aim", target = [0, 5, -9], fade_in = 0',
]
HAND = 'joint = "RightHand", world_position'
IK_EFFECTS = {
    "handle.set_weight": ('name = "Aim", weight = 0.5, fade = 0.2', 'ik = "Aim", weight = 0.75'),
    "handle.set_target": ('name = "Grab", target = [1, 4, -1]', f"{HAND} = [1, 4, -1]"),
    "handle.release": ('name = "Aim", fade = 0.1', 'ik = "Aim", exists = false'),
    "control.set": (
        'name = "Aim", property = "pole", value = "Ball"',
        'ik = "Aim", property = "pole", value = "Ball"',
    ),
    "control.destroy": ('name = "Aim"', 'event = "IK.Released", ik = "Aim"'),
    "helper.destroy": ('name = "Aim"', 'ik = "Aim", helper = false, exists = true'),
    "part.move": ('part = "Ball", position = [1, 4, -1]', f"{HAND} = [1, 4, -1]"),
    "part.destroy": ('part = "Ball"', f"{HAND} = RESTING"),
}
WITH_A_TEST_OF_THEIR_OWN = {
    "script.set_inputs",
    "script.set_controls",
    "script.call_hook",
    "rig.modify",
    "kit._step",
    "model.set_parent",
    "model.add_animator",
    "model.clone",
    "kit.attach_rig",
}


def test_every_call_is_tested():
    recorded = {"part.set", "part.set_parent", *(name for name in CALLS if "world." in name)}
    of_properties = {"model.tween", "part.tween", "tween.cancel", "model.unset", "part.unset"}
    recorded |= of_properties  # in test_properties.py
    recorded |= {"track.trigger", "track.jump", "track.set_paused", "rig.set_layer_weight"}
    recorded |= {"model.hold", "part.hold"}  # in test_attachments.py
    # In test_raw_track_checks.py:
    recorded |= {"model.load_animation", "track.destroy_when_ended", "track.finish_loading"}
    recorded |= {name for name in CALLS if name.startswith("game.")}  # in tests/luau
    assert EFFECTS.keys() | IK_EFFECTS.keys() | WITH_A_TEST_OF_THEIR_OWN | recorded == CALLS.keys()


@pytest.mark.parametrize("name", EFFECTS)
def test_a_call_has_its_effect_and_without_it_the_expectation_fails(play, name):
    arguments, effect = EFFECTS[name]
    call = f'time = 0.1, call = "{name}", {arguments}'.rstrip(", ")
    assert play([WALK, call], [effect], top="duration = 0.2", check=False).failures == []
    assert len(play([WALK], [effect], top="duration = 0.2", check=False).failures) == 1


@pytest.mark.parametrize("name", IK_EFFECTS)
def test_an_ik_call_has_its_effect_and_without_it_the_expectation_fails(play, name):
    arguments, effect = IK_EFFECTS[name]
    resting = ak.World().spawn("Hero", ak.builtin().skeleton).joint("RightHand").position
    effect = effect.replace("RESTING", str(list(resting)))
    call = f'time = 0.1, call = "{name}", {arguments}'
    assert play([*REACHING, call], [effect], top=BALL, check=False).failures == []
    assert len(play(REACHING, [effect], top=BALL, check=False).failures) == 1


def test_a_play_waits_until_the_model_is_parented_to_the_workspace(play):
    trace = play(
        [
            WALK,
            'time = 1, call = "set_parent", parent = "storage"',
            'time = 2, call = "set_parent", parent = "workspace"',
        ],
        [f"time = 1.5, queued = 1, {TRACK}, loaded = false", f"queued = 0, {TRACK}, weight = 1"],
        hero="in_workspace = false",
    )
    assert [result.queued for result in trace.calls] == [True, False, False]


def test_a_player_that_leaves_the_game_loses_its_rig(play):
    leave = ['time = 1, call = "set_parent", parent = "none"']
    play(leave, ["attached = false"], hero="player = true")
    play(leave, ["attached = true"])


def test_a_late_animator_runs_what_a_client_has_queued(play):
    play(
        [WALK, 'time = 2, call = "add_animator"'],
        ["time = 1.9, queued = 1", f"time = 2.2, {TRACK}, time_position = 0.2"],
        top='role = "client"',
        hero='animator = false\ncontroller = "AnimationController"',
    )


def test_a_model_without_a_controller_cannot_get_an_animator(play):
    add = ['time = 0, call = "add_animator"']
    play(add, ['error = "no controller"'], hero='controller = "none"\nanimator = false')


def test_a_rig_can_be_attached_late_and_again(play):
    play(
        [
            'time = 1, call = "attach_rig"',
            'time = 2, call = "destroy"',
            'time = 3, call = "attach_rig"',
            'time = 3, call = "play", name = "Walk"',
        ],
        [f"time = {time}, attached = {str(time % 2 == 1).lower()}" for time in range(4)]
        + [f"{TRACK}, playing = true"],
        hero="attach = false",
    )


def test_a_clone_is_a_model_of_its_own(play):
    twin = 'time = 0, model = "Twin"'
    trace = play(
        [
            'time = 0, call = "clone", name = "Twin"',
            f'{twin}, call = "set_parent", parent = "workspace"',
            f'{twin}, call = "attach_rig"',
            f'{twin}, call = "play", name = "Walk"',
        ]
    )
    assert trace.tracks == [("Twin", "Walk")]


def test_the_bank_takes_every_field_of_a_config():
    assert BANK_FIELDS.keys() == {field.name for field in dataclasses.fields(ak.AnimConfig)}


def test_bank_fields_reach_the_kit(play):
    bank = 'Slow = { id = "builtin#Walk", speed = 0.5, fade_in = 0.8, loop = "once", hold = true }'
    play(
        ['time = 0, call = "play", name = "Slow"'],
        [
            'time = 0.2, track = "Slow", weight = 0.25, time_position = 0.1',
            'time = 9, track = "Slow", weight = 1, event = "Anim.Finished", count = 1',
        ],
        bank=bank,
    )

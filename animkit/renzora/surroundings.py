"""What the engine gives a script besides animation: its input globals, and its other functions."""

import re
from collections.abc import Callable, Collection

from animkit._base.errors import nearest_name

GAMEPAD_BUTTONS = (
    *("south", "east", "west", "north", "l1", "r1", "l2", "r2", "select", "start", "l3", "r3"),
    *("dpad_up", "dpad_down", "dpad_left", "dpad_right"),
)
GAMEPAD_STICKS = ("left_x", "left_y", "right_x", "right_y")
GAMEPAD_TRIGGERS = ("left_trigger", "right_trigger")

# Each input's value at rest, then others that a player can give it.
INPUT_VALUES: dict[str, tuple[float | bool, ...]] = {
    **dict.fromkeys(
        ("input_x", "input_y", *(f"gamepad_{axis}" for axis in GAMEPAD_STICKS)),
        (0.0, 1.0, -1.0, 0.5, -0.5, 0.05),
    ),
    **{f"gamepad_{axis}": (0.0, 1.0, 0.5) for axis in GAMEPAD_TRIGGERS},
    **{f"gamepad_{button}": (False, True) for button in GAMEPAD_BUTTONS},
    **dict.fromkeys(("mouse_left", "mouse_right", "mouse_middle", "is_colliding"), (False, True)),
    **dict.fromkeys(("mouse_x", "mouse_y"), (0.0, 100.0, 1000.0)),
    **dict.fromkeys(("mouse_delta_x", "mouse_delta_y"), (0.0, 10.0, -10.0, 200.0)),
    "mouse_scroll": (0.0, 1.0, -1.0),
    "camera_yaw": (0.0, 1.0, -3.0),
}
# These are true for the one step in which their button goes down.
CLICKS = {"mouse_left": "mouse_left_just_pressed", "mouse_right": "mouse_right_just_pressed"}

RESTING_GLOBALS: dict[str, object] = {
    **{name: values[0] for name, values in INPUT_VALUES.items()},
    **dict.fromkeys((*CLICKS.values(), "has_parent"), False),
    **{f"parent_position_{axis}": 0.0 for axis in "xyz"},
    **dict.fromkeys(("delta", "camera_ev", "self_health", "self_max_health"), 0.0),
    "project_width": 1920.0,
    "project_height": 1080.0,
    "timers_finished": (),
}

_WITHOUT_RESULT = """
    action_on apply_force apply_impulse asset_progress child_translate despawn_by_prefix
    despawn_self disable_ragdoll draw_line emit enable_ragdoll get_component get_component_on get_on
    goto_camera_preset http_get http_post load_scene lock_cursor move_controller
    nav_clear_destination nav_set_destination nav_stop parent_set_position parent_set_rotation
    parent_translate parkour_action parkour_jump parkour_move parkour_release parkour_sprint
    play_audio play_music play_sound play_sound_looping print_log rpc scene_load_state screen_shake
    set_child_position set_child_rotation set_fog set_fov set_gravity_scale set_linear_velocity
    set_material_color set_on set_sun_angles set_velocity set_visibility set_wind set_wind_gusts
    spawn_entity spawn_primitive stop_all_sounds stop_music unlock_cursor
"""
_FALSE = """
    has_component has_component_on is_loaded is_loading net_is_client net_is_connected net_is_server
"""

# Each answers as an engine with no network, no other entity and nothing to load.
ENGINE_STAND_INS: dict[str, Callable[..., object] | None] = {
    **dict.fromkeys(_WITHOUT_RESULT.split()),
    **dict.fromkeys(_FALSE.split(), lambda *_: False),
    **dict.fromkeys(("get_components", "get_components_on"), lambda *_: ()),
    "net_player_count": lambda *_: 0,
    "camera_fov": lambda *_: 45.0,
    "tr": lambda key=None, *_: key,
}


def advice_on(problem: str, defined: Collection[str]) -> str:
    """What to end a script's error with, given the functions that it has. It may be empty."""
    if "props" in defined and problem.endswith("index a nil value (global 'p')"):
        return "; the engine makes each prop a global of its own, and has no table of them"
    missing = re.search(r"attempt to call a nil value \(global '(\w+)'\)$", problem)
    if not missing:
        return ""
    if missing[1] in ("collectgarbage", "dofile", "load", "loadfile", "require", "warn"):
        return "; animkit leaves this part of Lua out"
    if missing[1] in ENGINE_STAND_INS:
        return "; name it in stand_ins, or turn on engine_stand_ins for all the engine's functions"
    nearest = nearest_name(missing[1], sorted({*defined, *ENGINE_STAND_INS} - {missing[1]}))
    return "; the engine has no such function" + (f'; did you mean "{nearest}"?' if nearest else "")

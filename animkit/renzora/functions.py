"""The functions that a script may call on its model."""

import contextlib
import inspect
import json
from collections.abc import Callable
from typing import Any

from animkit._base.errors import ArgumentError
from animkit._base.native import encode, known, number
from animkit._base.validators import table
from animkit.formats.anim.names import property_of
from animkit.renzora.player import Player, property_or

READ_STATE = "AnimatorReadState"
TWEENS = {"tween_position": "position", "tween_rotation": "rotation", "tween_scale": "scale"}

Function = Callable[..., object]


def functions_of(player: Player, other_action: Function) -> dict[str, Function]:
    def action(name: str, options: object = None) -> object:
        if _text(name) not in TWEENS:
            return other_action(name, options)
        fields = table(options, "its second argument")
        timing = {key: fields[key] for key in ("duration", "easing") if key in fields}
        player.model.tween(TWEENS[name], _from_vector(fields.get("target")), **timing)
        return None

    def play(name: object, looping: object, speed: object) -> None:
        rate = None if speed is None else as_number(speed, "speed")
        player.play(_text(name), None if looping is None else _truth(looping), rate)

    def crossfade(name: object, duration: Any, looping: object) -> None:
        fade: Any = None if duration is None else as_number(duration, "duration")
        player.crossfade(_text(name), fade, None if looping is None else _truth(looping))

    functions: dict[str, Function] = {
        "play_animation": play,
        "crossfade_animation": crossfade,
        "stop_animation": player.stop,
        "pause_animation": player.pause,
        "resume_animation": player.resume,
        "set_animation_speed": lambda speed: player.set_speed(as_number(speed, "speed")),
        "seek_animation": lambda time: player.seek(as_number(time, "time")),
        "get_animation_time": lambda: player.time,
        "is_animation_playing": lambda: player.playing,
        "set_anim_param": lambda name, x: player.set_parameter(_text(name), as_number(x, "value")),
        "set_anim_bool": lambda name, x: player.set_parameter(_text(name), _truth(x)),
        "trigger_anim": lambda name: player.trigger(_text(name)),
        "set_anim_trigger": lambda name: player.trigger(_text(name)),
        "set_layer_weight": lambda name, x: player.set_layer_weight(
            _text(name), as_number(x, "weight")
        ),
        "get_animation_length": lambda name: player.length(_text(name)),
        "action": action,
        "get": lambda path: _get(player, _text(path)),
        "set": lambda path, value: _set(player, _text(path), value),
        "json_parse": lambda text: _parse_json(_text(text)),
    }
    return {name: _with_lua_arity(function) for name, function in functions.items()}


def _with_lua_arity(function: Function) -> Function:
    """Missing arguments are nil, and extra ones are dropped."""
    count = len(inspect.signature(function).parameters)
    return lambda *arguments: function(*(*arguments, *[None] * count)[:count])


def as_number(given: object, what: str) -> float:
    """As in Lua, text that spells a number is one."""
    if isinstance(given, str):
        with contextlib.suppress(ValueError):
            return float(given)
    return number(given, what)


def _text(given: object) -> str:
    """As in Lua, a number is also text."""
    if given is None:
        raise ArgumentError("its first argument must be a string, got nil")
    if type(given) in (int, float):
        return str(given)
    return encode(given, "its first argument").decode()


def _truth(given: object) -> bool:
    """As in Lua, where even 0 is true."""
    return given is not None and given is not False


def _parse_json(text: str) -> object:
    """None for what is not JSON."""

    def whole(digits: str) -> float:
        return int(digits) if abs(float(digits)) < 2**63 else float(digits)

    try:
        return json.loads(text, parse_int=whole, parse_constant=int)  # which refuses "NaN"
    except (ValueError, RecursionError):
        return None


def _get(player: Player, path: str) -> object:
    component, _, field = path.partition(".")
    if component != READ_STATE:
        value = property_or(player.model, _property(path), None)
        if isinstance(value, tuple) and len(value) <= 4:
            return dict(zip("xyzw", value, strict=False))
        return value
    kind, _, name = field.partition(".")
    readers: dict[str, Callable[[], object]] = {
        "current_clip": lambda: player.current_clip or "",
        "current_state": lambda: player.current_state or "",
        "state_time": lambda: player.state_time,
        "time": lambda: player.time,
        "playing": lambda: player.playing,
        "clip_lengths": lambda: player.length(name),
        "params": lambda: float(player.parameter(name)),
        "bool_params": lambda: bool(player.parameter(name)),
    }
    return readers[known("field", kind, readers)]()


def _set(player: Player, path: str, value: object) -> None:
    if path.partition(".")[0] == READ_STATE:
        raise ArgumentError(f"{READ_STATE} can only be read")
    player.model.set(_property(path), _from_vector(value))


def _property(path: str) -> str:
    component, dot, field = path.partition(".")
    name = property_of(component, field) if dot else path
    return "position" if name == "translation" else name


def _from_vector(value: Any) -> Any:
    for components in ("xy", "xyz", "xyzw", "rgb", "rgba"):
        if isinstance(value, dict) and value.keys() == set(components):
            return [value[component] for component in components]
    return value

"""A model's place, as a script reads and writes it. Angles are degrees about Y, then X, then Z."""

import functools
import math
from collections.abc import Sequence

from animkit._base.errors import ArgumentError
from animkit.renzora.functions import Function, as_number
from animkit.runtime.nodes import Model

Quaternion = tuple[float, float, float, float]

_LARGEST = 3.4e38  # that a 32-bit float holds
_WRITES = ("set_position", "set_rotation", "translate", "rotate", "set_scale", "look_at")


class Transform:
    """As in the engine, writes wait for the hook's end, and only the last of each kind counts."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._waiting: dict[str, tuple[float, ...]] = {}

    def functions(self) -> dict[str, Function]:
        def set_scale_uniform(scale: object = None, *_: object) -> None:
            self._write("set_scale", scale, scale, scale)

        writers = {name: functools.partial(self._write, name) for name in _WRITES}
        return {**writers, "set_scale_uniform": set_scale_uniform}

    def globals(self) -> dict[str, float]:
        model = self._model
        parts = {"position": model.position, "rotation": _angles(model.rotation)}
        return {
            f"{part}_{axis}": value
            for part, values in (*parts.items(), ("scale", model.scale))
            for axis, value in zip("xyz", values, strict=True)
        }

    def apply(self) -> None:
        model, waiting, self._waiting = self._model, self._waiting, {}
        if not model.alive:
            return
        if position := waiting.get("set_position"):
            model.set("position", position)
        if angles := waiting.get("set_rotation"):
            model.rotation = _quaternion(*angles)
        if offset := waiting.get("translate"):
            model.set("position", [a + b for a, b in zip(model.position, offset, strict=True)])
        if angles := waiting.get("rotate"):
            model.rotation = _product(model.rotation, _quaternion(*angles))
        if scale := waiting.get("set_scale"):
            model.set("scale", scale)
        if target := waiting.get("look_at"):
            x, y, z = (a - b for a, b in zip(model.position, target, strict=True))  # its own +Z
            pitch, yaw = math.atan2(-y, math.hypot(x, z)), math.atan2(x, z)
            model.rotation = _quaternion(math.degrees(pitch), math.degrees(yaw), 0)

    def _write(self, kind: str, *given: object) -> None:
        named = zip("xyz", (*given, None, None, None), strict=False)
        values = tuple(as_number(value, axis) for axis, value in named)
        if not all(abs(value) < _LARGEST for value in values):
            raise ArgumentError(f"x, y and z must be finite, got {values}")
        self._waiting[kind] = values


def _quaternion(x: float, y: float, z: float) -> Quaternion:
    (sx, cx), (sy, cy), (sz, cz) = (
        (math.sin(half), math.cos(half)) for half in (math.radians(a) / 2 for a in (x, y, z))
    )
    return _product(_product((0, sy, 0, cy), (sx, 0, 0, cx)), (0, 0, sz, cz))


def _product(first: Quaternion, second: Quaternion) -> Quaternion:
    (x, y, z, w), (i, j, k, r) = first, second
    return (
        w * i + x * r + y * k - z * j,
        w * j + y * r + z * i - x * k,
        w * k + z * r + x * j - y * i,
        w * r - x * i - y * j - z * k,
    )


def _angles(rotation: Quaternion) -> Sequence[float]:
    x, y, z, w = rotation
    across, ahead = 2 * (x * z + w * y), w * w - x * x - y * y + z * z
    level = math.hypot(across, ahead)
    pitch = math.atan2(2 * (w * x - y * z), level)
    if level < 1e-6:  # straight up or down, where yaw and roll are one turn
        yaw, roll = math.atan2(2 * (w * y - x * z), w * w + x * x - y * y - z * z), 0.0
    else:
        yaw = math.atan2(across, ahead)
        roll = math.atan2(2 * (x * y + w * z), w * w - x * x + y * y - z * z)
    return [math.degrees(angle) for angle in (pitch, yaw, roll)]

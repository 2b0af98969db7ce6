"""A Python ``load_track`` function and its tracks, behind the C table that a kit drives."""

import itertools
import numbers
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from animkit._base.errors import ArgumentError
from animkit._base.native import decode, encode, ffi, lib, new_def, seconds
from animkit.assets.bank.config import AnimConfig, read_def
from animkit.assets.clip import Priority
from animkit.assets.loop import LOOP_NAMES
from animkit.runtime.rig import Rig
from animkit.runtime.values import from_c

if TYPE_CHECKING:
    from animkit.runtime.world import World

LoadTrack = Callable[[Rig, str, AnimConfig], Any]

_numbers = itertools.count(1)
_FAILED = lib.AK_ERROR_CALLBACK
_ON_FAILURE = {"is_playing": False, "is_alive": False, "weight_current": -1.0}


class InjectedLoader:
    """Each public method is the function of that name in ``ak_track_loader``."""

    def __init__(self, world: "World", load_track: LoadTrack) -> None:
        if not callable(load_track):
            raise ArgumentError(f"load_track must be callable, got {load_track!r:.100}")
        self._world = world
        self._load_track = load_track
        self._loaded_for: dict[int, tuple[Rig, str]] = {}
        self._tracks: dict[int, Any] = {}

        self._table = new_def("ak_track_loader")
        self._callbacks = {
            name: world._gate.callback(
                field.type, _without_context(getattr(self, name)), _ON_FAILURE.get(name, _FAILED)
            )
            for name, field in ffi.typeof("ak_track_loader").fields
            if field.type.kind == "function"
        }
        for name, callback in self._callbacks.items():
            setattr(self._table, name, callback)

    def load(self, rig_id: Any, definition: Any, result: Any) -> None:
        rig, name = Rig._of(self._world, rig_id.bits), decode(definition.name)
        track = self._load_track(rig, name, read_def(definition))
        if track is None:
            raise ArgumentError(f'load_track returned None for "{name}"')
        result.bits = next(_numbers)
        self._tracks[result.bits] = track
        self._loaded_for[result.bits] = rig, name

    def destroy(self, track: Any) -> None:
        del self._loaded_for[track.bits]
        self._tracks.pop(track.bits).destroy()

    def play(self, track: Any, fade: int, weight: float, speed: float) -> None:
        self._tracks[track.bits].play(seconds(fade), weight, speed)

    def stop(self, track: Any, fade: int) -> None:
        self._tracks[track.bits].stop(seconds(fade))

    def adjust_speed(self, track: Any, speed: float) -> None:
        self._tracks[track.bits].adjust_speed(speed)

    def adjust_weight(self, track: Any, weight: float, fade: int) -> None:
        self._tracks[track.bits].adjust_weight(weight, seconds(fade))

    def set_priority(self, track: Any, priority: int) -> None:
        self._tracks[track.bits].priority = Priority(priority)

    def set_loop(self, track: Any, loop: int) -> None:
        target = self._tracks[track.bits]
        target.looped = loop != lib.AK_LOOP_ONCE
        if loop == lib.AK_LOOP_PING_PONG and hasattr(target, "loop"):
            target.loop = LOOP_NAMES[loop]

    def set_parameter(self, track: Any, key: Any, value: Any) -> None:
        self._tracks[track.bits].set_parameter(decode(key), from_c(self._world, value))

    def connect_marker(self, track: Any, marker: Any) -> None:
        bits, marker_name = track.bits, ffi.string(marker)

        def report(value: str | None = None) -> None:
            rig, name = self._loaded_for.get(bits, (None, ""))
            if rig is not None and rig.alive:
                text = encode("" if value is None else value, "a marker's value")
                rig._gate.call(lib.ak_rig_report_marker, rig._id, name.encode(), marker_name, text)

        self._tracks[bits].on_marker(decode(marker), report)

    def is_playing(self, track: Any) -> bool:
        return bool(self._tracks[track.bits].is_playing)

    def is_alive(self, track: Any) -> bool:
        return getattr(self._tracks[track.bits], "alive", True) is not False

    def weight_current(self, track: Any) -> float:
        weight = getattr(self._tracks[track.bits], "weight_current", None)
        return float(weight) if isinstance(weight, numbers.Real) else -1.0


def _without_context(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(_context: Any, *arguments: Any) -> Any:
        result = method(*arguments)
        return lib.AK_OK if result is None else result

    return call

"""One setting on many rigs at once, from an array."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from animkit._base.arrays import input_array, pointer
from animkit._base.errors import ArgumentError
from animkit._base.native import encode, ffi, flicks, lib, new_def
from animkit.runtime.observers import tell_all
from animkit.runtime.rig import Rig
from animkit.runtime.track import DEFAULT_FADE
from animkit.runtime.view import InWorld

# Makes one rig's call in Python, and says whether the rig had the track or handle.
Single = Callable[[Rig, Any], bool]

_METHODS = {
    lib.AK_CROWD_BOOL: "set_parameter",
    lib.AK_CROWD_NUMBER: "set_parameter",
    lib.AK_CROWD_TRACK_WEIGHT: "adjust_weight",
    lib.AK_CROWD_LAYER_WEIGHT: "set_layer_weight",
    lib.AK_CROWD_HANDLE_WEIGHT: "set_ik_weight",
    lib.AK_CROWD_IK_TARGET: "set_ik_target",
}


class Crowd(InWorld):
    """Rigs of one world. Each method takes a value for each rig, or one for all.

    The result is that of a loop over the rigs, except that every row is checked before any rig
    changes. A method returns how many rigs it reached: ``adjust_weight`` skips those that have not
    loaded the track, and the IK methods those without that handle.
    """

    def __init__(self, rigs: Iterable[Rig]) -> None:
        if not isinstance(rigs, Iterable):
            raise ArgumentError(f"rigs must be a list of rigs, got {rigs!r:.100}")
        self._rigs = tuple(rigs)
        world: Any = getattr(self._rigs[0], "_world", None) if self._rigs else None
        ids = [Rig._id_in(world, rig, "each of rigs") for rig in self._rigs]
        self._ids = ffi.new("ak_rig_id[]", ids)

    def set_parameter(self, name: str, key: str, values: ArrayLike) -> int:
        """``rig.set_parameter``, with numbers or bools."""
        numbers = input_array(values, "values", np.float64)
        are_bools = np.asarray(values).dtype == np.bool_

        def single(rig: Rig, value: float) -> bool:
            rig.set_parameter(name, key, bool(value) if are_bools else value)
            return True

        setting = lib.AK_CROWD_BOOL if are_bools else lib.AK_CROWD_NUMBER
        return self._apply(setting, name, numbers, single, key=key)

    def adjust_weight(self, name: str, weights: ArrayLike, fade: float = DEFAULT_FADE) -> int:
        """``adjust_weight`` on each rig's track of that animation, over ``fade`` seconds (0.1)."""

        def single(rig: Rig, weight: float) -> bool:
            if (track := rig.track(name)) is not None:
                track.adjust_weight(weight, fade)
            return track is not None

        return self._apply(lib.AK_CROWD_TRACK_WEIGHT, name, weights, single, fade=fade)

    def set_layer_weight(self, name: str, weights: ArrayLike, fade: float = 0) -> int:
        """``rig.set_layer_weight``, over ``fade`` seconds or by default at once."""

        def single(rig: Rig, weight: float) -> bool:
            rig.set_layer_weight(name, weight, fade)
            return True

        return self._apply(lib.AK_CROWD_LAYER_WEIGHT, name, weights, single, fade=fade)

    def set_ik_weight(self, name: str, weights: ArrayLike, fade: float = 0) -> int:
        """``set_weight`` on each IK or modifier handle of that name, over ``fade`` seconds."""

        def single(rig: Rig, weight: float) -> bool:
            if (handle := rig.ik_handles.get(name) or rig.modifier_handles.get(name)) is not None:
                handle.set_weight(weight, fade)
            return handle is not None

        return self._apply(lib.AK_CROWD_HANDLE_WEIGHT, name, weights, single, fade=fade)

    def set_ik_target(self, name: str, points: ArrayLike) -> int:
        """``set_target`` on each rig's IK handle of that name, with ``(rigs, 3)`` world points."""

        def single(rig: Rig, point: list[float]) -> bool:
            if (handle := rig.ik_handles.get(name)) is not None:
                handle.set_target(point)
            return handle is not None

        return self._apply(lib.AK_CROWD_IK_TARGET, name, points, single)

    def _rows(self, values: ArrayLike, width: tuple[int, ...]) -> np.ndarray:
        given, shape = input_array(values, "values", np.float64), (len(self), *width)
        if given.shape not in (shape, width):
            raise ArgumentError(f"values must have shape {shape} or {width}, got {given.shape}")
        return np.ascontiguousarray(given) if given.shape == shape else np.full(shape, given)

    def _apply(
        self,
        setting: int,
        name: str,
        values: ArrayLike,
        single: Single,
        *,
        key: str = "",
        fade: float = 0,
    ) -> int:
        rows = self._rows(values, (3,) if setting == lib.AK_CROWD_IK_TARGET else ())
        texts = ffi.new("char[]", encode(name, "name")), ffi.new("char[]", encode(key, "key"))
        edit = new_def("ak_crowd_edit")
        edit.setting, edit.fade = setting, flicks(fade, "fade")
        edit.rigs, edit.rig_count, edit.values = self._ids, len(self), pointer("double", rows)
        edit.name, edit.key = texts
        if not self._rigs:
            return 0
        world = self._rigs[0]._world
        with world._gate:
            if world._observers.follow_each_rig:
                world._gate.call(lib.ak_crowd_check, edit)
                pairs = zip(self._rigs, rows.tolist(), strict=True)
                return sum(rig.alive and single(rig, row) for rig, row in pairs)
            applied = ffi.new("uint32_t *")
            world._gate.call(lib.ak_crowd_apply, edit, applied)
            if hooks := world._observers.after_crowd_call:
                names = f'"{name}", "{key}"' if key else f'"{name}"'
                tell_all(hooks, f"crowd.{_METHODS[setting]}({names}) on {applied[0]:,} rigs")
        return int(applied[0])

    def __len__(self) -> int:
        return len(self._rigs)

    def __iter__(self) -> Iterator[Rig]:
        return iter(self._rigs)

    def __repr__(self) -> str:
        return f"<Crowd of {len(self)} rigs>"

"""Values over time, which are what a clip's channels hold."""

import functools
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animkit._base.arrays import frozen, input_array, pointer, read_only_view, snapped_times
from animkit._base.easing import parse_easing
from animkit._base.errors import ArgumentError
from animkit._base.native import SECOND, check, ffi, known, lib

Kind = Literal["numbers", "rotation", "color", "bool", "index"]
KINDS: dict[Kind, int] = {
    "numbers": lib.AK_KIND_NUMBERS,
    "rotation": lib.AK_KIND_ROTATION,
    "color": lib.AK_KIND_COLOR,
    "bool": lib.AK_KIND_BOOL,
    "index": lib.AK_KIND_INDEX,
}
INDEX_PROPERTIES = ("frame", "clip_frame")  # these names bring their kind with them


class Spelling(NamedTuple):
    """How keys were given, in the ways that make no difference to C."""

    interpolation: str | tuple[str, ...]
    kind: Kind
    flat: bool  # values are numbers, not rows


class Keys:
    """Immutable values over time: one number, or one row of numbers, for each of ``times``.

    ``interpolation`` says how a key leads to the next: "linear", "step", "cubic" or the name of an
    easing, or a list with one of these for each key. "cubic" needs both tangents, which are rates
    per second in the shape of ``values``.

    ``kind`` says how a property's values mix: "numbers", "color", "rotation" (quaternions, or Euler
    angles in degrees), "bool" or "index". It is needed only where neither the values' type nor the
    property's name tells.
    """

    # `_c` is an `ak_keys`, and `_owner` keeps alive whatever that points to.
    __slots__ = ("__weakref__", "_c", "_owner", "_spelling")

    def __init__(
        self,
        times: ArrayLike,
        values: ArrayLike,
        interpolation: str | Iterable[str] = "linear",
        *,
        in_tangents: ArrayLike | None = None,
        out_tangents: ArrayLike | None = None,
        kind: Kind | None = None,
    ) -> None:
        flicks = snapped_times(times, "times")
        numbers = input_array(values, "values", np.float32).copy()
        if kind is None:
            kind = "bool" if np.asarray(values).dtype == bool else "numbers"
        known("kind", kind, KINDS)
        if flicks.ndim != 1:
            raise ArgumentError(f"times must be a flat list, got shape {flicks.shape}")
        count = len(flicks)
        if numbers.ndim not in (1, 2) or len(numbers) != count:
            raise ArgumentError(
                f"values must have shape ({count},) or ({count}, width) to match times, "
                f"got {numbers.shape}"
            )
        arriving = _tangents(in_tangents, "in_tangents", numbers.shape)
        leaving = _tangents(out_tangents, "out_tangents", numbers.shape)

        if isinstance(interpolation, str) or not isinstance(interpolation, Iterable):
            names: tuple[str, ...] = (interpolation,)
        else:
            interpolation = names = tuple(interpolation)
            if len(names) != count:
                raise ArgumentError(
                    f"interpolation must have one name for each of {count} keys, got {len(names)}"
                )
        easings = ffi.new("ak_easing[]", [parse_easing(name) for name in names])

        keys = ffi.new("ak_keys *")
        keys.count = count
        keys.width = numbers.shape[1] if numbers.ndim == 2 else 1
        keys.times = pointer("ak_time", flicks)
        keys.values = pointer("float", numbers)
        keys.easing_count = len(names)
        keys.easings = easings
        keys.in_tangents = pointer("float", arriving)
        keys.out_tangents = pointer("float", leaving)
        error = ffi.new("ak_error *")
        check(lib.ak_keys_check(keys, error), error)
        self._c = keys[0]
        self._owner: object = flicks, numbers, easings, arriving, leaving
        self._spelling = Spelling(interpolation, kind, numbers.ndim == 1)

    @classmethod
    def _view(cls, keys: Any, owner: object, spelling: Spelling) -> Self:
        view = cls.__new__(cls)
        view._c, view._owner, view._spelling = keys, owner, spelling
        return view

    def _numbers(self, data: Any) -> NDArray[np.float32]:
        shape = (len(self),) if self._spelling.flat else (len(self), self._c.width)
        return read_only_view(data, "f4", shape, self._owner)

    @property
    def _flicks(self) -> NDArray[np.int64]:
        return read_only_view(self._c.times, "i8", (len(self),), self._owner)

    @property
    def _easings(self) -> list[Any]:
        """One for all, or one for each key."""
        return [self._c.easings[i] for i in range(self._c.easing_count)] or [parse_easing("linear")]

    @property
    def times(self) -> NDArray[np.float64]:
        """Seconds from the start of the clip, one for each key."""
        return frozen(self._flicks / SECOND)

    @property
    def values(self) -> NDArray[np.float32]:
        """One number, or one row, for each key."""
        return self._numbers(self._c.values)

    @property
    def interpolation(self) -> str | tuple[str, ...]:
        """How keys lead to the next: one name for all, or one for each. "linear" by default."""
        return self._spelling.interpolation

    @property
    def kind(self) -> Kind:
        """How the values mix. By default "bool" for booleans, and otherwise "numbers"."""
        return self._spelling.kind

    @property
    def in_tangents(self) -> NDArray[np.float32] | None:
        """Rates per second on arriving at each key, or None if none were given."""
        return self._numbers(self._c.in_tangents) if self._c.in_tangents else None

    @property
    def out_tangents(self) -> NDArray[np.float32] | None:
        """Rates per second on leaving each key, or None if none were given."""
        return self._numbers(self._c.out_tangents) if self._c.out_tangents else None

    def __len__(self) -> int:
        return int(self._c.count)

    def __repr__(self) -> str:
        first, last = self._flicks[[0, -1]] / SECOND
        return f"<Keys: {len(self)} from {first:g} to {last:g} s>"

    def __reduce__(self) -> tuple[Any, ...]:
        build = functools.partial(
            Keys, in_tangents=self.in_tangents, out_tangents=self.out_tangents, kind=self.kind
        )
        return build, (self.times, self.values, self.interpolation)


def _tangents(given: ArrayLike | None, what: str, shape: tuple[int, ...]) -> NDArray[Any] | None:
    if given is None:
        return None
    tangents = input_array(given, what, np.float32)
    if tangents.shape != shape:
        raise ArgumentError(f"{what} must have the shape of values, {shape}, got {tangents.shape}")
    return tangents.copy()

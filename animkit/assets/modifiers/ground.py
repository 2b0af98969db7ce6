"""The ground that a foot planter asks about."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animkit._base.arrays import frozen, input_array
from animkit._base.errors import ArgumentError
from animkit._base.native import create, ffi, lib, new_def, number
from animkit.assets.modifiers.base import MakeCallback, vector

Ground = Callable[[NDArray[np.float64], NDArray[np.float64], float], ArrayLike | None]

_SAMPLES = 32
_SECANTS = 6
_TOLERANCE = 1e-10  # of a ray's length


class HeightGrid:
    """A grid of heights in C, which can be called as ``height(x, z)``."""

    def __init__(self, heights: object, origin: object, spacing: object) -> None:
        self.heights = frozen(_rows_of(heights))
        self.origin = vector(origin, "origin", "xz")
        pair = (spacing, spacing) if isinstance(spacing, numbers.Real) else spacing
        self.spacing = vector(pair, "spacing", "xz")
        definition = new_def("ak_height_field_def")
        definition.heights = _memory = ffi.from_buffer("double[]", self.heights)
        definition.rows, definition.columns = self.heights.shape
        definition.origin, definition.spacing = self.origin, self.spacing
        self._c = create(lib.ak_height_field_create, definition, lib.ak_height_field_release)

    def __call__(self, x: float, z: float) -> float | None:
        height: float = lib.ak_height_field_height(self._c, number(x, "x"), number(z, "z"))
        return None if math.isnan(height) else height

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, HeightGrid)
            and (self.origin, self.spacing) == (other.origin, other.spacing)
            and np.array_equal(self.heights, other.heights, equal_nan=True)
        )

    def __hash__(self) -> int:
        return hash((self.heights.shape, self.origin, self.spacing))

    def __reduce__(self) -> tuple[Any, ...]:
        return HeightGrid, (self.heights, self.origin, self.spacing)

    def __repr__(self) -> str:
        return "<{} rows of {} heights>".format(*self.heights.shape)


def _rows_of(heights: object) -> NDArray[np.float64]:
    if isinstance(heights, np.ma.MaskedArray):
        heights = np.where(heights.mask, math.nan, input_array(heights.data, "height", np.float64))
    if isinstance(heights, list | tuple) and all(isinstance(row, list | tuple) for row in heights):
        heights = [[math.nan if y is None else y for y in row] for row in heights]
    if isinstance(heights, list | tuple) or hasattr(heights, "__array__"):
        rows = input_array(heights, "height", np.float64)
        if rows.ndim == 2:
            return rows
    raise ArgumentError(
        f"height must be a function of x and z, or rows of heights, got {heights!r:.100}"
    )


@dataclass(frozen=True, init=False)
class HeightField:
    """A ground query, from a function or a grid that gives the ground's y in the world.

    A function ``height(x, z)`` returns None for a hole. A vertical ray costs one call. Any other,
    from a tilted model, takes 2 to 20 on smooth ground, and up to about 70.

    A grid is copied, and a planter samples it without calling Python. ``height[row][column]`` lies
    ``column`` spacings along x and ``row`` along z from ``origin``, an (x, z). ``spacing`` is one
    number or an (x, z). Cells are bilinear. There is no ground outside the grid, or in the cells
    around a NaN or None. The attribute ``height`` is a function of x and z in both cases.
    """

    height: Callable[[float, float], float | None]

    def __init__(
        self,
        height: Callable[[float, float], float | None] | ArrayLike,
        *,
        origin: Sequence[float] | None = None,
        spacing: float | Sequence[float] | None = None,
    ) -> None:
        if not callable(height):
            height = HeightGrid(
                height, (0, 0) if origin is None else origin, 1 if spacing is None else spacing
            )
        elif origin is not None or spacing is not None:
            raise ArgumentError("origin and spacing are for a grid of heights, not a function")
        object.__setattr__(self, "height", height)

    def __call__(
        self, origin: ArrayLike, direction: ArrayLike, length: float
    ) -> tuple[float, ...] | None:
        x, y, z = vector(origin, "origin", "xyz")
        dx, dy, dz = vector(direction, "direction", "xyz")
        if isinstance(self.height, HeightGrid):
            hit = ffi.new("double[3]")
            ray = (x, y, z), (dx, dy, dz), number(length, "length")
            return tuple(hit) if lib.ak_height_field_cast(self.height._c, *ray, hit) else None
        if abs(dx) + abs(dz) < -1e-9 * dy:
            ground = self._height_at(x, z)
            return (x, ground, z) if y + dy * length <= ground <= y else None

        def clearance(t: float) -> float:
            return y + dy * t - self._height_at(x + dx * t, z + dz * t)

        t = _first_contact(clearance, length, -dy, math.hypot(dx, dz))
        return None if t is None else (x + dx * t, y + dy * t, z + dz * t)

    def _height_at(self, x: float, z: float) -> float:
        given = self.height(x, z)
        if given is None:
            return -math.inf
        if isinstance(given, float | int) and not isinstance(given, bool) and abs(given) < 1e300:
            return float(given)  # most are, and the check below costs more than most functions
        what = f"what height({x:g}, {z:g}) returns"
        height = input_array(given, what, np.float64)
        if isinstance(given, bool) or height.size != 1 or not math.isfinite(height.item()):
            raise ArgumentError(f"{what} must be a finite number or None, got {given!r:.100}")
        return float(height.item())


def _first_contact(
    clearance: Callable[[float], float], length: float, fall: float, run: float
) -> float | None:
    """How far along a ray its height above the ground first reaches 0, if it starts above.

    The ray drops by ``fall`` and travels by ``run`` in a unit of its length. Each stride aims at
    level ground, but travels no more than a sample's spacing, so as not to pass over a wall.
    """
    spacing = length / _SAMPLES
    longest = spacing * math.hypot(fall, run) / run if run else length
    t, gap = 0.0, clearance(0)
    while gap > 0 and t < length:
        above = t, gap
        stride = min(gap / fall, longest) if fall > 0 and gap < math.inf else spacing
        t = min(t + max(stride, spacing), length)
        if (gap := clearance(t)) <= 0:
            return _narrow(clearance, above, (t, gap), _TOLERANCE * length)
    return None


def _narrow(
    clearance: Callable[[float], float],
    above: tuple[float, float],
    below: tuple[float, float],
    tolerance: float,
) -> float:
    """The contact between two (distance, clearance): by secants, or at a riser by halving."""
    low, high = above[0], below[0]
    (t0, gap0), (t1, gap1) = above, below
    for attempt in range(_SECANTS + 64):
        if abs(gap1) <= tolerance:
            return t1
        if high - low <= tolerance:
            break
        t = t1 - gap1 * (t1 - t0) / (gap1 - gap0) if gap1 != gap0 else math.nan
        if attempt >= _SECANTS or not low < t < high:
            t = (low + high) / 2
        t0, gap0, t1, gap1 = t1, gap1, t, clearance(t)
        low, high = (t, high) if gap1 > 0 else (low, t)
    return high


def grid_of(ground: object) -> HeightGrid | None:
    """The grid that answers a ground's queries. A subclass may answer them its own way."""
    if type(ground) is HeightField and isinstance(ground.height, HeightGrid):
        return ground.height
    return None


def ground_callback(ground: Ground, callback: MakeCallback) -> Any:
    """An ``ak_ground_query``. A query that fails is reported, and counts as a miss."""

    def query(_context: Any, origin: Any, direction: Any, length: float, hit: Any) -> bool:
        found = ground(np.array(ffi.unpack(origin, 3)), np.array(ffi.unpack(direction, 3)), length)
        if found is not None:
            hit[0:3] = _checked_hit(found)
        return found is not None

    return callback("ak_ground_query *", query, False)


def _checked_hit(found: object) -> tuple[float, ...]:
    try:
        hit = vector(found, "the hit", "xyz")
        if all(map(math.isfinite, hit)):
            return hit
    except ArgumentError:
        pass
    raise ArgumentError(
        f"ground must return the hit's position, three finite numbers, or None, got {found!r:.100}"
    )

"""Packs the page's curves small. ``web/curves.js`` reads them."""

import base64
import hashlib
import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Json = dict[str, Any]

_MISSING = -(2**31)
_DIGITS = 9  # that 32 bits hold


def decimals_for(size: float) -> int:
    """Three, or more for something too small to show with three."""
    return min(max(3, 3 - math.floor(math.log10(size))), _DIGITS) if 0 < size < 1 else 3


class CurveTable:
    """Keeps each distinct curve once, as whole multiples of a power of ten."""

    def __init__(self) -> None:
        self._columns: list[NDArray[np.int32]] = []  # of each curve, as (width, samples)
        self._decimals: list[int] = []
        self._indices: dict[tuple[bytes, int], int] = {}

    @property
    def width(self) -> int:
        """How many numbers one sample has."""
        return sum(map(len, self._columns))

    def add(self, curve: ArrayLike, decimals: int = 3) -> Json:
        """Takes a number or an array for each sample, and returns what stands for it in JSON."""
        values = np.asarray(curve, np.float64)
        values = values.reshape(len(values), -1).T
        finite = np.isfinite(values)
        if largest := np.abs(values[finite]).max(initial=0):
            decimals = min(decimals, _DIGITS - 1 - math.floor(math.log10(largest)))
        steps = np.where(finite, np.rint(values * 10.0**decimals), _MISSING).astype(np.int32)
        key = hashlib.sha256(steps.tobytes()).digest(), decimals
        if key not in self._indices:
            self._indices[key] = len(self._columns)
            self._columns.append(steps)
            self._decimals.append(decimals)
        return {"curve": self._indices[key]}

    def pack(self, times: NDArray[np.float64], kept: NDArray[np.intp]) -> Json:
        """Neighbours differ little, so their differences compress well, a byte at a time."""
        steps = [columns[:, kept].ravel() for columns in self._columns]
        differences = np.diff(np.concatenate([np.zeros(1, np.int32), *steps]))
        zigzag = ((differences << 1) ^ (differences >> 31)).astype("<i4")
        planes = zigzag.view(np.uint8).reshape(-1, 4).T
        return {
            "times": times[kept].tolist(),
            "frames": kept.tolist(),
            "layouts": [
                {"width": len(columns), "decimals": decimals}
                for columns, decimals in zip(self._columns, self._decimals, strict=True)
            ],
            "bytes": base64.b64encode(zlib.compress(planes.tobytes(), 4)).decode(),
        }

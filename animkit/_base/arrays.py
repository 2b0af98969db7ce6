"""NumPy arrays on their way into and out of C."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from animkit._base.errors import ArgumentError
from animkit._base.native import check, ffi, lib, number

_CACHE_LINE = 64
_FLOAT32 = np.dtype(np.float32)


def input_array(values: object, what: str, dtype: DTypeLike) -> NDArray[Any]:
    """``values`` as a C-contiguous array of ``dtype``, which may share their memory."""
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        raise ArgumentError(f"{what} must be an array of numbers in rows of one length") from None
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        return array
    whole = np.issubdtype(dtype, np.integer)
    if array.size and array.dtype.kind not in ("iu" if whole else "biuf"):
        kind = "whole numbers" if whole else "numbers"
        raise ArgumentError(f"{what} must be {kind}, got {values!r:.100}")
    with np.errstate(over="ignore"):  # C refuses the infinity, and says where it is
        converted = np.require(array, dtype, ["C", "ALIGNED"])
    if whole and not np.array_equal(converted, array):
        raise ArgumentError(f"{what} holds a number out of range: {values!r:.100}")
    return converted


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that cannot be made writeable."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


class _Memory:
    __slots__ = ("__array_interface__", "owner")
    __array_interface__: dict[str, object]
    owner: object


def read_only_view(data: Any, code: str, shape: tuple[int, ...], owner: object) -> NDArray[Any]:
    """C's memory as an array that cannot be made writeable, and that keeps ``owner`` alive."""
    memory = _Memory()
    memory.owner = owner
    memory.__array_interface__ = {
        "version": 3,
        "typestr": f"={code}",
        "shape": shape,
        "data": (int(ffi.cast("uintptr_t", data)), True),
    }
    return np.asarray(memory)


def pointer(c_type: str, array: NDArray[Any] | None) -> Any:
    """A pointer to the array's data. Storing it in a struct does not keep the array alive."""
    return ffi.NULL if array is None else ffi.from_buffer(f"{c_type}[]", array)


def snapped_times(times: object, what: str) -> NDArray[np.int64]:
    """Seconds as flicks, with the rounding of 32-bit frame times undone."""
    given = input_array(times, what, np.float64)
    flicks = np.empty(given.shape, np.int64)
    error = ffi.new("ak_error *")
    status = lib.ak_snap_times(
        pointer("double", given), given.size, pointer("ak_time", flicks), error
    )
    check(status, error)
    return flicks


def snapped_time(time: object, what: str) -> int:
    return int(snapped_times(number(time, what), what))


def output_array(out: object, shape: tuple[int, ...]) -> NDArray[np.float32]:
    """``out`` once it is known that C may fill it, or a new array if it is None."""
    if out is None:
        size = math.prod(shape) * 4
        memory = np.empty(size + _CACHE_LINE, np.uint8)
        address = int(ffi.cast("uintptr_t", ffi.from_buffer(memory)))
        start = -address % _CACHE_LINE  # so that no matrix straddles two lines
        return memory[start : start + size].view(np.float32).reshape(shape)
    if not isinstance(out, np.ndarray):
        raise ArgumentError(f"out must be a NumPy array, got {type(out).__name__}")
    if out.shape != shape or (out.dtype is not _FLOAT32 and out.dtype != _FLOAT32):
        raise ArgumentError(
            f"out must be float32 with shape {shape}, got {out.dtype} with shape {out.shape}"
        )
    if not out.flags.carray:
        raise ArgumentError("out must be writeable, aligned and C-contiguous")
    return out

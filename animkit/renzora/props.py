"""Values given for a script's props, checked against what its ``props()`` declares."""

import numbers
from collections.abc import Mapping
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError
from animkit._base.native import known, number


def with_overrides(declared: Mapping[str, Any], given: Mapping[str, object]) -> dict[str, object]:
    values = dict(declared)
    for name, value in given.items():
        values[name] = _like(declared[known("prop", name, declared)], value, f'the prop "{name}"')
    return values


def _like(default: Any, value: Any, what: str) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(default, dict):
        return _vector("rgba" if "r" in default else "xyz"[: len(default)], value, what)
    if isinstance(default, bool | str):
        if not isinstance(value, type(default)):
            wanted = "text" if isinstance(default, str) else "true or false"
            raise ArgumentError(f"{what} must be {wanted}, got {value!r:.100}")
        return value
    amount = number(value, what)
    # Lua prints 3 and 3.0 differently, and TOML's numbers all arrive as floats.
    is_whole = isinstance(default, numbers.Integral) and amount.is_integer() and abs(amount) < 2**31
    return int(amount) if is_whole else amount


def _vector(fields: str, value: object, what: str) -> dict[str, float]:
    parts = value
    if isinstance(value, list | tuple) and len(value) <= len(fields):
        parts = dict(zip(fields, value, strict=False))
    if isinstance(parts, Mapping) and fields == "rgba":
        parts = {"a": 1, **parts}
    if not isinstance(parts, Mapping) or parts.keys() != set(fields):
        raise ArgumentError(f"{what} must be [{', '.join(fields)}], got {value!r:.100}")
    return {field: number(parts[field], what) for field in fields}

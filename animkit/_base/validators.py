"""Checks the dicts, lists and numbers that describe an asset or a bank entry.

Each function returns the value that it was given, in its plain form. ``what`` names the value in
an error. Single strings, numbers and flags are converted for C in ``native``.
"""

import inspect
import numbers
import re
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from typing import Any, TypeVar

import numpy as np

from animkit._base.errors import (
    ArgumentError,
    LimitError,
    UnknownNameError,
    did_you_mean,
    spell_apart,
)
from animkit._base.native import MAX_MAGNITUDE, encode, number

Color = str | int | Sequence[float]

_T = TypeVar("_T")
_HEX_COLOR = re.compile(r"#?((?:[0-9a-f]{3,4}){1,2})", re.IGNORECASE)


def instance(given: object, what: str, kind: type[_T]) -> _T:
    if not isinstance(given, kind):
        raise ArgumentError(f"{what} must be a {kind.__name__}, got {given!r:.100}")
    return given


def takes_arguments(function: Any, count: int) -> bool:
    """Whether it can be called with that many, as far as its signature tells."""
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:
        pass  # a compiled function need not have a signature
    return True


def table(
    given: object, what: str, fields: Collection[str] | None = None, needs: Collection[str] = ()
) -> Mapping[str, Any]:
    """A dict that has every key in ``needs``. Its other keys are ``fields``, or any strings."""
    if not isinstance(given, Mapping):
        raise ArgumentError(f"{what} must be a dict, got {given!r:.100}")
    for key in given:
        if fields is None:
            encode(key, f"a key of {what}")
        elif key not in fields and key not in needs:
            hint = did_you_mean(str(key), [*needs, *fields])
            raise UnknownNameError(f'unknown field "{key!s:.100}" in {what}{hint}')
    for key in needs:
        if key not in given:
            raise ArgumentError(f'{what} needs "{key}"')
    return given


def required(fields: Mapping[str, Any], key: str) -> Any:
    """The value of a field that may not be left out."""
    if key not in fields:
        raise ArgumentError(f'the field "{key}" is required')
    return fields[key]


def listed(given: object, what: str) -> list[Any]:
    """The items of any iterable but a string, a dict or a set, whose order may differ by run."""
    if isinstance(given, str | bytes | Mapping | Set) or not isinstance(given, Iterable):
        raise ArgumentError(f"{what} must be a list, got {given!r:.100}")
    return list(given)


def whole(given: object, what: str, bits: int = 32) -> int:
    """An integer from 0 up that fits in ``bits``."""
    if isinstance(given, bool) or not isinstance(given, numbers.Integral) or given < 0:
        raise ArgumentError(f"{what} must be a whole number from 0 up, got {given!r:.100}")
    if int(given) >= 2**bits:
        raise LimitError(f"{what} is too large")
    return int(given)


def bounded(given: object, what: str) -> float:
    """A number within MAX_MAGNITUDE. C checks this too, but knows the place only by its index."""
    value = number(given, what)
    if not abs(value) <= MAX_MAGNITUDE:
        got = spell_apart(value, -MAX_MAGNITUDE, MAX_MAGNITUDE)
        raise ArgumentError(f"{what} must be within ±{MAX_MAGNITUDE:g}, got {got}")
    return value


def number_or_bool(given: object, what: str) -> float | bool:
    return bool(given) if isinstance(given, bool | np.bool_) else bounded(given, what)


def optional_amount(given: object, what: str) -> float | None:
    """None, or a bounded number from 0 up."""
    if given is None:
        return None
    if (value := bounded(given, what)) < 0:
        raise ArgumentError(f"{what} must not be negative, got {given}")
    return value


def pair(given: object, what: str) -> list[float]:
    values = [number(value, what) for value in listed(given, what)]
    if len(values) != 2:
        raise ArgumentError(f"{what} must be two numbers, got {given!r:.100}")
    return values


def rgba(given: object, what: str) -> list[float]:
    """From three or four numbers, from hex digits as CSS has them, or from 0xRRGGBB."""
    if isinstance(given, int | np.integer) and not isinstance(given, bool):
        if not 0 <= given <= 0xFFFFFF:
            raise ArgumentError(f"{what} as one number must be from 0x000000 to 0xffffff")
        values = [byte / 255 for byte in int(given).to_bytes(3)]
    elif not isinstance(given, str):
        values = [number(value, what) for value in listed(given, what)]
    elif (match := _HEX_COLOR.fullmatch(given)) and len(match[1]) != 7:
        digits = match[1] if len(match[1]) > 4 else "".join(2 * digit for digit in match[1])
        values = [byte / 255 for byte in bytes.fromhex(digits)]
    else:
        values = []
    if len(values) not in (3, 4):
        raise ArgumentError(f'{what} must be RGB, RGBA or like "#ff8000", got {given!r:.100}')
    return [*values, 1.0][:4]

"""The kinds of value that a bank option takes, and how each crosses into ``ak_anim_def``."""

import abc
import dataclasses
from collections.abc import Iterable, Mapping, Set
from typing import Any

from animkit._base import validators
from animkit._base.arrays import snapped_time
from animkit._base.errors import ArgumentError
from animkit._base.native import decode, encode, ffi, flag, flicks, known, lib, number, seconds
from animkit.assets import clip
from animkit.assets.clip import Marker
from animkit.assets.loop import LOOP_NAMES

Members = dict[str, Any]

_AXES = {"x": lib.AK_AXIS_X, "y": lib.AK_AXIS_Y, "z": lib.AK_AXIS_Z}


class Memory(list[Any]):
    """What a definition points to. It must outlive the call that reads the definition."""

    def array(self, c_type: str, items: object) -> Any:
        self.append(ffi.new(f"{c_type}[]", items))
        return self[-1]

    def text(self, value: object, what: str) -> Any:
        return self.array("char", encode(value, what))


class Kind(abc.ABC):
    """``option`` is a field's name, which is the same in Python and in C."""

    def settle(self, option: str, value: Any) -> Any:
        """The one form in which a config holds the value."""
        return value

    @abc.abstractmethod
    def write(self, option: str, value: Any, memory: Memory) -> Members:
        """The struct's members that hold the value. Raises if it has the wrong type."""

    def read(self, option: str, definition: Any) -> Any:
        return getattr(definition, option)


class Flag(Kind):
    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: flag(value, option)}


@dataclasses.dataclass(frozen=True)
class Number(Kind):
    least: int
    most: int

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: number(value, option)}


class Seconds(Kind):
    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: flicks(value, option)}

    def read(self, option: str, definition: Any) -> float:
        return seconds(getattr(definition, option))


class Name(Kind):
    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: memory.text(value, option)}

    def read(self, option: str, definition: Any) -> str | None:
        return decode(text) if (text := getattr(definition, option)) else None


@dataclasses.dataclass(frozen=True)
class Names(Kind):
    count: str  # the member with the list's length
    each: str = "a name"

    def settle(self, option: str, value: Any) -> tuple[Any, ...]:
        items = sorted(value, key=repr) if isinstance(value, Set) else value
        return tuple(validators.listed(items, option))

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        texts = [memory.text(name, self.each) for name in value]
        return {option: memory.array("char *", texts), self.count: len(texts)}

    def read(self, option: str, definition: Any) -> list[Any]:
        count = getattr(definition, self.count)
        return [decode(getattr(definition, option)[index]) for index in range(count)]


class Choice(Kind):
    """A string for each value of a C enum."""

    def __init__(self, names: Mapping[int, str]) -> None:
        self.names = names
        self.codes = {name: code for code, name in names.items()}

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: self.codes[known(option, value, self.codes)]}

    def read(self, option: str, definition: Any) -> str | None:
        return self.names.get(getattr(definition, option))


# Kinds of one option each


class Priority(Kind):
    def settle(self, option: str, value: Any) -> clip.Priority:
        return clip.Priority.parse(value)

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {"has_priority": True, "priority": value}

    def read(self, option: str, definition: Any) -> int | None:
        return int(definition.priority) if definition.has_priority else None


class Looped(Flag):
    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {"loop": lib.AK_LOOP_REPEAT if flag(value, option) else lib.AK_LOOP_ONCE}

    def read(self, option: str, definition: Any) -> bool | None:
        return definition.loop != lib.AK_LOOP_ONCE if definition.loop in LOOP_NAMES else None


class LoopMode(Choice):
    """It reads back only where ``looped`` cannot say it."""

    def read(self, option: str, definition: Any) -> str | None:
        return "pingpong" if definition.loop == lib.AK_LOOP_PING_PONG else None


class Axes(Kind):
    """Letters such as "xz", for ``ak_axis`` bits."""

    def settle(self, option: str, value: Any) -> str:
        letters = sorted(value) if isinstance(value, str) else []
        if not letters or letters != sorted(set(letters) & _AXES.keys()):
            raise ArgumentError(
                f'{option} must be one or more of x, y and z, such as "xz", got {value!r:.100}'
            )
        return "".join(letters)

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        return {option: sum(_AXES[letter] for letter in value)}

    def read(self, option: str, definition: Any) -> str:
        return "".join(letter for letter, bit in _AXES.items() if getattr(definition, option) & bit)


class Markers(Names):
    """Names of the clip's own markers, and markers to add."""

    def settle(self, option: str, value: Any) -> tuple[str | Marker, ...]:
        if isinstance(value, Marker):
            raise ArgumentError(f"{option} must be a list, got {value!r:.100}")
        return tuple(map(_marker, super().settle(option, value)))

    def write(self, option: str, value: Any, memory: Memory) -> Members:
        added = [
            {
                "time": snapped_time(marker.time, "a marker's time"),
                "name": memory.text(marker.name, "a marker's name"),
                "value": memory.text(marker.value, "a marker's value"),
            }
            for marker in value
            if isinstance(marker, Marker)
        ]
        names = [marker for marker in value if isinstance(marker, str)]
        return super().write(option, names, memory) | {
            "added_markers": memory.array("ak_marker", added),
            "added_marker_count": len(added),
            "added_marker_ends": memory.array(
                "ak_time", [_window_end(marker) for marker in value if isinstance(marker, Marker)]
            ),
        }

    def read(self, option: str, definition: Any) -> list[str | Marker]:
        added: Iterable[Any] = definition.added_markers[0 : definition.added_marker_count]
        markers = []
        for index, m in enumerate(added):
            end = ends[index] if (ends := definition.added_marker_ends) else lib.AK_UNSET
            until = None if end == lib.AK_UNSET else seconds(end)
            markers.append(Marker(seconds(m.time), decode(m.name), decode(m.value), until))
        return [*super().read(option, definition), *markers]


def _window_end(marker: Marker) -> int:
    if marker.until is None:
        return int(lib.AK_UNSET)
    what = f'until of the window "{marker.name:.100}"'
    if not number(marker.until, what) >= 0:
        raise ArgumentError(f"{what} must be 0 or more, got {marker.until}")
    return snapped_time(marker.until, what)


def _marker(given: object) -> str | Marker:
    if isinstance(given, str | Marker):
        return given
    if not isinstance(given, Mapping):
        raise ArgumentError(f"a marker is a name or has a name and a time, got {given!r:.100}")
    fields = validators.table(given, "a marker", (*Marker._fields, "until"))
    for key in ("name", "time"):
        validators.required(fields, key)
    return Marker(**fields)

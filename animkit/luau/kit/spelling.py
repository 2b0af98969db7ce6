"""Options as Luau spells them: ``FadeIn`` for ``fade_in``."""

from collections.abc import Callable, Iterable
from typing import Any

from animkit._base.errors import ArgumentError, did_you_mean
from animkit.assets.bank.config import OPTIONS
from animkit.assets.clip import Marker
from animkit.luau.records import Value

Warn = Callable[[str], None]


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def spellings(names: Iterable[str]) -> dict[str, str]:
    return {pascal(name): name for name in names}


CONFIG = spellings(OPTIONS)
_MARKER = spellings((*Marker._fields, "until"))


def table(given: object, what: str) -> dict[Any, Any]:
    """An empty table crosses as a list, and nil counts as one too."""
    if given is None or given == []:
        return {}
    if not isinstance(given, dict):
        raise ArgumentError(f"{what} must be a table with names for keys, got {given!r:.100}")
    return given


def keywords(given: object, what: str, names: dict[str, str], warn: Warn) -> dict[str, Any]:
    """A key that is not in ``names`` only warns, since a script may keep its own data there."""
    found = {}
    for key, value in table(given, what).items():
        if key in names:
            is_enum = isinstance(value, Value) and value.type_name == "EnumItem"
            found[names[key]] = value[1] if is_enum else value
        else:
            warn(f'"{key!s:.100}" in {what} is ignored{did_you_mean(str(key), names)}')
    return found


def config(given: object, name: object, warn: Warn) -> dict[str, Any]:
    what = f'the config of "{name!s:.100}"'
    fields = keywords(given, what, CONFIG, warn)
    if "id" not in fields:
        raise ArgumentError(f"{what} needs an Id")
    if isinstance(markers := fields.get("markers"), list):
        fields["markers"] = [
            keywords(each, "a marker", _MARKER, warn) if isinstance(each, dict) else each
            for each in markers
        ]
    return fields

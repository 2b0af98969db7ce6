"""Python values to RON text."""

import numpy as np

_INDENT = "    "
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Variant:
    """A name with any members or fields: ``Linear``, ``Some(1.0)``, ``Point(x: 1.0)``."""

    def __init__(self, name: str, /, *members: object, **fields: object) -> None:
        self.name = name
        self.members = members or fields


class Map(dict[str, object]):
    """Written in braces, where a plain dict is a struct."""


def dumps(value: object) -> str:
    """A dict becomes a struct. Lists, and structs that hold one, take a line for each item."""
    return _text(value, "") + "\n"


def _text(value: object, indent: str) -> str:
    match value:
        case float() | np.floating():
            return np.format_float_positional(value, trim="0").replace("nan", "NaN")
        case tuple():
            return f"({', '.join([_text(member, indent) for member in value])})"
        case bool() | int():
            return str(value).lower()
        case str():
            return f'"{"".join(map(_escaped, value))}"'
        case Variant():
            return value.name + (_text(value.members, indent) if value.members else "")
        case list():
            return f"[{_lines([_text(item, indent + _INDENT) for item in value], indent)}]"
        case Map():
            lines = [f"{_text(k, '')}: {_text(v, indent + _INDENT)}" for k, v in value.items()]
            return f"{{{_lines(lines, indent)}}}"
        case dict():
            fields = [f"{name}: {_text(item, indent + _INDENT)}" for name, item in value.items()]
            tall = any(isinstance(item, list) for item in value.values())
            return f"({_lines(fields, indent) if tall else ', '.join(fields)})"
    raise TypeError(f"RON cannot hold {value!r:.100}")


def _lines(items: list[str], indent: str) -> str:
    return "".join(f"\n{indent}{_INDENT}{item}," for item in items) + f"\n{indent}" * bool(items)


def _escaped(character: str) -> str:
    plain = character if character.isprintable() else f"\\u{{{ord(character):x}}}"
    return _ESCAPES.get(character, plain)

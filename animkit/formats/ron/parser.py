"""RON text to values."""

import re
from collections.abc import Iterator

from animkit._base.errors import FormatError
from animkit.formats.ron.value import Source, Value

MAX_DEPTH = 128

_SPACE = re.compile(r"(?:\s++|//[^\n]*+)*+")
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_EXTENSION = re.compile(r"#\s*!\s*\[\s*enable\s*\([\w\s,]*\)\s*\]")
_NAME = re.compile(r"r#([\w.+-]+)|([^\W\d]\w*)")
_NUMBER = re.compile(
    r"(?P<whole>[+-]?0(?:x[0-9a-fA-F_]{1,64}|o[0-7_]{1,64}|b[01_]{1,128}))(?![\w.])"
    r"|(?P<real>[+-]?(?:inf|NaN|(?:[0-9][0-9_]*+(?:\.[0-9_]*+)?|\.[0-9][0-9_]*+)"
    r"(?:[eE][+-]?[0-9]++)?))(?:f32|f64|[iu](?:8|16|32|64))?(?![\w.])"
)
_PLAIN = r"\s*+-?[0-9]++(?:\.[0-9]++)?+\s*+"
_PLAIN_NUMBERS = re.compile(rf"\(({_PLAIN}(?:,{_PLAIN})*+)\)", re.ASCII)  # most of a large file
_QUOTED = re.compile(r""""((?:[^"\\]++|\\.)*+)"|'([^'\\]|\\.[^']*+)'""", re.DOTALL)
_RAW_START = re.compile(r'r(#*+)"')
_ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-7][0-9a-fA-F])|.)", re.DOTALL
)
_ESCAPED = dict(zip("\"'\\/nrtbf0", "\"'\\/\n\r\t\b\f\0", strict=True))


def parse(text: str, name: str) -> Value:
    """The one value in the text. Errors begin with ``name``."""
    return Parser(Source(name, text)).document()


class Parser:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._at = 0

    def document(self) -> Value:
        self._skip_extensions()
        value = self._value(0)
        if self._next():
            raise self._unexpected("the end of the file")
        return value

    def _skip_extensions(self) -> None:
        while self._next() == "#" and self._take(_EXTENSION):
            pass

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match

    def _next(self) -> str:
        """Moves to the next character that is no space or comment, which is "" at the end."""
        while True:
            found = self._text[self._at : self._at + 1]
            if found.isspace() or (found == "/" and self._text.startswith("//", self._at)):
                self._take(_SPACE)
            elif found == "/" and self._text.startswith("/*", self._at):
                self._skip_block_comment()
            else:
                return found

    def _skip_block_comment(self) -> None:
        depth = 0
        for edge in _COMMENT_EDGE.finditer(self._text, self._at):
            depth += 1 if edge[0] == "/*" else -1
            if depth == 0:
                self._at = edge.end()
                return
        raise self._source.error(self._at, "this comment never ends")

    def _unexpected(self, wanted: str) -> FormatError:
        rest = self._text[self._at : self._at + 20].partition("\n")[0]
        found = repr(rest) if rest else "the end of the file"
        return self._source.error(self._at, f"expected {wanted}, got {found}")

    def _value(self, depth: int) -> Value:
        first = self._next()
        source, start = self._source, self._at
        if depth > MAX_DEPTH:
            raise source.error(start, f"values are nested deeper than the limit of {MAX_DEPTH}")
        if first == "(":
            return self._parenthesised(start, "", depth)
        if number := self._take(_NUMBER):
            return Value(source, start, "number", _number(number))
        if first == "[":
            return Value(source, start, "list", [self._value(depth + 1) for _ in self._items("]")])
        if first == "{":
            return Value(source, start, "map", [self._entry(depth + 1) for _ in self._items("}")])
        if first in ('"', "'") or _RAW_START.match(self._text, start):
            return Value(source, start, "string", self._string())
        name = self._name("a value")
        if name in ("true", "false"):
            return Value(source, start, "bool", name == "true")
        if self._next() == "(":
            return self._parenthesised(start, name, depth)
        return Value(source, start, "tuple", [], name)

    def _items(self, closer: str) -> Iterator[None]:
        """From an opening bracket to past its closer, stopping wherever an item begins."""
        self._at += 1
        while self._next() != closer:
            yield
            after = self._next()
            if after == ",":
                self._at += 1
            elif after != closer:
                raise self._unexpected(f'"," or "{closer}"')
        self._at += 1

    def _parenthesised(self, start: int, name: str, depth: int) -> Value:
        if plain := self._take(_PLAIN_NUMBERS):
            return Value(self._source, start, "tuple", list(map(float, plain[1].split(","))), name)
        members: list[Value] = []
        fields: dict[str, Value] = {}
        for _ in self._items(")"):
            if members or not (fields or self._at_field()):
                members.append(self._value(depth + 1))
                continue
            at, field = self._at, self._name("a field's name")
            if field in fields:
                raise self._source.error(at, f'the field "{field:.100}" is given twice')
            self._colon()
            fields[field] = self._value(depth + 1)
        return Value(self._source, start, "struct" if fields else "tuple", fields or members, name)

    def _at_field(self) -> bool:
        start = self._at
        found = self._take(_NAME) is not None and self._next() == ":"
        self._at = start
        return found

    def _entry(self, depth: int) -> tuple[Value, Value]:
        key = self._value(depth)
        self._colon()
        return key, self._value(depth)

    def _colon(self) -> None:
        if self._next() != ":":
            raise self._unexpected('":"')
        self._at += 1

    def _name(self, wanted: str) -> str:
        match = self._take(_NAME)
        if match is None:
            raise self._unexpected(wanted)
        return match[1] or match[2]

    def _string(self) -> str:
        start = self._at
        if raw := self._take(_RAW_START):
            closer = f'"{raw[1]}'
            if (end := self._text.find(closer, self._at)) >= 0:
                self._at = end + len(closer)
                return self._text[raw.end() : end]
        elif quoted := self._take(_QUOTED):
            return _ESCAPE.sub(lambda escape: self._unescaped(escape, start + 1), quoted[0][1:-1])
        raise self._source.error(start, "this string never ends")

    def _unescaped(self, escape: re.Match[str], offset: int) -> str:
        if digits := escape[1] or escape[2] or escape[3]:
            code = int(digits, 16)
            if code < 0xD800 or 0xE000 <= code <= 0x10FFFF:
                return chr(code)
        elif escape[0][1] in _ESCAPED:
            return _ESCAPED[escape[0][1]]
        problem = f"{escape[0]} is not an escape; a backslash is written as \\\\"
        raise self._source.error(offset + escape.start(), problem)


def _number(match: re.Match[str]) -> float:
    if match["real"]:
        return float(match["real"].replace("_", ""))
    sign, base, digits = re.split("(0[xob])", match["whole"].replace("_", ""), maxsplit=1)
    return float(int(f"{sign}{base}0{digits}", 0))

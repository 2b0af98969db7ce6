"""Finds the line of every key in a TOML document, which tomllib does not report."""

import re
import tomllib
from collections import deque
from collections.abc import Iterator

KeyPath = tuple[str | int, ...]

_TOKEN = re.compile(
    r"""
      (?P<blank> [ \t\r\n]+ | \#[^\n]* )
    | "{3} (?: \\. | [^\\] )*? "{3,5}
    | '{3} .*? '{3,5}
    | " (?: \\. | [^"\\] )* "
    | ' [^']* '
    | [\[\]{},=.]
    | [^\[\]{},=."'\# \t\r\n]+
    """,
    re.VERBOSE | re.DOTALL,
)


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line where each table, key and array item of a valid document first appears."""
    return _Scanner(text).scan()


def _tokens(text: str) -> Iterator[tuple[str, int]]:
    line = 1
    for match in _TOKEN.finditer(text):
        if not match["blank"]:
            yield match[0], line
        line += match[0].count("\n")
    yield "", line + 1


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens = deque(_tokens(text))
        self._lines: dict[KeyPath, int] = {}
        self._last_index: dict[KeyPath, int] = {}  # of each array of tables

    def scan(self) -> dict[KeyPath, int]:
        table: KeyPath = ()
        while self._tokens[0][0]:
            if self._take("["):
                table = self._header()
            else:
                self._pair(table)
        return self._lines

    def _take(self, token: str) -> bool:
        found = self._tokens[0][0] == token
        if found:
            self._tokens.popleft()
        return found

    def _header(self) -> KeyPath:
        line = self._tokens[0][1]
        appends = self._take("[")
        path = self._key(())
        self._take("]")
        if appends:
            self._take("]")
            self._last_index[path] = self._last_index.get(path, -1) + 1
            path = (*path, self._last_index[path])
        self._lines[path] = line
        return path

    def _key(self, path: KeyPath) -> KeyPath:
        while True:
            name, line = self._tokens.popleft()
            if name[0] in "\"'":
                name = tomllib.loads(f"name = {name}")["name"]
            path = (*path, name)
            self._lines.setdefault(path, line)
            if not self._take("."):
                return path
            if path in self._last_index:
                path = (*path, self._last_index[path])

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        line = self._tokens[0][1]
        self._lines.setdefault(path, line)
        if self._take("{"):
            while not self._take("}"):
                self._pair(path)
                self._take(",")
        elif self._take("["):
            index = 0
            while not self._take("]"):
                self._value((*path, index))
                self._take(",")
                index += 1
        else:  # a number or a date can be several tokens
            while self._tokens[0][1] == line and self._tokens[0][0] not in (",", "]", "}"):
                self._tokens.popleft()

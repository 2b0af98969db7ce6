"""The entities of a scene file: Renzora's .bsn blocks of RON values, or Bevy's RON before that."""

import re
from pathlib import Path
from typing import NamedTuple

from animkit.formats.ron.parser import Parser, parse
from animkit.formats.ron.value import Source, Value

Components = dict[str, Value]  # by the type's name without its module

_BLOCK = re.compile(r"entity\s+\d|(?:resource|raw_resource|raw_schema)\s+[^\W\d]")
_FIRST_FIELD = re.compile(r"(?:resources|entities)\s*:")
_ENTITY = re.compile(r"entity\b")
_RESOURCE = re.compile(r"resource\b")
_TYPE_PATH = re.compile(r'(?:[^:{}"\n]++|::)++')
# A plugin's own types are stored as bytes, after a table of their layout.
_RAW = re.compile(r"raw(?:_resource)?\s++[^\s,{}]++\s++[0-9a-fA-F]*+")
_RAW_SCHEMA = re.compile(r"raw_schema\s[^{}]*+\{[^{}]*+\}")


class Record(NamedTuple):
    id: Value
    components: Components


def is_scene(text: str, name: str) -> bool:
    """By how it starts, since a scene may be large. An empty .bsn file is a scene too."""
    return Path(name).suffix.lower() == ".bsn" or _SceneParser(Source(name, text)).starts_scene()


def read_entities(text: str, name: str) -> list[Record]:
    """In the file's order. Errors begin with ``name``."""
    parser = _SceneParser(Source(name, text))
    if parser.has_blocks():
        return parser.blocks()
    return [
        Record(id, {_short(path.string()): value for path, value in _components(entity)})
        for id, entity in parse(text, name).field("entities").entries()
    ]


def _components(entity: Value) -> list[tuple[Value, Value]]:
    return entity.field("components").entries()


def _short(type_path: str) -> str:
    """The engine too finds a type that has moved to another module."""
    return type_path.strip() if "<" in type_path else type_path.rpartition("::")[2].strip()


class _SceneParser(Parser):
    def starts_scene(self) -> bool:
        self._skip_extensions()
        if self._next() != "(":
            return bool(self._take(_BLOCK))
        self._at += 1
        self._next()
        return bool(self._take(_FIRST_FIELD))

    def has_blocks(self) -> bool:
        return self._next() not in ("(", "#")

    def blocks(self) -> list[Record]:
        records = []
        while self._next():
            if self._take(_ENTITY):
                records.append(self._entity())
            elif self._take(_RESOURCE):
                self._component()
            elif not self._take(_RAW_SCHEMA) and not self._take(_RAW):
                raise self._unexpected('"entity" or "resource"')
            if self._next() == ",":
                self._at += 1
        return records

    def _entity(self) -> Record:
        id = self._value(0)
        if self._next() != "{":
            raise self._unexpected('"{"')
        return Record(id, dict(self._component() for _ in self._items("}") if not self._take(_RAW)))

    def _component(self) -> tuple[str, Value]:
        self._next()
        path = self._take(_TYPE_PATH)
        if path is None:
            raise self._unexpected("a component's type")
        self._colon()
        return _short(path[0]), self._value(0)

"""A Lua state that exchanges only plain data with Python. Its Lua half is sandbox.lua."""

import functools
import importlib
import numbers
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from animkit._base.errors import AnimKitError, ArgumentError, LimitError, StateError, how_to_install
from animkit.renzora.surroundings import advice_on

MAX_INSTRUCTIONS = 10_000_000  # in one call
MAX_SECONDS = 10  # of CPU in one call, for instructions that each take long
MAX_MEGABYTES = 64
MAX_DEPTH = 32  # of tables that cross between the languages
MAX_SIZE = 65_536  # likewise, in values and bytes


class ScriptError(AnimKitError):
    """A script failed. The message names it and the line."""


def _lupa() -> Any:
    try:
        return importlib.import_module("lupa.lua54")
    except ImportError:
        raise StateError(f"Lua scripts need an extra; {how_to_install('lua')}") from None


def _refuse_attribute(*_: object) -> None:
    raise AttributeError("scripts have no access to Python")


def _encode(text: str) -> bytes:
    return text.encode(errors="replace")


@functools.cache
def _source(module: str) -> bytes:
    return Path(__file__).with_name(f"{module}.lua").read_bytes()


class Sandbox:
    def __init__(self, name: str, seed: int = 0) -> None:
        lupa = _lupa()
        self._type_of = lupa.lua_type
        self._lua = lupa.LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            attribute_filter=_refuse_attribute,
            max_memory=0,
        )
        self._functions: dict[str, Callable[..., object]] = {}
        self.line: int | None = None  # of the script, while it calls Python
        self._room = 0  # left of MAX_SIZE
        limits = {
            "instructions": MAX_INSTRUCTIONS,
            "seconds": MAX_SECONDS,
            "megabytes": MAX_MEGABYTES,
        }
        build, engine = (
            self._lua.compile(_source(module), name="=sandbox") for module in ("sandbox", "engine")
        )
        # The memory limit is set without Python code, in which a script could catch Ctrl-C.
        exports = build(
            self._serve, self._lua.set_max_memory, _encode(name), seed, self._to_lua(limits), engine
        )
        # While a script runs, lupa cannot index a table, and a stand-in may call these.
        self._exports, self._engine = dict(exports.items()), dict(exports[b"engine"].items())

    def expose(self, name: str, function: Callable[..., object]) -> None:
        """Its AnimKitErrors become Lua errors. Any other ends the script, and is raised again."""
        self._functions[name] = function
        self._exports[b"expose"](_encode(name))

    def set(self, values: Mapping[str, object]) -> None:
        converted = {_encode(name): self._to_lua(value) for name, value in values.items()}
        self._exports[b"set"](self._lua.table_from(converted))
        for name, value in converted.items():
            if value is None:
                self._exports[b"unset"](name)

    def get(self, name: str) -> Any:
        self._room = MAX_SIZE
        return self._from_lua(self._exports[b"get"](_encode(name)))

    def load(self, source: str) -> None:
        self._check(self._exports[b"load"](_encode(source)))

    def check_syntax(self, source: str) -> None:
        self._check(self._exports[b"load"](_encode(source), True))

    def call(self, name: str, *arguments: object) -> None:
        """Calls a global function, if there is one."""
        self._check(self._exports[b"call"](_encode(name), *map(self._to_lua, arguments)))

    def ask_engine(self, name: str, *arguments: object) -> Any:
        """What a function of engine.lua returns. It must run none of the script's code."""
        self._room = MAX_SIZE
        return self._from_lua(self._engine[_encode(name)](*map(self._to_lua, arguments)))

    def run_engine(self, name: str, *arguments: object) -> None:
        """Runs a function of engine.lua within the script's limits."""
        self._check(self._exports[b"run_engine"](_encode(name), *map(self._to_lua, arguments)))

    @property
    def functions(self) -> list[str]:
        """The names of the global functions, sorted."""
        return sorted(
            name.decode(errors="replace") for name in self._exports[b"functions"]().values()
        )

    def _check(self, problem: bytes | BaseException | None) -> None:
        if isinstance(problem, BaseException):
            raise problem
        if problem is not None:
            text = problem[:2000].decode(errors="replace")
            raise ScriptError(text + advice_on(text, self.functions))

    def _serve(self, line: int | None, name: bytes, *arguments: object) -> tuple[bytes, object]:
        try:
            self._room, self.line = MAX_SIZE, line
            result = self._functions[name.decode()](*[self._from_lua(a) for a in arguments])
            return b"ok", self._to_lua(result)
        except AnimKitError as error:
            return b"error", _encode(str(error))
        finally:
            self.line = None

    def _from_lua(self, value: Any, depth: int = 0) -> Any:
        self._room -= 1 + (len(value) if isinstance(value, bytes) else 0)
        if self._room < 0 or depth > MAX_DEPTH:
            raise LimitError(f"a value is more than {MAX_SIZE:,} long or {MAX_DEPTH} tables deep")
        if isinstance(value, bytes):
            return value.decode(errors="replace")
        kind = self._type_of(value)
        if kind != "table":
            return value if kind is None else f"<{kind}>"
        items = {}
        for key, item in value.items():
            if self._type_of(key) is not None:
                raise ArgumentError("a table's keys must be numbers, strings or booleans")
            items[self._from_lua(key)] = self._from_lua(item, depth + 1)
        if items and items.keys() == {*range(1, len(items) + 1)}:
            return [items[index + 1] for index in range(len(items))]
        return {key: items[key] for key in sorted(items, key=repr)}

    def _to_lua(self, value: object, depth: int = 0) -> Any:
        if depth > MAX_DEPTH:
            raise LimitError(f"a value is more than {MAX_DEPTH} tables deep")
        if type(value) is float:
            return value
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            return int(value)
        if isinstance(value, float):
            return float(value)
        if isinstance(value, str):
            return _encode(value)
        if isinstance(value, Sequence):
            value = dict(enumerate(value, 1))
        if not isinstance(value, Mapping) or not all(isinstance(k, str | int) for k in value):
            raise ArgumentError(f"a script takes only plain data, got {value!r:.100}")
        items = {self._to_lua(key): self._to_lua(item, depth + 1) for key, item in value.items()}
        return self._lua.table_from(items)

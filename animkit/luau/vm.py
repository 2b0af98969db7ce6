"""The Luau VM. Only this module knows pluau, and only plain values pass through it."""

import collections
import ctypes
import functools
import importlib.machinery
import importlib.util
import itertools
import re
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from animkit._base.errors import AnimKitError, ArgumentError, LimitError, how_to_install

_ENGINE = Path(__file__).parent / "engine"
_STEPS_PER_LOOK = 500  # calls and turns of a loop, between looks at the clock
_MAX_DEPTH = 100  # of tables within tables
_MAX_NESTING = 16  # of calls from Python to Luau and back
_WATCH_FRAMES = 12  # of Python's stack, for the interrupt
_GARBAGE = 16 * 2**20  # bytes that earlier games may leave in a VM
_AS_IT_IS = frozenset({type(None), bool, int, float})
_NEWER_SYNTAX = {
    r"^\s*(export\s+)?const\s+\w": "const",
    r"\w\s*<<.*>>": "f<<T>>()",
    r"@\[": "@[attribute]",
}


class Tagged(NamedTuple):
    """A value that is not plain, such as an instance, as a kind and a plain value."""

    kind: str
    plain: Any


class Host(Protocol):
    def answer(self, name: str, arguments: list[Any]) -> Sequence[Any]: ...
    def tag(self, value: object) -> Tagged | None: ...
    def untag(self, tagged: Tagged) -> Any: ...


class Halted(Exception):
    """Luau was stopped where it stood, because of ``fault``, until ``Vm.recover``."""

    def __init__(self, fault: BaseException, traceback: str) -> None:
        self.fault, self.traceback = fault, traceback


class Failed(Exception):
    """An error that the engine itself did not catch."""


@functools.cache
def _pluau() -> Any:
    """The extension module alone, since the package around it does not parse on Python 3.11."""
    package = importlib.util.find_spec("pluau")
    if package is None:
        raise AnimKitError(f"running Luau needs the pluau package; {how_to_install('luau')}")
    spec = importlib.machinery.PathFinder.find_spec("_pluau", package.submodule_search_locations)
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


# Closing a VM prints a line to the process's stdout. So none is ever closed: each is read-only,
# and serves one game after another.
_idle: list[Any] = []


def _take_vm() -> Any:
    try:
        lua = _idle.pop()
    except IndexError:
        lua = _pluau().Lua()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(lua))  # not even at exit
        lua.load_chunk(_engine_module("seal")[1], "=[animkit]/seal", None, True)()
    lua.remove_interrupt()
    lua.set_memory_limit(0)
    lua.set_type_metatable(_pluau().LuaType.Vector, None)  # it leads to the whole of the last game
    if lua.used_memory() > _GARBAGE:
        _collect(lua)
    return lua


def collect_garbage() -> int:
    """Frees what closed games have left in their VMs, and returns the bytes still in use there."""
    for lua in _idle:
        lua.remove_interrupt()
        lua.set_type_metatable(_pluau().LuaType.Vector, None)
        _collect(lua)
    return sum(lua.used_memory() for lua in _idle)


def _collect(lua: Any) -> None:
    lua.globals().get("collectgarbage")("collect")


@functools.lru_cache(maxsize=4096)
def _compile(source: str, optimization: int) -> bytes:
    return bytes(_pluau().Compiler(optimization, 1, 0, 0).compile(source))


@functools.cache
def _engine_module(path: str) -> tuple[str, bytes]:
    # The file first: where case does not count, "Classes" also names the folder "classes".
    file = path if (_ENGINE / f"{path}.luau").is_file() else f"{path}/init"
    return file, _compile((_ENGINE / f"{file}.luau").read_text(encoding="utf-8"), 2)


def _syntax_error(error: Exception, source: str, name: str) -> str:
    found = re.search(r"(\d+): (.*)", str(error))
    if found is None:
        return f"{name}:1: {error}"
    line, message = int(found[1]), found[2]
    text = "".join(source.split("\n")[line - 1 : line])
    for pattern, syntax in _NEWER_SYNTAX.items():
        if re.search(pattern, text):
            message += f" ({syntax} is newer than this VM, which is Luau 0.686)"
    return f"{name}:{line}: {message}"


class _Watch:
    """Stops Luau that runs too long or holds too much, by making each of its steps yield.

    An exception in pluau's interrupt kills the process, and Ctrl-C raises one on entering any
    Python function. So the interrupt is ``next`` on an iterator, whose only Python code is a
    generator that is always resumed inside a ``try``.
    """

    def __init__(self, lua: Any, timeout: float, memory: int, inherited: int) -> None:
        self.fault: BaseException | None = None
        self.traceback = ""
        self.started: float | None = None
        self._lua, self._timeout, self._memory = lua, timeout, memory
        self._inherited = inherited
        self._steps: Iterator[Any] = iter(())
        batches = self._batches()
        next(batches)
        lua.set_interrupt(functools.partial(next, itertools.chain.from_iterable(batches)))
        lua.set_memory_limit(inherited + 2 * memory)  # for what one step allocates

    def halt(self, fault: BaseException) -> None:
        self.fault = self.fault or fault
        collections.deque(self._steps, maxlen=0)

    def _batches(self) -> Iterator[Iterator[Any]]:
        stop = (_pluau().VmState.Yield,)
        while True:
            try:
                yield iter(stop if self.fault else ())
                while True:
                    yield self._next_batch()
            except GeneratorExit:
                return
            except BaseException as fault:
                self.fault = self.fault or fault

    def _next_batch(self) -> Iterator[Any]:
        states = _pluau().VmState
        self.fault = self.fault or self._broken_limit()
        if self.fault is None:
            self._steps = itertools.repeat(states.Continue, _STEPS_PER_LOOK)
            return self._steps
        if self.traceback.count("\n") < 100:
            self._lua.set_memory_limit(0)
            self.traceback += self._lua.current_thread().traceback() + "\n"
        return iter((states.Yield,))

    def _broken_limit(self) -> LimitError | None:
        now = time.thread_time()
        if self.started is None:
            self.started = now
        if now - self.started > self._timeout:
            return LimitError(
                f"scripts ran for {self._timeout:g} s without waiting; is this loop endless?"
            )
        if self._lua.used_memory() - self._inherited > self._memory:
            return LimitError(f"scripts use more than {self._memory / 2**20:g} MB of memory")
        return None


class Vm:
    """The engine, running in a VM of its own. ``timeout`` is in seconds and ``memory`` in bytes."""

    def __init__(self, host: Host, timeout: float, memory: int) -> None:
        self._host = host
        self._lua = lua = _take_vm()
        self._release = weakref.finalize(self, _idle.append, lua)
        self._new_watch = functools.partial(_Watch, lua, timeout, memory, lua.used_memory())
        self._watch = self._new_watch()
        self.depth = 0
        self._entrances: dict[tuple[str, str], Any] = {}
        natives = [self._native(method) for method in (Vm._answer, Vm._load_engine, Vm._load)]
        boot = lua.load_chunk(_engine_module("boot")[1], "=[animkit]/boot", None, True)
        self._entrance, self._describe, self._revive, vectors = self._guarded(boot, *natives)
        lua.set_type_metatable(_pluau().LuaType.Vector, vectors)

    def close(self) -> None:
        self._entrance = self._describe = self._revive = None
        self._entrances.clear()
        self._release()

    def call(self, module: str, function: str, *arguments: object) -> list[Any]:
        """Calls a function of an engine module, by way of ``engine/boot.luau``."""
        results: list[Any] = self._guarded(self._enter, (module, function), arguments)
        return results

    def _enter(self, name: tuple[str, str], arguments: Sequence[object]) -> list[Any]:
        if (entrance := self._entrances.get(name)) is None:
            entrance = self._entrances[name] = self._entrance(*name)[0]
        return self._all_to_python(entrance(*self._all_to_luau(arguments)))

    def _guarded(self, function: Any, *arguments: object) -> Any:
        _reserve_stack(_WATCH_FRAMES)
        watch = self._watch
        if self.depth == 0:
            watch.started = None
        elif self.depth == _MAX_NESTING:
            raise LimitError(f"Luau and Python have called each other {_MAX_NESTING} deep")
        self.depth += 1
        try:
            result = function(*arguments)
        except RuntimeError as error:
            if watch.fault is None:
                raise Failed(str(error).partition("\n")[0]) from None
        finally:
            self.depth -= 1
        if watch.fault is None:
            return result
        if self.depth:
            raise watch.fault
        raise Halted(watch.fault, watch.traceback)

    def recover(self, module: str, function: str, *arguments: object) -> None:
        """As ``call``, free of the limits that have just stopped Luau, and then frees memory."""
        self._lua.remove_interrupt()
        self._lua.set_memory_limit(0)
        try:
            self._enter((module, function), arguments)
            _collect(self._lua)
        finally:
            self._watch = self._new_watch()

    # What Luau calls

    def _native(self, method: Callable[..., list[Any]]) -> Any:
        owner = weakref.ref(self)  # Python's collector cannot see a cycle through the VM

        def native(_: object, arguments: tuple[Any, ...]) -> list[Any]:
            vm = owner()
            assert vm is not None
            try:
                return method(vm, *arguments) if vm._watch.fault is None else []
            except AnimKitError as error:
                return [False, vm._to_luau(str(error), 0)]
            except BaseException as fault:  # `pcall` must not swallow it
                vm._watch.halt(fault)
                return []

        return self._lua.create_function(native)

    def _answer(self, *arguments: Any) -> list[Any]:
        name, *rest = self._all_to_python(arguments)
        return self._all_to_luau(self._host.answer(name, rest))

    def _load_engine(self, path: Any, environment: Any) -> list[Any]:
        file, code = _engine_module(_text(path))
        environment.set_safeenv(True)
        return [self._lua.load_chunk(code, f"=[animkit]/{file}", environment, True), file]

    def _load(self, source: Any, name: Any, environment: Any) -> list[Any]:
        text, name = _text(source).removeprefix("\ufeff"), _text(name)
        try:
            code = _compile(text, 1)
        except RuntimeError as error:
            return [False, _syntax_error(error, text, name)]
        return [self._lua.load_chunk(code, f"@{name}", environment, True)]

    # Values

    def _all_to_python(self, values: Sequence[Any]) -> list[Any]:
        seen: dict[int, Any] = {}
        converted = []
        for value in values:  # a comprehension is a call, which a frame would notice
            converted.append(value if type(value) in _AS_IT_IS else self._to_python(value, seen, 0))
        return converted

    def _to_python(self, value: Any, seen: dict[int, Any], depth: int) -> Any:
        kind, pluau = type(value), _pluau()
        if kind in _AS_IT_IS:
            return value
        if kind is pluau.String:
            return _text(value)
        is_bare = kind is pluau.Table and value.metatable() is None
        if not is_bare and (tagged := self._describe(value)):
            return self._host.untag(Tagged(*self._all_to_python(tagged)))
        if value.pointer in seen:
            return seen[value.pointer]
        if depth == _MAX_DEPTH:
            raise LimitError(f"a table is nested more than {_MAX_DEPTH} deep")
        count = sum(1 for _ in value)
        if all(type(key) is int and 0 < key <= count for key, _ in value):
            items = seen[value.pointer] = [None] * count
            for key, item in value:
                items[key - 1] = self._to_python(item, seen, depth + 1)
            return items
        fields = seen[value.pointer] = dict[Any, Any]()
        for key, item in value:
            if isinstance(name := self._to_python(key, seen, depth + 1), list | dict):
                raise ArgumentError("a table with tables for keys cannot cross to Python")
            fields[name] = self._to_python(item, seen, depth + 1)
        return fields

    def _all_to_luau(self, values: Sequence[object]) -> list[Any]:
        converted = []
        for value in values:
            converted.append(value if type(value) is bool else self._to_luau(value, 0))
        return converted

    def _to_luau(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is int:
            return float(value)
        if kind in _AS_IT_IS or (kind is str and value.isascii()):
            return value
        if isinstance(value, str | bytes):
            data = value if isinstance(value, bytes) else value.encode(errors="surrogateescape")
            return self._lua.create_string(data)
        if depth == _MAX_DEPTH:
            raise LimitError(f"a value is nested more than {_MAX_DEPTH} deep, or holds itself")
        if tagged := self._host.tag(value):
            plain = self._to_luau(tagged.plain, depth + 1)
            return plain if tagged.kind == "plain" else self._revive(tagged.kind, plain)[0]
        table = self._lua.create_table()
        for key, item in value.items() if isinstance(value, dict) else enumerate(value, 1):
            table.raw_set(self._to_luau(key, depth + 1), self._to_luau(item, depth + 1))
        return table


def _reserve_stack(frames: int) -> None:
    """Raises RecursionError here, and not in the interrupt, where it would be fatal."""
    if frames:
        _reserve_stack(frames - 1)


def _text(string: Any) -> str:
    return str(string.as_bytes(), errors="surrogateescape")

"""Calls between Python and the engine in both directions, and the objects that cross in them."""

import collections
import numbers
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError, DestroyedError, LimitError
from animkit.luau.records import ScriptError, Value, printable
from animkit.luau.references import Instance, Path, Reference
from animkit.luau.vm import Failed, Halted, Tagged, Vm
from animkit.runtime.gate import Faults, raise_first
from animkit.runtime.nodes import Node
from animkit.runtime.track import Track
from animkit.runtime.view import InWorld
from animkit.runtime.world import World

_MAX_FAULTS = 100
_SCRIPT_FRAME = re.compile(r"^\t(?!\[animkit\]|\[C\])(.+?):(\d+):", re.MULTILINE)


class Bridge:
    """``functions`` are what ``Host.call`` reaches. A tuple that one returns is several results."""

    def __init__(self, world: World, timeout: float, memory: int) -> None:
        self.world = world
        self.functions: dict[str, Callable[..., Any]] = {
            "fail": self._fail,
            "interrupt": self._interrupt,
            "news": self._next_news,
            "release": self.release,
            "apply": lambda id, *arguments: self.objects[id](*arguments),
        }
        self.look_for_news: Callable[[], None] = lambda: None
        self.why_closed = "the game is closed"
        self.stirred = False  # whether Luau has run since this was cleared
        self.objects: dict[int, Any] = {}
        self._ids: dict[int, int] = {}
        self._last_id = 0
        self._news: collections.deque[tuple[Any, ...]] = collections.deque()
        self._faults: Faults = []
        self._vm: Vm | None = Vm(self, timeout, memory)

    @property
    def closed(self) -> bool:
        return self._vm is None

    @property
    def in_call(self) -> bool:
        """Whether a script is running, further up."""
        return self._vm is not None and self._vm.depth > 0

    def close(self) -> None:
        vm, self._vm = self._vm, None
        if vm is not None and vm.depth == 0:  # otherwise it goes when the calls have returned
            vm.close()
        self.functions.clear()
        self.objects.clear()
        self._ids.clear()
        self._news.clear()

    # From Python

    def run(self, module: str, function: str, *arguments: object) -> Any:
        """Calls a function of an engine module, and then the threads that it deferred.

        Returns its result: None, a value, or a tuple of several. Raises what scripts raised.
        """
        with self.world._gate:
            results = self.enter(module, function, *arguments)
            self.raise_faults()
        return results[0] if len(results) == 1 else tuple(results) or None

    def raise_faults(self) -> None:
        """Raises what scripts have raised, unless one is still running. Hold the gate."""
        if self._faults and not self.in_call:
            faults, self._faults = self._faults, []
            if self._vm and any("not enough memory" in str(fault) for fault in faults):
                self._vm.recover("Scheduler", "recover", False, False)
            raise_first(faults)

    def enter(self, module: str, function: str, *arguments: object) -> list[Any]:
        """As ``run``, inside the gate, but leaves the errors of scripts for the next ``run``."""
        if (vm := self._vm) is None:
            raise DestroyedError(self.why_closed)
        self.look_for_news()
        self.stirred = True
        try:
            return vm.call(module, function, vm.depth == 0, bool(self._news), *arguments)
        except Halted as halted:
            fault = halted.fault
            if isinstance(fault, LimitError):
                place = _SCRIPT_FRAME.search(halted.traceback)
                fault = ScriptError(str(fault), *((place[1], int(place[2])) if place else ()))
        except Failed as failed:
            fault = ScriptError(re.sub(r"^runtime error: (\[animkit\]\S+ )?", "", str(failed)))
        if vm.depth == 0:
            self._faults = []
            vm.recover("Scheduler", "recover", False, False)
        raise fault

    def is_stirred(self) -> bool:
        """Whether Luau has run lately, or has news waiting."""
        self.look_for_news()
        return self.stirred or bool(self._news)

    def post(self, module: str, function: str, *arguments: object) -> None:
        """Queues such a call until Luau next has control. It is how handlers tell of events."""
        if self._vm is not None:
            self._news.append((module, function, *arguments))

    def locate(self) -> tuple[str, int] | None:
        """The file and line of the script that is calling Python, if one is."""
        if self._vm is None or self._vm.depth == 0:
            return None
        place = self._vm.call("Errors", "locate", False, False)
        return (place[0], place[1]) if place and place[0] else None

    # From Luau

    def answer(self, name: str, arguments: list[Any]) -> Sequence[Any]:
        if self._vm is None:
            raise DestroyedError(self.why_closed)
        result = self.functions[name](*arguments)
        results = result if type(result) is tuple else (result,)
        if name == "news":
            return ("done", *results)
        if self._vm is not None:
            self.look_for_news()
        return ("news" if self._news else "done", *results)

    def _next_news(self) -> tuple[Any, ...]:
        return self._news.popleft() if self._news else ()

    def _fail(self, message: str, file: str | None, line: int | None, traceback: str) -> None:
        if len(self._faults) < _MAX_FAULTS:
            self._faults.append(ScriptError(printable(message), file, line, traceback))

    def _interrupt(self) -> None:
        raise KeyboardInterrupt

    # Objects

    def hold(self, value: object) -> int:
        """The number by which Luau knows a Python object, until it is released."""
        if (known := self._ids.get(id(value))) is None:
            known = self._ids[id(value)] = self._last_id = self._last_id + 1
            self.objects[known] = value
        return known

    def release(self, handle: int) -> None:
        if handle in self.objects:
            del self._ids[id(self.objects.pop(handle))]

    def tag(self, value: object) -> Tagged | None:
        if isinstance(value, Value):
            return Tagged(value.type_name, list(value))
        if isinstance(value, list | tuple | dict):
            return None
        if isinstance(value, Node):
            self.world._node_id(value, "a node")
            return Tagged("node", self.hold(value))
        if isinstance(value, Instance | Reference):
            if value._bridge is not self:
                raise ArgumentError(f"{value!r} belongs to another game")
            return Tagged("reference", value._id)
        if isinstance(value, Path):
            return Tagged("path", value.path)
        if isinstance(value, np.ndarray | np.generic):
            return Tagged("plain", value.tolist())
        if isinstance(value, numbers.Real):
            return Tagged("plain", float(value))
        if isinstance(value, Mapping):
            return Tagged("plain", dict(value))
        if isinstance(value, Track):
            return Tagged("track", self.hold(value))
        if isinstance(value, InWorld):
            return Tagged("object", self.hold(value))
        if callable(value):
            return Tagged("function", self.hold(value))
        raise ArgumentError(f"a {type(value).__name__} cannot cross to Luau: {value!r:.100}")

    def untag(self, tagged: Tagged) -> Any:
        kind, plain = tagged
        if kind == "object":
            return self.objects.get(plain)
        if kind == "instance":
            return Instance(self, plain)
        if kind == "reference":
            return Reference(self, plain)
        return Value(kind, plain) if isinstance(plain, list) else plain

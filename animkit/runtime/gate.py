"""The one way into a C world: one thread at a time, with events delivered on the way out.

Python raises KeyboardInterrupt after a call, at the start of a function or at the end of a loop.
The order of statements here leaves none of those between taking something and the ``try`` that
gives it back.
"""

import contextlib
import functools
import operator
import threading
from collections.abc import Callable
from types import TracebackType
from typing import TYPE_CHECKING, Any, NamedTuple

from animkit._base.errors import DestroyedError, StateError
from animkit._base.native import error_for, ffi, lib

INTERRUPTS = (KeyboardInterrupt, SystemExit)
_events_waiting = lib.ak_world_events_waiting

Faults = list[BaseException]

_NOTHING_READ: dict[object, Any] = {}  # shared, so that a call need not make one; never written to


class Id(NamedTuple):
    bits: int


class Info:
    """A struct's fields by value. CFFI's view of a nested id would outlive the struct's memory."""

    __slots__ = ("_struct",)

    def __init__(self, struct: Any) -> None:
        self._struct = struct

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


@functools.cache
def _info_type(struct: str) -> tuple[type[Info], Any, int]:
    """An ``Info`` with a property for each field, the struct's pointer type, and its size."""

    def getter(name: str, is_id: bool) -> Callable[[Info], Any]:
        get = operator.attrgetter(f"_struct.{name}")
        return (lambda info: Id(get(info).bits)) if is_id else get

    fields = {
        name: property(getter(name, field.type.kind == "struct"))
        for name, field in ffi.typeof(struct).fields
    }
    info = type(struct, (Info,), {"__slots__": (), **fields})
    return info, ffi.typeof(f"{struct} *"), ffi.sizeof(struct)


class Gate:
    """Owns an ``ak_world *``. ``with gate as world`` locks and lends it, delivering nothing.

    Strings and definitions of the world stay readable until the outermost ``with`` ends, whatever
    a finalizer does to the world meanwhile. Code that runs inside one, such as an observer's hook,
    may use ``world``, which is None once closed and NULL while a pose hook runs.
    """

    deliver_events: Callable[[Faults], None]  # set by its world, before the first call

    def __init__(self, world: Any) -> None:
        self.world = world
        self._closed_world = None  # while a caller further up may still be reading it
        self.lock: Any = threading.RLock()  # CFFI releases the GIL during a call
        self.depth = 0  # how many calls into C are under way
        self._faults: Faults = []
        # None while C is changing the world.
        self._readings: dict[object, Any] | None = _NOTHING_READ
        self._has_hooks = False  # any pose hook, ever
        self._sealed_world = None  # while one runs
        self.hook_fault: BaseException | None = None  # the latest that no call has raised yet
        self.collection_due = False
        self.calls_to_sweep = 0  # below 0, `deliver_events` is called even if none waits

    def __enter__(self) -> Any:
        if self.collection_due:
            self.collect()
        lent = False
        try:
            with self.lock:
                world = self.world or self.open_world()
                lent = True
                self.lock.acquire()
            return world
        except BaseException:
            if lent:
                self.lock.release()
            raise

    if TYPE_CHECKING:

        def __exit__(self, *_: object) -> None: ...

    else:  # the lock's own, since a method of ours could be interrupted before its first line
        __exit__ = property(operator.attrgetter("lock.__exit__"))

    @property
    def closed(self) -> bool:
        return self.world is None

    @property
    def in_call(self) -> bool:
        """Whether the code that asks is a handler or a callback."""
        return self.depth > 0

    def call(self, function: Any, *arguments: object) -> None:
        """Calls a C function that returns a status, and raises what went wrong."""
        if self.collection_due:
            self.collect()
        faults: Faults = []
        with self.lock:
            world = self.world or self.open_world()
            outer_faults, depth = self._faults, self.depth
            readings = None if self._readings is None else _NOTHING_READ
            self._faults, self._readings, self.depth = faults, None, depth + 1
            try:
                status = function(world, *arguments)
                self._readings = readings
                if status and not faults:
                    faults.append(error_for(status, lib.ak_world_error(world)))
                if not depth:
                    self.calls_to_sweep -= 1
                    if _events_waiting(world) or self.calls_to_sweep < 0:
                        self.deliver_events(faults)
                    if self.hook_fault is not None:
                        faults.append(self.hook_fault)
                        self.hook_fault = None
            finally:
                self._faults, self._readings, self.depth = outer_faults, readings, depth
        if faults:
            raise_first(faults)

    def ask(self, function: Any, *arguments: object) -> Any:
        """Calls a C function that returns a value and may call an injected track."""
        answers = []
        self.call(lambda world: answers.append(function(world, *arguments)))
        return answers[0]

    def query(self, function: Any, *arguments: object) -> None:
        """As ``call``, for a C function that changes nothing and calls back only pose hooks."""
        with self.lock:
            world, earlier = self.world or self.open_world(), self.hook_fault
            if status := function(world, *arguments):
                raise error_for(status, lib.ak_world_error(world))
            if self.hook_fault is not earlier:
                self.raise_hook_fault()

    def read(self, function: Any, struct: str, *arguments: object) -> Any:
        """The struct that an ``ak_*_read`` function fills. Its strings need ``with gate``."""
        info, pointer, size = _info_type(struct)
        result = ffi.new(pointer)
        self.query(function, *arguments, result, size)
        return info(result)

    def listing(self, function: Any, item_type: str, *arguments: object) -> Any:
        """All that a C listing function has. Its strings need ``with gate``."""
        with self as world:
            return listed(function, item_type, world, *arguments)

    def remembered(self, key: object, read: Callable[[], Any]) -> Any:
        """What ``read`` returns, which is kept until the world next changes.

        Nothing is kept once there are pose hooks, whose results may change at any time.
        """
        with self:
            if (readings := self._readings) is None or self._has_hooks:
                return read()
            if readings is _NOTHING_READ:
                readings = self._readings = {}
            if key not in readings:
                readings[key] = read()
            return readings[key]

    def is_alive(self, function: Any, handle: object) -> bool:
        with self.lock:
            world = self.world or self._sealed_world
            return world is not None and bool(function(world, handle))

    def callback(self, c_type: Any, function: Callable[..., Any], on_failure: object) -> Any:
        """A C function pointer. What ``function`` raises is raised by the call that reached it."""
        return ffi.callback(c_type, function, error=on_failure, onerror=self._report)

    def hook_callback(self, c_type: Any, function: Callable[..., bool]) -> Any:
        """As ``callback``, for a pose hook, which reading reaches too."""
        self._has_hooks = True
        return ffi.callback(c_type, function, error=False, onerror=self._report_hook)

    def run_sealed(self, function: Callable[..., None], *arguments: object) -> bool:
        """Refuses calls meanwhile, since C is part way through a pose. Returns whether it ran."""
        if isinstance(self.hook_fault, INTERRUPTS):
            return False
        world = self.world
        try:
            self._sealed_world, self.world = world, ffi.NULL
            function(*arguments)
        finally:
            self.world, self._sealed_world = world, None
        return True

    def raise_hook_fault(self) -> None:
        fault, self.hook_fault = self.hook_fault, None
        if fault is not None:
            raise fault

    def close(self) -> None:
        def destroy_kits(world: Any) -> Any:
            status = lib.ak_world_destroy_kits(world)
            if not status:
                self.world, self._closed_world = None, world if is_lent else None
            return status

        is_lent = self.lock._is_owned()
        with self.lock:
            if not self.closed:
                self.call(destroy_kits)

    def open_world(self) -> Any:
        if self.world is None:
            raise DestroyedError("the world is closed")
        if not self.world:
            raise StateError("a pose hook cannot use its world; read what it needs beforehand")
        return self.world

    def collect(self) -> None:
        """Lets C free what it has kept for readers, unless one holds the lock."""
        if not self.lock._is_owned():
            with self.lock:
                self.collection_due = False
                lib.ak_world_collect(self.open_world())

    def _report(self, _: type, fault: BaseException, traceback: TracebackType | None) -> None:
        self._faults.append(fault.with_traceback(traceback))

    def _report_hook(self, _: type, fault: BaseException, traceback: TracebackType | None) -> None:
        self.hook_fault = fault.with_traceback(traceback)


def listed(function: Any, item_type: str, *arguments: object) -> Any:
    """As ``Gate.listing``, for whoever has been lent the world and passes it first."""
    count = function(*arguments, ffi.NULL, 0)
    while True:  # twice only if a finalizer changed the list
        items = ffi.new(f"{item_type}[]", count)
        if not count or (count := function(*arguments, items, count)) == len(items):
            return items


def raise_first(faults: Faults) -> None:
    """Ctrl-C comes first, wherever it is in the list."""
    if not faults:
        return
    first = next((fault for fault in faults if isinstance(fault, INTERRUPTS)), faults[0])
    for other in faults[:6]:
        if other is not first:
            first.add_note(f"also raised during this call: {other!r}")
    raise first


def finish(work: Callable[[], None]) -> None:
    """Does work that may be repeated and must not be left half done, though Ctrl-C comes."""
    try:
        work()
    except KeyboardInterrupt:
        with contextlib.suppress(Exception):
            work()
        raise

"""Lets observers follow every call that changes a world, whoever makes it."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from animkit._base.native import SECOND, lib
from animkit.runtime.observers import tell_all

if TYPE_CHECKING:
    from animkit.runtime.world import World

Method = TypeVar("Method", bound=Callable[..., Any])

_world_time = lib.ak_world_time


@dataclasses.dataclass(eq=False, slots=True)
class Call:
    """A method call or an assignment, with the arguments that were given, by name."""

    time: float
    subject: Any  # a World, its Assets, or a Kit, Rig, Track, Handle or Node
    method: str
    is_step: bool
    arguments: dict[str, Any]
    in_handler: bool
    depth: int = 0  # how many announced calls it is inside
    origin: tuple[str, int] | None = None  # the file and line of the script that made it
    result: Any = None  # these two are filled in when it returns
    error: BaseException | None = None


def journaled(name: str | None = None) -> Callable[[Method], Method]:
    """Announces a method of something that has a ``_world`` to that world's observers."""

    def decorate(method: Method) -> Method:
        parameters = list(inspect.signature(method).parameters)[1:]
        called = name or method.__name__
        is_step, count = called == "step", len(parameters)

        @functools.wraps(method)
        def announce(subject: Any, *args: Any, **kwargs: Any) -> Any:
            world: World = subject._world
            observers = world._observers
            if not observers.follow_calls or (gate := world._gate).world is None:
                return method(subject, *args, **kwargs)
            arguments: dict[str, Any] = {}
            for value in args[:count]:  # twice as fast as `zip`
                arguments[parameters[len(arguments)]] = value
            arguments |= kwargs
            if gate.collection_due:
                gate.collect()
            with gate.lock:
                time = _world_time(gate.world or gate.open_world()) / SECOND
                in_handler, depth = gate.depth > 0, observers.open_calls
                call = Call(time, subject, called, is_step, arguments, in_handler, depth)
                for locate in observers.locate:
                    call.origin = locate() or call.origin
                observers.open_calls += 1
                try:
                    for hook in observers.before_call:
                        hook(call)
                    call.result = method(subject, *args, **kwargs)
                except BaseException as error:
                    call.error = error
                    raise
                finally:
                    try:  # a call that a finalizer makes among the hooks is still inside this one
                        tell_all(observers.after_call, call)
                    finally:
                        observers.open_calls -= 1
                    if gate.hook_fault is not None and not in_handler:  # an observer read a pose
                        gate.raise_hook_fault()
            return call.result

        return cast(Method, announce)

    return decorate

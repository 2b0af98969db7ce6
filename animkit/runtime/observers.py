"""The one way to follow a world: hooks around its calls and steps, and for its events."""

import dataclasses
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from animkit.runtime.gate import Faults, raise_first

if TYPE_CHECKING:
    from animkit.runtime.journal import Call

Hooks = tuple[Callable[..., None], ...]

ALL_EVENTS = 2**64 - 1


@dataclasses.dataclass(frozen=True, eq=False, kw_only=True)
class Observer:
    """The hooks that someone wants called, in the order that a step reaches them.

    Handlers run inside the call that set them off, after its own work. So all that changes between
    two notices of calls is the doing of the call that the earlier one announced.
    """

    before_step: Callable[[int], None] | None = None  # its flicks; calls made here come before it
    before_call: Callable[["Call"], None] | None = None
    on_fades_stepped: Callable[[int, int], None] | None = None  # a kit's id, and `_step`'s flicks
    on_event: Callable[[Any], None] | None = None  # an `ak_event *`, before its handlers
    event_types: int = ALL_EVENTS  # that `on_event` needs, as bits; it may be given others too
    after_step: Callable[[], None] | None = None  # even if a handler raised
    after_restore: Callable[[int], None] | None = None  # the world's time, in flicks
    after_call: Callable[["Call"], None] | None = None  # even if it raised
    skips_steps: bool = False  # so they need not be announced as calls for its sake
    # Hears of a crowd's call as one text, in place of each rig's call, so that it stays fast.
    after_crowd_call: Callable[[str], None] | None = None
    on_close: Callable[[], None] | None = None
    # The file and line of the script that is making a call, if one is.
    locate: Callable[[], tuple[str, int] | None] | None = None

    @property
    def follows_calls(self) -> bool:
        return self.before_call is not None or self.after_call is not None


class Observers:
    """``world._observers``. It has each of Observer's hooks as a tuple, oldest observer first."""

    before_step: Hooks
    before_call: Hooks
    on_fades_stepped: Hooks
    on_event: Hooks
    after_step: Hooks
    after_restore: Hooks
    after_call: Hooks
    after_crowd_call: Hooks
    on_close: Hooks
    locate: tuple[Callable[[], tuple[str, int] | None], ...]
    event_types: int  # that any has needed, for as long as any follows events
    follow_calls: bool
    follow_step_calls: bool
    follow_each_rig: bool  # in a crowd's call
    follow_steps: bool  # in any way but by their events
    _all: list[Observer]

    def __init__(self) -> None:
        self.open_calls = self.event_types = 0
        self._set([])

    def add(self, observer: Observer) -> None:
        self._set([*self._all, observer])

    def remove(self, observer: Observer) -> None:
        """Doing it twice is harmless."""
        self._set([other for other in self._all if other is not observer])

    def __iter__(self) -> Iterator[Observer]:
        return iter(self._all)

    def _set(self, observers: list[Observer]) -> None:
        hooks = {
            field.name: tuple(filter(None, (getattr(each, field.name) for each in observers)))
            for field in dataclasses.fields(Observer)
            if field.default is None
        }
        event_types = self.event_types if hooks["on_event"] else 0
        for observer in observers:
            event_types |= observer.event_types if observer.on_event else 0
        of_calls = [observer for observer in observers if observer.follows_calls]
        of_steps = not all(observer.skips_steps for observer in of_calls)
        vars(self).update(  # at once, so that Ctrl-C cannot leave an observer half added
            hooks,
            _all=observers,
            event_types=event_types,
            follow_calls=bool(of_calls),
            follow_step_calls=of_steps,
            follow_steps=bool(of_steps or hooks["before_step"] or hooks["after_step"]),
            follow_each_rig=any(observer.after_crowd_call is None for observer in of_calls),
        )


def tell_all(hooks: Hooks, *arguments: object) -> None:
    """Calls each hook, whatever the others raise."""
    faults: Faults = []
    for hook in hooks:
        try:
            hook(*arguments)
        except BaseException as fault:
            faults.append(fault)
    if faults:
        raise_first(faults)

"""Drains a world's event queue into handlers, the bus, traces and the log."""

import logging
from typing import TYPE_CHECKING, Any, Protocol

from animkit._gate import Faults
from animkit._native import decode, lib
from animkit._view import View
from animkit.bus import Connection, Handler, notify
from animkit.errors import DestroyedError, LimitError
from animkit.nodes import Node

if TYPE_CHECKING:
    from animkit.world import World

# How many events handlers may cause in one call, for each event that the call itself left and
# besides. More means that they keep setting each other off.
CAUSED_PER_EVENT = 100
CAUSED_BESIDES = 100_000

logger = logging.getLogger("animkit")

_ALWAYS_READ: int = 1 << lib.AK_EVENT_WARNING
_ALL = 2**64 - 1
_ON_THE_BUS: int = sum(1 << kind for kind in range(64) if lib.ak_event_topic(kind))

# (event type, the id of a node or track) to the connections that wait for it.
Signals = dict[tuple[int, int], list[Connection]]


class Observer(Protocol):
    def _on_event(self, event: Any) -> None: ...
    def _on_step(self) -> None: ...


class Dispatcher:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._mask = _ALWAYS_READ  # C skips the events that nobody has asked for
        self._prune_at = 64
        self._failed_ids: list[str] = []
        self._destroyed: list[Node] = []
        self.signals: Signals = {}
        self.observers: list[Observer] = []

    def connect(
        self, owner: View, event_type: int, handler: Handler, name: str | None = None
    ) -> Connection:
        if not owner.alive:
            raise DestroyedError(f"cannot connect to {owner!r}")
        self._mask |= 1 << event_type
        if event_type == lib.AK_EVENT_ANCESTRY_CHANGED:
            self._mask |= 1 << lib.AK_EVENT_DESTROYING
        siblings = self.signals.setdefault((event_type, owner._bits), [])
        return Connection(handler, siblings, owner, name)

    def drain(self, faults: Faults) -> None:
        gate = self._world._gate
        allowed = None
        while not gate.closed:
            event = lib.ak_world_next_event(gate._world, self._wanted())
            if not event:
                break
            if allowed is None:
                allowed = CAUSED_BESIDES + CAUSED_PER_EVENT * self._world._counts().events
            allowed -= 1
            if allowed < 0:
                lib.ak_world_next_event(gate._world, 0)
                faults.append(
                    LimitError(
                        "handlers keep setting each other off, so the rest of "
                        "their events were dropped"
                    )
                )
                break
            self._deliver(event, faults)
        self._destroyed.clear()
        if len(self.signals) > self._prune_at:
            self._prune()

    def _wanted(self) -> int:
        if self.observers:
            return _ALL
        return self._mask | _ON_THE_BUS if self._world.bus._connections else self._mask

    def _prune(self) -> None:
        """Forgets the handlers of what was destroyed. Snapshots keep their own."""
        self.signals = {
            key: connections
            for key, connections in self.signals.items()
            if connections and connections[0].connected
        }
        self._prune_at = 2 * len(self.signals) + 64

    def _deliver(self, event: Any, faults: Faults) -> None:
        for observer in self.observers:
            observer._on_event(event)
        if event.topic:
            self._world.bus._deliver(decode(event.topic), self._payload(event), faults)
        elif event.type == lib.AK_EVENT_WARNING:
            logger.warning("%s", decode(event.value))
        else:
            self._signal(event, faults)

    def _signal(self, event: Any, faults: Faults) -> None:
        world = self._world
        if event.type == lib.AK_EVENT_DESTROYING:
            self._destroyed.append(Node._of_destroyed(world, event))
        connections = self.signals.get((event.type, event.track.bits or event.node.bits))
        if not connections:
            return
        if event.type == lib.AK_EVENT_TRACK_MARKER:
            name = decode(event.name)
            notify((c for c in connections if c._name == name), (decode(event.value),), faults)
        elif event.type == lib.AK_EVENT_ANCESTRY_CHANGED:
            notify(connections, (world._node(event.moved), world._node(event.parent)), faults)
        else:
            notify(connections, (), faults)

    def _payload(self, event: Any) -> tuple[object, ...]:
        match event.type:
            case lib.AK_EVENT_MARKER:
                model = self._world._node(event.node)
                return model, decode(event.animation), decode(event.name), decode(event.value)
            case lib.AK_EVENT_FINISHED:
                return self._world._node(event.node), decode(event.animation), None
            case lib.AK_EVENT_PRELOAD_STARTED:
                self._failed_ids = []
                return (event.total,)
            case lib.AK_EVENT_PRELOAD_PROGRESS:
                if not event.ok:
                    self._failed_ids.append(decode(event.value))
                return event.loaded, event.total, decode(event.value), event.ok
            case _:
                return event.loaded, event.total, self._failed_ids

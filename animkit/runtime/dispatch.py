"""Drains a world's event queue into handlers, the bus, traces and the log."""

from typing import TYPE_CHECKING, Any

from animkit._base.errors import DestroyedError, LimitError
from animkit._base.log import logger
from animkit._base.native import decode, lib
from animkit.runtime.bus import Connection, Connections, Handler, notify
from animkit.runtime.gate import Faults
from animkit.runtime.nodes import Node
from animkit.runtime.retention import Retained
from animkit.runtime.view import View

if TYPE_CHECKING:
    from animkit.runtime.world import World

# How many events handlers may be given in one call, for each event that the call itself left and
# besides. More means that they keep setting each other off.
CAUSED_PER_EVENT = 100
CAUSED_BESIDES = 100_000


_ALWAYS_READ: int = 1 << lib.AK_EVENT_WARNING
_ON_THE_BUS: int = sum(1 << kind for kind in range(64) if lib.ak_event_topic(kind))
_NAMES_A_NODE: int = 1 << lib.AK_EVENT_DESTROYING
_ON_THE_BUS |= _NAMES_A_NODE  # such as a model whose windows then close
_next_event = lib.ak_world_next_event

Signal = tuple[int, int]  # an event type, and the id of a node, track, tween or rig


class Dispatcher:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._mask = _ALWAYS_READ  # C skips the events that nobody has asked for
        self._failed_ids: list[str] = []
        self._signals: Retained[Signal, Connections] = world._retention.table(self._is_connected)
        self.mentioned: list[Node] = []  # by waiting events; only a view keeps a dead node's name

    def connect(
        self, owner: View, event_type: int, handler: Handler, name: str | None = None
    ) -> Connection:
        with self._world._gate:
            if not owner.alive:
                raise DestroyedError(f"cannot connect to {owner!r}")
            self._mask |= 1 << event_type
            if event_type == lib.AK_EVENT_ANCESTRY_CHANGED:
                self._mask |= 1 << lib.AK_EVENT_DESTROYING
            signal = event_type, owner._bits
            siblings = self._signals.get(signal, Connections())
            connection = Connection(handler, siblings, owner, name)
            self._signals.keep(signal, siblings, born=owner._bits)
            return connection

    def _is_connected(self, signal: Signal) -> bool:
        return any(connection.connected for connection in tuple(self._signals[signal]))

    def drain(self, faults: Faults) -> None:
        owner = self._world
        gate, observers, allowed = owner._gate, owner._observers, None
        while (world := gate.world) is not None:
            wanted = self._mask | _ON_THE_BUS if owner._bus._topics else self._mask
            if not (event := _next_event(world, wanted | observers.event_types)):
                break
            for hook in observers.on_event:
                hook(event)
            if not (wanted | _NAMES_A_NODE) >> event.type & 1:
                continue
            if allowed is None:
                allowed = CAUSED_BESIDES + CAUSED_PER_EVENT * lib.ak_world_events_waiting(world)
            allowed -= self._deliver(event, faults)
            if allowed < 0 and not gate.closed:
                _next_event(world, 0)
                faults.append(
                    LimitError(
                        "handlers keep setting each other off, so the rest of "
                        "their events were dropped"
                    )
                )
                break
        self.mentioned.clear()
        if gate.calls_to_sweep < 0 and gate.world is not None:
            owner._retention.sweep()

    def _deliver(self, event: Any, faults: Faults) -> bool:
        """Returns whether any handler was waiting for it."""
        if event.type in (lib.AK_EVENT_TWEEN_FINISHED, lib.AK_EVENT_STATE_CHANGED):
            topic, payload = decode(event.topic), self._payload(event)
            waiting = self._signals.get((event.type, event.tween.bits or event.rig.bits), ())
            heard = notify(list(waiting), () if event.tween.bits else payload, faults)
            return self._world.bus._deliver(topic, payload, faults) or heard
        if event.topic:
            return self._world.bus._deliver(decode(event.topic), self._payload(event), faults)
        if event.type == lib.AK_EVENT_WARNING:
            logger.warning("%s", decode(event.value))
            return False
        return self._signal(event, faults)

    def _signal(self, event: Any, faults: Faults) -> bool:
        world = self._world
        if event.type == lib.AK_EVENT_DESTROYING:
            self.mentioned.append(Node._of_destroyed(world, event))
        connections = self._signals.get((event.type, event.track.bits or event.node.bits))
        if not connections:
            return False
        name = None
        arguments: tuple[object, ...] = ()
        if event.type == lib.AK_EVENT_TRACK_MARKER:
            name, arguments = decode(event.name), (decode(event.value),)
        elif event.type == lib.AK_EVENT_TRACK_KEYFRAME:
            arguments = (decode(event.name),)
        elif event.type == lib.AK_EVENT_ANCESTRY_CHANGED:
            arguments = world._node(event.moved), world._node(event.parent)
        return notify([c for c in tuple(connections) if c._name == name], arguments, faults)

    def _payload(self, event: Any) -> tuple[object, ...]:
        match event.type:
            case lib.AK_EVENT_MARKER | lib.AK_EVENT_STATE_CHANGED:
                model = self._world._node(event.node)
                return model, decode(event.animation), decode(event.name), decode(event.value)
            case lib.AK_EVENT_WINDOW_OPENED | lib.AK_EVENT_WINDOW_CLOSED:
                return self._world._node(event.node), decode(event.animation), decode(event.name)
            case lib.AK_EVENT_FINISHED:
                state = decode(event.value) if event.value else None
                return self._world._node(event.node), decode(event.animation), state
            case lib.AK_EVENT_HANDLE_FADED:
                return self._world._node(event.node), decode(event.name), event.weight
            case lib.AK_EVENT_HANDLE_RELEASED | lib.AK_EVENT_TWEEN_FINISHED:
                return self._world._node(event.node), decode(event.name)
            case lib.AK_EVENT_PRELOAD_STARTED:
                self._failed_ids = []
                return (event.total,)
            case lib.AK_EVENT_PRELOAD_PROGRESS:
                if not event.ok:
                    self._failed_ids.append(decode(event.value))
                return event.loaded, event.total, decode(event.value), event.ok
            case _:
                return event.loaded, event.total, self._failed_ids

"""Takes a machine back to a snapshot, and checks that the same rules lead to the same state."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from animkit.runtime.contents import all_rigs, all_tracks
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.nodes import Node
from animkit.runtime.snapshot import Snapshot
from animkit.trace.graphs import read_graph, read_layers
from animkit.trace.properties import animated, read_values

if TYPE_CHECKING:
    from animkit.testing.machine import KitMachine


@dataclasses.dataclass
class _Saved:
    snapshot: Snapshot
    stock: Any
    own: Any
    seen: dict[str, object]
    rule_count: int
    event_count: int


class Timeline:
    """The rules that led to a machine's present, and the snapshots along the way."""

    def __init__(self, machine: "KitMachine") -> None:
        self._machine = machine
        self._saved: list[_Saved] = []
        self._events: list[tuple[object, ...]] = []
        self.rules: list[Callable[[], object] | None] = []  # None for one that cannot be repeated
        machine.world.bus.subscribe("*", self._on_event)

    def snapshot(self) -> None:
        machine = self._machine
        self._saved.append(
            _Saved(
                machine.world.snapshot(),
                machine._stock.copy(),
                machine.save_state(),
                self._seen(),
                len(self.rules),
                len(self._events),
            )
        )

    def restore(self, back: int, repeat: bool) -> None:
        """Goes to the newest snapshot, or ``back`` before it. ``repeat`` returns to the present."""
        if not self._saved:
            return
        del self._saved[max(len(self._saved) - back, 1) :]
        machine, saved, present = self._machine, self._saved[-1], self._seen()
        since = self.rules[saved.rule_count :]
        del self.rules[saved.rule_count :], self._events[saved.event_count :]

        machine.world.restore(saved.snapshot)
        machine._stock = saved.stock.copy()
        machine.load_state(saved.own)
        saved.own = machine.save_state()  # the machine may have kept what it was given
        self._expect(saved.seen, "a restore did not bring back the snapshot's {}")

        if repeat and None not in since:
            for rule in filter(None, since):
                rule()
            self.rules += since
            self._expect(
                present,
                "repeating the rules after a restore gave different {}; "
                "do save_state and load_state cover all of your own state?",
            )

    def _on_event(self, topic: str, *payload: object) -> None:
        # A restore replaces what was made since, so only plain values can be compared.
        plain = [part.name if isinstance(part, Node) else part for part in payload]
        kept = [part for part in plain if isinstance(part, str | int | float)]
        self._events.append((self._machine.world.time, topic, *kept))

    def _seen(self) -> dict[str, object]:
        world = self._machine.world
        models = [rig.model for rig in all_rigs(world)]
        with world._gate as c_world:
            sources, layers = animated(c_world), read_layers(world, c_world)
        sources += [(m._bits, None, name) for m in models for name in self._machine.properties]
        # Without ids, since what is made again after a restore has new ones.
        values = [(*source[1:], value) for source, value in read_values(world, sources).items()]
        return {
            "state": world.state_hash(),
            "events": self._events.copy(),
            "poses": [model.pose().tobytes() for model in models if model.skeleton is not None],
            "properties": values,
            "graphs": [read_graph(t) for t in all_tracks(world) if isinstance(t, GraphTrack)],
            "layer weights": list(layers.values()),
            "placements": [(*model.position, *model.rotation) for model in models],
        }

    def _expect(self, expected: dict[str, object], message: str) -> None:
        if differing := [what for what, seen in self._seen().items() if seen != expected[what]]:
            raise AssertionError(message.format(" and ".join(differing)))

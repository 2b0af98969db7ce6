"""A state graph that runs live, with the parameters that the animator sets."""

from animkit._base.errors import ArgumentError
from animkit._base.native import number
from animkit.assets.bundle import Bundle
from animkit.assets.graph import Graph
from animkit.inspector.curves import CurveTable, Json
from animkit.inspector.graphs import graph_outline
from animkit.runtime.graph_track import GraphTrack
from animkit.studio.stage import Player

_LONGEST_STEP = 1  # seconds; a tab that was hidden does not catch up


def pack_machine(graph: Graph) -> Json:
    """Its outline, with what each parameter's control needs."""
    reached: dict[str, list[float]] = {name: [0, value] for name, value in graph.params.items()}
    for transition in graph.transitions:
        for condition in transition.when:
            reached.setdefault(condition.param, []).append(2 * condition.value)
    for state in graph.states.values():
        for blend in state.motion.walk() if state.motion else ():
            for axis, name in enumerate(blend.params):
                reached.setdefault(name, []).extend(at[axis] for at in blend.positions)
    outline = graph_outline(graph)
    for name, each in zip([*graph.params, *graph.triggers], outline["parameters"], strict=True):
        values = reached.get(name, [0])
        each |= {"isTrigger": name in graph.triggers, "range": [min(values), max(1, *values)]}
    return outline


class Machine:
    """States and parameters go by their index in ``graph_outline``."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        self.name = name
        self._start(bundle)

    def _start(self, bundle: Bundle) -> None:
        self._bundle, self._graph = bundle, bundle.graphs[self.name]
        self.player = Player(self._graph, bundle.skeleton, bundle.sheet)
        assert isinstance(self.player.track, GraphTrack)
        self._track = self.player.track
        names = {id(clip): name for name, clip in bundle.clips.items()}
        self._names = {slot: names.get(id(clip), slot) for slot, clip in self._graph.clips.items()}

    def follow(self, bundle: Bundle) -> None:
        """Goes on in the same state, with the clips as they have been edited."""
        if bundle is not self._bundle:
            player, track = self.player, self._track
            self._start(bundle)
            for name in self._graph.params:
                self._track.set_parameter(name, track.get_parameter(name))
            self._track.jump(track.state, fade=0)
            self.run(0)
            player.world.close()

    def run(self, seconds: float) -> None:
        self.player.world.step(min(number(seconds, "seconds"), _LONGEST_STEP))

    def set_parameter(self, parameter: int, value: object) -> None:
        """A trigger is fired, whatever the value."""
        name = _nth([*self._graph.params, *self._graph.triggers], parameter, "parameter")
        if name in self._graph.triggers:
            self._track.trigger(name)
        else:
            self._track.set_parameter(name, value)

    def jump(self, state: int) -> None:
        self._track.jump(_nth(list(self._graph.states), state, "state"), restart=True)

    def frame(self, curves: CurveTable) -> Json:
        track, states = self._track, list(self._graph.states)
        weights, values, previous = track.state_weights, track.parameters, track.previous_state
        return {
            "name": self.name,
            "visit": {
                "state": states.index(track.state),
                "from": None if previous is None else states.index(previous),
                "transition": track.transition,
                "since": max(self.player.world.time - track.state_time, 0),
            },
            "stateTime": track.state_time,
            "weights": [curves.add([weights[s]]) if weights.get(s) else None for s in states],
            "values": [values[name] for name in (*self._graph.params, *self._graph.triggers)],
            "clips": [
                {"name": self._names.get(c.name, c.name), "time": c.time, "weight": c.weight}
                for c in track.clips
            ],
        }


def _nth(names: list[str], index: object, what: str) -> str:
    if type(index) is not int or not 0 <= index < len(names):
        raise ArgumentError(f"the graph has no {what} number {index!r:.100}")
    return names[index]

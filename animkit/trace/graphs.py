"""The part of a trace that follows graph tracks and layers."""

import contextlib
import dataclasses
from collections.abc import Collection, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from animkit._base.errors import UnknownNameError
from animkit._base.native import decode, ffi, known, lib, seconds
from animkit.assets.graph import Graph
from animkit.runtime.gate import listed
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.nodes import Model
from animkit.trace.curves import Key

if TYPE_CHECKING:
    from animkit.runtime.world import World

_Sample = TypeVar("_Sample")


class GraphSample(NamedTuple):
    """A graph track at one moment. Most fields are its attributes of the same names."""

    state: str
    previous_state: str | None
    entered: bool  # since the sample before, by a transition or a jump
    transition: int | None  # the one just taken
    state_weights: dict[str, float]  # those above 0
    time: float
    state_time: float
    normalized_time: float
    finished: bool
    paused: bool
    parameters: dict[str, float | bool]
    smoothed: Mapping[str, float] = MappingProxyType({})


@dataclasses.dataclass(frozen=True)
class GraphTrace:
    """What ``trace.graph`` returns. A sample is None, and a curve NaN, while it is not loaded."""

    graph: Graph  # the latest, if the track was loaded anew with another
    samples: list[GraphSample | None]

    @property
    def states(self) -> list[str | None]:
        """The current state's name at each sample."""
        return [sample and sample.state for sample in self.samples]

    @property
    def time(self) -> NDArray[np.float64]:
        """The track's ``time`` at each sample, in seconds."""
        return np.array([sample and sample.time for sample in self.samples], np.float64)

    def state_weight(self, state: str) -> NDArray[np.float64]:
        """A state's share of the graph's pose at each sample, from 0 to 1."""
        known("state", state, self.graph.states)
        return np.array([s and s.state_weights.get(state, 0) for s in self.samples], np.float64)

    def parameter(self, name: str) -> NDArray[np.float64]:
        """With a bool or a trigger as 0 or 1."""
        known("parameter", name, [*self.graph.params, *self.graph.triggers])
        return np.array([s and s.parameters.get(name) for s in self.samples], np.float64)

    def smoothed(self, name: str) -> NDArray[np.float64]:
        """What blend trees read of a parameter that has smoothing."""
        known("smoothed parameter", name, self.graph.smoothing)
        return np.array([s and s.smoothed.get(name) for s in self.samples], np.float64)

    @property
    def shown_states(self) -> list[str]:
        """Those that had weight at some time, in the graph's order."""
        shown = {state for sample in self.samples if sample for state in sample.state_weights}
        return [state for state in self.graph.states if state in shown]


def read_graph(track: GraphTrack, entered: bool = False) -> GraphSample:
    info = track._graph_info()
    names = list(track.world._held[info.graph].states)
    weights = track._gate.listing(lib.ak_track_state_weights, "double", track._id)
    return GraphSample(
        names[info.state],
        None if info.previous_state < 0 else names[info.previous_state],
        entered,
        info.transition if entered and info.transition >= 0 else None,
        {state: weight for state, weight in zip(names, weights, strict=True) if weight},
        info.time,
        seconds(info.elapsed),
        info.normalized_time,
        info.finished,
        info.paused,
        track.parameters,
        smoothed=track.smoothed,
    )


def read_layers(world: "World", c_world: Any) -> dict[tuple[Model, str], float]:
    weights = {}
    for kit in tuple(world._kits.values()):
        if not lib.ak_kit_layers(c_world, kit._id, ffi.NULL, 0):
            continue
        layers = listed(lib.ak_kit_layers, "ak_layer_def *", c_world, kit._id)
        rigs = kit.rigs
        for layer in [decode(definition.name) for definition in layers]:
            for rig in rigs:
                with contextlib.suppress(UnknownNameError):  # its mask does not fit this model
                    weights[rig.model, layer] = rig.layer_weight(layer)
    return weights


class GraphCurves:
    def __init__(self) -> None:
        self.graphs: dict[Key, Graph] = {}
        self.samples: list[dict[Key, GraphSample]] = []
        self.entered: set[Key] = set()  # since the last sample

    def add(self, tracks: Mapping[Key, GraphTrack]) -> None:
        sample = {}
        for key, track in tracks.items():
            self.graphs[key], sample[key] = track.graph, read_graph(track, key in self.entered)
        self.samples.append(sample)
        self.entered.clear()

    def forget(self, index: int) -> None:
        """Drops one of the last two samples. The one that takes its place keeps its news."""
        news = {key: sample for key, sample in self.samples.pop(index).items() if sample.entered}
        if index == -1:
            self.entered = set(news)
            return
        last = self.samples[-1]
        for key, sample in news.items():
            if key in last and not last[key].entered and last[key].state == sample.state:
                last[key] = last[key]._replace(entered=True, transition=sample.transition)


def picked(samples: Sequence[Mapping[Key, _Sample]], keys: Collection[Key]) -> list[_Sample | None]:
    """Of whichever of the models that had one label was there."""
    return [next((sample[key] for key in keys if key in sample), None) for sample in samples]

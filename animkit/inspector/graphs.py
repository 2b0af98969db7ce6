"""What the page shows of a graph track."""

import bisect
from collections.abc import Iterator

import numpy as np

from animkit._base.printable import printable
from animkit.assets.graph import Graph
from animkit.assets.graph.parts import State, Transition, condition_text
from animkit.inspector.curves import CurveTable, Json
from animkit.trace import Trace
from animkit.trace.graphs import GraphTrace

_NONE = -1


def graph_outline(graph: Graph) -> Json:
    """What does not change as it plays. Triggers are the last of the parameters."""
    index = {name: index for index, name in enumerate(graph.states)}
    flags = [(name, isinstance(value, bool)) for name, value in graph.params.items()]
    flags += [(name, True) for name in graph.triggers]
    return {
        "initial": index[graph.initial],
        "states": [
            {"name": printable(name), "motion": printable(_motion(state))}
            for name, state in graph.states.items()
        ],
        "transitions": [
            {
                "sources": transition.sources and [index[name] for name in transition.sources],
                "to": index[transition.to],
                "condition": printable(_condition(transition)),
            }
            for transition in graph.transitions
        ],
        "parameters": [{"name": printable(name), "isFlag": is_flag} for name, is_flag in flags],
    }


def pack_graph(trace: Trace, model: str, track: str, curves: CurveTable) -> Json:
    run = trace.graph(model, track)
    graph, shown = run.graph, run.shown_states
    index = {name: index for index, name in enumerate(graph.states)}
    changes = [
        event.time
        for event in trace.events
        if (event.topic, event.model, event.track) == ("Anim.StateChanged", model, track)
    ]
    outline = graph_outline(graph)
    for name, state in zip(graph.states, outline["states"], strict=True):
        state["weights"] = curves.add(run.state_weight(name)) if name in shown else None
    for name, each in zip([*graph.params, *graph.triggers], outline["parameters"], strict=True):
        each["values"] = curves.add(run.parameter(name), 0 if each["isFlag"] else 3)
        each["smoothed"] = curves.add(run.smoothed(name)) if graph.smoothing.get(name) else None
    return outline | {
        "name": printable(track),
        "arrivals": curves.add(list(_arrivals(run, trace.times.tolist(), changes, index))),
        "stateTime": curves.add(np.array([s and s.state_time for s in run.samples], np.float64)),
    }


def _arrivals(
    run: GraphTrace, times: list[float], changes: list[float], index: dict[str, int]
) -> Iterator[tuple[int, int, int, float]]:
    """At each sample: the state, the one before, the transition between them, and its time."""
    nowhere = arrival = _NONE, _NONE, _NONE, 0.0
    for previous, time, sample in zip([times[0], *times], times, run.samples, strict=False):
        if sample is None or sample.state not in index:
            arrival = nowhere
        elif sample.entered or index[sample.state] != arrival[0]:
            before = index.get(sample.previous_state or "", _NONE) if sample.entered else _NONE
            transition = _NONE if sample.transition is None else sample.transition
            # A step's transition is taken as it begins, so one at `time` is the next sample's.
            earlier = bisect.bisect_left(changes, time) if sample.entered else 0
            since = changes[earlier - 1] if earlier and changes[earlier - 1] >= previous else time
            arrival = index[sample.state], before, transition, since
        yield arrival


def _motion(state: State) -> str:
    clips = [blend.clip for blend in state.motion.walk() if blend.clip] if state.motion else []
    return f"Plays {', '.join(dict.fromkeys(clips)) or 'nothing'}."


def _condition(transition: Transition) -> str:
    time = "" if transition.fade is None else f" for {transition.fade:g} s"
    if transition.blend == "inertial":
        return f"{condition_text(transition)}, inertial{time}"
    return condition_text(transition) + (time and f", fading{time}")

"""What the page shows of a graph track."""

from collections.abc import Iterator

import numpy as np

from animkit.graph.parts import State, Transition
from animkit.inspector.curves import CurveTable, Json
from animkit.printable import printable
from animkit.scenario.fields import spell
from animkit.trace import Trace
from animkit.trace.graphs import GraphTrace

_SIGNS = {"eq": "=", "ne": "≠", "lt": "<", "lte": "≤", "gt": ">", "gte": "≥"}
_NONE = -1


def pack_graph(trace: Trace, model: str, track: str, curves: CurveTable) -> Json:
    run = trace.graph(model, track)
    graph, shown = run.graph, run.shown_states
    index = {name: index for index, name in enumerate(graph.states)}
    flags = {name: isinstance(value, bool) for name, value in graph.params.items()}
    flags |= dict.fromkeys(graph.triggers, True)
    return {
        "name": printable(track),
        "initial": index[graph.initial],
        "states": [
            {
                "name": printable(name),
                "motion": printable(_motion(state)),
                "weights": curves.add(run.state_weight(name)) if name in shown else None,
            }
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
        "parameters": [
            {"name": printable(name), "isFlag": is_flag, "values": curves.add(run.parameter(name))}
            for name, is_flag in flags.items()
        ],
        "arrivals": curves.add(list(_arrivals(run, trace.times.tolist(), index))),
        "stateTime": curves.add(np.array([s and s.state_time for s in run.samples], np.float64)),
    }


def _arrivals(
    run: GraphTrace, times: list[float], index: dict[str, int]
) -> Iterator[tuple[int, int, int, float]]:
    """At each sample: the state, the one before, the transition between them, and its time."""
    nowhere = arrival = _NONE, _NONE, _NONE, 0.0
    for time, sample in zip(times, run.samples, strict=True):
        if sample is None or sample.state not in index:
            arrival = nowhere
        elif sample.entered or index[sample.state] != arrival[0]:
            before = index.get(sample.previous_state or "", _NONE)
            transition = _NONE if sample.transition is None else sample.transition
            arrival = index[sample.state], before, transition, time
        yield arrival


def _motion(state: State) -> str:
    clips = [blend.clip for blend in state.motion.walk() if blend.clip] if state.motion else []
    return f"Plays {', '.join(clips) or 'nothing'}."


def _condition(transition: Transition) -> str:
    parts = [f"trigger {transition.trigger}"] if transition.trigger else []
    parts += [f"{c.param} {_SIGNS[c.comparison]} {spell(c.value)}" for c in transition.when]
    parts += [
        f"{field} {value:g}"
        for field in ("exit_time", "elapsed")
        if (value := getattr(transition, field)) is not None
    ]
    fade = "" if transition.fade is None else f", fading for {transition.fade:g} s"
    return (" and ".join(parts) or "always") + fade

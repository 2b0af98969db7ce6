"""Golden traces: a run's curves and events in a file, which later runs must match."""

import dataclasses
import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from animkit.errors import ArgumentError, FormatError
from animkit.formats.files import StrPath, write_file
from animkit.formats.text import read_text
from animkit.printable import printable
from animkit.testing.assertions import assert_curve, describe_event
from animkit.trace import Event, Trace
from animkit.trace.properties import components

__tracebackhide__ = True

FORMAT = 2  # 1 has no properties, graphs or layers

_UPDATE = "run pytest with --animkit-update, or pass update=True"

Curves = dict[tuple[str, ...], list[float]]  # by kind, model and name


def assert_golden(
    trace: Trace, path: StrPath, *, update: bool = False, tolerance: float = 1e-6
) -> None:
    """The trace matches the file. With ``update``, the file is written instead."""
    if not isinstance(trace, Trace):
        raise ArgumentError(f"trace must be what world.record() returned, got {trace!r:.100}")
    path = Path(path)
    if update:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, _to_text(trace).encode())
        return
    if not path.exists():
        raise AssertionError(f"there is no golden trace {path}; to write it, {_UPDATE}")
    version, times, curves, events = _read(path)
    try:
        _compare_events(_events_of(trace), events, tolerance)
        assert_curve(trace.times, trace.times, times, tolerance=tolerance, name="the time axis")
        _compare_curves(trace, _curves_of(trace, version), curves, tolerance)
    except AssertionError as difference:
        raise AssertionError(
            f"the trace differs from {path}: {difference}\nIf that is right, {_UPDATE}."
        ) from None


def _curves_of(trace: Trace, version: int = FORMAT) -> Curves:
    kinds = {
        "weight": (trace.weight, trace.tracks),
        "ik_weight": (trace.ik_weight, trace.handles),
        "ik_enabled": (trace.ik_enabled, trace.handles),
        "ik_error": (trace.ik_error, trace.handles),
    }
    curves: Curves = {
        (kind, *subject): read(*subject).tolist()
        for kind, (read, subjects) in kinds.items()
        for subject in subjects
    }
    for key in trace.properties if version >= 2 else ():
        kind = "property" if key.joint is None else "joint_property"
        for name, curve in components(key, trace.property(*key)).items():
            curves[kind, key.model, name] = curve.tolist()
    return curves | _graph_curves(trace) if version >= 2 else curves


def _graph_curves(trace: Trace) -> Curves:
    """Which state is current is in the events."""
    curves = {("layer_weight", *layer): trace.layer_weight(*layer) for layer in trace.layers}
    for model, track in trace.graphs:
        run = trace.graph(model, track)
        curves["graph_time", model, track] = run.time
        for state in run.shown_states:
            curves["state_weight", model, f"{track}.{state}"] = run.state_weight(state)
        for name in (*run.graph.params, *run.graph.triggers):
            curves["parameter", model, f"{track}.{name}"] = run.parameter(name)
    return {key: curve.tolist() for key, curve in curves.items()}


def _events_of(trace: Trace) -> list[Event]:
    """A warning's words may improve between releases, so only that it happened is kept."""
    return [
        dataclasses.replace(event, value=None) if event.topic == "Warning" else event
        for event in trace.events
    ]


def _compare_events(actual: list[Event], golden: list[Event], tolerance: float) -> None:
    for ours, theirs in zip(actual, golden, strict=False):
        on_time = abs(ours.time - theirs.time) <= tolerance
        if not on_time or dataclasses.replace(ours, time=theirs.time) != theirs:
            raise AssertionError(f"got {describe_event(ours)} in place of {describe_event(theirs)}")
    if len(actual) > len(golden):
        raise AssertionError(f"{describe_event(actual[len(golden)])} is new")
    if len(actual) < len(golden):
        raise AssertionError(f"{describe_event(golden[len(actual)])} did not happen")


def _compare_curves(trace: Trace, actual: Curves, golden: Curves, tolerance: float) -> None:
    for key in golden | actual:
        name = printable("the {} of {}'s {}".format(*key))
        if key not in actual or key not in golden:
            raise AssertionError(f"{name} is {'new' if key in actual else 'gone'}")
        assert_curve(trace.times, actual[key], golden[key], tolerance=tolerance, name=name)


def _to_text(trace: Trace) -> str:
    """JSON with a line for each event and curve, so that a diff shows which one changed."""

    def line(value: object) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    def block(rows: list[Any]) -> str:
        return "[" + ",".join(f"\n    {line(row)}" for row in rows) + "\n  ]"

    def numbers(values: list[float]) -> list[float | None]:
        return [round(value, 12) if math.isfinite(value) else None for value in values]

    events = [
        {field: value for field, value in dataclasses.asdict(event).items() if value is not None}
        for event in _events_of(trace)
    ]
    curves = [
        {"kind": kind, "model": model, "name": name, "values": numbers(values)}
        for (kind, model, name), values in _curves_of(trace).items()
    ]
    return (
        f'{{\n  "format": {FORMAT},\n  "times": {line(numbers(trace.times.tolist()))},\n'
        f'  "events": {block(events)},\n  "curves": {block(curves)}\n}}\n'
    )


def _read(path: Path) -> tuple[int, list[float], Curves, list[Event]]:
    try:
        document = json.loads(read_text(path))
        if document["format"] not in range(1, FORMAT + 1):
            raise FormatError(
                f"{path} has format {document['format']!r}, and this animkit reads up to {FORMAT}"
            )
        curves: Curves = {
            (str(curve["kind"]), str(curve["model"]), str(curve["name"])): _numbers(curve["values"])
            for curve in document["curves"]
        }
        events = [Event(**{**event, "time": float(event["time"])}) for event in document["events"]]
        return document["format"], _numbers(document["times"]), curves, events
    except json.JSONDecodeError as error:
        raise FormatError(f"{path}:{error.lineno}:{error.colno}: {error.msg}") from None
    except KeyError as error:
        raise FormatError(f"{path} is not a golden trace: it lacks {error}") from None
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise FormatError(f"{path} is not a golden trace: {error}") from None


def _numbers(values: list[float | None]) -> list[float]:
    return [np.nan if value is None else float(value) for value in values]

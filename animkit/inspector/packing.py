"""Turns a trace into the page's data, and thins it until it fits."""

import json
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from animkit._base.printable import printable
from animkit.inspector.bodies import BodyTable
from animkit.inspector.curves import CurveTable, Json, decimals_for
from animkit.inspector.entries import entries_of, within
from animkit.inspector.graphs import pack_graph
from animkit.inspector.parts import pack_parts
from animkit.inspector.skeletons import pack_skeleton, pack_target
from animkit.inspector.sprites import pack_sprite
from animkit.inspector.tracks import pack_windows, track_details
from animkit.trace import Trace
from animkit.trace.calls import Failure
from animkit.trace.properties import components
from animkit.trace.windows import Window

MAX_BYTES = 9_500_000  # of data, which leaves the page under 10 MB
MAX_NUMBERS = 20_000_000  # that the browser holds, at 4 bytes each
MAX_MODELS = 32
MAX_WINDOWS = 20_000  # openings, at some 40 bytes each
_LOG_SHARE = 0.4  # of the bytes
_KEPT_FAILURES = 20
_KEPT_AROUND = range(-10, 6)  # the samples around a failure that thinning spares


def pack(trace: Trace, title: str, more_failures: Sequence[Failure]) -> tuple[str, str, str]:
    """The run, its curves and its bodies, each as JSON that is safe inside a script element."""
    notices, curves, bodies = trace.notices + trace._scenery.notices, CurveTable(), BodyTable()
    every_entry = entries_of(trace, more_failures)
    failures = [entry for entry in every_entry if entry["kind"] == "fail"]
    entries = within(every_entry, int(MAX_BYTES * _LOG_SHARE))
    if len(entries) < len(every_entry):
        which = "nearest to the first failure" if failures else "from the start"
        notices.append(f"The log has {len(entries):,} of {len(every_entry):,} lines, {which}.")

    names = list(dict.fromkeys([*trace.models, *(key.model for key in trace.properties)]))
    if len(names) > MAX_MODELS:
        notices.append(f"{MAX_MODELS} of {len(names):,} models are shown.")
        failing = {failure["model"] for failure in failures}
        names = sorted(names, key=lambda name: printable(name) not in failing)[:MAX_MODELS]
    windows = [window for window in trace.windows if window.model in names]
    if len(windows) > MAX_WINDOWS:
        notices.append(f"The first {MAX_WINDOWS:,} of {len(windows):,} windows are drawn.")
        del windows[MAX_WINDOWS:]
    run = {
        "title": printable(title),
        "failed": len(failures),
        "met": sum(entry["kind"] == "ok" for entry in every_entry),
        "entries": entries,
        "models": [_model(trace, name, windows, curves, bodies) for name in names],
        "parts": pack_parts(trace, curves, bodies),
    }

    times = trace.times
    failing_samples = np.searchsorted(times, [f["time"] for f in failures[:_KEPT_FAILURES]])
    room = max(MAX_BYTES - len(as_json(run)), MAX_BYTES // 10)
    stride = math.ceil(curves.width * len(times) / MAX_NUMBERS) or 1
    while True:
        packed = as_json(curves.pack(times, _kept(len(times), stride, failing_samples)))
        if len(packed) <= room or stride >= len(times):
            break
        stride = math.ceil(stride * len(packed) / room)
    if stride > 1:
        spared = ", and those around failures" if failures else ""
        notices.append(f"This trace is thinned to fit: it shows 1 sample in {stride}{spared}.")
    return as_json(run | {"notices": notices + bodies.notices}), packed, as_json(bodies.pack())


def _kept(count: int, stride: int, failing: NDArray[np.intp]) -> NDArray[np.intp]:
    spared = np.add.outer(failing, _KEPT_AROUND).ravel()
    return np.unique(np.r_[0:count:stride, count - 1, spared].clip(0, count - 1)).astype(np.intp)


def as_json(data: Json) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", r"\u003c")


def _model(
    trace: Trace, model: str, windows: list[Window], curves: CurveTable, bodies: BodyTable
) -> Json:
    has_body = model in trace.models  # any node may have properties
    targets = [pack_target(trace, model, name, curves) for name in _of(model, trace.handles)]
    return {
        "name": printable(model),
        "lanes": list(_lanes(trace, model, curves)),
        "windows": pack_windows(windows, model),
        "graphs": [pack_graph(trace, model, track, curves) for track in _of(model, trace.graphs)],
        "skeleton": pack_skeleton(trace, model, curves, bodies) if has_body else None,
        "sprite": pack_sprite(trace, model, curves, bodies) if has_body else None,
        "targets": list(filter(None, targets)),
    }


def _lanes(trace: Trace, model: str, curves: CurveTable) -> Iterator[Json]:
    def lane(kind: str, name: str, values: NDArray[np.float64], decimals: int = 3) -> Json:
        return {"kind": kind, "name": printable(name), "values": curves.add(values, decimals)}

    for name in _of(model, trace.tracks):
        details = list(track_details(trace, model, name, curves))
        yield lane("track", name, trace.weight(model, name)) | {"details": details}
    for name in _of(model, trace.layers):
        yield lane("layer", name, trace.layer_weight(model, name))
    for name in _of(model, trace.handles):
        enabled = curves.add(trace.ik_enabled(model, name), 0)
        yield lane("ik", name, trace.ik_weight(model, name)) | {"enabled": enabled, "stepped": True}
    for key in trace.properties:
        if key.model == model:
            curve = trace.property(*key)
            numbers = curve[np.isfinite(curve)]
            is_whole = bool((numbers == np.rint(numbers)).all())
            decimals = 0 if is_whole else decimals_for(np.abs(numbers).max())
            for name, values in components(key, curve).items():
                yield lane("prop", name, values, decimals) | {"stepped": is_whole}


def _of(model: str, pairs: list[tuple[str, str]]) -> list[str]:
    return [name for owner, name in pairs if owner == model]

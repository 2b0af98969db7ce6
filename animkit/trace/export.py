"""A trace as CSV and as a NumPy archive."""

import csv
import dataclasses
import io
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from animkit.trace.events import Event
from animkit.trace.table import table_of

if TYPE_CHECKING:
    from animkit.trace.trace import Trace

NPZ_FORMAT = 1

_EVENT_FIELDS = [field.name for field in dataclasses.fields(Event)]
_FORMULA_STARTS = ("=", "+", "-", "@")


def curves_csv(trace: "Trace") -> bytes:
    table = table_of(trace)
    rows = np.column_stack([trace.times, *table.values()]).tolist()
    return _csv([["time", *map("/".join, table)], *rows])


def events_csv(trace: "Trace") -> bytes:
    return _csv([_EVENT_FIELDS, *map(dataclasses.astuple, trace.events)])


def _csv(rows: Iterable[Sequence[Any]]) -> bytes:
    """Text is always quoted, since some spreadsheets split at semicolons."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_FORMULA_STARTS) else value
    return None if value is None or math.isnan(value) else value


def npz(trace: "Trace") -> bytes:
    table = table_of(trace)
    arrays: dict[str, Any] = {
        "format": NPZ_FORMAT,
        "times": trace.times,
        "columns": _records(list(table), ["kind", "model", "name"]),
        "curves": np.reshape([*table.values()], (len(table), len(trace.times))).T,
        "events": _records(trace.events, _EVENT_FIELDS),
        "calls": _records(trace.calls, ["time", "model", "text"]),
        "failures": _records(trace.failures, ["time", "model", "message"]),
        "notices": np.array(trace.notices, str),
        "models": np.array(trace.models, str),
    }
    posed = trace._posed_models()
    for index, model in enumerate(trace.models):
        if model in posed:
            arrays[f"joints_{index}"] = np.array(posed[model].names, str)
            arrays[f"parents_{index}"] = posed[model].parents
            arrays[f"poses_{index}"] = trace.poses(model)
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    return archive.getvalue()


def _records(items: Sequence[object], fields: list[str]) -> NDArray[Any]:
    """A structured array, which needs no pickle. None becomes ""."""
    columns = [
        np.array([getattr(item, field) for item in items], np.float64)
        if field == "time"
        else np.array([getattr(item, field) or "" for item in items], str)
        for field in fields
    ]
    dtype = [(field, column.dtype) for field, column in zip(fields, columns, strict=True)]
    return np.rec.fromarrays(columns, dtype)

"""The lines of the page's log: calls, events, checks and failures."""

import json
import re
from collections.abc import Iterator, Sequence

from animkit._base.printable import printable
from animkit.inspector.curves import Json
from animkit.scenario.invariants import InvariantResult
from animkit.scenario.results import CheckResult, Entry, ScenarioTrace
from animkit.scenario.wording import describe
from animkit.trace import Event, Trace
from animkit.trace.calls import Failure

_TEXT_LENGTH = 600
_JUST_AFTER = 1e-8  # seconds
_ROUNDED_KINDS = ("call", "ok")  # a failure may lie in the last digit, and prints are users' text
_QUOTE_OR_NUMBER = re.compile(
    r""""(?:[^"\\]|\\.)*"|(?<!\w)'(?:[^'\\]|\\.)*'|(?<![\w.])(\d+\.\d{4,}(?:e-\d+)?)(?![\w.])"""
)


def entries_of(trace: Trace, more_failures: Sequence[Failure]) -> list[Json]:
    """In order of time."""
    states = {key: trace.graph(*key).states for key in trace.graphs}
    samples = {time: index for index, time in enumerate(trace.times.tolist())}

    def placed(entry: Entry) -> Json:
        """A transition at the start of a step goes with the next sample, the first to show it."""
        made = _described(entry)
        if isinstance(entry, Event) and made["kind"] == "state" and entry.time in samples:
            shown = states.get((entry.model or "", entry.track or ""))
            if shown and shown[samples[entry.time]] != entry.value:
                made["time"] += _JUST_AFTER
        return made

    if isinstance(trace, ScenarioTrace):
        entries = list(map(placed, trace.timeline))
    else:
        entries = [_entry(call.time, "call", call.model, call.text) for call in trace.calls]
        entries += map(placed, trace.events)
    entries += [_entry(f.time, "fail", f.model, f.message) for f in more_failures]
    return sorted(entries, key=lambda entry: entry["time"])


def within(entries: list[Json], size: int) -> list[Json]:
    """Those that fit in that many bytes: failures first, then what is nearest to the first."""
    start = next((entry["time"] for entry in entries if entry["kind"] == "fail"), 0)

    def rank(index: int) -> tuple[bool, float]:
        return entries[index]["kind"] != "fail", abs(entries[index]["time"] - start)

    def fitting(room: int) -> Iterator[int]:
        for index in sorted(range(len(entries)), key=rank):
            room -= len(json.dumps(entries[index]))
            if room < 0:
                return
            yield index

    return [entries[index] for index in sorted(fitting(size))]


def _described(entry: Entry) -> Json:
    kind, text = describe(entry)
    made = _entry(entry.time, kind.lower(), entry.model, text)
    joint = None
    if isinstance(entry, InvariantResult):
        joint = entry.error.joint
    elif isinstance(entry, CheckResult):
        joint = entry.expectation.subject.get("joint")
    elif isinstance(entry, Event) and entry.topic.startswith("Anim.Window"):
        made["isWindow"] = True
    elif isinstance(entry, Event) and kind == "marker":
        made["label"] = printable(entry.name or "", _TEXT_LENGTH)
    return made if joint is None else made | {"joint": printable(joint)}


def _entry(time: float, kind: str, model: str | None, text: str) -> Json:
    model = model and printable(model)
    if kind in _ROUNDED_KINDS:
        text = _QUOTE_OR_NUMBER.sub(
            lambda found: _rounded(found[1]) if found[1] else found[0], text
        )
    return {"time": time, "kind": kind, "model": model, "text": printable(text, _TEXT_LENGTH)}


def _rounded(digits: str) -> str:
    """To three decimals, or to three digits where that is more."""
    value = float(digits)
    return f"{value:.3g}" if value < 0.1 else f"{value:.3f}".rstrip("0").rstrip(".")

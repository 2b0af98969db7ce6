"""A broken invariant, and the call to blame."""

import dataclasses
import json
from typing import Any, NamedTuple

from animkit._native import seconds
from animkit.ik import Handle
from animkit.journal import Call
from animkit.nodes import Model, Node

_UNNAMED_ARGUMENTS = {"name", "key", "property", "value", "id", "model", "dt", "snapshot", "target"}


class Cause(NamedTuple):
    text: str
    time: float


@dataclasses.dataclass(eq=False)
class InvariantError(AssertionError):
    """``invariant`` is a field of ``Invariants``, and ``call`` is spelled as Python.

    ``track`` names a track or a handle. What does not apply, or is not known, is None.
    """

    invariant: str
    time: float
    problem: str
    model: str | None = None
    joint: str | None = None
    track: str | None = None
    call: str | None = None
    call_time: float | None = None

    @property
    def explanation(self) -> str:
        blame = f"; caused by {self.call} at {self.call_time:g} s" if self.call else ""
        return self.problem + blame

    def __str__(self) -> str:
        return f"{self.invariant} at {self.time:g} s: {self.explanation}"

    def __reduce__(self) -> tuple[Any, ...]:
        return InvariantError, dataclasses.astuple(self)


def broken(
    invariant: str, flicks: int, problem: str, cause: Cause | None, **where: str | None
) -> InvariantError:
    call, call_time = cause or (None, None)
    model, joint, track = (where.get(key) for key in ("model", "joint", "track"))
    return InvariantError(invariant, seconds(flicks), problem, model, joint, track, call, call_time)


def cause_of(call: Call) -> Cause:
    return Cause(_spell(call), call.time)


def is_step(call: Call) -> bool:
    return call.method == "step"


def _spell(call: Call) -> str:
    if is_step(call):
        return f"world.step({seconds(call.arguments['flicks']):g})"
    target = f"{_variable(call.subject)}.{call.method}"
    if isinstance(getattr(type(call.subject), call.method, None), property):
        return f"{target} = {_literal(*call.arguments.values())}"
    arguments = (
        _literal(value) if name in _UNNAMED_ARGUMENTS else f"{name}={_literal(value)}"
        for name, value in call.arguments.items()
    )
    return f"{target}({', '.join(arguments)})"


def _variable(subject: object) -> str:
    if isinstance(subject, Handle):
        return "handle"
    if isinstance(subject, Node):
        if subject.name.isidentifier():
            return subject.name
        return "model" if isinstance(subject, Model) else "node"
    return type(subject).__name__.lower()


def _literal(value: object) -> str:
    if isinstance(value, str):
        return json.dumps(value[:100], ensure_ascii=False)
    return _variable(value) if isinstance(value, Node) else f"{value!r:.100}"

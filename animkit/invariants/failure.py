"""A broken invariant, and the call to blame."""

import dataclasses
from typing import Any, Literal, NamedTuple

from animkit._base.native import seconds
from animkit.runtime.call_text import spell_call, spell_origin
from animkit.runtime.journal import Call
from animkit.runtime.nodes import Node

Invariant = Literal[
    "no_bind_pose_leak",
    "no_ungrouped_leak",
    "max_tracks",
    "max_joint_speed",
    "max_foot_slide",
    "markers_once",
    "nothing_stuck",
    "finite_poses",
    # Of scripts
    "no_script_errors",
    "no_parked_threads",
    "no_stale_tracks",
    "no_track_piles",
    "always_animated",
]


class Cause(NamedTuple):
    """A call spelled as Python, and its time in seconds."""

    text: str
    time: float


@dataclasses.dataclass(eq=False)
class InvariantError(AssertionError):
    """A broken invariant, and the call to blame.

    ``invariant`` is a field of ``Invariants`` or a check of a game's scripts, and ``call`` is
    spelled as Python. ``time`` and ``call_time`` are seconds on the world's clock. ``track`` names
    a track or a handle. ``cure`` says what to change. What does not apply, or is unknown, is None.
    """

    invariant: Invariant
    time: float
    problem: str
    model: str | None = None
    joint: str | None = None
    track: str | None = None
    call: str | None = None
    call_time: float | None = None
    cure: str | None = None
    _model_id = 0  # by which a trace tells namesakes apart

    @property
    def explanation(self) -> str:
        """The problem, the call to blame and the cure, as one line."""
        blame = f"; caused by {self.call} at {self.call_time:g} s" if self.call else ""
        return self.problem + blame + (f"; to cure it, {self.cure}" if self.cure else "")

    def __str__(self) -> str:
        return f"{self.invariant} at {self.time:g} s: {self.explanation}"

    def __reduce__(self) -> tuple[Any, ...]:
        return InvariantError, dataclasses.astuple(self)


def broken(
    invariant: Invariant,
    flicks: int,
    problem: str,
    cause: Cause | None,
    model: Node | None = None,
    joint: str | None = None,
    track: str | None = None,
    *,
    cure: str | None = None,
) -> InvariantError:
    call, call_time = cause or (None, None)
    name = None if model is None else model.name
    error = InvariantError(
        invariant, seconds(flicks), problem, name, joint, track, call, call_time, cure
    )
    error._model_id = 0 if model is None else model._bits
    return error


def cause_of(call: Call) -> Cause:
    text = spell_call(call)
    return Cause(text + spell_origin(call) if call.origin else text, call.time)

"""The part of a trace that notes the calls that were made, and what went wrong."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple, Protocol

from animkit._base.errors import AnimKitError
from animkit.runtime import journal
from animkit.runtime.call_text import spell_call, spell_origin
from animkit.runtime.ik import Handle
from animkit.runtime.nodes import Model, Node
from animkit.runtime.track import Track
from animkit.trace.labels import Labels

MAX_CALLS = 100_000


class Call(Protocol):
    """An item of ``trace.calls``. ``model`` is None for a call that is on no one model."""

    @property
    def time(self) -> float:
        """When it was made, in seconds of the world's clock."""

    @property
    def model(self) -> str | None:
        """The label of the model that it was on."""

    @property
    def text(self) -> str:
        """The call with its arguments, to be read."""


class NotedCall(NamedTuple):
    time: float
    model: str | None
    text: str


@dataclasses.dataclass(frozen=True)
class Failure:
    """An item of ``trace.failures``. ``place`` is a file and line."""

    time: float
    model: str | None
    message: str
    place: str

    def __str__(self) -> str:
        on_model = f" on {self.model}" if self.model else ""
        return f"{self.place}: at {self.time:g} s{on_model}: {self.message}"


@dataclasses.dataclass
class _Note:
    time: float
    text: str
    model: int = 0  # labelled only when read, since a clone is often renamed straight away
    name: str | None = None


class CallLog:
    """Every call but the steps, which ``times`` already tells of."""

    def __init__(self, labels: Labels, clock: Callable[[], float]) -> None:
        self._labels = labels
        self._clock: Callable[[], float] | None = clock
        self._notes: list[_Note] = []
        self._open: dict[journal.Call, _Note] = {}
        self._is_full = False

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_clock": None, "_open": {}}

    @property
    def calls(self) -> list[NotedCall]:
        labels = self._labels.models
        return [NotedCall(n.time, labels.get(n.model, n.name), n.text) for n in self._notes]

    @property
    def notices(self) -> list[str]:
        return [f"Only the first {MAX_CALLS:,} calls are listed."] if self._is_full else []

    def forget_after(self, time: float) -> None:
        while self._notes and self._notes[-1].time > time:
            self._notes.pop()

    def before_call(self, call: journal.Call) -> None:
        if not call.is_step and (note := self._add(call_text(call))):
            self._open[call] = note
            _attribute(note, call.arguments.get("model", call.subject))

    def after_call(self, call: journal.Call) -> None:
        if (note := self._open.pop(call, None)) is None:
            return
        if call.method == "restore" and self._clock and note.time > self._clock():
            self._add(note.text)  # it rolled back its own note
        elif call.error is not None:
            note.text += f" raised {type(call.error).__name__}: {call.error}"
        elif isinstance(call.result, Model):
            _attribute(note, call.result)

    def after_crowd_call(self, text: str) -> None:
        self._add(text)

    def _add(self, text: str) -> _Note | None:
        if len(self._notes) == MAX_CALLS or self._clock is None:
            self._is_full = True
            return None
        self._notes.append(_Note(self._clock(), text))
        return self._notes[-1]


def call_text(call: journal.Call) -> str:
    """With the name of its track or handle, which a list of calls has no other place for."""
    text = spell_call(call) + spell_origin(call)
    if isinstance(call.subject, Track | Handle) and call.subject.alive:
        variable, _, rest = text.partition(".")
        return f'{variable}("{call.subject.name}").{rest}'
    return text


def _attribute(note: _Note, subject: object) -> None:
    try:
        node = subject if isinstance(subject, Node) else getattr(subject, "model", None)
    except AnimKitError:  # it is destroyed
        return
    while isinstance(node, Node) and not isinstance(node, Model):
        node = node.parent
    if isinstance(node, Model):
        note.model, note.name = node._bits, node.name

"""What running a scenario adds to a trace: its calls, and how its expectations turned out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from animkit._base.errors import AnimKitError
from animkit.invariants import InvariantError
from animkit.runtime.observers import Observer
from animkit.runtime.world import World
from animkit.scenario.fields import spell
from animkit.scenario.invariants import InvariantResult
from animkit.scenario.lines import KeyPath
from animkit.scenario.model import Call, Expectation, Scenario
from animkit.trace import Event, Trace
from animkit.trace.calls import Failure


@dataclass
class CallResult:
    """A call that was made, and how it ended."""

    time: float
    """In seconds, on the scenario's clock."""
    call: Call
    """As it is written."""
    queued: bool = False
    """Whether it waits for the Workspace or for an Animator."""
    error: AnimKitError | None = None
    """What it raised, if anything."""
    error_expected: bool = False
    """Whether an expectation asked for that error."""
    model: str | None = None
    """As the trace labels it, if there is one."""

    @property
    def passed(self) -> bool:
        """Whether it raised what it should, and nothing else."""
        if self.call.raises is not None:
            return self.raised(self.call.raises)
        return self.error is None or self.error_expected

    @property
    def text(self) -> str:
        """The call and its outcome, on one line."""
        return str(self)

    def raised(self, text: str) -> bool:
        """Whether it raised an error with that text in its class name or message."""
        return self.error is not None and text in f"{type(self.error).__name__}: {self.error}"

    def __str__(self) -> str:
        words = [self.call.name.removeprefix("rig.").removeprefix("handle.")]
        for key, value in self.call.arguments.items():
            if key == "name" and "track" in self.call.arguments:
                words.append(value)
            elif key in ("name", "track", "part", "child"):
                words.insert(1, value)
            elif key != "model":
                words.append(f"{key}={spell(value)}")
        if self.queued:
            words.append("(queued)")
        if self.error:
            words.append(f"raised {type(self.error).__name__}: {self.error}")
        if self.call.raises is not None and not self.passed:
            words.append(f"(expected to raise {spell(self.call.raises)})")
        return " ".join(words)


@dataclass(frozen=True)
class CheckResult:
    """How an expectation turned out."""

    time: float
    """In seconds, on the scenario's clock."""
    expectation: Expectation
    """As it is written."""
    claim: str
    """What was expected, in words such as "Walk weight = 0.5"."""
    actual: Any
    """What was found. None when there was nothing to look at, which ``reason`` explains."""
    passed: bool
    """Whether the claim held."""
    reason: str = ""
    """Why it failed, where ``actual`` does not say."""
    model: str | None = None
    """As the trace labels it, if there is one."""

    def __str__(self) -> str:
        if self.passed:
            return self.claim
        return f"expected {self.claim}, {self.reason or f'got {spell(self.actual)}'}"


@dataclass(frozen=True)
class ScriptLine:
    """What a line of a game's script did: a "call" on the world, a "print" or a "warning"."""

    time: float
    """In seconds."""
    kind: str
    """Which of the three."""
    text: str
    """Ending with the script and the line."""
    model: str | None = None
    """As the trace labels it, if there is one."""


Entry = CallResult | CheckResult | InvariantResult | ScriptLine | Event


class ScenarioTrace(Trace):
    """The trace of a scenario. ``timeline`` has its calls, events and checks as they happened."""

    def __init__(self, world: World, scenario: Scenario) -> None:
        self.scenario = scenario
        """The scenario that was run."""
        self.timeline: list[Entry] = []
        self.stand_in_clips: list[str] = []  # a sentence for each id that a game had no clip for
        self._handler: Callable[[Event], None] | None = None  # makes the calls that wait for events
        self._now = 0  # on the scenario's clock
        self._rolled_back = 0  # how far the world's clock is behind that
        super().__init__(world)

    def stop(self) -> None:
        """Ends the recording, and with it the calls that wait for events."""
        super().stop()
        self._handler = None

    def _hooks(self) -> Observer:
        """The runner notes its calls, in the scenario's own words, and `_step` takes no time."""
        return Observer(
            on_event=self._on_event, after_step=self._on_step, after_restore=self._on_restore
        )

    def _on_restore(self, time: int) -> None:
        """Forgets nothing, since the scenario's clock goes on."""
        self._rolled_back = self._now - time
        self._properties.follow_as_at(None)
        self._labels.release()

    def _clock(self, world_time: int) -> int:
        return world_time + self._rolled_back

    def _on_step(self) -> None:
        super()._on_step()
        if self._times[-2:] == self._times[-1:] * 2:
            self._forget(-2)

    def _record(self, event: Event) -> None:
        super()._record(event)
        self.timeline.append(event)
        if self._handler:
            self._handler(event)

    @property
    def calls(self) -> list[CallResult]:
        """The calls that were made, in order."""
        return [entry for entry in self.timeline if isinstance(entry, CallResult)]

    @property
    def checks(self) -> list[CheckResult]:
        """Every expectation that was checked, in order, whether it passed or not."""
        return [entry for entry in self.timeline if isinstance(entry, CheckResult)]

    @property
    def broken_invariants(self) -> list[InvariantError]:
        """In the order that they broke."""
        return [entry.error for entry in self.timeline if isinstance(entry, InvariantResult)]

    @property
    def failures(self) -> list[Failure]:
        """Each unmet expectation, broken invariant and call that raised unexpectedly."""
        failures = []
        for entry in self.timeline:
            if not isinstance(entry, Event | ScriptLine) and not entry.passed:
                place = self.scenario.source.place(_where(entry), with_key=False)
                failures.append(Failure(entry.time, entry.model, str(entry), place))
        return failures


def _where(entry: CallResult | CheckResult | InvariantResult) -> KeyPath:
    if isinstance(entry, InvariantResult):
        return "invariants", entry.error.invariant
    return (entry.call if isinstance(entry, CallResult) else entry.expectation).where


class ExpectationError(AnimKitError, AssertionError):
    """A scenario ran to its end and did not do what it expects. ``trace`` is the whole run."""

    def __init__(self, trace: ScenarioTrace) -> None:
        super().__init__(trace)
        self.trace = trace
        """The whole run."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.trace.failures))

"""Fades and tweens that never arrive, and queues that never run."""

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animkit._base.native import lib, seconds
from animkit.invariants import cures
from animkit.invariants.failure import Cause, InvariantError, broken
from animkit.invariants.frame import Change, TrackState
from animkit.invariants.orphans import leftovers
from animkit.runtime.contents import all_rigs
from animkit.runtime.ik import Handle
from animkit.runtime.nodes import Node
from animkit.runtime.track import Track
from animkit.runtime.tween import Tween

if TYPE_CHECKING:
    from animkit.runtime.world import World

_FEWEST_RESTARTS = 3  # ordinary play restarts a fade once or twice


class PendingFade(NamedTuple):
    """A run of fades toward one goal, none of which has arrived."""

    goal: float | None  # None for a release or a tween
    due: int
    restarted: int
    restarts: int = 0

    def restart(self, now: int) -> "PendingFade":
        """Restarts at one instant count as one."""
        return self._replace(restarted=now, restarts=self.restarts + (self.restarted != now))

    def lateness(self, now: int, stuck_after: float) -> str | None:
        """Says how late it is, or None if it is not stuck."""
        late = seconds(now - self.due)
        if self.restarts < _FEWEST_RESTARTS or late <= stuck_after:
            return None
        return f"is {late:.3g} s late, because it was started again {self.restarts} times"


class PendingTween(NamedTuple):
    """A run of tweens toward one target, each of which replaced the one before."""

    latest: Tween
    target: object
    fade: PendingFade


class Stuck:
    def __init__(self, stuck_after: float) -> None:
        self.stuck_after = stuck_after
        self.pending: dict[int, PendingFade] = {}  # by the id of a track or handle
        self.tweens: dict[tuple[Node, str], PendingTween] = {}
        self.reported: set[str] = set()

    def forget(self, fading: Collection[object]) -> None:
        """The next fade of each track, handle or (node, property) counts as its first."""
        self.tweens = {what: run for what, run in self.tweens.items() if what not in fading}
        ids = {who._bits for who in fading if isinstance(who, Track | Handle)}
        self.pending = {bits: fade for bits, fade in self.pending.items() if bits not in ids}

    def check_fades(
        self, change: Change, cause: Cause, asked: list[TrackState]
    ) -> list[InvariantError]:
        """``asked`` are the tracks that the call started or stopped."""
        call, after = change.call, change.after
        goals: dict[int, float | None] = {}
        begun: list[tuple[Track | Handle, int]] = []  # by this call, with the time that each is due
        for state in after.awake:
            if state.weight != state.target:
                goals[state.bits] = state.target
                if state in asked:
                    begun.append((state.loaded.track, state.fade_end))
        for handle, held in after.handles.items() if after.handles else ():
            if held.releasing or (held.fading and held.weight != held.target):
                goals[handle._bits] = None if held.releasing else held.target
                if call.subject is handle and call.method != "set_target" and not call.error:
                    begun.append((handle, after.time + held.fade_left))
        earlier, self.pending = self.pending, {}
        for bits in earlier:
            if bits in goals and goals[bits] == earlier[bits].goal:
                self.pending[bits] = earlier[bits]

        found: list[InvariantError] = []
        for who, due in begun:
            if (fade := self.pending.get(who._bits)) is None:
                self.pending[who._bits] = PendingFade(goals[who._bits], due, after.time)
            elif fade.restarted != after.time:
                found += self._restart(who, fade.restart(after.time), cause)
        return found

    def _restart(
        self, who: Track | Handle, fade: PendingFade, cause: Cause
    ) -> Iterator[InvariantError]:
        self.pending[who._bits], now = fade, fade.restarted
        if lateness := fade.lateness(now, self.stuck_after):
            del self.pending[who._bits]
            what = "release" if fade.goal is None else f"fade to {fade.goal:g}"
            problem = f'the {what} of {who.model.name}\'s "{who.name}" {lateness}'
            cure = cures.RESTARTED_FADE
            yield broken("nothing_stuck", now, problem, cause, who.model, track=who.name, cure=cure)

    def check_tweens(self, change: Change, cause: Cause) -> Iterator[InvariantError]:
        """A tween that is merely running ends by itself or with its node, so it is never stuck."""
        call, now = change.call, change.after.time
        earlier = self.tweens
        self.tweens = {what: run for what, run in earlier.items() if run.latest.alive}
        if not (isinstance(call.result, Tween) and call.result.alive):
            return
        node, name = call.subject, call.arguments["property"]
        target, run = np.asarray(call.arguments["target"]).tolist(), earlier.get((node, name))
        if run is None or run.target != target:
            with node._gate as c_world:
                due = now + lib.ak_tween_time_left(c_world, call.result._id)
            fade = PendingFade(None, due, now)
        else:
            fade = run.fade.restart(now)
        if lateness := fade.lateness(now, self.stuck_after):
            problem = f'the tween of {node.name}\'s "{name}" {lateness}'
            yield broken("nothing_stuck", now, problem, cause, node, cure=cures.RESTARTED_FADE)
        else:
            self.tweens[node, name] = PendingTween(call.result, target, fade)

    def check_leftovers(
        self, world: "World", time: int, cause: Cause | None
    ) -> Iterator[InvariantError]:
        found: dict[str, dict[str, Any]] = {
            f"{what} is left": {"cure": cures.LEFT_BEHIND} for what in leftovers(world)
        }
        for rig in all_rigs(world):
            if rig.queued and rig.model.in_workspace and rig.animator is not None:
                model, track = rig.model.name, rig.queued[0].name
                problem = f'{model}\'s "{track}" is still queued, though it could load'
                found[problem] = {"model": rig.model, "track": track, "cure": cures.QUEUED}
        for problem, where in found.items():
            if problem not in self.reported:
                yield broken("nothing_stuck", time, problem, cause, **where)
        self.reported = set(found)

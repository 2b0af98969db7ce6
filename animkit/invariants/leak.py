"""The rest pose showing through a group, or through tracks without one, that had covered it."""

from collections.abc import Iterable

from animkit.invariants import cures
from animkit.invariants.fades import FadeCauses, weight_at, weight_curve
from animkit.invariants.failure import Cause, Invariant, InvariantError, broken
from animkit.invariants.frame import Change, Frame, Group, Loaded, TrackState
from animkit.invariants.motions import PROPERTIES
from animkit.runtime.contents import descendants
from animkit.runtime.nodes import Animator, Model

_FULL = 1 - 1e-4

Weights = dict[Loaded, float]
Holders = dict[Group, str]  # the name that is playing
Suspects = Iterable[tuple[Loaded, Cause | None]]


class Leaks:
    """Sets of channels are bit masks, as ``Loaded.keyed`` is."""

    invariant: Invariant = "no_bind_pose_leak"
    cure = cures.LEAK

    def __init__(self) -> None:
        self.claimed: dict[Group, int] = {}  # the channels that a group has had at full weight
        self.lowered: dict[Loaded, Cause | None] = {}  # since the last step, the latest last
        # What was last judged, if it covered every claim. Judging that again would change nothing.
        self.settled: tuple[Weights, Holders] | None = None

    def begin(self, frame: Frame) -> None:
        """Claims what each group covers now, or covered when one of its running fades began."""
        groups: dict[Group, list[TrackState]] = {}
        for state in frame.tracks:
            if group := self._group_of(state.loaded):
                groups.setdefault(group, []).append(state)
            if state.weight < state.source and state.fade_end > frame.time:
                self.lowered[state.loaded] = None
        holders = _holders(frame)
        for group, states in groups.items():
            full = 0
            for time in {frame.time, *(s.fade_start for s in states if s.fade_end > frame.time)}:
                known = (s for s in states if s.fade_start <= time)
                full |= _covered((s.loaded.keyed, weight_at(weight_curve(s), time)) for s in known)
            weights = {state.loaded: state.weight for state in states}
            self._claim(group, full, weights, holders)

    def follow_call(self, change: Change, cause: Cause) -> None:
        after = change.after
        fallen = [old for old, new in after.changed if old and new.weight < old.weight]
        if after.gone:
            now = _weights(after)
            fallen = [old for old in change.before.awake if now.get(old.loaded, 0) < old.weight]
        for old in fallen:
            self.lowered.pop(old.loaded, None)
            self.lowered[old.loaded] = cause
        for _, state in after.changed:
            if state.holds_group and (group := self._group_of(state.loaded)):
                claimed = self.claimed.get(group, 0)
                if claimed & ~state.loaded.keyed:
                    self.claimed[group], self.settled = claimed & state.loaded.keyed, None

    def check_now(self, frame: Frame) -> list[InvariantError]:
        """Judges the weights that a game would draw, not those between the calls of one frame."""
        return self._judge_frame(frame, _weights(frame), _holders(frame))

    def _judge_frame(
        self, frame: Frame, weights: Weights, holders: Holders
    ) -> list[InvariantError]:
        found = []
        if (weights, holders) != self.settled:
            found = self._judge(frame.time, weights, frame, holders, reversed(self.lowered.items()))
        self.lowered.clear()
        return found

    def check_step(self, change: Change, causes: FadeCauses) -> list[InvariantError]:
        """Weights are linear between the ends of fades, so the lowest point is at one of those."""
        before, after = change.before, change.after
        previous, final, holders = _weights(before), _weights(after), _holders(after)
        found = self._judge_frame(before, previous, holders)
        curves, times = {}, [after.time]
        for state in before.awake:
            if before.time < state.fade_end < after.time or 0 <= state.fade_out_start < after.time:
                curves = {s.loaded: weight_curve(s) for s in before.awake}
                corners = {t for curve in curves.values() for t, _ in curve}
                times[:0] = sorted(t for t in corners if before.time < t < after.time)
                break
        for time in times:
            weights = final
            if time < after.time:
                weights = {loaded: weight_at(curve, time) for loaded, curve in curves.items()}
            if (weights, holders) != self.settled:
                falling = _falling(before, previous, weights, causes, time)
                found += self._judge(time, weights, after, holders, falling)
            previous = weights
        return found

    def _judge(
        self, time: int, weights: Weights, frame: Frame, holders: Holders, suspects: Suspects
    ) -> list[InvariantError]:
        found, self.settled = [], None
        groups: dict[Group, Weights] = {group: {} for group in self.claimed}
        for loaded, weight in weights.items():
            if group := self._group_of(loaded):
                groups.setdefault(group, {})[loaded] = weight
        is_covered = True
        for group, members in groups.items():
            claimed = self.claimed.pop(group, 0)
            full = _covered([(t.keyed, weight) for t, weight in members.items()])
            is_covered &= not claimed & ~full
            if claimed & ~full and (owed := self._still_owed(group, claimed, frame)):
                layers = {state.loaded: state.layer_weight for state in frame.tracks}
                on_model = {
                    t: w * layers.get(t, 1) for t, w in weights.items() if t.model is group.model
                }
                if bare := owed & ~_covered((t.reach, w) for t, w in on_model.items()):
                    suspects = list(suspects)
                    found.append(self._leak(time, group, bare, on_model, suspects))
                    claimed = 0
            self._claim(group, claimed | full, members, holders)
        if is_covered:
            self.settled = weights, holders
        return found

    def _group_of(self, loaded: Loaded) -> Group | None:
        return loaded.group if loaded.group.rig else None

    def _still_owed(self, group: Group, claimed: int, frame: Frame) -> int:
        """Those of the claimed channels that must stay covered: none after a teardown."""
        return claimed if group.rig and group.rig.animator is not None else 0

    def _claim(self, group: Group, channels: int, members: Weights, holders: Holders) -> None:
        """Keeps those that the group's holder keys, or without one, its tracks that have weight."""
        holder = holders.get(group) if group.rig else None
        keyed = 0
        for loaded, weight in members.items():
            if loaded.name == holder or (holder is None and weight > 0):
                keyed |= loaded.keyed
        if keyed & channels:
            self.claimed[group] = keyed & channels

    def _leak(
        self,
        time: int,
        group: Group,
        bare: int,
        weights: Weights,
        suspects: Suspects,
    ) -> InvariantError:
        model, bit = group.model, bare & -bare
        assert model.skeleton is not None
        joint = model.skeleton.names[(bit.bit_length() - 1) // len(PROPERTIES)]
        rest = 1 - sum(weight for loaded, weight in weights.items() if loaded.reach & bit)
        guilty = ((t.name, cause) for t, cause in suspects if t.model is model and t.reach & bit)
        track, cause = next(guilty, (None, None))
        problem = f"{model.name}'s {joint} shows {100 * rest:.3g}% of the bind pose"
        problem += f' through the group "{group.name}"' if group.rig else ""
        problem += f', as "{track}" loses weight' if track else ""
        return broken(self.invariant, time, problem, cause, model, joint, track, cure=self.cure)


class UngroupedLeaks(Leaks):
    """Takes all of a model's tracks that have no group for one group, held by whatever plays."""

    invariant: Invariant = "no_ungrouped_leak"
    cure = cures.UNGROUPED_LEAK

    def _group_of(self, loaded: Loaded) -> Group | None:
        return None if loaded.group.rig else loaded.group

    def _still_owed(self, group: Group, claimed: int, frame: Frame) -> int:
        states = [state for state in frame.tracks if state.loaded.model is group.model]
        if not states and not _has_animator(group.model):
            return 0
        playing = [state for state in states if state.playing]
        if not playing or any(state.loading for state in playing):
            return claimed
        keyed = 0
        for state in playing:
            keyed |= state.loaded.keyed
        return claimed & keyed


def _weights(frame: Frame) -> Weights:
    return {state.loaded: state.weight for state in frame.awake}


def _holders(frame: Frame) -> Holders:
    return {s.loaded.group: s.loaded.name for s in frame.awake if s.holds_group}


def _falling(
    before: Frame, previous: Weights, weights: Weights, causes: FadeCauses, time: int
) -> Suspects:
    """The latest cause first. It is worked out only if a leak asks for it."""
    falling = [
        (state.loaded, causes.blame(state, time))
        for state in before.awake
        if weights.get(state.loaded, 0) < previous[state.loaded]
    ]
    yield from sorted(falling, key=lambda suspect: -suspect[1].time if suspect[1] else 0)


def _has_animator(model: Model) -> bool:
    return model.alive and any(isinstance(node, Animator) for node in descendants(model))


def _covered(weights: Iterable[tuple[int, float]]) -> int:
    """The channels on which the weights add up to 1."""
    regions = [(-1, 0.0)]
    for keyed, weight in weights:
        if weight > 0:
            split = []
            for mask, total in regions:
                if mask & keyed:
                    split.append((mask & keyed, total + weight))
                if mask & ~keyed:
                    split.append((mask & ~keyed, total))
            regions = split
    return sum([mask for mask, total in regions if total >= _FULL])

"""Weights inside a step, and the call that began each fade."""

from animkit.invariants.failure import Cause
from animkit.invariants.frame import Change, TrackState

Curve = list[tuple[int, float]]  # times and weights, joined by lines, and level after the last


class FadeCauses:
    """By the track's id. A fade or a play that began before the watch has no entry."""

    def __init__(self) -> None:
        self.latest: dict[int, Cause] = {}
        self.plays: dict[int, Cause] = {}

    def follow(
        self, change: Change, cause: Cause, started: list[TrackState], stopped: list[TrackState]
    ) -> None:
        call, after = change.call, change.after
        stepped = call.is_step
        for old, new in after.changed:
            if old is None or old.fade == new.fade:
                continue
            if not stepped:
                self.latest[new.bits] = cause
            elif new.bits in self.plays:  # a one-shot has ended
                self.latest[new.bits] = self.plays[new.bits]
            else:
                self.latest.pop(new.bits, None)
        # A second stop at one instant leaves the same fade, and takes over the blame.
        for state in stopped:
            self.latest[state.bits] = cause
        for new in started:
            for state in after.awake if new.holds_group and not stepped else ():
                if state.loaded.group == new.loaded.group:
                    self.latest[state.bits] = cause
            self.latest[new.bits] = self.plays[new.bits] = cause
        for state in after.gone:
            self.latest.pop(state.bits, None)
            self.plays.pop(state.bits, None)

    def blame(self, state: TrackState, time: int) -> Cause | None:
        """For the fade that the track will be in at that time, if no call is made."""
        has_ended = 0 <= state.fade_out_start <= time
        return (self.plays if has_ended else self.latest).get(state.bits)


def weight_curve(state: TrackState) -> Curve:
    """The track's weight from the start of its latest fade on, if no call is made."""
    curve = [(state.fade_start, state.source), (state.fade_end, state.target)]
    if state.fade_out_start < 0:
        return curve
    start, end = state.fade_out_start, state.fade_out_end
    earlier = [point for point in curve if point[0] < start]
    return [*earlier, (start, weight_at(curve, start)), (end, 0.0)]


def weight_at(curve: Curve, time: int) -> float:
    """``time`` must not be before the curve begins."""
    start, weight = curve[0]
    for end, target in curve[1:]:
        if time < end:
            return weight + (target - weight) * (time - start) / (end - start)
        start, weight = end, target
    return weight

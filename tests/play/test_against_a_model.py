"""Random speeds, seeks and steps, beside a model in exact fractions.

The model never wraps or bounces. It moves along a line on which the clip is laid end to end, with
every other copy mirrored for a ping-pong, and folds that line to get a position.
"""

import math
import random
from fractions import Fraction

import pytest
from play.stage import slide

import animkit as ak

FLICK = Fraction(1, 705_600_000)


class Line:
    def __init__(self, length, marker_times, loop, speed):
        self.length, self.marker_times, self.loop, self.speed = length, marker_times, loop, speed
        self.lap = 0  # which copy it is in; at a seam, `at` alone cannot tell
        self.at = length if speed < 0 else Fraction(0)
        self.fresh = self.playing = True

    def place(self, lap, time):
        mirrored = self.loop == "pingpong" and lap % 2
        return lap * self.length + (self.length - time if mirrored else time)

    @property
    def position(self):
        return abs(self.at - self.place(self.lap, 0))

    def seek(self, position):
        if self.loop == "loop":
            self.at = self.place(self.lap, position % self.length)
        else:
            self.at = self.place(self.lap, min(max(position, 0), self.length))

    def step(self, dt):
        """Each marker crossed, as (how long into the step, its index)."""
        if not self.playing or self.speed == 0:
            return []
        way = 1 if self.speed > 0 else -1
        start, end = self.at, self.at + self.speed * dt
        last = math.floor(end / self.length) if way > 0 else math.ceil(end / self.length) - 1
        if self.loop == "once":
            self.playing, last, end = last == 0, 0, min(max(end, 0), self.length)

        crossed = []
        for lap in range(self.lap, last + way, way):
            entry = (lap + (way < 0)) * self.length
            for index, time in enumerate(self.marker_times):
                spot = self.place(lap, time)
                if lap == self.lap:
                    ahead = way * spot > way * start or (spot == start and self.fresh)
                else:  # mirrored copies share the point where they meet
                    ahead = self.loop == "loop" or spot != entry
                if ahead and way * spot <= way * end:
                    crossed.append(((spot - start) / self.speed, way * lap, index))
        self.lap, self.at, self.fresh = last, end, False
        return [(after, index) for after, _, index in sorted(crossed)]


@pytest.mark.parametrize("loop", ["once", "loop", "pingpong"])
@pytest.mark.parametrize("seed", range(40))
def test_positions_and_marker_crossings_match_exact_fractions(stage, loop, seed):
    rng = random.Random(seed)

    # Coarse grids, so that steps often end exactly on a marker or a seam.
    def tenths(low, high):
        return Fraction(rng.randint(low, high), 10)

    def any_speed():
        return Fraction(rng.randint(-9, 9), rng.choice([1, 2, 3, 7, 10]))

    length = tenths(1, 12)
    times = [tenths(0, int(10 * length)) for _ in range(4)] + rng.sample([0, length], seed % 3)
    clip_markers = [ak.Marker(float(time), "m", str(index)) for index, time in enumerate(times)]
    stage.register("Clip", slide(float(length), markers=clip_markers), loop=loop)
    trace = stage.world.record()
    line, now = None, Fraction(0)

    for _ in range(60):
        choice = rng.random()
        if line is None or not line.playing or choice < 0.05:
            line = Line(length, times, loop, any_speed())
            track = stage.rig.play("Clip", speed=float(line.speed))
        elif choice < 0.3:
            line.speed = any_speed()
            track.adjust_speed(float(line.speed))
        elif choice < 0.45:
            target = tenths(0, int(10 * length)) if loop == "pingpong" else tenths(-20, 20)
            if loop == "loop" and target == length:
                continue  # both ends of the seam are right
            line.seek(target)
            track.time_position = float(target)
        else:
            dt = rng.choice([0, Fraction(1, 60), Fraction(1, 10), tenths(1, 30)])
            trace.events.clear()
            stage.step(float(dt))
            expected = [
                (float(math.ceil((now + after) / FLICK) * FLICK), str(index))
                for after, index in line.step(dt)
            ]
            assert [(e.time, e.value) for e in trace.events if e.name] == expected
            now += dt
        assert (track.time_position, track.is_playing) == (float(line.position), line.playing)

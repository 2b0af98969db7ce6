"""A track as the manual describes it. Times are flicks, and events are (time, kind, *details)."""

from model.bank import CLIPS, Clip


class Track:
    def __init__(self, config):
        self.config = config
        self.clip = CLIPS.get(config.id, Clip(0))
        self.parameters = {}
        self.alive = True
        self.watched = False  # whether the comparison has connected to its signals yet
        self.playing = self.held = self.fading_out = self.finished = self.fresh = False
        self.position, self.speed, self.heading, self.turns = 0, 1, 1, 0
        self.source = self.target = self.fade_start = self.fade_length = 0

    def weight(self, now):
        if now >= self.fade_start + self.fade_length:
            return self.target
        progress = (now - self.fade_start) / self.fade_length
        return self.source + (self.target - self.source) * progress

    def fade(self, now, target, length):
        self.source, self.target = self.weight(now), target
        self.fade_start, self.fade_length = now, length

    def play(self, now, fade, weight, speed):
        if not (self.config.resume and self.fading_out and not self.finished):
            self.position = self.clip.length if speed < 0 else 0
            self.heading, self.turns, self.fresh, self.finished = 1, 0, True, False
        self.playing, self.held, self.fading_out, self.speed = True, False, False, speed
        self.fade(now, weight, fade)

    def adjust(self, now, fade, weight, speed):
        self.speed = speed
        if weight != self.target or fade == 0:
            self.fade(now, weight, fade)

    def stop(self, now, fade):
        if not (self.playing or self.held or self.fading_out):
            return []
        events = [(now, "Stopped")] if self.playing else []
        self.playing, self.held, self.fading_out = False, False, fade > 0
        self.fade(now, 0, fade)
        return events if self.fading_out else [*events, (now, "Ended")]

    def advance(self, now, end):
        events = []
        if self.playing:
            events += self._move(now, end)
        elif self.fading_out:
            self._move(now, min(end, self.fade_start + self.fade_length))
        if self.fading_out and self.fade_start + self.fade_length <= end:
            self.fading_out = False
            events.append((self.fade_start + self.fade_length, "Ended"))
        return events

    def _move(self, now, end):
        if self.finished or self.speed == 0 or self.config.id not in CLIPS:
            return []
        events = self._markers_here(now) if self.fresh else []
        self.fresh = False
        while not self.finished:
            velocity = self.speed * self.heading
            edge = self.clip.length if velocity > 0 else 0
            arrival = now + int((edge - self.position) / velocity)
            reached = edge if arrival <= end else self.position + int(velocity * (end - now))
            events += self._markers_up_to(reached, now, velocity)
            self.position = reached
            if arrival > end:
                break
            now = arrival
            events += self._leave_edge(now)
        return events

    def _leave_edge(self, now):
        if self.config.loop == "loop":
            self.position = self.clip.length - self.position
            return [(now, "DidLoop"), *self._markers_here(now)]
        if self.config.loop == "pingpong":
            self.heading, self.turns = -self.heading, self.turns + 1
            return [] if self.turns % 2 else [(now, "DidLoop")]
        self.finished = True
        if not self.playing:
            return []
        if self.clip.length == 0:
            return [(now, "Anim.Finished")]
        if self.config.hold:
            self.playing, self.held = False, True
            return [(now, "Stopped"), (now, "Anim.Finished")]
        stopped, *ended = self.stop(now, self.config.fade_out)
        return [stopped, (now, "Anim.Finished"), *ended]

    def _listed(self):
        return [(at, name) for at, name in self.clip.markers if name in self.config.markers]

    def _markers_here(self, now):
        return [(now, "Anim.Marker", name) for at, name in self._listed() if at == self.position]

    def _markers_up_to(self, reached, now, velocity):
        return sorted(
            (now + int((at - self.position) / velocity), "Anim.Marker", name)
            for at, name in self._listed()
            if self.position < at <= reached or reached <= at < self.position
        )

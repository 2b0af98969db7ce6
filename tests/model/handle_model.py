"""An IK handle as the manual describes it. Its methods return the events that they cause."""


class Handle:
    def __init__(self, name, target, weight, fade_in):
        self.name = name
        self.alive = True
        self.releasing = self.enabled = self.fading = False
        self.weight = self.goal = self.source = self.elapsed = self.length = 0
        self.target = target
        self.set_weight(weight, fade_in if weight > 0 else 0)

    @property
    def has_helper(self):
        return isinstance(self.target, tuple)

    def set_weight(self, weight, fade):
        self.goal = min(max(weight, 0), 1)
        self.enabled |= self.goal > 0
        self.source, self.elapsed, self.length, self.fading = self.weight, 0, fade, True
        return [] if fade else self._land()

    def release(self, fade):
        self.releasing = True
        return self.set_weight(0, fade)

    def write(self):
        if self.elapsed >= self.length:
            return [("IK.Faded", self.goal), *self._land()]
        t = self.elapsed / self.length
        self.weight = self.source + (self.goal - self.source) * t * t * (3 - 2 * t)
        return []

    def _land(self):
        self.weight, self.enabled, self.fading = self.goal, self.goal > 0, False
        self.alive = not self.releasing
        return [] if self.alive else [("IK.Released",)]

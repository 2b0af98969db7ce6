"""Gives each rule to the real kit and to the model, and compares all that can be seen."""

import logging
import pickle
from collections import deque

from model.kit_model import KitModel
from model.real_kit import RealKit

import animkit as ak

WEIGHT_TOLERANCE = 1e-12


def agree(real, expected):
    if real == expected:
        return True
    if isinstance(real, dict) and isinstance(expected, dict):
        return real.keys() == expected.keys() and all(agree(real[k], expected[k]) for k in real)
    if isinstance(real, list | tuple) and isinstance(expected, list | tuple):
        return len(real) == len(expected) and all(map(agree, real, expected))
    numbers = isinstance(real, float) and isinstance(expected, int | float)
    return numbers and abs(real - expected) <= WEIGHT_TOLERANCE


def outcome(side, call):
    try:
        return side.call(*call)
    except ak.AnimKitError as error:
        return type(error).__name__


class Listener:
    """Notes one side's events, and makes the calls that wait for them."""

    def __init__(self):
        self.heard, self.outcomes, self.armed = [], [], deque(maxlen=3)

    def hear(self, side, message):
        self.heard.append(message)
        if self.armed:
            self.outcomes.append(outcome(side, self.armed.popleft()))

    def take(self):
        taken = {"events": self.heard, "handlers' calls": self.outcomes}
        self.heard, self.outcomes = [], []
        return taken


class Comparison:
    compared = 0  # rules, over all instances

    def __init__(self, role, skip_loop):
        self.real_ear, self.model_ear = Listener(), Listener()
        self.real = RealKit(role, skip_loop, lambda event: self.real_ear.hear(self.real, event))
        self.model = KitModel(role, skip_loop)
        self.saved = {}
        self.warnings = []
        logging.getLogger("animkit").addFilter(self._note_warning)
        for side in (self.real, self.model):
            for slot, parent in enumerate(("workspace", None)):
                side.spawn(slot, "Humanoid", True, slot == 0, parent)
                side.attach(slot)

    def close(self):
        logging.getLogger("animkit").removeFilter(self._note_warning)
        self.real.world.close()

    def _note_warning(self, record):
        self.warnings.append(record.getMessage())
        return False

    def apply(self, name, *arguments):
        self.warnings, self.model.warnings = [], 0
        real_result = model_result = None
        if name in ("snapshot", "restore", "on_next_event"):
            getattr(self, name)(*arguments)
        else:
            real_result = outcome(self.real, (name, *arguments))
            model_result = outcome(self.model, (name, *arguments))
            self._deliver_model_events()
        self.model.watch_tracks()
        real = self.real.state() | self.real_ear.take()
        real |= {"result": real_result, "warnings": len(self.warnings)}
        expected = self.model.state() | self.model_ear.take()
        expected |= {"result": model_result, "warnings": self.model.warnings}
        if not agree(real, expected):
            raise AssertionError(
                "\n".join(
                    f"{key}:\n  real  {real.get(key)}\n  model {expected.get(key)}"
                    for key in real | expected
                    if not agree(real.get(key), expected.get(key))
                )
            )
        Comparison.compared += 1

    def _deliver_model_events(self):
        real_order = iter(self.real_ear.heard)
        while message := self.model.next_event(next(real_order, None)):
            self.model_ear.hear(self.model, message)

    def on_next_event(self, call):
        self.real_ear.armed.append(call)
        self.model_ear.armed.append(call)

    def snapshot(self, index):
        self.saved[index] = self.real.snapshot(), pickle.dumps(self.model)

    def restore(self, index):
        if index in self.saved:
            real, model = self.saved[index]
            self.real.restore(real)
            self.model = pickle.loads(model)
            self.model.warnings = 0

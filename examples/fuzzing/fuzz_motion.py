"""Finds the motion controller's two faults, each with the other fixed, and passes both fixes."""

from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule
from motion import FixedMotionController, Guarded, MotionController, Resuming

import animkit as ak
from animkit.testing import KitMachine, search


class MotionMachine(KitMachine):
    controller = MotionController
    role = "client"
    models = ()  # the rules below spawn them
    invariants = ak.Invariants.all()
    stock_rules = ("step",)

    def create_kit(self) -> ak.Kit:
        self.motion = self.controller(self.world)
        return self.motion.kit

    def setup(self) -> None:
        self.character = self.world.spawn("Player", self.skeleton, player=True)
        self.motion.start(self.character)

    def cleanup(self) -> None:
        self.motion.stop()

    @rule(speed=st.sampled_from([12, 16, 0, 6]))
    def move(self, speed: float) -> None:
        self.motion.set_moving(speed)

    @rule()
    def die(self) -> None:
        self.character.destroy()

    @precondition(lambda self: not self.character.alive)
    @rule()
    def respawn(self) -> None:
        self.character = self.world.spawn("Player", self.skeleton, player=True)
        self.world.bus.publish("Player.CharacterAdded", self.character)


if __name__ == "__main__":
    for controller in (Guarded, Resuming, FixedMotionController):
        failure = search(MotionMachine.configured(controller.__name__, controller=controller))
        print(failure or f"{controller.__name__} passes", end="\n\n")

"""Finds the fighter's three bugs, one at a time, and then passes the fixed one."""

from typing import Any

from fighter import BANK, Fighter, FixedFighter
from hypothesis.stateful import invariant, rule

import animkit as ak
from animkit.testing import KitMachine, search, strategies


class FighterMachine(KitMachine):
    controller = Fighter
    bank = BANK
    invariants = ak.Invariants(no_bind_pose_leak=True, markers_once=True, nothing_stuck=True)
    stock_rules = ("step", "snapshot", "restore")  # every other call is the fighter's to make

    def setup(self) -> None:
        self.fighter = self.controller(self.rig)

    @rule()
    def walk(self) -> None:
        self.fighter.walk()

    @rule()
    def halt(self) -> None:
        self.fighter.halt()

    @rule(point=strategies.points())
    def aim_at(self, point: tuple[float, float, float]) -> None:
        self.fighter.aim_at(point)

    @rule()
    def lower_aim(self) -> None:
        self.fighter.lower_aim()

    @rule()
    def attack(self) -> None:
        self.fighter.attack()

    @rule()
    def hasten(self) -> None:
        self.fighter.hasten()

    @rule()
    def die(self) -> None:
        self.fighter.die()

    @invariant()
    def the_dead_do_not_aim(self) -> None:
        if self.fighter.dead:
            assert all(h.is_releasing for h in self.rig.ik_handles.values()), "a corpse is aiming"

    @invariant()
    def an_attack_hits_once(self) -> None:
        assert len(set(self.fighter.hits)) == len(self.fighter.hits), "one attack hit twice"

    def save_state(self) -> dict[str, Any]:
        return vars(self.fighter) | {"hits": self.fighter.hits.copy()}

    def load_state(self, state: dict[str, Any]) -> None:
        vars(self.fighter).update(state)


class ForgetsItsAim(FixedFighter):
    die = Fighter.die


class HitsTwice(FixedFighter):
    hasten = Fighter.hasten


class ShowsTheBindPose(FixedFighter):
    halt = Fighter.halt


if __name__ == "__main__":
    for fighter in (ForgetsItsAim, HitsTwice, ShowsTheBindPose, FixedFighter):
        failure = search(FighterMachine.configured(fighter.__name__, controller=fighter))
        print(failure or f"{fighter.__name__} passes", end="\n\n")

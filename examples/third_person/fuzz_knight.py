"""Fuzzes the knight with every invariant on, and then again without each of his cures.

python examples/third_person/fuzz_knight.py Knight.glb --examples 2000
"""

import argparse
import dataclasses
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule
from knight import (
    ARMS_FADE,
    FEET,
    LOOK_FADE,
    MAX_FOOT_SLIDE,
    RUN,
    Assets,
    Knight,
    design_knight,
    hillside,
)

import animkit as ak
from animkit.testing import KitMachine, search

RULES_PER_EXAMPLE = 8
# What follows each input: a number of frames, and their rate.
FRAMES = st.sampled_from(
    [(1, 60), (0, 60), (3, 144), (5, 60), (6, 30), (12, 30), (45, 30), (8, 12)]
)
SMOOTHSTEP_SLOPE = 1.5  # the steepest that an IK fade gets
STRIDE, FOOTFALL = 0.6, 0.5  # at a run, his feet part by these metres within these seconds
RECOVERED = 0.85  # the part of a blow by which it is over
STATE = ("speed", "side", "turn_rate", "yaw", "sword_hurts")


class KnightMachine(KitMachine):
    knight_assets: Assets | None = None
    models = ()  # the controller spawns its own
    invariants = ak.Invariants.all(max_foot_slide=MAX_FOOT_SLIDE)
    stock_rules = ("snapshot", "restore")

    def create_kit(self) -> ak.Kit:
        assert self.knight_assets is not None
        self.knight = Knight(self.world, self.knight_assets, hillside)
        return self.knight.kit

    def setup(self) -> None:
        self.last_stride = 0.0  # when his feet were last well apart, or he was not running
        self.play_frames(1, 60)

    def play_frames(self, count: int, rate: float) -> None:
        for _ in range(count):
            gaze = self.knight.eyes.control.weight
            self.knight.update(1 / rate)
            self.world.step(1 / rate)
            turned = abs(self.knight.eyes.control.weight - gaze)
            assert turned <= SMOOTHSTEP_SLOPE / rate / LOOK_FADE, "his head turns in jerks"
            self.check_stride()

    def check_stride(self) -> None:
        legs, model = self.knight.legs, self.knight.model
        is_running = legs.smoothed.get("speed", 0) > 0.9 * RUN and legs.state != "dodge"
        if not is_running or math.dist(*(model.joint(foot).position for foot in FEET)) > STRIDE:
            self.last_stride = self.world.time
        assert self.world.time - self.last_stride < FOOTFALL, "he stumbles"

    @rule(
        speed=st.sampled_from([0, 0.4, 0.75, 2, 3, 3.8]),
        turn=st.sampled_from([0, 3, -1]),
        then=FRAMES,
    )
    def move(self, speed: float, turn: float, then: tuple[int, int]) -> None:
        self.knight.move(speed, turn)
        self.play_frames(*then)

    @rule(side=st.sampled_from([0.5, 1, -1, -0.5]), then=FRAMES)
    def strafe(self, side: float, then: tuple[int, int]) -> None:
        self.knight.strafe(side)
        self.play_frames(*then)

    @rule(then=FRAMES)
    def attack(self, then: tuple[int, int]) -> None:
        self.knight.attack()
        self.play_frames(*then)

    @rule(then=FRAMES)
    def dodge(self, then: tuple[int, int]) -> None:
        self.knight.dodge()
        self.play_frames(*then)

    @rule(then=FRAMES)
    def toggle_aim(self, then: tuple[int, int]) -> None:
        self.knight.aim(self.knight.arms != "Aim")
        self.play_frames(*then)

    @rule(foe=st.sampled_from([(2, 1.5, 4), (-3, 0, -1), None]), then=FRAMES)
    def look_at(self, foe: tuple[float, float, float] | None, then: tuple[int, int]) -> None:
        self.knight.look_at(foe)
        self.play_frames(*then)

    @invariant()
    def only_a_blow_hurts(self) -> None:
        assert self.knight.arms == "Combo" or not self.knight.sword_hurts, "the sword is left on"

    @invariant()
    def a_blow_never_overstays(self) -> None:
        combo = self.knight.rig.track("Combo")
        is_late = self.knight.arms == "Combo" and combo.normalized_time > RECOVERED + 1e-3
        assert not is_late, "a blow lasts longer at a low frame rate"

    @invariant()
    def he_stays_in_his_capsule(self) -> None:
        model = self.knight.model
        x, _, z = model.pose()[model.skeleton.index("root"), :3, 3]
        assert math.hypot(x, z) < 0.25, "his body has left his capsule"

    @invariant()
    def he_aims_where_he_faces(self) -> None:
        knight, aim = self.knight, self.knight.rig.track("Aim")
        if knight.arms == "Aim" and aim.time_position > ARMS_FADE:
            skeleton, chest = knight.model.skeleton, knight.model.skeleton.index("chest")
            meant = ak.sample(self.world.assets["aim"], skeleton, aim.time_position)[
                0, chest, :3, 2
            ]
            drawn = knight.model.pose()[chest, :3, 2]
            assert np.dot(meant, drawn) > math.cos(math.radians(2)), "his aim swings with his hips"

    def save_state(self) -> tuple[float, dict[str, Any]]:
        return self.last_stride, {name: getattr(self.knight, name) for name in STATE}

    def load_state(self, state: tuple[float, dict[str, Any]]) -> None:
        self.last_stride, knights = state
        vars(self.knight).update(knights)


class Design:
    """A bundle's parts, to be edited."""

    def __init__(self, bundle: ak.Bundle) -> None:
        self.bundle = bundle.replace()
        self.graphs = {id: graph.description() for id, graph in bundle.graphs.items()}

    def change(self, animation: str, **fields: Any) -> None:
        self.bundle.bank[animation] = dataclasses.replace(self.bundle.bank[animation], **fields)

    def build(self) -> ak.Bundle:
        old = self.bundle.graphs
        graphs = {id: ak.Graph(old[id].clips, **keywords) for id, keywords in self.graphs.items()}
        return self.bundle.replace(graphs=graphs)


def _guess_the_speeds(design: Design) -> None:
    speeds = {"Idle": 0, "Walking_A": 1.5, "Running_A": 4}
    guessed = [{"clip": clip, "at": at} for clip, at in speeds.items()]
    design.graphs["legs"]["states"]["move"]["space"] = guessed


def _use_a_pair_of_markers(design: Design) -> None:
    for state in design.graphs["combo"]["states"].values():
        for hit in state.pop("events", ()):
            edges = {"HitStart": hit["at"], "HitEnd": hit["until"]}
            state["events"] = [{"name": name, "at": at} for name, at in edges.items()]


REMOVALS: dict[str, Callable[[Design], object]] = {
    "fade": lambda design: design.graphs["legs"].update(fade=0),
    "inertial": lambda design: design.change("Combo", blend="crossfade"),
    "smoothing": lambda design: design.graphs["legs"].pop("smoothing"),
    "sync": lambda design: design.graphs["legs"].pop("sync"),
    "gait_space": _guess_the_speeds,
    "root_motion": lambda design: design.change("Legs", root_motion=None),
    "until": _use_a_pair_of_markers,
    "exact_transitions": lambda design: design.graphs["combo"].pop("exact_transitions"),
    "model_space": lambda design: design.bundle.layers["Arms"].pop("space"),
    "smooth_fades": lambda design: setattr(design.bundle, "smooth_fades", False),
}


def machine_for(bundle: ak.Bundle, without: str | None = None) -> type[KnightMachine]:
    if without is not None:
        design = Design(bundle)
        REMOVALS[without](design)
        bundle = design.build()
    return KnightMachine.configured("Knight", knight_assets=Assets(bundle))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="Knight.glb")
    parser.add_argument("--examples", type=int, default=2000)
    parser.add_argument("--without", choices=REMOVALS, nargs="*", default=list(REMOVALS))
    given = parser.parse_args()
    design = design_knight(given.path)
    for cure in (None, *given.without):
        failure = search(
            machine_for(design, cure), examples=given.examples, rules_per_example=RULES_PER_EXAMPLE
        )
        print(f"Without {cure}:" if cure else "Whole:", failure or "passes", end="\n\n")


if __name__ == "__main__":
    main()

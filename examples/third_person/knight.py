"""A third-person knight, as a game would ship him.

He walks, runs, strafes, dodges, aims and strikes a combo, with his feet on the ground and his eyes
on a foe. knight.toml has his graphs, layers and bank, and this is his controller. It plays a few
seconds of input, and writes a page for the inspector. It takes the path of Knight.glb, from Kay
Lousberg's KayKit Adventurers:

    python examples/third_person/knight.py Knight.glb knight.html
"""

import argparse
import dataclasses
import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

import animkit as ak
from animkit.scenario import bake, parse_scenario

Point = tuple[float, float, float]

FEET = ("foot.l", "foot.r")
RUN = 3.8  # metres a second
MAX_FOOT_SLIDE = 1.5  # leg lengths a second, which is 15% of that
ARMS_FADE, LOOK_FADE = 0.2, 0.3


def design_knight(path: str) -> ak.Bundle:
    """Bakes knight.toml as if it lay beside that Knight.glb. A game would load knight.akb."""
    text = Path(__file__).with_name("knight.toml").read_text(encoding="utf-8")
    scenario = parse_scenario(text, "knight.toml", Path(path).parent)
    return bake(dataclasses.replace(scenario, duration=0, calls=(), expectations=()))


class Assets:
    """What an animator hands over, and what is measured on it: shared by every knight."""

    def __init__(self, bundle: ak.Bundle) -> None:
        self.bundle, legs = bundle, bundle.graphs["legs"]
        strafes = legs.description()["states"]["strafe"]["space"]
        gaits = [ak.measure_gait(legs.clips[each["clip"]], bundle.skeleton) for each in strafes]
        self.strafe_sides = [each["at"] for each in strafes]
        # In radians to the left.
        self.strafe_headings = [math.atan2(gait.velocity[0], gait.velocity[2]) for gait in gaits]
        self.look_axes = ak.anatomy(bundle.skeleton).look_axes("head")


class Knight:
    """Call the input methods when the input changes, and ``update`` before each step."""

    def __init__(
        self, world: ak.World, assets: Assets, ground: Callable[[float, float], float]
    ) -> None:
        self.assets, self.ground = assets, ground
        self.speed = self.side = self.turn_rate = self.yaw = 0.0
        self.sword_hurts = False

        self.kit = ak.Kit(world)
        self.kit.register_bundle(assets.bundle)
        self.model = world.spawn("Knight", assets.bundle.skeleton)
        self.rig = self.kit.attach_rig(self.model)
        self.legs = self.rig.play("Legs")
        self.rig.modify("Feet", ak.FootPlanter(FEET, ak.HeightField(ground)))
        gaze = {**assets.look_axes, "max_angle": math.radians(70)}
        self.eyes = self.rig.ik("Look", end_effector="head", weight=0, properties=gaze)
        world.bus.subscribe("Anim.WindowOpened", lambda *_: self._arm_sword(True))
        world.bus.subscribe("Anim.WindowClosed", lambda *_: self._arm_sword(False))
        world.bus.subscribe("Anim.StateChanged", self._on_state_changed)

    @property
    def arms(self) -> str | None:
        """What his arms are busy with: "Combo", "Aim" or nothing."""
        tracks = (self.rig.track(name) for name in ("Combo", "Aim"))
        return next((track.name for track in tracks if track and track.weight_target), None)

    def move(self, speed: float, turn_rate: float = 0) -> None:
        """Forward, in metres a second, while he turns left by radians a second."""
        self.speed, self.side, self.turn_rate = speed, 0, turn_rate

    def strafe(self, side: float) -> None:
        """Runs to one side of where he faces, from -1 for right to 1 for left."""
        self.speed, self.side, self.turn_rate = RUN, side, 0

    def attack(self) -> None:
        if self.arms == "Combo":
            self.rig.track("Combo").trigger("attack")
        else:
            self.rig.play("Combo").set_parameter("attack", False)  # an old press may still wait

    def dodge(self) -> None:
        self.rig.stop("Combo", ARMS_FADE)
        self.legs.trigger("dodge")

    def aim(self, on: bool) -> None:
        if on and self.arms != "Aim":
            self.rig.play("Aim")
        elif not on and self.arms == "Aim":
            self.rig.stop("Aim", ARMS_FADE)

    def look_at(self, foe: Point | None) -> None:
        if foe is not None:
            self.eyes.set_target(foe)
        if (weight := 0 if foe is None else 1) != self.eyes.weight_target:
            self.eyes.set_weight(weight, LOOK_FADE)

    def update(self, dt: float) -> None:
        """Moves him as fast as his legs go. A dodge moves him by root motion."""
        weights, shown = self.legs.state_weights, self.legs.parameters | self.legs.smoothed
        self._steer(shown["speed"], weights["strafe"])
        # Legs blend by their angles, so a half strafe is as fast as a whole one.
        heading = np.interp(shown["side"], self.assets.strafe_sides, self.assets.strafe_headings)
        left, ahead = (weights["strafe"] * RUN * part(heading) for part in (math.sin, math.cos))
        ahead += weights["move"] * shown["speed"]

        if self.turn_rate:
            self.yaw += weights["move"] * self.turn_rate * dt
            self.model.rotation = 0, math.sin(self.yaw / 2), 0, math.cos(self.yaw / 2)
        x, _, z = place = self.model.position
        x += dt * (left * math.cos(self.yaw) + ahead * math.sin(self.yaw))
        z += dt * (ahead * math.cos(self.yaw) - left * math.sin(self.yaw))
        if (goal := (x, self.ground(x, z), z)) != place:
            self.model.position = goal

    def _steer(self, shown_speed: float, strafe_weight: float) -> None:
        """His only sideways clips are runs, so he strafes only at a run. A dodge ends at rest."""
        is_dodging = self.legs.state == "dodge"
        wanted = {
            "speed": 0 if is_dodging else RUN if strafe_weight > 0.25 else self.speed,
            "side": self.side,
            "strafing": self.side != 0 and shown_speed > 0.8 * RUN and not is_dodging,
        }
        for name, value in wanted.items():
            if self.legs.get_parameter(name) != value:
                self.legs.set_parameter(name, value)

    def _arm_sword(self, hurts: bool) -> None:
        self.sword_hurts = hurts

    def _on_state_changed(self, topic: str, model: ak.Model, name: str, old: str, new: str) -> None:
        if new == "done":
            self.rig.stop("Combo", ARMS_FADE)


def hillside(x: float, z: float) -> float:
    return 0.08 * x + 0.12 * z


INPUT: dict[float, Callable[[Knight], None]] = {
    0.2: lambda knight: knight.move(0.7),
    1.0: lambda knight: knight.look_at((4, 1.5, 6)),
    1.5: lambda knight: knight.move(3.8, turn_rate=-0.5),
    2.5: lambda knight: knight.strafe(1),
    2.8: lambda knight: knight.aim(True),
    4.0: lambda knight: knight.move(0),
    4.2: Knight.attack,
    4.4: Knight.attack,
    5.4: Knight.dodge,  # in the middle of the second blow's window
    5.6: lambda knight: knight.look_at(None),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", help="Knight.glb")
    parser.add_argument("page", help="the inspector page to write")
    given = parser.parse_args()
    world = ak.World()
    knight = Knight(world, Assets(design_knight(given.path)), hillside)
    for topic in ("Anim.WindowOpened", "Anim.WindowClosed"):
        world.bus.subscribe(topic, lambda topic, *_: print(f"{world.time:.2f} s: {topic}"))
    trace = world.record()
    with ak.Invariants.all(max_foot_slide=MAX_FOOT_SLIDE).watch(world):
        for frame in range(390):
            if press := INPUT.get(frame / 60):
                press(knight)
            knight.update(1 / 60)
            world.step(1 / 60)
    trace.html(given.page)


if __name__ == "__main__":
    main()

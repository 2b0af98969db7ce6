"""Plays a .anim clip on a model that has no skeleton."""

import math
from pathlib import Path

import animkit as ak

clip = ak.load(Path(__file__).with_name("sun.anim")).clips["Sun"]

with ak.World() as world:
    world.assets["sun"] = clip
    kit = ak.Kit(world)
    kit.register("Sun", id="sun", markers=["halfway"])
    world.bus.subscribe("Anim.Marker", lambda _topic, _model, _name, marker, _value: print(marker))

    sun = world.spawn("Sun")
    kit.attach_rig(sun).play("Sun", fade=0)
    for step in (1, 1.5, 1):
        world.step(step)
        _, y, _, w = sun.get("rotation")
        print(f"{world.time:.1f} s: {math.degrees(2 * math.atan2(y, w)) % 360:.1f} degrees")

"""Three tweens run side by side on a door, each with its own duration and easing."""

import math

import animkit as ak

with ak.World() as world:
    door = world.create("Part", "Door", parent=world.workspace)
    world.bus.subscribe("Tween.Finished", lambda _topic, _node, name: print(f"{name} has arrived"))

    door.tween("position", (0, 3, 0), 1.5, "ease_out_back")
    door.tween("rotation", (0, 180, 0), 1.0, "ease_in_out")
    door.tween("scale", (2, 2, 2), 0.5, "ease_out_bounce")

    for seconds in (0.25, 0.5, 0.75):
        world.step(seconds)
        turn = math.degrees(2 * math.acos(door.rotation[3]))
        print(
            f"{world.time:.2f} s: {door.position[1]:.2f} up, "
            f"turned {turn:.1f} degrees, {door.scale[0]:.2f} times the size"
        )

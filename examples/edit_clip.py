"""Record a sun's full turn, edit it, save it and play it."""

import math

import animkit as ak

world = ak.World()
sun = world.spawn("Sun")
editor = ak.ClipEditor("Day", sun, snap=0.25)
editor.length = 3

editor.recording = True
for second in range(4):
    editor.playhead = second
    half = math.radians(120 * second) / 2
    sun.rotation = (0, math.sin(half), 0, math.cos(half))
editor.recording = False
keys = editor.keys("rotation")
print("keys about Y:", ", ".join(f"{key.value[1]:g}" for key in keys))

moved = editor.move_key(0.8, keys[1])
editor.undo()
print(f"moved to {moved.time:g} s, and back to {editor.keys('rotation')[1].time:g} s")

editor.add_key("Light.intensity", 0, time=1, easing="Smooth")
editor.add_key("Light.intensity", 10, time=3)
editor.add_marker("noon", 1.5)
editor.save("Day.anim")
print("unsaved changes:", editor.dirty)

world.assets["day"] = ak.load("Day.anim").clips["Day"]
kit = ak.Kit(world)
kit.register("Day", id="day", markers=["noon"])
world.bus.subscribe("Anim.Marker", lambda topic, model, animation, marker, value: print(marker))
kit.attach_rig(sun).play("Day")
world.run(2)
print(f"after 2 s the sun's intensity is {sun.get('Light.intensity'):.3g}")

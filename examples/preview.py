"""Play on a model before it is in the Workspace. The calls wait, then run in order."""

import animkit as ak

world = ak.World(role="client")
kit = ak.Kit(world)
kit.register("Wave", id="builtin#Wave", speed=1.25, fade_in=0.2)

# A client never makes an Animator, so the template brings its own.
template = world.spawn("Mannequin", ak.builtin().skeleton, animator=True, in_workspace=False)
preview = template.clone()
rig = kit.attach_rig(preview)

print("play returns", rig.play("Wave"))
rig.set_parameter("Wave", "Energy", 0.8)
print("waiting:", ", ".join(waiting.call for waiting in rig.queued))

preview.parent = world.create("Folder", "Previews", parent=world.workspace)
world.step(0.4)

wave = rig.tracks["Wave"]
print(f"Wave is at {wave.time_position} s with Energy {wave.get_parameter('Energy')}")

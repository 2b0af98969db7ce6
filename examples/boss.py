"""Set a parameter, and keep a boss at full rate while a minion beside it is throttled."""

import numpy as np

import animkit as ak

world = ak.World()
skeleton = ak.builtin().skeleton
kit = ak.Kit(world)
kit.register("Locomotion", id="builtin#Run")

boss = kit.attach_rig(world.spawn("Boss", skeleton))
minion = kit.attach_rig(world.spawn("Minion", skeleton))
for rig in (boss, minion):
    rig.model.pose_rate = 10  # both are far from the camera
    rig.play("Locomotion")

boss.set_lod(False)
boss.set_parameter("Locomotion", "Speed", 12)
print("the boss's Speed is", boss.tracks["Locomotion"].get_parameter("Speed"))

poses = world.poses(skeleton)
updates = np.zeros(2, int)
for _ in range(60):
    world.step(1 / 60)
    before = poses.copy()
    world.poses(skeleton, out=poses)
    updates += (poses != before).any(axis=(1, 2, 3))
print(f"poses in one second: boss {updates[0]}, minion {updates[1]}")

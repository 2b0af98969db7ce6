"""Walk up stairs with a clip made for flat ground."""

import math

import animkit as ak

SPEED, TREAD, RISER = 3.6, 1.2, 0.3


def stairs(x: float, z: float) -> float:
    return RISER * max(0, math.floor(-z / TREAD))


world = ak.World()
skeleton = ak.builtin().skeleton
kit = ak.Kit(world)
kit.register("Walk", id="builtin#Walk")
hero = world.spawn("Hero", skeleton)
rig = kit.attach_rig(hero)

rig.play("Walk", fade=0)
rig.modify("Feet", ak.FootPlanter(["LeftFoot", "RightFoot"], ak.HeightField(stairs)), fade_in=0)

for frame in range(1, 121):
    z = -SPEED * frame / 60
    hero.position = (0, stairs(0, z), z)  # first move the model, then step
    world.step(1 / 60)
    if frame % 30 == 15:  # halfway through a footfall
        foot = "LeftFoot" if frame % 60 == 15 else "RightFoot"
        height = hero.position[1] + hero.pose()[skeleton.index(foot), 1, 3]
        print(f"{world.time:.2f} s: {foot} stands at {height:z.2f}")

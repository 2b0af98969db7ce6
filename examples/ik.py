"""Blend a glance and a reach over the keyframes, then let both go."""

import math

import animkit as ak

world = ak.World()
skeleton = ak.builtin().skeleton
kit = ak.Kit(world)
kit.register("Idle", id="builtin#Idle")

hero = world.spawn("Hero", skeleton)
enemy = world.spawn("Enemy", skeleton)
enemy.position = (-4 * math.sqrt(3), 0, -4)  # 60 degrees to the hero's left
rig = kit.attach_rig(hero)
rig.play("Idle")

aim = rig.ik(
    "Aim",
    type="LookAt",
    chain_root="UpperTorso",
    end_effector="Head",
    target=enemy.joint("Head"),
    fade_in=0.4,
)
grab = rig.ik("Grab", type="Reach", end_effector="RightHand", target=(0.9, 3.2, -1))
# With no target yet, this one moves nothing.
rig.ik("Lean", type="Rotation", end_effector="UpperTorso", properties={"smooth_time": 0.15})


def report(moment: str) -> None:
    gaze, gap = round(math.degrees(aim.control.error), -1), grab.control.error
    print(f"{moment}: the gaze is about {gaze:.0f} degrees off, and the hand {gap:.1f} away")


report("before")
world.step(0.5)
report("faded in")

aim.set_weight(0.5, 0.3)
grab.set_target((0.9, 4.8, -1.3))  # moves the helper part
world.step(0.5)
report("glancing and reaching up")

aim.set_weight(0, 0.2)
grab.release(0.3)
world.step(0.5)
print("Aim is enabled:", aim.control.enabled)
print("handles:", ", ".join(rig.ik_handles))
print("Grab's helper:", world.workspace.find("CKIKTarget_Grab"))

"""Animate the local character: one bank, a rig for each life, and a gait for each speed."""

import animkit as ak

BANK = {
    "Idle": {"id": "builtin#Idle", "group": "Locomotion", "looped": True},
    "Walk": {"id": "builtin#Walk", "group": "Locomotion", "looped": True},
    "Run": {"id": "builtin#Run", "group": "Locomotion", "looped": True},
}
WALK_PACE = 3.6  # the ground speed at which the mannequin's walk does not slide


class MotionController:
    rig: ak.Rig

    def __init__(self, world: ak.World) -> None:
        self.kit = ak.Kit(world)
        self.kit.register_bank(BANK)

    def on_character(self, character: ak.Model) -> None:
        # The last character's rig needs no cleanup: it went when that character did.
        self.rig = self.kit.attach_rig(character)
        self.rig.play("Idle")

    def set_moving(self, speed: float) -> None:
        """Safe to call on every frame, because the gait that is playing is only adjusted."""
        if speed > 6:
            self.rig.play("Run", fade=0.3)
        elif speed > 0.5:
            self.rig.play("Walk", speed=speed / WALK_PACE)
        else:
            self.rig.play("Idle")

    def stop(self) -> None:
        self.kit.destroy()


def mix(rig: ak.Rig) -> str:
    heard = [track for track in rig.tracks.values() if track.weight_current > 0]
    return " + ".join(f"{t.weight_current:.0%} {t.name} at {t.time_position:.2f} s" for t in heard)


world = ak.World(role="client")
skeleton = ak.builtin().skeleton
controller = MotionController(world)

character = world.spawn("Player", skeleton, player=True)
controller.on_character(character)

for speed in (0, 1.8, 3.6, 9, 9):
    for _ in range(12):
        controller.set_moving(speed)
        world.step(1 / 60)
    print(f"speed {speed}: {mix(controller.rig)}")

character.parent = None
controller.on_character(world.spawn("Player", skeleton, player=True))
print("rigs after a respawn:", world.live_counts()["rigs"])

controller.stop()
print("rigs after stop:", world.live_counts()["rigs"])

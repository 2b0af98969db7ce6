"""The local character's locomotion, as a Roblox game might write it, and with its faults fixed."""

import animkit as ak

BANK = {
    "Idle": {"id": "builtin#Idle", "group": "Locomotion", "looped": True},
    "Walk": {"id": "builtin#Walk", "group": "Locomotion", "looped": True},
    "Run": {"id": "builtin#Run", "group": "Locomotion", "looped": True},
    "Swing": {"id": "builtin#Swing", "markers": ["Impact"], "priority": "Action"},
    "Wave": {"id": "builtin#Wave", "speed": 1.25, "fade_in": 0.2},
}


class MotionController:
    bank = BANK
    rig: ak.Rig

    def __init__(self, world: ak.World) -> None:
        self.world = world
        self.kit = ak.Kit(world)
        self.kit.register_bank(self.bank)

    def start(self, character: ak.Model | None) -> None:
        self.spawns = self.world.bus.subscribe(
            "Player.CharacterAdded", lambda topic, added: self.on_character(added)
        )
        if character is not None:
            self.on_character(character)

    def on_character(self, character: ak.Model) -> None:
        self.rig = self.kit.attach_rig(character)
        self.rig.play("Idle")

    def set_moving(self, speed: float) -> None:
        if speed > 14:
            self.rig.play("Run", fade=0.3)
        elif speed > 0.5:
            self.rig.play("Walk", speed=speed / 12)
        else:
            self.rig.play("Idle")

    def stop(self) -> None:
        self.spawns.disconnect()
        self.kit.destroy()


class Resuming(MotionController):
    """The first fix. Walk, Run, Walk restarted a Walk that still had weight: a pop."""

    bank = BANK | {gait: BANK[gait] | {"resume": True} for gait in ("Idle", "Walk", "Run")}


class Guarded(MotionController):
    """The second fix. Input goes on between a death and the respawn, when the rig is gone."""

    def set_moving(self, speed: float) -> None:
        if self.rig.alive:
            super().set_moving(speed)


class FixedMotionController(Resuming, Guarded):
    """Both fixes."""

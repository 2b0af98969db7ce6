"""A fighter's animation logic. It looks right, and has three ordering bugs."""

import animkit as ak

BANK = {
    "Idle": {"id": "builtin#Idle", "group": "Locomotion"},
    "Walk": {"id": "builtin#Walk", "group": "Locomotion"},
    "Swing": {"id": "builtin#Swing", "markers": ["Impact"]},
}
AIM = {"chain_root": "UpperTorso", "end_effector": "Head"}


class Fighter:
    def __init__(self, rig: ak.Rig) -> None:
        self.rig = rig
        self.dead = False
        self.aim: ak.IkHandle | None = None
        self.attacks = 0
        self.hits: list[int] = []  # the attack that each hit belonged to
        rig.world.bus.subscribe("Anim.Marker", self.on_marker)
        rig.play("Idle", fade=0)

    def walk(self) -> None:
        if not self.dead:
            self.rig.play("Walk", fade=0.2)

    def halt(self) -> None:
        if self.is_swinging():
            self.rig.stop("Walk")
        else:
            self.rig.play("Idle", fade=0.3)

    def aim_at(self, point: tuple[float, float, float]) -> None:
        if self.dead:
            return
        if self.aim is None:
            self.aim = self.rig.ik("Aim", target=point, **AIM)
        else:
            self.aim.set_target(point)

    def lower_aim(self) -> None:
        if self.aim is not None:
            self.aim.release(0.2)
            self.aim = None

    def attack(self) -> None:
        if not self.dead and not self.is_swinging():
            self.attacks += 1
            self.rig.play("Swing")

    def hasten(self) -> None:
        """A power-up, which speeds up the swing that is under way."""
        if self.is_swinging():
            self.rig.play("Swing", speed=2)

    def die(self) -> None:
        self.dead = True
        self.rig.stop("Swing")
        self.rig.play("Idle")

    def is_swinging(self) -> bool:
        swing = self.rig.track("Swing")
        return swing is not None and swing.is_playing

    def on_marker(self, topic: str, model: ak.Model, name: str, marker: str, value: str) -> None:
        if model is self.rig.model and marker == "Impact":
            self.hits.append(self.attacks)


class FixedFighter(Fighter):
    def halt(self) -> None:
        # A swing moves only the upper body, so stopping Walk left the legs in the bind pose.
        self.rig.play("Idle", fade=0.3)

    def hasten(self) -> None:
        # Playing it again restarted the swing, so Impact came round a second time.
        self.rig.set_speed("Swing", 2)

    def die(self) -> None:
        # The corpse went on staring at its target.
        super().die()
        self.lower_aim()

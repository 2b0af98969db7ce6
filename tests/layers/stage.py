import animkit as ak


class Stage:
    """One rig, on which a clip or a graph is registered and played in one call."""

    def __init__(self, skeleton):
        self.world = ak.World()
        self.kit = ak.Kit(self.world)
        self.model = self.world.spawn("Hero", skeleton)
        self.rig = self.kit.attach_rig(self.model)

    def play(self, motion, *, fade=0, weight=1, speed=1, **config):
        name = f"motion{len(self.kit.bank)}"
        self.world.assets[name] = ak.Clip(name, motion) if isinstance(motion, dict) else motion
        self.kit.register(name, id=name, **{"loop": "loop", **config})
        return self.rig.play(name, fade=fade, weight=weight, speed=speed)

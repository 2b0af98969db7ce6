"""A model that is one chain of joints, for the specs of modifiers."""

import numpy as np
from pose.reference import X, about, rotation_matrices

import animkit as ak


def turning(name, joint, axis, degrees, **options):
    """A clip that turns a joint through the angles, a quarter of a second apart."""
    keys = ak.Keys(np.arange(len(degrees)) / 4, [about(axis, angle) for angle in degrees])
    return ak.Clip(name, {joint: {"rotation": keys}}, **options)


class ChainStage:
    """Base, then J0 in the same place, then one more joint for each of the lengths."""

    def __init__(self, lengths=(0.5, 0.5, 0.5), axis=X, **rest):
        self.names = ["Base", *(f"J{i}" for i in range(len(lengths) + 1))]
        offsets = np.outer([0, 0, *lengths], axis)
        skeleton = ak.Skeleton(self.names, np.arange(len(self.names)) - 1, offsets, **rest)
        self.ends = "J0", self.names[-1]
        self.world = ak.World()
        self.kit = ak.Kit(self.world)
        self.model = self.world.spawn("Model", skeleton)
        self.rig = self.kit.attach_rig(self.model)

    def modify(self, modifier, name="Motion", **options):
        """Starts a modifier at once, with a step of no time in which it sees the model."""
        handle = self.rig.modify(name, modifier, **{"fade_in": 0, **options})
        self.world.step(0)
        return handle

    def play(self, clip):
        self.world.assets[clip.name] = clip
        self.kit.register(clip.name, id=clip.name)
        self.rig.play(clip.name, fade=0)

    def points(self):
        """J0 and below, in model space."""
        return self.model.pose()[1:, :3, 3].astype(float)

    def world_points(self):
        turned = (self.points() * self.model.scale) @ rotation_matrices(self.model.rotation).T
        return turned + self.model.position

    def lengths(self):
        return np.linalg.norm(np.diff(self.points(), axis=0), axis=1)

    def travel(self, place, seconds, rate=60):
        """Moves the model to place(time) for each step, and returns the points after each."""
        history = []
        for _ in range(round(seconds * rate)):
            self.model.position = place(self.world.time + 1 / rate)
            self.world.step(1 / rate)
            history.append(self.points())
        return np.array(history)

"""A model with a child, and rotations worked out apart from the library."""

import numpy as np
from pose.reference import rotation_matrices

import animkit as ak

SKELETON = ak.Skeleton(["Root", "Tip"], [-1, 0], [[0, 0, 0], [0, 0, 1]])


def about(axis, degrees):
    half = np.radians(degrees) / 2
    return (*(np.sin(half) * (axis == name) for name in "xyz"), np.cos(half))


def assert_same_rotation(actual, expected):
    np.testing.assert_allclose(rotation_matrices(actual), rotation_matrices(expected), atol=1e-5)


def ramp(start, end, **options):
    return ak.Keys([0, 1], [start, end], **options)


def held(value, **options):
    return ak.Keys([0, 100], [value, value], **options)


class Stage:
    def __init__(self, skeleton=SKELETON):
        self.world = ak.World()
        self.model = self.world.spawn("Hero", skeleton)
        self.lamp = self.world.create("Part", "Lamp", parent=self.model)

    def load(self, channels, **options):
        asset = f"clip{len(self.world.assets)}"
        self.world.assets[asset] = ak.Clip(asset, channels, **options)
        return self.model.find("Animator", recursive=True).load_animation(asset)

    def play(self, channels, fade=0, weight=1, **options):
        track = self.load(channels, **options)
        track.play(fade, weight)
        return track

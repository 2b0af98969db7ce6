"""A character whose poses can be worked out by hand.

Its arm lies along +X from the origin, with bones of 3 and 4. Its head is at (0, 2, 0), facing -Z.
"""

import numpy as np

import animkit as ak

SKELETON = ak.Skeleton(
    ["Root", "Shoulder", "Elbow", "Hand", "Neck", "Head"],
    [-1, 0, 1, 2, 0, 4],
    [(0, 0, 0), (0, 0, 0), (3, 0, 0), (4, 0, 0), (0, 1, 0), (0, 1, 0)],
)
REST_HAND = (7, 0, 0)
POINT = (3, 4, 0)
TICK = 1 / 30


def grab(rig, name="Grab", **options):
    """Reaches for POINT with the hand, at once unless ``fade_in`` is given."""
    defaults = {"type": "Reach", "end_effector": "Hand", "target": POINT, "fade_in": 0}
    return rig.ik(name, **defaults | options)


def aim(rig, target, **options):
    return rig.ik("Aim", **{"end_effector": "Head", "target": target, "fade_in": 0} | options)


def part(world, position, rotation=(0, 0, 0, 1)):
    made = world.create("Part", "Ball", world.workspace)
    made.position, made.rotation = position, rotation
    return made


def smoothstep(t):
    t = np.clip(t, 0, 1)
    return 3 * t**2 - 2 * t**3


def yaw(degrees):
    half = np.radians(degrees) / 2
    return (0, np.sin(half), 0, np.cos(half))


def facing(model, joint="Head"):
    """The joint's -Z in the world."""
    *axis, w = model.joint(joint).rotation
    forward = np.array([0, 0, -1])
    return forward + 2 * np.cross(axis, np.cross(axis, forward) + w * forward)


def heading(model, joint="Head"):
    """The joint's yaw in degrees."""
    x, _, z = facing(model, joint)
    return np.degrees(np.arctan2(-x, -z))


def bearing(degrees):
    """A point level with the head, at that yaw from it."""
    return (-10 * np.sin(np.radians(degrees)), 2, -10 * np.cos(np.radians(degrees)))


def hand(model):
    return model.joint("Hand").position


def bits(model):
    return model.pose().tobytes()


def census(world):
    return world.live_counts(), world.scheduler.job_count

"""Layers worked out in double precision from their definitions."""

import numpy as np
from pose.reference import PARTS, mix, unit

IDENTITY = np.array([0, 0, 0, 1.0])


def product(a, b):
    vector = a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3])
    return np.append(vector, a[3] * b[3] - a[:3] @ b[:3])


def inverse(q):
    return q * (-1, -1, -1, 1)


def slerp(a, b, t):
    b = -b if a @ b < 0 else b
    angle = np.arccos(min(a @ b, 1))
    return a if angle < 1e-9 else unit(np.sin((1 - t) * angle) * a + np.sin(t * angle) * b)


def act(mode, prop, below, value, reference, weight):
    if mode in ("override", "replace"):
        if prop == "rotation":
            return slerp(below, value, weight)
        return below + (value - below) * weight
    if prop == "rotation":
        turn = product(inverse(reference), value) if mode == "add" else value
        return product(below, slerp(IDENTITY, turn, weight))
    if prop == "scale":
        return below * (1 + ((value / reference if mode == "add" else value) - 1) * weight)
    return below + (value - reference) * weight * (mode == "add")


def keying(entries, joint, prop):
    """Those of the (clip, time, weight, priority) entries that key it, and their weight."""
    keyed = [entry for entry in entries if prop in entry[0].channels.get(joint, {})]
    return keyed, min(1, sum(entry[2] for entry in keyed))


def alone(skeleton, joint, prop, entries):
    """What the entries make of one value, with no rest pose mixed in."""
    keyed, weight = keying(entries, skeleton.names[joint], prop)
    scaled = [(clip, time, w / weight, priority) for clip, time, w, priority in keyed if w > 0]
    return mix(OneJoint(skeleton, joint), scaled)[0, PARTS[prop]]


class OneJoint:
    def __init__(self, skeleton, joint):
        for field in ("names", "translations", "rotations", "scales"):
            setattr(self, field, getattr(skeleton, field)[joint : joint + 1])


def layered(skeleton, base, layers):
    """The local pose from base entries, and (entries, mode, joints, weight, reference) layers."""
    pose = mix(skeleton, base)
    for joint, name in enumerate(skeleton.names):
        for prop, part in PARTS.items():
            below = keying(base, name, prop)[1]
            for entries, mode, joints, layer_weight, reference in layers:
                weight = layer_weight * keying(entries, name, prop)[1]
                if weight == 0 or name not in joints:
                    continue
                if mode == "override":
                    below += (1 - below) * weight
                elif mode == "replace":
                    below += weight
                    weight /= below
                firsts = [(clip, 0, w, priority) for clip, _, w, priority in entries]
                first = alone(
                    skeleton, joint, prop, [(reference, 0, 1, 0)] if reference else firsts
                )
                value = alone(skeleton, joint, prop, entries)
                pose[joint, part] = act(mode, prop, pose[joint, part], value, first, weight)
    return pose


def subtree(skeleton, root):
    def is_under(joint):
        return joint >= 0 and (skeleton.names[joint] == root or is_under(skeleton.parents[joint]))

    return [name for joint, name in enumerate(skeleton.names) if is_under(joint)]

"""CFrames in plain NumPy, to compare with."""

import numpy as np


def frame(position=(0, 0, 0), axis=(0, 0, 1), degrees=0.0):
    cross = np.cross(np.eye(3), np.divide(axis, np.linalg.norm(axis)))
    angle = np.radians(degrees)
    result = np.eye(4)
    result[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    result[:3, 3] = position
    return result


def random_frame(rng):
    return frame(rng.normal(size=3), rng.normal(size=3), rng.uniform(0, 360))


def from_components(components):
    result = np.eye(4)
    result[:3, 3], result[:3, :3] = components[:3], np.reshape(components[3:], (3, 3))
    return result


def between(start, end, fraction):
    """Positions along the line, and rotations as far as a normalised quaternion mix goes."""
    turn = start[:3, :3].T @ end[:3, :3]
    axis = (turn - turn.T)[[2, 0, 1], [1, 2, 0]]
    half = np.arctan2(np.linalg.norm(axis), np.trace(turn) - 1) / 2
    angle = 2 * np.arctan2(fraction * np.sin(half), 1 - fraction + fraction * np.cos(half))
    result = start @ frame(axis=axis if axis.any() else (1, 0, 0), degrees=np.degrees(angle))
    result[:3, 3] = start[:3, 3] + fraction * (end[:3, 3] - start[:3, 3])
    return result

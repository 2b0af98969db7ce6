"""The same work in NumPy, a whole batch of characters at a time."""

import numpy as np
from crowds import Cast

import animkit as ak

PARTS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}


def _dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i", a, b)[..., None]


def _slerp(a: np.ndarray, b: np.ndarray, t: np.ndarray) -> np.ndarray:
    cosine = _dot(a, b)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)
    return (np.sin((1 - t) * angle) * a + np.copysign(np.sin(t * angle), cosine) * b) / np.sin(
        angle
    )


def sample(clip: ak.Clip, skeleton: ak.Skeleton, times: np.ndarray, dtype: type) -> np.ndarray:
    """Local poses of a clip with linear keys. In float64, this is also the reference for error."""
    rest = np.hstack([skeleton.translations, skeleton.rotations, skeleton.scales])
    poses = np.empty((len(times), *rest.shape), dtype)
    poses[:] = rest
    for target, properties in clip.channels.items():
        for name, keys in properties.items():
            values, key_times = keys.values.astype(dtype), keys.times
            if name == "rotation":
                values /= np.sqrt(_dot(values, values))
            place = np.interp(times, key_times, np.arange(len(keys)))
            key = place.astype(int)
            t = (place - key)[:, None].astype(dtype)
            a, b = values[key], values[np.minimum(key + 1, len(keys) - 1)]
            value = _slerp(a, b, t) if name == "rotation" else a + (b - a) * t
            poses[:, skeleton.index(target), PARTS[name]] = value
    return poses


def crowd(skeleton: ak.Skeleton, characters: Cast, time: float, out: np.ndarray) -> None:
    """For characters that all play the same two clips, on a skeleton with parents first."""
    first, second = (
        sample(clip, skeleton, (characters.phases[:, i] + time) % clip.length, np.float32)
        for i, clip in enumerate(characters.clips[0])
    )
    second[..., 3:7] *= np.copysign(np.float32(1), _dot(first[..., 3:7], second[..., 3:7]))
    local = first + (second - first) * characters.blends.astype(np.float32)[:, None, None]
    rotation = local[..., 3:7]
    x, y, z, w = np.moveaxis(rotation * np.sqrt(2 / _dot(rotation, rotation)), -1, 0)
    rows = [
        (1 - y * y - z * z, x * y - w * z, x * z + w * y),
        (x * y + w * z, 1 - x * x - z * z, y * z - w * x),
        (x * z - w * y, y * z + w * x, 1 - x * x - y * y),
    ]
    for row, entries in enumerate(rows):
        for column, entry in enumerate(entries):
            out[..., row, column] = entry * local[..., 7 + column]
    out[..., :3, 3], out[..., 3, :] = local[..., :3], (0, 0, 0, 1)
    for joint, parent in enumerate(skeleton.parents):
        if parent >= 0:
            out[:, joint] = out[:, parent] @ out[:, joint]

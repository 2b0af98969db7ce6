"""A track's keys one at a time, and back to ``Keys``."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from animkit._base.arrays import input_array, snapped_time
from animkit._base.errors import ArgumentError
from animkit._base.native import encode, seconds
from animkit.assets.clip import Clip, Keys, Kind

EASING_MENU = MappingProxyType(
    {
        "Linear": "linear",
        "Stepped": "step",
        "Smooth": "SmoothStep",
        "Ease In": "QuadraticIn",
        "Ease Out": "QuadraticOut",
        "Ease In-Out": "QuadraticInOut",
        "Back Out": "BackOut",
        "Bounce Out": "BounceOut",
        "Elastic Out": "ElasticOut",
    }
)


class TrackName(NamedTuple):
    """A property, and the joint or child that has it; "" for the model itself."""

    target: str
    property: str

    def __str__(self) -> str:
        return f'"{self.property:.100}"' + (f' of "{self.target:.100}"' if self.target else "")


class Key(NamedTuple):
    """One key as it was when it was read. An edit returns the key that takes its place."""

    track: TrackName
    time: float
    value: Any  # a bool, a float or a tuple of floats
    easing: str
    tangents: tuple[Any, Any] | None = None  # in and out, on a track with cubic keys


def key_time(time: object, what: str = "time") -> float:
    """The time as a clip would store it, so that times can be compared exactly."""
    stored = seconds(snapped_time(time, what))
    if stored < 0:
        raise ArgumentError(f"{what} must not be negative, got {time}")
    return stored


def key_value(value: object) -> Any:
    """The value as a clip would store it."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    row = input_array(value, "value", np.float32)
    if row.ndim > 1:
        raise ArgumentError(f"value must be a flat list of numbers, got shape {row.shape}")
    return _plain(row.reshape(1, -1))[0]


def key_easing(name: str) -> str:
    encode(name, "easing")
    return EASING_MENU.get(name, name)


def keys_of(clip: Clip, track: TrackName) -> Keys | None:
    """Whether they are played or muted."""
    played = clip.channels.get(track.target, {}).get(track.property)
    return played or clip.muted.get(track.target, {}).get(track.property)


def unpack(track: TrackName, keys: Keys) -> list[Key]:
    count = len(keys)
    values = _plain(keys.values.astype(bool) if keys.kind == "bool" else keys.values)
    easings = keys.interpolation
    easings = (easings,) * count if isinstance(easings, str) else easings
    tangents: list[Any] = [None] * count
    if keys.in_tangents is not None and keys.out_tangents is not None:
        tangents = list(zip(_plain(keys.in_tangents), _plain(keys.out_tangents), strict=True))
    rows = zip(keys.times.tolist(), values, easings, tangents, strict=True)
    return [Key(track, *row) for row in rows]


def pack(keys: Sequence[Key], kind: Kind | None) -> Keys:
    keys = sorted(keys, key=lambda key: key.time)
    easings = [key.easing for key in keys]
    ins = outs = None
    if "cubic" in easings:
        flat = (np.zeros(np.shape(keys[0].value)),) * 2
        ins, outs = zip(*(key.tangents or flat for key in keys), strict=True)
    return Keys(
        [key.time for key in keys],
        [key.value for key in keys],
        easings[0] if len(set(easings)) == 1 else easings,
        in_tangents=ins,
        out_tangents=outs,
        kind=kind,
    )


def _plain(rows: Any) -> list[Any]:
    if rows.size == len(rows):
        return list(rows.ravel().tolist())
    return [tuple(row) for row in rows.tolist()]

"""A clip to a .anim file."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError
from animkit._base.log import logger
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys, Kind, Priority
from animkit.assets.keys import INDEX_PROPERTIES
from animkit.assets.skeleton import Skeleton
from animkit.formats.anim import names
from animkit.formats.anim.names import BONE_FIELDS, MODEL, WEIGHTS
from animkit.formats.resampling import joint_curve, linear_keys, number_curve
from animkit.formats.ron import Variant, dumps

_TYPES = {
    ("numbers", 1): "Float",
    ("numbers", 3): "Vec3",
    ("rotation", 3): "Vec3",
    ("rotation", 4): "Quat",
    ("color", 4): "Color",
    ("bool", 1): "Bool",
    ("index", 1): "Float",
}


def to_bytes(bundle: Bundle) -> bytes:
    if len(bundle.clips) != 1:
        listed = ", ".join(bundle.clips) or "none"
        raise ArgumentError(f"a .anim file holds one clip, so choose one; there are: {listed:.300}")
    ((name, clip),) = bundle.clips.items()
    tracks = _Tracks(clip, bundle.skeleton)
    tracks.add_all(clip.channels, muted=False)
    tracks.add_all(clip.muted, muted=True)
    _warn_of_settings(clip)
    document = {
        "name": name,
        "duration": np.float32(clip.length),
        "tracks": list(tracks.bones.values()),
        "property_tracks": list(tracks.properties.values()),
        "markers": [{"time": np.float32(m.time), "name": m.name} for m in clip.markers],
    }
    return dumps(document).encode()


def _warn_of_settings(clip: Clip) -> None:
    settings = {
        "looped": clip.looped,
        "pingpong": clip.pingpong,
        "priority": clip.priority != Priority.ACTION,
        "the values of markers": any(marker.value for marker in clip.markers),
        "keyframe names": bool(clip.keyframe_names),
    }
    if lost := ", ".join(setting for setting, used in settings.items() if used):
        logger.warning('"%s" is saved without what .anim has no field for: %s', clip.name, lost)


class _Tracks:
    def __init__(self, clip: Clip, skeleton: Skeleton | None) -> None:
        self._clip = clip
        self._skeleton = skeleton
        self._joints = {
            name: index for index, name in enumerate(skeleton.names if skeleton else ())
        }
        self.bones: dict[str, dict[str, Any]] = {}
        self.properties: dict[tuple[str, str, str], dict[str, Any]] = {}

    def add_all(self, channels: Mapping[str, Mapping[str, Keys]], *, muted: bool) -> None:
        for target, properties in channels.items():
            for prop, keys in properties.items():
                try:
                    self._add(target, prop, keys, muted=muted)
                except ArgumentError as error:
                    channel = f'"{prop:.100}" of "{target:.100}" in "{self._clip.name:.100}"'
                    raise ArgumentError(f"{channel} cannot be saved as .anim: {error}") from None

    def _add(self, target: str, prop: str, keys: Keys, *, muted: bool) -> None:
        kind = _kind(prop, keys)
        untyped = (kind, _width(keys)) not in _TYPES
        if untyped and (prop, kind) != (WEIGHTS, "numbers"):
            raise ArgumentError(f"it has no type for {_width(keys)} numbers")
        if kind == "index" and prop not in INDEX_PROPERTIES:
            raise ArgumentError("it has no type for an index")
        if muted and (prop not in BONE_FIELDS or len(keys) > 1):
            raise ArgumentError("only a bone's channel of one key can be muted")

        may_be_bone = prop in BONE_FIELDS and (bool(target) or muted)
        must_be_bone = may_be_bone and (muted or target in self._joints or target == MODEL)
        rest = self._rest(target) if may_be_bone and self._clip.from_rest else None
        chords = self._clip.nlerp and kind == "rotation" and _width(keys) == 4
        unnamed = any(names.interp_of(easing) is None for easing in set(_easings(keys)[:-1]))
        lost_angles = _is_euler(prop, keys) and prop != "rotation"
        if (
            rest
            or chords
            or unnamed
            or lost_angles
            or (must_be_bone and not _fits_bone(prop, keys))
        ):
            keys = self._resampled(prop, keys, rest)
        if may_be_bone and _fits_bone(prop, keys):
            self._add_bone(target, prop, keys, muted=muted)
        elif untyped:
            for index, column in enumerate(keys.values.T):
                weight = Keys(keys.times, column, _named(keys))
                self._add_property(target, f"{WEIGHTS}.{index}", weight)
        else:
            self._add_property(target, prop, keys)

    def _rest(self, target: str) -> Skeleton | None:
        """The joint alone, or None for a target that is no joint."""
        if self._skeleton is None:
            raise ArgumentError(
                "its keys act from rest, so it needs a skeleton: "
                "save Bundle(skeleton, [clip]), or convert with --skeleton"
            )
        if target not in self._joints:
            raise ArgumentError("its keys act from rest, and the skeleton has no such joint")
        joint = [self._joints[target]]
        return Skeleton(
            [target],
            [-1],
            translations=self._skeleton.translations[joint],
            rotations=self._skeleton.rotations[joint],
            scales=self._skeleton.scales[joint],
        )

    def _resampled(self, prop: str, keys: Keys, rest: Skeleton | None) -> Keys:
        kind = _kind(prop, keys)
        if kind in ("bool", "index"):
            raise ArgumentError(
                "it has no name for the easing, and such values cannot be resampled"
            )
        if kind == "rotation":
            curve = joint_curve(keys, "rotation", nlerp=self._clip.nlerp, rest=rest)
        else:
            curve = joint_curve(keys, prop, rest=rest) if rest else number_curve(keys)
        return linear_keys(curve, keys.times, kind)

    def _add_bone(self, target: str, prop: str, keys: Keys, *, muted: bool) -> None:
        pairs = list(zip(keys.times.astype(np.float32), map(tuple, keys.values), strict=True))
        if len(pairs) == 1 and not muted:  # alone, the key would not play
            time, value = pairs[0]
            first, last = np.float32(0), time or np.float32(self._clip.length or 1)
            pairs = [(first, value), (last, value)]
        empty = {"bone_name": target} | {field: list[Any]() for field in BONE_FIELDS.values()}
        self.bones.setdefault(target, empty)[BONE_FIELDS[prop]] = pairs

    def _add_property(self, target: str, prop: str, keys: Keys) -> None:
        if target == MODEL:
            raise ArgumentError(f'"{MODEL}" would mean the model there')
        component, field = names.component_and_field(prop)
        if (target, component, field) in self.properties:
            raise ArgumentError(f'another channel is also "{component}.{field}"')
        type_name = _TYPES[_kind(prop, keys), _width(keys)]
        rows = zip(keys.times, keys.values.reshape(len(keys), -1), _easings(keys), strict=True)
        self.properties[target, component, field] = {
            "target": target or MODEL,
            "component": component,
            "field": field,
            "keys": [
                {
                    "time": np.float32(time),
                    "value": Variant(type_name, _payload(type_name, row)),
                    "interp": names.interp_of(easing)
                    or Variant("Linear"),  # the last leads nowhere
                }
                for time, row, easing in rows
            ],
        }


def _payload(type_name: str, row: Any) -> object:
    if type_name == "Bool":
        return bool(row[0] >= 0.5)
    return row[0] if type_name == "Float" else tuple(row)


def _kind(prop: str, keys: Keys) -> Kind:
    if keys.kind != "numbers":
        return keys.kind
    return "index" if prop in INDEX_PROPERTIES else "rotation" if prop == "rotation" else "numbers"


def _width(keys: Keys) -> int:
    return keys.values.size // len(keys)


def _easings(keys: Keys) -> tuple[str, ...]:
    given = keys.interpolation
    return (given,) * len(keys) if isinstance(given, str) else given


def _named(keys: Keys) -> list[str]:
    """The easings, but linear for a last one that would need tangents."""
    return [easing if names.interp_of(easing) else "linear" for easing in _easings(keys)]


def _is_euler(prop: str, keys: Keys) -> bool:
    return _kind(prop, keys) == "rotation" and _width(keys) == 3


def _fits_bone(prop: str, keys: Keys) -> bool:
    return not _is_euler(prop, keys) and all(map(names.is_linear, set(_easings(keys)[:-1])))

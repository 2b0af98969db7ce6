"""Clips: keys for the properties of named targets, with markers."""

import enum
import functools
import numbers
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any, Self

from animkit._base.arrays import snapped_time
from animkit._base.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit._base.native import (
    create,
    decode,
    encode,
    ffi,
    flag,
    known,
    lib,
    new_def,
    seconds,
)
from animkit._base.validators import instance
from animkit.assets.channels import Channels, CompressedChannels
from animkit.assets.display import ClipPictures, Shown
from animkit.assets.keys import KINDS as KINDS
from animkit.assets.keys import Keys as Keys
from animkit.assets.keys import Kind as Kind
from animkit.assets.marker import Marker as Marker

_ROBLOX_CORE = 1000  # the largest number, for the lowest priority
_NO_CHANNELS: Mapping[str, Mapping[str, Keys]] = MappingProxyType({})
CLIP_OPTIONS = (
    "length",
    "looped",
    "priority",
    "markers",
    "nlerp",
    "from_rest",
    "pingpong",
    "keyframe_names",
)


class Priority(enum.IntEnum):
    """Which tracks get a joint first: higher ones."""

    CORE = -1
    IDLE = 0
    MOVEMENT = 1
    ACTION = 2
    ACTION2 = 3
    ACTION3 = 4
    ACTION4 = 5

    @classmethod
    def parse(cls, value: object) -> "Priority":
        """Takes a member, its number, its name in any case, or Roblox's 1000 for Core."""
        if isinstance(value, str):
            if value.upper() not in cls.__members__:
                hint = did_you_mean(value, (name.title() for name in cls.__members__))
                raise UnknownNameError(f'unknown priority "{value:.100}"{hint}')
            return cls[value.upper()]
        if isinstance(value, numbers.Integral) and not isinstance(value, bool):
            rank = cls.CORE if int(value) == _ROBLOX_CORE else int(value)
            if cls.CORE <= rank <= cls.ACTION4:
                return cls(rank)
        raise ArgumentError(
            f'priority must be a name such as "Action" or a number from -1 to 5, got {value!r:.100}'
        )

    @classmethod
    def _missing_(cls, value: object) -> "Priority":
        return cls.parse(value)


class Clip(ClipPictures, Shown):
    """An immutable animation. It equals only itself.

    ``channels`` is ``{target: {property: Keys}}``. A target names a joint or a node below the
    model, or is "" for the model. "translation", "rotation" and "scale" move a joint, and any other
    channel animates a property. Without ``length``, the clip ends at
    its last key or marker. With ``nlerp``, rotations follow the chord between keys, as Roblox's
    do, instead of the arc. With ``from_rest``, a joint's keys act after its rest pose, as Roblox's
    do, instead of replacing it. ``muted`` holds more channels, which are kept but never played.
    ``keyframe_names`` label times as markers do, but only ``Track.on_keyframe`` hears them.
    """

    __slots__ = ("__weakref__", "_c", "_channels", "_muted")

    def __init__(
        self,
        name: str,
        channels: Mapping[str, Mapping[str, Keys]],
        *,
        length: float | None = None,
        looped: bool = False,
        priority: Priority | int | str = Priority.ACTION,
        markers: Iterable[Marker] = (),
        nlerp: bool = False,
        from_rest: bool = False,
        pingpong: bool = False,
        muted: Mapping[str, Mapping[str, Keys]] = _NO_CHANNELS,
        keyframe_names: Iterable[Marker] = (),
    ) -> None:
        texts: list[Any] = []  # alive until C has copied them

        def text(value: object, what: str) -> Any:
            texts.append(ffi.new("char[]", encode(value, what)))
            return texts[-1]

        given: object = channels
        compressed = given if isinstance(given, CompressedChannels) else None
        # Beside its compressed joints, a clip has the channels that C lists.
        channels = Channels(compressed.clip) if compressed else _copy_channels(given, "channels")
        self._muted = _copy_channels(muted, "muted")
        for target, properties in self._muted.items():
            encode(target, "a channel's target")
            for prop in properties:
                encode(prop, "a channel's property")
                if prop in (compressed.plain() if compressed else channels).get(target, ()):
                    raise ArgumentError(f'"{prop}" of "{target}" is in both channels and muted')
        c_channels = [
            {
                "size": ffi.sizeof("ak_channel"),
                "target": text(target, "a channel's target"),
                "property": text(prop, "a channel's property"),
                "keys": keys._c,
                "kind": KINDS[keys.kind],
            }
            for target, properties in channels.items()
            for prop, keys in properties.items()
        ]

        def marker_array(given: object, what: str) -> Any:
            fields = [
                {
                    "time": snapped_time(marker.time, "a marker's time"),
                    "name": text(marker.name, "a marker's name"),
                    "value": text(marker.value, "a marker's value"),
                }
                for marker in _list_markers(given, what)
            ]
            return ffi.new("ak_marker[]", fields)

        definition = new_def("ak_clip_def")
        definition.name = text(name, "a clip's name")
        definition.channels = channel_array = ffi.new("ak_channel[]", c_channels)
        definition.channel_count = len(channel_array)
        definition.markers = c_markers = marker_array(markers, "markers")
        definition.marker_count = len(c_markers)
        definition.keyframe_names = c_names = marker_array(keyframe_names, "keyframe_names")
        definition.keyframe_name_count = len(c_names)
        definition.priority = Priority.parse(priority)
        definition.looped = flag(looped, "looped")
        definition.nlerp = flag(nlerp, "nlerp")
        definition.from_rest = flag(from_rest, "from_rest")
        definition.ping_pong = flag(pingpong, "pingpong")
        definition.compressed_joints = compressed.clip if compressed else ffi.NULL
        if length is not None:
            definition.has_length = True
            definition.length = snapped_time(length, "length")
        self._c = create(lib.ak_clip_create, definition, lib.ak_clip_release)
        self._channels: Channels | CompressedChannels = (
            CompressedChannels(self._c) if compressed else Channels.copied_from(self._c, channels)
        )

    @classmethod
    def _adopt(cls, channels: Channels | CompressedChannels) -> Self:
        """The clip that C has already made."""
        clip = cls.__new__(cls)
        clip._c, clip._channels, clip._muted = channels.clip, channels, _NO_CHANNELS
        return clip

    @property
    def name(self) -> str:
        """What bundles, graphs and messages call it."""
        return decode(lib.ak_clip_name(self._c))

    @property
    def length(self) -> float:
        """Seconds. By default, the time of the last key or marker."""
        return seconds(lib.ak_clip_length(self._c))

    @property
    def pose_length(self) -> float:
        """The time of the last key in seconds, or 0 without any."""
        return seconds(lib.ak_clip_pose_length(self._c))

    @property
    def looped(self) -> bool:
        """Whether its tracks loop unless told otherwise. False by default."""
        return bool(lib.ak_clip_looped(self._c))

    @property
    def pingpong(self) -> bool:
        """Whether a loop goes there and back. False by default."""
        return bool(lib.ak_clip_ping_pong(self._c))

    @property
    def nlerp(self) -> bool:
        """Whether rotations follow the chord between keys, not the arc. False by default."""
        return bool(lib.ak_clip_nlerp(self._c))

    @property
    def from_rest(self) -> bool:
        """Whether joints' keys act after the rest pose, not in its place. False by default."""
        return bool(lib.ak_clip_from_rest(self._c))

    @property
    def priority(self) -> Priority:
        """What its tracks start with. ``Priority.ACTION`` by default."""
        return Priority(lib.ak_clip_priority(self._c))

    @property
    def markers(self) -> tuple[Marker, ...]:
        """In time order; those at one time keep the order that they were given in."""
        return _markers_from_c(lib.ak_clip_markers(self._c), lib.ak_clip_marker_count(self._c))

    @property
    def keyframe_names(self) -> tuple[Marker, ...]:
        """The times in seconds that its author named, in order, for ``Track.on_keyframe``."""
        count = lib.ak_clip_keyframe_name_count(self._c)
        return _markers_from_c(lib.ak_clip_keyframe_names(self._c), count)

    @property
    def channels(self) -> Mapping[str, Mapping[str, Keys]]:
        """``{target: {property: Keys}}``, read-only. Joints' keys are relative to the parent."""
        return MappingProxyType(self._channels.plain())

    @property
    def muted(self) -> Mapping[str, Mapping[str, Keys]]:
        """Channels that are kept and saved, but never played. Empty by default."""
        return self._muted

    @property
    def compressed(self) -> bool:
        """Whether ``ak.compress`` packed its joints' keys. False by default."""
        return bool(lib.ak_clip_compressed(self._c))

    @property
    def nbytes(self) -> int:
        """Bytes of memory that its keys, names and markers take."""
        return int(lib.ak_clip_bytes(self._c))

    def replace(self, **changes: Any) -> "Clip":
        """A copy with other values for any of the constructor's arguments."""
        names = ("name", "channels", "muted", *CLIP_OPTIONS)
        arguments = {name: getattr(self, name) for name in names if name != "channels"}
        arguments["channels"] = self._channels
        for name in changes:
            known("option", name, names)
        return Clip(**arguments | changes)

    def renamed(self, names: Mapping[str, str]) -> "Clip":
        """A copy whose targets have other names. A key of ``names`` may leave out the namespace."""
        if not isinstance(names, Mapping):
            raise ArgumentError(f"names must be a dict of old name to new, got {names!r:.100}")
        sources: dict[str, str] = {}
        channels = self.channels
        for old in (*channels, *self._muted):
            new = names.get(old, names.get(without_namespace(old), old))
            encode(new, f'the new name of "{old:.100}"')
            if sources.setdefault(new, old) != old:
                raise ArgumentError(f'"{sources[new]}" and "{old}" would both be named "{new}"')
        new_names = {old: new for new, old in sources.items()}
        return self.replace(
            channels={new_names[old]: keys for old, keys in channels.items()},
            muted={new_names[old]: keys for old, keys in self._muted.items()},
        )

    def __repr__(self) -> str:
        return f"<Clip {self.name!r}, {self.length:g} s{', looped' * self.looped}>"

    def __reduce__(self) -> tuple[Any, ...]:
        options = {option: getattr(self, option) for option in CLIP_OPTIONS}
        channels: object = self._channels
        if not self.compressed:
            channels = {target: dict(keys) for target, keys in self.channels.items()}
        muted = {target: dict(keys) for target, keys in self._muted.items()}
        return functools.partial(Clip, muted=muted, **options), (self.name, channels)


class ClipsByName(dict[str, Clip]):
    @classmethod
    def of(cls, clips: object) -> Self:
        """From a dict, or from a list of clips, which go by their own names."""
        if not isinstance(clips, Iterable):
            raise ArgumentError(f"clips must be a dict or a list of Clip, got {clips!r:.100}")
        found = cls()
        named = clips.items() if isinstance(clips, Mapping) else ((None, clip) for clip in clips)
        for key, clip in named:
            instance(clip, "each of clips", Clip)
            name = clip.name if key is None else encode(key, "a clip's name").decode()
            if name in found:
                raise ArgumentError(f'two clips are named "{name:.100}"')
            found[name] = clip
        return found

    def __missing__(self, name: str) -> Clip:
        raise UnknownNameError(f'unknown clip "{name!s:.100}"{did_you_mean(str(name), self)}')


def without_namespace(name: str) -> str:
    """As "Hips" is to "mixamorig:Hips"."""
    return name.rpartition(":")[2]


def _copy_channels(channels: object, what: str) -> Mapping[str, Mapping[str, Keys]]:
    expected = f"{what} must be {{target: {{property: Keys}}}}"
    if not isinstance(channels, Mapping):
        raise ArgumentError(f"{expected}, got {channels!r:.100}")
    for target, properties in channels.items():
        if not isinstance(properties, Mapping) or not all(
            isinstance(keys, Keys) for keys in properties.values()
        ):
            raise ArgumentError(f"{expected}, but {target!r:.100} has {properties!r:.100}")
    return MappingProxyType({target: MappingProxyType(dict(p)) for target, p in channels.items()})


def _markers_from_c(markers: Any, count: int) -> tuple[Marker, ...]:
    found = (markers[index] for index in range(count))
    return tuple(Marker(seconds(m.time), decode(m.name), decode(m.value)) for m in found)


def _list_markers(markers: object, what: str) -> list[Marker]:
    listed = list(markers) if isinstance(markers, Iterable) else None
    if listed is None or not all(isinstance(marker, Marker) for marker in listed):
        raise ArgumentError(f"{what} must be a list of Marker, got {markers!r:.100}")
    for marker in listed:
        if marker.until is not None:
            raise ArgumentError(
                f"a clip cannot hold the window {marker.name!r:.100}; give a marker with until to "
                "a bank entry, or an event with until to a state"
            )
    return listed

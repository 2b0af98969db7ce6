"""Values that the animator types or drags, and how they become keys."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import flag, known, number
from animkit._base.printable import printable
from animkit.assets.clip import Clip, Keys, Kind
from animkit.assets.keys import INDEX_PROPERTIES
from animkit.assets.skeleton import Skeleton
from animkit.editor import ClipEditor, Key
from animkit.editor.keys import TrackName, key_value, keys_of
from animkit.editor.values import euler_degrees, joint_named, played_value
from animkit.inspector.curves import Json
from animkit.studio.storage import SAME_FRAME

_IDENTITY = {"translation": (0.0,) * 3, "rotation": (0.0,) * 3, "scale": (1.0,) * 3}
_TYPES: dict[str, tuple[Kind, Any]] = {
    "number": ("numbers", 0.0),
    "vector": ("numbers", (0.0,) * 3),
    "color": ("color", (1.0,) * 4),
    "bool": ("bool", False),
}


class Posing:
    """A value that is set goes to the selected key, or is recorded, or else waits to be keyed."""

    def __init__(self, editor: ClipEditor, skeleton: Skeleton | None) -> None:
        self.editor = editor
        self._skeleton = skeleton
        self._unkeyed: dict[TrackName, Any] = {}
        self._preview: tuple[Clip, Clip] | None = None  # the edited clip, and it with those values
        self._last: dict[TrackName, Any] = {}  # what a track shows while it has no keys
        self._angles: dict[TrackName, Any] = {}  # as typed, to spell a quaternion the same way

    def drop_unkeyed(self, only: TrackName | None = None) -> None:
        kept = {} if only is None else {t: v for t, v in self._unkeyed.items() if t != only}
        self._unkeyed, self._preview = kept, None

    @property
    def preview(self) -> Clip:
        """The clip, with each unkeyed value in the place of its track."""
        clip = self.editor.clip
        if not self._unkeyed:
            return clip
        if self._preview is None or self._preview[0] is not clip:
            channels = {target: dict(keyed) for target, keyed in clip.channels.items()}
            for track, value in self._unkeyed.items():
                keys = Keys([0], [value], kind=self._kind(track))
                channels.setdefault(track.target, {})[track.property] = keys
            self._preview = clip, clip.replace(channels=channels, muted={})
        return self._preview[1]

    # Reading

    def properties(self, target: str) -> list[TrackName]:
        """The target's tracks, and those that it is known to take."""
        have = [track.property for track in self.editor.tracks if track.target == target]
        usual = [
            name for name in self._rest(target) if name != "translation" or "position" not in have
        ]
        return [TrackName(target, name) for name in dict.fromkeys([*usual, *have])]

    def fields(self, target: str) -> list[Json]:
        tracks = set(self.editor.tracks)
        return [
            {
                "property": track.property,
                "label": printable(track.property),
                "value": self.shown(track),
                "kind": self._kind(track),
                "hasTrack": track in tracks,
                "isUnkeyed": track in self._unkeyed,
            }
            for track in self.properties(target)
        ]

    def shown(self, track: TrackName) -> Any:
        """Its value at the playhead, with a rotation as XYZ Euler degrees."""
        value = self._value(track, self.editor.playhead)
        if self._kind(track) == "rotation" and np.size(value) == 4:
            return euler_degrees(value, self._angles.get(track, (0, 0, 0)))
        return value

    def _value(self, track: TrackName, time: float) -> Any:
        editor = self.editor
        if track in self._unkeyed:
            return self._unkeyed[track]
        if editor.selected and (editor.selected.track, editor.selected.time) == (track, time):
            return editor.selected.value
        if track in editor.tracks:
            value = editor.value_at(track.property, time, target=track.target)
            if value is not None:
                return value
        name = "translation" if track.property == "position" else track.property
        return self._last.get(track, self._rest(track.target).get(name, 0.0))

    def _kind(self, track: TrackName) -> Kind | None:
        if track.property == "rotation":
            return "rotation"
        if track.property in INDEX_PROPERTIES:
            return "index"
        is_there = track in self.editor.tracks
        return self.editor.kind(track.property, target=track.target) if is_there else None

    def _rest(self, target: str) -> dict[str, Any]:
        skeleton, joint = self._skeleton, joint_named(self._skeleton, target)
        rest: dict[str, Any] = dict(_IDENTITY)
        if skeleton is None or (target and joint is None):
            return rest
        if joint is not None and not self.editor.clip.from_rest:
            parts = skeleton.translations, skeleton.rotations, skeleton.scales
            rows = (key_value(part[skeleton.index(joint)]) for part in parts)
            rest = dict(zip(_IDENTITY, rows, strict=True))
        if joint and joint in skeleton.morph_weights:
            rest["weights"] = key_value(skeleton.morph_weights[joint])
        return rest | dict(skeleton.properties.get(joint or "", {}))

    # Editing

    def add_track(self, track: TrackName, type: str | None) -> None:
        """``type`` is for a property that the target is not known to take."""
        kind = None
        if type is not None and track not in self.properties(track.target):
            known("type", type, _TYPES)
            kind, self._last[track] = _TYPES[type]
        self.editor.add_track(track.property, target=track.target, kind=kind)

    def set(self, track: TrackName, part: int, given: object, *, final: bool, record: bool) -> None:
        """Changes one number of a value. Until it is ``final``, as in a drag, nothing is keyed."""
        value = self.shown(track)
        if isinstance(value, bool):
            value = flag(given, "value")
        elif not isinstance(value, tuple):
            value = key_value(number(given, "value"))
        elif type(part) is int and 0 <= part < len(value):
            value = key_value([*value[:part], number(given, "value"), *value[part + 1 :]])
        else:
            raise ArgumentError(f"{track} has no part {part!r:.100}")
        Clip("check", {track.target: {track.property: Keys([0], [value], kind=self._kind(track))}})
        self._unkeyed[track] = self._angles[track] = value
        self._preview, selected = None, self.editor.selected
        if final and selected and selected.track == track:
            self.editor.set_value(value)
            del self._unkeyed[track]
        elif final and record:
            self.key([track])

    def key(self, tracks: Iterable[TrackName], time: float | None = None) -> None:
        """Keys what those tracks show, as one edit."""
        time = self.editor.playhead if time is None else time
        values = {track: self._storable(track, self._value(track, time)) for track in tracks}
        times = {track: self._frame_of(track, time) for track in values}
        with self.editor.one_edit():
            for track, value in values.items():
                self.editor.add_key(track.property, value, times[track], target=track.target)
        self._unkeyed = {t: value for t, value in self._unkeyed.items() if t not in values}
        self._preview = None

    def key_all(self) -> None:
        if not self.editor.tracks and not self._unkeyed:
            raise StateError("there is no track to key; add one first")
        self.key(dict.fromkeys([*self.editor.tracks, *self._unkeyed]))

    def set_to_pose(self, key: Key) -> None:
        self.editor.set_value(self._value(key.track, self.editor.playhead), key)
        self.drop_unkeyed(key.track)

    def move(self, key: Key, time: float) -> None:
        """It takes the place of a key that it lands on."""
        editor, other = self.editor, self.key_at(key.track, self.editor.snapped(time))
        with editor.one_edit():
            if other is not None and other != key:
                editor.delete_key(other)
            editor.select(key if other == key and editor.snap else editor.move_key(time, key))
        self.drop_unkeyed()

    def delete(self, key: Key) -> None:
        self._last[key.track] = key.value
        self.editor.delete_key(key)

    def key_at(self, track: TrackName, time: float) -> Key | None:
        time = self._frame_of(track, time)
        keys = self.editor.keys(track.property, target=track.target)
        return next((key for key in reversed(keys) if key.time == time), None)

    def _frame_of(self, track: TrackName, time: float) -> float:
        """That time, or that of the track's key which is as good as on it."""
        keys = keys_of(self.editor.clip, track)
        if keys is None:
            return time
        nearest = float(keys.times[np.abs(keys.times - time).argmin()])
        return nearest if abs(nearest - time) < SAME_FRAME else time

    def _storable(self, track: TrackName, value: Any) -> Any:
        """A joint's new rotation track holds quaternions, as every format can."""
        is_new = track.property == "rotation" and keys_of(self.editor.clip, track) is None
        if is_new and len(value) == 3 and joint_named(self._skeleton, track.target):
            return played_value("rotation", Keys([0], [value]), 0)
        return value

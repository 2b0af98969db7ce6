"""One state of a clip that is being edited. Its contents never change, so undo keeps old drafts."""

import bisect
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from animkit._base.errors import AnimKitError
from animkit._base.native import encode
from animkit.assets.clip import CLIP_OPTIONS, Clip, Keys, Kind
from animkit.editor.keys import Key, TrackName, key_value, keys_of, pack, unpack

_SYNONYMS = {"position": "translation", "translation": "position"}


class _Added(NamedTuple):
    """Keys that no clip holds yet, as a list that drafts share."""

    key: Key
    earlier: "_Added | None"


class Draft:
    """Added keys wait until ``clip`` is read, so that adding one does not copy all the others."""

    def __init__(self, clip: Clip, kinds: Mapping[TrackName, Kind | None]) -> None:
        self.kinds = kinds  # every track, those without keys too
        self.length = clip.length
        self.from_rest = clip.from_rest
        self._base = clip
        self._added: _Added | None = None
        self._unpacked: dict[TrackName, list[Key]] = {}  # a cache, handed on to the next draft

    @property
    def clip(self) -> Clip:
        if self._added is not None:
            played, muted = _flat(self._base.channels), _flat(self._base.muted)
            for track in dict.fromkeys(key.track for key in self._added_keys()):
                packed = pack(self._sorted(track), self.kinds[track])
                (muted if track in muted else played)[track] = packed
            changes = {"channels": _nested(played), "muted": _nested(muted), "length": self.length}
            self._base, self._added = self._base.replace(**changes), None
        return self._base

    @classmethod
    def of(cls, clip: Clip) -> "Draft":
        channels = _flat(clip.channels) | _flat(clip.muted)
        return cls(clip, {track: keys.kind for track, keys in channels.items()})

    def track(self, target: str, property: str) -> TrackName:
        """The name that this track has here, or would have."""
        encode(target, "target")
        encode(property, "property")
        track, synonym = TrackName(target, property), TrackName(target, _SYNONYMS.get(property, ""))
        return synonym if track not in self.kinds and synonym in self.kinds else track

    def keys(self, track: TrackName) -> list[Key]:
        return list(self._sorted(track))

    def key_near(self, track: TrackName, time: float) -> Key | None:
        """The last key up to that time, or else the first."""
        keys = self._sorted(track)
        return keys[max(_index_after(keys, time) - 1, 0)] if keys else None

    def _sorted(self, track: TrackName) -> list[Key]:
        if track not in self._unpacked:
            packed = keys_of(self._base, track)
            keys = [] if packed is None else unpack(track, packed)
            for key in self._added_keys():
                if key.track == track:
                    _put(keys, key)
            self._unpacked[track] = keys
        return self._unpacked[track]

    def _added_keys(self) -> list[Key]:
        keys, added = [], self._added
        while added is not None:
            keys.append(added.key)
            added = added.earlier
        return keys[::-1]

    def with_added(self, keys: Sequence[Key]) -> "Draft":
        """Each key, one for a track, in place of any at its time. Itself if they are all there."""
        keys = [key for key in keys if key != self.key_near(key.track, key.time)]
        if not keys:
            return self
        stored = [found for key in keys if (found := self._stored_alone(key)) is not None]
        if len(stored) < len(keys):
            return self.with_keys({key.track: _put(self.keys(key.track), key) for key in keys})
        draft = Draft(self._base, self.kinds)
        draft.length, draft._added = self.length, self._added
        draft._unpacked, self._unpacked = self._unpacked, {}
        for key in stored:
            track_keys = draft._unpacked[key.track]
            count = len(track_keys)
            if len(_put(track_keys, key)) > count:
                draft.length = max(draft.length, key.time)
            draft._added = _Added(key, draft._added)
        return draft

    def _stored_alone(self, key: Key) -> Key | None:
        """The key, checked, as its track would hold it; None if it changes more than itself."""
        near = self.key_near(key.track, key.time)
        keys = self._sorted(key.track)
        if near is None or len(keys) == 1:  # it may set the track's kind, or unmute it
            return None
        # A track has tangents just while one of its keys is cubic.
        cubic = key.easing == "cubic" or (
            near.tangents is not None
            and any(other.easing == "cubic" and other.time != key.time for other in keys)
        )
        if cubic != (near.tangents is not None):
            return None
        alone = pack([key], self.kinds[key.track])
        try:
            Clip(self._base.name, _nested({key.track: alone}))
        except AnimKitError:  # the whole track's error says which key it is
            return None
        [stored] = unpack(key.track, alone)
        if cubic and stored.tangents is None:
            flat = key_value(np.zeros(np.shape(key.value)))
            return stored._replace(tangents=key.tangents or (flat, flat))
        return stored

    def with_options(self, **options: Any) -> "Draft":
        return Draft(self.clip.replace(**options), self.kinds)

    def with_keys(self, changes: Mapping[TrackName, Sequence[Key]]) -> "Draft":
        """Replaces or adds those tracks. The clip grows to hold a key at a new time."""
        played, muted = _flat(self.clip.channels), _flat(self.clip.muted)
        kinds, length = dict(self.kinds), self.clip.length
        for track, keys in changes.items():
            kind, before = kinds.setdefault(track, None), played.get(track) or muted.get(track)
            old_times = set() if before is None else set(before.times.tolist())
            length = max([length, *(key.time for key in keys if key.time not in old_times)])
            if not keys or len(muted.get(track, ())) == 1 < len(keys):
                muted.pop(track, None)  # a lone key that gains another has become a curve
            if keys:
                (muted if track in muted else played)[track] = packed = pack(keys, kind)
                kinds[track] = packed.kind
            else:
                played.pop(track, None)
        clip = self.clip.replace(channels=_nested(played), muted=_nested(muted), length=length)
        return Draft(clip, kinds)

    def forget_unpacked(self) -> None:
        """Frees what only the draft that is being edited needs."""
        self._unpacked = {}

    def same_as(self, other: "Draft") -> bool:
        """Whether an edit that made this draft from ``other`` changed nothing."""
        if self._added is not None:
            return self is other
        return self.kinds == other.kinds and same_clip(self.clip, other.clip)

    def without(self, track: TrackName) -> "Draft":
        kinds = {name: kind for name, kind in self.kinds.items() if name != track}
        return Draft(self.with_keys({track: []}).clip, kinds)


def _index_after(keys: Sequence[Key], time: float) -> int:
    return bisect.bisect_right(keys, time, key=lambda key: key.time)


def _put(keys: list[Key], key: Key) -> list[Key]:
    """Inserts the key, in place of the last one at its time."""
    end = _index_after(keys, key.time)
    start = end - 1 if end and keys[end - 1].time == key.time else end
    keys[start:end] = [key]
    return keys


def same_clip(a: Clip, b: Clip) -> bool:
    """Whether they hold the same animation, whatever the order of their tracks."""
    if any(getattr(a, option) != getattr(b, option) for option in ("name", *CLIP_OPTIONS)):
        return False
    pairs = (_flat(a.channels), _flat(b.channels)), (_flat(a.muted), _flat(b.muted))
    return all(
        ours.keys() == theirs.keys() and all(_same_keys(t, ours[t], theirs[t]) for t in ours)
        for ours, theirs in pairs
    )


def _same_keys(track: TrackName, a: Keys, b: Keys) -> bool:
    if a is b:
        return True
    if a.kind != b.kind or not np.array_equal(a.times, b.times):
        return False
    if not np.array_equal(a.values.ravel(), b.values.ravel()):
        return False
    if a.interpolation == b.interpolation and a.in_tangents is b.in_tangents is None:
        return True
    return unpack(track, a) == unpack(track, b)


def _flat(channels: Mapping[str, Mapping[str, Keys]]) -> dict[TrackName, Keys]:
    return {
        TrackName(target, property): keys
        for target, properties in channels.items()
        for property, keys in properties.items()
    }


def _nested(tracks: Mapping[TrackName, Keys]) -> dict[str, dict[str, Keys]]:
    channels: dict[str, dict[str, Keys]] = {}
    for track, keys in tracks.items():
        channels.setdefault(track.target, {})[track.property] = keys
    return channels

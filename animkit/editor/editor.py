"""The clip editor: a timeline without the drawing."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from animkit._base.errors import ArgumentError, StateError, UnknownNameError, did_you_mean
from animkit._base.native import flag, known, number
from animkit.assets.bundle import Bundle
from animkit.assets.clip import KINDS, Clip, Keys, Kind, Marker
from animkit.editor import values
from animkit.editor.draft import Draft, same_clip
from animkit.editor.keys import Key, TrackName, key_easing, key_time, key_value, keys_of
from animkit.editor.watcher import Watcher, overlap
from animkit.formats.files import StrPath
from animkit.formats.loader import load
from animkit.formats.saver import check_rewritable, save, writer_for
from animkit.runtime.nodes import Model, Node

_FRAME = 1 / 30  # what ``step`` moves by without a snap interval


class ClipEditor:
    """Edits a copy of ``clip``, or a new clip of that name that is a second long.

    ``node`` is what gets posed and keyed. A track is named by a property and a ``target``: a joint,
    a node below ``node``, or "" for ``node`` itself. Where a call takes a ``key``, the default is
    the selected one; where it takes a ``time``, the playhead. A refused edit changes nothing.
    """

    def __init__(self, clip: Clip | str, node: Node | None = None, *, snap: float = 0) -> None:
        if not isinstance(clip, Clip | str):
            raise ArgumentError(f"clip must be a Clip or the name of a new one, got {clip!r:.100}")
        if not isinstance(node, Node | None):
            raise ArgumentError(f"node must be a Node or None, got {node!r:.100}")
        self._saved = Clip(clip, {}, length=1) if isinstance(clip, str) else clip
        self._draft = Draft.of(self._saved)
        self._undone: list[Draft] = []
        self._history: list[Draft] = []
        self._node = node
        self._watcher = None if node is None else Watcher(node, self._capture)
        self._path: Path | None = None
        self._file = Bundle(None), self._saved.name  # all that the file holds, and our name in it
        self._playhead = 0.0
        self._selected: Key | None = None
        self._recording = self._previewing = False
        self.snap = snap

    # Files

    @classmethod
    def open(
        cls, path: StrPath, node: Node | None = None, *, clip: str | None = None, snap: float = 0
    ) -> Self:
        """Edits a file's clip. ``clip`` names it where there are several."""
        bundle = load(path)
        if clip is None:
            if len(bundle.clips) != 1:
                raise ArgumentError(f"{path} has the clips {list(bundle.clips)}; name one in clip=")
            [clip] = bundle.clips
        editor = cls(bundle.clips[clip], node, snap=snap)
        editor._path, editor._file = Path(path).absolute(), (bundle, clip)
        return editor

    def save(self, path: StrPath | None = None) -> None:
        """Writes to ``path``, or to the last one. The opened file keeps all else that it held."""
        path = self._path if path is None else path
        if path is None:
            raise StateError("this clip has no file yet; give save a path")
        writer_for(path)  # raises for what is not a path
        clip, (bundle, name) = self._draft.clip, self._file
        if self._path is None or Path(path).resolve() != self._path.resolve():
            bundle, name = Bundle(None), clip.name
        else:
            check_rewritable(path)
        if Path(path).suffix.lower() == ".animsm":
            raise ArgumentError(f"{path}: a .animsm file holds no clips; save to a .anim file")
        save(path, bundle._with_clips({name: clip}))
        self._path, self._file, self._saved = Path(path).absolute(), (bundle, name), clip

    @property
    def path(self) -> Path | None:
        """The file last opened or saved, or None."""
        return self._path

    @property
    def dirty(self) -> bool:
        """Whether the clip differs from the one last saved, or else from the first."""
        return not same_clip(self._draft.clip, self._saved)

    @property
    def clip(self) -> Clip:
        """What ``build`` would copy. It stays the same object until the next edit."""
        return self._draft.clip

    def build(self) -> Clip:
        """A new immutable clip, without the tracks that have no keys."""
        return self._draft.clip.replace()

    # Undo

    @property
    def can_undo(self) -> bool:
        """Whether there is an edit to take back."""
        return bool(self._history)

    @property
    def can_redo(self) -> bool:
        """Whether an edit was taken back, with no other made since."""
        return bool(self._undone)

    def undo(self) -> bool:
        """Takes back the last edit. False if there is none."""
        return self._travel(self._history, self._undone)

    def redo(self) -> bool:
        """Makes the last undone edit again. False if there is none."""
        return self._travel(self._undone, self._history)

    @contextlib.contextmanager
    def one_edit(self) -> Iterator[None]:
        """The edits of a ``with`` block are undone together. If it raises, none of them stays."""
        before, history, undone = self._draft, self._history, self._undone
        place = self._playhead, self._selected
        self._history, self._undone = [], []
        try:
            yield
        except BaseException:
            self._draft, self._playhead = before, place[0]
            self._select(place[1])
            raise
        finally:
            self._history, self._undone = history, undone
        if not Draft(self._draft.clip, self._draft.kinds).same_as(before):
            history.append(before)
            undone.clear()

    def _travel(self, source: list[Draft], destination: list[Draft]) -> bool:
        if not source:
            return False
        destination.append(self._draft)
        self._show(source.pop())
        return True

    def _commit(self, draft: Draft) -> None:
        if not draft.same_as(self._draft):
            self._history.append(self._draft)
            self._undone.clear()
            self._show(draft)

    def _show(self, draft: Draft) -> None:
        self._draft.forget_unpacked()
        self._draft = draft
        if (selected := self._selected) is not None:
            # The selection stays with the key at its place, whatever its value and easing are now.
            there = [key for key in draft.keys(selected.track) if key.time == selected.time]
            self._select(selected if selected in there else there[-1] if there else None)

    # The timeline

    @property
    def length(self) -> float:
        """Seconds. It grows to hold a new key or marker, and setting it is an edit."""
        return self._draft.length

    @length.setter
    def length(self, length: float) -> None:
        self._commit(self._draft.with_options(length=key_time(length, "length")))

    @property
    def snap(self) -> float:
        """The interval in seconds that moved keys land on. The default, 0, is none."""
        return self._snap

    @snap.setter
    def snap(self, interval: float) -> None:
        self._snap = key_time(interval, "snap")

    def snapped(self, time: float) -> float:
        """The multiple of ``snap`` that is nearest to ``time``, in seconds."""
        time = key_time(time)
        return key_time(math.floor(time / self._snap + 0.5) * self._snap) if self._snap else time

    @property
    def playhead(self) -> float:
        """Seconds, 0 at first. Moving it drops the selection."""
        return self._playhead

    @playhead.setter
    def playhead(self, time: float) -> None:
        self._playhead = key_time(time, "playhead")
        self._select(None)

    def step(self, frames: float = 1) -> None:
        """Moves the playhead, within the clip, by snap intervals or else by 30ths of a second."""
        time = self._playhead + number(frames, "frames") * (self._snap or _FRAME)
        self.playhead = min(max(time, 0), self.length)

    @property
    def selected(self) -> Key | None:
        """The key that calls act on by default, or None."""
        return self._selected

    def select(self, key: Key | None) -> None:
        """Jumps the playhead to the key. While it is selected, posing the node updates it."""
        if key is not None:
            self._playhead = self._existing(key).time
        self._select(key)

    def _select(self, key: Key | None) -> None:
        self._selected = key
        self._listen()

    def _time(self, time: float | None) -> float:
        return self._playhead if time is None else key_time(time)

    # Tracks

    @property
    def tracks(self) -> list[TrackName]:
        """Pairs of ``(target, property)``."""
        return list(self._draft.kinds)

    def add_track(self, property: str, *, target: str = "", kind: Kind | None = None) -> None:
        """Adds a track without keys. ``kind`` is that of ``Keys``."""
        track = self._draft.track(target, property)
        if not property:
            raise ArgumentError("a track's property must not be empty")
        if track in self._draft.kinds:
            raise ArgumentError(f"there is already a track for {track}")
        if kind is not None:
            known("kind", kind, KINDS)
        self._commit(Draft(self._draft.clip, {**self._draft.kinds, track: kind}))

    def kind(self, property: str, *, target: str = "") -> Kind | None:
        """That of a track's ``Keys``; None if it has had no key and was given no kind."""
        return self._draft.kinds[self._track(target, property)]

    def remove_track(self, property: str, *, target: str = "") -> None:
        """Removes a track with its keys."""
        self._commit(self._draft.without(self._track(target, property)))

    def _track(self, target: str, property: str) -> TrackName:
        track = self._draft.track(target, property)
        if track not in self._draft.kinds:
            hint = did_you_mean(property, (t.property for t in self.tracks if t.target == target))
            raise UnknownNameError(f"there is no track for {track}{hint}")
        return track

    # Keys

    def keys(self, property: str, *, target: str = "") -> list[Key]:
        """A track's keys in time order, as they are now."""
        return self._draft.keys(self._track(target, property))

    def value_at(self, property: str, time: float | None = None, *, target: str = "") -> Any:
        """What a track gives at ``time``, in the form of its keys; None if it has none."""
        track, clip = self._track(target, property), self._draft.clip
        keys = keys_of(clip, track)
        return keys and values.keyed_value(track.property, keys, self._time(time), nlerp=clip.nlerp)

    def add_key(
        self,
        property: str,
        value: object = None,
        time: float | None = None,
        easing: str | None = None,
        *,
        target: str = "",
    ) -> Key:
        """Keys ``value``, or the node's current one, in place of any key at that time."""
        track, time = self._draft.track(target, property), self._time(time)
        value = self._current([track])[track] if value is None else value
        self._commit(self._draft.with_added([self._keyed(track, value, time, easing)]))
        stored = self._draft.key_near(track, time)
        assert stored is not None
        return stored

    def key_all(self, time: float | None = None) -> None:
        """Keys the current value of every track, as one edit."""
        self._key(self._current(self.tracks), self._time(time))

    def key_pose(self, time: float | None = None, joints: Iterable[str] | None = None) -> None:
        """Keys the translation, rotation and scale of the model's joints, as one edit."""
        model = self._posed()
        if not isinstance(model, Model) or (skeleton := model.skeleton) is None:
            raise StateError(f"{model.name} has no skeleton, so it has no pose")
        if isinstance(joints, str) or not isinstance(joints, Iterable | None):
            raise ArgumentError(f"joints must be a list of names, got {joints!r:.100}")
        names = skeleton.names
        chosen = names if joints is None else [names[skeleton.index(name)] for name in joints]
        targets = {values.joint_of(model, track.target): track.target for track in self.tracks}
        tracks = [TrackName(targets.get(n, n), p) for n in chosen for p in values.JOINT_PROPERTIES]
        self._key(self._current(tracks), self._time(time))

    def move_key(self, time: float, key: Key | None = None) -> Key:
        """Retimes a key, to the nearest multiple of ``snap``. It may pass others."""
        key, time = self._existing(key), self.snapped(time)
        if time != key.time and any(other.time == time for other in self._draft.keys(key.track)):
            raise ArgumentError(f"{key.track} already has a key at {time:g} s")
        return self._replace(key, key._replace(time=time))

    def set_easing(self, easing: str, key: Key | None = None) -> Key:
        """Says how a key leads to the next: an entry of ``EASING_MENU``, or any easing's name."""
        key = self._existing(key)
        return self._replace(key, key._replace(easing=key_easing(easing)))

    def set_value(self, value: object = None, key: Key | None = None) -> Key:
        """Gives a key another value: by default, the node's current one."""
        key = self._existing(key)
        value = self._current([key.track])[key.track] if value is None else value
        return self._replace(key, key._replace(value=self._fitted(key.track, value, key)))

    def delete_key(self, key: Key | None = None) -> None:
        """The track stays, even without keys."""
        key = self._existing(key)
        keys, selected = self._draft.keys(key.track), key == self._selected
        keys.remove(key)
        self._commit(self._draft.with_keys({key.track: keys}))
        if selected:
            self._select(None)

    def _existing(self, key: Key | None) -> Key:
        key = self._selected if key is None else key
        if key is None:
            raise StateError("no key is selected")
        if not isinstance(key, Key):
            raise ArgumentError(f"key must be one of editor.keys(...), got {key!r:.100}")
        if key not in self._draft.keys(key.track):
            raise StateError(f"the key of {key.track} at {key.time:g} s has changed or is gone")
        return key

    def _replace(self, old: Key, new: Key) -> Key:
        keys, selected = self._draft.keys(old.track), old == self._selected
        keys[keys.index(old)] = new
        self._commit(self._draft.with_keys({old.track: keys}))
        stored = self._draft.keys(old.track)[sorted(keys, key=lambda key: key.time).index(new)]
        if selected:
            self.select(stored)
        return stored

    def _key(self, given: Mapping[TrackName, object], time: float) -> None:
        keys = [self._keyed(track, value, time) for track, value in given.items()]
        self._commit(self._draft.with_added(keys))

    def _keyed(
        self, track: TrackName, value: object, time: float, easing: str | None = None
    ) -> Key:
        """A new key, or the one at that time with another value."""
        key = self._draft.key_near(track, time)
        value = self._fitted(track, value, key)
        if key is None or key.time != time:
            key = Key(track, time, value, "step" if type(value) is bool else "linear")
        easing = key.easing if easing is None else key_easing(easing)
        return key._replace(value=value, easing=easing)

    def _fitted(self, track: TrackName, given: object, near: Key | None) -> Any:
        """A value in the form that the track's keys have. ``near`` is the key that it follows."""
        value = key_value(given)
        if track.property == "rotation" or self._draft.kinds.get(track) == "rotation":
            euler = self._on_a_node(track) if near is None else np.size(near.value) == 3
            if euler and np.size(value) == 4:
                value = key_value(values.euler_degrees(value, near.value if near else (0, 0, 0)))
            elif near is not None and not euler and np.size(value) == 3:
                value = key_value(values.played_value("rotation", Keys([0], [value]), 0))
        if near and (type(value), np.size(value)) != (type(near.value), np.size(near.value)):
            raise ArgumentError(
                f"{track} holds values like {near.value!r:.100}, got {given!r:.100}"
            )
        return value

    def _on_a_node(self, track: TrackName) -> bool:
        if self._node is None or not self._node.alive:
            return not track.target
        return values.joint_of(self._node, track.target) is None

    # Markers

    @property
    def markers(self) -> tuple[Marker, ...]:
        """In time order."""
        return self._draft.clip.markers

    def add_marker(self, name: str = "event", time: float | None = None, value: str = "") -> Marker:
        """Adds a marker at ``time`` in seconds, which is the playhead by default."""
        marker = Marker(self._time(time), name, value)
        length = max(self.length, marker.time)
        self._commit(self._draft.with_options(markers=[*self.markers, marker], length=length))
        return marker

    def remove_marker(self, marker: Marker | str) -> None:
        """Removes one marker, or all of that name."""
        markers = list(self.markers)
        if isinstance(marker, Marker) and marker in markers:
            markers.remove(marker)
        elif isinstance(marker, str):
            markers = [other for other in markers if other.name != marker]
        if len(markers) == len(self.markers):
            hint = did_you_mean(str(marker), (other.name for other in markers))
            raise UnknownNameError(f"there is no marker {marker!r:.100}{hint}")
        self._commit(self._draft.with_options(markers=markers))

    # The node

    def _posed(self) -> Node:
        if self._node is None:
            raise StateError("this editor has no node; make it with ClipEditor(clip, node)")
        return self._node

    def _current(self, tracks: list[TrackName]) -> dict[TrackName, Any]:
        return values.current_values(self._posed(), tracks, from_rest=self._draft.from_rest)

    def preview(self) -> None:
        """Sets the nodes' properties to what the clip shows at the playhead. It keys nothing."""
        root, clip = self._posed(), self._draft.clip
        self._previewing = True
        try:
            for target, properties in clip.channels.items():
                node = values.node_of(root, target)
                if node is not None and values.joint_of(root, target) is None:
                    for name, keys in properties.items():
                        value = values.played_value(name, keys, self._playhead, nlerp=clip.nlerp)
                        node.set(name, value)
        finally:
            self._previewing = False

    @property
    def recording(self) -> bool:
        """While it is on, setting a property of the node, or below it, keys it at the playhead."""
        return self._recording

    @recording.setter
    def recording(self, on: bool) -> None:
        if flag(on, "recording"):
            self._posed()
        self._recording = bool(on)
        self._listen()

    def _listen(self) -> None:
        if self._watcher is not None:
            self._watcher.listen(self._recording or self._selected is not None)

    def _capture(self, node: Node, target: str, property: str, value: object) -> None:
        if self._previewing:
            return
        track = self._draft.track(target, property)
        # Setting "position.x" changes a track of "position", and the other way round.
        given = {
            other: value if other == track else node.get(other.property)
            for other in self.tracks
            if other.target == track.target and overlap(other.property, track.property)
        } or {track: value}
        if self._selected is not None and self._selected.track in given:
            self.set_value(given[self._selected.track])
        elif self._recording:
            self._key(given, self._playhead)

    def __repr__(self) -> str:
        clip = self._draft.clip
        return f"<ClipEditor {clip.name!r}, {len(self.tracks)} tracks{', dirty' * self.dirty}>"

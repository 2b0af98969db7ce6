"""The commands of the page's timeline, on one clip. A track is ``[target, property]``."""

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import flag, number
from animkit.assets.clip import Marker
from animkit.editor import Key
from animkit.editor.keys import TrackName, key_time
from animkit.inspector.curves import Json
from animkit.studio.dopesheet import easing_label
from animkit.studio.posing import Posing

_DEFAULT_SNAP = 1 / 30


class Timeline:
    """Each command is at most one step of undo. A key is given by its track and its time."""

    def __init__(self, posing: Posing) -> None:
        self.posing, self.editor = posing, posing.editor
        self.editor.snap = _DEFAULT_SNAP

    def state(self, target: str) -> Json:
        """With the values of that target."""
        editor, key = self.editor, self.editor.selected
        return {
            "playhead": editor.playhead,
            "snap": editor.snap,
            "canUndo": editor.can_undo,
            "canRedo": editor.can_redo,
            "target": target,
            "fields": self.posing.fields(target),
            "selected": key
            and {
                "track": key.track,
                "time": key.time,
                "easing": easing_label(key.easing),
                "value": self.posing.shown(key.track),
                "isRotation": key.track.property == "rotation",
            },
        }

    # The playhead

    def seek(self, time: float) -> None:
        """To the nearest multiple of the snap interval, or to an end."""
        time, length = max(number(time, "time"), 0), self.editor.length
        self._go(length if time >= length else min(self.editor.snapped(time), length))

    def step(self, frames: float) -> None:
        self.editor.playhead = self.editor.snapped(self.editor.playhead)
        self.editor.step(frames)
        self.posing.drop_unkeyed()

    def advance(self, seconds: float, loops: bool) -> None:
        time, length = self.editor.playhead + number(seconds, "seconds"), self.editor.length
        self._go(time % length if flag(loops, "loops") and length else min(time, length))

    def _go(self, time: float) -> None:
        self.editor.playhead = time
        self.posing.drop_unkeyed()

    def set_snap(self, seconds: float) -> None:
        self.editor.snap = seconds

    # The clip

    def undo(self) -> None:
        self.editor.undo()
        self.posing.drop_unkeyed()

    def redo(self) -> None:
        self.editor.redo()
        self.posing.drop_unkeyed()

    def set_length(self, seconds: float) -> None:
        self.editor.length = seconds
        if self.editor.playhead > self.editor.length:
            self._go(self.editor.length)

    def add_track(self, track: list[str], type: str | None = None) -> None:
        self.posing.add_track(_track(track), type)

    def remove_track(self, track: list[str]) -> None:
        target, property = _track(track)
        self.editor.remove_track(property, target=target)
        self.posing.drop_unkeyed(TrackName(target, property))

    # Keys

    def select(self, track: list[str], time: float) -> None:
        self.editor.select(self._key(track, time))
        self.posing.drop_unkeyed()

    def deselect(self) -> None:
        self.editor.select(None)

    def add_key(self, track: list[str], time: float | None = None) -> None:
        """One that is given a time is also selected."""
        at = None if time is None else self.editor.snapped(max(number(time, "time"), 0))
        self.posing.key([_track(track)], at)
        if at is not None:
            self.select(track, at)

    def key_all(self) -> None:
        self.posing.key_all()

    def move_key(self, track: list[str], time: float, to: float) -> None:
        self.posing.move(self._key(track, time), max(number(to, "to"), 0))

    def delete_key(self, track: list[str], time: float) -> None:
        self.posing.delete(self._key(track, time))

    def set_easing(self, track: list[str], time: float, easing: str) -> None:
        self.editor.set_easing(easing, self._key(track, time))

    def set_to_pose(self, track: list[str], time: float) -> None:
        self.posing.set_to_pose(self._key(track, time))

    def drag(self, track: list[str], part: int, value: object) -> None:
        self.posing.set(_track(track), part, value, final=False, record=False)

    def set_value(self, track: list[str], part: int, value: object, record: bool = False) -> None:
        self.posing.set(_track(track), part, value, final=True, record=flag(record, "record"))

    def _key(self, track: list[str], time: float) -> Key:
        key = self.posing.key_at(_track(track), key_time(time))
        if key is None:
            raise StateError(f"{_track(track)} has no key at {time:g} s")
        return key

    # Markers

    def add_marker(self, name: str) -> None:
        self.editor.add_marker(name or "event")

    def move_marker(self, index: int, to: float) -> None:
        marker, time = self._marker(index), self.editor.snapped(max(number(to, "to"), 0))
        with self.editor.one_edit():
            self.editor.remove_marker(marker)
            self.editor.add_marker(marker.name, time, marker.value)
        self._go(time)

    def delete_marker(self, index: int) -> None:
        self.editor.remove_marker(self._marker(index))

    def _marker(self, index: int) -> Marker:
        if type(index) is not int or not 0 <= index < len(self.editor.markers):
            raise ArgumentError(f"the clip has no marker number {index!r:.100}")
        return self.editor.markers[index]


COMMANDS = [name for name in vars(Timeline) if not name.startswith("_") and name != "state"]


def _track(given: object) -> TrackName:
    match given:
        case [str(target), str(property)]:
            return TrackName(target, property)
    raise ArgumentError(f"a track must be [target, property], got {given!r:.100}")

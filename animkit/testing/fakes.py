"""Stand-ins for tracks, to see exactly what a kit asks of them."""

from collections.abc import Callable
from typing import Any

from animkit._base.errors import DestroyedError, UnknownNameError, did_you_mean
from animkit.assets.bank.config import AnimConfig
from animkit.assets.clip import Priority
from animkit.runtime.rig import Rig
from animkit.runtime.track import DEFAULT_FADE


class FakeTrack:
    """A track that plays nothing, and lists each call as ``(method, *arguments)`` in ``calls``.

    Time does not pass for it. ``fire_marker`` and ``finish`` stand in for that.
    """

    def __init__(self, name: str = "", log: list[tuple[Any, ...]] | None = None) -> None:
        self.name = name
        self.calls: list[tuple[Any, ...]] = []
        self.is_playing = False
        self.alive = True
        self.priority = Priority.ACTION
        self.looped = False
        self.speed = 1.0
        self.weight_target = 0.0
        self.parameters: dict[str, object] = {}
        self._log = [] if log is None else log
        self._marker_callbacks: list[tuple[str, Callable[[str], object]]] = []

    def play(self, fade: float = DEFAULT_FADE, weight: float = 1, speed: float = 1) -> None:
        """Notes the call, and takes the weight and speed at once. ``fade`` is in seconds."""
        self._record("play", fade, weight, speed)
        self.is_playing, self.weight_target, self.speed = True, weight, speed

    def stop(self, fade: float = DEFAULT_FADE) -> None:
        """Notes the call, and stops at once. ``fade`` is in seconds."""
        self._record("stop", fade)
        self.is_playing, self.weight_target = False, 0

    def adjust_speed(self, speed: float = 1) -> None:
        """Notes the call, and sets ``speed``."""
        self._record("adjust_speed", speed)
        self.speed = speed

    def adjust_weight(self, weight: float = 1, fade: float = DEFAULT_FADE) -> None:
        """Notes the call, and sets ``weight_target``. ``fade`` is in seconds."""
        self._record("adjust_weight", weight, fade)
        self.weight_target = weight

    def set_parameter(self, key: str, value: object) -> None:
        """Notes the call, and keeps the value in ``parameters``."""
        self._record("set_parameter", key, value)
        self.parameters[key] = value

    def on_marker(self, name: str, callback: Callable[[str], object]) -> None:
        """Notes the call. ``fire_marker`` then calls ``callback`` with the marker's value."""
        self._record("on_marker", name)
        self._marker_callbacks.append((name, callback))

    def destroy(self) -> None:
        """Notes the call. Any later call that would be noted raises DestroyedError."""
        self._record("destroy")
        self.is_playing = self.alive = False
        self._marker_callbacks.clear()

    def fire_marker(self, name: str, value: str = "") -> None:
        """Acts as if it had reached a marker."""
        for wanted, callback in self._marker_callbacks.copy():
            if wanted == name:
                callback(value)

    def finish(self) -> None:
        """Acts as if it had reached its end."""
        self.is_playing = False

    def _record(self, method: str, *arguments: object) -> None:
        if not self.alive:
            raise DestroyedError(f'{method} on "{self.name}" after it was destroyed')
        self.calls.append((method, *arguments))
        self._log.append((self.name, method, *arguments))

    def __repr__(self) -> str:
        return f"<FakeTrack {self.name!r}, {len(self.calls)} calls>"


class FakeLoader:
    """A ``load_track`` that makes FakeTracks. ``loader["Walk"]`` is the newest of that name.

    ``calls`` has those of all its tracks in order, as ``(name, method, *arguments)``.
    """

    def __init__(self) -> None:
        self.tracks: list[FakeTrack] = []
        self.calls: list[tuple[Any, ...]] = []

    def __call__(self, rig: Rig, name: str, config: AnimConfig) -> FakeTrack:
        self.tracks.append(FakeTrack(name, self.calls))
        return self.tracks[-1]

    def __getitem__(self, name: str) -> FakeTrack:
        newest = {track.name: track for track in self.tracks}
        if name not in newest:
            raise UnknownNameError(f'"{name}" was never loaded{did_you_mean(str(name), newest)}')
        return newest[name]

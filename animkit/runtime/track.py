"""Tracks: one clip or graph playing on one Animator."""

from typing import Any, NamedTuple

from animkit._base.native import decode, encode, flag, flicks, lib, number, seconds
from animkit.assets.clip import Priority
from animkit.assets.loop import LOOP_NAMES, Loop, loop_code
from animkit.runtime.bus import Connection, Handler
from animkit.runtime.journal import journaled
from animkit.runtime.nodes import Model, Node
from animkit.runtime.values import CValue, read_value
from animkit.runtime.view import View

DEFAULT_FADE = seconds(lib.AK_DEFAULT_FADE)


class PlayedClip(NamedTuple):
    """A clip that a track is playing.

    ``time`` is in seconds into the clip, and ``weight`` includes the track's. The clip that
    ``leads`` is the heaviest of the current state, and fires the markers.
    """

    name: str
    time: float
    weight: float
    additive: bool
    leads: bool


class InertialOffset(NamedTuple):
    """What is left of an inertial blend: the most that it moves any one joint against its parent.

    ``angle`` is in radians, ``distance`` in the skeleton's units, and ``left`` is the seconds until
    the blend is over.
    """

    angle: float = 0.0
    distance: float = 0.0
    left: float = 0.0


class Track(View):
    """What ``rig.play`` returns. Times are in seconds."""

    __slots__ = ()

    _is_alive = lib.ak_track_is_alive

    @journaled()
    def play(self, fade: float = DEFAULT_FADE, weight: float = 1, speed: float = 1) -> None:
        """Starts at the beginning, or at the end if ``speed`` is negative.

        The weight goes from its current value to ``weight`` in ``fade`` seconds, 0.1 by default.
        """
        arguments = flicks(fade, "fade"), number(weight, "weight"), number(speed, "speed")
        self._gate.call(lib.ak_track_play, self._id, *arguments)

    @journaled()
    def stop(self, fade: float = DEFAULT_FADE) -> None:
        """Ends playback and markers now, and fades out in ``fade`` seconds, 0.1 by default."""
        self._gate.call(lib.ak_track_stop, self._id, flicks(fade, "fade"))

    @journaled()
    def adjust_speed(self, speed: float = 1) -> None:
        """Sets the playback rate: 1 is as authored, 0 pauses, and below 0 plays backward."""
        self._gate.call(lib.ak_track_adjust_speed, self._id, number(speed, "speed"))

    @journaled()
    def adjust_weight(self, weight: float = 1, fade: float = DEFAULT_FADE) -> None:
        """Fades to ``weight`` in ``fade`` seconds, 0.1 by default. A stopped track ignores it.

        A fade that already heads there goes on unless ``fade`` is 0, so this may be called on
        every frame.
        """
        arguments = number(weight, "weight"), flicks(fade, "fade")
        self._gate.call(lib.ak_track_adjust_weight, self._id, *arguments)

    @journaled()
    def set_parameter(self, key: str, value: object) -> None:
        """Stores a value under ``key``. A graph's parameters take numbers and bools.

        None removes the value, or gives a graph's parameter its initial one.
        """
        encoded = encode(key, "key")
        given = CValue(self._world, value, key)
        self._gate.call(lib.ak_track_set_parameter, self._id, encoded, given.pointer)

    def get_parameter(self, key: str) -> Any:
        """The value stored under ``key``, or None if it was never set."""
        return read_value(self, lib.ak_track_get_parameter, key, "key")

    @journaled()
    def destroy(self) -> None:
        """Removes it at once. Doing it twice is harmless, and a rig loads another when needed."""
        if self.alive:
            self._world._retention.note_destroy()
            self._gate.call(lib.ak_track_destroy, self._id)

    @journaled()
    def destroy_when_ended(self) -> None:
        """Destroys it when its fade-out is over, or now if it is not active.

        This does not stop it. Until then it plays, takes calls and gives its events as before.
        """
        if self.alive:
            self._world._retention.note_destroy()
            self._gate.call(lib.ak_track_destroy_when_ended, self._id)

    @journaled()
    def finish_loading(self) -> None:
        """Gives a ``pending`` track its clip, which starts now if the track is playing.

        It takes the clip's loop and priority, unless they were set. A loaded track ignores this.
        """
        self._gate.call(lib.ak_track_finish_loading, self._id)

    def on_keyframe(self, f: Handler) -> Connection:
        """Calls ``f(name)`` each time that it reaches one of its clip's ``keyframe_names``."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_TRACK_KEYFRAME, f)

    def on_marker(self, name: str, callback: Handler) -> Connection:
        """Calls ``callback(value)`` each time that it reaches a marker of that name."""
        encode(name, "name")
        return self._world._dispatcher.connect(self, lib.AK_EVENT_TRACK_MARKER, callback, name)

    def on_stopped(self, f: Handler) -> Connection:
        """Calls ``f()`` when it is stopped or reaches its end."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_TRACK_STOPPED, f)

    def on_ended(self, f: Handler) -> Connection:
        """Calls ``f()`` when its fade-out is over."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_TRACK_ENDED, f)

    def on_loop(self, f: Handler) -> Connection:
        """Calls ``f()`` at each wrap, or each round trip of a ping-pong."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_TRACK_LOOPED, f)

    def _info(self) -> Any:
        return self._gate.read(lib.ak_track_read, "ak_track_info", self._id)

    @property
    def name(self) -> str:
        """Its name in the bank, or its asset id outside a kit."""
        with self._gate:
            return decode(self._info().name)

    @property
    def id(self) -> str:
        """Its asset id, spelled as it was given."""
        with self._gate:
            return decode(self._info().id)

    @property
    def model(self) -> Model:
        """The model that it animates."""
        return Model._of(self._world, self._info().model.bits)

    @property
    def animation(self) -> Node | None:
        """The kit's shared Animation; None outside a kit, or once the name is registered anew."""
        return self._world._node(self._info().animation)

    @property
    def layer(self) -> str | None:
        """The name of the layer that it plays in, or None."""
        with self._gate:
            return decode(layer) if (layer := self._info().layer) else None

    @property
    def clips(self) -> list[PlayedClip]:
        """What it is playing now: its clip, or those of a graph's states that have weight."""
        with self._gate:
            return [
                PlayedClip(
                    decode(lib.ak_clip_name(c.clip)),
                    seconds(c.position),
                    c.weight,
                    c.additive,
                    c.leads,
                )
                for c in self._gate.listing(lib.ak_track_clips, "ak_played_clip", self._id)
            ]

    @property
    def open_windows(self) -> list[str]:
        """The names of its windows that are open now; none once it is destroyed."""
        if not self.alive:
            return []
        with self._gate:
            names = self._gate.listing(lib.ak_track_open_windows, "char *", self._id)
            return [decode(name) for name in names]

    @property
    def is_playing(self) -> bool:
        """False once it has stopped or reached its end, even while it still has weight."""
        return self.alive and bool(self._info().is_playing)

    @property
    def is_active(self) -> bool:
        """True from a play until it has ended: while it plays, holds its last pose or fades out."""
        return self.alive and bool(self._info().is_active)

    @property
    def is_loading(self) -> bool:
        """Whether it was loaded as ``pending``, and still waits for ``finish_loading``."""
        return self.alive and bool(self._info().is_loading)

    @property
    def length(self) -> float:
        """Seconds of its clip at speed 1; 0 while loading, or if its id resolved to nothing."""
        return seconds(self._info().length)

    @property
    def speed(self) -> float:
        """The playback rate: 1 is as authored, and below 0 is backward."""
        return float(self._info().speed)

    @property
    def sync_phase(self) -> float | None:
        """The part of a cycle since the first of its sync markers, from 0 to below 1.

        With ``["Left", "Right"]``, 0.5 is the right foot's landing. None unless it repeats a clip
        that has the markers of its graph's ``sync``, or else of its bank entry's.
        """
        phase = float(self._info().sync_phase)
        return None if phase == lib.AK_UNSET else phase

    @property
    def weight_current(self) -> float:
        """Its weight now, part of the way through any fade. Full weight is 1."""
        return float(self._info().weight_current)

    @property
    def weight_target(self) -> float:
        """The weight at which its latest fade ends."""
        return float(self._info().weight_target)

    @property
    def inertial_offset(self) -> InertialOffset:
        """What its inertial blend adds to the pose now; all 0 while it has none."""
        info = self._gate.read(lib.ak_track_read_inertia, "ak_inertia_info", self._id)
        return InertialOffset(info.angle, info.distance, seconds(info.left))

    @property
    def time_position(self) -> float:
        """Seconds into the clip. Outside it, a one-shot clamps, a loop wraps, a ping-pong reflects.

        Setting it skips markers and closes windows; before the first step of a play, it moves the
        start point.
        """
        return seconds(self._info().position)

    @time_position.setter
    @journaled()
    def time_position(self, position: float) -> None:
        self._gate.call(lib.ak_track_seek, self._id, flicks(position, "time_position"))

    @property
    def priority(self) -> Priority:
        """Higher priorities get a joint first. It starts as the bank's, or else the clip's.

        A graph's is the lowest of its clips'. Set it to a ``Priority``, or a name or number of one.
        """
        return Priority(self._info().priority)

    @priority.setter
    @journaled()
    def priority(self, priority: Priority | int | str) -> None:
        self._gate.call(lib.ak_track_set_priority, self._id, Priority.parse(priority))

    @property
    def loop(self) -> Loop:
        """One of "once", "loop" and "pingpong". It starts as the bank's, or else the clip's."""
        return LOOP_NAMES[self._info().loop]

    @loop.setter
    @journaled()
    def loop(self, loop: Loop) -> None:
        self._gate.call(lib.ak_track_set_loop, self._id, loop_code(loop))

    @property
    def looped(self) -> bool:
        """Whether ``loop`` is not "once". Setting True leaves a ping-pong as it is."""
        return self.loop != "once"

    @looped.setter
    def looped(self, looped: bool) -> None:
        if flag(looped, "looped") != self.looped or self.is_loading:
            self.loop = "loop" if looped else "once"

    def __repr__(self) -> str:
        if not self.alive:
            return f"<destroyed {type(self).__name__}>"
        state = "playing" if self.is_playing else "stopped"
        where = f"at {self.time_position:g} s, weight {self.weight_current:g}"
        return f"<{type(self).__name__} {self.name!r}, {state} {where}>"

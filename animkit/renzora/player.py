"""An animator component at work on one model."""

import json
from typing import Any

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import flag, known, lib, number
from animkit._base.validators import optional_amount
from animkit.renzora.component import MACHINE, AnimatorComponent
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.kit import Kit
from animkit.runtime.nodes import Model
from animkit.runtime.track import Track

# All that a player remembers is in these properties of its model, where snapshots include it.
_SLOT = "Animator.slot"  # the one that a call chose; absent while the state machine leads
_SINCE = "Animator.since"  # when that was, moved on by each pause
_PAUSED_AT = "Animator.paused_at"
_SPEED = "Animator.speed"  # to resume at
_PARAMETERS = "Animator.params"  # the names of those that it keeps itself, as JSON


class Player:
    """Registers a component in a kit and starts it on a model. Its calls are a script's."""

    def __init__(self, component: AnimatorComponent, kit: Kit, model: Model) -> None:
        if not isinstance(component, AnimatorComponent) or not isinstance(kit, Kit):
            raise ArgumentError("a Player takes an AnimatorComponent, a Kit and a Model")
        self.component, self.model, self._world = component, model, kit.world
        self.rig = kit.attach_rig(model)
        if self.rig.animator is None or not model.in_workspace:
            raise StateError(f"{model.name} needs an Animator, and to be in the Workspace")
        component.register(kit)
        self._forget_inherited_state()
        first = component.first_animation
        if first == MACHINE:
            self.rig.play(MACHINE, fade=0)
            self._world._dispatcher.connect(
                self.rig, lib.AK_EVENT_STATE_CHANGED, self._on_state_changed
            )
        elif first is not None:
            self.crossfade(first, 0)
        for layer in component.overlays:
            self.rig.play(layer.animation, fade=0)

    # Playing

    def play(self, name: str, looping: bool | None = None, speed: float | None = None) -> None:
        """What is left out is the slot's. The slot that is already playing does not restart."""
        self._start(name, None, looping, speed)

    def crossfade(self, name: str, duration: float, looping: bool | None = None) -> None:
        """As ``play``, fading over ``duration`` seconds. ``looping`` is the slot's by default."""
        self._start(name, optional_amount(duration, "duration"), looping, None)

    def _start(
        self, name: str, fade: float | None, looping: bool | None, speed: float | None
    ) -> None:
        slot = self.component.slots[known("clip slot", name, self.component.slots)]
        looping = slot.looping if looping is None else flag(looping, "looping")
        speed = slot.speed if speed is None else number(speed, "speed")
        fade = self.component.fade(self.current_clip, name) if fade is None else fade
        is_new, track = name != self._recall(_SLOT), self.rig.track(name)
        self.resume()
        # A one-shot that has ended has left its group, and the kit would start it again.
        if is_new or track is None or track.is_playing or looping:
            track = self.rig.play(name, fade=fade, speed=speed)
        else:
            self.set_speed(speed)
        if track is not None:
            track.looped = looping
        if is_new:
            self.model.set(_SLOT, name)
            self.model.set(_SINCE, self._world.time)
            if machine := self.machine:
                machine.adjust_weight(0, fade)

    def _on_state_changed(self, _: Model, animation: str, *states: str) -> None:
        """The machine takes over again from a slot that a call chose."""
        graph, machine = self.component.state_machine, self.machine
        if animation != MACHINE or not graph or not machine:
            return
        if (slot := self._recall(_SLOT)) is not None:
            taken = machine.transition
            fade = None if taken is None else graph.transitions[taken].fade
            fade = self.component.blend_duration if fade is None else fade
            self.rig.stop(slot, fade)
            machine.adjust_weight(1, fade)
            self.model.set(_SLOT, None)

    def stop(self) -> None:
        """Rewinds and pauses."""
        self.pause()
        self.seek(0)

    def pause(self) -> None:
        """Holds the slot, the machine and the layers where they are. Twice is harmless."""
        if self._recall(_PAUSED_AT) is not None:
            return
        self.model.set(_PAUSED_AT, self._world.time)
        if track := self._track:
            self.model.set(_SPEED, track.speed)
            track.adjust_speed(0)
        self._pause_the_rest(True)

    def resume(self) -> None:
        """Goes on at the speed from before the pause, or at one that was set since."""
        if (paused_at := self._recall(_PAUSED_AT)) is None:
            return
        self.model.set(_PAUSED_AT, None)
        self.model.set(_SINCE, self._recall(_SINCE, 0) + self._world.time - paused_at)
        self.set_speed(self._recall(_SPEED, 1))
        self._pause_the_rest(False)

    def _pause_the_rest(self, paused: bool) -> None:
        if machine := self.machine:
            machine.paused = paused
        for layer in self.component.overlays:
            slot = self.component.slots[str(layer.current_clip)]
            self.rig.set_speed(layer.animation, 0 if paused else slot.speed)

    def set_speed(self, speed: float) -> None:
        """1 is the clip's own rate, and below 0 is backward. A paused player stays paused."""
        if self._recall(_PAUSED_AT) is not None:
            self.model.set(_SPEED, number(speed, "speed"))
        elif track := self._track:
            track.adjust_speed(speed)
            self._play_on(track)

    def seek(self, time: float) -> None:
        """Moves the current slot or state to ``time``, in seconds of its clip."""
        if track := self._track:
            track.time_position = time
            self._play_on(track)

    def _play_on(self, track: Track) -> None:
        """A one-shot that has ended moves again once it has somewhere to go."""
        time, speed = track.time_position, track.speed
        if not track.is_playing and (time < track.length if speed > 0 else speed < 0 < time):
            self.rig.play(track.name, fade=0, speed=speed)
            track.looped, track.time_position = False, time

    def set_parameter(self, name: str, value: float | bool) -> None:
        """Sets a parameter of the machine. Without one, it is kept for ``parameter``."""
        if machine := self.machine:
            machine.set_parameter(name, value)
        else:
            self.model.set(_parameter(name), value)
            if name not in (names := self._parameter_names):
                self.model.set(_PARAMETERS, json.dumps([*names, name]))

    def trigger(self, name: str) -> None:
        """One that no transition reads does nothing."""
        graph, machine = self.component.state_machine, self.machine
        if graph and machine and name in graph.triggers:
            machine.trigger(name)

    def set_layer_weight(self, name: str, weight: float) -> None:
        """Sets a layer's weight at once, from 0 to 1."""
        self.rig.set_layer_weight(name, weight)

    # Reading

    @property
    def machine(self) -> GraphTrack | None:
        """The track that plays the state machine, or None without one."""
        track = self.rig.track(MACHINE) if self.rig.alive else None
        return track if isinstance(track, GraphTrack) else None

    @property
    def current_clip(self) -> str | None:
        """The slot that a call chose, or else the one that leads the machine's state."""
        graph, machine = self.component.state_machine, self.machine
        slot: str | None = self._recall(_SLOT)
        if slot is not None or not graph or not machine:
            return slot
        if (motion := graph.states[machine.state].motion) and motion.clip:
            return motion.clip
        leading = [played.name for played in machine.clips if played.leads]
        return next((name for name, clip in graph.clips.items() if clip.name in leading), None)

    @property
    def current_state(self) -> str | None:
        """The state machine's state, or None without a machine."""
        return machine.state if (machine := self.machine) else None

    @property
    def state_time(self) -> float:
        """Seconds since the slot or the state began, whatever the speed, less its pauses."""
        if self._recall(_SLOT) is None:
            return machine.state_time if (machine := self.machine) else 0.0
        return round(float(self._recall(_PAUSED_AT, self._world.time) - self._recall(_SINCE)), 9)

    @property
    def time(self) -> float:
        """Seconds into the current clip; 0 before anything is played."""
        return track.time_position if (track := self._track) else 0.0

    @property
    def playing(self) -> bool:
        """False while paused or stopped, and before anything is played."""
        return self._track is not None and self._recall(_PAUSED_AT) is None

    def length(self, name: str) -> float:
        """0 for a name that is no slot's."""
        slot = self.component.slots.get(name)
        return 0.0 if slot is None else slot.clip.length

    def parameter(self, name: str) -> float | bool:
        """0 if it was never set."""
        machine = self.machine
        return (machine.get_parameter(name) if machine else self._recall(_parameter(name))) or 0.0

    @property
    def _track(self) -> Track | None:
        return self.rig.track(self._recall(_SLOT, MACHINE))

    @property
    def _parameter_names(self) -> list[str]:
        return list(json.loads(self._recall(_PARAMETERS, "[]")))

    def _forget_inherited_state(self) -> None:
        """A clone has the properties of its original, and none of its tracks."""
        parameters = map(_parameter, self._parameter_names)
        for property in (*parameters, _PARAMETERS, _SLOT, _SINCE, _PAUSED_AT, _SPEED):
            if self._recall(property) is not None:
                self.model.set(property, None)

    def _recall(self, property: str, default: Any = None) -> Any:
        return property_or(self.model, property, default)

    def __repr__(self) -> str:
        return f"<Player of {self.model.name!r}>"


def is_heard(model: Model, animation: str) -> bool:
    """Whether an animation's markers count. A machine's do not, while a slot plays over it."""
    return animation != MACHINE or not model.alive or property_or(model, _SLOT, None) is None


def property_or(model: Model, property: str, default: Any) -> Any:
    try:
        value = model.get(property)
    except KeyError:
        return default
    return default if value is None else value


def _parameter(name: str) -> str:
    return f"Animator.params[{name}]"  # after a dot, "x" would name a component of a vector

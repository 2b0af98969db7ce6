"""What a world looks like between two calls."""

import dataclasses
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from animkit._base.native import ffi
from animkit.assets.bank.config import AnimConfig
from animkit.assets.skeleton import Skeleton
from animkit.invariants.motions import Motion
from animkit.runtime.ik import Handle
from animkit.runtime.journal import Call
from animkit.runtime.nodes import Model
from animkit.runtime.rig import Rig
from animkit.runtime.track import PlayedClip, Track

_SLOT = 0xFFFFFFFF  # the part of an id


class Group(tuple[int, str]):
    """A rig's group, or without a rig, all of a model's tracks that are in none.

    It is a tuple of an id and a name because the checks hash it on every step.
    """

    model: Model
    rig: Rig | None
    name: str

    def __new__(cls, model: Model, rig: Rig | None, name: str | None) -> Self:
        rig = rig if name else None
        group = super().__new__(cls, ((rig or model)._bits, name or ""))
        group.model, group.rig, group.name = model, rig, name or ""
        return group


@dataclasses.dataclass(frozen=True, eq=False)
class Loaded:
    """What is fixed when a track loads. Outside a kit it has no rig and a default config."""

    track: Track
    name: str
    model: Model
    rig: Rig | None
    config: AnimConfig
    group: Group
    motion: Motion
    keyed: int  # the channels that it always keys in the base pose, as ``channels`` gives them
    reach: int  # those on which it may hide the rest pose


@dataclasses.dataclass(eq=False, slots=True)
class TrackState:
    """From ``bits`` on, it is an ``ak_track_state``. Times are in flicks on the world's clock."""

    loaded: Loaded
    clips: Sequence[PlayedClip]  # of a graph, when poses are kept
    course: bytes  # the fields that time alone does not change
    bits: int
    fade_start: int  # the latest fade, which may be over: a line from `source` to `target`
    fade_end: int
    source: float
    target: float
    fade_out_start: int  # the one that a one-shot will begin by itself, or -1
    fade_out_end: int
    length: int
    speed: float
    loop: int
    playing: bool
    loading: bool
    holds_group: bool
    is_graph: bool
    weight: float
    layer_weight: float
    position: int
    graph_digest: int

    @property
    def fade(self) -> tuple[int, int, float, float]:
        return self.fade_start, self.fade_end, self.source, self.target


class HandleState(NamedTuple):
    model: Model
    weight: float
    target: float
    fading: bool
    fade_left: int
    releasing: bool


@dataclasses.dataclass(eq=False, slots=True)
class Posed:
    skeleton: Skeleton
    not_finite: int  # the first such joint, or -1
    farthest: float  # that a joint has moved since the frame before, if poses are kept
    matrices: Any  # likewise, as ``ak_model_check_pose`` wrote them

    @property
    def drawn(self) -> NDArray[np.float32]:
        return self._pose(0)

    @property
    def animated(self) -> NDArray[np.float32]:
        """Before modifiers and IK."""
        return self._pose(1)

    def _pose(self, index: int) -> NDArray[np.float32]:
        both = np.frombuffer(ffi.buffer(self.matrices), np.float32)
        pose: NDArray[np.float32] = both.reshape(2, -1, 4, 4)[index]
        return pose


@dataclasses.dataclass(eq=False, slots=True)
class Frame:
    """It is never changed once read, and shares what it can with the frame before.

    Each collection of tracks is in the order of their slots.
    """

    time: int
    raw: Any  # the ``ak_track_state`` of each slot
    slots: list[TrackState | None]
    awake_slots: dict[int, TrackState]
    awake: Collection[TrackState]  # those that play, fade or have weight
    models: dict[Model, Skeleton]  # that have tracks and a skeleton
    handles: dict[Handle, HandleState]
    poses: dict[Model, Posed]  # unless they are kept, only those that are not finite
    # Since the frame before. A track that was loaded meanwhile has no old state.
    changed: list[tuple[TrackState | None, TrackState]]
    gone: list[TrackState]
    coasted: bool = True  # whether every track has kept its course

    @property
    def tracks(self) -> list[TrackState]:
        return list(filter(None, self.slots))

    def find(self, bits: int) -> TrackState | None:
        """The track of that id."""
        slot = bits & _SLOT
        state = self.slots[slot] if slot < len(self.slots) else None
        return state if state and state.bits == bits else None


@dataclasses.dataclass(eq=False, slots=True)
class Change:
    """The work of one call, without that of the handlers that it set off."""

    call: Call
    before: Frame
    after: Frame

    def asked(self) -> tuple[list[TrackState], list[TrackState]]:
        """The tracks that began a new play, and those awake that it stopped, even if once more."""
        call, after = self.call, self.after
        started, stopped = [], []
        for old, new in after.changed:
            if new.playing and not (old and old.playing):
                started.append(new)
        # A second such call at one instant may change nothing.
        if call.method == "play" and not call.error:
            for state in after.awake:
                if state not in started and self.names(state) and self.starts(state):
                    started.append(state)
        elif call.method in ("stop", "stop_all") and not call.error:
            stopped = list(filter(self.names, after.awake))
        return started, stopped

    def names(self, state: TrackState) -> bool:
        """Whether the call was made on that track, or on its rig with its name."""
        call, loaded = self.call, state.loaded
        if call.subject is loaded.rig:
            return call.method == "stop_all" or call.arguments.get("name") == loaded.name
        return call.subject is loaded.track

    def starts(self, state: TrackState) -> bool:
        """Whether the track began a new play. Playing a group's holder only adjusts it."""
        old = self.before.find(state.bits)
        if old is None or not old.playing:
            return state.playing
        if self.call.method != "play" or self.call.error or not self.names(state):
            return False
        return isinstance(self.call.subject, Track) or not old.holds_group

    def faded_in(self) -> list[Model]:
        """The models that have a track whose fade-in is over, or was cut short."""
        models = []
        for state in self.after.awake:
            if state.weight and state.weight >= state.target:
                models.append(state.loaded.model)
        for old, new in self.after.changed:
            if old and old.weight and new.weight == new.target == 0:
                models.append(new.loaded.model)
        return models

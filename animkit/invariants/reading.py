"""Reads a world into frames. C says what has changed, and the rest is shared with the last one."""

import dataclasses
import functools
import struct
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from animkit._base.native import decode, error_for, ffi, lib
from animkit.assets.bank.config import AnimConfig
from animkit.assets.skeleton import Skeleton
from animkit.invariants.frame import Frame, Group, HandleState, Loaded, Posed, TrackState
from animkit.invariants.motions import channels, hidden_by
from animkit.runtime.gate import listed
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.ik import Handle
from animkit.runtime.nodes import Model
from animkit.runtime.rig import Rig

if TYPE_CHECKING:
    from animkit.runtime.world import World

# "check" only finds what is not finite. "keep" has the matrices too, and the clips of graphs.
Posing = Literal["skip", "check", "keep"]

TRACK_STATE = struct.Struct("=Q 16x 2q 2d 2q q d i 4? 2d q Q")  # without its rig and animation

_STATES, _SLOTS, _FLOATS, _CHECK = map(
    ffi.typeof, ("ak_track_state[]", "uint32_t[]", "float[]", "ak_pose_check *")
)
_CHECK_SIZE, _STATE_SIZE = ffi.sizeof("ak_pose_check"), TRACK_STATE.size
_COURSE_START = ffi.offsetof("ak_track_state", "fade_start")
_COURSE_END = ffi.offsetof("ak_track_state", "weight_current")
_default_config = functools.lru_cache(maxsize=256)(AnimConfig)

# Looking these up takes as long as calling them.
_new, _buffer, _NULL, _unpack_state = ffi.new, ffi.buffer, ffi.NULL, TRACK_STATE.unpack_from
_world_time, _track_slots = lib.ak_world_time, lib.ak_world_track_slots
_track_changes, _handle_states = lib.ak_world_track_changes, lib.ak_world_handle_states
_check_pose = lib.ak_model_check_pose

NO_FRAME = Frame(0, _new(_STATES, 0), [], {}, (), {}, {}, {}, [], [])


class Reader:
    """Reads one world. Its caller holds the gate."""

    def __init__(self, world: "World", posing: Posing) -> None:
        self._world = world
        self._poses, self._keeps = posing != "skip", posing == "keep"
        self._handled: dict[Model, Skeleton] = {}  # the models that last had handles

    def read(self, before: Frame, only_tracks: bool = False) -> Frame:
        """``only_tracks`` promises that no time has passed, and nothing else has changed."""
        c_world, known = self._world._gate.world, len(before.slots)
        if (count := _track_slots(c_world)) < known:
            count = known
        raw, changes = _new(_STATES, count), _new(_SLOTS, count)
        found = _track_changes(c_world, before.raw, known, raw, changes, count)
        time, slots, models = _world_time(c_world), before.slots, before.models
        frame = Frame(time, raw, slots, before.awake_slots, before.awake, models, {}, {}, [], [])
        if found or count > known:
            frame.slots = slots + [None] * (count - known)
            self._read_tracks(frame, ffi.unpack(changes, found))
        if _handle_states(c_world, _NULL, 0):
            frame.handles = _read_handles(self._world, c_world)
        if only_tracks and not self._keeps and _looks_the_same(frame):
            frame.poses = before.poses
        elif self._poses:
            models = frame.models
            if frame.handles or models is not before.models:
                models = models | self._skeletons_of(frame.handles.values()) | before.models
            frame.poses = self._read_poses(c_world, models, before.poses)
        return frame

    def _read_tracks(self, frame: Frame, changes: list[int]) -> None:
        """Brings up to date a new frame that has the tracks of the one before."""
        slots, awake, memory = frame.slots, frame.awake_slots.copy(), _buffer(frame.raw)
        has_loaded = has_woken = False
        for slot in changes:
            at, old = slot * _STATE_SIZE, slots[slot]
            fields = _unpack_state(memory, at)
            if old and old.bits != fields[0]:
                frame.gone.append(old)
                awake.pop(slot, None)
                old = slots[slot] = None
            if not fields[0]:
                continue
            course = memory[at + _COURSE_START : at + _COURSE_END]
            loaded = old.loaded if old else _read_load(self._world, frame.raw[slot])
            new = slots[slot] = TrackState(loaded, (), course, *fields)
            if not old:
                has_loaded = True
            elif old.course != course:
                frame.coasted = False
                if old.loading != new.loading:
                    new.loaded, has_loaded = _read_load(self._world, frame.raw[slot]), True
            if self._keeps and new.is_graph:
                new.clips = new.loaded.track.clips
            frame.changed.append((old, new))
            if new.playing or new.weight or new.target or new.fade_end > frame.time:
                if slot not in awake:
                    has_woken = True
                awake[slot] = new
            else:
                awake.pop(slot, None)
        frame.awake_slots = awake = dict(sorted(awake.items())) if has_woken else awake
        frame.awake = awake.values()
        if has_loaded or frame.gone:
            models = (state.loaded.model for state in frame.tracks)
            frame.models, frame.coasted = _with_skeletons(models, frame.models), False

    def _skeletons_of(self, handles: Iterable[HandleState]) -> dict[Model, Skeleton]:
        self._handled = _with_skeletons((state.model for state in handles), self._handled)
        return self._handled

    def _read_poses(
        self, c_world: Any, models: dict[Model, Skeleton], before: dict[Model, Posed]
    ) -> dict[Model, Posed]:
        poses, check = {}, _new(_CHECK)
        for model, skeleton in models.items():
            earlier = matrices = _NULL
            if self._keeps:
                matrices = _new(_FLOATS, 32 * len(skeleton))
                earlier = posed.matrices if (posed := before.get(model)) else _NULL
            if status := _check_pose(c_world, model._id, earlier, matrices, check, _CHECK_SIZE):
                if status != lib.AK_ERROR_DESTROYED:
                    raise error_for(status, lib.ak_world_error(c_world))
            elif self._keeps or check.not_finite >= 0:
                poses[model] = Posed(skeleton, check.not_finite, check.farthest, matrices)
        return poses


def _looks_the_same(frame: Frame) -> bool:
    """Whether each track gives what it gave before, as when a fade has only just begun.

    A play with no fade may drop an inertial offset, which no track's state shows.
    """
    for old, new in frame.changed:
        if not old or old.loaded is not new.loaded or old.weight != new.weight:
            return False
        has_moved = old.position != new.position or old.layer_weight != new.layer_weight
        if new.weight and (has_moved or new.is_graph or new.fade_end <= frame.time):
            return False
    return bool(frame.changed) and not frame.gone


def _read_load(world: "World", state: Any) -> Loaded:
    track = world._track(state.track.bits)
    info, rig = track._info(), Rig._of(world, state.rig.bits) if state.rig.bits else None
    name, id, model = decode(info.name), decode(info.id), track.model
    config, layer, skeleton = None, None, model.skeleton
    if rig is not None:
        kit = world._kits[rig._kit_bits]
        config = kit.config(name) or _default_config(id)
        if config.layer != (played_in := track.layer):
            config = dataclasses.replace(config, layer=played_in)
        layer = kit.layers[config.layer] if config.layer else None
    motion = track.graph if isinstance(track, GraphTrack) else world.assets.get(id)
    if info.is_loading:
        motion = None
    keyed, reach = channels(motion, skeleton)
    if layer is not None:
        keyed, reach = 0, reach & hidden_by(layer, skeleton)
    config = config or _default_config(id)
    group = Group(model, rig, config.group)
    return Loaded(track, name, model, rig, config, group, motion, keyed, reach)


def _with_skeletons(models: Iterable[Model], known: dict[Model, Skeleton]) -> dict[Model, Skeleton]:
    each = {model._bits: model for model in models}.values()
    return {m: skeleton for m in each if (skeleton := known.get(m) or _skeleton_of(m))}


def _skeleton_of(model: Model) -> Skeleton | None:
    return model.skeleton if model.alive else None


def _read_handles(world: "World", c_world: Any) -> dict[Handle, HandleState]:
    return {
        Handle._of(world, state.handle.bits): HandleState(
            Model._of(world, state.model.bits),
            state.weight,
            state.weight_target,
            state.is_fading,
            state.fade_left,
            state.is_releasing,
        )
        for state in listed(lib.ak_world_handle_states, "ak_handle_state", c_world)
    }

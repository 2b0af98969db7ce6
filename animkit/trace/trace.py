"""A record of a run: weights, states and properties over time, and what happened."""

import bisect
import dataclasses
from collections import ChainMap
from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from animkit._base.arrays import pointer
from animkit._base.errors import ArgumentError, StateError, UnknownNameError, did_you_mean
from animkit._base.native import decode, ffi, flag, lib, number, seconds
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.formats.files import StrPath, write_file
from animkit.runtime.explain import PARTS
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.ik import Handle
from animkit.runtime.nodes import Model, Node
from animkit.runtime.observers import Observer
from animkit.runtime.track import InertialOffset, Track
from animkit.trace import export
from animkit.trace.calls import Call, CallLog, Failure
from animkit.trace.compare import Difference, first_difference
from animkit.trace.curves import Curves, Key
from animkit.trace.events import Event
from animkit.trace.graphs import GraphCurves, GraphTrace, picked, read_layers
from animkit.trace.labels import Labels, ids_of
from animkit.trace.pictures import TracePictures
from animkit.trace.poses import PoseCurves
from animkit.trace.properties import PropertyCurves, PropertyKey
from animkit.trace.scenery import Scenery
from animkit.trace.windows import Window, WindowLog

if TYPE_CHECKING:
    from animkit.runtime.world import World

_NO_HANDLE = np.array(  # laid out as an ak_handle_sample
    (0, np.nan, np.nan, np.nan, np.nan, -1),
    [
        ("id", "u8"),
        ("weight", "f8"),
        ("enabled", "f8"),
        ("error", "f8"),
        ("target", "f8", 3),
        ("chain", "i4", 2),
    ],
)
_NO_PHASE = float(lib.AK_UNSET)
_TRACK_IDS, _DOUBLES = ffi.typeof("ak_track_id[]"), ffi.typeof("double[]")
_TOPICS_OFF_THE_BUS = {
    lib.AK_EVENT_WARNING: "Warning",
    lib.AK_EVENT_TRACK_STOPPED: "Track.Stopped",
    lib.AK_EVENT_TRACK_ENDED: "Track.Ended",
    lib.AK_EVENT_TRACK_LOOPED: "Track.DidLoop",
    lib.AK_EVENT_TRACK_KEYFRAME: "Track.KeyframeReached",
}


class Trace(TracePictures):
    """What ``world.record()`` returns. Tracks from ``load_track`` have events but no weights."""

    def __init__(self, world: "World", *, poses: bool = True) -> None:
        self.events: list[Event] = []
        self._world: World | None = world
        self._times: list[int] = []
        self._labels = Labels()
        self._animation_names = world._animation_names
        self._rigged_names = world._rigged_names
        self._handle_names = world._handle_names
        self._tracks = Curves()
        self._phases = Curves()
        self._handles = Curves()
        self._properties = PropertyCurves(self._labels)
        self._remarks: list[str] = []
        self._poses = PoseCurves(self._labels, poses)
        self._scenery = Scenery(self._labels)
        self._log = CallLog(self._labels, self._now_in_seconds)
        self._graphs = GraphCurves()
        self._layers: list[dict[Key, float]] = []
        self._offsets: list[dict[Key, InertialOffset]] = []
        self._played_layers: set[tuple[str, str]] = set()  # by model name
        self._hand_clocks: dict[int, int] = {}  # by kit: the start, plus what `_step` was given
        self._windows = WindowLog(self._labels)
        self._on_step()
        self._windows.start_at(world, self._times[0])
        self._observer: Observer | None = self._hooks()
        world._observers.add(self._observer)

    def _hooks(self) -> Observer:
        return Observer(
            before_call=self._log.before_call,
            on_fades_stepped=self._on_fades_stepped,
            on_event=self._on_event,
            after_step=self._on_step,
            after_restore=self._on_restore,
            after_call=self._log.after_call,
            skips_steps=True,
            after_crowd_call=self._log.after_crowd_call,
        )

    def stop(self) -> None:
        """Ends the recording, and lets go of the world."""
        if self._world is not None and self._observer is not None:
            self._world._observers.remove(self._observer)
            self._world = self._observer = None

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle has what was recorded so far, and no world."""
        return self.__dict__ | {"_world": None, "_observer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = {"_offsets": [{} for _ in state["_times"]]} | state
        if "_scenery" not in state:  # an older pickle
            self._scenery = Scenery(self._labels, len(self._times))
        if "_windows" not in state:
            self._windows = WindowLog(self._labels)
        if "_phases" not in state:
            self._phases = Curves()
            self._phases.samples = [((), np.empty(0))] * len(self._times)

    def sample(self) -> None:
        """Samples now, in place of a sample at the same time, to show calls made since."""
        self._on_step()
        if self._world is not None and self._times[-2:] == self._times[-1:] * 2:
            self._forget(-2)

    @property
    def times(self) -> NDArray[np.float64]:
        """Seconds at each sample: the world's time, or a kit's if ``_step`` has run it ahead."""
        return np.array(self._times, np.int64) / float(lib.AK_SECOND)

    @property
    def models(self) -> list[str]:
        """Each model's label, in order of appearance: its name, or "K#2" for a second "K"."""
        return list(dict.fromkeys(self._labels.models.values()))

    @property
    def calls(self) -> Sequence[Call]:
        """The ``time``, ``model`` and ``text`` of each call but the steps."""
        return self._log.calls

    @property
    def failures(self) -> list[Failure]:
        """The ``time``, ``model`` and ``message`` of what went wrong in a scenario."""
        return []

    @property
    def notices(self) -> list[str]:
        """What was left out to save memory, or else may surprise a reader, as sentences."""
        return self._remarks + self._poses.notices + self._log.notices

    @property
    def tracks(self) -> list[tuple[str, str]]:
        """Each (model name, track name) that was loaded, in order of appearance."""
        return list(
            dict.fromkeys((self._labels.models[m], name) for m, name in self._tracks.columns)
        )

    @property
    def handles(self) -> list[tuple[str, str]]:
        """Each (model name, handle name) of an IK control or modifier, in order of appearance."""
        return list(dict.fromkeys((self._labels.models[m], n) for m, n in self._handles.columns))

    @property
    def properties(self) -> list[PropertyKey]:
        """Each (model, name, child, joint) that a track, tween or root motion moved, in order."""
        return self._properties.keys()

    @property
    def graphs(self) -> list[tuple[str, str]]:
        """Those of ``tracks`` that play a graph."""
        return list(
            dict.fromkeys((self._labels.models[m], name) for m, name in self._graphs.graphs)
        )

    @property
    def layers(self) -> list[tuple[str, str]]:
        """Each (model name, layer name), in order of appearance."""
        keys = dict.fromkeys(key for sample in self._layers for key in sample)
        return list(dict.fromkeys((self._labels.models[model], name) for model, name in keys))

    @property
    def windows(self) -> list[Window]:
        """The ``model``, ``track``, ``name``, ``start`` and ``end`` of each window that opened."""
        return list(self._windows.spans)

    def skeleton(self, model: str | Model) -> Skeleton | None:
        """The model's skeleton, or None. After a respawn it is the latest one."""
        skeletons = [self._labels.skeletons.get(bits) for bits in self._models(model)]
        return next(filter(None, reversed(skeletons)), None)

    def sprite_sheet(self, model: str | Model) -> SpriteSheet | None:
        """The model's latest sheet. Its frame is the property "frame", once a clip has set it."""
        sheets = [self._labels.sheets.get(bits) for bits in self._models(model)]
        return next((sheet for sheet in reversed(sheets) if sheet is not None), None)

    def poses(self, model: str | Model) -> NDArray[np.float32]:
        """``(times, joints, 4, 4)`` in world space; NaN while it is not in the Workspace."""
        return self._poses.in_world(self._models(model), self._jointed(model), slice(None))

    def joint_path(self, model: str | Model, joint: str) -> NDArray[np.float64]:
        """A joint's or attachment's world position, as ``(times, 3)``; NaN without a pose."""
        skeleton = self._jointed(model)
        index = skeleton.index(skeleton.joint_of(joint))
        poses = self._poses.in_world(self._models(model), skeleton, slice(index, index + 1))
        return poses[:, 0, :3] @ skeleton._point_of(joint)

    def shares(
        self,
        model: str | Model,
        joint: str,
        part: Literal["translation", "rotation", "scale"] = "rotation",
    ) -> dict[tuple[str, str], NDArray[np.float64]]:
        """``model.explain(joint)`` at each of ``times``, by (kind, name); NaN without a pose.

        ``part`` is "translation", "rotation" or "scale". What never had weight on it is left out.
        """
        if part not in PARTS:
            raise ArgumentError(f"part must be one of {', '.join(PARTS)}; got {part!r:.100}")
        return self._shares(model, self._jointed(model).index(joint), part)

    def _shares(
        self, model: str | Model, joints: int | slice, part: str
    ) -> dict[tuple[str, str], NDArray[np.float64]]:
        """With a slice, each curve has a column for each of those joints."""
        skeleton = self._jointed(model)
        return self._poses.shares(self._models(model), skeleton, joints, PARTS.index(part))

    def _placements(self, model: str) -> NDArray[np.float64]:
        return self._poses.placements(self._models(model), self._jointed(model))

    def _jointed(self, model: str | Model) -> Skeleton:
        skeleton = self.skeleton(model)
        if skeleton is None:
            raise StateError(f"{model!s:.100} was not recorded with a skeleton, so it has no poses")
        return skeleton

    def graph(self, model: str | Model, track: str) -> GraphTrace:
        """A graph track's Graph, and what it was doing at each of ``times``."""
        keys = self._keys(model, "graph track", track, self._graphs.graphs)
        return GraphTrace(self._graphs.graphs[keys[-1]], picked(self._graphs.samples, keys))

    def layer_weight(self, model: str | Model, name: str) -> NDArray[np.float64]:
        """A layer's weight at each of ``times``; NaN while the model has no such layer."""
        keys = self._keys(model, "layer", name, ChainMap(*self._layers))
        return np.array(picked(self._layers, keys), np.float64)

    def _keys(self, model: str | Model, what: str, name: str, among: Collection[Key]) -> list[Key]:
        models = self._models(model)
        keys = [(bits, name) for bits in models if (bits, name) in among]
        if not keys:
            hint = did_you_mean(str(name), sorted({of for bits, of in among if bits in models}))
            raise UnknownNameError(f'no {what} of that model is called "{name!s:.100}"{hint}')
        return keys

    def weight(self, model: str | Model, track: str) -> NDArray[np.float64]:
        """A track's weight at each of ``times``; 0 while it is not loaded.

        A name stands for all models that had it in turn, as a respawned character does.
        """
        _require("track", track, self._animation_names, self._tracks)
        return self._tracks.curve(model, self._models(model), track, np.array(0.0))

    @property
    def inertial_tracks(self) -> list[tuple[str, str]]:
        """The model and name of each track that had an inertial offset at some sample."""
        keys = (key for sample in self._offsets for key in sample)
        return list(dict.fromkeys((self._labels.models[model], name) for model, name in keys))

    def inertial_offset(self, model: str | Model, track: str) -> NDArray[np.float64]:
        """A track's ``inertial_offset`` at each of ``times``, as rows of angle and distance.

        They are in radians and the skeleton's units, and 0 outside an inertial blend.
        """
        _require("track", track, self._animation_names, self._tracks)
        offsets = picked(self._offsets, [(bits, track) for bits in self._models(model)])
        return np.array([(offset or InertialOffset())[:2] for offset in offsets], np.float64)

    def sync_phase(self, model: str | Model, track: str) -> NDArray[np.float64]:
        """A track's ``sync_phase`` at each of ``times``, from 0 to below 1; NaN without one."""
        _require("track", track, self._animation_names, self._tracks)
        return self._phases.curve(model, self._models(model), track, np.array(np.nan))

    def ik_weight(self, model: str | Model, name: str) -> NDArray[np.float64]:
        """A control's or modifier's weight at each of ``times``; NaN while it does not exist."""
        return self._handle_curve(model, name, "weight")

    def ik_enabled(self, model: str | Model, name: str) -> NDArray[np.float64]:
        """1 while a control or modifier is enabled, 0 while not, and NaN while it is absent."""
        return self._handle_curve(model, name, "enabled")

    def ik_error(self, model: str | Model, name: str) -> NDArray[np.float64]:
        """The distance, or angle in radians, from a control's effector to its target; or NaN."""
        return self._handle_curve(model, name, "error")

    def ik_target(self, model: str | Model, name: str) -> NDArray[np.float64]:
        """Where a control aims in the world, before smoothing, as ``(times, 3)``; or NaN."""
        return self._handle_curve(model, name, "target")

    def ik_chain(self, model: str | Model, name: str) -> tuple[str, str] | None:
        """A control's latest root and effector. None for a modifier, or without a valid chain."""
        chains, skeleton = self._handle_curve(model, name, "chain"), self.skeleton(model)
        chains = chains[chains[:, 0] >= 0]
        if skeleton is None or not len(chains) or chains[-1].max() >= len(skeleton):
            return None
        root, effector = chains[-1].tolist()
        return skeleton.names[root], skeleton.names[effector]

    def property(
        self, model: str | Node, name: str, child: str | None = None, joint: str | None = None
    ) -> NDArray[np.float64]:
        """A property at each of ``times``: a number, or a row of them. NaN before it is known.

        It is that of a model or any other node, or of the model's ``child`` or ``joint``.
        """
        return self._properties.curve(model, name, child, joint)

    def _handle_curve(self, model: str | Model, name: str, field: str) -> NDArray[Any]:
        _require("IK handle", name, self._handle_names, self._handles)
        return self._handles.curve(model, self._models(model), name, _NO_HANDLE)[field].copy()

    def html(self, path: StrPath | None = None) -> str:
        """The inspector, as one page that needs no other file. With a path it is also saved."""
        from animkit import inspector

        page = inspector.render(self)
        if path is not None:
            inspector.save(page, path)
        return page

    def _repr_html_(self) -> str:
        from animkit import inspector

        return inspector.in_frame(self.html())

    def to_csv(self, path: StrPath, *, events: bool = False) -> None:
        """Writes a column for each curve, or else a row for each event."""
        write_file(path, (export.events_csv if flag(events, "events") else export.curves_csv)(self))

    def to_npz(self, path: StrPath) -> None:
        """Writes curves, events, calls, failures and poses for ``numpy.load``."""
        write_file(path, export.npz(self))

    def first_difference(self, other: "Trace", tolerance: float = 1e-6) -> Difference | None:
        """The earliest event, curve or joint in which the two differ, or None."""
        if not isinstance(other, Trace):
            raise ArgumentError(f"other must be a Trace, got {other!r:.100}")
        if not number(tolerance, "tolerance") >= 0:
            raise ArgumentError(f"tolerance must be 0 or more, got {tolerance}")
        return first_difference(self, other, tolerance)

    def _posed_models(self) -> dict[str, Skeleton]:
        posed = dict.fromkeys(bits for sample in self._poses.samples for bits in sample)
        return {
            self._labels.models[bits]: self._jointed(self._labels.models[bits]) for bits in posed
        }

    def _label(self, model: Model) -> str:
        """Its bare name while it has no label, which is until it first enters the Workspace."""
        if model._bits not in self._labels.models:
            with model._gate as c_world:
                self._labels.call_roll(model.world, c_world)
        return self._labels.models.get(model._bits, model.name)

    def _models(self, model: str | Model) -> list[int]:
        if isinstance(model, Model):
            return [model._bits]
        found = self._labels.models_called(model)
        if not found and model not in self._rigged_names:
            hint = did_you_mean(
                str(model), sorted({*self._labels.models.values(), *self._rigged_names})
            )
            raise UnknownNameError(f'no animated model is called "{model!s:.100}"{hint}')
        return found

    def _on_step(self) -> None:
        if (world := self._world) is None:
            return
        try:
            with world._gate.lock:
                self._add_sample(world, world._gate.open_world())
        except BaseException:
            self._drop_partial_sample()
            raise

    def _drop_partial_sample(self) -> None:
        """A change that is cut short leaves a sample that only some curves have."""
        parts = self._tracks, self._handles, self._properties, self._graphs, self._poses
        lists: list[list[Any]] = [self._times, self._layers, *(part.samples for part in parts)]
        lists += self._scenery.samples, self._offsets, self._phases.samples
        whole = min(map(len, lists))
        for samples in lists:
            del samples[whole:]

    def _add_sample(self, world: "World", c_world: Any) -> None:
        self._labels.call_roll(world, c_world)
        self._sample_tracks(world, c_world)
        self._sample_layers(world, c_world)
        self._sample_offsets(world, c_world)
        self._sample_handles(world, c_world)
        self._properties.add(world, c_world)
        now = self._clock(lib.ak_world_time(c_world))
        self._poses.add(c_world, again=self._times[-1:] == [now])
        self._scenery.add(world, c_world, self._poses.enabled)
        self._times.append(now)

    def _sample_tracks(self, world: "World", c_world: Any) -> None:
        count = lib.ak_world_weights(c_world, ffi.NULL, ffi.NULL, 0)
        tracks, numbers = ffi.new(_TRACK_IDS, count), ffi.new(_DOUBLES, count)
        values = np.frombuffer(ffi.buffer(numbers))  # curves keep a copy
        lib.ak_world_weights(c_world, tracks, numbers, count)
        ids, key_of = ffi.buffer(tracks)[:], partial(self._key_of, Track, world)
        if fresh := self._tracks.add(ids, values, key_of):
            self._follow_root_motion(world, fresh)

        graphs = {}
        for track in tracks if world._assets._has_had_graphs else ():
            if lib.ak_track_state_weights(c_world, track, ffi.NULL, 0):
                graph = GraphTrack._of(world, track.bits)
                graphs[graph.model._bits, graph.name] = graph
        self._graphs.add(graphs)

        lib.ak_world_sync_phases(c_world, numbers, count)
        if values.tolist().count(_NO_PHASE) == count:
            self._phases.add_nothing()
        else:
            synced = values != _NO_PHASE
            self._phases.add(np.frombuffer(ids, "u8")[synced].tobytes(), values[synced], key_of)

    def _sample_handles(self, world: "World", c_world: Any) -> None:
        if count := lib.ak_world_handles(c_world, ffi.NULL, 0):
            rows = np.empty(count, _NO_HANDLE.dtype)
            lib.ak_world_handles(c_world, pointer("ak_handle_sample", rows), count)
            self._handles.add(rows["id"].tobytes(), rows, partial(self._key_of, Handle, world))
        else:
            self._handles.add_nothing()

    def _follow_root_motion(self, world: "World", fresh: list[Key]) -> None:
        for model, name in fresh:
            configs = (kit.config(name) for kit in world.kits)
            if any(config and config.root_motion for config in configs):
                for placement in ("position", "rotation"):
                    self._properties.follow(world, (model, None, placement))

    def _sample_layers(self, world: "World", c_world: Any) -> None:
        sample = {}
        for (model, name), weight in read_layers(world, c_world).items():
            self._labels.place(model)
            sample[model._bits, name] = weight
        self._layers.append(sample)

    def _sample_offsets(self, world: "World", c_world: Any) -> None:
        sample = {}
        for bits in ids_of(lib.ak_world_inertial_tracks, _TRACK_IDS, c_world, 0):
            track = world._track(bits)
            sample[track.model._bits, track.name] = track.inertial_offset
        self._offsets.append(sample)

    def _key_of(self, kind: type[Track] | type[Handle], world: "World", bits: int) -> Key:
        view = kind._of(world, bits)
        self._labels.place(view.model)
        if isinstance(view, Track) and view.layer is not None:
            self._played_layers.add((self._labels.models[view.model._bits], view.layer))
        if isinstance(view, Track) and view.animation is None and view.name == view.id:
            self._tracks.shared.add((view.model._bits, view.name))
        if isinstance(view, Handle) and bits in world._grounds:
            self._scenery.grounds[view.model._bits] = world._grounds[bits]
        return view.model._bits, view.name

    def _now_in_seconds(self) -> float:
        assert self._world is not None
        with self._world._gate as world:
            return seconds(self._clock(lib.ak_world_time(world)))

    def _clock(self, world_time: int) -> int:
        return max(world_time, *self._hand_clocks.values()) if self._hand_clocks else world_time

    def _on_fades_stepped(self, kit: int, dt: int) -> None:
        self._hand_clocks[kit] = self._hand_clocks.get(kit, self._times[0]) + dt

    def _forget(self, index: int) -> None:
        try:
            del self._times[index], self._layers[index], self._offsets[index]
            self._graphs.forget(index)
            self._poses.forget(index)
            for curves in (self._tracks, self._handles, self._properties, self._scenery):
                del curves.samples[index]
            del self._phases.samples[index]
        except BaseException:
            self._drop_partial_sample()
            raise

    def _on_restore(self, time: int) -> None:
        """Forgets what was rolled back, so that times never run backward."""
        at = max(bisect.bisect_right(self._times, time) - 1, 0)
        self._properties.follow_as_at(at if self._times else None)
        while self._times and self._times[-1] >= time:
            self._forget(-1)
        self._labels.release()
        self._log.forget_after(seconds(time))
        self._hand_clocks = dict.fromkeys(self._hand_clocks, time)
        self.events[:] = [event for event in self.events if event.time <= seconds(time)]
        self._on_step()
        if self._world is not None:
            self._windows.start_at(self._world, time)

    def _on_event(self, event: Any) -> None:
        if event.type == lib.AK_EVENT_DESTROYING:
            self._labels.release()
        topic = decode(event.topic) if event.topic else _TOPICS_OFF_THE_BUS.get(event.type)
        if topic is None or self._world is None:
            return
        node = self._world._node(event.node)
        if isinstance(node, Model):
            self._labels.place(node)
        name = None if node is None else self._labels.models.get(node._bits, node.name)
        texts = (decode(t) if t else None for t in (event.animation, event.name, event.value))
        noted = Event(seconds(self._clock(event.time)), topic, name, *texts)
        if event.type == lib.AK_EVENT_TWEEN_FINISHED:  # it may have lived between two samples
            key = self._properties.follow(self._world, (event.node.bits, None, decode(event.name)))
            noted = dataclasses.replace(noted, model=key.model, child=key.child)
        elif event.type == lib.AK_EVENT_STATE_CHANGED:
            self._graphs.entered.add((event.node.bits, decode(event.animation)))
        self._windows.follow(event, name, noted.time)
        self._record(noted)

    def _record(self, event: Event) -> None:
        self.events.append(event)


def _require(what: str, name: str, declared: set[str], curves: Curves) -> None:
    if name not in declared and name not in curves.names:
        hint = did_you_mean(str(name), sorted(declared | curves.names))
        raise UnknownNameError(f'no {what} is called "{name!s:.100}"{hint}')

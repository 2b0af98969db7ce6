"""A record of a run: weights over time, and what happened."""

import dataclasses
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from animkit._arrays import pointer
from animkit._native import decode, ffi, lib, seconds
from animkit.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit.formats.files import StrPath
from animkit.nodes import Model
from animkit.track import Track

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from animkit.world import World

_TOPICS_OFF_THE_BUS = {
    lib.AK_EVENT_WARNING: "Warning",
    lib.AK_EVENT_TRACK_STOPPED: "Track.Stopped",
    lib.AK_EVENT_TRACK_ENDED: "Track.Ended",
    lib.AK_EVENT_TRACK_LOOPED: "Track.DidLoop",
}


@dataclasses.dataclass(frozen=True)
class Event:
    """Something that happened, at its exact time, which may lie inside a step.

    ``topic`` is a topic of the bus, "Track.Stopped", "Track.Ended", "Track.DidLoop" or "Warning".
    A marker has its ``name`` and ``value``; a warning's ``value`` is its message.
    """

    time: float
    topic: str
    model: str | None = None
    track: str | None = None
    name: str | None = None
    value: str | None = None


class Trace:
    """What ``world.record()`` returns. Tracks from ``load_track`` have events but no weights."""

    def __init__(self, world: "World") -> None:
        self.events: list[Event] = []
        self._world: World | None = world
        self._times: list[int] = []
        self._model_names: dict[int, str] = {}
        self._animation_names = world._animation_names
        self._rigged_names = world._rigged_names
        self._columns: dict[tuple[int, str], int] = {}  # by model id and track name
        self._samples: list[tuple[NDArray[np.intp], NDArray[np.float64]]] = []  # columns, weights
        self._column_of_track: dict[int, int] = {}
        self._last_tracks = np.empty(0, np.uint64)
        self._last_columns = np.empty(0, np.intp)
        self._on_step()
        world._dispatcher.observers.append(self)

    def stop(self) -> None:
        """Ends the recording, and lets go of the world."""
        if self._world is not None:
            self._world._dispatcher.observers.remove(self)
            self._world = None

    def sample(self) -> None:
        """Samples now, in place of a sample at the same time, to show calls made since."""
        self._on_step()
        if self._world is not None and self._times[-2:] == self._times[-1:] * 2:
            del self._times[-2], self._samples[-2]

    @property
    def times(self) -> NDArray[np.float64]:
        return np.array(self._times, np.int64) / float(lib.AK_SECOND)

    @property
    def tracks(self) -> list[tuple[str, str]]:
        """Each (model name, track name) that was loaded, in order of appearance."""
        return list(dict.fromkeys((self._model_names[m], name) for m, name in self._columns))

    def weight(self, model: str | Model, track: str) -> NDArray[np.float64]:
        """A track's weight at each of ``times``; 0 while it is not loaded.

        A name stands for all models that had it in turn, as a respawned character does.
        """
        wanted = [self._columns.get((bits, track)) for bits in self._models(model)]
        columns = [column for column in wanted if column is not None]
        if not columns and track not in self._animation_names:
            known = self._animation_names | {name for _, name in self._columns}
            hint = did_you_mean(str(track), sorted(known))
            raise UnknownNameError(f'no track is called "{track!s:.100}"{hint}')
        curve = np.zeros(len(self._samples))
        last_present, rows = None, np.empty(0, np.intp)
        for index, (present, weights) in enumerate(self._samples):
            if present is not last_present:
                last_present, rows = present, np.flatnonzero(np.isin(present, columns))
            if len(rows) > 1:
                if len(columns) > 1:
                    raise ArgumentError(
                        f'several models are called "{model}"; pass the Model itself'
                    )
                raise ArgumentError(f'{model} has several tracks of "{track}" at once')
            if len(rows):
                curve[index] = weights[rows[0]]
        return curve

    def plot(self, path: StrPath | None = None) -> "Figure":
        """Draws the weights and markers, and with a path saves the picture in that format."""
        from animkit.viz.save import save_figure
        from animkit.viz.weights import plot_weights

        figure = plot_weights(self)
        if path is not None:
            save_figure(figure, path)
        return figure

    def _models(self, model: str | Model) -> list[int]:
        if isinstance(model, Model):
            return [model._bits]
        found = [bits for bits, name in self._model_names.items() if name == model]
        if not found and model not in self._rigged_names:
            hint = did_you_mean(
                str(model), sorted({*self._model_names.values(), *self._rigged_names})
            )
            raise UnknownNameError(f'no animated model is called "{model!s:.100}"{hint}')
        return found

    def _on_step(self) -> None:
        if self._world is None:
            return
        with self._world._gate as world:
            count = lib.ak_world_weights(world, ffi.NULL, ffi.NULL, 0)
            tracks, weights = np.empty(count, np.uint64), np.empty(count)
            lib.ak_world_weights(
                world, pointer("ak_track_id", tracks), pointer("double", weights), count
            )
            if not np.array_equal(tracks, self._last_tracks):
                columns = [self._column(self._world, bits) for bits in tracks.tolist()]
                self._last_tracks, self._last_columns = tracks, np.array(columns, np.intp)
            self._times.append(lib.ak_world_time(world))
        self._samples.append((self._last_columns, weights))

    def _on_restore(self, time: int) -> None:
        """Forgets what was rolled back, so that times never run backward."""
        while self._times and self._times[-1] >= time:
            del self._times[-1], self._samples[-1]
        self.events[:] = [event for event in self.events if event.time <= seconds(time)]
        self._on_step()

    def _column(self, world: "World", bits: int) -> int:
        if bits not in self._column_of_track:
            track = Track._of(world, bits)
            model = track.model
            self._model_names.setdefault(model._bits, model.name)
            key = model._bits, track.name
            self._column_of_track[bits] = self._columns.setdefault(key, len(self._columns))
        return self._column_of_track[bits]

    def _on_event(self, event: Any) -> None:
        topic = decode(event.topic) if event.topic else _TOPICS_OFF_THE_BUS.get(event.type)
        if topic is None or self._world is None:
            return
        model = self._world._node(event.node)
        name = None if model is None else model.name
        texts = (decode(t) if t else None for t in (event.animation, event.name, event.value))
        self._record(Event(seconds(event.time), topic, name, *texts))

    def _record(self, event: Event) -> None:
        self.events.append(event)

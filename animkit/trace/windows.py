"""When each window was open."""

import dataclasses
from typing import TYPE_CHECKING, Any

from animkit._base.native import decode, lib, seconds
from animkit.runtime.contents import all_tracks
from animkit.trace.labels import Labels

if TYPE_CHECKING:
    from animkit.runtime.world import World


@dataclasses.dataclass(frozen=True)
class Window:
    """One opening of a window, in seconds on the world's clock. ``end`` is None while it is open.

    One that was open when the recording began starts then.
    """

    model: str
    track: str
    name: str
    start: float
    end: float | None = None


class WindowLog:
    def __init__(self, labels: Labels) -> None:
        self.spans: list[Window] = []
        self._labels = labels
        self._tracks: list[int] = []  # the id of each span's

    def follow(self, event: Any, model: str | None, time: float) -> None:
        if event.type == lib.AK_EVENT_WINDOW_OPENED:
            span = Window(model or "", decode(event.animation), decode(event.name), time)
            self._add(event.track.bits, span)
        elif event.type == lib.AK_EVENT_WINDOW_CLOSED:
            wanted = event.track.bits, decode(event.name), None
            for index in reversed(range(len(self.spans))):
                span = self.spans[index]
                if (self._tracks[index], span.name, span.end) == wanted:
                    self.spans[index] = dataclasses.replace(span, end=time)
                    break

    def start_at(self, world: "World", flicks: int) -> None:
        """Forgets what came later, and agrees with the windows that the world has open."""
        time = seconds(flicks)
        tracks = all_tracks(world)
        unseen = [(track._bits, name) for track in tracks for name in track.open_windows]
        earlier = list(zip(self._tracks, self.spans, strict=True))
        self._tracks, self.spans = [], []
        for bits, span in earlier:
            reaches = span.start <= time and (span.end is None or span.end >= time)
            if (
                reaches
                and (bits, span.name) in unseen
                and not _is_followed(bits, span, earlier, time)
            ):
                unseen.remove((bits, span.name))
                self._add(bits, dataclasses.replace(span, end=None))
            elif span.start < time:
                self._add(bits, dataclasses.replace(span, end=time) if reaches else span)
        for bits, name in unseen:
            track = world._track(bits)
            self._labels.place(track.model)
            model = self._labels.models.get(track.model._bits, track.model.name)
            self._add(bits, Window(model, track.name, name, time))

    def _add(self, track: int, span: Window) -> None:
        self._tracks.append(track)
        self.spans.append(span)


def _is_followed(bits: int, span: Window, spans: list[tuple[int, Window]], time: float) -> bool:
    """Whether another of its name opened just as it closed, at that time."""
    return span.end == time > span.start and any(
        (of, other.name, other.start) == (bits, span.name, time) for of, other in spans
    )

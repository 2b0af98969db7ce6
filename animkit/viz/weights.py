"""The weight plot: a panel of curves for each model, over a row for each of its markers."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from animkit.printable import printable
from animkit.trace import Trace

MAX_MODELS = 8
MAX_TRACKS = 24  # of a model
MAX_MARKER_ROWS = 12  # of a model

_NAME_LENGTH = 32
_ROW_INCHES = 0.24
_CURVES_INCHES = 2.4
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#6a3d9a", "#555555")
_DASHES = ("-", "--", ":")
# Names are never formulas.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 10}


@dataclass
class _Panel:
    tracks: list[str] = field(default_factory=list)
    markers: dict[tuple[str, str], list[float]] = field(default_factory=dict)  # by track and name

    @property
    def heights(self) -> list[float]:
        """Of the curves and, if there are any, the markers, in inches."""
        curves = max(_CURVES_INCHES, _ROW_INCHES * (min(len(self.tracks), MAX_TRACKS) + 1))
        rows = min(len(self.markers), MAX_MARKER_ROWS)
        return [curves, _ROW_INCHES * (rows + 0.4)] if rows else [curves]


def plot_weights(trace: Trace) -> Figure:
    """The weight of each track over time, and the markers that fired."""
    everything = _panels(trace) or {"Nothing was played": _Panel()}
    panels = dict(list(everything.items())[:MAX_MODELS])
    heights = [height for panel in panels.values() for height in panel.heights]
    styles = _styles(panels)
    with matplotlib.rc_context(_STYLE):
        size = (11, sum(heights) + 0.5 * len(panels) + 0.6)
        figure = Figure(figsize=size, dpi=130, layout="constrained")
        grid = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
        rows = iter(grid[:, 0])
        for model, panel in panels.items():
            curves = next(rows)
            _draw_curves(curves, trace, model, panel, styles)
            if panel.markers:
                _draw_markers(next(rows), curves, panel, styles)
        grid[-1, 0].set_xlabel("time (s)")
        if len(panels) < len(everything):
            figure.suptitle(f"The first {len(panels)} of {len(everything)} models")
    return figure


def _panels(trace: Trace) -> dict[str, _Panel]:
    panels: dict[str, _Panel] = defaultdict(_Panel)
    for model, track in trace.tracks:
        panels[model].tracks.append(track)
    for event in trace.events:
        if event.topic == "Anim.Marker":
            row = (event.track or "", event.name or "")
            panels[event.model or ""].markers.setdefault(row, []).append(event.time)
    return panels


def _styles(panels: dict[str, _Panel]) -> dict[str, dict[str, Any]]:
    """A track looks the same in every panel."""
    names = dict.fromkeys(name for panel in panels.values() for name in panel.tracks[:MAX_TRACKS])
    return {
        name: {
            "color": _COLOURS[index % len(_COLOURS)],
            "linestyle": _DASHES[index // len(_COLOURS) % len(_DASHES)],
        }
        for index, name in enumerate(names)
    }


def _draw_curves(
    axes: Axes, trace: Trace, model: str, panel: _Panel, styles: dict[str, dict[str, Any]]
) -> None:
    tracks = panel.tracks[:MAX_TRACKS]
    lines, top = [], 1.0
    for track in tracks:
        weights = np.asarray(trace.weight(model, track))
        top = max(top, float(weights.max(initial=0)))
        dot = "o" if len(weights) == 1 else ""
        lines += axes.plot(trace.times, _without_rests(weights), marker=dot, **styles[track])
        axes.fill_between(trace.times, weights, color=styles[track]["color"], alpha=0.1, lw=0)
    if lines:
        # Given apart from the lines, or a leading underscore would hide the name.
        labels = [printable(track, _NAME_LENGTH) for track in tracks]
        axes.legend(lines, labels, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)

    title = printable(model, _NAME_LENGTH)
    if len(tracks) < len(panel.tracks):
        title += f", first {len(tracks)} of {len(panel.tracks)} tracks"
    if len(panel.markers) > MAX_MARKER_ROWS:
        title += f", first {MAX_MARKER_ROWS} of {len(panel.markers)} markers"
    axes.set_title(title, loc="left", fontweight="bold")
    axes.set_ylabel("weight")
    axes.set_ylim(-0.04 * top, 1.06 * top)
    axes.margins(x=0.01)
    axes.grid(axis="y", alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def _without_rests(weights: Any) -> Any:
    """Gaps where a weight stays at 0, so that idle tracks do not paint over each other."""
    moving = np.convolve(weights != 0, [1, 1, 1])[1:-1] > 0
    return np.where(moving, weights, np.nan)


def _draw_markers(
    axes: Axes, curves: Axes, panel: _Panel, styles: dict[str, dict[str, Any]]
) -> None:
    labels = []
    for row, ((track, name), times) in enumerate(list(panel.markers.items())[:MAX_MARKER_ROWS]):
        colour = styles.get(track, {}).get("color", "black")
        axes.plot(times, [row] * len(times), "D", color=colour, markersize=6)
        if len(times) <= 50:  # more would be a wall
            across = curves.get_xaxis_transform()
            curves.vlines(times, 0, 1, colors=colour, linestyles=":", lw=1, transform=across)
        labels.append(
            f"{printable(name, _NAME_LENGTH // 2)} ({printable(track, _NAME_LENGTH // 2)})"
        )
    axes.set_yticks(range(len(labels)), labels, parse_math=False, usetex=False)
    axes.set_ylim(len(labels) - 0.3, -0.7)
    axes.margins(x=0.01)
    axes.yaxis.tick_right()
    axes.tick_params(axis="y", length=0, pad=8)
    axes.grid(axis="y", alpha=0.25)
    axes.spines[["top", "left", "right"]].set_visible(False)

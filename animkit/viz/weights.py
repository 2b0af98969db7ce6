"""The weight plot: each model's tracks, states, layers, markers, IK and properties."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from animkit.printable import printable
from animkit.trace import Trace
from animkit.trace.graphs import GraphTrace
from animkit.trace.properties import PropertyKey

MAX_MODELS = 8
MAX_TRACKS = 24  # of a model
MAX_GRAPHS = 4  # of a model
MAX_STATES = 12  # of a graph
MAX_LAYERS = 8  # of a model
MAX_HANDLES = 12  # of a model
MAX_MARKER_ROWS = 12  # of a model
MAX_PROPERTIES = 6  # of a model
MAX_COMPONENTS = 8  # of a property

_NAME_LENGTH = 32
_ROW_INCHES = 0.24
_CURVES_INCHES = 2.4
_IK_INCHES = 1.5
_ERROR_INCHES = 0.9
_PROPERTY_INCHES = 1.2
_STEPPED_PROPERTIES = ("frame", "clip_frame")
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#6a3d9a", "#555555")
_DASHES = ("-", "--", ":")
# Names are never formulas.
_STYLE: Any = {"text.parse_math": False, "text.usetex": False, "font.size": 10}
_BESIDE: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
_DISABLED: dict[str, Any] = {"color": "black", "lw": 7, "alpha": 0.2, "solid_capstyle": "butt"}


@dataclass
class _Panel:
    tracks: list[str] = field(default_factory=list)
    markers: dict[tuple[str, str], list[float]] = field(default_factory=dict)  # by track and name
    graphs: dict[str, GraphTrace] = field(default_factory=dict)  # by track
    layers: list[str] = field(default_factory=list)
    handles: list[str] = field(default_factory=list)
    errors: dict[str, Any] = field(default_factory=dict)  # by handle, while it has an effect
    properties: list[PropertyKey] = field(default_factory=list)

    @property
    def heights(self) -> dict[str | PropertyKey, float]:
        """Of each row of axes that it needs, in inches."""
        heights: dict[str | PropertyKey, float] = {}
        if self.tracks or self.markers or not (self.handles or self.properties):
            legend = min(len(self.tracks), MAX_TRACKS) + 1
            heights["tracks"] = max(_CURVES_INCHES, _ROW_INCHES * legend)
        if self.markers:
            heights["markers"] = _ROW_INCHES * (min(len(self.markers), MAX_MARKER_ROWS) + 0.4)
        for track, run in list(self.graphs.items())[:MAX_GRAPHS]:
            legend = min(len(run.shown_states), MAX_STATES) + 2
            heights[f"states of {track}"] = max(_IK_INCHES, _ROW_INCHES * legend)
        if self.layers:
            legend = min(len(self.layers), MAX_LAYERS) + 1
            heights["layers"] = max(_PROPERTY_INCHES, _ROW_INCHES * legend)
        if self.handles:
            legend = min(len(self.handles), MAX_HANDLES) + 2
            heights["handles"] = max(_IK_INCHES, _ROW_INCHES * legend)
        if self.errors:
            heights["errors"] = _ERROR_INCHES
        return heights | dict.fromkeys(self.properties[:MAX_PROPERTIES], _PROPERTY_INCHES)


def plot_weights(trace: Trace) -> Figure:
    """Weights of tracks, states, layers and handles, with markers, IK errors and properties."""
    everything = _panels(trace) or {"Nothing was played": _Panel()}
    panels = dict(list(everything.items())[:MAX_MODELS])
    heights = [height for panel in panels.values() for height in panel.heights.values()]
    styles = _styles(panels)
    with matplotlib.rc_context(_STYLE):
        size = (11, sum(heights) + 0.5 * len(panels) + 0.6)
        figure = Figure(figsize=size, dpi=130, layout="constrained")
        grid = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)
        rows = iter(grid[:, 0])
        for model, panel in panels.items():
            axes = {row: next(rows) for row in panel.heights}
            next(iter(axes.values())).set_title(_title(model, panel), loc="left", fontweight="bold")
            if "tracks" in axes:
                _draw_curves(axes["tracks"], trace, model, panel, styles)
            if "markers" in axes:
                _draw_markers(axes["markers"], axes["tracks"], panel, styles)
            for track, run in list(panel.graphs.items())[:MAX_GRAPHS]:
                _draw_states(axes[f"states of {track}"], trace, model, track, run)
            if "layers" in axes:
                _draw_layers(axes["layers"], trace, model, panel.layers[:MAX_LAYERS])
            if "handles" in axes:
                _draw_handles(axes["handles"], trace, model, panel, styles)
            if "errors" in axes:
                _draw_errors(axes["errors"], trace, panel, styles)
            for key in panel.properties[:MAX_PROPERTIES]:
                _draw_property(axes[key], trace, key)
        grid[-1, 0].set_xlabel("time (s)")
        if len(panels) < len(everything):
            figure.suptitle(f"The first {len(panels)} of {len(everything)} models")
    return figure


def _panels(trace: Trace) -> dict[str, _Panel]:
    panels: dict[str, _Panel] = defaultdict(_Panel)
    for model, track in trace.tracks:
        panels[model].tracks.append(track)
    for model, track in trace.graphs:
        panels[model].graphs[track] = trace.graph(model, track)
    for model, layer in trace.layers:
        panels[model].layers.append(layer)
    for model, name in trace.handles:
        panel = panels[model]
        panel.handles.append(name)
        if len(panel.handles) <= MAX_HANDLES:
            errors = np.where(
                trace.ik_enabled(model, name) == 1, trace.ik_error(model, name), np.nan
            )
            if (errors > 0).any():  # a modifier has none
                panel.errors[name] = errors
    for key in trace.properties:
        panels[key.model].properties.append(key)
    for event in trace.events:
        if event.topic == "Anim.Marker":
            row = (event.track or "", event.name or "")
            panels[event.model or ""].markers.setdefault(row, []).append(event.time)
    return panels


def _styles(panels: dict[str, _Panel]) -> dict[str, dict[str, Any]]:
    """A track or a handle looks the same in every panel."""
    tracks = [name for panel in panels.values() for name in panel.tracks[:MAX_TRACKS]]
    handles = [name for panel in panels.values() for name in panel.handles[:MAX_HANDLES]]
    names = dict.fromkeys(tracks + handles)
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
    _add_legend(axes, lines, tracks)
    _dress(axes, "weight", top)


def _draw_states(axes: Axes, trace: Trace, model: str, track: str, run: GraphTrace) -> None:
    """Stacked, since they total 1, and only while the track has weight."""
    states, shows = (
        run.shown_states[:MAX_STATES],
        np.isfinite(_without_rests(trace.weight(model, track))),
    )
    bands, floor = [], np.where(shows, 0.0, np.nan)
    for index, state in enumerate(states):
        top, colour = floor + run.state_weight(state), _COLOURS[index % len(_COLOURS)]
        alpha = 0.65 if index < len(_COLOURS) else 0.3
        bands.append(axes.fill_between(trace.times, floor, top, color=colour, alpha=alpha, lw=0))
        floor = top
    title = printable(track, _NAME_LENGTH)
    if len(states) < len(run.shown_states):
        title += f", {len(states)} of {len(run.shown_states)}"
    labels = [printable(state, _NAME_LENGTH) for state in states]
    axes.legend(bands, labels, title=title, alignment="left", **_BESIDE)
    _dress(axes, "states", 1.0)


def _draw_layers(axes: Axes, trace: Trace, model: str, layers: list[str]) -> None:
    lines, dot = [], "o" if len(trace.times) == 1 else ""
    for layer, colour in zip(layers, _COLOURS, strict=False):
        lines += axes.plot(trace.times, trace.layer_weight(model, layer), color=colour, marker=dot)
    _add_legend(axes, lines, layers)
    _dress(axes, "layer weight", 1.0)


def _draw_handles(
    axes: Axes, trace: Trace, model: str, panel: _Panel, styles: dict[str, dict[str, Any]]
) -> None:
    """A handle's weight holds from one tick to the next, so it is drawn as steps."""
    names, lines, any_disabled = panel.handles[:MAX_HANDLES], [], False
    for name in names:
        weights, colour = trace.ik_weight(model, name), styles[name]["color"]
        lines += _steps(axes, trace, weights, **styles[name])
        disabled = trace.ik_enabled(model, name) == 0
        in_effect = np.where(disabled, 0, np.nan_to_num(weights))
        axes.fill_between(trace.times, in_effect, step="post", color=colour, alpha=0.1, lw=0)
        if disabled.any():
            _steps(axes, trace, np.where(disabled, weights, np.nan), **_DISABLED)
            any_disabled = True
    if any_disabled:
        lines.append(Line2D([], [], **_DISABLED))
        names.append("disabled")
    _add_legend(axes, lines, names)
    _dress(axes, "IK weight", 1.0)


def _draw_errors(
    axes: Axes, trace: Trace, panel: _Panel, styles: dict[str, dict[str, Any]]
) -> None:
    for name, errors in panel.errors.items():
        _steps(axes, trace, errors, **styles[name])
    # Rounding noise would otherwise fill the axes.
    _dress(axes, "IK error", max(0.01, *(np.nanmax(errors) for errors in panel.errors.values())))


def _draw_property(axes: Axes, trace: Trace, key: PropertyKey) -> None:
    curve = trace.property(*key)
    columns = curve.reshape(len(curve), -1).T
    known = curve[np.isfinite(curve)]
    is_stepped = key.name in _STEPPED_PROPERTIES or (
        curve.ndim == 1 and np.isin(known, (0, 1)).all()
    )
    # Of a long list, such as morph weights, those that move come first.
    still = [len(np.unique(column[np.isfinite(column)])) < 2 for column in columns]
    shown = sorted(sorted(range(len(columns)), key=still.__getitem__)[:MAX_COMPONENTS])
    lines = []
    for index, colour in zip(shown, _COLOURS, strict=False):
        lines += axes.plot(
            trace.times,
            columns[index],
            color=colour,
            drawstyle="steps-post" if is_stepped else "default",
            marker="o" if np.isfinite(columns[index]).sum() == 1 else "",
        )
    letters = "xyzw" if key.name in ("position", "rotation", "scale") else ""
    title = printable(key.path, _NAME_LENGTH)
    if len(shown) < len(columns):
        title += f", {len(shown)} of {len(columns)}"
    if curve.ndim == 1:
        _add_legend(axes, lines, [title])
    else:
        labels = [letters[index : index + 1] or str(index) for index in shown]
        axes.legend(lines, labels, title=title, ncols=2, alignment="left", **_BESIDE)
    if is_stepped:
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    _tidy(axes)


def _steps(axes: Axes, trace: Trace, values: Any, **style: Any) -> list[Line2D]:
    dot = "o" if np.isfinite(values).sum() == 1 else ""
    return axes.plot(trace.times, values, drawstyle="steps-post", marker=dot, **style)


def _add_legend(axes: Axes, lines: Sequence[Artist], names: list[str]) -> None:
    if lines:
        # Given apart from the lines, or a leading underscore would hide the name.
        labels = [printable(name, _NAME_LENGTH) for name in names]
        axes.legend(lines, labels, **_BESIDE)


def _title(model: str, panel: _Panel) -> str:
    title = printable(model, _NAME_LENGTH)
    for what, count, most in (
        ("tracks", len(panel.tracks), MAX_TRACKS),
        ("markers", len(panel.markers), MAX_MARKER_ROWS),
        ("graphs", len(panel.graphs), MAX_GRAPHS),
        ("layers", len(panel.layers), MAX_LAYERS),
        ("handles", len(panel.handles), MAX_HANDLES),
        ("properties", len(panel.properties), MAX_PROPERTIES),
    ):
        if count > most:
            title += f", first {most} of {count} {what}"
    return title


def _dress(axes: Axes, label: str, top: float) -> None:
    axes.set_ylabel(label)
    axes.set_ylim(-0.04 * top, 1.06 * top)
    _tidy(axes)


def _tidy(axes: Axes) -> None:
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

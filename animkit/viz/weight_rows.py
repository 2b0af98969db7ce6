"""Draws each kind of row of the weight plot."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from animkit._base.printable import printable
from animkit.assets.keys import INDEX_PROPERTIES
from animkit.trace import Trace
from animkit.trace.graphs import GraphTrace
from animkit.trace.properties import PropertyKey
from animkit.viz.style import (
    NAME_LENGTH,
    add_legend,
    colour,
    ink,
    label,
    lap,
    line_style,
    name_rows,
    tidy,
)
from animkit.viz.weight_panels import (
    MAX_HANDLES,
    MAX_MARKER_ROWS,
    MAX_STATES,
    MAX_TRACKS,
    MAX_WINDOW_ROWS,
    Panel,
)

MAX_COMPONENTS = 8  # of a property

Styles = dict[str, dict[str, Any]]  # by track or handle


def draw_curves(axes: Axes, trace: Trace, model: str, panel: Panel, styles: Styles) -> None:
    tracks = panel.tracks[:MAX_TRACKS]
    lines, top = [], 1.0
    for track in tracks:
        weights = np.asarray(trace.weight(model, track))
        top = max(top, float(weights.max(initial=0)))
        dot = "o" if len(weights) == 1 else ""
        lines += axes.plot(trace.times, _without_rests(weights), marker=dot, **styles[track])
        axes.fill_between(trace.times, weights, color=styles[track]["color"], alpha=0.1, lw=0)
    add_legend(axes, lines, tracks)
    _dress(axes, "weight", top)


def draw_markers(axes: Axes, curves: Axes, panel: Panel, styles: Styles) -> None:
    rows = list(panel.markers)[:MAX_MARKER_ROWS]
    for row, (track, name) in enumerate(rows):
        times = panel.markers[track, name]
        tint = styles.get(track, {}).get("color", ink())
        axes.plot(times, [row] * len(times), "D", color=tint, markersize=6)
        if len(times) <= 50:  # more would be a wall
            across = curves.get_xaxis_transform()
            curves.vlines(times, 0, 1, colors=[tint], linestyles=":", lw=1, transform=across)
    _name_rows_of_tracks(axes, rows)


def draw_windows(axes: Axes, trace: Trace, panel: Panel, styles: Styles) -> None:
    """A bar's outline keeps the shortest in sight. One that is still open runs to the end."""
    rows, last = list(panel.windows)[:MAX_WINDOW_ROWS], trace.times[-1]
    for row, (track, name) in enumerate(rows):
        windows = panel.windows[track, name]
        bars = [(w.start, (last if w.end is None else w.end) - w.start) for w in windows]
        tint = styles.get(track, {}).get("color", ink())
        axes.broken_barh(bars, (row - 0.25, 0.5), color=tint, lw=0.8)
    _name_rows_of_tracks(axes, rows)


def _name_rows_of_tracks(axes: Axes, rows: list[tuple[str, str]]) -> None:
    half = NAME_LENGTH // 2
    axes.yaxis.tick_right()
    name_rows(axes, [f"{printable(name, half)} ({printable(track, half)})" for track, name in rows])
    tidy(axes)
    axes.spines["left"].set_visible(False)


def draw_states(axes: Axes, trace: Trace, model: str, track: str, run: GraphTrace) -> None:
    """Stacked, since they total 1, and only while the track has weight."""
    every = run.shown_states
    states = every[:MAX_STATES]
    shows = np.isfinite(_without_rests(trace.weight(model, track)))
    bands, floor = [], np.where(shows, 0.0, np.nan)
    for index, state in enumerate(states):
        top = floor + run.state_weight(state)
        fill = {"color": colour(index), "alpha": 0.3 if lap(index) % 2 else 0.65, "lw": 0}
        bands.append(axes.fill_between(trace.times, floor, top, **fill))
        floor = top
    title = label(track)
    if len(states) < len(every):
        title += f", {len(states)} of {len(every)}"
    add_legend(axes, bands, states, title=title)
    _dress(axes, "states", 1.0)


def draw_layers(axes: Axes, trace: Trace, model: str, layers: list[str]) -> None:
    lines, dot = [], "o" if len(trace.times) == 1 else ""
    for index, layer in enumerate(layers):
        weights = trace.layer_weight(model, layer)
        lines += axes.plot(trace.times, weights, marker=dot, **line_style(index))
    add_legend(axes, lines, layers)
    _dress(axes, "layer weight", 1.0)


def draw_handles(axes: Axes, trace: Trace, model: str, panel: Panel, styles: Styles) -> None:
    """A handle's weight holds from one tick to the next, so it is drawn as steps."""
    names, lines, any_disabled = panel.handles[:MAX_HANDLES], [], False
    band: dict[str, Any] = {"color": ink(0.25), "lw": 7, "solid_capstyle": "butt"}
    for name in names:
        weights, tint = trace.ik_weight(model, name), styles[name]["color"]
        lines += _steps(axes, trace, weights, **styles[name])
        disabled = trace.ik_enabled(model, name) == 0
        in_effect = np.where(disabled, 0, np.nan_to_num(weights))
        axes.fill_between(trace.times, in_effect, step="post", color=tint, alpha=0.1, lw=0)
        if disabled.any():
            _steps(axes, trace, np.where(disabled, weights, np.nan), **band)
            any_disabled = True
    if any_disabled:
        lines.append(Line2D([], [], **band))
        names.append("disabled")
    add_legend(axes, lines, names)
    _dress(axes, "IK weight", 1.0)


def draw_errors(axes: Axes, trace: Trace, panel: Panel, styles: Styles) -> None:
    for name, errors in panel.errors.items():
        _steps(axes, trace, errors, **styles[name])
    # Rounding noise would otherwise fill the axes.
    _dress(axes, "IK error", max(0.01, *(np.nanmax(errors) for errors in panel.errors.values())))


def draw_property(axes: Axes, trace: Trace, key: PropertyKey) -> None:
    curve = trace.property(*key)
    columns = curve.reshape(len(curve), -1).T
    known = curve[np.isfinite(curve)]
    is_stepped = key.name in INDEX_PROPERTIES or (curve.ndim == 1 and np.isin(known, (0, 1)).all())
    # Of a long list, such as morph weights, those that move come first.
    still = [len(np.unique(column[np.isfinite(column)])) < 2 for column in columns]
    shown = sorted(sorted(range(len(columns)), key=still.__getitem__)[:MAX_COMPONENTS])
    lines = []
    for order, index in enumerate(shown):
        lines += axes.plot(
            trace.times,
            columns[index],
            **line_style(order),
            drawstyle="steps-post" if is_stepped else "default",
            marker="o" if np.isfinite(columns[index]).sum() == 1 else "",
        )
    letters = "xyzw" if key.name in ("position", "rotation", "scale") else ""
    title = label(key.path)
    if len(shown) < len(columns):
        title += f", {len(shown)} of {len(columns)}"
    if curve.ndim == 1:
        add_legend(axes, lines, [title])
    else:
        labels = [letters[index : index + 1] or str(index) for index in shown]
        add_legend(axes, lines, labels, title=title, ncols=2)
    if is_stepped:
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    tidy(axes)


def _steps(axes: Axes, trace: Trace, values: Any, **style: Any) -> list[Line2D]:
    dot = "o" if np.isfinite(values).sum() == 1 else ""
    return axes.plot(trace.times, values, drawstyle="steps-post", marker=dot, **style)


def _dress(axes: Axes, quantity: str, top: float) -> None:
    axes.set_ylabel(quantity)
    axes.set_ylim(-0.04 * top, 1.06 * top)
    tidy(axes)


def _without_rests(weights: Any) -> Any:
    """Gaps where a weight stays at 0, so that idle tracks do not paint over each other."""
    moving = np.convolve(weights != 0, [1, 1, 1])[1:-1] > 0
    return np.where(moving, weights, np.nan)

"""The benchmarks' results as one picture."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, ScalarFormatter
from measures import Goal

OURS, OTHER, MET, MISSED = "#1f77b4", "#9aa5b1", "#2a9d55", "#d1495b"


def draw(costs: dict[str, dict[str, float]], goals: list[Goal], title: str) -> Figure:
    bars = sum(map(len, costs.values()))
    figure = Figure(figsize=(9, 2 + 0.27 * (bars + len(goals))), layout="constrained")
    figure.suptitle(title)
    *above, below = figure.subplots(
        1 + bool(bars), squeeze=False, height_ratios=[rows for rows in (bars, len(goals)) if rows]
    )[:, 0]
    for axes in above:
        _draw_costs(axes, costs)
    _draw_goals(below, goals)
    for axes in figure.axes:
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _draw_costs(axes: Axes, costs: dict[str, dict[str, float]]) -> None:
    rows = {f"{work}: {who}": cost for work, each in costs.items() for who, cost in each.items()}
    colors = [OURS if name.endswith("animkit") else OTHER for name in rows]
    axes.bar_label(axes.barh(list(rows), list(rows.values()), color=colors), fmt=" {:,.0f}")
    axes.set_xlabel("nanoseconds a pose")
    axes.margins(x=0.1)


def _draw_goals(axes: Axes, goals: list[Goal]) -> None:
    margins = [g.measured / g.target if g.at_least else g.target / g.measured for g in goals]
    colors = [MET if goal.is_met else MISSED for goal in goals]
    bars = axes.barh([goal.name for goal in goals], [m - 1 for m in margins], left=1, color=colors)
    axes.bar_label(bars, [f"{margin:.2f}" for margin in margins], padding=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(1, *margins) / 1.6, max(1, *margins) * 1.6)
    axes.xaxis.set(major_formatter=ScalarFormatter(), minor_formatter=NullFormatter())
    axes.set_xlabel("times better than the goal")

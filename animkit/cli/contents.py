"""What ``animkit inspect`` prints."""

from typing import Any

from rich.text import Text

from animkit.bundle import Bundle
from animkit.cli.output import columns, counted, plain
from animkit.clip import Clip
from animkit.graph import Graph
from animkit.skeleton import Skeleton
from animkit.sprites.sheet import SpriteSheet

_DEEPEST_INDENT = 30


def summary(bundle: Bundle) -> str:
    joints = "no skeleton" if bundle.skeleton is None else counted(len(bundle.skeleton), "joint")
    parts = [joints] if bundle.skeleton is not None or bundle.sheet is None else []
    if bundle.sheet is not None:
        parts.append(f"a sheet of {counted(bundle.sheet.frame_count, 'frame')}")
    parts.append(counted(len(bundle.clips), "clip"))
    if bundle.graphs:
        parts.append(counted(len(bundle.graphs), "graph"))
    return ", ".join(parts)


def as_text(file: str, bundle: Bundle) -> list[Text]:
    skeleton = bundle.skeleton
    lines = [plain(file, "bold") + f": {summary(bundle)}"]
    if skeleton is not None:
        lines += [Text(), Text("  joint", "dim"), *_tree(skeleton)]
    if bundle.sheet is not None:
        lines += [Text(), *columns(_sheet_rows(bundle.sheet))]
    if bundle.clips:
        titles = ("clip", "length", "looped", "priority", "markers")
        rows = [_clip_row(name, clip) for name, clip in bundle.clips.items()]
        lines += [Text(), *columns([[Text(title, "dim") for title in titles], *rows], right=[1])]
    if bundle.graphs:
        titles = ("graph", "initial", "transitions", "parameters", "states")
        rows = [_graph_row(name, graph) for name, graph in bundle.graphs.items()]
        lines += [Text(), *columns([[Text(title, "dim") for title in titles], *rows], right=[2])]
    return lines


def as_json(file: str, bundle: Bundle) -> dict[str, Any]:
    skeleton = bundle.skeleton
    graphs = {name: graph.description() for name, graph in bundle.graphs.items()}
    return {
        "file": file,
        "skeleton": None
        if skeleton is None
        else {"names": list(skeleton.names), "parents": [int(p) for p in skeleton.parents]},
        **({} if bundle.sheet is None else {"sheet": _sheet_json(bundle.sheet)}),
        **({"graphs": graphs} if graphs else {}),
        "clips": [
            {
                "name": name,
                "length": clip.length,
                "looped": clip.looped,
                "priority": clip.priority.name.title(),
                "markers": [
                    {"time": marker.time, "name": marker.name, "value": marker.value}
                    for marker in clip.markers
                ],
            }
            for name, clip in bundle.clips.items()
        ],
    }


def _sheet_json(sheet: SpriteSheet) -> dict[str, Any]:
    layout = ("texture", "frame_count", "columns", "rows", "atlas")
    return {name: getattr(sheet, name) for name in (*layout, "size", "pivot", "filter", "color")}


def _sheet_rows(sheet: SpriteSheet) -> list[list[Text]]:
    atlas = sheet.atlas
    rows = {
        "texture": sheet.texture or "none",
        "layout": f"a grid of {sheet.columns} by {sheet.rows}"
        if atlas is None
        else f"an atlas of {atlas['width']} by {atlas['height']} pixels",
        "size": "{:g} by {:g}".format(*sheet.size),
        "pivot": "{:g}, {:g}".format(*sheet.pivot),
        "filter": sheet.filter,
    }
    return [[Text(title, "dim"), plain(value)] for title, value in rows.items()]


def _clip_row(name: str, clip: Clip) -> list[Text]:
    return [
        plain(name),
        Text(f"{clip.length:.3f} s"),
        Text("pingpong" if clip.pingpong else "yes" if clip.looped else "no"),
        Text(clip.priority.name.title()),
        plain(", ".join(f"{marker.name} at {marker.time:.3f} s" for marker in clip.markers)),
    ]


def _graph_row(name: str, graph: Graph) -> list[Text]:
    return [
        plain(name),
        plain(graph.initial),
        Text(str(len(graph.transitions))),
        plain(", ".join([*graph.params, *graph.triggers])),
        plain(", ".join(graph.states)),
    ]


def _tree(skeleton: Skeleton) -> list[Text]:
    names = skeleton.names
    children: dict[int, list[int]] = {}
    for joint, parent in enumerate(skeleton.parents):
        children.setdefault(int(parent), []).append(joint)
    lines = []
    pending = [(root, 1) for root in reversed(children.get(-1, []))]
    while pending:
        joint, depth = pending.pop()
        lines.append(plain("  " * min(depth, _DEEPEST_INDENT) + names[joint]))
        pending += [(child, depth + 1) for child in reversed(children.get(joint, []))]
    return lines

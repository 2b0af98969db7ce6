"""What there is to say about an asset, as plain text in tables."""

import contextlib
import json
from collections.abc import Iterator
from typing import NamedTuple

from animkit._base.errors import AnimKitError
from animkit._base.printable import counted
from animkit.assets.anatomy import Anatomy
from animkit.assets.bank.describing import config_table, layer_tables
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys
from animkit.assets.graph import Graph
from animkit.assets.graph.parts import (
    Blend,
    State,
    StateEvent,
    Transition,
    condition_text,
    value_text,
)
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet

_DEEPEST_INDENT = 30
_MOST_COPIES = 2  # of each clip, on average, in a space whose points are listed


class Table(NamedTuple):
    name: str
    titles: tuple[str, ...]  # without any, each row starts with its own
    rows: list[tuple[str, ...]]
    right: tuple[int, ...] = ()  # the columns of numbers


class Outline(NamedTuple):
    title: str
    summary: str
    tables: list[Table]  # some may have no rows
    skeleton: Skeleton | None = None


def of(asset: object) -> Outline:
    match asset:
        case Clip():
            return of_clip(asset)
        case Skeleton():
            return Outline("Skeleton", counted(len(asset), "joint"), [_joints(asset)], asset)
        case Graph():
            return of_graph(asset)
    assert isinstance(asset, Bundle)
    return of_bundle(asset)


def of_bundle(bundle: Bundle, title: str = "Bundle") -> Outline:
    skeleton, sheet = bundle.skeleton, bundle.sheet
    parts, tables = [], []
    if skeleton is not None:
        parts.append(counted(len(skeleton), "joint"))
        tables.append(_joints(skeleton))
    if sheet is not None:
        parts.append(f"a sheet of {counted(sheet.frame_count, 'frame')}")
        tables.append(_sheet(sheet))
    parts = [*(parts or ["no skeleton"]), counted(len(bundle.clips), "clip")]
    if bundle.graphs:
        parts.append(counted(len(bundle.graphs), "graph"))
    parts += [counted(len(bundle.layers), "layer")] * bool(bundle.layers)
    parts += [f"a bank of {counted(len(bundle.bank), 'animation')}"] * bool(bundle.bank)
    parts += ["smooth fades"] * bundle.smooth_fades
    clips = [_clip_row(name, clip) for name, clip in bundle.clips.items()]
    graphs = [_graph_row(name, graph) for name, graph in bundle.graphs.items()]
    settings: list[tuple[str, ...]] = [
        (name, *row)
        for name, graph in bundle.graphs.items()
        for row in (*_settings(graph), *_settings_of_parts(graph))
    ]
    tables += [
        Table("clips", ("clip", "length", "looped", "priority", "markers"), clips, (1,)),
        Table("graphs", ("graph", "initial", "transitions", "parameters", "states"), graphs, (2,)),
        Table("graph settings", ("graph", "setting", "value"), settings),
        *_bank_tables(bundle.replace()),
    ]
    return Outline(title, ", ".join(parts), tables, skeleton)


def _bank_tables(bundle: Bundle) -> list[Table]:
    bank: list[tuple[str, ...]] = [
        (name, config.id, _options(config_table(config), "id"))
        for name, config in bundle.bank.items()
    ]
    layers: list[tuple[str, ...]] = [
        (name, layer["mode"], _options(layer, "mode"))
        for name, layer in layer_tables(bundle).items()
    ]
    return [
        Table("layers", ("layer", "mode", "options"), layers),
        Table("bank", ("animation", "id", "options"), bank),
    ]


def _options(table: dict[str, object], shown: str) -> str:
    others = (item for item in table.items() if item[0] != shown)
    return ", ".join(f"{key} {json.dumps(given, ensure_ascii=False)}" for key, given in others)


def of_clip(clip: Clip) -> Outline:
    channels = [
        _channel_row(target, name + note, keys)
        for source, note in ((clip.channels, ""), (clip.muted, " (muted)"))
        for target, properties in source.items()
        for name, keys in properties.items()
    ]
    markers: list[tuple[str, ...]] = [(m.name, _time(m.time), m.value) for m in clip.markers]
    parts = [
        _time(clip.length),
        "pingpong" if clip.pingpong else "looped" if clip.looped else "not looped",
        f"priority {clip.priority.name.title()}",
        counted(len(channels), "channel"),
        counted(len(markers), "marker"),
    ]
    titles = ("target", "property", "keys", "from", "to", "interpolation")
    tables = [
        Table("channels", titles, channels, (2, 3, 4)),
        Table("markers", ("marker", "time", "value"), markers, (1,)),
    ]
    return Outline(f"Clip {clip.name}", ", ".join(parts), tables)


def of_graph(graph: Graph) -> Outline:
    states = [_state_row(name, state) for name, state in graph.states.items()]
    transitions = [_transition_row(transition) for transition in graph.transitions]
    trees: list[tuple[str, ...]] = [(name, _blend(tree)) for name, tree in graph.trees.items()]
    inputs: list[tuple[str, ...]] = [(name, value_text(v)) for name, v in graph.params.items()]
    inputs += [(name, "(a trigger)") for name in graph.triggers]
    counts = f"{counted(len(states), 'state')}, {counted(len(transitions), 'transition')}"
    tables = [
        Table("states", ("state", "plays", "loop", "speed", "events"), states, (3,)),
        Table("transitions", ("from", "to", "when", "fade"), transitions, (3,)),
        Table("trees", ("tree", "plays"), trees),
        Table("parameters", ("parameter", "starts at"), inputs),
        Table("settings", ("setting", "value"), list(_settings(graph))),
    ]
    return Outline("Graph", f"{counts}, starts in {graph.initial}", tables)


def anatomy_tables(body: Anatomy) -> list[Table]:
    facts: list[tuple[str, ...]] = [
        ("forward", _direction(body.forward)),
        ("up", _direction(body.up)),
    ]
    with contextlib.suppress(AnimKitError):  # without a head or a facing, which the notes explain
        axes = body.look_axes(body.joints.get("head", "head"))
        facts += [(f"head's own {name}", _direction(axis)) for name, axis in axes.items()]
    facts += [("note", note) for note in body.notes]
    return [Table("roles", ("role", "joint"), [*body.joints.items()]), Table("facing", (), facts)]


def _direction(vector: tuple[float, ...] | None) -> str:
    return "unknown" if vector is None else ", ".join(f"{round(x, 3) + 0.0:g}" for x in vector)


def _time(seconds: float) -> str:
    return f"{seconds:.3f} s"


def _joints(skeleton: Skeleton) -> Table:
    rows: list[tuple[str, ...]] = [
        ("  " * min(depth, _DEEPEST_INDENT - 1) + skeleton.names[joint],)
        for joint, depth in _depth_first(skeleton)
    ]
    return Table("joints", ("joint",), rows)


def _depth_first(skeleton: Skeleton) -> Iterator[tuple[int, int]]:
    children: dict[int, list[int]] = {}
    for joint, parent in enumerate(skeleton.parents):
        children.setdefault(int(parent), []).append(joint)
    pending = [(root, 0) for root in reversed(children.get(-1, []))]
    while pending:
        joint, depth = pending.pop()
        yield joint, depth
        pending += [(child, depth + 1) for child in reversed(children.get(joint, []))]


def _sheet(sheet: SpriteSheet) -> Table:
    atlas = sheet.atlas
    pages = atlas.get("pages", ()) if atlas else ()
    rows = {
        "texture": ", ".join([sheet.texture or "none", *(page["texture"] for page in pages)]),
        "layout": f"a grid of {sheet.columns} by {sheet.rows}"
        if atlas is None
        else f"an atlas of {atlas['width']} by {atlas['height']} pixels",
        "size": "{:g} by {:g}".format(*sheet.size),
        "pivot": "{:g}, {:g}".format(*sheet.pivot),
        "filter": sheet.filter,
    }
    return Table("sheet", (), list(rows.items()))


def _clip_row(name: str, clip: Clip) -> tuple[str, ...]:
    return (
        name,
        _time(clip.length),
        "pingpong" if clip.pingpong else "yes" if clip.looped else "no",
        clip.priority.name.title(),
        ", ".join(f"{marker.name} at {_time(marker.time)}" for marker in clip.markers),
    )


def _graph_row(name: str, graph: Graph) -> tuple[str, ...]:
    inputs = ", ".join([*graph.params, *graph.triggers])
    return name, graph.initial, str(len(graph.transitions)), inputs, ", ".join(graph.states)


def _settings(graph: Graph) -> Iterator[tuple[str, ...]]:
    if graph.sync:
        yield "sync", ", ".join(graph.sync)
    for name, seconds in graph.smoothing.items():
        yield "smoothing", f"{name} by {_time(seconds)}"
    if graph.exact_transitions:
        yield "exact transitions", "yes"


def _settings_of_parts(graph: Graph) -> Iterator[tuple[str, ...]]:
    """What a graph's own outline says in the rows of its states and transitions."""
    for name, state in graph.states.items():
        for event in state.events:
            if event.until is not None:
                yield "window", f"{name}: {_event(event)}"
        blends = state.motion.walk() if state.motion else ()
        if state.motion and any(
            b.speed != 1 or b.weights == "bands" or b.reference for b in blends
        ):
            yield "tree", f"{name}: {_blend(state.motion)}"
    for transition in graph.transitions:
        if transition.blend == "inertial":
            yield "inertial", " to ".join(_transition_row(transition)[:2])


def _channel_row(target: str, name: str, keys: Keys) -> tuple[str, ...]:
    each = keys.interpolation
    easings = each if isinstance(each, str) else ", ".join(dict.fromkeys(each))
    first, last = map(_time, keys.times[[0, -1]])
    return target or "(the model)", name, f"{len(keys):,}", first, last, easings


def _state_row(name: str, state: State) -> tuple[str, ...]:
    events = ", ".join(map(_event, state.events))
    plays = "(nothing)" if state.motion is None else state.motion.name or _blend(state.motion)
    return name, plays, state.loop or "", value_text(state.speed), events


def _event(event: StateEvent) -> str:
    if event.at is None:
        until = "" if event.until is None else f" until frame {event.until:g}"
        return f"{event.name} at frame {event.frame}{until}"
    until = "" if event.until is None else f" until {_time(event.until)}"
    return f"{event.name} at {_time(event.at)}{until}"


def _blend(blend: Blend) -> str:
    if blend.clip is not None:
        return blend.clip if blend.speed == 1 else f"{blend.clip} at speed {blend.speed:.3g}"
    clips = [part.clip for part in blend.walk() if part.clip is not None]
    names = list(dict.fromkeys(clips))
    if blend.kind == "space" and len(clips) > _MOST_COPIES * len(names):  # as in a gait space
        children = f"{counted(len(blend.children), 'point')} of {', '.join(names)}"
    else:
        children = ", ".join(child.name or _blend(child) for child in blend.children)
    bands = " with bands" if blend.weights == "bands" else ""
    reference = "" if blend.reference is None else f" relative to {blend.reference}"
    return f"{blend.kind}({children}) by {' and '.join(blend.params)}{bands}{reference}"


def _transition_row(transition: Transition) -> tuple[str, ...]:
    fade = "" if transition.fade is None else _time(transition.fade)
    return (
        "(any)" if transition.sources is None else ", ".join(transition.sources),
        transition.to,
        condition_text(transition),
        fade if transition.blend == "crossfade" else f"{fade} {transition.blend}".strip(),
    )

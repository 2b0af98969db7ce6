"""The ``[graphs]`` and ``[layers]`` tables."""

import inspect
from collections.abc import Collection, Mapping
from typing import Any, get_args

from animkit.assets.bank.layer import LayerMode, LayerSpace
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.assets.skeleton import Skeleton
from animkit.scenario import fields as f
from animkit.scenario.fields import Field
from animkit.scenario.gaits import with_gait_spaces
from animkit.scenario.model import Table
from animkit.scenario.recipes import ID, RECIPE_FIELDS


def _clips(value: object) -> object:
    if isinstance(value, dict):
        return value
    if not isinstance(value, str):
        raise f.wrong("a file, a folder, or a table of names and ids", value)
    return f.NAME.convert(value)


def _mask(value: object) -> object:
    return [*map(f.NAME.convert, value)] if isinstance(value, list) else f.NAME.convert(value)


# Graph checks their values.
GRAPH_FIELDS = dict.fromkeys(inspect.signature(Graph).parameters, f.ANYTHING)
GRAPH_FIELDS |= {
    "clips": Field(_clips, keys=lambda clips: dict.fromkeys(clips, ID)),
    **RECIPE_FIELDS,
}
LAYER_FIELDS = {
    "mode": f.one_of("mode", *get_args(LayerMode)),
    "space": f.one_of("space", *get_args(LayerSpace)),
    "mask": Field(_mask),
    "weight": f.between(0, 1),
    "reference": f.NAME,
}


def graph_description(
    table: Mapping[str, Any], clips: Mapping[str, Clip], skeletons: Collection[Skeleton]
) -> dict[str, Any]:
    """Keywords for ``Graph``. TOML has no None, so ``clip = false`` stands for no motion."""
    options = {key: given for key, given in table.items() if key not in ("clips", *RECIPE_FIELDS)}
    if isinstance(states := options.get("states"), dict):
        options["states"] = {
            name: state | {"clip": None}
            if isinstance(state, dict) and state.get("clip") is False
            else state
            for name, state in states.items()
        }
    for key in ("states", "trees"):
        if isinstance(options.get(key), dict):
            options[key] = with_gait_spaces(options[key], clips, skeletons)
    return options


def graph_table(graph: Graph) -> Table:
    """All but its clips."""
    table = graph.description()
    for state in table["states"].values():
        if state.get("clip", "") is None:
            state["clip"] = False
    return table


def played_clips(graph: Graph) -> dict[str, Clip]:
    """Those of its clips that a state or a tree names. It may have been given a whole file's."""
    roots = [*graph.trees.values(), *(s.motion for s in graph.states.values() if s.motion)]
    played = {blend.clip or blend.reference for root in roots for blend in root.walk()}
    return {slot: clip for slot, clip in graph.clips.items() if slot in played}

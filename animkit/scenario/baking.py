"""A scenario's character as a bundle."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import TypeVar

from animkit._base.log import logger, some_of
from animkit.assets.asset_number import asset_number
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.runtime.kit import Kit
from animkit.runtime.world import World
from animkit.scenario.assets import Assets
from animkit.scenario.graphs import played_clips
from animkit.scenario.model import Scenario
from animkit.scenario.recorded_names import unused
from animkit.scenario.source import Mistakes
from animkit.scenario.validation import load_and_validate

_Body = TypeVar("_Body")

# Any other field of a scenario or key of a model is named when it is given, so none can be lost.
_BAKED = {"assets", "asset_folders", "clips", "footsteps", "recipes", "graphs", "layers", "bank"}
_BAKED |= {"smooth_fades", "models", "skeletons", "sheets", "source"}
_BAKED_OF_A_MODEL = {"skeleton", "load", "attachments", "sheet"}
_WRITTEN_AS = {"calls": "[[at]]", "expectations": "[[expect]]"}


def bake(scenario: Scenario) -> Bundle:
    """Its clips, graphs, layers, bank and ``smooth_fades``, with its first skeleton and sheet.

    Clips and graphs are named by their ids. One warning names all that a bundle cannot hold, such
    as the timeline. Raises ScenarioError for mistakes.
    """
    assets = load_and_validate(scenario)
    with World() as world:
        kit, mistakes = Kit(world), Mistakes(scenario.source)
        assets.register(kit, scenario, mistakes)
        mistakes.raise_any()
        bank = {
            name: dataclasses.replace(config, id=world.assets._key(config.id))
            for name, config in kit.bank.items()
        }
    graphs = {id: Graph(played_clips(g), **g.description()) for id, g in assets.graphs.items()}
    bundle = Bundle(
        next(iter(assets.skeletons.values()), None),
        _named_clips(assets, graphs, {config.id for config in bank.values()}),
        next(iter(assets.sheets.values()), None),
        graphs,
        bank=bank,
        layers=assets.layers,
        smooth_fades=scenario.smooth_fades,
    )
    if lost := [*_lost_bodies(scenario, assets), *_lost_ids(bundle), *_lost_keys(scenario)]:
        logger.warning("%s is baked without %s", scenario.source.name, "; ".join(lost))
    return bundle


def _named_clips(assets: Assets, graphs: Mapping[str, Graph], ids: set[str]) -> dict[str, Clip]:
    """A clip without an id gets a name that no id could find."""
    clips, taken = dict(assets.clips), {*assets.clips, *graphs, *ids}
    used = [item for graph in graphs.values() for item in graph.clips.items()]
    used += [(c.name, c) for layer in assets.layers.values() if (c := layer.get("reference"))]
    held = set(clips.values())
    for name, clip in used:
        if clip not in held:
            free = unused(f"clip {name}" if asset_number(name) else name, taken)
            clips[free] = clip
            taken.add(free)
            held.add(clip)
    return clips


def _lost_bodies(scenario: Scenario, assets: Assets) -> Iterator[str]:
    yield from _all_but_the_first("skeleton", assets.skeletons)
    yield from _all_but_the_first("sheet", assets.sheets)
    for kind, tables in ("skeleton", scenario.skeletons), ("sheet", scenario.sheets):
        worn = {model.get(kind) for model in scenario.models.values()}
        yield from (f"[{kind}s.{name}]" for name in tables if name not in worn)


def _all_but_the_first(kind: str, by_model: Mapping[str, _Body]) -> Iterator[str]:
    first = next(iter(by_model.values()), None)
    if others := [model for model, body in by_model.items() if body is not first]:
        yield f"the {kind} of {some_of(others)}, since a file holds one"


def _lost_ids(bundle: Bundle) -> Iterator[str]:
    ids = dict.fromkeys(config.id for config in bundle.bank.values())
    motions = bundle.motions
    if absent := [f'"{id}"' for id in ids if id not in motions]:
        yield f"a clip for {some_of(absent)}"


def _lost_keys(scenario: Scenario) -> Iterator[str]:
    for name, model in scenario.models.items():
        if keys := [key for key in model if key not in _BAKED_OF_A_MODEL]:
            yield f"{', '.join(keys)} of [models.{name}]"
    empty = Scenario(duration=0)
    for field in dataclasses.fields(scenario):
        given = getattr(scenario, field.name)
        if field.name not in _BAKED and given != getattr(empty, field.name):
            text = f"[{field.name}]" if isinstance(given, dict) else field.name
            yield _WRITTEN_AS.get(field.name, text)
    declaring = (call for call in scenario.calls if call.name in ("rig.ik", "rig.modify"))
    if handles := [*dict.fromkeys(f'"{call.arguments["name"]}"' for call in declaring)]:
        yield f"the IK and modifiers {some_of(handles)}, which the game must declare"

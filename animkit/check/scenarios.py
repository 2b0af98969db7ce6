"""Checks a scenario's bank, graphs, layers, animators and LookAt controls."""

from dataclasses import replace
from typing import Any

from animkit._base.errors import AnimKitError, MissingFileError, UnknownNameError
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.check.aiming import check_layer_spaces
from animkit.check.animators import check_animator
from animkit.check.bank import check_bank, check_layers
from animkit.check.clips import Bodies
from animkit.check.finding import Finding, Keys, under
from animkit.check.graphs import check_graph, repair
from animkit.check.looks import check_declared_looks
from animkit.runtime.world import World
from animkit.scenario.assets import Assets, load_assets
from animkit.scenario.graphs import graph_description
from animkit.scenario.model import Scenario
from animkit.scenario.names import warn_of_alike_groups
from animkit.scenario.recipes import RECIPE_FIELDS
from animkit.scenario.source import Mistakes, Source
from animkit.scenario.stage import Stage
from animkit.scenario.validation import validate


class _Sorter(Mistakes):
    """Makes findings of missing clips. Other mistakes still stop the check."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.findings: list[Finding] = []
        self.aliases: dict[Keys, Keys] = {}

    def add(self, where: Keys, message: object) -> None:
        where = self.aliases.get(where, where)
        table, field = where[:1], where[2:3]
        names_clip = table == ("assets",) or field in (("id",), ("clips",), ("reference",))
        if names_clip and isinstance(message, UnknownNameError | MissingFileError):
            remedy = "Correct the id, or add what it names."
            self.findings.append(Finding("missing-clip", where, str(message), remedy))
        elif (table, field) != (("bank",), ("markers",)):  # check_bank finds those
            super().add(where, message)


def check_scenario(scenario: Scenario) -> list[Finding]:
    """Raises ScenarioError for a mistake that has no kind of finding."""
    sorter = _Sorter(scenario.source)
    assets = _load(scenario, sorter)
    validate(scenario, assets, sorter)
    warn_of_alike_groups(scenario)

    # With stand-ins, the kit neither looks elsewhere for what is missing nor warns of it again.
    ids = {config["id"] for config in scenario.bank.values()}
    stand_ins = {id: Clip("missing", {}) for id in ids - assets.graphs.keys()}
    layers = scenario.layers.items()
    without_references = {name: _without(table, "reference") for name, table in layers}
    staged = replace(assets, clips=stand_ins | assets.clips, layers=without_references)
    with World(role=scenario.role) as world:
        kit = Stage(world, scenario, staged).kit
        bank, registered = kit.bank, kit.layers
        layer_configs = {name: registered[name] for name in scenario.layers}

    nodes = {table.get("name", key) for key, table in scenario.parts.items()}
    entities = assets.animators.entities.values()
    nodes.update(child.name for entity in entities for child in entity._descendants())
    bodies = Bodies(list(dict.fromkeys(assets.skeletons.values())), nodes)
    findings = [*sorter.findings, *check_layers(layer_configs, bodies)]
    motions: dict[str, Clip | Graph] = {**assets.clips, **assets.graphs}
    findings += check_layer_spaces(layer_configs, bank, motions, bodies)
    for finding in check_bank(bank, motions, bodies):
        said_here = scenario.written_id(bank[str(finding.keys[1])].id) in scenario.clips
        if not (finding.kind == "implicit-loop" and said_here):
            findings.append(finding)
    for id, graph in assets.graphs.items():
        configs = {name: config for name, config in bank.items() if config.id == id}
        entered = [
            call.arguments["state"]
            for call in scenario.calls
            if call.name == "track.jump" and call.arguments.get("track") in configs
        ]
        in_graph = check_graph(graph, bodies, [*configs.values()], entered)
        placed = under(("graphs", scenario.written_id(id)), in_graph)
        findings += [finding for finding in placed if finding not in findings]
    components = assets.animators.components
    for component in dict.fromkeys(components.values()):
        users = [name for name in components if components[name] is component]
        skeletons = dict.fromkeys(assets.skeletons[n] for n in users if n in assets.skeletons)
        found = check_animator(component, Bodies(list(skeletons), nodes))
        findings += under(("models", users[0], "animator"), found)
    findings += check_declared_looks(scenario, assets.skeletons)
    source = scenario.source
    located = [replace(found, file=source.name, line=source.line(found.keys)) for found in findings]
    return sorted(located, key=lambda finding: finding.line or 0)


def _load(scenario: Scenario, sorter: _Sorter) -> Assets:
    """Loading stops at a graph's first unknown name, so it is given only the graphs' clips."""
    blank = {"states": {"blank": {"clip": False}}}
    holders: dict[str, dict[str, Any]] = {}
    for name, table in scenario.graphs.items():
        by_id = isinstance(table.get("clips"), dict)
        holders[name] = blank | _only(table, "clips", *RECIPE_FIELDS)
        holders[name] |= {"clips": {}} if by_id else {}
        for slot, id in table["clips"].items() if by_id else ():
            holders[f"{name}\0{slot}"] = holders[name] | {"clips": {slot: id}}
            sorter.aliases["graphs", f"{name}\0{slot}", "clips"] = ("graphs", name, "clips", slot)
    assets = load_assets(replace(scenario, graphs=holders), sorter)
    loaded = assets.graphs
    assets.graphs = {id: graph for id, graph in loaded.items() if id not in holders}  # of files
    for name, table in scenario.graphs.items():
        if name not in loaded:
            continue
        clips = dict(loaded[name].clips)
        for slot in table["clips"] if isinstance(table.get("clips"), dict) else ():
            holder = loaded.get(f"{name}\0{slot}")
            clips[slot] = Clip(slot, {}) if holder is None else holder.clips[slot]
        try:
            description = graph_description(table, clips, assets.skeletons.values())
            graph, findings = repair(clips, description)
        except AnimKitError as error:
            sorter.add(("graphs", name), error)
            continue
        sorter.findings += under(("graphs", name), findings)
        if graph is not None:
            assets.graphs[name] = graph
    for id, recipe in scenario.recipes.items():
        if recipe.source in scenario.graphs and id in assets.graphs and assets.maker:
            del assets.graphs[id]  # which was made from the blank
            with sorter.at("graphs", recipe.source):
                if source := assets.graphs.get(recipe.source):
                    assets.add(id, assets.maker.motion(source, recipe))
    return assets


def _only(table: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: table[key] for key in keys if key in table}


def _without(table: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name != key}

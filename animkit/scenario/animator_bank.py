"""Turns a scenario's animator files into its own bank, for a search to play."""

from dataclasses import replace

from animkit.assets.graph import Graph
from animkit.renzora.component import MACHINE
from animkit.scenario.assets import Assets
from animkit.scenario.model import Scenario


def with_animators_in_bank(scenario: Scenario, assets: Assets) -> tuple[Scenario, Assets]:
    bank, layers = dict(scenario.bank), dict(assets.layers)
    clips, graphs = dict(assets.clips), dict(assets.graphs)
    for component in dict.fromkeys(assets.animators.components.values()):
        for layer in component.layers:
            options = {"mode": layer.mode, "mask": layer.mask, "weight": layer.weight}
            layers.setdefault(layer.name, options)
        for name, (motion, config) in component.entries().items():
            if isinstance(motion, Graph):
                graphs[config["id"]] = motion
            else:
                clips[config["id"]] = motion
            # With no player to fade between the machine and a slot, the group does it.
            group = {"group": component.name} if name == MACHINE else {}
            bank[f"{component.name}:{name}" if name in bank else name] = config | group
    models = {
        name: options | {"animator": True} if name in assets.animators.components else options
        for name, options in scenario.models.items()
    }
    return (
        replace(scenario, bank=bank, models=models),
        replace(assets, clips=clips, graphs=graphs, layers=layers),
    )

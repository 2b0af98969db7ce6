"""The live world that a scenario's calls and checks act on."""

from collections.abc import Mapping
from typing import Any

from animkit.errors import AnimKitError, StateError
from animkit.ik import Handle, Target
from animkit.kit import Kit
from animkit.nodes import Model, Node
from animkit.rig import Rig
from animkit.scenario.assets import Assets
from animkit.scenario.controls import NOTHING
from animkit.scenario.model import Scenario
from animkit.scenario.results import ScenarioTrace
from animkit.scenario.source import Mistakes
from animkit.track import Track
from animkit.world import World

Values = Mapping[str, Any]

_SPAWN_OPTIONS = ("controller", "animator", "in_workspace", "player")
_PLACEMENT = ("position", "rotation", "scale")


class Stage:
    """Finds things by the names in a call's arguments or an expectation's subject."""

    def __init__(self, world: World, scenario: Scenario, assets: Assets) -> None:
        self.world = world
        self.kit = Kit(world, skip_loop=scenario.skip_loop)
        self.trace = ScenarioTrace(world, scenario)
        self.models: dict[str, Model] = {}
        self.rigs: dict[str, Rig] = {}  # the newest of each model, even once destroyed
        self.parts: dict[str, Node] = {}
        self.named: dict[tuple[str, str], Handle] = {}  # by model and name, even once released
        self.labelled: dict[tuple[str, str], Handle] = {}

        mistakes = Mistakes(scenario.source)
        for asset_id, clip in assets.clips.items():
            world.assets[asset_id] = clip
        for name, config in scenario.bank.items():
            try:
                self.kit.register(name, config)
            except AnimKitError as error:
                mistakes.add(("bank", name), error)
        for name, options in scenario.models.items():
            try:
                spawn = {key: options[key] for key in _SPAWN_OPTIONS if key in options}
                self.models[name] = world.spawn(name, assets.skeletons[name], **spawn)
                place(self.models[name], options)
                if options.get("attach", True):
                    self.rigs[name] = self.kit.attach_rig(self.models[name])
            except AnimKitError as error:
                mistakes.add(("models", name), error)
        for name, options in scenario.parts.items():
            try:
                self.parts[name] = world.create("Part", name, world.workspace)
                place(self.parts[name], options)
            except AnimKitError as error:
                mistakes.add(("parts", name), error)
        mistakes.raise_any()

    def model(self, names: Values) -> Model:
        if names["model"] not in self.models:
            raise StateError(f"{names['model']} has not been cloned yet")
        return self.models[names["model"]]

    def part(self, names: Values) -> Node:
        return self.parts[names["part"]]

    def rig(self, names: Values) -> Rig:
        if names["model"] not in self.rigs:
            raise StateError(f"{names['model']} has no rig yet")
        return self.rigs[names["model"]]

    def loaded_track(self, names: Values) -> Track | None:
        rig = self.rigs.get(names["model"])
        return rig.track(names["track"]) if rig and rig.alive else None

    def track(self, names: Values) -> Track:
        track = self.loaded_track(names)
        if track is None:
            raise StateError(f'"{names["track"]}" is not loaded on {names["model"]}')
        return track

    def declared_handle(self, names: Values) -> Handle | None:
        model, name = names["model"], handle_name(names)
        if "label" in names:
            return self.labelled.get((model, name))
        # The rig is asked first, because a call made on an event may run inside the declaration.
        rig = self.rigs.get(model)
        live = {**rig.ik_handles, **rig.modifier_handles} if rig and rig.alive else {}
        return live.get(name) or self.named.get((model, name))

    def handle(self, names: Values) -> Handle:
        handle = self.declared_handle(names)
        if handle is None:
            raise StateError(f'"{handle_name(names)}" is not declared on {names["model"]} yet')
        return handle

    def target(self, written: Any, names: Values) -> Target | None:
        if isinstance(written, dict):
            return self.model({**names, **written}).joint(written["joint"])
        if not isinstance(written, str):
            return tuple(written)
        if written in self.parts:
            return self.parts[written]
        if written == NOTHING and written not in self.models:
            return None
        return self.model({"model": written})


def handle_name(names: Values) -> str:
    """Its label or its name, which calls give as ``name`` and expectations as ``ik``."""
    return str(names.get("label") or names.get("ik") or names["name"])


def place(node: Node, values: Values) -> None:
    for key in _PLACEMENT:
        if key in values:
            setattr(node, key, values[key])

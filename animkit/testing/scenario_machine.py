"""The state machine that searches a scenario's models and bank."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from animkit._base.errors import did_you_mean
from animkit.formats.files import path_in
from animkit.formats.ids import BUILTIN
from animkit.invariants import Invariants
from animkit.runtime.nodes import Model, Node
from animkit.scenario.animator_bank import with_animators_in_bank
from animkit.scenario.assets import Assets
from animkit.scenario.controls import NOTHING
from animkit.scenario.fuzz_table import IK_OPTIONS
from animkit.scenario.game_table import CHARACTER
from animkit.scenario.lines import KeyPath
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes
from animkit.scenario.stage import SPAWN_OPTIONS, furnish, place
from animkit.scenario.validation import load_and_validate
from animkit.testing import strategies
from animkit.testing.machine import KitMachine
from animkit.testing.machine_rules import STOCK_RULES

if TYPE_CHECKING:
    from animkit.testing.game_machine import GameMachine

# The defaults leave out what breaks an invariant on any bank: a stop with nothing else playing, a
# partial weight, and the pop of a clip that restarts.
DEFAULT_CALLS = ("play", "ik", "release", "in_handler", "snapshot", "restore")
DEFAULT_INVARIANTS = Invariants.all(max_joint_speed=None)
_DEFAULT_CHOICES = {
    "fades": strategies.fades(0.1, 1),
    "speeds": strategies.speeds(0.5, 2),
    "weights": (1,),
    "steps": strategies.steps(),
    "properties": KitMachine.properties,
}
_GAME_FILES = ("project", "root", "skeleton")
_NOT_FOR_GAMES = ("clips", "skeletons", "sheets", "graphs", "layers", "parts", "bank", "footsteps")
_HANDLE_CALLS = ("set_weight", "set_target", "release")
_GRAPH_CALLS = ("trigger", "jump", "pause")
_PROPERTY_CALLS = ("set_property", "tween", "cancel_tween")


def game_machine_for(scenario: Scenario) -> "type[GameMachine]":
    """Raises ScenarioError for mistakes."""
    from animkit.testing.game_machine import GAME_RULES, GameMachine  # Luau is an extra

    load_and_validate(scenario)
    game, fuzz, mistakes = scenario.game, scenario.fuzz, Mistakes(scenario.source)
    character = scenario.models[CHARACTER]
    unused: list[KeyPath] = [(key,) for key in _NOT_FOR_GAMES if getattr(scenario, key)]
    unused += [("assets", id) for id, to in scenario.assets.items() if to in scenario.recipes]
    unused += [("models", name) for name in scenario.models if name != CHARACTER]
    unused += [("models", CHARACTER, key) for key in character if key != "skeleton"]
    unused += [("fuzz", key) for key in fuzz if key not in ("calls", "remotes")]
    for where in unused:
        mistakes.add(where, "the search of a game cannot use this")
    _check_known(fuzz.get("calls", ()), "call", GAME_RULES, ("fuzz", "calls"), mistakes)
    mistakes.raise_any()

    def path(name: str) -> str:
        is_builtin = name.partition("#")[0] == BUILTIN
        return name if is_builtin else str(path_in(scenario.source.folder, name))

    files = {key: path(name) for key, name in (game | character).items() if key in _GAME_FILES}
    return GameMachine.configured(
        "animkit fuzz",
        **files,
        **{key: game[key] for key in ("signals", "checks", "ignore", "stand_ins") if key in game},
        assets={id: path(to) for id, to in scenario.assets.items()},
        asset_folders=list(map(path, scenario.asset_folders)),
        role=scenario.role,
        invariants=Invariants(**scenario.invariants),
        remotes=fuzz.get("remotes", {}),
        stock_rules=fuzz.get("calls"),
    )


def machine_for(scenario: Scenario) -> type[KitMachine]:
    """Raises ScenarioError for mistakes."""
    assets, fuzz, mistakes = load_and_validate(scenario), scenario.fuzz, Mistakes(scenario.source)
    scenario, assets = with_animators_in_bank(scenario, assets)
    models = {
        name: {"skeleton": assets.skeletons.get(name), "sheet": assets.sheets.get(name)}
        | {key: options[key] for key in SPAWN_OPTIONS if key in options}
        for name, options in scenario.models.items()
        if options.get("controller", "Humanoid") is not None
    }
    if not models:
        mistakes.add((), "there is nothing to search: add a [models.NAME] table with a controller")
    if "remotes" in fuzz:
        mistakes.add(("fuzz", "remotes"), "needs a [game] table")
    if "inputs" in fuzz and not assets.animators.sources:
        mistakes.add(("fuzz", "inputs"), "needs a model with a script")
    _check_known(fuzz.get("calls", ()), "call", STOCK_RULES, ("fuzz", "calls"), mistakes)
    animations = fuzz.get("animations", tuple(scenario.bank))
    _check_known(animations, "animation", scenario.bank, ("fuzz", "animations"), mistakes)

    has_graph = any(scenario.bank.get(n, {}).get("id") in assets.graphs for n in animations)
    if "calls" in fuzz:
        calls = {"step", *fuzz["calls"]}
        _check_calls(calls, has_graph, bool(assets.layers), mistakes)
    else:
        calls = {"step", *DEFAULT_CALLS}
        calls.update(_PROPERTY_CALLS if "properties" in fuzz else ())
        calls.update(("set_parameter", *_GRAPH_CALLS) if has_graph else ())
        calls.update(["set_layer_weight"] if assets.layers else ())
    controls: dict[str, Any] = _controls(scenario, assets, mistakes)
    if not controls and "ik" in fuzz.get("calls", ()):
        controls = dict(KitMachine.controls)
    if models and not animations and not controls and calls.isdisjoint(_PROPERTY_CALLS):
        mistakes.add((), "there is nothing to search: add a [bank.NAME] table")
    mistakes.raise_any()

    class ScenarioMachine(KitMachine):
        def _spawn(self, name: str, **changes: Any) -> Model:
            model = super()._spawn(name, **changes)
            furnish(model, scenario.models[name], assets.animators.entities.get(name))
            _add_parts(model, name, scenario)
            return model

    skeletons = {model["skeleton"] for model in models.values()}
    return ScenarioMachine.configured(
        "animkit fuzz",
        bank=scenario.bank,
        assets=assets.clips | assets.graphs,
        layers=assets.layers,
        skeleton=skeletons.pop() if len(skeletons) == 1 else None,
        models=models,
        role=scenario.role,
        smooth_fades=scenario.smooth_fades,
        invariants=Invariants(**scenario.invariants) if scenario.invariants else DEFAULT_INVARIANTS,
        stock_rules=calls,
        names=animations,
        controls=controls,
        **{key: fuzz.get(key, default) for key, default in _DEFAULT_CHOICES.items()},
    )


def _check_calls(calls: set[str], has_graph: bool, has_layers: bool, mistakes: Mistakes) -> None:
    """A call with nothing to act on would never be made."""
    needs = (
        (_GRAPH_CALLS, has_graph, "an animation that plays a graph"),
        (("set_layer_weight",), has_layers, "a [layers.NAME] table"),
        (_HANDLE_CALLS, "ik" in calls, 'a handle, so add "ik"'),
        (("cancel_tween",), "tween" in calls, 'a tween, so add "tween"'),
    )
    for needy, is_met, need in needs:
        if not is_met and (idle := calls.intersection(needy)):
            mistakes.add(("fuzz", "calls"), f'"{min(idle)}" needs {need}')


def _add_parts(parent: Node, name: str, scenario: Scenario) -> None:
    """Those below a model, which its clips may animate."""
    for key, options in scenario.parts.items():
        if options.get("parent") == name:
            part = parent.world.create(
                options.get("class", "Part"), options.get("name", key), parent
            )
            place(part, options)
            _add_parts(part, key, scenario)


def _check_known(
    names: Iterable[str], kind: str, known: Collection[str], where: KeyPath, mistakes: Mistakes
) -> None:
    for name in names:
        if name not in known:
            mistakes.add(where, f'unknown {kind} "{name}"{did_you_mean(name, sorted(known))}')


def _controls(scenario: Scenario, assets: Assets, mistakes: Mistakes) -> dict[str, dict[str, Any]]:
    """Those of ``[fuzz.ik]``, or else those of the timeline that every model can take."""
    joints = [set(skeleton.names) for skeleton in assets.skeletons.values()]
    shared = set.intersection(*joints) if joints else set()
    declared = scenario.fuzz.get("ik")
    if declared is None:
        declared = {
            call.arguments["name"]: {k: v for k, v in call.arguments.items() if k in IK_OPTIONS}
            for call in scenario.calls
            if call.name == "rig.ik" and shared.issuperset(_joints(call.arguments))
        }
    else:
        nodes = {*scenario.models, *scenario.parts, NOTHING}
        for name, options in declared.items():
            where = ("fuzz", "ik", name)
            _check_known(_joints(options), "joint", shared, where, mistakes)
            places = _settings(options, "target", "pole")
            named = [given for given in places if isinstance(given, str)]
            _check_known(named, "target", nodes, where, mistakes)
    return {name: _with_points(options, scenario) for name, options in declared.items()}


def _settings(options: Mapping[str, Any], *keys: str) -> list[Any]:
    tables = options, options.get("properties", {})
    return [table[key] for table in tables for key in keys if key in table]


def _joints(options: Mapping[str, Any]) -> list[str]:
    return _settings(options, "chain_root", "end_effector")


def _with_points(options: Mapping[str, Any], scenario: Scenario) -> dict[str, Any]:
    """A search has no free parts, so each target and pole becomes its owner's starting point."""

    def point(written: Any) -> Any:
        if isinstance(written, tuple):
            return written
        name = written.get("model", "") if isinstance(written, dict) else written
        owner = (scenario.parts | scenario.models).get(name, {})
        return None if written == NOTHING else owner.get("position", (0, 0, 0))

    points = {key: point(options[key]) for key in ("target", "pole") if key in options}
    if "properties" in options:
        points["properties"] = _with_points(options["properties"], scenario)
    return {**options, **points}

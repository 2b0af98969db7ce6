"""The live world that a scenario's calls and checks act on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from animkit._base.errors import StateError
from animkit.renzora.entity import Entity
from animkit.renzora.scene import start_animators
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.ik import Handle, Target
from animkit.runtime.kit import Kit
from animkit.runtime.nodes import Animator, Model, Node
from animkit.runtime.rig import Rig
from animkit.runtime.snapshot import Snapshot
from animkit.runtime.track import Track
from animkit.runtime.tween import Tween
from animkit.runtime.world import World
from animkit.scenario.animators import Animators
from animkit.scenario.assets import Assets
from animkit.scenario.controls import NOTHING
from animkit.scenario.fields import PLACEMENT
from animkit.scenario.game_table import CHARACTER
from animkit.scenario.model import Scenario
from animkit.scenario.results import ScenarioTrace
from animkit.scenario.source import Mistakes

if TYPE_CHECKING:
    from animkit.scenario.game_stage import GameStage

Values = Mapping[str, Any]
_View = TypeVar("_View", Rig, Track)

SPAWN_OPTIONS = {"controller": "Humanoid", "animator": True, "in_workspace": True, "player": False}


class Stage:
    """Finds things by the names in a call's arguments or an expectation's subject."""

    def __init__(self, world: World, scenario: Scenario, assets: Assets) -> None:
        self.world = world
        self.kit = Kit(world, skip_loop=scenario.skip_loop, smooth_fades=scenario.smooth_fades)
        self.trace = ScenarioTrace(world, scenario)
        self.animators = Animators(assets.animators, self.kit)
        self.models: dict[str, Model] = {}
        self.rigs: dict[str, Rig] = {}  # the newest of each model, even once destroyed
        self.parts: dict[str, Node] = {}
        self.named: dict[tuple[str, str], Handle] = {}  # by model and name, even once released
        self.labelled: dict[tuple[str, str], Handle] = {}
        self.tweens: dict[str, Tween] = {}  # by label
        self.snapshots: dict[str, Snapshot] = {}
        self._scenario, self._assets = scenario, assets
        self._every_rig: dict[str, list[Rig]] = defaultdict(list)
        self._every_track: dict[tuple[str, str], dict[Track, None]] = defaultdict(dict)
        self._loads: dict[tuple[str, str], list[Track]] = {}  # outside the kit, by model and label
        self._ids = {
            call.arguments["label"]: call.arguments["id"]
            for call in scenario.calls
            if call.name == "model.load_animation" and "label" in call.arguments
        }
        self.game: GameStage | None = None
        self._set_up()

    def _set_up(self) -> None:
        scenario, assets, mistakes = self._scenario, self._assets, Mistakes(self._scenario.source)
        assets.register(self.kit, scenario, mistakes)
        for name, options in scenario.models.items():
            if not options.get("late") and not (scenario.game and name == CHARACTER):
                with mistakes.at("models", name):
                    self.spawn({"model": name})
        for name, options in scenario.parts.items():
            if not options.get("late"):
                with mistakes.at("parts", name):
                    self.create({"part": name})
        for kind, tables in ("model", scenario.models), ("part", scenario.parts):
            for name, options in tables.items():
                if "held_by" in options and not options.get("late"):
                    with mistakes.at(f"{kind}s", name, "held_by"):
                        self.hold({kind: name, "by": options["held_by"]})
        if scenario.game:
            with mistakes.at("game"):
                from animkit.scenario.game_stage import GameStage  # Luau is an extra

                self.game = GameStage(self.world, scenario, assets, self.trace)
        mistakes.raise_any()

    def stimulate(self, method: str, values: Values) -> None:
        assert self.game is not None
        self.game.stimulate(method, values)

    def spawn(self, names: Values) -> None:
        key: str = names["model"]
        if key not in self._scenario.models:
            raise StateError(f"{key} is a clone, so it cannot be spawned")
        options = self._scenario.models[key]
        spawn = {option: options[option] for option in SPAWN_OPTIONS if option in options}
        spawn["animator"] = bool(options.get("animator", True))
        skeleton, spawn["sheet"] = self._assets.skeletons.get(key), self._assets.sheets.get(key)
        self.models[key] = self.world.spawn(options.get("name", key), skeleton, **spawn)
        below = furnish(self.models[key], options, self._assets.animators.entities.get(key))
        if options.get("attach", True):
            self.attach_rig(names)
        start_animators(below)
        self.animators.start(key, self.models[key], options)
        self._hold_if_late({"model": key}, options)

    def create(self, names: Values) -> None:
        key = names["part"]
        options = self._scenario.parts[key]
        parent = self.parent(names.get("parent", options.get("parent", "workspace")))
        part = self.world.create(options.get("class", "Part"), options.get("name", key), parent)
        self.parts[key] = part
        place(part, options)
        self._hold_if_late({"part": key}, options)

    def _hold_if_late(self, names: Values, options: Values) -> None:
        """The others wait until all that may hold them exist."""
        if "held_by" in options and options.get("late"):
            self.hold({**names, "by": options["held_by"]})

    def hold(self, names: Values) -> None:
        """Lets go without ``by``."""
        by = names.get("by")
        self.node(names).set("held_by", by and self.model(by).joint(by["joint"]))

    def attach_rig(self, names: Values) -> None:
        rig = self.animators.kit_of(names["model"]).attach_rig(self.model(names))
        self.rigs[names["model"]] = rig
        self._every_rig[names["model"]].append(rig)

    def load_animation(self, names: Values) -> None:
        animator = self.node({"child": "Animator", **names})
        if not isinstance(animator, Animator):
            raise StateError(f'"{animator.name}" of {names["model"]} is not an Animator')
        track = animator.load_animation(**{k: names[k] for k in ("id", "pending") if k in names})
        key = names["model"], names.get("label", names["id"])
        self._loads.setdefault(key, []).append(track)
        self._every_track[key][track] = None

    def restore(self, names: Values) -> None:
        if names["label"] not in self.snapshots:
            raise StateError(f'the snapshot "{names["label"]}" has not been taken yet')
        self.world.restore(self.snapshots[names["label"]])
        for model, rigs in self._every_rig.items():
            self.rigs[model] = next((rig for rig in rigs if rig.alive), rigs[-1])

    def model(self, names: Values) -> Model:
        if self.game and names["model"] == CHARACTER:
            return self.game.character()
        if names["model"] not in self.models:
            made = "spawned" if names["model"] in self._scenario.models else "cloned"
            raise StateError(f"{names['model']} has not been {made} yet")
        return self.models[names["model"]]

    def label(self, names: Values) -> str | None:
        """What the trace calls the model, if they name one."""
        key = names.get("model")
        if self.game and key == CHARACTER:
            return self.game.label()
        if key in self.models:
            return self.trace._label(self.models[key])
        return self._scenario.models.get(key, {}).get("name", key) if key else None

    def event_filter(self, wanted: Values) -> Values:
        """A filter on events, which know a model by its label and a raw track by its id."""
        if wanted.get("track") in self._ids:
            wanted = {**wanted, "track": self._ids[wanted["track"]]}
        return {**wanted, "model": self.label(wanted)} if "model" in wanted else wanted

    def part(self, names: Values) -> Node:
        if names["part"] not in self.parts:
            raise StateError(f"{names['part']} has not been created yet")
        return self.parts[names["part"]]

    def node(self, names: Values) -> Node:
        """A part, a model, or the ``child`` of one."""
        owner = self.part(names) if "part" in names else self.model(names)
        if "child" not in names:
            return owner
        child = owner.find(names["child"], recursive=True)
        if child is None:
            raise StateError(f'{owner.name} has nothing called "{names["child"]}" in it')
        return child

    def parent(self, written: Any) -> Node | None:
        if isinstance(written, dict):
            return self.node(written)
        places = {"workspace": self.world.workspace, "storage": self.world.storage, NOTHING: None}
        return places[written] if written in places else self._by_name(written)

    def _by_name(self, name: str) -> Node:
        return self.node({"part" if name in self._scenario.parts else "model": name})

    def rig(self, names: Values) -> Rig:
        if names["model"] not in self.rigs:
            raise StateError(f"{names['model']} has no rig yet")
        if names.get("stale"):
            return _destroyed(self._every_rig[names["model"]], f"rig of {names['model']}")
        return self.rigs[names["model"]]

    def keep_track(self, model: str, name: str) -> None:
        """So that a call can still be made on it once it is destroyed."""
        if track := self.loaded_track({"model": model, "track": name}):
            self._every_track[model, name][track] = None

    def loaded_track(self, names: Values) -> Track | None:
        if loads := self._loads.get((names["model"], names["track"])):
            return next((track for track in reversed(loads) if track.alive), None)
        if self.game and names["model"] == CHARACTER:
            return self.game.track(names["track"])
        rig = self.rigs.get(names["model"])
        return rig.track(names["track"]) if rig and rig.alive else None

    def track(self, names: Values) -> Track:
        model, name = names["model"], names["track"]
        if names.get("stale"):
            return _destroyed(self._every_track[model, name], f'"{name}" of {model}')
        self.keep_track(model, name)
        track = self.loaded_track(names)
        if track is None:
            raise StateError(f'"{names["track"]}" is not loaded on {names["model"]}')
        return track

    def graph_track(self, names: Values) -> GraphTrack:
        track = self.track(names)
        if not isinstance(track, GraphTrack):
            raise StateError(f'"{names["track"]}" plays a clip, not a graph')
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

    def tween(self, names: Values) -> Tween:
        if names["label"] not in self.tweens:
            raise StateError(f'the tween "{names["label"]}" has not been started yet')
        return self.tweens[names["label"]]

    def target(self, written: Any, names: Values) -> Target | None:
        if isinstance(written, dict):
            owner = {"model": names["model"], **written}
            return self.node(owner) if "child" in owner else self.model(owner).joint(owner["joint"])
        if not isinstance(written, str):
            return tuple(written)
        if written == NOTHING and written not in self.models and written not in self.parts:
            return None
        return self._by_name(written)


def _destroyed(views: Iterable[_View], what: str) -> _View:
    for view in views:
        if not view.alive:
            return view
    raise StateError(f"no {what} has been destroyed yet")


def controller_of(model: Node) -> Node | None:
    """The child that an Animator goes under."""
    classes = ("Humanoid", "AnimationController")
    return next((child for child in model.children if child.class_name in classes), None)


def handle_name(names: Values) -> str:
    """Its label or its name, which calls give as ``name`` and expectations as ``ik``."""
    return str(names.get("label") or names.get("ik") or names["name"])


def furnish(model: Model, options: Values, entity: Entity | None) -> dict[Entity, Node]:
    """Places it. A scene's entity gives it defaults, and the descendants that are returned."""
    if entity is not None:
        entity._set_up(model)
    place(model, options)
    return {} if entity is None else entity._add_children(model)


def place(node: Node, values: Values) -> None:
    for key in PLACEMENT:
        if key in values:
            setattr(node, key, values[key])
    for name, value in values.get("properties", {}).items():
        node.set(name, value)

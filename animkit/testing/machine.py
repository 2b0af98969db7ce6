"""A Hypothesis state machine that searches the orderings of kit calls and of your own."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, cast

from hypothesis import stateful
from hypothesis.strategies import SearchStrategy

from animkit._base.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.assets.mannequin import builtin
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.invariants import InvariantError, Invariants, leftovers
from animkit.runtime.ik import Handle
from animkit.runtime.kit import Config, Kit
from animkit.runtime.nodes import Model
from animkit.runtime.rig import Rig
from animkit.runtime.tween import Tween
from animkit.runtime.world import World
from animkit.scenario.recorder import Recorder
from animkit.testing import machine_rules, strategies
from animkit.testing.machine_arguments import Arguments, stock_arguments
from animkit.testing.machine_base import Machine, RuleRun
from animkit.testing.machine_rollback import Timeline
from animkit.testing.machine_rules import ACTIONS, ROLLBACK, STOCK_RULES

Choices = SearchStrategy[Any] | Sequence[Any]

_MORE_STEPS = [f"step_{n}" for n in range(2, 17)]


@dataclasses.dataclass
class _StockState:
    """What the stock rules know besides the world, and a restore must take back."""

    characters: dict[str, Model] = dataclasses.field(default_factory=dict)
    rigs: dict[str, Rig] = dataclasses.field(default_factory=dict)
    handles: dict[tuple[str, str], Handle] = dataclasses.field(default_factory=dict)
    tweens: list[Tween] = dataclasses.field(default_factory=list)
    properties_set: set[tuple[Model, str]] = dataclasses.field(default_factory=set)
    waiting: list[tuple[str, dict[str, Any]]] = dataclasses.field(default_factory=list)

    def copy(self) -> Self:
        return type(self)(*(part.copy() for part in vars(self).values()))


class KitMachine(Machine):
    """Subclass it with your bank, and with ``@rule`` and ``@invariant`` methods of your own.

    Each example gets a new ``world``, a ``kit``, and ``characters`` and their ``rigs`` by name.
    """

    baked: ClassVar[Bundle | None] = None
    """A bundle that supplies the bank, assets, layers, skeleton, sheet and ``smooth_fades``.

    Any of those that the class sets itself wins.
    """
    bank: ClassVar[Mapping[str, Config]] = {}
    """What the kit registers, by name. Empty by default."""
    assets: ClassVar[Mapping[str, Clip | Graph]] = {}
    """What is added to ``world.assets``, by id."""
    layers: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Each layer's keywords for ``kit.register_layer``."""
    skeleton: ClassVar[Skeleton | None] = builtin().skeleton
    """The skeleton of every model; the mannequin's by default."""
    sheet: ClassVar[SpriteSheet | None] = None
    """The sprite sheet of every model; none by default."""
    smooth_fades: ClassVar[bool] = False
    """As for ``Kit``."""
    models: ClassVar[Sequence[str] | Mapping[str, Mapping[str, Any]]] = ("Hero",)
    """Names, or each name's keywords for ``world.spawn``."""
    role: ClassVar[Literal["server", "client"]] = "server"
    """The world's role."""
    # Read from the class, because Hypothesis keeps its own list under this name on the instance.
    invariants: Any = Invariants(markers_once=True, nothing_stuck=True, finite_poses=True)
    """The ``Invariants`` that are checked after each call."""

    stock_rules: ClassVar[Collection[str] | None] = None
    """Which stock rules run; None for all that can."""
    without: ClassVar[Collection[str]] = ()
    """Stock rules to leave out."""

    # What the stock rules draw from: each is a strategy or a list.
    names: ClassVar[Choices | None] = None
    """Animations; by default the whole bank."""
    fades: ClassVar[Choices] = strategies.fades()
    """Seconds, from 0 to 2 by default."""
    speeds: ClassVar[Choices | None] = None
    """By default up to 4: from 0 with ``markers_once``, and from -4 without."""
    weights: ClassVar[Choices] = strategies.weights()
    """From 0 to 1 by default."""
    steps: ClassVar[Choices] = strategies.steps()
    """Seconds, from 0 to 10 by default."""
    parameters: ClassVar[Choices] = ("Speed", "Energy")
    """The keys that are set on a clip's track. A graph gets its own."""
    targets: ClassVar[Choices | None] = None
    """Points in the world or models' names, for IK; by default both."""
    controls: ClassVar[Mapping[str, Mapping[str, Any] | None]] = {"Aim": None, "Grab": None}
    """Keywords for ``rig.ik``, or None to draw them. With "modifier", they are for ``modify``."""
    properties: ClassVar[Mapping[str, Choices]] = {
        "position": strategies.points(),
        "rotation": strategies.rotations(),
        "tint": strategies.colors(),
    }
    """The values that each property of a model is set or tweened to."""
    easings: ClassVar[Choices] = strategies.easings()
    """The easings of tweens; by default five, of which two overshoot."""

    _calls_are = "made these kit calls"

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        _take_bundle(cls)
        _check_attributes(cls)
        drawn = stock_arguments(cls, _wanted_rules(cls))
        for name, action in ACTIONS.items():
            if not _is_own(cls, name):
                setattr(cls, name, _stock_method(action, drawn.get(name)))
        _add_steps(cls, drawn.get("step"))
        cls._follow_rules()

    def __init__(self) -> None:
        super().__init__()
        self._stock = _StockState()
        self.world = World(role=self.role)
        self._recorder = Recorder(self.world) if self._is_final else None
        self._watch = type(self).invariants.watch(self.world)
        self._timeline = Timeline(self)
        self.world.bus.subscribe("*", self._make_waiting_call)

        self.world.assets.update(self.assets)
        self.kit = self.create_kit()
        for name in self.models:
            self.rigs[name] = self.kit.attach_rig(self._spawn(name))
        self.setup()
        self._setup_lines = len(self._recorder.lines()) if self._recorder else 0

    @property
    def characters(self) -> dict[str, Model]:
        """The latest model of each name in ``models``, which may be destroyed."""
        return self._stock.characters

    @property
    def rigs(self) -> dict[str, Rig]:
        """The latest rig of each name in ``models``, which may be destroyed."""
        return self._stock.rigs

    @property
    def model(self) -> Model:
        """The first of ``characters``."""
        return next(iter(self.characters.values()))

    @property
    def rig(self) -> Rig:
        """The first of ``rigs``."""
        return next(iter(self.rigs.values()))

    # Hooks

    def create_kit(self) -> Kit:
        """Override it if your controller makes the kit."""
        kit = Kit(self.world, smooth_fades=self.smooth_fades)
        for name, options in self.layers.items():
            kit.register_layer(name, **options)
        kit.register_bank(self.bank)
        return kit

    def save_state(self) -> Any:
        """A copy of your own Python state, to go with a snapshot of the world."""

    def load_state(self, state: Any) -> None:
        """Goes back to what ``save_state`` returned, after the world has."""

    def _note_rule(self, run: RuleRun, function: Callable[..., Any]) -> None:
        self._rules_run.append(run._replace(name="step") if run.name in _MORE_STEPS else run)
        if not run.is_repeatable:
            self._timeline.rules.append(None)
        elif run.name not in ROLLBACK:
            self._timeline.rules.append(functools.partial(function, self, **run.arguments))

    def _record(
        self, note: str, error: BaseException
    ) -> tuple[tuple[str, ...], Callable[[Path], str]]:
        recorder, invariants = self._recorder, type(self).invariants
        assert recorder is not None
        scenario = functools.partial(recorder.text, invariants=invariants, note=note, failure=error)
        return tuple(recorder.lines()[self._setup_lines :]), scenario

    def _finish(self) -> None:
        self._watch.check()
        self._stock.waiting.clear()
        self.cleanup()
        for kit in self.world.kits:
            kit.destroy()
        if left := leftovers(self.world):
            problem = f"teardown left behind {', '.join(left)}"
            raise InvariantError("nothing_stuck", self.world.time, problem)

    def _spawn(self, name: str, **changes: Any) -> Model:
        options = self.models[name] if isinstance(self.models, Mapping) else {}
        defaults: dict[str, Any] = {"skeleton": self.skeleton, "sheet": self.sheet}
        model = self.world.spawn(name, **{**defaults, **options, **changes})
        model.on_ancestry_changed(self._make_waiting_call)
        model.on_destroying(self._make_waiting_call)
        self.characters[name] = model
        return model

    def _make_waiting_call(self, *_: object) -> None:
        if self._stock.waiting:
            name, arguments = self._stock.waiting.pop(0)
            ACTIONS[name](self, **arguments)
            machine_rules.excuse_windows(self, name)


def _take_bundle(machine: type[KitMachine]) -> None:
    if (bundle := vars(machine).get("baked")) is None:
        return
    if not isinstance(bundle, Bundle):
        raise ArgumentError(f"baked must be a Bundle, as ak.load gives, got {bundle!r:.100}")
    for name in ("bank", "assets", "layers", "skeleton", "sheet", "smooth_fades"):
        if name not in vars(machine):
            setattr(machine, name, bundle.motions if name == "assets" else getattr(bundle, name))


def _check_attributes(machine: type[KitMachine]) -> None:
    if not isinstance(machine.invariants, Invariants):
        raise ArgumentError(f"invariants must be an Invariants, got {machine.invariants!r:.100}")
    for key in ("models", "stock_rules", "without", "names", "parameters"):
        if isinstance(getattr(machine, key), str):
            raise ArgumentError(f"{key} must be a list of names, got {getattr(machine, key)!r}")
    for name in [*(machine.stock_rules or ()), *machine.without]:
        if name not in STOCK_RULES:
            raise UnknownNameError(f'unknown stock rule "{name}"{did_you_mean(name, STOCK_RULES)}')


def _wanted_rules(machine: type[KitMachine]) -> frozenset[str]:
    listed = machine.stock_rules
    wanted = (STOCK_RULES if listed is None else frozenset(listed)).difference(machine.without)
    if wanted & ROLLBACK and not _can_roll_back(machine):
        if listed is not None:
            raise ArgumentError(
                f"{machine.__name__} needs save_state and load_state for snapshot and restore, "
                "because a restore does not take back your own Python state"
            )
        return wanted - ROLLBACK
    return wanted


def _can_roll_back(machine: type[KitMachine]) -> bool:
    """Code of the user's may keep state, and only their hooks can take that back."""
    if _is_own(machine, "save_state") and _is_own(machine, "load_state"):
        return True
    markers = (stateful.RULE_MARKER, stateful.INITIALIZE_RULE_MARKER, stateful.INVARIANT_MARKER)
    return not any(
        _is_own(machine, name)
        for name, method in inspect.getmembers(machine, inspect.isfunction)
        if name in ("setup", "create_kit") or any(hasattr(method, marker) for marker in markers)
    )


def _is_own(machine: type[KitMachine], name: str) -> bool:
    """Whether a subclass or a mixin defines it. Each subclass gets its stock rules afresh."""
    return any(
        name in vars(base) and not hasattr(vars(base)[name], "_is_stock")
        for base in machine.__mro__
        if base not in KitMachine.__mro__
    )


def _add_steps(machine: type[KitMachine], drawn: Arguments | None) -> None:
    """Makes about a third of all rules steps, since few bugs show until time passes.

    Hypothesis picks evenly among rules, and leaves some out of each example, so it takes copies.
    """
    for name in _MORE_STEPS:
        setattr(machine, name, None)
    if drawn is not None and not _is_own(machine, "step"):
        rules = inspect.getmembers(machine, lambda member: hasattr(member, stateful.RULE_MARKER))
        for name in _MORE_STEPS[: len(rules) // 2 - 1 if len(rules) > 1 else 0]:
            setattr(machine, name, _stock_method(machine_rules.step, drawn, name))


def _stock_method(
    action: Callable[..., None], drawn: Arguments | None, name: str | None = None
) -> Any:
    """A rule, or a plain method if it is switched off."""

    @functools.wraps(action)
    def method(*arguments: Any, **keywords: Any) -> None:
        action(*arguments, **keywords)
        machine_rules.excuse_windows(arguments[0], action.__name__)

    method.__name__ = name or action.__name__
    made: Any = method if drawn is None else cast(Any, stateful.rule)(**drawn)(method)
    made._is_stock = True
    return made

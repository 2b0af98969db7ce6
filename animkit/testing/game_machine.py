"""A Hypothesis state machine that searches the orderings of what a player does to a game."""

import contextlib
import dataclasses
import functools
import inspect
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, cast

from hypothesis import strategies as st
from hypothesis.stateful import (
    INITIALIZE_RULE_MARKER,
    RULE_MARKER,
    initialize,
    invariant,
    precondition,
    rule,
)

from animkit._base.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit._base.native import flicks
from animkit.formats.files import StrPath, relative_path
from animkit.formats.ids import BUILTIN
from animkit.invariants import InvariantError, Invariants
from animkit.luau.checks import PARKED_AFTER
from animkit.luau.interests import Interests, Message
from animkit.luau.records import Stimulus
from animkit.runtime.world import World
from animkit.scenario import Scenario, parse_scenario, toml_text
from animkit.scenario.assets import Assets
from animkit.scenario.game_table import CHARACTER, GAME_CHECKS, GAME_INVARIANTS
from animkit.scenario.games import read_value, spell_stimulus, start_game, timeline_text
from animkit.scenario.replay import why_runs_differ
from animkit.scenario.validation import load_and_validate
from animkit.testing.machine_base import Machine, RuleRun

GAME_RULES = (
    *("wait", "move", "enter", "tap", "hold", "mash", "equip", "unequip"),
    *("send", "die", "respawn", "delay_clips"),
)

_MASHES = 10
_FRAME = 1 / 60
# What each of these arguments is drawn from, simplest first.
_CHOICES: dict[str, Sequence[float]] = {
    "then": (0.02, 0.1, 0.25, 0.5, 1),
    "every": (0.1, 0.25, 1),
    "delay": (0, 0, 0.25, 2),
}

_Action = Callable[..., None]


def _drawn(argument: str) -> st.SearchStrategy[float]:
    return st.sampled_from(_CHOICES[argument])


def _stock(
    choices: Callable[[Any], Sequence[Any]], key: str = "", **more: Any
) -> Callable[[_Action], _Action]:
    """A rule that runs when it has choices. One of them is its argument ``key``."""

    def decorate(action: Callable[..., None]) -> Any:
        @functools.wraps(action)
        def run(self: "GameMachine", then: float, **arguments: Any) -> None:
            if not key or arguments[key] in choices(self):  # it may not be, once rules are dropped
                with self._watch.guard():
                    action(self, **arguments)
                self._run(then)

        def can_run(self: "GameMachine") -> bool:
            return action.__name__ in self._rules and bool(choices(self))

        del run.__wrapped__  # Hypothesis reads the signature
        drawn = st.runner().flatmap(lambda machine: st.sampled_from(choices(machine)))
        arguments: dict[str, Any] = {
            **({key: drawn} if key else {}),
            **more,
            "then": _drawn("then"),
        }
        made: _Action = cast(Any, precondition)(can_run)(cast(Any, rule)(**arguments)(run))
        return made

    return decorate


class GameMachine(Machine):
    """Subclass it with your project, and with ``@rule`` and ``@invariant`` methods of your own.

    Each example gets a new ``world``, and a ``game`` in which the player's character has spawned.
    """

    project: ClassVar[StrPath | None] = None
    """A Rojo project's file or folder, or a place."""
    root: ClassVar[StrPath | None] = None
    """A folder that the project's paths may reach, besides its own."""
    skeleton: ClassVar[str | None] = None
    """The file with the character's; the mannequin's by default."""
    assets: ClassVar[Mapping[str, str]] = {}
    """The "FILE#CLIP" that each animation id stands for."""
    asset_folders: ClassVar[Sequence[StrPath]] = ()
    """Folders of files that are named by their Roblox ids."""
    stand_ins: ClassVar[Mapping[str, Any]] = {}
    """Members that animkit lacks, as in a scenario's ``[game.stand_ins]``."""
    role: ClassVar[Literal["server", "client"]] = "server"
    """The world's role. The scripts of both sides run in either."""
    signals: ClassVar[Literal["deferred", "immediate"]] = "deferred"
    """As for ``Game``."""
    # Read from the class, because Hypothesis keeps its own list under this name on the instance.
    invariants: Any = Invariants(**GAME_INVARIANTS)
    """The ``Invariants`` that are checked after each call."""
    checks: ClassVar[Sequence[str]] = GAME_CHECKS
    """What is checked of the scripts; by default everything."""
    ignore: ClassVar[Sequence[str]] = ()
    """Patterns of the scripts that fail no check, such as ``"src/ui/*"``."""
    remotes: ClassVar[Mapping[str, Sequence[Sequence[Any]]]] = {}
    """The lists of arguments that each remote is fired with, by its dotted path."""
    stock_rules: ClassVar[Collection[str] | None] = None
    """Which stock rules run; None for all that the scripts listen to."""
    without: ClassVar[Collection[str]] = ()
    """Stock rules to leave out."""

    _calls_are = "gave these stimuli"
    _first_rules = 1
    _rules: ClassVar[frozenset[str]] = frozenset(GAME_RULES)
    _stand_in_clips: ClassVar[set[str]] = set()  # of all its examples
    _has_played: ClassVar[bool] = False  # in any of them

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not isinstance(cls.invariants, Invariants):
            raise ArgumentError(f"invariants must be an Invariants, got {cls.invariants!r:.100}")
        for key in ("asset_folders", "checks", "ignore", "stock_rules", "without"):
            if isinstance(getattr(cls, key), str):
                raise ArgumentError(f"{key} must be a list, got {getattr(cls, key)!r}")
        wanted = GAME_RULES if cls.stock_rules is None else cls.stock_rules
        for name in {*wanted, *cls.without}.difference(GAME_RULES):
            raise UnknownNameError(f'unknown stock rule "{name}"{did_you_mean(name, GAME_RULES)}')
        cls._rules = frozenset(wanted).difference(cls.without) | {"wait"}
        cls._stand_in_clips, cls._has_played = set(), False
        cls._follow_rules()

    def __init__(self) -> None:
        super().__init__()
        scenario, assets = _prepared(type(self), Path.cwd())
        self.world = World(role=self.role)
        self.world.assets.update(assets.clips)
        self._world_watch = type(self).invariants.watch(self.world, raises=False)
        if type(self).invariants == Invariants():
            self._world_watch.stop()  # it is half of a frame's cost
        self.game, self._watch = start_game(self.world, scenario, assets.skeletons)
        self._start = len(self.game.stimuli)
        self._interests, self._surveyed = Interests(), -1.0
        self._held: set[str] = set()
        self._end: float | None = None

    @initialize(delay=_drawn("delay"))
    def join(self, delay: float) -> None:
        """The first character spawns, in a game whose clips take ``delay`` seconds to load."""
        with self._watch.guard():
            if delay and "delay_clips" in self._rules:
                self.game.delay_clips(delay)
            self.game.respawn()
            self.setup()
        self._run(_FRAME)

    def _run(self, seconds: float) -> None:
        """A frame at a time, so that an example ends where it fails."""
        for _ in range(round(seconds / _FRAME)):
            self._raise_failure()
            with self._watch.guard():
                self.world.step(_FRAME)
        self._raise_failure()

    @invariant()
    def _raise_failure(self) -> None:
        for failure in (*self._watch.failures, *self._world_watch.failures):
            raise failure

    def _finish(self) -> None:
        self.cleanup()
        self._world_watch.check()
        self._world_watch.stop()
        end = self.world.time + PARKED_AFTER + 1
        while self.world.time < end and self._watch.has_doubts():
            self._run(0.25)

    # What can be done next

    @property
    def _listened(self) -> Interests:
        if self._surveyed != self.world.time:
            self._surveyed = self.world.time
            self._interests.update(self.game)
        return self._interests

    def _if_alive(self, *choices: Any) -> Sequence[Any]:
        return choices if self.game.state != "Dead" else ()

    def _speeds(self) -> Sequence[float]:
        full = self.game.walk_speed
        return self._if_alive(full, 0, full / 2) if self._listened.moves else ()

    def _states(self) -> list[str]:
        return [state for state in self.game.next_states if state in self._listened.states]

    def _free_keys(self) -> list[str]:
        return [key for key in self._listened.keys if key not in self._held]

    def _spare_tools(self) -> list[str]:
        return [tool for tool in self.game.tools if tool != self.game.equipped]

    def _messages(self) -> list[Message]:
        given = [
            (each.path, each.event, tuple(arguments))
            for each in (self.game.listeners if self.remotes else ())
            if each.event in ("OnClientEvent", "OnServerEvent")
            for arguments in self.remotes.get(each.path, ())
        ]
        return given + [each for each in self._listened.messages if each[0] not in self.remotes]

    # The stock rules. Each is followed by a pause of ``then`` seconds, in whole frames.

    @_stock(lambda _: [True])
    def wait(self) -> None:
        """Lets time pass."""

    @_stock(_speeds, "speed")
    def move(self, speed: float) -> None:
        """Changes pace."""
        self.game.move(speed)

    @_stock(_states, "state")
    def enter(self, state: str) -> None:
        """Jumps, falls, lands, climbs, swims or sits."""
        self.game.enter(state)

    @_stock(_free_keys, "key")
    def tap(self, key: str) -> None:
        """Presses a key for a frame."""
        self._tap(key)

    @_stock(lambda self: self._listened.keys, "key")
    def hold(self, key: str) -> None:
        """Presses a key, or lets go of one that is held."""
        self._held ^= {key}
        (self.game.press if key in self._held else self.game.release)(key)

    @_stock(_free_keys, "key", every=_drawn("every"))
    def mash(self, key: str, every: float) -> None:
        """Taps a key ten times."""
        for _ in range(_MASHES):
            self._tap(key)
            self._run(every - _FRAME)

    def _tap(self, key: str) -> None:
        self.game.press(key)
        self._run(_FRAME)
        self.game.release(key)

    @_stock(lambda self: self._if_alive(*self._spare_tools()), "tool")
    def equip(self, tool: str) -> None:
        """Takes a Tool from the Backpack."""
        self.game.equip(tool)

    @_stock(lambda self: self.game.equipped and self._if_alive(True))
    def unequip(self) -> None:
        """Puts it back."""
        self.game.unequip()

    @_stock(_messages, "message")
    def send(self, message: Message) -> None:
        """Fires a remote."""
        path, event, arguments = message
        self.game.send(path, event, read_value(arguments))

    @_stock(lambda self: self._if_alive(True))
    def die(self) -> None:
        """Dies."""
        self.game.die()

    @_stock(lambda self: self.game.state == "Dead" and [True])
    def respawn(self) -> None:
        """Comes back."""
        self.game.respawn()

    # Shrinking

    @classmethod
    def _shrinks_itself(cls) -> bool:
        """Only Hypothesis can shrink rules that take more than plain arguments."""
        members = [member for name, member in inspect.getmembers(cls) if name != "join"]
        rules = [getattr(each, RULE_MARKER) for each in members if hasattr(each, RULE_MARKER)]
        drawn = [strategy for each in rules for strategy in each.arguments.values()]
        return not (
            any(hasattr(each, INITIALIZE_RULE_MARKER) for each in members)
            or any(each.targets or each.bundles for each in rules)
            or any(strategy is st.data() for strategy in drawn)
        )

    def _is_slow_to_fail(self) -> bool:
        return self._watch.has_halted

    def _simpler(self, run: RuleRun) -> Iterator[list[RuleRun]]:
        def stock(name: str, **arguments: Any) -> RuleRun:
            return RuleRun(name, arguments, getattr(getattr(self, name), RULE_MARKER), True)

        # A rule may only be passing the time until the character respawns by itself.
        respawn = stock("respawn", then=0.02)
        if run.name in GAME_RULES and run.name not in ("wait", "respawn"):
            yield [respawn]
        if run.name == "mash":
            tap = stock("tap", key=run.arguments["key"], then=run.arguments["then"])
            yield from ([tap], [tap, tap], [respawn, tap])
        for name, value in run.arguments.items() if run.name in (*GAME_RULES, "join") else ():
            for simpler in (each for each in _CHOICES.get(name, ()) if each < value):
                yield [run._replace(arguments=run.arguments | {name: simpler})]

    def _note_rule(self, run: RuleRun, function: Callable[..., Any]) -> None:
        self._rules_run.append(run._replace(is_repeatable=run.is_repeatable or run.name == "join"))

    # Reports

    @classmethod
    def _describe(cls) -> dict[str, list[str]]:
        """What the scripts listen to when the game has just begun, and what is checked."""
        machine = cls()
        with machine.world, contextlib.suppress(InvariantError):  # the search will report it
            machine.join(0)
            machine._run(1)
            heard, game = machine._listened, machine.game
            checks = [
                c for c in cls.checks if c != "always_animated" or game._ask("ownsLocomotion")
            ]
            return {
                "humanoid": ["speed"] * heard.moves + heard.states + ["death", "respawn"],
                "keys": heard.keys,
                "tools": game.tools,
                "remotes": list(dict.fromkeys(path for path, _, _ in machine._messages())),
                "not fired": [path for path in heard.unfired if path not in cls.remotes],
                "checks": checks,
            }
        return {"checks": list(cls.checks)}

    def _close(self) -> None:
        if self._end is not None:
            return
        self._end = self.world.time
        type(self)._has_played |= self._watch.has_played
        self._stand_in_clips.update(map(str, self.game.stand_in_clips))
        super()._close()

    def _record(
        self, note: str, error: BaseException
    ) -> tuple[tuple[str, ...], Callable[[Path], str]]:
        self._stand_in_clips.update(map(str, self.game.stand_in_clips))
        stimuli = self.game.stimuli[self._start :]
        end = self.world.time if self._end is None else self._end
        writer = functools.partial(_scenario_text, type(self), note, stimuli, end)
        return tuple(map(spell_stimulus, stimuli)), writer

    def _why_it_varies(self) -> str | None:
        _, writer = self._record("", AssertionError())
        return why_runs_differ(parse_scenario(writer(Path())))


@functools.lru_cache(8)
def _prepared(machine: type[GameMachine], folder: Path) -> tuple[Scenario, Assets]:
    """The machine's settings are a scenario's, and are checked and loaded as one."""
    text = _scenario_text(machine, "", [], 0, folder)
    scenario = parse_scenario(text, machine.__name__, folder)
    scenario = dataclasses.replace(scenario, source=dataclasses.replace(scenario.source, lines={}))
    return scenario, load_and_validate(scenario)


def _scenario_text(
    machine: type[GameMachine], note: str, stimuli: list[Stimulus], end: float, folder: Path
) -> str:
    if machine.project is None:
        raise ArgumentError(f"{machine.__name__} needs a project")

    def path(file: StrPath) -> str:
        if os.fspath(file).partition("#")[0] == BUILTIN:
            return os.fspath(file)
        full, here = Path(file).absolute(), folder.resolve()
        is_near = len(here.parts) > 2 and full.is_relative_to(Path(*here.parts[:3]))
        return relative_path(full, here) if is_near else full.as_posix()

    def given(**values: Any) -> dict[str, Any]:
        return {key: value for key, value in values.items() if value}

    top = {"format": 1, "duration": toml_text.short_seconds(flicks(end, "a time"))}
    game = given(
        project=path(machine.project),
        root=machine.root and path(machine.root),
        signals=machine.signals != "deferred" and machine.signals,
        ignore=list(machine.ignore),
        stand_ins=machine.stand_ins,
    )
    if tuple(machine.checks) != GAME_CHECKS:
        game["checks"] = list(machine.checks)
    defaults = vars(Invariants())
    invariants = {key: on for key, on in vars(machine.invariants).items() if on != defaults[key]}
    tables: dict[str, dict[str, Any]] = {
        "": top
        | given(
            role=machine.role != "server" and machine.role,
            asset_folders=list(map(path, machine.asset_folders)),
        ),
        "[game]": game | {"spawn": False},
        "[assets]": {id: path(to) for id, to in machine.assets.items()},
        f"[models.{CHARACTER}]": given(skeleton=machine.skeleton and path(machine.skeleton)),
        "[invariants]": invariants or {"max_tracks": False},
    }
    text = "\n".join(toml_text.table(header, table) for header, table in tables.items() if table)
    return toml_text.comment(note) + text + timeline_text(stimuli)

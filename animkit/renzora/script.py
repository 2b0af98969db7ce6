"""A Lua script that is attached to a model."""

import functools
import math
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from animkit._base.errors import ArgumentError, LimitError
from animkit._base.log import logger
from animkit._base.native import flag, known, number, seconds
from animkit._base.validators import table
from animkit.formats.files import StrPath
from animkit.formats.text import read_text
from animkit.renzora.functions import Function, functions_of
from animkit.renzora.player import Player, is_heard
from animkit.renzora.props import with_overrides
from animkit.renzora.sandbox import Sandbox, ScriptError
from animkit.renzora.surroundings import ENGINE_STAND_INS, GAMEPAD_BUTTONS, RESTING_GLOBALS
from animkit.renzora.transform import Transform
from animkit.runtime import journal
from animkit.runtime.nodes import Model
from animkit.runtime.observers import Observer
from animkit.runtime.view import InWorld

MAX_RECORDED_CALLS = 1_000_000

HOOKS = (
    *("on_ready", "on_update", "on_animation_event", "on_event", "on_ui", "on_rpc", "on_http"),
    *("on_player_joined", "on_player_left", "on_scene_loaded", "on_scene_load_failed"),
)


class EngineCall(NamedTuple):
    """A call that a script made to a stand-in."""

    time: float
    name: str
    arguments: tuple[Any, ...]


class LuaScript(InWorld):
    """Runs ``on_ready`` now, ``on_update`` before each step and ``on_animation_event`` at markers.

    ``props`` replaces values that the script's ``props()`` declares. ``engine_stand_ins`` defines
    all the engine's functions that are not animation, and ``stand_ins`` names single ones, or maps
    them to Python's. An error in the script detaches it, and is raised by the call that ran it.
    """

    def __init__(
        self,
        player: Player,
        source: str,
        *,
        name: str = "script",
        inputs: Mapping[str, object] | None = None,
        stand_ins: Iterable[str] | Mapping[str, Function | None] = (),
        seed: int = 0,
        props: Mapping[str, object] | None = None,
        engine_stand_ins: bool = False,
    ) -> None:
        if not isinstance(player, Player) or not isinstance(source, str):
            raise ArgumentError("a LuaScript takes a Player and the text of a script")
        if type(seed) is not int or abs(seed) >= 2**63:
            raise ArgumentError(f"seed must be a whole number of 64 bits, got {seed!r:.100}")
        if isinstance(stand_ins, str):
            raise ArgumentError(f"stand_ins must be a list of names, got {stand_ins!r:.100}")
        given = stand_ins if isinstance(stand_ins, Mapping) else dict.fromkeys(stand_ins)
        self.player, self.name = player, name
        self.calls: list[EngineCall] = []
        self._world = world = player.model.world
        self._sandbox = Sandbox(name, seed)
        self._transform = Transform(player.model)
        self._inputs: set[str] = set()  # which the model's own place does not overwrite
        self._on_error: Callable[[ScriptError], None] | None = None  # in place of raising it
        ready = ENGINE_STAND_INS if flag(engine_stand_ins, "engine_stand_ins") else {}
        self._expose({"print": None, "action": None, **ready, **table(given, "stand_ins")})
        self._sandbox.ask_engine("watch_buttons", GAMEPAD_BUTTONS)
        self._sandbox.set({**RESTING_GLOBALS, "self_entity_id": player.model._bits})
        self.set_inputs(**table(inputs or {}, "inputs"))
        self._knows_ids = "self_entity_id" in source and "self_entity_id" not in self._inputs
        self._reads_place = any(word in source for word in ("position_", "rotation_", "scale_"))
        self._may_use_vectors = "vec" in source or "props" in source  # until it is warned
        self._refresh_globals()
        self._sandbox.load(source)
        self._declare_props(table(props or {}, "props"))
        self._call("on_ready")

        self._markers = world.bus.subscribe("Anim.Marker", self._on_marker)
        self._observer = Observer(before_step=self._update, locate=self._locate)
        world._observers.add(self._observer)
        world._farewells.keep((player.rig, self), self.detach, born=player.rig._bits)

    @classmethod
    def load(cls, player: Player, path: StrPath, **options: Any) -> Self:
        """The script in a file, named after it by default. ``options`` are the constructor's."""
        return cls(player, read_text(path), **{"name": Path(path).name, **options})

    def set_inputs(self, /, **values: object) -> None:
        """Sets globals, which keep their values until they are set again."""
        self._sandbox.set(values)
        self._inputs.update(values)

    def set_controls(self, /, **values: object) -> None:
        """Holds keys and buttons (True or False) and axes (a number, or x and y) until set again.

        A key or a button counts as just pressed, or just released, during the next ``on_update``.
        """
        for name, value in {name: _control(name, v) for name, v in values.items()}.items():
            self._sandbox.ask_engine("set_control", name, value)

    def call_hook(self, hook: str, *arguments: object) -> None:
        """Runs one of the engine's hooks now, such as ``on_rpc``, if the script defines it."""
        self._run(known("hook", hook, HOOKS), *arguments)

    @property
    def props(self) -> dict[str, Any]:
        """A copy of each prop's value. Vectors and colours are dicts of their fields."""
        self._sandbox.ask_engine("store_props")
        return dict(self._sandbox.ask_engine("props"))

    def get(self, name: str) -> Any:
        """A copy of a global, or None."""
        return self._sandbox.get(name)

    def detach(self) -> None:
        """Doing it twice is harmless."""
        self._markers.disconnect()
        self._world._observers.remove(self._observer)
        self._world._farewells.discard((self.player.rig, self))

    def before_call(self, call: journal.Call) -> None:
        """Does nothing. It stays for programs that call it."""

    def after_call(self, call: journal.Call) -> None:
        """Does nothing. It stays for programs that call it."""

    def _expose(self, stand_ins: Mapping[str, Function | None]) -> None:
        recorders: dict[str, Function] = {
            key: functools.partial(self._record, key, function)
            for key, function in stand_ins.items()
        }
        own = functions_of(self.player, recorders.pop("action"))
        for key, function in {**own, **self._transform.functions(), **recorders}.items():
            self._sandbox.expose(key, function)

    def _declare_props(self, given: Mapping[str, object]) -> None:
        self._sandbox.run_engine("declare_props")
        for name in self._sandbox.ask_engine("props_with_default"):
            advice = "the engine reads a prop's `value` and not its `default`"
            logger.warning('%s: "%s" is no prop: %s', self.name, name, advice)
        values = with_overrides(self._sandbox.ask_engine("props"), given)
        self._sandbox.set({k: v for k, v in values.items() if k in given or k not in self._inputs})
        self._inputs.update(values)

    def _refresh_globals(self) -> None:
        place = self._transform.globals() if self._reads_place else {}
        own = {**place, "self_entity_name": self.player.model.name}
        fresh = {name: value for name, value in own.items() if name not in self._inputs}
        self._sandbox.set({**fresh, "elapsed": self._world.time})

    def _update(self, flicks: int) -> None:
        self._sandbox.set({"delta": seconds(flicks)})
        self._sandbox.ask_engine("begin_step", seconds(flicks))
        self._run("on_update")
        self._sandbox.ask_engine("end_step")

    def _on_marker(self, _: str, model: Model, animation: str, marker: str, value: str) -> None:
        if is_heard(model, animation):
            self._run("on_animation_event", marker, model._bits if self._knows_ids else model.name)

    def _locate(self) -> tuple[str, int] | None:
        return (self.name, line) if (line := self._sandbox.line) else None

    def _run(self, hook: str, *arguments: object) -> None:
        if self._markers.connected and self.player.rig.alive:
            try:
                self._call(hook, *arguments)
            except KeyboardInterrupt:  # no fault of the script's
                raise
            except BaseException as error:
                self.detach()
                if self._on_error is None or not isinstance(error, ScriptError):
                    raise
                self._on_error(error)

    def _call(self, hook: str, *arguments: object) -> None:
        self._refresh_globals()
        self._sandbox.ask_engine("store_props")
        self._sandbox.call(hook, *arguments)
        self._transform.apply()
        if self._may_use_vectors and self._sandbox.ask_engine("used_vector_operator"):
            self._may_use_vectors = False
            advice = "the engine's own are plain tables, so check that it runs there"
            logger.warning("%s does arithmetic on vectors: %s", self.name, advice)

    def _record(self, name: str, function: Function | None, *arguments: object) -> object:
        if len(self.calls) >= MAX_RECORDED_CALLS:
            raise LimitError(f"more than {MAX_RECORDED_CALLS:,} calls were recorded")
        self.calls.append(EngineCall(self._world.time, name, arguments))
        return None if function is None else function(*arguments)

    def __repr__(self) -> str:
        return f"<LuaScript {self.name!r} on {self.player.model.name!r}>"


def _control(name: str, value: object) -> object:
    if isinstance(value, bool):
        return value
    parts = value if isinstance(value, list | tuple) and len(value) == 2 else (value, 0)
    axes = [number(part, f'the control "{name}"') for part in parts]
    if not all(map(math.isfinite, axes)):
        raise ArgumentError(f'the control "{name}" must be finite, got {value!r}')
    return axes

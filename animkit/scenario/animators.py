"""A model's animator file and Lua script."""

import functools
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from animkit._base.errors import StateError
from animkit.assets.bank.config import SPACES
from animkit.formats.files import path_in
from animkit.formats.text import read_text
from animkit.invariants import InvariantError
from animkit.renzora import (
    AnimatorComponent,
    Entity,
    LuaScript,
    Player,
    Scene,
    ScriptError,
    load_animator,
)
from animkit.renzora.sandbox import Sandbox
from animkit.renzora.scene import is_scene_file, load_scene
from animkit.renzora.script import HOOKS
from animkit.runtime.kit import Kit
from animkit.runtime.nodes import Model
from animkit.scenario import fields as f
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes

INPUTS = f.table_of(f.PROPERTY)
SCRIPT_FIELDS = {
    "script": f.NAME,
    "inputs": INPUTS,
    "stand_ins": f.each(f.NAME, "a list of function names"),
    "engine_stand_ins": f.FLAG,
    "props": INPUTS,
    "script_errors": f.one_of("choice", "stop", "fail"),
}
HOOK_FIELDS = {
    "hook": f.required(f.one_of("hook", *HOOKS)),
    "arguments": f.each(f.ANYTHING, "a list of arguments"),
}
_SCRIPT_OPTIONS = ("inputs", "stand_ins", "engine_stand_ins", "props")
# Whether it has an Animator, or the file of the component that it has.
ANIMATOR = f.Field(lambda value: value if isinstance(value, bool) else f.NAME.convert(value))
TRANSFORM_SPACE = f.one_of("transform space", *SPACES)
_ENTITY_ID = re.compile(r"(.*?\.(?:bsn|ron))#(.*)", re.IGNORECASE | re.DOTALL)


@dataclass
class AnimatorFiles:
    components: dict[str, AnimatorComponent] = field(default_factory=dict)  # by model name
    sources: dict[str, str] = field(default_factory=dict)  # of scripts, likewise
    entities: dict[str, Entity] = field(default_factory=dict)  # of scenes, likewise


class _Components:
    """Models that name the same animator share it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._found: dict[tuple[str, str | None], AnimatorComponent] = {}
        self._scenes: dict[tuple[Path, str | None], Scene] = {}

    def load(self, written: str, space: Any) -> tuple[AnimatorComponent, Entity | None]:
        named = _ENTITY_ID.fullmatch(written)
        file, key = named.groups() if named else (written, None)
        path, entity = path_in(self._folder, file), None
        if named or (path, space) in self._scenes or is_scene_file(path):
            if (path, space) not in self._scenes:
                self._scenes[path, space] = load_scene(path, transform_space=space or "parent")
            entity = self._scenes[path, space].animated_entity(key)
            for part in entity, *entity._descendants():
                part._load()
        if (written, space) not in self._found:
            component = (entity and entity.animator) or load_animator(path, transform_space=space)
            if component.name in (c.name for c in self._found.values() if c is not component):
                component.name = written if space is None else f"{written} ({space})"
            self._found[written, space] = component
        return self._found[written, space], entity


def load_animator_files(scenario: Scenario, mistakes: Mistakes) -> AnimatorFiles:
    files, folder = AnimatorFiles(), scenario.source.folder
    components = _Components(folder)
    for name, options in scenario.models.items():
        if isinstance(file := options.get("animator"), str):
            with mistakes.at("models", name, "animator"):
                component, entity = components.load(file, options.get("transform_space"))
                files.components[name] = component
                if entity is not None:
                    files.entities[name] = entity
        elif "transform_space" in options:
            problem = "goes with an animator's file; a bank entry has its own"
            mistakes.add(("models", name, "transform_space"), problem)
        if "script" in options:
            with mistakes.at("models", name, "script"):
                files.sources[name] = read_text(path_in(folder, options["script"]))
                Sandbox(options["script"]).check_syntax(files.sources[name])
        else:
            for key in options.keys() & SCRIPT_FIELDS.keys():
                mistakes.add(("models", name, key), "goes with `script`, which this model lacks")
    return files


class Animators:
    """The players and scripts of a run."""

    def __init__(self, files: AnimatorFiles, kit: Kit) -> None:
        self.scripts: dict[str, LuaScript] = {}  # by model name
        self.errors: list[InvariantError] = []  # of scripts whose errors do not stop the run
        self._files, self._kit = files, kit
        self._kits: dict[AnimatorComponent, Kit] = {}

    def kit_of(self, key: str) -> Kit:
        """The first animator joins the scenario's bank. Others may reuse its slots' names."""
        component = self._files.components.get(key)
        if component is None:
            return self._kit
        if component not in self._kits:
            self._kits[component] = Kit(self._kit._world) if self._kits else self._kit
        return self._kits[component]

    def start(self, key: str, model: Model, options: dict[str, Any]) -> None:
        if key not in self._files.components and key not in self._files.sources:
            return
        component = self._files.components.get(key) or AnimatorComponent({})
        player = Player(component, self.kit_of(key), model)
        if key in self.scripts:
            self.scripts[key].detach()
        if key in self._files.sources:
            given = {name: options[name] for name in _SCRIPT_OPTIONS if name in options}
            source = self._files.sources[key]
            self.scripts[key] = LuaScript(player, source, name=options["script"], **given)
            if options.get("script_errors") == "fail":
                self.scripts[key]._on_error = functools.partial(self._note_error, model)

    def _note_error(self, model: Model, error: ScriptError) -> None:
        broken = InvariantError("no_script_errors", model.world.time, str(error), model.name)
        self.errors.append(broken)

    def script(self, key: str) -> LuaScript:
        if key not in self.scripts:
            raise StateError(f"{key} runs no script")
        return self.scripts[key]

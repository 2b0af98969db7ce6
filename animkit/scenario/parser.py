"""Turns a scenario's TOML into plain data, and reports keys and values that are wrong."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from animkit._base.errors import ArgumentError, did_you_mean
from animkit._base.native import SECOND
from animkit.formats.files import StrPath, path_in
from animkit.formats.loader import SUFFIXES
from animkit.formats.text import read_text
from animkit.renzora.scene import is_scene_file
from animkit.runtime.nodes import class_code
from animkit.scenario import fields as f
from animkit.scenario.animators import ANIMATOR, SCRIPT_FIELDS, TRANSFORM_SPACE
from animkit.scenario.baked_bank import with_bundle
from animkit.scenario.bank import BANK_FIELDS
from animkit.scenario.calls import CALL_NAME, CALLS
from animkit.scenario.checks import CHECKS, checks_in, key_of
from animkit.scenario.controls import HOLDER, PARENT
from animkit.scenario.events import TRIGGER_FIELDS
from animkit.scenario.fields import Field, Fields, read_table, required, wrong
from animkit.scenario.fuzz_table import FUZZ
from animkit.scenario.game_table import CHARACTER, GAME, GAME_INVARIANTS, is_project
from animkit.scenario.graphs import GRAPH_FIELDS, LAYER_FIELDS
from animkit.scenario.inline import (
    ADDED_MARKER,
    ATTACHMENTS,
    CLIP_FIELDS,
    SHEET_FIELDS,
    SKELETON_FIELDS,
)
from animkit.scenario.invariants import INVARIANT_FIELDS
from animkit.scenario.lines import KeyPath, key_lines
from animkit.scenario.model import DEFAULT_TOLERANCE, Call, Expectation, Scenario, Table
from animkit.scenario.recipes import ID, LOAD, RECIPE_FIELDS, Recipes
from animkit.scenario.source import Mistakes, ScenarioError, Source

FORMAT = 1
MAX_CHARACTERS = 16 << 20


def _format(value: object) -> int:
    if type(value) is not int or value != FORMAT:
        raise wrong(f"{FORMAT} without quotes, the only format that this animkit reads", value)
    return value


def _step(value: object) -> int:
    length: int = f.TIME.convert(value)
    if length == 0:
        raise wrong("longer than 0 s", value)
    return length


def _class_name(value: Any) -> object:
    class_code(value)
    return value


def _list_of_tables(key: str) -> Field:
    def convert(value: object) -> object:
        if not isinstance(value, list):
            raise ArgumentError(f"must be a list of tables: write [[{key}]], with double brackets")
        return value

    return Field(convert)


TOP_FIELDS = {
    "format": required(Field(_format)),
    "duration": f.TIME,
    "rate": f.number("a number of steps a second, above 0", lambda rate: 0 < rate <= SECOND),
    "steps": f.list_of(Field(_step), "a list of step lengths in seconds"),
    "role": f.one_of("role", "server", "client"),
    "skip_loop": f.FLAG,
    "smooth_fades": f.FLAG,
    "tolerance": f.AMOUNT,
    "folder": f.NAME,
    "bundle": f.NAME,
    "assets": f.TABLE,
    "asset_folders": f.list_of(f.NAME, "a list of folders"),
    "footsteps": f.list_of(f.NAME, "a list of animation ids"),
    "clips": f.TABLE,
    "skeletons": f.TABLE,
    "sheets": f.TABLE,
    "graphs": f.TABLE,
    "layers": f.TABLE,
    "models": f.TABLE,
    "parts": f.TABLE,
    "bank": f.TABLE,
    "invariants": f.TABLE,
    "game": GAME,
    "fuzz": FUZZ,
    "at": _list_of_tables("at"),
    "expect": _list_of_tables("expect"),
}
_NODE_FIELDS = {
    "name": f.TEXT,
    "late": f.FLAG,
    **f.PLACEMENT,
    "properties": f.table_of(f.PROPERTY),
    "held_by": HOLDER,
}
MODEL_FIELDS = {
    "skeleton": f.NAME,
    "load": LOAD,
    "attachments": ATTACHMENTS,
    "sheet": f.NAME,
    "controller": f.choice(
        "controller",
        {"Humanoid": "Humanoid", "AnimationController": "AnimationController", "none": None},
    ),
    "animator": ANIMATOR,
    "transform_space": TRANSFORM_SPACE,
    **SCRIPT_FIELDS,
    "in_workspace": f.FLAG,
    "player": f.FLAG,
    "attach": f.FLAG,
    **_NODE_FIELDS,
}
PART_FIELDS = {"class": Field(_class_name), "parent": PARENT, **_NODE_FIELDS}
CALL_FIELDS = {
    "call": CALL_NAME,
    "time": f.TIME,
    "on": f.of_type(dict, 'a table such as { event = "Anim.Marker", marker = "Impact" }'),
    "once": f.FLAG,
    "after_event": replace(f.COUNT, rival="on"),
    "raises": f.NAME,
}
EXPECT_FIELDS = {"time": f.TIME, "tolerance": f.AMOUNT}
_CHECK_KEYS = list(dict.fromkeys(map(key_of, CHECKS)))


def read_scenario(path: StrPath | None = None) -> Scenario:
    """Without a path, the built-in scenario. A Roblox project gives one with no timeline."""
    if path is None:
        text = Path(__file__).with_name("builtin.toml").read_text(encoding="utf-8")
        return parse_scenario(text, "built-in scenario")
    if is_project(path):
        document = {"format": FORMAT, "game": {"project": str(path)}}
        return _Parser(document, Source(str(path))).scenario()
    if Path(path).suffix.lower() in SUFFIXES:
        raise ScenarioError(f"{path} is a character, not a scenario; `animkit init` writes one")
    if is_scene_file(path):
        raise ScenarioError(f"{path} is a scene, not a scenario; `animkit init` writes one")
    return parse_scenario(read_text(path), str(path), Path(path).parent)


def parse_scenario(text: str, name: str = "scenario", folder: StrPath = ".") -> Scenario:
    """``name`` is what mistakes call it, and its paths start from ``folder``."""
    if len(text) > MAX_CHARACTERS:
        raise ScenarioError(f"{name}: longer than the limit of {MAX_CHARACTERS:,} characters")
    try:
        document = tomllib.loads(text)
        source = Source(name, Path(folder), key_lines(text), text)
    except ValueError as error:
        raise ScenarioError(_syntax_mistake(name, text, str(error))) from None
    except RecursionError:
        raise ScenarioError(f"{name}: lists or tables are nested too deeply") from None
    return _Parser(document, source).scenario()


# What people write by habit, by a pattern of the line that TOML then refuses.
_SYNTAX_HINTS = {
    r"[\u2018\u2019\u201c\u201d]": "use straight quotes",
    r"[\u00a0\u2000-\u200b\u202f\u2212\ufeff]": "retype its special space or minus sign",
    r'"[^"]*\\': "write a path with / or in 'single quotes'",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*-?(\d+,\d|\.\d)": "write a number like 0.5",
    r"=\s*(?!true|false)[^\W\d]": "put text in quotes",
}


def _syntax_mistake(name: str, text: str, message: str) -> str:
    found = re.fullmatch(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", message)
    if not found:
        return f"{name}: not valid TOML: {message}"
    lines = text.split("\n")
    number = int(found[2] or len(lines))
    line = lines[number - 1].strip()[:120]
    hint = next((hint for habit, hint in _SYNTAX_HINTS.items() if re.search(habit, line)), None)
    cause = f"{name}:{number}: not valid TOML: {found[1]}"
    return cause + (f" in `{line}`" if line else "") + (f"; {hint}" if hint else "")


def _expect_fields(table: Table, checks: list[str]) -> Fields:
    """The keys that an expectation takes, given the checks that it has."""
    fields = {key: f.ANYTHING for key in _CHECK_KEYS if key not in table} | EXPECT_FIELDS
    fields |= {key_of(name): CHECKS[name].expected for name in checks}
    for name in checks:
        subject = CHECKS[name].subject
        fields |= {key: new for key, new in subject.items() if new.required or key not in fields}
    for key in table.keys() - fields.keys():
        owners = [key_of(name) for name, check in CHECKS.items() if key in check.subject]
        if key == "track" and any(name.startswith("ik.") for name in checks):
            fields[key] = f.refused("a track and a handle each need an [[expect]] of their own")
        elif owners:
            fields[key] = f.refused(f"goes with {' or '.join(owners)}, which this table lacks")
    return fields


class _Parser:
    def __init__(self, document: Table, source: Source) -> None:
        self._source = source
        self._mistakes = Mistakes(source)
        if "format" not in document:
            raise ScenarioError(f"{source.name}: a scenario starts with `format = {FORMAT}`")
        self._read({"format": document["format"]}, TOP_FIELDS, ())
        self._mistakes.raise_any()  # another format's keys would only add noise
        self._top = self._read(document, TOP_FIELDS, ())
        if "folder" in self._top:
            self._source = replace(source, folder=path_in(source.folder, self._top["folder"]))
        self._models = self._named_tables("models", MODEL_FIELDS)
        if "game" in self._top:
            self._models.setdefault(CHARACTER, {})
            self._top.setdefault("invariants", GAME_INVARIANTS)

    def scenario(self) -> Scenario:
        top = self._top
        if "rate" in top and "steps" in top:
            self._mistakes.add(("steps",), "give either rate or steps, not both")
        assets = top.get("assets", {})
        assets = self._read(assets, dict.fromkeys(assets, ID), ("assets",))
        parts = self._named_tables("parts", PART_FIELDS)
        for name in parts.keys() & self._models.keys():
            self._mistakes.add(("parts", name), "a model already has this name")
        clips = self._named_tables("clips", CLIP_FIELDS)
        for name in clips.keys() & assets.keys():
            self._mistakes.add(("clips", name), "[assets] already has this id")
        skeletons = self._named_tables("skeletons", SKELETON_FIELDS)
        sheets = self._named_tables("sheets", SHEET_FIELDS)
        graphs = self._named_tables("graphs", GRAPH_FIELDS)
        for name in graphs.keys() & {*assets, *clips}:
            self._mistakes.add(("graphs", name), "a clip already has this id")
        layers = self._named_tables("layers", LAYER_FIELDS)
        bank = self._named_tables("bank", BANK_FIELDS | RECIPE_FIELDS)
        for name, config in bank.items():
            if "markers" in config:
                config["markers"] = list(self._markers(config["markers"], ("bank", name)))
        invariants = self._read(top.get("invariants", {}), INVARIANT_FIELDS, ("invariants",))
        calls = tuple(call for item in self._listed("at") for call in self._call(*item))
        expectations = [found for item in self._listed("expect") for found in self._expect(*item)]
        self._mistakes.raise_any()

        recipes = Recipes({*assets, *clips, *graphs})
        assets = {id: recipes.id_for(to) for id, to in assets.items()}
        for graph in graphs.values():
            for slot, id in graph["clips"].items() if isinstance(graph.get("clips"), dict) else ():
                graph["clips"][slot] = recipes.id_for(id)
        for config in bank.values():
            config["id"] = recipes.id_for(config)

        times = [call.time for call in calls] + [time for time, _ in expectations if time]
        duration = top.get("duration", max([*times, sum(top.get("steps", ()))]))
        scenario = Scenario(
            duration=duration,
            **{
                key: top[key]
                for key in ("rate", "steps", "role", "skip_loop", "smooth_fades")
                if key in top
            },
            assets=assets,
            asset_folders=tuple(top.get("asset_folders", ())),
            footsteps=tuple(top.get("footsteps", ())),
            recipes=recipes.by_id,
            clips=clips,
            skeletons=skeletons,
            sheets=sheets,
            graphs=graphs,
            layers=layers,
            models=self._models,
            parts=parts,
            bank=bank,
            invariants=invariants,
            game=top.get("game", {}),
            fuzz=top.get("fuzz", {}),
            calls=calls,
            expectations=tuple(
                Expectation(duration if time is None else time, **rest)
                for time, rest in expectations
            ),
            source=self._source,
        )
        return with_bundle(scenario, top["bundle"]) if "bundle" in top else scenario

    def _read(self, table: object, fields: Fields, where: KeyPath) -> Table:
        return read_table(table, fields, where, self._mistakes)

    def _read_entry(self, table: Table, fields: Fields, where: KeyPath) -> Table:
        """As `_read`, where a scenario's only model need not be named."""
        model = fields.get("model")
        if len(self._models) == 1 and model and model.required and model.rival not in table:
            table = {"model": next(iter(self._models))} | table
        return self._read(table, fields, where)

    def _named_tables(self, key: str, fields: Fields) -> dict[str, Table]:
        tables = self._top.get(key, {})
        return {name: self._read(table, fields, (key, name)) for name, table in tables.items()}

    def _listed(self, key: str) -> Iterator[tuple[Table, KeyPath]]:
        for index, table in enumerate(self._top.get(key, ())):
            if isinstance(table, dict):
                yield table, (key, index)
            else:
                self._mistakes.add((key, index), wrong("a table", table))

    def _markers(self, markers: list[object], config: KeyPath) -> Iterator[str | Table]:
        for index, marker in enumerate(markers):
            where = (*config, "markers", index)
            yield (marker if isinstance(marker, str) else self._read(marker, ADDED_MARKER, where))

    def _call(self, table: Table, where: KeyPath) -> Iterator[Call]:
        named = {key: table[key] for key in table.keys() & {"call"}}
        name = self._read(named, {"call": required(CALL_NAME)}, where).get("call")
        if name is None:
            return
        if name.startswith("game.") and "game" not in self._top:
            self._mistakes.add((*where, "call"), f'"{name}" needs a [game] table')
        fields = {**CALL_FIELDS, **CALLS[name].keys(table)}
        if "ik" in table and "label" in fields:
            fields["ik"] = f.refused("a call gives its handle as `name`")
        if "on" not in table:
            fields["time"] = required(f.TIME)
            fields["once"] = f.refused("goes with `on`, which this call lacks")
        values = self._read_entry(table, fields, where)
        on = self._read(values["on"], TRIGGER_FIELDS, (*where, "on")) if "on" in values else None
        arguments = {key: value for key, value in values.items() if key not in CALL_FIELDS}
        options = {key: values[key] for key in ("once", "after_event", "raises") if key in values}
        yield Call(values.get("time", 0), name, arguments, on, where=where, **options)

    def _expect(self, table: Table, where: KeyPath) -> Iterator[tuple[int | None, Table]]:
        """The time, if it has one, and the other fields of each expectation in the table."""
        checks = checks_in(table)
        if not checks:
            self._report_no_check(table, where)
            return
        values = self._read_entry(table, _expect_fields(table, checks), where)
        tolerance = values.get("tolerance", self._top.get("tolerance", DEFAULT_TOLERANCE))
        for name in checks:
            yield (
                values.get("time"),
                {
                    "name": name,
                    "expected": values.get(key_of(name)),
                    "subject": {key: values[key] for key in CHECKS[name].subject if key in values},
                    "tolerance": tolerance,
                    "where": (*where, key_of(name)),
                },
            )

    def _report_no_check(self, table: Table, where: KeyPath) -> None:
        known = {key for check in CHECKS.values() for key in check.subject} | EXPECT_FIELDS.keys()
        unknown = [key for key in table if key not in known]
        for key in unknown:
            advice = did_you_mean(key, [*_CHECK_KEYS, *sorted(known)])
            self._mistakes.add((*where, key), f"unknown key{advice}")
        if not unknown:
            self._mistakes.add(where, f"nothing is checked; add one of {', '.join(_CHECK_KEYS)}")

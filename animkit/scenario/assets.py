"""Loads the clips, graphs, skeletons and sheets that a scenario names."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from animkit._base.errors import ArgumentError, FormatError, UnknownNameError, did_you_mean
from animkit.assets.asset_number import asset_number
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.gait import mark_footsteps
from animkit.assets.graph import Graph
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.formats.files import path_in
from animkit.formats.folders import clips_in_folder, load_folder
from animkit.formats.ids import BUILTIN, load_asset_id, load_cached
from animkit.runtime.kit import Kit
from animkit.scenario.animators import AnimatorFiles, load_animator_files
from animkit.scenario.controls import NOTHING
from animkit.scenario.gaits import skeleton_for
from animkit.scenario.graphs import graph_description
from animkit.scenario.inline import build_clip, build_skeleton, with_attachments
from animkit.scenario.making import Files, Maker
from animkit.scenario.model import Recipe, Scenario, Table
from animkit.scenario.recipes import recipe_in
from animkit.scenario.source import Mistakes

_ROBLOX_FILE = re.compile(r"\.rbx[ml]x?\Z", re.IGNORECASE)

_Built = TypeVar("_Built")


@dataclass
class Assets:
    clips: dict[str, Clip] = field(default_factory=dict)  # by animation id
    graphs: dict[str, Graph] = field(default_factory=dict)  # likewise
    layers: dict[str, Table] = field(default_factory=dict)  # register_layer's keywords
    animators: AnimatorFiles = field(default_factory=AnimatorFiles)
    skeletons: dict[str, Skeleton] = field(default_factory=dict)  # by model name
    sheets: dict[str, SpriteSheet] = field(default_factory=dict)  # likewise
    maker: Maker | None = None  # of more retargeted and mirrored motions

    def add(self, id: str, motion: Clip | Graph | None) -> None:
        if isinstance(motion, Graph):
            self.graphs[id] = motion
        elif motion is not None:
            self.clips[id] = motion

    def register(self, kit: Kit, scenario: Scenario, mistakes: Mistakes) -> None:
        """Gives a kit and its world the clips, graphs and layers, and the scenario's bank."""
        kit.world.assets.update(self.clips)
        kit.world.assets.update(self.graphs)
        for name, layer in self.layers.items():
            with mistakes.at("layers", name):
                kit.register_layer(name, **layer)
        for name, config in scenario.bank.items():
            with mistakes.at("bank", name):
                kit.register(name, config)


def load_assets(scenario: Scenario, mistakes: Mistakes) -> Assets:
    """What could be loaded; the rest is added to the mistakes."""
    loader = _Loader(scenario, mistakes)
    loader.add_bodies()
    loader.add_clips()
    loader.add_footsteps()
    loader.add_graphs()
    loader.add_layers()
    loader.add_bank()
    return loader.assets


class _Loader:
    def __init__(self, scenario: Scenario, mistakes: Mistakes) -> None:
        self.assets = Assets(animators=load_animator_files(scenario, mistakes))
        self._scenario, self._mistakes = scenario, mistakes
        self._folder = scenario.source.folder
        self._files = Files(self._folder)
        self._maker = Maker(self._files, self.assets.skeletons, self._skeleton_if_any)
        self.assets.maker = self._maker
        self._made: dict[str, Clip | Graph | None] = {}  # by the id of a recipe
        self._marked: dict[Clip, Clip] = {}  # what stands in for each clip of ``footsteps``
        self._declared = {*scenario.assets, *scenario.clips}  # ids that name no file themselves
        self._skeletons = self._build("skeletons", scenario.skeletons, build_skeleton)
        self._sheets = self._build("sheets", scenario.sheets, SpriteSheet)

    def add_clips(self) -> None:
        scenario, assets = self._scenario, self.assets
        for folder in scenario.asset_folders:
            with self._mistakes.at("asset_folders"):
                mapped = load_folder(path_in(self._folder, folder))
                assets.clips |= {id: mapped[id] for id in mapped if id not in scenario.assets}
                self._declared.update(mapped)
        for asset_id, table in scenario.clips.items():
            with self._mistakes.at("clips", asset_id):
                assets.clips[asset_id] = build_clip(asset_id, table)
        for asset_id, reference in scenario.assets.items():
            if reference != NOTHING and reference not in scenario.recipes:
                with self._mistakes.at("assets", asset_id):
                    assets.add(asset_id, self._motion(reference))
        for asset_id, reference in scenario.assets.items():
            if reference in scenario.recipes:
                with self._mistakes.at("assets", asset_id):
                    assets.add(asset_id, self._motion(reference))

    def add_footsteps(self) -> None:
        assets = self.assets
        for index, asset_id in enumerate(self._scenario.footsteps):
            with self._mistakes.at("footsteps", index):
                clip = self._clip(asset_id)
                self._marked[clip] = marked = mark_footsteps(clip, self._body_for(clip))
                self._maker.stands_in(marked, clip)
        assets.clips = self._with_footsteps(assets.clips)

    def _body_for(self, clip: Clip) -> Skeleton:
        """A clip that is yet to be retargeted fits only its own skeleton."""
        own = self._maker.skeleton_of(clip)
        return skeleton_for(clip, [*self.assets.skeletons.values(), *([own] if own else [])])

    def _with_footsteps(self, clips: dict[str, Clip]) -> dict[str, Clip]:
        return {name: self._marked.get(clip, clip) for name, clip in clips.items()}

    def add_graphs(self) -> None:
        for name, table in self._scenario.graphs.items():
            with self._mistakes.at("graphs", name, "clips"):
                recipe = recipe_in(table, name)
                found = self._with_footsteps(self._clips(table.get("clips", BUILTIN), recipe.load))
                clips = {slot: self._maker.clip(clip, recipe) for slot, clip in found.items()}
                with self._mistakes.at("graphs", name):
                    description = graph_description(table, clips, self.assets.skeletons.values())
                    self.assets.graphs[name] = Graph(clips, **description)

    def add_layers(self) -> None:
        for name, table in self._scenario.layers.items():
            with self._mistakes.at("layers", name, "reference"):
                clip = {"reference": self._clip(table["reference"])} if "reference" in table else {}
                self.assets.layers[name] = table | clip

    def add_bank(self) -> None:
        """And what the calls load outside it."""
        scenario = self._scenario
        played = [(config["id"], ("bank", name)) for name, config in scenario.bank.items()]
        loads = (call for call in scenario.calls if call.name == "model.load_animation")
        declared = {asset_number(id) or id for id in (*self._declared, *scenario.graphs)}
        for asset_id, where in [*played, *((call.arguments["id"], call.where) for call in loads)]:
            if (asset_number(asset_id) or asset_id) not in declared:
                with self._mistakes.at(*where, "id"):
                    self.assets.add(asset_id, self._motion(asset_id))
        self.assets.clips = self._with_footsteps(self.assets.clips)

    def add_bodies(self) -> None:
        for name, options in self._scenario.models.items():
            entity = self.assets.animators.entities.get(name)
            if entity and entity.skeleton and "skeleton" not in options:
                self.assets.skeletons[name] = entity.skeleton
            if entity and entity.sheet:
                self.assets.sheets[name] = entity.sheet
            with self._mistakes.at("models", name, "skeleton"):
                default = NOTHING if "sheet" in options or entity else BUILTIN
                if skeleton := self._skeleton(
                    options.get("skeleton", default), options.get("load", {})
                ):
                    self.assets.skeletons[name] = skeleton
            with self._mistakes.at("models", name, "attachments"):
                if (own := self.assets.skeletons.get(name)) and "attachments" in options:
                    self.assets.skeletons[name] = with_attachments(own, options["attachments"])
                elif options.get("attachments") and options.get("skeleton", default) == NOTHING:
                    raise ArgumentError("attachments need a skeleton")
            with self._mistakes.at("models", name, "sheet"):
                if "sheet" in options and (sheet := self._sheet(options["sheet"])):
                    self.assets.sheets[name] = sheet

    def _build(
        self, key: str, tables: dict[str, Table], kind: Callable[..., _Built]
    ) -> dict[str, _Built | None]:
        """Those that are written out, with None for a mistake."""
        built: dict[str, _Built | None] = dict.fromkeys(tables)
        for name, table in tables.items():
            with self._mistakes.at(key, name):
                built[name] = kind(**table)
        return built

    def _motion(self, reference: str, options: Table | None = None) -> Clip | Graph | None:
        """None for one of a sheet that is itself a mistake."""
        if recipe := self._scenario.recipes.get(reference):
            if reference not in self._made:
                self._made[reference] = self._follow(recipe)
            return self._made[reference]
        for name, sheet in self._sheets.items():
            if reference.startswith(f"{name}#"):
                return None if sheet is None else sheet.clips[reference[len(name) + 1 :]]
        motion = load_asset_id(reference, self._folder, self._files.cache(options or {}))
        if motion is None:
            others = {*self._scenario.assets, *self._scenario.graphs} - {reference}
            raise UnknownNameError(
                f'"{reference}" resolves to nothing: write "FILE#CLIP" or "{BUILTIN}#CLIP", '
                f"or map it to one under [assets]{did_you_mean(reference, others)}"
            )
        return motion

    def _follow(self, recipe: Recipe) -> Clip | Graph | None:
        id, assets = recipe.source, self.assets
        motion: Clip | Graph | None
        if recipe.load:
            motion = self._from_file(id, recipe.load)
        elif self._scenario.assets.get(id) == NOTHING:
            motion = None
        elif id in self._scenario.graphs and id not in assets.graphs:
            raise UnknownNameError(f'the graph "{id}" has a mistake, or stands where a clip must')
        elif id in self._declared or id in assets.graphs:
            motion = assets.graphs.get(id) or self._clip(id)
        else:
            motion = self._motion(id)
        made = motion and self._maker.motion(motion, recipe)
        return self._marked_if_asked(id, made) if isinstance(made, Clip) else made

    def _marked_if_asked(self, asset_id: str, clip: Clip) -> Clip:
        """For a clip that is made from that id, and so is not the one that was marked."""
        if asset_id not in self._scenario.footsteps:
            return clip
        marked = mark_footsteps(clip, self._body_for(clip))
        self._maker.stands_in(marked, clip)
        return marked

    def _from_file(self, asset_id: str, options: Table) -> Clip | Graph | None:
        reference = self._scenario.assets.get(asset_id, asset_id)
        if "#" not in reference or reference in self._scenario.recipes:
            raise ArgumentError(f'load goes with an id such as "FILE#CLIP", and not "{asset_id}"')
        return self._motion(reference, options)

    def _clip(self, asset_id: str, options: Table | None = None) -> Clip:
        is_declared = asset_id in self._declared
        if options and asset_id not in self._scenario.recipes:
            clip = self._from_file(asset_id, options)
            clip = self._marked_if_asked(asset_id, clip) if isinstance(clip, Clip) else clip
        else:
            clip = self.assets.clips.get(asset_id) if is_declared else self._motion(asset_id)
        if isinstance(clip, Graph) or (clip is None and asset_id in self.assets.graphs):
            raise UnknownNameError(f'"{asset_id}" is a graph, not a clip')
        if clip is None:
            raise UnknownNameError(f'"{asset_id}" resolves to nothing')
        return clip

    def _clips(self, source: str | dict[str, str], options: Table) -> dict[str, Clip]:
        """Those of a table of ids, a sheet, a file or a folder."""
        if isinstance(source, dict):
            return {name: self._clip(asset_id, options) for name, asset_id in source.items()}
        if sheet := self._sheets.get(source):
            return dict(sheet.clips)
        folder = path_in(self._folder, source)
        if source == BUILTIN or not os.path.isdir(folder):  # noqa: PTH112
            clips = self._bundle(source, options).clips
            return {n: self._clip(f"{source}#{n}", options) for n in clips} if options else clips
        return clips_in_folder(folder, self._files.cache(options))

    def _skeleton_if_any(self, source: str, options: Table) -> Skeleton | None:
        if source in self._skeletons or source == BUILTIN:
            return self._skeleton(source, {})
        return self._skeleton(source, options) if "." in source else None

    def _skeleton(self, source: str, options: Table) -> Skeleton | None:
        if source in self._skeletons or source == NOTHING:
            if options:
                raise ArgumentError("load goes with a skeleton that comes from a file")
            return self._skeletons.get(source)
        file, _, rig = source.rpartition("#")
        if _ROBLOX_FILE.search(file):
            options = options | {"rig": rig}
        else:
            file = source
        skeleton = self._bundle(file, options).skeleton
        if skeleton is None:
            raise FormatError(f"{source} has no skeleton")
        self._files.remember(skeleton, options)
        return skeleton

    def _sheet(self, source: str) -> SpriteSheet | None:
        if source in self._sheets:
            return self._sheets[source]
        if not Path(source).suffix:
            raise UnknownNameError(f'unknown sheet "{source}"{did_you_mean(source, self._sheets)}')
        sheet = self._bundle(source, {}).sheet
        if sheet is None:
            raise FormatError(f"{source} has no sprite sheet")
        return sheet

    def _bundle(self, file: str, options: Table) -> Bundle:
        return load_cached(file, self._folder, self._files.cache(options))

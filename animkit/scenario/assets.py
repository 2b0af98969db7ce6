"""Loads the clips, graphs, skeletons and sheets that a scenario names."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from animkit.bundle import Bundle
from animkit.clip import Clip
from animkit.errors import AnimKitError, FormatError, UnknownNameError, did_you_mean
from animkit.formats.files import path_in
from animkit.formats.folders import clips_in_folder, load_folder
from animkit.formats.ids import BUILTIN, load_asset_id, load_cached
from animkit.formats.loader import load
from animkit.graph import Graph
from animkit.scenario.animators import AnimatorFiles, load_animator_files
from animkit.scenario.controls import NOTHING
from animkit.scenario.graphs import build_graph
from animkit.scenario.inline import build_clip
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes
from animkit.skeleton import Skeleton
from animkit.sprites.sheet import SpriteSheet

_ROBLOX_FILE = re.compile(r"\.rbx[ml]x?\Z", re.IGNORECASE)

Sheets = dict[str, SpriteSheet | None]  # those written out, with None for a mistake


@dataclass
class Assets:
    clips: dict[str, Clip] = field(default_factory=dict)  # by animation id
    graphs: dict[str, Graph] = field(default_factory=dict)  # likewise
    layers: dict[str, dict[str, Any]] = field(default_factory=dict)  # register_layer's keywords
    animators: AnimatorFiles = field(default_factory=AnimatorFiles)
    skeletons: dict[str, Skeleton] = field(default_factory=dict)  # by model name
    sheets: dict[str, SpriteSheet] = field(default_factory=dict)  # likewise

    def add(self, id: str, motion: Clip | Graph | None) -> None:
        if isinstance(motion, Graph):
            self.graphs[id] = motion
        elif motion is not None:
            self.clips[id] = motion


def load_assets(scenario: Scenario, mistakes: Mistakes) -> Assets:
    """What could be loaded; the rest is added to the mistakes."""
    assets = Assets(animators=load_animator_files(scenario, mistakes))
    cache: dict[Path, Bundle] = {}

    mapped: dict[str, Clip] = {}
    for folder in scenario.asset_folders:
        try:
            mapped |= load_folder(path_in(scenario.source.folder, folder))
        except AnimKitError as error:
            mistakes.add(("asset_folders",), error)
    assets.clips = {id: clip for id, clip in mapped.items() if id not in scenario.assets}

    written: dict[str, Skeleton | None] = dict.fromkeys(scenario.skeletons)
    for name, table in scenario.skeletons.items():
        try:
            written[name] = Skeleton(**table)
        except AnimKitError as error:
            mistakes.add(("skeletons", name), error)
    sheets: dict[str, SpriteSheet | None] = dict.fromkeys(scenario.sheets)
    for name, table in scenario.sheets.items():
        try:
            sheets[name] = SpriteSheet(**table)
        except AnimKitError as error:
            mistakes.add(("sheets", name), error)
    for asset_id, table in scenario.clips.items():
        try:
            assets.clips[asset_id] = build_clip(asset_id, table)
        except AnimKitError as error:
            mistakes.add(("clips", asset_id), error)
    for asset_id, reference in scenario.assets.items():
        try:
            if reference != NOTHING:
                assets.add(asset_id, _motion(reference, scenario, sheets, cache))
        except AnimKitError as error:
            mistakes.add(("assets", asset_id), error)
    declared = {*scenario.assets, *scenario.clips, *mapped}

    def clip_of(asset_id: str) -> Clip:
        known = asset_id in declared
        clip = assets.clips.get(asset_id) if known else _motion(asset_id, scenario, sheets, cache)
        if isinstance(clip, Graph) or (clip is None and asset_id in assets.graphs):
            raise UnknownNameError(f'"{asset_id}" is a graph, not a clip')
        if clip is None:
            raise UnknownNameError(f'"{asset_id}" resolves to nothing')
        return clip

    for name, table in scenario.graphs.items():
        where: tuple[str, ...] = ("graphs", name, "clips")
        try:
            source = table.get("clips", BUILTIN)
            if isinstance(source, dict):
                clips = {key: clip_of(asset_id) for key, asset_id in source.items()}
            else:
                clips = _clips_in(source, scenario, sheets, cache)
            where = ("graphs", name)
            assets.graphs[name] = build_graph(table, clips)
        except AnimKitError as error:
            mistakes.add(where, error)
    for name, table in scenario.layers.items():
        try:
            reference_clip = {key: clip_of(table[key]) for key in table.keys() & {"reference"}}
            assets.layers[name] = table | reference_clip
        except AnimKitError as error:
            mistakes.add(("layers", name, "reference"), error)
    declared |= scenario.graphs.keys()
    for name, config in scenario.bank.items():
        try:
            asset_id = config["id"]
            if asset_id not in declared:
                assets.add(asset_id, _motion(asset_id, scenario, sheets, cache))
        except AnimKitError as error:
            mistakes.add(("bank", name, "id"), error)
    for name, options in scenario.models.items():
        try:
            source = options.get("skeleton", NOTHING if "sheet" in options else BUILTIN)
            if source not in written and source != NOTHING:
                assets.skeletons[name] = _skeleton(source, scenario, cache)
            elif skeleton := written.get(source):
                assets.skeletons[name] = skeleton
        except AnimKitError as error:
            mistakes.add(("models", name, "skeleton"), error)
        try:
            if "sheet" in options and (sheet := _sheet(options["sheet"], scenario, sheets, cache)):
                assets.sheets[name] = sheet
        except AnimKitError as error:
            mistakes.add(("models", name, "sheet"), error)
    return assets


def _clips_in(
    source: str, scenario: Scenario, sheets: Sheets, cache: dict[Path, Bundle]
) -> dict[str, Clip]:
    """Those of a sheet, a file or a folder."""
    if sheet := sheets.get(source):
        return dict(sheet.clips)
    folder = path_in(scenario.source.folder, source)
    if source == BUILTIN or not os.path.isdir(folder):  # noqa: PTH112
        return load_cached(source, scenario.source.folder, cache).clips
    return clips_in_folder(folder, cache)


def _sheet(
    source: str, scenario: Scenario, sheets: Sheets, cache: dict[Path, Bundle]
) -> SpriteSheet | None:
    if source in sheets:
        return sheets[source]
    if not Path(source).suffix:
        raise UnknownNameError(f'unknown sheet "{source}"{did_you_mean(source, sheets)}')
    sheet = load_cached(source, scenario.source.folder, cache).sheet
    if sheet is None:
        raise FormatError(f"{source} has no sprite sheet")
    return sheet


def _motion(
    reference: str, scenario: Scenario, sheets: Sheets, cache: dict[Path, Bundle]
) -> Clip | Graph | None:
    """None for one of a sheet that is itself a mistake."""
    for name, sheet in sheets.items():
        if reference.startswith(f"{name}#"):
            return None if sheet is None else sheet.clips[reference[len(name) + 1 :]]
    clip = load_asset_id(reference, scenario.source.folder, cache)
    if clip is None:
        others = {*scenario.assets, *scenario.graphs} - {reference}
        raise UnknownNameError(
            f'"{reference}" resolves to nothing: write "FILE#CLIP" or "{BUILTIN}#CLIP", or map it '
            f"to one under [assets]{did_you_mean(reference, others)}"
        )
    return clip


def _skeleton(file: str, scenario: Scenario, cache: dict[Path, Bundle]) -> Skeleton:
    folder = scenario.source.folder
    place, _, rig = file.rpartition("#")
    if _ROBLOX_FILE.search(place):
        skeleton = load(path_in(folder, place), rig=rig).skeleton
    else:
        skeleton = load_cached(file, folder, cache).skeleton
    if skeleton is None:
        raise FormatError(f"{file} has no skeleton")
    return skeleton

"""Loads the clips and skeletons that a scenario names."""

from dataclasses import dataclass, field
from pathlib import Path

from animkit.bundle import Bundle
from animkit.clip import Clip
from animkit.errors import AnimKitError, FormatError, UnknownNameError, did_you_mean
from animkit.formats.ids import BUILTIN, load_asset_id, load_cached
from animkit.scenario.controls import NOTHING
from animkit.scenario.inline import build_clip
from animkit.scenario.model import Scenario
from animkit.scenario.source import Mistakes
from animkit.skeleton import Skeleton


@dataclass
class Assets:
    clips: dict[str, Clip] = field(default_factory=dict)  # by animation id
    skeletons: dict[str, Skeleton] = field(default_factory=dict)  # by model name


def load_assets(scenario: Scenario, mistakes: Mistakes) -> Assets:
    """What could be loaded; the rest is added to the mistakes."""
    assets = Assets()
    cache: dict[Path, Bundle] = {}

    written: dict[str, Skeleton | None] = dict.fromkeys(scenario.skeletons)
    for name, table in scenario.skeletons.items():
        try:
            written[name] = Skeleton(**table)
        except AnimKitError as error:
            mistakes.add(("skeletons", name), error)
    for asset_id, table in scenario.clips.items():
        try:
            assets.clips[asset_id] = build_clip(asset_id, table)
        except AnimKitError as error:
            mistakes.add(("clips", asset_id), error)
    for asset_id, reference in scenario.assets.items():
        try:
            if reference != NOTHING:
                assets.clips[asset_id] = _clip(reference, scenario, cache)
        except AnimKitError as error:
            mistakes.add(("assets", asset_id), error)
    for name, config in scenario.bank.items():
        try:
            if config["id"] not in scenario.assets and config["id"] not in scenario.clips:
                assets.clips[config["id"]] = _clip(config["id"], scenario, cache)
        except AnimKitError as error:
            mistakes.add(("bank", name, "id"), error)
    for name, options in scenario.models.items():
        try:
            source = options.get("skeleton", BUILTIN)
            if source not in written and source != NOTHING:
                assets.skeletons[name] = _skeleton(source, scenario, cache)
            elif skeleton := written.get(source):
                assets.skeletons[name] = skeleton
        except AnimKitError as error:
            mistakes.add(("models", name, "skeleton"), error)
    return assets


def _clip(reference: str, scenario: Scenario, cache: dict[Path, Bundle]) -> Clip:
    clip = load_asset_id(reference, scenario.source.folder, cache)
    if clip is None:
        raise UnknownNameError(
            f'"{reference}" resolves to nothing: write "FILE#CLIP" or "{BUILTIN}#CLIP", or map it '
            f"to one under [assets]{did_you_mean(reference, scenario.assets.keys() - {reference})}"
        )
    return clip


def _skeleton(file: str, scenario: Scenario, cache: dict[Path, Bundle]) -> Skeleton:
    skeleton = load_cached(file, scenario.source.folder, cache).skeleton
    if skeleton is None:
        raise FormatError(f"{file} has no skeleton")
    return skeleton

"""Clips, skeletons and sheets that are written out in a scenario, or named by their files."""

import dataclasses
import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from animkit._base.native import flicks
from animkit.assets.attachment import Attachment
from animkit.assets.clip import Clip, Keys, Marker
from animkit.assets.mannequin import builtin
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet, sheet_arguments
from animkit.formats.files import relative_path
from animkit.formats.ids import BUILTIN
from animkit.formats.origins import LOAD_OPTIONS, ORIGINS, SOURCES
from animkit.scenario import fields as f
from animkit.scenario.fields import required
from animkit.scenario.toml_text import short_seconds

_LIST = f.of_type(list, "a list")  # Keys and Skeleton check what is in it
_TANGENTS = ("in_tangents", "out_tangents")
_REST_POSE = ("translations", "rotations", "scales", "offsets")
_KEYS = {
    "times": required(_LIST),
    "values": required(_LIST),
    "interpolation": f.ANYTHING,
    "kind": f.NAME,
    **dict.fromkeys(_TANGENTS, _LIST),
}

MARKER_FIELDS = {"name": required(f.NAME), "time": required(f.SECONDS), "value": f.TEXT}
ADDED_MARKER = MARKER_FIELDS | {"until": f.SECONDS}
CLIP_FIELDS = {
    "length": f.SECONDS,
    "looped": f.FLAG,
    "priority": f.PRIORITY,
    "nlerp": f.FLAG,
    "from_rest": f.FLAG,
    "pingpong": f.FLAG,
    "markers": f.each(f.table_with(MARKER_FIELDS), "a list of markers"),
    "keyframe_names": f.each(f.table_with(MARKER_FIELDS), "a list of names and times"),
    "channels": f.table_of(f.table_of(f.table_with(_KEYS))),
}
ATTACHMENTS = f.table_of(
    f.table_with({"joint": required(f.NAME), "position": f.VECTOR, "rotation": f.QUATERNION})
)
SKELETON_FIELDS = {
    "names": required(_LIST),
    "parents": required(_LIST),
    **dict.fromkeys(_REST_POSE, _LIST),
    "morph_weights": f.table_of(f.NUMBERS),
    "properties": f.table_of(f.table_of(f.ANYTHING)),  # Skeleton checks the values
    "attachments": ATTACHMENTS,
    "roles": f.table_of(f.NAME),
}
# SpriteSheet checks their values.
SHEET_FIELDS = dict.fromkeys(inspect.signature(SpriteSheet).parameters, f.ANYTHING)


def build_clip(name: str, table: Mapping[str, Any]) -> Clip:
    options = dict(table)
    for key in ("markers", "keyframe_names"):
        options[key] = [Marker(**marker) for marker in table.get(key, ())]
    channels = {
        target: {prop: Keys(**keys) for prop, keys in properties.items()}
        for target, properties in options.pop("channels", {}).items()
    }
    return Clip(name, channels, **options)


def build_skeleton(**table: Any) -> Skeleton:
    attachments = table.pop("attachments", {})
    return with_attachments(Skeleton(**table), attachments)


def with_attachments(skeleton: Skeleton, tables: Mapping[str, Any]) -> Skeleton:
    added = {name: Attachment(**table) for name, table in tables.items()}
    return skeleton.replace(attachments={**skeleton.attachments, **added}) if added else skeleton


def reference(asset: Clip | Skeleton | SpriteSheet, folder: Path) -> str | None:
    """How a scenario in that folder names it, or None if it comes from no file."""
    mannequin = builtin()
    if asset is mannequin.skeleton:
        return BUILTIN
    if isinstance(asset, Clip) and mannequin.clips.get(asset.name) is asset:
        return f"{BUILTIN}#{asset.name}"
    if asset not in ORIGINS:
        return None
    path, name = ORIGINS[asset]
    file = _relative(path, folder)
    return f"{file}#{name}" if isinstance(asset, Clip) else file


def _relative(path: Path, folder: Path) -> str:
    return relative_path(path.resolve(), folder.resolve())


def _file_keys(skeleton: Skeleton, folder: Path) -> dict[str, Any] | None:
    if skeleton not in LOAD_OPTIONS or skeleton not in SOURCES:
        file = reference(skeleton, folder)
        return {"skeleton": file} if file else None
    options = dict(LOAD_OPTIONS[skeleton])
    if "root" in options:
        options["root"] = _relative(options["root"], folder)
    return {"skeleton": _relative(SOURCES[skeleton].path, folder), "load": options}


def skeleton_keys(skeleton: Skeleton, folder: Path) -> dict[str, Any] | None:
    """The keys by which a model takes it from a file, or None if no file gives it."""
    original = skeleton._original
    own, attachments = original.attachments, skeleton.attachments
    only_adds = (
        own.keys() <= attachments.keys() and original.morph_weights == skeleton.morph_weights
    )
    if (
        not only_adds
        or original.roles != skeleton.roles
        or original.properties != skeleton.properties
        or not (keys := _file_keys(original, folder))
    ):
        return None
    added = {
        name: dataclasses.asdict(at) for name, at in attachments.items() if own.get(name) != at
    }
    return keys | ({"attachments": added} if added else {})


def marker_table(marker: Marker) -> dict[str, Any]:
    table = {"name": marker.name, "time": _time(marker.time)}
    if marker.until is not None:
        table["until"] = _time(marker.until)
    return table | {"value": marker.value} if marker.value else table


def clip_table(clip: Clip) -> dict[str, Any]:
    """All but its channels."""
    options = {
        "looped": clip.looped,
        "priority": clip.priority.name.title(),
        "nlerp": clip.nlerp,
        "from_rest": clip.from_rest,
        "pingpong": clip.pingpong,
        "markers": [marker_table(marker) for marker in clip.markers],
        "keyframe_names": [marker_table(name) for name in clip.keyframe_names],
    }
    return {"length": _time(clip.length)} | {key: given for key, given in options.items() if given}


def keys_table(keys: Keys) -> dict[str, Any]:
    table: dict[str, Any] = {"times": [*map(_time, keys.times)], "values": _floats(keys.values)}
    if keys.interpolation != "linear":
        table["interpolation"] = keys.interpolation
    if keys.kind != "numbers":
        table["kind"] = keys.kind
    tangents = {name: getattr(keys, name) for name in _TANGENTS}
    return table | {name: _floats(given) for name, given in tangents.items() if given is not None}


def skeleton_table(skeleton: Skeleton) -> dict[str, Any]:
    parts = {name: getattr(skeleton, name) for name in _REST_POSE}
    rest = {name: _floats(part) for name, part in parts.items() if part is not None}
    if skeleton.morph_weights:
        rest["morph_weights"] = dict(skeleton.morph_weights)
    if skeleton.properties:
        rest["properties"] = {joint: dict(by) for joint, by in skeleton.properties.items()}
    if skeleton.roles:
        rest["roles"] = dict(skeleton.roles)
    if attachments := skeleton.attachments:
        rest["attachments"] = {name: dataclasses.asdict(at) for name, at in attachments.items()}
    return {"names": skeleton.names, "parents": skeleton.parents.tolist(), **rest}


def sheet_table(sheet: SpriteSheet) -> dict[str, Any]:
    """Without its clips: those that the bank uses are written as any others are."""
    return {key: given for key, given in sheet_arguments(sheet._c).items() if given is not None}


def _time(time: float) -> float:
    return short_seconds(flicks(time, "a time"))


def _floats(array: Any) -> Any:
    """With the fewest digits that give the same 32 bits."""
    short = array.astype(str).astype(np.float64)
    return np.where(short.astype(np.float32) == array, short, array).tolist()

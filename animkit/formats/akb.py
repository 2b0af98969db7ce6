"""The baked format. C reads and writes it; this turns its assets into Python's and back."""

from typing import Any

from animkit._base.errors import ArgumentError, UnknownNameError
from animkit._base.log import logger
from animkit._base.native import decode, ffi, lib
from animkit.assets.baking import baked
from animkit.assets.bank.config import read_def
from animkit.assets.bank.layer import layer_keywords
from animkit.assets.bank.option_kinds import Memory
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.from_c import clip_from_c, skeleton_from_c
from animkit.assets.graph import Graph
from animkit.assets.graph.from_c import graph_from_c
from animkit.assets.native_bundle import bundle_def
from animkit.assets.sprites.clips import is_sprite_clip
from animkit.assets.sprites.sheet import SpriteSheet, sheet_arguments
from animkit.formats.files import InputFile
from animkit.formats.options import LoadOptions


def is_akb(head: bytes) -> bool:
    return head.startswith(b"\x89AKB")


def to_bytes(bundle: Bundle) -> bytes:
    memory = Memory()
    contents = baked(bundle_def(bundle, memory))
    for name, clip in bundle.clips.items():
        if muted := [f'"{p}" of "{target}"' for target, props in clip.muted.items() for p in props]:
            more = f" and {len(muted) - 1} more" * (len(muted) > 1)
            logger.warning('"%s" is baked without its muted channels: %s%s', name, muted[0], more)
    return contents


def read(file: InputFile, _options: LoadOptions) -> Bundle:
    limit = lib.AK_MAX_BAKED_BYTES
    if file.size > limit:
        raise file.error(f"byte {limit}: the file has {file.size} bytes; the limit is {limit}")
    try:
        with _load(file) as loaded:
            skeleton, sheet = lib.ak_bundle_skeleton(loaded), lib.ak_bundle_sheet(loaded)
            clips = {
                decode(lib.ak_bundle_clip_name(loaded, i)): clip_from_c(
                    lib.ak_bundle_clip(loaded, i)
                )
                for i in range(lib.ak_bundle_clip_count(loaded))
            }
            clip_names = {lib.ak_bundle_clip(loaded, i): name for i, name in enumerate(clips)}
            count = lib.ak_bundle_animation_count(loaded)
            animations = (lib.ak_bundle_animation(loaded, i) for i in range(count))
            return Bundle(
                skeleton_from_c(skeleton) if skeleton else None,
                clips,
                _sheet(sheet, clips) if sheet else None,
                _graphs(file, loaded, clips, clip_names),
                bank={decode(each.name): read_def(each) for each in animations},
                layers=_layers(file, loaded, {c: clips[name] for c, name in clip_names.items()}),
                smooth_fades=lib.ak_bundle_smooth_fades(loaded),
            )
    except MemoryError:
        raise file.error(f"byte 0: there is not enough memory for {file.size} bytes") from None


def _graphs(
    file: InputFile, loaded: Any, clips: dict[str, Clip], clip_names: dict[Any, str]
) -> dict[str, Graph]:
    graphs = {}
    for index in range(lib.ak_bundle_graph_count(loaded)):
        name = decode(lib.ak_bundle_graph_name(loaded, index))
        try:
            graphs[name] = graph_from_c(lib.ak_bundle_graph(loaded, index), clips, clip_names)
        except (ArgumentError, UnknownNameError) as error:
            raise file.error(f'graphs["{name:.100}"]: {error}') from None
    return graphs


def _layers(file: InputFile, loaded: Any, clips: dict[Any, Clip]) -> dict[str, dict[str, Any]]:
    layers = {}
    for index in range(lib.ak_bundle_layer_count(loaded)):
        layer = lib.ak_bundle_layer(loaded, index)
        name = decode(layer.name)
        try:
            layers[name] = layer_keywords(layer, clips.get(layer.reference))
        except ArgumentError as error:
            raise file.error(f'layers["{name:.100}"]: {error}') from None
    return layers


def _sheet(sheet: Any, clips: dict[str, Clip]) -> SpriteSheet:
    own = {name: clip for name, clip in clips.items() if is_sprite_clip(clip)}
    return SpriteSheet(**sheet_arguments(sheet), clips=own)


def _load(file: InputFile) -> Any:
    error = ffi.new("ak_error *")
    loaded = lib.ak_bundle_load(file.read(0, file.size), file.size, ffi.NULL, error)
    if not loaded:
        raise file.error(decode(error.message))
    return ffi.gc(loaded, lib.ak_bundle_release)

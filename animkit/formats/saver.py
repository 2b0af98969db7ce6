"""Chooses a format by a path's extension, and writes the file."""

import os
from collections.abc import Callable
from pathlib import Path

from animkit._base.errors import ArgumentError
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.formats import akb, anim, animsm
from animkit.formats.bvh import writer as bvh_writer
from animkit.formats.exporting import warn_of_lost_bank
from animkit.formats.files import InputFile, StrPath, stem_of, write_file
from animkit.formats.gltf import writer as gltf_writer
from animkit.formats.origins import source_of

_WRITERS: dict[str, Callable[[Bundle], bytes]] = {
    ".akb": akb.to_bytes,
    ".anim": anim.to_bytes,
    ".animsm": animsm.to_bytes,
    ".glb": gltf_writer.to_glb,
    ".gltf": gltf_writer.to_gltf,
    ".bvh": bvh_writer.to_bytes,
}


def save(path: StrPath, bundle_or_clip: Bundle | Clip | Graph) -> None:
    """Writes a file in the format that its extension names, whole or not at all."""
    to_bytes = writer_for(path)
    if isinstance(bundle_or_clip, Clip):
        bundle = Bundle(None, [bundle_or_clip])
    elif isinstance(bundle_or_clip, Graph):
        bundle = Bundle(None, bundle_or_clip.clips, graphs={stem_of(Path(path)): bundle_or_clip})
    elif isinstance(bundle_or_clip, Bundle):  # its fields may have been set to anything since
        bundle = bundle_or_clip.replace()
    else:
        raise ArgumentError(
            f"save takes a Bundle or a Clip, or a Graph, got {bundle_or_clip!r:.100}"
        )
    source = None if bundle.skeleton is None else source_of(bundle.skeleton)
    if source is not None and os.path.realpath(source.path) == os.path.realpath(path):
        check_rewritable(path)
    write_file(path, to_bytes(bundle))
    if to_bytes is not akb.to_bytes:
        warn_of_lost_bank(bundle, path)


def check_rewritable(path: StrPath) -> None:
    """Refuses to save what was loaded over another program's glTF, which holds more than that."""
    if Path(path).suffix.lower() in (".glb", ".gltf") and Path(path).is_file():
        with InputFile(path) as file:
            if not gltf_writer.is_own(file.head()):
                raise ArgumentError(
                    f"{path}: saving over the file that was loaded would lose its meshes and "
                    "materials; give another name"
                )


def writer_for(path: StrPath) -> Callable[[Bundle], bytes]:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise ArgumentError(f"path must be the name of a file, got {path!r:.80}")
    writer = _WRITERS.get(Path(path).suffix.lower())
    if writer is None:
        *others, last = _WRITERS
        raise ArgumentError(f"{path}: the extension must be {', '.join(others)} or {last}")
    return writer

"""Recognises a file by its content and hands it to the reader of its format."""

from collections.abc import Callable
from dataclasses import dataclass

from animkit._native import flag
from animkit.bundle import Bundle
from animkit.formats import bvh, gltf
from animkit.formats.files import InputFile, StrPath
from animkit.formats.options import BvhPositions, LoadOptions
from animkit.formats.origins import remember

_HEAD_BYTES = 4096


@dataclass(frozen=True)
class _Format:
    name: str
    recognises: Callable[[bytes], bool]
    read: Callable[[InputFile, LoadOptions], Bundle]


_FORMATS = (
    _Format("GLB", gltf.is_glb, gltf.read_glb),
    _Format("glTF", gltf.is_json, gltf.read_json),
    _Format("BVH", bvh.is_bvh, bvh.read),
)


def load(
    path: StrPath,
    *,
    all_nodes: bool = False,
    bvh_positions: BvhPositions | None = None,
) -> Bundle:
    """The skeleton and the clips of a file, whatever its extension.

    The skeleton holds the skin joints, the animated nodes and their ancestors, or every node with
    ``all_nodes``. A file that cannot be read raises FormatError.

    ``bvh_positions`` says whether a BVH file's position channels "add" to OFFSET or "replace" it.
    Without it, the numbers decide.
    """
    options = LoadOptions(
        all_nodes=flag(all_nodes, "all_nodes"),
        bvh_positions=bvh_positions,
    )
    with InputFile(path) as file:
        head = file.read(0, min(file.size, _HEAD_BYTES))
        for candidate in _FORMATS:
            if candidate.recognises(head):
                bundle = candidate.read(file, options)
                if options == LoadOptions():  # an id loads its file with the defaults
                    remember(bundle, file.path.resolve())
                return bundle
        raise file.error(f"byte 0: {_why_unrecognised(head)}")


def _why_unrecognised(head: bytes) -> str:
    if not head:
        return "the file is empty"
    if head.startswith(b"version ") and b"\noid sha256:" in head:
        return 'this is a Git LFS pointer; run "git lfs pull" to get the file itself'
    names = ", ".join(known.name for known in _FORMATS)
    return f"not a format that animkit reads ({names}); it starts with {head[:16]!r}"

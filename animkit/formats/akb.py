"""The baked format. C reads and writes it; this turns its assets into Python's and back."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from animkit._native import SECOND, check, decode, encode, ffi, lib, new_def
from animkit.bundle import Bundle
from animkit.clip import Clip, Keys, Marker
from animkit.easing import easing_name
from animkit.formats.files import InputFile
from animkit.formats.options import LoadOptions
from animkit.skeleton import Skeleton


def is_akb(head: bytes) -> bool:
    return head.startswith(b"\x89AKB")


def to_bytes(bundle: Bundle) -> bytes:
    names = [ffi.new("char[]", encode(name, "a clip's name")) for name in bundle.clips]
    definition = new_def("ak_bundle_def")
    definition.skeleton = ffi.NULL if bundle.skeleton is None else bundle.skeleton._c
    definition.clips = _clips = ffi.new("ak_clip *[]", [c._c for c in bundle.clips.values()])
    definition.clip_names = _names = ffi.new("char *[]", names)
    definition.clip_count = len(names)
    error = ffi.new("ak_error *")
    with ffi.gc(lib.ak_bundle_create(definition, error), lib.ak_bundle_release) as created:
        check(error.status, error)
        size = lib.ak_bundle_save(created, ffi.NULL, 0, error)
        check(error.status, error)
        contents = ffi.new("char[]", size)
        lib.ak_bundle_save(created, contents, size, error)
        check(error.status, error)
    return bytes(ffi.buffer(contents))


def read(file: InputFile, _options: LoadOptions) -> Bundle:
    limit = lib.AK_MAX_BAKED_BYTES
    if file.size > limit:
        raise file.error(f"byte {limit}: the file has {file.size} bytes; the limit is {limit}")
    try:
        with _load(file) as loaded:
            skeleton = lib.ak_bundle_skeleton(loaded)
            clips = {
                decode(lib.ak_bundle_clip_name(loaded, i)): _clip(lib.ak_bundle_clip(loaded, i))
                for i in range(lib.ak_bundle_clip_count(loaded))
            }
            return Bundle(_skeleton(skeleton) if skeleton else None, clips)
    except MemoryError:
        raise file.error(f"byte 0: there is not enough memory for {file.size} bytes") from None


def _load(file: InputFile) -> Any:
    error = ffi.new("ak_error *")
    loaded = lib.ak_bundle_load(file.read(0, file.size), file.size, ffi.NULL, error)
    if not loaded:
        raise file.error(decode(error.message))
    return ffi.gc(loaded, lib.ak_bundle_release)


def _view(data: Any, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    return np.frombuffer(ffi.buffer(data, size), dtype).reshape(shape)


def _seconds(flicks: ArrayLike) -> NDArray[np.float64]:
    """Seconds that give these very flicks: none is a 32-bit float, which would snap to a frame."""
    seconds = np.divide(flicks, SECOND)
    return np.where(seconds.astype(np.float32) == seconds, np.nextafter(seconds, 0), seconds)


def _skeleton(skeleton: Any) -> Skeleton:
    count = lib.ak_skeleton_joint_count(skeleton)
    rest = _view(lib.ak_skeleton_rest_pose(skeleton), np.float32, count, 10)
    offsets = lib.ak_skeleton_offsets(skeleton)
    return Skeleton(
        map(decode, lib.ak_skeleton_names(skeleton)[0:count]),
        _view(lib.ak_skeleton_parents(skeleton), np.int32, count),
        translations=rest[:, :3],
        rotations=rest[:, 3:7],
        scales=rest[:, 7:],
        offsets=_view(offsets, np.float32, count, 7) if offsets else None,
    )


def _keys(keys: Any) -> Keys:
    shape = (keys.count,) if keys.width == 1 else (keys.count, keys.width)
    names = [easing_name(keys.easings[i]) for i in range(keys.easing_count)] or ["linear"]
    return Keys(
        _seconds(_view(keys.times, np.int64, keys.count)),
        _view(keys.values, np.float32, *shape),
        names[0] if len(names) == 1 else names,
        in_tangents=_view(keys.in_tangents, np.float32, *shape) if keys.in_tangents else None,
        out_tangents=_view(keys.out_tangents, np.float32, *shape) if keys.out_tangents else None,
    )


def _clip(clip: Any) -> Clip:
    channels: dict[str, dict[str, Keys]] = {}
    for index in range(lib.ak_clip_channel_count(clip)):
        channel = lib.ak_clip_channel(clip, index)
        properties = channels.setdefault(decode(channel.target), {})
        properties[decode(channel.property)] = _keys(channel.keys)
    markers = lib.ak_clip_markers(clip)[0 : lib.ak_clip_marker_count(clip)]
    return Clip(
        decode(lib.ak_clip_name(clip)),
        channels,
        length=float(_seconds(lib.ak_clip_length(clip))),
        looped=lib.ak_clip_looped(clip),
        priority=lib.ak_clip_priority(clip),
        markers=[Marker(float(_seconds(m.time)), decode(m.name), decode(m.value)) for m in markers],
        nlerp=lib.ak_clip_nlerp(clip),
        from_rest=lib.ak_clip_from_rest(clip),
    )

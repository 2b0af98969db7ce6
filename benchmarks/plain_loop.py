"""Hands animkit's skeletons and clips to plain_loop.c."""

from pathlib import Path
from typing import Any

import numpy as np
from cffi import FFI
from crowds import Cast

import animkit as ak

HERE = Path(__file__).resolve().parent

ffi = FFI()
ffi.cdef((HERE / "plain_loop.h").read_text(encoding="utf-8"))


class PlainLoop:
    """The baseline for one skeleton. It owns the memory that its structs point to."""

    def __init__(self, library: Path, skeleton: ak.Skeleton) -> None:
        self._lib = ffi.dlopen(str(library))
        self._skeleton = skeleton
        self._owned: list[Any] = []
        parents = skeleton.parents.tolist()

        def depth(joint: int) -> int:
            return 0 if joint < 0 else 1 + depth(parents[joint])

        order = sorted(range(len(parents)), key=depth)
        self._c = self._new(
            "plain_skeleton *",
            [len(parents), self._new("int[]", parents), self._new("int[]", order)],
        )

    def _new(self, c_type: str, value: object) -> Any:
        self._owned.append(ffi.new(c_type, value))
        return self._owned[-1]

    def clip(self, clip: ak.Clip) -> Any:
        skeleton = self._skeleton
        rests = {
            "translation": skeleton.translations,
            "rotation": skeleton.rotations,
            "scale": skeleton.scales,
        }
        channels = []
        for joint, name in enumerate(skeleton.names):
            for prop, rest in rests.items():
                keys = clip.channels.get(name, {}).get(prop) or ak.Keys([0], [rest[joint]])
                arrays = [
                    self._new("float[]", a.ravel().tolist()) for a in (keys.times, keys.values)
                ]
                channels.append([len(keys), *arrays])
        return self._new("plain_clip *", [clip.length, self._new("plain_channel[]", channels)])

    def characters(self, cast: Cast) -> Any:
        clips = {clip: self.clip(clip) for clip in {clip for pair in cast.clips for clip in pair}}
        pairs = ([clips[clip] for clip in pair] for pair in cast.clips)
        rows = zip(pairs, cast.phases.tolist(), cast.blends.tolist(), strict=True)
        return self._new("plain_character[]", list(rows))

    def crowd(self, characters: Any, time: float, out: np.ndarray) -> None:
        floats = ffi.from_buffer("float[]", out)
        self._lib.plain_crowd(self._c, characters, len(characters), time, floats)

    def scrub(self, clip: Any, times: np.ndarray, out: np.ndarray) -> None:
        doubles, floats = ffi.from_buffer("double[]", times), ffi.from_buffer("float[]", out)
        self._lib.plain_scrub(self._c, clip, doubles, len(times), floats)

"""A clip's poses at any times, without a world."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animkit._base.arrays import output_array, pointer, snapped_times
from animkit._base.errors import ArgumentError, did_you_mean
from animkit._base.lifetimes import WeakKeys
from animkit._base.native import check, create, decode, ffi, lib, new_def
from animkit._base.validators import instance
from animkit.assets.clip import Clip
from animkit.assets.skeleton import Skeleton

_JOINT_SHAPES = {"model": (4, 4), "local": (10,)}

# By skeleton first, since there are fewer of those and each takes a table.
_bindings: WeakKeys[Skeleton, WeakKeys[Clip, Any]] = WeakKeys()


def binding_of(clip: Clip, skeleton: Skeleton) -> Any:
    """The ``ak_binding`` of the pair, made on first use and kept while both live."""
    instance(clip, "clip", Clip)
    instance(skeleton, "skeleton", Skeleton)
    if skeleton not in _bindings:
        _bindings[skeleton] = WeakKeys()
    by_clip = _bindings[skeleton]
    if clip not in by_clip:
        definition = new_def("ak_binding_def")
        definition.clip = clip._c
        definition.skeleton = skeleton._c
        by_clip[clip] = create(lib.ak_binding_create, definition, lib.ak_binding_release)
    return by_clip[clip]


def matched_joints(clip: Clip, skeleton: Skeleton) -> dict[str, int]:
    """The joint of each target that has one."""
    channels = clip._channels.plain()
    return {
        target: joint
        for target, first in channels.first_indices().items()
        if (joint := lib.ak_clip_match(channels.clip, first, skeleton._c)) >= 0
    }


def best_fit(clip: Clip, skeletons: Iterable[Skeleton]) -> Skeleton | None:
    """The first of those that have the most of its targets."""
    return max(skeletons, key=lambda skeleton: len(matched_joints(clip, skeleton)), default=None)


def joint_shape(space: object) -> tuple[int, ...]:
    """The shape of one joint in a pose of that space."""
    if not isinstance(space, str) or space not in _JOINT_SHAPES:
        hint = did_you_mean(str(space), _JOINT_SHAPES)
        raise ArgumentError(f'space must be "model" or "local", got {space!r:.100}{hint}')
    return _JOINT_SHAPES[space]


def sample(
    clip: Clip,
    skeleton: Skeleton,
    times: ArrayLike,
    space: Literal["model", "local"] = "model",
    out: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]:
    """The pose at each of ``times``, which are clamped to the clip.

    In "model" space the result is ``(times, joints, 4, 4)``. In "local" space it is
    ``(times, joints, 10)``: translation, rotation and scale, relative to the parent. A lone time
    counts as a list of one. ``out`` is filled and returned in place of a new array.
    """
    shape = joint_shape(space)
    binding = binding_of(clip, skeleton)
    flicks = snapped_times(times, "times")
    if flicks.ndim > 1:
        raise ArgumentError(f"times must be a flat list, got shape {flicks.shape}")
    poses = output_array(out, (flicks.size, len(skeleton), *shape))

    request = binding, pointer("ak_time", flicks), flicks.size
    error = ffi.new("ak_error *")
    if space == "model":
        status = lib.ak_sample_model(*request, lib.AK_ROW_MAJOR, pointer("float", poses), error)
    else:
        status = lib.ak_sample_local(*request, pointer("ak_transform", poses), error)
    check(status, error)
    return poses


def simd() -> str:
    """The instruction set in use, such as "avx2". ``ANIMKIT_SIMD`` in the environment picks one."""
    error = ffi.new("ak_error *")
    name = lib.ak_simd_name(error)
    check(error.status, error)
    return decode(name)

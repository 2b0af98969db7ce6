"""Makes clips smaller, within an error at the skin."""

from animkit._base.errors import ArgumentError
from animkit._base.native import check, create, ffi, lib, new_def, number
from animkit._base.validators import instance
from animkit.assets.clip import Clip
from animkit.assets.from_c import clip_from_c
from animkit.assets.skeleton import Skeleton

DEFAULT_ERROR = 0.001


def compress(
    clip: Clip,
    skeleton: Skeleton,
    error: float = DEFAULT_ERROR,
    *,
    skin_distance: float | None = None,
) -> Clip:
    """A smaller clip that plays as it is, or ``clip`` itself if none would be smaller.

    No point within ``skin_distance`` of a joint at rest strays more than ``error`` in model space,
    on keys or between them. Both are in the skeleton's units: by default 0.001, and the length of
    its longest chain of bones. Channels that move no joint stay exact.
    """
    instance(clip, "clip", Clip)
    instance(skeleton, "skeleton", Skeleton)
    misfit = ffi.new("ak_error *")
    if not lib.ak_clip_fits(clip._c, skeleton._c, misfit):
        check(lib.AK_ERROR_ARGUMENT, misfit)
    definition = new_def("ak_compress_def")
    definition.clip, definition.skeleton = clip._c, skeleton._c
    definition.error = number(error, "error")
    if skin_distance is not None:
        definition.skin_distance = distance = number(skin_distance, "skin_distance")
        if not distance > 0:
            raise ArgumentError(f"skin_distance must be above 0, got {distance:g}")
    made = create(lib.ak_compress_clip, definition, lib.ak_clip_release)
    if made == clip._c:
        return clip
    return clip_from_c(made).replace(muted=clip.muted) if clip.muted else clip_from_c(made)

"""What the glTF and BVH writers share: the channels that they can hold, and one warning."""

from collections.abc import Collection, Iterator

from animkit._base.log import logger, some_of
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys
from animkit.assets.sampling import matched_joints
from animkit.assets.skeleton import Skeleton

_MOST_NAMED = 5


class Omissions:
    """Collects what a file is saved without. It starts with what neither format holds."""

    def __init__(self, bundle: Bundle) -> None:
        self._names: dict[str, dict[str, None]] = {}
        if bundle.graphs:
            self.add("the graphs", *bundle.graphs)
        if bundle.sheet is not None:
            self.add("the sprite sheet")
        if names := [key.name for clip in bundle.clips.values() for key in clip.keyframe_names]:
            self.add("the keyframe names", *names)
        for joint, rests in bundle.skeleton.properties.items() if bundle.skeleton else ():
            for prop in rests:
                self.add("the properties", f"{joint}.{prop}" if joint else prop)

    def add(self, kind: str, *names: str) -> None:
        self._names.setdefault(kind, {}).update(dict.fromkeys(names))

    def warn(self, format_name: str) -> None:
        if parts := [f"{kind} {_listed(names)}".rstrip() for kind, names in self._names.items()]:
            logger.warning("saved as %s without %s", format_name, "; ".join(parts))


def warn_of_lost_bank(bundle: Bundle, target: object) -> None:
    """For a target that holds no bank."""
    kinds = {"the bank": list(bundle.bank), "the layers": list(bundle.layers)}
    lost = [f"{kind} {_listed(names)}" for kind, names in kinds.items() if names]
    if lost := lost + ["smooth_fades"] * bundle.smooth_fades:
        logger.warning("%s is without %s; only one .akb file holds it all", target, "; ".join(lost))


def _listed(names: Collection[str]) -> str:
    return some_of([f'"{name:.100}"' for name in names], _MOST_NAMED)


def joint_channels(
    clip: Clip, skeleton: Skeleton, writable: Collection[str], omissions: Omissions
) -> Iterator[tuple[int, str, Keys]]:
    """The joint, property and keys of each channel that can be written. The rest are omitted."""
    joints = matched_joints(clip, skeleton)
    for target, properties in clip.channels.items():
        for prop, keys in properties.items():
            if prop not in writable or not target:
                omissions.add("the properties", f"{target}.{prop}" if target else prop)
            elif target not in joints:
                omissions.add("the targets that are no joints", target)
            else:
                yield joints[target], prop, keys
    for target, properties in clip.muted.items():
        omissions.add("the muted channels", *(f"{target}.{prop}" for prop in properties))

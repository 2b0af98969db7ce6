"""What makes up a joint's pose."""

import dataclasses
import struct
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit._base.native import decode, error_for, ffi, lib

if TYPE_CHECKING:
    from animkit.runtime.nodes import Model

Kind = Literal["track", "rest", "layer", "modifier", "ik"]

PARTS = ("translation", "rotation", "scale")
_SHARE = struct.Struct(f"{ffi.sizeof('ak_share')}s")
_EXPLANATION, _EXPLANATION_SIZE = ffi.typeof("ak_explanation *"), ffi.sizeof("ak_explanation")
_WEIGHTS_SIZE = len(PARTS) * ffi.sizeof("float")
_explain = lib.ak_model_explain

# Each kind, and the prefix that the kit gives the names of its nodes.
_KINDS: dict[int, tuple[Kind, str]] = {
    lib.AK_SHARE_TRACK: ("track", ""),
    lib.AK_SHARE_REST: ("rest", ""),
    lib.AK_SHARE_LAYER: ("layer", ""),
    lib.AK_SHARE_MODIFIER: ("modifier", "CKModifier_"),
    lib.AK_SHARE_IK: ("ik", "CKIK_"),
}


@dataclasses.dataclass(frozen=True)
class Share:
    """One item of ``model.explain(joint)``. ``weight`` is its weight on the joint's rotation.

    Clips key translation, rotation and scale apart, so the other two have weights of their own.
    On each, rest and the tracks that are not ``additive`` add up to 1. A graph's track has a share
    for each clip, named "track/clip"; an additive clip's name there ends in " (additive)".
    """

    kind: Kind
    name: str
    weight: float
    translation: float
    scale: float
    layer: str | None = None  # that a track plays in
    additive: bool = False


class Contributor(NamedTuple):
    """A ``Share`` without its weights."""

    kind: Kind
    name: str
    layer: str | None
    additive: bool


class Contributors(dict[bytes, Contributor]):
    """Decodes the bytes of one world's ``ak_share``, and remembers those of rest and tracks.

    A track's hold its id, and it keeps its names for life.
    """

    def __missing__(self, raw: bytes) -> Contributor:
        share = ffi.from_buffer("ak_share *", raw)
        contributor = _contributor(share)
        if share.track.bits or share.kind == lib.AK_SHARE_REST:
            self[raw] = contributor
        return contributor


def read_shares(
    c_world: Any, model: tuple[int], known: Contributors
) -> tuple[list[Contributor], bytes]:
    """What contributes to the pose, and the weights for ``share_weights``."""
    found = ffi.new(_EXPLANATION)
    if status := _explain(c_world, model, found, _EXPLANATION_SIZE):
        raise error_for(status, lib.ak_world_error(c_world))
    count = found.share_count
    weights = ffi.buffer(found.weights, count * found.joint_count * _WEIGHTS_SIZE)[:]
    shares = _SHARE.iter_unpack(ffi.buffer(found.shares, count * _SHARE.size)[:])
    return [known[share] for (share,) in shares], weights


def share_weights(contributors: list[Contributor], weights: bytes) -> NDArray[np.float32]:
    """As ``(contributors, joints, PARTS)``."""
    return np.frombuffer(weights, np.float32).reshape(len(contributors), -1, len(PARTS))


def _contributor(share: Any) -> Contributor:
    kind, prefix = _KINDS[share.kind]
    name = decode(share.name).removeprefix(prefix)
    if share.clip:
        name += f"/{decode(share.clip)}{' (additive)' if share.additive else ''}"
    return Contributor(kind, name, decode(share.layer) if share.layer else None, share.additive)


def explain(model: "Model", joint: int) -> list[Share]:
    """The shares that have weight on the joint of that index, in the order that they act."""
    with model._gate as c_world:
        contributors, weights = model._gate.remembered(
            ("shares", model), lambda: read_shares(c_world, model._id, Contributors())
        )
    totals: dict[Contributor, NDArray[np.float32]] = {}
    for who, parts in zip(
        contributors, share_weights(contributors, weights)[:, joint], strict=True
    ):
        totals[who] = totals.get(who, 0) + parts  # two states of a graph may play one clip
    return [
        Share(kind, name, float(parts[1]), float(parts[0]), float(parts[2]), layer, additive)
        for (kind, name, layer, additive), parts in totals.items()
        if parts.any()
    ]

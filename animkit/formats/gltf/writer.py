"""A skeleton, its skins and its clips to glTF 2.0."""

import re
from dataclasses import asdict

import numpy as np

from animkit._base.arrays import snapped_time
from animkit._base.errors import ArgumentError
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys
from animkit.assets.names import claim_name
from animkit.assets.sampling import sample
from animkit.assets.skeleton import Skeleton
from animkit.assets.skin import Skin
from animkit.assets.transforms import Transform
from animkit.formats.exporting import Omissions, joint_channels
from animkit.formats.gltf.extras import clip_settings, extras, part_offsets
from animkit.formats.gltf.packing import Json, Packer
from animkit.formats.gltf.samplers import Sampler, sampler_of

_OUTPUT_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_ARMATURE = "Armature"


def to_glb(bundle: Bundle, note: str = "") -> bytes:
    """``note`` goes among the file's first bytes."""
    packer = Packer()
    document = _Writer(bundle, packer).document()
    if note:
        document["asset"]["extras"] = {"note": note}
    return packer.glb(document)


def to_gltf(bundle: Bundle) -> bytes:
    packer = Packer()
    return packer.gltf(_Writer(bundle, packer).document())


def is_own(head: bytes) -> bool:
    """Whether a file that starts with these bytes was written here."""
    return re.search(rb'"generator": ?"animkit"', head) is not None


class _Writer:
    def __init__(self, bundle: Bundle, packer: Packer) -> None:
        self._clips, self._packer = bundle.clips, packer
        self._omissions = Omissions(bundle)
        self._has_rest = bundle.skeleton is not None
        self._skeleton = bundle.skeleton or _skeleton_of_targets(bundle)
        self._channels = {
            name: list(joint_channels(clip, self._skeleton, _OUTPUT_TYPES, self._omissions))
            for name, clip in bundle.clips.items()
        }
        self._weights = self._default_weights()
        if self._clips and not self._has_rest:
            self._omissions.add("a hierarchy or a rest pose, since no skeleton was given")

    def document(self) -> Json:
        skeleton = self._skeleton
        nodes, roots = self._nodes()
        added_nodes = [] if self._has_rest else list(skeleton.names)
        if len(roots) > 1:  # the joints of a skin need a common root
            added_nodes.append(claim_name("", _ARMATURE, set(skeleton.names)))
            nodes.append({"name": added_nodes[-1], "children": roots})
            roots = [len(nodes) - 1]
        skins = [skin for skin in skeleton.skins if skin.joints]
        added_skins = (
            [self._skin_of_all()] if self._has_rest and _has_loose_joints(skeleton) else []
        )
        offsets = () if skeleton.offsets is None else skeleton.offsets.tolist()
        document = {
            "asset": {"version": "2.0", "generator": "animkit"},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "nodes": nodes,
            "meshes": [self._mesh(joint) for joint in self._weights],
            "skins": [self._skin(skin) for skin in skins + added_skins],
            "animations": [self._animation(name, clip) for name, clip in self._clips.items()],
        } | extras(
            version=1,
            added_nodes=added_nodes,
            added_skins=[skin.name for skin in added_skins],
            offsets=dict(zip(skeleton.names, offsets, strict=False)),
            roles=dict(skeleton.roles),
            attachments={name: asdict(each) for name, each in skeleton.attachments.items()},
        )
        self._omissions.warn("glTF")
        return document

    def _default_weights(self) -> dict[int, list[float]]:
        """By joint, with a weight for each morph target that any clip moves."""
        given = self._skeleton.morph_weights
        weights = {self._skeleton.index(name): list(row) for name, row in given.items() if row}
        for channels in self._channels.values():
            for joint, prop, keys in channels:
                if prop == "weights":
                    row = weights.setdefault(joint, [])
                    row += [0.0] * (keys.values.size // len(keys) - len(row))
        return weights

    def _nodes(self) -> tuple[list[Json], list[int]]:
        """A node for each joint, and those that are roots."""
        skeleton, roots = self._skeleton, []
        nodes: list[Json] = [{"name": name} for name in skeleton.names]
        rest = zip(skeleton.translations, skeleton.rotations, skeleton.scales, strict=True)
        for joint, (parent, parts) in enumerate(zip(skeleton.parents, rest, strict=True)):
            for field, part, default in zip(Transform._fields, parts, Transform(), strict=True):
                if tuple(part) != default:
                    nodes[joint][field] = part.tolist()
            if parent < 0:
                roots.append(joint)
            else:
                nodes[parent].setdefault("children", []).append(joint)
        for mesh, joint in enumerate(self._weights):
            nodes[joint]["mesh"] = mesh
        return nodes, roots

    def _mesh(self, joint: int) -> Json:
        """A triangle of no size, since only a mesh can have morph targets."""
        origin = self._packer.accessor(np.zeros((3, 3)), "VEC3", bounded=True, vertices=True)
        shape, weights = {"POSITION": origin}, self._weights[joint]
        primitive = {"attributes": shape, "targets": [shape] * len(weights)}
        return {"name": self._skeleton.names[joint], "primitives": [primitive], "weights": weights}

    def _skin_of_all(self) -> Skin:
        """Bound in the rest pose. Importers make bones only of a skin's joints."""
        skeleton = self._skeleton
        rest = sample(Clip("rest", {}), skeleton, 0)[0].astype(np.float64)
        rest[np.linalg.det(rest) == 0] = np.eye(4)
        name = claim_name("", _ARMATURE, {skin.name for skin in skeleton.skins})
        return Skin(skeleton.names, np.linalg.inv(rest), name)

    def _skin(self, skin: Skin) -> Json:
        slots: dict[str, int] = {}
        for slot, joint in enumerate(skin.joints):
            if slots.setdefault(joint, slot) != slot:
                self._omissions.add("a skin's second use of", joint)
        binds = (part_offsets(self._skeleton, skin.joints) @ skin.inverse_binds)[
            list(slots.values())
        ]
        binds[:, 3] = 0, 0, 0, 1
        return ({"name": skin.name} if skin.name else {}) | {
            "joints": [self._skeleton.index(joint) for joint in slots],
            "inverseBindMatrices": self._packer.accessor(binds.transpose(0, 2, 1), "MAT4"),
        }

    def _animation(self, name: str, clip: Clip) -> Json:
        channels = self._channels[name]
        targets = [{"node": joint, "path": prop} for joint, prop, _ in channels]
        samplers = [self._sampler(clip, *channel) for channel in channels]
        if not channels:  # an animation needs one, so the first joint stays where it rests
            targets = [{"node": 0, "path": "translation"}]
            samplers = [
                Sampler("LINEAR", np.zeros(1, np.float32), self._skeleton.translations[None, :1])
            ]
        last = max(range(len(samplers)), key=lambda i: float(samplers[i].times[-1]))
        samplers[last] = samplers[last].held_until(clip.length)
        end = float(samplers[last].times[-1])
        is_exact = snapped_time(end, "length") == snapped_time(clip.length, "length")
        return {
            "name": name,
            "channels": [{"sampler": i, "target": target} for i, target in enumerate(targets)],
            "samplers": [
                {
                    "input": self._packer.accessor(sampler.times, "SCALAR", bounded=True),
                    "interpolation": sampler.interpolation,
                    "output": self._packer.accessor(
                        sampler.values, _OUTPUT_TYPES[str(target["path"])]
                    ),
                }
                for sampler, target in zip(samplers, targets, strict=True)
            ],
        } | extras(
            **clip_settings(clip),
            length=not (channels and is_exact) and clip.length,
            from_rest=clip.from_rest and not self._has_rest,
            empty=not channels,
        )

    def _sampler(self, clip: Clip, joint: int, prop: str, keys: Keys) -> Sampler:
        skeleton, rest = self._skeleton, None
        if clip.from_rest and prop != "weights":
            row = [joint]
            rest = Skeleton(
                [skeleton.names[joint]],
                [-1],
                skeleton.translations[row],
                skeleton.rotations[row],
                skeleton.scales[row],
            )
        try:
            sampler = sampler_of(keys, prop, clip, rest)
        except ArgumentError as error:
            channel = f'"{prop}" of "{skeleton.names[joint]:.100}" in "{clip.name:.100}"'
            raise ArgumentError(f"{channel} cannot be saved as glTF: {error}") from None
        return sampler.widened(self._weights[joint]) if prop == "weights" else sampler


def _skeleton_of_targets(bundle: Bundle) -> Skeleton:
    """A root for each target that the clips move."""
    targets = dict.fromkeys(
        target
        for clip in bundle.clips.values()
        for target, properties in clip.channels.items()
        if target and _OUTPUT_TYPES.keys() & properties.keys()
    )
    names = list(targets) or [_ARMATURE]
    return Skeleton(names, [-1] * len(names))


def _has_loose_joints(skeleton: Skeleton) -> bool:
    """Whether a joint is neither in a skin nor above one that is."""
    leaves = np.setdiff1d(np.arange(len(skeleton)), skeleton.parents)
    skinned = {joint for skin in skeleton.skins for joint in skin.joints}
    return any(skeleton.names[leaf] not in skinned for leaf in leaves)

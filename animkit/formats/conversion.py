"""Changes the units, the up axis and the names of a loaded file, whatever its format."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from animkit._base.errors import ArgumentError, did_you_mean
from animkit._base.log import logger
from animkit._base.native import encode, flag, number
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Keys, without_namespace
from animkit.assets.skeleton import Skeleton
from animkit.assets.skin import Skin
from animkit.assets.transforms import Floats, decompose
from animkit.formats.resampling import joint_curve, linear_keys

Units = Literal["m", "cm", "mm", "in", "ft", "studs"]
Axis = Literal["x", "y", "z", "-x", "-y", "-z"]

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "studs": 0.28}
_AXES = {
    "x": (1, 0, 0),
    "y": (0, 1, 0),
    "z": (0, 0, 1),
    "-x": (-1, 0, 0),
    "-y": (0, -1, 0),
    "-z": (0, 0, -1),
}
_LENGTHS = [p + part for p in ("translation", "position") for part in ("", ".x", ".y", ".z")]


class Measured(NamedTuple):
    """A file's contents, with the length of its unit, if it declares one, and its up axis."""

    bundle: Bundle
    metres: float | None
    up: str = "y"


@dataclass(frozen=True)
class Conversion:
    """The options of ``load`` that apply to every format."""

    units: str | None = None
    scale: float = 1.0
    up: str | None = None
    file_up: str | None = None
    names: Mapping[str, str] = field(default_factory=dict)
    strip_namespaces: bool = False

    def __post_init__(self) -> None:
        _check_choice(self.units, "units", METRES)
        _check_choice(self.up, "up", _AXES)
        _check_choice(self.file_up, "file_up", _AXES)
        if self.file_up and not self.up:
            raise ArgumentError('file_up needs up, the axis to turn it to, such as up="y"')
        if not 0 < number(self.scale, "scale") < math.inf:
            raise ArgumentError(f"scale must be above 0 and finite, got {self.scale!r}")
        if not isinstance(self.names, Mapping):
            raise ArgumentError(f"names must be a dict of old name to new, got {self.names!r:.100}")
        for old, new in self.names.items():
            encode(old, "a key of names")
            if not encode(new, f'the new name of "{old:.100}"'):
                raise ArgumentError(f'the new name of "{old:.100}" is empty')
        flag(self.strip_namespaces, "strip_namespaces")

    def factor(self, source: Measured) -> float:
        """What lengths are multiplied by."""
        factor = float(self.scale)
        if self.units:
            if source.metres is None:
                raise ArgumentError(
                    "the file declares no unit; instead of units, give a factor such as scale=0.01"
                )
            factor *= source.metres / METRES[self.units.lower()]
        return factor

    def turn(self, source: Measured) -> Floats:
        """What the roots are turned by, as a 4x4 matrix."""
        matrix, file_up = np.eye(4), (self.file_up or source.up).lower()
        if self.up and self.up.lower() != file_up:
            matrix[:3, :3] = _turn(file_up, self.up.lower())
        return matrix

    def apply(self, source: Measured) -> Bundle:
        bundle, sheet, factor = source.bundle, source.bundle.sheet, self.factor(source)
        if factor != 1:
            bundle = _scaled(bundle, factor)
        if not np.array_equal(turn := self.turn(source)[:3, :3], np.eye(3)):
            bundle = _turned(bundle, turn)
        if self.names or self.strip_namespaces:
            bundle = self._renamed(bundle)
        if sheet is not None and factor != 1:
            sheet = sheet.replace(size=[length * factor for length in sheet.size])
        if bundle is not source.bundle:
            bundle = source.bundle._with_clips(bundle.clips).replace(skeleton=bundle.skeleton)
            self._rename_in_bank(bundle)
        bundle.sheet = sheet
        return bundle

    def _renamed(self, bundle: Bundle) -> Bundle:
        joints = bundle.skeleton.names if bundle.skeleton else ()
        targets = (name for c in bundle.clips.values() for name in (*c.channels, *c.muted))
        new = {old: self._new_name(old) for old in (*joints, *targets)}
        known = {*new, *map(_bare, new)}
        if unused := [old for old in self.names if old not in known]:
            more = f" or {len(unused) - 1} more of names" * (len(unused) > 1)
            hint = did_you_mean(unused[0], known - {""})
            logger.warning('no joint is "%s"%s%s', unused[0], more, hint)
        owners: dict[str, str] = {}
        for old in joints:
            if (other := owners.setdefault(new[old], old)) != old:
                raise ArgumentError(f'"{other}" and "{old}" would both be named "{new[old]}"')
        skeleton = bundle.skeleton and _with_names(bundle.skeleton, new)
        return Bundle(skeleton, {name: clip.renamed(new) for name, clip in bundle.clips.items()})

    def _rename_in_bank(self, bundle: Bundle) -> None:
        for name, config in bundle.bank.items():
            if config.root_motion is not None:
                bundle.bank[name] = replace(config, root_motion=self._new_name(config.root_motion))
        for layer in bundle.layers.values():
            if isinstance(mask := layer["mask"], str):
                layer["mask"] = self._new_name(mask)
            elif mask is not None:
                layer["mask"] = tuple(map(self._new_name, mask))

    def _new_name(self, old: str) -> str:
        bare = _bare(old)
        return self.names.get(old, self.names.get(bare, bare if self.strip_namespaces else old))


def _check_choice(value: object, what: str, choices: Mapping[str, object]) -> None:
    if value is not None and not (isinstance(value, str) and value.lower() in choices):
        raise ArgumentError(f"{what} must be one of {', '.join(choices)}, got {value!r:.100}")


def _bare(name: str) -> str:
    return without_namespace(name) or name


def _scaled(bundle: Bundle, factor: float) -> Bundle:
    """Lengths change and joints' scales do not, so no joint ends up with a scale of 0.01."""
    stretch = np.eye(3) * factor
    skeleton = bundle.skeleton
    if skeleton is not None:
        offsets = skeleton.offsets
        skeleton = skeleton.replace(
            translations=skeleton.translations @ stretch,
            offsets=None if offsets is None else offsets * np.repeat([factor, 1], [3, 4]),
            skins=_converted_skins(skeleton, stretch, stretch),
            attachments={
                name: replace(each, position=tuple(factor * x for x in each.position))
                for name, each in skeleton.attachments.items()
            },
        )
    maps = dict.fromkeys(_LENGTHS, np.array(factor))
    return Bundle(skeleton, {name: _mapped(c, maps, bool) for name, c in bundle.clips.items()})


def _turn(start: str, end: str) -> Floats:
    """The smallest rotation from one axis to another, as a 3x3 matrix."""
    a, b = np.array(_AXES[start], float), np.array(_AXES[end], float)
    if a @ b < 0:
        pivot = np.array(_AXES["y" if a[0] else "x"], float)
        return np.asarray(2 * np.outer(pivot, pivot) - np.eye(3))
    pivot = np.cross(a, b)
    return np.asarray(np.outer(b, a) - np.outer(a, b) + np.outer(pivot, pivot))


def _turned(bundle: Bundle, turn: Floats) -> Bundle:
    """Only the roots turn, so every joint keeps its own axes, which other files' clips rely on."""
    skeleton = bundle.skeleton
    if skeleton is None:
        if not all(clip.from_rest for clip in bundle.clips.values()):
            raise ArgumentError("up turns the root joints, and the file has no skeleton")
        return bundle
    affine = np.eye(4)
    affine[:3, :3] = turn
    x, y, z, w = decompose(affine)[0].rotation
    product = np.array([[w, -z, y, x], [z, w, -x, y], [-y, x, w, z], [-x, -y, -z, w]])
    is_root = (skeleton.parents < 0)[:, None]
    roots = {name for name, root in zip(skeleton.names, is_root, strict=True) if root}
    turned = skeleton.replace(
        translations=np.where(is_root, skeleton.translations @ turn.T, skeleton.translations),
        rotations=np.where(is_root, skeleton.rotations @ product.T, skeleton.rotations),
        skins=_converted_skins(skeleton, turn, np.eye(3)),
    )
    maps = {"translation": turn, "rotation": product}
    clips = {
        name: clip if clip.from_rest else _mapped(clip, maps, roots.__contains__)
        for name, clip in bundle.clips.items()
    }
    return Bundle(turned, clips)


def _converted_skins(skeleton: Skeleton, of_mesh: Floats, of_joints: Floats) -> list[Skin]:
    """Its skins, once the meshes' space and each joint's own have been changed by these 3x3s."""
    before, after = np.eye(4), np.eye(4)
    before[:3, :3], after[:3, :3] = np.linalg.inv(of_mesh), of_joints
    return [Skin(s.joints, after @ s.inverse_binds @ before, s.name) for s in skeleton.skins]


def _with_names(skeleton: Skeleton, new: Mapping[str, str]) -> Skeleton:
    return skeleton.replace(
        names=[new[joint] for joint in skeleton.names],
        skins=[Skin([new[j] for j in s.joints], s.inverse_binds, s.name) for s in skeleton.skins],
        roles={role: new[joint] for role, joint in skeleton.roles.items()},
        morph_weights={new[joint]: weights for joint, weights in skeleton.morph_weights.items()},
        properties={joint and new[joint]: by for joint, by in skeleton.properties.items()},
        attachments={
            name: replace(each, joint=new[each.joint])
            for name, each in skeleton.attachments.items()
        },
    )


def _mapped(clip: Clip, maps: Mapping[str, Floats], chosen: Callable[[str], bool]) -> Clip:
    """The clip with a matrix or a factor applied to some properties of the chosen targets."""
    return clip.replace(
        channels=_mapped_channels(clip.channels, maps, chosen),
        muted=_mapped_channels(clip.muted, maps, chosen),
    )


def _mapped_channels(
    given: Mapping[str, Mapping[str, Keys]],
    maps: Mapping[str, Floats],
    chosen: Callable[[str], bool],
) -> dict[str, dict[str, Keys]]:
    channels = {target: dict(properties) for target, properties in given.items()}
    for target in filter(chosen, channels):
        for prop in maps.keys() & channels[target].keys():
            keys, matrix = channels[target][prop], maps[prop].T
            if prop == "rotation" and keys.values.shape[1] == 3:  # no matrix turns Euler angles
                keys = linear_keys(joint_curve(keys, prop), keys.times, "rotation")
            channels[target][prop] = Keys(
                keys.times,
                np.dot(keys.values, matrix),
                keys.interpolation,
                in_tangents=None if keys.in_tangents is None else np.dot(keys.in_tangents, matrix),
                out_tangents=None
                if keys.out_tangents is None
                else np.dot(keys.out_tangents, matrix),
            )
    return channels

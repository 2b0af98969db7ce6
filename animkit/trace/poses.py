"""The part of a trace that follows poses, and what they are made of."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from animkit._base.native import error_for, ffi, lib
from animkit.assets.skeleton import Skeleton
from animkit.assets.transforms import compose
from animkit.runtime.explain import Contributor, Contributors, read_shares, share_weights
from animkit.trace.labels import Labels

MAX_MODELS = 32  # at once
MAX_BYTES = 256 * 2**20

_FLOATS, _DOUBLES = ffi.typeof("float[]"), ffi.typeof("double[]")
_OVERHEAD = 800  # bytes of Python objects in a sample


class PoseSample(NamedTuple):
    """The bytes that C wrote, which are quicker to keep than the arrays of an older pickle."""

    placement: bytes  # the model's position, rotation and scale, as doubles
    matrices: bytes  # in model space, as floats
    contributors: list[Contributor]
    weights: bytes

    @property
    def size(self) -> int:
        return len(self.matrices) + len(self.weights) + _OVERHEAD


def _placements(poses: Iterable[PoseSample]) -> NDArray[np.float64]:
    return compose(np.frombuffer(b"".join(pose.placement for pose in poses)).reshape(-1, 10))


class PoseCurves:
    """Past the budget, every other pose is dropped, and the one before stands in for it."""

    def __init__(self, labels: Labels, enabled: bool) -> None:
        self.samples: list[dict[int, PoseSample]] = []  # by model
        self._labels = labels
        self.enabled = enabled
        self.stride = 1
        self._bytes = 0
        self._present: list[int] = []
        self._chosen: list[int] = []
        self._most_models = 0
        self._contributors = Contributors()

    @property
    def notices(self) -> list[str]:
        notices = []
        if self._most_models > MAX_MODELS:
            notices.append(
                f"Poses and shares are those of the {MAX_MODELS} oldest of up to "
                f"{self._most_models:,} models."
            )
        if self.stride > 1:
            notices.append(
                f"Poses and shares are those of 1 sample in {self.stride}, held until the next, "
                f"to stay within {MAX_BYTES / 2**20:g} MB."
            )
        return notices

    def add(self, c_world: Any, again: bool) -> None:
        """A sample taken ``again`` at the same time is about to take the last one's place."""
        if self._bytes > MAX_BYTES and self.stride < len(self.samples):
            self._thin()
        if self.enabled and self._present is not self._labels.present:
            present = self._labels.present
            jointed = [bits for bits in present if self._labels.skeletons[bits] is not None]
            self._present, self._chosen = present, jointed[:MAX_MODELS]
            self._most_models = max(self._most_models, len(jointed))
        before = self.samples[-1] if self.samples else {}
        held = before if (len(self.samples) - again) % self.stride else {}
        sample = {}
        for bits in self._chosen:
            sample[bits] = held.get(bits) or self._read(c_world, bits, before.get(bits))
        self.samples.append(sample)

    def forget(self, index: int) -> None:
        index %= len(self.samples)
        neighbours = self.samples[max(index - 1, 0) : index] + self.samples[index + 1 : index + 2]
        for bits, pose in self.samples.pop(index).items():
            if not any(sample.get(bits) is pose for sample in neighbours):
                self._bytes -= pose.size

    def _read(self, c_world: Any, bits: int, before: PoseSample | None) -> PoseSample:
        skeleton, model = self._labels.skeletons[bits], (bits,)
        assert skeleton is not None
        contributors, weights = read_shares(c_world, model, self._contributors)
        if before is not None and before.contributors == contributors:
            contributors = before.contributors
        matrices, placement = ffi.new(_FLOATS, 16 * len(skeleton)), ffi.new(_DOUBLES, 10)
        if status := lib.ak_model_pose(c_world, model, lib.AK_ROW_MAJOR, matrices):
            raise error_for(status, lib.ak_world_error(c_world))
        lib.ak_node_placement(c_world, model, placement)
        pose = PoseSample(ffi.buffer(placement)[:], ffi.buffer(matrices)[:], contributors, weights)
        self._bytes += pose.size
        return pose

    def _thin(self) -> None:
        self.stride *= 2
        for index, sample in enumerate(self.samples):
            held = self.samples[index - 1] if index % self.stride else {}
            self.samples[index] = {bits: held.get(bits, pose) for bits, pose in sample.items()}
        kept = {id(pose): pose.size for sample in self.samples for pose in sample.values()}
        self._bytes = sum(kept.values())

    def _of(self, models: Collection[int], skeleton: Skeleton) -> dict[int, PoseSample]:
        """By index, from whichever of the models was there with those joints."""
        skeletons = self._labels.skeletons
        alike = {b for b in models if (own := skeletons[b]) and own.names == skeleton.names}
        return {
            index: pose
            for index, sample in enumerate(self.samples)
            for bits, pose in sample.items()
            if bits in alike
        }

    def in_world(
        self, models: Collection[int], skeleton: Skeleton, joints: slice
    ) -> NDArray[np.float32]:
        shape = len(self.samples), len(skeleton.names[joints]), 4, 4
        result = np.full(shape, np.nan, np.float32)
        if poses := self._of(models, skeleton):
            to_world = _placements(poses.values())
            each = (np.frombuffer(pose.matrices, np.float32) for pose in poses.values())
            in_model = np.array([floats.reshape(-1, 4, 4)[joints] for floats in each])
            result[list(poses)] = to_world[:, None] @ in_model
        return result

    def placements(self, models: Collection[int], skeleton: Skeleton) -> NDArray[np.float64]:
        """The model's own matrix at each sample."""
        result = np.full((len(self.samples), 4, 4), np.nan)
        if poses := self._of(models, skeleton):
            result[list(poses)] = _placements(poses.values())
        return result

    def shares(
        self, models: Collection[int], skeleton: Skeleton, joint: int | slice, part: int
    ) -> dict[tuple[str, str], NDArray[np.float64]]:
        poses = self._of(models, skeleton)
        blank = np.full((len(self.samples), len(skeleton)), np.nan)[:, joint]
        blank[list(poses)] = 0
        curves: dict[tuple[str, str], NDArray[np.float64]] = {}
        for index, pose in poses.items():
            weights = share_weights(pose.contributors, pose.weights)
            for who, weight in zip(pose.contributors, weights[:, joint, part], strict=True):
                if np.count_nonzero(weight):
                    if (key := (who.kind, who.name)) not in curves:
                        curves[key] = blank.copy()
                    curves[key][index] += weight
        return curves

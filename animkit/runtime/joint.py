"""A joint or an attachment of a model, as a place in the world."""

import dataclasses
from typing import TYPE_CHECKING, Any

from animkit._base.native import ffi, lib
from animkit.assets.skeleton import Skeleton

if TYPE_CHECKING:
    from animkit.runtime.nodes import Model


@dataclasses.dataclass(frozen=True)
class Joint:
    """What ``model.joint(name)`` returns.

    As an IK target it is read before its model's IK, unless that model's control has ``after_ik``.
    """

    model: "Model"
    name: str

    @property
    def position(self) -> tuple[float, float, float]:
        """In the world, after IK."""
        x, y, z = self._read()[:3]
        return x, y, z

    @property
    def rotation(self) -> tuple[float, float, float, float]:
        """In the world, after IK, as an XYZW quaternion."""
        x, y, z, w = self._read()[3:]
        return x, y, z, w

    def get(self, property: str) -> Any:
        """A property that clips animate on it, such as its morph "weights"."""
        return self.model._joint_value(self.name, property)

    def _read(self) -> list[float]:
        skeleton, placements = self.model._gate.remembered(("joints", self.model), self._read_all)
        if self.name in skeleton.attachments:
            own = ffi.new("double[7]")
            self.model._gate.query(
                lib.ak_joint_read, self.model._id, self.name.encode(), own, own + 3
            )
            return list(own)
        start = 7 * skeleton.index(self.name)
        return list(placements[start : start + 7])

    def _read_all(self) -> tuple[Skeleton, Any]:
        """One joint costs a whole pose, so the others come with it."""
        skeleton = self.model._skeleton_for("joints")
        placements = ffi.new("double[]", 7 * len(skeleton))
        self.model._gate.query(lib.ak_joints_read, self.model._id, placements, len(skeleton))
        return skeleton, placements

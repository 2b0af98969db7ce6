"""The modifier that runs a function of yours over a pose."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animkit._base.arrays import input_array
from animkit._base.errors import ArgumentError
from animkit._base.native import check, ffi, flag, known, lib, new_def, seconds
from animkit._base.validators import takes_arguments
from animkit.assets.modifiers.base import MakeCallback, Modifier, create_modifier, vector
from animkit.assets.skeleton import Skeleton
from animkit.runtime.nodes import Model

if TYPE_CHECKING:
    from animkit.runtime.world import World

Space = Literal["model", "world"]

_SPACES = {"model": lib.AK_SPACE_MODEL, "world": lib.AK_SPACE_WORLD}


class HookPose:
    """The pose that a hook changes. It is a copy, so it is safe to keep."""

    __slots__ = ("_c", "_error", "_local", "_memory", "_model", "_skeleton")

    def __init__(self, lent: Any, model: Model, skeleton: Skeleton) -> None:
        self._model, self._skeleton, self._error = model, skeleton, ffi.new("ak_error *")
        self._local = np.empty((len(skeleton), 10), np.float32)
        self._c = ffi.new("ak_hook_pose *", lent[0])
        self._c.locals = self._memory = ffi.from_buffer("ak_transform[]", self._local)
        ffi.memmove(self._memory, lent.locals, self._local.nbytes)

    @property
    def model(self) -> Model:
        """Whose pose it is, for use as a key."""
        return self._model

    @property
    def skeleton(self) -> Skeleton:
        """The model's."""
        return self._skeleton

    @property
    def user_data(self) -> int:
        """The model's."""
        return int(self._c.user_data)

    @property
    def time(self) -> float:
        """Seconds on the world's clock."""
        return seconds(self._c.time)

    @property
    def local(self) -> NDArray[np.float32]:
        """``(joints, 10)``: translation, rotation and scale from the parent. Write to it."""
        return self._local

    @local.setter
    def local(self, values: ArrayLike) -> None:
        given = input_array(values, "local", np.float32)
        if given.shape != self._local.shape:
            raise ArgumentError(f"local must have shape {self._local.shape}, got {given.shape}")
        self._local[...] = given

    def get(
        self, joint: str, space: Space = "model"
    ) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """A joint's position and XYZW rotation, as ``local`` has them now."""
        position, rotation = ffi.new("double[3]"), ffi.new("double[4]")
        self._call(lib.ak_hook_pose_get, joint, space, position, rotation)
        return tuple(position), tuple(rotation)

    def set(
        self,
        joint: str,
        position: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        space: Space = "model",
    ) -> None:
        """Moves or turns a joint, or both. Its descendants follow, so set parents first."""
        self._call(
            lib.ak_hook_pose_set,
            joint,
            space,
            ffi.NULL if position is None else vector(position, "position", "xyz"),
            ffi.NULL if rotation is None else vector(rotation, "rotation", "XYZW"),
        )

    def _call(self, function: Any, joint: str, space: Space, *placement: object) -> None:
        code = _SPACES[known("space", space, _SPACES)]
        index = self._skeleton.index(joint)
        check(function(self._c, index, code, *placement, self._error), self._error)

    def _hand_back(self, lent: Any) -> None:
        check(lib.ak_hook_pose_check(self._c, self._error), self._error)
        ffi.memmove(lent.locals, self._memory, self._local.nbytes)


@dataclass(frozen=True)
class PoseHook(Modifier):
    """Calls ``function(pose)`` to change a ``HookPose`` in place, whenever one is worked out.

    It runs after IK, or before it with ``after_ik=False``, and may not use the world. If it
    raises, or leaves a number that is not finite, its changes are dropped and the call that
    reached it raises.
    """

    function: Callable[[HookPose], None]
    _: KW_ONLY
    after_ik: bool = True

    def __post_init__(self) -> None:
        if not takes_arguments(self.function, 1):
            raise ArgumentError(
                f"a PoseHook takes a function of one pose, got {self.function!r:.100}"
            )

    def _create(self, skeleton: Skeleton, callback: MakeCallback) -> Any:
        definition = new_def("ak_pose_hook_def")
        definition.skeleton = skeleton._c
        definition.after_ik = flag(self.after_ik, "after_ik")
        definition.hook = callback("ak_pose_hook *", self._run, False)
        return create_modifier(lib.ak_pose_hook_create, definition)

    def _run(self, pose: HookPose) -> None:
        function: Callable[[HookPose], object] = self.function
        if (result := function(pose)) is not None:
            raise ArgumentError(
                f"a pose hook changes its pose in place and returns None, got {result!r:.100}"
            )


def hook_callback(world: "World", skeleton: Skeleton, run: Callable[[HookPose], None]) -> Any:
    """An ``ak_pose_hook`` for one world."""

    def edit(lent: Any, model: Model) -> None:
        pose = HookPose(lent, model, skeleton)
        run(pose)
        pose._hand_back(lent)

    def hook(_context: Any, lent: Any) -> bool:
        return world._gate.run_sealed(edit, lent, world._model(lent.model.bits))

    return world._gate.hook_callback("ak_pose_hook *", hook)

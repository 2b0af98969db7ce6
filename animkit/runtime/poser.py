"""Poses of many models in one call."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from animkit._base.arrays import input_array, output_array
from animkit._base.errors import ArgumentError
from animkit._base.lifetimes import WeakKeys
from animkit._base.native import error_for, ffi, lib, new_def
from animkit.assets.sampling import joint_shape
from animkit.assets.skeleton import Skeleton
from animkit.assets.skin import Skin
from animkit.runtime.nodes import Model

if TYPE_CHECKING:
    from animkit.runtime.world import World

Skinning = bool | Skin | bytes  # the last are inverse bind matrices

_FLOATS = ffi.typeof("float[]")
_write_poses = lib.ak_world_poses


class Request:
    """The query that filled an array, kept so that filling it again costs little."""

    __slots__ = (
        "binds",
        "count",
        "how",
        "ids",
        "is_for_all",
        "query",
        "shape",
        "skeleton",
        "space",
        "stamps",
    )

    def __init__(self, skeleton: Skeleton, count: int, skinning: Skinning, space: str) -> None:
        self.skeleton, self.count, self.how, self.space = skeleton, count, skinning, space
        self.is_for_all = False
        joints = len(skinning.joints if isinstance(skinning, Skin) else skeleton)
        self.shape = count, joints, *joint_shape(space)
        self.query = query = new_def("ak_pose_query")
        query.skeleton, query.model_count, query.layout = skeleton._c, count, lib.AK_ROW_MAJOR
        query.models = self.ids = ffi.new("ak_node_id[]", count)
        query.stamps = self.stamps = ffi.new("ak_pose_stamp[]", count)  # what each row holds
        if isinstance(skinning, Skin):
            query.skin = skinning._c
        elif isinstance(skinning, bytes):
            query.skinning = True
            query.inverse_binds = self.binds = ffi.from_buffer(_FLOATS, skinning)
        else:
            query.skinning = skinning


class Poser:
    def __init__(self, world: "World") -> None:
        self._world = world
        self._requests: WeakKeys[object, Request] = WeakKeys()  # by result, while that lives

    def forget_results(self) -> None:
        self._requests.clear()

    def pose(self, model: tuple[int], skeleton: Skeleton) -> NDArray[np.float32]:
        result = np.empty((len(skeleton), 4, 4), np.float32)
        matrices = ffi.from_buffer(_FLOATS, result)
        self._world._gate.query(lib.ak_model_pose, model, lib.AK_ROW_MAJOR, matrices)
        return result

    def poses(
        self,
        skeleton: Skeleton,
        models: Iterable[Model] | None,
        out: object,
        skinning: object,
        space: str,
    ) -> NDArray[np.float32]:
        gate = self._world._gate
        with gate.lock:
            world = gate.world or gate.open_world()
            request = self._requests.get(out)
            status = None
            if (  # most often, a game asks for the same as in the frame before
                request
                and request.skeleton is skeleton
                and request.how is skinning
                and request.space is space
                and request.is_for_all
                and models is None
            ):
                result = output_array(out, request.shape)
                status = _write_poses(world, request.query)  # refused if their number has changed
            if status != 0:
                request, result = self._prepare(world, skeleton, models, out, skinning, space)
                if status := _write_poses(world, request.query):
                    raise error_for(status, lib.ak_world_error(world))
            if gate.hook_fault is not None:
                gate.raise_hook_fault()
        return result

    def _prepare(
        self,
        world: Any,
        skeleton: Skeleton,
        models: Iterable[Model] | None,
        out: object,
        skinning: object,
        space: str,
    ) -> tuple[Request, NDArray[np.float32]]:
        if not isinstance(skeleton, Skeleton):
            raise ArgumentError(f"skeleton must be a Skeleton, got {skeleton!r:.100}")
        how = skinning if type(skinning) is bool else _skinning(skinning, skeleton)
        if joint_shape(space) != (4, 4) and how is not False:
            raise ArgumentError('skinning gives matrices, so it needs space="model"')
        chosen = None if models is None else self._chosen(models)
        count = (
            lib.ak_world_models(world, skeleton._c, ffi.NULL, 0) if chosen is None else len(chosen)
        )
        request = self._requests.get(out)
        if (
            request
            and (request.count, request.how, request.space) == (count, how, space)
            and request.skeleton is skeleton
        ):
            result = output_array(out, request.shape)
        else:
            request = Request(skeleton, count, how, space)
            result = output_array(out, request.shape)
            # NumPy refuses to resize an array that has a weak reference, so its data stays put.
            if space == "local":
                request.query.locals = ffi.from_buffer("ak_transform[]", result)
            else:
                request.query.matrices = ffi.from_buffer(_FLOATS, result)
            self._requests[result] = request
        request.is_for_all = chosen is None
        request.query.all_models = request.ids if chosen is None else ffi.NULL
        if chosen is not None:
            request.ids[0:count] = chosen
        return request, result

    def _chosen(self, models: Iterable[Model]) -> list[tuple[int]]:
        if not isinstance(models, Iterable):
            raise ArgumentError(f"models must be a list of models, got {models!r:.100}")
        return [Model._id_in(self._world, model, "each of models") for model in models]


def _skinning(given: object, skeleton: Skeleton) -> Skinning:
    if isinstance(given, Skin):
        return given
    if isinstance(given, np.bool_):
        return bool(given)
    binds, shape = input_array(given, "skinning", np.float32), (len(skeleton), 4, 4)
    if binds.shape != shape:
        raise ArgumentError(f"skinning must have shape {shape}, got {binds.shape}")
    return binds.tobytes()

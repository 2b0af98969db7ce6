"""Fitting a clip's steps to uneven ground."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from animkit._base.errors import ArgumentError
from animkit._base.native import ffi, flag, flicks, lib, new_def, number
from animkit._base.validators import takes_arguments
from animkit.assets.modifiers.base import (
    MakeCallback,
    Modifier,
    create_modifier,
    joint_name,
    vector,
)
from animkit.assets.modifiers.ground import Ground, grid_of, ground_callback
from animkit.assets.modifiers.legs import Leg, as_legs
from animkit.assets.skeleton import Skeleton

_NUMBERS = (
    "floor",
    "ray_height",
    "max_drop",
    "planted_height",
    "airborne_height",
    "height_rate",
    "max_tilt",
    "max_shift",
)


@dataclass(frozen=True)
class FootPlanter(Modifier):
    """Puts planted feet on the ground, and moves the hips so that the legs reach it.

    ``ground(origin, direction, length)`` casts a ray in world space, and returns the position that
    it hits or None. ``hips`` is by default the nearest joint above all the legs. ``floor`` is the
    height in model space that the clips walk on; other lengths are in leg lengths.
    ``look_ahead`` and ``plant_smoothing`` are seconds, and ``height_rate`` is per second.
    A foot tilts by up to ``max_tilt`` radians, and moves by up to ``max_shift`` to fit on a stair.
    ``toe`` is the (x, z) from a foot's joint to the tip of its toes, in model space at rest; by
    default it is told from the skeleton.
    """

    feet: Sequence[str | Leg]
    ground: Ground
    hips: str | None = None
    _: KW_ONLY
    move_hips: bool = True
    floor: float = 0.0
    ray_height: float = 1.0
    max_drop: float = 1.0
    planted_height: float = 0.04
    airborne_height: float = 0.2
    look_ahead: float = 0.15
    plant_smoothing: float = 0.1
    height_rate: float = 6.0
    max_tilt: float = 0.8
    max_shift: float = 0.35
    toe: Sequence[float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "feet", as_legs(self.feet, "feet"))
        if self.toe is not None:
            object.__setattr__(self, "toe", vector(self.toe, "toe", "xz"))
        if not takes_arguments(self.ground, 3):
            raise ArgumentError(
                "ground must be a function of origin, direction and length, or "
                f"HeightField(a function of x and z), got {self.ground!r:.100}"
            )

    def _create(self, skeleton: Skeleton, callback: MakeCallback) -> Any:
        definition = new_def("ak_foot_planter_def")
        definition.skeleton = skeleton._c
        definition.feet = chains = ffi.new("ak_leg[]", len(self.feet))
        definition.foot_count = len(self.feet)
        _memory = [leg._fill(chains[i]) for i, leg in enumerate(as_legs(self.feet, "feet"))]
        if grid := grid_of(self.ground):
            definition.height_field = grid._c
        else:
            definition.ground = ground_callback(self.ground, callback)
        if self.toe is not None:
            definition.toe = _toe = ffi.new("double[]", list(self.toe))
        if self.hips is not None:
            definition.hips = _hips = joint_name(self.hips, "hips")
        definition.move_hips = flag(self.move_hips, "move_hips")
        for name in _NUMBERS:
            setattr(definition, name, number(getattr(self, name), name))
        definition.look_ahead = flicks(self.look_ahead, "look_ahead")
        definition.plant_smoothing = flicks(self.plant_smoothing, "plant_smoothing")
        return create_modifier(lib.ak_foot_planter_create, definition)

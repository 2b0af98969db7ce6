"""Which invariants are on."""

import dataclasses
import math
import numbers
from typing import TYPE_CHECKING, Any, Literal, Self

from animkit._base.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit._base.native import flag
from animkit.invariants.watch import Watch

if TYPE_CHECKING:
    from animkit.runtime.world import World


@dataclasses.dataclass(frozen=True)
class Invariants:
    """Which invariants a watch checks; all are off by default.

    The fields are the keys of a scenario's ``[invariants]`` table. ``max_joint_speed`` is in model
    units a second; True or "auto" suits it to each skeleton. With ``allow_cuts``, a seek or a call
    without a fade is no pop. ``stuck_after`` is how many seconds late a restarted fade may be, 1
    by default. ``max_foot_slide`` is how many leg lengths a second a planted foot may move in the
    world; True is 1. ``no_ungrouped_leak`` is ``no_bind_pose_leak`` for tracks that have no group.
    ``max_tracks`` is how many tracks one Animator may have loaded; True is Roblox's 256.
    """

    no_bind_pose_leak: bool = False
    max_joint_speed: float | bool | Literal["auto"] | None = None
    markers_once: bool = False
    nothing_stuck: bool = False
    finite_poses: bool = False
    allow_cuts: bool = False
    stuck_after: float = 1.0
    max_foot_slide: float | bool | None = None
    no_ungrouped_leak: bool = False
    max_tracks: int | bool | None = None

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            if field.type is bool:
                flag(getattr(self, field.name), field.name)
        speed = self.max_joint_speed
        if isinstance(speed, bool):
            object.__setattr__(self, "max_joint_speed", "auto" if speed else None)
        elif not (speed is None or _is_positive(speed) or str(speed) == "auto"):
            raise ArgumentError(
                f'max_joint_speed must be a number above 0, true or "auto", got {speed!r:.100}'
            )
        slide = self.max_foot_slide
        if slide is False:
            object.__setattr__(self, "max_foot_slide", None)
        elif not (slide is None or slide is True or _is_positive(slide)):
            raise ArgumentError(
                "max_foot_slide must be a number of leg lengths a second above 0, or true, "
                f"got {slide!r:.100}"
            )
        tracks = self.max_tracks
        if tracks is False:
            object.__setattr__(self, "max_tracks", None)
        elif not (tracks is None or (isinstance(tracks, numbers.Integral) and int(tracks) > 0)):
            raise ArgumentError(
                f"max_tracks must be a whole number above 0, or true, got {tracks!r:.100}"
            )
        if not _is_positive(self.stuck_after):
            raise ArgumentError(
                f"stuck_after must be a number of seconds above 0, got {self.stuck_after!r:.100}"
            )

    @classmethod
    def all(cls, **overrides: Any) -> Self:
        """All but three invariants on, with ``overrides`` applied.

        Ask for ``max_foot_slide`` if the models really travel, and for ``no_ungrouped_leak`` and
        ``max_tracks`` in a program without a kit.
        """
        known = [field.name for field in dataclasses.fields(cls)]
        for name in overrides:
            if name not in known:
                raise UnknownNameError(
                    f'unknown invariant "{name:.100}"{did_you_mean(name, known)}'
                )
        everything = cls(
            no_bind_pose_leak=True,
            max_joint_speed="auto",
            markers_once=True,
            nothing_stuck=True,
            finite_poses=True,
        )
        return dataclasses.replace(everything, **overrides)

    def watch(self, world: "World", *, raises: bool = True) -> Watch:
        """Checks every call from now on. With ``raises=False`` it only collects ``failures``."""
        if not hasattr(world, "_observers"):
            raise ArgumentError(f"world must be a World, got {world!r:.100}")
        return Watch(self, world, flag(raises, "raises"))


def _is_positive(value: object) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and 0 < float(value) < math.inf  # type: ignore[arg-type]

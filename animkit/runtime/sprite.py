"""What a model shows of its sheet."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from animkit._base.native import ffi, flag, lib
from animkit._base.validators import Color, rgba
from animkit.assets.sprites.sheet import Quad

if TYPE_CHECKING:
    from animkit.runtime.nodes import Model


@dataclass(slots=True)
class Sprite:
    """``model.sprite``. It holds no state, and goes by the model's properties."""

    model: "Model"

    def _info(self) -> Any:
        info = ffi.new("ak_sprite_info *")
        self.model._gate.call(lib.ak_sprite_read, self.model._id, info, ffi.sizeof(info[0]))
        return info

    @property
    def frame(self) -> int:
        """Of the sheet. Setting it chooses what shows while no clip does."""
        return int(self._info().frame)

    @frame.setter
    def frame(self, frame: int) -> None:
        self.model.set("frame", frame)

    @property
    def clip_frame(self) -> int:
        """Counted within the clip, from 0."""
        return int(self._info().clip_frame)

    @property
    def flip_x(self) -> bool:
        """Whether it is mirrored left to right, about the pivot. False at first."""
        return bool(self._info().flip_x)

    @flip_x.setter
    def flip_x(self, flipped: bool) -> None:
        self.model.set("flip_x", flag(flipped, "flip_x"))

    @property
    def flip_y(self) -> bool:
        """Whether it is mirrored top to bottom, about the pivot. False at first."""
        return bool(self._info().flip_y)

    @flip_y.setter
    def flip_y(self, flipped: bool) -> None:
        self.model.set("flip_y", flag(flipped, "flip_y"))

    clipFrame, flipX = clip_frame, flip_x

    @property
    def tint(self) -> tuple[float, ...]:
        """RGBA, which starts as the sheet's ``color``."""
        info = self._info()  # owns the array
        return tuple(info.tint)

    @tint.setter
    def tint(self, color: Color) -> None:
        self.model.set("tint", rgba(color, "tint"))

    @property
    def quad(self) -> Quad:
        """What to draw now: its corners around the pivot, and their places in the texture."""
        info = self._info()
        return Quad._from_c(info.quad)

    @property
    def uv(self) -> tuple[float, ...]:
        """The frame's rectangle in the texture: left, bottom, right, top."""
        return self.quad.uv

"""Draws poses as stick figures, seen by a camera that follows the model."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from animkit.viz import View
from animkit.viz.bones import Bones
from animkit.viz.camera import Camera, bounds
from animkit.viz.motion import Floats, Motion
from animkit.viz.style import colour, fitted, ink

CAPTION_SIZE = 9
CAPTION_LINE_INCHES = 0.16

_MOST_CAPTIONED_TRACKS = 3
_FLOOR_LINES = 3  # each way


class StickFigure:
    """Its two sides have a colour each, so that near and far limbs can be told apart."""

    def __init__(self, axes: Axes, bones: Bones, grey: bool = False) -> None:
        self._bones = bones
        tints = {0: ink(), 1: colour(0), -1: colour(1)}
        colours = np.array([ink(0.3) if grey else tints[side] for side in bones.sides])
        colours[~bones.in_body] = ink(0)
        self._lines = LineCollection([], colors=colours[bones.ends[:, 1]], lw=2, capstyle="round")
        axes.add_collection(self._lines, autolim=False)
        nowhere = np.zeros(len(colours))
        self._dots = axes.scatter(nowhere, nowhere, s=13, c=colours, lw=0, zorder=3)

    def pose(self, flat: Floats) -> None:
        self._lines.set_segments(list(flat[self._bones.ends]))
        self._dots.set_offsets(flat)


class Shot:
    """The poses at some times, at one scale, over a floor whose lines stay put in the world."""

    def __init__(self, motion: Motion, times: Floats, view: View | None) -> None:
        self.bones, self._camera = Bones(motion.skeleton), Camera(view)
        self.times = motion.nearest(times)
        points = motion.points(self.times)
        self._centres = _followed(points, self.bones)
        self.flat = self._camera.project(points - self._centres[:, None])
        self.present = np.asarray(np.isfinite(points).any(axis=(1, 2)))
        heights = points[:, self.bones.in_body, 1]
        self._floor = min(heights[np.isfinite(heights)], default=0)
        self._reach = 0.3 * self.bones.size
        corners = self._reach * np.array([(x, 0, z) for x in (-1, 1) for z in (-1, 1)])
        corners[:, 1] = self._floor - min(self._centres[self.present, 1], default=0)
        body = self.flat[:, self.bones.in_body].reshape(-1, 2)
        self.box = bounds(np.vstack([body, self._camera.project(corners)]))
        self.captions = [
            motion.playing(time)[:_MOST_CAPTIONED_TRACKS] if present else []
            for time, present in zip(self.times, self.present, strict=True)
        ]

    @property
    def aspect(self) -> float:
        """Height over width."""
        width, height = self.box[1] - self.box[0]
        return float(height / width)

    @property
    def caption_inches(self) -> float:
        return CAPTION_LINE_INCHES * (1 + max(map(len, self.captions)))

    def caption(self, frame: int, inches: float) -> str:
        decimals = 2 if np.ptp(self.times) > 0.01 * len(self.times) else 3
        time = f"{self.times[frame]:.{decimals}f} s{'' if self.present[frame] else ', absent'}"
        tracks = [
            f"{fitted(name, inches - 0.5, CAPTION_SIZE)} {weight:.0%}"
            for name, weight in self.captions[frame]
        ]
        return "\n".join([time, *tracks])

    def floor(self, frame: int) -> list[Floats]:
        if not self.present[frame]:
            return []
        centre, reach = self._centres[frame], self._reach
        gap, height = 2 * reach / _FLOOR_LINES, self._floor - centre[1]
        xs, zs = ((reach - centre[k]) % gap + gap * np.arange(_FLOOR_LINES) - reach for k in (0, 2))
        lines = [[(x, height, -reach), (x, height, reach)] for x in xs]
        lines += [[(-reach, height, z), (reach, height, z)] for z in zs]
        return list(self._camera.project(np.array(lines)))


class Frame:
    """Axes that show any one moment of a shot, with a caption below."""

    def __init__(self, axes: Axes, shot: Shot, inches: float) -> None:
        self._shot, self._inches = shot, inches
        axes.set_axis_off()
        frame_box(axes, shot.box)
        self._floor = LineCollection([], colors=[ink(0.2)], linewidths=0.6, zorder=1)
        axes.add_collection(self._floor, autolim=False)
        self._figure = StickFigure(axes, shot.bones)
        self._caption = axes.text(
            0.5, 0, "", transform=axes.transAxes, ha="center", va="top", size=CAPTION_SIZE
        )

    def show(self, frame: int) -> None:
        self._floor.set_segments(self._shot.floor(frame))
        self._figure.pose(self._shot.flat[frame])
        self._caption.set_text(self._shot.caption(frame, self._inches))


def frame_box(axes: Axes, box: Floats) -> None:
    axes.set(xlim=box[:, 0], ylim=box[:, 1], aspect="equal")


def _followed(points: Floats, bones: Bones) -> Floats:
    """Where the camera is aimed. A jump stays in the frame, and a long fall is followed."""
    centres = np.nan_to_num(points[:, bones.root])
    body = points[:, bones.in_body].mean(axis=1)
    known = np.isfinite(body).all(axis=1)
    if known.any() and np.ptp((body - centres)[known], axis=0).max() > bones.size:
        centres = np.nan_to_num(body)  # the clip travels away from its root
    if not known.any() or np.ptp(centres[known, 1]) < 1.5 * bones.size:
        centres[:, 1] = 0
    return centres

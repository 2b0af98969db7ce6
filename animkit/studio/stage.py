"""The preview: a clip or a graph, played in a world of its own, and packed for the page's views."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animkit._base.printable import printable
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.assets.sampling import sample
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.assets.transforms import compose
from animkit.editor.values import joint_named
from animkit.formats.meshes.shapes import MODEL, Body, box, from_srgb
from animkit.formats.origins import source_of
from animkit.inspector.bodies import BodyTable
from animkit.inspector.curves import CurveTable, Json, decimals_for
from animkit.inspector.frames import pack_frames
from animkit.inspector.skeletons import facing, framing, skeleton_outline
from animkit.inspector.sprites import sheet_outline
from animkit.runtime.nodes import Node
from animkit.runtime.world import World

_MOST_MARKED = 12  # more nodes than this are the bones of a skeleton that is not here
_SURVEYED = 32  # poses of a clip, to find its floor
_SLACK = 0.2  # how far the model may stray, as a share of its size, before the camera follows
_BOX_SIZE = 2.5  # what the camera takes in around the box
_BOX_YAW = 1.3  # radians, from where all three of its axes show


class Player:
    """One motion on one model. Each target that is not a joint gets a node."""

    def __init__(
        self, motion: Clip | Graph, skeleton: Skeleton | None, sheet: SpriteSheet | None
    ) -> None:
        self.motion = motion
        self.world = World()
        self.model = self.world.spawn("Preview", skeleton, sheet=sheet)
        animator = self.model.find("Animator", recursive=True)
        self.moved: list[Node] = []
        self.morphed: list[str] = []
        clips = [motion] if isinstance(motion, Clip) else motion.clips.values()
        for target, properties in _targets(clips).items():
            if joint := joint_named(skeleton, target):
                self.morphed += [joint] * ("weights" in properties)
            elif target:
                node = self.world.create("Part", target, parent=self.model)
                self.moved += [node] * bool(properties & {"position", "translation"})
        self.world.assets["preview"] = motion
        self.track = animator.load_animation("preview")
        if isinstance(motion, Clip):
            self.track.looped = False
        self.track.play(fade=0, speed=isinstance(motion, Graph) * 1.0)


class Stage:
    """Draws what a player shows. Without a skeleton or a sheet, a box stands in for the model."""

    def __init__(self, skeleton: Skeleton | None, sheet: SpriteSheet | None, path: Path) -> None:
        self.bodies = BodyTable()
        self.outline: Json = {"skeleton": None, "sprite": None}
        self._skeleton = skeleton
        self._body = Body()
        self._focus: NDArray[Any] | None = None
        self._size, self._floor, self._lift = _BOX_SIZE, -0.5, np.zeros(3)
        if sheet is not None:
            source = source_of(sheet)
            folder, root = (source.path.parent, source.root) if source else (path.parent, None)
            self.outline["sprite"] = sheet_outline(sheet, folder, root, self.bodies)
        if skeleton is not None:
            index, self._body = self.bodies.of(skeleton, source_of(skeleton))
            rest = sample(Clip("Rest", {}), skeleton, 0)
            [focus], self._size, self._floor = framing(skeleton, self._body, rest)
            self._lift = focus - _middle(rest[0])
            self._outline(skeleton, index, facing(skeleton, np.eye(4)[None]))
        elif sheet is None:
            self._outline(
                Skeleton(["Model"], [-1]), self.bodies.add(_stand_in(), "the box"), _BOX_YAW
            )

    def _outline(self, skeleton: Skeleton, body: int | None, facing: float) -> None:
        looks = {"body": body, "ground": None, "facing": facing, "size": self._size}
        self.outline["skeleton"] = skeleton_outline(skeleton) | looks

    def aim_at(self, clip: Clip) -> None:
        """Frames the next pose afresh. Bare bones, as in a BVH, need not rest on their floor."""
        self._focus = None
        if self._skeleton is not None and not self._body.meshes:
            poses = sample(clip, self._skeleton, np.linspace(0, clip.length, _SURVEYED))
            self._floor = float(np.nan_to_num(poses[..., 1, 3]).min())

    def frame(self, player: Player, curves: CurveTable) -> Json:
        """What changes of ``outline``, as a run of one sample."""
        model, frame = player.model, {}
        if self.outline["sprite"]:
            sprite = model.sprite
            frame["sprite"] = {
                "frames": curves.add([sprite.frame], 0),
                "flips": curves.add([(sprite.flip_x, sprite.flip_y)], 0),
                "tints": curves.add([sprite.tint]),
            }
        if self.outline["skeleton"]:
            frame["skeleton"] = self._pose(player, curves)
        marks = [
            {
                "name": printable(node.name),
                "positions": curves.add([node.position]),
                "colors": curves.add([(1, 1, 1, 1)]),
            }
            for node in (player.moved if len(player.moved) <= _MOST_MARKED else ())
        ]
        return frame | {"parts": {"each": marks}}

    def _pose(self, player: Player, curves: CurveTable) -> Json:
        model, skeleton, size = player.model, self._skeleton, self._size
        placement = compose(np.array([[*model.position, *model.rotation, *model.scale]]))
        pose = np.nan_to_num(placement if skeleton is None else placement @ model.pose())
        wanted = _middle(pose) + self._lift
        slack = np.zeros(3) if self._focus is None else self._focus - wanted
        self._focus = wanted + slack.clip(-_SLACK * size, _SLACK * size)
        is_placed = any(MODEL in mesh.joints for mesh in self._body.meshes)
        return pack_frames(pose[None], size, curves) | {
            "placement": pack_frames(placement[None], size, curves) if is_placed else None,
            "morphWeights": {
                skeleton.index(joint): curves.add([model.joint(joint).get("weights")])
                for joint in player.morphed
                if skeleton is not None
            },
            "focus": curves.add([self._focus], decimals_for(size)),
            "floor": self._floor,
        }


def _stand_in() -> Body:
    """A box with its X, Y and Z axes in red, green and blue, so that any turn shows."""
    colours = from_srgb(226, 72, 78), from_srgb(60, 178, 110), from_srgb(70, 130, 235)
    axes = [
        box("Model", 0, 0.1 + 0.4 * axis, colour, 0.7 * axis)
        for axis, colour in zip(np.eye(3), colours, strict=True)
    ]
    return Body([box("Model", 0, (1, 1, 1), from_srgb(176, 190, 214)), *axes])


def _middle(pose: NDArray[Any]) -> NDArray[np.float64]:
    positions = pose[:, :3, 3].astype(np.float64)
    return np.asarray((positions.min(axis=0) + positions.max(axis=0)) / 2)


def _targets(clips: Iterable[Clip]) -> dict[str, set[str]]:
    """With the properties that the clips animate on each."""
    targets: dict[str, set[str]] = {}
    for clip in clips:
        for target, properties in clip.channels.items():
            targets.setdefault(target, set()).update(properties)
    return targets

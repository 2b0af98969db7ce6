"""What one file holds."""

from collections.abc import Iterable, Mapping

from animkit.clip import Clip, ClipsByName
from animkit.errors import ArgumentError
from animkit.skeleton import Skeleton
from animkit.sprites.sheet import SpriteSheet


class Bundle:
    """A skeleton and a sprite sheet, either of which may be None, and a dict of clips by name.

    ``clips`` may also be given as a list. Without it, the bundle has the sheet's clips.
    """

    def __init__(
        self,
        skeleton: Skeleton | None = None,
        clips: Mapping[str, Clip] | Iterable[Clip] | None = None,
        sheet: SpriteSheet | None = None,
    ) -> None:
        if not isinstance(sheet, SpriteSheet | None):
            raise ArgumentError(f"sheet must be a SpriteSheet or None, got {sheet!r:.100}")
        if clips is None:
            clips = () if sheet is None else sheet.clips
        if not isinstance(skeleton, Skeleton | None):
            raise ArgumentError(f"skeleton must be a Skeleton or None, got {skeleton!r:.100}")
        if not isinstance(clips, Iterable):
            raise ArgumentError(f"clips must be a dict or a list of Clip, got {clips!r:.100}")
        self.skeleton = skeleton
        self.sheet = sheet
        self.clips: dict[str, Clip] = ClipsByName()
        named = clips.items() if isinstance(clips, Mapping) else ((None, clip) for clip in clips)
        for key, clip in named:
            if not isinstance(clip, Clip):
                raise ArgumentError(f"each of clips must be a Clip, got {clip!r:.100}")
            name = clip.name if key is None else key
            if name in self.clips:
                raise ArgumentError(f'two clips are named "{name:.100}"')
            self.clips[name] = clip

    def __repr__(self) -> str:
        sheet = "" if self.sheet is None else f", {self.sheet!r}"
        return f"<Bundle of {self.skeleton!r}{sheet} and clips {list(self.clips)!r}>"

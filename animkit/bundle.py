"""What one file holds."""

from collections.abc import Iterable, Mapping

from animkit.clip import Clip
from animkit.errors import ArgumentError, UnknownNameError, did_you_mean
from animkit.skeleton import Skeleton


class _ClipsByName(dict[str, Clip]):
    def __missing__(self, name: str) -> Clip:
        raise UnknownNameError(f'unknown clip "{name!s:.100}"{did_you_mean(str(name), self)}')


class Bundle:
    """A skeleton, or None, and a dict of clips by name. ``clips`` may also be given as a list."""

    def __init__(
        self, skeleton: Skeleton | None, clips: Mapping[str, Clip] | Iterable[Clip] = ()
    ) -> None:
        if not isinstance(skeleton, Skeleton | None):
            raise ArgumentError(f"skeleton must be a Skeleton or None, got {skeleton!r:.100}")
        if not isinstance(clips, Iterable):
            raise ArgumentError(f"clips must be a dict or a list of Clip, got {clips!r:.100}")
        self.skeleton = skeleton
        self.clips: dict[str, Clip] = _ClipsByName()
        named = clips.items() if isinstance(clips, Mapping) else ((None, clip) for clip in clips)
        for key, clip in named:
            if not isinstance(clip, Clip):
                raise ArgumentError(f"each of clips must be a Clip, got {clip!r:.100}")
            name = clip.name if key is None else key
            if name in self.clips:
                raise ArgumentError(f'two clips are named "{name:.100}"')
            self.clips[name] = clip

    def __repr__(self) -> str:
        return f"<Bundle of {self.skeleton!r} and clips {list(self.clips)!r}>"

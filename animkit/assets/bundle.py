"""What one file holds."""

from collections.abc import Iterable, Mapping
from typing import Any

from animkit._base.errors import ArgumentError, UnknownNameError, did_you_mean, place
from animkit._base.native import flag
from animkit._base.validators import table
from animkit.assets.bank.config import AnimConfig, make_config
from animkit.assets.bank.layer import complete_layer
from animkit.assets.clip import Clip, ClipsByName
from animkit.assets.display import Shown
from animkit.assets.graph import Graph
from animkit.assets.skeleton import Skeleton
from animkit.assets.skin import Skin
from animkit.assets.sprites.sheet import SpriteSheet

_ARGUMENTS = ("skeleton", "clips", "sheet", "graphs", "bank", "layers", "smooth_fades")


class Bundle(Shown):
    """A skeleton and a sprite sheet, either of which may be None, and clips and graphs by name.

    ``clips`` may also be given as a list. Without it, the bundle has the sheet's clips.
    The clips that its graphs play and its layers refer to join them.

    The rest is for ``kit.register_bundle``, and empty or off by default. ``bank`` is as for
    ``kit.register_bank``, with the names of its graphs and clips as ids. ``layers`` has each one's
    keywords for ``kit.register_layer``, from the lowest up. ``smooth_fades`` is as for ``Kit``.
    """

    def __init__(
        self,
        skeleton: Skeleton | None = None,
        clips: Mapping[str, Clip] | Iterable[Clip] | None = None,
        sheet: SpriteSheet | None = None,
        graphs: Mapping[str, Graph] | None = None,
        *,
        bank: Mapping[str, AnimConfig | Mapping[str, Any]] | None = None,
        layers: Mapping[str, Mapping[str, Any]] | None = None,
        smooth_fades: bool = False,
    ) -> None:
        if not isinstance(sheet, SpriteSheet | None):
            raise ArgumentError(f"sheet must be a SpriteSheet or None, got {sheet!r:.100}")
        if clips is None:
            clips = () if sheet is None else sheet.clips
        if not isinstance(skeleton, Skeleton | None):
            raise ArgumentError(f"skeleton must be a Skeleton or None, got {skeleton!r:.100}")
        self.skeleton = skeleton
        """Its skeleton, or None."""
        self.sheet = sheet
        """Its sprite sheet, or None."""
        self.clips: dict[str, Clip] = ClipsByName.of(clips)
        """Its clips, by name."""
        self.graphs: dict[str, Graph] = _GraphsByName()
        """Its graphs, by name."""
        if graphs is not None:
            self._add_graphs(graphs)
        self.bank: dict[str, AnimConfig] = {}
        """Each animation's config, by name."""
        self.layers: dict[str, dict[str, Any]] = {}
        """Each layer's keywords, by name, from the lowest up."""
        self.smooth_fades = flag(smooth_fades, "smooth_fades")
        for name, config in table({} if bank is None else bank, "bank").items():
            with place(f'animation "{name:.100}"'):
                self.bank[name] = make_config(config, {})
        for name, keywords in table({} if layers is None else layers, "layers").items():
            with place(f'layer "{name:.100}"'):
                self.layers[name] = complete_layer(name, keywords)
        references = ((name, layer["reference"]) for name, layer in self.layers.items())
        self._join((name, clip.name, clip) for name, clip in references if clip is not None)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"bank": {}, "layers": {}, "smooth_fades": False} | state)

    def replace(self, **changes: Any) -> "Bundle":
        """A copy, with these arguments of ``Bundle`` changed."""
        return Bundle(**{name: getattr(self, name) for name in _ARGUMENTS} | changes)

    @property
    def motions(self) -> dict[str, Clip | Graph]:
        """Its clips and graphs by the ids that a world gets. A graph hides a clip of its name."""
        both: dict[str, Clip | Graph] = {**self.clips, **self.graphs}
        return {name: motion for name, motion in both.items() if name}

    @property
    def skins(self) -> tuple[Skin, ...]:
        """Its skeleton's: how each mesh is bound, in the file's order."""
        return () if self.skeleton is None else self.skeleton.skins

    def _add_graphs(self, graphs: Mapping[str, Graph]) -> None:
        if not isinstance(graphs, Mapping) or not all(
            isinstance(name, str) and isinstance(graph, Graph) for name, graph in graphs.items()
        ):
            raise ArgumentError(f"graphs must be a dict of name to Graph, got {graphs!r:.100}")
        self.graphs.update(graphs)
        self._join((name, *item) for name, graph in graphs.items() for item in graph.clips.items())

    def _join(self, clips: Iterable[tuple[str, str, Clip]]) -> None:
        """Adds those that it lacks. Each comes with what uses it, and the name that it wants."""
        held = set(map(id, self.clips.values()))
        for user, name, clip in clips:
            if id(clip) not in held:
                held.add(id(clip))
                free = name
                while free in self.clips:
                    free = f"{user}/{free}"
                self.clips[free] = clip

    def _stand_ins(self, clips: Mapping[str, Clip]) -> dict[int, Clip]:
        return {id(old): clips[name] for name, old in self.clips.items() if name in clips}

    def _with_clips(self, clips: Mapping[str, Clip]) -> "Bundle":
        """A copy whose graphs and layers also take ``clips`` for its own of those names."""
        new = self._stand_ins(clips)
        layers = {
            name: layer | {"reference": new.get(id(layer["reference"]), layer["reference"])}
            for name, layer in self.layers.items()
        }
        graphs = self.graphs_with(clips)
        return self.replace(clips={**self.clips, **clips}, graphs=graphs, layers=layers)

    def graphs_with(self, clips: Mapping[str, Clip]) -> dict[str, Graph]:
        """Its graphs, playing ``clips`` in place of the bundle's own of those names."""
        new = self._stand_ins(clips)
        return {
            name: Graph(
                {slot: new.get(id(clip), clip) for slot, clip in graph.clips.items()},
                **graph.description(),
            )
            for name, graph in self.graphs.items()
        }

    def __repr__(self) -> str:
        sheet = "" if self.sheet is None else f", {self.sheet!r}"
        graphs = f", graphs {list(self.graphs)!r}" * bool(self.graphs)
        bank = f", bank {list(self.bank)!r}" * bool(self.bank)
        return f"<Bundle of {self.skeleton!r}{sheet}{bank}{graphs} and clips {list(self.clips)!r}>"


class _GraphsByName(dict[str, Graph]):
    def __missing__(self, name: str) -> Graph:
        raise UnknownNameError(f'unknown graph "{name!s:.100}"{did_you_mean(str(name), self)}')

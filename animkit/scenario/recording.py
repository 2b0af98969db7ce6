"""A recorded run as data, and its text as a scenario and as Python."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from animkit._base.printable import printable
from animkit.assets.asset_number import asset_number
from animkit.assets.bank.config import AnimConfig
from animkit.assets.bank.layer import LayerConfig
from animkit.assets.clip import Clip, Marker
from animkit.assets.graph import Graph
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.formats.ids import BUILTIN
from animkit.invariants import Invariants
from animkit.scenario import inline
from animkit.scenario.controls import NOTHING
from animkit.scenario.graphs import graph_table, played_clips
from animkit.scenario.model import Table
from animkit.scenario.parser import FORMAT
from animkit.scenario.recorded_names import changed_fields, unused
from animkit.scenario.toml_text import comment, key, short_seconds, table

_POSITIONAL = ("name", "id", "dt", "label", "property", "key", "value")


@dataclass(eq=False)
class Entry:
    """A call, or a step."""

    time: int  # on the scenario's clock, which a restore does not turn back
    call: str
    subject: Table = field(default_factory=dict)
    arguments: Table = field(default_factory=dict)
    after_event: int | None = None
    error: BaseException | None = None
    left_out: str = ""  # why, for a call that changed nothing and that a scenario cannot make

    def __str__(self) -> str:
        kind, _, method = self.call.partition(".")
        arguments = dict(self.arguments)
        if kind == "rig" or method in ("snapshot", "spawn", "tween", "load_animation"):
            arguments.pop("label", None)
        owners = [str(given) for name, given in self.subject.items() if name != "stale"]
        if kind in ("world", "kit"):
            words, owners = [repr(owner) for owner in owners], [kind]
        else:
            words = []
            owners += [kind] if kind in ("rig", "control", "helper") else []
        if self.subject.get("stale"):
            owners[-1] = f"old_{owners[-1]}"
        words += [repr(arguments.pop(name)) for name in _POSITIONAL if name in arguments]
        words += [f"{name}={given!r}" for name, given in arguments.items()]
        line = f"{'.'.join(owners)}.{method}({', '.join(words)})"
        if self.call == "world.empty_step":
            line = "world.step(0)"
        elif self.call == "world.snapshot" or (
            method in ("tween", "load_animation") and "label" in self.arguments
        ):
            line = f"{self.arguments['label']} = {line}"
        elif self.call == "world.restore" and self.arguments:
            line = f"world.restore({self.arguments['label']})"
        remarks = ["in a handler"] if self.after_event is not None else []
        remarks += [f"raised {type(self.error).__name__}"] if self.error else []
        return printable(f"{line}  # {', '.join(remarks)}" if remarks else line)


class Layer(NamedTuple):
    config: LayerConfig
    reference: Clip | None = None


@dataclass
class Recording:
    options: Table = field(default_factory=dict)  # top-level keys
    assets: dict[str, Clip | Graph] = field(default_factory=dict)
    layers: dict[str, Layer] = field(default_factory=dict)
    bank: dict[str, AnimConfig] = field(default_factory=dict)
    models: dict[str, Table] = field(default_factory=dict)  # skeletons and sheets are still objects
    parts: dict[str, Table] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    steps: list[int] = field(default_factory=list)

    def spelling(self, id: str) -> str:
        """The key of ``assets`` that an id finds, as in a world."""
        if id in self.assets or (number := asset_number(id)) is None:
            return id
        return max((other for other in self.assets if asset_number(other) == number), default=id)

    def motion(self, id: str) -> Clip | Graph | None:
        return self.assets.get(self.spelling(id))

    def text(
        self,
        folder: Path,
        invariants: Invariants | Table | None,
        note: str,
        failure: BaseException | None,
    ) -> str:
        loads = (e for e in self.entries if e.call == "model.load_animation" and not e.left_out)
        ids = [*(config.id for config in self.bank.values()), *(e.arguments["id"] for e in loads)]
        used = {self.spelling(id): self.motion(id) for id in ids}
        references = {
            id: inline.reference(clip, folder) if clip else NOTHING
            for id, clip in used.items()
            if not isinstance(clip, Graph)
        }
        clips = {id: c for id, c in used.items() if isinstance(c, Clip) and not references[id]}

        def id_of(clip: Clip) -> str:
            """One that comes from no file is added to those that are written out."""
            file = inline.reference(clip, folder)
            if file and used.get(file, clip) is clip:
                return file
            id = next((id for id, other in clips.items() if other is clip), None)
            clips[id := id or unused(clip.name, {*used, *clips})] = clip
            return id

        graphs = [_graph(id, of, id_of) for id, of in used.items() if isinstance(of, Graph)]
        layers = [_layer(name, layer, id_of) for name, layer in self.layers.items()]
        written: dict[Skeleton, str] = {}
        sheets: dict[SpriteSheet, str] = {}
        sections = [
            comment(note) + table("", {"format": FORMAT, **self.options, **self._timing()}),
            *_optional("[invariants]", _invariants_table(invariants)),
            *_optional("[assets]", {id: to for id, to in references.items() if to and to != id}),
            *self._models(folder, written, sheets),
            *(table(f"[parts.{key(name)}]", part) for name, part in self.parts.items()),
            *layers,
            *graphs,
            *(table(f"[bank.{key(name)}]", self._config(c)) for name, c in self.bank.items()),
            *self._calls(failure),
            *(
                table(f"[skeletons.{name}]", inline.skeleton_table(skeleton))
                for skeleton, name in written.items()
            ),
            *(table(f"[sheets.{name}]", inline.sheet_table(of)) for of, name in sheets.items()),
            *(_clip(id, clip) for id, clip in clips.items()),
        ]
        return "\n".join(sections)

    def _timing(self) -> Table:
        if not self.steps:
            return {}
        steps = self.steps[:1] if len(set(self.steps)) == 1 else self.steps
        return {"duration": short_seconds(sum(self.steps)), "steps": [*map(short_seconds, steps)]}

    def _models(
        self, folder: Path, written: dict[Skeleton, str], sheets: dict[SpriteSheet, str]
    ) -> Iterator[str]:
        for name, options in self.models.items():
            skeleton = options["skeleton"]
            keys = (
                {"skeleton": NOTHING}
                if skeleton is None
                else inline.skeleton_keys(skeleton, folder)
            )
            keys = keys or {"skeleton": written.setdefault(skeleton, f"Skeleton{len(written) + 1}")}
            model = options | keys
            if sheet := options.get("sheet"):
                file = inline.reference(sheet, folder)
                model["sheet"] = file or sheets.setdefault(sheet, f"Sheet{len(sheets) + 1}")
            if model["skeleton"] == (NOTHING if sheet else BUILTIN):
                del model["skeleton"]
            yield table(f"[models.{key(name)}]", model)

    def _config(self, config: AnimConfig) -> Table:
        clip = self.motion(config.id)
        present = (
            [marker.name for marker in clip.markers] if isinstance(clip, Clip) else config.markers
        )
        # A name that the clip lacks never fires, and in a scenario it counts as a typo.
        markers = [
            inline.marker_table(marker) if isinstance(marker, Marker) else marker
            for marker in config.markers
            if isinstance(marker, Marker) or marker in present
        ]
        return changed_fields(config, "markers") | ({"markers": markers} if markers else {})

    def _calls(self, failure: BaseException | None) -> Iterator[str]:
        cloned = any(entry.call == "model.clone" for entry in self.entries)
        for entry in self.entries:
            if entry.left_out:
                yield comment(f"Left out: {entry}\n{entry.left_out}")
            elif entry.call != "world.step":
                call = (
                    entry.call.removeprefix("rig.") if entry.call != "rig.destroy" else entry.call
                )
                values = {"time": short_seconds(entry.time), "call": call}
                values |= entry.subject | entry.arguments
                if len(self.models) == 1 and not cloned:
                    values.pop("model", None)
                if entry.after_event is not None:
                    values["after_event"] = entry.after_event
                if entry.error is not None and entry.error is not failure:
                    values["raises"] = type(entry.error).__name__
                yield table("[[at]]", values)


def _optional(header: str, values: Table) -> list[str]:
    return [table(header, values)] if values else []


def _invariants_table(invariants: Invariants | Table | None) -> Table:
    if isinstance(invariants, Invariants):
        return changed_fields(invariants)
    return dict(invariants or {})


def _graph(asset_id: str, graph: Graph, id_of: Callable[[Clip], str]) -> str:
    name, options = f"graphs.{key(asset_id)}", graph_table(graph)
    ids = {slot: id_of(clip) for slot, clip in played_clips(graph).items()}
    states, transitions = options.pop("states"), options.pop("transitions", ())
    return "".join(
        [
            table(f"[{name}]", {"clips": ids} | options),
            table(f"[{name}.states]", states),
            *(table(f"[[{name}.transitions]]", transition) for transition in transitions),
        ]
    )


def _layer(name: str, layer: Layer, id_of: Callable[[Clip], str]) -> str:
    options = layer.config._asdict() | {"reference": layer.reference and id_of(layer.reference)}
    if layer.config.space != "local":
        options["space"] = layer.config.space
    return table(f"[layers.{key(name)}]", {k: v for k, v in options.items() if v is not None})


def _clip(asset_id: str, clip: Clip) -> str:
    name = f"clips.{key(asset_id)}"
    channels = (
        table(
            f"[{name}.channels.{key(target)}]",
            {prop: inline.keys_table(keys) for prop, keys in properties.items()},
        )
        for target, properties in clip.channels.items()
    )
    return table(f"[{name}]", inline.clip_table(clip)) + "".join(channels)

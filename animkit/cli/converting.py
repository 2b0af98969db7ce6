"""What ``animkit convert`` does."""

import os
from dataclasses import dataclass
from pathlib import Path

import animkit as ak
from animkit._base.log import logger
from animkit.assets.mirroring import mirrored_graph
from animkit.cli import loading
from animkit.cli.gathering import Gathered, files_in
from animkit.cli.output import plain, write_lines
from animkit.formats.extraction import extract
from animkit.formats.files import stem_of
from animkit.formats.ids import BUILTIN
from animkit.formats.saver import writer_for
from animkit.show import outline


class PartlyConvertedError(ak.AnimKitError):
    """``mistakes`` names each file of a folder that was left out."""

    def __init__(self, *mistakes: str) -> None:
        super().__init__(*mistakes)
        self.mistakes = mistakes


@dataclass(frozen=True)
class Options:
    flags: loading.Flags
    clips: list[str]
    skeleton: str | None
    graphs: list[str]
    retarget: str | None
    mirror: bool
    format: str | None
    compression: dict[str, float] | None = None  # keywords for ak.compress


def compression(
    wanted: bool, error: float | None, skin_distance: float | None
) -> dict[str, float] | None:
    given = {"error": error, "skin_distance": skin_distance}
    keywords = {name: value for name, value in given.items() if value is not None}
    if keywords and not wanted:
        raise ak.ArgumentError("--max-error and --skin-distance go with --compress")
    return keywords if wanted else None


def convert(source: str, target: str, options: Options) -> None:
    path = Path(target)
    to_folder = target.endswith(("/", os.sep)) or (not path.suffix and path.is_dir())
    suffix = f".{(options.format or 'anim').lower().removeprefix('.')}"
    if options.format and not to_folder:
        raise ak.ArgumentError("--format goes with a FOLDER/; a file's extension names its format")
    if suffix == ".animsm":
        raise ak.ArgumentError("--format takes a format that holds clips, and not animsm")
    # A wrong extension should not have to wait for a long load.
    to_bytes = writer_for(f"{target}*{suffix}" if to_folder else target)
    if options.compression is not None and (suffix if to_folder else path.suffix.lower()) != ".akb":
        raise ak.ArgumentError("only .akb files hold compressed clips; give one, or --format akb")

    converter, failures = _Converter(options), []
    from_folder = source != BUILTIN and os.path.isdir(source)  # noqa: PTH112
    if from_folder:
        gathered = Gathered()
        gathered.read(files_in(Path(source), path), converter.of_folder)
        bundle, failures = gathered.bundle, gathered.failures
    else:
        bundle = converter.of_file(source)
    try:
        if failures and not bundle.clips:
            raise ak.ArgumentError(f"{source}: no clip could be converted")
        if options.clips:
            bundle = _with_only(bundle, options.clips)
        _add_graphs(bundle, options.graphs)
        if to_folder:
            files = extract(bundle, path, suffix, to_bytes, failures if from_folder else None)
            write_lines([plain(f"Wrote {file}") for file in files])
        else:
            _save(bundle, target)
    except ak.AnimKitError as error:
        failures.append(str(error))
    if failures:
        raise PartlyConvertedError(*failures)


class _Converter:
    """Loads a file, then retargets, mirrors and compresses its clips."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._given = _skeleton_of(options.skeleton, options.flags)
        reach = {flag: given for flag, given in options.flags.items() if flag == "root"}
        self._target = _skeleton_of(options.retarget, {} if options.retarget == BUILTIN else reach)
        self._first: ak.Skeleton | None = None  # for those files of a folder that have none

    def of_file(self, file: str) -> ak.Bundle:
        is_scenario = Path(file).suffix.lower() == ".toml"
        bundle = (
            _bake(file, self._options.flags)
            if is_scenario
            else loading.load(file, self._options.flags)
        )
        if self._options.clips:
            bundle = _with_only(bundle, self._options.clips)
        return self._moved(bundle)

    def of_folder(self, path: Path) -> ak.Bundle:
        """A file's only clip is named after the file."""
        bundle = loading.load(str(path), self._options.flags)
        self._first = self._first or bundle.skeleton
        if len(bundle.clips) == 1 and not (bundle.graphs or bundle.bank or bundle.layers):
            (clip,) = bundle.clips.values()
            bundle = ak.Bundle(bundle.skeleton, [clip.replace(name=stem_of(path))], bundle.sheet)
        if wanted := self._options.clips:
            bundle = _with_only(bundle, [name for name in wanted if name in bundle.clips])
        return self._moved(bundle)

    def _moved(self, bundle: ak.Bundle) -> ak.Bundle:
        bundle.skeleton = self._given or bundle.skeleton
        target, mirror = self._target, self._options.mirror
        keywords = self._options.compression
        if target is None and not mirror and keywords is None:
            return bundle
        if (bundle.bank or bundle.layers) and (target is not None or mirror):
            raise ak.ArgumentError(
                "--retarget and --mirror cannot carry the joints and markers that a bank names; "
                "give its scenario the keys retarget and mirror, and bake that"
            )
        source = bundle.skeleton or self._first
        clips = dict(bundle.clips)
        for name, clip in clips.items():
            if source is None and bundle.sheet is not None and target is None and not mirror:
                continue  # a sprite has no joints to compress
            if source is None:
                raise ak.ArgumentError(
                    f'"{name}" comes with no skeleton; give the one that it was made for, '
                    "with --skeleton FILE"
                )
            moved = clip if target is None else ak.retarget(clip, source, target)
            clips[name] = ak.mirror(moved, target or source) if mirror else moved
            if keywords is not None:
                clips[name] = ak.compress(clips[name], target or source, **keywords)
        changed = bundle._with_clips(clips)
        graphs = changed.graphs
        if mirror:
            graphs = {name: mirrored_graph(graph, graph.clips) for name, graph in graphs.items()}
        return changed.replace(skeleton=target or bundle.skeleton, graphs=graphs)


def _bake(file: str, flags: loading.Flags) -> ak.Bundle:
    from animkit.scenario import bake, read_scenario  # which other files need not wait for

    if flags:
        raise ak.ArgumentError(
            f"options for loading go in a scenario, under the key load, and not beside {file}"
        )
    return bake(read_scenario(file))


def _skeleton_of(file: str | None, flags: loading.Flags) -> ak.Skeleton | None:
    if file is None:
        return None
    skeleton = loading.load(file, flags).skeleton
    if skeleton is None:
        raise ak.ArgumentError(f"{file} has no skeleton")
    return skeleton


def _save(bundle: ak.Bundle, target: str) -> None:
    suffix = Path(target).suffix.lower()
    if suffix == ".animsm" and not bundle.graphs:
        bundle.graphs[Path(target).stem] = ak.Graph(bundle.clips)
    if suffix == ".anim" and len(bundle.clips) > 1:
        raise ak.ArgumentError(
            "a .anim file holds one clip; give a FOLDER/ for all, "
            f"or --clip with one of {', '.join(bundle.clips):.300}"
        )
    ak.save(target, bundle)
    only = {".anim": "1 clip", ".animsm": "1 graph"}.get(suffix)
    write_lines([plain(f"Wrote {target}: {only or outline.of_bundle(bundle).summary}")])


def _with_only(bundle: ak.Bundle, clips: list[str]) -> ak.Bundle:
    """Without its other clips, and without the graphs and animations that need them."""
    kept = {name: bundle.clips[name] for name in clips}
    graphs = {}
    for name, graph in bundle.graphs.items():
        if missing := [slot for slot in graph.clips if slot not in kept]:
            logger.warning('the graph "%s" is left out, as it plays "%s"', name, missing[0])
        else:
            graphs[name] = graph
    bank, gone = {}, bundle.motions.keys() - {*kept, *graphs}
    for name, config in bundle.bank.items():
        if config.id in gone:
            logger.warning('the animation "%s" is left out, as it plays "%s"', name, config.id)
        else:
            bank[name] = config
    return bundle.replace(clips=kept, graphs=graphs, bank=bank)


def _add_graphs(bundle: ak.Bundle, files: list[str]) -> None:
    for file in files:
        if (name := stem_of(Path(file))) in bundle.graphs:
            raise ak.ArgumentError(f'{file}: there is already a graph named "{name}"')
        bundle.graphs[name] = ak.load_graph(file, bundle.clips)

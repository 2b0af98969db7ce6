"""Checks a file of any kind."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from animkit._base.errors import AnimKitError, ArgumentError
from animkit._base.log import logger
from animkit.assets.bank.layer import LayerConfig, read_layer, write_layer
from animkit.assets.bundle import Bundle
from animkit.assets.mannequin import builtin
from animkit.assets.sampling import matched_joints
from animkit.check.animators import check_animator
from animkit.check.bank import check_whole_bank
from animkit.check.clips import Bodies, check_channels
from animkit.check.finding import Finding, Keys, quoted, under
from animkit.check.graphs import check_graph, repair
from animkit.check.measures import Gaits, Measures, measure_clip
from animkit.check.scenarios import check_scenario
from animkit.check.scenes import check_scene
from animkit.check.seams import check_seam
from animkit.formats import animsm, ron, ron_file
from animkit.formats.files import list_folder
from animkit.formats.folders import may_hold_clips
from animkit.formats.graphs import load_clips
from animkit.formats.ids import BUILTIN, load_cached
from animkit.formats.loader import load
from animkit.formats.text import read_text
from animkit.renzora import load_animator
from animkit.renzora.sandbox import Sandbox
from animkit.renzora.scene import is_scene_file, load_scene
from animkit.scenario import read_scenario


def check_file(file: str, clips: str | None = None) -> list[Finding]:
    """``clips`` is the file or folder that fills the slots of a .animsm file."""
    suffix = Path(file).suffix.lower()
    if suffix == ".toml":
        return check_scenario(read_scenario(file))
    if suffix == ".animsm":
        return _check_machine(file, clips)
    if suffix == ".lua":
        Sandbox(file).check_syntax(read_text(file))
        return []
    if is_scene_file(file):
        return [replace(found, file=file) for found in check_scene(load_scene(file))]
    if suffix == ".ron" and "clips" in ron.parse(read_text(file), file).fields():
        findings = check_animator(load_animator(file), Bodies.of(None))
        return [replace(found, file=file) for found in findings]
    bundle = load_cached(file, Path(), {})
    return [
        replace(found, file=file) for found in _check_bundle(bundle, Bodies.of(bundle.skeleton))
    ]


class FolderReport(NamedTuple):
    files: int
    findings: list[Finding]
    measures: list[Measures]
    errors: list[AnimKitError]


def check_folder(folder: str) -> FolderReport:
    """A file without a skeleton is checked on that of another, whichever fits it best."""
    bundles, errors = {}, []
    for path in filter(may_hold_clips, list_folder(folder)):
        try:
            bundles[str(path)] = load(path)
        except AnimKitError as error:
            if path.suffix.lower() == ".json":  # which may be any other program's
                logger.warning("a file is left out: %s", error)
            else:
                errors.append(error)
    if not bundles and not errors:
        raise ArgumentError(f"{folder} has no animation files")
    shared = [bundle.skeleton for bundle in bundles.values() if bundle.skeleton is not None]
    report = FolderReport(len(bundles), [], [], errors)
    for file, bundle in bundles.items():
        fitting = (
            [s for s in shared if any(matched_joints(c, s) for c in bundle.clips.values())]
            if bundle.skeleton is None
            else [bundle.skeleton]
        )
        report.findings.extend(
            replace(f, file=file) for f in _check_bundle(bundle, Bodies(fitting))
        )
        gaits = Gaits(fitting)
        report.measures.extend(measure_clip(file, *item, gaits) for item in bundle.clips.items())
    return report


def measure_file(file: str) -> list[Measures]:
    """Nothing for a file of another kind than an animation's."""
    if file != BUILTIN and not may_hold_clips(Path(file)):
        return []
    bundle = load_cached(file, Path(), {})
    gaits = Gaits(Bodies.of(bundle.skeleton).skeletons)
    return [measure_clip(file, *item, gaits) for item in bundle.clips.items()]


def _check_bundle(bundle: Bundle, bodies: Bodies) -> Iterator[Finding]:
    motions = bundle.motions
    yield from check_whole_bank(bundle.bank, _layer_configs(bundle), motions, bodies)
    checked = {motions.get(config.id) for config in bundle.bank.values()}
    checked.update(clip for graph in bundle.graphs.values() for clip in graph.clips.values())
    for name, clip in bundle.clips.items():
        if clip not in checked:
            yield from check_channels(clip, bodies, ("clips", name))
            if clip.looped and not clip.pingpong:
                yield from check_seam(clip, bodies, ("clips", name))
    for name, graph in bundle.graphs.items():
        if graph not in checked:
            yield from under(("graphs", name), check_graph(graph, bodies))


def _layer_configs(bundle: Bundle) -> dict[str, LayerConfig]:
    memory: list[object] = []
    return {n: read_layer(write_layer(n, memory, **layer)) for n, layer in bundle.layers.items()}


def _check_machine(file: str, clips: str | None) -> list[Finding]:
    document = ron.parse(read_text(file), file)
    machine = animsm.Machine(document)
    if clips is None:
        bundle = Bundle(None, ron_file.clips_beside(Path(file).parent, machine.slots))
    else:
        bundle = builtin() if clips == BUILTIN else load_clips(clips)
    try:
        graph, findings = repair(bundle.clips, machine.description)
    except ArgumentError as error:
        raise document.error(str(error)) from None
    if clips is None and findings:  # an animator may fill its slots from anywhere
        absent = quoted(slot for slot in machine.slots if slot not in bundle.clips)
        logger.warning("%s: %s not found beside it; give --clips to check them too", file, absent)
        findings = []
    if graph is not None:
        findings += check_graph(graph, Bodies.of(bundle.skeleton))
    lines = dict(_lines(document))
    located = [replace(found, file=file, line=lines.get(found.keys)) for found in findings]
    return sorted(located, key=lambda finding: finding.line or 0)


def _lines(machine: ron.Value) -> Iterator[tuple[Keys, int]]:
    trees = machine.fields().get("blend_trees")
    parts: list[tuple[Keys, ron.Value]] = [
        *((("states", state.field("name").string()), state) for state in machine.listed("states")),
        *((("transitions", i), value) for i, value in enumerate(machine.listed("transitions"))),
        *((("trees", name.string()), name) for name, _ in (trees.entries() if trees else ())),
    ]
    for keys, value in parts:
        yield keys, int(re.findall(r"line (\d+), column", value.place)[-1])

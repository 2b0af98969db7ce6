"""What ``animkit inspect`` prints."""

from typing import Any

from animkit.assets.anatomy import Anatomy, anatomy
from animkit.assets.bank.describing import config_table, layer_tables
from animkit.assets.bundle import Bundle
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.cli import output
from animkit.show import outline
from animkit.show.terminal import as_text


def show(file: str, bundle: Bundle, as_json: bool) -> None:
    body = _character(bundle)
    if as_json:
        extra = {"anatomy": _anatomy_json(body)} if body else {}
        output.write_json(_bundle_json(file, bundle) | extra)
    else:
        contents = outline.of_bundle(bundle, file)
        contents.tables[1:1] = outline.anatomy_tables(body) if body else []  # after the joints
        output.write_lines([as_text(contents)])


def _character(bundle: Bundle) -> Anatomy | None:
    """One joint that happens to be called Head does not make a character."""
    body = None if bundle.skeleton is None else anatomy(bundle.skeleton)
    return body if body and len(body.joints) > 1 else None


def _bundle_json(file: str, bundle: Bundle) -> dict[str, Any]:
    skeleton = bundle.skeleton
    graphs = {name: graph.description() for name, graph in bundle.graphs.items()}
    return {
        "format": output.JSON_FORMAT,
        "file": file,
        "skeleton": None
        if skeleton is None
        else {"names": list(skeleton.names), "parents": [int(p) for p in skeleton.parents]},
        "sheet": None if bundle.sheet is None else _sheet_json(bundle.sheet),
        "graphs": graphs,
        **_bank_json(bundle),
        "clips": [
            {
                "name": name,
                "length": clip.length,
                "looped": clip.looped,
                "priority": clip.priority.name.title(),
                "markers": [
                    {"time": marker.time, "name": marker.name, "value": marker.value}
                    for marker in clip.markers
                ],
            }
            for name, clip in bundle.clips.items()
        ],
    }


def _bank_json(bundle: Bundle) -> dict[str, Any]:
    if not (bundle.bank or bundle.layers or bundle.smooth_fades):
        return {}
    bank = {name: config_table(config) for name, config in bundle.bank.items()}
    return {"bank": bank, "layers": layer_tables(bundle), "smooth_fades": bundle.smooth_fades}


def _anatomy_json(body: Anatomy) -> dict[str, Any]:
    return {name: getattr(body, name) for name in ("joints", "forward", "up", "missing", "notes")}


def _sheet_json(sheet: SpriteSheet) -> dict[str, Any]:
    layout = ("texture", "frame_count", "columns", "rows", "atlas")
    return {name: getattr(sheet, name) for name in (*layout, "size", "pivot", "filter", "color")}

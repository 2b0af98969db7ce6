"""What the page shows of a sprite."""

from pathlib import Path

import numpy as np

from animkit._base.printable import printable
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.inspector.bodies import BodyTable
from animkit.inspector.curves import CurveTable, Json
from animkit.scenario.results import ScenarioTrace
from animkit.trace import Trace
from animkit.trace.properties import PropertyKey


def pack_sprite(trace: Trace, model: str, curves: CurveTable, bodies: BodyTable) -> Json | None:
    sheet = trace.sprite_sheet(model)
    if sheet is None:
        return None
    source = trace._labels.sources.get(sheet)

    def sampled(name: str, numbers: int = 1) -> np.ndarray:
        return trace._scenery.curve(trace._models(model), name, numbers)

    frames = sampled("frame")[:, 0]
    if PropertyKey(model, "frame") in trace.properties:  # which a trace without poses also has
        frames = np.where(np.isnan(frames), trace.property(model, "frame"), frames)
    outline = sheet_outline(sheet, _folder(trace, sheet), source.root if source else None, bodies)
    return outline | {
        "frames": curves.add(frames, 0),
        "flips": curves.add(np.hstack([sampled("flip_x"), sampled("flip_y")]), 0),
        "tints": curves.add(np.where(np.isnan(tints := sampled("tint", 4)), sheet.color, tints)),
    }


def sheet_outline(sheet: SpriteSheet, folder: Path, root: Path | None, bodies: BodyTable) -> Json:
    """Rectangles are x, y, width and height, from the sheet's top left."""
    quads = [sheet.quad(frame) for frame in range(sheet.frame_count)]
    pages = _pages(sheet, folder, root, bodies)
    first, *others = pages
    ends = [*(page["first"] for page in others), sheet.frame_count]
    sizes = [
        [page["width"], page["height"]] * 2
        for page, end in zip(pages, ends, strict=True)
        for _ in range(page["first"], end)
    ]
    return {
        **first,
        "pages": others,
        "rectangles": [
            np.round(np.multiply([u, 1 - top, right - u, top - v], size), 5).tolist()
            for (u, v, right, top), size in zip((quad.uv for quad in quads), sizes, strict=True)
        ],
        "isSmooth": sheet.filter == "linear",
        "quads": []
        if all(page["image"] is None for page in pages)
        else [{"corners": q.corners, "uvs": q.corner_uvs} for q in quads],
    }


def _pages(sheet: SpriteSheet, folder: Path, root: Path | None, bodies: BodyTable) -> list[Json]:
    """Each texture, with the first frame that is in it."""

    def page(texture: str | None, width: float, height: float, first_frame: int = 0) -> Json:
        return {
            "texture": texture and printable(texture),
            "width": width,
            "height": height,
            "first": first_frame,
            "image": bodies.sheet_image(folder, texture, root) if texture else None,
        }

    if atlas := sheet.atlas:
        others = atlas.get("pages", ())
        return [page(sheet.texture, atlas["width"], atlas["height"]), *(page(**p) for p in others)]
    across, down = (abs(length) or 1 for length in sheet.size)
    return [page(sheet.texture, (sheet.columns or 1) * across, (sheet.rows or 1) * down)]


def _folder(trace: Trace, sheet: SpriteSheet) -> Path:
    """That of the sheet's own file, or else of the scenario, or else the working folder."""
    if source := trace._labels.sources.get(sheet):
        return source.path.parent
    return trace.scenario.source.folder if isinstance(trace, ScenarioTrace) else Path()

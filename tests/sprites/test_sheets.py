import itertools
import pickle
import re

import numpy as np
import pytest
from formats import akb_by_hand as by_hand
from formats.akb_samples import samples

import animkit as ak

FIELDS = ("texture", "columns", "rows", "atlas", "size", "pivot", "filter", "color")


def fields(sheet):
    return [getattr(sheet, field) for field in FIELDS]


def test_the_defaults():
    assert fields(ak.SpriteSheet()) == [None, 1, 1, None, (1, 1), (0.5, 0.5), "nearest", (1,) * 4]


def test_a_grid_is_numbered_left_to_right_and_top_to_bottom():
    sheet = ak.SpriteSheet(columns=4, rows=2, size=(2, 3), pivot=(0.5, 0))
    assert [sheet.quad(frame).uv for frame in (0, 1, 4, 7)] == [
        (0, 0.5, 0.25, 1),
        (0.25, 0.5, 0.5, 1),
        (0, 0, 0.25, 0.5),
        (0.75, 0, 1, 0.5),
    ]
    assert sheet.quad(0).corners == ((-1, 0), (1, 0), (1, 3), (-1, 3))


@pytest.mark.parametrize(
    ("rotated", "flip_x", "flip_y"), [*itertools.product([False, True], repeat=3)]
)
def test_drawing_a_quad_gives_back_the_picture(rotated, flip_x, flip_y):
    picture, texture = np.zeros((8, 6)), np.zeros((16, 8))
    picture[1:6, 2:5] = kept = np.arange(1, 16).reshape(5, 3)
    stored = np.rot90(kept, -1) if rotated else kept
    texture[4 : 4 + stored.shape[0], 1 : 1 + stored.shape[1]] = stored
    frame = {"x": 1, "y": 4, "w": 3, "h": 5, "rotated": rotated}
    frame |= {"trim_x": 2, "trim_y": 1, "source_w": 6, "source_h": 8}
    sheet = ak.SpriteSheet(atlas={"width": 8, "height": 16, "frames": [frame]}, size=(6, 8))
    quad = sheet.quad(0, flip_x=flip_x, flip_y=flip_y)

    corners, uvs, drawn = np.array(quad.corners), np.array(quad.corner_uvs), np.zeros((8, 6))
    for row, column in np.ndindex(8, 6):
        s, t = ((column - 2.5, 3.5 - row) - corners[0]) / (corners[2] - corners[0])
        if 0 < s < 1 and 0 < t < 1:
            u, v = uvs[0] + s * (uvs[1] - uvs[0]) + t * (uvs[3] - uvs[0])
            drawn[row, column] = texture[int((1 - v) * 16), int(u * 8)]
    assert drawn.tolist() == picture[:: -1 if flip_y else 1, :: -1 if flip_x else 1].tolist()


@pytest.mark.parametrize("color", ["#ff3300", "FF3300ff", "#f30", "#f30f", (1, 0.2, 0)])
def test_a_color_may_be_hex(color):
    assert ak.SpriteSheet(color=color).color == pytest.approx((1, 0.2, 0, 1))


@pytest.mark.parametrize("name", ["grid", "atlas"])
def test_a_sheet_survives_pickling_and_baking(tmp_path, name):
    sheet = samples()[name].sheet
    ak.save(tmp_path / "a.akb", ak.Bundle(sheet=sheet))
    for copy in (pickle.loads(pickle.dumps(sheet)), ak.load(tmp_path / "a.akb").sheet):
        assert fields(copy) == fields(sheet)
        for a, b in zip(copy.clips.values(), sheet.clips.values(), strict=True):
            assert (a.length, a.pingpong, a.markers) == (b.length, b.pingpong, b.markers)


def test_baking_keeps_kinds_and_ping_pong(tmp_path):
    ak.save(tmp_path / "a.akb", samples()["kinds"])
    clip = ak.load(tmp_path / "a.akb").clips["Lamp"]
    kinds = {name: keys.kind for name, keys in clip.channels["Lamp"].items()}
    assert kinds == {"on": "bool", "color": "color", "aim": "rotation", "bulb": "index"}
    assert clip.pingpong


def test_a_baked_sheet_has_the_documented_layout(tmp_path):
    u32, f32, path = by_hand.u32, by_hand.f32, tmp_path / "a.akb"
    head = u32(7) + by_hand.text("héro.png") + u32(8, 6) + f32(2, 3, 0.25, 0)
    head += f32(1, 128 / 255, 0, 64 / 255)
    frames = u32(2, 0) + f32(0, 0, 2, 3, 0, 0, 0, 0) + u32(1) + f32(2, 1, 4, 5, 1, 2, 7, 9)
    chunk = by_hand.chunk(b"SHET", head + frames)
    ak.save(path, ak.Bundle(None, [], samples()["atlas"].sheet))
    assert path.read_bytes() == by_hand.file(chunk)
    empty = by_hand.chunk(b"SHET", head + u32(0))
    for body, problem in ((2 * chunk, "a second sprite sheet"), (empty, "has no frames")):
        path.write_bytes(by_hand.file(body))
        with pytest.raises(ak.FormatError, match=problem):
            ak.load(path)


def test_a_sheet_cannot_be_changed():
    sheet = ak.SpriteSheet()
    with pytest.raises(AttributeError):
        sheet.size = (2, 2)
    with pytest.raises(TypeError):
        sheet.clips["a"] = None
    assert (sheet.replace(size=(2, 2)).size, sheet.size) == ((2, 2), (1, 1))


def atlas(*frames):
    return {"atlas": {"width": 8, "height": 8, "frames": frames}}


def clip(**given):
    return {"columns": 4, "clips": {"a": given}}


MISTAKES = {
    "columns must be": {"columns": 0},
    "rows must be a whole number": {"rows": 1.5},
    "the number of frames": {"columns": 2000, "rows": 2000},
    "number of frames": atlas(),
    "either columns and rows, or an atlas": atlas() | {"rows": 2},
    'frame 0 needs "h"': atlas({"x": 0, "y": 0, "w": 1}),
    "frame 0: its width": atlas({"x": 6, "y": 0, "w": 3, "h": 1}),
    "size must be two numbers": {"size": [1]},
    "pivot must be": {"pivot": [np.nan, 0]},
    'unknown filter "cubic"': {"filter": "cubic"},
    "color must be RGB": {"color": "#1234567"},
    'clip "a": give either "range" or "frames"': clip(),
    'clip "a": there is no frame 4': clip(range=[0, 4]),
    'clip "a": the number of frames': clip(frames=[]),
    'clip "a": fps': clip(frames=[0], fps=0),
    'clip "a": unknown field "fsp"': clip(frames=[0], fsp=1),
    "2 frames and 1 durations": clip(frames=[0, 1], durations=[1]),
    "a frame's duration": clip(frames=[0, 1], durations=[1, -1]),
    "an event's frame": clip(range=[2, 3], events=[{"frame": 2, "name": "x"}]),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises((ak.ArgumentError, ak.UnknownNameError), match=re.escape(message)):
        ak.SpriteSheet(**MISTAKES[message])

"""The editor's commands, without a browser."""

import base64
import json
import zlib

import numpy as np
import pytest

import animkit as ak
from animkit.studio.document import Document
from animkit.studio.session import Session

ARM = ["Arm", "rotation"]
LIFT = ["", "translation"]
HALF = 0.5**0.5


class Page:
    def __init__(self, path):
        self.document = Document(path)
        self.session, self.view = Session(self.document), {}
        self.do("look")

    def do(self, command, /, **arguments):
        answer = self.session.handle({"do": command, "with": arguments, "view": self.view})
        self.answer = json.loads(json.dumps(answer, allow_nan=False))
        self.view |= {"clip": answer["clip"], "stamp": answer["stamp"]}
        return self.answer

    def curve(self, reference):
        packed = self.answer["curves"]
        planes = np.frombuffer(zlib.decompress(base64.b64decode(packed["bytes"])), np.uint8)
        zigzag = planes.reshape(4, -1).T.copy().view("<u4").ravel().astype(np.int64)
        steps = np.cumsum((zigzag >> 1) ^ -(zigzag & 1))
        *before, own = packed["layouts"][: reference["curve"] + 1]
        start = sum(layout["width"] for layout in before)
        return steps[start : start + own["width"]] / 10 ** own["decimals"]

    @property
    def hand(self):
        return self.curve(self.answer["frame"]["skeleton"]["positions"])[-3:].tolist()

    def keys(self, track):
        keys = self.document.clip(self.view["clip"]).channels[track[0]][track[1]]
        return dict(zip(keys.times.tolist(), keys.values.round(4).tolist(), strict=True))


@pytest.fixture
def page(tmp_path):
    """An arm of length 1 along X, whose model rises by 2 in a looped second."""
    skeleton = ak.Skeleton(["Arm", "Hand"], [-1, 0], [(0, 0, 0), (1, 0, 0)])
    rise = ak.Keys([0, 0.5000001, 1], [(0, 0, 0), (0, 1, 0), (0, 2, 0)])
    clip = ak.Clip("Rise", {"": {"translation": rise}}, looped=True)
    ak.save(tmp_path / "arm.akb", ak.Bundle(skeleton, [clip]))
    return Page(tmp_path / "arm.akb")


def test_the_preview_follows_the_playhead_to_the_end_and_round_the_loop(page):
    page.do("seek", time=0.21)
    assert page.hand == [1, 0.4, 0]
    page.do("seek", time=9)
    assert page.hand == [1, 2, 0]
    page.do("advance", seconds=0.25, loops=True)
    assert page.hand == [1, 0.5, 0]
    assert "contents" not in page.answer


def test_a_value_is_previewed_and_is_lost_unless_it_is_keyed(page):
    page.do("set_value", track=ARM, part=2, value=90)
    assert (page.hand, page.document.dirty) == ([0, 1, 0], False)
    page.do("seek", time=0)
    assert page.hand == [1, 0, 0]
    page.do("set_value", track=ARM, part=2, value=90)
    page.do("set_value", track=LIFT, part=0, value=3)
    page.do("key_all")
    assert page.keys(ARM) == {0: pytest.approx([0, 0, HALF, HALF], abs=1e-4)}
    assert page.hand == [3, 1, 0]
    assert not page.do("undo")["timeline"]["canUndo"]


@pytest.mark.parametrize(
    ("command", "more", "hand"),
    [("set_to_pose", {"time": 0}, [3, 1, 0]), ("remove_track", {}, [0, 1, 0])],
)
def test_an_edit_of_one_track_leaves_the_unkeyed_values_of_others(page, command, more, hand):
    page.do("set_value", track=ARM, part=2, value=90)
    page.do("set_value", track=LIFT, part=0, value=3)
    page.do(command, track=LIFT, **more)
    assert page.hand == hand


@pytest.mark.parametrize("suffix", [".glb", ".gltf", ".akb", ".anim"])
def test_keys_past_the_end_are_saved_or_said_not_to_be(page, tmp_path, suffix):
    path = tmp_path / f"short{suffix}"
    rise = ak.Clip("Rise", {"Arm": page.document.clip("Rise").channels[""]})
    ak.save(path, ak.Bundle(page.document.skeleton, [rise]))
    page = Page(path)
    for length, is_cut in ((0.75, suffix in (".glb", ".gltf")), (1, False)):
        page.do("set_length", seconds=length)
        notices = page.do("save")["status"]["notices"]
        [keyed] = ak.load(path).clips["Rise"].channels.values()
        assert keyed["translation"].times[-1] == (length if is_cut else 1)
        assert any("past the end" in notice for notice in notices) == is_cut


def test_a_drag_of_a_selected_keys_value_is_one_edit(page):
    page.do("select", track=LIFT, time=1)
    for value in (1, 2, 3):
        page.do("drag", track=LIFT, part=2, value=value)
    assert (page.hand, page.document.dirty) == ([1, 2, 3], False)
    page.do("set_value", track=LIFT, part=2, value=4)
    assert page.keys(LIFT)[1] == [0, 2, 4]
    page.do("undo")
    assert not page.document.dirty


def test_a_key_that_is_just_off_the_frame_counts_as_on_it(page):
    page.do("seek", time=0.5)
    page.do("set_value", track=LIFT, part=1, value=7, record=True)
    assert list(page.keys(LIFT).values()) == [[0, 0, 0], [0, 7, 0], [0, 2, 0]]
    page.do("move_key", track=LIFT, time=1, to=0.51)
    assert page.keys(LIFT) == {0: [0, 0, 0], 0.5: [0, 2, 0]}
    page.do("undo")
    assert len(page.keys(LIFT)) == 3


def test_markers_move_and_go_and_a_key_past_the_end_lengthens_the_clip(page):
    page.do("add_marker", name="")
    sheet = page.do("move_marker", index=0, to=0.61)["contents"]["dopesheet"]
    assert sheet["markers"] == [{"time": 0.6, "label": "event"}]
    page.do("delete_marker", index=0)
    sheet = page.do("add_key", track=LIFT, time=1.5)["contents"]["dopesheet"]
    assert (sheet["markers"], sheet["length"], page.keys(LIFT)[1.5]) == ([], 1.5, [0, 2, 0])


def test_the_starter_graph_plays_the_clips_as_they_are_edited(page):
    page.do("add_graph")
    page.view |= {"graph": "Starter", "is_live": True}
    page.do("set_value", track=ARM, part=2, value=90, record=True)
    graph = page.do("run", seconds=0.25)["frame"]["graph"]
    assert page.hand == [0, 1.5, 0]
    assert graph["clips"] == [{"name": "Rise", "time": 0.25, "weight": 1}]


def test_scanned_clips_are_saved_in_their_own_files(page, tmp_path):
    with pytest.raises(ak.StateError, match="no other"):
        page.do("scan")
    (tmp_path / "animations").mkdir()
    path = tmp_path / "animations/wave.anim"
    ak.save(path, ak.Clip("Own name", {}, length=1))
    assert [clip["name"] for clip in page.do("scan")["contents"]["clips"]] == ["Rise", "wave"]
    page.view["clip"] = "wave"
    page.do("set_length", seconds=3)
    page.do("save")
    assert ak.load(path).clips["Own name"].length == 3


def test_a_sprite_shows_the_frame_at_the_playhead(tmp_path):
    sheet = ak.SpriteSheet(columns=4, rows=1)
    clip = ak.Clip("Run", {"": {"frame": ak.Keys([0, 1], [1, 3], "step")}}, length=2)
    ak.save(tmp_path / "run.akb", ak.Bundle(None, [clip], sheet))
    page = Page(tmp_path / "run.akb")
    frames = page.do("seek", time=1.5)["frame"]["sprite"]["frames"]
    assert page.curve(frames).tolist() == [3]


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        ("state", {}, "unknown command"),
        ("seek", {"tim": 1}, "seek: missing"),
        ("seek", {"time": "1"}, "must be a number"),
        ("select", {"track": "Arm", "time": 0}, "target, property"),
        ("delete_key", {"track": LIFT, "time": 0.3}, "no key at 0.3 s"),
        ("set_value", {"track": LIFT, "part": 3, "value": 1}, "no part 3"),
        ("set_value", {"track": LIFT, "part": 0, "value": 1e300}, "finite|too large"),
        ("add_track", {"track": LIFT}, "already a track"),
        ("delete_marker", {"index": 0}, "no marker"),
        ("jump", {"state": 0}, "graph"),
    ],
)
def test_a_refused_command_changes_nothing(page, command, arguments, message):
    before = page.do("look")
    with pytest.raises(ak.AnimKitError, match=message):
        page.do(command, **arguments)
    assert page.do("look") == before


def test_a_long_takes_copy_is_binary(tmp_path):
    frames = "\n".join(f"0 {frame} 0" for frame in range(15_000))
    joint = "ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition }"
    text = f"HIERARCHY\n{joint}\nMOTION\nFrames: 15000\nFrame Time: 0.5\n{frames}\n"
    (tmp_path / "take.bvh").write_text(text, encoding="utf-8")
    page = Page(tmp_path / "take.bvh")
    page.do("delete_key", track=["Hips", "translation"], time=0.5)
    assert list(page.do("save")["status"]["saves_to"].values()) == ["take.edited.glb"]
    keys = Page(tmp_path / "take.bvh").keys(["Hips", "translation"])
    assert (len(keys), list(keys)[:2], keys[7000]) == (14_999, [0, 1], [0, 14_000, 0])

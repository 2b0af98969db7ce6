import itertools
import re

import numpy as np
import pytest
from formats import damage
from numpy.testing import assert_allclose, assert_array_equal
from typer.testing import CliRunner

import animkit as ak
from animkit.cli.app import app
from animkit.formats.origins import ORIGINS

ARM = """\
HIERARCHY
ROOT Hips
{
  OFFSET 0.0 0.0 0.0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Spine
  {
    OFFSET 0.0 2.5 0.0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Arm_End
    {
      OFFSET 3.0 0.0 0.0
      CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
      End Site
      {
        OFFSET 1.0 0.0 0.0
      }
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 0 0 0 0 0 0 0 3 0 0 0 0 0
1.5 0 0 0 0 0 90 0 0 3 0 0 90 0 0
"""
PUBLIC_FILES = [
    "AV_8Walk_Meredith_HVHA_Rep1.bvh",
    "benchmark.bvh",
    "bvh_test3.bvh",
    "cmu_12_01_walk.bvh",
    "rotation_first_root.bvh",
]


def lone(channels, *frames, offset="0 0 0", frame_time="1"):
    """A file with one joint."""
    return (
        f"HIERARCHY\nROOT A\n{{\nOFFSET {offset}\nCHANNELS {len(channels.split())} {channels}\n}}\n"
        f"MOTION\nFrames: {len(frames)}\nFrame Time: {frame_time}\n" + "\n".join(frames)
    )


def poses(bundle, *times):
    return ak.sample(bundle.clips["clip_0"], bundle.skeleton, times)


def turn(letter, degrees):
    s, c = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return {
        "X": np.array([[1, 0, 0], [0, c, -s], [0, s, c]]),
        "Y": np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]),
        "Z": np.array([[c, -s, 0], [s, c, 0], [0, 0, 1]]),
    }[letter]


class TestPublicFiles:
    def test_none_is_left_out(self, data):
        assert sorted(path.name for path in (data / "bvh").glob("*.bvh")) == PUBLIC_FILES

    @pytest.mark.parametrize("positions", [None, "add", "replace"])
    @pytest.mark.parametrize("file", PUBLIC_FILES)
    def test_each_gives_its_expected_matrices(self, data, file, positions, caplog):
        path = data / "bvh" / file
        expected = damage.read_expected(path)
        meant = positions or expected.get("exporter_meant_position_channels_to", "add")
        key = "joints_if_position_replaces_offset" if meant.startswith("replace") else "joints"
        bundle = ak.load(path, bvh_positions=positions)
        damage.assert_matches(bundle, expected, 1e-4, lambda at: at.get(key, at["joints"]))
        assert not caplog.text


class TestMotion:
    def test_joints_may_mix_three_and_six_channels_and_be_called_end(self, load):
        bundle = load(ARM)
        assert list(bundle.clips["clip_0"].channels) == ["Hips", "Spine", "Arm_End"]
        assert list(bundle.skeleton.names) == ["Hips", "Spine", "Arm_End"]
        half = 3 * np.sqrt(0.5)
        wanted = [[3, 2.5, 0], [0.75 + half, 2.5 + half, 0], [1.5, 5.5, 0]]
        assert_allclose(poses(bundle, 0, 0.25, 0.5)[:, 2, :3, 3], wanted, atol=1e-5)

    @pytest.mark.parametrize("order", [*map("".join, itertools.permutations("XYZ")), "ZXZ", "Y"])
    def test_rotations_apply_in_the_order_listed(self, load, order):
        angles = [25, -130, 400][: len(order)]
        text = lone(" ".join(f"{axis}rotation" for axis in order), " ".join(map(str, angles)))
        wanted = np.linalg.multi_dot([np.eye(3), *map(turn, order, angles)])
        assert_allclose(poses(load(text), 0)[0, 0, :3, :3], wanted, atol=1e-6)

    def test_an_angle_that_wraps_takes_the_short_way(self, load):
        halfway = poses(load(lone("Zrotation", "170", "-170")), 0.5)[0, 0, :3, :3]
        assert_allclose(halfway, turn("Z", 180), atol=1e-6)

    def test_scale_channels_scale(self, load):
        assert_array_equal(
            poses(load(lone("Zscale Xscale", "2 3")), 0)[0, 0], np.diag([3, 1, 2, 1])
        )

    @pytest.mark.parametrize("frame_time", ["0.0333333", "0.008333", ".04", "1e-2"])
    def test_the_frame_time_is_taken_as_written(self, load, frame_time):
        bundle = load(lone("Xposition", *map(str, range(3001)), frame_time=frame_time))
        assert bundle.clips["clip_0"].length == pytest.approx(3000 * float(frame_time), abs=1e-8)
        assert poses(bundle, 2999 * float(frame_time))[0, 0, 0, 3] == pytest.approx(2999, abs=1e-3)

    def test_one_frame_is_a_pose_whatever_the_frame_time(self, load):
        bundle = load(lone("Xposition", "7", frame_time="0"))
        assert (bundle.clips["clip_0"].length, poses(bundle, 1)[0, 0, 0, 3]) == (0, 7)

    @pytest.mark.parametrize("text", [lone("Xposition"), lone("", ""), ARM.split("MOTION")[0]])
    def test_a_file_without_frames_gives_only_a_skeleton(self, load, text):
        bundle = load(text)
        assert (bundle.skeleton.parents[0], bundle.clips) == (-1, {})

    def test_frames_beyond_the_declared_count_are_kept_with_a_warning(self, load, caplog):
        assert load(ARM.replace("Frames: 2", "Frames: 1")).clips["clip_0"].length == 0.5
        assert "line 22: 1 frames are declared, but there are 2" in caplog.text


class TestPositions:
    @pytest.mark.parametrize(
        ("stored", "positions", "x"),
        [(3, None, 3), (0.25, None, 3.25), (3, "add", 6), (0.25, "replace", 0.25)],
    )
    def test_a_bone_keeps_its_length_unless_told_otherwise(
        self, load, stored, positions, x, caplog
    ):
        bundle = load(ARM.replace(" 3 0 0 ", f" {stored} 0 0 "), bvh_positions=positions)
        assert poses(bundle, 0)[0, 2, 0, 3] == x
        assert not caplog.text

    @pytest.mark.parametrize("height", [88, -2])
    def test_a_root_keeps_its_height_wherever_it_walks(self, load, height, caplog):
        text = lone("Xposition Yposition", f"500 {height}", f"900 {height}", offset="0 90 4")
        assert poses(load(text), 0)[0, 0, :3, 3].tolist() == [500, 88, 4]
        assert not caplog.text

    def test_a_close_call_names_the_option(self, load, caplog):
        assert poses(load(lone("Yposition", "50", offset="0 90 0")), 0)[0, 0, 1, 3] == 50
        assert 'bvh_positions="replace"' in caplog.text

    def test_only_a_default_load_can_be_named_by_an_id(self, load):
        assert load(ARM).skeleton in ORIGINS
        assert load(ARM, bvh_positions="add").skeleton not in ORIGINS

    @pytest.mark.parametrize("value", ["ad", True, ["add"]])
    def test_the_option_is_checked(self, load, value):
        with pytest.raises(ak.ArgumentError, match='bvh_positions must be "add", "replace" or'):
            load(ARM, bvh_positions=value)


class TestSkeleton:
    def test_end_sites_are_joints_on_request(self, load):
        bundle = load(ARM, all_nodes=True)
        assert bundle.skeleton.names[3] == "Arm_End_End"
        assert_allclose(poses(bundle, 0.5)[0, 3, :3, 3], [0.5, 5.5, 0], atol=1e-6)

    @pytest.mark.parametrize(
        "name",
        ["Left  Upper Arm", "Épaule", "背骨", "rig:Spine", "End Site", "MOTION", "a{1}", "7"],
    )
    def test_a_name_is_the_rest_of_its_line(self, load, name):
        assert load(ARM.replace("Spine", f"{name} ")).skeleton.names[1] == name

    def test_every_joint_gets_a_name_of_its_own(self, load):
        text = ARM.replace("Hips", "A_End").replace("Spine", "").replace("Arm_End", "A")
        assert load(text, all_nodes=True).skeleton.names == ("A_End", "node_1", "A", "A_End_3")
        assert load(ARM.replace("Spine", "Hips")).skeleton.names[:2] == ("Hips", "Hips_1")

    def test_there_may_be_several_roots_and_long_chains(self, load):
        chain = "ROOT B { OFFSET 0 0 0\n" + "JOINT C { OFFSET 1 0 0\n" * 1500 + "}" * 1501
        bundle = load(ARM.replace("MOTION", chain + "\nMOTION"))
        assert poses(bundle, 0.5)[0, -1, :3, 3].tolist() == [1500, 0, 0]


SAVED = {
    "byte-order mark": ARM.encode("utf-8-sig"),
    "UTF-16": ARM.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": ARM.encode("utf-16-be"),
    "mixed line ends": ARM.replace("\n", "\r\n", 9).replace("0\n", "0\r"),
    "tabs": ARM.replace(" ", "\t"),
    "no-break spaces": ARM.replace(" ", "\xa0"),
    "blank lines": "\n \n" + ARM.replace("\n", " \n\t\n"),
    "lower case": ARM.lower(),
    "upper case": ARM.upper(),
    "braces on the line": re.sub(r"\s+{", "{", ARM),
    "one line": " ".join(ARM.split("\n")[:20]) + ARM[ARM.index("\nMOTION") :],
    "loose colons": ARM.replace("Frames: ", "Frames :").replace("Time:", "Time"),
    "decimal commas": ARM.replace(".", ","),
    "exponents": ARM.replace("90", "+9.0E+001"),
    "no last line end": ARM.rstrip(),
    "end-of-file mark": ARM + "\x1a",
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_loads_however_it_was_saved(load, how):
    assert_array_equal(poses(load(SAVED[how]), 0, 0.2, 0.5), poses(load(ARM), 0, 0.2, 0.5))


@pytest.mark.filterwarnings("error")
class TestBadInput:
    @pytest.mark.parametrize(
        ("old", "new", "message"),
        [
            ("90 0 0\n", "90 0\n", "line 25: a frame needs 15 values, one a channel, got 14"),
            ("0.5\n", "0.5\n\n1 ", "line 25: a frame needs 15 values, one a channel, got more"),
            (" 0 0\n", " 0\n", "line 24: a frame needs 15 values"),
            ("1.5 0", "1.5 nan", "line 25: value 2 must be a number within ±1e+15, got 'nan'"),
            ("1.5", "-1.#IND", "line 25: value 1 must be a number"),
            ("1.5", "1e30", "line 25: value 1 must be a number"),
            ("1.5", "1_5", "line 25: value 1 must be a number"),
            ("Frames: 2", "Frames: 3", "line 22: 3 frames are declared, but there are 2"),
            ("Frames: 2", "Frames: -2", "line 22: expected a number of frames from 0 to"),
            ("Time: 0.5", "Time: 0", "line 23: expected a frame time above 0, got '0'"),
            ("Time: 0.5", "Time: 1e5", "line 23: 2 frames of 100000 s are more than the limit"),
            ("2.5 0.0", "2.5", "line 9: expected three numbers after OFFSET, got 'CHANNELS'"),
            ("OFFSET 1.0 0.0 0.0", "", "line 17: expected \"OFFSET\", got '}'"),
            ("3 Zrot", "3 Wrot", "line 9: expected a channel such as"),
            ("Yposition", "Xposition", "line 5: this joint has two Xposition channels"),
            ("}\nMOTION", "MOTION", 'line 20: expected "JOINT", "End Site" or "}", got \'MOTION\''),
            ("MOTION", "}", 'line 21: expected "MOTION" or "ROOT"'),
            pytest.param("Spine", "x" * 70_000, "line 6: a name is longer", id="long name"),
        ],
    )
    def test_a_mistake_is_reported_with_its_line(self, load, old, new, message):
        with pytest.raises(ak.FormatError, match=r"model\.dat: " + re.escape(message)):
            load(ARM.replace(old, new))

    def test_a_cut_file_is_refused_unless_it_ends_with_a_section(self, tmp_path):
        assert damage.cut_short(tmp_path / "arm.bvh", ARM.encode()) <= 3

    @pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
    def test_a_changed_byte_loads_or_is_refused_with_its_line(self, tmp_path, encoding):
        assert 0 < damage.change_bytes(tmp_path / "arm.bvh", ARM.encode(encoding)) < 200

    def test_huge_declared_sizes_and_depths_cost_no_memory(self, tmp_path):
        files = {
            "a number of frames": ARM.replace("Frames: 2", "Frames: 99999999999"),
            "frames are declared": ARM.replace("Frames: 2", "Frames: 17000000"),
            "a number of channels": ARM.replace("CHANNELS 3", "CHANNELS 4000000000"),
            "more joints than the limit": "HIERARCHY\nROOT A\n{\n" + "JOINT B\n{\n" * 1_000_000,
        }
        for cause, text in files.items():
            (tmp_path / cause).write_text(text)
        messages = damage.load_capped(*(tmp_path / cause for cause in files))
        for cause, message in zip(files, messages, strict=True):
            assert cause in message.partition(": line ")[2]


def test_the_commands_go_from_a_file_to_a_passing_scenario(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bras levé.BVH").write_text(ARM)
    runner = CliRunner()
    assert "3 joints, 1 clip" in runner.invoke(app, ["inspect", "bras levé.BVH"]).stdout
    (tmp_path / "first.toml").write_text(runner.invoke(app, ["init", "bras levé.BVH"]).stdout)
    assert runner.invoke(app, ["run", "first.toml"]).exit_code == 0

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

import animkit as ak
from animkit.cli.gathering import Gathered

BODY = ak.builtin()


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    ak.save(folder / "stroll.akb", ak.Bundle(BODY.skeleton, [BODY.clips["Walk"]]))
    ak.save(folder / "chop.anim", ak.Bundle(BODY.skeleton, [BODY.clips["Swing"]]))
    (folder / "notes.txt").write_text("not a clip")
    return folder


def poses(clip, skeleton):
    return ak.sample(clip, skeleton, np.linspace(0, clip.length, 5))


def test_a_folder_of_captures_is_retargeted_and_one_bad_file_loses_no_other(
    animkit, tmp_path, data
):
    (mocap := tmp_path / "mocap").mkdir()
    shutil.copy(data / "bvh/cmu_12_01_walk.bvh", mocap / "walk.bvh")
    shutil.copy(data / "bvh/bvh_test3.bvh", mocap / "other.bvh")
    (mocap / "torn.bvh").write_bytes((mocap / "walk.bvh").read_bytes()[:900])
    result = animkit("convert", "mocap/", "out.akb", "--retarget", data / "gltf/Knight.glb")
    assert result.exit_code == 2
    errors = [line for line in result.stderr.splitlines() if "is retargeted without" not in line]
    assert [line.split(":")[1] for line in errors] == [f" {Path('mocap/torn.bvh')}"]
    out, walk = ak.load("out.akb"), ak.load(mocap / "walk.bvh")
    knight = ak.load(data / "gltf/Knight.glb").skeleton
    assert (list(out.clips), out.skeleton.names) == (["other", "walk"], knight.names)
    wanted = ak.retarget(walk.clips["clip_0"], walk.skeleton, knight)
    assert poses(out.clips["walk"], knight) == pytest.approx(poses(wanted, knight))


def test_clips_are_named_after_their_files_then_retargeted_and_mirrored(animkit, folder):
    ak.save("giant.akb", ak.load(folder / "stroll.akb", scale=2))
    for _ in range(2):  # the output is not read back in
        result = animkit("convert", "in", "in/all.akb", "--retarget", "giant.akb", "--mirror")
        assert (result.exit_code, result.stderr) == (0, "")
    out = ak.load("in/all.akb")
    assert [clip.name for clip in out.clips.values()] == list(out.clips) == ["stroll", "chop"]
    wanted = ak.mirror(ak.retarget(BODY.clips["Walk"], BODY.skeleton, out.skeleton), out.skeleton)
    assert poses(out.clips["stroll"], out.skeleton) == pytest.approx(poses(wanted, out.skeleton))


def test_a_folder_gets_a_file_for_each_clip_that_could_be_read(animkit, folder, tmp_path):
    (folder / "empty.glb").touch()
    result = animkit("convert", "in", "out/", "--format", "akb")
    assert result.exit_code == 2
    assert "empty.glb" in result.stderr
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["chop.akb", "stroll.akb"]


def test_a_file_that_cannot_be_written_loses_no_other(animkit, folder, tmp_path):
    (tmp_path / "out/stroll.akb").mkdir(parents=True)
    result = animkit("convert", "in", "out/", "--format", "akb")
    assert result.exit_code == 2
    assert "stroll.akb" in result.stderr
    assert list(ak.load("out/chop.akb").clips) == ["chop"]


def test_two_clips_of_one_name_are_both_kept(animkit, folder):
    ak.save(folder / "a.akb", BODY)
    ak.save(folder / "b.akb", BODY)
    assert animkit("convert", "in", "out.akb", "--clip", "Idle").exit_code == 0
    assert list(ak.load("out.akb").clips) == ["Idle"]
    assert animkit("convert", "in", "out.akb").exit_code == 0
    assert {"Idle", "b.akb/Idle"} <= ak.load("out.akb").clips.keys()


def test_another_skeleton_is_not_mixed_in(animkit, folder, write_gltf):
    write_gltf("in/turret.gltf", "Barrel", ["Fire"])
    result = animkit("convert", "in", "out.akb")
    assert result.exit_code == 2
    assert "turret.gltf" in result.stderr
    assert list(ak.load("out.akb").clips) == ["stroll", "chop"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["in/chop.anim", "out.akb", "--mirror"], "--skeleton FILE"),
        (["in", "out.akb", "--retarget", "in/chop.anim"], "has no skeleton"),
        (["in", "out.akb", "--format", "akb"], "FOLDER/"),
        (["in", "out/", "--format", "mp4"], "the extension must be"),
        ([".", "out.akb"], "no animation files"),
    ],
)
def test_mistakes_write_nothing(animkit, folder, tmp_path, words, message):
    result = animkit("convert", *words)
    assert result.exit_code == 2
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == [folder]


def test_a_terminal_shows_progress(folder, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    Gathered().read([folder / "stroll.akb"], ak.load)
    assert "Converting" in capsys.readouterr().err

"""Paths mean the same on every system, and what only Windows refuses is refused clearly."""

import os
import tomllib
from pathlib import Path

import pytest
from system import WINDOWS, only_on_windows

import animkit as ak
from animkit._base.printable import shell_program, shell_word
from animkit.formats.files import list_folder, referenced_path, relative_path
from animkit.formats.folders import clips_in_folder
from animkit.formats.ids import load_asset_id
from animkit.scenario.starter import starter


def test_a_folder_is_read_in_the_order_of_its_code_points(tmp_path):
    for name in "aBc":
        ak.save(tmp_path / f"{name}.akb", ak.builtin().clips["Walk"])
    assert [path.stem for path in list_folder(tmp_path)] == ["B", "a", "c"]
    assert list(clips_in_folder(tmp_path, {})) == ["B", "a", "c"]


def test_a_starter_scenario_names_its_file_with_forward_slashes():
    scenario = tomllib.loads(starter(str(Path("models", "hero.glb")), ak.builtin()))
    assert {entry["id"].partition("#")[0] for entry in scenario["bank"].values()} == {
        "models/hero.glb"
    }


def test_an_id_may_hold_a_full_path_as_the_system_spells_it(tmp_path):
    path = tmp_path / "take #1" / "héros.akb"
    path.parent.mkdir()
    ak.save(path, ak.builtin())
    clip = load_asset_id(f"{path}#Walk", Path(), {})
    assert (clip.name, clip.length) == ("Walk", ak.builtin().clips["Walk"].length)


def test_a_path_in_a_command_is_quoted_for_this_systems_shell():
    assert shell_word("out/a.toml") == "out/a.toml"
    assert shell_word("a & b.toml") == ('"a & b.toml"' if WINDOWS else "'a & b.toml'")


def test_a_program_is_quoted_as_both_cmd_and_powershell_run_it(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    assert shell_program(r"C:\Program Files\python.exe") == r'C:\"Program Files"\python.exe'
    assert shell_program(r"\\server\tools\python.exe") == r"\\server\tools\python.exe"


@only_on_windows
def test_a_file_on_another_drive_is_named_in_full():
    assert relative_path(r"D:\art\hero.glb", r"C:\game") == "D:/art/hero.glb"
    assert relative_path(r"c:\GAME\art\hero.glb", r"C:\game\tests") == "../art/hero.glb"


@only_on_windows
@pytest.mark.parametrize("name", ["..\\a.png", "Q:a.png", "Q:\\a.png", "\\a.png", "//?/Q:/a.png"])
def test_a_reference_cannot_leave_by_a_drive_or_a_backslash(tmp_path, name):
    with pytest.raises(ak.FormatError, match="leads outside"):
        referenced_path(tmp_path, name, None)


@only_on_windows
def test_a_reference_to_a_share_is_refused_before_the_system_sees_it(tmp_path, monkeypatch):
    asked = []
    monkeypatch.setattr(os.path, "realpath", lambda path, **_: asked.append(str(path)) or path)
    monkeypatch.setattr(os.path, "exists", lambda path: asked.append(str(path)))
    with pytest.raises(ak.FormatError, match="leads outside"):
        referenced_path(tmp_path, "//nas.invalid/art/a.png", None)
    assert not any("invalid" in path for path in asked)


@only_on_windows
def test_a_reference_may_differ_from_its_folder_in_case(tmp_path):
    (tmp_path / "Art").mkdir()
    assert referenced_path(tmp_path / "Art", "../ART/a.png", None) == tmp_path / "Art/a.png"


@only_on_windows
@pytest.mark.parametrize("name", ["what?.akb", "a|b.akb", "a*.akb"])
def test_a_name_that_windows_forbids_is_refused(tmp_path, name):
    with pytest.raises(ak.ArgumentError, match="cannot be written"):
        ak.save(tmp_path / name, ak.builtin())
    with pytest.raises(ak.MissingFileError):
        ak.load(tmp_path / name)
    assert list(tmp_path.iterdir()) == []


@only_on_windows
def test_a_file_that_is_open_or_read_only_is_left_as_it_was(tmp_path):
    path = tmp_path / "a.akb"
    path.write_bytes(b"old")
    with path.open("rb"), pytest.raises(ak.ArgumentError, match="open in another program"):
        ak.save(path, ak.builtin())
    path.chmod(0o444)
    with pytest.raises(ak.ArgumentError, match="it is read-only"):
        ak.save(path, ak.builtin())
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]

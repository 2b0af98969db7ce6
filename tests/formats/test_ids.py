import pytest
from formats.gltf_writer import slide

import animkit as ak
from animkit.formats.ids import load_asset_id


@pytest.fixture
def resolve(tmp_path):
    for name in ("box.glb", "box.glb#2.glb", "take #1/box"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(slide().animation(f"Of {name}").glb())
    cache = {}
    return lambda asset_id: load_asset_id(asset_id, tmp_path, cache)


def test_builtin_ids_name_the_clips_of_the_mannequin(resolve):
    assert resolve("builtin#Walk") == ak.builtin().clips["Walk"]


@pytest.mark.parametrize("file", ["box.glb", "box.glb#2.glb", "take #1/box"])
def test_the_path_and_the_clip_may_both_contain_a_hash(resolve, file):
    assert resolve(f"{file}#Of {file}").name == f"Of {file}"


def test_a_file_is_read_once_however_its_path_is_spelled(resolve, tmp_path):
    clip = resolve("box.glb#Slide")
    (tmp_path / "box.glb").write_bytes(b"no longer a model")
    assert resolve("take #1/../box.glb#Slide") is clip
    assert resolve(f"{tmp_path}/box.glb#Slide") is clip


@pytest.mark.parametrize(
    "asset_id", ["", "walk", "walk#2", "#Walk", "box.glb", "rbxassetid://12", "cdn://box.glb#Slide"]
)
def test_an_id_of_another_form_is_left_alone(resolve, asset_id):
    assert resolve(asset_id) is None


@pytest.mark.parametrize(
    ("asset_id", "nearest"), [("box.glb#Slid", "Slide"), ("builtin#walk", "Walk")]
)
def test_a_missing_clip_is_reported_with_the_nearest_name(resolve, asset_id, nearest):
    with pytest.raises(ak.UnknownNameError, match=f'has no clip .*did you mean "{nearest}"'):
        resolve(asset_id)


def test_a_missing_file_has_an_error_of_its_own(resolve):
    with pytest.raises(ak.MissingFileError, match=r'bx\.glb: no such file.*"box\.glb"'):
        resolve("bx.glb#Slide")

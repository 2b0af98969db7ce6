import pytest

import animkit as ak
from animkit.scenario.starter import starter


def test_the_starter_runs_for_every_public_gltf_file(data, run_text):
    files = [path for path in (data / "gltf").iterdir() if path.suffix in (".glb", ".gltf")]
    assert files
    for path in files:
        assert run_text(starter(str(path), ak.load(path))).checks


def test_the_starter_prefers_an_idle_a_walk_and_a_run(data, run_text):
    knight = data / "gltf/Knight.glb"
    trace = run_text(starter(str(knight), ak.load(knight)))
    assert [track for _, track in trace.tracks] == ["Idle", "Walking_A", "Running_A"]


def test_a_file_without_clips_has_no_starter():
    with pytest.raises(ak.FormatError, match="has no clips"):
        starter("statue.glb", ak.Bundle(ak.builtin().skeleton, {}))

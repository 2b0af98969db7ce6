import json

import pytest

import animkit as ak
from animkit.testing import assert_golden

# Format 1, which every later release must read. Walk fades in over 0.5 s, and Aim over 1 s.
FORMAT_1 = """{
  "format": 1,
  "times": [0.0, 0.25, 0.5],
  "events": [
    {"time": 0.3, "topic": "Anim.Marker", "model": "Héro", "track": "Walk", "name": "Step", "value": ""}
  ],
  "curves": [
    {"kind": "weight", "model": "Héro", "name": "Walk", "values": [0.0, 0.5, 1.0]},
    {"kind": "ik_weight", "model": "Héro", "name": "Aim", "values": [null, 0.137925925926, 0.5]},
    {"kind": "ik_enabled", "model": "Héro", "name": "Aim", "values": [null, 1.0, 1.0]},
    {"kind": "ik_error", "model": "Héro", "name": "Aim", "values": [null, null, null]}
  ]
}
"""  # noqa: E501


def record(fade=0.5, marker=0.3, aim=True, steps=2):
    with ak.World() as world:
        kit = ak.Kit(world)
        kit.register("Walk", id="builtin#Walk", markers=[{"name": "Step", "time": marker}])
        rig = kit.attach_rig(world.spawn("Héro"))
        trace = world.record()
        rig.play("Walk", fade=fade)
        if aim:
            rig.ik("Aim", fade_in=1)
        world.run(steps / 4, rate=4)
        return trace


@pytest.fixture
def stored(tmp_path):
    path = tmp_path / "walk.json"
    path.write_text(FORMAT_1, encoding="utf-8")
    return path


def test_an_update_writes_format_1(tmp_path):
    assert_golden(record(), tmp_path / "new/walk.json", update=True)
    assert (tmp_path / "new/walk.json").read_text(encoding="utf-8") == FORMAT_1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_golden_matches_however_it_was_saved(stored, encoding):
    stored.write_text(FORMAT_1, encoding=encoding, newline="\r\n")
    assert_golden(record(), stored)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fade": 0.25}, "the weight of Héro's Walk is off .*\n  at 0.25 s it is 1, not 0.5"),
        ({"marker": 0.4}, "got 0.4 s Anim.Marker Héro Walk Step in place of 0.3 s"),
        ({"marker": 0.9}, "0.3 s Anim.Marker Héro Walk Step did not happen"),
        ({"aim": False}, "the ik_weight of Héro's Aim is gone"),
        ({"steps": 3}, "the time axis has 4 samples, but 3 were expected"),
    ],
)
def test_a_difference_is_named_and_the_file_is_kept(stored, change, message):
    with pytest.raises(AssertionError, match=message):
        assert_golden(record(**change), stored)
    assert stored.read_text(encoding="utf-8") == FORMAT_1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FORMAT_1[:60], r"walk\.json:5:"),
        (FORMAT_1.replace('"format": 1', '"format": 2'), "has format 2"),
        (json.dumps({"format": 1}), "lacks 'curves'"),
        ("[]", "not a golden trace"),
    ],
)
def test_a_damaged_golden_is_a_format_error(stored, text, message):
    stored.write_text(text, encoding="utf-8")
    with pytest.raises(ak.FormatError, match=message):
        assert_golden(record(), stored)


def test_a_world_in_place_of_its_trace_is_refused(tmp_path):
    with ak.World() as world, pytest.raises(ak.ArgumentError, match=r"world\.record"):
        assert_golden(world, tmp_path / "new" / "walk.json", update=True)
    assert list(tmp_path.iterdir()) == []

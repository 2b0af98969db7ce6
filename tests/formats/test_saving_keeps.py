"""What a save keeps, and what it says that it leaves out."""

import numpy as np
import pytest

import animkit as ak


def test_an_edited_baked_file_keeps_its_sheet(tmp_path):
    sheet = ak.SpriteSheet("hero.png", columns=4, clips={"run": {"range": [0, 3]}})
    ak.save(path := tmp_path / "hero.akb", ak.Bundle(sheet=sheet))
    editor = ak.ClipEditor.open(path)
    editor.add_marker("step", 0.1)
    editor.save()
    saved = ak.load(path)
    assert saved.sheet.texture == "hero.png"
    assert saved.sheet.quad(3).uv == (0.75, 0, 1, 1)
    assert saved.clips["run"].markers == (ak.Marker(0.1, "step"),)


def test_baking_names_the_muted_channels_that_it_leaves_out(tmp_path, caplog):
    keys = ak.Keys([0], [[1, 2, 3]])
    ak.save(tmp_path / "a.akb", ak.Clip("Idle", {"Hips": {"scale": keys}}))
    assert caplog.messages == []
    muted = {"Hips": {"translation": keys, "scale": keys}}
    ak.save(tmp_path / "a.akb", ak.Clip("Idle", {}, muted=muted))
    assert caplog.messages == [
        '"Idle" is baked without its muted channels: "translation" of "Hips" and 1 more'
    ]


def saved_again(tmp_path, channels):
    ak.save(tmp_path / "a.anim", ak.Clip("Talk", {"Face": channels}))
    return ak.load(tmp_path / "a.anim").clips["Talk"].channels["Face"]


@pytest.mark.parametrize("width", [2, 3, 4, 52])
@pytest.mark.parametrize("easing", ["linear", "step"])
def test_morph_weights_survive_anim(tmp_path, width, easing):
    values = np.arange(2 * width).reshape(2, width) / 128
    channels = saved_again(tmp_path, {"weights": ak.Keys([0, 1], values, easing)})
    assert list(channels) == ["weights"]
    assert channels["weights"].values.tolist() == values.tolist()
    assert channels["weights"].interpolation == easing


def test_cubic_morph_weights_are_resampled_together(tmp_path):
    flat = np.zeros((2, 2))
    cubic = ak.Keys([0, 1], [[0, 1], [1, 0]], "cubic", in_tangents=flat, out_tangents=flat)
    keys = saved_again(tmp_path, {"weights": cubic})["weights"]
    t = np.linspace(0, 1, 101)
    rise = 3 * t**2 - 2 * t**3
    for column, expected in zip(keys.values.T, (rise, 1 - rise), strict=True):
        assert np.interp(t, keys.times, column) == pytest.approx(expected, abs=1e-3)


def test_weights_with_times_of_their_own_stay_apart(tmp_path):
    apart = {"weights.0": ak.Keys([0, 1], [0, 1]), "weights.1": ak.Keys([0, 2], [0, 1])}
    assert list(saved_again(tmp_path, apart)) == list(apart)

import errno
import itertools
import os
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from system import needs_fifos

import animkit as ak


def record(tracks, models=("Hero",), markers=("Step",)):
    """Every model fades every track in over a second; each marker fires at 0.25 s."""
    mannequin = ak.builtin()
    with ak.World() as world:
        kit = ak.Kit(world)
        added = [{"name": name, "time": 0.25} for name in markers]
        kit.register_bank({name: {"id": "builtin#Walk", "markers": added} for name in tracks})
        trace = world.record()
        for model in models:
            rig = kit.attach_rig(world.spawn(model, mannequin.skeleton))
            for name in tracks:
                rig.play(name, fade=1)
        world.run(0.5, rate=4)
    return trace


def test_the_plot_has_a_curve_for_a_track_and_a_row_for_its_marker():
    curves, markers = record(["Walk"]).plot().axes
    np.testing.assert_allclose(curves.lines[0].get_xydata(), [[0, 0], [0.25, 0.25], [0.5, 0.5]])
    assert [text.get_text() for text in curves.get_legend().texts] == ["Walk"]
    assert list(markers.lines[0].get_xdata()) == [0.25]
    assert [label.get_text() for label in markers.get_yticklabels()] == ["Step (Walk)"]


def test_a_window_is_a_bar_until_it_closes_or_the_run_is_over():
    with ak.World() as world:
        kit = ak.Kit(world)
        kit.register("Swing", id="builtin#Swing", markers=[ak.Marker(0.2, "Hit", until=0.4)])
        rig = kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton))
        trace = world.record()
        for seconds in (0.5, 0.3):
            rig.play("Swing")
            world.step(seconds)
    *_, windows = trace.plot().axes
    bars = [bar.get_extents().intervalx for bar in windows.collections[0].get_paths()]
    np.testing.assert_allclose(bars, [[0.2, 0.4], [0.7, 0.8]])
    assert [label.get_text() for label in windows.get_yticklabels()] == ["Hit (Swing)"]


def test_an_ik_weight_is_drawn_as_steps_with_its_disabled_span_and_its_error():
    with ak.World() as world:
        rig = ak.Kit(world).attach_rig(world.spawn("Hero", ak.builtin().skeleton))
        aim = rig.ik("_Aim", target=(9, 5, 0), end_effector="Head", fade_in=0)
        trace = world.record()
        aim.set_weight(0, fade=0.2)
        world.run(0.3, rate=10)
        aim.release()
        world.step(0.1)
    weights, errors = trace.plot().axes
    weight, disabled = weights.lines
    assert weight.get_drawstyle() == "steps-post"
    np.testing.assert_allclose(weight.get_ydata(), [1, 0.5, 0, 0, np.nan])
    np.testing.assert_allclose(disabled.get_ydata(), [np.nan, np.nan, 0, 0, np.nan])
    assert [text.get_text() for text in weights.get_legend().texts] == ["_Aim", "disabled"]
    assert weights.get_title("left") == "Hero"
    np.testing.assert_allclose(  # half of a right angle remains at half the weight
        errors.lines[0].get_ydata(), [0, np.pi / 4, np.nan, np.nan, np.nan], atol=0.01
    )


def test_a_trace_in_which_nothing_played_says_so():
    assert record([]).plot().axes[0].get_title("left") == "Nothing was played"


def test_names_stay_text(tmp_path):
    trace = record(["_hidden", "$x_$"], models=["<b>$\\bad$\x1b"], markers=["$^$"])
    trace.plot(tmp_path / "p.svg")
    texts = set(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert {"_hidden", "$x_$", "<b>$\\bad$\\x1b", "$^$ ($x_$)"} <= texts


def test_a_script_that_the_font_lacks_gives_one_warning(tmp_path, caplog):
    record(["歩く"]).plot(tmp_path / "p.png")
    assert [".svg" in message for message in caplog.messages] == [True]


def test_no_label_of_a_crowded_plot_overlaps_another_or_leaves_the_picture():
    tracks = [f"{'Wide Name ' * 9}{index}" for index in range(30)]
    figure = record(tracks, models=["Hero", "W" * 200], markers=["W" * 50]).plot()
    FigureCanvasAgg(figure).draw()
    labels = []
    for curves, markers in zip(figure.axes[::2], figure.axes[1::2], strict=True):
        assert "first 24 of 30 tracks, first 12 of 30 markers" in curves.get_title("left")
        labels += [*curves.get_legend().texts, *markers.get_yticklabels()]
    boxes = [label.get_window_extent() for label in labels]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@needs_fifos
def test_a_plot_never_replaces_what_is_not_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "p.png").symlink_to("pipe")
    with pytest.raises(ak.AnimKitError, match=r"p\.png: cannot be written"):
        record(["Walk"]).plot(tmp_path / "p.png")
    assert (tmp_path / "pipe").is_fifo()


def test_a_failed_write_keeps_the_old_plot_and_leaves_nothing_else(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left")

    (tmp_path / "p.png").write_text("old")
    trace = record(["Walk"])
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(ak.AnimKitError, match="cannot be written: No space left"):
        trace.plot(tmp_path / "p.png")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_new_plot_replaces_the_old_file_without_writing_into_it(tmp_path):
    (tmp_path / "p.PNG").write_text("old")
    (tmp_path / "reader").hardlink_to(tmp_path / "p.PNG")
    record(["Walk"]).plot(tmp_path / "p.PNG")
    assert (tmp_path / "p.PNG").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "reader").read_text() == "old"

import functools
import io
import itertools
from xml.etree import ElementTree

import matplotlib.style
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

import animkit as ak
from animkit.viz.bones import Bones

FIGURES = ["dopesheet", "clip paths", "clip filmstrip", "weights", "paths", "filmstrip"]
GIFS = ["clip gif", "gif"]


@functools.cache
def scene(name="Lift"):
    """A pole whose tip rises from 1 to 3 in a second, on a model that stands at x = 5."""
    skeleton = ak.Skeleton(["Base", name], [-1, 0], [(0, 0, 0), (0, 1, 0)])
    keys = ak.Keys([0, 1], [(0, 1, 0), (0, 3, 0)])
    clip = ak.Clip(name, {name: {"translation": keys}}, looped=True, markers=[ak.Marker(0.3, name)])
    with ak.World() as world:
        kit = ak.Kit(world)
        world.assets["clip"] = clip
        kit.register(name, id="clip")
        model = world.spawn(name, skeleton)
        model.position = (5, 0, 0)
        kit.attach_rig(model).play(name, fade=0)
        trace = world.record()
        world.run(0.75, rate=4)
    return clip, skeleton, trace


def draw(kind, name="Lift", **options):
    clip, skeleton, trace = scene(name)
    return {
        "dopesheet": clip.plot,
        "clip paths": functools.partial(clip.plot_paths, skeleton),
        "clip filmstrip": functools.partial(clip.filmstrip, skeleton, frames=3),
        "clip gif": functools.partial(clip.gif, skeleton, fps=4),
        "weights": trace.plot,
        "paths": functools.partial(trace.plot_paths, name),
        "filmstrip": functools.partial(trace.filmstrip, name),
        "gif": functools.partial(trace.gif, name, fps=4),
    }[kind](**options)


def texts(figure):
    FigureCanvasAgg(figure).draw()
    found = [*figure.texts]
    for axes in figure.axes:
        found += [*axes.texts, *(axes.get_legend().texts if axes.get_legend() else ())]
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_ticklocs(), axis.get_ticklabels(), strict=False)
            found += [axis.label, *(text for at, text in ticks if low <= at <= high)]
    return [text for text in found if text.get_text()]


def corner(data):
    return sum(Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))) / 765


def tips(figure):
    return [axes.collections[-1].get_offsets()[-1].tolist() for axes in figure.axes]


@pytest.mark.parametrize("kind", FIGURES)
def test_a_name_that_looks_like_a_formula_is_drawn_as_text(kind, tmp_path):
    draw(kind, "$x_$", path=tmp_path / "p.svg")
    shown = list(ElementTree.parse(tmp_path / "p.svg").getroot().itertext())
    assert "$x_$" in shown


@pytest.mark.parametrize("kind", GIFS)
def test_a_name_that_looks_like_a_formula_is_filmed(kind, tmp_path):
    gif = draw(kind, "$x_$", path=tmp_path / "p.gif")
    assert (tmp_path / "p.gif").read_bytes() == gif.data
    assert Image.open(tmp_path / "p.gif").is_animated


@pytest.mark.parametrize("kind", FIGURES)
def test_in_the_dark_all_text_is_light_and_a_long_name_overlaps_nothing(kind):
    figure = draw(kind, "W" * 200, theme="dark")
    labels = texts(figure)
    assert sum(to_rgb(figure.get_facecolor())) < 0.5
    assert all(sum(to_rgb(label.get_color())) > 2.5 for label in labels)
    boxes = [label.get_window_extent() for label in labels]
    assert all(figure.bbox.contains(*point) for box in boxes for point in box.corners())
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


@pytest.mark.parametrize(("theme", "light"), [(None, False), ("light", True)])
def test_the_users_style_holds_unless_a_theme_is_given(theme, light):
    with matplotlib.style.context("dark_background"):
        before = dict(matplotlib.rcParams)
        figure = draw("dopesheet", theme=theme)
        assert corner(figure._repr_png_()) == corner(draw("gif", theme=theme).data) == light
        assert all((sum(to_rgb(text.get_color())) < 0.5) == light for text in texts(figure))
        assert dict(matplotlib.rcParams) == before


def test_a_dopesheet_has_a_row_for_each_marker_joint_and_property():
    keys = ak.Keys([0, 0.25, 2], [0, 1, 0])
    channels = {"Arm": {"translation": ak.Keys([0.5], [(0, 0, 0)]), "glow": keys}}
    clip = ak.Clip("Hop", channels, length=1, markers=[ak.Marker(0.75, "Hit")])
    (axes,) = clip.replace(muted={"": {"alpha": keys}}).plot().axes
    assert [row.get_text() for row in axes.get_yticklabels()] == ["Hit", "Arm", "Arm.glow", "alpha"]
    times = [list(line.get_xdata()) for line in axes.lines]
    assert times == [[0.75], [0.5], [0, 0.25, 2], [0, 0.25, 2]]
    legend = {text.get_text() for text in axes.get_legend().texts}
    assert {"muted", "never changes", "past the end"} < legend


def test_a_long_dopesheet_keeps_the_rows_that_move():
    channels = {f"J{n}": {"glow": ak.Keys([0, 1], [0, int(n == 99)])} for n in range(100)}
    figure = ak.Clip("Many", channels).plot()
    assert figure.texts[0].get_text() == "Many: 1 s, 80 of 100 rows"
    assert figure.axes[0].get_yticklabels()[-1].get_text() == "J99.glow"


@pytest.mark.parametrize(("kind", "x"), [("clip paths", 0), ("paths", 5)])
def test_a_path_follows_its_joint_through_the_span(kind, x):
    _, across, up, *_ = draw(kind, start=0.25, end=0.75).axes
    times, heights = up.lines[0].get_data()
    assert (times[0], times[-1]) == (0.25, 0.75)
    np.testing.assert_allclose(heights, 1 + 2 * times, atol=1e-5)
    np.testing.assert_allclose(across.lines[0].get_ydata(), x)


def test_a_filmstrip_shows_each_pose_once_with_its_time_and_tracks():
    clip = draw("clip filmstrip", view="front")
    np.testing.assert_allclose(tips(clip), [(0, 1), (0, 2), (0, 3)], atol=1e-5)
    trace = draw("filmstrip", view="front")  # four samples, and the camera is on the model
    np.testing.assert_allclose(tips(trace), [(0, 1), (0, 1.5), (0, 2), (0, 2.5)], atol=1e-5)
    assert trace.axes[1].texts[0].get_text() == "0.25 s\nLift 100%"


@pytest.mark.parametrize(
    ("view", "seen"),
    [("front", (1, 2)), ("back", (-1, 2)), ("side", (-3, 2)), ("top", (1, -3)), ((-90, 0), (3, 2))],
)
def test_views(view, seen):
    skeleton = ak.Skeleton(["Base", "Tip"], [-1, 0], [(0, 0, 0), (1, 2, 3)])
    figure = ak.Clip("Rest", {}).filmstrip(skeleton, view=view)
    np.testing.assert_allclose(tips(figure), [seen], atol=1e-9)


def test_a_gif_moves_and_lasts_as_long_as_the_clip():
    clip, skeleton, _ = scene()
    film = Image.open(io.BytesIO(clip.gif(skeleton, fps=3).data))
    delays, tops = [], []
    for frame in ImageSequence.Iterator(film):
        delays.append(frame.info["duration"])
        middle = np.array(frame.convert("L"))[:, film.width // 2]
        tops.append(np.argmax(middle < 100))
    assert delays == [330, 340, 330]
    assert tops[0] > tops[1] > tops[2]


def test_a_model_is_drawn_only_while_it_exists():
    with ak.World() as world:
        trace = world.record()
        for stays in (False, True):
            world.step(1)
            hero = world.spawn("Hero", ak.builtin().skeleton)
            ak.Kit(world).attach_rig(hero)
            world.step(1)
            if not stays:
                hero.destroy()
    captions = [axes.texts[0].get_text() for axes in trace.filmstrip("Hero").axes]
    assert captions == ["2.00 s", "3.00 s, absent", "4.00 s"]


def test_control_joints_are_no_part_of_the_body(data):
    knight = ak.load(data / "gltf/Knight.glb").skeleton
    outside = {
        name for name, kept in zip(knight.names, Bones(knight).in_body, strict=True) if not kept
    }
    assert outside == {"Rig", "root"} | {n for n in knight.names if "IK" in n or "control" in n}


def test_legs_that_hang_off_the_root_beside_a_larger_torso_are_drawn():
    names = ["Root", "Leg", "Foot", *(f"Spine{n}" for n in range(12))]
    skeleton = ak.Skeleton(names, [-1, 0, 1, 0, *range(3, 14)], [(0, 0, 0)] + [(0, 1, 0)] * 14)
    assert Bones(skeleton).in_body.all()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("weights", {"theme": "Dark"}, 'theme must be "light", "dark" or None'),
        ("paths", {"joints": "Lfit"}, 'did you mean "Lift"'),
        ("paths", {"joints": []}, "from 1 to 16 names"),
        ("paths", {"view": "left"}, "view must be"),
        ("filmstrip", {"view": (0, np.nan)}, "view must be"),
        ("filmstrip", {"frames": 0}, "frames must be"),
        ("filmstrip", {"start": 2}, "poses from 0 to 0.75 s"),
        ("gif", {"fps": 60}, "at most 50"),
        ("gif", {"path": "p.png"}, "must end in .gif"),
    ],
)
def test_a_mistake_is_named(kind, options, message):
    with pytest.raises(ak.AnimKitError, match=message):
        draw(kind, **options)


def test_a_clip_drawn_on_the_wrong_skeleton_is_pointed_out(caplog):
    mannequin = ak.builtin()
    mannequin.clips["Walk"].filmstrip(mannequin.skeleton, frames=1)
    assert not caplog.text
    mannequin.clips["Walk"].filmstrip(ak.Skeleton(["Pole"], [-1]), frames=1)
    assert caplog.text.count('"Walk" may be for another skeleton') == 1

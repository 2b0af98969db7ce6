import re
from pathlib import Path

import numpy as np
import pytest
from formats import damage
from hypothesis import given, settings
from hypothesis import strategies as st

import animkit as ak

SUN = Path(__file__).resolve().parents[2] / "examples" / "sun.anim"
ARM = ak.Skeleton(
    ["Arm"], [-1], translations=[[1, 2, 3]], rotations=[[0, 0.6, 0, 0.8]], scales=[[2, 2, 2]]
)
CURVES = "Quadratic Cubic Quartic Quintic Sine Circular Exponential Elastic Back Bounce"
EASED = [
    *(curve + way for curve in CURVES.split() for way in ("In", "Out", "InOut")),
    *(curve + way for curve in ("SmoothStep", "SmootherStep") for way in ("In", "Out", "")),
    *(f"Steps(3, {jump})" for jump in ("Start", "End", "None", "Both")),
    *("Linear", "Elastic(12.5)"),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("anim") / "a.anim"


def loaded(path):
    (clip,) = ak.load(path).clips.values()
    return clip


def saved(path, what):
    ak.save(path, what)
    return loaded(path)


def with_track(path, keys, component="Light", field="power"):
    track = f'(component: "{component}", field: "{field}", keys: [\n{keys}])'
    path.write_text(f'AnimClip(name: "a", duration: 4, tracks: [], property_tracks: [{track}])')
    return loaded(path).channels[""]


def easings(keys):
    return np.broadcast_to(keys.interpolation, len(keys)).tolist()


def described(channels):
    return {
        (target, prop): (keys.times.tolist(), keys.values.tolist(), easings(keys), keys.kind)
        for target, properties in channels.items()
        for prop, keys in properties.items()
    }


def test_the_public_files(data, path):
    walk, sun = (loaded(data / "ron" / f"manual_{name}.anim") for name in ("walk", "sun"))
    assert walk.channels["Hips"]["translation"].values[:, 1] == pytest.approx([1, 1.05, 1])
    assert list(walk.channels["Spine"]) == ["rotation"]
    assert described(sun.channels) == described(loaded(SUN).channels)
    assert (sun.length, sun.markers) == (4, (ak.Marker(2, "halfway"),))
    for clip in (walk, sun):
        assert described(saved(path, clip).channels) == described(clip.channels)


def test_what_is_written(path):
    channels = {
        "Arm": {"scale": ak.Keys([0], [[1, 2, 0.1]])},
        "": {"position.y": ak.Keys([0, 1 / 3], [1, 2], ["ease_in", "step"])},
    }
    ak.save(path, ak.Clip("a", channels, markers=[ak.Marker(0.5, "m")]))
    assert re.sub(r"\n *", "", path.read_text()) == (
        '(name: "a",duration: 0.5,tracks: [(bone_name: "Arm",translations: [],rotations: [],'
        "scales: [(0.0, (1.0, 2.0, 0.1)),(0.5, (1.0, 2.0, 0.1)),],),],property_tracks: [("
        'target: "self",component: "Transform",field: "translation.y",keys: ['
        "(time: 0.0, value: Float(1.0), interp: Eased(QuadraticIn)),"
        "(time: 0.33333334, value: Float(2.0), interp: Stepped),],),],"
        'markers: [(time: 0.5, name: "m"),],)'
    )


def test_a_bones_lone_key_is_kept_but_not_played(path):
    bone = '(bone_name: "x:Arm", translations: [(0.5, (7, 8, 9))], rotations: [], scales: [])'
    path.write_text(f'(name: "a", duration: 1, later: {{1: 2}}, tracks: [{bone}])')
    clip = saved(path, ak.load(path, scale=2, strip_namespaces=True))
    assert clip.muted["Arm"]["translation"].values.tolist() == [[14, 16, 18]]
    assert ak.sample(clip, ARM, 0.5, "local")[0, 0, :3].tolist() == [1, 2, 3]


def test_a_marker_after_the_end_is_left_out(path, caplog):
    markers = '(time: 1, name: "end"),\n(time: 2, name: "late")'
    path.write_text(f'(name: "a", duration: 1, tracks: [], markers: [{markers}])')
    assert loaded(path).markers == (ak.Marker(1, "end"),)
    assert 'line 2, column 1: the marker "late"' in caplog.text


def test_every_easing_is_read_and_written(path):
    keys = "".join(f"(time: 1, value: Float(1), interp: Eased({name}))," for name in EASED)
    assert easings(with_track(path, keys)["Light.power"]) == EASED
    assert easings(saved(path, loaded(path)).channels[""]["Light.power"]) == EASED


def test_keys_are_sorted_and_hold_across_another_type(path, caplog):
    pairs = [(2, "Float(5)"), (0, "Float(1)"), (2, "Float(4)"), (1, "Bool(true)")]
    keys = with_track(path, "".join(f"(time: {t}, value: {v})," for t, v in pairs))["Light.power"]
    assert (keys.values.tolist(), easings(keys)) == ([1, 5, 4], ["step", "linear", "linear"])
    assert "its Bool is left out" in caplog.text


def test_a_rotation_may_mix_angles_and_quaternions(path):
    pairs = enumerate(["Vec3((0, 0, 0))", "Vec3((0, 360, 0))", "Quat((1, 0, 0, 0))"])
    keys = "".join(f"(time: {t}, value: {v})," for t, v in pairs)
    channels = with_track(path, keys, "tRANSFORM", "rotation")
    turns = ak.sample(ak.Clip("a", {"Arm": channels}), ARM, [0.5, 1.9, 2], "local")[:, 0, 3:7]
    assert np.abs(turns) == pytest.approx(np.eye(4)[[1, 3, 0]], abs=1e-3)


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("(time: 0, value: Float(1), interp: Eased(ease_in))", '42: unknown easing "ease_in"'),
        ("(time: 0, value: Float(1), interp: Eased(Steps(0, End)))", "42: the number of steps"),
        ("(time: -1, value: Float(1))", "8: a time must be"),
        ("(time: 0, value: Float(NaN))", "18: a number must be"),
        ("(time: 0, value: Vec3((1, 2)))", "23: expected 3 in parentheses, got 2"),
        ("(time: 0, value: Quat((0, 0, 0, 0)))", "23: this is not a rotation"),
        ("(time: 0)", '1: the field "value" is missing'),
    ],
)
def test_a_bad_key_gives_line_and_column(path, key, message):
    with pytest.raises(ak.FormatError, match=f"a.anim: line 2, column {message}"):
        with_track(path, key)


NAMES = st.text(st.sampled_from("\"\\'\r\n/*.é骨א😀\u202e\x1a\ufeff a"), min_size=1, max_size=6)
TIMES = st.integers(0, 2400).map(lambda frame: frame / 120)


@st.composite
def some_keys(draw, kind, shape, names=("linear", "step", *EASED), sizes=(1, 4)):
    times = sorted(draw(st.lists(TIMES, min_size=sizes[0], max_size=sizes[1])))
    chance = np.random.default_rng(draw(st.integers(0, 999)))
    values = chance.normal(size=(len(times), *shape)) * 10.0 ** draw(st.integers(-8, 12))
    interpolation = [draw(st.sampled_from(names)) for _ in times]
    return ak.Keys(times, values > 0 if kind == "bool" else values, interpolation, kind=kind)


TYPES = [("numbers", ()), ("numbers", (3,)), ("rotation", (4,)), ("color", (4,)), ("bool", ())]
PROPERTIES = st.dictionaries(NAMES, st.one_of(some_keys(*t) for t in TYPES), max_size=2)
TRANSFORM = st.fixed_dictionaries(
    {},
    optional={
        "translation": some_keys("numbers", (3,), ["linear"], (2, 4)),
        "rotation": some_keys("rotation", (3,)) | some_keys("rotation", (4,), ["linear"], (2, 4)),
    },
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    name=NAMES,
    channels=st.dictionaries(NAMES | st.just(""), PROPERTIES | TRANSFORM, max_size=3),
    muted=st.dictionaries(NAMES, st.just({"scale": ak.Keys([0.25], [[1, 2, 3]])}), max_size=1),
    markers=st.lists(st.builds(ak.Marker, TIMES, NAMES, st.just("")), max_size=2),
)
def test_a_clip_survives_save_and_load(path, name, channels, muted, markers):
    clip = ak.Clip(name, channels, muted=muted, markers=markers)
    back = saved(path, clip)
    assert (back.name, back.length, back.markers) == (name, clip.length, clip.markers)
    assert described(back.channels) == described(channels)
    assert described(back.muted) == described(muted)


@pytest.mark.parametrize("options", [{}, {"nlerp": True, "from_rest": True}])
@pytest.mark.parametrize(
    "easing",
    ["linear", "step", "cubic", "ease_out_bounce", "Roblox.Elastic.InOut", "Steps(7, End)"],
)
def test_a_joints_curves_are_resampled_within_the_stated_error(path, easing, options):
    chance = np.random.default_rng(4)

    def keys(width, size=1):
        values, into, out = chance.normal(size=(3, 4, width)) * size
        return ak.Keys([0.1, 0.1, 0.77, 2], values, easing, in_tangents=into, out_tangents=out)

    turns = keys(4) if options else keys(3, 300)
    clip = ak.Clip("a", {"Arm": {"translation": keys(3), "rotation": turns}}, **options)
    back = saved(path, ak.Bundle(ARM, [clip]))
    assert "property_tracks: []" in path.read_text()
    times = chance.uniform(0, 2, 3000)
    wanted, found = (ak.sample(c, ARM, times, "local")[:, 0].astype(float) for c in (clip, back))
    assert np.abs(found - wanted)[:, :3].max() <= 1e-3 * np.ptp(wanted[:, :3], axis=0).max()
    chords = [np.linalg.norm(found[:, 3:7] * sign - wanted[:, 3:7], axis=1) for sign in (1, -1)]
    assert np.degrees(2 * np.min(chords, axis=0).max()) <= 0.1


def test_a_colour_is_resampled(path):
    tint = ak.Keys([0, 1], [[0, 0, 1, 0], [0, 0, 1, 1]], "ease_out_bounce", kind="color")
    back = saved(path, ak.Clip("a", {"": {"tint": tint}})).channels[""]["tint"]
    times = np.linspace(0, 1, 999)
    alpha = np.interp(times, back.times, back.values[:, 3])
    assert back.kind == "color"
    assert alpha == pytest.approx(ak.ease("ease_out_bounce", times), abs=1e-3)


@pytest.mark.parametrize(
    ("target", "prop", "keys", "options"),
    [
        ("Face", "offset", ak.Keys([0], [[0, 1]]), {}),
        ("self", "power", ak.Keys([0], [1]), {}),
        ("Door", "state", ak.Keys([0], [1], kind="index"), {}),
        ("Lamp", "on", ak.Keys([0, 1], [True, False], "ease_out_bounce"), {}),
        ("Arm", "scale", ak.Keys([0], [[1, 1, 1]]), {"from_rest": True}),
    ],
)
def test_a_refusal_names_the_channel_and_leaves_the_old_file(path, target, prop, keys, options):
    path.write_text("old")
    with pytest.raises(ak.ArgumentError, match=f'"{prop}" of "{target}" in "a" cannot be saved'):
        ak.save(path, ak.Clip("a", {target: {prop: keys}}, **options))
    assert path.read_text() == "old"


def test_a_full_disk_leaves_the_old_file(path, monkeypatch):
    def write_half(self, contents):
        self.write_text(contents.decode()[:9])
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(ak.ArgumentError, match="No space left"):
        ak.save(path, loaded(SUN))
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_settings_that_are_left_out_are_named(path, caplog):
    ak.save(path, ak.Clip("a", {}, looped=True, markers=[ak.Marker(1, "m", "v")]))
    assert "looped, the values of markers" in caplog.text


def test_damage_is_refused_with_its_place(path):
    sun = loaded(SUN)
    bone = {"rotation": ak.Keys([0, 1], np.eye(4)[:2])}
    ak.save(path, sun.replace(channels={**sun.channels, "Arm": bone}))
    content, place = path.read_bytes().strip(), r"byte 0|line \d"
    assert damage.cut_short(path, content, place=place) == 0
    assert 0 < damage.change_bytes(path, content, count=400, place=place) < 200

import math
import random

import numpy as np
import pytest

import animkit as ak


def about(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(math.sin(half) * np.array(axis) / np.linalg.norm(axis)), math.cos(half))


def content(clip):
    """All that a clip holds, read without the editor's own comparison."""

    def rows(keys):
        easings = keys.interpolation
        easings = [easings] * len(keys) if isinstance(easings, str) else list(easings)
        tangents = [t is not None and t.tolist() for t in (keys.in_tangents, keys.out_tangents)]
        return keys.times.tolist(), keys.values.ravel().tolist(), easings, keys.kind, tangents

    played, muted = (
        {(target, name): rows(keys) for target, its in group.items() for name, keys in its.items()}
        for group in (clip.channels, clip.muted)
    )
    return clip.name, clip.length, clip.markers, clip.looped, clip.priority, played, muted


def play(model, clip, time):
    model.world.assets["clip"] = clip
    track = model.find("Animator", recursive=True).load_animation("clip")
    track.play(fade=0)
    model.world.step(time)
    return track


def pairs(editor, name="glow", **target):
    return [(key.time, key.value) for key in editor.keys(name, **target)]


@pytest.fixture
def sun(world):
    return world.spawn("Sun")


@pytest.fixture
def clip():
    cubic = ak.Keys([0, 2], [0, 1], "cubic", in_tangents=[1, 2], out_tangents=[3, 4])
    return ak.Clip(
        "Day",
        {"": {"glow": ak.Keys([0, 1, 2], [0, 10, 20]), "haze": cubic}},
        muted={"Hips": {"translation": ak.Keys([0], [[1, 2, 3]])}},
        markers=[ak.Marker(1, "noon")],
        priority="Idle",
    )


@pytest.fixture
def editor(clip, sun):
    return ak.ClipEditor(clip, sun, snap=0.25)


def test_a_key_goes_in_at_the_playhead_or_replaces_the_value_there(editor):
    editor.playhead = 0.5
    editor.add_key("glow", 7, easing="Smooth")
    assert editor.add_key("glow", 8).easing == "SmoothStep"
    assert pairs(editor) == [(0, 0), (0.5, 8), (1, 10), (2, 20)]


@pytest.mark.parametrize(
    ("snap", "to", "lands"), [(0.25, 1.3, 1.25), (0.25, 1.4, 1.5), (0, 1.3, 1.3), (0.1, 1.29, 1.3)]
)
def test_a_moved_key_snaps_and_may_pass_others(editor, snap, to, lands):
    editor.snap = snap
    editor.select(editor.keys("glow")[0])
    editor.move_key(to)
    assert pairs(editor) == [(1, 10), (lands, 0), (2, 20)]
    assert editor.selected.time == editor.playhead == lands


def test_delete_removes_the_selected_key(editor):
    editor.select(editor.keys("glow")[1])
    assert editor.playhead == 1
    editor.delete_key()
    assert (pairs(editor), editor.selected) == ([(0, 0), (2, 20)], None)


@pytest.mark.parametrize(
    ("name", "at_a_quarter"),
    [
        ("Linear", 0.25),
        ("Stepped", 0),
        ("Smooth", 3 / 16 - 2 / 64),
        ("Ease In", 1 / 16),
        ("Ease Out", 7 / 16),
        ("Ease In-Out", 1 / 8),
        ("Back Out", 1 - 2.70158 * 0.75**3 + 1.70158 * 0.75**2),
        ("Bounce Out", 121 / 256),
        ("Elastic Out", 1 + 2**-2.5 * math.sin(1.75 * 2 * math.pi / 3)),
    ],
)
def test_each_menu_easing_previews_and_plays_its_curve(editor, sun, world, name, at_a_quarter):
    editor.set_easing(name, editor.keys("glow")[0])
    editor.playhead = 0.25
    editor.preview()
    other = world.spawn("Other")
    play(other, editor.build(), 0.25)
    assert sun.get("glow") == other.get("glow") == pytest.approx(10 * at_a_quarter, abs=1e-5)


def test_the_playhead_steps_by_frames_within_the_clip(editor):
    seen = []
    for frames in (1, 2, -9, 99):
        editor.step(frames)
        seen.append(editor.playhead)
    assert seen == [0.25, 0.75, 0, 2]


def test_posing_writes_no_key_until_it_is_captured(editor, sun):
    sun.set("glow", 3)
    sun.set("haze", 4)
    assert not editor.dirty
    editor.set_value(key=editor.keys("glow")[1])
    assert pairs(editor)[1] == (1, 3)
    editor.remove_track("translation", target="Hips")
    editor.key_all(0.5)
    assert (pairs(editor)[1], pairs(editor, "haze")[1]) == ((0.5, 3), (0.5, 4))
    editor.undo()
    assert (len(pairs(editor)), len(pairs(editor, "haze"))) == (3, 2)


def test_posing_updates_the_selected_key_only(editor, sun):
    editor.select(editor.keys("glow")[1])
    sun.set("glow", 4)
    sun.set("glow", 5)
    sun.position = (1, 2, 3)
    editor.playhead = 2
    sun.set("glow", 6)
    assert pairs(editor) == [(0, 0), (1, 5), (2, 20)]
    assert ("", "position") not in editor.tracks


def test_record_mode_keys_what_is_set_on_the_node_and_below_it(sun, world):
    lamp = world.create("Part", "Lamp", sun)
    editor = ak.ClipEditor("New", sun)
    editor.recording = True
    editor.playhead = 0.5
    sun.position = (1, 2, 3)
    sun.set("position.y", 5)
    lamp.set("Light.on", True)
    lamp.set("label", "text")
    world.spawn("Moon").position = (9, 9, 9)
    with pytest.raises(ak.ArgumentError):
        sun.position = (1, 2)
    with pytest.warns(UserWarning, match="set but not keyed"):
        lamp.set("Light.on", (1, 2))
    editor.playhead = 0.75
    editor.preview()
    editor.recording = False
    sun.position = (7, 7, 7)
    assert editor.tracks == [("", "position"), ("Lamp", "Light.on")]
    assert pairs(editor, "position") == [(0.5, (1, 5, 3))]
    assert pairs(editor, "Light.on", target="Lamp") == [(0.5, True)]
    assert list(world._observers) == []


@pytest.mark.parametrize("axis", np.eye(3).tolist())
@pytest.mark.parametrize("step", [90, 120, -120])
def test_a_posed_spin_is_keyed_as_growing_euler_angles(sun, axis, step):
    editor = ak.ClipEditor("Spin", sun)
    for i in range(7):
        sun.rotation = about(axis, step * i)
        assert editor.add_key("rotation", time=i).value == tuple(step * i * a for a in axis)
    play(sun, editor.build(), 2.5)
    assert abs(np.dot(sun.rotation, about(axis, step * 2.5))) == pytest.approx(1)


def test_any_keyed_rotation_plays_back_as_it_was_posed(sun):
    rng = np.random.default_rng(1)
    locked = [(0.5, 0.5, 0.5, 0.5), (0.5, -0.5, -0.5, 0.5), (0.1, 0.7, 0.1, 0.7)]
    editor = ak.ClipEditor("Tumble", sun)
    for time, turn in enumerate([*rng.normal(size=(20, 4)), *locked]):
        editor.playhead = time
        sun.rotation = turn
        posed = sun.rotation
        editor.add_key("rotation")
        editor.preview()
        assert abs(np.dot(sun.rotation, posed)) == pytest.approx(1, abs=1e-6)


def test_a_track_of_quaternions_stays_one():
    editor = ak.ClipEditor(ak.Clip("Q", {"": {"rotation": ak.Keys([0], [[0, 0, 0, 1]])}}))
    key = editor.add_key("rotation", (0, 90, 0), 1)
    assert key.value == pytest.approx(about((0, 1, 0), 90), abs=1e-6)


@pytest.mark.parametrize("offsets", [False, True])
@pytest.mark.parametrize("from_rest", [False, True])
def test_a_keyed_pose_samples_as_the_model_stood(world, from_rest, offsets):
    body = ak.builtin().skeleton
    shift = np.tile([0.1, 0.2, 0, *about((1, 2, 3), 40)], (len(body), 1)) if offsets else None
    skeleton = ak.Skeleton(
        body.names, body.parents, body.translations, body.rotations, offsets=shift
    )
    hero = world.spawn("Hero", skeleton)
    play(hero, ak.builtin().clips["Walk"], 0.3)
    editor = ak.ClipEditor(ak.Clip("Still", {}, from_rest=from_rest), hero)
    editor.key_pose()
    np.testing.assert_allclose(ak.sample(editor.build(), skeleton, 0)[0], hero.pose(), atol=1e-4)
    assert len(editor.keys("rotation", target=body.names[1])[0].value) == 4


def test_a_track_without_keys_is_in_the_editor_only(editor):
    editor.add_track("tint", kind="color")
    assert ("", "tint") in editor.tracks
    assert not editor.dirty
    editor.add_key("tint", (1, 0, 0, 1))
    assert editor.build().channels[""]["tint"].kind == "color"
    editor.delete_key(editor.keys("tint")[0])
    assert editor.keys("tint") == []
    editor.remove_track("glow")
    assert list(editor.build().channels[""]) == ["haze"]


def test_a_muted_key_survives_edits_and_plays_once_it_has_a_neighbour(editor):
    editor.add_key("glow", 1, 0.5)
    editor.move_key(1, editor.keys("translation", target="Hips")[0])
    assert editor.build().muted["Hips"]["translation"].times.tolist() == [1]
    editor.add_key("translation", (0, 0, 0), 2, target="Hips")
    assert (len(editor.build().channels["Hips"]["translation"]), editor.build().muted) == (2, {})


def test_tangents_stay_with_their_keys(editor):
    editor.move_key(3, editor.keys("haze")[0])
    editor.add_key("haze", 5, 0)
    assert editor.build().channels[""]["haze"].out_tangents.tolist() == [0, 4, 3]


def test_markers_and_length(editor):
    editor.playhead = 3
    late = editor.add_marker()
    assert (late, editor.length) == (ak.Marker(3, "event"), 3)
    editor.remove_marker(late)
    editor.remove_marker("noon")
    editor.length = 0.5
    editor.add_key("glow", 1, 0.25)
    assert (editor.build().markers, editor.build().length, len(pairs(editor))) == ((), 0.5, 4)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda e: e.add_track("glow"), "already a track"),
        (lambda e: e.add_track("position", target="Hips"), "already a track"),
        (lambda e: e.add_track("tint", kind="colour"), 'did you mean "color"'),
        (lambda e: e.remove_track("glo"), 'did you mean "glow"'),
        (lambda e: e.add_key("glow", (1, 2)), "holds values like"),
        (lambda e: e.add_key("glow", math.nan), "finite"),
        (lambda e: e.add_key("glow", 1, -1), "negative|between"),
        (lambda e: e.add_key("new", 1, easing="Wobble"), "Wobble"),
        (lambda e: e.add_key("position", (1, 2)), "3 numbers"),
        (lambda e: e.add_key("rotation", (0, 0, 0, 0)), "all zeros"),
        (lambda e: e.add_key("missing"), "no property"),
        (lambda e: e.add_key("glow", target="Nobody"), "no node or joint"),
        (lambda e: e.key_pose(), "no skeleton"),
        (lambda e: e.move_key(0.9, e.keys("glow")[0]), "already has a key at 1 s"),
        (lambda e: e.delete_key(), "no key is selected"),
        (lambda e: e.delete_key(e.keys("glow")[0]._replace(time=9)), "is gone"),
        (lambda e: e.remove_marker("non"), 'did you mean "noon"'),
        (lambda e: setattr(e, "length", 0.5), "marker"),
        (lambda e: e.save(), "no file yet"),
    ],
)
def test_a_refused_edit_names_its_cause_and_changes_nothing(editor, clip, edit, message):
    tracks = editor.tracks
    with pytest.raises(ak.AnimKitError, match=message):
        edit(editor)
    assert content(editor.build()) == content(clip)
    assert (editor.tracks, editor.can_undo, editor.dirty) == (tracks, False, False)


def test_a_track_that_plays_the_old_clip_is_undisturbed(editor, clip, sun, world):
    play(sun, clip, 0.25)
    editor.add_key("glow", 99, 0.5)
    world.assets["clip"] = built = editor.build()
    editor.add_key("glow", -1, 0.5)
    world.step(0.25)
    assert sun.get("glow") == 5
    assert built.channels[""]["glow"].values.tolist() == [0, 99, 10, 20]


@pytest.mark.parametrize("suffix", [".akb", ".anim"])
def test_saving_clears_dirty_and_the_file_opens_again(tmp_path, suffix):
    editor = ak.ClipEditor("Day")
    editor.add_key("Light.glow", 1, easing="Back Out")
    editor.add_key("Light.glow", 2, time=1)
    with pytest.raises((ak.AnimKitError, OSError)):
        editor.save(tmp_path / "missing" / f"day{suffix}")
    assert (editor.dirty, editor.path) == (True, None)
    editor.save(tmp_path / f"day{suffix}")
    assert not editor.dirty
    opened = ak.ClipEditor.open(editor.path)
    assert pairs(opened, "Light.glow") == [(0, 1), (1, 2)]
    assert ak.ease(opened.keys("Light.glow")[0].easing, 0.3) == ak.ease("BackOut", 0.3)
    editor.undo()
    assert editor.dirty


def test_saving_back_keeps_the_rest_of_the_file(tmp_path):
    ak.save(path := tmp_path / "hero.akb", ak.builtin())
    with pytest.raises(ak.ArgumentError, match="name one"):
        ak.ClipEditor.open(path)
    editor = ak.ClipEditor.open(path, clip="Walk")
    marker = editor.add_marker("dust", 0.25)
    editor.save()
    saved = ak.load(path)
    assert marker in saved.clips["Walk"].markers
    assert saved.clips.keys() == ak.builtin().clips.keys()
    assert saved.skeleton.names == ak.builtin().skeleton.names


def edit_at_random(editor, rng):
    name, time = rng.choice(["glow", "haze", "fog"]), rng.randrange(6) / 2
    keys = [key for t in editor.tracks for key in editor.keys(t.property, target=t.target)]
    key = rng.choice(keys) if keys else None
    edits = [
        lambda: editor.add_key(name, rng.choice([0, 10]), time),
        lambda: editor.move_key(time, key),
        lambda: editor.delete_key(key),
        lambda: editor.set_value(rng.choice([0, 10]), key),
        lambda: editor.set_easing(rng.choice(["Linear", "Smooth", "cubic"]), key),
        lambda: editor.select(key),
        lambda: editor.add_track(name),
        lambda: editor.remove_track(name),
        lambda: editor.add_marker("noon", time),
        lambda: editor.remove_marker("noon"),
        lambda: setattr(editor, "length", time),
        editor.undo,
        editor.redo,
    ]
    rng.choice(edits)()


@pytest.mark.parametrize("seed", range(20))
def test_any_edits_undo_to_the_first_clip_and_dirty_is_exact(editor, clip, seed, tmp_path):
    rng, saved, tracks = random.Random(seed), content(clip), editor.tracks
    for step in range(40):
        before = content(editor.build()), editor.tracks, editor.selected, editor.can_redo
        try:
            edit_at_random(editor, rng)
        except ak.AnimKitError:
            assert before == (
                content(editor.build()),
                editor.tracks,
                editor.selected,
                editor.can_redo,
            )
        if step == seed:
            editor.save(tmp_path / "day.akb")
            saved = content(editor.build())
        assert editor.dirty == (content(editor.build()) != saved)
    last, undone = content(editor.build()), 0
    while editor.undo():
        undone += 1
        assert editor.dirty == (content(editor.build()) != saved)
    assert (content(editor.build()), editor.tracks) == (content(clip), tracks)
    assert all(editor.redo() for _ in range(undone))
    assert content(editor.build()) == last


def test_a_lone_key_of_an_anim_file_survives_an_edit(tmp_path):
    bone = '(bone_name: "Hips", translations: [(0.5, (1, 2, 3))], rotations: [], scales: [])'
    (path := tmp_path / "day.anim").write_text(f'(name: "Day", duration: 1, tracks: [{bone}])')
    editor = ak.ClipEditor.open(path)
    editor.add_marker("noon", 0.5)
    editor.save()
    saved = ak.load(path).clips["Day"]
    assert saved.muted["Hips"]["translation"].values.tolist() == [[1, 2, 3]]
    assert saved.markers == (ak.Marker(0.5, "noon"),)


def test_a_long_run_of_added_keys_undoes_one_at_a_time():
    editor, times = ak.ClipEditor("c"), random.Random(1).choices(range(40), k=100)
    for value, time in enumerate(times):
        editor.add_key("x", value, time)
    for count in range(len(times), 0, -1):
        expected = sorted({time: value for value, time in enumerate(times[:count])}.items())
        keys = editor.build().channels[""]["x"]
        assert list(zip(keys.times, keys.values, strict=True)) == expected
        assert editor.length == max(1, *times[:count])
        assert editor.undo()
    assert not editor.dirty


def test_the_edits_of_one_edit_are_undone_together_or_not_made():
    editor = ak.ClipEditor("Lamp")
    with editor.one_edit():
        editor.add_key("power", 1, 0)
        editor.add_key("power", 3, 1)
    with editor.one_edit():  # changes nothing, so it takes no step
        editor.add_key("power", 3, 1)
    with pytest.raises(ak.ArgumentError), editor.one_edit():
        editor.add_key("power", (1, 2), editor.add_key("power", 5, 2).time + 1)
    assert [key.value for key in editor.keys("power")] == [1, 3]
    assert editor.undo()
    assert (editor.tracks, editor.can_undo) == ([], False)


def test_value_at_is_in_the_form_of_the_keys():
    channels = {
        "rotation": ak.Keys([0, 1, 3], [(0, 0, 0), (0, 200, 0), (0, 600, 0)]),
        "power": ak.Keys([1, 2, 3], [2, 10, 0], ["QuadraticIn", "step", "linear"]),
        "on": ak.Keys([0, 1], [False, True], "step"),
    }
    editor = ak.ClipEditor(ak.Clip("Lamp", {"": channels}))
    editor.add_track("unkeyed")
    assert editor.value_at("rotation", 2) == (0, 400, 0)
    assert [editor.value_at("power", time) for time in (0, 1.5, 2.9, 9)] == [2, 4, 10, 0]
    assert editor.value_at("on", 1) is True
    assert editor.value_at("unkeyed") is None

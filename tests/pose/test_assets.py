import copy
import pickle
import weakref

import numpy as np
import pytest

import animkit as ak

SLIDE = ak.Keys([0, 1], [[0, 0, 0], [1, 0, 0]])


def clip_of(keys=SLIDE, prop="translation", **options):
    return ak.Clip("Move", {"Root": {prop: keys}}, **options)


def test_a_skeleton_keeps_the_given_order_and_rests_at_the_identity():
    skeleton = ak.Skeleton(["Hand", "Épaule", "Arm"], [2, -1, 1])
    assert (len(skeleton), skeleton.names) == (3, ("Hand", "Épaule", "Arm"))
    assert skeleton.parents.tolist() == [2, -1, 1]
    assert [skeleton.index(name) for name in skeleton.names] == [0, 1, 2]
    assert skeleton.translations.tolist() == [[0, 0, 0]] * 3
    assert skeleton.rotations.tolist() == [[0, 0, 0, 1]] * 3
    assert skeleton.scales.tolist() == [[1, 1, 1]] * 3


def test_rest_rotations_are_normalised():
    skeleton = ak.Skeleton(["Root"], [-1], rotations=[[0, 3, 0, 4]])
    np.testing.assert_allclose(skeleton.rotations, [[0, 0.6, 0, 0.8]], atol=1e-7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least one joint"),
        (("Root", [-1]), "list of strings"),
        ((["a", 1], [-1, 0]), "must be a string"),
        ((["a", ""], [-1, 0]), "is empty"),
        ((["a", "a"], [-1, 0]), 'two joints are named "a"'),
        ((["a", "b"], [-1]), r"parents must have shape \(2,\)"),
        ((["a", "b"], [-1, 2]), 'joint "b": the parent must be between -1 and 1'),
        ((["a", "b"], [-1, 0.5]), "whole numbers"),
        ((["a", "b"], [-1, 2**32]), "out of range"),
        ((["below", "loop"], [1, 1]), '"loop" is its own ancestor'),
        ((["a"], [-1], [[0, np.nan, 0]]), 'joint "a": the translation must be finite'),
        ((["a"], [-1], None, [[0, 0, 0, 0]]), "not a rotation"),
        ((["a"], [-1], None, None, [1, 1, 1]), r"scales must have shape \(1, 3\)"),
    ],
)
def test_a_bad_skeleton_is_refused_with_the_cause(arguments, message):
    with pytest.raises(ak.ArgumentError, match=message):
        ak.Skeleton(*arguments)


def test_a_skeleton_may_have_as_many_joints_as_the_limit_and_no_more():
    def chain(count):
        return ak.Skeleton(map(str, range(count)), np.arange(count) - 1)

    assert chain(65536).index("65535") == 65535
    with pytest.raises(ak.LimitError, match="65537 joints"):
        chain(65537)


def test_unknown_names_come_with_the_nearest():
    with pytest.raises(ak.UnknownNameError, match='did you mean "Head"'):
        ak.Skeleton(["Root", "Head"], [-1, 0]).index("haed")
    with pytest.raises(ak.UnknownNameError, match='did you mean "Move"'):
        ak.Bundle(None, [clip_of()]).clips["move"]
    with pytest.raises(ak.UnknownNameError, match='did you mean "Movement"'):
        clip_of(priority="movment")
    with pytest.raises(ak.UnknownNameError, match='did you mean "linear"'):
        ak.Keys([0], [0], "liner")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], []), "at least one key"),
        (([0, 1], [0]), r"values must have shape \(2,\)"),
        (([[0, 1]], [0, 1]), "flat list"),
        (([1, 0.5], [0, 1]), "key 1 at 0.5 s follows one at 1 s"),
        (([-1, 0], [0, 1]), "must not be negative"),
        (([0, np.nan], [0, 1]), "must be finite"),
        (([0, 1e6], [0, 1]), "the limit is 86400 s"),
        (([0, 1], [0, np.inf]), "must be finite"),
        (([0, 1], [0, 1e20]), "must be between"),
        (([0, 1], ["0", "1"]), "must be numbers"),
        (([0, 1], [[0], [1, 2]]), "rows of one length"),
        (([0, 1], [0, 1], "cubic"), "need both in_tangents and out_tangents"),
        (([0, 1], [0, 1], ["step"]), "one name for each of 2 keys"),
        (([0, 1], [0, 1], None), "must be a string"),
    ],
)
def test_bad_keys_are_refused_with_the_cause(arguments, message):
    with pytest.raises(ak.ArgumentError, match=message):
        ak.Keys(*arguments)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (
            {"prop": "rotation", "keys": ak.Keys([0], [[0, 1]])},
            'clip "Move": rotation of "Root": each value must have 4 numbers',
        ),
        ({"prop": "rotation", "keys": ak.Keys([0], [[0, 0, 0, 0]])}, "not a rotation"),
        ({"keys": [0, 1]}, "property: Keys"),
        ({"length": -1}, "length must not be negative"),
        ({"looped": "yes"}, "True or False"),
        ({"priority": 6}, "from -1 to 5"),
        ({"priority": True}, "from -1 to 5"),
        ({"markers": ["Hit"]}, "list of Marker"),
        ({"markers": [ak.Marker(-1, "Hit")]}, "must not be negative"),
        ({"markers": [ak.Marker(2, "Hit")], "length": 1}, '"Hit" at 2 s is after the end'),
    ],
)
def test_a_bad_clip_is_refused_with_the_cause(options, message):
    with pytest.raises(ak.ArgumentError, match=message):
        clip_of(**options)


def test_a_clip_is_a_one_shot_action_by_default():
    clip = clip_of()
    assert (clip.name, clip.looped, clip.priority) == ("Move", False, ak.Priority.ACTION)


def test_a_marker_after_the_last_key_extends_the_length_but_not_the_pose_length():
    clip = clip_of(markers=[ak.Marker(1.5, "End")])
    assert (clip.length, clip.pose_length) == (1.5, 1)


def test_a_clip_may_be_empty():
    clip = ak.Clip("Nothing", {})
    assert (clip.length, clip.pose_length, clip.markers, dict(clip.channels)) == (0, 0, (), {})


def test_markers_are_in_time_order_and_ties_keep_the_given_order():
    late, b, a = ak.Marker(0.9, "late"), ak.Marker(0.5, "b", "é"), ak.Marker(0.5, "a")
    assert clip_of(markers=[late, b, a]).markers == (b, a, late)


def test_other_properties_and_the_models_own_channels_are_kept():
    weights, hue = ak.Keys([0, 2], np.eye(2, 50)), ak.Keys([0], [0.5])
    clip = ak.Clip("Face", {"Head": {"weights": weights}, "": {"hue": hue}})
    assert clip.length == 2
    assert clip.channels["Head"]["weights"].values.shape == (2, 50)
    assert clip.channels[""]["hue"].values.tolist() == [0.5]


@pytest.mark.parametrize(
    ("given", "rank"), [(1000, -1), ("core", -1), ("ACTION2", 3), (np.int8(1), 1), (0, 0)]
)
def test_a_priority_is_a_name_in_any_case_or_a_number(given, rank):
    assert ak.Priority.parse(given) is ak.Priority(given) is ak.Priority(rank)


@pytest.mark.parametrize("rate", [24, 25, 30, 48, 50, 60, 90, 100, 120, 144, 1000, 30000 / 1001])
def test_32_bit_frame_times_become_exact(rate):
    exact = np.arange(3000) / rate
    snapped = ak.Keys(exact.astype(np.float32), exact).times
    if isinstance(rate, int):
        assert snapped.tolist() == exact.tolist()
    else:  # late frames may lie within a rounding of a frame at another rate
        np.testing.assert_allclose(snapped[:300], exact[:300], rtol=0, atol=1e-12)


def test_other_times_stay_where_they_are():
    times = [1 / 30 + 1e-8, float(np.float32(0.1234567)), 100 + 1e-7]
    np.testing.assert_allclose(ak.Keys(times, times).times, times, rtol=0, atol=1e-9)


def test_assets_cannot_be_changed_through_their_inputs_or_their_arrays():
    values = np.zeros((1, 3), np.float32)
    keys, skeleton = ak.Keys([0], values), ak.Skeleton(["Root"], [-1], values)
    values += 1
    for array in (keys.values, keys.times, skeleton.translations):
        assert not array.any()
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    with pytest.raises(TypeError):
        clip_of().channels["Root"]["scale"] = keys


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_bundle_can_be_pickled_or_copied(duplicate):
    keys = ak.Keys([0, 1 / 3], [1, 2], ["cubic", "step"], in_tangents=[3, 4], out_tangents=[5, 6])
    options = {"length": 2, "looped": True, "priority": 0, "markers": (ak.Marker(1, "a", "b"),)}
    skeleton = ak.Skeleton(["b", "a"], [1, -1], [[1, 2, 3]] * 2, [[1, 2, 3, 4]] * 2)
    again = duplicate(ak.Bundle(skeleton, {"key": clip_of(keys, "hue", nlerp=True, **options)}))

    assert again.skeleton.names == ("b", "a")
    assert again.skeleton.rotations.tobytes() == skeleton.rotations.tobytes()
    clip = again.clips["key"]
    assert clip.nlerp
    assert {option: getattr(clip, option) for option in options} == options
    keys = clip.channels["Root"]["hue"]
    assert (keys.times.tolist(), keys.interpolation) == ([0, 1 / 3], ("cubic", "step"))
    assert (keys.in_tangents.tolist(), keys.out_tangents.tolist()) == ([3, 4], [5, 6])


def test_skeletons_and_clips_can_key_a_weak_dict():
    skeleton, clip = ak.Skeleton(["Root"], [-1]), clip_of()
    notes = weakref.WeakKeyDictionary({skeleton: 1, clip: 2})
    del clip
    assert dict(notes) == {skeleton: 1}


def test_a_bundle_refuses_two_clips_of_one_name():
    with pytest.raises(ak.ArgumentError, match='two clips are named "Move"'):
        ak.Bundle(None, [clip_of(), clip_of()])

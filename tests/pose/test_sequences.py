"""KeyframeSequences that are built in Python, and the assets that they load as."""

import pickle

import numpy as np
import pytest
from formats.roblox_frames import frame, random_frame

import animkit as ak
from animkit import Keyframe, KeyframeMarker, Pose

STYLES = ("Linear", "Constant", "Elastic", "Cubic", "Bounce", "CubicV2")
ARRAYS = ("times", "inverse_durations", "positions", "quaternions", "easings")


def load(*keyframes, **options):
    return ak.load_keyframe_sequence(ak.KeyframeSequence(keyframes, **options))


def at(name, x, *children, **options):
    return Pose(name, (x, 0, 0), children, **options)


def xs(asset, name, times):
    return ak.sample(asset, ak.Skeleton([name], [-1]), times)[:, 0, 0, 3].tolist()


@pytest.fixture
def asset():
    return load(
        Keyframe(3, markers=[KeyframeMarker("End", "now")]),
        Keyframe(2, [at("Root", 9, at("Torso", 4, at("Head", 6)), weight=0)]),
        Keyframe(0, [at("Root", 9, at("Torso", 0, weight=0.01), weight=0)]),
        Keyframe(1, markers=[KeyframeMarker("B"), KeyframeMarker("A")]),
        Keyframe(0.5, [at("Root", 9, at("Torso", 9, at("Head", 3), weight=0), weight=0)]),
    )


def test_keys_are_packed_by_target_and_late_ones_are_duplicated_at_zero(asset):
    assert asset.name_to_channel == {"Torso": 0, "Head": 1}
    assert asset.channels[1] is asset.channels["Head"]
    assert [channel.span for channel in asset.channels.values()] == [slice(0, 2), slice(2, 5)]
    assert asset.times.tolist() == [0, 2, 0, 0.5, 2]
    assert asset.inverse_durations.tolist() == [0.5, 0, 2, 1 / 1.5, 0]
    assert asset.positions[:, 0].tolist() == [0, 4, 3, 3, 6]
    assert asset.quaternions.tolist() == [[0, 0, 0, 1]] * 5
    assert asset.easings.tolist() == ["Roblox.Linear.In"] * 5


def test_a_late_marker_extends_the_length_and_the_last_pose_holds(asset):
    assert (asset.length, asset.pose_length) == (3, 2)
    assert asset.markers == ((1, "B", ""), (1, "A", ""), (3, "End", "now"))
    assert xs(asset, "Torso", [1, 2, 2.5, 3]) == [2, 4, 4, 4]


def test_a_marker_query_leaves_out_its_start(asset):
    assert [marker.name for marker in asset.markers_between(0, 1)] == ["B", "A"]
    assert [marker.name for marker in asset.markers_between(1, 3)] == ["End"]


def test_an_asset_is_frozen_also_after_pickling(asset):
    for each in (asset, pickle.loads(pickle.dumps(asset))):
        for name in ARRAYS:
            array = getattr(each, name)
            assert np.array_equal(array, getattr(asset, name))
            assert np.shares_memory(array, getattr(each, name))
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.flags.writeable = True
        for name in (*ARRAYS, "length", "looped", "markers", "channels", "name_to_channel", "new"):
            with pytest.raises(AttributeError):
                setattr(each, name, 0)
        for mapping in (each.channels, each.channels["Head"], each.name_to_channel):
            with pytest.raises(TypeError):
                mapping["Head"] = 0


def test_one_asset_plays_on_different_rigs_with_its_markers(asset, world, kit):
    world.assets["nod"] = asset
    kit.register("Nod", id="nod", markers=["A"])
    heard = []
    world.bus.subscribe("Anim.Marker", lambda _, model, *rest: heard.append(model.name))
    short = world.spawn("Short", ak.Skeleton(["Torso", "Head"], [-1, 0]))
    tall = world.spawn("Tall", ak.Skeleton(["Head", "Torso"], [1, -1], [[0, 5, 0], [0, 0, 0]]))
    for model in (short, tall):
        kit.attach_rig(model).play("Nod", fade=0)
    world.step(2)
    assert short.joint("Head").position == (10, 0, 0)
    assert tall.joint("Head").position == (10, 5, 0)
    assert heard == ["Short", "Tall"]
    assert xs(asset.renamed({"Head": "Neck"}), "Neck", [2]) == [6]


def test_a_binding_lists_the_matches_in_rig_order_and_never_a_marker(asset, world, kit):
    skeleton = ak.Skeleton(["Root", "Head", "End", "Torso"], [-1] * 4)
    model = world.spawn("Hero", skeleton)
    for rig in (skeleton, model, kit.attach_rig(model)):
        binding = ak.bind_animation(asset, rig)
        assert binding.active_count == 2
        assert binding.active_rig_indices.tolist() == [1, 3]
        assert binding.active_channel_indices.tolist() == [1, 0]


def test_a_sequence_of_markers_has_no_channels_and_an_empty_one_no_length():
    asset = load(Keyframe(0, markers=[KeyframeMarker("Go")]), Keyframe(2))
    assert (asset.length, asset.pose_length, len(asset.channels)) == (2, 0, 0)
    assert [len(getattr(asset, name)) for name in ARRAYS] == [0] * 5
    assert ak.bind_animation(asset, ak.builtin().skeleton).active_count == 0
    assert (load().length, load().looped, load().priority) == (0, True, ak.Priority.ACTION)
    assert load(priority=1000).priority == load(priority="Core").priority == -1


def test_extracting_markers_sorts_keyframes_and_ignores_poses():
    keyframes = [Keyframe(4), Keyframe(2, [at("A", 0), at("A", 1)], [KeyframeMarker("Late")])]
    keyframes.append(Keyframe(1, markers=[KeyframeMarker("Early", "v")]))
    found = ak.extract_markers(ak.KeyframeSequence(keyframes))
    assert (found.length, found.markers) == (4, ((1, "Early", "v"), (2, "Late", "")))
    with pytest.raises(AttributeError):
        found.length = 0


@pytest.mark.parametrize("function", [ak.load_keyframe_sequence, ak.extract_markers])
def test_only_exactly_two_keyframes_must_start_at_zero(function):
    keyframes = [Keyframe(2, [at("A", 0)]), Keyframe(1, markers=[KeyframeMarker("M")])]
    with pytest.raises(ak.ArgumentError, match="exactly two keyframes must start at 0 s, not 1 s"):
        function(ak.KeyframeSequence(keyframes))
    for fine in (keyframes[:1], [*keyframes, Keyframe(1.5)], [keyframes[0], Keyframe(0)]):
        assert function(ak.KeyframeSequence(fine)).length == 2


def inside_itself():
    pose = Pose("Loop", weight=0)
    pose.poses.append(pose)
    return pose


@pytest.mark.parametrize(
    ("keyframes", "words"),
    [
        ([Keyframe(0, [at("A", 0, at("A", 1))])], 'pose "A" at 0 s is a duplicate'),
        ([Keyframe(0, [at("A", 0)]), Keyframe(0, [at("A", 1)])], "at 0 s is a duplicate"),
        (
            [Keyframe(t, [at(up, 0, at("A", 0), weight=0)]) for t, up in enumerate("LR")],
            'ambiguous: its path is "R/A", but "L/A" at 0 s',
        ),
        ([Keyframe(-1)], "cannot be negative"),
        ([Keyframe(float("nan"))], "(?i)nan|finite"),
        ([Keyframe(0, [at("", 0)])], "has no name"),
        ([Keyframe(0, [at("A", float("inf"))])], 'pose "A" at 0 s: .*position'),
        ([Keyframe(0, [at("A", 0, weight=float("nan"))])], "has weight nan"),
        ([Keyframe(0, [Pose("A", np.diag([-1, 1, 1, 1]))])], "mirrored"),
        ([Keyframe(0, [Pose("A", [0] * 7)])], "not finite"),
        ([Keyframe(0, [Pose("A", [1, 2])])], "3, 7 or 12 numbers"),
        ([Keyframe(0, [at("A", 0, easing_direction="Up")])], "unknown easing direction 'Up'"),
        ([Keyframe(0, [KeyframeMarker("M")])], "poses must be a list of Pose"),
        ([Keyframe(0, [inside_itself()])], "inside itself"),
    ],
)
def test_a_bad_sequence_is_rejected_with_the_cause(keyframes, words):
    with pytest.raises(ak.ArgumentError, match=words):
        load(*keyframes)


def test_zero_weight_poses_and_disjoint_keyframes_never_clash():
    first = Keyframe(0, [at("A", 1), at("B", 0, at("A", 9, weight=0), weight=0)])
    assert load(first, Keyframe(0, [at("B", 2)])).positions[:, 0].tolist() == [1, 2]


@pytest.mark.parametrize("style", list(enumerate(STYLES)))
@pytest.mark.parametrize("direction", list(enumerate(["In", "Out", "InOut"])))
def test_the_earlier_pose_eases_a_segment_by_name_or_number(style, direction):
    times = [0, 0.25, 0.6, 1]
    wanted = ak.ease(f"Roblox.{style[1]}.{direction[1]}", times)
    for given in zip(style, direction, strict=True):
        start = at("A", 0, easing_style=given[0], easing_direction=given[1])
        asset = load(Keyframe(0, [start]), Keyframe(1, [at("A", 1, easing_style="Bounce")]))
        np.testing.assert_allclose(xs(asset, "A", times), wanted, atol=1e-6)


def test_rotations_follow_the_chord_as_reported_from_studio():
    ends = frame(axis=(1, 0, 0), degrees=120), frame(axis=(0, 1, 0), degrees=100)
    asset = load(*(Keyframe(time, [Pose("A", end)]) for time, end in enumerate(ends)))
    found = ak.sample(asset, ak.Skeleton(["A"], [-1]), 0.25)[0, 0, 0, 0]
    assert found == pytest.approx(0.9016, abs=1e-4)


def test_every_form_of_cframe_means_the_same():
    rng = np.random.default_rng(3)
    matrices = [random_frame(rng) for _ in range(20)]
    matrices += [frame(axis=axis, degrees=180) for axis in [*np.eye(3), (1, -1, 0)]]
    cases = [(m, m) for m in matrices] + [([*m[:3, 3], *m[:3, :3].flat], m) for m in matrices]
    cases.append(([1, 2, 3, 0, 2, 0, 2], frame((1, 2, 3), (0, 1, 0), 90)))
    for cframe, wanted in cases:
        found = ak.sample(load(Keyframe(0, [Pose("A", cframe)])), ak.Skeleton(["A"], [-1]), 0)
        np.testing.assert_allclose(found[0, 0], wanted, atol=1e-6)

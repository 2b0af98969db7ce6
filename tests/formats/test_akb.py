import hashlib
import itertools
from pathlib import Path

import numpy as np
import pytest
from formats import akb_by_hand as by_hand
from formats.akb_samples import samples
from hypothesis import given, settings
from hypothesis import strategies as st
from pose import reference

import animkit as ak
from animkit._base.easing import easing_name, parse_easing
from animkit._base.native import SECOND, ffi, lib
from animkit.formats.akb import to_bytes

VERSION_1 = Path(__file__).with_name("mannequin-v1.akb")


def facts(clip):
    options = clip.looped, clip.priority, clip.nlerp, clip.from_rest, clip.pingpong
    return clip.name, clip.length, clip.pose_length, clip.markers, options


def assert_round_trip(path, bundle):
    ak.save(path, bundle)
    loaded = ak.load(path)
    assert to_bytes(loaded) == path.read_bytes()
    assert list(loaded.clips) == list(bundle.clips)
    assert getattr(loaded.skeleton, "names", None) == getattr(bundle.skeleton, "names", None)
    assert list(loaded.bank) == list(bundle.bank)
    assert (loaded.sheet is None) == (bundle.sheet is None)
    for name, clip in bundle.clips.items():
        copy = loaded.clips[name]
        assert facts(copy) == facts(clip)
        for target, properties in clip.channels.items():
            for prop, keys in properties.items():
                assert copy.channels[target][prop].times.tobytes() == keys.times.tobytes()
                assert copy.channels[target][prop].values.tobytes() == keys.values.tobytes()
        if bundle.skeleton is not None:
            times = np.linspace(0, clip.length, 23)
            before = ak.sample(clip, bundle.skeleton, times)
            assert ak.sample(copy, loaded.skeleton, times).tobytes() == before.tobytes()


@pytest.mark.parametrize("name", [*samples(), "mannequin"])
def test_samples_come_back_with_the_same_bits(tmp_path, name):
    assert_round_trip(tmp_path / "a.akb", (samples() | {"mannequin": ak.builtin()})[name])


@settings(max_examples=40)
@given(
    seed=st.integers(0, 2**32),
    style=st.sampled_from(["exported", "irregular", "eased together", "anything"]),
    options=st.fixed_dictionaries(dict.fromkeys(["looped", "nlerp", "from_rest"], st.booleans())),
    name=st.text(st.characters(codec="utf-8", exclude_characters="\0")),
    time=st.floats(0, 1),
)
def test_random_clips_come_back_with_the_same_bits(
    tmp_path_factory, seed, style, options, name, time
):
    rng = np.random.default_rng(seed)
    skeleton = reference.random_skeleton(rng, rng.integers(1, 12))
    clip = reference.random_clip(rng, skeleton, style, markers=[ak.Marker(time, "M", name)])
    bundle = ak.Bundle(skeleton, {name: clip.replace(**options)})
    assert_round_trip(tmp_path_factory.getbasetemp() / "random.akb", bundle)


@pytest.mark.parametrize("folder", ["gltf", "bvh", "roblox", "fbx", "usd"])
def test_public_files_come_back_with_the_same_bits(tmp_path, data, folder):
    paths = [path for path in (data / folder).iterdir() if path.suffix not in (".json", ".bin")]
    assert paths
    for path in sorted(paths):
        assert_round_trip(tmp_path / "a.akb", ak.load(path))


def test_the_bytes_are_those_of_the_documented_layout(load):
    content = by_hand.file(
        by_hand.skeleton(["Root", "Kné"], [-1, 0], offsets=[9, 8, 7, 0, 1, 0, 0] * 2),
        by_hand.clip(
            by_hand.channel(at=(0, SECOND), tangents=(1, 2, 3, 4), easings=[(14, 1, 2.5)]),
            flags=1 | 4,
            priority=-1,
            length=2 * SECOND,
            markers=[(SECOND // 2, "Step", "left")],
        ),
    )
    rest = [[1, 2, 3]] * 2, None, [[4, 5, 6]] * 2
    skeleton = ak.Skeleton(["Root", "Kné"], [-1, 0], *rest, [[9, 8, 7, 0, 1, 0, 0]] * 2)
    keys = ak.Keys([0, 1], [7, 8], "BackOut(2.5)", in_tangents=[1, 2], out_tangents=[3, 4])
    clip = ak.Clip("Own", {"Root": {"glow": keys}}, length=2, looped=True, from_rest=True)
    clip = clip.replace(priority="Core", markers=[ak.Marker(0.5, "Step", "left")])
    assert to_bytes(ak.Bundle(skeleton, {"A": clip})) == content
    assert to_bytes(load(content)) == content


def test_a_time_near_a_frame_is_not_snapped_to_it(load):
    # This is a 32-bit float, and so is also the rounding of 40000.008 s.
    flicks = 40000 * SECOND + SECOND // 128
    assert ak.Keys([flicks / SECOND], [0]).times[0] != flicks / SECOND
    keys = by_hand.channel(at=(0, flicks))
    content = by_hand.file(by_hand.clip(keys, length=flicks, markers=[(flicks, "M", "")]))
    assert to_bytes(load(content)) == content


def test_every_easing_has_a_name_that_gives_it_back():
    rng = np.random.default_rng(0)
    parameters = {
        lib.AK_CURVE_BACK: [0, 1e-9, 1.70158, 5, *rng.uniform(0, 5, 50)],
        lib.AK_CURVE_ELASTIC: [0.1, 0.3, 0.45, 1, *rng.uniform(0.1, 1, 50)],
        lib.AK_CURVE_SPRING: [0.001, 1000, *rng.uniform(1, 1000, 50)],
        lib.AK_CURVE_STEPS: [1, 4, 1e6],
        lib.AK_CURVE_INNER_STEPS: [1, 4, 1e6],
    }
    for curve, direction in itertools.product(range(lib.AK_CURVE_INNER_STEPS + 1), range(3)):
        undirected = curve in (lib.AK_CURVE_TANGENTS, lib.AK_CURVE_INNER_STEPS)
        for parameter in np.float32(parameters.get(curve, [0])):
            easing = ffi.new("ak_easing *", (curve, direction, parameter))
            named = parse_easing(easing_name(easing[0]))
            assert (named.curve, named.parameter) == (curve, parameter)
            assert undirected or named.direction == direction
    for name in ("linear", "step", "cubic", "ease_out_back", "Steps(4, End)", "BackIn(0.25)"):
        assert easing_name(parse_easing(name)) == name


def test_the_version_1_file_still_opens():
    """Never write this file again: it stands for those that users have."""
    assert hashlib.sha256(VERSION_1.read_bytes()).hexdigest().startswith("32fed2eb7b4a34b7")
    bundle = ak.load(VERSION_1)
    skeleton, (run, swing) = bundle.skeleton, bundle.clips.values()
    assert (len(skeleton), skeleton.offsets) == (16, None)
    assert skeleton.names[:4] == ("HumanoidRootPart", "LowerTorso", "UpperTorso", "Head")
    assert facts(run) == ("Run", 2 / 3, 2 / 3, (), (True, ak.Priority.MOVEMENT, *[False] * 3))
    impact = ak.Marker(0.4, "Impact")
    assert facts(swing) == ("Swing", 0.8, 0.8, (impact,), (False, ak.Priority.ACTION, *[False] * 3))
    elbow = ak.sample(swing, skeleton, [0.3], space="local")[0, skeleton.index("RightLowerArm")]
    assert elbow[3:7] == pytest.approx(reference.about(np.array([1, 0, 0]), 70), abs=1e-6)

    # The digest is of the mannequin's own arrays, as they were before baking.
    arrays = [skeleton.parents, skeleton.translations, skeleton.rotations, skeleton.scales]
    for properties in (*run.channels.values(), *swing.channels.values()):
        arrays += [array for keys in properties.values() for array in (keys.times, keys.values)]
    digest = hashlib.sha256(b"".join(array.tobytes() for array in arrays))
    assert digest.hexdigest().startswith("ec4c3acb9543b558")


def test_a_clip_is_saved_alone_under_any_case_of_the_extension(tmp_path):
    ak.save(tmp_path / "Wave.AKB", ak.builtin().clips["Wave"])
    bundle = ak.load(tmp_path / "Wave.AKB")
    assert (bundle.skeleton, list(bundle.clips)) == (None, ["Wave"])


def with_clips(clips):
    bundle = ak.Bundle()
    bundle.clips = clips
    return bundle


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("old.fbx", ak.Bundle(None), r"the extension must be \.akb"),
        ("old.akb", "Walk", "takes a Bundle or a Clip"),
        ("old.akb", with_clips({3: ak.Clip("A", {})}), "name must be a string"),
        ("old.akb", ak.Bundle(None, {"n" * 65536: ak.Clip("A", {})}), "the limit is 65535"),
    ],
)
def test_a_save_that_fails_leaves_the_old_file(tmp_path, name, content, message):
    (tmp_path / name).write_text("old")
    with pytest.raises(ak.ArgumentError, match=message):
        ak.save(tmp_path / name, content)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]

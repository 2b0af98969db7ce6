import numpy as np
import pytest
from pose import reference
from pose.reference import STYLES, X, Y, Z, about

import animkit as ak

ROOT = ak.Skeleton(["Root"], [-1])


def holding(**values):
    return ak.Clip("Hold", {"Root": {p: ak.Keys([0, 1], [v, v]) for p, v in values.items()}})


def at_x(x):
    return holding(translation=x * X)


def turned(axis, degrees):
    return holding(rotation=about(axis, degrees))


def poses_of(skeleton, *models):
    """The poses of models that each play a list of (clip, time, weight, priority)."""
    with ak.World() as world:
        kit = ak.Kit(world)
        for m, entries in enumerate(models):
            rig = kit.attach_rig(world.spawn(f"Model{m}", skeleton))
            for e, (clip, time, weight, priority) in enumerate(entries):
                name = f"clip{m}.{e}"
                world.assets[name] = clip
                kit.register(name, id=name, priority=priority)
                rig.play(name, fade=0, weight=weight).time_position = time
        return world.poses(skeleton)


def mixed(*tracks, skeleton=ROOT):
    """The root's matrix under (clip, weight, priority) tracks."""
    return poses_of(skeleton, [(clip, 0, *rest) for clip, *rest in tracks])[0, 0]


@pytest.mark.parametrize(
    ("tracks", "x"),
    [
        ([], 0),
        ([(10, 0.2, "Action"), (20, 0.3, "Action")], 8),
        ([(10, 1, "Action"), (20, 3, "Action")], 17.5),
        ([(10, 1, "Core"), (30, 0.5, "Action"), (20, 0.5, "Idle")], 25),
        ([(30, 0.5, "Action"), (20, 0.5, "Idle"), (10, 0.5, "Idle")], 22.5),
        ([(10, 1, "Action4"), (20, 1, "Action3")], 10),
        ([(10, 1e-30, "Action")], 0),
    ],
)
def test_priorities_take_weight_from_the_top_and_rest_takes_the_shortfall(tracks, x):
    assert mixed(*[(at_x(value), *rest) for value, *rest in tracks])[0, 3] == pytest.approx(x)


def test_rotations_are_summed_then_blended_from_rest_by_their_total():
    upper = [(turned(X, 120), 0.2, "Action"), (turned(Y, 100), 0.3, "Action")]
    assert mixed(*upper)[0, 0] == pytest.approx(0.8171, abs=1e-4)
    assert mixed(*upper, (turned(Z, 80), 0.5, "Idle"))[0, 0] == pytest.approx(0.5143, abs=1e-4)


def test_equal_rotations_of_opposite_sign_do_not_cancel_or_dip_toward_rest():
    negated = holding(rotation=-about(Z, 90))
    pose = mixed((turned(Z, 90), 0.5, "Action"), (negated, 0.5, "Action"))
    np.testing.assert_allclose(pose[:3, 0], Y, atol=1e-6)


def test_a_property_that_a_track_does_not_key_is_left_to_those_below():
    pose = mixed((turned(Z, 90), 1, "Action"), (at_x(5), 1, "Idle"))
    np.testing.assert_allclose(pose[:2], [[0, -1, 0, 5], [1, 0, 0, 0]], atol=1e-6)


def test_a_track_that_keys_the_rest_pose_still_takes_its_weight():
    skeleton = ak.Skeleton(["Root"], [-1], [2 * X])
    pose = mixed((at_x(2), 0.75, "Action"), (at_x(10), 1, "Idle"), skeleton=skeleton)
    assert pose[0, 3] == pytest.approx(4)


def random_models(seed, count):
    rng = np.random.default_rng(seed)
    skeleton = reference.random_skeleton(rng, 19)
    clips = [reference.random_clip(rng, skeleton, s, nlerp=seed == 0) for s in STYLES]

    def entry():
        weight = rng.choice([0.05, 0.3, 0.5, 1, 2.5])
        return clips[rng.integers(len(clips))], rng.integers(700) / 700, weight, rng.integers(-1, 2)

    return skeleton, [[entry() for _ in range(rng.integers(6))] for _ in range(count)]


@pytest.mark.parametrize("seed", range(4))
def test_random_mixes_match_double_precision(seed):
    skeleton, models = random_models(seed, 11)
    expected = [reference.to_model(skeleton, reference.mix(skeleton, model)) for model in models]
    np.testing.assert_allclose(poses_of(skeleton, *models), expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_every_instruction_set_mixes_to_the_same_bits(seed, on_each_instruction_set):
    skeleton, models = random_models(seed, 21)
    assert len(set(on_each_instruction_set(lambda: poses_of(skeleton, *models).tobytes()))) == 1


def test_other_models_change_no_bit_of_a_pose():
    skeleton, models = random_models(4, 11)
    alone = np.concatenate([poses_of(skeleton, model) for model in models])
    assert poses_of(skeleton, *models).tobytes() == alone.tobytes()


def test_a_track_of_weight_0_changes_no_bit():
    skeleton, models = random_models(5, 11)
    silent = (reference.random_clip(np.random.default_rng(0), skeleton, "exported"), 0.5, 0, 0)
    padded = poses_of(skeleton, *[[silent, *model, silent] for model in models])
    assert padded.tobytes() == poses_of(skeleton, *models).tobytes()


def test_a_track_changes_no_bit_of_joints_that_it_does_not_key():
    skeleton, models = random_models(6, 11)
    leaf = min(set(range(len(skeleton))) - set(skeleton.parents))
    nod = ak.Clip("Nod", {skeleton.names[leaf]: {"rotation": ak.Keys([0], [about(X, 30)])}})
    before = poses_of(skeleton, *models)
    after = poses_of(skeleton, *[[*model, (nod, 0, 0.4, 1)] for model in models])
    assert not np.array_equal(before, after)
    assert np.delete(before, leaf, axis=1).tobytes() == np.delete(after, leaf, axis=1).tobytes()


@pytest.mark.parametrize("weights", [[1], [0.5, 0.5], [0.1, 3, 0.7], [0.02] * 100])
def test_blending_a_pose_with_itself_gives_that_pose(weights):
    rng = np.random.default_rng(7)
    skeleton = reference.random_skeleton(rng, 12)
    clip = reference.random_clip(rng, skeleton, "anything")
    blended = poses_of(skeleton, [(clip, 0.35, weight, i % 3) for i, weight in enumerate(weights)])
    np.testing.assert_allclose(blended, ak.sample(clip, skeleton, [0.35]), atol=3e-5)

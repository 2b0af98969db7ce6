"""Layers over joints."""

import numpy as np
import pytest
from layers.reference import layered, subtree
from layers.stage import Stage
from pose.conftest import on_each_instruction_set  # noqa: F401
from pose.reference import STYLES, X, Y, about, random_clip, random_skeleton, to_model
from properties.stage import held, ramp

import animkit as ak

MODES = ["override", "replace", "add", "multiply"]
ONE_JOINT = ak.Skeleton(["Root"], [-1])


def random_stack(seed, modes):
    """A stage 0.37 s into random layers, and a function that works out its pose."""
    rng = np.random.default_rng(seed)
    skeleton = random_skeleton(rng, 11)
    stage = Stage(skeleton)

    def play_some(layer):
        entries = []
        for priority in rng.integers(0, 2, rng.integers(1, 3)).tolist():
            clip, weight = random_clip(rng, skeleton, rng.choice(STYLES)), rng.choice([0.3, 0.6, 1])
            stage.play(clip, weight=weight, priority=priority, layer=layer)
            entries.append((clip, 0.37, weight, priority))
        return entries

    base, layers = play_some(None), []
    for index, mode in enumerate(modes):
        root = skeleton.names[rng.integers(11)]
        some = [name for name in skeleton.names if rng.random() < 0.6]
        masks = [(None, skeleton.names), (root, subtree(skeleton, root)), (some, some)]
        mask, joints = masks[(seed + index) % 3]
        weight = rng.choice([0.25, 0.8, 1])
        reference = random_clip(rng, skeleton, "exported") if mode == "add" and seed % 2 else None
        name = f"layer{index}"
        stage.kit.register_layer(name, mode=mode, mask=mask, weight=weight, reference=reference)
        layers.append((play_some(name), mode, joints, weight, reference))
    stage.world.step(0.37)
    return stage, lambda: to_model(skeleton, layered(skeleton, base, layers))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("mode", MODES)
def test_each_mode_follows_its_definition(mode, seed):
    stage, expected = random_stack(seed, [mode])
    np.testing.assert_allclose(stage.model.pose(), expected(), atol=2e-4)


@pytest.mark.parametrize("seed", range(6))
def test_layers_stack(seed):
    modes = np.random.default_rng(seed).permutation([*MODES, "replace"]).tolist()
    stage, expected = random_stack(seed, modes)
    np.testing.assert_allclose(stage.model.pose(), expected(), atol=2e-4)


@pytest.mark.parametrize("seed", range(3))
def test_every_instruction_set_gives_the_same_bits(seed, on_each_instruction_set):  # noqa: F811
    poses = on_each_instruction_set(lambda: random_stack(seed, MODES)[0].model.pose().tobytes())
    assert len(set(poses)) == 1


@pytest.mark.parametrize("seed", range(20))
def test_a_masked_out_joint_keeps_its_bits(seed):
    rng = np.random.default_rng(seed)
    skeleton = ak.Skeleton([f"joint{i}" for i in range(11)], [-1] * 11)
    masked = rng.permutation(11) < rng.integers(1, 10)
    mask = [name for name, inside in zip(skeleton.names, masked, strict=True) if inside]
    stage = Stage(skeleton)
    stage.play(random_clip(rng, skeleton, rng.choice(STYLES)), weight=rng.choice([0.4, 1]))
    stage.world.step(rng.random())
    before = stage.model.pose()
    for mode in rng.permutation(MODES).tolist():
        stage.kit.register_layer(mode, mode=mode, mask=mask, weight=rng.uniform(0.1, 1))
        stage.play(random_clip(rng, skeleton, rng.choice(STYLES)), layer=mode)
    after = stage.model.pose()
    assert after[~masked].tobytes() == before[~masked].tobytes()
    assert not np.allclose(after[masked], before[masked])


def at_x(x):
    return {"Root": {"translation": held((x, 0, 0))}}


def x_of(stage):
    return stage.model.pose()[0, 0, 3]


@pytest.mark.parametrize("order", [("Low", "High"), ("High", "Low")])
def test_layers_act_in_the_order_of_registration_not_of_use_or_priority(order):
    stage = Stage(ONE_JOINT)
    stage.kit.register_layer("Low")
    stage.kit.register_layer("High", weight=0.25)
    stage.play(at_x(100), priority="Action4")
    for layer in order:
        stage.play(at_x({"Low": 4, "High": 8}[layer]), layer=layer, priority="Core")
    assert x_of(stage) == 5


def test_a_layers_fade_times_its_tracks_fade_and_survives_a_restore():
    stage = Stage(ONE_JOINT)
    stage.kit.register_layer("Top", weight=0)
    stage.play(at_x(8), layer="Top", fade=2)
    stage.rig.set_layer_weight("Top", 1, fade=1)
    stage.world.step(0.5)
    snapshot = stage.world.snapshot()
    assert (stage.rig.layer_weight("Top"), x_of(stage)) == (0.5, 1)
    stage.rig.set_layer_weight("Top", 0, fade=1)
    stage.world.step(0.5)
    assert (stage.rig.layer_weight("Top"), x_of(stage)) == (0.25, 1)
    stage.world.restore(snapshot)
    stage.world.step(0.5)
    assert (stage.rig.layer_weight("Top"), x_of(stage)) == (1, 4)


@pytest.mark.parametrize(("weight", "expected"), [(1, (1, 0, 0)), (0, (0, -1, 0))])
def test_an_added_rotation_is_base_times_difference(weight, expected):
    stage = Stage(ONE_JOINT)
    stage.kit.register_layer("Top", mode="add", weight=weight)
    stage.play({"Root": {"rotation": held(about(X, 90))}})
    stage.play({"Root": {"rotation": ramp(about(Y, 0), about(Y, 180 - 1e-3))}}, layer="Top")
    stage.world.step(0.5)
    assert stage.model.pose()[0, :3, 2] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("reference", "source", "weight", "expected"),
    [(2, 3, 1, 6), (2, 3, 0, 4), (2, 2, 1, 4), (0, 3, 1, 4)],
)
def test_an_added_scale_is_a_ratio(reference, source, weight, expected):
    def scaled(size):
        return ak.Clip("scaled", {"Root": {"scale": held([size] * 3)}})

    stage = Stage(ONE_JOINT)
    stage.kit.register_layer("Top", mode="add", weight=weight, reference=scaled(reference))
    stage.play(scaled(4))
    stage.play(scaled(source), layer="Top")
    assert stage.model.pose()[0, 0, 0] == expected


def test_mistakes_are_named():
    stage = Stage(ONE_JOINT)
    stage.kit.register_layer("Upper")
    with pytest.raises(ak.UnknownNameError, match=r'"Uper".*Upper'):
        stage.rig.set_layer_weight("Uper", 1)
    with pytest.raises(ak.UnknownNameError, match=r'"Uper".*Upper'):
        stage.play(at_x(1), layer="Uper")
    with pytest.raises(ak.ArgumentError, match="only a layer that adds"):
        stage.kit.register_layer("Lean", reference=ak.Clip("rest", at_x(0)))
    assert list(stage.kit.layers) == ["Upper"]

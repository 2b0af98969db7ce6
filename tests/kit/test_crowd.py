"""A crowd's calls equal a loop over its rigs."""

import numpy as np
import pytest

import animkit as ak

COUNT = 7
VALUES = np.linspace(0.1, 0.9, COUNT)
POINTS = np.random.default_rng(0).normal(size=(COUNT, 3))

# A watch, like a recorder, makes the calls go rig by rig.
LISTENERS = pytest.mark.parametrize(
    "listen",
    [lambda world: None, ak.World.record, ak.Invariants(finite_poses=True).watch],
    ids=["alone", "trace", "watch"],
)


class Stage:
    def __init__(self, **kit_options):
        mannequin = ak.builtin()
        self.world = ak.World()
        self.world.assets["gait"] = ak.Graph(
            mannequin.clips,
            params={"pace": 0, "armed": False},
            states={"move": {"lerp": ["Walk", "Run"], "param": "pace"}},
        )
        self.kit = ak.Kit(self.world, **kit_options)
        self.kit.register_layer("Upper", mask="UpperTorso")
        self.kit.register("Gait", id="gait")
        self.kit.register("Wave", id="builtin#Wave", layer="Upper")
        models = [self.world.spawn(f"Hero{i}", mannequin.skeleton) for i in range(COUNT)]
        self.rigs = [self.kit.attach_rig(model) for model in models]
        for rig in self.rigs:
            rig.play("Gait")
            rig.ik("Look", target=(0, 4, -5), end_effector="Head", fade_in=0)
        self.crowd = ak.Crowd(self.rigs)


CALLS = {
    "numbers": (
        lambda crowd: crowd.set_parameter("Gait", "pace", VALUES),
        lambda rig, i: rig.set_parameter("Gait", "pace", VALUES[i]),
    ),
    "bools": (
        lambda crowd: crowd.set_parameter("Wave", "armed", VALUES > 0.5),
        lambda rig, i: rig.set_parameter("Wave", "armed", bool(VALUES[i] > 0.5)),
    ),
    "track weights": (
        lambda crowd: crowd.adjust_weight("Gait", VALUES, 0.3),
        lambda rig, i: rig.track("Gait").adjust_weight(VALUES[i], 0.3),
    ),
    "layer weights": (
        lambda crowd: crowd.set_layer_weight("Upper", VALUES[::-1], 0.2),
        lambda rig, i: rig.set_layer_weight("Upper", VALUES[-1 - i], 0.2),
    ),
    "one IK weight": (
        lambda crowd: crowd.set_ik_weight("Look", 0.25, 0.2),
        lambda rig, i: rig.ik_handles["Look"].set_weight(0.25, 0.2),
    ),
    "targets": (
        lambda crowd: crowd.set_ik_target("Look", POINTS),
        lambda rig, i: rig.ik_handles["Look"].set_target(POINTS[i]),
    ),
    "one target": (
        lambda crowd: crowd.set_ik_target("Look", (1, 2, 3)),
        lambda rig, i: rig.ik_handles["Look"].set_target((1, 2, 3)),
    ),
}


@LISTENERS
@pytest.mark.parametrize("call", CALLS)
def test_it_leaves_the_state_that_a_loop_does(call, listen):
    together, one_by_one = CALLS[call]
    bulk, looped = Stage(), Stage()
    before = bulk.world.state_hash()
    listen(bulk.world)
    assert together(bulk.crowd) == COUNT
    for i, rig in enumerate(looped.rigs):
        one_by_one(rig, i)
    assert before != bulk.world.state_hash() == looped.world.state_hash()


@LISTENERS
def test_a_rig_without_the_track_or_handle_is_passed_over(listen):
    stage = Stage()
    listen(stage.world)
    stage.rigs[2].ik_handles["Look"].release()
    stage.rigs[4].play("Wave", fade=0)
    assert stage.crowd.set_ik_target("Look", POINTS) == COUNT - 1
    assert stage.crowd.adjust_weight("Wave", VALUES, 0) == 1
    assert stage.rigs[4].track("Wave").weight_current == VALUES[4]
    assert stage.rigs[3].track("Wave") is None


def spoiled(values, bad):
    values = values.copy()
    values[5] = bad
    return values


@LISTENERS
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.adjust_weight("Gait", spoiled(VALUES, -1)), "rig 5: weight"),
        (lambda c: c.set_layer_weight("Upper", spoiled(VALUES, np.nan)), "rig 5: weight"),
        (lambda c: c.set_ik_weight("Look", spoiled(VALUES, np.inf)), "rig 5: weight"),
        (lambda c: c.set_ik_target("Look", spoiled(POINTS, np.nan)), "rig 5: target"),
        (lambda c: c.set_parameter("Gait", "pase", VALUES), 'did you mean "pace"'),
        (lambda c: c.adjust_weight("Gate", VALUES), 'did you mean "Gait"'),
        (lambda c: c.set_layer_weight("Uper", VALUES), 'did you mean "Upper"'),
        (lambda c: c.set_ik_target("Look", VALUES), r"shape \(7, 3\)"),
        (lambda c: c.set_parameter("Gait", "pace", VALUES[1:]), r"shape \(7,\)"),
        (lambda c: c.set_parameter("Gait", "pace", "fast"), "must be numbers"),
        (lambda c: c.adjust_weight("Gait", VALUES, -1), "fade"),
    ],
)
def test_a_mistake_is_named_and_changes_no_rig(call, message, listen):
    stage = Stage()
    listen(stage.world)
    before = stage.world.state_hash()
    with pytest.raises(ak.AnimKitError, match=f"(?i){message}"):
        call(stage.crowd)
    assert stage.world.state_hash() == before


def test_a_destroyed_rig_is_named_and_changes_no_other():
    stage = Stage()
    stage.rigs[3].destroy()
    with pytest.raises(ak.DestroyedError, match="rig 3"):
        stage.crowd.set_parameter("Gait", "pace", 1)
    assert stage.rigs[0].track("Gait").get_parameter("pace") == 0


def test_it_takes_the_rigs_of_one_world():
    with pytest.raises(ak.AnimKitError, match="another world"):
        ak.Crowd(Stage().rigs + Stage().rigs)
    with pytest.raises(ak.AnimKitError, match="must be a Rig"):
        ak.Crowd(["Hero"])
    assert ak.Crowd([]).set_ik_target("Look", np.empty((0, 3))) == 0

"""What is kept to save time follows the tree: a model's controls, and a spring's target."""

import numpy as np
import pytest
from ik.stage import POINT, REST_HAND, SKELETON, TICK, bits, grab, hand, part

import animkit as ak


def reach(world, parent, target=POINT):
    control = world.create("IKControl", "Grab", parent)
    control.type, control.end_effector, control.target = "Position", "Hand", target
    return control


def test_controls_act_while_their_controller_has_an_animator(world, hero):
    controller = hero.children[0]
    animator = controller.children[0]
    reach(world, controller)
    animator.parent = world.workspace
    assert hand(hero) == pytest.approx(REST_HAND)
    animator.parent = controller
    assert hand(hero) == pytest.approx(POINT, abs=1e-5)
    animator.destroy()
    assert hand(hero) == pytest.approx(REST_HAND)


def test_controls_go_with_their_controller_and_with_a_clone(world, hero):
    other = world.spawn("Other", SKELETON)
    reach(world, hero.children[0])
    clone = hero.clone()
    hero.children[0].parent = other
    for model, expected in (hero, REST_HAND), (other, POINT), (clone, POINT):
        assert model.pose()[3, :3, 3] == pytest.approx(expected, abs=1e-5)


def test_the_last_of_any_number_of_controls_has_the_last_word(world, hero):
    points = [(3, 0.2 * i, 2) for i in range(16)]
    controls = []
    for point in points:
        controls.append(reach(world, hero.children[0], point))
        assert hand(hero) == pytest.approx(point, abs=1e-4)
    for point in reversed(points):
        assert hand(hero) == pytest.approx(point, abs=1e-4)
        controls.pop().destroy()
    assert hand(hero) == pytest.approx(REST_HAND)


@pytest.mark.parametrize("count", [1, 2, 3, 5])
@pytest.mark.parametrize("kind", ["Reach", "Transform"])
def test_limbs_that_share_lanes_get_the_bits_of_a_single_read(world, kit, count, kind):
    names = [f"{joint}{side}" for side in "LR" for joint in ("Shoulder", "Elbow", "Hand")]
    rest = [(0, 0, 0), (1, 0, 0), (3, 0, 0), (4, 0, 0), (-1, 0, 0), (-2, 0, 0), (-3, 0, 0)]
    skeleton = ak.Skeleton(["Root", *names], [-1, 0, 1, 2, 0, 4, 5], rest)
    rng = np.random.default_rng(count)
    models = [world.spawn("Hero", skeleton) for _ in range(count)]
    for model in models:
        rig = kit.attach_rig(model)
        for i, side in enumerate("LRL"):  # the third must wait for the first
            options = {"end_effector_offset": rng.normal(0, 0.2, 3)}
            target = rng.normal(0, 2, 3)
            grab(
                rig,
                f"{i}",
                type=kind,
                end_effector=f"Hand{side}",
                target=target,
                properties=options,
            )
    together = world.poses(skeleton)
    for model, pose in zip(models, together, strict=True):
        for joint in "ElbowL", "HandL", "ElbowR", "HandR":
            position = pose[skeleton.index(joint), :3, 3]
            assert position == pytest.approx(model.joint(joint).position, abs=1e-5)
        assert bits(model) == pose.tobytes()


def test_setting_targets_in_bulk_equals_setting_each():
    def run(in_bulk):
        with ak.World() as world:
            kit, rng = ak.Kit(world), np.random.default_rng(2)
            rigs = [kit.attach_rig(world.spawn("Hero", SKELETON)) for _ in range(40)]
            handles = {i: grab(rig) for i, rig in enumerate(rigs) if i % 7}
            changes = [
                lambda handle: handle.set_target(part(world, (1, 2, 3))),
                lambda handle: handle.set_weight(0, 0),
                lambda handle: handle.set_weight(1, 0),
                lambda handle: setattr(handle.control, "smooth_time", 0),
                lambda handle: setattr(handle.control, "target", (2, 2, 2)),
            ]
            for _ in range(12):
                for i in rng.choice(list(handles), 8):
                    changes[rng.integers(len(changes))](handles[i])
                points = rng.normal(0, 3, (len(rigs), 3))
                if in_bulk:
                    assert ak.Crowd(rigs).set_ik_target("Grab", points) == len(handles)
                else:
                    for i, handle in handles.items():
                        handle.set_target(points[i])
                    world.restore(world.snapshot())  # which forgets what springs wait on
                world.step(TICK)
            return world.state_hash(), world.poses(SKELETON).tobytes()

    assert run(in_bulk=True) == run(in_bulk=False)

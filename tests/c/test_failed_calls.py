"""Failed calls that the driver once caught changing the world."""

import pytest
from kit.stage import SKELETON, stocked_kit

import animkit as ak
from animkit.testing import FakeLoader


def test_a_play_that_cannot_load_a_lost_track_again_changes_nothing():
    with ak.World() as world:
        rig = stocked_kit(world).attach_rig(world.spawn("Hero", SKELETON))
        rig.play("Walk")
        rig.animator.destroy()
        before = world.state_hash()
        with pytest.raises(ak.StateError, match="no Animator"):
            rig.play("Walk")
        assert world.state_hash() == before


def test_a_call_that_fails_inside_a_loader_leaves_the_hash_alone():
    hashes = []

    def load_track(rig, name, config):
        hashes.append(world.state_hash())
        with pytest.raises(ak.UnknownNameError):
            rig.ik("Aim", end_effector="Missing")
        hashes.append(world.state_hash())
        return FakeLoader()(rig, name, config)

    with ak.World() as world:
        kit = stocked_kit(world, load_track=load_track)
        kit.attach_rig(world.spawn("Hero", SKELETON)).play("Walk")
    before, after = hashes
    assert after == before

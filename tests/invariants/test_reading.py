"""A frame that is read as changes must equal one that is read whole, and what the views say."""

import random

import numpy as np
import pytest

import animkit as ak
from animkit._base.native import ffi, flicks
from animkit.invariants.reading import NO_FRAME, TRACK_STATE, Reader
from animkit.runtime.contents import all_tracks

NAMES = ("Idle", "Walk", "Run", "Swing", "Wave")


def test_a_track_state_is_read_whole():
    assert TRACK_STATE.size == ffi.sizeof("ak_track_state")


def disturb(rig, dice):
    name, fade = dice.choice(NAMES), dice.choice((0, 0.1, 0.5))
    match dice.randrange(6):
        case 0 | 1:
            rig.play(name, fade=fade, speed=dice.choice((-1, 1, 2)))
        case 2:
            rig.stop(name, fade)
        case 3 if track := rig.track(name):
            track.destroy()
        case _:
            rig.world.step(dice.choice((0.02, 0.3)))


@pytest.mark.parametrize("seed", range(4))
def test_changes_add_up_to_what_the_views_say(rig, seed):
    world, dice, frame = rig.world, random.Random(seed), NO_FRAME
    reader = Reader(world, "keep")
    for _ in range(80):
        disturb(rig, dice)
        before, frame = frame, reader.read(frame)
        assert [state.loaded.track for state in frame.tracks] == all_tracks(world)
        for state in frame.tracks:
            track, group = state.loaded.track, state.loaded.config.group
            assert state.loaded.rig is rig
            assert (state.weight, state.target) == (track.weight_current, track.weight_target)
            assert (state.playing, state.speed) == (track.is_playing, track.speed)
            assert state.position == flicks(track.time_position, "position")
            assert state.holds_group == bool(group and rig.group_holder(group) == track.name)
            assert state in frame.awake or not (state.playing or state.weight)
        news = [state for state in frame.tracks if state != before.find(state.bits)]
        assert [new for _, new in frame.changed] == news
        assert frame.gone == [state for state in before.tracks if not frame.find(state.bits)]
        if posed := frame.poses.get(rig.model):
            assert np.array_equal(posed.drawn, rig.model.pose())
            moves = posed.drawn - before.poses.get(rig.model, posed).drawn
            farthest = np.linalg.norm(moves[:, :3, 3], axis=1).max()
            assert posed.farthest == pytest.approx(farthest, abs=1e-6)


def test_a_call_that_touches_no_track_rereads_none(rig):
    rig.play("Walk")
    before = Reader(rig.world, "skip").read(NO_FRAME)
    rig.world.create("Part").set("seen", True)
    assert Reader(rig.world, "skip").read(before).slots is before.slots


def test_a_result_that_is_filled_again_follows_the_models(rig):
    world, skeleton = rig.world, rig.model.skeleton
    rig.play("Walk", fade=0)
    world.step(0.2)
    other = world.spawn("Other", skeleton)
    out = world.poses(skeleton, models=[rig.model])
    assert np.array_equal(world.poses(skeleton, models=[other], out=out)[0], other.pose())
    with pytest.raises(ak.ArgumentError, match=r"shape \(2, "):
        world.poses(skeleton, out=out)
    other.destroy()
    assert np.array_equal(world.poses(skeleton, out=out)[0], rig.model.pose())
    own = world.poses(skeleton, out=np.empty_like(out))
    with pytest.raises(ValueError, match="resize"):  # which would move the memory that C fills
        own.resize(10_000, refcheck=False)
    out.flags.writeable = False
    with pytest.raises(ak.ArgumentError, match="writeable"):
        world.poses(skeleton, out=out)

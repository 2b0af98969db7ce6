"""What C reports of a fade is what then happens."""

import random

import pytest

import animkit as ak
from animkit._base.native import flicks, lib
from animkit.invariants.fades import weight_at, weight_curve
from animkit.invariants.reading import NO_FRAME, Reader

NAMES = ("Idle", "Walk", "Run", "Swing", "Wave", "Held", "Abrupt")


@pytest.mark.parametrize("seed", range(4))
def test_the_reported_fades_foretell_the_weights_after_any_step(rig, seed):
    world, dice = rig.world, random.Random(seed)
    world.kits[0].register("Held", id="builtin#Swing", group="Arms", hold=True)
    world.kits[0].register("Abrupt", id="builtin#Swing", fade_out=0, resume=True)
    for _ in range(200):
        name, fade = dice.choice(NAMES), dice.choice((0, 0.1, 2))
        track = rig.track(name)
        if track is None or dice.random() < 0.5:
            rig.play(name, fade=fade, speed=dice.choice((1, 0.3, -2, 0)))
        elif dice.random() < 0.3:
            track.stop(fade)
        elif dice.random() < 0.5:
            track.adjust_weight(dice.random(), fade)
        else:
            track.time_position = dice.random()
        states = {s.loaded.track: s for s in Reader(world, "skip").read(NO_FRAME).tracks}
        world.step(dice.choice((0, 0.02, 0.3, 1.1)))
        now = Reader(world, "skip").read(NO_FRAME).time
        foretold = {track: weight_at(weight_curve(state), now) for track, state in states.items()}
        assert foretold == pytest.approx({track: track.weight_current for track in states})


@pytest.mark.parametrize(
    ("given", "blend_in", "blend_out", "chosen"),
    [(0, 0.2, 0.3, 0), (None, 0.2, 0.3, 0.2), (None, None, 0.3, 0.3), (None, None, None, 0.4)],
)
def test_a_graph_reports_the_crossfade_that_it_chose(rig, given, blend_in, blend_out, chosen):
    states = {
        "a": {"clip": "Idle", "blend_out": blend_out},
        "b": {"clip": "Walk", "blend_in": blend_in},
    }
    rig.world.assets["graph"] = ak.Graph(ak.builtin().clips, states=states, fade=0.4)
    rig.world.kits[0].register("Graph", id="graph")
    track = rig.play("Graph")
    track.jump("b", fade=given)
    at_the_start = rig.world.snapshot()
    rig.world.step(1)
    track.jump("a", fade=5)  # not taken yet
    assert track._graph_info().fade == flicks(chosen, "chosen")
    rig.world.restore(at_the_start)
    assert track._graph_info().fade == lib.AK_UNSET


def test_a_handles_fade_counts_down_with_the_clock_that_moves_it():
    for skip_loop, left in ((False, 0.3), (True, 0.4)):
        world = ak.World()
        kit = ak.Kit(world, skip_loop=skip_loop)
        world.step(7)
        rig = kit.attach_rig(world.spawn("Hero", ak.builtin().skeleton))
        handle = rig.ik("Aim", end_effector="Head", fade_in=0.5)
        world.step(0.1)
        kit._step(0.1)
        assert handle._info().fade_left == flicks(left, "left")

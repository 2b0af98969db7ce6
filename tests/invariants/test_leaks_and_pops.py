import pickle

import numpy as np
import pytest

import animkit as ak

LEAK = ak.Invariants(no_bind_pose_leak=True)
POP = ak.Invariants(max_joint_speed=True)


def settled(rig, invariants, name="Walk"):
    watch = invariants.watch(rig.world)
    rig.play(name)
    rig.world.step(0.5)
    return watch


def slider(rig, keys, **options):
    """Another rig, whose clip "Slide" moves the root of a two-joint skeleton along X."""
    world = rig.world
    times, xs, interpolation = keys
    moves = ak.Keys(times, [(x, 0, 0) for x in xs], interpolation)
    world.assets["Slide"] = ak.Clip("Slide", {"Root": {"translation": moves}}, **options)
    world.kits[0].register("Slide", id="Slide", fade_in=0)
    skeleton = ak.Skeleton(["Root", "Tip"], [-1, 0], [(0, 0, 0), (0, 1, 0)])
    return world.kits[0].attach_rig(world.spawn("Slider", skeleton))


def test_a_leak_shows_in_the_step_and_blames_the_stop(rig):
    settled(rig, LEAK)
    rig.stop("Walk", 0.2)
    with pytest.raises(ak.InvariantError, match="25% of the bind pose") as caught:
        rig.world.step(0.05)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.time, error.model, error.track) == (0.55, "Hero", "Walk")
    assert (error.call, error.call_time) == ('rig.stop("Walk", fade=0.2)', 0.5)
    assert error.joint in ak.builtin().clips["Walk"].channels


def test_a_long_step_does_not_jump_over_a_dip(rig):
    settled(rig, LEAK)
    rig.play("Run", fade=0.4)
    rig.stop("Walk", 0.1)
    with pytest.raises(ak.InvariantError, match=r"at 0\.6 s.* 75% .*rig\.stop"):
        rig.world.step(10)


def test_a_watch_that_starts_in_mid_fade_finds_the_dip(rig):
    rig.play("Walk", fade=0)
    rig.play("Run", fade=0.4)
    rig.stop("Walk", 0.1)
    LEAK.watch(rig.world)
    with pytest.raises(ak.InvariantError, match=r'at 0\.1 s.* 75% .*"Walk" loses') as caught:
        rig.world.step(10)
    assert caught.value.call is None


@pytest.mark.parametrize(
    ("weight", "wait", "found"),
    [(1, 0.05, [(0.05, "Walk")]), (0.9, 0.05, []), (1, 0.2, [])],
    ids=["leaking", "never at full weight", "over before the watch"],
)
def test_a_watch_knows_what_a_group_covered_when_its_fade_began(rig, weight, wait, found):
    rig.play("Walk", fade=0, weight=weight)
    rig.stop("Walk", 0.2)
    rig.world.step(wait)
    with LEAK.watch(rig.world, raises=False) as watch:
        rig.world.step(1)
    assert [(error.time, error.track) for error in watch.failures] == found
    assert all("25% of the bind pose" in error.problem for error in watch.failures)


@pytest.mark.parametrize("wait", [0, 0.1, 0.3])
def test_a_watch_that_starts_in_a_sound_crossfade_finds_nothing(rig, wait):
    rig.play("Walk", fade=0)
    rig.play("Run", fade=0.4)
    rig.world.step(0.1)
    rig.play("Idle", fade=0.2)
    rig.world.step(wait)
    with LEAK.watch(rig.world) as watch:
        rig.world.step(10)
    assert watch.failures == []


@pytest.mark.parametrize(("speed", "time"), [(1, 1.25), (2, 0.75), (-0.5, 2.25)])
def test_a_one_shot_that_began_before_the_watch_leaks_when_it_has_faded_out(rig, speed, time):
    sliding = slider(rig, ([0, 1], [0, 1], "linear"))
    rig.world.kits[0].register("Once", id="Slide", group="Body", fade_in=0, fade_out=0.25)
    sliding.play("Once", speed=speed)
    rig.world.step(0.1)
    with LEAK.watch(rig.world, raises=False) as watch:
        rig.world.step(10)
    assert [error.time for error in watch.failures] == [time]


def test_of_two_plays_at_one_instant_the_later_is_blamed(rig):
    settled(rig, LEAK)
    rig.play("Idle", fade=0.2)
    rig.play("Run", fade=0.2, weight=0.5)
    with pytest.raises(ak.InvariantError, match=r'"Walk" loses weight; caused by rig\.play\("Run"'):
        rig.world.step(0.1)


def test_a_one_shot_with_nothing_under_it_blames_its_play(rig):
    LEAK.watch(rig.world)
    rig.play("Swing")
    with pytest.raises(ak.InvariantError, match=r'100% .*rig\.play\("Swing"\) at 0 s'):
        rig.world.step(10)


def test_a_group_that_never_reached_full_weight_cannot_leak(rig):
    with LEAK.watch(rig.world) as watch:
        rig.play("Walk", fade=1)
        rig.world.step(0.9)
        rig.stop_all()
        rig.world.step(1)
    assert watch.failures == []


def test_other_tracks_cover_a_group_that_stops(rig):
    rig.world.kits[0].register("Under", id="builtin#Walk", priority="Core")
    with settled(rig, LEAK) as watch:
        rig.play("Under", fade=0)
        rig.stop("Walk")
        rig.world.step(1)
    assert watch.failures == []


@pytest.mark.parametrize(
    ("layer", "leak"),
    [
        ({"mask": "Root"}, None),  # one name stands for all below it too
        ({"mask": ["Root", "Tip"], "mode": "replace"}, None),
        ({"mask": ["Root"]}, "Tip shows 100%"),
        ({"mask": "Tip"}, "Root shows 100%"),
        ({"mask": "Root", "weight": 0.25}, "Root shows 75%"),
        ({"mask": "Root", "mode": "add"}, "Root shows 100%"),
    ],
)
def test_a_layer_hides_a_leak_only_inside_its_mask(world, kit, layer, leak):
    raised = {"translation": ak.Keys([0, 1], [(0, 1, 0)] * 2)}
    world.assets["raised"] = ak.Clip("Raised", {"Root": raised, "Tip": raised}, looped=True)
    kit.register_layer("Top", **layer)
    kit.register("Base", id="raised", group="Body", fade_in=0)
    kit.register("Cover", id="raised", layer="Top", fade_in=0)
    rig = kit.attach_rig(world.spawn("Hero", ak.Skeleton(["Root", "Tip"], [-1, 0])))
    watch = LEAK.watch(world, raises=False)
    rig.play("Base")
    rig.play("Cover")
    world.step(0.5)
    rig.stop("Base", 0.25)
    world.step(0.25)

    found = [(error.problem.partition(" of the")[0], error.call) for error in watch.failures]
    assert found == ([(f"Hero's {leak}", 'rig.stop("Base", fade=0.25)')] if leak else [])
    assert (rig.model.pose()[1, 1, 3] == pytest.approx(2)) == (leak is None)


def test_only_the_last_weights_of_an_instant_count(rig):
    watch = settled(rig, LEAK)
    rig.stop("Walk", 0)
    rig.play("Run", fade=0)
    watch.check()
    rig.stop_all(0)
    with pytest.raises(ak.InvariantError, match=r"rig\.stop_all\(fade=0\)"):
        watch.check()


def test_a_stop_in_a_handler_is_blamed_and_not_its_step(rig):
    settled(rig, LEAK)
    rig.track("Walk").on_loop(lambda: rig.stop("Walk"))
    rig.world.step(2)
    with pytest.raises(ak.InvariantError, match=r'rig\.stop\("Walk"\) at 2\.5 s'):
        rig.world.step(0.01)


def test_a_restore_rewinds_what_a_group_has_claimed(rig):
    world = rig.world
    watch = LEAK.watch(world, raises=False)
    rig.play("Walk", fade=1)
    world.step(0.5)
    halfway = world.snapshot()
    world.step(1)
    rig.stop("Walk")
    stopping = world.snapshot()
    world.restore(halfway)
    world.step(0.1)
    assert watch.failures == []
    world.restore(stopping)
    world.step(0.05)
    assert [error.call for error in watch.failures] == ['rig.stop("Walk")']


@pytest.mark.parametrize("step", [1 / 705_600_000, 1 / 60, 0.1])
def test_walk_run_walk_pops_at_the_restart(rig, step):
    settled(rig, POP)
    rig.play("Run", fade=0.3)
    rig.world.step(step)
    with pytest.raises(ak.InvariantError, match='"Walk" restarts') as caught:
        rig.play("Walk")
    assert (caught.value.call, caught.value.track) == ('rig.play("Walk")', "Walk")


@pytest.mark.parametrize(
    "cut",
    [
        lambda rig: rig.play("Run", fade=0),
        lambda rig: setattr(rig.track("Walk"), "time_position", 0),
        lambda rig: rig.ik(
            "Grab", type="Reach", end_effector="RightHand", target=(2, 5, -1), fade_in=0
        ),
    ],
)
def test_a_cut_is_a_pop_unless_cuts_are_allowed(rig, cut):
    lenient = ak.Invariants.all(allow_cuts=True).watch(rig.world)
    settled(rig, POP)
    with pytest.raises(ak.InvariantError, match="allow_cuts"):
        cut(rig)
    assert lenient.failures == []


@pytest.mark.parametrize(("fade", "failures"), [(0, 0), (0.001, 1)])
def test_a_jump_from_before_the_watch_is_a_cut_only_without_a_fade(rig, fade, failures):
    clips = {
        name: ak.Clip(name, {"LowerTorso": {"translation": ak.Keys([0, 1], [(x, 0, 0)] * 2)}})
        for name, x in (("Here", 0), ("There", 50))
    }
    rig.world.assets["two"] = ak.Graph(clips)
    rig.world.kits[0].register("Two", id="two", fade_in=0)
    track = rig.play("Two")
    rig.world.step(0.1)
    track.jump("There", fade=fade)
    watch = ak.Invariants(max_joint_speed=10, allow_cuts=True).watch(rig.world, raises=False)
    rig.world.step(0.1)
    assert ['enters "There"' in error.problem for error in watch.failures] == [True] * failures


@pytest.mark.parametrize("allow_cuts", [False, True])
@pytest.mark.parametrize(("name", "fade"), [("Wlak", None), ([], None), ("Walk", np.ones(2))])
def test_a_refused_call_keeps_its_own_error(rig, allow_cuts, name, fade):
    watch = settled(rig, ak.Invariants.all(allow_cuts=allow_cuts))
    with pytest.raises(ak.AnimKitError):
        rig.play(name, fade=fade)
    assert watch.failures == []


@pytest.mark.parametrize(("limit", "failures"), [(9, 1), (11, 0)])
def test_a_joint_may_move_up_to_the_limit(rig, limit, failures):
    sliding = slider(rig, ([0, 1], [0, 10], "linear"))
    watch = ak.Invariants(max_joint_speed=limit).watch(rig.world, raises=False)
    sliding.play("Slide")
    rig.world.run(0.2, rate=10)
    assert ["moves at 10 a second" in str(error) for error in watch.failures] == [True] * failures


@pytest.mark.parametrize(
    "keys",
    [
        ([0, 0.5, 1], [0, 50, 0], "step"),
        ([0, 0.5, 1], [0, 50, 0], "Roblox.Constant.InOut"),
        ([0, 0.5, 1], [0, 50, 0], "Steps(3, End)"),
        ([0, 0.5, 1], [0, 50, 0], "Steps(3, None)"),
        ([0, 1], [0, 1], "linear"),
    ],
)
@pytest.mark.parametrize("speed", [1, -1])
def test_stepped_keys_and_a_clips_own_seam_are_no_pop(rig, keys, speed):
    sliding = slider(rig, keys, looped=True)
    with ak.Invariants(max_joint_speed=2).watch(rig.world) as watch:
        sliding.play("Slide", speed=speed)
        rig.world.run(2.5, rate=20)
    assert watch.failures == []


@pytest.mark.parametrize(("glide", "popped"), [(0.1, []), (9, ["Glides"])])
def test_a_compressed_clips_steps_are_no_pop_and_excuse_no_other_joint(rig, glide, popped):
    skeleton = ak.Skeleton(["Root", "Steps", "Glides"], [-1, 0, 0])
    times = [frame / 240 for frame in range(241)]
    channels = {
        "Steps": ak.Keys(times, [(5 * (time >= 0.52), 0, 0) for time in times], "step"),
        "Glides": ak.Keys([0.5, 0.55], [(0, 0, 0), (glide / 20, 0, 0)]),
    }
    clip = ak.Clip("Hop", {joint: {"translation": keys} for joint, keys in channels.items()})
    rig.world.assets["Hop"] = small = ak.compress(clip, skeleton)
    assert small.compressed
    kit = rig.world.kits[0]
    kit.register("Hop", id="Hop")
    hopper = kit.attach_rig(rig.world.spawn("Hopper", skeleton))
    with ak.Invariants(max_joint_speed=2).watch(rig.world, raises=False) as watch:
        hopper.play("Hop", fade=0)
        rig.world.run(0.9, rate=10)
    assert [failure.joint for failure in watch.failures] == popped


@pytest.fixture
def giant(rig):
    huge = {"scale": ak.Keys([0], [(1e6, 1e6, 1e6)])}
    names = [f"J{index}" for index in range(9)]
    rig.world.assets["Grow"] = ak.Clip("Grow", dict.fromkeys(names, huge))
    kit = rig.world.kits[0]
    kit.register("Grow", id="Grow")
    return kit.attach_rig(rig.world.spawn("Giant", ak.Skeleton(names, range(-1, 8))))


def test_an_overflow_is_blamed_on_each_call_that_brings_it(giant):
    giant.play("Grow", fade=0, weight=0)
    with ak.Invariants(finite_poses=True).watch(giant.world, raises=False) as watch:
        for fade in 0, 0.1:
            giant.play("Grow", fade=fade)
            giant.world.step(0.2)
            giant.stop("Grow", 1)
            giant.stop("Grow", 0)
    calls = [failure.call for failure in watch.failures]
    assert calls == ['rig.play("Grow", fade=0)', "world.step(0.2)"]


def test_a_pose_that_overflows_names_its_first_joint(giant):
    ak.Invariants(finite_poses=True).watch(giant.world)
    with pytest.raises(ak.InvariantError, match="Giant's J6"):  # 1e42 is too much for a float
        giant.play("Grow", fade=0)


@pytest.mark.parametrize("wait", [0, 0.001])
def test_an_overflow_is_blamed_on_the_play_that_drops_the_offset_that_hid_it(giant, wait):
    giant.world.assets["Rest"] = ak.Clip("Rest", {"J0": {"scale": ak.Keys([0], [(1, 1, 1)])}})
    giant.world.kits[0].register("Rest", id="Rest", looped=True)
    giant.play("Rest", fade=0)
    with ak.Invariants(finite_poses=True).watch(giant.world, raises=False) as watch:
        giant.play("Grow", fade=10, blend="inertial")
        giant.world.step(wait)
        assert not watch.failures
        giant.play("Grow", fade=0)
    assert [failure.call for failure in watch.failures] == ['rig.play("Grow", fade=0)']

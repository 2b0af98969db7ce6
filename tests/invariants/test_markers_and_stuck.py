import pytest

import animkit as ak
from animkit.testing import FakeLoader

ONCE = ak.Invariants(markers_once=True)
STUCK = ak.Invariants(nothing_stuck=True)


def aim(rig):
    return rig.ik("Aim", end_effector="Head", target=(1, 2, 3), fade_in=0)


@pytest.mark.parametrize(("member", "value"), [("time_position", 0), ("adjust_speed", -1)])
def test_going_back_over_a_marker_fires_it_twice(rig, member, value):
    ONCE.watch(rig.world)
    swing = rig.play("Swing")
    rig.world.step(0.5)
    swing.adjust_speed(value) if value else setattr(swing, member, value)
    with pytest.raises(ak.InvariantError, match=rf'"Impact".*one play.*track\.{member}'):
        rig.world.step(0.5)


@pytest.mark.parametrize("loop", ["once", "loop", "pingpong"])
def test_restarts_and_laps_may_each_fire_a_marker(rig, loop):
    markers = [ak.Marker(time, "Step") for time in (0, 0.2, 0.4)]
    rig.world.kits[0].register("Again", id="builtin#Swing", loop=loop, markers=markers)
    heard = []
    with ONCE.watch(rig.world):
        rig.play("Again").on_marker("Step", heard.append)
        rig.track("Again").on_marker("Impact", lambda _: rig.play("Again"))
        for step in (0, 0.3, 0.3, 5, 0, 0.1, 5):
            rig.world.step(step)
    assert len(heard) >= 9


def test_a_handler_that_is_connected_at_each_play_lands_twice(rig):
    hits = []

    def swing():
        rig.play("Swing").on_marker("Impact", lambda value: hits.append(value))
        rig.world.step(2)

    ONCE.watch(rig.world)
    swing()
    with pytest.raises(ak.InvariantError, match="one handler twice"):
        swing()


def test_a_resimulated_marker_is_not_a_second_one(rig):
    with ONCE.watch(rig.world) as watch:
        rig.play("Swing")
        before = rig.world.snapshot()
        for _ in range(3):
            rig.world.step(0.5)
            rig.world.restore(before)
    assert watch.failures == []


@pytest.mark.parametrize(
    ("repeat", "call"),
    [
        (lambda rig, handle: handle.set_weight(0, 0.2), "handle.set_weight(weight=0, fade=0.2)"),
        (lambda rig, handle: handle.release(0.2), "handle.release(fade=0.2)"),
        (lambda rig, handle: rig.stop("Walk", 0.2), 'rig.stop("Walk", fade=0.2)'),
    ],
)
def test_a_fade_that_is_started_on_every_frame_is_stuck(rig, repeat, call):
    watch, handle = STUCK.watch(rig.world, raises=False), aim(rig)
    rig.play("Walk", fade=0)
    for _ in range(30):
        repeat(rig, handle)
        rig.world.step(0.05)
    assert [(error.time, error.call) for error in watch.failures] == [(1.25, call)]


def test_slow_fades_changes_of_mind_and_replaying_the_holder_are_not_stuck(rig):
    handle = aim(rig)
    with STUCK.watch(rig.world) as watch:
        for frame in range(100):
            rig.play("Walk", fade=20)
            handle.set_weight(frame % 2, 0.5)
            rig.world.step(0.05)
    assert watch.failures == []


def test_a_queue_is_stuck_only_once_it_could_run(rig, monkeypatch):
    rig.model.parent = None
    STUCK.watch(rig.world)
    rig.play("Walk")
    rig.world.step(10)
    monkeypatch.setattr(ak.Rig, "queued", rig.queued)  # the kit never leaves one, so pretend
    with pytest.raises(ak.InvariantError, match=r"still queued.*Hero\.parent = Workspace"):
        rig.model.parent = rig.world.workspace


def test_leftovers_are_what_no_rig_owns(rig):
    world = rig.world
    aim(rig).set_weight(0.5, 1)
    rig.play("Walk")
    world.create("IKControl", parent=rig.model)
    assert ak.leftovers(world) == []
    twin, part = rig.model.clone(), rig.ik_handles["Aim"].helper.clone()
    STUCK.watch(world)
    with pytest.raises(ak.InvariantError, match="CKIK_Aim"):
        twin.parent = world.workspace
    with pytest.raises(ak.InvariantError, match="CKIKTarget_Aim"):
        part.parent = world.storage
    world.kits[0].destroy()
    assert [text.split(" under ")[0] for text in ak.leftovers(world)] == [
        'the control "CKIK_Aim"',
        'the helper part "CKIKTarget_Aim"',
    ]


@pytest.mark.parametrize("injected", [False, True])
@pytest.mark.parametrize("skeleton", [None, ak.builtin().skeleton])
@pytest.mark.parametrize("victim", ["rig", "model", "animator"])
def test_teardown_injected_tracks_and_bare_models_raise_no_alarm(injected, skeleton, victim):
    world = ak.World()
    kit = ak.Kit(world, load_track=FakeLoader() if injected else None)
    kit.register_bank({name: {"id": f"builtin#{name}", "group": "G"} for name in ("Walk", "Run")})
    with ak.Invariants.all().watch(world) as watch:
        rig = kit.attach_rig(world.spawn("Hero", skeleton))
        for name in ("Walk", "Run"):
            rig.play(name)
            world.run(0.2)
        (rig if victim == "rig" else getattr(rig, victim)).destroy()
        world.step(1)
        world.close()
    assert watch.failures == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"max_joint_speed": 0}, "above 0"),
        ({"max_joint_speed": "fast"}, "above 0"),
        ({"markers_once": "yes"}, "markers_once"),
        ({"marker_once": True}, "markers_once"),
    ],
)
def test_a_wrong_setting_is_refused(given, message):
    with pytest.raises(ak.AnimKitError, match=message):
        ak.Invariants.all(**given)

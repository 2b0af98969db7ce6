"""A correct controller, driven at random with every invariant on."""

import random

import pytest

import animkit as ak

FLICK = 1 / 705_600_000
STEPS = (0, FLICK, 1e-5, 1e-3, 1 / 240, 1 / 60, 1 / 30, 0.1, 0.37, 3)


def drive(character, gaits, action, head, seed, invariants, calls=300):
    dice = random.Random(seed)
    world = ak.World()
    world.assets.update(character.clips)
    kit = ak.Kit(world)
    for name in gaits:
        kit.register(name, id=name, group="Gait", looped=True, priority="Movement", resume=True)
    kit.register(action, id=action, priority="Action", markers=[ak.Marker(0.2, "Hit")])
    hero = world.spawn("Hero", character.skeleton)
    rig = kit.attach_rig(hero)

    def move(*_):
        rig.play(dice.choice(gaits), fade=dice.choice((0.1, 0.3)), speed=dice.choice((0.5, 1, 2)))

    def act():
        track = rig.track(action)
        if track is None or not (track.weight_current or track.is_playing):
            rig.play(action)

    def aim():
        handle = rig.ik_handles.get("Aim")
        if handle is None:
            rig.ik("Aim", end_effector=head, target=(3, 2, -4))
        elif not handle.is_releasing:
            dice.choice((lambda: handle.release(0.2), lambda: handle.set_target((-5, 1, 2))))()

    def teleport():
        hero.position = (dice.uniform(-50, 50), 0, dice.uniform(-50, 50))

    def step():
        world.step(dice.choice(STEPS))

    world.bus.subscribe("Anim.*", move)
    with invariants.watch(world):
        move()
        world.step(0.3)
        saved = [world.snapshot()]
        rollback = lambda: saved.append(world.snapshot()), lambda: world.restore(dice.choice(saved))
        for _ in range(calls):
            dice.choice((move, move, act, aim, teleport, *rollback, *[step] * 8))()
        state = world.state_hash()
        kit.destroy()
    assert ak.leftovers(world) == []
    return state


@pytest.mark.parametrize("seed", range(4))
def test_the_mannequin_raises_no_alarm_and_watching_changes_nothing(seed):
    cast = ak.builtin(), ("Idle", "Walk", "Run"), "Swing", "Head", seed
    assert drive(*cast, ak.Invariants.all()) == drive(*cast, ak.Invariants())


@pytest.mark.parametrize("seed", range(4))
def test_the_knight_raises_no_alarm(data, seed):
    knight, gaits = ak.load(data / "gltf/Knight.glb"), ("Idle", "Walking_A", "Running_A")
    drive(knight, gaits, "1H_Melee_Attack_Chop", "head", seed, ak.Invariants.all())

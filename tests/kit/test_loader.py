"""A kit that drives tracks of the caller's own."""

import pytest
from kit.stage import SKELETON, listen, playing, stocked_kit, x_of

import animkit as ak


class FakeTrack:
    """The least that a track must be. It tells its loader of every call."""

    def __init__(self, loader, name):
        vars(self).update(loader=loader, name=name, is_playing=False, markers={})

    def __setattr__(self, attribute, value):
        self.loader.note(self.name, attribute, value)

    def play(self, fade, weight, speed, /):
        self.loader.note(self.name, "play", fade, weight, speed)
        vars(self)["is_playing"] = True

    def stop(self, fade, /):
        self.loader.note(self.name, "stop", fade)
        vars(self)["is_playing"] = False

    def adjust_speed(self, speed, /):
        self.loader.note(self.name, "adjust_speed", speed)

    def adjust_weight(self, weight, fade, /):
        self.loader.note(self.name, "adjust_weight", weight, fade)

    def set_parameter(self, key, value, /):
        self.loader.note(self.name, "set_parameter", key, value)

    def on_marker(self, name, callback, /):
        self.loader.note(self.name, "on_marker", name)
        self.markers[name] = callback

    def destroy(self):
        self.loader.note(self.name, "destroy")


class Loader:
    """Records calls as ``(animation, method, *arguments)``, and runs a hook in the next one."""

    def __init__(self):
        self.calls, self.hooks = [], {}

    def __call__(self, rig, name, config, /):
        self.loaded = rig, name, config
        self.note(name, "load")
        return FakeTrack(self, name)

    def note(self, name, method, *arguments):
        self.calls.append((name, method, *arguments))
        self.hooks.pop(method, lambda: None)()

    def take(self):
        calls, self.calls = self.calls, []
        return calls

    def count(self, method):
        return sum(call[1] == method for call in self.calls)


def fail():
    raise RuntimeError("the engine said no")


@pytest.fixture
def loader():
    return Loader()


@pytest.fixture
def kit(world, loader):
    return stocked_kit(world, load_track=loader)


# The calls that the kit makes


def test_the_loader_gets_the_rig_name_and_config_and_play_returns_its_track(world, loader, rig):
    track = rig.play("Wave")
    assert loader.loaded == (rig, "Wave", ak.AnimConfig("wave", speed=1.25, fade_in=0.2))
    assert isinstance(track, FakeTrack)
    assert rig.track("Wave") is track
    assert world.live_counts()["tracks"] == 1


def test_a_first_play_loads_applies_overrides_connects_markers_and_plays(kit, loader, rig):
    kit.register("Cut", id="cut", priority="Action2", looped=False, markers=["Impact", "Trail"])
    rig.play("Cut", weight=0.5)
    assert loader.take() == [
        ("Cut", "load"),
        ("Cut", "priority", ak.Priority.ACTION2),
        ("Cut", "looped", False),
        ("Cut", "on_marker", "Impact"),
        ("Cut", "on_marker", "Trail"),
        ("Cut", "play", 0.1, 0.5, 1),
    ]
    rig.play("Cut")
    assert loader.take() == [("Cut", "play", 0.1, 1, 1)]


def test_overrides_that_the_config_lacks_are_not_written(loader, rig):
    rig.play("Wave")
    assert loader.take() == [("Wave", "load"), ("Wave", "play", 0.2, 1, 1.25)]


def test_a_group_stops_its_holder_and_then_plays_the_newcomer(loader, rig):
    rig.play("Walk")
    loader.take()
    rig.play("Run", fade=0.3)
    assert loader.take() == [
        ("Run", "load"),
        ("Run", "looped", True),
        ("Walk", "stop", 0.3),
        ("Run", "play", 0.3, 1, 1),
    ]


def test_each_replay_of_the_holder_adjusts_speed_and_then_weight(loader, rig):
    rig.play("Run")
    loader.take()
    for _ in range(2):
        rig.play("Run", fade=0.3, speed=2, weight=0.5)
        assert loader.take() == [("Run", "adjust_speed", 2), ("Run", "adjust_weight", 0.5, 0.3)]


def test_a_holder_that_says_it_has_stopped_is_played_afresh(loader, rig):
    rig.play("Run").stop(0)
    loader.take()
    rig.play("Run")
    assert loader.take() == [("Run", "play", 0.1, 1, 1)]


@pytest.mark.parametrize(("weight", "stops"), [(None, 1), (0, 1), (0.5, 2)])
def test_an_old_holder_is_stopped_again_only_if_it_reports_weight(loader, rig, weight, stops):
    idle = rig.play("Idle")
    rig.play("Walk", fade=0.2)
    if weight is not None:
        vars(idle)["weight_current"] = weight
    rig.play("Run", fade=0.4)
    assert [call[2] for call in loader.calls if call[:2] == ("Idle", "stop")] == [0.2, 0.4][:stops]


def test_stops_speeds_and_parameters_reach_the_track(loader, rig):
    rig.set_parameter("Wave", "Energy", 0.8)
    rig.play("Slide")
    rig.set_speed("Wave", 3)
    rig.stop("Slide")
    rig.stop_all(0.5)
    assert loader.take() == [
        ("Wave", "load"),
        ("Wave", "set_parameter", "Energy", 0.8),
        ("Slide", "load"),
        ("Slide", "play", 0, 1, 1),
        ("Wave", "adjust_speed", 3),
        ("Slide", "stop", 0.1),
        ("Wave", "stop", 0.5),
        ("Slide", "stop", 0.5),
    ]


@pytest.mark.parametrize(
    ("victim", "method"),
    [("rig", "destroy"), ("hero", "destroy"), ("kit", "destroy"), ("world", "close")],
)
def test_teardown_stops_each_track_with_no_fade_and_destroys_it_once(
    request, loader, rig, victim, method
):
    rig.play("Walk")
    rig.play("Wave")
    loader.take()
    for _ in range(2):
        getattr(request.getfixturevalue(victim), method)()
    assert len(loader.calls) == 4
    for name in ("Walk", "Wave"):
        assert [call[1:] for call in loader.calls if call[0] == name] == [("stop", 0), ("destroy",)]


def test_a_destroyed_kit_lets_go_of_its_loader(loader):
    # No count covers loaders, but the hash covers each one that the world still holds.
    def hash_after(**options):
        with ak.World() as world:
            ak.Kit(world, **options).destroy()
            return world.state_hash()

    assert hash_after(load_track=loader) == hash_after()


@pytest.mark.parametrize("controller", ["Humanoid", None])
def test_an_injected_loader_needs_neither_workspace_nor_animator(loader, controller):
    world = ak.World("client")
    model = world.spawn("Bare", controller=controller, animator=False, in_workspace=False)
    rig = stocked_kit(world, load_track=loader).attach_rig(model)
    assert rig.play("Walk").is_playing
    world.step(6)
    assert rig.play("Run").is_playing


def test_a_marker_that_the_track_reports_is_published_until_the_rig_is_gone(world, rig):
    heard = listen(world, "Anim.Marker")
    report = rig.play("Swing").markers["Impact"]
    report("light")
    rig.destroy()
    report("too late")
    assert heard == [("Anim.Marker", rig.model, "Swing", "Impact", "light")]


def test_a_loader_may_return_the_worlds_own_tracks(world, hero):
    def load(rig, name, config):
        return rig.animator.load_animation(config.id)

    rig = stocked_kit(world, load_track=load).attach_rig(hero)
    heard = listen(world, "Anim.Marker")
    rig.play("Walk", fade=0)
    rig.play("Run", fade=1)
    rig.play("Swing", weight=0)
    world.step(0.5)
    assert (x_of(hero), heard) == (15, [("Anim.Marker", hero, "Swing", "Impact", "heavy")])
    hero.destroy()
    assert world.live_counts()["tracks"] == 0


# Loaders that fail


def test_a_loader_must_be_callable(world):
    with pytest.raises(ak.ArgumentError, match="load_track"):
        ak.Kit(world, load_track="loader")


def test_a_loader_that_returns_nothing_is_named(world, hero):
    rig = stocked_kit(world, load_track=lambda *_: None).attach_rig(hero)
    with pytest.raises(ak.ArgumentError, match='load_track returned None for "Walk"'):
        rig.play("Walk")


@pytest.mark.parametrize("method", ["load", "looped", "on_marker"])
def test_a_failed_load_raises_from_play_and_leaves_the_group_as_it_was(kit, loader, rig, method):
    kit.register("Run", id="run", group="Locomotion", looped=True, markers=["Step"])
    rig.play("Walk")
    loader.hooks[method] = fail
    with pytest.raises(RuntimeError, match="the engine said no"):
        rig.play("Run")
    assert (list(rig.tracks), rig.group_holder("Locomotion")) == (["Walk"], "Walk")
    assert loader.count("destroy") == (method != "load")
    rig.play("Run")
    assert playing(rig) == ["Run"]


def test_a_track_that_fails_to_play_claims_no_group(loader, rig):
    loader.hooks["play"] = fail
    with pytest.raises(RuntimeError):
        rig.play("Walk")
    assert rig.group_holder("Locomotion") is None


@pytest.mark.parametrize("method", ["stop", "destroy"])
def test_teardown_finishes_before_it_raises_what_a_track_raised(loader, rig, method):
    rig.play("Walk")
    rig.play("Wave")
    loader.hooks[method] = fail
    with pytest.raises(RuntimeError):
        rig.destroy()
    assert (rig.alive, loader.count("destroy")) == (False, 2)


def test_stop_all_stops_the_other_tracks_when_one_raises(loader, rig):
    rig.play("Walk")
    rig.play("Wave")
    loader.hooks["stop"] = fail
    with pytest.raises(RuntimeError):
        rig.stop_all()
    assert playing(rig) == ["Walk"]


# Loaders that call back in

DURING_A_PLAY = ["load", "looped", "stop", "play"]


@pytest.mark.parametrize("method", DURING_A_PLAY)
def test_a_loader_may_register_attach_and_play(world, kit, loader, rig, method):
    def crowd_in():
        # Enough of each that every table has to grow under the outer call.
        for index in range(100):
            kit.register(f"Extra{index}", id="wave")
            kit.attach_rig(world.spawn("Extra", SKELETON)).play("Walk")
            rig.play(f"Extra{index}")
        kit.register("Run", id="idle")

    rig.play("Walk")
    loader.hooks[method] = crowd_in
    assert rig.play("Run").name == "Run"
    assert (rig.group_holder("Locomotion"), len(playing(rig))) == ("Run", 101)


@pytest.mark.parametrize("method", DURING_A_PLAY)
@pytest.mark.parametrize("earlier", [["Walk"], ["Idle", "Walk"]])
def test_a_play_from_inside_a_play_leaves_one_clip_holding_the_group(loader, rig, method, earlier):
    for name in earlier:
        rig.play(name)
    loader.hooks[method] = lambda: rig.play("Idle")
    rig.play("Run")
    assert playing(rig) == [rig.group_holder("Locomotion")]


def test_a_play_made_by_the_outgoing_tracks_stop_wins_as_the_later_call(loader, rig):
    rig.play("Walk")
    loader.hooks["stop"] = lambda: rig.play("Idle")
    rig.play("Run")
    assert playing(rig) == ["Idle"]


def test_a_loader_that_plays_the_name_being_loaded_is_refused(loader, rig):
    loader.hooks["load"] = lambda: rig.play("Walk")
    with pytest.raises(ak.StateError, match="Walk"):
        rig.play("Walk")
    assert rig.play("Walk").is_playing


@pytest.mark.parametrize("method", DURING_A_PLAY)
@pytest.mark.parametrize("victim", ["rig", "hero", "kit"])
def test_a_destroy_from_a_loader_waits_for_the_outer_call(
    request, world, loader, rig, victim, method
):
    destroyed_inside = []

    def destroy():
        request.getfixturevalue(victim).destroy()
        destroyed_inside.append(loader.count("destroy"))

    rig.play("Walk")
    loader.hooks[method] = destroy
    rig.play("Run")
    assert destroyed_inside == [0]
    assert (rig.alive, loader.count("destroy"), world.live_counts()["rigs"]) == (False, 2, 0)


def test_a_track_may_destroy_the_kit_while_its_rig_is_being_destroyed(world, kit, loader, rig):
    rig.play("Walk")
    kit.attach_rig(world.spawn("Other")).play("Walk")
    loader.hooks["destroy"] = kit.destroy
    rig.destroy()
    assert (kit.alive, loader.count("destroy")) == (False, 2)


def test_a_model_that_is_being_destroyed_is_left_out_of_the_poses(world, loader, rig):
    world.spawn("Other", SKELETON)
    rig.play("Walk")
    counts = []
    loader.hooks["destroy"] = lambda: counts.append(len(world.poses(SKELETON)))
    rig.model.destroy()
    assert counts == [1]


def test_a_track_cannot_load_another_into_a_rig_that_is_being_destroyed(loader, rig):
    rig.play("Walk")
    loader.hooks["stop"] = lambda: rig.play("Wave")
    with pytest.raises(ak.DestroyedError):
        rig.destroy()
    assert loader.count("load") == loader.count("destroy") == 1


def test_what_a_track_reports_inside_a_call_is_delivered_after_it(world, loader, rig):
    track = rig.play("Swing")
    track.stop(0)
    seen = []
    world.bus.subscribe("Anim.Marker", lambda *_: seen.append(track.is_playing))
    loader.hooks["play"] = lambda: track.markers["Impact"]("")
    rig.play("Swing")
    assert seen == [True]


@pytest.mark.parametrize("method", ["load", "play"])
@pytest.mark.parametrize("call", ["step", "snapshot", "restore", "close"])
def test_a_loader_cannot_step_snapshot_restore_or_close(world, loader, rig, call, method):
    arguments = {"step": [0.1], "restore": [world.snapshot()]}.get(call, [])
    loader.hooks[method] = lambda: getattr(world, call)(*arguments)
    with pytest.raises(ak.StateError):
        rig.play("Walk")
    world.step(1)
    assert world.time == 1


@pytest.mark.parametrize("change", [lambda rig: rig.play("Run"), lambda rig: rig.destroy()])
def test_restore_is_refused_once_injected_tracks_were_loaded_or_destroyed(world, rig, change):
    rig.play("Walk")
    snapshot = world.snapshot()
    world.step(1)
    world.restore(snapshot)
    assert world.time == 0
    change(rig)
    with pytest.raises(ak.StateError, match="injected"):
        world.restore(snapshot)

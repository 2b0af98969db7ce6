import math

import pytest
from properties.stage import about, assert_same_rotation, held

import animkit as ak


def back(overshoot):
    return lambda t: t * t * ((overshoot + 1) * t - overshoot)


def bounce_out(t):
    arcs = [(4, 0, 0), (8, 6, 0.75), (10, 9, 0.9375), (12, 10.5, 0.984375)]  # in elevenths
    return next(7.5625 * (t - mid / 11) ** 2 + low for end, mid, low in arcs if t < end / 11)


def elastic_out(t):
    return 1 + 2 ** (-10 * t) * math.sin(2 * math.pi * (t - 0.075) / 0.3)


def mirrored(f):
    return lambda t: 1 - f(1 - t)


def family(suffix, f, half=None):
    half = half or f
    return {
        f"ease_in{suffix}": f,
        f"ease_out{suffix}": mirrored(f),
        f"ease_in_out{suffix}": lambda t: half(2 * t) / 2 if t < 0.5 else 1 - half(2 - 2 * t) / 2,
    }


# Robert Penner's equations.
EASINGS = {
    "linear": lambda t: t,
    **family("", lambda t: t**2),
    **family("_quad", lambda t: t**2),
    **family("_cubic", lambda t: t**3),
    **family("_back", back(1.70158), back(1.70158 * 1.525)),
    "ease_in_elastic": mirrored(elastic_out),
    "ease_out_elastic": elastic_out,
    "ease_in_bounce": mirrored(bounce_out),
    "ease_out_bounce": bounce_out,
}


@pytest.fixture
def lamp(stage):
    stage.lamp.set("glow", 2)
    return stage.lamp


@pytest.fixture
def finished(stage):
    heard = []
    stage.world.bus.subscribe("Tween.Finished", lambda _, node, name: heard.append((node, name)))
    return heard


@pytest.mark.parametrize("easing", EASINGS)
def test_an_easing_follows_its_formula_between_exact_ends(stage, lamp, easing, caplog):
    lamp.tween("glow", 12, 2, easing)
    assert lamp.get("glow") == 2
    for step in range(1, 20):
        stage.world.step(0.1)
        assert lamp.get("glow") == pytest.approx(2 + 10 * EASINGS[easing](step / 20), abs=1e-6)
    stage.world.step(0.1)
    assert lamp.get("glow") == 12
    assert not caplog.messages


def test_the_default_is_a_second_of_ease_in_out(stage, lamp):
    lamp.tween("glow", 10)
    stage.world.step(0.25)
    assert lamp.get("glow") == 3


@pytest.mark.parametrize("easing", ["ease_sideways", "", "cubic"])
def test_an_unknown_easing_is_ease_in_out_with_a_warning(stage, lamp, easing, caplog):
    lamp.tween("glow", 10, 1, easing)
    stage.world.step(0.25)
    assert lamp.get("glow") == 3
    assert len(caplog.messages) == 1
    assert easing in caplog.text


def test_a_tween_reports_its_arrival_once_and_is_gone(stage, lamp, finished):
    trace, seen = stage.world.record(), []
    tween = lamp.tween("glow", 10, 0.5)
    tween.on_completed(lambda: seen.append(lamp.get("glow")))
    stage.world.step(0.4)
    assert (tween.alive, seen) == (True, [])
    stage.world.step(5)
    assert (tween.alive, seen, finished) == (False, [10], [(lamp, "glow")])
    assert [(event.time, event.topic) for event in trace.events] == [(0.5, "Tween.Finished")]
    lamp.set("glow", 1)
    stage.world.step(1)
    assert (lamp.get("glow"), seen) == (1, [10])


def test_a_duration_of_zero_snaps(lamp, finished):
    seen = []
    tween = lamp.tween("glow", 10, 0)
    tween.on_completed(lambda: seen.append(lamp.get("glow")))
    assert (tween.alive, seen, finished) == (False, [10], [(lamp, "glow")])


def test_a_handler_can_chain_another_tween(stage, lamp):
    lamp.tween("glow", 10).on_completed(lambda: lamp.tween("glow", 0, 1, "linear"))
    stage.world.step(1)
    stage.world.step(0.25)
    assert lamp.get("glow") == 7.5


def test_tweens_of_different_properties_and_components_run_side_by_side(stage, lamp, finished):
    lamp.tween("position.x", 8, 4, "linear")
    lamp.tween("translation.y", 8, 2, "linear")
    lamp.tween("size", (8, 3, 2), 2, "linear")
    lamp.tween("glow", 5, 1)
    stage.world.step(1)
    assert (lamp.position, lamp.get("size"), lamp.get("glow")) == ((2, 4, 0), (6, 2, 2), 5)
    stage.world.step(3)
    assert [name for _, name in finished] == ["glow", "translation.y", "size", "position.x"]
    assert lamp.position == (8, 8, 0)


@pytest.mark.parametrize(("name", "target"), [("position", (0, 4, 0)), ("position.x", 0)])
def test_a_new_tween_takes_over_from_where_the_old_one_was(stage, lamp, finished, name, target):
    old = lamp.tween("position", (8, 8, 0), 1, "linear")
    stage.world.step(0.5)
    lamp.tween(name, target, 2, "linear")
    assert (old.alive, lamp.position) == (False, (4, 4, 0))
    stage.world.step(1)
    assert (lamp.position, finished) == ((2, 4, 0), [])


@pytest.mark.parametrize(
    ("target", "half_way"),
    [((0, 180, 0), 90), ((0, -180, 0), -90), ((0, 270, 0), -45), (about("y", 100), 50)],
)
def test_a_rotation_takes_the_short_way(stage, lamp, target, half_way):
    lamp.tween("rotation", target)
    stage.world.step(0.5)
    assert_same_rotation(lamp.rotation, about("y", half_way))


def test_cancelling_leaves_the_value_where_it_has_got_to(stage, lamp, finished):
    tween = lamp.tween("glow", 10, 1, "linear")
    stage.world.step(0.5)
    tween.cancel()
    tween.cancel()
    stage.world.step(1)
    assert (tween.alive, lamp.get("glow"), finished) == (False, 6, [])


@pytest.mark.parametrize(
    ("name", "target", "easing", "least", "most"),
    [
        ("transparency", 1, "ease_in_back", 0, 1),
        ("size.y", 100, "ease_in_back", 0, 100),
        ("position.x", 1e12, "ease_out_elastic", 0, 1e12),
    ],
)
def test_an_overshoot_never_leaves_a_value_that_set_would_refuse(
    stage, lamp, name, target, easing, least, most
):
    tween = lamp.tween(name, target, 1, easing)
    stage.world.step(0.15)
    reached = lamp.get(name)
    assert reached in (least, most)
    tween.cancel()
    assert lamp.get(name) == reached


def test_a_tween_outlasts_a_set_unless_the_shape_changes(stage, lamp, finished):
    tween = lamp.tween("glow", 10, 1, "linear")
    lamp.set("glow", 100)
    stage.world.step(0.5)
    assert lamp.get("glow") == 6
    lamp.set("glow", "off")
    stage.world.step(1)
    assert (tween.alive, lamp.get("glow"), finished) == (False, "off", [])


def test_tracks_mix_over_a_tween_which_moves_the_base_value(stage, lamp):
    track = stage.play({"Lamp": {"glow": held(20)}}, weight=0.5)
    lamp.tween("glow", 10, 1, "linear")
    stage.world.step(0.5)
    assert lamp.get("glow") == 13
    track.stop(0)
    assert lamp.get("glow") == 6


def test_destroying_the_node_ends_its_tweens_in_silence(stage, lamp, finished):
    tween = lamp.tween("glow", 10)
    stage.model.destroy()
    stage.world.step(2)
    tween.cancel()
    assert (tween.alive, finished) == (False, [])
    with pytest.raises(ak.DestroyedError):
        lamp.tween("glow", 1)


def test_a_clone_stays_where_the_tween_had_got_to(stage, lamp):
    lamp.tween("glow", 10, 1, "linear")
    lamp.tween("position", (4, 0, 0), 1, "linear")
    stage.world.step(0.5)
    copy = stage.model.clone().find("Lamp")
    stage.world.step(1)
    assert (copy.get("glow"), copy.position, lamp.get("glow")) == (6, (2, 0, 0), 10)


def test_a_restore_brings_back_a_tween_and_its_handler(stage, lamp):
    seen = []
    tween = lamp.tween("glow", 10, 1, "linear")
    tween.on_completed(lambda: seen.append(stage.world.time))
    stage.world.step(0.5)
    snapshot = stage.world.snapshot()
    stage.world.step(0.5)
    later = lamp.tween("glow", 0)
    stage.world.restore(snapshot)
    assert (tween.alive, later.alive, lamp.get("glow")) == (True, False, 6)
    stage.world.step(0.5)
    assert seen == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("glwo", 1), '"glow"'),
        (("", 1), "property"),
        (("anchored", True), "anchored of Lamp cannot be tweened"),
        (("glow", (1, 2)), "must be 1 number"),
        (("glow", "bright"), "must be 1 number"),
        (("glow", None), "must be 1 number"),
        (("glow", math.nan), "finite"),
        (("glow", 1e300), "glow"),
        (("position", 1), "must be 3 numbers"),
        (("position", (1e13, 0, 0)), "position"),
        (("rotation", (0, 0, 0, 0)), "length 0"),
        (("rotation", (0, 0)), "a quaternion or 3 Euler angles"),
        (("rotation.y", 90), "rotation.y"),
        (("transparency", -1), "transparency"),
        (("glow", 1, -1), "duration"),
        (("glow", 1, math.inf), "duration"),
        (("glow", 1, 1, None), "easing"),
    ],
)
def test_a_bad_tween_is_refused_and_changes_nothing(stage, lamp, arguments, message):
    running = lamp.tween("glow", 10)
    before = stage.world.state_hash()
    with pytest.raises((ak.AnimKitError, TypeError), match=message):
        lamp.tween(*arguments)
    assert running.alive
    assert stage.world.state_hash() == before

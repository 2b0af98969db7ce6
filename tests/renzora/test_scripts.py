import pytest

from animkit.renzora import ScriptError


def level(script):
    return script.player.model.get("level")


@pytest.mark.parametrize(
    ("call", "after"),
    [
        ('play_animation("sprint")', 10 + 20 * 0.05 / 0.5),  # the source's blend_out
        ('play_animation("attack")', 10 + 10 * 0.05 / 0.1),  # the target's blend_in wins
        ('crossfade_animation("attack", 1)', 10 + 10 * 0.05),  # and the call wins over both
    ],
)
def test_a_fade_is_chosen_in_order_and_repeating_the_call_changes_nothing(
    world, attach, call, after
):
    script = attach(f'function on_update() if go then {call} else play_animation("run") end end')
    world.run(0.1)
    assert level(script) == pytest.approx(5)  # half of blend_duration
    world.run(0.4)
    script.set_inputs(go=True)
    world.run(0.05)
    assert level(script) == pytest.approx(after)


def test_the_transport(world, attach):
    script = attach("""
        local steps = {
            function() play_animation("sprint") end,
            pause_animation,
            resume_animation,
            function() set_animation_speed(-1) end,
            function() seek_animation(0.9) end,
            stop_animation,
            function() play_animation("sprint", true, 3) end,
        }
        times, playing = {}, {}
        function on_update()
            table.insert(times, get_animation_time())
            table.insert(playing, is_animation_playing())
            assert(get("AnimatorReadState.time") == get_animation_time())
            assert(get("AnimatorReadState.playing") == is_animation_playing())
            if #steps > 0 then table.remove(steps, 1)() end
        end""")
    world.run(0.8, rate=10)
    assert script.get("times") == pytest.approx([0, 0.2, 0.2, 0.4, 0.3, 0.8, 0, 0.3])
    assert script.get("playing") == [True, True, False, True, True, True, False, True]


def test_a_script_can_wait_for_the_end_of_a_one_shot(world, attach):
    script = attach("""
        function on_ready() play_animation("run", false) end
        function on_update()
            local clip = get("AnimatorReadState.current_clip")
            assert(get("AnimatorReadState.clip_lengths.run") == 1)
            assert(get_animation_length("?") == 0)
            if clip == "run" and get("AnimatorReadState.state_time") >= get_animation_length(clip)
            then crossfade_animation("idle", 0.2) end
        end""")
    world.run(1)
    assert (script.player.current_clip, script.player.playing) == ("run", True)
    world.run(0.1)
    assert (script.player.current_clip, level(script)) == ("idle", pytest.approx(5))


def test_a_one_shot_holds_until_it_is_stopped_and_played_again(world, attach):
    script = attach('function on_update() play_animation("attack") end')
    world.run(1.5)
    assert (script.player.time, level(script)) == (1, 20)
    script.player.stop()
    world.run(0.25)
    assert script.player.time == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("calls", "time", "hits"),
    [
        ("seek_animation(0)", 0.75, 2),
        ("pause_animation() seek_animation(0) resume_animation()", 0.75, 2),
        ('seek_animation(0) play_animation("attack")', 0.75, 2),
        ("set_animation_speed(0.5) stop_animation() resume_animation()", 0.375, 1),
        ("stop_animation()", 0, 1),
        ("set_animation_speed(-1)", 0.25, 2),
        ('play_animation("attack", false, -1)', 0.25, 2),
        ("set_animation_speed(2)", 1, 1),
        ("seek_animation(1)", 1, 1),
    ],
)
def test_a_one_shot_that_has_ended_moves_if_it_has_room(world, attach, calls, time, hits):
    script = attach(
        f"""play_animation("attack")
        function on_update() if now then now = false {calls} end end
        function on_animation_event(name) print(name) end"""
    )
    world.run(1.5)
    script.set_inputs(now=True)
    world.run(0.75)
    assert (script.player.time, level(script)) == (pytest.approx(time), 20)
    assert [call.arguments for call in script.calls] == [("hit",)] * hits


@pytest.mark.parametrize(("value", "truth"), [("0", True), ('"foe"', True), ("nil", False)])
def test_a_bool_takes_luas_truth(attach, value, truth):
    script = attach(f'set_anim_bool("b", {value}) b = get("AnimatorReadState.bool_params.b")')
    assert script.get("b") is truth


@pytest.mark.parametrize("trigger", ["trigger_anim", "set_anim_trigger"])
def test_inputs_drive_the_state_machine(world, attach, trigger):
    script = attach(
        f"""function on_update()
            set_anim_param("speed", math.abs(input_x) + math.abs(input_y))
            set_anim_bool("grounded", true)
            if mouse_left_just_pressed then {trigger}("jump") end
            seen = {{}}
            for i, field in ipairs {{
                "current_state", "current_clip", "state_time", "params.speed",
                "bool_params.grounded", "params.none", "bool_params.none",
            }} do
                seen[i] = get("AnimatorReadState." .. field)
            end
        end""",
        machine=True,
        inputs={"input_x": -2},
    )
    world.run(0.4, rate=10)
    assert script.get("seen") == ["run", "run", pytest.approx(0.3), 2, True, 0, False]
    script.set_inputs(mouse_left_just_pressed=True)
    world.step(0.1)
    assert script.player.current_state == "attack"


def test_a_slot_covers_the_machine_until_its_next_transition(world, attach):
    script = attach(
        'play_animation("sprint") function on_animation_event(name) print(name) end', machine=True
    )
    world.run(1)
    assert (level(script), script.calls) == (30, [])
    script.player.set_parameter("speed", 1)
    world.run(0.5)
    assert (level(script), script.player.current_clip) == (10, "run")


def test_markers_reach_stand_ins(world, attach):
    script = attach(
        """function on_ready() play_animation("attack") action("shake", { by = 2 }) end
        function on_animation_event(name, entity)
            if name == "hit" then play_sound("hit.wav") left = apply_damage(entity, 10) end
        end""",
        stand_ins={"play_sound": None, "apply_damage": lambda _, amount: 100 - amount},
    )
    world.run(2)
    assert script.calls == [
        (0, "action", ("shake", {"by": 2})),
        (0.5, "play_sound", ("hit.wav",)),
        (0.5, "apply_damage", ("Hero", 10)),
    ]
    assert script.get("left") == 90


def test_a_layers_weight(world, attach):
    script = attach(
        'function on_update() set_layer_weight("top", aiming and 0.5 or 0) end', layers=True
    )
    world.step(0.1)
    assert level(script) == 0
    script.set_inputs(aiming=True)
    world.step(0.1)
    assert level(script) == pytest.approx(15)


def test_three_tweens_run_together_and_properties_are_set(world, attach):
    script = attach("""function on_ready()
        set("Transform.translation", vec3(1, 0, 0))
        set("Light.intensity", 4)
        action("tween_position", { target = vec3(1, 4, 0), duration = 2, easing = "ease_in" })
        action("tween_rotation", { target = vec3(0, 90, 0) })
        action("tween_scale", { target = vec3(3, 3, 3), duration = 1, easing = "ease_out_bounce" })
        read = { get("Transform.translation").x, get("Light.intensity"), get("No.such") == nil }
    end""")
    world.run(1)
    model = script.player.model
    assert (model.position, model.scale) == (pytest.approx((1, 1, 0)), (3, 3, 3))
    assert model.rotation == pytest.approx((0, 0.5**0.5, 0, 0.5**0.5), abs=1e-6)
    assert script.get("read") == [1, 4, True]


def test_a_restore_rewinds_the_player(world, attach):
    player = attach('play_animation("sprint") set_anim_param("x", 1)').player
    world.run(0.25)
    player.pause()
    snapshot = world.snapshot()
    player.play("attack")
    player.set_parameter("x", 2)
    world.run(1)
    world.restore(snapshot)
    assert (player.current_clip, player.playing, player.parameter("x")) == ("sprint", False, 1)
    world.run(1)
    player.resume()
    world.run(0.1)
    assert (player.time, player.state_time) == (pytest.approx(0.7), pytest.approx(0.35))


def test_an_error_names_its_line_and_detaches_the_script(world, attach):
    attach('function on_update()\n play_animation("rnu")\n end')
    with pytest.raises(ScriptError, match=r'hero.lua:2: play_animation: unknown .*mean "run"'):
        world.step(1)
    world.step(1)
    assert world.time == 1


def test_an_unknown_easing_eases_in_and_out(world, attach):
    script = attach('action("tween_position", { target = vec3(8, 0, 0), easing = "wobble" })')
    other = world.spawn("Other")
    other.tween("position", (8, 0, 0), 1, "ease_in_out")
    world.step(0.25)
    assert 0 < script.player.model.position[0] == other.position[0] < 2

"""What a script finds besides animation. Expected values follow the engine's source."""

import math

import numpy as np
import pytest

import animkit as ak
from animkit.renzora import LuaScript, ScriptError

PROPS = """
    speed = "hidden by the prop"
    function props() return {
        speed = { type = "float", value = 0.1, hint = "Units a second" }, lives = 3,
        armed = { value = false }, team = "red", home = vec3(1, 2, 3), size = { 4, 5 },
        tint = { value = { r = 1, g = 0, b = 0 } }, route = { "a", "b" }, jump = { default = 2 },
    } end
    function on_ready() seen = { speed, lives .. "", armed, team, home, size, tint } end"""
XYZ, RED = {"x": 1, "y": 2, "z": 3}, {"r": 1, "g": 0, "b": 0, "a": 1}


def test_props_become_globals_before_on_ready(attach, caplog):
    script = attach(PROPS)
    tenth = float(np.float32(0.1))
    assert script.get("seen") == [tenth, "3", False, "red", XYZ, {"x": 4, "y": 5}, RED]
    assert (script.get("route"), script.get("jump")) == (None, None)
    assert '"jump" is no prop' in caplog.text


def test_props_are_overridden_and_an_input_wins_over_a_default(attach):
    given = {"speed": 2, "lives": 5.0, "home": (0, 1, 0), "tint": [0, 0, 1]}
    seen = attach(PROPS, props=given, inputs={"team": "blue"}).get("seen")
    assert seen[:5] == [2, "5", False, "blue", {"x": 0, "y": 1, "z": 0}]
    assert seen[6] == {"r": 0, "g": 0, "b": 1, "a": 1}


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"sped": 1}, 'did you mean "speed"'),
        ({"speed": "1"}, "must be a number"),
        ({"armed": 1}, "true or false"),
        ({"home": [1, 2]}, r"must be \[x, y, z\]"),
    ],
)
def test_a_wrong_prop_is_refused(attach, given, problem):
    with pytest.raises(ak.AnimKitError, match=problem):
        attach(PROPS, props=given)


def test_a_prop_keeps_what_a_hook_wrote_if_a_prop_can_hold_it(world, attach):
    script = attach("""function props() return { count = 0, name = "a" } end
        function on_update() count, name = count + #name, nil end""")
    world.run(0.3, rate=10)
    assert script.props == {"count": 3, "name": "a"}


A, B, T = np.float32([0.1, 7.3, 1.7])


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("lerp(0.1, 7.3, 1.7)", float(A + (B - A) * T)),
        ("{clamp(5, 0, 1), clamp(-5, 0, 1), clamp(0/0, 2, 3), clamp(0, 3, 2)}", [1, 0, 2, 2]),
        ("(vec3(1, 2, 3) + vec3(3, 2, 1)) * 2 - 1", {"x": 7, "y": 7, "z": 7}),
        ("-(6 / vec2(2, 3)) * vec2(1, 2)", {"x": -3, "y": -4}),
        ('clamp("2", 0, 5) .. " " .. vec2(1, 2).y', "2.0 2.0"),
        ("{math.atan2(1, -1), math.pow(2, 3)}", pytest.approx([0.75 * math.pi, 8])),
        ("{math.log10(1000), math.ldexp(3, 4), math.frexp(-48)}", [3, 48, -0.75, 6]),
        ("{math.tanh(1), math.tanh(999)}", pytest.approx([math.tanh(1), 1])),
        ("{math.sinh(2), math.cosh(2)}", pytest.approx([math.sinh(2), math.cosh(2)])),
        ("""json_parse('{"a": [1, 2.5], "b": null}')""", {"a": [1, 2.5]}),
        ("{json_parse('{') == nil, json_parse('NaN') == nil}", [True, True]),
    ],
)
def test_a_helper(attach, expression, value):
    assert attach(f"out = {expression}").get("out") == value


@pytest.mark.parametrize(
    ("line", "engine", "problem"),
    [
        ("play_sound('a')", False, "turn on engine_stand_ins"),
        ("play_animaton('run')", True, 'no such function; did you mean "play_animation"'),
        ("play_animation('rnu')", True, 'did you mean "run"'),
        ("x = vec3(1, 2, 3) + vec2(1, 2)", True, "vectors of one size"),
        ("x = vec2(1, 2) - vec3(1, 2, 3)", True, "vectors of one size"),
        ("x = vec2(1, 2) * nil", True, "takes numbers"),
        ("x = lerp(vec2(0, 0), 1, 1)", True, "bad argument #1 to 'lerp'"),
        ("function props() end x = p.speed", True, "each prop a global"),
        ("translate(0/0, 0, 0)", True, "translate: .*finite"),
    ],
)
def test_a_mistake_is_explained(attach, line, engine, problem):
    with pytest.raises(ScriptError, match=rf"^hero\.lua:2: .*{problem}"):
        attach(f"\n{line}", engine_stand_ins=engine)


def test_arithmetic_on_a_vector_prop_works_and_warns_once(attach, caplog):
    script = attach(
        "function props() return { at = vec3(1, 2, 3) } end function on_update() at = at * 2 end"
    )
    assert not caplog.messages
    script.call_hook("on_update")
    script.call_hook("on_update")
    assert script.props == {"at": {"x": 4, "y": 8, "z": 12}}
    assert ["arithmetic on vectors" in message for message in caplog.messages] == [True]


def test_the_engines_stand_ins_record_and_give_way_to_the_users(attach):
    script = attach(
        "play_sound('a') out = { net_is_server(), tr('hi'), camera_fov() }",
        engine_stand_ins=True,
        stand_ins={"camera_fov": lambda: 90},
    )
    assert (script.calls[0], script.get("out")) == ((0, "play_sound", ("a",)), [False, "hi", 90])


def test_a_stand_in_may_use_its_script(world, attach):
    def double():
        script.set_inputs(n=2 * script.get("n"))

    script = attach("n = 1 function on_update() double() end", stand_ins={"double": double})
    world.run(0.3, rate=10)
    assert script.get("n") == 8


def test_arguments_are_converted_as_lua_does(attach):
    player = attach('play_animation("attack", 1, "2")').player
    assert (player.rig.track("attack").looped, player.rig.track("attack").speed) == (True, 2)


def test_a_script_moves_its_model_when_its_hook_ends(world, attach):
    script = attach("""
        function on_ready()
            translate(9, 9, 9) translate(1, 0, 0) set_position(0, 2, 0) set_scale_uniform(2)
            set_rotation(30, 90, 10) during = position_y
        end
        function on_update()
            seen = { position_x, position_y, scale_z, rotation_x, rotation_y, rotation_z }
            rotate(0, 0, 5)
        end""")
    world.run(0.2, rate=10)
    assert script.get("during") == 0
    assert script.get("seen") == pytest.approx([1, 2, 2, 30, 90, 15], abs=1e-4)


@pytest.mark.parametrize(
    ("call", "rotation"),
    [
        ("set_rotation(90, 90, 0)", (0.5, 0.5, -0.5, 0.5)),  # Y times X
        ("look_at(-3, 0, 0)", (0, math.sqrt(0.5), 0, math.sqrt(0.5))),
        ("look_at(0, 1, -1)", (math.sin(math.pi / 8), 0, 0, math.cos(math.pi / 8))),
    ],
)
def test_a_turn(attach, call, rotation):
    model = attach(f"function on_ready() {call} end").player.model
    assert model.rotation == pytest.approx(rotation, abs=1e-6)


def test_controls_have_edges_for_one_step(world, attach):
    script = attach("""function on_update()
        print(is_key_pressed("KeyE"), is_key_just_pressed("KeyE"), is_key_just_released("KeyE"),
              gamepad_button_just_pressed(0, "south"), input_axis_2d("move"))
    end""")
    for down in (True, False):
        script.set_controls(KeyE=down, move=(1, 0.5))
        script.set_inputs(gamepad_south=down)
        world.run(0.2, rate=10)
    assert [" ".join(call.arguments) for call in script.calls] == [
        "true true false true 1.0 0.5",
        "true false false false 1.0 0.5",
        "false false true false 1.0 0.5",
        "false false false false 1.0 0.5",
    ]


def test_timers(world, attach):
    script = attach("""start_timer("tick", 0.5, true) start_timer("once", 0.75)
        function on_update()
            print(table.concat(timers_finished, " "))
            if elapsed >= 0.75 then stop_timer("once") end
        end""")
    world.run(1.25, rate=4)
    assert [call.arguments[0] for call in script.calls] == ["", "tick", "once", "once tick", ""]


def test_a_script_tells_its_own_markers_from_anothers(world, attach):
    script = attach("""function on_animation_event(name, entity)
        print(entity == self_entity_id + 0, self_entity_name) end""")
    player = script.player
    LuaScript(type(player)(player.component, world.kits[0], world.spawn("Other")), "")
    world.run(1)
    assert sorted(call.arguments for call in script.calls) == [("false", "Hero"), ("true", "Hero")]


def test_a_scenario_gives_props_controls_and_hooks(tmp_path):
    (tmp_path / "a.lua").write_text("""function props() return { shots = 1 } end
        function on_update() if is_key_just_pressed("Space") then play_sound("a") end end
        function on_rpc(name, args) for _ = 1, shots * args.times do rpc(name) end end""")
    (tmp_path / "a.toml").write_text("""format = 1
        models.A = { script = "a.lua", engine_stand_ins = true, props = { shots = 3 } }
        at = [{ time = 0, call = "set_controls", controls = { Space = true } },
              { time = 0, call = "call_hook", hook = "on_rpc", arguments = ["x", { times = 2 }] }]
        expect = [{ time = 0.1, stand_in = "play_sound", called = 1 },
                  { time = 0.1, stand_in = "rpc", called = 6 }]""")
    assert len(ak.run(tmp_path / "a.toml").checks) == 2

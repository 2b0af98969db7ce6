import sys

import pytest

import animkit as ak
from animkit.renzora import ScriptError, sandbox

SPIN = "function() while true do end end"
GROW = 'local s = "x" while true do s = s .. s end'


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(sandbox, "MAX_INSTRUCTIONS", 200_000)
    monkeypatch.setattr(sandbox, "MAX_MEGABYTES", 4)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("while true do end", "instructions"),
        (f"while true do pcall({SPIN}) end", "instructions"),
        (f"while true do xpcall({SPIN}, {SPIN}) end", "instructions"),
        (f"while true do coroutine.resume(coroutine.create({SPIN})) end", "instructions"),
        (f"coroutine.wrap({SPIN})()", "instructions"),
        (f"local x <close> = setmetatable({{}}, {{__close = {SPIN}}})", "instructions"),
        ("while true do get_animation_time() end", "instructions"),
        ('local x = ("a"):rep(99):find(("a*"):rep(20) .. "b")', "instructions"),
        ('local x = (""):rep(1 << 60)', "instructions"),
        ("table.move({}, 1, 1 << 60, 2)", "instructions"),
        ("table.insert(setmetatable({}, {__len = function() return 1<<60 end}), 1, 1)", "instr"),
        (f"setmetatable({{}}, {{__gc = {SPIN}}})", "__gc"),
        (GROW, "memory"),
        (f"pcall(function() {GROW} end)", "memory"),
        ("local function f() return 1 + f() end f()", "memory|instructions|overflow"),
        ("local t = {} t.t = t action('x', t)", "deep"),
        ("play_sound()", "play_sound"),
        ("error({})", "table"),
        ("x = = 1", "unexpected symbol"),
    ],
)
def test_a_runaway_or_a_mistake_names_the_script_and_line(attach, line, problem):
    with pytest.raises(ScriptError, match=rf"^hero\.lua:2: .*({problem})"):
        attach(f"\n{line}")


def test_nothing_of_the_machine_or_of_python_is_reachable(attach):
    attach("""
        for name in ("io os debug package require load dofile loadfile python"):gmatch("%a+") do
            assert(_G[name] == nil, name)
        end
        local seen = {}
        local function walk(value)
            assert(type(value) ~= "userdata")
            if type(value) == "table" and not seen[value] then
                seen[value] = true
                for _, inner in pairs(value) do walk(inner) end
            end
        end
        walk(_G)
        assert(type(select(2, pcall(play_animation, {}))) == "string")""")
    with pytest.raises(ak.ArgumentError, match="plain data"):
        attach(inputs={"x": [object()]})


def test_a_stand_ins_exception_passes_the_script_by(attach):
    with pytest.raises(ZeroDivisionError):
        attach("pcall(f)", stand_ins={"f": lambda: 1 / 0})


def test_the_replaced_library_behaves_as_luas(attach):
    script = attach("""
        local t = { 5, 3, 9, 1, 7 }
        table.sort(t) table.insert(t, 2, 2) table.remove(t, 4)
        local keys = ""
        for key in pairs { b = 1, c = 1, a = 1, 7 } do keys = keys .. key end
        for key in next, { y = 1, x = 1 } do keys = keys .. key end
        local counter = coroutine.wrap(function() coroutine.yield(1) return 2 end)
        out = { t, keys, (" a b "):match("^%s*(.-)%s*$"), (("a]b"):gsub("[]%d]+", "-")),
                counter() + counter(), ("%5.1f%%p"):format(2) }""")
    assert script.get("out") == [[1, 2, 3, 7, 9], "1abcxy", "a b", "a-b", 3, "  2.0%p"]


def test_runs_repeat():
    def run(seed):
        state = sandbox.Sandbox("s", seed)
        state.load('math.randomseed() out = math.random(1e9) .. tostring({}) .. ("%s"):format({})')
        return state.get("out")

    assert run(1) == run(1) != run(2)


def test_without_lupa_the_error_gives_the_command(attach, monkeypatch):
    monkeypatch.setitem(sys.modules, "lupa.lua54", None)
    with pytest.raises(ak.StateError, match=r'pip install "animkit\[lua\]"'):
        attach()

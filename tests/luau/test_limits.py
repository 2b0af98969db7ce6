"""Scripts reach nothing outside, and cannot hang or kill the process."""

import gc
import signal
import subprocess
import sys
import threading
import weakref

import pytest
from system import WINDOWS

import animkit as ak
from animkit.luau import Game, ScriptError

SPIN = "\nwhile true do end"


@pytest.mark.parametrize(
    "source",
    [
        SPIN,
        f"while true do pcall(function() {SPIN} end) end",
        f"local function f() {SPIN} end xpcall(f, f)",
        f"coroutine.wrap(function() {SPIN} end)()",
        f"return setmetatable({{}}, {{ __index = function() pcall(function() {SPIN} end) end }}).x",
        f"table.sort({{ 1, 2 }}, function() {SPIN} end)",
        f"task.delay(0.1, function() {SPIN} end)",
        "\nwhile true do print() end",
        "\nstring.find(string.rep('a', 200), string.rep('a-', 20) .. 'b')",
    ],
)
def test_an_endless_loop_is_an_error_and_the_game_goes_on(source):
    with ak.World() as world:
        game = Game(world, timeout=0.04)
        game.execute("task.delay(1, function() _G.later = true end)")
        with pytest.raises(ScriptError, match=r"^execute:2: .*endless"):  # noqa: PT012
            game.execute(source)
            game.run(0.5)
        game.run(1)
        assert game.execute("return _G.later")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("local t = {} while true do pcall(table.insert, t, table.create(1000)) end", "32 MB"),
        ("local s = 'x' while true do s ..= s end", "not enough memory"),
        ("local function f() return 1 + f() end f()", "stack overflow"),
        ("local function f() task.spawn(f) end f()", "stack overflow"),
        ("local function f() task.defer(f) end f()", "80 deep"),
    ],
)
def test_a_runaway_is_an_error_and_the_game_goes_on(source, message):
    with ak.World() as world:
        game = Game(world, memory=32)
        with pytest.raises(ScriptError, match=f"^execute:1: .*{message}"):
            game.execute(source)
        assert game.execute("return #table.create(1e6, 0)") == 1e6


def test_a_game_that_ran_out_of_memory_does_not_burden_the_next():
    for _ in range(2):
        with ak.World() as world:
            game = Game(world, memory=32)
            assert game.execute("for _ = 1, 1e4 do end return 1") == 1
            with pytest.raises(ScriptError, match="memory"):
                game.execute("while true do table.insert(_G, table.create(1000)) end")


ALARM = signal.SIGINT if WINDOWS else signal.SIGVTALRM


def interrupt_soon():
    if WINDOWS:  # where Ctrl-C, too, arrives on a thread of its own
        threading.Timer(0.1, signal.raise_signal, [ALARM]).start()
    else:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)


@pytest.mark.parametrize("body", [SPIN, "print()"])
def test_pcall_does_not_swallow_ctrl_c(game, body):
    earlier = signal.signal(ALARM, signal.default_int_handler)
    game.execute("return")
    gc.disable()  # Python drops an interrupt that lands in Hypothesis's collector callback
    try:
        for _ in range(5):
            with pytest.raises(KeyboardInterrupt):  # noqa: PT012
                interrupt_soon()
                game.execute(f"while true do pcall(function() {body} end) end")
    finally:
        gc.enable()
        signal.signal(ALARM, earlier)
    assert game.execute("return 1") == 1


def test_pcall_does_not_swallow_a_fault_in_python(game):
    with pytest.raises(ZeroDivisionError):
        game.execute("pcall(...) _G.went_on = true", lambda: 1 / 0)
    assert game.execute("return _G.went_on") is None


def test_a_call_at_the_end_of_pythons_stack_is_an_error(game):
    def descend():
        try:
            return descend()
        except (RecursionError, ScriptError):
            return game.execute("for _ = 1, 2000 do end return 1")

    assert descend() == 1


def test_nothing_reaches_outside(game):
    assert not any(game.execute("return io, package, dofile, loadfile, os.execute, os.getenv"))
    for source in ("require('./conftest')", "loadstring('')", "getfenv(print)", "require(1)"):
        with pytest.raises(ScriptError):
            game.execute(source)


def test_a_game_leaves_nothing_to_the_next():
    for _ in range(2):
        with ak.World() as world:
            game = Game(world)
            assert game.execute("return _G.x, string.x, ('').x, Vector3.x") == (None,) * 4
            game.execute("""
                for _, t in { _G, string, getmetatable(""), getmetatable("").__index } do
                    pcall(rawset, t, "x", 1)
                end
            """)


@pytest.mark.parametrize("closed", [True, False])
def test_a_dropped_game_is_freed(closed):
    world = ak.World()
    Game(world).execute("_G.kept = { ... } task.wait(9)", world.spawn("Hero"), world.step)
    if closed:
        world.close()
    watched = weakref.ref(world)
    del world
    gc.collect()
    assert watched() is None


def test_a_restore_closes_the_game(game):
    game.world.restore(game.world.snapshot())
    with pytest.raises(ak.DestroyedError, match=r"world\.restore"):
        game.run(1)


def test_another_process_gives_the_same_and_prints_nothing_more(capfd):
    program = """
import animkit as ak
from animkit.luau import Game
for _ in range(2):
    with ak.World() as world:
        game = Game(world, seed=7)
        game.execute('''while task.wait(math.random()) do
            Instance.new("Part", workspace).Name = tick()
        end''')
        game.run(3)
        print(world.state_hash())
"""
    exec(program, {})
    here = capfd.readouterr().out
    there = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (there.stdout, there.stderr) == (here, "")
    assert len(set(here.split())) == 1

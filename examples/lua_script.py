"""Runs a game's Lua script on its animator, and listens to what it asks of the engine."""

from pathlib import Path

import animkit as ak
from animkit.renzora import LuaScript, Player, load_animator

folder = Path(__file__).with_name("guard")
world = ak.World()
guard = world.spawn("Guard", ak.builtin().skeleton)
player = Player(load_animator(folder / "guard.ron"), ak.Kit(world), guard)
script = LuaScript.load(player, folder / "guard.lua", stand_ins=["play_sound"])

script.set_inputs(input_x=1)
world.run(2.25)
for call in script.calls:
    print(f"{call.time:.2f} s: {call.name}{call.arguments}")
print(f"playing {player.current_clip}, {player.time:.2f} s into its lap")

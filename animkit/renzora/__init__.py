"""Renzora's animator component and Lua scripts, as calls on a kit."""

from animkit.renzora.component import AnimationLayer, AnimatorComponent, ClipSlot
from animkit.renzora.player import Player
from animkit.renzora.reader import load_animator
from animkit.renzora.sandbox import ScriptError
from animkit.renzora.script import EngineCall, LuaScript

__all__ = [
    "AnimationLayer",
    "AnimatorComponent",
    "ClipSlot",
    "EngineCall",
    "LuaScript",
    "Player",
    "ScriptError",
    "load_animator",
]

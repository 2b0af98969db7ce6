"""Renzora's animator component and Lua scripts, as calls on a kit."""

from animkit.renzora.component import AnimationLayer, AnimatorComponent, ClipSlot
from animkit.renzora.entity import Entity
from animkit.renzora.player import Player
from animkit.renzora.reader import load_animator
from animkit.renzora.sandbox import ScriptError
from animkit.renzora.scene import Scene, load_scene
from animkit.renzora.script import EngineCall, LuaScript

__all__ = [
    "AnimationLayer",
    "AnimatorComponent",
    "ClipSlot",
    "EngineCall",
    "Entity",
    "LuaScript",
    "Player",
    "Scene",
    "ScriptError",
    "load_animator",
    "load_scene",
]

"""A deterministic character-animation runtime, and the harness around it."""

from animkit._native import decode as _decode
from animkit._native import lib as _lib
from animkit.binding import Binding, bind_animation
from animkit.bundle import Bundle
from animkit.bus import Connection
from animkit.check.finding import Finding
from animkit.clip import Clip, Keys, Marker, Priority
from animkit.config import AnimConfig
from animkit.crowd import Crowd
from animkit.easing import ease
from animkit.editor import ClipEditor
from animkit.errors import (
    AnimKitError,
    ArgumentError,
    DestroyedError,
    FormatError,
    LimitError,
    MissingFileError,
    OutOfMemoryError,
    StateError,
    UnknownNameError,
)
from animkit.explain import Share
from animkit.formats.graphs import load_graph
from animkit.formats.loader import load
from animkit.formats.roblox import read_keyframe_sequences
from animkit.formats.saver import save
from animkit.graph import Graph
from animkit.graph_track import GraphTrack
from animkit.ik import IkControl, IkHandle, ModifierHandle, ModifierNode
from animkit.invariants import InvariantError, Invariants, leftovers
from animkit.joint import Joint
from animkit.kit import Kit, Preload
from animkit.layer import LayerConfig
from animkit.mannequin import builtin
from animkit.modifiers.base import Modifier
from animkit.modifiers.bone_rotation import BoneRotation
from animkit.modifiers.foot_planter import FootPlanter
from animkit.modifiers.ground import HeightField
from animkit.modifiers.legs import Leg
from animkit.modifiers.path import FollowPath
from animkit.modifiers.spider_legs import SpiderLeg, SpiderLegs
from animkit.modifiers.tail import Tail
from animkit.nodes import Animation, Animator, Model, Node, Part
from animkit.rig import QueuedCall, Rig
from animkit.sampling import sample, simd
from animkit.scenario import ExpectationError, ScenarioError, run
from animkit.scheduler import Job
from animkit.sequences.asset import AnimationAsset, MarkerAsset
from animkit.sequences.packing import extract_markers, load_keyframe_sequence
from animkit.sequences.source import Keyframe, KeyframeMarker, KeyframeSequence, Pose
from animkit.skeleton import Skeleton
from animkit.solvers import ChainSolution, IkSolution, solve_chain, solve_ik, to_model
from animkit.spline import Spline
from animkit.sprites.sheet import Quad, SpriteSheet
from animkit.sprites.sprite import Sprite
from animkit.trace import Difference, Event, Trace
from animkit.track import PlayedClip, Track
from animkit.tween import Tween
from animkit.world import Snapshot, World

__version__ = _decode(_lib.ak_version())

__all__ = [
    "AnimConfig",
    "AnimKitError",
    "Animation",
    "AnimationAsset",
    "Animator",
    "ArgumentError",
    "Binding",
    "BoneRotation",
    "Bundle",
    "ChainSolution",
    "Clip",
    "ClipEditor",
    "Connection",
    "Crowd",
    "DestroyedError",
    "Difference",
    "Event",
    "ExpectationError",
    "Finding",
    "FollowPath",
    "FootPlanter",
    "FormatError",
    "Graph",
    "GraphTrack",
    "HeightField",
    "IkControl",
    "IkHandle",
    "IkSolution",
    "InvariantError",
    "Invariants",
    "Job",
    "Joint",
    "Keyframe",
    "KeyframeMarker",
    "KeyframeSequence",
    "Keys",
    "Kit",
    "LayerConfig",
    "Leg",
    "LimitError",
    "Marker",
    "MarkerAsset",
    "MissingFileError",
    "Model",
    "Modifier",
    "ModifierHandle",
    "ModifierNode",
    "Node",
    "OutOfMemoryError",
    "Part",
    "PlayedClip",
    "Pose",
    "Preload",
    "Priority",
    "Quad",
    "QueuedCall",
    "Rig",
    "ScenarioError",
    "Share",
    "Skeleton",
    "Snapshot",
    "SpiderLeg",
    "SpiderLegs",
    "Spline",
    "Sprite",
    "SpriteSheet",
    "StateError",
    "Tail",
    "Trace",
    "Track",
    "Tween",
    "UnknownNameError",
    "World",
    "bind_animation",
    "builtin",
    "ease",
    "extract_markers",
    "leftovers",
    "load",
    "load_graph",
    "load_keyframe_sequence",
    "read_keyframe_sequences",
    "run",
    "sample",
    "save",
    "simd",
    "solve_chain",
    "solve_ik",
    "to_model",
]

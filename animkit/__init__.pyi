# The public names. `__init__.py` reads this list, and imports each on first use.

from ._base.easing import ease
from ._base.errors import (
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
from .assets.anatomy import Anatomy, anatomy
from .assets.attachment import Attachment
from .assets.bank.config import AnimConfig
from .assets.bank.layer import LayerConfig
from .assets.bundle import Bundle
from .assets.clip import Clip, Keys, Marker, Priority
from .assets.compression import compress
from .assets.gait import FootContact, Gait, mark_footsteps, measure_gait
from .assets.graph import Graph
from .assets.mannequin import builtin
from .assets.mirroring import mirror
from .assets.modifiers.base import Modifier
from .assets.modifiers.bone_rotation import BoneRotation
from .assets.modifiers.foot_planter import FootPlanter
from .assets.modifiers.ground import HeightField
from .assets.modifiers.legs import Leg
from .assets.modifiers.path import FollowPath
from .assets.modifiers.spider_legs import SpiderLeg, SpiderLegs
from .assets.modifiers.tail import Tail
from .assets.retargeting import retarget
from .assets.sampling import sample, simd
from .assets.sequences.asset import AnimationAsset, MarkerAsset
from .assets.sequences.packing import extract_markers, load_keyframe_sequence
from .assets.sequences.source import Keyframe, KeyframeMarker, KeyframeSequence, Pose
from .assets.skeleton import Skeleton
from .assets.skin import Skin
from .assets.solvers import ChainSolution, IkSolution, solve_chain, solve_ik, to_model
from .assets.spline import Spline
from .assets.sprites.sheet import Quad, SpriteSheet
from .check.finding import Finding
from .editor import ClipEditor
from .formats.graphs import load_graph
from .formats.loader import load
from .formats.roblox import read_keyframe_sequences
from .formats.saver import save
from .invariants import InvariantError, Invariants, leftovers
from .runtime.binding import Binding, bind_animation
from .runtime.bus import Connection
from .runtime.crowd import Crowd
from .runtime.explain import Share
from .runtime.gait_space import gait_space
from .runtime.graph_track import GraphTrack
from .runtime.ik import IkControl, IkHandle, ModifierHandle, ModifierNode
from .runtime.joint import Joint
from .runtime.kit import Kit, Preload
from .runtime.nodes import Animation, Animator, Model, Node, Part
from .runtime.pose_hook import HookPose, PoseHook
from .runtime.rig import QueuedCall, Rig
from .runtime.scheduler import Job
from .runtime.snapshot import Snapshot
from .runtime.sprite import Sprite
from .runtime.track import InertialOffset, PlayedClip, Track
from .runtime.tween import Tween
from .runtime.world import World
from .scenario import ExpectationError, ScenarioError, run
from .trace import Difference, Event, Trace

__version__: str

__all__ = [
    "Anatomy",
    "AnimConfig",
    "AnimKitError",
    "Animation",
    "AnimationAsset",
    "Animator",
    "ArgumentError",
    "Attachment",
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
    "FootContact",
    "FootPlanter",
    "FormatError",
    "Gait",
    "Graph",
    "GraphTrack",
    "HeightField",
    "HookPose",
    "IkControl",
    "IkHandle",
    "IkSolution",
    "InertialOffset",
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
    "PoseHook",
    "Preload",
    "Priority",
    "Quad",
    "QueuedCall",
    "Rig",
    "ScenarioError",
    "Share",
    "Skeleton",
    "Skin",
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
    "anatomy",
    "bind_animation",
    "builtin",
    "compress",
    "ease",
    "extract_markers",
    "gait_space",
    "leftovers",
    "load",
    "load_graph",
    "load_keyframe_sequence",
    "mark_footsteps",
    "measure_gait",
    "mirror",
    "read_keyframe_sequences",
    "retarget",
    "run",
    "sample",
    "save",
    "simd",
    "solve_chain",
    "solve_ik",
    "to_model",
]

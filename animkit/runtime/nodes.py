"""The instance tree."""

import numbers
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import decode, encode, ffi, flag, known, lib
from animkit.assets.skeleton import Skeleton
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.runtime.bus import Connection, Handler
from animkit.runtime.explain import Share, explain
from animkit.runtime.joint import Joint
from animkit.runtime.journal import journaled
from animkit.runtime.sprite import Sprite
from animkit.runtime.tween import Tween
from animkit.runtime.values import CValue, from_c, read_value
from animkit.runtime.view import View

if TYPE_CHECKING:
    from animkit.runtime.track import Track
    from animkit.runtime.world import World

T = TypeVar("T")

_CLASSES = {decode(name): code for code in range(256) if (name := lib.ak_class_name(code))}
_CLASS_NAMES = {code: name for name, code in _CLASSES.items()}
_INFO_SIZE = ffi.sizeof("ak_node_info")
_NODE_TYPES: dict[int, type["Node"]] = {}


def class_code(class_name: str) -> int:
    return _CLASSES[known("class", class_name, _CLASSES)]


class Property(Generic[T]):
    """An attribute that reads and writes the node's property of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, node: None, owner: type) -> Self: ...
    @overload
    def __get__(self, node: "Node", owner: type) -> T: ...
    def __get__(self, node: "Node | None", owner: type) -> Any:
        return self if node is None else node.get(self._name)

    def __set__(self, node: "Node", value: object) -> None:
        node.set(self._name, value)


class _Holder(Property[Joint | None]):
    def __set__(self, node: "Node", value: object) -> None:
        if not isinstance(value, Joint | None):
            raise ArgumentError(f"held_by takes model.joint(name) or None, got {value!r:.100}")
        super().__set__(node, value)


class Node(View):
    """Something in a world's tree. Make one with ``world.create`` or ``world.spawn``."""

    __slots__ = ("_class_name", "_last_name", "_last_user_data")

    _is_alive = lib.ak_node_is_alive
    _class_name: str
    _last_name: str  # so that a destroyed node can still say what it was
    _last_user_data: int

    position = Property[tuple[float, float, float]]()
    """In the world, in its units; (0, 0, 0) by default."""
    rotation = Property[tuple[float, float, float, float]]()
    """In the world, as an XYZW quaternion."""
    scale = Property[tuple[float, float, float]]()
    """Along its own axes; (1, 1, 1) by default. A negative one mirrors."""

    def __init_subclass__(cls, *, code: int) -> None:
        _NODE_TYPES[code] = cls

    @classmethod
    def _create(cls, world: "World", bits: int) -> Self:
        if not world._gate.is_alive(lib.ak_node_is_alive, (bits,)):
            return cast(Self, _new_node(world, bits, lib.AK_CLASS_NONE, ""))
        info = world._gate.read(lib.ak_node_read, "ak_node_info", (bits,))
        return cast(Self, _new_node(world, bits, info.node_class, decode(info.name)))

    @staticmethod
    def _of_destroyed(world: "World", event: Any) -> "Node":
        node = world._views.get(event.node.bits)
        if not isinstance(node, Node):
            node = _new_node(world, event.node.bits, event.node_class, decode(event.name))
            world._views[node._bits] = node
        # A restore may have changed these.
        node._last_name = decode(event.name)
        node._last_user_data = lib.ak_world_event_user_data(world._gate.world or ffi.NULL)
        return node

    def _info(self) -> Any:
        return self._gate.read(lib.ak_node_read, "ak_node_info", self._id)

    @property
    def name(self) -> str:
        """Once it is destroyed, the last that it had."""
        with self._gate.lock:
            if (world := self._gate.world) and lib.ak_node_is_alive(world, self._id):
                info = ffi.new("ak_node_info *")
                lib.ak_node_read(world, self._id, info, _INFO_SIZE)
                self._last_name = decode(info.name)
        return self._last_name

    @name.setter
    @journaled()
    def name(self, name: str) -> None:
        self._world._tree_edits += 1
        self._gate.call(lib.ak_node_set_name, self._id, encode(name, "name"))
        self._last_name = name

    @property
    def user_data(self) -> int:
        """An integer of your own, from 0 to 2**64 - 1. It is 0 at first, and in a clone.

        Snapshots keep it, and the state hash leaves it out. A destroyed node gives its last.
        """
        with self._gate.lock:
            if self.alive:
                world = self._gate.open_world()
                self._last_user_data = lib.ak_node_user_data(world, self._id)
        return self._last_user_data

    @user_data.setter
    def user_data(self, value: int) -> None:
        given: object = value
        if (
            isinstance(given, bool)
            or not isinstance(given, numbers.Integral)
            or not 0 <= int(given) < 2**64
        ):
            raise ArgumentError(
                f"user_data must be a whole number from 0 to 2**64 - 1, got {value!r:.100}"
            )
        self._gate.call(lib.ak_node_set_user_data, self._id, int(value))
        self._last_user_data = int(value)

    @property
    def class_name(self) -> str:
        """Roblox's name for its class, such as "Model" or "IKControl"."""
        return self._class_name

    @property
    def parent(self) -> "Node | None":
        """None outside the tree, and once destroyed."""
        return self._world._node(self._info().parent) if self.alive else None

    @parent.setter
    @journaled()
    def parent(self, parent: "Node | None") -> None:
        parent_id = self._world._node_id(parent, "parent")
        with self._gate:
            self._world._dispatcher.mentioned += [self] if parent is None else [self, parent]
            self._world._tree_edits += 1
            self._gate.call(lib.ak_node_set_parent, self._id, parent_id)

    @property
    def in_workspace(self) -> bool:
        """Whether the Workspace is among its ancestors."""
        return self.alive and bool(self._info().in_workspace)

    @property
    def children(self) -> list["Node"]:
        """In the order they were added."""
        found = self._gate.listing(lib.ak_node_children, "ak_node_id", self._id)
        return [Node._of(self._world, child.bits) for child in found]

    # "| Any" spares callers a check for None where they know that the node is there.
    @overload
    def find(self, name: Literal["Animator"], recursive: bool = False) -> "Animator | Any": ...
    @overload
    def find(self, name: str, recursive: bool = False) -> "Node | Any": ...
    def find(self, name: str, recursive: bool = False) -> "Node | None":
        """The first child with that name, or else with ``recursive`` the first such descendant.

        None if there is none.
        """
        arguments = encode(name, "name"), flag(recursive, "recursive")
        with self._gate as world:
            return self._world._node(lib.ak_node_find(world, self._id, *arguments))

    def get(self, property: str) -> Any:
        """A bool, float, tuple of floats, string, node or joint, with tweens and tracks applied."""
        return read_value(self, lib.ak_node_get, property, "property")

    @journaled()
    def set(self, property: str, value: object) -> None:
        """Sets a property's base value, adding it if the node has none. None removes one."""
        name = encode(property, "property")
        given = CValue(self._world, value, property)
        self._gate.call(lib.ak_node_set, self._id, name, given.pointer)

    @journaled()
    def tween(
        self, property: str, target: object, duration: float = 1, easing: str = "ease_in_out"
    ) -> Tween:
        """Moves a number or a vector to ``target``, in place of any tween of that property.

        A target for "rotation" is a quaternion or Euler angles in degrees.
        """
        return Tween._start(self, property, target, duration, easing)

    @journaled()
    def clone(self) -> Self:
        """A copy of it and its descendants, with no parent and nothing playing."""
        made = ffi.new("ak_node_id *")
        self._gate.call(lib.ak_node_clone, self._id, made)
        return self._of(self._world, made.bits)

    @journaled()
    def destroy(self) -> None:
        """Destroys it, its descendants and their rigs. Doing it twice is harmless."""
        if self.alive:
            self._last_name, self._last_user_data = self.name, self.user_data
            self._world._retention.note_destroy()
            self._world._tree_edits += 1
            self._gate.call(lib.ak_node_destroy, self._id)

    def on_destroying(self, f: Handler) -> Connection:
        """Calls ``f()`` once it is destroyed."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_DESTROYING, f)

    def on_ancestry_changed(self, f: Handler) -> Connection:
        """Calls ``f(moved, new_parent)`` when it or one of its ancestors changes parent."""
        return self._world._dispatcher.connect(self, lib.AK_EVENT_ANCESTRY_CHANGED, f)

    def __repr__(self) -> str:
        return f"<{'' if self.alive else 'destroyed '}{self._class_name} {self.name!r}>"


class Model(Node, code=lib.AK_CLASS_MODEL):
    """A character: a node that may have a skeleton, and that rigs attach to."""

    __slots__ = ()

    pose_rate = Property[float]()
    """Poses a second in ``world.poses(out=...)`` while its Animator prefers LOD; 0 for no limit."""
    held_by = _Holder()
    """A joint or attachment whose world position and rotation it has. None by default."""
    apply_root_motion = Property[bool]()
    """Whether root motion moves it, as by default. With False the travel is only reported."""

    @property
    def root_motion_shift(self) -> tuple[float, float, float]:
        """How far root motion took it in the last step, or would have, in world space."""
        shift: tuple[float, float, float] = self.get("root_motion_shift")
        return shift

    @property
    def root_motion_turn(self) -> float:
        """The same step's turn, in radians about the model's own Y."""
        return float(self.get("root_motion_turn"))

    @property
    def skeleton(self) -> Skeleton | None:
        """The one that it was spawned with, or None."""
        return self._world._held.get(self._info().skeleton)

    @property
    def sheet(self) -> SpriteSheet | None:
        """The sprite sheet that it was spawned with, or None."""
        return self._world._held.get(self._info().sheet)

    @property
    def sprite(self) -> Sprite:
        """What it shows of its sheet."""
        if self.sheet is None:
            raise StateError(f"{self.name} has no sprite sheet; give one to world.spawn")
        return Sprite(self)

    def joint(self, name: str) -> Joint:
        """One of its joints or attachments, to read in world space, aim at or hold something by."""
        self._skeleton_for("joints").joint_of(name)  # raises for an unknown one
        return Joint(self, name)

    def _joint_value(self, joint: str, property: str) -> Any:
        names, value = (encode(joint, "name"), encode(property, "property")), ffi.new("ak_value *")
        with self._gate:
            self._gate.query(lib.ak_joint_get, self._id, *names, value)
            return from_c(self._world, value)

    def pose(self, space: Literal["model", "local"] = "model") -> NDArray[np.float32]:
        """Its joints' matrices in model space, as ``(joints, 4, 4)``.

        In "local" space it is ``(joints, 10)``: translation, rotation and scale from the parent.
        """
        skeleton = self._skeleton_for("pose")
        if space == "model":
            return self._world._poser.pose(self._id, skeleton)
        row: NDArray[np.float32] = self._world.poses(skeleton, models=[self], space=space)[0]
        return row

    def explain(self, joint: str) -> list[Share]:
        """What makes up a joint's pose now, in the order that it acts."""
        return explain(self, self._skeleton_for("pose").index(joint))

    def _skeleton_for(self, what: str) -> Skeleton:
        skeleton = self.skeleton
        if skeleton is None:
            raise StateError(f"{self.name} has no skeleton, so it has no {what}")
        return skeleton


class Part(Node, code=lib.AK_CLASS_PART):
    """A thing in the world, such as an IK target. Only its position and rotation do anything."""

    __slots__ = ()

    size = Property[tuple[float, float, float]]()
    transparency = Property[float]()
    anchored = Property[bool]()
    can_collide = Property[bool]()
    can_query = Property[bool]()
    held_by = _Holder()
    """A joint or attachment whose world position and rotation it has. None by default."""


class Animator(Node, code=lib.AK_CLASS_ANIMATOR):
    """Plays tracks on the model that its controller is in."""

    __slots__ = ()

    prefer_lod_enabled = Property[bool]()
    """Whether the model's ``pose_rate`` applies; True by default."""

    @journaled()
    def load_animation(self, id: str, *, pending: bool = False) -> "Track":
        """A new track for an asset id, outside any kit. It lives until it is destroyed.

        A ``pending`` track has length 0 and moves nothing until its ``finish_loading``.
        """
        load = lib.ak_track_begin_loading if flag(pending, "pending") else lib.ak_track_load
        made = ffi.new("ak_track_id *")
        self._gate.call(load, self._id, encode(id, "id"), made)
        return self._world._track(made.bits)

    @property
    def tracks(self) -> list["Track"]:
        """The tracks that are loaded on it, a kit's included, oldest first."""
        with self._gate:
            ids = self._gate.listing(lib.ak_animator_tracks, "ak_track_id", self._id)
            return [self._world._track(id.bits) for id in ids]

    @property
    def active_tracks(self) -> list["Track"]:
        """Those of ``tracks`` that play, hold their last pose or fade out."""
        with self._gate:
            return [track for track in self.tracks if track.is_active]


class Animation(Node, code=lib.AK_CLASS_ANIMATION):
    """Names an asset, as Roblox's Animation does."""

    __slots__ = ()

    animation_id = Property[str]()
    """Its key in ``world.assets``."""


def _new_node(world: "World", bits: int, code: int, name: str) -> Node:
    node = object.__new__(_NODE_TYPES.get(code, Node))
    node._bind(world, bits)
    node._class_name = _CLASS_NAMES.get(code, "Node")
    node._last_name = name
    node._last_user_data = lib.ak_node_user_data(world._gate.world or ffi.NULL, node._id)
    return node

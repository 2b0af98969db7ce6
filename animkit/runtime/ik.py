"""Handles of IK controls and modifiers, and the nodes behind them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import decode, encode, ffi, flicks, lib, new_def, number, seconds
from animkit.assets.modifiers.base import Modifier
from animkit.assets.modifiers.foot_planter import FootPlanter
from animkit.assets.solvers import IkType, ik_type
from animkit.runtime.joint import Joint
from animkit.runtime.journal import journaled
from animkit.runtime.look_warning import warn_of_wrong_axis
from animkit.runtime.nodes import Model, Node, Property
from animkit.runtime.pose_hook import PoseHook, hook_callback
from animkit.runtime.values import CValue
from animkit.runtime.view import View

if TYPE_CHECKING:
    from animkit.runtime.rig import Rig
    from animkit.runtime.world import World

Target = Node | Joint | Sequence[float]

DEFAULT_FADE_IN = seconds(lib.AK_DEFAULT_HANDLE_FADE_IN)


class ModifierNode(Node, code=lib.AK_CLASS_MODIFIER):
    """A modifier at work on a model."""

    __slots__ = ()

    weight = Property[float]()
    """How much of its effect shows, from 0 to 1."""
    enabled = Property[bool]()
    """While False, it leaves the pose alone."""


class IkControl(Node, code=lib.AK_CLASS_IK_CONTROL):
    """Moves a chain of joints while it is under a controller that has an Animator."""

    __slots__ = ()

    weight = Property[float]()
    """How much of the solution shows, clamped to 0..1."""
    enabled = Property[bool]()
    """While False, it leaves the pose alone."""
    type = Property[IkType | Literal["Position"]]()
    """What the effector matches. A "Reach" reads back as "Position"."""
    target = Property[Target | None]()
    """A node, a joint or a point in world space. With None, the default, nothing moves."""
    pole = Property[Target | None]()
    """What the elbow or knee bends toward, given as ``target`` is. None by default."""
    end_effector = Property[str | None]()
    """The name of the joint that meets the target."""
    chain_root = Property[str | None]()
    """The name of the highest joint that turns. With None, the default, it is inferred."""
    offset = Property[tuple[float, ...]]()
    """Moves the goal in the target's space: 3 numbers, or 7 with a quaternion. Zero by default."""
    end_effector_offset = Property[tuple[float, ...]]()
    """The point that meets the goal, in the effector's space and given as ``offset`` is."""
    smooth_time = Property[float]()
    """Seconds by which the goal trails a moving target; 0.05 by default."""
    smooth_space = Property[Literal["world", "model"]]()
    """Where the goal trails: "world" by default, or "model", so that a goal which travels with the
    model does not."""
    forward = Property[tuple[float, ...]]()
    """The effector's own axis that a "LookAt" aims; -Z by default."""
    up = Property[tuple[float, ...]]()
    """The effector's own axis that points up, which a "LookAt" keeps level by; +Y by default."""
    max_angle = Property[float | None]()
    """Radians that a "LookAt" may turn from the animated direction. The default, pi, is no
    limit, and None sets it."""
    after_ik = Property[bool]()
    """Whether a target or pole that is the model's own joint is read after the controls that are
    solved earlier. False by default: it is read before IK."""
    priority = Property[float]()
    """Higher ones are solved later, so they win; 0 by default."""
    error = Property[float]()
    """How far the finished pose is from the target: a distance in the world, or radians for
    "LookAt" and "Rotation". NaN without a target or a valid chain. Read-only."""
    singular = Property[bool]()
    """Whether the solver had to choose a direction that the goal left open. Read-only."""


class Handle(View):
    """A fadeable weight on a node. Once that is gone, the handle ignores every call."""

    __slots__ = ("_model", "_name", "_node")

    _is_alive = lib.ak_handle_is_alive
    _model: Model
    _name: str
    _node: Node

    @classmethod
    def _create(cls, world: "World", bits: int) -> Any:
        info = world._gate.read(lib.ak_handle_read, "ak_handle_info", (bits,))
        node = Node._of(world, info.node.bits)
        handle = object.__new__(IkHandle if isinstance(node, IkControl) else ModifierHandle)
        handle._bind(world, bits)
        handle._name, handle._node = decode(info.name), node
        handle._model = Model._of(world, info.model.bits)
        return handle

    @classmethod
    def _declare(cls, rig: "Rig", function: Any, definition: Any) -> Self:
        views = []

        def declare(world: Any) -> Any:
            made = ffi.new("ak_handle_id *")
            status = function(world, rig._id, definition, made)
            if not status:  # now, because a handler may release it before the call returns
                views.append(cls._of(rig._world, made.bits))
            return status

        rig._gate.call(declare)
        rig._world._handle_names.add(views[0].name)
        return views[0]

    def _info(self) -> Any:
        return self._gate.read(lib.ak_handle_read, "ak_handle_info", self._id)

    @property
    def name(self) -> str:
        """As given to ``rig.ik`` or ``rig.modify``."""
        return self._name

    @property
    def model(self) -> Model:
        """The model that it acts on."""
        return self._model

    @property
    def weight_target(self) -> float:
        """Where its fade ends, or without one its weight: 0 to 1, and 0 once it is released."""
        return float(self._info().weight_target) if self.alive else 0.0

    @property
    def is_fading(self) -> bool:
        """Whether a fade of its weight is under way."""
        return self.alive and bool(self._info().is_fading)

    @property
    def is_releasing(self) -> bool:
        """Whether it will be destroyed when its fade ends."""
        return self.alive and bool(self._info().is_releasing)

    @journaled()
    def set_weight(self, weight: float, fade: float | None = None) -> None:
        """Fades to a weight from 0 to 1 in ``fade`` seconds; by default it snaps.

        The node is enabled for a weight above 0, and disabled on reaching 0. Each call starts a
        new fade, so one on every frame never arrives. During a release, the handle is destroyed
        when the new fade ends.
        """
        self._gate.call(lib.ak_handle_set_weight, self._id, number(weight, "weight"), _fade(fade))

    @journaled()
    def release(self, fade: float | None = None) -> None:
        """Fades to 0 in ``fade`` seconds, then destroys its node and any helper part.

        By default it does so at once.
        """
        if not self._gate.closed:
            self._gate.call(lib.ak_handle_release, self._id, _fade(fade))

    def __repr__(self) -> str:
        state = f", weight {self._node.get('weight'):g}" if self.alive else ", released"
        return f"<{type(self).__name__} {self._name!r}{state}>"


class IkHandle(Handle):
    """What ``rig.ik`` returns."""

    __slots__ = ()

    _node: IkControl

    @property
    def control(self) -> IkControl:
        """The node that holds its settings."""
        return self._node

    @property
    def helper(self) -> Node | None:
        """The Part that stands at a target of three numbers; None for any other target."""
        return self._world._node(self._info().helper) if self.alive else None

    @journaled()
    def set_target(self, target: Target | None) -> None:
        """Aims at a node, a joint or a point in world space; None clears the target.

        A point moves the helper part, and anything else destroys that part.
        """
        given = CValue(self._world, target, "target")
        self._gate.call(lib.ak_handle_set_target, self._id, given.pointer)


class ModifierHandle(Handle):
    """What ``rig.modify`` returns."""

    __slots__ = ()

    _node: ModifierNode

    @property
    def node(self) -> ModifierNode:
        """The node that holds its weight."""
        return self._node


def _fade(fade: float | None) -> int:
    return 0 if fade is None else flicks(fade, "fade")


def _new_declaration(kind: str, weight: float | None, fade_in: float | None) -> Any:
    definition = new_def(kind)
    if weight is not None:
        definition.weight = number(weight, "weight")
    if fade_in is not None:
        definition.fade_in = flicks(fade_in, "fade_in")
    return definition


def _joint_text(rig: "Rig", joint: str | Joint | None, what: str) -> Any:
    if isinstance(joint, Joint) and joint.model != rig.model:
        raise ArgumentError(f"{what} must be a joint of {rig.model.name}, got {joint!r}")
    name = joint.name if isinstance(joint, Joint) else joint
    return ffi.NULL if name is None else ffi.new("char[]", encode(name, what))


def declare_ik(
    rig: "Rig",
    name: str,
    type: IkType,
    target: Target | None,
    chain_root: str | Joint | None,
    end_effector: str | Joint | None,
    weight: float | None,
    fade_in: float | None,
    properties: Mapping[str, object] | None,
) -> IkHandle:
    if not isinstance(properties, Mapping | None):
        raise ArgumentError(f"properties must be a dict, got {properties!r:.100}")
    raw = [
        (ffi.new("char[]", encode(key, "a property's name")), CValue(rig._world, value, key))
        for key, value in (properties or {}).items()
    ]
    given_target = CValue(rig._world, target, "target")

    definition = _new_declaration("ak_ik_def", weight, fade_in)
    definition.name = _name = ffi.new("char[]", encode(name, "name"))
    definition.type = ik_type(type)
    definition.target = given_target.pointer
    definition.chain_root = _root = _joint_text(rig, chain_root, "chain_root")
    definition.end_effector = _effector = _joint_text(rig, end_effector, "end_effector")
    definition.properties = _raw = ffi.new("ak_property[]", [(k, v.pointer[0]) for k, v in raw])
    definition.property_count = len(raw)
    handle = IkHandle._declare(rig, lib.ak_rig_ik, definition)
    if definition.type == lib.AK_IK_LOOK_AT:
        warn_of_wrong_axis(handle, properties or {})
    return handle


def declare_modifier(
    rig: "Rig",
    name: str,
    modifier: Modifier,
    weight: float | None,
    fade_in: float | None,
    mask: Iterable[str] | None,
) -> ModifierHandle:
    if not isinstance(modifier, Modifier):
        raise ArgumentError(f"modifier must be a Tail or its like, got {modifier!r:.100}")
    if isinstance(mask, str) or not isinstance(mask, Iterable | None):
        raise ArgumentError(f"mask must be a list of joint names, got {mask!r:.100}")
    skeleton = rig.model.skeleton
    if skeleton is None:
        raise StateError(f"{rig.model.name} has no skeleton to modify")

    definition = _new_declaration("ak_modify_def", weight, fade_in)
    definition.name = _name = ffi.new("char[]", encode(name, "name"))
    callbacks = []

    def callback(c_type: str, function: Callable[..., Any], on_failure: object) -> Any:
        if isinstance(modifier, PoseHook):
            callbacks.append(hook_callback(rig._world, skeleton, function))
        else:
            callbacks.append(rig._gate.callback(c_type, function, on_failure))
        return callbacks[-1]

    definition.modifier = created = modifier._create(skeleton, callback)
    if mask is not None:
        joints = [ffi.new("char[]", encode(joint, "a joint's name")) for joint in mask]
        definition.mask = _mask = ffi.new("char *[]", [*joints, ffi.NULL])
        definition.mask_count = len(joints)
    modify = rig._world._holding(lib.ak_rig_modify, {created: callbacks} if callbacks else {})
    handle = ModifierHandle._declare(rig, modify, definition)
    if isinstance(modifier, FootPlanter) and handle.alive:
        with rig._gate as world:
            rig._world._grounds.keep(handle._bits, modifier.ground, lib.ak_world_newest_id(world))
    return handle

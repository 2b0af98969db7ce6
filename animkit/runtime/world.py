"""The world: a clock, an instance tree, and all that plays in it."""

import numbers
import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from animkit._base.errors import ArgumentError
from animkit._base.lifetimes import WeakValues, owned
from animkit._base.native import (
    check,
    decode,
    encode,
    ffi,
    flag,
    flicks,
    known,
    lib,
    new_def,
    number,
)
from animkit._base.native import seconds as to_seconds
from animkit.assets.skeleton import Skeleton
from animkit.assets.skin import Skin
from animkit.assets.sprites.sheet import SpriteSheet
from animkit.runtime.asset_table import Assets
from animkit.runtime.bus import Bus
from animkit.runtime.dispatch import Dispatcher
from animkit.runtime.gate import Gate
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.journal import journaled
from animkit.runtime.nodes import Model, Node, Part, class_code
from animkit.runtime.observers import Observers, tell_all
from animkit.runtime.poser import Poser
from animkit.runtime.retention import Retained, Retention
from animkit.runtime.scheduler import Scheduler
from animkit.runtime.snapshot import Snapshot, restore, take
from animkit.runtime.track import Track
from animkit.runtime.view import InWorld, View

if TYPE_CHECKING:
    from animkit.runtime.injected_loader import InjectedLoader
    from animkit.runtime.kit import Kit
    from animkit.trace import Trace

_ROLES = {"server": lib.AK_ROLE_SERVER, "client": lib.AK_ROLE_CLIENT}
_COUNTED = ("nodes", "tracks", "rigs", "fades", "queued", "connections")
_world_step = lib.ak_world_step


class World(InWorld):
    """A simulated game. Nothing happens in it except in calls, and time passes only in ``step``.

    Handlers run when the outermost call is about to return, and that call raises what they raise.
    A call from a second thread waits its turn. ``threads`` is the most that poses may use.
    """

    _role: str
    _observers: Observers
    _retention: Retention
    _dispatcher: Dispatcher
    _gate: Gate
    _poser: Poser
    _bus: Bus
    _assets: Assets
    _tree_edits: int

    def __init__(self, role: Literal["server", "client"] = "server", threads: int = 1) -> None:
        known("role", role, _ROLES)
        if isinstance(threads, bool) or not isinstance(threads, numbers.Integral) or threads < 1:
            raise ArgumentError(f"threads must be a whole number from 1 up, got {threads!r:.100}")
        definition = new_def("ak_world_def")
        definition.role = _ROLES[role]
        definition.threads = min(int(threads), lib.AK_MAX_THREADS)
        definition.collects_late = True
        made, error = ffi.new("ak_world **"), ffi.new("ak_error *")
        check(lib.ak_world_create(definition, made, error), error)

        self._role = role
        self._gate = gate = Gate(owned(made[0], lib.ak_world_discard))
        self._observers = Observers()
        self._views: WeakValues[int, View] = WeakValues()
        self._retention = Retention(gate)
        is_kit = partial(_is_alive, gate, lib.ak_kit_is_alive)
        self._kits: Retained[int, Kit] = self._retention.table(is_kit)
        self._loaders: Retained[int, InjectedLoader] = self._retention.table(is_kit)
        # By C pointer: skeletons, sheets and graphs, and the callbacks of modifiers.
        self._held: Retained[Any, Any] = self._retention.table(
            partial(gate.is_alive, lib.ak_world_uses_asset)
        )
        # By handle, the ground of each foot planter, for a trace to draw.
        self._grounds: Retained[int, Any] = self._retention.table(
            partial(_is_alive, gate, lib.ak_handle_is_alive)
        )
        # What to call when a view is gone for good.
        self._farewells: Retained[tuple[View, object], Callable[[], None]] = self._retention.table(
            lambda key: key[0].alive, on_drop=operator.call
        )
        # So that a trace can tell a typo from a track that never played.
        self._animation_names: set[str] = set()
        self._handle_names: set[str] = set()
        self._rigged_names: set[str] = set()
        self._tree_edits = 0  # counts the calls that may change the tree, for a game to follow
        self._last_step: tuple[float | None, int] = None, 0  # most games repeat their `dt`
        self._dispatcher = Dispatcher(self)
        gate.deliver_events = self._dispatcher.drain
        self._poser = Poser(self)
        self._bus = Bus(gate)
        self._assets = Assets(self)

    def close(self) -> None:
        """Destroys all that is in it. Doing it twice is harmless."""
        self._gate.close()
        tell_all(self._observers.on_close)
        if not self._gate.in_call:
            self._retention.drop_all()

    def _holding(self, function: Any, assets: dict[Any, Any]) -> Callable[..., Any]:
        """A C function that gives the world assets, with the Python objects that go with them."""

        def give(world: Any, *arguments: object) -> Any:
            for pointer, value in assets.items():
                self._held.keep(pointer, value, born=lib.ak_world_newest_id(world))
            return function(world, *arguments)

        return give

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<closed World>" if self._gate.closed else f"<World, {self.role} at {self.time:g} s>"

    @property
    def _world(self) -> Self:
        return self

    @property
    def role(self) -> str:
        """Either "server", which makes a missing Animator, or "client", which waits for one."""
        return self._role

    @property
    def assets(self) -> Assets:
        """The clips and graphs that animation ids resolve to."""
        return self._assets

    @property
    def bus(self) -> Bus:
        """Where kits and tweens publish their events, and you may publish your own."""
        return self._bus

    @property
    def scheduler(self) -> Scheduler:
        """The jobs that run on its clock."""
        return Scheduler(self)

    @property
    def simd(self) -> str:
        """The instruction set that its poses run on. ANIMKIT_SIMD chooses one for new worlds."""
        with self._gate as world:
            return decode(lib.ak_world_simd(world))

    # Time

    @property
    def time(self) -> float:
        """Seconds since it was made, on its own clock."""
        with self._gate as world:
            return to_seconds(lib.ak_world_time(world))

    def step(self, dt: float) -> None:
        """Advances everything by ``dt`` seconds, from 0 to 86,400, then runs handlers.

        Clips, fades, tweens and root motion are the same however time is split into steps. Graph
        transitions (unless exact), IK that smooths a moving target, tails, foot planters, spider
        legs, models that aim at what each other holds, and handlers depend on the step size.
        """
        given, amount = self._last_step
        if type(dt) is not float or dt != given:
            amount = flicks(dt, "dt")
            self._last_step = dt if type(dt) is float else None, amount
        if self._observers.follow_steps:
            self._step(amount)
        else:
            self._gate.call(_world_step, amount)

    def run(self, seconds: float, rate: float = 60) -> None:
        """Takes ``rate`` steps a second, and a shorter last one if that is what is left."""
        total = flicks(seconds, "seconds")
        if total < 0:
            raise ArgumentError(f"seconds must not be negative, got {seconds}")
        if not 0 < number(rate, "rate") <= lib.AK_SECOND:
            raise ArgumentError(f"rate must be above 0 and at most {lib.AK_SECOND}, got {rate}")
        period = lib.AK_SECOND / Fraction(float(rate))
        done = steps = 0
        while done < total:
            steps += 1
            until = min(round(steps * period), total)
            self._step(until - done)
            done = until

    def _step(self, flicks: int) -> None:
        gate, observers = self._gate, self._observers
        if gate.collection_due:
            gate.collect()
        with gate.lock:
            if flicks > 0:
                for hook in observers.before_step:
                    hook(flicks)
            if observers.follow_step_calls:
                self._announce_step(flicks)
            else:
                self._step_now(flicks)

    def _step_now(self, flicks: int) -> None:
        if self._observers.after_step:
            self._advance(_world_step, None, flicks)
        else:
            self._gate.call(_world_step, flicks)

    _announce_step = journaled("step")(_step_now)

    def _advance(self, function: Any, kit: View | None, dt: int) -> None:
        """Steps the world or one kit's fades, then has traces sample, even if a handler raised.

        The caller holds the lock.
        """
        gate, observers, has_advanced = self._gate, self._observers, False

        def advance(world: Any) -> Any:
            nonlocal has_advanced
            status = function(world, dt) if kit is None else function(world, kit._id, dt)
            has_advanced = not status
            if has_advanced and kit is not None:
                tell_all(observers.on_fades_stepped, kit._bits, dt)
            return status

        try:
            gate.call(advance)
        finally:
            if has_advanced and gate.world is not None:
                tell_all(observers.after_step)
                gate.raise_hook_fault()

    # The tree

    @property
    def workspace(self) -> Node:
        """The node under which models play. A rig elsewhere queues its calls."""
        with self._gate as world:
            return Node._of(self, lib.ak_world_workspace(world).bits)

    @property
    def storage(self) -> Node:
        """Inside the game and outside the Workspace."""
        with self._gate as world:
            return Node._of(self, lib.ak_world_storage(world).bits)

    @journaled()
    def spawn(
        self,
        name: str,
        skeleton: Skeleton | None = None,
        *,
        sheet: SpriteSheet | None = None,
        controller: Literal["Humanoid", "AnimationController"] | None = "Humanoid",
        animator: bool = True,
        in_workspace: bool = True,
        player: bool = False,
    ) -> Model:
        """A model with a controller and an Animator. Outside the Workspace it has no parent.

        A ``sheet`` makes it a sprite. A ``player``'s rig is released when it leaves the game.
        """
        if not isinstance(skeleton, Skeleton | None):
            raise ArgumentError(f"skeleton must be a Skeleton or None, got {skeleton!r:.100}")
        if not isinstance(sheet, SpriteSheet | None):
            raise ArgumentError(f"sheet must be a SpriteSheet or None, got {sheet!r:.100}")
        definition = new_def("ak_model_def")
        definition.name = _name = ffi.new("char[]", encode(name, "name"))
        definition.skeleton = ffi.NULL if skeleton is None else skeleton._c
        definition.sheet = ffi.NULL if sheet is None else sheet._c
        definition.controller = lib.AK_CLASS_NONE if controller is None else class_code(controller)
        definition.animator = flag(animator, "animator")
        definition.in_workspace = flag(in_workspace, "in_workspace")
        definition.player = flag(player, "player")
        made = ffi.new("ak_node_id *")
        assets = {asset._c: asset for asset in (skeleton, sheet) if asset is not None}
        self._tree_edits += 1
        self._gate.call(self._holding(lib.ak_world_spawn, assets), definition, made)
        return Model._of(self, made.bits)

    @overload
    def create(
        self, class_name: Literal["Part"], name: str | None = None, parent: Node | None = None
    ) -> Part: ...
    @overload
    def create(
        self, class_name: str, name: str | None = None, parent: Node | None = None
    ) -> Node: ...
    @journaled()
    def create(self, class_name: str, name: str | None = None, parent: Node | None = None) -> Node:
        """A node of any class. Its name defaults to the class's."""
        arguments = (
            class_code(class_name),
            ffi.NULL if name is None else encode(name, "name"),
            self._node_id(parent, "parent"),
        )
        made = ffi.new("ak_node_id *")
        self._tree_edits += 1
        self._gate.call(lib.ak_node_create, *arguments, made)
        return Node._of(self, made.bits)

    def _node(self, id: Any) -> Node | None:
        return Node._of(self, id.bits) if id.bits else None

    def _node_id(self, node: object, what: str) -> tuple[int]:
        return (0,) if node is None else Node._id_in(self, node, what)

    def _model(self, bits: int) -> Model:
        return Model._of(self, bits)

    def _track(self, bits: int) -> Track:
        if (view := self._views.get(bits)) is not None:
            return view  # type: ignore[return-value]  # `cast` would be a call
        with self._gate as world:
            is_graph = lib.ak_track_state_weights(world, (bits,), ffi.NULL, 0) > 0
            return (GraphTrack if is_graph else Track)._of(self, bits)

    # Looking inside

    def poses(
        self,
        skeleton: Skeleton,
        *,
        models: Iterable[Model] | None = None,
        out: NDArray[np.float32] | None = None,
        skinning: bool | Skin | ArrayLike = False,
        space: Literal["model", "local"] = "model",
    ) -> NDArray[np.float32]:
        """``(models, joints, 4, 4)`` in model space, by default for all that have the skeleton.

        Passing an earlier result as ``out`` is faster, and lets a model's ``pose_rate`` apply.
        ``skinning`` multiplies each matrix by its joint's inverse bind matrix. True takes
        those of the skeleton's skins, and the rest pose for joints in none. A skin gives its
        palette: its own joints, in its order. Or give the matrices, as ``(joints, 4, 4)``.

        In "local" ``space`` the result is ``(models, joints, 10)``, as ``sample`` gives:
        translation, rotation and scale, relative to the parent.
        """
        return self._poser.poses(skeleton, models, out, skinning, space)

    @property
    def kits(self) -> list["Kit"]:
        """The live kits, oldest first."""
        return [kit for kit in tuple(self._kits.values()) if kit.alive]

    def live_counts(self) -> dict[str, int]:
        """How many of each thing exist. ``connections`` are the kits' own."""
        counts = self._counts()
        return {name: getattr(counts, name) for name in _COUNTED}

    def _counts(self) -> Any:
        return self._gate.read(lib.ak_world_counts, "ak_counts")

    def record(self, *, poses: bool = True) -> "Trace":
        """Samples now and after every step, and notes calls and events, until ``trace.stop()``."""
        from animkit.trace import Trace

        return Trace(self, poses=flag(poses, "poses"))

    # Rollback

    @journaled()
    def snapshot(self, out: Snapshot | None = None) -> Snapshot:
        """A copy of all state, kits included. ``out`` is an earlier one, to overwrite."""
        return take(self, out)

    @journaled()
    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a snapshot. What was made since is gone, and subscriptions stay."""
        self._tree_edits += 1
        restore(self, snapshot)

    def state_hash(self) -> int:
        """Equal for worlds that were given the same calls, in any process."""
        with self._gate as world:
            return int(lib.ak_world_hash(world))


def _is_alive(gate: Gate, function: Any, bits: int) -> bool:
    return gate.is_alive(function, (bits,))

"""Rigs: a bank played by name on one model."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from animkit._base.native import decode, encode, ffi, flag, flicks, lib, new_def, number
from animkit.assets.blending import Blending, blending_code
from animkit.assets.modifiers.base import Modifier
from animkit.assets.solvers import IkType
from animkit.runtime.ik import (
    DEFAULT_FADE_IN,
    Handle,
    IkHandle,
    ModifierHandle,
    Target,
    declare_ik,
    declare_modifier,
)
from animkit.runtime.joint import Joint
from animkit.runtime.journal import journaled
from animkit.runtime.nodes import Animator, Model
from animkit.runtime.track import DEFAULT_FADE, Track
from animkit.runtime.values import CValue
from animkit.runtime.view import View

if TYPE_CHECKING:
    from animkit.runtime.world import World

_TRACK_ID, _play = ffi.typeof("ak_track_id *"), lib.ak_rig_play


class QueuedCall(NamedTuple):
    """A call that waits for the Workspace or an Animator."""

    call: Literal["play", "set_parameter"]
    """The rig's method."""
    name: str
    """The animation."""
    key: str | None = None
    """The parameter, for ``set_parameter``."""


class Rig(View):
    """What ``kit.attach_rig`` returns. It goes away with its model.

    With ``load_track``, the tracks that it returns are that function's objects.
    """

    __slots__ = ("_kit_bits", "_model")

    _is_alive = lib.ak_rig_is_alive
    _kit_bits: int
    _model: Model

    @classmethod
    def _create(cls, world: "World", bits: int) -> Self:
        rig = super()._create(world, bits)
        info = world._gate.read(lib.ak_rig_read, "ak_rig_info", rig._id)
        rig._kit_bits = info.kit.bits
        rig._model = Model._of(world, info.model.bits)
        return rig

    @journaled()
    def play(
        self,
        name: str,
        *,
        fade: float | None = None,
        speed: float | None = None,
        weight: float | None = None,
        blend: Blending | None = None,
    ) -> Track | None:
        """Loads the track if needed and plays it, crossfading from the rest of its group.

        ``fade``, in seconds, and ``speed`` default to the config's, and ``weight`` to 1. The
        animation that already holds its group is only adjusted. Returns None while it is queued.

        ``blend`` defaults to the config's too. With "inertial" it plays alone at once, and its
        offset from the pose shown dies away over ``fade``, so even a restart does not pop.
        """
        options = ffi.NULL
        if not (fade is None and speed is None and weight is None and blend is None):
            options = _play_options(fade, speed, weight, blend)
        played = ffi.new(_TRACK_ID)
        self._gate.call(_play, self._id, encode(name, "name"), options, played)
        return self._track(played.bits)

    @journaled()
    def stop(self, name: str, fade: float | None = DEFAULT_FADE) -> None:
        """Fades out over ``fade`` seconds (0.1), frees its group and drops its queued play."""
        self._gate.call(lib.ak_rig_stop, self._id, encode(name, "name"), _stop_fade(fade))

    @journaled()
    def stop_all(self, fade: float | None = DEFAULT_FADE) -> None:
        """As ``stop`` for every animation, over ``fade`` seconds (0.1)."""
        self._gate.call(lib.ak_rig_stop_all, self._id, _stop_fade(fade))

    @journaled()
    def set_speed(self, name: str, speed: float) -> None:
        """A multiple of the clip's rate, until the next play. An unloaded track is left alone."""
        self._gate.call(
            lib.ak_rig_set_speed, self._id, encode(name, "name"), number(speed, "speed")
        )

    @journaled()
    def set_parameter(self, name: str, key: str, value: object) -> None:
        """Sets a parameter of the track, loading it or queueing as ``play`` does."""
        names = encode(name, "name"), encode(key, "key")
        given = CValue(self._world, value, key)
        self._gate.call(lib.ak_rig_set_parameter, self._id, *names, given.pointer)

    @journaled()
    def set_layer_weight(self, name: str, weight: float, fade: float = 0) -> None:
        """Fades a layer over ``fade`` seconds, or by default at once.

        The weight is clamped to 0..1. A fade that already heads there goes on.
        """
        arguments = encode(name, "name"), number(weight, "weight"), flicks(fade, "fade")
        self._gate.call(lib.ak_rig_set_layer_weight, self._id, *arguments)

    def layer_weight(self, name: str) -> float:
        """The layer's present weight on this rig, from 0 to 1."""
        weight = ffi.new("double *")
        self._gate.call(lib.ak_rig_layer_weight, self._id, encode(name, "name"), weight)
        return float(weight[0])

    @journaled()
    def set_lod(self, prefer_lod: bool) -> None:
        """False keeps the model at full rate, whatever its ``pose_rate``."""
        self._gate.call(lib.ak_rig_set_lod, self._id, flag(prefer_lod, "prefer_lod"))

    @journaled()
    def ik(
        self,
        name: str,
        *,
        type: IkType = "LookAt",
        target: Target | None = None,
        chain_root: str | Joint | None = None,
        end_effector: str | Joint | None = None,
        weight: float | None = 1,
        fade_in: float | None = DEFAULT_FADE_IN,
        properties: Mapping[str, object] | None = None,
    ) -> IkHandle:
        """Makes an IKControl and fades it in, releasing at once any handle of that name.

        ``target`` is a node, a joint or a point in the world. It reaches ``weight`` (1) over
        ``fade_in`` seconds (0.25). ``properties`` are set on the control after the other options.
        """
        return declare_ik(
            self, name, type, target, chain_root, end_effector, weight, fade_in, properties
        )

    @journaled()
    def modify(
        self,
        name: str,
        modifier: Modifier,
        *,
        weight: float | None = 1,
        fade_in: float | None = DEFAULT_FADE_IN,
        mask: Iterable[str] | None = None,
    ) -> ModifierHandle:
        """As ``ik``, for procedural motion. ``mask`` lists the only joints that it may move."""
        return declare_modifier(self, name, modifier, weight, fade_in, mask)

    @journaled()
    def destroy(self) -> None:
        """Destroys its tracks and handles at once. Doing it twice is harmless."""
        if self.alive:
            self._world._retention.note_destroy()
            self._gate.call(lib.ak_rig_destroy, self._id)

    @property
    def model(self) -> Model:
        """What it animates. It can be read after the rig is destroyed."""
        return self._model

    @property
    def awaits_animator(self) -> bool:
        """Whether a client's wait for the Animator, which is a scheduled job, is still on."""
        return bool(self._gate.read(lib.ak_rig_read, "ak_rig_info", self._id).awaits_animator)

    @property
    def animator(self) -> Animator | None:
        """What its tracks load on; None while it has none, and once it is destroyed."""
        if not self.alive:
            return None
        bits = self._gate.read(lib.ak_rig_read, "ak_rig_info", self._id).animator.bits
        return Animator._of(self._world, bits) if bits else None

    def track(self, name: str) -> Track | None:
        """The loaded track of that name, or None. It never loads."""
        return self._track(self._gate.ask(lib.ak_rig_track, self._id, encode(name, "name")).bits)

    @property
    def tracks(self) -> dict[str, Track]:
        """The loaded tracks by name, in the order they were loaded."""
        with self._gate:
            names = [decode(n) for n in self._gate.listing(lib.ak_rig_loaded, "char *", self._id)]
            return {name: track for name in names if (track := self.track(name)) is not None}

    @property
    def queued(self) -> list[QueuedCall]:
        """The waiting calls, in the order they will run."""
        with self._gate:
            return [
                QueuedCall("set_parameter", decode(call.name), decode(call.key))
                if call.key
                else QueuedCall("play", decode(call.name))
                for call in self._gate.listing(lib.ak_rig_queued, "ak_queued_call", self._id)
            ]

    @property
    def ik_handles(self) -> dict[str, IkHandle]:
        """The IK handles by name, those that are fading out after a release included."""
        return {h.name: h for h in self._handles() if isinstance(h, IkHandle)}

    @property
    def modifier_handles(self) -> dict[str, ModifierHandle]:
        """As ``ik_handles``, for modifiers."""
        return {h.name: h for h in self._handles() if isinstance(h, ModifierHandle)}

    def _handles(self) -> list[Handle]:
        with self._gate:
            listed = self._gate.listing(lib.ak_rig_handles, "ak_handle_id", self._id)
            return [Handle._of(self._world, handle.bits) for handle in listed]

    def group_holder(self, group: str) -> str | None:
        """The name that is playing in a group, or None."""

        def read(world: Any) -> str | None:
            holder = lib.ak_rig_group_holder(world, self._id, encode(group, "group"))
            return decode(holder) if holder else None

        name: str | None = self._gate.ask(read)
        return name

    def _track(self, bits: int) -> Track | None:
        if not bits or self._gate.world is None:
            return None
        loader = self._world._loaders.get(self._kit_bits)
        return self._world._track(bits) if loader is None else loader._tracks.get(bits)

    def __repr__(self) -> str:
        return f"<{'' if self.alive else 'destroyed '}Rig of {self._model.name!r}>"


def _play_options(fade: object, speed: object, weight: object, blend: Blending | None) -> Any:
    options = new_def("ak_play_options")
    if fade is not None:
        options.has_fade, options.fade = True, flicks(fade, "fade")
    if speed is not None:
        options.has_speed, options.speed = True, number(speed, "speed")
    if weight is not None:
        options.weight = number(weight, "weight")
    if blend is not None:
        options.has_blend, options.blend = True, blending_code(blend)
    return options


def _stop_fade(fade: float | None) -> int:
    return flicks(DEFAULT_FADE if fade is None else fade, "fade")

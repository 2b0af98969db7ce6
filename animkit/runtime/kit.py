"""Kits: a bank of named animations, shared by rigs."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from animkit._base.errors import ArgumentError, place
from animkit._base.native import create, decode, encode, ffi, flag, flicks, lib, new_def
from animkit.assets.bank.config import AnimConfig, AnimKeywords, make_config, read_def, write_def
from animkit.assets.bank.layer import LayerConfig, LayerMode, LayerSpace, read_layer, write_layer
from animkit.assets.bank.option_kinds import Memory
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.native_bundle import bundle_def
from animkit.assets.skeleton import Skeleton
from animkit.runtime.gate import finish
from animkit.runtime.injected_loader import InjectedLoader, LoadTrack
from animkit.runtime.journal import journaled
from animkit.runtime.nodes import Animation, Model
from animkit.runtime.rig import Rig
from animkit.runtime.scheduler import Job
from animkit.runtime.view import View

if TYPE_CHECKING:
    from animkit.check.finding import Finding
    from animkit.runtime.world import World

Config = AnimConfig | Mapping[str, Any]


class Preload(NamedTuple):
    """What ``kit.preload`` found."""

    loaded: int
    """How many ids were dealt with, failures included."""
    total: int
    """How many different ids the bank has."""
    failed: list[str]
    """The ids that resolve to nothing."""
    done: bool = True
    """Always True, since a preload ends within the call."""


class Kit(View):
    """A bank and the rigs that play it.

    ``load_track(rig, name, config)`` replaces the world's tracks with objects of your own. With
    ``skip_loop``, IK fades move only when you call ``_step``. With ``smooth_fades``, their
    weights follow the clock instead of its 30 Hz ticks. Both are off by default.
    """

    __slots__ = ("_role", "_skip_loop", "_smooth_fades")

    _is_alive = lib.ak_kit_is_alive

    def __init__(
        self,
        world: "World",
        *,
        load_track: LoadTrack | None = None,
        skip_loop: bool = False,
        smooth_fades: bool = False,
    ) -> None:
        if not hasattr(world, "_loaders"):
            raise ArgumentError(f"world must be a World, got {world!r:.100}")
        definition = new_def("ak_kit_def")
        definition.skip_loop = flag(skip_loop, "skip_loop")
        definition.smooth_fades = flag(smooth_fades, "smooth_fades")
        loader = None if load_track is None else InjectedLoader(world, load_track)
        if loader is not None:
            definition.loader = loader._table
        made = ffi.new("ak_kit_id *")

        def make(c_world: Any) -> Any:
            status = lib.ak_kit_create(c_world, definition, made)
            if not status:
                self._bind(world, made.bits)
                world._views[made.bits] = self
                if loader is not None:
                    world._loaders.keep(made.bits, loader, born=made.bits)
                world._kits.keep(made.bits, self, born=made.bits)
            return status

        self._skip_loop, self._smooth_fades = skip_loop, smooth_fades
        self._role = world.role  # a script's kit takes the script's side instead
        world._gate.call(make)

    def register(
        self, name: str, config: Config | None = None, **fields: Unpack[AnimKeywords]
    ) -> None:
        """Adds an animation, or replaces it for rigs that have not loaded it yet.

        The keywords are the fields of ``AnimConfig``, and take the place of those in ``config``.
        """
        self._register([(name, config, fields)])

    def register_bank(self, bank: Mapping[str, Config]) -> None:
        """Registers every entry of ``{name: config}``, or none if one is wrong."""
        if not isinstance(bank, Mapping):
            raise ArgumentError(f"a bank must be a dict of name to config, got {bank!r:.100}")
        self._register([(name, config, {}) for name, config in bank.items()])

    @journaled("register")
    def _register(self, entries: list[tuple[str, Config | None, Mapping[str, Any]]]) -> None:
        definitions = ffi.new("ak_anim_def[]", len(entries))
        memory = Memory()
        ids = []
        for index, (name, given, fields) in enumerate(entries):
            with place(f'animation "{name!s:.100}"'):
                config = make_config(given, fields)
                write_def(definitions + index, name, config, memory)
            ids.append(config.id)
        assets = self._world.assets
        found = assets._find_in_files(ids)
        self._gate.call(lib.ak_kit_register, self._id, definitions, len(entries))
        assets.update(found)
        self._world._animation_names.update(name for name, _, _ in entries)

    @journaled()
    def register_layer(
        self,
        name: str,
        *,
        mode: LayerMode = "override",
        mask: str | Iterable[str] | None = None,
        weight: float = 1.0,
        reference: Clip | None = None,
        space: LayerSpace = "local",
    ) -> None:
        """Adds a layer above the others, for animations whose config names it.

        ``mask`` lists the joints that it acts on; a lone name means that joint and all below it.
        A layer that adds measures from the first frame of ``reference``, or else of its own clips.
        With ``space="model"``, its joints face as in its clips whatever the joints above them do.
        By default it overrides every joint, and starts at a ``weight`` of 1 on each rig.
        """
        memory: list[Any] = []
        definition = write_layer(
            name, memory, mode=mode, mask=mask, weight=weight, reference=reference, space=space
        )
        self._gate.call(lib.ak_kit_register_layer, self._id, definition)

    @journaled()
    def register_bundle(self, bundle: Bundle) -> None:
        """Registers a baked bank with its layers, clips and graphs, or nothing if that fails.

        The clips and graphs go into ``world.assets`` under their names. A name that another
        animation has as the id of something else gets a prefix, so that both play what they should.
        If the bundle has ``smooth_fades``, so has the kit from then on.
        """
        if not isinstance(bundle, Bundle):
            raise ArgumentError(f"bundle must be a Bundle, as ak.load gives, got {bundle!r:.100}")
        bundle, world, memory = bundle.replace(), self._world, Memory()
        native = create(lib.ak_bundle_create, bundle_def(bundle, memory), lib.ak_bundle_release)

        def register(c_world: Any) -> Any:
            status = lib.ak_kit_register_bundle(c_world, self._id, native)
            if not status:  # before any handler runs
                world.assets._follow(c_world, bundle.motions.values())
                world._animation_names.update(bundle.bank)
                self._smooth_fades |= bundle.smooth_fades
            return status

        graphs = {graph._c: graph for graph in bundle.graphs.values()}
        with self._gate:
            finish(lambda: self._gate.call(world._holding(register, graphs)))

    @property
    def layers(self) -> dict[str, LayerConfig]:
        """A copy of the registered layers by name, from the lowest up."""
        with self._gate:
            definitions = self._gate.listing(lib.ak_kit_layers, "ak_layer_def *", self._id)
            return {decode(d.name): read_layer(d) for d in definitions}

    @property
    def bank(self) -> dict[str, AnimConfig]:
        """A copy of what is registered, in order."""
        with self._gate:
            definitions = self._gate.listing(lib.ak_kit_bank, "ak_anim_def *", self._id)
            return {decode(d.name): read_def(d) for d in definitions}

    def config(self, name: str) -> AnimConfig | None:
        """One entry of ``bank``, without the cost of copying the rest; None if there is none."""
        with self._gate as world:
            definition = lib.ak_kit_find(world, self._id, encode(name, "name"))
            return read_def(definition) if definition else None

    @property
    def rigs(self) -> list[Rig]:
        """The live rigs, in the order they were attached."""
        with self._gate:
            listed = self._gate.listing(lib.ak_kit_rigs, "ak_rig_id", self._id)
            return [Rig._of(self._world, rig.bits) for rig in listed]

    def animation(self, name: str) -> Animation | None:
        """The Animation node that all rigs share for a name; None if you destroyed it."""
        found = ffi.new("ak_node_id *")
        self._gate.call(lib.ak_kit_animation, self._id, encode(name, "name"), found)
        return Animation._of(self._world, found.bits) if found.bits else None

    def asset_ids(self) -> list[str]:
        """The registered ids in order, each once."""
        with self._gate:
            return [decode(i) for i in self._gate.listing(lib.ak_kit_asset_ids, "char *", self._id)]

    def preload(self) -> Preload:
        """Resolves every id, publishing Preload.Started, Preload.Progress and Preload.Done."""
        assets = self._world.assets
        ids = self.asset_ids()
        assets.update(assets._find_in_files(ids, skip_damaged=True))
        failed = [asset_id for asset_id in ids if asset_id not in assets]
        self._gate.call(lib.ak_kit_preload, self._id, ffi.NULL)
        return Preload(len(ids), len(ids), failed)

    def check(self, skeleton: Skeleton | None = None) -> list["Finding"]:
        """The likely mistakes in its bank, graphs and layers, on that skeleton or its rigs'."""
        from animkit.check.bank import check_kit

        return check_kit(self, skeleton)

    @journaled()
    def attach_rig(self, model: Model) -> Rig:
        """The model's rig, made if it has none. A client's may wait 5 s for its Animator."""
        made = ffi.new("ak_rig_id *")
        model_id = Model._id_in(self._world, model, "model")
        role = lib.AK_ROLE_SERVER if self._role == "server" else lib.AK_ROLE_CLIENT
        self._gate.call(lib.ak_kit_attach_rig_as, self._id, model_id, role, made)
        self._world._rigged_names.add(model.name)
        return Rig._of(self._world, made.bits)

    @property
    def loop_handle(self) -> Job | None:
        """The job that steps its IK fades, or None while it has none."""
        if not self.alive:
            return None
        with self._gate as world:
            bits = lib.ak_kit_loop(world, self._id).bits
            return Job._of(self._world, bits) if bits else None

    @journaled()
    def _step(self, dt: float) -> None:
        """Advances its IK fades by ``dt`` seconds, and nothing else."""
        amount = flicks(dt, "dt")
        with self._gate:
            self._world._advance(lib.ak_kit_step_fades, self, amount)

    @journaled()
    def destroy(self) -> None:
        """Destroys its rigs, with their handles, and its Animation nodes. It may be repeated."""
        if self.alive:
            self._world._retention.note_destroy()
            self._gate.call(lib.ak_kit_destroy, self._id)

    def __repr__(self) -> str:
        return f"<Kit of {len(self.bank)} animations>" if self.alive else "<destroyed Kit>"

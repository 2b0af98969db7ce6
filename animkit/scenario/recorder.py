"""Follows a world, and writes what was done to it as a scenario."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

from animkit._base.errors import AnimKitError, DestroyedError, StateError
from animkit._base.native import lib
from animkit.assets.asset_number import asset_number
from animkit.assets.bank.config import AnimConfig
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip, Priority
from animkit.assets.graph import Graph
from animkit.formats.files import StrPath, write_file
from animkit.invariants import Invariants
from animkit.runtime import journal
from animkit.runtime.asset_table import Assets
from animkit.runtime.bus import notify
from animkit.runtime.ik import Handle
from animkit.runtime.joint import Joint
from animkit.runtime.kit import Kit
from animkit.runtime.nodes import Node
from animkit.runtime.observers import Observer
from animkit.runtime.rig import Rig
from animkit.runtime.snapshot import Snapshot
from animkit.runtime.track import Track
from animkit.runtime.tween import Tween
from animkit.runtime.world import World
from animkit.scenario.calls import CALLS, call_name
from animkit.scenario.controls import NOTHING
from animkit.scenario.fields import PLACEMENT
from animkit.scenario.model import Table
from animkit.scenario.nested_calls import EventCounter
from animkit.scenario.parser import parse_scenario
from animkit.scenario.recorded_names import Cast, UnwritableError, plain
from animkit.scenario.recording import Entry, Layer, Recording
from animkit.scenario.source import ScenarioError
from animkit.scenario.stage import SPAWN_OPTIONS, controller_of
from animkit.scenario.toml_text import short_seconds
from animkit.scenario.validation import load_and_validate


class Recorder:
    """Notes every call that changes a world, whoever makes it. Attach it before the first model.

    Recording never disturbs the run. If a scenario cannot say what was done, ``text`` and ``save``
    raise a StateError that names the call.
    """

    def __init__(self, world: World) -> None:
        if world.time or world.workspace.children or world.storage.children:
            raise StateError("a Recorder needs a new world, before its first model and step")
        self._world = world
        self._cast = Cast(world)
        self._recording = Recording(assets=dict(world.assets))
        self._now = 0
        self._kit_is_late = False
        self._open: dict[journal.Call, tuple[Entry, str]] = {}  # with why it is unwritable
        self._snapshots: dict[Snapshot, str] = {}
        self._unwritable: list[str] = []
        self._resolved: set[int | str] = set()  # the assets that tracks outside the kit have taken
        self._events = EventCounter(world)
        for kit in world.kits:
            self._register(kit.bank)
            self._recording.layers |= {name: Layer(layer) for name, layer in kit.layers.items()}
            if any(
                d.reference for d in kit._gate.listing(lib.ak_kit_layers, "ak_layer_def *", kit._id)
            ):
                self._unwritable.append("a layer's reference is from before the recording")
        self._kits: dict[int, Kit] = {}  # destroyed ones too
        self._has_loader = False
        self._had_smooth_fades = False  # before the bundle that is being registered
        self._observer = Observer(before_call=self.before_call, after_call=self.after_call)
        world._observers.add(self._observer)

    def stop(self) -> None:
        """Ends the recording, which can still be written. Doing it twice is harmless."""
        self._world._observers.remove(self._observer)
        self._world._observers.remove(self._events.observer)

    def lines(self) -> list[str]:
        """The calls and steps since the bank and the first models were set up, much as Python."""
        return [str(entry) for entry in self._recording.entries]

    def text(
        self,
        folder: StrPath = ".",
        *,
        invariants: Invariants | Table | None = None,
        note: str = "",
        failure: BaseException | None = None,
    ) -> str:
        """The scenario, for a file in ``folder``, with ``note`` as its first comment.

        A call that raised is expected to raise again, unless its error is the ``failure``.
        """
        self._recording.options = self._options()
        text = self._recording.text(Path(folder), invariants, note, failure)
        try:
            load_and_validate(parse_scenario(text, folder=folder))
        except ScenarioError as error:
            raise _cannot_write(error.mistakes[0].partition(": ")[2]) from None
        return text

    def save(
        self,
        path: StrPath,
        *,
        invariants: Invariants | Table | None = None,
        note: str = "",
        failure: BaseException | None = None,
    ) -> Path:
        """Writes ``text`` to a file, whole or not at all."""
        folder = Path(path).parent
        text = self.text(folder, invariants=invariants, note=note, failure=failure)
        write_file(path, text.encode())
        return Path(path)

    def _options(self) -> Table:
        world = self._world
        self._note_kits()
        if len(self._kits) > 1:
            raise _cannot_write("it has several kits, and a scenario has one")
        if self._has_loader:
            raise _cannot_write("its tracks come from load_track")
        if self._kits and self._kit_is_late:
            raise _cannot_write("its kit was made after the first step or snapshot")
        if taken := self._cast.track_labels & self._recording.bank.keys():
            raise _cannot_write(f'"{min(taken)}" was registered after a raw track took that name')
        if self._unwritable:
            raise _cannot_write(self._unwritable[0])
        options: Table = {} if world.role == "server" else {"role": world.role}
        if any(kit._skip_loop for kit in self._kits.values()):
            options["skip_loop"] = True
        if any(kit._smooth_fades for kit in self._kits.values()):
            options["smooth_fades"] = True
        return options

    # Following the world

    def _note_kits(self) -> None:
        self._kits |= self._world._kits
        self._has_loader |= bool(self._world._loaders)

    def before_call(self, call: journal.Call) -> None:
        """The world calls this; you need not."""
        self._note_kits()
        if call.method == "register_bundle":
            self._had_smooth_fades = call.subject._smooth_fades
        if isinstance(call.subject, Assets) or call.method.startswith("register"):
            return
        entry, problem = Entry(self._now, f"{_kind(call.subject)}.{call.method}"), ""
        if call.in_handler and self._open:
            entry.after_event = self._events.count
        else:
            self._events.count = 0
        try:
            self._describe(call, entry)
        except (AnimKitError, TypeError, KeyError, OverflowError) as error:  # or bad arguments
            problem = str(error)
        self._open[call] = entry, problem
        self._recording.entries.append(entry)

    def after_call(self, call: journal.Call) -> None:
        """The world calls this; you need not."""
        if isinstance(call.error, KeyboardInterrupt):
            self._open.pop(call, None)
            self._unwritable.append(f"Ctrl-C came during a call of {call.method}")
            return
        if call not in self._open:
            if call.error is None:
                self._follow_bank(call)
            return
        entry, problem = self._open.pop(call)
        if _was_refused(call):
            entry.error = call.error
            if entry.call == "world.step" and entry.after_event is None and not problem:
                self._now -= self._recording.steps.pop()
            # Other errors are about arguments, which a scenario's reader refuses.
            if problem or call.subject is self._world or not _is_about_state(call.error):
                entry.left_out = str(call.error)
        elif problem and call.method == "destroy" and entry.subject.get("gone"):
            entry.subject, entry.left_out = {}, "it was destroyed already"
        elif problem:
            self._unwritable.append(f"{entry}: {problem}")
        else:
            self._follow_result(call, entry)

    def _describe(self, call: journal.Call, entry: Entry) -> None:
        subject, cast = call.subject, self._cast
        if isinstance(subject, World):
            self._kit_is_late |= call.method in ("step", "snapshot") and not self._kits
            describe: Callable[..., None] = getattr(self, f"_describe_{call.method}")
            describe(entry, **call.arguments)
            return
        kind, method, given = _kind(subject), call.method, dict(call.arguments)
        entry.subject = {} if subject.alive else {"gone": True}
        if isinstance(subject, Node):
            kind, entry.subject = cast.node(subject)
        elif isinstance(subject, Kit):
            entry.subject = cast.model(given.pop("model")) if "model" in given else {}
        else:
            entry.subject = getattr(cast, kind)(subject)

        if method == "time_position":
            given = {method: given["position"]}
        elif method == "priority":
            given = {method: Priority.parse(given[method])}
        elif (
            method == "set" and given["property"] == "held_by" and isinstance(given["value"], Joint)
        ):
            method, given = "hold", {"by": given["value"]}
        elif method == "set" and kind != "control" and given["value"] is None:
            method, given = "unset", {"property": given["property"]}
        elif method == "set" and kind != "control" and "child" not in entry.subject:
            if given["property"] in PLACEMENT:
                method, given = "move", {given["property"]: given["value"]}
        elif method == "clone":
            given = {"name": cast.new_key(subject.name), "rename": False}
        elif method == "load_animation":
            given["label"] = self._track_label(given["id"])
            if entry.subject.get("child") == "Animator":
                del entry.subject["child"]
        entry.call = call_name(kind, method)
        for name, value in given.items():
            if value is not None or name in ("value", "parent") or method == "set_target":
                role = given["property"] if (kind, name) == ("control", "value") else name
                entry.arguments[name] = cast.argument(role, value)
        if entry.call not in CALLS:
            raise UnwritableError("a scenario has no such call")

    def _track_label(self, asset_id: str) -> str:
        motion = self._recording.motion(asset_id)
        name = f"{motion.name.lower()}_track" if isinstance(motion, Clip) else "track"
        return self._cast.new_track_label(name, self._recording.bank)

    def _describe_step(self, entry: Entry, flicks: int) -> None:
        if flicks == 0:
            entry.call = "world.empty_step"
            return
        entry.arguments = {"dt": short_seconds(flicks)}
        if entry.after_event is not None:
            raise UnwritableError("a handler took a step")
        self._now += flicks
        self._recording.steps.append(flicks)

    def _describe_spawn(
        self, entry: Entry, name: str, skeleton: object = None, **options: object
    ) -> None:
        key = self._cast.new_key(plain(name))
        entry.subject = {"model": key}

    def _describe_create(
        self, entry: Entry, class_name: str, name: str | None = None, parent: object = None
    ) -> None:
        model = parent.parent if isinstance(parent, Node) else None
        is_animator = class_name == "Animator" and name in (None, class_name)
        if is_animator and model is not None and controller_of(model) == parent:
            entry.call, entry.subject = "model.add_animator", self._cast.model(model)
            return
        entry.subject = {"part": self._cast.new_key(plain(class_name if name is None else name))}
        if parent is not self._world.workspace:
            entry.arguments = {"parent": self._cast.place(parent)}

    def _describe_snapshot(self, entry: Entry, out: Snapshot | None = None) -> None:
        label = self._snapshots.get(out) if out else None
        entry.arguments = {"label": label or f"snapshot_{len(self._snapshots) + 1}"}

    def _describe_restore(self, entry: Entry, snapshot: Snapshot) -> None:
        if snapshot not in self._snapshots:
            raise UnwritableError("the snapshot is from before the recording")
        entry.arguments = {"label": self._snapshots[snapshot]}

    def _follow_result(self, call: journal.Call, entry: Entry) -> None:
        made, cast = call.result, self._cast
        if isinstance(made, Snapshot):
            self._snapshots[made] = entry.arguments["label"]
        elif isinstance(made, Handle):
            cast.declarations[made] = entry.arguments
        elif isinstance(made, Tween):
            cast.tweens[made] = entry.arguments
        elif isinstance(made, Track) and entry.call == "model.load_animation":
            cast.loads[made] = {"model": entry.subject["model"], "track": entry.arguments["label"]}
        elif isinstance(made, Track) and made.alive:
            cast.track(made)
        elif isinstance(made, Rig):
            cast.add_rig(made)
        elif isinstance(made, Node) and entry.call == "model.clone":
            cast.nodes[made] = "model", entry.arguments["name"]
        elif isinstance(made, Node) and entry.call != "model.add_animator":
            self._declare(made, call.arguments, *next(iter(entry.subject.items())))
        if entry.call == "model.load_animation" and not entry.arguments.get("pending"):
            self._resolved.add(_asset(entry.arguments["id"]))
        elif entry.call == "track.finish_loading" and call.subject.alive:
            self._resolved.add(_asset(call.subject.id))
        if entry.after_event is None and self._recording.entries[-1] is entry and self._fold(entry):
            self._recording.entries.pop()

    def _declare(self, node: Node, arguments: Table, kind: str, key: str) -> None:
        self._cast.nodes[node] = kind, key
        table: Table = {"late": True} | ({} if node.name == key else {"name": node.name})
        if kind == "part":
            other_class = {} if node.class_name == "Part" else {"class": node.class_name}
            self._recording.parts[key] = table | other_class
            return
        for option, default in SPAWN_OPTIONS.items():
            if (given := arguments.get(option, default)) != default:
                table[option] = NOTHING if given is None else plain(given)
        if arguments.get("sheet") is not None:
            table["sheet"] = arguments["sheet"]
        self._recording.models[key] = {
            "skeleton": arguments.get("skeleton"),
            "attach": False,
        } | table

    def _fold(self, entry: Entry) -> bool:
        """Says the newest call in its model's or part's table instead, where that is the same."""
        recording, key = self._recording, next(iter(entry.subject.values()), "")
        table = recording.models.get(key) if key in recording.models else recording.parts.get(key)
        if table is None:
            return False
        is_first = len(recording.entries) == 1
        if entry.call in ("world.spawn", "world.create") and is_first and not entry.arguments:
            del table["late"]
            return True
        if entry.call.endswith(".move") and is_first and not table.keys() & PLACEMENT.keys():
            table.update(entry.arguments)
            return True
        if entry.call != "kit.attach_rig" or "attach" not in table:
            return False
        if is_first:  # rigs are attached in the order of their models
            later = list(recording.models.values())[list(recording.models).index(key) :]
            folds = all("attach" in model for model in later)
        else:
            before = recording.entries[-2]
            folds = (before.call, before.subject) == ("world.spawn", entry.subject)
            folds &= before.after_event is None
        if folds:
            del table["attach"]
        return folds

    def _follow_bank(self, call: journal.Call) -> None:
        subject, given = call.subject, call.arguments
        if call.method == "register_bundle":
            self._follow_bundle(subject, given["bundle"].replace())
        elif call.method == "register_layer":
            self._follow_layer(subject, given["name"], given.get("reference"))
        elif isinstance(subject, Kit):
            self._register({name: subject.config(name) for name, _, _ in given["entries"]})
        else:
            self._follow_asset(given["id"], given.get("motion"))

    def _follow_bundle(self, kit: Kit, bundle: Bundle) -> None:
        for asset_id, motion in self._world.assets.items():
            if self._recording.assets.get(asset_id) is not motion:
                self._follow_asset(asset_id, motion)
        for name, layer in bundle.layers.items():
            self._follow_layer(kit, name, layer["reference"])
        self._register({name: kit.config(name) for name in bundle.bank})
        calls = {entry.call for entry in self._recording.entries}
        is_late = calls & {"rig.ik", "rig.modify", "world.snapshot"}
        if is_late and kit._smooth_fades and not self._had_smooth_fades:
            self._unwritable.append("a bundle turned smooth_fades on in the middle of it")

    def _follow_layer(self, kit: Kit, name: str, reference: Clip | None) -> None:
        recording, layer = self._recording, Layer(kit.layers[name], reference)
        users = {key for key, config in recording.bank.items() if config.layer == name}
        if recording.layers.get(name, layer) != layer and self._has_named({name, *users}):
            self._unwritable.append(f'the layer "{name}" was registered anew after it was used')
        recording.layers[name] = layer

    def _follow_asset(self, asset_id: str, motion: Clip | Graph | None) -> None:
        recording = self._recording
        if recording.motion(asset_id) is not motion and recording.entries:
            asset = _asset(asset_id)
            playable = {name for name, of in recording.bank.items() if _asset(of.id) == asset}
            if asset in self._resolved or self._has_named(playable):
                self._unwritable.append(f'the asset "{asset_id}" changed after it was used')
        recording.assets.pop(asset_id if motion is not None else recording.spelling(asset_id), None)
        if motion is not None:
            recording.assets[asset_id] = motion

    def _register(self, bank: Mapping[str, AnimConfig | None]) -> None:
        for name, config in bank.items():
            if config is None:  # a handler destroyed the kit
                continue
            if self._recording.bank.get(name, config) != config and self._has_named({name}):
                self._unwritable.append(f'"{name}" was registered anew after it was used')
            self._recording.bank[name] = config

    def _has_named(self, animations: set[str]) -> bool:
        return any(
            entry.call == "world.snapshot" or entry.arguments.get("name") in animations
            for entry in self._recording.entries
            if animations and not entry.left_out
        )


def _asset(asset_id: str) -> int | str:
    """The same for every spelling of an id."""
    return asset_number(asset_id) or asset_id


def _kind(subject: object) -> str:
    kinds = (World, Kit, Rig, Track, Handle, Tween, Node)
    return next(kind.__name__.lower() for kind in kinds if isinstance(subject, kind))


def _was_refused(call: journal.Call) -> bool:
    """Whether the error is its own. One that a handler raised came after its work was done."""
    if call.error is None:
        return False
    frames = traceback.walk_tb(call.error.__traceback__)
    return all(frame.f_code is not notify.__code__ for frame, _ in frames)


def _is_about_state(error: BaseException | None) -> bool:
    return isinstance(error, DestroyedError | StateError)


def _cannot_write(reason: str) -> UnwritableError:
    return UnwritableError(f"the run cannot be written as a scenario: {reason}")

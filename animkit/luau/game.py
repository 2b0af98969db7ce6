"""A Roblox DataModel over a world."""

import os
import re
from collections.abc import Iterable
from typing import Any, Literal, Self

from animkit._base.errors import ArgumentError, StateError
from animkit._base.native import known, lib, number
from animkit.assets.skeleton import Skeleton
from animkit.formats.files import StrPath
from animkit.luau import services
from animkit.luau.bodies import Bodies
from animkit.luau.bridge import Bridge
from animkit.luau.clips import StandInClip
from animkit.luau.kit import KitCalls
from animkit.luau.loading import Loader
from animkit.luau.mirror import Mirror
from animkit.luau.project import read_project
from animkit.luau.records import Line, Listener, Parked, Stimulus, printable
from animkit.luau.references import Instance, Path
from animkit.luau.tracks import Tracks
from animkit.runtime.nodes import Model, Node
from animkit.runtime.observers import Observer
from animkit.runtime.world import World

_MAX_LINES = 100_000
_MAX_CLIP_DELAY = 3600
_KEY = re.compile(r"""KeyCode\s*(?:\.\s*|\[\s*["'])(\w+)""")

Side = Literal["server", "client"]
_world_time = lib.ak_world_time


class Game:
    """Runs Luau against a world. Each step of the world is a frame, and it closes with the world.

    ``seed`` starts ``math.random``. Scripts may compute for ``timeout`` seconds without waiting,
    and use ``memory`` megabytes.
    """

    def __init__(
        self,
        world: World,
        *,
        signals: Literal["deferred", "immediate"] = "deferred",
        seed: int = 0,
        timeout: float = 5,
        memory: float = 256,
    ) -> None:
        if not isinstance(world, World):
            raise ArgumentError(f"world must be a World, got {world!r:.100}")
        known("signals", signals, ("deferred", "immediate"))
        if not number(timeout, "timeout") > 0:
            raise ArgumentError(f"timeout must be above 0 seconds, got {timeout}")
        if not 32 <= number(memory, "memory") <= 2**20:
            raise ArgumentError(f"memory must be from 32 to {2**20} megabytes, got {memory}")
        settings = world.role, signals, number(seed, "seed"), world.time
        if any(observer.locate for observer in world._observers):
            raise StateError("this world already has a game; close that one first")
        self._world = world
        self._output: list[Line] = []
        self._stimuli: list[Stimulus] = []
        self._begins_frames = True  # whether any script listens before the world's step
        self._bridge = bridge = Bridge(world, timeout, int(memory * 2**20))
        self._mirror = Mirror(bridge)
        self._loader = Loader(bridge)
        self._tracks = Tracks(bridge)
        Bodies(bridge, self._mirror)
        self._kits = KitCalls(bridge, self._loader.clips)
        bridge.functions["write"] = self._write
        bridge.functions.update(services.FUNCTIONS)
        bridge.run("Engine", "start", *settings)
        self._observer = Observer(
            before_step=self._begin_frame,
            after_step=self._end_frame,
            after_restore=self._after_restore,
            locate=bridge.locate,
            on_close=self.close,
        )
        world._observers.add(self._observer)

    def close(self) -> None:
        """Stops every script, and leaves the world as it is. Doing it twice is harmless."""
        self._world._observers.remove(self._observer)
        self._tracks.close()
        self._kits.close()
        self._bridge.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return "<closed Game>" if self._bridge.closed else f"<Game at {self._world.time:g} s>"

    @property
    def world(self) -> World:
        """The world that it is over."""
        return self._world

    # Loading

    def load(
        self,
        path: StrPath,
        parent: str | Node | Instance | None = None,
        *,
        root: StrPath | None = None,
    ) -> None:
        """Adds a Rojo project, a folder, a script or a Roblox file, and starts its scripts.

        ``parent`` is a dotted path such as "ReplicatedStorage.Packages", whose missing folders are
        made. ``root`` is a folder that paths and links may reach, besides the project's own.
        """
        if not isinstance(parent, str | Node | Instance | None):
            raise ArgumentError(f"parent must be a dotted path or an instance, got {parent!r:.100}")
        project = read_project(path, root)
        parents = self._loader.parents_for(project, parent)
        self._note("load", os.fspath(path), parent, root=root and os.fspath(root))
        self._loader.load(project, parents)

    @property
    def notes(self) -> list[str]:
        """What the loaded projects lack, such as packages that are not installed."""
        return list(self._loader.notes)

    @property
    def stand_in_clips(self) -> list[StandInClip]:
        """The animation ids that had no clip, in the order in which scripts loaded them."""
        return list(self._loader.clips.stand_ins)

    def delay_clips(self, seconds: float) -> None:
        """Makes each new clip take that long to load. Its tracks have a Length of 0 meanwhile."""
        if not 0 <= number(seconds, "seconds") <= _MAX_CLIP_DELAY:
            raise ArgumentError(f"seconds must be from 0 to {_MAX_CLIP_DELAY}, got {seconds}")
        self._note("delay_clips", seconds)
        self._bridge.run("Clips", "setDelay", seconds)

    # The character

    def spawn_character(self, skeleton: Skeleton | None = None) -> Model:
        """Gives the player a character, in place of any that it has.

        By default it is the project's StarterCharacter, or else the mannequin.
        """
        if not isinstance(skeleton, Skeleton | None):
            raise ArgumentError(f"skeleton must be a Skeleton or None, got {skeleton!r:.100}")
        self._note("spawn_character", *([] if skeleton is None else [skeleton]))
        handle = None if skeleton is None else self._bridge.hold(skeleton)
        self._bridge.run("Scheduler", "drain")
        model: Model = self._bridge.run("Character", "spawn", handle)
        return model

    @property
    def character(self) -> Model | None:
        """The player's present character. A respawn destroys the one before."""
        model: Model | None = self._bridge.run("Character", "current")
        return model

    @property
    def tools(self) -> list[str]:
        """The names of the Tools in the player's hand and Backpack, sorted."""
        return list(self._bridge.run("Character", "toolNames"))

    def equip(self, tool: str) -> None:
        """Puts the Backpack's Tool of that name in the character's hand, and any other away."""
        if not isinstance(tool, str):
            raise ArgumentError(f"tool must be the name of a Tool, got {tool!r:.100}")
        self._note("equip", tool)
        self._bridge.run("Character", "equip", tool)

    def unequip(self) -> None:
        """Puts the Tool in hand, if there is one, back in the Backpack."""
        self._note("unequip")
        self._bridge.run("Character", "unequip")

    def activate(self) -> None:
        """Clicks with the Tool in hand, if there is one: Activated, and then Deactivated."""
        self._note("activate")
        self._bridge.run("Character", "useTool", True)
        self._bridge.run("Character", "useTool", False)

    # Running

    def execute(self, source: str, *arguments: object, side: Side | None = None) -> Any:
        """Runs Luau with the arguments as ``...``, on the world's own side by default.

        Returns its result, or a tuple of several. A chunk that waits returns None at once, and goes
        on in later frames.
        """
        if not isinstance(source, str):
            raise ArgumentError(f"source must be a string of Luau, got {source!r:.100}")
        known("side", side or "server", ("server", "client"))
        self._note("execute", source, *arguments, side=side)
        self._loader.clips.add_source(source)
        return self._bridge.run("Chunks", "execute", source, side, *arguments)

    def run(self, seconds: float) -> None:
        """Runs frames of 1/60 s, and a shorter last one if that is what is left."""
        self._bridge.run("Scheduler", "drain")
        self._world.run(seconds)

    def _begin_frame(self, flicks: int) -> None:
        if self._bridge.in_call:
            raise StateError("the world cannot step while a script is running")
        if self._begins_frames or self._bridge.is_stirred():
            self._bridge.enter("Frame", "begin", flicks)

    def _end_frame(self) -> None:
        bridge = self._bridge
        if not bridge.closed:
            now, self._begins_frames = _world_time(self._world._gate.world), True
            (begins_frames,) = bridge.enter("Frame", "finish", now)
            bridge.raise_faults()
            self._begins_frames, bridge.stirred = begins_frames, False

    def _after_restore(self, _: int) -> None:
        self.close()
        self._bridge.why_closed = "the game closed, because scripts cannot follow world.restore"

    def stand_in(self, name: str, value: object = None, *, event: bool = False) -> None:
        """Supplies a member, as "Class.Member", or a global. A missing class is made, too.

        A function becomes a method, and anything else a property's default.
        """
        self._note("stand_in", name, value, event=event)
        self._bridge.run("StandIns", "addEvent" if event else "add", name, value)

    # Stimuli

    def fire(self, node: Node | Instance | str, event: str, *arguments: object) -> None:
        """Fires an event of a node, an instance, or what is at a dotted path."""
        target = Path(node) if isinstance(node, str) else node
        self._note("fire", target, event, *arguments)
        self._bridge.run("Chunks", "fire", target, event, *arguments)

    def press(self, key: str) -> None:
        """Holds down a key, by its name in Enum.KeyCode, or a button such as "MouseButton1"."""
        self._note("press", key)
        self._bridge.run("services/Input", "press", key)

    def release(self, key: str) -> None:
        """Lets go of a key or button."""
        self._note("release", key)
        self._bridge.run("services/Input", "release", key)

    @property
    def stimuli(self) -> list[Stimulus]:
        """What Python has done to the game so far, for ``replay``."""
        return list(self._stimuli)

    def replay(self, stimuli: Iterable[Stimulus]) -> None:
        """Does what was done to another game, running frames up to the time of each."""
        for stimulus in stimuli:
            self.run(max(0, stimulus.time - self._world.time))
            getattr(self, stimulus.method)(*stimulus.arguments, **stimulus.options)

    def _note(self, method: str, *arguments: object, **options: object) -> None:
        if not self._bridge.in_call:
            portable = tuple(map(self._portable, arguments))
            self._stimuli.append(Stimulus(self._world.time, method, portable, options))

    def _portable(self, value: Any) -> Any:
        if isinstance(value, Node | Instance):
            return value if (path := self.path(value)) is None else Path(path)
        return value

    # Looking inside

    @property
    def output(self) -> list[Line]:
        """What was printed and warned, oldest first. Very long output loses its oldest lines."""
        return self._output

    def _write(self, kind: str, text: str, file: str | None, line: int | None) -> None:
        if len(self._output) == _MAX_LINES:
            del self._output[: _MAX_LINES // 2]
        self._output.append(Line(self._world.time, kind, printable(text), file, line))

    def find(self, path: str) -> Any:
        """The node or instance at a dotted path such as "Workspace.Hero.Humanoid", or None."""
        return self._bridge.run("Paths", "find", path)

    def path(self, node: Node | Instance) -> str | None:
        """Its dotted path, or None outside the game. The second child named Orc is "Orc[2]"."""
        path: str | None = self._bridge.run("Paths", "of", node)
        return path

    @property
    def listeners(self) -> list[Listener]:
        """Each handler or waiting thread of each event in the game, in the order of the tree."""
        return [Listener(**_placed(each)) for each in self._bridge.run("Survey", "listeners")]

    @property
    def parked(self) -> list[Parked]:
        """The threads that are waiting for something, oldest first."""
        return [Parked(**_placed(each)) for each in self._bridge.run("Survey", "parked")]

    @property
    def keys(self) -> list[str]:
        """The names in Enum.KeyCode that the scripts run so far mention, sorted."""
        sources = self._bridge.run("Survey", "sources")
        return sorted({key for source in sources for key in _KEY.findall(source)})


def _placed(record: dict[str, Any]) -> dict[str, Any]:
    return {"file": None, "line": None} | record

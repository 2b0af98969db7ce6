"""The editor's page, and what its commands do. ``web/studio.js`` sends them."""

import inspect
import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from animkit._base.errors import ArgumentError
from animkit._base.native import flag, known
from animkit._base.printable import printable
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.editor import EASING_MENU
from animkit.inspector.assembly import assemble
from animkit.inspector.curves import CurveTable, Json
from animkit.inspector.packing import as_json
from animkit.inspector.page import STYLE
from animkit.studio.document import Document
from animkit.studio.dopesheet import pack_dopesheet, pack_targets
from animkit.studio.machine import Machine, pack_machine
from animkit.studio.posing import Posing
from animkit.studio.stage import Player, Stage
from animkit.studio.timeline import COMMANDS, Timeline

_STARTER = "Starter"
_GRAPH_COMMANDS = ("run", "set_parameter", "jump")
_NO_CLIP = Clip("Rest", {})


class Session:
    """A command is ``{"do": name, "with": arguments, "view": what the page is looking at}``.

    Its answer is the frame to draw. The view has the ``clip``, the ``target`` whose values show,
    the ``graph``, whether that ``is_live`` in the preview, and the ``stamp`` of the last dopesheet.
    """

    def __init__(self, document: Document) -> None:
        self._document = document
        self._player: Player | None = None
        self._machine: Machine | None = None
        self._commands: dict[str, Callable[..., object]] = {
            "look": lambda: None,
            "save": self._save,
            "set_auto_save": self._set_auto_save,
            "reload": document.reload,
            "add_clip": document.add_clip,
            "scan": document.scan,
            "add_graph": self._add_graph,
        }
        self._load()

    def _load(self) -> None:
        document = self._document
        self.close()
        self._loads = document.loads
        self._stage = Stage(document.skeleton, document.sheet, document.path)
        self._timelines: dict[str, Timeline] = {}
        self._aimed_at: str | None = None
        self._has_starter = False
        self._starter: tuple[Bundle, Bundle] | None = None  # without its graph, and with

    def close(self) -> None:
        for player in (self._player, self._machine and self._machine.player):
            if player:
                player.world.close()
        self._player = self._machine = None

    def page(self) -> str:
        stage, title = self._stage, self._document.path.name
        run = {
            "title": printable(title),
            "stem": self._document.path.stem,
            "loads": self._loads,
            "model": stage.outline,
            "hasModel": bool(self._document.skeleton or self._document.sheet),
            "easings": list(EASING_MENU),
            "notices": stage.bodies.notices,
        }
        data = {"run": as_json(run), "bodies": as_json(stage.bodies.pack())}
        return assemble("studio/web", [STYLE, "studio/web/page.css"], title, data, live=True)

    def handle(self, command: dict[str, Any]) -> Mapping[str, Any]:
        name, view = command.get("do", "look"), _View(command.get("view", {}))
        action = self._action(name, view)
        arguments = command.get("with", {})
        try:
            inspect.signature(action).bind(**arguments)
        except TypeError as error:
            raise ArgumentError(f"{name}: {error}") from None
        action(**arguments)
        if self._loads != self._document.loads:
            self._load()
        return self._answer(view, with_status=name not in ("seek", "advance", "run", "drag"))

    def _action(self, name: str, view: "_View") -> Callable[..., object]:
        known("command", name, [*self._commands, *COMMANDS, *_GRAPH_COMMANDS])
        if name in self._commands:
            return self._commands[name]
        owner = self._timeline(view.clip) if name in COMMANDS else self._running(view.graph)
        method: Callable[..., object] = getattr(owner, name)
        return method

    # Commands on the document and its graphs

    def _save(self, overwrite: bool = False) -> None:
        self._document.save(overwrite=flag(overwrite, "overwrite"))

    def _set_auto_save(self, on: bool) -> None:
        self._document.auto_save = flag(on, "on")
        self._document.auto_save_now()

    def _add_graph(self) -> None:
        self._has_starter = True

    def _bundle(self) -> Bundle:
        """The document's, with the starter graph if it was asked for."""
        bundle = self._document.bundle()
        if not self._has_starter or bundle.graphs or not bundle.clips:
            return bundle
        if self._starter is None or self._starter[0] is not bundle:
            self._starter = bundle, bundle.replace(graphs={_STARTER: Graph(bundle.clips)})
        return self._starter[1]

    def _running(self, name: str | None) -> Machine:
        bundle = self._bundle()
        known("graph", name, bundle.graphs)
        assert name is not None
        if self._machine is None or self._machine.name != name:
            self._machine = Machine(bundle, name)
        self._machine.follow(bundle)
        return self._machine

    def _timeline(self, name: str | None) -> Timeline:
        known("clip", name, self._document.names)
        assert name is not None
        if name not in self._timelines:
            posing = Posing(self._document.editor(name), self._document.skeleton)
            self._timelines[name] = Timeline(posing)
        return self._timelines[name]

    # The answer

    def _answer(self, view: "_View", *, with_status: bool) -> Json:
        document, curves = self._document, CurveTable()
        names, graphs = document.names, self._bundle().graphs
        clip = view.clip if view.clip in names else next(iter(names), None)
        graph = view.graph if view.graph in graphs else next(iter(graphs), None)
        timeline = None if clip is None else self._timeline(clip)
        machine = None if graph is None else self._running(graph)
        if clip is not None and clip != self._aimed_at:
            self._stage.aim_at(document.clip(clip))
            self._aimed_at = clip
        player = machine.player if machine and view.is_live else self._playing(timeline)
        frame = self._stage.frame(player, curves) | {"graph": machine and machine.frame(curves)}
        answer = {
            "loads": self._loads,
            "clip": clip,
            "timeline": timeline and timeline.state(view.target),
            "frame": frame,
            "curves": curves.pack(np.zeros(1), np.zeros(1, np.intp)),
            "stamp": json.dumps([document.revision, clip, graph]),
        }
        if answer["stamp"] != view.stamp:
            editor = timeline.editor if timeline else None
            answer["contents"] = {
                "clips": [
                    {"name": name, "label": printable(name), "length": document.clip(name).length}
                    for name in names
                ],
                "graphs": [{"name": name, "label": printable(name)} for name in graphs],
                "graph": None if graph is None else pack_machine(graphs[graph]),
                "targets": pack_targets(editor, document.skeleton),
                "dopesheet": editor and pack_dopesheet(editor),
            }
        return answer | ({"status": document.status()} if with_status else {})

    def _playing(self, timeline: Timeline | None) -> Player:
        clip = timeline.posing.preview if timeline else _NO_CLIP
        if self._player is None or self._player.motion is not clip:
            before, self._player = (
                self._player,
                Player(clip, self._document.skeleton, self._document.sheet),
            )
            if before:
                before.world.close()
        self._player.track.time_position = timeline.editor.playhead if timeline else 0
        return self._player


class _View:
    def __init__(self, given: object) -> None:
        if not isinstance(given, dict) or not all(
            isinstance(value, str | bool | None) for value in given.values()
        ):
            raise ArgumentError(f"view must be an object of names and flags, got {given!r:.100}")
        self.clip: str | None = given.get("clip")
        self.graph: str | None = given.get("graph")
        self.target = str(given.get("target") or "")
        self.stamp = given.get("stamp")
        self.is_live = bool(given.get("is_live"))

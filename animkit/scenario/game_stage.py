"""A scenario's game as it runs: it puts what the scripts do on the timeline."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from animkit._base.errors import StateError
from animkit.assets.asset_number import asset_number
from animkit.runtime.contents import all_tracks
from animkit.runtime.journal import Call
from animkit.runtime.nodes import Model, Node
from animkit.runtime.observers import Observer
from animkit.runtime.track import Track
from animkit.runtime.world import World
from animkit.scenario.assets import Assets
from animkit.scenario.game_table import CHARACTER
from animkit.scenario.games import start_game, stimulate
from animkit.scenario.invariants import InvariantResult
from animkit.scenario.model import Scenario
from animkit.scenario.results import ScenarioTrace, ScriptLine
from animkit.trace.calls import call_text


class GameStage:
    def __init__(
        self, world: World, scenario: Scenario, assets: Assets, trace: ScenarioTrace
    ) -> None:
        self._world = world
        self._trace, self._spawns = trace, scenario.game.get("spawn", True)
        world._observers.add(Observer(before_call=self._note_call))
        self._game, self.watch = start_game(world, scenario, assets.skeletons)

    def begin(self) -> None:
        if self._spawns:
            self.stimulate("respawn", {})

    def stimulate(self, method: str, values: Mapping[str, Any]) -> None:
        with self.watch.guard():
            stimulate(self._game, method, values)

    def character(self) -> Model:
        if (character := self._game.character) is None:
            raise StateError("the player has no character")
        return character

    def label(self) -> str:
        character = self._game.character
        return CHARACTER if character is None else self._trace._label(character)

    def track(self, name: str) -> Track | None:
        """The character's heaviest track with that name or id."""
        character, wanted = self._game.character, asset_number(name) or name
        tracks = [
            track
            for track in all_tracks(self._game.world)
            if track.model is character and wanted in (track.name, asset_number(track.id), track.id)
        ]
        return max(tracks, key=lambda track: (track.weight_current, track.is_playing), default=None)

    def report(self) -> None:
        """Adds what was printed and what failed since the last time."""
        timeline, output = self._trace.timeline, self._game.output
        for line in output:
            kind = "warning" if line.kind == "warn" else "print"
            place = f" ({line.file}:{line.line})" if line.file else ""
            timeline.append(ScriptLine(line.time, kind, line.text + place))
        output.clear()
        for error in self.watch.failures:
            timeline.append(InvariantResult(dataclasses.replace(error, model=self.label())))
        self.watch.failures.clear()
        if len(stand_ins := self._game.stand_in_clips) > len(self._trace.stand_in_clips):
            self._trace.stand_in_clips = list(map(str, stand_ins))

    def _note_call(self, call: Call) -> None:
        """Those that animate. The building of instances would bury them."""
        subject = call.subject
        if call.origin is None or subject is self._world or subject is self._world.assets:
            return
        if isinstance(subject, Node) and subject.class_name not in ("Animator", "IKControl"):
            return
        owner = subject if isinstance(subject, Node) else None
        if not isinstance(subject, Node) and getattr(subject, "alive", False):
            owner = getattr(subject, "model", None)
        while owner is not None and not isinstance(owner, Model):
            owner = owner.parent if owner.alive else None
        model = None if owner is None else self._trace._label(owner)
        self._trace.timeline.append(ScriptLine(call.time, "call", call_text(call), model))

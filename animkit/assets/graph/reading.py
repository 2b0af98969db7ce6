"""Reads the dicts and lists that describe a graph, and says where they are wrong."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

import numpy as np

from animkit._base.errors import ArgumentError, LimitError
from animkit._base.native import encode, known, lib, number
from animkit._base.validators import (
    bounded,
    listed,
    number_or_bool,
    optional_amount,
    required,
    table,
    whole,
)
from animkit.assets.blending import BLENDINGS, blending_code
from animkit.assets.clip import Clip, Marker
from animkit.assets.gait import FOOTSTEPS
from animkit.assets.graph.parts import (
    Blend,
    Comparison,
    Condition,
    SpaceWeights,
    State,
    StateEvent,
    Transition,
)
from animkit.assets.loop import LOOP_NAMES, loop_code

_MOTIONS = ("clip", "tree", "lerp", "space", "additive")
_STATE_FIELDS = ("loop", "speed", "blend_in", "blend_out", "events")
_TRANSITION_FIELDS = ("from", "to", "when", "trigger", "exit_time", "elapsed", "fade", "blend")
# With the kind of motion that takes each.
_SETTINGS = {"weights": "space", "footsteps": "space", "reference": "additive"}


class Reader:
    def __init__(
        self,
        clips: Mapping[str, Clip],
        trees: Mapping[str, Any],
        params: Collection[str],
        triggers: Collection[str],
    ) -> None:
        self._clips = clips
        self._tree_sources = trees
        self._params = params
        self._triggers = triggers
        self._open_trees: list[str] = []
        self._trees: dict[str, Blend] = {}
        self._heights: dict[Blend, int] = {}  # of the named trees
        self.footsteps: dict[str, list[Marker]] = {}  # that gait spaces give for their clips

    def tree(self, name: object, depth: int = 0) -> Blend:
        name = known("blend tree", name, self._tree_sources)
        if name in self._open_trees:
            cycle = " -> ".join([*self._open_trees[self._open_trees.index(name) :], name])
            raise ArgumentError(f'blend tree "{name}" refers to itself: {cycle}')
        if name not in self._trees:
            self._open_trees.append(name)
            tree = replace(self._motion(self._tree_sources[name], depth), name=name)
            self._trees[name], self._heights[tree] = tree, self._height(tree)
            self._open_trees.pop()
        self._check_depth(depth + self._heights[self._trees[name]])
        return self._trees[name]

    def _height(self, blend: Blend) -> int:
        if blend in self._heights:
            return self._heights[blend]
        return max((1 + self._height(child) for child in blend.children), default=0)

    def _check_depth(self, depth: int) -> None:
        if depth > lib.AK_MAX_TREE_DEPTH:
            tree = f'blend tree "{self._open_trees[0]}"' if self._open_trees else "the blend tree"
            raise LimitError(f"{tree} is nested more than {lib.AK_MAX_TREE_DEPTH} deep")

    def _motion(self, given: object, depth: int, other_fields: Collection[str] = ()) -> Blend:
        self._check_depth(max(depth, len(self._open_trees) - 1))
        given = {"clip": given} if isinstance(given, str) else given
        fields = table(given, "a motion", (*_MOTIONS, "param", "speed", *_SETTINGS, *other_fields))
        kinds = [kind for kind in _MOTIONS if kind in fields]
        if len(kinds) != 1:
            raise ArgumentError(f"a motion has exactly one of {', '.join(_MOTIONS)}, got {kinds}")
        (kind,) = kinds
        if kind in ("clip", "tree") and "param" in fields:
            raise ArgumentError(f'a {kind} that is given by name takes no "param"')
        # A state's speed is its own, whatever it plays.
        settings = _SETTINGS if "speed" in other_fields else _SETTINGS | {"speed": "clip"}
        for setting, owner in settings.items():
            if setting in fields and kind != owner:
                raise ArgumentError(f'"{setting}" goes with "{owner}", not with "{kind}"')
        if kind == "clip":
            speed = _clip_speed(fields.get("speed", 1)) if "speed" in settings else 1
            return Blend("clip", known("clip", fields["clip"], self._clips), speed=speed)
        if kind == "tree":
            return self.tree(fields["tree"], depth)

        named = required(fields, "param")
        names = [named] if isinstance(named, str) or kind != "space" else listed(named, "param")
        params = tuple(known("parameter", name, self._params) for name in names)
        items = listed(fields[kind], kind)
        if kind == "space":
            for name, steps in table(fields.get("footsteps", {}), "footsteps").items():
                markers = [*map(_footstep, listed(steps, "a clip's footsteps"))]
                self.footsteps[known("clip", name, self._clips)] = markers
            weights: Any = known(
                "weights", fields.get("weights", "distance"), get_args(SpaceWeights)
            )
            return replace(self._space(items, params, depth), weights=weights)
        if len(items) != 2:
            raise ArgumentError(f"{kind} takes two motions, got {len(items)}")
        children = tuple(self._motion(item, depth + 1) for item in items)
        if kind == "lerp":
            return Blend("lerp", None, children, params)
        zero = fields.get("reference")
        reference = None if zero is None else known("clip", zero, self._clips)
        return Blend("additive", None, children, params, reference=reference)

    def _space(self, items: Sequence[Any], params: tuple[str, ...], depth: int) -> Blend:
        if len(params) not in (1, 2) or not items:
            raise ArgumentError("a space takes one or two parameters, and at least one motion")
        if len(items) > lib.AK_MAX_TREE_CLIPS:
            raise LimitError(f"a space has more than {lib.AK_MAX_TREE_CLIPS} motions")
        entries: list[tuple[tuple[float, ...], Blend]] = []
        for item in items:
            at = required(table(item, "a motion in a space"), "at")
            at = at.tolist() if isinstance(at, np.ndarray) else at
            position = tuple(bounded(x, "at") for x in (at if isinstance(at, Sequence) else [at]))
            if len(position) != len(params):
                raise ArgumentError(f"at needs a number for each of {params}, got {at!r:.100}")
            if len(params) == 1 and any(position == taken for taken, _ in entries):
                raise ArgumentError(f"two motions of a space are at {position[0]:g}")
            entries.append((position, self._motion(item, depth + 1, ["at"])))
        if len(params) == 1:
            entries.sort(key=lambda entry: entry[0])
        positions, children = zip(*entries, strict=True)
        return Blend("space", None, children, params, positions)

    def state(self, name: str, given: object) -> State:
        given = {"clip": given} if isinstance(given, str) else given
        fields = table(given, "a state", (*_MOTIONS, "param", *_SETTINGS, *_STATE_FIELDS))
        if not fields.keys() & _MOTIONS:
            fields = {**fields, "clip": name}
        has_motion = fields.keys() & _MOTIONS != {"clip"} or fields["clip"] is not None
        loop = fields.get("loop")
        return State(
            self._motion(fields, 0, _STATE_FIELDS) if has_motion else None,
            None if loop is None else LOOP_NAMES[loop_code(loop)],
            number(fields.get("speed", 1), "speed"),
            optional_amount(fields.get("blend_in"), "blend_in"),
            optional_amount(fields.get("blend_out"), "blend_out"),
            tuple(map(_event, listed(fields.get("events", ()), "events"))),
        )

    def transition(self, given: object, states: Collection[str]) -> Transition:
        fields = dict(table(given, "a transition", (*_TRANSITION_FIELDS, "exitTime")))
        if "exitTime" in fields:  # as Kiln spells it
            if "exit_time" in fields:
                raise ArgumentError('give either "exit_time" or "exitTime"')
            fields["exit_time"] = fields.pop("exitTime")
        source, trigger = required(fields, "from"), fields.get("trigger")
        sources = [source] if isinstance(source, str) else listed(source, "from")
        if not sources:
            raise ArgumentError('from needs a state, or "*" for any')
        when = table(fields.get("when", {}), "when")
        return Transition(
            None if source == "*" else tuple(known("state", name, states) for name in sources),
            known("state", required(fields, "to"), states),
            tuple(part for name, test in when.items() for part in self._conditions(name, test)),
            None if trigger is None else known("trigger", trigger, self._triggers),
            optional_amount(fields.get("exit_time"), "exit_time"),
            optional_amount(fields.get("elapsed"), "elapsed"),
            optional_amount(fields.get("fade"), "fade"),
            BLENDINGS[blending_code(fields.get("blend", "crossfade"))],
        )

    def _conditions(self, name: str, test: object) -> Iterator[Condition]:
        known("parameter", name, self._params)
        tests: Mapping[Any, object] = test if isinstance(test, Mapping) else {"eq": test}
        if not tests:
            raise ArgumentError(f'"{name}" is compared with nothing')
        for comparison, value in tests.items():
            known("comparison", comparison, get_args(Comparison))
            yield Condition(name, comparison, number_or_bool(value, f'the value for "{name}"'))


def _clip_speed(given: object) -> float:
    if (speed := number(given, "speed")) <= 0:
        raise ArgumentError(
            f"a clip's speed must be above 0, got {given}; the state's own may stop or reverse it"
        )
    return speed


def _footstep(given: object) -> Marker:
    fields = table(given, "a footstep", ("name", "time"))
    name = known("foot", required(fields, "name"), FOOTSTEPS)
    return Marker(number(required(fields, "time"), "a footstep's time"), name)


def _event(given: object) -> StateEvent:
    fields = table(given, "an event", ("name", "at", "frame", "until"))
    name, frame = encode(required(fields, "name"), "an event's name").decode(), fields.get("frame")
    if (fields.get("at") is None) == (frame is None):
        raise ArgumentError(f'event "{name:.100}" needs either "at" or "frame"')
    until = fields.get("until")
    if frame is None:
        return StateEvent(
            name, optional_amount(fields["at"], "at"), until=optional_amount(until, "until")
        )
    last = None if until is None else whole(until, "until", bits=31)
    return StateEvent(name, frame=whole(frame, "frame", bits=31), until=last)

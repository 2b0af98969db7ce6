"""Checks a graph, or a description of one that may name what does not exist."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from animkit._base.errors import place
from animkit._base.native import known
from animkit._base.validators import listed, table
from animkit.assets.bank.config import AnimConfig
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph, reading
from animkit.check.blends import check_blends
from animkit.check.clips import Bodies, check_channels
from animkit.check.finding import Finding, Keys, Kind, quoted, respell
from animkit.check.flow import check_flow
from animkit.check.seams import check_seam


def check_graph(
    graph: Graph, bodies: Bodies, configs: Sequence[AnimConfig] = (), entered: Collection[str] = ()
) -> list[Finding]:
    """``configs`` are the bank's entries for it. The game jumps to the states in ``entered``."""
    return [
        *_unused(graph),
        *check_flow(graph, entered),
        *_check_clips(graph, bodies, configs),
        *check_blends(graph, bodies, configs),
    ]


def _unused(graph: Graph) -> Iterator[Finding]:
    motions = [*(state.motion for state in graph.states.values()), *graph.trees.values()]
    read = {
        *(name for motion in motions if motion for blend in motion.walk() for name in blend.params),
        *(condition.param for transition in graph.transitions for condition in transition.when),
        *(transition.trigger for transition in graph.transitions),
    }
    declared: dict[str, Keys] = {name: ("params", name) for name in graph.params}
    declared |= {name: ("triggers", index) for index, name in enumerate(graph.triggers)}
    for name, keys in declared.items():
        if name not in read:
            message = f"no transition or blend reads {quoted([name])}"
            yield Finding("unused-parameter", keys, message, "Use it in one, or remove it.")


def _check_clips(graph: Graph, bodies: Bodies, configs: Sequence[AnimConfig]) -> Iterator[Finding]:
    bank_loops = all(c.looped is not False and c.loop in (None, "loop") for c in configs)
    one_play = {
        source
        for transition in graph.transitions
        if transition.exit_time is not None and transition.exit_time <= 1
        if not transition.when and transition.trigger is None
        for source in transition.sources or graph.states.keys() - {transition.to}
    }
    played: dict[Clip, Keys] = {}
    looped: dict[Clip, Keys] = {}
    for name, state in graph.states.items():
        for blend in state.motion.walk() if state.motion else ():
            if blend.clip is not None:
                played.setdefault(clip := graph.clips[blend.clip], ("states", name))
                by_default = state.loop is None and bank_loops and not clip.pingpong
                if (state.loop == "loop" or by_default) and name not in one_play:
                    looped.setdefault(clip, ("states", name))
    for clip, keys in played.items():
        yield from check_channels(clip, bodies, keys)
    for clip, keys in looped.items():
        yield from check_seam(clip, bodies, keys, [config.root_motion for config in configs])


class _Lenient(dict[str, Any]):
    """Claims to hold every name, and notes those that it lacks."""

    def __init__(self, names: Collection[str]) -> None:
        super().__init__(dict.fromkeys(names))
        self.where: Keys = ()
        self.lacking: dict[tuple[str, Keys], None] = {}

    def __contains__(self, name: object) -> bool:
        if not super().__contains__(name):
            self.lacking[str(name), self.where] = None
        return True

    @property
    def lacked(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.lacking))

    def findings(self, kind: Kind, noun: str, remedy: str) -> Iterator[Finding]:
        for name, keys in self.lacking:
            message = f"there is no {noun} {quoted([name])}"
            yield Finding(kind, keys, message, respell(name, self, remedy))


def repair(
    clips: Mapping[str, Clip], description: Mapping[str, Any]
) -> tuple[Graph | None, list[Finding]]:
    """The graph with stand-ins for what it lacks, and a finding for each.

    ``description`` has the keyword arguments of ``Graph``. There is no stand-in for a state, as
    it would make others seem unreachable, so then there is no graph.
    """
    given = {key: value for key, value in description.items() if value is not None}
    states = table(given.get("states", {name: {} for name in clips}), "states")
    trees = table(given.get("trees", {}), "trees")
    params = table(given.get("params", {}), "params")
    triggers = listed(given.get("triggers", ()), "triggers")
    every = [_Lenient(names) for names in (clips, params, triggers, states)]
    any_clip, any_param, any_trigger, any_state = every
    reader = reading.Reader(any_clip, trees, any_param, any_trigger)

    def at(*keys: str | int) -> Any:
        for names in every:
            names.where = keys
        return place(".".join(f"{key!s:.100}" for key in keys))

    for name in trees:
        with at("trees", name):
            reader.tree(name)
    for name, state in states.items():
        with at("states", name):
            reader.state(name, state)
    for index, transition in enumerate(listed(given.get("transitions", ()), "transitions")):
        with at("transitions", index):
            reader.transition(transition, any_state)
    if "initial" in given:
        with at("initial"):
            known("state", given["initial"], any_state)

    findings = [
        *any_clip.findings("missing-clip", "clip", "Add the clip"),
        *any_param.findings("unknown-parameter", "parameter", "Declare it in params"),
        *any_trigger.findings("unknown-parameter", "trigger", "Declare it in triggers"),
        *any_state.findings("unknown-state", "state", "Add the state"),
    ]
    confused = {*any_param.lacked, *params} & {*any_trigger.lacked, *triggers}
    if any_state.lacking or (confused and findings):
        return None, findings
    given["params"] = {**params, **dict.fromkeys(any_param.lacked, 0.0)}
    given["triggers"] = [*triggers, *any_trigger.lacked]
    given["states"] = states
    stand_ins = {name: Clip(name, {}) for name in any_clip.lacked}
    return Graph({**clips, **stand_ins}, **given), findings

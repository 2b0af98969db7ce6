"""What the stock rules' arguments are drawn from."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from animkit.assets.bank.config import AnimConfig
from animkit.assets.graph import Graph
from animkit.scenario import fields as f
from animkit.scenario.calls import CALLS
from animkit.testing import strategies

if TYPE_CHECKING:
    from animkit.testing.machine import KitMachine

Arguments = dict[str, SearchStrategy[Any]]


_AS_IN_TABLE = ("play", "stop", "stop_all", "set_speed", "set_lod")


def _drawn(choices: Any) -> SearchStrategy[Any]:
    """A class attribute may be a strategy or a list of values."""
    if isinstance(choices, SearchStrategy):
        return choices
    return st.sampled_from(list(choices)) if choices else st.nothing()


def _speeds(machine: type["KitMachine"]) -> SearchStrategy[Any]:
    """A reversal brings a marker round again, so it breaks ``markers_once`` on any bank."""
    if machine.speeds is not None:
        return _drawn(machine.speeds)
    return strategies.speeds(low=0) if machine.invariants.markers_once else strategies.speeds()


def _graphs(machine: type["KitMachine"]) -> dict[str, Graph]:
    """By their names in the bank."""
    ids = {n: c.id if isinstance(c, AnimConfig) else c.get("id") for n, c in machine.bank.items()}
    motions = {name: machine.assets.get(str(asset_id)) for name, asset_id in ids.items()}
    return {name: motion for name, motion in motions.items() if isinstance(motion, Graph)}


def _settings(machine: type["KitMachine"], graphs: Mapping[str, Graph]) -> SearchStrategy[Any]:
    """An animation, a key and a value. A graph gets its own parameters."""
    for_a_clip = st.tuples(_drawn(machine.parameters), strategies.parameter_values())

    def of(name: str) -> SearchStrategy[Any]:
        pairs = strategies.graph_settings(graphs[name]) if name in graphs else for_a_clip
        return pairs.map(lambda pair: (name, *pair))

    names = machine.bank if machine.names is None else machine.names
    return names.flatmap(of) if isinstance(names, SearchStrategy) else st.one_of([*map(of, names)])


def _from_table(call: str, by_kind: Mapping[f.Field, SearchStrategy[Any]]) -> Arguments:
    """A strategy for each key in the call's row. None leaves out an optional one."""
    drawn = {}
    for key, field in CALLS[call].fields.items():
        if key != "stale":  # a scenario's way to name a destroyed rig, which rules keep anyway
            kind = replace(field, required=False)
            values = _drawn(kind.choices) if kind.choices else by_kind[kind]
            drawn[key] = values if field.required else st.none() | values
    return drawn


def stock_arguments(machine: type["KitMachine"], wanted: frozenset[str]) -> dict[str, Arguments]:
    """The strategies of each wanted rule. One with nothing to act on is left out."""
    model, handle = _drawn(machine.models), _drawn(machine.controls)
    name = _drawn(machine.bank if machine.names is None else machine.names)
    fade, speed, weight = _drawn(machine.fades), _speeds(machine), _drawn(machine.weights)
    target = strategies.points() | model if machine.targets is None else _drawn(machine.targets)
    any_ik = strategies.ik_options(machine.skeleton, targets=target, weights=weight, fades=fade)
    control = st.one_of(
        [
            st.tuples(st.just(key), any_ik if options is None else st.just(options))
            for key, options in machine.controls.items()
        ]
    )
    change = st.one_of(
        [st.tuples(st.just(key), _drawn(values)) for key, values in machine.properties.items()]
    )
    graphs = _graphs(machine)
    listed = machine.names if isinstance(machine.names, Collection) else graphs
    played = [key for key in graphs if key in listed]
    default = st.none()
    blend = default | st.just("inertial")
    by_kind = {
        f.MODEL: model,
        f.ANIMATION: name,
        f.SECONDS: fade,
        f.SPEED: speed,
        f.WEIGHT: weight,
        f.FLAG: st.booleans(),
    }
    table: dict[str, Arguments] = {
        "step": {"dt": _drawn(machine.steps)},
        **{rule: _from_table(f"rig.{rule}", by_kind) for rule in _AS_IN_TABLE},
        "set_parameter": {"model": model, "setting": _settings(machine, graphs)},
        "trigger": {
            "model": model,
            "of": _drawn([(n, t) for n in played for t in graphs[n].triggers]),
        },
        "jump": {
            "model": model,
            "to": _drawn([(key, state) for key in played for state in graphs[key].states]),
            "fade": default | fade,
            "restart": st.booleans(),
            "blend": blend,
        },
        "pause": {"model": model, "name": _drawn(played), "paused": st.booleans()},
        "set_layer_weight": {
            "model": model,
            "name": _drawn(machine.layers),
            "weight": strategies.weights(),
            "fade": fade,
        },
        "ik": {"model": model, "control": control},
        # A handle's default is to snap, which a narrowed fade must be able to rule out.
        "set_weight": {"model": model, "name": handle, "weight": weight, "fade": fade},
        "set_target": {"model": model, "name": handle, "to": target | default},
        "release": {"model": model, "name": handle, "fade": fade},
        "set_property": {"model": model, "change": change},
        "tween": {
            "model": model,
            "change": change,
            "duration": fade,
            "easing": _drawn(machine.easings),
        },
        "cancel_tween": {"back": st.integers(0, 3)},
        "hold": {"model": model, "by": st.tuples(model, st.integers(0, 99)) | st.none()},
        "reparent": {"model": model, "to": _drawn(["storage", "workspace", None])},
        "destroy_model": {"model": model},
        "destroy_rig": {"model": model},
        "destroy_kit": {},
        "respawn": {
            "model": model,
            "late_animator": st.booleans() if "add_animator" in wanted else st.just(False),
        },
        "add_animator": {"model": model},
    }
    # Asking for a crossfade would undo the bank's cure for a restart's pop.
    table["play"] = {**table["play"], "blend": blend}
    table = {rule: drawn for rule, drawn in table.items() if rule in wanted and _possible(drawn)}
    calls = [
        st.tuples(st.just(rule), st.fixed_dictionaries(drawn))
        for rule, drawn in table.items()
        if rule != "step"  # a scenario could not replay a step inside a step
    ]
    others: dict[str, Arguments] = {
        "in_handler": {"call": st.one_of(calls)},
        "snapshot": {},
        "restore": {"back": st.integers(0, 3), "repeat": st.booleans()},
    }
    return table | {r: drawn for r, drawn in others.items() if r in wanted and _possible(drawn)}


def _possible(drawn: Arguments) -> bool:
    return not any(strategy.is_empty for strategy in drawn.values())

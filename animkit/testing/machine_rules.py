"""The stock rules: what each does, and what its arguments are drawn from."""

import contextlib
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from animkit.config import AnimConfig
from animkit.errors import DestroyedError, StateError
from animkit.graph import Graph
from animkit.graph_track import GraphTrack
from animkit.ik import IkHandle, Target
from animkit.nodes import Node
from animkit.rig import Rig
from animkit.testing import strategies

if TYPE_CHECKING:
    from animkit.testing.machine import KitMachine

Arguments = dict[str, SearchStrategy[Any]]

_OF_EVERY_NODE = ("position", "rotation", "scale")


def _documented_errors(rig: Rig) -> contextlib.AbstractContextManager[None]:
    """Only what this rig is due to raise, so that a handler's errors still fail the run."""
    if not rig.alive:
        return contextlib.suppress(DestroyedError)
    return contextlib.suppress(StateError) if rig.animator is None else contextlib.nullcontext()


def _given(**options: Any) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _target(machine: "KitMachine", target: Any) -> Target | None:
    """A model's name stands for that model, or for no target once it is destroyed."""
    found = machine.characters[target] if isinstance(target, str) else target
    return None if isinstance(found, Node) and not found.alive else found


def _handle(machine: "KitMachine", model: str, name: str) -> IkHandle | None:
    """The live handle of that name, or else its last one, or else any, so that few rules idle."""
    made = machine._stock.handles
    live = machine.rigs[model].ik_handles.get(name)
    return live or made.get((model, name)) or next(iter(made.values()), None)


def _change_of_mind(machine: "KitMachine", *fading: object) -> None:
    """Chance can restart any fade until it is late, which is no fault of the user's code."""
    machine._watch._memory.stuck.forget(fading)


def step(machine: "KitMachine", dt: float) -> None:
    machine.world.step(dt)


def play(machine: "KitMachine", model: str, name: str, **options: float | None) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        _change_of_mind(machine, rig.track(name))
        rig.play(name, **_given(**options))


def stop(machine: "KitMachine", model: str, name: str, fade: float | None) -> None:
    _change_of_mind(machine, machine.rigs[model].track(name))
    machine.rigs[model].stop(name, **_given(fade=fade))


def stop_all(machine: "KitMachine", model: str, fade: float | None) -> None:
    _change_of_mind(machine, *machine.rigs[model].tracks.values())
    machine.rigs[model].stop_all(**_given(fade=fade))


def set_speed(machine: "KitMachine", model: str, name: str, speed: float) -> None:
    machine.rigs[model].set_speed(name, speed)


def set_parameter(machine: "KitMachine", model: str, setting: tuple[str, str, object]) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        rig.set_parameter(*setting)


def trigger(machine: "KitMachine", model: str, of: tuple[str, str]) -> None:
    if isinstance(track := machine.rigs[model].track(of[0]), GraphTrack):
        track.trigger(of[1])


def jump(
    machine: "KitMachine", model: str, to: tuple[str, str], fade: float | None, restart: bool
) -> None:
    if isinstance(track := machine.rigs[model].track(to[0]), GraphTrack):
        track.jump(to[1], **_given(fade=fade, restart=restart or None))


def pause(machine: "KitMachine", model: str, name: str, paused: bool) -> None:
    if isinstance(track := machine.rigs[model].track(name), GraphTrack):
        track.paused = paused


def set_layer_weight(
    machine: "KitMachine", model: str, name: str, weight: float, fade: float
) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        rig.set_layer_weight(name, weight, fade)


def ik(machine: "KitMachine", model: str, control: tuple[str, Mapping[str, Any]]) -> None:
    name, options = control
    options = {**options, "target": _target(machine, options.get("target"))}
    with _documented_errors(rig := machine.rigs[model]):
        machine._stock.handles[model, name] = rig.ik(name, **_given(**options))


def set_weight(
    machine: "KitMachine", model: str, name: str, weight: float, fade: float | None
) -> None:
    if handle := _handle(machine, model, name):
        _change_of_mind(machine, handle)
        handle.set_weight(weight, **_given(fade=fade))


def set_target(machine: "KitMachine", model: str, name: str, to: object) -> None:
    if handle := _handle(machine, model, name):
        handle.set_target(_target(machine, to))


def release(machine: "KitMachine", model: str, name: str, fade: float | None) -> None:
    if handle := _handle(machine, model, name):
        _change_of_mind(machine, handle)
        handle.release(**_given(fade=fade))


def set_property(machine: "KitMachine", model: str, change: tuple[str, object]) -> None:
    if (node := machine.characters[model]).alive:
        node.set(*change)
        machine._stock.given.add((node, change[0]))


def tween(
    machine: "KitMachine", model: str, change: tuple[str, object], duration: float, easing: str
) -> None:
    """Sets a property that cannot be tweened, or that may have no value to start from."""
    node, (name, target) = machine.characters[model], change
    has_start = name in _OF_EVERY_NODE or (node, name) in machine._stock.given
    if not has_start or isinstance(target, bool | str):
        set_property(machine, model, change)
    elif node.alive:
        _change_of_mind(machine, (node, name))
        started = node.tween(name, target, duration, easing)
        machine._stock.tweens.append(started)


def cancel_tween(machine: "KitMachine", back: int) -> None:
    """The newest stock tween, or one ``back`` before it. It may have ended."""
    if tweens := machine._stock.tweens:
        tweens[max(len(tweens) - 1 - back, 0)].cancel()


def reparent(machine: "KitMachine", model: str, to: str | None) -> None:
    if (node := machine.characters[model]).alive:
        node.parent = None if to is None else getattr(machine.world, to)


def destroy_model(machine: "KitMachine", model: str) -> None:
    machine.characters[model].destroy()


def destroy_rig(machine: "KitMachine", model: str) -> None:
    machine.rigs[model].destroy()


def destroy_kit(machine: "KitMachine") -> None:
    machine.kit.destroy()


def respawn(machine: "KitMachine", model: str, late_animator: bool) -> None:
    """Brings back whichever of the model and its rig was destroyed."""
    if not machine.kit.alive:
        return
    if not machine.characters[model].alive:
        machine._spawn(model, **({"animator": False} if late_animator else {}))
    machine.rigs[model] = machine.kit.attach_rig(machine.characters[model])


def add_animator(machine: "KitMachine", model: str) -> None:
    node = machine.characters[model]
    for child in node.children if node.alive else ():
        if child.class_name in ("Humanoid", "AnimationController"):
            if not any(below.class_name == "Animator" for below in child.children):
                machine.world.create("Animator", parent=child)
            return


def in_handler(machine: "KitMachine", call: tuple[str, dict[str, Any]]) -> None:
    """Leaves a stock call for the next event to make."""
    machine._stock.waiting.append(call)


def snapshot(machine: "KitMachine") -> None:
    machine._timeline.snapshot()


def restore(machine: "KitMachine", back: int, repeat: bool) -> None:
    machine._timeline.restore(back, repeat)


ACTIONS: dict[str, Callable[..., None]] = {
    action.__name__: action
    for action in (
        *(step, play, stop, stop_all, set_speed, set_parameter),
        *(trigger, jump, pause, set_layer_weight),
        *(ik, set_weight, set_target, release),
        *(set_property, tween, cancel_tween),
        *(reparent, destroy_model, destroy_rig, destroy_kit, respawn, add_animator),
        *(in_handler, snapshot, restore),
    )
}
STOCK_RULES = frozenset(ACTIONS)
ROLLBACK = frozenset({"snapshot", "restore"})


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


def arguments(machine: type["KitMachine"], wanted: frozenset[str]) -> dict[str, Arguments]:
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
    table: dict[str, Arguments] = {
        "step": {"dt": _drawn(machine.steps)},
        "play": {
            "model": model,
            "name": name,
            "fade": default | fade,
            "speed": default | speed,
            "weight": default | weight,
        },
        "stop": {"model": model, "name": name, "fade": default | fade},
        "stop_all": {"model": model, "fade": default | fade},
        "set_speed": {"model": model, "name": name, "speed": speed},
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

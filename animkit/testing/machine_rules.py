"""What each stock rule does."""

import contextlib
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from animkit._base.errors import DestroyedError, StateError
from animkit.runtime.graph_track import GraphTrack
from animkit.runtime.ik import Handle, IkHandle, Target
from animkit.runtime.joint import Joint
from animkit.runtime.nodes import Node
from animkit.runtime.rig import Rig
from animkit.scenario.fields import PLACEMENT
from animkit.scenario.stage import controller_of

if TYPE_CHECKING:
    from animkit.testing.machine import KitMachine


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


def _handle(machine: "KitMachine", model: str, name: str) -> Handle | None:
    """The live handle of that name, or else its last one, or else any, so that few rules idle."""
    made = machine._stock.handles
    rig = machine.rigs[model]
    live = rig.ik_handles.get(name) or rig.modifier_handles.get(name)
    return live or made.get((model, name)) or next(iter(made.values()), None)


def _excuse_restart(machine: "KitMachine", *fading: object) -> None:
    """Random rules can restart a fade until it is late, which must not count as stuck."""
    machine._watch._memory.stuck.forget(fading)


_INTERRUPTIONS = (
    *("play", "stop", "stop_all", "set_speed", "jump", "pause"),
    *("reparent", "destroy_rig", "destroy_kit", "respawn"),
)


def excuse_windows(machine: "KitMachine", rule: str) -> None:
    """A window that a stock rule interrupts is not stuck. One that a transition cuts off is."""
    if rule in _INTERRUPTIONS:
        memory = machine._watch._memory
        memory.windows.forget(memory.frame.time)


def step(machine: "KitMachine", dt: float) -> None:
    machine.world.step(dt)


def play(machine: "KitMachine", model: str, name: str, **options: Any) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        _excuse_restart(machine, rig.track(name))
        rig.play(name, **_given(**options))


def stop(machine: "KitMachine", model: str, name: str, fade: float | None, **options: Any) -> None:
    _excuse_restart(machine, machine.rigs[model].track(name))
    machine.rigs[model].stop(name, **_given(fade=fade, **options))


def stop_all(machine: "KitMachine", model: str, fade: float | None, **options: Any) -> None:
    _excuse_restart(machine, *machine.rigs[model].tracks.values())
    machine.rigs[model].stop_all(**_given(fade=fade, **options))


def set_speed(machine: "KitMachine", model: str, name: str, speed: float) -> None:
    machine.rigs[model].set_speed(name, speed)


def set_lod(machine: "KitMachine", model: str, prefer_lod: bool) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        rig.set_lod(prefer_lod)


def set_parameter(machine: "KitMachine", model: str, setting: tuple[str, str, object]) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        rig.set_parameter(*setting)


def trigger(machine: "KitMachine", model: str, of: tuple[str, str]) -> None:
    if isinstance(track := machine.rigs[model].track(of[0]), GraphTrack):
        track.trigger(of[1])


def jump(
    machine: "KitMachine",
    model: str,
    to: tuple[str, str],
    fade: float | None,
    restart: bool,
    **options: Any,
) -> None:
    if isinstance(track := machine.rigs[model].track(to[0]), GraphTrack):
        track.jump(to[1], **_given(fade=fade, restart=restart or None, **options))


def pause(machine: "KitMachine", model: str, name: str, paused: bool) -> None:
    if isinstance(track := machine.rigs[model].track(name), GraphTrack):
        track.paused = paused


def set_layer_weight(
    machine: "KitMachine", model: str, name: str, weight: float, fade: float
) -> None:
    with _documented_errors(rig := machine.rigs[model]):
        rig.set_layer_weight(name, weight, fade)


def ik(machine: "KitMachine", model: str, control: tuple[str, Mapping[str, Any]]) -> None:
    """Declares an IK control, or a modifier if its options name one."""
    name, options = control
    options = {**options, "target": _target(machine, options.get("target"))}
    with _documented_errors(rig := machine.rigs[model]):
        declare: Callable[..., Handle] = rig.modify if "modifier" in options else rig.ik
        machine._stock.handles[model, name] = declare(name, **_given(**options))


def set_weight(
    machine: "KitMachine", model: str, name: str, weight: float, fade: float | None
) -> None:
    if handle := _handle(machine, model, name):
        _excuse_restart(machine, handle)
        handle.set_weight(weight, **_given(fade=fade))


def set_target(machine: "KitMachine", model: str, name: str, to: object) -> None:
    if isinstance(handle := _handle(machine, model, name), IkHandle):
        handle.set_target(_target(machine, to))


def release(machine: "KitMachine", model: str, name: str, fade: float | None) -> None:
    if handle := _handle(machine, model, name):
        _excuse_restart(machine, handle)
        handle.release(**_given(fade=fade))


def set_property(machine: "KitMachine", model: str, change: tuple[str, object]) -> None:
    if (node := machine.characters[model]).alive:
        node.set(*change)
        machine._stock.properties_set.add((node, change[0]))


def tween(
    machine: "KitMachine", model: str, change: tuple[str, object], duration: float, easing: str
) -> None:
    """Sets a property that cannot be tweened, or that may have no value to start from."""
    node, (name, target) = machine.characters[model], change
    has_start = name in PLACEMENT or (node, name) in machine._stock.properties_set
    if not has_start or isinstance(target, bool | str):
        set_property(machine, model, change)
    elif node.alive:
        _excuse_restart(machine, (node, name))
        started = node.tween(name, target, duration, easing)
        machine._stock.tweens.append(started)


def cancel_tween(machine: "KitMachine", back: int) -> None:
    """The newest stock tween, or one ``back`` before it. It may have ended."""
    if tweens := machine._stock.tweens:
        tweens[max(len(tweens) - 1 - back, 0)].cancel()


def hold(machine: "KitMachine", model: str, by: tuple[str, int] | None) -> None:
    """``by`` is a model, and a number that picks one of its attachments or joints."""
    node, holder = machine.characters[model], by and machine.characters[by[0]]
    if not node.alive:
        return
    above = holder
    while above and above.alive and above is not node and isinstance(above.held_by, Joint):
        above = above.held_by.model
    if by and holder and holder.alive and above is not node and (skeleton := holder.skeleton):
        sites = (*skeleton.attachments, *skeleton.names)
        node.held_by = holder.joint(sites[by[1] % len(sites)])
    else:
        node.held_by = None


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
    controller = controller_of(node) if node.alive else None
    if controller and not any(child.class_name == "Animator" for child in controller.children):
        machine.world.create("Animator", parent=controller)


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
        *(step, play, stop, stop_all, set_speed, set_lod, set_parameter),
        *(trigger, jump, pause, set_layer_weight),
        *(ik, set_weight, set_target, release),
        *(set_property, tween, cancel_tween, hold),
        *(reparent, destroy_model, destroy_rig, destroy_kit, respawn, add_animator),
        *(in_handler, snapshot, restore),
    )
}
STOCK_RULES = frozenset(ACTIONS)
ROLLBACK = frozenset({"snapshot", "restore"})

"""The table of calls: the keys that each takes under ``[[at]]``, and how it is made.

The recorder writes a call by its row here, and the fuzzer draws a rig call's arguments from it.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from animkit._base.errors import StateError
from animkit.assets.blending import BLENDINGS
from animkit.runtime.ik import Handle, IkHandle
from animkit.scenario import controls
from animkit.scenario import fields as f
from animkit.scenario.animators import HOOK_FIELDS, INPUTS
from animkit.scenario.fields import PLACEMENT, Field, Fields, required
from animkit.scenario.game_table import STIMULI
from animkit.scenario.modifiers import MODIFIER, build_modifier
from animkit.scenario.stage import Stage, Values, controller_of, place


@dataclass(frozen=True)
class CallKind:
    make: Callable[[Stage, Values], object]  # returns QUEUED if the call has to wait
    fields: Fields
    dependent: Callable[[Values], Fields] = lambda _: {}  # keys whose kind another key decides
    assigns: str | None = None  # the property, for a call that is an assignment in Python

    def keys(self, table: Values) -> Fields:
        return {**self.fields, **self.dependent(table)}


QUEUED = object()

ON_MODEL = {"model": required(f.MODEL)}
ON_TRACK = ON_MODEL | {"track": required(f.ANIMATION)}
_ON_PART = {"part": required(f.PART)}
_ON_HANDLE = {**controls.handle_keys("name")}

_NAMED = {"name": required(f.ANIMATION)}
_FADE = {"fade": f.SECONDS}
_PLAY = _FADE | {"speed": f.SPEED, "weight": f.WEIGHT}
_BLEND = {"blend": f.one_of("blend", *BLENDINGS)}
_SPEED = {"speed": required(f.SPEED)}
_PARAMETER = {"key": required(f.NAME), "value": required(f.PROPERTY)}
_PARENT = {"parent": required(controls.PARENT)}
_STALE = {"stale": f.FLAG}
_ON_NODE = ON_MODEL | {"child": f.NAME}
_SNAPSHOT = required(f.NAME)
_SUBJECT = ("model", "track", "part", "child", "stale")
_WEIGHT = {"weight": required(f.WEIGHT)}
_HOLD = {"by": controls.HOLDER}
_PROPERTY = {"property": required(f.NAME), "value": required(f.PROPERTY)}
_UNSET = {"property": required(f.NAME)}
_TWEEN = {
    "property": required(f.NAME),
    "target": required(f.PROPERTY),
    "duration": f.SECONDS,
    "easing": f.TEXT,
    "label": replace(f.NAME, declares="tween"),
}
_DECLARATION = ON_MODEL | {
    **_STALE,
    "name": replace(f.NAME, required=True, declares="handle"),
    "label": replace(f.NAME, declares="label"),
    "weight": f.WEIGHT,
    "fade_in": f.SECONDS,
}
_IK = {
    "type": controls.IK_TYPE,
    "target": controls.TARGET,
    "chain_root": f.JOINT,
    "end_effector": f.JOINT,
    "properties": controls.PROPERTIES,
}
_LOAD = {
    "id": replace(f.NAME, required=True, declares="animation"),
    "label": replace(f.NAME, declares="animation"),
    "pending": f.FLAG,
}
_MODIFY = {"modifier": required(MODIFIER), "mask": f.each(f.JOINT, "a list of joint names")}


def _method(find: Callable[[Stage, Values], object], name: str, fields: Fields) -> CallKind:
    """A method of what `find` returns, called with the keys that do not name that thing."""

    def make(stage: Stage, values: Values) -> object:
        arguments = {key: value for key, value in values.items() if key not in _SUBJECT}
        return getattr(find(stage, values), name)(**arguments)

    return CallKind(make, fields)


def _rig_method(name: str, fields: Fields) -> CallKind:
    return _method(Stage.rig, name, {**ON_MODEL, **_STALE, **fields})


def _track_method(name: str, fields: Fields) -> CallKind:
    return _method(Stage.track, name, {**ON_TRACK, **_STALE, **fields})


def _track_setter(name: str, field: Field) -> CallKind:
    def make(stage: Stage, values: Values) -> None:
        setattr(stage.track(values), name, values[name])

    return CallKind(make, ON_TRACK | _STALE | {name: required(field)}, assigns=name)


def _graph_method(name: str, fields: Fields) -> CallKind:
    return _method(Stage.graph_track, name, {**ON_TRACK, **_STALE, **fields})


def _set_paused(stage: Stage, values: Values) -> None:
    stage.graph_track(values).paused = values["paused"]


def _may_wait(kind: CallKind) -> CallKind:
    """For the calls of a rig that must load the track that they name."""

    def make(stage: Stage, values: Values) -> object:
        kind.make(stage, values)
        stage.keep_track(values["model"], values["name"])
        rig = stage.rig(values)
        return QUEUED if rig.alive and rig.queued and not rig.track(values["name"]) else None

    return replace(kind, make=make)


def _set_parent(stage: Stage, values: Values) -> None:
    stage.node(values).parent = stage.parent(values["parent"])


def _unset(stage: Stage, values: Values) -> None:
    stage.node(values).set(values["property"], None)


def _tween(stage: Stage, values: Values) -> None:
    arguments = {key: values[key] for key in _TWEEN if key in values and key != "label"}
    tween = stage.node(values).tween(**arguments)
    if "label" in values:
        stage.tweens[values["label"]] = tween


def _add_animator(stage: Stage, values: Values) -> None:
    controller = controller_of(stage.model(values))
    if controller is None:
        raise StateError(f"{values['model']} has no controller to hold an Animator")
    stage.world.create("Animator", parent=controller)


def _clone(stage: Stage, values: Values) -> None:
    copy = stage.model(values).clone()
    if values.get("rename", True):
        copy.name = values["name"]
    stage.models[values["name"]] = copy


def _snapshot(stage: Stage, values: Values) -> None:
    stage.snapshots[values["label"]] = stage.world.snapshot()


def _argument(stage: Stage, names: Values, key: str, written: Any) -> Any:
    """The object that a key of a control or a declaration stands for."""
    if key == "properties":
        return {name: _argument(stage, names, name, value) for name, value in written.items()}
    if key == "modifier":
        return build_modifier(written)
    is_target = controls.CONTROL_PROPERTIES.get(key) is controls.TARGET
    return stage.target(written, names) if is_target else written


def _declaration(method: str, fields: Fields) -> CallKind:
    def make(stage: Stage, values: Values) -> None:
        arguments = {
            key: _argument(stage, values, key, value)
            for key, value in values.items()
            if key not in ("model", "label", "stale")
        }
        handle: Handle = getattr(stage.rig(values), method)(**arguments)
        stage.named[values["model"], values["name"]] = handle
        if "label" in values:
            stage.labelled[values["model"], values["label"]] = handle

    return CallKind(make, {**_DECLARATION, **fields})


def _ik_handle(stage: Stage, values: Values) -> IkHandle:
    handle = stage.handle(values)
    if not isinstance(handle, IkHandle):
        raise StateError(f'"{handle.name}" is a modifier, and has no target')
    return handle


def _set_weight(stage: Stage, values: Values) -> None:
    stage.handle(values).set_weight(values["weight"], values.get("fade"))


def _set_target(stage: Stage, values: Values) -> None:
    _ik_handle(stage, values).set_target(stage.target(values["target"], values))


def _release(stage: Stage, values: Values) -> None:
    stage.handle(values).release(values.get("fade"))


def _set_on_control(stage: Stage, values: Values) -> None:
    name = values["property"]
    stage.handle(values)._node.set(name, _argument(stage, values, name, values["value"]))


def _destroy_helper(stage: Stage, values: Values) -> None:
    handle = _ik_handle(stage, values)
    if handle.helper is None:
        raise StateError(f'"{handle.name}" has no helper part')
    handle.helper.destroy()


def _stimulus(method: str) -> CallKind:
    return CallKind(lambda stage, values: stage.stimulate(method, values), STIMULI[method])


CALLS: dict[str, CallKind] = {
    "rig.play": _may_wait(_rig_method("play", _NAMED | _PLAY | _BLEND)),
    "rig.stop": _rig_method("stop", _NAMED | _FADE),
    "rig.stop_all": _rig_method("stop_all", _FADE),
    "rig.set_speed": _rig_method("set_speed", _NAMED | _SPEED),
    "rig.set_parameter": _may_wait(_rig_method("set_parameter", _NAMED | _PARAMETER)),
    "rig.set_layer_weight": _rig_method(
        "set_layer_weight", {"name": required(f.LAYER), "weight": required(f.NUMBER)} | _FADE
    ),
    "rig.set_lod": _rig_method("set_lod", {"prefer_lod": required(f.FLAG)}),
    "rig.ik": _declaration("ik", _IK),
    "rig.modify": _declaration("modify", _MODIFY),
    "rig.destroy": _rig_method("destroy", {}),
    "track.play": _track_method("play", _PLAY),
    "track.stop": _track_method("stop", _FADE),
    "track.adjust_speed": _track_method("adjust_speed", _SPEED),
    "track.adjust_weight": _track_method("adjust_weight", _FADE | _WEIGHT),
    "track.set_parameter": _track_method("set_parameter", _PARAMETER),
    "track.seek": _track_setter("time_position", f.SIGNED_SECONDS),
    "track.set_priority": _track_setter("priority", f.PRIORITY),
    "track.set_looped": _track_setter("looped", f.FLAG),
    "track.set_loop": _track_setter("loop", f.LOOP),
    "track.trigger": _graph_method("trigger", {"name": required(f.TRIGGER)}),
    "track.jump": _graph_method(
        "jump", {"state": required(f.STATE), "restart": f.FLAG} | _FADE | _BLEND
    ),
    "track.set_paused": CallKind(
        _set_paused, ON_TRACK | _STALE | {"paused": required(f.FLAG)}, assigns="paused"
    ),
    "track.destroy": _track_method("destroy", {}),
    "track.destroy_when_ended": _track_method("destroy_when_ended", {}),
    "track.finish_loading": _track_method("finish_loading", {}),
    "handle.set_weight": CallKind(_set_weight, _ON_HANDLE | _WEIGHT | _FADE),
    "handle.set_target": CallKind(_set_target, _ON_HANDLE | {"target": required(controls.TARGET)}),
    "handle.release": CallKind(_release, _ON_HANDLE | _FADE),
    "model.set": _method(Stage.node, "set", _ON_NODE | _PROPERTY),
    "model.unset": CallKind(_unset, _ON_NODE | _UNSET),
    "model.hold": CallKind(Stage.hold, _ON_NODE | _HOLD),
    "model.tween": CallKind(_tween, _ON_NODE | _TWEEN),
    "model.set_parent": CallKind(_set_parent, _ON_NODE | _PARENT, assigns="parent"),
    "model.move": CallKind(lambda stage, to: place(stage.model(to), to), ON_MODEL | PLACEMENT),
    "model.add_animator": CallKind(_add_animator, ON_MODEL),
    "model.load_animation": CallKind(Stage.load_animation, _ON_NODE | _LOAD),
    "model.clone": CallKind(
        _clone,
        ON_MODEL | {"name": replace(f.NAME, required=True, declares="model"), "rename": f.FLAG},
    ),
    "model.destroy": _method(Stage.node, "destroy", _ON_NODE),
    "control.set": CallKind(
        _set_on_control,
        _ON_HANDLE | {"property": required(f.one_of("property", *controls.CONTROL_PROPERTIES))},
        controls.value_of_property,
    ),
    "control.destroy": CallKind(lambda stage, of: stage.handle(of)._node.destroy(), _ON_HANDLE),
    "helper.destroy": CallKind(_destroy_helper, _ON_HANDLE),
    "part.move": CallKind(lambda stage, to: place(stage.part(to), to), _ON_PART | PLACEMENT),
    "part.set": _method(Stage.node, "set", _ON_PART | _PROPERTY),
    "part.unset": CallKind(_unset, _ON_PART | _UNSET),
    "part.hold": CallKind(Stage.hold, _ON_PART | _HOLD),
    "part.tween": CallKind(_tween, _ON_PART | _TWEEN),
    "part.set_parent": CallKind(_set_parent, _ON_PART | _PARENT, assigns="parent"),
    "part.destroy": CallKind(lambda stage, of: stage.part(of).destroy(), _ON_PART),
    "tween.cancel": CallKind(
        lambda stage, of: stage.tween(of).cancel(), {"label": required(f.TWEEN)}
    ),
    "script.set_inputs": CallKind(
        lambda stage, of: stage.animators.script(of["model"]).set_inputs(**of["inputs"]),
        ON_MODEL | {"inputs": required(INPUTS)},
    ),
    "script.set_controls": CallKind(
        lambda stage, of: stage.animators.script(of["model"]).set_controls(**of["controls"]),
        ON_MODEL | {"controls": required(INPUTS)},
    ),
    "script.call_hook": CallKind(
        lambda stage, of: stage.animators.script(of["model"]).call_hook(
            of["hook"], *of.get("arguments", ())
        ),
        ON_MODEL | HOOK_FIELDS,
    ),
    "kit._step": _method(lambda stage, _: stage.kit, "_step", {"dt": required(f.SECONDS)}),
    "kit.attach_rig": CallKind(Stage.attach_rig, ON_MODEL),
    "kit.destroy": _method(lambda stage, _: stage.kit, "destroy", {}),
    "world.spawn": CallKind(Stage.spawn, ON_MODEL),
    "world.create": CallKind(Stage.create, _ON_PART | {"parent": controls.PARENT}),
    "world.empty_step": CallKind(lambda stage, _: stage.world.step(0), {}),
    "world.snapshot": CallKind(_snapshot, {"label": replace(_SNAPSHOT, declares="snapshot")}),
    "world.restore": CallKind(Stage.restore, {"label": replace(_SNAPSHOT, refers_to="snapshot")}),
    **{f"game.{method}": _stimulus(method) for method in STIMULI},
}

_ASSIGNMENTS = {
    f"{name.partition('.')[0]}.{kind.assigns}": name for name, kind in CALLS.items() if kind.assigns
}


def call_name(subject: str, member: str) -> str:
    """What the table calls a method or a property of a "rig", a "track" or their like."""
    return _ASSIGNMENTS.get(f"{subject}.{member}", f"{subject}.{member}")


# A bare name is the first call that has it, so "stop" is the rig's and "seek" the track's.
CALL_NAME = f.choice(
    "call",
    {name: name for name in CALLS} | {name.partition(".")[2]: name for name in reversed(CALLS)},
)

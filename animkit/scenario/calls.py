"""Every call that can appear under ``[[at]]``: its keys, and how it is made."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from animkit.errors import StateError
from animkit.scenario import fields as f
from animkit.scenario.fields import Field, Fields, required
from animkit.scenario.stage import Stage, Values, place


@dataclass(frozen=True)
class CallKind:
    make: Callable[[Stage, Values], object]  # returns QUEUED if the call has to wait
    fields: Fields


QUEUED = object()

PLACEMENT = {"position": f.VECTOR, "rotation": f.QUATERNION, "scale": f.VECTOR}

ON_MODEL = {"model": required(f.MODEL)}
ON_TRACK = ON_MODEL | {"track": required(f.ANIMATION)}

_NAMED = {"name": required(f.ANIMATION)}
_FADE = {"fade": f.SECONDS}
_PLAY = _FADE | {"speed": f.SPEED, "weight": f.WEIGHT}
_SPEED = {"speed": required(f.SPEED)}
_PARAMETER = {"key": required(f.NAME), "value": required(f.PARAMETER)}
_PARENT = {"parent": required(f.one_of("parent", "workspace", "storage", "none"))}


def _method(find: Callable[[Stage, Values], object], name: str, fields: Fields) -> CallKind:
    """A method of what `find` returns, called with the keys that do not name that thing."""

    def make(stage: Stage, values: Values) -> object:
        arguments = {key: value for key, value in values.items() if key not in ON_TRACK}
        return getattr(find(stage, values), name)(**arguments)

    return CallKind(make, fields)


def _rig_method(name: str, fields: Fields) -> CallKind:
    return _method(Stage.rig, name, {**ON_MODEL, **fields})


def _track_method(name: str, fields: Fields) -> CallKind:
    return _method(Stage.track, name, {**ON_TRACK, **fields})


def _track_setter(name: str, field: Field) -> CallKind:
    def make(stage: Stage, values: Values) -> None:
        setattr(stage.track(values), name, values[name])

    return CallKind(make, ON_TRACK | {name: required(field)})


def _may_wait(kind: CallKind) -> CallKind:
    """For the calls of a rig that must load the track that they name."""

    def make(stage: Stage, values: Values) -> object:
        kind.make(stage, values)
        rig = stage.rig(values)
        return QUEUED if rig.alive and rig.queued and not rig.track(values["name"]) else None

    return replace(kind, make=make)


def _set_parent(stage: Stage, values: Values) -> None:
    parents = {"workspace": stage.world.workspace, "storage": stage.world.storage, "none": None}
    stage.model(values).parent = parents[values["parent"]]


def _add_animator(stage: Stage, values: Values) -> None:
    for child in stage.model(values).children:
        if child.class_name in ("Humanoid", "AnimationController"):
            stage.world.create("Animator", parent=child)
            return
    raise StateError(f"{values['model']} has no controller to hold an Animator")


def _clone(stage: Stage, values: Values) -> None:
    copy = stage.model(values).clone()
    copy.name = values["name"]
    stage.models[values["name"]] = copy


def _attach_rig(stage: Stage, values: Values) -> None:
    stage.rigs[values["model"]] = stage.kit.attach_rig(stage.model(values))


CALLS: dict[str, CallKind] = {
    "rig.play": _may_wait(_rig_method("play", _NAMED | _PLAY)),
    "rig.stop": _rig_method("stop", _NAMED | _FADE),
    "rig.stop_all": _rig_method("stop_all", _FADE),
    "rig.set_speed": _rig_method("set_speed", _NAMED | _SPEED),
    "rig.set_parameter": _may_wait(_rig_method("set_parameter", _NAMED | _PARAMETER)),
    "rig.set_lod": _rig_method("set_lod", {"prefer_lod": required(f.FLAG)}),
    "rig.destroy": _rig_method("destroy", {}),
    "track.play": _track_method("play", _PLAY),
    "track.stop": _track_method("stop", _FADE),
    "track.adjust_speed": _track_method("adjust_speed", _SPEED),
    "track.adjust_weight": _track_method("adjust_weight", _FADE | {"weight": required(f.WEIGHT)}),
    "track.set_parameter": _track_method("set_parameter", _PARAMETER),
    "track.seek": _track_setter("time_position", f.SECONDS),
    "track.set_priority": _track_setter("priority", f.PRIORITY),
    "track.set_looped": _track_setter("looped", f.FLAG),
    "track.set_loop": _track_setter("loop", f.LOOP),
    "track.destroy": _track_method("destroy", {}),
    "model.set_parent": CallKind(_set_parent, ON_MODEL | _PARENT),
    "model.move": CallKind(lambda stage, to: place(stage.model(to), to), ON_MODEL | PLACEMENT),
    "model.add_animator": CallKind(_add_animator, ON_MODEL),
    "model.clone": CallKind(
        _clone, ON_MODEL | {"name": replace(f.NAME, required=True, declares="model")}
    ),
    "model.destroy": _method(Stage.model, "destroy", ON_MODEL),
    "kit.attach_rig": CallKind(_attach_rig, ON_MODEL),
    "kit.destroy": _method(lambda stage, _: stage.kit, "destroy", {}),
}

# A bare name is the first call that has it, so "stop" is the rig's and "seek" the track's.
CALL_NAME = f.choice(
    "call",
    {name: name for name in CALLS} | {name.partition(".")[2]: name for name in reversed(CALLS)},
)

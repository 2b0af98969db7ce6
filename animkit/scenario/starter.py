"""Writes a first scenario for a file's clips."""

import os
from collections.abc import Iterator

import numpy as np

from animkit._base.errors import FormatError, StateError
from animkit.assets.anatomy import anatomy
from animkit.assets.anatomy.facing import RestPose
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.mannequin import builtin
from animkit.assets.skeleton import Skeleton
from animkit.invariants.motions import PROPERTIES
from animkit.renzora.scene import load_scene
from animkit.scenario.controls import PLACES
from animkit.scenario.recorded_names import unused
from animkit.scenario.toml_text import key, quoted

_START = """\
# A starter scenario. Save it, then: animkit run FILE --plot weights.png
# A relative path in it starts from the folder that it is saved in.
format = 1
"""
_BAKED_HEAD = """\
duration = 2.0
bundle = {file}  # its bank, layers, clips and graphs, and each model's skeleton

[models.Hero]
"""
_HEAD = """\
duration = {duration}
rate = 60  # steps a second

[models.Hero]
{model}

# The bank names what can be played. Clips of one group crossfade into each other.
"""
_PLAY = """
[[at]]
time = {time}
model = "Hero"
call = "play"
name = {name}
fade = {fade}
"""
_EXPECT = """
[[expect]]
time = {time}
model = "Hero"
track = {name}
weight = {weight}
"""
_EXPECT_START = """
[[expect]]
time = 0.0
model = {model}
track = {name}
weight = 1.0
"""
_EXPECT_MARKER = """
[[expect]]  # without a time: by the end
event = "Anim.Marker"
track = {name}
marker = "Start"
"""
_LOOK = """
# To make it look at something. forward and up are the head's own axes on this skeleton.
# [[at]]
# time = 0.0
# model = "Hero"
# call = "ik"
# name = "Look"
# end_effector = {head}
# target = {target}
# properties = {{ forward = {forward}, up = {up} }}
"""
_FAMILIAR = ("idle", "walk", "run")


def starter(file: str, bundle: Bundle) -> str:
    """A commented scenario, in ASCII, that crossfades up to three clips and lists the others."""
    file = file.replace(os.sep, "/")  # which every system reads
    if bundle.bank:
        return _for_bank(file, bundle)
    if not bundle.clips:
        raise FormatError(f"{file} has no clips, so a scenario would have nothing to play")
    played = _choose(bundle.clips)
    model = "\n".join(_model(file, bundle, [bundle.clips[name] for name in played]))
    parts = [_START, _HEAD.format(duration=float(len(played)), model=model)]
    parts += _bank(file, played, looped=bundle.sheet is None)
    parts += _timeline([quoted(name) for name in played])
    if bundle.skeleton is not None:
        parts.append(_look(bundle.skeleton))
    if others := [name for name in bundle.clips if name not in played]:
        parts.append("\n# The other clips:\n")
        parts += [f"# id = {quoted(f'{file}#{name}')}\n" for name in others]
    return "".join(parts)


def scene_starter(file: str) -> str:
    """A model for each animator of a Renzora scene, except those that are below another."""
    scene = load_scene(file)
    if not scene.animated:
        raise FormatError(f"{file} has no animators, so a scenario would have nothing to play")
    nested = {below for entity in scene.animated.values() for below in entity._descendants()}
    models, expectations, taken = [], [], set(PLACES)
    for entity in scene.animated.values():
        if entity in nested or entity.animator is None:
            continue
        taken.add(model := unused(entity.key, taken))
        animator = quoted(f"{file.replace(os.sep, '/')}#{entity.key}")
        models.append(f"\n[models.{_key(model)}]\nanimator = {animator}\n")
        models += [
            f"# script = {quoted(path)}  # from the project's root\n" for path in entity.scripts
        ]
        if first := entity.animator.first_animation:
            expectations.append(_EXPECT_START.format(model=quoted(model), name=quoted(first)))
    return "".join([_START, "duration = 2.0\n", *models, *expectations])


def _for_bank(file: str, bundle: Bundle) -> str:
    """Plays the first animation of a baked bank, and lists the others."""
    first, *others = map(quoted, bundle.bank)
    parts = [_START, _BAKED_HEAD.format(file=quoted(file))]
    parts.append(_PLAY.format(time=0.0, name=first, fade=0.0))
    parts += [f"# name = {name}\n" for name in others]
    parts.append(_EXPECT.format(time=0.0, name=first, weight=1.0))
    if bundle.skeleton is not None:
        parts.append(_look(bundle.skeleton))
    return "".join(parts)


def _model(file: str, bundle: Bundle, played: list[Clip]) -> Iterator[str]:
    if bundle.skeleton is not None:
        yield f"skeleton = {quoted(file)}"
    if bundle.sheet is not None:
        yield f"sheet = {quoted(file)}"
    if bundle.skeleton is not None or bundle.sheet is not None:
        return
    channels = [(to, prop) for clip in played for to, of in clip.channels.items() for prop in of]
    targets = dict.fromkeys(target for target, _ in channels if target)
    mannequin = builtin().skeleton
    assert mannequin is not None
    if not targets.keys().isdisjoint(mannequin.names) or all(
        target and prop in PROPERTIES for target, prop in channels
    ):
        yield "# The file has no skeleton, so this is the built-in mannequin."
        return
    yield 'skeleton = "none"  # the clips animate properties'
    taken = {"Hero", *PLACES}
    for target in targets:
        taken.add(part := unused(target, taken))
        yield f'\n[parts.{_key(part)}]\nparent = "Hero"'
        if part != target:
            yield f"name = {quoted(target)}"


def _look(skeleton: Skeleton) -> str:
    """At a point ahead and to one side. Empty without a head that faces a known way."""
    body = anatomy(skeleton)
    head = body.joints.get("head")
    if head is None or body.forward is None or body.up is None:
        return ""
    try:
        axes = body.look_axes(head)
    except StateError:
        return ""
    places = RestPose(skeleton).places
    ahead = np.ptp(places, axis=0).max() * (body.forward + np.cross(body.up, body.forward) / 2)
    vectors = axes | {"target": places[skeleton.index(head)] + ahead}
    rounded = {name: (np.round(vector, 3) + 0.0).tolist() for name, vector in vectors.items()}
    return _LOOK.format(head=quoted(head), **rounded)


def _key(name: str) -> str:
    return key(name) if name.isascii() else quoted(name)


def _choose(clips: dict[str, Clip]) -> list[str]:
    """An idle, a walk and a run where there are such, then clips that move, then poses."""
    familiar = [
        min(alike, key=len)
        for word in _FAMILIAR
        if (alike := [name for name in clips if word in name.casefold()])
    ]
    others = sorted(clips, key=lambda name: clips[name].length == 0)
    return list(dict.fromkeys([*familiar, *others]))[:3]


def _bank(file: str, played: list[str], looped: bool) -> Iterator[str]:
    for name in played:
        yield f'[bank.{_key(name)}]\nid = {quoted(f"{file}#{name}")}\ngroup = "Body"\n'
        if looped:
            yield "looped = true\n"
        if name == played[-1]:
            yield 'markers = [{ name = "Start", time = 0.0 }]  # seconds into the clip\n'
        yield "\n"


def _timeline(names: list[str]) -> Iterator[str]:
    yield "# Calls run at exactly their time, with the argument names of the Python API."
    for index, name in enumerate(names):
        yield _PLAY.format(time=float(index), name=name, fade=0.4 if index else 0.0)
    yield "\n# An expectation that is not met makes the run fail. Fades are linear."
    yield _EXPECT.format(time=0.2, name=names[0], weight=1.0)
    for index, name in enumerate(names[1:], start=1):
        yield _EXPECT.format(time=index + 0.2, name=name, weight=0.5)
    yield _EXPECT_MARKER.format(name=names[-1])

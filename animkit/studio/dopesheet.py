"""What the timeline shows of a clip: its tracks, their keys' times, and its markers."""

import base64

from animkit._base.easing import easing_name, parse_easing
from animkit._base.printable import printable
from animkit.assets.skeleton import Skeleton
from animkit.editor import EASING_MENU, ClipEditor
from animkit.editor.keys import keys_of
from animkit.editor.values import joint_named
from animkit.inspector.curves import Json

_MENU = {easing_name(parse_easing(name)): label for label, name in EASING_MENU.items()}


def easing_label(name: str) -> str:
    """Its entry in the menu, however it is spelled, or else its name."""
    return _MENU.get(easing_name(parse_easing(name)), name)


def pack_targets(editor: ClipEditor | None, skeleton: Skeleton | None) -> list[Json]:
    """The model, each joint as the clip spells it, and the nodes that have tracks."""
    tracks = editor.tracks if editor else []
    keyed = {name: joint_named(skeleton, name) for name in dict.fromkeys(t.target for t in tracks)}
    spelled = {joint: name for name, joint in keyed.items()}
    joints = {
        spelled.get(name, name): n for n, name in enumerate(skeleton.names if skeleton else ())
    }
    return [
        {"name": name, "label": printable(name) or "Model", "joint": joints.get(name)}
        for name in dict.fromkeys(["", *joints, *keyed])
    ]


def pack_dopesheet(editor: ClipEditor) -> Json:
    """Tracks of captured motion have the same times, so each list of times is sent once."""
    clip, tracks = editor.clip, []
    times: dict[bytes, int] = {}
    for track in editor.tracks:
        keys = keys_of(clip, track)
        easings = "linear" if keys is None else keys.interpolation
        names = (easings,) if isinstance(easings, str) else easings
        labels = {name: easing_label(name) for name in set(names)}
        packed = b"" if keys is None else keys.times.astype("<f8").tobytes()
        tracks.append(
            {
                "target": track.target,
                "property": track.property,
                "label": printable(track.property),
                "times": times.setdefault(packed, len(times)),
                "easings": [labels[name] for name in names],  # one for all, or one for each
                "isMuted": track.property in clip.muted.get(track.target, ()),
            }
        )
    return {
        "length": clip.length,
        "tracks": tracks,
        "times": [base64.b64encode(packed).decode() for packed in times],
        "markers": [{"time": m.time, "label": printable(m.name)} for m in clip.markers],
    }

"""Small bundles that between them use every field. Run with a folder, it seeds the fuzzer."""

import sys
from pathlib import Path

import numpy as np

import animkit as ak


def samples():
    rng = np.random.default_rng(0)

    def keys(width, interpolation="linear", tangents=False):
        values, into, out = rng.normal(size=(3, 3, width))
        slopes = {"in_tangents": into, "out_tangents": out} if tangents else {}
        return ak.Keys([0, 0.25, 1], values, interpolation, **slopes)

    names, parents = ["rig:Hips", "Kné", "足"], [-1, 2, 0]
    rest = [rng.normal(size=(3, width)) for width in (3, 4, 3)]
    plain = ak.Clip("Plain", {"Hips": {"translation": keys(3), "rotation": keys(4)}}, looped=True)
    eased = ak.Clip(
        "Eased",
        {
            "Kné": {"rotation": keys(4, ["BackOut(2.5)", "Steps(4, End)", "step"])},
            "足": {"scale": keys(3, "Elastic(20)")},
        },
        priority="Core",
        nlerp=True,
        from_rest=True,
    )
    cubic = ak.Clip(
        "Cubic",
        {"足": {"rotation": keys(4, "cubic", tangents=True)}, "": {"glow": keys(1, "step")}},
        length=2,
        markers=[ak.Marker(0.5, "Step", "left 🦶"), ak.Marker(2, "End")],
    )
    skeleton = ak.Skeleton(names, parents, *rest)
    parts = ak.Skeleton(names, parents, *rest, rng.normal(size=(3, 7)))
    dressed = parts.replace(
        skins=[
            ak.Skin(["足", "rig:Hips"], np.arange(32).reshape(2, 4, 4), "Bödy"),
            ak.Skin([], np.empty((0, 4, 4))),
        ],
        morph_weights={"Kné": [0.1, -2], "足": [1]},
        attachments={"Grip": ak.Attachment("足", (1, 2, 3), (0, 1, 0, 0))},
    )
    lamp = {
        "on": ak.Keys([0, 1], [True, False]),
        "color": ak.Keys([0, 1], rng.random((2, 4)), kind="color"),
        "aim": ak.Keys([0, 1], [[0, 0, 0], [0, 360, 0]], kind="rotation"),
        "bulb": ak.Keys([0, 1], [0, 3], kind="index"),
    }
    sway = {"range": [0, 2], "fps": 11, "loop": "pingpong", "events": [{"frame": 1, "name": "Mid"}]}
    blink = {"frames": [1, 0], "durations": [0.25, 0.5], "loop": "once"}
    trim = {"trim_x": 1, "trim_y": 2, "source_w": 7, "source_h": 9, "rotated": True}
    frames = [{"x": 0, "y": 0, "w": 2, "h": 3}, {"x": 2, "y": 1, "w": 4, "h": 5} | trim]
    atlas = ak.SpriteSheet(
        "héro.png",
        atlas={"width": 8, "height": 6, "frames": frames},
        size=(2, 3),
        pivot=(0.25, 0),
        filter="linear",
        color="#ff800040",
        clips={"Blink": blink},
    )
    page = {"texture": "b.png", "width": 16, "height": 12, "first_frame": 1}
    named = [frames[0], frames[1] | {"name": "é/1.png"}]
    paged = {"width": 2, "height": 3, "frames": named, "pages": [page]}
    grid = ak.SpriteSheet(columns=3, rows=2, clips={"Sway": sway})
    graph = ak.Graph(
        {"Plain": plain, "Cubic": cubic},
        params={"x": 0.1, "y": 0, "on": True},
        triggers=["go"],
        trees={
            "gait": {
                "space": [{"clip": "Plain", "at": 0}, {"clip": "Cubic", "at": 2}],
                "param": "x",
            }
        },
        states={
            "Plain": {"loop": "pingpong", "speed": -0.3, "events": [{"name": "Step", "at": 0.1}]},
            "Mixed": {"lerp": ["Plain", {"tree": "gait"}], "param": "y", "blend_in": 0.1},
            "Added": {"additive": [{"tree": "gait"}, "Cubic"], "param": "x", "blend_out": 0},
            "Aimed": {"space": [{"tree": "gait", "at": [1, -2]}], "param": ["y", "x"]},
            "Empty": {"clip": None},
        },
        transitions=[
            {"from": "*", "to": "Mixed", "trigger": "go", "when": {"on": False}, "fade": 0.3},
            {"from": ["Mixed", "Aimed"], "to": "Added", "when": {"x": {"gt": 0.1, "lte": 2}}},
            {"from": "Added", "to": "Empty", "exit_time": 0.9, "elapsed": 0.7},
        ],
        initial="Mixed",
        fade=0.2,
        latch_triggers=True,
    )
    swaying = ak.Graph(
        grid.clips, states={"Sway": {"events": [{"name": "E", "frame": 2}]}}, open_params=True
    )
    wave = np.sin(np.linspace(0, 3, 40))[:, None] * [0.1, 0.2, 0, 0] + [0, 0, 0, 1]
    waving = {"Kné": {"rotation": ak.Keys(np.linspace(0, 1, 40), wave)}, "Lamp": lamp}
    bobbing = {"rotation": waving["Kné"]["rotation"]}
    bobbing["translation"] = ak.Keys(np.linspace(0, 1, 40), wave[:, :3])
    sampled = (
        plain.replace(channels={"Hips": bobbing}),
        cubic.replace(channels=waving, from_rest=True),
    )
    steps = ["Step", ak.Marker(0.5, "Hit", "lëft", until=0.25), ak.Marker(0.1, "Dust")]
    walk = {"id": "Plain", "group": "Legs", "markers": steps, "loop": "pingpong", "sync": ["Step"]}
    walk |= {"root_motion": "rig:Hips", "root_motion_axes": "y", "root_motion_turns": False}
    greet = {"id": "Moves", "layer": "Ärm", "priority": "Idle", "speed": -2, "blend": "inertial"}
    greet |= {"fade_in": 0, "fade_out": 0.5, "hold": True, "resume": True}
    layers = {
        "Ärm": {"mask": "足", "space": "model", "weight": 0.5},
        "Lean": {"mode": "add", "mask": ["Kné", "足"], "reference": cubic},
        "Off": {"mask": []},
    }
    return {
        "bank": ak.Bundle(
            skeleton,
            [plain],
            graphs={"Moves": ak.Graph([plain])},
            bank={"Walk": walk, "Greet": greet, "Later": {"id": "streamed"}},
            layers=layers,
            smooth_fades=True,
        ),
        "graph": ak.Bundle(skeleton, graphs={"Locomotion": graph}),
        "sprite graphs": ak.Bundle(sheet=grid, graphs={"a": swaying, "b": ak.Graph(grid.clips)}),
        "kinds": ak.Bundle(skeleton, [ak.Clip("Lamp", {"Lamp": lamp}, pingpong=True)]),
        "grid": ak.Bundle(sheet=grid),
        "atlas": ak.Bundle(skeleton, sheet=atlas),
        "roles and pages": ak.Bundle(
            skeleton.replace(
                roles={"hips": "rig:Hips", "leftFoot": "足"},
                properties={"Kné": {"on": True, "glow": 0.1}, "": {"tint": (1, 2, 3)}},
            ),
            [plain, eased, cubic],
            ak.SpriteSheet("a.png", atlas=paged),
        ),
        "empty": ak.Bundle(None),
        "skeleton": ak.Bundle(parts),
        "dressed": ak.Bundle(dressed),
        "clips": ak.Bundle(None, {"a": ak.Clip("", {}), "b": plain}),
        "compressed": ak.Bundle(skeleton, [ak.compress(each, skeleton, 1) for each in sampled]),
        "plain": ak.Bundle(skeleton, [plain]),
        "eased": ak.Bundle(parts, [eased]),
        "cubic": ak.Bundle(skeleton, [cubic]),
        "everything": ak.Bundle(parts, {"Plain": plain, "Other name": eased, "Cubic": cubic}),
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, bundle in samples().items():
        ak.save(folder / f"{name}.akb", bundle)

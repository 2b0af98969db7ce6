"""One character, and an animation from another file with other names, units and axes."""

import json
import tempfile
from pathlib import Path

import animkit as ak

CHARACTER = {  # glTF: metres, Y up
    "asset": {"version": "2.0"},
    "nodes": [
        {"name": "hero:Hips", "translation": [0, 1, 0], "children": [1]},
        {"name": "hero:Head", "translation": [0, 0.7, 0]},
    ],
    "skins": [{"joints": [0, 1]}],
}
JUMP = """HIERARCHY
ROOT mocap:pelvis
{
    OFFSET 0 0 0
    CHANNELS 3 Xposition Yposition Zposition
}
MOTION
Frames: 2
Frame Time: 0.5
0 0 100
0 0 140
"""  # BVH: centimetres and Z up, neither of which the file can say

with tempfile.TemporaryDirectory() as folder:
    hero_file, jump_file = Path(folder, "hero.gltf"), Path(folder, "jump.bvh")
    hero_file.write_text(json.dumps(CHARACTER))
    jump_file.write_text(JUMP)

    hero = ak.load(hero_file, strip_namespaces=True).skeleton
    mocap = ak.load(jump_file, scale=0.01, file_up="z", up="y", names={"pelvis": "Hips"})

(jump,) = mocap.clips.values()
print("joints:", ", ".join(hero.names))
print("unmatched:", len(ak.bind_animation(jump, hero).unmatched))
start, top = ak.sample(jump, hero, [0, 0.5])[:, hero.index("Head"), 1, 3]
print(f"the head rises from {start:.2f} m to {top:.2f} m")

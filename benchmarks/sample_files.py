"""Writes a motion of any length in each format, for the benchmark of loading."""

import json
import struct
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

import animkit as ak

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from formats import roblox_writer
from formats.fbx_writer import Fbx

JOINTS = 30
RATE = 120


def angles(frames: int) -> np.ndarray:
    """Degrees about three axes, as (frames, JOINTS, 3). No channel is constant."""
    speeds = np.random.default_rng(3).uniform(1, 5, (JOINTS, 3))
    return 60 * np.sin(np.arange(frames)[:, None, None] / RATE * speeds + speeds)


def write_bvh(path: Path, frames: int) -> None:
    turns = "Zrotation Xrotation Yrotation"
    lines = ["HIERARCHY", "ROOT Joint0", "{", "OFFSET 0 0 0"]
    lines.append(f"CHANNELS 6 Xposition Yposition Zposition {turns}")
    for joint in range(1, JOINTS):
        lines += [f"JOINT Joint{joint}", "{", "OFFSET 0 1 0", f"CHANNELS 3 {turns}"]
    lines += ["End Site", "{", "OFFSET 0 1 0", *"}" * (JOINTS + 1)]
    lines += ["MOTION", f"Frames: {frames}", f"Frame Time: {1 / RATE:.6f}"]
    rows = angles(frames).reshape(frames, -1)
    np.savetxt(path, np.hstack([rows[:, :3], rows]), "%.4f", header="\n".join(lines), comments="")


def write_glb(path: Path, frames: int) -> None:
    turns = np.insert(np.radians(angles(frames)) / 2, 3, 1, axis=2)
    turns /= np.linalg.norm(turns, axis=2, keepdims=True)
    data = np.concatenate([np.arange(frames) / RATE, turns.swapaxes(0, 1).ravel()]).astype("<f4")
    floats = {"bufferView": 0, "componentType": 5126, "count": frames}
    joints = range(JOINTS)
    animation = {
        "samplers": [{"input": 0, "output": 1 + j} for j in joints],
        "channels": [{"sampler": j, "target": {"node": j, "path": "rotation"}} for j in joints],
    }
    document = {
        "asset": {"version": "2.0"},
        "nodes": [*({"children": [j]} for j in joints[1:]), {}],
        "buffers": [{"byteLength": data.nbytes}],
        "bufferViews": [{"buffer": 0, "byteLength": data.nbytes}],
        "accessors": [floats | {"type": "SCALAR"}]
        + [floats | {"type": "VEC4", "byteOffset": frames * (4 + 16 * j)} for j in joints],
        "animations": [animation],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", data.nbytes, b"BIN\0") + data.tobytes()
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_roblox(path: Path, frames: int) -> None:
    keyframes = []
    for index, row in enumerate(np.radians(angles(frames))):
        chain = []
        for joint, (turn, *shift) in enumerate(row):
            cframe, cos, sin = np.eye(4), np.cos(turn), np.sin(turn)
            cframe[:2] = [[cos, -sin, 0, shift[0]], [sin, cos, 0, shift[1]]]
            chain = [roblox_writer.pose(f"Joint{joint}", *chain, cframe=cframe)]
        keyframes.append(roblox_writer.keyframe(index / RATE, *chain))
    encode = roblox_writer.as_xml if path.suffix == ".rbxmx" else roblox_writer.as_binary
    path.write_bytes(encode(roblox_writer.sequence("Sway", *keyframes)))


def write_saved(path: Path, frames: int) -> None:
    write_glb(path, frames)
    ak.save(path, ak.load(path))


def write_fbx(path: Path, frames: int) -> None:
    scene, node = Fbx(), 0
    scene.take("Take", 0, (frames - 1) / RATE)
    for joint, turns in enumerate(angles(frames).swapaxes(0, 1)):
        node = scene.joint(f"Joint{joint}", node, t=(0, 1, 0))
        scene.keys(node, "r", np.arange(frames) / RATE, turns)
    path.write_bytes(scene.binary())


def write_usd(path: Path, frames: int) -> None:
    turns = np.insert(np.radians(angles(frames)) / 2, 0, 1, axis=2)
    turns /= np.linalg.norm(turns, axis=2, keepdims=True)
    samples = {frame: list(map(tuple, row)) for frame, row in enumerate(turns.round(6).tolist())}
    joints = json.dumps([f"Joint{joint}" for joint in range(JOINTS)])
    path.write_text(
        f'#usda 1.0\n(timeCodesPerSecond = {RATE})\ndef SkelAnimation "Take" {{\n'
        f"uniform token[] joints = {joints}\nquatf[] rotations.timeSamples = {samples}\n}}\n"
    )


# A format's name, its suffix, what writes a file of so many frames, and the smaller of two counts.
FORMATS: list[tuple[str, str, Callable[[Path, int], None], int]] = [
    ("BVH", ".bvh", write_bvh, 3000),
    ("glTF", ".glb", write_glb, 3000),
    ("FBX", ".fbx", write_fbx, 300),
    ("USD", ".usda", write_usd, 1000),
    ("Roblox binary", ".rbxm", write_roblox, 200),
    ("Roblox XML", ".rbxmx", write_roblox, 100),
    (".anim", ".anim", write_saved, 200),
    ("AKB", ".akb", write_saved, 3000),
]

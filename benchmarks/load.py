"""How loading grows with the number of frames, and BVH beside other readers."""

import importlib
import json
import pickle
import re
import struct
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import bvhio
import numpy as np
from pymotion.io.bvh import BVH
from rich.console import Console
from rich.table import Table

import animkit as ak
from animkit.formats.files import InputFile
from animkit.formats.options import LoadOptions

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
from formats import roblox_writer
from formats.fbx_writer import Fbx

JOINTS = 30
RATE = 120
GROWTH_LIMIT = 12  # for ten times the frames
PUBLIC_BVH = ("cmu_12_01_walk.bvh", "benchmark.bvh")  # a long walk, and one frame of many joints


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


def load_here(path: str) -> object:
    """As ak.load, but FBX and USD are read in this process, where their cost can be seen."""
    extra = {".fbx": "fbx", ".usda": "usd"}.get(Path(path).suffix)
    if extra is None:
        return ak.load(path)
    with InputFile(path) as file:
        reader = importlib.import_module(f"animkit.formats.{extra}.reader")
        return pickle.loads(pickle.dumps(reader.read(file, LoadOptions())))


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


def read_with_pymotion(path: str) -> object:
    reader = BVH()
    reader.load(path)
    return reader.get_data()  # quaternions, which the other two also give


BVH_READERS: dict[str, Callable[[str], object]] = {
    "animkit": ak.load,
    "bvhio": bvhio.readAsBvh,
    "upc-pymotion": read_with_pymotion,
    "upc-pymotion, parsing alone": lambda path: BVH().load(path),
}


def cpu_seconds(read: Callable[[str], object], path: Path) -> float:
    start = time.process_time()
    _held = read(str(path))  # so that freeing it is not timed
    return time.process_time() - start


def resident_bytes(field: str) -> int:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024


def load_cost(warm_up: Path, path: Path) -> tuple[float, float]:
    """CPU seconds, and how far resident memory rose, which counts what C allocates too."""
    load_here(str(warm_up))
    if sys.platform != "linux":
        return cpu_seconds(load_here, path), float("nan")
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = resident_bytes("VmRSS")
    return cpu_seconds(load_here, path), resident_bytes("VmHWM") - before


def growth(folder: Path, rounds: int) -> Table:
    table = Table(
        *("format", "frames", "ms", "growth", "MB", "growth"),
        title=f"Ten times the frames: {JOINTS} joints, CPU time, best of {rounds}",
    )
    # A process for each load, or a small file would fit in the memory that an earlier one left.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name, suffix, write, frames in FORMATS:
            paths = {count: folder / f"{count}{suffix}" for count in (2, frames, 10 * frames)}
            for count, path in paths.items():
                write(path, count)
            warm_up, *sizes = paths.values()
            costs = [list(pool.map(load_cost, [warm_up] * 2, sizes)) for _ in range(rounds)]
            cells = [name, f"{frames:,} to {10 * frames:,}"]
            for small, large in (np.min(costs, axis=0) * [1e3, 1e-6]).T:
                verdict = f", over {GROWTH_LIMIT}x" if large > GROWTH_LIMIT * small else ""
                cells += [f"{small:,.1f} to {large:,.1f}", f"{large / small:.1f}x{verdict}"]
            table.add_row(*cells)
    return table


def bvh_readers(paths: list[Path], rounds: int) -> Table:
    ours, *peers = BVH_READERS
    table = Table(
        *("file", f"{ours}, ms", *peers),
        title=f"BVH: other readers' CPU time over animkit's, best of {rounds}",
    )
    for path in paths:
        turns = [[cpu_seconds(read, path) for read in BVH_READERS.values()] for _ in range(rounds)]
        best, *others = np.min(turns, axis=0)
        table.add_row(path.name, f"{best * 1e3:.1f}", *(f"{t / best:.1f}x" for t in others))
    return table


def report(data: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        Console().print(growth(Path(name), rounds))
        generated = Path(name, "generated.bvh")
        write_bvh(generated, 3000)
        public = [path for file in PUBLIC_BVH if (path := data / "bvh" / file).is_file()]
        Console().print(bvh_readers([generated, *public], rounds))

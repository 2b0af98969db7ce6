"""How loading grows with the number of frames, and BVH beside other readers."""

import importlib
import pickle
import re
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
from sample_files import FORMATS, JOINTS, write_bvh

import animkit as ak
from animkit.formats.files import InputFile
from animkit.formats.options import LoadOptions

GROWTH_LIMIT = 12  # for ten times the frames
PUBLIC_BVH = ("cmu_12_01_walk.bvh", "benchmark.bvh")  # a long walk, and one frame of many joints


def load_here(path: str) -> object:
    """As ak.load, but FBX and USD are read in this process, where their cost can be seen."""
    extra = {".fbx": "fbx", ".usda": "usd"}.get(Path(path).suffix)
    if extra is None:
        return ak.load(path)
    with InputFile(path) as file:
        reader = importlib.import_module(f"animkit.formats.{extra}.reader")
        return pickle.loads(pickle.dumps(reader.read(file, LoadOptions())))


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

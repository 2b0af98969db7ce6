"""Times animkit's public API beside a plain C loop on the same work. Run it with `make bench`."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import load
import numpy as np
from plain_loop import PlainLoop
from rich.console import Console
from rich.table import Table

import animkit as ak

ROOT = Path(__file__).resolve().parent.parent
WALK, RUN = "Walking_A", "Running_A"
RATE = 60
LOAD_ROUNDS = 5  # at most, since each starts processes


@dataclass
class Workload:
    """The same work done both ways. ``difference`` compares their latest outputs."""

    count: int
    animkit: Callable[[], object]
    plain: Callable[[], object]
    output: np.ndarray
    difference: Callable[[], float]


def crowd_world(knight: ak.Bundle, count: int) -> tuple[ak.World, np.ndarray, np.ndarray]:
    """Characters that each blend a walk and a run, with their own phases and weights."""
    rng = np.random.default_rng(1)
    clips = [knight.clips[WALK], knight.clips[RUN]]
    phases = rng.random((count, 2)) * [clip.length for clip in clips]
    blends = rng.uniform(0.05, 0.95, count)

    world = ak.World()
    kit = ak.Kit(world)
    for clip in clips:
        world.assets[clip.name] = clip
        kit.register(clip.name, id=clip.name, looped=True)
    for i, blend in enumerate(blends):
        rig = kit.attach_rig(world.spawn(f"Knight{i}", knight.skeleton))
        rig.play(WALK, fade=0, weight=1 - blend).time_position = phases[i, 0]
        rig.play(RUN, fade=0, weight=blend).time_position = phases[i, 1]
    return world, phases, blends


def crowd(knight: ak.Bundle, plain: PlainLoop, count: int = 10_000) -> Workload:
    world, phases, blends = crowd_world(knight, count)
    clips = [knight.clips[WALK], knight.clips[RUN]]
    ours = world.poses(knight.skeleton)

    def frame() -> None:
        world.step(1 / RATE)
        world.poses(knight.skeleton, out=ours)

    characters = plain.characters([plain.clip(clip) for clip in clips], phases, blends)
    theirs = np.empty_like(ours)
    return Workload(
        count,
        frame,
        lambda: plain.crowd(characters, world.time, theirs),
        ours,
        lambda: float(np.abs(ours - theirs.swapaxes(-1, -2)).max()),
    )


def scrub(knight: ak.Bundle, plain: PlainLoop, count: int = 8192) -> Workload:
    """One clip's local pose at random times."""
    clip = knight.clips[WALK]
    times = np.random.default_rng(2).random(count) * clip.length
    ours = ak.sample(clip, knight.skeleton, times, "local")
    plain_clip, theirs = plain.clip(clip), np.empty_like(ours)

    def difference() -> float:
        aligned = theirs.copy()  # q and -q are one rotation
        aligned[..., 3:7] *= np.sign((ours * theirs)[..., 3:7].sum(-1, keepdims=True))
        return float(np.abs(ours - aligned).max())

    return Workload(
        count,
        lambda: ak.sample(clip, knight.skeleton, times, "local", out=ours),
        lambda: plain.scrub(plain_clip, times, theirs),
        ours,
        difference,
    )


WORKLOADS = {"crowd": crowd, "scrub": scrub}


def measure(contenders: list[Callable[[], object]], count: int, rounds: int) -> list[float]:
    """The best nanoseconds an item for each.

    They take turns, so that a busy machine or a changing clock speed affects them all.
    """
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for i, contender in enumerate(contenders):
            start = time.perf_counter_ns()
            contender()
            best[i] = min(best[i], (time.perf_counter_ns() - start) / count)
    return best


def rollback(knight: ak.Bundle, rounds: int, count: int = 1000) -> str:
    """A snapshot into a reused buffer and a restore, beside one posed frame."""
    world, _, _ = crowd_world(knight, count)
    poses, snapshot = world.poses(knight.skeleton), world.snapshot()

    def frame() -> None:
        world.step(1 / RATE)
        world.poses(knight.skeleton, out=poses)

    posed, rolled = measure([frame, lambda: world.restore(world.snapshot(snapshot))], count, rounds)
    return (
        f"rollback of {count:,} rigs: {rolled:,.0f} ns a rig, "
        f"{rolled / posed:.2f} of a posed frame's {posed:,.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*WORKLOADS, "rollback", "load"], help="run one workload")
    parser.add_argument("--rounds", type=int, default=30)
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    data = Path(os.environ.get("ANIMKIT_TEST_DATA", ROOT.parent / "shared/data"))
    if arguments.only in (None, "load"):
        load.report(data, min(arguments.rounds, LOAD_ROUNDS))
    if arguments.only == "load":
        return
    path = data / "gltf/Knight.glb"
    if not path.is_file():
        sys.exit(f"{path} is missing; set ANIMKIT_TEST_DATA to a folder with gltf/Knight.glb")

    knight = ak.load(path)
    plain = PlainLoop(ROOT / "build/bench/plain_loop.so", knight.skeleton)
    table = Table(
        *("workload", "animkit", "plain loop", "ratio", "difference", "output alone"),
        title=f"ns a pose: {len(knight.skeleton)} joints, {ak.simd()}, best of {arguments.rounds}",
    )
    for name in (name for name in WORKLOADS if arguments.only in (None, name)):
        workload = WORKLOADS[name](knight, plain)
        contenders = [partial(workload.output.fill, 1), workload.animkit, workload.plain]
        floor, ours, theirs = measure(contenders, workload.count, arguments.rounds)
        ratio, difference = f"{theirs / ours:.1f}x", f"{workload.difference():.1e}"
        table.add_row(name, f"{ours:,.0f}", f"{theirs:,.0f}", ratio, difference, f"{floor:,.0f}")
    if table.rows:
        Console().print(table)
    if arguments.only in (None, "rollback"):
        print(rollback(knight, arguments.rounds))


if __name__ == "__main__":
    main()

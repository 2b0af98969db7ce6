"""`make promise`: adds today's public surface to the lists in promised/, and drops nothing."""

import argparse
import importlib
import re
import sys
from pathlib import Path

from release.c_surface import c_surface
from release.cli_surface import cli_surface, plugin_surface
from release.python_surface import accepts_the_same_calls, python_surface
from system import LIBRARY

from animkit.cli.app import app
from animkit.testing import plugin

PROMISED = Path(__file__).with_name("promised")
UMBRELLA = Path(__file__).resolve().parents[2] / "csrc/include/animkit/animkit.h"
PUBLIC_MODULES = [
    "animkit",
    "animkit.editor",
    "animkit.luau",
    "animkit.renzora",
    "animkit.scenario",
    "animkit.testing",
    "animkit.testing.strategies",
]
SURFACES = {
    "c.txt": lambda: c_surface(UMBRELLA, LIBRARY),
    "python.txt": lambda: python_surface(list(map(importlib.import_module, PUBLIC_MODULES))),
    "cli.txt": lambda: cli_surface("animkit", app) + plugin_surface(plugin),
}
_PYTHON_CALL = re.compile(r"([\w.]+)(\(.*\))")


def broken(promised, surface):
    """The promised lines that no longer hold."""
    lines = set(surface)
    signatures = dict(call.groups() for line in surface if (call := _PYTHON_CALL.fullmatch(line)))

    def holds(line):
        call = _PYTHON_CALL.fullmatch(line)
        if line in lines or not call or call[1] not in signatures:
            return line in lines
        return accepts_the_same_calls(call[2], signatures[call[1]])

    return [line for line in promised if not holds(line)]


def read(path):
    return path.read_text(encoding="utf-8").splitlines()


def update(folder, surfaces, afresh=False):
    before = {name: [] if afresh else read(folder / name) for name in surfaces}
    lost = [f"{name}: {line}" for name in surfaces for line in broken(before[name], surfaces[name])]
    if lost:
        sys.exit("\n  ".join(["Nothing was written, because these promises are broken:", *lost]))
    for name, lines in surfaces.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        print(f"{name}: {len(lines)} lines, {len(set(lines) - set(before[name]))} of them new")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--afresh", action="store_true", help="forget all earlier promises")
    afresh = parser.parse_args().afresh
    update(PROMISED, {name: surface() for name, surface in SURFACES.items()}, afresh)

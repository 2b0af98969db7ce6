"""Keeps the module paths of earlier releases working, for programs and for pickles."""

import importlib
import importlib.machinery
import importlib.util
import sys
from types import ModuleType

# Former path to present path, below `animkit`. A package's entry covers its modules.
MOVED = {
    "formats.anim.folder": "formats.extraction",
    "_arrays": "_base.arrays",
    "_dispatch": "runtime.dispatch",
    "_from_c": "assets.from_c",
    "_gate": "runtime.gate",
    "_loader": "runtime.injected_loader",
    "_log": "_base.log",
    "_native": "_base.native",
    "_poser": "runtime.poser",
    "_values": "runtime.values",
    "_view": "runtime.view",
    "binding": "runtime.binding",
    "bundle": "assets.bundle",
    "bus": "runtime.bus",
    "call_text": "runtime.call_text",
    "clip": "assets.clip",
    "config": "assets.bank.config",
    "crowd": "runtime.crowd",
    "easing": "_base.easing",
    "errors": "_base.errors",
    "explain": "runtime.explain",
    "formats.fbx.kept": "formats.fbx.reference_counts",
    "formats.linear": "formats.resampling",
    "formats.names": "assets.names",
    "formats.transforms": "assets.transforms",
    "graph": "assets.graph",
    "graph_track": "runtime.graph_track",
    "ik": "runtime.ik",
    "joint": "runtime.joint",
    "journal": "runtime.journal",
    "kit": "runtime.kit",
    "layer": "assets.bank.layer",
    "loop": "assets.loop",
    "mannequin": "assets.mannequin",
    "modifiers": "assets.modifiers",
    "nodes": "runtime.nodes",
    "printable": "_base.printable",
    "rig": "runtime.rig",
    "sampling": "assets.sampling",
    "scenario.cast": "scenario.recorded_names",
    "scenario.inner": "scenario.nested_calls",
    "scheduler": "runtime.scheduler",
    "sequences": "assets.sequences",
    "skeleton": "assets.skeleton",
    "solvers": "assets.solvers",
    "spline": "assets.spline",
    "sprites": "assets.sprites",
    "sprites.fields": "_base.validators",
    "sprites.sprite": "runtime.sprite",
    "track": "runtime.track",
    "tween": "runtime.tween",
    "world": "runtime.world",
    "viz.methods": "assets.display",
}

# Names that left a module which is still there, and where they went.
MOVED_NAMES = {
    "assets.Assets": "runtime.asset_table",
    "show.Shown": "assets.display",
}

_PREFIX = "animkit."


def present_path(module: str) -> str | None:
    """Where a module is now, if it has moved."""
    if not module.startswith(_PREFIX):
        return None
    path = module.removeprefix(_PREFIX)
    if path in MOVED:
        return _PREFIX + MOVED[path]
    package, _, name = module.rpartition(".")
    moved_package = present_path(package)
    return moved_package and f"{moved_package}.{name}"


def moved_name(module: str, name: str) -> object:
    """Serves as the ``__getattr__`` of a module that names have left."""
    home = MOVED_NAMES.get(f"{module.removeprefix(_PREFIX)}.{name}")
    if home is None:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_PREFIX + home), name)


class FormerModules:
    """An import hook that gives the very same module under its former path.

    It goes first in ``sys.meta_path``, or Python would load a moved package's files a second time.
    """

    def find_spec(self, name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        present = present_path(name)
        if present is None or importlib.util.find_spec(present) is None:
            return None
        return importlib.machinery.ModuleSpec(name, self, loader_state=present)  # type: ignore[arg-type]

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        assert placeholder.__spec__ is not None
        present = placeholder.__spec__.loader_state
        sys.modules[placeholder.__name__] = importlib.import_module(present)

"""Pages that ask autodoc for each public name of the Python package."""

import importlib
import inspect
import re
from collections.abc import Iterator

# Each page, and the modules whose names go on it. The first that matches has the name.
PAGES = {
    "World and nodes": "runtime.world runtime.nodes runtime.joint runtime.snapshot runtime.bus "
    "runtime.scheduler runtime.asset_table runtime.explain runtime.crowd runtime.sprite",
    "Kits and rigs": "runtime.kit runtime.rig assets.bank",
    "Graphs": "assets.graph runtime.graph_track runtime.gait_space",
    "IK and modifiers": "runtime.ik runtime.pose_hook assets.modifiers assets.solvers "
    "assets.spline",
    "Tracks and tweens": "runtime",
    "Files": "formats assets.bundle assets.sequences",
    "Skeletons and clips": "assets _base.easing",
    "Editing": "editor",
    "Traces": "trace viz",
    "Scenarios": "scenario",
    "Testing": "testing invariants check",
    "Luau": "luau",
    "Renzora": "renzora",
    "Errors": "_base",
}
PUBLIC_MODULES = [
    "",
    ".editor",
    ".luau",
    ".renzora",
    ".scenario",
    ".testing",
    ".testing.strategies",
]
# Classes that calls return, and that no program needs to import.
RETURNED = {
    "assets.graph.parts": "Blend Condition State StateEvent Transition",
    "assets.sequences.asset": "Channel Channels",
    "editor.keys": "TrackName",
    "invariants.watch": "Watch",
    "runtime.asset_table": "Assets",
    "runtime.bus": "Bus",
    "runtime.scheduler": "Scheduler",
    "scenario.model": "Recipe",
    "scenario.source": "Source",
    "trace.calls": "Call Failure",
    "trace.graphs": "GraphSample GraphTrace",
    "trace.properties": "PropertyKey",
    "trace.windows": "Window",
    "viz.gif": "Gif",
}
INTRODUCTION = """\
Python API
==========

Each entry gives the module to import it from. The manual writes ``import animkit as ak``.
"""


def public_names() -> Iterator[tuple[str, str]]:
    for suffix in PUBLIC_MODULES:
        module = importlib.import_module(f"animkit{suffix}")
        own = [
            n
            for n, it in vars(module).items()
            if getattr(it, "__module__", None) == module.__name__
        ]
        names = getattr(module, "__all__", [name for name in own if not name.startswith("_")])
        yield from ((module.__name__, name) for name in names)
    for home, names in RETURNED.items():
        yield from ((f"animkit.{home}", name) for name in names.split())


def page_of(module: str) -> str:
    for title, homes in PAGES.items():
        if any(f"{module}.".startswith(f"animkit.{home}.") for home in homes.split()):
            return title
    raise LookupError(f"no page of the reference takes {module}")


def directive(module: str, name: str, value: object, public: set[str]) -> str:
    if inspect.isclass(value):
        # Members come from private mixins too, but a public base documents its own.
        bases = [it.__name__ for it in value.__mro__[1:] if it.__name__ in public or is_foreign(it)]
        lines = [f".. autoclass:: {module}.{name}", f":inherited-members: {', '.join(bases)}"]
        if value.__base__ and value.__base__.__name__ in public:
            lines.append(":show-inheritance:")
        return "\n   ".join(lines)
    return f".. auto{'function' if callable(value) else 'data'}:: {module}.{name}"


def is_foreign(cls: type) -> bool:
    return not cls.__module__.startswith("animkit")


def pages() -> Iterator[tuple[str, str]]:
    entries: dict[str, dict[int, str]] = {title: {} for title in PAGES}
    public = {name for _, name in public_names()}
    for module, name in public_names():
        value = getattr(importlib.import_module(module), name)
        if not inspect.ismodule(value):
            page = entries[page_of(getattr(value, "__module__", module))]
            page.setdefault(id(value), directive(module, name, value, public))
    for title, directives in entries.items():
        blocks = [f"{title}\n{'=' * len(title)}", *directives.values()]
        yield title.lower().replace(" ", "-"), "\n\n".join(blocks) + "\n"


def names_on(page: str) -> list[str]:
    return re.findall(r"^\.\. auto\w+:: (.*)", page, re.M)

"""The options of ``ak.load`` as flags, for every command that reads an animation file."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

import animkit as ak

Flags = dict[str, Any]
Rig = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which rig of a Roblox file to take.")
]
Root = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="Let references to other files reach this folder."),
]


def _flags(
    all_nodes: Annotated[
        bool, typer.Option("--all-nodes", help="Make every node a joint.")
    ] = False,
    rig: Rig = None,
    units: Annotated[
        str | None, typer.Option(metavar="UNIT", help="Convert lengths to m, cm and so on.")
    ] = None,
    scale: Annotated[float, typer.Option(metavar="FACTOR", help="Multiply lengths.")] = 1.0,
    up: Annotated[
        str | None, typer.Option(metavar="AXIS", help="Turn the file's up axis to this one.")
    ] = None,
    file_up: Annotated[
        str | None, typer.Option(metavar="AXIS", help="Which axis is up in the file.")
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Rename a joint. Repeat it for more."),
    ] = None,
    strip_namespaces: Annotated[
        bool, typer.Option("--strip-namespaces", help='Drop prefixes like "mixamorig:".')
    ] = False,
    bvh_positions: Annotated[
        str | None,
        typer.Option(metavar="add|replace", help="What BVH position channels do to OFFSET."),
    ] = None,
    root: Root = None,
) -> None:
    """Each parameter is the option of ``ak.load`` with that name."""


def with_load_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the flags in place of a parameter ``flags``, which gets those that were given."""
    shared = inspect.signature(_flags).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        values = {name: arguments.pop(name) for name in shared}
        command(**arguments, flags={k: v for k, v in values.items() if v != shared[k].default})

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | _flags.__annotations__
    return run


def load(file: str, flags: Flags) -> "ak.Bundle":
    from animkit.formats.ids import BUILTIN

    if "names" in flags:
        flags = flags | {"names": _name_map(flags["names"])}
    if file != BUILTIN:
        return ak.load(file, **flags)
    if flags:
        raise ak.ArgumentError(f'options for loading apply to files, and not to "{BUILTIN}"')
    return ak.builtin()


def is_scene(file: str) -> bool:
    """Any other file is spared the import of the runtime."""
    if not file.lower().endswith((".bsn", ".ron")):
        return False
    from animkit.renzora.scene import is_scene_file

    return is_scene_file(file)


def _name_map(pairs: list[str]) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs:
        old, _, new = pair.rpartition("=")
        if not old or not new:
            raise ak.ArgumentError(f'--names takes OLD=NEW, got "{pair:.100}"')
        if names.setdefault(old, new) != new:
            raise ak.ArgumentError(f'--names gives "{old:.100}" two new names')
    return names

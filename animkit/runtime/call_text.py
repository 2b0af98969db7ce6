"""A journaled call, spelled as Python."""

import functools
from json.encoder import encode_basestring
from typing import Any

from animkit._base.native import seconds
from animkit.runtime.ik import Handle
from animkit.runtime.journal import Call
from animkit.runtime.nodes import Model, Node

_UNNAMED_ARGUMENTS = {"name", "key", "property", "value", "id", "model", "dt", "snapshot", "target"}


def spell_call(call: Call) -> str:
    if call.is_step:
        return _spell_step(call.arguments["flicks"])
    subject, method = call.subject, call.method
    arguments = _registered(call) if method == "register" else call.arguments
    form = _form(subject.__class__, method, *arguments)
    text = form % tuple(map(_literal, arguments.values()))
    return _variable(subject) + text if isinstance(subject, Node) else text


@functools.lru_cache(maxsize=1024)
def _form(owner: type, method: str, *names: str) -> str:
    """A call with "%s" for each value. A node's variable, which is its name, goes before it."""
    variable = "handle" if issubclass(owner, Handle) else owner.__name__.lower()
    target = f".{method}" if issubclass(owner, Node) else f"{variable}.{method}"
    if isinstance(getattr(owner, method, None), property):
        return f"{target} = %s"
    arguments, is_named = [], False
    for name in names:
        is_named |= name not in _UNNAMED_ARGUMENTS or (method, name) == ("register", "id")
        arguments.append(name.replace("%", "%%") + "=%s" if is_named else "%s")
    return f"{target}({', '.join(arguments)})"


@functools.lru_cache(maxsize=16)
def _spell_step(flicks: int) -> str:
    return f"world.step({seconds(flicks):g})"


def spell_origin(call: Call) -> str:
    """The script and line that made it, to follow the call; or nothing."""
    return f" ({call.origin[0]}:{call.origin[1]})" if call.origin else ""


def _registered(call: Call) -> dict[str, Any]:
    """The journal sees ``kit.register`` as a bank of one entry."""
    if len(call.arguments["entries"]) == 1:
        ((name, config, fields),) = call.arguments["entries"]
        return {"name": name, **({} if config is None else {"config": config}), **fields}
    return call.arguments


def _variable(node: Node) -> str:
    if (name := node.name).isidentifier():
        return name
    return "model" if isinstance(node, Model) else "node"


def _literal(value: object) -> str:
    if isinstance(value, str):
        return encode_basestring(value[:100])
    return _variable(value) if isinstance(value, Node) else f"{value!r:.100}"

"""Joins a template, style sheets and scripts into one page. Paths start at the package."""

import base64
import hashlib
import html
import posixpath
import re
from collections.abc import Mapping, Sequence
from importlib import resources

from animkit._base.printable import printable

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([\w./]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async function|function|class|const) (\w+))", re.MULTILINE)
_INCLUDE = re.compile(r"<!-- include ([\w./]+) -->")
_SLOT = re.compile(r"<!-- \$(\w+) -->|\$(\w+)")


def assemble(
    folder: str, styles: Sequence[str], title: str, data: Mapping[str, str], *, live: bool = False
) -> str:
    """The folder's page.html and main.js, with each of ``data`` as JSON in an element of that id.

    Only a ``live`` page may make requests, and only to where it came from.
    """
    style, script = "\n".join(map(_source, styles)), _linked(f"{folder}/main.js")
    tags = [
        f'<script id="{id}" type="application/json">{text}</script>' for id, text in data.items()
    ]
    slots = {
        "policy": "default-src 'none'; "
        + f"script-src {policy_hash(script)}; style-src {policy_hash(style)}; "
        + "connect-src 'self'; " * live
        + "img-src data:; base-uri 'none'; form-action 'none'",
        "title": html.escape(printable(title)),
        "style": f"<style>{style}</style>",
        "scripts": "\n".join([*tags, f'<script type="module">{script}</script>']),
    }
    page = f"{folder}/page.html"
    template = _INCLUDE.sub(lambda part: _source(_beside(page, part[1])), _source(page))
    return _SLOT.sub(lambda slot: slots[slot[1] or slot[2]], template)


def _source(path: str) -> str:
    return resources.files("animkit").joinpath(*path.split("/")).read_text(encoding="utf-8")


def _beside(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))


def policy_hash(source: str) -> str:
    """How a Content-Security-Policy names a script or a style sheet."""
    digest = hashlib.sha256(source.encode(errors="replace")).digest()
    return f"'sha256-{base64.b64encode(digest).decode()}'"


def _linked(entry: str) -> str:
    """The modules as one script, in which each is a function that returns its exports."""
    linked: dict[str, str] = {}

    def link(path: str) -> str:
        if path not in linked:
            source = _IMPORT.sub(
                lambda line: f"const {line[1]} = {link(_beside(path, line[2]))};", _source(path)
            )
            exports = ", ".join(exported for _, exported in _EXPORT.findall(source))
            body = _EXPORT.sub(r"\1", source)
            linked[path] = (
                f'modules["{path}"] = (() => {{\n{body}\nreturn {{ {exports} }};\n}})();\n'
            )
        return f'modules["{path}"]'

    link(entry)
    return "\n".join(["const modules = {};", *linked.values()])

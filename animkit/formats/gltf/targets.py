"""Which properties of which joints a channel drives, be it by a node and a path or by a pointer."""

import re
from collections import defaultdict
from typing import NamedTuple

from animkit.assets.names import unique_names
from animkit.assets.transforms import COLUMNS
from animkit.formats.gltf.extensions import ANIMATION_POINTER
from animkit.formats.gltf.nodes import MODEL, Nodes, Target
from animkit.formats.gltf.vrm import Vrm
from animkit.formats.json_object import JsonArray, JsonObject

NODE_PATHS = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}

_MAX_COPIES = 1 << 18  # of channels, in a file, since any number of nodes may share a light
_SINGULAR = {"meshes": "mesh", "cameras": "camera", "materials": "material", "lights": "light"}
_LIGHTS = "KHR_lights_punctual"
_POINTER = re.compile(
    rf"/(nodes|meshes|cameras|materials|extensions/{_LIGHTS}/lights)/([0-9]{{1,15}})/(.+)"
)
# Steps of a pointer that only group properties, and so are no part of their names.
_GROUPING = re.compile(
    r"^(?:perspective|orthographic|spot|pbrMetallicRoughness)/|(?<![^/])extensions/KHR_\w+/"
)


class Route(NamedTuple):
    targets: list[Target]
    path: str  # how to read the keys: one of NODE_PATHS, "expression", or else "pointer"
    source: str  # what the file calls it


class Targets:
    def __init__(self, root: JsonObject, nodes: Nodes, vrm: Vrm) -> None:
        self._root, self._nodes, self._vrm = root, nodes, vrm
        self._names: dict[str, list[str]] = {}
        self._holders: dict[str, dict[int, list[int]]] = {}
        self._copies = 0

    def route(self, entry: JsonObject) -> Route:
        """For a channel's "target". It has no targets if it means nothing to animkit."""
        extensions = entry.child("extensions", optional=True)
        is_pointer = "node" not in entry or entry.string("path") == "pointer"
        if is_pointer and ANIMATION_POINTER in extensions:
            route = self._pointed(entry, extensions.child(ANIMATION_POINTER).string("pointer"))
        elif "node" in entry:
            node = entry.index("node", self._nodes.entries)
            route = self._of_node(node, entry.choice("path", NODE_PATHS))
        else:
            route = Route([], "pointer", ", ".join(extensions.names()) or entry.place)
        self._copies += len(route.targets[1:])
        if self._copies > _MAX_COPIES:
            raise entry.error(f"nodes share more animated properties than the limit, {_MAX_COPIES}")
        return route

    def _of_node(self, node: int, path: str) -> Route:
        source = f"/nodes/{node}/{path}"
        if node not in self._vrm.roles:
            if path == "translation" and (names := self._vrm.expressions.get(node)):
                targets = [Target(MODEL, f"expressions/{name}") for name in names]
                return Route(targets, "expression", source)
            if path == "rotation" and node == self._vrm.look_at:
                return Route([Target(MODEL, "lookAt")], path, source)
        return Route([Target(node, path)], path, source)

    def _pointed(self, entry: JsonObject, pointer: str) -> Route:
        match = _POINTER.fullmatch(pointer)
        if match is None:
            targets = [Target(MODEL, _unescaped(pointer[1:]))] if pointer.startswith("/") else []
            return Route(targets, "pointer", pointer)
        kind, index = match[1].rpartition("/")[2], int(match[2])
        name = _unescaped(_GROUPING.sub("", match[3]))
        if kind == "nodes" and name in NODE_PATHS:
            if index >= (count := len(self._nodes.entries)):
                raise entry.error(f"there is no nodes[{index}]; there are {count}")
            return self._of_node(index, name)
        if index >= len(self._array(kind)) or (kind != "materials" and name in COLUMNS):
            return Route([], "pointer", pointer)
        holders = [index] if kind == "nodes" else self._holders_of(kind)[index]
        targets = [Target(node, name) for node in holders]
        targets = targets or [Target(MODEL, f"{kind}/{self._names_of(kind)[index]}/{name}")]
        return Route(targets, "weights" if name == "weights" else "pointer", pointer)

    def _array(self, kind: str) -> JsonArray:
        return (_lights_of(self._root) if kind == "lights" else self._root).children(kind)

    def _names_of(self, kind: str) -> list[str]:
        if kind not in self._names:
            names = [each.string("name", "") for each in self._array(kind)]
            self._names[kind] = unique_names(names, _SINGULAR[kind])
        return self._names[kind]

    def _holders_of(self, kind: str) -> dict[int, list[int]]:
        """The nodes that use each camera, light or mesh. A node's weights hide its mesh's."""
        if kind not in self._holders:
            holders = self._holders[kind] = defaultdict(list)
            for index, node in enumerate(self._nodes.entries):
                owner = _lights_of(node) if kind == "lights" else node
                if _SINGULAR[kind] in owner and not (kind == "meshes" and "weights" in node):
                    holders[owner.integer(_SINGULAR[kind])].append(index)
        return self._holders[kind]


def _lights_of(owner: JsonObject) -> JsonObject:
    return owner.child("extensions", optional=True).child(_LIGHTS, optional=True)


def _unescaped(steps: str) -> str:
    return steps.replace("~1", "/").replace("~0", "~")

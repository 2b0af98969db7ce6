"""What animation ids resolve to."""

from collections.abc import Iterable, Iterator, MutableMapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animkit._base.errors import (
    ArgumentError,
    FormatError,
    MissingFileError,
    UnknownNameError,
    did_you_mean,
)
from animkit._base.log import logger
from animkit._base.native import decode, encode, ffi, lib
from animkit.assets.asset_number import asset_number
from animkit.assets.bundle import Bundle
from animkit.assets.clip import Clip
from animkit.assets.graph import Graph
from animkit.formats.files import StrPath
from animkit.formats.ids import load_asset_id
from animkit.runtime.gate import finish, listed
from animkit.runtime.journal import journaled
from animkit.runtime.view import InWorld

if TYPE_CHECKING:
    from animkit.runtime.world import World


class Assets(InWorld, MutableMapping[str, Clip | Graph]):
    """``world.assets``: a dict of id to clip or graph. A track keeps what it was loaded with.

    A Roblox asset id that is not in it finds the entry under another spelling of its number.
    """

    def __init__(self, world: "World") -> None:
        self._world = world
        self._gate = world._gate
        self._motions: dict[str, Clip | Graph] = {}  # the Python side of what C holds
        self._has_had_graphs = False
        self._files: dict[Path, Bundle] = {}

    def _key(self, id: str) -> str:
        """The spelling under which it holds an id, if it does."""
        if id in self._motions or not asset_number(id) or self._gate.closed:
            return id
        with self._gate as world:
            found = lib.ak_world_asset_id(world, id.encode())
            return decode(found) if found else id

    def __getitem__(self, id: str) -> Clip | Graph:
        id = self._key(id)
        if id not in self._motions:
            hint = did_you_mean(str(id), self._motions)
            raise UnknownNameError(f'no asset has the id "{id!s:.200}"{hint}')
        return self._motions[id]

    @journaled("set")
    def __setitem__(self, id: str, motion: Clip | Graph) -> None:
        if not isinstance(motion, Clip | Graph):
            raise ArgumentError(f"an asset must be a Clip or a Graph, got {motion!r:.100}")
        setter = lib.ak_world_set_asset
        if isinstance(motion, Graph):  # held, since its tracks may outlast the entry
            setter = self._world._holding(lib.ak_world_set_graph, {motion._c: motion})
            self._has_had_graphs = True

        def put() -> None:
            self._gate.call(setter, encode(id, "id"), motion._c)
            self._motions[id] = motion

        with self._gate:
            finish(put)

    @journaled("remove")
    def __delitem__(self, id: str) -> None:
        def remove() -> None:
            self._gate.call(lib.ak_world_set_asset, id.encode(), ffi.NULL)
            self._motions.pop(id, None)

        id = self._key(id)
        self[id]  # raises for an unknown id
        with self._gate:
            finish(remove)

    def __contains__(self, id: object) -> bool:
        return isinstance(id, str) and self._key(id) in self._motions

    def __iter__(self) -> Iterator[str]:
        return iter(self._motions)

    def __len__(self) -> int:
        return len(self._motions)

    def __repr__(self) -> str:
        return f"<Assets {list(self)}>"

    def map_folder(self, path: StrPath) -> list[str]:
        """Loads each file like 123.rbxm as "rbxassetid://123", and returns those ids.

        A file that is damaged or has no clip is left out with a warning.
        """
        from animkit.formats.folders import load_folder  # which imports every reader

        clips = load_folder(path)
        self.update(clips)
        return list(clips)

    def _follow(self, c_world: Any, motions: Iterable[Clip | Graph]) -> None:
        """Takes note of the ids under which C has put these."""
        given = {motion._c: motion for motion in motions}
        for id in listed(lib.ak_world_asset_ids, "char *", c_world):
            held = lib.ak_world_graph(c_world, id) or lib.ak_world_asset(c_world, id)
            if held in given:
                self._motions[decode(id)] = given[held]
                self._has_had_graphs |= isinstance(given[held], Graph)

    def _find_in_files(
        self, ids: Iterable[str], *, skip_damaged: bool = False
    ) -> dict[str, Clip | Graph]:
        """The assets of absent ids like "Knight.glb#Walking_A". What is missing is only logged."""
        unreadable = FormatError if skip_damaged else MissingFileError
        found = {}
        for id in dict.fromkeys(ids):
            try:
                motion = None if id in self else load_asset_id(id, Path(), self._files)
            except (unreadable, UnknownNameError) as absence:
                logger.warning('"%s" resolves to nothing: %s', id, absence)
                continue
            if motion is not None:
                found[id] = motion
        return found

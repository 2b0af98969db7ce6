"""Opens a file's layers as anonymous ones, so that OpenUSD never follows a path by itself."""

import io
import posixpath
import re
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from pxr import Sdf, Tf

from animkit._base.errors import FormatError, MissingFileError
from animkit._base.log import logger
from animkit.formats.budget import allow_for
from animkit.formats.files import InputFile, referenced_path
from animkit.formats.text import read_text
from animkit.formats.usd import CRATE_MAGIC, ZIP_MAGIC

MAX_LAYER_DEPTH = 64
MAX_UNPACKED_BYTES = 256 << 20

_NOT_RELATIVE = re.compile(r"/|[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_GRAMMAR_RULE = re.compile(r" matching pxr.*?(?= at ')")  # a C++ type, hundreds of letters long
_TEXT_PLACE = re.compile(r"(?::|\bline )(\d+)\b(?::\d+)?:?")


class Layers:
    """The layers in a folder and its root, or in a package. Keep it for as long as their stage."""

    def __init__(
        self,
        folder: Path,
        root: Path | None,
        package: zipfile.ZipFile | None = None,
        depth: int = 0,
    ) -> None:
        self._folder = folder
        self._root = root
        self._package = package
        self._depth = depth
        self._opened: dict[str, Any] = {}
        self._packages: list[Layers] = []

    def open(self, name: str, data: bytes) -> Any:
        if self._depth >= MAX_LAYER_DEPTH:
            raise FormatError(f"top level: layers nest deeper than the limit of {MAX_LAYER_DEPTH}")
        if data.startswith(ZIP_MAGIC):
            self._opened[name] = self._open_package(data)
            return self._opened[name]
        layer = self._opened[name] = _parse(data)
        _drop_value_clips(layer)
        self._depth += 1
        for asset in layer.GetCompositionAssetDependencies():
            if asset:  # or else a reference within the layer
                layer.UpdateCompositionAssetDependency(asset, self._follow(name, asset))
        self._depth -= 1
        known = {"", *(opened.identifier for opened in self._opened.values())}
        for asset in set(layer.GetCompositionAssetDependencies()) - known:
            raise FormatError(f"assets[@{asset}@]: this path is listed more than once")
        return layer

    def _open_package(self, data: bytes) -> Any:
        if self._package is not None:
            raise FormatError("byte 0: a package within a package is not read")
        try:
            package = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile as error:
            raise FormatError(f"byte {len(data)}: no zip directory at the end ({error})") from None
        inner = Layers(self._folder, None, package, self._depth + 1)
        self._packages.append(inner)
        root = package.namelist()[0]
        try:
            return inner.open(root, inner._read(root))
        except FormatError as error:
            raise FormatError(f"package[{root}]: {error}") from None

    def _follow(self, source: str, asset: str) -> str:
        """The identifier that stands in for an asset path, or "" to drop it."""
        path = asset.replace("\\", "/")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(source), path))
        try:
            if _NOT_RELATIVE.match(path):
                raise FormatError(
                    "only files in the model's folder or root= are read, by relative path"
                )
            if self._package is not None and name.partition("/")[0] == "..":
                raise FormatError("it leads outside the package")
            if name not in self._opened:
                self.open(name, self._read(name))
        except (MissingFileError, KeyError):
            logger.warning("@%s@ is missing, so what it holds is left out", asset)
            return ""
        except FormatError as error:
            raise FormatError(f"assets[@{asset}@]: {error}") from None
        return str(self._opened[name].identifier)

    def _read(self, name: str) -> bytes:
        if self._package is None:
            with InputFile(referenced_path(self._folder, name, self._root)) as file:
                allow_for(file.size)
                return file.read(0, file.size)
        entry = self._package.getinfo(name)
        if entry.file_size > max(entry.compress_size, MAX_UNPACKED_BYTES):
            problem = f"it unpacks to {entry.file_size} bytes; the limit is {MAX_UNPACKED_BYTES}"
            raise FormatError(f"byte {entry.header_offset}: {problem}")
        try:
            with self._package.open(entry) as stream:
                return stream.read(entry.file_size)
        except zipfile.BadZipFile as error:
            raise FormatError(f"byte {entry.header_offset}: {error}") from None


def _parse(data: bytes) -> Any:
    # OpenUSD reads a crate only from a file with the right extension. It keeps that file open, so
    # Windows could not delete it here; it goes with this process's temporary folder.
    with tempfile.NamedTemporaryFile(suffix=".usdc", delete=False) as stream:
        stream.write(data)
    copy = Path(stream.name)
    if data.startswith(CRATE_MAGIC):
        try:
            return Sdf.Layer.OpenAsAnonymous(str(copy))
        except Tf.ErrorException as error:
            problem = _explain(error).replace(str(copy), "").replace(copy.as_posix(), "")
            offset = re.search(r"at offset (\d+)", problem)
            place = f"byte {offset[1]}" if offset else "top level"
            raise FormatError(f"{place}: {problem}") from None
    try:
        text = read_text(copy)
    except FormatError as error:
        raise FormatError(str(error).removeprefix(f"{copy}: ")) from None
    # The header must come first, so blank lines move behind it and line numbers stay right.
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    layer = Sdf.Layer.CreateAnonymous(".usda")
    try:
        layer.ImportFromString(text.lstrip().replace("\n", "\n" * (blank_lines + 1), 1) + "\n")
    except Tf.ErrorException as error:
        problem = _explain(error).replace(layer.identifier, "")
        line = _TEXT_PLACE.search(problem)
        problem = _TEXT_PLACE.sub("", problem, count=1).strip()
        raise FormatError(f"line {line[1] if line else 1}: {problem:.300}") from None
    return layer


def _explain(error: Any) -> str:
    return _GRAMMAR_RULE.sub("", " ".join(error.args[0].commentary.split()))


def _drop_value_clips(layer: Any) -> None:
    """They name more files, by patterns that OpenUSD would expand and open."""
    paths: list[Any] = []
    layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
    for path in paths:
        if path.IsPrimPath() or path.IsPrimVariantSelectionPath():
            prim = layer.GetPrimAtPath(path)
            if prim and prim.HasInfo("clips"):
                logger.warning("%s: value clips are left out; flatten the file to keep them", path)
                prim.ClearInfo("clips")

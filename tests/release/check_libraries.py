"""What the library in each wheel exports and imports, read from the file."""

import re
import zipfile

import lief
import pytest
from release.distributions import ROOT, built

# For each wheel: its library, the processor, and the system's own libraries.
PLATFORMS = {
    "*linux*": ("libanimkit.so.0", None, r"lib(c|m|pthread)\.so\.\d"),
    "win_amd64": ("animkit.dll", "X86_64", r"KERNEL32\.dll|api-ms-win-crt-[\w-]+\.dll"),
    "macosx_*_arm64": ("libanimkit.0.dylib", "ARM64", r"/usr/lib/libSystem\.B\.dylib"),
    "macosx_*_x86_64": ("libanimkit.0.dylib", "X86_64", r"/usr/lib/libSystem\.B\.dylib"),
}

# C leaves their last bits, or the sign of a zero, to each system.
UNPORTABLE = r"(a?(sin|cos|tan)h?|sincos|atan2|exp\w*|log\w*|pow|cbrt|hypot|fmin|fmax)[fl]?"

# zig's linker adds these two addresses to every macOS library, and has no option against it.
FROM_THE_LINKER = {"_mh_dylib_header", "__dso_handle"}

each_platform = pytest.mark.parametrize("platform", PLATFORMS)


@pytest.fixture
def library(platform, tmp_path):
    with zipfile.ZipFile(built(f"*-{platform}.whl")) as wheel:
        return lief.parse(wheel.extract(f"animkit/{PLATFORMS[platform][0]}", tmp_path))


def names(library, symbols):
    prefix = "_" if isinstance(library, lief.MachO.Binary) else ""
    return {symbol.name.removeprefix(prefix) for symbol in symbols}


def exports(library):
    """Data as well as functions."""
    if isinstance(library, lief.PE.Binary):
        return names(library, library.get_export().entries)
    return names(library, library.exported_symbols) - FROM_THE_LINKER


@each_platform
def test_it_exports_what_the_headers_declare_and_nothing_else(library):
    headers = (ROOT / "csrc/include/animkit").glob("*.h")
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    assert exports(library) == set(re.findall(r"^AK_API [^(]*\b(ak_\w+)\(", text, flags=re.M))


@each_platform
def test_it_needs_only_the_system(platform, library):
    _, processor, system = PLATFORMS[platform]
    assert processor in (None, library.abstract.header.architecture.name)
    needed = {getattr(each, "name", each) for each in library.libraries}
    needed -= {"@rpath/libanimkit.0.dylib"}  # its own name
    assert needed
    assert [name for name in needed if not re.fullmatch(system, name)] == []


@pytest.mark.parametrize("platform", ["*linux*"])  # zig links such functions in, unseen
def test_it_takes_no_maths_that_differs_between_systems(library):
    imports = names(library, library.imported_functions)
    assert "qsort" in imports
    assert [name for name in imports if re.fullmatch(UNPORTABLE, name)] == []

"""The wheels for Windows and macOS, read as those systems' loaders would read them."""

import re
import zipfile
from importlib import metadata

import abi3info
import lief
import pytest
from release.distributions import ROOT, built, tracked

WINDOWS = "win_amd64"
MACS = {"macosx_11_0_arm64": "ARM64", "macosx_11_0_x86_64": "X86_64"}
PYD, DLL = "animkit/_cffi.pyd", "animkit/animkit.dll"
SO, DYLIB = "animkit/_cffi.abi3.so", "animkit/libanimkit.0.dylib"
NOTICE = "animkit/cglm-LICENSE.txt"

HEADERS = "".join(path.read_text("utf-8") for path in ROOT.glob("csrc/include/animkit/*.h"))
PUBLIC = set(re.findall(r"^AK_API\b[^(;]*\b(ak_\w+)\(", HEADERS, flags=re.M))
STABLE_ABI = {
    symbol.name
    for symbol, entry in (abi3info.FUNCTIONS | abi3info.DATAS).items()
    if entry.added.minor <= 11
}
PART_OF_WINDOWS = re.compile(r"KERNEL32\.dll|api-ms-win-crt-[\w-]+\.dll")
LIBSYSTEM = "/usr/lib/libSystem.B.dylib"


def wheel(platform):
    return zipfile.ZipFile(built(f"animkit-*-cp311-abi3-{platform}.whl"))


@pytest.fixture
def binary(tmp_path):
    def parse(platform, name):
        with wheel(platform) as archive:
            return lief.parse(archive.extract(name, tmp_path))

    return parse


@pytest.mark.parametrize("platform", [WINDOWS, *MACS])
def test_a_wheel_has_its_tag_its_own_binaries_and_all_that_linuxs_has(platform):
    info = f"animkit-{metadata.version('animkit')}.dist-info"
    binaries = {PYD, DLL} if platform == WINDOWS else {SO, DYLIB}
    with wheel(platform) as archive, wheel("linux_*") as linux:
        names = {name for name in archive.namelist() if not name.startswith(info)}
        assert names == tracked("animkit") | binaries | {NOTICE}
        description = archive.read(f"{info}/WHEEL").decode()
        assert re.findall(r"^Tag: (.*)", description, flags=re.M) == [f"cp311-abi3-{platform}"]
        assert "Root-Is-Purelib: false" in description
        for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
            assert archive.read(f"{info}/{name}") == linux.read(f"{info}/{name}")
        assert archive.read(NOTICE) == linux.read(NOTICE)


def dll_exports(dll):
    return {entry.name for entry in dll.get_export().entries}


def dll_imports(dll):
    """The names that it takes from each DLL which Windows 10 does not have."""
    assert dll.header.machine.name == "AMD64"
    return {
        source.name: {entry.name for entry in source.entries}
        for source in dll.imports
        if not PART_OF_WINDOWS.fullmatch(source.name)
    }


def test_the_dll_exports_the_public_functions_and_needs_only_windows(binary):
    dll = binary(WINDOWS, DLL)
    assert dll_exports(dll) == PUBLIC
    assert dll_imports(dll) == {}


def test_the_windows_module_needs_only_the_dll_and_the_stable_abi(binary):
    module = binary(WINDOWS, PYD)
    assert dll_exports(module) == {"PyInit__cffi"}
    imports = dll_imports(module)
    assert imports.keys() == {"animkit.dll", "python3.dll"}
    assert imports["animkit.dll"] == PUBLIC
    assert imports["python3.dll"] <= STABLE_ABI


def dylib_exports(dylib):
    from_the_linker = {"_mh_dylib_header", "__dso_handle"}
    return {symbol.name[1:] for symbol in dylib.exported_symbols} - from_the_linker


def dylib_imports(dylib):
    """The names that it takes from each library but the system's; None stands for the process."""
    imports = {}
    for binding in dylib.bindings:
        source = binding.library.name if binding.has_library else None
        imports.setdefault(source, set()).add(binding.symbol.name[1:])
    assert {library.name for library in dylib.libraries} <= {
        *imports,
        LIBSYSTEM,
        dylib[lief.MachO.LoadCommand.TYPE.ID_DYLIB].name,
    }
    return {source: names for source, names in imports.items() if source != LIBSYSTEM}


@pytest.mark.parametrize("name", [SO, DYLIB])
@pytest.mark.parametrize(("platform", "processor"), MACS.items())
def test_a_mac_binary_is_for_the_system_in_its_tag(binary, platform, processor, name):
    dylib = binary(platform, name)
    assert dylib.header.cpu_type.name == processor
    assert dylib.build_version.platform.name == "MACOS"
    assert list(dylib.build_version.minos) == [11, 0, 0]
    assert dylib.has_code_signature or processor != "ARM64"  # which loads nothing unsigned


@pytest.mark.parametrize("platform", MACS)
def test_the_dylib_exports_the_public_functions_and_needs_only_macos(binary, platform):
    dylib = binary(platform, DYLIB)
    assert dylib_exports(dylib) == PUBLIC
    assert dylib_imports(dylib) == {}
    assert not list(dylib.rpaths)


@pytest.mark.parametrize("platform", MACS)
def test_the_mac_module_needs_only_the_dylib_beside_it_and_the_stable_abi(binary, platform):
    module = binary(platform, SO)
    assert dylib_exports(module) == {"PyInit__cffi"}
    assert [rpath.path for rpath in module.rpaths] == ["@loader_path"]
    imports = dylib_imports(module)
    assert imports.keys() == {"@rpath/libanimkit.0.dylib", None}
    assert imports["@rpath/libanimkit.0.dylib"] == PUBLIC
    assert imports[None] <= STABLE_ABI

"""The public headers in Clang's MSVC mode, which stands in for Visual Studio's compiler."""

import re
import sys
import zipfile
from pathlib import Path

import lief
import pytest
import ziglang
from release.distributions import ROOT, built, run

INCLUDE = ROOT / "csrc/include"
HEADERS = sorted(f"animkit/{header.name}" for header in INCLUDE.glob("animkit/*.h"))
ZIG = sys.executable, "-m", "ziglang"
STANDARD_HEADERS = Path(ziglang.__file__).parent / "lib/include"

# Clang takes GCC's attributes even in this mode, and Visual Studio does not.
NO_ATTRIBUTES = "-D__attribute__(x)=@"
CL = *ZIG, "clang", "--driver-mode=cl", "--target=x86_64-pc-windows-msvc", "/W4", "/WX"
CL += "-Wpedantic", NO_ATTRIBUTES, "/GS-", "/Zl", "/imsvc", STANDARD_HEADERS, "/I", INCLUDE
CL += ("/clang:-ffreestanding",)

LANGUAGES = {"c11": ("/TC", "/std:c11"), "c++14": ("/TP",), "c++20": ("/TP", "/std:c++20")}
each_language = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


def write_unit(folder, text):
    (folder / "unit.c").write_text("#include <animkit/animkit.h>\n" + text)


@each_language
def test_each_header_compiles_alone(language, tmp_path):
    units = [f"{Path(header).stem}.c" for header in HEADERS]
    for unit, header in zip(units, HEADERS, strict=True):
        (tmp_path / unit).write_text(f"#include <{header}>\n")
    run(*CL, *language, "/Zs", *units, cwd=tmp_path)


@each_language
def test_a_program_asks_for_the_plain_names_that_both_kinds_of_library_have(language, tmp_path):
    """With __declspec(dllimport) it would ask for __imp_ak_version, which only a DLL has."""
    with zipfile.ZipFile(built("*-win_amd64.whl")) as wheel:
        dll = lief.parse(wheel.extract("animkit/animkit.dll", tmp_path))
    functions = {entry.name for entry in dll.get_export().entries}
    uses = "".join(f"*out++ = (size_t)&{name};\n" for name in sorted(functions))
    write_unit(tmp_path, f"void use(size_t *out) {{\n{uses}}}\n")
    run(*CL, *language, "/c", "unit.c", cwd=tmp_path)
    unit = lief.COFF.parse(str(tmp_path / "unit.obj"))
    assert {symbol.name for symbol in unit.symbols if "ak_" in symbol.name} == functions


@each_language
def test_structs_have_the_layout_that_the_library_was_built_with(language, tmp_path):
    def layouts(*compiler):
        dump = "-Xclang", "-fdump-record-layouts-simple", "-Xclang", "-fdump-record-layouts"
        text = run(*compiler, *dump, "unit.c", cwd=tmp_path)
        pattern = r"Type: (?:struct |union )?(ak_\w+)\n.*?  Size:(\d+).*?FieldOffsets: (\[.*?\])"
        return {name: layout for name, *layout in re.findall(pattern, text, flags=re.S)}

    text = "".join((INCLUDE / header).read_text(encoding="utf-8") for header in HEADERS)
    structs = set(re.findall(r"\b(?:struct|union) (ak_\w+) \{", text))
    sizes = "".join(f"char {name}_bytes[sizeof({name})];\n" for name in structs)
    write_unit(tmp_path, sizes)
    gnu = *ZIG, "clang", "--target=x86_64-windows-gnu", "-fsyntax-only", "-ffreestanding"
    expected = layouts(*gnu, "-isystem", STANDARD_HEADERS, "-I", INCLUDE)
    assert set(expected) == structs
    assert layouts(*CL, *language, "/Zs") == expected

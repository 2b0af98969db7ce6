"""What the public headers declare, with the numbers that the compiler gives it."""

import ctypes
import os
import re
import subprocess
import tempfile
from pathlib import Path

from pycparser import CParser, c_ast
from pycparser.c_generator import CGenerator
from system import need_c_compiler

CC = os.environ.get("CC", "cc")
STANDARD_TYPES = ["bool", "size_t", *(f"{u}int{n}_t" for u in ("", "u") for n in (8, 16, 32, 64))]


def c_surface(umbrella, library):
    """A function counts only if the library exports it."""
    need_c_compiler()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        text = _preprocess(umbrella, folder)
        code = "".join(f"typedef int {name};" for name in STANDARD_TYPES)
        code += re.sub(r"^#.*", "", text, flags=re.M)
        declarations = CParser().parse(code).ext[len(STANDARD_TYPES) :]
        exports = ctypes.CDLL(str(library))
        facts = [*_macros(text), *(fact for node in declarations for fact in _facts(node, exports))]
        return _fill_in(facts, umbrella, folder)


def _preprocess(umbrella, folder):
    """With empty standard headers, since pycparser cannot read the real ones."""
    for name in ("stdbool.h", "stddef.h", "stdint.h"):
        (folder / name).touch()
    options = "-E", "-dD", "-w", "-nostdinc", "-D__attribute__(x)="
    command = [CC, *options, "-I", folder, "-I", umbrella.parents[1], umbrella]
    return subprocess.check_output(command, text=True)


# A fact is a line with a {} for each of the C expressions that follow it.
def _macros(text):
    for name, value in re.findall(r"^#define (AK_\w+)(.*)", text, flags=re.M):
        is_number = re.match(r" (?!__attribute__)[-(\w]", value)
        yield (f"#define {name} {{}}", name) if is_number else (f"#define {name}",)


def _facts(node, exports):
    inner = getattr(node.type, "type", None)
    if isinstance(node.type, c_ast.Enum | c_ast.Struct | c_ast.Union):
        inner = node.type
    elif not isinstance(node, c_ast.Typedef):
        if hasattr(exports, node.name):
            yield (_spelled(node),)
        return

    if isinstance(inner, c_ast.Enum) and inner.values:
        for member in inner.values.enumerators:
            yield f"enum {node.name or inner.name}: {member.name} = {{}}", member.name
    elif isinstance(inner, c_ast.Struct | c_ast.Union) and inner.decls:
        yield from _fields(node.name or f"struct {inner.name}", inner.decls)
    else:
        yield (_spelled(node),)


def _fields(struct, fields):
    # Counts and numbers give away a field that was slipped into padding.
    if _spelled(fields[0]) != "size_t size":
        yield f"{struct} ends after field {len(fields)}, at byte {{}}", f"sizeof({struct})"
    for number, field in enumerate(fields, 1):
        line = f"{struct} field {number}, at byte {{}}: {_spelled(field)}"
        yield line, f"offsetof({struct}, {field.name})"


def _spelled(declaration):
    """On one line, and without the names of parameters, on which no caller depends."""
    _unname_parameters(declaration)
    return " ".join(CGenerator().visit(declaration).split())


def _unname_parameters(node, in_parameter=False):
    if in_parameter and isinstance(node, c_ast.TypeDecl):
        node.declname = None
    for child in node:
        _unname_parameters(child, in_parameter or isinstance(node, c_ast.ParamList))


def _fill_in(facts, umbrella, folder):
    prints = "".join(
        f'printf("%.21Lg\\n", (long double)({expression}));\n'
        for _, *expressions in facts
        for expression in expressions
    )
    source = folder / "probe.c"
    source.write_text(f'#include "{umbrella}"\n#include <stdio.h>\nint main(void) {{\n{prints}}}\n')
    subprocess.run([CC, "-I", umbrella.parents[1], source, "-o", folder / "probe"], check=True)
    numbers = iter(subprocess.check_output([folder / "probe"], text=True).split())
    return [re.sub("{}", lambda _: next(numbers), line) for line, *_ in facts]

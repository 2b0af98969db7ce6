"""Writes the C source of the CFFI module, from the public headers."""

import re
from pathlib import Path

from cffi import FFI


def public_declarations(include: Path) -> str:
    """The public headers, in the umbrella header's order, without what CFFI cannot parse."""
    umbrella = (include / "animkit/animkit.h").read_text(encoding="utf-8")
    headers = re.findall(r'#include "(.+)"', umbrella)
    text = "\n".join((include / header).read_text(encoding="utf-8") for header in headers)
    # "..." has the C compiler supply each constant's value.
    text = re.sub(r"^#define (AK_[A-Z0-9_]+) +[-(\d].*", r"@define \1 ...", text, flags=re.M)
    text = re.sub(r"^#.*|\bAK_(API|BEGIN_DECLS|END_DECLS)\b", "", text, flags=re.M)
    return text.replace("@define", "#define")


def write_module_source(module: str, include: Path, source: Path) -> None:
    ffi = FFI()
    ffi.cdef(public_declarations(include))
    ffi.set_source(module, '#include "animkit/animkit.h"')
    ffi.emit_c_code(str(source))

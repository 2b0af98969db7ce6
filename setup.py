"""Builds libanimkit with CMake, then the CFFI module that links to it."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from cffi import FFI
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CSRC = Path(__file__).resolve().parent / "csrc"
INCLUDE = CSRC / "include"
MODULE = "animkit._cffi"
CGLM_NOTICE = "cglm-LICENSE.txt"  # see csrc/cmake/notice.cmake
LIBRARY, RPATH = (
    ("libanimkit.0.dylib", "@loader_path")
    if sys.platform == "darwin"
    else ("libanimkit.so.0", "$ORIGIN")
)


def public_declarations() -> str:
    """The public headers, in the umbrella header's order, without what CFFI cannot parse."""
    umbrella = (INCLUDE / "animkit/animkit.h").read_text(encoding="utf-8")
    headers = re.findall(r'#include "(.+)"', umbrella)
    text = "\n".join((INCLUDE / header).read_text(encoding="utf-8") for header in headers)
    # "..." has the C compiler supply each constant's value.
    text = re.sub(r"^#define (AK_[A-Z0-9_]+) +[-(\d].*", r"@define \1 ...", text, flags=re.M)
    text = re.sub(r"^#.*|\bAK_(API|BEGIN_DECLS|END_DECLS)\b", "", text, flags=re.M)
    return text.replace("@define", "#define")


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        folder = Path(self.build_temp).resolve()
        if self.editable_mode:  # pip's folder is temporary, and edits should rebuild quickly
            folder = CSRC.parent / "build/editable"
        jobs = str(os.cpu_count() or 1)
        subprocess.run(["cmake", "-S", CSRC, "-B", folder], check=True)
        subprocess.run(["cmake", "--build", folder, "--parallel", jobs], check=True)

        ffi = FFI()
        ffi.cdef(public_declarations())
        ffi.set_source(MODULE, '#include "animkit/animkit.h"')
        source = folder / "cffi_module.c"
        ffi.emit_c_code(str(source))
        ext.sources = [str(source)]
        ext.library_dirs = [str(folder)]
        self.force = True
        # Some Pythons add their own folder, which a wheel must not search on another machine.
        linker = self.compiler.linker_so
        self.compiler.linker_so = [word for word in linker if not word.startswith("-Wl,-rpath,")]
        super().build_extension(ext)
        install_library(folder / LIBRARY, Path(self.build_lib, "animkit"))
        if (folder / CGLM_NOTICE).exists():
            shutil.copy(folder / CGLM_NOTICE, Path(self.build_lib, "animkit"))

    def copy_extensions_to_source(self) -> None:
        super().copy_extensions_to_source()
        install_library(Path(self.build_lib, "animkit", LIBRARY), CSRC.parent / "animkit")


def install_library(library: Path, package: Path) -> None:
    # Overwriting in place would crash any process that has the old library loaded.
    (package / LIBRARY).unlink(missing_ok=True)
    shutil.copy(library, package / LIBRARY)


setup(
    ext_modules=[
        Extension(
            MODULE,
            sources=[],
            include_dirs=[str(INCLUDE)],
            libraries=["animkit"],
            extra_compile_args=["-O1", "-g0"],
            extra_link_args=[f"-Wl,-rpath,{RPATH}"],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithCMake},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

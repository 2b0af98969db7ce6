"""Builds libanimkit with CMake, then the CFFI module that links to it.

ANIMKIT_PLATFORM, a wheel's platform tag, builds for that platform. CMAKE_ARGS is passed to CMake.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))  # a build does not start with it

from build_support.declarations import write_module_source  # noqa: E402
from build_support.zig import Zig  # noqa: E402

INCLUDE = ROOT / "csrc/include"
MODULE = "animkit._cffi"
MODULE_FLAGS = ["-O1", "-g0"]
CGLM_NOTICE = "cglm-LICENSE.txt"  # see csrc/cmake/notice.cmake

CROSS = os.environ.get("ANIMKIT_PLATFORM")
PLATFORM = CROSS or sysconfig.get_platform().replace("-", "_")
if PLATFORM.startswith("win"):
    LIBRARY, SUFFIX, RPATH = "animkit.dll", ".pyd", ""
elif PLATFORM.startswith("macosx"):
    LIBRARY, SUFFIX, RPATH = "libanimkit.0.dylib", ".abi3.so", "@loader_path"
else:
    LIBRARY, SUFFIX, RPATH = "libanimkit.so.0", ".abi3.so", "$ORIGIN"
WITH_ZIG = bool(CROSS) or PLATFORM.startswith("win")


def configure(folder: Path) -> None:
    options = Zig(PLATFORM).cmake_options() if WITH_ZIG else []
    if WITH_ZIG and not CROSS:
        options += ["--fresh"]  # pip puts zig and Ninja in a new folder for each build
    options += shlex.split(os.environ.get("CMAKE_ARGS", ""), posix=os.name == "posix")
    cmake("-S", ROOT / "csrc", "-B", folder, *options)


def cmake(*arguments: str | Path) -> None:
    if subprocess.run(["cmake", *arguments], check=False).returncode:
        raise SystemExit("animkit's C library was not built: CMake says why above")


class BuildWithCMake(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return str(Path(*fullname.split("."))) + SUFFIX

    def build_extension(self, ext: Extension) -> None:
        folder = Path(self.build_temp).resolve()
        if self.editable_mode:  # pip's folder is temporary, and edits should rebuild quickly
            folder = ROOT / "build/editable"
        configure(folder)
        cmake("--build", folder, "--parallel", str(os.cpu_count() or 1))

        source = folder / "cffi_module.c"
        write_module_source(MODULE, INCLUDE, source)
        if WITH_ZIG:
            Zig(PLATFORM).build_module(source, MODULE_FLAGS, Path(self.get_ext_fullpath(MODULE)))
        else:
            self.build_with_system_compiler(ext, source)
        install_library(folder / LIBRARY, Path(self.build_lib, "animkit"))
        if (folder / CGLM_NOTICE).exists():
            shutil.copy(folder / CGLM_NOTICE, Path(self.build_lib, "animkit"))

    def build_with_system_compiler(self, ext: Extension, source: Path) -> None:
        ext.sources = [str(source)]
        ext.include_dirs = [str(INCLUDE)]
        ext.library_dirs = [str(source.parent)]
        ext.libraries = ["animkit"]
        ext.extra_compile_args = MODULE_FLAGS
        ext.extra_link_args = [f"-Wl,-rpath,{RPATH}"]
        self.force = True
        # Some Pythons add their own folder, which a wheel must not search on another machine.
        linker = self.compiler.linker_so
        self.compiler.linker_so = [word for word in linker if not word.startswith("-Wl,-rpath,")]
        super().build_extension(ext)

    def copy_extensions_to_source(self) -> None:
        super().copy_extensions_to_source()
        install_library(Path(self.build_lib, "animkit", LIBRARY), ROOT / "animkit")


def install_library(library: Path, package: Path) -> None:
    # Overwriting in place would crash any process that has the old library loaded.
    (package / LIBRARY).unlink(missing_ok=True)
    shutil.copy(library, package / LIBRARY)


class SdistWithCglm(sdist):
    """Adds the headers and the licence of the cglm that a build here would use."""

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        folder = ROOT / "build/find-cglm"
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        (folder / CGLM_NOTICE).unlink(missing_ok=True)
        configure(folder)
        if not (folder / CGLM_NOTICE).exists():
            raise SystemExit("the sdist must carry cglm's licence: set CGLM_LICENSE to that file")
        cache = (folder / "CMakeCache.txt").read_text(encoding="utf-8")
        (include,) = re.findall(r"^CGLM_INCLUDE_DIR:\w+=(.+)", cache, flags=re.M)
        cglm = Path(base_dir, "third_party/cglm")
        shutil.copytree(Path(include, "cglm"), cglm / "include/cglm")
        shutil.copy(folder / CGLM_NOTICE, cglm / "LICENSE")


options = {"bdist_wheel": {"py_limited_api": "cp311"}}
if CROSS:
    options["bdist_wheel"]["plat_name"] = CROSS
if WITH_ZIG:  # apart from this machine's build, and short, as Windows limits a path's length
    options["build"] = {"build_lib": f"build/{PLATFORM}/lib", "build_temp": f"build/{PLATFORM}/c"}

setup(
    ext_modules=[Extension(MODULE, sources=[], py_limited_api=True)],
    cmdclass={"build_ext": BuildWithCMake, "sdist": SdistWithCglm},
    options=options,
)

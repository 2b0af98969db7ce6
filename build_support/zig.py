"""Compiles with PyPI's zig: on Windows, and for the wheel of another platform."""

import re
import shutil
import subprocess
import sysconfig
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
CSRC = HERE.parent / "csrc"

# The platform tag of a wheel, and zig's name for that platform.
TARGETS = {
    "win_amd64": "x86_64-windows-gnu",
    "win_arm64": "aarch64-windows-gnu",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
}


class Zig:
    def __init__(self, platform: str) -> None:
        if platform not in TARGETS:
            raise SystemExit(f"animkit builds with zig for {', '.join(TARGETS)}, not {platform}")
        self.target = TARGETS[platform]
        self.program = Path(str(metadata.distribution("ziglang").locate_file("ziglang/zig")))
        if sysconfig.get_platform().startswith("win"):
            self.program = self.program.with_suffix(".exe")

    def cmake_options(self) -> list[str]:
        return [
            "-GNinja",
            f"--toolchain={CSRC / 'cmake/zig.cmake'}",
            f"-DZIG={self.program.as_posix()}",
            f"-DZIG_TARGET={self.target}",
        ]

    def build_module(self, source: Path, flags: list[str], module: Path) -> None:
        """Builds the CFFI module from its source, which is in the library's build folder."""
        folder = source.parent
        headers = copy_python_headers(folder / "python")
        if "windows" in self.target:
            linking = [folder / "animkit.lib", self.python_import_library(headers)]
            linking += [f"-Wl,--out-implib,{folder / 'cffi_module.lib'}"]
        else:
            linking = [folder / "libanimkit.dylib", "-Wl,-rpath,@loader_path"]
            linking += ["-Wl,-undefined,dynamic_lookup", f"-Wl,-install_name,@rpath/{module.name}"]
        module.parent.mkdir(parents=True, exist_ok=True)
        compiler = "cc", "-target", self.target, "-shared", "-s", "-fvisibility=hidden", *flags
        self.run(*compiler, "-I", headers, "-I", CSRC / "include", source, *linking, "-o", module)

    def python_import_library(self, headers: Path) -> Path:
        """Says that Python's names come from python3.dll, which every version has."""
        text = "".join(header.read_text(encoding="utf-8") for header in headers.glob("*.h"))
        names = set(re.findall(r"PyAPI_(?:FUNC|DATA)\([^)]*\)\s*(?:_Py_NO_RETURN\s+)?(\w+)", text))
        exports, library = headers / "python3.def", headers / "python3.lib"
        exports.write_text("\n".join(["LIBRARY python3.dll", "EXPORTS", *sorted(names), ""]))
        machine = "arm64" if self.target.startswith("aarch64") else "i386:x86-64"
        self.run("dlltool", "-m", machine, "-d", exports, "-l", library)
        return library

    def run(self, *arguments: str | Path) -> None:
        subprocess.run([self.program, *arguments], check=True)


def copy_python_headers(folder: Path) -> Path:
    """This Python's headers, made fit for any target."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(sysconfig.get_path("include"), folder, copy_function=shutil.copyfile)
    shutil.copyfile(HERE / "pyconfig.h", folder / "pyconfig.h")
    return folder

#!/usr/bin/env bash
# Sets up Windows CPython under Wine in the folder $1, with the test dependencies. `$1/run` then
# runs a Windows program, and `$1/python` that Python. Every work-around for Wine is here.
set -euo pipefail

need() { command -v "$1" >/dev/null || { echo "make windows needs $2" >&2 && exit 1; }; }
need wine "Wine: apt-get install wine wine64"
need micromamba "micromamba on the path, to install conda-forge's Python for Windows"

folder=$(realpath -m "$1")
rm -rf "$folder"
mkdir -p "$folder"

micromamba create --quiet --yes --prefix "$folder/cpython" --platform win-64 \
  --override-channels --channel conda-forge python=3.11
# micromamba puts pip where Linux would have it, and Wine cannot tell lib from Lib.
cp -r "$folder"/cpython/lib/python3.11/site-packages "$folder/cpython/Lib"
rm -r "$folder/cpython/lib"
uv pip install --quiet --compile-bytecode --python-version 3.11 --python-platform x86_64-pc-windows-msvc \
  --target "$folder/cpython/Lib/site-packages" --requirements pyproject.toml --extra test

# Modules written in Rust need this DLL, which Wine 8 lacks.
cat >"$folder/random.c" <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
END
python -m ziglang cc -target x86_64-windows-gnu -shared -O2 -s "$folder/random.c" \
  -o "$folder/cpython/bcryptprimitives.dll"

# The overrides skip the offers to install Mono and Gecko, and the debugger, which would wait for
# ever after a crash; and they choose Microsoft's C runtime. Wine 8 crashes in loading Tk.
# Under Wine 8, Python cannot start if its output is a file, so that goes through pipes.
cat >"$folder/run" <<'END'
#!/usr/bin/env bash
set -o pipefail
export WINEPREFIX="$(dirname "$(realpath "$0")")/prefix" WINEDEBUG="${WINEDEBUG:--all}"
export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b" MPLBACKEND=agg
{ wine "$@" 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat
END
cat >"$folder/python" <<'END'
#!/bin/sh
here=$(dirname "$(realpath "$0")")
exec "$here/run" "$here/cpython/python.exe" "$@"
END
chmod +x "$folder/run" "$folder/python"
"$folder/run" winecfg -v win10

"""Runs a WASI program under wasmtime: `python wasi.py PROGRAM [ARGUMENT ...]`."""

import sys

import wasmtime


def run(program, *arguments):
    system = wasmtime.WasiConfig()
    system.argv = [program, *arguments]
    system.inherit_stdout()
    system.inherit_stderr()
    engine = wasmtime.Engine()
    store = wasmtime.Store(engine)
    store.set_wasi(system)
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    instance = linker.instantiate(store, wasmtime.Module.from_file(engine, program))
    try:
        instance.exports(store)["_start"](store)
    except wasmtime.ExitTrap as stop:
        return stop.code
    return 0


if __name__ == "__main__":
    sys.exit(run(*sys.argv[1:]))

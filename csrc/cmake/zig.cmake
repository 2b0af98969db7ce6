# A toolchain file that compiles with `zig cc`, which brings each target's headers and libraries.
#
#   cmake -S csrc -B build/windows --toolchain cmake/zig.cmake -DZIG_TARGET=x86_64-windows-gnu
#
# ZIG_TARGET is a triple such as x86_64-windows-gnu, aarch64-macos.11.0 or wasm32-wasi. ZIG is the
# program: by default `zig` on the path, or else the one in Python's `ziglang` package.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG ZIG_TARGET)

if(NOT ZIG_TARGET MATCHES "^([a-z0-9_]+)-(windows|macos|wasi|linux)")
  message(FATAL_ERROR
    "ZIG_TARGET is \"${ZIG_TARGET}\"; it must be a triple such as x86_64-windows-gnu, "
    "aarch64-macos.11.0, x86_64-macos.11.0 or wasm32-wasi")
endif()
set(zig_system_windows Windows)
set(zig_system_macos Darwin)
set(zig_system_wasi WASI)
set(zig_system_linux Linux)
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_MATCH_1})
set(CMAKE_SYSTEM_NAME ${zig_system_${CMAKE_MATCH_2}})

if(NOT ZIG)
  find_program(ZIG_PYTHON NAMES python python3 NAMES_PER_DIR)
  execute_process(COMMAND ${ZIG_PYTHON} -c "import ziglang; print(ziglang.__path__[0])"
    OUTPUT_VARIABLE ziglang OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_program(ZIG zig PATHS "${ziglang}")
endif()
if(NOT ZIG)
  message(FATAL_ERROR "zig was not found: run `pip install ziglang`, or set ZIG to the program")
endif()

set(CMAKE_C_COMPILER "${ZIG}" cc -target ${ZIG_TARGET})

# CMake takes one word for each of these, so a script stands for zig's two.
foreach(tool ar ranlib)
  if(CMAKE_HOST_WIN32)
    set(script "${CMAKE_BINARY_DIR}/zig-${tool}.cmd")
    file(WRITE "${script}" "@\"${ZIG}\" ${tool} %*\n")
  else()
    set(script "${CMAKE_BINARY_DIR}/zig-${tool}")
    file(WRITE "${script}" "#!/bin/sh\nexec \"${ZIG}\" ${tool} \"$@\"\n")
    file(CHMOD "${script}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endif()
  string(TOUPPER CMAKE_${tool} variable)
  set(${variable} "${script}" CACHE FILEPATH "")
endforeach()

# zig adds debug information unless it is told not to.
set(CMAKE_C_FLAGS_RELEASE_INIT -g0)
set(CMAKE_SHARED_LINKER_FLAGS_RELEASE_INIT -s)
set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT -s)

# CMake insists on these, though the build calls neither.
set(CMAKE_RC_COMPILER "${ZIG}")
set(CMAKE_INSTALL_NAME_TOOL "${ZIG}" CACHE FILEPATH "")

cmake_minimum_required(VERSION 3.21)
project(animkit VERSION 0.1.0 LANGUAGES C)

option(ANIMKIT_WERROR "Treat compiler warnings as errors" OFF)
option(ANIMKIT_STATIC "Build a static library in place of the shared one" OFF)
option(ANIMKIT_THREADS "Let a world start threads of its own" ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(MSVC)
  message(FATAL_ERROR
    "animkit is written for GCC and Clang. Build it with cmake/zig.cmake as docs/platforms.md "
    "shows, and link your Visual Studio project to the DLL.")
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "WASI") # which has neither threads nor shared libraries
  set(ANIMKIT_STATIC ON)
  set(ANIMKIT_THREADS OFF)
endif()

include(cmake/cglm.cmake)
include(cmake/notice.cmake)
include(cmake/checks.cmake)

file(GLOB sources CONFIGURE_DEPENDS
  base/*.c pose/*.c graph/*.c solve/*.c offline/*.c host/*.c play/*.c kit/*.c bake/*.c world/*.c)
if(ANIMKIT_STATIC)
  add_library(animkit STATIC ${sources})
else()
  add_library(animkit SHARED ${sources})
endif()
add_library(animkit::animkit ALIAS animkit)
set_target_properties(animkit PROPERTIES
  C_STANDARD 11
  C_EXTENSIONS OFF
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL AKI_BUILDING_DLL
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
target_include_directories(animkit PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_include_directories(animkit SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_compile_definitions(animkit PRIVATE AKI_VERSION="${PROJECT_VERSION}")

# Plain flags, so that the installed target and pkg-config can hand them to a static library's user.
set(system_libraries "")
if(UNIX)
  list(APPEND system_libraries -lm)
endif()
if(NOT ANIMKIT_THREADS)
  target_compile_definitions(animkit PRIVATE AKI_NO_THREADS)
elseif(UNIX)
  list(APPEND system_libraries -pthread)
endif()
target_link_libraries(animkit PRIVATE ${system_libraries})

if(WIN32 AND NOT ANIMKIT_STATIC) # the names that Visual Studio expects
  set_target_properties(animkit PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
elseif(UNIX) # the static library may go into a plugin
  set_target_properties(animkit PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()

# A fused multiply-add rounds once instead of twice, so it would change bits between machines.
target_compile_options(animkit PRIVATE -ffp-contract=off -fno-math-errno)
target_compile_options(animkit PRIVATE
  -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
  $<$<BOOL:${ANIMKIT_WERROR}>:-Werror>)

# The library picks an instruction set at run time, so only the files named for one may assume it.
function(compile_for_x86 flag)
  if(APPLE AND CMAKE_OSX_ARCHITECTURES) # which may name another processor than the host's, or both
    if(x86_64 IN_LIST CMAKE_OSX_ARCHITECTURES)
      set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "-Xarch_x86_64;${flag}")
    endif()
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS ${flag})
  endif()
endfunction()
compile_for_x86(-mavx2 pose/kernels_avx2.c solve/solvers_avx2.c)
compile_for_x86(-mavx512f pose/kernels_avx512.c solve/solvers_avx512.c)

option(ANIMKIT_INSTALL "Add the rules of cmake --install" ${PROJECT_IS_TOP_LEVEL})
if(ANIMKIT_INSTALL)
  include(cmake/install.cmake)
endif()

option(ANIMKIT_BENCHMARKS "Also build the benchmarks' baseline" OFF)
if(ANIMKIT_BENCHMARKS)
  add_subdirectory(../benchmarks benchmarks)
endif()

option(ANIMKIT_DRIVER "Also build the driver that tests sequences of calls" OFF)
if(ANIMKIT_DRIVER)
  add_subdirectory(../tests/c/driver driver)
  add_subdirectory(../tests/c/baked baked)
  add_executable(crowd ../tests/c/crowd.c)
  target_link_libraries(crowd PRIVATE animkit $<$<BOOL:${UNIX}>:-pthread>)
endif()

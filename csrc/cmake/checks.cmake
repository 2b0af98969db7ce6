# Instrumented builds, for `make sanitize`, `make fuzz`, `make fuzz-akb` and `make coverage`.

set(ANIMKIT_CHECKS "" CACHE STRING "Instrument the build: sanitize, fuzz, fuzz-akb or coverage")

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
if(ANIMKIT_CHECKS STREQUAL "sanitize" OR ANIMKIT_CHECKS MATCHES "^fuzz(-akb)?$")
  add_compile_options(-O1 -g -fno-omit-frame-pointer ${sanitizers})
  add_link_options(${sanitizers})
elseif(ANIMKIT_CHECKS STREQUAL "coverage")
  add_compile_options(-O0 --coverage -fprofile-update=atomic)
  add_link_options(--coverage)
elseif(ANIMKIT_CHECKS)
  message(FATAL_ERROR "ANIMKIT_CHECKS must be sanitize, fuzz, fuzz-akb or coverage")
endif()

# Scripts choose arguments from tables, so tracing comparisons would only slow the search.
if(ANIMKIT_CHECKS STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
elseif(ANIMKIT_CHECKS STREQUAL "fuzz-akb")
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

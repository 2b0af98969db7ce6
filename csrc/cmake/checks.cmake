# Instrumented builds, each for the `make` target of its name.

set(ANIMKIT_CHECKS "" CACHE STRING "Instrument the build: sanitize, races, fuzz, fuzz-akb or coverage")

set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
if(ANIMKIT_CHECKS STREQUAL "sanitize" OR ANIMKIT_CHECKS MATCHES "^fuzz(-akb)?$")
  add_compile_options(-O1 -g -fno-omit-frame-pointer ${sanitizers})
  add_link_options(${sanitizers})
elseif(ANIMKIT_CHECKS STREQUAL "races")
  add_compile_options(-O1 -g -fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(ANIMKIT_CHECKS STREQUAL "coverage")
  add_compile_options(-O0 --coverage -fprofile-update=atomic)
  add_link_options(--coverage)
elseif(ANIMKIT_CHECKS)
  message(FATAL_ERROR "ANIMKIT_CHECKS must be sanitize, races, fuzz, fuzz-akb or coverage")
endif()

# Scripts choose arguments from tables, so tracing comparisons would only slow the search.
if(ANIMKIT_CHECKS STREQUAL "fuzz")
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
elseif(ANIMKIT_CHECKS STREQUAL "fuzz-akb")
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

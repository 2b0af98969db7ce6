add_library(baked_core OBJECT fuzz.c ../driver/memory.c)
target_link_libraries(baked_core PUBLIC animkit m)
target_compile_options(baked_core PUBLIC
  -Wall -Wextra -Wshadow $<$<BOOL:${ANIMKIT_WERROR}>:-Werror>)

add_executable(baked_replay replay.c)
target_link_libraries(baked_replay PRIVATE baked_core)

if(ANIMKIT_CHECKS STREQUAL "fuzz-akb")
  add_executable(baked_fuzzer)
  set_target_properties(baked_fuzzer PROPERTIES OUTPUT_NAME fuzzer)
  target_link_libraries(baked_fuzzer PRIVATE baked_core)
  target_link_options(baked_fuzzer PRIVATE -fsanitize=fuzzer)
endif()

add_library(driver_core OBJECT
  actions.c arguments.c assets.c callbacks.c graphs.c memory.c property_assets.c readers.c run.c)
target_link_libraries(driver_core PUBLIC animkit m)
target_compile_options(driver_core PUBLIC
  -Wall -Wextra -Wshadow $<$<BOOL:${ANIMKIT_WERROR}>:-Werror>)

add_executable(driver main.c)
target_link_libraries(driver PRIVATE driver_core)

if(ANIMKIT_CHECKS STREQUAL "fuzz")
  add_executable(fuzzer fuzz.c)
  target_link_libraries(fuzzer PRIVATE driver_core)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()

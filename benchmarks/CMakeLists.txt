cmake_minimum_required(VERSION 3.21)
project(animkit_benchmarks LANGUAGES C)

include(../csrc/cmake/cglm.cmake)

add_library(plain_loop MODULE plain_loop.c)
set_target_properties(plain_loop PROPERTIES C_STANDARD 11 PREFIX "" SUFFIX ".so")
target_include_directories(plain_loop SYSTEM PRIVATE ${CGLM_INCLUDE_DIR})
target_compile_options(plain_loop PRIVATE -O3 -Wall -Wextra $<$<BOOL:${ANIMKIT_WERROR}>:-Werror>)
target_link_libraries(plain_loop PRIVATE m)

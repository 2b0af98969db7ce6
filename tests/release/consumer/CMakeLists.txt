# A project outside animkit, which takes it as installed or, given ANIMKIT_SOURCE, as source.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

if(ANIMKIT_SOURCE)
  add_subdirectory(${ANIMKIT_SOURCE} animkit)
else()
  find_package(animkit ${WANTED_VERSION} REQUIRED)
endif()

add_executable(game crossfade.c)
target_link_libraries(game PRIVATE animkit::animkit)

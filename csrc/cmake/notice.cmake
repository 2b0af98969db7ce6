# cglm's inline code is compiled into the library, and its MIT licence asks that its notice go with
# every copy. This puts the notice in the build folder, for the wheel and `cmake --install` to take.

file(REAL_PATH "${CGLM_INCLUDE_DIR}/cglm" cglm_headers)
cmake_path(SET cglm_prefix NORMALIZE "${cglm_headers}/../..")
find_file(CGLM_LICENSE
  NAMES share/doc/libcglm-dev/copyright share/licenses/cglm/LICENSE LICENSE
  PATHS "${cglm_prefix}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
if(DEFINED ENV{CGLM_LICENSE})
  set(CGLM_LICENSE "$ENV{CGLM_LICENSE}")
endif()

if(CGLM_LICENSE)
  configure_file("${CGLM_LICENSE}" cglm-LICENSE.txt COPYONLY)
else()
  message(WARNING
    "cglm's licence was not found under ${cglm_prefix}. To distribute this build, set CGLM_LICENSE "
    "to that file.")
endif()

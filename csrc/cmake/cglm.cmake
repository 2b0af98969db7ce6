# Sets CGLM_INCLUDE_DIR. cglm is header-only and not on PyPI, so pip cannot bring it.

# Unpacks Debian's package under `folder`. A private state directory and no hooks mean that this
# needs no root and leaves the system as it was.
function(unpack_debian_cglm folder)
  find_program(APT_GET apt-get)
  find_program(DPKG_DEB dpkg-deb)
  if(NOT APT_GET OR NOT DPKG_DEB)
    return()
  endif()
  message(STATUS "cglm is not installed: unpacking libcglm-dev into ${folder}")
  file(MAKE_DIRECTORY "${folder}/lists/partial" "${folder}/cache/archives/partial")
  file(WRITE "${folder}/apt.conf"
    "Dir::State::Lists \"${folder}/lists\";\n"
    "Dir::Cache \"${folder}/cache\";\n"
    "Acquire::Languages \"none\";\n"
    "#clear APT::Update::Pre-Invoke;\n"
    "#clear APT::Update::Post-Invoke;\n"
    "#clear APT::Update::Post-Invoke-Success;\n")
  foreach(action "update" "download;libcglm-dev")
    execute_process(COMMAND ${APT_GET} -qq -c "${folder}/apt.conf" ${action}
      WORKING_DIRECTORY "${folder}" OUTPUT_QUIET ERROR_VARIABLE complaint)
  endforeach()
  file(GLOB package "${folder}/libcglm-dev*.deb")
  if(package)
    execute_process(COMMAND ${DPKG_DEB} -x ${package} "${folder}")
  else()
    message(STATUS "apt-get could not download libcglm-dev: ${complaint}")
  endif()
  file(REMOVE_RECURSE "${folder}/lists" "${folder}/cache")
endfunction()

if(NOT CGLM_INCLUDE_DIR AND DEFINED ENV{CGLM_INCLUDE_DIR})
  set(CGLM_INCLUDE_DIR "$ENV{CGLM_INCLUDE_DIR}" CACHE PATH "The folder that holds cglm/cglm.h" FORCE)
endif()
if(CGLM_INCLUDE_DIR AND NOT EXISTS "${CGLM_INCLUDE_DIR}/cglm/cglm.h")
  message(FATAL_ERROR "CGLM_INCLUDE_DIR is ${CGLM_INCLUDE_DIR}, which has no cglm/cglm.h")
endif()

# The sdist carries a copy here, and a clone of cglm fits too.
cmake_path(SET bundled_cglm NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../third_party/cglm/include")
find_path(CGLM_INCLUDE_DIR cglm/cglm.h PATHS "${bundled_cglm}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

if(NOT CGLM_INCLUDE_DIR)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(PC_CGLM QUIET cglm)
  endif()
  find_path(CGLM_INCLUDE_DIR cglm/cglm.h
    HINTS ${PC_CGLM_INCLUDE_DIRS} PATHS "$ENV{CONDA_PREFIX}/include")
endif()

if(NOT CGLM_INCLUDE_DIR)
  unpack_debian_cglm("${CMAKE_CURRENT_BINARY_DIR}/cglm")
  find_path(CGLM_INCLUDE_DIR cglm/cglm.h
    PATHS "${CMAKE_CURRENT_BINARY_DIR}/cglm/usr/include" NO_CMAKE_FIND_ROOT_PATH)
endif()

if(NOT CGLM_INCLUDE_DIR)
  message(FATAL_ERROR
    "animkit needs the cglm headers (0.8.8 to 0.9.x). Install them with one of\n"
    "  apt-get install libcglm-dev\n"
    "  dnf install cglm-devel\n"
    "  brew install cglm\n"
    "or set CGLM_INCLUDE_DIR to the folder that holds cglm/cglm.h. On Windows, unpack a release of "
    "cglm as third_party/cglm, or install animkit from its sdist, which has the headers.")
endif()

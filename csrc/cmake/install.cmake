# What `cmake --install` installs. Its files find each other by relative paths, so it may be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS animkit EXPORT animkit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/animkit TYPE INCLUDE)
install(FILES ../LICENSE ${PROJECT_BINARY_DIR}/cglm-LICENSE.txt
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/animkit OPTIONAL)

# The library has no public dependency, so its exported target is the whole config.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/animkit)
install(EXPORT animkit NAMESPACE animkit:: FILE animkitConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(animkitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/animkitConfigVersion.cmake DESTINATION ${config_folder})

set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
cmake_path(ABSOLUTE_PATH pc_folder BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE pc_full)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${pc_full} OUTPUT_VARIABLE pc_to_prefix)
# Appending leaves a folder that was given as absolute as it is.
set(pc_libdir "\${prefix}")
set(pc_includedir "\${prefix}")
cmake_path(APPEND pc_libdir ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir ${CMAKE_INSTALL_INCLUDEDIR})
if(ANIMKIT_STATIC) # in Libs, so that no user has to ask with --static
  list(JOIN system_libraries " " pc_system_libraries)
endif()
configure_file(cmake/animkit.pc.in animkit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/animkit.pc DESTINATION ${pc_folder})

# The layout is fixed, because its parts find each other by relative paths:
#
#   bin/trc   lib/libtrc.so.0   include/trc/   share/trc/gdb/   share/trc/openocd/
#
# The build folder has the same layout, so that it works without being installed.

file(GLOB_RECURSE shared_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "gdb/*" "openocd/*")
list(FILTER shared_files EXCLUDE REGEX "__pycache__")
foreach(shared IN LISTS shared_files)
    add_custom_command(OUTPUT "share/trc/${shared}" DEPENDS "${shared}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/${shared}" "share/trc/${shared}")
    list(APPEND staged_files "share/trc/${shared}")
    get_filename_component(folder "${shared}" DIRECTORY)
    install(FILES "${shared}" DESTINATION "share/trc/${folder}")
endforeach()
add_custom_target(trc_shared_files ALL DEPENDS ${staged_files})

install(TARGETS trc RUNTIME DESTINATION bin)
install(TARGETS libtrc EXPORT trc RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(DIRECTORY core/include/trc DESTINATION include)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(trc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT trc NAMESPACE trc:: FILE trc-config.cmake DESTINATION lib/cmake/trc)
install(FILES "${PROJECT_BINARY_DIR}/trc-config-version.cmake" DESTINATION lib/cmake/trc)

configure_file(packaging/trc.pc.in trc.pc @ONLY)
configure_file(packaging/trc.1.in trc.1 @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/trc.pc" DESTINATION lib/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/trc.1" DESTINATION share/man/man1)
install(FILES packaging/trc.bash RENAME trc DESTINATION share/bash-completion/completions)
# Debian's zsh looks in the first for packages, and every zsh in the second under /usr/local.
install(FILES packaging/trc.zsh RENAME _trc DESTINATION share/zsh/vendor-completions)
install(FILES packaging/trc.zsh RENAME _trc DESTINATION share/zsh/site-functions)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/trc)
install(DIRECTORY docs DESTINATION share/doc/trc)

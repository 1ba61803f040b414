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

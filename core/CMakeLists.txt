trc_sources(library_sources base input target decode kernel analyze output command)
trc_register(library_sources format format decode/format.h)
trc_register(library_sources folder folder_format decode/folder_format.h)
trc_register(library_sources kernel kernel kernel/kernel.h)
trc_register(library_sources source source_kind command/source/source.h)
trc_register(library_sources command command command/command.h)

# An asset, such as the report's script, is compiled in: `assets/report.js` becomes
# `extern const char asset_report_js[]`, which ends in NUL.
file(GLOB_RECURSE assets CONFIGURE_DEPENDS "*.html" "*.css" "*.js")
foreach(asset IN LISTS assets)
    get_filename_component(name "${asset}" NAME)
    string(MAKE_C_IDENTIFIER "asset_${name}" symbol)
    add_custom_command(OUTPUT "${symbol}.c" DEPENDS "${asset}" VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-DASSET=${asset}" "-DSYMBOL=${symbol}"
                -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
    list(APPEND library_sources "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
endforeach()

# The unit tests link these objects, to reach what the shared library hides.
add_library(trc_objects OBJECT ${library_sources})
target_include_directories(trc_objects PUBLIC . include)
target_compile_definitions(trc_objects PRIVATE TRC_BUILDING "TRC_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(trc_objects PUBLIC ${CMAKE_DL_LIBS} $<$<BOOL:${WIN32}>:ws2_32>)

add_library(libtrc SHARED)
target_link_libraries(libtrc PRIVATE trc_objects)
target_include_directories(libtrc INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
set_target_properties(libtrc PROPERTIES
    OUTPUT_NAME trc EXPORT_NAME trc VERSION "${PROJECT_VERSION}" SOVERSION 0)

trc_sources(program_sources cli)
trc_register(program_sources tool tool cli/tool.h)

# The program holds its own copy of the library, so that it runs wherever it is copied.
add_executable(trc ${program_sources})
target_link_libraries(trc PRIVATE trc_objects)
if(WIN32)
    target_link_options(trc PRIVATE -municode)
else()
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
    target_link_libraries(trc PRIVATE Threads::Threads)
endif()

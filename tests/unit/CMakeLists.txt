# Each NAME_test.c is a cmocka program. Every other file here is support that any of them may use.
if(CMAKE_CROSSCOMPILING)
    # No system packages cmocka for another, so it is built here, from its source.
    set(CMOCKA_SOURCE "${PROJECT_BINARY_DIR}/../cmocka" CACHE PATH "cmocka's source")
    set(CMOCKA_INCLUDE "${CMOCKA_SOURCE}/include")
    set(CMOCKA_LIBRARY cmocka)
    add_library(cmocka STATIC "${CMOCKA_SOURCE}/src/cmocka.c")
    target_include_directories(cmocka PRIVATE "${CMOCKA_INCLUDE}")
    target_compile_definitions(cmocka PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_MALLOC_H)
    target_compile_options(cmocka PRIVATE -w)
else()
    find_path(CMOCKA_INCLUDE cmocka.h REQUIRED)
    find_library(CMOCKA_LIBRARY cmocka REQUIRED)
endif()

trc_sources(support .)
# These compare our code with a library that only the build machine has.
if(CMAKE_CROSSCOMPILING)
    list(FILTER support EXCLUDE REGEX "_(opencsd|zlib)(_test)?\\.c$")
endif()
set(tests ${support})
list(FILTER tests INCLUDE REGEX "_test\\.c$")
list(FILTER support EXCLUDE REGEX "_test\\.c$")

add_library(trc_test_support STATIC ${support})
target_include_directories(trc_test_support PUBLIC . SYSTEM PUBLIC "${CMOCKA_INCLUDE}")
target_compile_definitions(trc_test_support PUBLIC "TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
target_link_libraries(trc_test_support PUBLIC trc_objects "${CMOCKA_LIBRARY}")
# cmocka declares Microsoft's formats, which lack %zu, but is built here with mingw's own printf.
target_compile_options(trc_test_support PUBLIC $<$<BOOL:${WIN32}>:-Wformat=0>)
# So that a test can make any allocation fail, and stop the clock.
target_link_options(trc_test_support INTERFACE LINKER:-u,__wrap_malloc,--wrap=malloc,--wrap=calloc,--wrap=realloc
                    LINKER:--wrap=system_monotonic_ms)

foreach(source IN LISTS tests)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${source}")
    string(REGEX REPLACE "_test\\.c$" "" name "${name}")
    string(MAKE_C_IDENTIFIER "${name}_test" program)
    add_executable(${program} "${source}")
    target_link_libraries(${program} PRIVATE trc_test_support)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    add_test(NAME "unit/${name}" COMMAND ${program})
    set_tests_properties("unit/${name}" PROPERTIES TIMEOUT 300)
endforeach()

cmake_minimum_required(VERSION 3.18)
project(trc VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "RTOS, SWO and instruction trace in GDB, OpenOCD and the shell")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

option(TRC_TESTS "Build the unit tests, which need cmocka" OFF)
option(TRC_PROGRAM_TESTS "Test the built program, in GDB and OpenOCD too" OFF)
option(TRC_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TRC_FUZZ "Build the libFuzzer targets, which need clang" OFF)
option(TRC_WERROR "Treat warnings as errors" OFF)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

include(cmake/compiler.cmake)
include(cmake/registry.cmake)
add_subdirectory(core)
include(cmake/install.cmake)
include(cmake/packages.cmake)

if(TRC_TESTS OR TRC_PROGRAM_TESTS OR TRC_FUZZ)
    enable_testing()
    add_subdirectory(tests)
endif()

if(TRC_TESTS)
    add_subdirectory(unit)
endif()
if(TRC_FUZZ)
    add_subdirectory(fuzz)
endif()

# Each test_NAME.py is one ctest test, named FOLDER/NAME. Those in windows/ are for trc.exe.
if(TRC_PROGRAM_TESTS)
    # The system's Python comes first: it is the one that has the packages.
    find_program(TRC_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
    find_program(TRC_PYTHON python3 REQUIRED)
    file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "test_*.py")
    if(WIN32)
        list(FILTER scripts INCLUDE REGEX "^windows/")
    else()
        list(FILTER scripts EXCLUDE REGEX "^windows/")
    endif()
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "test_([^/]*)\\.py$" "\\1" name "${script}")
        add_test(NAME "${name}" COMMAND "${TRC_PYTHON}" -B -m pytest -q "tests/${script}"
                 WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
        set_tests_properties("${name}" PROPERTIES
            ENVIRONMENT "TRC_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 600)
    endforeach()
endif()

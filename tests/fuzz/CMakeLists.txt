# One program serves every row of targets.c. ctest replays the inputs that once found a fault.
file(STRINGS targets.c rows REGEX "^    \\{\"[a-z0-9_]+\",")
foreach(row IN LISTS rows)
    string(REGEX MATCH "[a-z0-9_]+" name "${row}")
    file(GLOB inputs CONFIGURE_DEPENDS "inputs/${name}/*")
    if(inputs)
        add_test(NAME "fuzz/${name}" COMMAND trc_fuzzer ${inputs})
        set_tests_properties("fuzz/${name}" PROPERTIES ENVIRONMENT "TRC_FUZZ_TARGET=${name}")
    endif()
endforeach()

add_executable(trc_fuzzer fuzzer.c targets.c)
target_link_libraries(trc_fuzzer PRIVATE trc_objects)
target_link_options(trc_fuzzer PRIVATE -fsanitize=fuzzer)

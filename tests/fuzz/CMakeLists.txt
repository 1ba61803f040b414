# One program serves every row of targets.c. scripts/fuzz runs it, and first replays inputs/.
add_executable(trc_fuzzer fuzzer.c targets.c)
target_compile_definitions(trc_fuzzer PRIVATE "TEST_DATA=\"${PROJECT_SOURCE_DIR}/tests/data\"")
target_link_libraries(trc_fuzzer PRIVATE trc_objects)
target_link_options(trc_fuzzer PRIVATE -fsanitize=fuzzer)

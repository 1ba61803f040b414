set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
                    -Wstrict-prototypes -Wmissing-prototypes
                    # Tables leave out the fields of a row that are zero.
                    -Wno-missing-field-initializers)
if(TRC_WERROR)
    add_compile_options(-Werror)
endif()

add_compile_definitions(_FILE_OFFSET_BITS=64)
if(WIN32)
    add_compile_definitions(__USE_MINGW_ANSI_STDIO=1 _WIN32_WINNT=0x0601 WIN32_LEAN_AND_MEAN)
    set(TRC_PLATFORM windows)
else()
    # POSIX 2008, and what glibc and macOS both add to it, such as dladdr().
    add_compile_definitions(_GNU_SOURCE _DARWIN_C_SOURCE)
    set(TRC_PLATFORM posix)
endif()

if(TRC_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(TRC_FUZZ)
    # Tracing comparisons would halve the speed, to find magic numbers that the seeds hold already.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
endif()

# The C files under these folders. NAME_posix.c and NAME_windows.c belong to one platform each.
function(trc_sources result)
    list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
    if(WIN32)
        list(FILTER found EXCLUDE REGEX "_posix(_test)?\\.c$")
    else()
        list(FILTER found EXCLUDE REGEX "_windows(_test)?\\.c$")
    endif()
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Adding a command, a format or a kind of source is adding a file: each NAME_SUFFIX.c among `sources`
# defines `const struct TYPE NAME_SUFFIX`. This writes the array `TYPEs` that lists them by name,
# and adds it to `sources`.
function(trc_register sources suffix type header)
    set(symbols "")
    foreach(source IN LISTS ${sources})
        if(source MATCHES "/([a-z0-9_]+_${suffix})\\.c$")
            list(APPEND symbols "${CMAKE_MATCH_1}")
        endif()
    endforeach()
    list(SORT symbols)

    set(declarations "")
    set(rows "")
    foreach(symbol IN LISTS symbols)
        string(APPEND declarations "extern const struct ${type} ${symbol};\n")
        string(APPEND rows "    &${symbol},\n")
    endforeach()

    set(registry "${CMAKE_CURRENT_BINARY_DIR}/${type}s.c")
    file(CONFIGURE OUTPUT "${registry}" @ONLY CONTENT
         "#include \"${header}\"\n\n${declarations}\nconst struct ${type} *const ${type}s[] = {\n${rows}    NULL,\n};\n")
    set(${sources} ${${sources}} "${registry}" PARENT_SCOPE)
endfunction()

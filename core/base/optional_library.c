#include "base/optional_library.h"

#include "base/system.h"

/* Each list has the names for Linux, macOS and Windows; those of another system are just not found.
 */
const struct library_description optional_libraries[LIBRARY_COUNT] = {
    [LIBRARY_ZLIB] = {"zlib",
                      "zlib1g",
                      "compressed traces",
                      {"libz.so.1", "libz.1.dylib", "zlib1.dll"}},
    [LIBRARY_ELF] = {"libelf",
                     "libelf1",
                     "opening ELF files for libdw",
                     {"libelf.so.1", "libelf.1.dylib"}},
    [LIBRARY_DW] = {"libdw",
                    "libdw1",
                    "source lines from ELF files",
                    {"libdw.so.1", "libdw.1.dylib"}},
    [LIBRARY_OPENCSD] = {"OpenCSD",
                         "libopencsd1",
                         "instruction flow and ETM",
                         {"libopencsd_c_api.so.1", "libopencsd_c_api.dylib", "opencsd_c_api.dll"}},
};

static void *load(enum optional_library library)
{
    void *handle = NULL;
    for (const char *const *file = optional_libraries[library].files; *file && !handle; file++)
        handle = system_load_library(*file);
    return handle;
}

bool library_is_installed(enum optional_library library)
{
    return load(library);
}

bool library_import(struct job *job, enum optional_library library, const struct import *imports,
                    size_t count, void *functions)
{
    const struct library_description *about = &optional_libraries[library];
    void *handle = load(library);
    if (!handle)
        return job_fail(job, TRC_UNAVAILABLE,
                        "%s is needed for %s; install it (the package %s on Debian and Ubuntu)",
                        about->name, about->purpose, about->package);
    for (size_t i = 0; i < count; i++) {
        if (!system_find_function(handle, imports[i].name, (char *)functions + imports[i].offset))
            return job_fail(job, TRC_UNAVAILABLE,
                            "the installed %s lacks %s; install a newer one (the package %s on "
                            "Debian and Ubuntu)",
                            about->name, imports[i].name, about->package);
    }
    return true;
}

#include "command/installed_files.h"

#include <stdlib.h>
#include <string.h>

#include "base/system.h"

#if defined(_WIN32)
#define LIBRARY_PATH "bin/libtrc.dll"
#elif defined(__APPLE__)
#define LIBRARY_PATH "lib/libtrc.0.dylib"
#else
#define LIBRARY_PATH "lib/libtrc.so.0"
#endif

const struct installed_file installed_files[] = {
    {"gdb", "share/trc/gdb/trc-gdb.py"},
    {"gdb-script", "share/trc/gdb/trc.gdb"},
    {"openocd", "share/trc/openocd/trc.tcl"},
    {"lib", LIBRARY_PATH},
    {"python", "share/trc/gdb"},
    {0},
};

/* Both the program and the library are one folder below the root. */
static char *path_from_root(struct job *job, const char *path)
{
    char *root = system_own_path();
    if (!root) {
        job_fail(job, TRC_NOT_FOUND, "cannot tell where trc is installed");
        return NULL;
    }
    for (int level = 0; level < 2; level++) {
        char *separator = strrchr(root, '/');
        if (separator)
            *separator = '\0';
    }
    char *whole = job_format(job, "%s/%s", root, path);
    free(root);
    return whole;
}

char *installed_file_path(struct job *job, const char *name)
{
    const struct installed_file *file = installed_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    if (!file->name) {
        job_fail(job, TRC_BAD_USAGE, "say which path: gdb, gdb-script, openocd, lib or python");
        return NULL;
    }
    char *path = path_from_root(job, file->path);
    if (path && system_path_kind(path) == PATH_MISSING) {
        job_fail(job, TRC_NOT_FOUND,
                 "%s is missing; install trc again, or move its tree as a whole", path);
        free(path);
        return NULL;
    }
    return path;
}

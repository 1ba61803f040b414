/* Libraries that are loaded at first use, so that trc works without them. */
#ifndef TRC_BASE_OPTIONAL_LIBRARY_H
#define TRC_BASE_OPTIONAL_LIBRARY_H

#include "base/job.h"

enum optional_library { LIBRARY_ZLIB, LIBRARY_ELF, LIBRARY_DW, LIBRARY_OPENCSD, LIBRARY_COUNT };

struct library_description {
    const char *name, *package, *purpose;
    const char *files[5]; /* to try in turn; ends in null */
};

extern const struct library_description optional_libraries[LIBRARY_COUNT];

/* A function to import into a structure of function pointers, whose members have the same names. */
struct import {
    const char *name;
    size_t offset;
};

#define IMPORT(structure, function)                                                                \
    {                                                                                              \
#function, offsetof(structure, function)                                                   \
    }

bool library_is_installed(enum optional_library library);

/* Fills `functions` in, or fails the job with the name of the package to install. */
bool library_import(struct job *job, enum optional_library library, const struct import *imports,
                    size_t count, void *functions);

#endif

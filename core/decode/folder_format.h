/*
 * A trace that lies in several files. A file NAME_folder.c defines `const struct folder_format
 * NAME_folder`, and the build lists it in `folder_formats`.
 */
#ifndef TRC_DECODE_FOLDER_FORMAT_H
#define TRC_DECODE_FOLDER_FORMAT_H

#include "decode/trace.h"

/* `paths` are what the user named: a folder, or files. There is at least one. */
struct folder_format {
    /* Looks at names, and at no more than a file's first bytes. No two formats overlap. */
    bool (*accepts)(struct job *job, const char *const *paths, size_t count);
    void (*read)(struct trace *trace, const char *const *paths, size_t count);
    /*
     * In place of read(), where one file is the trace and the others describe it. Sets the trace's
     * options, and returns that file's path to read like any input, and to free(); null on failure.
     */
    char *(*find_stream)(struct trace *trace, const char *path);
};

/* Ends in null. */
extern const struct folder_format *const folder_formats[];

#endif

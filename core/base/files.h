/* Whole files and folders, with failures reported to the job. */
#ifndef TRC_BASE_FILES_H
#define TRC_BASE_FILES_H

#include "base/array.h"
#include "base/system.h"

/* False, with the job failed, if this is the file that the job's output is about to replace. */
bool file_may_be_read(struct job *job, const char *path);

/* Whether the user named this file to be read, or its folder, by any name or link. */
bool file_is_source(struct job *job, const char *path);

/*
 * Opens a regular file to see what it is. Null if it cannot, which fails the job only when memory
 * has run out: any other reason is for the file's reader to report.
 */
struct system_file *file_open_to_peek(struct job *job, const char *path);

/* Appends the file to `bytes`. Fails if it holds more than `limit`. */
bool file_read_whole(struct job *job, const char *path, size_t limit, struct bytes *bytes);

/* What follows the last separator. */
const char *path_base_name(const char *path);

/* Whether the path ends in this suffix, such as ".bin", in any letter case. */
bool path_has_suffix(const char *path, const char *suffix);

/* Makes the folder and any missing parents. */
bool folder_make(struct job *job, const char *path);

struct path_list {
    char **items;
    size_t count, capacity;
};

/*
 * The paths in a folder, less hidden ones, sorted by name with numbers by value: 9 before 10, and
 * NAME.1 before NAME.
 */
bool folder_list(struct job *job, const char *folder, struct path_list *paths);
void path_list_free(struct path_list *paths);

#endif

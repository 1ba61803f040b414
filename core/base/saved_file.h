/* A file that appears whole or not at all: it is written under a hidden name, then renamed. */
#ifndef TRC_BASE_SAVED_FILE_H
#define TRC_BASE_SAVED_FILE_H

#include "base/writer.h"

struct saved_file {
    struct writer writer;
    struct system_file *file;
    char *path, *draft_path;
    bool replace;
};

/* Fails at once if the path exists and `replace` is off. The structure must not move afterwards. */
bool saved_file_open(struct saved_file *saved, struct job *job, const char *path, bool replace);

/* Puts the file in place, unless the job has failed. */
bool saved_file_commit(struct saved_file *saved);

/* Frees it, and removes the draft if it was not committed. A zeroed one may be closed too. */
void saved_file_close(struct saved_file *saved);

/* All three steps, for bytes that are at hand. */
bool save_bytes(struct job *job, const char *path, bool replace, const void *bytes, size_t length);

#endif

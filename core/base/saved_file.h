/* A file that appears whole or not at all: it is written under a hidden name, then renamed. */
#ifndef TRC_BASE_SAVED_FILE_H
#define TRC_BASE_SAVED_FILE_H

#include "base/writer.h"

struct saved_file {
    struct writer writer;
    struct system_file *file;
    char *path;                /* as the user named it */
    char *target, *draft_path; /* where any links lead, and the hidden name beside that */
    bool replace;
    bool is_on_hold;  /* committing only completes it, for saved_file_keep() */
    bool is_complete; /* all of it has been written */
    bool is_broken;   /* a write has failed */
    uint64_t size;
};

/*
 * Fails at once if the path is one of the job's sources, or exists while `replace` is off. The
 * structure must not move afterwards.
 */
bool saved_file_open(struct saved_file *saved, struct job *job, const char *path, bool replace);

/* Puts the file in place, unless the job has failed. */
bool saved_file_commit(struct saved_file *saved);

/*
 * Puts what has been written in place though the job has failed, and replaces nothing: if NAME.csv
 * is taken, it becomes NAME-1.csv. `target` is then its name.
 */
bool saved_file_keep(struct saved_file *saved);

/* Frees it, and removes the draft if it was not committed. A zeroed one may be closed too. */
void saved_file_close(struct saved_file *saved);

/* For a file that is only ever kept, so its name may be taken. */
bool saved_file_open_to_keep(struct saved_file *saved, struct job *job, const char *path);

/* All three steps, for bytes that are at hand. */
bool save_bytes(struct job *job, const char *path, bool replace, const void *bytes, size_t length);

#endif

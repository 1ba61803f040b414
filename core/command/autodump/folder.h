/*
 * A folder of numbered dumps, with an index that says when, where and why each was taken. Several
 * sessions may share it, and each takes a lock while it changes anything.
 */
#ifndef TRC_COMMAND_AUTODUMP_FOLDER_H
#define TRC_COMMAND_AUTODUMP_FOLDER_H

#include "command/autodump/index.h"

struct dump_folder {
    struct job *job;
    const char *path;
    uint32_t session;
    uint64_t first; /* above every number that the folder had when the session began */
    /* After dump_folder_add(): the number that it gave, and this session's one before, or 0. */
    uint64_t newest, previous;
};

/* Makes the folder if need be, and picks `session` and `first`. Only this lists the folder. */
bool dump_folder_start_session(struct dump_folder *folder);

/* The path of a dump, to release with free(); null when the job fails. */
char *dump_folder_path(struct dump_folder *folder, uint64_t number, enum dump_kind kind);

/* Saves the files that are not empty, and lists them in the index: all of that, or none. */
bool dump_folder_add(struct dump_folder *folder, const struct bytes files[DUMP_KIND_COUNT],
                     const struct target_stop *stop);

/* Removes all but the newest `keep` dumps of this session, and their rows of the index. */
bool dump_folder_prune(struct dump_folder *folder, uint64_t keep);

#endif

/* A folder of numbered dumps, with an index that says when, where and why each was taken. */
#ifndef TRC_COMMAND_AUTODUMP_FOLDER_H
#define TRC_COMMAND_AUTODUMP_FOLDER_H

#include "base/array.h"

struct dump_folder {
    struct job *job;
    const char *path;
    uint64_t first; /* dumps from this number on are this run's; the others are never touched */

    uint64_t next;          /* above every number in the folder, and no less than `first` */
    ARRAY_OF(uint64_t) own; /* this run's dumps, oldest first */
};

/* Why and where the target stopped. Texts may be empty. */
struct target_stop {
    const char *reason;
    bool has_pc;
    uint64_t pc;
    const char *function, *file;
    uint32_t line;
};

/* Makes the folder if need be, and looks at what it holds. */
bool dump_folder_open(struct dump_folder *folder, struct job *job, const char *path,
                      uint64_t first);
void dump_folder_close(struct dump_folder *folder);

/* The path of a dump, to release with free(); null when the job fails. */
char *dump_folder_path(struct dump_folder *folder, uint64_t number);

/* Saves the next dump and lists it in the index: both, or neither. */
bool dump_folder_add(struct dump_folder *folder, const void *bytes, size_t length,
                     const struct target_stop *stop);

/* Removes all but the newest `keep` dumps of this run, and their lines of the index. */
bool dump_folder_prune(struct dump_folder *folder, uint64_t keep);

#endif

/* A folder of numbered dumps, with an index that says when, where and why each was taken. */
#ifndef TRC_COMMAND_AUTODUMP_FOLDER_H
#define TRC_COMMAND_AUTODUMP_FOLDER_H

#include "base/array.h"
#include "base/id_map.h"

/* What is saved of a stop. Its files have the same number. */
enum dump_kind { DUMP_RECORDER, DUMP_CORE, DUMP_KIND_COUNT };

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
char *dump_folder_path(struct dump_folder *folder, uint64_t number, enum dump_kind kind);

/* Saves the files that are not empty, and lists them in the index: all of that, or none. */
bool dump_folder_add(struct dump_folder *folder, const struct bytes files[DUMP_KIND_COUNT],
                     const struct target_stop *stop);

/* Removes all but the newest `keep` dumps of this run, and their lines of the index. */
bool dump_folder_prune(struct dump_folder *folder, uint64_t keep);

/* The number in the name of one of a folder's dumps, or 0 for any other file. */
uint64_t dump_number_of(const char *path);

/* Gives each dump's session by its number, as far as the folder has an index that says. */
void dump_folder_read_sessions(struct job *job, const char *folder, struct id_map *sessions);

#endif

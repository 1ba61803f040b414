/* The index of a folder of dumps: a row for each file, with the session that wrote it. */
#ifndef TRC_COMMAND_AUTODUMP_INDEX_H
#define TRC_COMMAND_AUTODUMP_INDEX_H

#include "base/array.h"

/* What is saved of a stop. Its files have the same number. */
enum dump_kind { DUMP_RECORDER, DUMP_CORE, DUMP_KIND_COUNT };

/* Why and where the target stopped. Texts may be empty. */
struct target_stop {
    const char *reason;
    bool has_pc;
    uint64_t pc;
    const char *function, *file;
    uint32_t line;
};

struct dump_index {
    struct job *job;
    char *path;
    struct bytes text;
    bool is_whole; /* else `text` is only its last rows */
};

struct index_row {
    size_t start, length; /* in the text, with the line end */
    uint64_t number;      /* 0 for a line that names no dump */
    uint32_t session;     /* 0 in a row that release 1 wrote */
};

struct dump_name {
    char text[32];
};

struct dump_name dump_name_of(uint64_t number, enum dump_kind kind);
/* The number in the name of one of a folder's dumps, or 0 for any other file. */
uint64_t dump_number_of(const char *path);

/* Reads nothing yet. Close it whether or not this succeeds. */
bool dump_index_open(struct dump_index *index, struct job *job, const char *folder);
void dump_index_close(struct dump_index *index);

/* A folder with no index has an empty one. */
bool dump_index_read(struct dump_index *index);
bool dump_index_read_end(struct dump_index *index);

/* Moves a row, which starts zeroed, on to the next. False at the end. */
bool dump_index_next(const struct dump_index *index, struct index_row *row);

/* Adds a row for each of the files that is not empty. The index must have been read. */
bool dump_index_append(struct dump_index *index, struct index_row row,
                       const struct bytes files[DUMP_KIND_COUNT], const struct target_stop *stop);

/* Drops the session's rows below `oldest_kept`. The whole index must have been read. */
bool dump_index_prune(struct dump_index *index, uint32_t session, uint64_t oldest_kept);

#endif

#include "command/autodump/sessions.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/id_map.h"
#include "command/autodump/index.h"

/* For the rows that have no session, which may be of any number of them. */
#define UNKNOWN_SESSION UINT32_MAX

static size_t folder_length(const char *path)
{
    return (size_t)(path_base_name(path) - path);
}

/* Gives each dump's session by its number, for the folder that this file is in. */
static void read_sessions(struct job *job, const char *path, struct id_map *sessions)
{
    struct dump_index index = {0};
    char *folder = job_format(job, "%.*s.", (int)folder_length(path), path);
    id_map_clear(sessions);
    if (folder && dump_index_open(&index, job, folder) && dump_index_read(&index)) {
        for (struct index_row row = {0}; dump_index_next(&index, &row);)
            id_map_set(job, sessions, row.number, row.session ? row.session : UNKNOWN_SESSION);
    }
    dump_index_close(&index);
    free(folder);
}

static int compare_files(const void *left, const void *right)
{
    const struct session_file *a = left;
    const struct session_file *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

struct session_file *files_by_session(struct job *job, const char *const *paths, size_t count)
{
    struct session_file *files = job_alloc(job, count, sizeof *files);
    struct id_map sessions = {0}, ranks = {0};
    const char *indexed = NULL; /* a file of the folder that `sessions` is of */
    for (size_t i = 0; files && i < count; i++) {
        uint64_t number = dump_number_of(paths[i]);
        size_t length = folder_length(paths[i]);
        if (number &&
            !(indexed && folder_length(indexed) == length && !strncmp(indexed, paths[i], length))) {
            indexed = paths[i];
            read_sessions(job, indexed, &sessions);
        }
        uint32_t session = number ? id_map_get(&sessions, number) : 0;
        uint32_t rank = id_map_get(&ranks, session);
        files[i] = (struct session_file){paths[i], session, rank ? rank : i + 1, i};
        if (!rank && session && session != UNKNOWN_SESSION)
            id_map_set(job, &ranks, session, (uint32_t)(i + 1));
    }
    if (files)
        qsort(files, count, sizeof *files, compare_files);
    id_map_free(&sessions);
    id_map_free(&ranks);
    return files;
}

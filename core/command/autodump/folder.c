#include "command/autodump/folder.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/id_map.h"
#include "base/saved_file.h"
#include "base/system.h"

enum { LOCK_POLL_MS = 2, LOCK_PATIENCE_S = 30, SESSION_IDS = 999999999 };

static bool note_entry(void *user, const char *name)
{
    struct dump_folder *folder = user;
    folder->first = MAX(folder->first, dump_number_of(name) + 1);
    return true;
}

bool dump_folder_start_session(struct dump_folder *folder)
{
    /* Sessions that start together see the same folder, so nothing in it could tell them apart. */
    uint64_t moment = hash_pair(hash_text(system_utc_text().text), system_monotonic_ms());
    folder->first = 1;
    if (!folder_make(folder->job, folder->path))
        return false;
    int error = system_list_folder(folder->path, note_entry, folder);
    uint64_t place = hash_pair(system_process_id(), folder->first);
    folder->session = (uint32_t)(1 + hash_pair(moment, place) % SESSION_IDS);
    return !error || job_fail(folder->job, TRC_IO_FAILED, "cannot list %s: %s", folder->path,
                              system_error_text(error).text);
}

char *dump_folder_path(struct dump_folder *folder, uint64_t number, enum dump_kind kind)
{
    return job_format(folder->job, "%s/%s", folder->path, dump_name_of(number, kind).text);
}

/* Release it with system_close(). Where the file system has no locks, it goes on without one. */
static bool lock_folder(struct dump_folder *folder, struct system_file **lock)
{
    uint64_t deadline = system_monotonic_ms() + LOCK_PATIENCE_S * 1000ULL;
    while (job_continue(folder->job)) {
        bool is_busy = false;
        if (system_error_is_no_memory(system_try_lock_folder(folder->path, lock, &is_busy)))
            job_out_of_memory(folder->job);
        if (!is_busy)
            break;
        if (system_monotonic_ms() > deadline)
            job_fail(folder->job, TRC_IO_FAILED,
                     "another session has held %s for %d s; let it go on, or use another folder",
                     folder->path, LOCK_PATIENCE_S);
        system_sleep_ms(LOCK_POLL_MS);
    }
    return job_ok(folder->job);
}

static bool is_taken(struct dump_folder *folder, uint64_t number)
{
    bool taken = false;
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        char *path = dump_folder_path(folder, number, kind);
        taken |= path && system_path_kind(path) != PATH_MISSING;
        free(path);
    }
    return taken;
}

static void take_numbers_from(struct dump_folder *folder, const struct dump_index *index)
{
    for (struct index_row row = {0}; dump_index_next(index, &row);) {
        folder->newest = MAX(folder->newest, row.number + 1);
        if (row.session == folder->session)
            folder->previous = row.number;
    }
}

/* The end of the index is enough, unless others have written much since this session did. */
static bool choose_number(struct dump_folder *folder, struct dump_index *index)
{
    folder->newest = folder->first;
    folder->previous = 0;
    if (dump_index_read_end(index))
        take_numbers_from(folder, index);
    if (!folder->previous && !index->is_whole && dump_index_read(index))
        take_numbers_from(folder, index);
    while (job_continue(folder->job) && is_taken(folder, folder->newest))
        folder->newest++;
    return job_ok(folder->job);
}

static void save_files(struct dump_folder *folder, struct dump_index *index,
                       const struct bytes *files, const struct target_stop *stop)
{
    struct job *job = folder->job;
    char *saved[DUMP_KIND_COUNT] = {0};
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        char *path = files[kind].count && job_ok(job)
                         ? dump_folder_path(folder, folder->newest, kind)
                         : NULL;
        if (path && save_bytes(job, path, false, files[kind].items, files[kind].count))
            saved[kind] = path;
        else
            free(path);
    }
    struct index_row row = {.number = folder->newest, .session = folder->session};
    if (job_ok(job))
        dump_index_append(index, row, files, stop);
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        if (saved[kind] && !job_ok(job))
            system_remove(saved[kind]);
        free(saved[kind]);
    }
}

bool dump_folder_add(struct dump_folder *folder, const struct bytes files[DUMP_KIND_COUNT],
                     const struct target_stop *stop)
{
    struct system_file *lock = NULL;
    struct dump_index index;
    if (dump_index_open(&index, folder->job, folder->path) &&
        folder_make(folder->job, folder->path) && lock_folder(folder, &lock) &&
        choose_number(folder, &index))
        save_files(folder, &index, files, stop);
    system_close(lock);
    dump_index_close(&index);
    return job_ok(folder->job);
}

static void remove_dump(struct dump_folder *folder, uint64_t number)
{
    for (enum dump_kind kind = 0; kind < DUMP_KIND_COUNT; kind++) {
        char *path = dump_folder_path(folder, number, kind);
        int error = path && system_path_kind(path) != PATH_MISSING ? system_remove(path) : 0;
        if (error)
            job_fail(folder->job, TRC_IO_FAILED, "cannot remove %s: %s", path,
                     system_error_text(error).text);
        free(path);
    }
}

static void remove_surplus(struct dump_folder *folder, struct dump_index *index, uint64_t keep)
{
    ARRAY_OF(uint64_t) own = {0};
    for (struct index_row row = {0}; dump_index_next(index, &row);) {
        /* A stop may have a file of each kind. */
        bool is_new = !own.count || own.items[own.count - 1] < row.number;
        if (row.session == folder->session && is_new &&
            ARRAY_RESERVE(folder->job, &own, own.count + 1))
            own.items[own.count++] = row.number;
    }
    size_t surplus = own.count > keep ? own.count - (size_t)keep : 0;
    for (size_t i = 0; i < surplus && job_ok(folder->job); i++)
        remove_dump(folder, own.items[i]);
    if (surplus && job_ok(folder->job))
        dump_index_prune(index, folder->session, own.items[surplus]);
    free(own.items);
}

bool dump_folder_prune(struct dump_folder *folder, uint64_t keep)
{
    struct system_file *lock = NULL;
    struct dump_index index = {0};
    if (keep && dump_index_open(&index, folder->job, folder->path) && lock_folder(folder, &lock) &&
        dump_index_read(&index))
        remove_surplus(folder, &index, keep);
    system_close(lock);
    dump_index_close(&index);
    return job_ok(folder->job);
}

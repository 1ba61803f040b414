/* Reads the spool that the hook fills. */
#include "cli/openocd/spool.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/system.h"

static bool check(struct spool *spool, int error)
{
    return !error || job_fail(spool->job, TRC_IO_FAILED, "cannot use the spool %s: %s",
                              spool->folder, system_error_text(error).text);
}

static int create_in(struct job *job, const char *folder, const char *name,
                     struct system_file **file)
{
    char *path = job_format(job, "%s/%s", folder, name);
    int error = path ? system_create(path, file) : 0;

    free(path);
    return error;
}

bool spool_open(struct spool *spool, struct job *job, const char *folder)
{
    *spool = (struct spool){.job = job, .folder = folder};
    return check(spool, create_in(job, folder, "progress", &spool->progress)) && job_ok(job);
}

void spool_close(struct spool *spool)
{
    system_close(spool->part);
    system_close(spool->progress);
}

static char *part_path(const struct spool *spool, uint64_t number)
{
    return job_format(spool->job, "%s/%" PRIu64 ".part", spool->folder, number);
}

static bool next_part_exists(const struct spool *spool)
{
    char *path = part_path(spool, spool->part_number + 1);
    bool exists = path && system_path_kind(path) == PATH_FILE;

    free(path);
    return exists;
}

static bool move_to_next_part(struct spool *spool)
{
    char *old_path = part_path(spool, spool->part_number);
    char *new_path = part_path(spool, ++spool->part_number);

    system_close(spool->part);
    spool->part = NULL;
    spool->heading_length = 0;
    if (old_path && new_path) {
        system_remove(old_path);
        check(spool, system_open(new_path, &spool->part));
    }
    free(old_path);
    free(new_path);
    return job_ok(spool->job);
}

static size_t read_part(struct spool *spool, void *bytes, size_t length)
{
    bool at_end;

    return check(spool, system_read(spool->part, bytes, &length, 0, &at_end)) ? length : 0;
}

static void report_progress(struct spool *spool)
{
    char count[SPOOL_COUNT_DIGITS + 1];

    snprintf(count, sizeof count, "%020" PRIu64, spool->bytes_read);
    if (check(spool, system_seek(spool->progress, 0)))
        check(spool, system_write(spool->progress, count, SPOOL_COUNT_DIGITS));
}

static struct spool_piece read_piece(struct spool *spool, void *bytes, size_t room)
{
    struct spool_piece piece = {0};

    if (spool->heading_length < SPOOL_COUNT_DIGITS) {
        spool->heading_length += read_part(spool, spool->heading + spool->heading_length,
                                           SPOOL_COUNT_DIGITS - spool->heading_length);
        if (spool->heading_length < SPOOL_COUNT_DIGITS)
            return piece;
        piece.dropped = strtoull(spool->heading, NULL, 10);
        if (piece.dropped)
            return piece;
    }
    piece.length = read_part(spool, bytes, room);
    spool->bytes_read += piece.length;
    if (piece.length)
        report_progress(spool);
    return piece;
}

struct spool_piece spool_read(struct spool *spool, void *bytes, size_t room)
{
    for (;;) {
        /* A part is whole once the next exists, so that has to be known before it is read. */
        bool is_whole = next_part_exists(spool);
        struct spool_piece piece = {0};

        if (spool->part)
            piece = read_piece(spool, bytes, room);
        if (piece.length || piece.dropped || !is_whole || !move_to_next_part(spool))
            return piece;
    }
}

void spool_leave_error(struct job *job, const char *folder, const char *text)
{
    struct system_file *file = NULL;

    if (create_in(job, folder, "error", &file) == 0 && file)
        system_write(file, text, strlen(text));
    system_close(file);
}

/* Only what a spool holds is removed, whatever folder this is given. */
void spool_remove(struct job *job, const char *folder)
{
    struct path_list paths = {0};

    if (system_path_kind(folder) == PATH_FOLDER)
        folder_list(job, folder, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *name = path_base_name(paths.items[i]);

        if (path_has_suffix(name, ".part") || strcmp(name, "progress") == 0)
            system_remove(paths.items[i]);
    }
    path_list_free(&paths);
    system_remove(folder);
}

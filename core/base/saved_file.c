#include "base/saved_file.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"

enum { DRAFT_NAME_TRIES = 100 };

static bool fail_to_write(struct job *job, const char *path, int error)
{
    if (system_error_is_exists(error))
        return job_fail(job, TRC_IO_FAILED, "%s exists; add --force to replace it", path);
    return job_fail(job, TRC_IO_FAILED, "cannot write %s: %s", path, system_error_text(error).text);
}

static bool drain_to_file(struct job *job, void *target, const char *text, size_t length)
{
    struct saved_file *saved = target;
    int error = system_write(saved->file, text, length);
    return !error || fail_to_write(job, saved->path, error);
}

static bool create_draft(struct saved_file *saved, struct job *job)
{
    int folder_length = (int)(path_base_name(saved->path) - saved->path);
    for (unsigned try = 0;; try++) {
        char *draft = job_format(job, "%.*s.trc-%u-%u.part", folder_length, saved->path,
                                 system_process_id(), try);
        if (!draft)
            return false;
        int error = system_create(draft, &saved->file);
        if (!error) {
            saved->draft_path = draft;
            return true;
        }
        free(draft);
        if (!system_error_is_exists(error) || try == DRAFT_NAME_TRIES)
            return fail_to_write(job, saved->path, error);
    }
}

static bool may_write(struct job *job, const char *path, bool replace)
{
    enum path_kind kind = system_path_kind(path);
    if (!*path_base_name(path) || (kind != PATH_MISSING && kind != PATH_FILE))
        return job_fail(job, TRC_IO_FAILED, "'%s' is not a plain file; name a file to write", path);
    if (kind == PATH_FILE && !replace)
        return job_fail(job, TRC_IO_FAILED, "%s exists; add --force to replace it", path);
    return true;
}

bool saved_file_open(struct saved_file *saved, struct job *job, const char *path, bool replace)
{
    *saved = (struct saved_file){.replace = replace};
    if (may_write(job, path, replace))
        saved->path = job_format(job, "%s", path);
    if (saved->path && create_draft(saved, job) &&
        writer_open(&saved->writer, job, drain_to_file, saved))
        return true;
    saved_file_close(saved);
    return false;
}

bool saved_file_commit(struct saved_file *saved)
{
    struct job *job = saved->writer.job;
    writer_flush(&saved->writer);
    if (!job_ok(job))
        return false;
    int error = system_sync(saved->file);
    int close_error = system_close(saved->file);
    saved->file = NULL;
    if (!error)
        error = close_error ? close_error
                            : system_rename(saved->draft_path, saved->path, saved->replace);
    if (error)
        return fail_to_write(job, saved->path, error);
    free(saved->draft_path);
    saved->draft_path = NULL;
    return true;
}

void saved_file_close(struct saved_file *saved)
{
    writer_advance(&saved->writer, saved->writer.start);
    writer_close(&saved->writer);
    system_close(saved->file);
    if (saved->draft_path)
        system_remove(saved->draft_path);
    free(saved->draft_path);
    free(saved->path);
    *saved = (struct saved_file){0};
}

bool save_bytes(struct job *job, const char *path, bool replace, const void *bytes, size_t length)
{
    struct saved_file saved;
    if (!saved_file_open(&saved, job, path, replace))
        return false;
    write_bytes(&saved.writer, bytes, length);
    bool done = saved_file_commit(&saved);
    saved_file_close(&saved);
    return done;
}

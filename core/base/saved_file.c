#include "base/saved_file.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/system.h"

enum { NAME_TRIES = 1000 };

static bool fail_to_write(struct job *job, const char *path, int error)
{
    if (system_error_is_exists(error))
        return job_fail(job, TRC_IO_FAILED, "%s exists; add --force to replace it", path);
    return job_fail(job, TRC_IO_FAILED, "cannot write %s: %s", path, system_error_text(error).text);
}

static bool drain_to_file(struct job *job, void *target, const char *text, size_t length)
{
    struct saved_file *saved = target;
    if (saved->is_broken)
        return false;
    int error = system_write(saved->file, text, length);
    saved->is_broken = error;
    saved->size += length;
    return !error || fail_to_write(job, saved->path, error);
}

static bool create_draft(struct saved_file *saved, struct job *job)
{
    int folder_length = (int)(path_base_name(saved->target) - saved->target);
    for (unsigned try = 0;; try++) {
        char *draft = job_format(job, "%.*s.trc-%u-%u.part", folder_length, saved->target,
                                 system_process_id(), try);
        if (!draft)
            return false;
        int error = system_create_like(draft, saved->target, &saved->file);
        if (!error) {
            saved->draft_path = draft;
            return true;
        }
        free(draft);
        if (!system_error_is_exists(error) || try == NAME_TRIES)
            return fail_to_write(job, saved->path, error);
    }
}

static bool may_write(struct job *job, const char *path, bool replace)
{
    enum path_kind kind = system_path_kind(path);
    if (!*path_base_name(path) || (kind != PATH_MISSING && kind != PATH_FILE))
        return job_fail(job, TRC_IO_FAILED, "'%s' is not a plain file; name a file to write", path);
    if (kind == PATH_FILE && file_is_source(job, path))
        return job_fail(job, TRC_BAD_USAGE, "%s is being read; write to another file", path);
    if (kind == PATH_FILE && !replace)
        return job_fail(job, TRC_IO_FAILED, "%s exists; add --force to replace it", path);
    return true;
}

bool saved_file_open_to_keep(struct saved_file *saved, struct job *job, const char *path)
{
    *saved = (struct saved_file){.path = job_format(job, "%s", path),
                                 .target = system_link_target(path)};
    if (!saved->target)
        job_fail(job, TRC_IO_FAILED, "cannot write %s: its links lead to no file", path);
    else if (saved->path && create_draft(saved, job) &&
             writer_open(&saved->writer, job, drain_to_file, saved))
        return true;
    saved_file_close(saved);
    return false;
}

bool saved_file_open(struct saved_file *saved, struct job *job, const char *path, bool replace)
{
    *saved = (struct saved_file){0};
    if (!may_write(job, path, replace) || !saved_file_open_to_keep(saved, job, path))
        return false;
    saved->replace = replace;
    if (replace)
        job->replaced_path = saved->path;
    return true;
}

static int close_draft(struct saved_file *saved)
{
    int error = saved->file ? system_sync(saved->file) : 0;
    int close_error = system_close(saved->file);
    saved->file = NULL;
    return error ? error : close_error;
}

static int rename_draft(struct saved_file *saved, const char *path, bool replace)
{
    int error = system_rename(saved->draft_path, path, replace);
    if (!error) {
        free(saved->draft_path);
        saved->draft_path = NULL;
    }
    return error;
}

bool saved_file_commit(struct saved_file *saved)
{
    struct job *job = saved->writer.job;
    writer_flush(&saved->writer);
    saved->is_complete = job_ok(job) && !saved->is_broken;
    if (!saved->is_complete || saved->is_on_hold)
        return false;
    int error = close_draft(saved);
    if (!error)
        error = rename_draft(saved, saved->target, saved->replace);
    if (system_error_is_exists(error))
        return job_fail(job, TRC_IO_FAILED, "another program has made %s meanwhile", saved->path);
    return !error || fail_to_write(job, saved->path, error);
}

bool saved_file_keep(struct saved_file *saved)
{
    writer_flush(&saved->writer);
    close_draft(saved);
    if (!saved->draft_path)
        return false;
    const char *dot = strrchr(path_base_name(saved->target), '.');
    int stem = (int)(dot ? (size_t)(dot - saved->target) : strlen(saved->target));
    int error = rename_draft(saved, saved->target, false);
    for (unsigned try = 1; system_error_is_exists(error) && try <= NAME_TRIES; try++) {
        char *path =
            job_format(saved->writer.job, "%.*s-%u%s", stem, saved->target, try, dot ? dot : "");
        if (path)
            error = rename_draft(saved, path, false);
        free(error ? path : saved->target);
        if (!error)
            saved->target = path;
    }
    return !error;
}

void saved_file_close(struct saved_file *saved)
{
    if (saved->replace && saved->writer.job->replaced_path == saved->path)
        saved->writer.job->replaced_path = NULL;
    writer_advance(&saved->writer, saved->writer.start);
    writer_close(&saved->writer);
    system_close(saved->file);
    if (saved->draft_path)
        system_remove(saved->draft_path);
    free(saved->draft_path);
    free(saved->target);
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

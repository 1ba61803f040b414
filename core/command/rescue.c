#include "command/rescue.h"

#include <stdlib.h>

/* More than a timeline takes in before it gives up on a stream that has no clock. */
#define MAX_RAW (32 * MIB)

void rescue_take(struct rescue *rescue, struct job *job, const uint8_t *bytes, size_t length)
{
    if (!rescue->export)
        return;
    rescue->export->writer.outlasts_failure = true;
    rescue->received += length;
    if (rescue->received <= MAX_RAW) {
        bytes_append(job, &rescue->raw, bytes, length);
    } else {
        free(rescue->raw.items);
        rescue->raw = (struct bytes){0};
    }
}

/* The file's name to free(), or null. */
static char *save_raw(const struct rescue *rescue, struct job *job)
{
    struct saved_file saved;
    char *path = job_format(job, "%s.bin", rescue->export->path);
    bool is_open = path && saved_file_open_to_keep(&saved, job, path);
    free(path);
    if (!is_open)
        return NULL;
    write_bytes(&saved.writer, rescue->raw.items, rescue->raw.count);
    writer_flush(&saved.writer);
    path = job_ok(job) && saved_file_keep(&saved) ? job_format(job, "%s", saved.target) : NULL;
    saved_file_close(&saved);
    return path;
}

void rescue_save(struct rescue *rescue, struct trace *trace, bool has_finished)
{
    struct job *job = trace->job;
    struct saved_file *export = rescue->export;
    /* A stage that sorts holds every event until the end. */
    bool has_events = trace->event_count > trace->damage_count || trace->stage;
    if (!rescue->received || !has_events || job->status == TRC_CANCELLED)
        return;
    const struct job failed = *job;
    job->status = TRC_DONE;
    export->is_on_hold = true;
    if (!has_finished && trace->event_count && !export->is_broken)
        trace->sink->finish(trace->sink);

    job->status = TRC_DONE;
    bool has_raw = rescue->raw.count == rescue->received;
    char *raw = !export->is_complete && has_raw ? save_raw(rescue, job) : NULL;
    bool is_kept = !raw && (export->is_complete || export->size) && saved_file_keep(export);
    job->status = TRC_DONE;
    if (raw)
        job_fail(job, failed.status, "%s. The bytes that came are in %s, which trc reads",
                 failed.error, raw);
    else if (is_kept)
        job_fail(job, failed.status, "%s. What came until then is in %s%s", failed.error,
                 export->target, export->is_complete ? "" : ", which is cut short");
    else
        job_fail(job, failed.status, "%s", failed.error);
    free(raw);
}

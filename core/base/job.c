#include "base/job.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/system.h"

/* Work that ends sooner than the delay shows no progress at all. */
enum { PROGRESS_DELAY_MS = 700, PROGRESS_INTERVAL_MS = 200 };

void job_init(struct job *job, const struct trc_host *host)
{
    uint64_t now = system_monotonic_ms();
    *job = (struct job){.host = host,
                        .next_poll_ms = now + JOB_POLL_MS,
                        .next_progress_ms = now + PROGRESS_DELAY_MS};
    job_refresh_display(job);
}

void job_refresh_display(struct job *job)
{
    job->display = (struct trc_display){.size = sizeof job->display};
    if (!job->host->describe_display)
        return;
    int status = TRC_CANCELLED;
    job->host->describe_display(job->host->user, &job->display, &status);
    job_host_answered(job, status);
}

bool job_fail(struct job *job, enum trc_status status, const char *format, ...)
{
    if (!job_ok(job))
        return false;
    job->status = status;
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);
    copy_visible(job->error, JOB_MESSAGE_SIZE, text, strlen(text));
    return false;
}

bool job_out_of_memory(struct job *job)
{
    return job_fail(job, TRC_NO_MEMORY, "out of memory");
}

bool job_host_answered(struct job *job, int status)
{
    if (status == TRC_CANCELLED)
        job_fail(job, TRC_CANCELLED, "interrupted");
    return status == TRC_DONE;
}

static int send_to_host(struct job *job, enum trc_channel channel, const char *text, size_t length)
{
    if (!job->host->write)
        return TRC_DONE;
    int status = TRC_CANCELLED;
    job->host->write(job->host->user, (int)channel, text, length, &status);
    job_host_answered(job, status);
    return status;
}

bool job_write(struct job *job, enum trc_channel channel, const char *text, size_t length)
{
    if (job->status == TRC_CANCELLED)
        return false;
    if (channel == TRC_MESSAGES || job->display.results_on_terminal)
        job_clear_progress(job);
    int status = send_to_host(job, channel, text, length);
    /* A message that cannot be shown is no reason to give up the results. */
    if (status == TRC_DONE || channel == TRC_MESSAGES)
        return job_ok(job);
    if (status == TRC_CLOSED)
        return job_fail(job, TRC_CLOSED, "the output was closed");
    return job_fail(job, TRC_IO_FAILED, "cannot write the output; is the disk full?");
}

static void tell(struct job *job, const char *prefix, const char *raw)
{
    char text[JOB_MESSAGE_SIZE];
    char line[JOB_MESSAGE_SIZE + 32];
    copy_visible(text, sizeof text, raw, strlen(raw));
    snprintf(line, sizeof line, "%s%s\n", prefix, text);
    job_write(job, TRC_MESSAGES, line, strlen(line));
}

void job_warn(struct job *job, const char *format, ...)
{
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);
    tell(job, "trc: warning: ", text);
}

void job_note(struct job *job, const char *format, ...)
{
    char text[JOB_MESSAGE_SIZE];
    FORMAT_ARGUMENTS(text, format);
    tell(job, "trc: ", text);
}

bool job_continue(struct job *job)
{
    if (!job_ok(job) || !job->host->poll)
        return job_ok(job);
    uint64_t now = system_monotonic_ms();
    if (now < job->next_poll_ms)
        return true;
    job->next_poll_ms = now + JOB_POLL_MS;

    int status = TRC_CANCELLED;
    job->host->poll(job->host->user, &status);
    if (status == TRC_DONE)
        return true;
    if (!job->reading_live || job->stop_reading)
        return job_fail(job, TRC_CANCELLED, "interrupted");
    job->stop_reading = true;
    return true;
}

void job_progress(struct job *job, uint64_t done, uint64_t total)
{
    if (!job->display.messages_on_terminal || !job_ok(job))
        return;
    uint64_t now = system_monotonic_ms();
    if (now < job->next_progress_ms)
        return;
    job->next_progress_ms = now + PROGRESS_INTERVAL_MS;

    char line[96];
    unsigned percent =
        total && done <= total ? (unsigned)(100.0 * (double)done / (double)total) : 0;
    if (total >= MIB && done <= total)
        snprintf(line, sizeof line, "\rtrc: %u%% of %" PRIu64 " MiB\033[K", percent, total / MIB);
    else if (total && done <= total)
        snprintf(line, sizeof line, "\rtrc: %u%%\033[K", percent);
    else
        snprintf(line, sizeof line, "\rtrc: %" PRIu64 " MiB\033[K", done / MIB);
    send_to_host(job, TRC_MESSAGES, line, strlen(line));
    job->progress_shown = true;
}

void job_clear_progress(struct job *job)
{
    static const char erase_line[] = "\r\033[K";
    if (!job->progress_shown)
        return;
    job->progress_shown = false;
    send_to_host(job, TRC_MESSAGES, erase_line, sizeof erase_line - 1);
}

void *job_alloc(struct job *job, size_t count, size_t size)
{
    void *memory = size && count > SIZE_MAX / 2 / size ? NULL : calloc(MAX(count, 1), MAX(size, 1));
    if (!memory)
        job_out_of_memory(job);
    return memory;
}

char *job_format(struct job *job, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int length = vsnprintf(NULL, 0, format, values);
    va_end(values);

    size_t size = (size_t)MAX(length, 0) + 1;
    char *text = job_alloc(job, size, 1);
    if (text) {
        va_start(values, format);
        vsnprintf(text, size, format, values);
        va_end(values);
    }
    return text;
}

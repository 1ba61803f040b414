/*
 * One run of one command: its host, its first failure, and whether the user wants it to stop.
 *
 * Failure is sticky. Whoever meets one records it here and returns false or null; callers unwind,
 * and loops end at job_ok(). Nothing else carries an error.
 */
#ifndef TRC_BASE_JOB_H
#define TRC_BASE_JOB_H

#include "base/common.h"
#include "trc/host.h"

enum { JOB_POLL_MS = 50, JOB_MESSAGE_SIZE = 768 };

struct job {
    const struct trc_host *host;
    enum trc_status status;
    char error[JOB_MESSAGE_SIZE];
    struct trc_display display;
    /* An endless source is being read. Cancelling then ends that input, and is no failure. */
    bool reading_live;
    bool stop_reading;
    bool progress_shown;
    uint64_t next_poll_ms, next_progress_ms;
    /* So that no output replaces an input: what the user named to read, and what is being replaced.
     */
    const char *const *sources;
    size_t source_count;
    const char *replaced_path;
};

void job_init(struct job *job, const struct trc_host *host);

static inline bool job_ok(const struct job *job)
{
    return job->status == TRC_DONE;
}

/* Records a failure unless there is one already. Always returns false. */
PRINTF_LIKE(3) bool job_fail(struct job *job, enum trc_status status, const char *format, ...);
bool job_out_of_memory(struct job *job);

/* Whether a host callback succeeded. If it did not complete, the job is cancelled. */
bool job_host_answered(struct job *job, int status);

/* A line on the message channel. These and job_fail() make any control codes in it visible. */
PRINTF_LIKE(2) void job_warn(struct job *job, const char *format, ...);
PRINTF_LIKE(2) void job_note(struct job *job, const char *format, ...);

/* Polls the host if that is due, then returns job_ok(). It reads the clock: not for every event. */
bool job_continue(struct job *job);

/*
 * Shows how far long work has come, on a terminal. `total` is in bytes, or 0 when unknown. Below
 * 1 MiB only the share is shown, so it may as well be a count of files.
 */
void job_progress(struct job *job, uint64_t done, uint64_t total);
void job_clear_progress(struct job *job);

/* Sends bytes to the host as they are. */
bool job_write(struct job *job, enum trc_channel channel, const char *text, size_t length);

/* Asks the host again, for a view that must follow a resize. */
void job_refresh_display(struct job *job);

/* Zeroed memory to release with free(), or null with the job failed. */
void *job_alloc(struct job *job, size_t count, size_t size);

/* A formatted string to release with free(), or null with the job failed. */
PRINTF_LIKE(2) char *job_format(struct job *job, const char *format, ...);

#endif

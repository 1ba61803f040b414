#include "input/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/system.h"

#define TCP_PREFIX "tcp:"

void input_close(struct input *input)
{
    if (input)
        input->close(input);
}

static enum input_result read_from_host(struct input *input, uint8_t *bytes, size_t *length)
{
    const struct trc_host *host = input->job->host;
    size_t room = *length;
    int status = TRC_CANCELLED;
    host->read_input(host->user, bytes, length, JOB_POLL_MS, &status);
    if (job_host_answered(input->job, status)) {
        *length = MIN(*length, room);
        return *length ? INPUT_BYTES : INPUT_SILENCE;
    }
    if (status != TRC_CLOSED)
        job_fail(input->job, TRC_IO_FAILED, "cannot read the standard input");
    *length = 0;
    return INPUT_END;
}

static void close_host_input(struct input *input)
{
    free(input);
}

static struct input *open_host_input(struct job *job)
{
    if (!job->host->read_input) {
        job_fail(job, TRC_BAD_USAGE, "there is no standard input here; name a file instead");
        return NULL;
    }
    struct input *input = job_alloc(job, 1, sizeof *input);
    if (input)
        *input = (struct input){.read = read_from_host, .close = close_host_input, .job = job};
    return input;
}

struct file_input {
    struct input input;
    struct system_file *file;
    const char *path;
    enum path_kind kind;
    uint64_t offset;
};

/* A followed file that has shrunk was started anew by its writer. */
static enum input_result wait_for_growth(struct file_input *self)
{
    uint64_t size = 0;
    if (self->kind == PATH_FILE && !system_file_size(self->file, &size) && size < self->offset) {
        job_warn(self->input.job, "%s was emptied; reading it from its start again", self->path);
        self->offset = 0;
        return system_seek(self->file, 0) ? INPUT_END : INPUT_GAP;
    }
    system_sleep_ms(INPUT_FOLLOW_MS);
    return INPUT_BYTES;
}

static enum input_result read_from_file(struct input *input, uint8_t *bytes, size_t *length)
{
    struct file_input *self = CONTAINER_OF(input, struct file_input, input);
    size_t room = *length;
    for (unsigned waited = 0; waited < JOB_POLL_MS; waited += INPUT_FOLLOW_MS) {
        bool at_end = false;
        *length = room;
        int error = system_read(self->file, bytes, length, JOB_POLL_MS, &at_end);
        self->offset += *length;
        if (self->kind == PATH_DEVICE && (error || at_end)) {
            job_warn(input->job, "%s has gone away", self->path);
            return INPUT_END;
        }
        if (error)
            job_fail(input->job, TRC_IO_FAILED, "cannot read %s: %s", self->path,
                     system_error_text(error).text);
        if (error || (at_end && !input->is_endless))
            return INPUT_END;
        if (!at_end)
            return *length ? INPUT_BYTES : INPUT_SILENCE;
        enum input_result result = wait_for_growth(self);
        if (result != INPUT_BYTES)
            return result;
    }
    return INPUT_SILENCE;
}

static void close_file(struct input *input)
{
    struct file_input *self = CONTAINER_OF(input, struct file_input, input);
    system_close(self->file);
    free(self);
}

static struct input *open_file(struct job *job, const char *path,
                               const struct input_options *options)
{
    enum path_kind kind = system_path_kind(path);
    if (options->baud && kind != PATH_DEVICE && kind != PATH_MISSING) {
        job_fail(job, TRC_BAD_USAGE, "--baud is for a serial port, and %s is not one", path);
        return NULL;
    }
    struct file_input *self = job_alloc(job, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (struct file_input){.input = {.read = read_from_file, .close = close_file, .job = job},
                                .path = path,
                                .kind = kind};
    int error = kind == PATH_DEVICE ? system_open_serial(path, options->baud, &self->file)
                                    : system_open(path, &self->file);
    if (error) {
        job_fail(job, TRC_IO_FAILED, "cannot open %s: %s", path, system_error_text(error).text);
        free(self);
        return NULL;
    }
    self->input.is_endless = options->follow || kind == PATH_DEVICE;
    self->input.is_file = kind == PATH_FILE && !options->follow;
    if (self->input.is_file)
        system_file_size(self->file, &self->input.size);
    return &self->input;
}

static bool is_tcp(const char *source)
{
    return !strncmp(source, TCP_PREFIX, strlen(TCP_PREFIX));
}

bool input_may_wait(const char *source)
{
    enum path_kind kind = system_path_kind(source);
    return !strcmp(source, "-") || is_tcp(source) || kind == PATH_DEVICE || kind == PATH_PIPE;
}

struct input *input_open(struct job *job, const char *source, const struct input_options *options)
{
    if (!strcmp(source, "-"))
        return open_host_input(job);
    if (is_tcp(source))
        return input_open_tcp(job, source + strlen(TCP_PREFIX));
    return open_file(job, source, options);
}

#include "input/input.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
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

enum { TAIL_SIZE = 64 };

struct file_input {
    struct input input;
    struct system_file *file;
    const char *path;
    enum path_kind kind;
    uint64_t offset;
    uint8_t tail[TAIL_SIZE]; /* the last bytes read of a followed file */
};

static void keep_tail(struct file_input *self, const uint8_t *bytes, size_t length)
{
    size_t fresh = MIN(length, TAIL_SIZE);
    memmove(self->tail, self->tail + fresh, TAIL_SIZE - fresh);
    memcpy(self->tail + TAIL_SIZE - fresh, bytes + length - fresh, fresh);
}

/* Its size alone would not show a file that was emptied and has grown again since the last look. */
static bool still_has_tail(struct file_input *self)
{
    uint8_t found[TAIL_SIZE];
    size_t wanted = (size_t)MIN(self->offset, TAIL_SIZE);
    size_t length = wanted;
    bool at_end = false;
    return !wanted || (!system_seek(self->file, self->offset - wanted) &&
                       !system_read(self->file, found, &length, JOB_POLL_MS, &at_end) &&
                       length == wanted && !memcmp(found, self->tail + TAIL_SIZE - wanted, wanted));
}

/* Until the new file has bytes, the writer may still be adding to the old one. */
static bool open_successor(struct file_input *self)
{
    struct system_file *file = file_open_to_peek(self->input.job, self->path);
    uint64_t size = 0;
    bool has_bytes = file && !system_file_size(file, &size) && size;
    system_close(has_bytes ? self->file : file);
    if (has_bytes)
        self->file = file;
    return has_bytes;
}

static enum input_result start_again(struct file_input *self, const char *what_happened)
{
    job_warn(self->input.job, "%s was %s; reading it from its start again", self->path,
             what_happened);
    self->offset = 0;
    return system_seek(self->file, 0) ? INPUT_END : INPUT_GAP;
}

static enum input_result read_from_file(struct input *input, uint8_t *bytes, size_t *length)
{
    struct file_input *self = CONTAINER_OF(input, struct file_input, input);
    bool is_followed = self->kind == PATH_FILE && input->is_endless;
    size_t room = *length;
    for (unsigned waited = 0; waited < JOB_POLL_MS; waited += INPUT_FOLLOW_MS) {
        bool at_end = false;
        *length = 0;
        if (is_followed && !still_has_tail(self))
            return start_again(self, "emptied");
        /* Asked before the read, so that the old file's last bytes are not missed. */
        bool is_rotated = is_followed && !system_file_is_at(self->file, self->path);
        *length = room;
        int error = system_read(self->file, bytes, length, JOB_POLL_MS, &at_end);
        self->offset += *length;
        if (is_followed)
            keep_tail(self, bytes, *length);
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
        if (is_rotated && open_successor(self))
            return start_again(self, "replaced");
        system_sleep_ms(INPUT_FOLLOW_MS);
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
    struct file_input *self = file_may_be_read(job, path) ? job_alloc(job, 1, sizeof *self) : NULL;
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

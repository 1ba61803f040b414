/* A TCP connection as an input, made again whenever it drops. */
#include <stdlib.h>
#include <string.h>

#include "base/parse.h"
#include "base/system.h"
#include "input/input.h"

enum { CONNECT_TIMEOUT_MS = 1000 };

struct tcp_input {
    struct input input;
    struct system_file *connection;
    char *host;
    const char *port, *address;
    bool told_of_wait, had_bytes, lost_bytes;
};

static enum input_result connect_again(struct tcp_input *self)
{
    struct job *job = self->input.job;
    int error = system_connect(self->host, self->port, CONNECT_TIMEOUT_MS, &self->connection);
    if (system_error_is_unknown_host(error)) {
        job_fail(job, TRC_IO_FAILED, "cannot connect to %s: %s", self->address,
                 system_error_text(error).text);
        return INPUT_END;
    }
    if (!error && self->told_of_wait)
        job_note(job, "connected to %s", self->address);
    else if (error && !self->told_of_wait)
        job_note(job, "waiting for %s (%s); Ctrl-C stops", self->address,
                 system_error_text(error).text);
    self->told_of_wait = error;
    if (error)
        system_sleep_ms(JOB_POLL_MS);
    if (error || !self->lost_bytes)
        return INPUT_SILENCE;
    self->lost_bytes = false;
    return INPUT_GAP;
}

static enum input_result read_from_tcp(struct input *input, uint8_t *bytes, size_t *length)
{
    struct tcp_input *self = CONTAINER_OF(input, struct tcp_input, input);
    if (!self->connection) {
        *length = 0;
        return connect_again(self);
    }
    bool at_end = false;
    if (system_read(self->connection, bytes, length, JOB_POLL_MS, &at_end) || at_end) {
        system_close(self->connection);
        self->connection = NULL;
        self->lost_bytes = self->had_bytes;
        self->had_bytes = false;
        /* A server that hangs up at once must not be hammered. */
        system_sleep_ms(INPUT_FOLLOW_MS);
    }
    self->had_bytes |= *length > 0;
    return *length ? INPUT_BYTES : INPUT_SILENCE;
}

static void close_tcp(struct input *input)
{
    struct tcp_input *self = CONTAINER_OF(input, struct tcp_input, input);
    system_close(self->connection);
    free(self->host);
    free(self);
}

struct input *input_open_tcp(struct job *job, const char *address)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : address;
    uint64_t number = 0;
    if (port[strspn(port, "0123456789")] || !parse_number(port, &number) || !number ||
        number > UINT16_MAX) {
        job_fail(job, TRC_BAD_USAGE,
                 "'tcp:%s' needs a port from 1 to 65535, as in tcp:localhost:3443", address);
        return NULL;
    }
    int length = colon ? (int)(colon - address) : 0;
    bool in_brackets = length > 2 && address[0] == '[' && address[length - 1] == ']';
    char *host = length ? job_format(job, "%.*s", length - 2 * in_brackets, address + in_brackets)
                        : job_format(job, "localhost");
    struct tcp_input *self = host ? job_alloc(job, 1, sizeof *self) : NULL;
    if (!self) {
        free(host);
        return NULL;
    }
    *self = (struct tcp_input){
        .input = {.read = read_from_tcp, .close = close_tcp, .job = job, .is_endless = true},
        .host = host,
        .port = port,
        .address = address,
    };
    return &self->input;
}

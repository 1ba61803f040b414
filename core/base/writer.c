#include "base/writer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define BUFFER_SIZE (64 * KIB)

static const char *const default_styles[TRC_STYLE_COUNT] = {
    [TRC_STYLE_TITLE] = "\033[1m",    [TRC_STYLE_QUIET] = "\033[2m",
    [TRC_STYLE_CONTEXT] = "\033[33m", [TRC_STYLE_OBJECT] = "\033[36m",
    [TRC_STYLE_ADDRESS] = "\033[34m", [TRC_STYLE_FILE] = "\033[32m",
    [TRC_STYLE_NOTICE] = "\033[35m",  [TRC_STYLE_PROBLEM] = "\033[1;31m",
};

bool writer_open(struct writer *writer, struct job *job, writer_drain *drain, void *target)
{
    char *buffer = malloc(BUFFER_SIZE);
    *writer = (struct writer){0};
    if (!buffer)
        return job_out_of_memory(job);
    *writer = (struct writer){buffer, buffer + BUFFER_SIZE, buffer, job, drain, target, false};
    return true;
}

static bool drain_to_host(struct job *job, void *target, const char *text, size_t length)
{
    (void)target;
    return job_write(job, TRC_RESULTS, text, length);
}

bool writer_open_results(struct writer *writer, struct job *job)
{
    if (!writer_open(writer, job, drain_to_host, NULL))
        return false;
    writer->colour = job->display.colour;
    return true;
}

static bool drain_to_memory(struct job *job, void *target, const char *text, size_t length)
{
    return bytes_append(job, target, text, length);
}

bool writer_open_memory(struct writer *writer, struct job *job, struct bytes *bytes)
{
    return writer_open(writer, job, drain_to_memory, bytes);
}

void writer_flush(struct writer *writer)
{
    if (writer->next != writer->start && (job_ok(writer->job) || writer->outlasts_failure))
        writer->drain(writer->job, writer->target, writer->start,
                      (size_t)(writer->next - writer->start));
    writer->next = writer->start;
}

void writer_close(struct writer *writer)
{
    writer_flush(writer);
    free(writer->start);
    *writer = (struct writer){0};
}

void write_long_bytes(struct writer *writer, const char *bytes, size_t length)
{
    while (length) {
        size_t part = MIN(length, BUFFER_SIZE);
        char *to = writer_room(writer, part);
        memcpy(to, bytes, part);
        writer_advance(writer, to + part);
        bytes += part;
        length -= part;
    }
}

void write_address(struct writer *writer, uint64_t address)
{
    write_string(writer, "0x");
    writer_advance(writer, digits_hex(writer_room(writer, DIGITS_ROOM), address, 8));
}

void write_real(struct writer *writer, double value)
{
    writer_advance(writer, digits_real(writer_room(writer, DIGITS_ROOM), value));
}

void write_repeated(struct writer *writer, char character, size_t count)
{
    while (count) {
        size_t part = MIN(count, WRITER_MAX_ROOM);
        char *to = writer_room(writer, part);
        memset(to, character, part);
        writer_advance(writer, to + part);
        count -= part;
    }
}

void write_format(struct writer *writer, const char *format, ...)
{
    char *to = writer_room(writer, WRITER_MAX_ROOM);
    va_list values;
    va_start(values, format);
    int length = vsnprintf(to, WRITER_MAX_ROOM, format, values);
    va_end(values);
    if (length > 0)
        writer_advance(writer, to + MIN(length, WRITER_MAX_ROOM - 1));
}

void write_style(struct writer *writer, enum trc_style style)
{
    if (!writer->colour)
        return;
    const char *chosen = writer->job->display.styles[style];
    write_string(writer, chosen ? chosen : default_styles[style]);
}

void write_style_end(struct writer *writer)
{
    if (writer->colour)
        write_string(writer, "\033[m");
}

void write_styled(struct writer *writer, enum trc_style style, const char *own_words)
{
    write_style(writer, style);
    write_string(writer, own_words);
    write_style_end(writer);
}

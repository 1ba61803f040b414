/* Buffered output to the host, a file or memory. After the job fails, what is written is dropped.
 */
#ifndef TRC_BASE_WRITER_H
#define TRC_BASE_WRITER_H

#include <string.h>

#include "base/array.h"
#include "base/digits.h"

/* The most that writer_room() can promise at once. */
enum { WRITER_MAX_ROOM = 4096 };

typedef bool writer_drain(struct job *job, void *target, const char *text, size_t length);

struct writer {
    char *next, *end, *start;
    struct job *job;
    writer_drain *drain;
    void *target;
    bool colour;
    bool outlasts_failure; /* nothing is dropped, because it may yet be kept */
};

bool writer_open(struct writer *writer, struct job *job, writer_drain *drain, void *target);
bool writer_open_results(struct writer *writer, struct job *job);
/* Appends to `bytes` at each flush. */
bool writer_open_memory(struct writer *writer, struct job *job, struct bytes *bytes);

void writer_flush(struct writer *writer);
/* Flushes and frees. A zeroed writer may be closed too. */
void writer_close(struct writer *writer);

/* Room to write up to `length` bytes in place; writer_advance() then says where they end. */
static inline char *writer_room(struct writer *writer, size_t length)
{
    if (UNLIKELY((size_t)(writer->end - writer->next) < length))
        writer_flush(writer);
    return writer->next;
}

static inline void writer_advance(struct writer *writer, char *end)
{
    writer->next = end;
}

void write_long_bytes(struct writer *writer, const char *bytes, size_t length);

static inline void write_bytes(struct writer *writer, const void *bytes, size_t length)
{
    if (UNLIKELY((size_t)(writer->end - writer->next) < length)) {
        write_long_bytes(writer, bytes, length);
    } else if (length) {
        memcpy(writer->next, bytes, length);
        writer->next += length;
    }
}

/* For our own words. Text from a trace goes through base/escape.h. */
static inline void write_string(struct writer *writer, const char *text)
{
    write_bytes(writer, text, strlen(text));
}

static inline void write_char(struct writer *writer, char character)
{
    char *to = writer_room(writer, 1);
    *to = character;
    writer_advance(writer, to + 1);
}

static inline void write_unsigned(struct writer *writer, uint64_t value)
{
    writer_advance(writer, digits_unsigned(writer_room(writer, DIGITS_ROOM), value));
}

static inline void write_signed(struct writer *writer, int64_t value)
{
    writer_advance(writer, digits_signed(writer_room(writer, DIGITS_ROOM), value));
}

/* As 0x200008f8: eight digits or more. */
void write_address(struct writer *writer, uint64_t address);
void write_real(struct writer *writer, double value);
void write_repeated(struct writer *writer, char character, size_t count);

/* For short text of our own: the result is cut at WRITER_MAX_ROOM. */
PRINTF_LIKE(2) void write_format(struct writer *writer, const char *format, ...);

/* These write nothing unless the writer has colour. Styles do not nest. */
void write_style(struct writer *writer, enum trc_style style);
void write_style_end(struct writer *writer);
void write_styled(struct writer *writer, enum trc_style style, const char *own_words);

#endif

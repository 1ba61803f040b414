#include "input/inflate.h"

#include <limits.h>
#include <stdlib.h>

#include "base/optional_library.h"

/* zlib's z_stream and return codes, which its ABI fixes. */
struct zlib_stream {
    const uint8_t *next_in;
    unsigned avail_in;
    unsigned long total_in;
    uint8_t *next_out;
    unsigned avail_out;
    unsigned long total_out;
    void *message, *state, *allocate, *release, *user;
    int data_type;
    unsigned long checksum, reserved;
};

enum { Z_OK = 0, Z_STREAM_END = 1, Z_MEM_ERROR = -4, Z_BUF_ERROR = -5, MAX_WBITS = 15 };

/* Added to the size of the window, it accepts both gzip's header and zlib's. */
#define DETECT_WRAPPER 32

struct zlib {
    int (*inflateInit2_)(struct zlib_stream *, int window, const char *version, int size);
    int (*inflate)(struct zlib_stream *, int flush);
    int (*inflateReset)(struct zlib_stream *);
    int (*inflateEnd)(struct zlib_stream *);
};

static const struct import imports[] = {
    IMPORT(struct zlib, inflateInit2_),
    IMPORT(struct zlib, inflate),
    IMPORT(struct zlib, inflateReset),
    IMPORT(struct zlib, inflateEnd),
};

struct inflater {
    struct job *job;
    struct zlib zlib;
    struct zlib_stream stream;
};

struct inflater *inflater_new(struct job *job)
{
    struct inflater *self = job_alloc(job, 1, sizeof *self);
    if (self && library_import(job, LIBRARY_ZLIB, imports, COUNT_OF(imports), &self->zlib)) {
        self->job = job;
        if (self->zlib.inflateInit2_(&self->stream, MAX_WBITS + DETECT_WRAPPER, "1.2",
                                     (int)sizeof self->stream) == Z_OK)
            return self;
        job_out_of_memory(job);
    }
    free(self);
    return NULL;
}

void inflater_reset(struct inflater *inflater)
{
    inflater->zlib.inflateReset(&inflater->stream);
}

void inflater_free(struct inflater *inflater)
{
    if (inflater)
        inflater->zlib.inflateEnd(&inflater->stream);
    free(inflater);
}

enum inflate_result inflater_run(struct inflater *inflater, const uint8_t **from, size_t *left,
                                 uint8_t *to, size_t *length)
{
    struct zlib_stream *stream = &inflater->stream;
    stream->next_in = *from;
    stream->avail_in = (unsigned)MIN(*left, INT_MAX);
    stream->next_out = to;
    stream->avail_out = (unsigned)MIN(*length, INT_MAX);
    int code = inflater->zlib.inflate(stream, 0);
    *left -= (size_t)(stream->next_in - *from);
    *from = stream->next_in;
    *length = (size_t)(stream->next_out - to);
    if (code == Z_MEM_ERROR)
        job_out_of_memory(inflater->job);
    if (code == Z_OK || code == Z_BUF_ERROR)
        return INFLATE_MORE;
    return code == Z_STREAM_END ? INFLATE_END : INFLATE_DAMAGED;
}

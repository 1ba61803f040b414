/* A stream of SystemView packets, fed in pieces: staying in step, and saying what is wrong. */
#ifndef TRC_DECODE_SYSTEMVIEW_STREAM_H
#define TRC_DECODE_SYSTEMVIEW_STREAM_H

#include "base/framer.h"
#include "decode/systemview/translator.h"

struct systemview_stream {
    struct framer framer;
    enum { STREAM_JOINING, STREAM_IN_STEP, STREAM_OUT_OF_STEP } state;
    bool is_impatient; /* the source is live, and what it has sent must be shown */
    bool is_at_gap;
    bool is_in_sync;            /* the last byte that was listed was one of its zeros */
    uint64_t decoded, skipped;  /* bytes */
    size_t cut_off;             /* the bytes of a last packet that was not whole */
    const char *way_to_a_start; /* advice, for a stream that has none */
    struct systemview_translator translator;
};

void systemview_stream_init(struct systemview_stream *stream, struct trace *trace);
void systemview_stream_free(struct systemview_stream *stream);

static inline void systemview_stream_feed(struct systemview_stream *stream, const uint8_t *bytes,
                                          size_t length)
{
    framer_feed(&stream->framer, bytes, length);
}

/* Stops waiting for a start to describe what is held. */
void systemview_stream_hurry(struct systemview_stream *stream);
void systemview_stream_flush(struct systemview_stream *stream);
void systemview_stream_gap(struct systemview_stream *stream);

/* Ends the stream of one core, and takes that of the next from `offset` on. */
void systemview_stream_begin_core(struct systemview_stream *stream, unsigned core, uint64_t offset);
void systemview_stream_finish(struct systemview_stream *stream);

#endif

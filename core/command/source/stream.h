/* Bytes on their way to a decoder that their first ones choose, and the pace of live output. */
#ifndef TRC_COMMAND_SOURCE_STREAM_H
#define TRC_COMMAND_SOURCE_STREAM_H

#include "command/command.h"
#include "command/source/dump_input.h"

enum stream_origin {
    STREAM_FILE, /* it never waits, and is known to hold no recorder */
    STREAM_LIVE,
    STREAM_PIPE /* it may be live, or a dump with a recorder anywhere in it */
};

struct stream {
    struct invocation *invocation;
    enum stream_origin origin;
    struct decoder *decoder; /* null while the format is open */
    struct bytes held;       /* what came meanwhile, and for as long as the format is a guess */
    bool is_guess;
    bool is_from_hex; /* the bytes were spelled out in text, so they came from no pin */
    size_t searched_for_start;
    uint64_t held_since_ms, next_hurry_ms;
    uint64_t complain_at_ms; /* that nothing has come; 0 once something has */
    bool searching;          /* for a recorder, which ends the stream when it is found */
    struct recorder_search search;
};

void stream_begin(struct stream *stream, struct invocation *invocation, enum stream_origin origin);
void stream_feed(struct stream *stream, const uint8_t *bytes, size_t length);
void stream_fall_silent(struct stream *stream);
/* Bytes are missing here: `length` of them, or 0 when that is unknown. */
void stream_skip(struct stream *stream, uint64_t length);
/*
 * Finishes the decoder, or decodes the recorder that was found and any more that `rest` holds, and
 * frees the stream. `rest` may be null.
 */
void stream_end(struct stream *stream, struct piece_reader *rest);

static inline bool stream_wants_more(const struct stream *stream)
{
    return !stream->search.found.format;
}

/* Fails the job if the sink wants packets, and this format has none. */
bool format_suits_sink(const struct format *format, struct trace *trace);

#endif

/* The inside of a PSF stream: how far each of its lanes has been read. */
#ifndef TRC_DECODE_PSF_LANE_H
#define TRC_DECODE_PSF_LANE_H

#include "base/framer.h"
#include "decode/psf/recording.h"
#include "decode/psf/stream.h"

enum psf_lane_state {
    LANE_AT_BOUNDARY, /* something should start here */
    LANE_AT_START,    /* a record or a header does */
    LANE_AFTER_HEADER,
    LANE_SEARCHING
};

struct psf_lane {
    struct framer framer;
    struct psf_stream *stream;
    enum psf_lane_state state;
    enum psf_future future;
    uint64_t reach;
};

struct psf_stream {
    struct trace *trace;
    struct psf_recording recording;
    uint32_t lanes_in_use;
    bool is_settling;
    uint64_t bytes_without_header;
    struct psf_lane lanes[PSF_MAX_LANES];
};

static inline bool psf_stream_lists_packets(const struct psf_stream *stream)
{
    return trace_needs(stream->trace, NEED_PACKETS);
}

static inline void psf_stream_report(struct psf_stream *stream, uint64_t offset, const char *what)
{
    psf_recording_date(&stream->recording,
                       trace_add_damage(stream->trace, TRC_FROM_RECORDER, offset, "%s", what));
}

/* Reads what the lanes hold, given what may still come. `except` may be null. */
void psf_stream_settle(struct psf_stream *stream, enum psf_future future,
                       const struct psf_lane *except);

/* Each of these returns how many bytes it used. It waits by using none, in the same state. */
size_t psf_lane_seek_first_header(struct psf_stream *stream, struct psf_lane *lane,
                                  struct psf_view view);
size_t psf_lane_read_header(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view);
size_t psf_lane_claim_others(struct psf_stream *stream, struct psf_lane *lane,
                             struct psf_view view);
size_t psf_lane_find_start(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view);
size_t psf_lane_read_record(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view);

#endif

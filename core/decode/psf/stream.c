/* Feeding the lanes of a stream, and choosing what each reads next. */
#include "decode/psf/stream.h"

#include <stdlib.h>

#include "decode/psf/lane.h"

static framer_reader read_next;

struct psf_stream *psf_stream_new(struct trace *trace)
{
    struct psf_stream *stream = job_alloc(trace->job, 1, sizeof *stream);
    if (!stream)
        return NULL;
    stream->trace = trace;
    for (struct psf_lane *lane = stream->lanes; lane < stream->lanes + PSF_MAX_LANES; lane++) {
        lane->stream = stream;
        framer_init(&lane->framer, trace->job, read_next);
    }
    trace->info.format = "psf";
    trace->info.title = "TraceRecorder stream";
    if (psf_recording_init(&stream->recording, trace))
        return stream;
    psf_stream_free(stream);
    return NULL;
}

void psf_stream_free(struct psf_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; i < PSF_MAX_LANES; i++)
        framer_free(&stream->lanes[i].framer);
    psf_recording_free(&stream->recording);
    free(stream);
}

uint32_t psf_stream_lanes(const struct psf_stream *stream)
{
    return stream->lanes_in_use;
}

static size_t take_step(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    if (lane->state == LANE_AT_START) {
        bool is_header = psf_is_magic(view.bytes) && psf_header_starts(view) != PSF_NO;
        return is_header ? psf_lane_read_header(stream, lane, view)
                         : psf_lane_read_record(stream, lane, view);
    }
    if (!stream->recording.has_header)
        return psf_lane_seek_first_header(stream, lane, view);
    if (lane->state == LANE_AFTER_HEADER)
        return psf_lane_claim_others(stream, lane, view);
    return psf_lane_find_start(stream, lane, view);
}

static uint64_t read_next(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct psf_lane *lane = CONTAINER_OF(framer, struct psf_lane, framer);
    for (;;) {
        enum psf_lane_state state = lane->state;
        size_t used = take_step(lane->stream, lane, (struct psf_view){bytes, length, lane->future});
        if (used || lane->state == state)
            return used;
    }
}

void psf_stream_feed(struct psf_stream *stream, unsigned lane_index, const uint8_t *bytes,
                     size_t length, uint64_t offset)
{
    struct psf_lane *lane = &stream->lanes[lane_index];
    stream->lanes_in_use |= UINT32_C(1) << lane_index;
    lane->framer.offset = offset - MIN(offset, lane->framer.held.count);
    lane->future = PSF_MORE_COMES;
    framer_feed(&lane->framer, bytes, length);
}

/* A header on one lane also ends what the others hold; one found meanwhile does not do so again. */
void psf_stream_settle(struct psf_stream *stream, enum psf_future future,
                       const struct psf_lane *except)
{
    if (stream->is_settling)
        return;
    stream->is_settling = true;
    for (struct psf_lane *lane = stream->lanes; lane < stream->lanes + PSF_MAX_LANES; lane++) {
        if (lane == except)
            continue;
        lane->future = future;
        framer_retry(&lane->framer);
    }
    stream->is_settling = false;
}

void psf_stream_keep_lanes_apart(struct psf_stream *stream)
{
    stream->recording.cores_are_apart = true;
}

uint64_t psf_stream_reach(const struct psf_stream *stream, unsigned lane)
{
    return stream->lanes[lane].reach;
}

void psf_stream_end_lane(struct psf_stream *stream, unsigned lane)
{
    stream->lanes[lane].future = PSF_ENDED;
    framer_retry(&stream->lanes[lane].framer);
}

void psf_stream_report_missing_cores(struct psf_stream *stream, unsigned silent)
{
    psf_recording_report_missing_cores(&stream->recording, silent);
}

void psf_stream_flush(struct psf_stream *stream)
{
    psf_stream_settle(stream, PSF_PAUSED, NULL);
    psf_merge_drain(&stream->recording.merge);
}

/* What is held may still be whole: an overflow of the ITM often loses only other packets. */
void psf_stream_gap(struct psf_stream *stream)
{
    psf_stream_settle(stream, PSF_PAUSED, NULL);
    for (size_t i = 0; i < PSF_MAX_LANES; i++)
        stream->lanes[i].state = LANE_SEARCHING;
}

void psf_stream_finish(struct psf_stream *stream)
{
    psf_stream_settle(stream, PSF_ENDED, NULL);
    psf_merge_drain(&stream->recording.merge);
    psf_objects_describe(&stream->recording.translator.objects, false);
}

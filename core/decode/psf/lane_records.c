/*
 * The records on a lane. One is passed on once the start of the next bears out its length, or the
 * input pauses: a record that lost bytes would give a wrong event.
 */
#include "decode/psf/lane.h"
#include "decode/psf/packets.h"

/* Padding after the last record, as in a file that was made larger than its trace. */
static bool is_blank(struct psf_view view)
{
    static const uint8_t zeros[PSF_RECORD_HEAD_SIZE];
    return memcmp(view.bytes, zeros, MIN(view.length, sizeof zeros)) == 0;
}

/* A reset may cut a record anywhere, so a header may start within a record's length. */
static enum psf_verdict header_starts_within(struct psf_view view, size_t size, size_t *at)
{
    for (*at = 1; *at < MIN(size, view.length); ++*at) {
        enum psf_verdict verdict = psf_header_starts(psf_view_from(view, *at));
        if (verdict != PSF_NO)
            return verdict;
    }
    return PSF_NO;
}

/* A record that no other follows is trusted if what comes after it explains that. */
static enum psf_verdict is_whole_before_damage(struct psf_view view, size_t size)
{
    struct psf_view rest = psf_view_from(view, size);
    size_t at;
    enum psf_verdict header = header_starts_within(view, size + PSF_RECORD_HEAD_SIZE, &at);
    if (header == PSF_WAIT)
        return PSF_WAIT;
    if (header == PSF_YES)
        return at >= size ? PSF_YES : PSF_NO;
    return rest.length < PSF_RECORD_HEAD_SIZE || is_blank(rest) ? PSF_YES : PSF_NO;
}

static size_t lose_step(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    bool is_cut = view.future == PSF_ENDED &&
                  (view.length < PSF_RECORD_HEAD_SIZE ||
                   view.length < psf_record_size(view.bytes, stream->recording.step.plans->words));
    psf_stream_report(stream, lane->framer.offset,
                      is_cut ? "the stream ends inside a record"
                             : "the records are damaged here; going on at the next sound one");
    lane->state = LANE_SEARCHING;
    size_t used = 1;
    if (is_cut)
        header_starts_within(view, view.length, &used);
    return used;
}

size_t psf_lane_read_record(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    struct psf_recording *recording = &stream->recording;
    size_t size = psf_stream_lists_packets(stream)
                      ? 0
                      : psf_recording_take_run(recording, view.bytes, view.length);
    if (size)
        return size;
    struct psf_words words = recording->translator.plans.words;
    /* It may have been found under an earlier header, which came on another lane. */
    if (psf_core_of(&recording->step, psf_record_counter(view.bytes, words)) >=
        recording->step.cores)
        return lose_step(stream, lane, view);
    size = psf_record_size(view.bytes, words);
    if (size > view.length)
        return view.future == PSF_ENDED ? lose_step(stream, lane, view) : 0;

    struct psf_view rest = psf_view_from(view, size);
    enum psf_verdict next = psf_step_continues(&recording->step, rest, view.bytes);
    if (next == PSF_WAIT && view.future == PSF_MORE_COMES)
        return 0;
    enum psf_verdict whole = next == PSF_NO ? is_whole_before_damage(view, size) : PSF_YES;
    if (whole != PSF_YES)
        return whole == PSF_WAIT ? 0 : lose_step(stream, lane, view);
    if (next == PSF_YES && !psf_stream_lists_packets(stream) && !psf_is_magic(rest.bytes) &&
        psf_recording_doubts_stamp(recording, view.bytes, rest.bytes)) {
        psf_stream_report(stream, lane->framer.offset,
                          "a record has an impossible time, and is left out");
        return size;
    }
    if (psf_stream_lists_packets(stream))
        psf_list_record(recording, view.bytes, lane->framer.offset);
    else
        lane->reach = psf_recording_take(recording, view.bytes) | 1;
    lane->state = next == PSF_YES ? LANE_AT_START : LANE_AT_BOUNDARY;
    return size;
}

size_t psf_lane_find_start(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    const struct psf_step *step = &stream->recording.step;
    size_t at = 0;
    enum psf_verdict verdict = lane->state == LANE_SEARCHING ? psf_step_find(step, view, &at)
                                                             : psf_step_continues(step, view, NULL);
    if (lane->state == LANE_SEARCHING) {
        struct trace *trace = stream->trace;
        size_t skipped = is_blank(view) ? 0 : at;
        trace->skipped_bytes += skipped;
        trace->last_skipped_bytes = verdict == PSF_YES ? 0 : trace->last_skipped_bytes + skipped;
    }
    if (verdict == PSF_YES)
        lane->state = LANE_AT_START;
    return verdict == PSF_NO && lane->state == LANE_AT_BOUNDARY ? lose_step(stream, lane, view)
                                                                : at;
}

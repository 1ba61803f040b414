/* The headers on a lane, each of which begins a recording. */
#include <inttypes.h>

#include "decode/psf/lane.h"
#include "decode/psf/packets.h"

/* Where the entries end: early if the target was reset among them, or their count is damaged. */
static enum psf_verdict find_end_of_entries(struct psf_view view, const struct psf_header *header,
                                            size_t *end)
{
    struct psf_words words = {(uint8_t)header->word_size, header->big_endian};
    for (*end = PSF_MAGIC_SIZE; *end < MIN(header->size, view.length); ++*end) {
        struct psf_view rest = psf_view_from(view, *end);
        enum psf_verdict verdict = psf_header_starts(rest);
        if (verdict != PSF_NO)
            return verdict;
        bool at_entry =
            *end >= header->entries_at && (*end - header->entries_at) % header->entry_size == 0;
        if (!at_entry || rest.length < PSF_RECORD_HEAD_SIZE ||
            psf_record_id(rest.bytes, words) != psf_id(PSF_CODE_START, header->cores))
            continue;
        if (psf_is_run_of_records(rest.bytes, rest.length, words))
            return PSF_YES;
        if (rest.length < PSF_RUN_SIZE && view.future == PSF_MORE_COMES)
            return PSF_WAIT;
    }
    return *end == header->size || view.future == PSF_ENDED ? PSF_YES : PSF_WAIT;
}

static void begin_recording(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view,
                            const struct psf_header *header, size_t end)
{
    struct trace *trace = stream->trace;
    psf_stream_settle(stream, PSF_PAUSED, lane);
    if (!stream->recording.has_header && stream->bytes_without_header) {
        trace->info.diagnosis = TRC_NO_NAME;
        trace_add_damage(trace, TRC_FROM_RECORDER, lane->framer.offset,
                         "%" PRIu64 " byte%s before the first header could not be decoded",
                         stream->bytes_without_header, plural(stream->bytes_without_header));
    }
    size_t entries = (end - MIN(end, header->entries_at)) / header->entry_size;
    if (psf_stream_lists_packets(stream))
        psf_list_header(&stream->recording, header, lane->framer.offset);
    else
        psf_recording_begin(&stream->recording, header, view.bytes,
                            MIN(entries, header->entry_count));
    if (end < header->size)
        psf_stream_report(stream, lane->framer.offset + end, "the table of names is cut short");
}

size_t psf_lane_read_header(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    struct psf_header header;
    enum psf_reading reading = psf_header_read(view.bytes, view.length, &header);
    if (reading == PSF_VALID) {
        size_t end;
        if (view.future == PSF_MORE_COMES && view.length < header.size)
            return 0;
        if (find_end_of_entries(view, &header, &end) == PSF_WAIT)
            return 0;
        begin_recording(stream, lane, view, &header, end);
        lane->state = LANE_AFTER_HEADER;
        return end;
    }
    if (reading == PSF_UNSUPPORTED) {
        trace_diagnose(stream->trace,
                       "this is version %u of TraceRecorder's stream format, and trc reads "
                       "versions %d to %d (TraceRecorder 3.0 to 4.11)",
                       header.version, PSF_OLDEST_VERSION, PSF_NEWEST_VERSION);
        lane->state = LANE_SEARCHING;
        return PSF_MAGIC_SIZE;
    }
    if (view.future != PSF_ENDED)
        return 0;
    psf_stream_report(stream, lane->framer.offset, "the stream ends inside its header");
    lane->state = LANE_SEARCHING;
    return view.length;
}

/* The header goes on the lane of the core that starts the trace, whose first record says which. */
size_t psf_lane_claim_others(struct psf_stream *stream, struct psf_lane *lane, struct psf_view view)
{
    const struct psf_recording *recording = &stream->recording;
    if (view.length < PSF_RECORD_HEAD_SIZE && view.future != PSF_ENDED)
        return 0;
    if (view.length >= PSF_RECORD_HEAD_SIZE && recording->header.has_stream_per_core) {
        unsigned counter = psf_record_counter(view.bytes, recording->translator.plans.words);
        size_t index = (size_t)(lane - stream->lanes);
        size_t first = index - MIN(index, psf_core_of(&recording->step, counter));
        stream->lanes_in_use |= ((UINT32_C(1) << recording->header.cores) - 1) << first;
    }
    lane->state = LANE_AT_BOUNDARY;
    return 0;
}

static void explain_missing_header(struct trace *trace, struct psf_view view)
{
    /* Each core counts from 1, below its number. */
    for (int order = 0; order < 2 && view.length >= PSF_RECORD_HEAD_SIZE; order++) {
        unsigned counter = psf_record_counter(view.bytes, (struct psf_words){4, order});
        if (counter > 1 && counter % 4096 == 1) {
            trace_diagnose(trace,
                           "this TraceRecorder stream has no header, and holds only core %u; name "
                           "the files of the other cores with it, or their folder",
                           counter / 4096);
            return;
        }
    }
    bool has_magic = view.length >= PSF_MAGIC_SIZE && psf_is_magic(view.bytes);
    trace_diagnose(trace,
                   "%s; to get one, with the clock and the names, reset the target while "
                   "capturing, or send the recorder its stop and start commands",
                   has_magic ? "this TraceRecorder stream's header is damaged"
                             : "this TraceRecorder stream was joined late, and has no header");
}

size_t psf_lane_seek_first_header(struct psf_stream *stream, struct psf_lane *lane,
                                  struct psf_view view)
{
    size_t at = 0;
    enum psf_verdict verdict = PSF_NO;
    while (at < view.length && (verdict = psf_header_starts(psf_view_from(view, at))) == PSF_NO)
        at++;
    if (at && verdict != PSF_YES && !stream->bytes_without_header &&
        !stream->trace->info.diagnosis) {
        explain_missing_header(stream->trace, view);
    }
    stream->bytes_without_header += at;
    stream->trace->skipped_bytes += at;
    if (verdict == PSF_YES)
        lane->state = LANE_AT_START;
    return at;
}

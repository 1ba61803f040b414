/*
 * Cutting the bytes of each lane into headers and records. A record is passed on once the start of
 * the next bears out its length, or the input pauses: one that lost bytes would give a wrong event.
 */
#include "decode/psf/stream.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/framer.h"
#include "decode/psf/packets.h"

enum lane_state {
    AT_BOUNDARY, /* something should start here */
    AT_START,    /* a record or a header does */
    AFTER_HEADER,
    SEARCHING
};

struct psf_channel {
    struct framer framer;
    struct psf_stream *stream;
    enum lane_state state;
    enum psf_future future;
    uint64_t reach;
};

struct psf_stream {
    struct trace *trace;
    struct psf_recording recording;
    uint32_t lanes_in_use;
    bool is_settling;
    uint64_t bytes_without_header;
    struct psf_channel lanes[PSF_MAX_LANES];
};

static framer_reader read_next;

struct psf_stream *psf_stream_new(struct trace *trace)
{
    struct psf_stream *stream = job_alloc(trace->job, 1, sizeof *stream);
    if (!stream)
        return NULL;
    stream->trace = trace;
    for (struct psf_channel *lane = stream->lanes; lane < stream->lanes + PSF_MAX_LANES; lane++) {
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

static bool lists_packets(const struct psf_stream *stream)
{
    return trace_needs(stream->trace, NEED_PACKETS);
}

static void report(struct psf_stream *stream, uint64_t offset, const char *what)
{
    psf_recording_date(&stream->recording,
                       trace_add_damage(stream->trace, TRC_FROM_RECORDER, offset, "%s", what));
}

static void settle_lanes(struct psf_stream *stream, enum psf_future future,
                         const struct psf_channel *except);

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

static void begin_recording(struct psf_stream *stream, struct psf_channel *lane,
                            struct psf_view view, const struct psf_header *header, size_t end)
{
    struct trace *trace = stream->trace;
    settle_lanes(stream, PSF_PAUSED, lane);
    if (!stream->recording.has_header && stream->bytes_without_header) {
        trace->info.diagnosis = TRC_NO_NAME;
        trace_add_damage(trace, TRC_FROM_RECORDER, lane->framer.offset,
                         "%" PRIu64 " byte%s before the first header could not be decoded",
                         stream->bytes_without_header,
                         stream->bytes_without_header == 1 ? "" : "s");
    }
    size_t entries = (end - MIN(end, header->entries_at)) / header->entry_size;
    if (lists_packets(stream))
        psf_list_header(&stream->recording, header, lane->framer.offset);
    else
        psf_recording_begin(&stream->recording, header, view.bytes,
                            MIN(entries, header->entry_count));
    if (end < header->size)
        report(stream, lane->framer.offset + end, "the table of names is cut short");
}

/* Each of these steps returns how many bytes it used. It waits by using none, in the same state. */

static size_t read_header(struct psf_stream *stream, struct psf_channel *lane, struct psf_view view)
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
        lane->state = AFTER_HEADER;
        return end;
    }
    if (reading == PSF_UNSUPPORTED) {
        trace_diagnose(stream->trace,
                       "this is version %u of TraceRecorder's stream format, and trc reads "
                       "versions %d to %d (TraceRecorder 3.0 to 4.11)",
                       header.version, PSF_OLDEST_VERSION, PSF_NEWEST_VERSION);
        lane->state = SEARCHING;
        return PSF_MAGIC_SIZE;
    }
    if (view.future != PSF_ENDED)
        return 0;
    report(stream, lane->framer.offset, "the stream ends inside its header");
    lane->state = SEARCHING;
    return view.length;
}

/* The header goes on the lane of the core that starts the trace, whose first record says which. */
static size_t claim_lanes(struct psf_stream *stream, struct psf_channel *lane, struct psf_view view)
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
    lane->state = AT_BOUNDARY;
    return 0;
}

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

static size_t lose_step(struct psf_stream *stream, struct psf_channel *lane, struct psf_view view)
{
    bool is_cut = view.future == PSF_ENDED &&
                  (view.length < PSF_RECORD_HEAD_SIZE ||
                   view.length < psf_record_size(view.bytes, stream->recording.step.plans->words));
    report(stream, lane->framer.offset,
           is_cut ? "the stream ends inside a record"
                  : "the records are damaged here; going on at the next sound one");
    lane->state = SEARCHING;
    size_t used = 1;
    if (is_cut)
        header_starts_within(view, view.length, &used);
    return used;
}

static size_t read_record(struct psf_stream *stream, struct psf_channel *lane, struct psf_view view)
{
    struct psf_recording *recording = &stream->recording;
    size_t size =
        lists_packets(stream) ? 0 : psf_recording_take_run(recording, view.bytes, view.length);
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
    if (next == PSF_YES && !lists_packets(stream) && !psf_is_magic(rest.bytes) &&
        psf_recording_doubts_stamp(recording, view.bytes, rest.bytes)) {
        report(stream, lane->framer.offset, "a record has an impossible time, and is left out");
        return size;
    }
    if (lists_packets(stream))
        psf_list_record(recording, view.bytes, lane->framer.offset);
    else
        lane->reach = psf_recording_take(recording, view.bytes) | 1;
    lane->state = next == PSF_YES ? AT_START : AT_BOUNDARY;
    return size;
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

static size_t seek_first_header(struct psf_stream *stream, struct psf_channel *lane,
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
        lane->state = AT_START;
    return at;
}

static size_t take_step(struct psf_stream *stream, struct psf_channel *lane, struct psf_view view)
{
    const struct psf_step *step = &stream->recording.step;
    if (lane->state == AT_START) {
        bool is_header = psf_is_magic(view.bytes) && psf_header_starts(view) != PSF_NO;
        return is_header ? read_header(stream, lane, view) : read_record(stream, lane, view);
    }
    if (!stream->recording.has_header)
        return seek_first_header(stream, lane, view);
    if (lane->state == AFTER_HEADER)
        return claim_lanes(stream, lane, view);

    size_t at = 0;
    enum psf_verdict verdict = lane->state == SEARCHING ? psf_step_find(step, view, &at)
                                                        : psf_step_continues(step, view, NULL);
    if (lane->state == SEARCHING) {
        struct trace *trace = stream->trace;
        size_t skipped = is_blank(view) ? 0 : at;
        trace->skipped_bytes += skipped;
        trace->last_skipped_bytes = verdict == PSF_YES ? 0 : trace->last_skipped_bytes + skipped;
    }
    if (verdict == PSF_YES)
        lane->state = AT_START;
    return verdict == PSF_NO && lane->state == AT_BOUNDARY ? lose_step(stream, lane, view) : at;
}

static uint64_t read_next(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct psf_channel *lane = CONTAINER_OF(framer, struct psf_channel, framer);
    for (;;) {
        enum lane_state state = lane->state;
        size_t used = take_step(lane->stream, lane, (struct psf_view){bytes, length, lane->future});
        if (used || lane->state == state)
            return used;
    }
}

void psf_stream_feed(struct psf_stream *stream, unsigned lane_index, const uint8_t *bytes,
                     size_t length, uint64_t offset)
{
    struct psf_channel *lane = &stream->lanes[lane_index];
    stream->lanes_in_use |= UINT32_C(1) << lane_index;
    lane->framer.offset = offset - MIN(offset, lane->framer.held.count);
    lane->future = PSF_MORE_COMES;
    framer_feed(&lane->framer, bytes, length);
}

/* A header on one lane also ends what the others hold; one found meanwhile does not do so again. */
static void settle_lanes(struct psf_stream *stream, enum psf_future future,
                         const struct psf_channel *except)
{
    if (stream->is_settling)
        return;
    stream->is_settling = true;
    for (struct psf_channel *lane = stream->lanes; lane < stream->lanes + PSF_MAX_LANES; lane++) {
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
    settle_lanes(stream, PSF_PAUSED, NULL);
    psf_merge_drain(&stream->recording.merge);
}

/* What is held may still be whole: an overflow of the ITM often loses only other packets. */
void psf_stream_gap(struct psf_stream *stream)
{
    settle_lanes(stream, PSF_PAUSED, NULL);
    for (size_t i = 0; i < PSF_MAX_LANES; i++)
        stream->lanes[i].state = SEARCHING;
}

void psf_stream_finish(struct psf_stream *stream)
{
    settle_lanes(stream, PSF_ENDED, NULL);
    psf_merge_drain(&stream->recording.merge);
    psf_objects_describe(&stream->recording.translator.objects, false);
}

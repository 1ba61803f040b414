#include "command/source/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/system.h"
#include "decode/foreign.h"

/* With the 50 ms that make a silence, output follows its bytes within 100 ms. */
enum { HURRY_MS = 30 };

/* How long and how much of a pipe that looks like no stream is held, in case it is a dump. */
enum { PATIENCE_MS = 1000 };
#define MAX_HELD (16 * MIB)

/* A pipe that brings this much before the first hurry is a file being poured in. */
#define POURED (256 * KIB)

/* For this long, a stream that was only guessed to be SWO may still turn out to be a recorder's. */
#define GUESS_SIZE (256 * KIB)

enum { NOTHING_RECEIVED_MS = 3000 };

enum occasion { MORE_CAME, TIME_PASSED, FELL_SILENT, ENDED };

bool format_suits_sink(const struct format *format, struct trace *trace)
{
    return !trace_needs(trace, NEED_PACKETS) || format->has_packets ||
           job_fail(
               trace->job, TRC_BAD_USAGE,
               "this is a %s trace, which has no packets to list; `trc events` shows what is in it",
               format->name);
}

static void drop_held(struct stream *stream)
{
    free(stream->held.items);
    stream->held = (struct bytes){0};
    stream->is_guess = false;
    stream->searched_for_start = 0;
}

static void start_decoder(struct stream *stream, const struct format *format)
{
    struct trace *trace = stream->invocation->trace;
    if (!format || !format->open) {
        job_fail(trace->job, TRC_BAD_INPUT,
                 format ? "a recorder in memory cannot be read as a live stream; name a dump of it"
                        : "the input is in no format that trc knows");
        return;
    }
    if (!format_suits_sink(format, trace))
        return;
    trace->info.format = format->name;
    trace->info.sources = 0;
    stream->decoder = format->open(trace);
    if (stream->decoder && stream->held.count)
        stream->decoder->feed(stream->decoder, stream->held.items, stream->held.count);
    if (!stream->is_guess)
        drop_held(stream);
}

static const struct format *late_starter(struct stream *stream)
{
    return format_starting_late(stream->held.items, MIN(stream->held.count, GUESS_SIZE),
                                &stream->searched_for_start);
}

/* A format that can be joined at any record, and whose records the first bytes now show. */
static const struct format *joined_late(const struct bytes *held)
{
    enum match match;
    const struct format *format = format_detect(held->items, held->count, false, &match);
    return match == MATCH_STRUCTURE && format->starts_late ? format : NULL;
}

/* A boot log may precede a header, and a late joiner's first few records look like anything. */
static void feed_or_overturn_guess(struct stream *stream, const uint8_t *bytes, size_t length)
{
    struct trace *trace = stream->invocation->trace;
    struct bytes *held = &stream->held;
    bool head_grows = held->count < FORMAT_HEAD_SIZE;
    if (!bytes_append(trace->job, held, bytes, length))
        return;
    const struct format *format = late_starter(stream);
    if (!format && head_grows)
        format = joined_late(held);
    if (format) {
        trace_deliver(trace);
        stream->decoder->destroy(stream->decoder);
        stream->decoder = NULL;
        stream->is_guess = stream->searching = trace->has_time = false;
        start_decoder(stream, format);
        return;
    }
    stream->decoder->feed(stream->decoder, bytes, length);
    if (held->count >= GUESS_SIZE)
        drop_held(stream);
}

static bool should_wait(const struct stream *stream, enum match match, enum occasion occasion)
{
    if (occasion == ENDED || match == MATCH_MAGIC || stream->held.count >= MAX_HELD)
        return false;
    if (!stream->held.count || match == MATCH_TOO_SHORT)
        return true;
    if (!stream->searching)
        return occasion == MORE_CAME && stream->held.count < FORMAT_HEAD_SIZE;
    if (occasion == MORE_CAME || recorder_search_has_candidate(&stream->search))
        return true;
    if (match >= MATCH_PLAUSIBLE)
        return occasion == TIME_PASSED && stream->held.count >= POURED && match == MATCH_PLAUSIBLE;
    return system_monotonic_ms() - stream->held_since_ms < PATIENCE_MS;
}

/* What no format is sure of would be taken for SWO, and its baud rate blamed. */
static void refuse_what_is_no_swo(struct stream *stream, enum match match)
{
    struct trace *trace = stream->invocation->trace;
    foreign_refuse(trace->job, stream->held.items, stream->held.count);
    if (stream->origin != STREAM_LIVE && !trace_needs(trace, NEED_TEXT))
        foreign_refuse_text(trace->job, stream->held.items, stream->held.count);
    if (stream->is_from_hex && match < MATCH_PLAUSIBLE)
        job_fail(trace->job, TRC_BAD_INPUT,
                 "the bytes that this hexadecimal text lists hold no recorder and no trace; list "
                 "all of the recorder from its start, or give --elf if it is an image of RAM");
}

static void choose_format(struct stream *stream, enum occasion occasion)
{
    static const uint8_t nothing[1];
    if (stream->decoder || !stream_wants_more(stream) || !job_ok(&stream->invocation->job))
        return;
    enum match match = MATCH_NO;
    const struct format *format = format_detect(stream->held.count ? stream->held.items : nothing,
                                                stream->held.count, occasion != ENDED, &match);
    if (should_wait(stream, match, occasion))
        return;
    /* A dump may begin with a buffer that is a stream, and hold what describes it further on. */
    if (stream->searching && stream->search.awaits_pieces && occasion == ENDED &&
        recorder_search_finish(&stream->search))
        return;
    const struct format *late = match < MATCH_STRUCTURE ? late_starter(stream) : NULL;
    if (late) {
        format = late;
        match = MATCH_STRUCTURE;
    }
    stream->is_guess = match < MATCH_STRUCTURE;
    if (match >= MATCH_STRUCTURE)
        stream->searching = false;
    bool is_dump =
        stream->searching && occasion == ENDED && recorder_search_finish(&stream->search);
    if (!is_dump && stream->is_guess)
        refuse_what_is_no_swo(stream, match);
    if (!is_dump && job_ok(&stream->invocation->job))
        start_decoder(stream, format);
}

void stream_begin(struct stream *stream, struct invocation *invocation, enum stream_origin origin)
{
    const char *forced = invocation->trace->options.format;
    *stream = (struct stream){
        .invocation = invocation, .origin = origin, .searching = origin == STREAM_PIPE && !forced};
    recorder_search_init(&stream->search, &invocation->job, NULL);
    invocation->trace->is_endless = origin == STREAM_LIVE;
    if (origin == STREAM_LIVE)
        stream->complain_at_ms = system_monotonic_ms() + NOTHING_RECEIVED_MS;
    if (forced)
        start_decoder(stream, format_named(forced));
}

static void show_what_is_ready(struct stream *stream)
{
    struct trace *trace = stream->invocation->trace;
    trace_deliver(trace);
    if (trace->sink && trace->sink->idle && job_ok(trace->job))
        trace->sink->idle(trace->sink);
    writer_flush(&stream->invocation->out);
    stream->next_hurry_ms = system_monotonic_ms() + HURRY_MS;
}

static void hurry_if_due(struct stream *stream)
{
    if (stream->origin == STREAM_FILE || system_monotonic_ms() < stream->next_hurry_ms)
        return;
    choose_format(stream, TIME_PASSED);
    if (stream->decoder && stream->decoder->hurry && job_ok(&stream->invocation->job))
        stream->decoder->hurry(stream->decoder);
    show_what_is_ready(stream);
}

void stream_feed(struct stream *stream, const uint8_t *bytes, size_t length)
{
    struct trace *trace = stream->invocation->trace;
    if (!length || !job_ok(trace->job))
        return;
    stream->complain_at_ms = 0;
    trace->stream_bytes += length;
    if (stream->origin != STREAM_FILE)
        rescue_take(&stream->invocation->rescue, trace->job, bytes, length);
    /* Once real events are out, it is too late to take the input for a dump. */
    stream->searching &= trace->event_count <= trace->damage_count;
    if (stream->searching && recorder_search_feed(&stream->search, bytes, length))
        return;
    if (stream->decoder && stream->is_guess) {
        feed_or_overturn_guess(stream, bytes, length);
    } else if (stream->decoder) {
        stream->decoder->feed(stream->decoder, bytes, length);
    } else {
        if (!stream->held.count) {
            stream->held_since_ms = system_monotonic_ms();
            stream->next_hurry_ms = stream->held_since_ms + HURRY_MS;
        }
        bytes_append(trace->job, &stream->held, bytes, length);
        choose_format(stream, MORE_CAME);
    }
    hurry_if_due(stream);
}

void stream_fall_silent(struct stream *stream)
{
    if (stream->complain_at_ms && system_monotonic_ms() >= stream->complain_at_ms) {
        stream->complain_at_ms = 0;
        job_note(&stream->invocation->job, "nothing has been received yet; check that the target "
                                           "runs, and that tracing is switched on");
    }
    choose_format(stream, FELL_SILENT);
    if (stream->decoder && stream->decoder->flush && job_ok(&stream->invocation->job))
        stream->decoder->flush(stream->decoder);
    show_what_is_ready(stream);
}

void stream_skip(struct stream *stream, uint64_t length)
{
    struct trace *trace = stream->invocation->trace;
    choose_format(stream, FELL_SILENT);
    drop_held(stream);
    if (stream->decoder && stream->decoder->gap && job_ok(trace->job))
        stream->decoder->gap(stream->decoder);

    char reason[80] = "the input was interrupted";
    if (length)
        snprintf(reason, sizeof reason, "%" PRIu64 " bytes of input were dropped", length);
    job_warn(trace->job, "%s", reason);
    if (!trace_needs(trace, NEED_PACKETS))
        trace_add_loss(trace, TRC_FROM_INPUT, 0, reason);
}

void stream_end(struct stream *stream, struct piece_reader *rest)
{
    struct trace *trace = stream->invocation->trace;
    choose_format(stream, ENDED);
    if (stream->decoder && stream_wants_more(stream) && job_ok(trace->job))
        stream->decoder->finish(stream->decoder);
    if (stream->decoder) {
        trace_deliver(trace);
        stream->decoder->destroy(stream->decoder);
    }
    if (!stream_wants_more(stream) && job_ok(trace->job)) {
        trace->info.diagnosis = TRC_NO_NAME;
        dump_input_decode_found(rest, &stream->search, trace);
    }
    recorder_search_free(&stream->search);
    free(stream->held.items);
}

#include "decode/systemview/stream.h"

#include <string.h>

#include "decode/systemview/read_ahead.h"
#include "decode/systemview/step.h"
#include "decode/systemview/user_events.h"

/* The packets of a start may still be on their way until this many bytes have come. */
enum { BYTES_TO_MISS_START = 128 };

static const char start_the_timer[] = "Start the timer that SEGGER_SYSVIEW_GET_TIMESTAMP() reads; "
                                      "on a Cortex-M, set DEMCR.TRCENA and DWT_CTRL.CYCCNTENA.";
static const struct clock_advice advice = {{
    [CLOCK_NEVER_RAN] = start_the_timer,
    [CLOCK_WRONG_RATE] = "Give SEGGER_SYSVIEW_Init() the rate at which the timer now counts.",
}};

static struct trc_event *add_packet(struct systemview_stream *stream, const char *type, size_t at)
{
    struct systemview_translator *translator = &stream->translator;
    struct trace *trace = translator->trace;
    struct trc_event *event =
        trace_add_event(trace, TRC_FROM_RECORDER, names_add_string(&trace->names, type));
    event->ticks = stream->framer.offset + at;
    if (translator->is_one_of_several)
        event_add(trace, event, names_add_string(&trace->names, "core"), TRC_ARG_UNSIGNED,
                  translator->core);
    return event;
}

static void list_packet(struct systemview_stream *stream, const struct systemview_packet *packet,
                        size_t at)
{
    struct trace *trace = stream->translator.trace;
    struct trc_names *names = &trace->names;
    const struct systemview_layout *layout = systemview_layout_of(packet);
    struct trc_event *event = add_packet(stream, layout->type, at);
    event_add(trace, event, names_add_string(names, "id"), TRC_ARG_UNSIGNED, packet->id);
    event_add(trace, event, names_add_string(names, "delta"), TRC_ARG_UNSIGNED, packet->delta);
    unsigned named = 0;
    for (; named < MIN(packet->count, COUNT_OF(layout->keys)) && layout->keys[named]; named++)
        event_add(trace, event, names_add_string(names, layout->keys[named]), TRC_ARG_UNSIGNED,
                  packet->numbers[named]);
    systemview_add_words(trace, event, packet, named);
    if (packet->text)
        event_add_text(trace, event, names_add_string(names, "text"), packet->text,
                       packet->text_length);
    stream->translator.ticks += packet->delta;
}

/* A row of zeros is listed as one sync. */
static size_t list_packets(struct systemview_stream *stream, const uint8_t *bytes, size_t length)
{
    struct systemview_packet packet;
    size_t at = 0;
    for (; systemview_packet_read(bytes + at, length - at, &packet) == SYSTEMVIEW_WHOLE;
         at += packet.size) {
        if (packet.id != SYSTEMVIEW_NOP)
            list_packet(stream, &packet, at);
        else if (!stream->is_in_sync)
            add_packet(stream, systemview_layout_of(&packet)->type, at);
        stream->is_in_sync = packet.id == SYSTEMVIEW_NOP;
    }
    return at;
}

static void add_damage(struct systemview_stream *stream, const char *text)
{
    struct systemview_translator *translator = &stream->translator;
    systemview_lose_track(translator);
    /* An overflow packet may be among those that are missed. */
    translator->run.knows_drop_total = false;
    struct trc_event *event =
        trace_add_damage(translator->trace, TRC_FROM_RECORDER, stream->framer.offset, "%s", text);
    if (!trace_needs(translator->trace, NEED_PACKETS))
        event_set_ticks(event, translator->ticks);
}

static size_t read_in_step(struct systemview_stream *stream, const uint8_t *bytes, size_t length)
{
    struct systemview_translator *translator = &stream->translator;
    size_t used = trace_needs(translator->trace, NEED_PACKETS)
                      ? list_packets(stream, bytes, length)
                      : systemview_translate(translator, bytes, length);
    stream->decoded += used;
    if (used)
        return used;
    struct systemview_packet packet;
    if (systemview_packet_read(bytes, length, &packet) == SYSTEMVIEW_INVALID) {
        add_damage(stream, "this is no SystemView packet; the time until the next is unknown");
        stream->state = STREAM_OUT_OF_STEP;
        return 1;
    }
    if (!stream->framer.at_end)
        return 0;
    if (!stream->is_at_gap)
        add_damage(stream, "the input ends inside a packet");
    stream->cut_off = length;
    return length;
}

/* Returns the bytes to skip. The state says whether a packet starts after them. */
static size_t find_step(struct systemview_stream *stream, const uint8_t *bytes, size_t length)
{
    size_t at;
    if (systemview_find_step(bytes, length, stream->framer.at_end, &at))
        stream->state = STREAM_IN_STEP;
    stream->skipped += at;
    return at;
}

static size_t join(struct systemview_stream *stream, const uint8_t *bytes, size_t length)
{
    if (systemview_start_at(bytes, length) == SYSTEMVIEW_WHOLE) {
        stream->state = STREAM_IN_STEP;
        return 0;
    }
    bool is_all = stream->framer.at_end && length <= SYSTEMVIEW_READ_AHEAD;
    if (length <= SYSTEMVIEW_READ_AHEAD && !is_all && !stream->is_impatient)
        return 0;
    length = MIN(length, SYSTEMVIEW_READ_AHEAD);
    size_t at;
    if (systemview_find_first_packet(bytes, length, is_all, &at)) {
        stream->state = STREAM_IN_STEP;
        if (!trace_needs(stream->translator.trace, NEED_PACKETS))
            systemview_read_ahead(&stream->translator, bytes + at, length - at);
    }
    stream->skipped += at;
    return at;
}

static uint64_t read_packets(struct framer *framer, const uint8_t *bytes, size_t length)
{
    struct systemview_stream *stream = CONTAINER_OF(framer, struct systemview_stream, framer);
    size_t skipped = 0;
    if (stream->state == STREAM_JOINING)
        skipped = join(stream, bytes, length);
    else if (stream->state == STREAM_OUT_OF_STEP)
        skipped = find_step(stream, bytes, length);
    if (skipped || stream->state != STREAM_IN_STEP)
        return skipped;
    return read_in_step(stream, bytes, length);
}

void systemview_stream_init(struct systemview_stream *stream, struct trace *trace)
{
    memset(stream, 0, sizeof *stream);
    framer_init(&stream->framer, trace->job, read_packets);
    systemview_translator_init(&stream->translator, trace);
    stream->way_to_a_start = "start the recording again once connected, as `trc rtt -start` does";
    trace_expect_source(trace, TRC_FROM_RECORDER);
    trace_state_clock(trace, &(struct clock_facts){.lap = UINT64_C(1) << 32, .advice = &advice});
    trace->info.cores = MAX(trace->info.cores, 1);
}

void systemview_stream_free(struct systemview_stream *stream)
{
    framer_free(&stream->framer);
    systemview_translator_free(&stream->translator);
}

static void diagnose(struct systemview_stream *stream)
{
    const struct systemview_translator *translator = &stream->translator;
    struct trace *trace = translator->trace;
    if (stream->decoded >= BYTES_TO_MISS_START && !translator->objects.has_base &&
        !trace_needs(trace, NEED_PACKETS))
        trace_diagnose(trace,
                       "the start of the recording is missing, and with it the names and the clock "
                       "rate; %s",
                       stream->way_to_a_start);
}

void systemview_stream_hurry(struct systemview_stream *stream)
{
    stream->is_impatient = true;
    framer_retry(&stream->framer);
    stream->is_impatient = false;
}

void systemview_stream_flush(struct systemview_stream *stream)
{
    systemview_stream_hurry(stream);
    systemview_release(&stream->translator);
    diagnose(stream);
}

void systemview_stream_gap(struct systemview_stream *stream)
{
    stream->is_at_gap = true;
    framer_end(&stream->framer);
    stream->is_at_gap = false;
    systemview_lose_track(&stream->translator);
    stream->translator.run.knows_drop_total = false;
    if (stream->state == STREAM_IN_STEP)
        stream->state = STREAM_OUT_OF_STEP;
}

void systemview_stream_begin_core(struct systemview_stream *stream, unsigned core, uint64_t offset)
{
    framer_end(&stream->framer);
    systemview_begin_core(&stream->translator, core);
    stream->framer.offset = offset;
    stream->state = STREAM_JOINING;
}

void systemview_stream_finish(struct systemview_stream *stream)
{
    struct trace *trace = stream->translator.trace;
    framer_end(&stream->framer);
    systemview_release(&stream->translator);
    if (stream->skipped)
        trace_set_fact(trace, "skipped_bytes", TRC_ARG_UNSIGNED, stream->skipped);
    diagnose(stream);
}

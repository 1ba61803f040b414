#include "decode/itm/encoder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode/format.h"

void put_hex(struct bytes *bytes, const char *hex)
{
    for (char *end; *hex; hex = end) {
        put_number(bytes, strtoul(hex, &end, 16), 1, false);
        assert_ptr_not_equal(end, hex);
    }
}

static void push(struct swo_events *events, struct swo_event event)
{
    if (events->count == events->capacity) {
        events->capacity = 2 * events->capacity + 64;
        struct swo_event *items = realloc(events->items, events->capacity * sizeof event);
        assert_non_null(items);
        events->items = items;
    }
    events->items[events->count++] = event;
}

/* `source` is the header but for its size. */
static void put_packet(struct swo_stream *stream, unsigned source, unsigned size, uint32_t value,
                       struct swo_event event)
{
    put_number(&stream->bytes, (uint64_t)value << 8 | source | MIN(size, 3), size + 1, false);
    event.end = stream->bytes.count;
    push(&stream->events, event);
}

void swo_put_write(struct swo_stream *stream, unsigned port, unsigned size, uint32_t value)
{
    if (port / 32 != stream->page)
        put_number(&stream->bytes, port / 32 << 4 | 0x08, 1, false);
    stream->page = port / 32;
    put_packet(stream, port % 32 << 3, size, value,
               (struct swo_event){TRC_ITM_WRITE, .fields = {port, size, value}});
}

void swo_put_text(struct swo_stream *stream, unsigned port, const char *text)
{
    for (; *text; text++)
        swo_put_write(stream, port, 1, (uint8_t)*text);
}

void swo_put_timestamp(struct swo_stream *stream, uint32_t delta)
{
    stream->ticks += delta;
    for (size_t i = stream->events.count; i-- && !stream->events.items[i].has_ticks;) {
        stream->events.items[i].has_ticks = true;
        stream->events.items[i].ticks = stream->ticks;
    }
    if (delta >= 1 && delta <= 6) {
        put_number(&stream->bytes, delta << 4, 1, false);
        return;
    }
    put_number(&stream->bytes, 0xC0, 1, false);
    for (; delta > 0x7F; delta >>= 7)
        put_number(&stream->bytes, 0x80 | (delta & 0x7F), 1, false);
    put_number(&stream->bytes, delta, 1, false);
}

void swo_put_sync(struct swo_stream *stream)
{
    put_hex(&stream->bytes, "00 00 00 00 00 80");
    stream->page = 0;
}

static void put_exception(struct swo_stream *stream, unsigned action, unsigned number)
{
    put_packet(stream, 0x0C, 2, (action + 1) << 12 | number,
               (struct swo_event){TRC_EXCEPTION_ENTER + action, .fields = {number}});
}

static void put_sample(struct swo_stream *stream, uint32_t pc)
{
    put_packet(stream, 0x14, pc ? 4 : 1, pc,
               (struct swo_event){pc ? TRC_PC_SAMPLE : TRC_SLEEP, .fields = {pc}});
}

static void put_data_trace(struct swo_stream *stream, unsigned size, uint32_t value)
{
    unsigned unit = random_below(&stream->seed, 4), write = random_below(&stream->seed, 2);
    if (size == 4)
        put_packet(stream, 0x44 | unit << 4, 4, value,
                   (struct swo_event){TRC_DATA_PC, .fields = {unit, value}});
    else if (size == 2)
        put_packet(stream, 0x4C | unit << 4, 2, value,
                   (struct swo_event){TRC_DATA_ADDRESS, .fields = {unit, value, 16}});
    else
        put_packet(stream, 0x44 | unit << 4, 1, 1,
                   (struct swo_event){TRC_DATA_MATCH, .fields = {unit}});
    put_packet(stream, 0x84 | unit << 4 | write << 3, size, value,
               (struct swo_event){TRC_DATA_VALUE, .fields = {unit, write, size, value}});
}

void swo_put_anything(struct swo_stream *stream, size_t count)
{
    uint64_t *seed = &stream->seed;
    for (size_t i = 0; i < count; i++) {
        unsigned size = 1U << random_below(seed, 3), choice = random_below(seed, 20);
        uint32_t value = (uint32_t)(random_next(seed) >> (64 - 8 * size) >> random_below(seed, 33));
        if (choice < 6)
            swo_put_write(stream, random_below(seed, choice ? 32 : 256), size, value);
        else if (choice < 12)
            swo_put_timestamp(stream, value >> 4);
        else if (choice < 14)
            put_exception(stream, random_below(seed, 3), random_below(seed, 512));
        else if (choice < 15)
            put_sample(stream, value);
        else if (choice < 17)
            put_data_trace(stream, size, value);
        else if (choice < 18)
            put_packet(
                stream, 0x04, 1, value & 0x3F,
                (struct swo_event){TRC_COUNTER_WRAP, .fields = {value & 1, value >> 1 & 1,
                                                                value >> 2 & 1, value >> 3 & 1}});
        else if (choice < 19)
            put_packet(stream, 0x70, 0, 0, (struct swo_event){TRC_OVERFLOW});
        else
            swo_put_sync(stream);
    }
}

void swo_put_typical(struct swo_stream *stream, size_t count)
{
    uint64_t *seed = &stream->seed;
    for (size_t i = 0; i < count; i++) {
        unsigned choice = random_below(seed, 4), number = random_below(seed, 4000);
        char line[32];
        snprintf(line, sizeof line, "adc: %u mV\n", number);
        if (choice == 0)
            swo_put_text(stream, 0, line);
        else if (choice == 1)
            swo_put_write(stream, 1, 4, (uint32_t)random_next(seed));
        else if (choice == 2)
            put_sample(stream, 0x08000400 + 2 * number);
        for (unsigned action = 0; choice == 3 && action < 3; action++)
            put_exception(stream, action, action < 2 ? 15 + number % 8 : 0);
        swo_put_timestamp(stream, 1 + random_below(seed, 20000));
    }
}

void swo_stream_free(struct swo_stream *stream)
{
    free(stream->bytes.items);
    free(stream->events.items);
}

/* The level of the wire. A bit lasts 2 * `percent` units of time, and one of the receiver's 200. */
static bool level_at(const struct bytes *sent, size_t time, unsigned percent)
{
    size_t bit = time / (2 * (size_t)percent), place = bit % 10;
    if (bit / 10 >= sent->count || place == 9)
        return true;
    return place && (sent->items[bit / 10] >> (place - 1) & 1);
}

void put_misread(struct bytes *out, const struct bytes *sent, unsigned percent)
{
    bool was_high = true;
    for (size_t time = 0; time < sent->count * 20 * percent; time += 2) {
        bool is_start = was_high && !level_at(sent, time, percent);
        if (is_start) {
            unsigned byte = 0;
            for (unsigned bit = 0; bit < 8; bit++)
                byte |= (unsigned)level_at(sent, time + 300 + 200 * (size_t)bit, percent) << bit;
            put_number(out, byte, 1, false);
            time += 1900;
        }
        was_high = level_at(sent, time, percent);
    }
}

struct collector {
    struct sink sink;
    struct swo_decoded decoded;
};

static void collect(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct swo_decoded *decoded = &CONTAINER_OF(sink, struct collector, sink)->decoded;
    for (const struct trc_event *event = events; event < events + count; event++) {
        struct swo_event kept = {event->kind, event->flags & TRC_HAS_TICKS, event->ticks};
        for (size_t i = 0; i < MIN(event->arg_count, COUNT_OF(kept.fields)); i++)
            kept.fields[i] = event->args[i].value.number;
        push(event->kind == TRC_DAMAGE ? &decoded->damage : &decoded->events, kept);
    }
}

struct swo_decoded swo_decode(const void *bytes, size_t length, struct swo_decoding decoding)
{
    struct trc_host host = {.size = sizeof host};
    struct job job;
    job_init(&job, &host);
    struct collector collector = {{collect}};
    struct trace *trace = trace_new(&job);
    assert_non_null(trace);
    trace->options = decoding.options;
    trace->sink = &collector.sink;
    struct decoder *decoder = format_named("itm")->open(trace);
    for (size_t at = 0, part; at < length; at += part) {
        part = decoding.most ? 1 + random_below(&decoding.seed, (uint32_t)decoding.most) : length;
        part = MIN(part, length - at);
        decoder->feed(decoder, (const uint8_t *)bytes + at, part);
        if (decoding.is_flushed)
            decoder->flush(decoder);
        if (decoding.is_hurried)
            decoder->hurry(decoder);
    }
    decoder->finish(decoder);
    trace_deliver(trace);
    collector.decoded.is_refused = !job_ok(&job);
    collector.decoded.has_diagnosis = trace->info.diagnosis;
    decoder->destroy(decoder);
    trace_free(trace);
    return collector.decoded;
}

void swo_decoded_free(struct swo_decoded *decoded)
{
    free(decoded->events.items);
    free(decoded->damage.items);
}

bool swo_events_match(const struct swo_event *a, const struct swo_event *b)
{
    return a->kind == b->kind && memcmp(a->fields, b->fields, sizeof a->fields) == 0;
}

void assert_same_events(const struct swo_events *got, const struct swo_events *expected)
{
    for (size_t i = 0; i < MIN(got->count, expected->count); i++) {
        const struct swo_event *a = &got->items[i], *b = &expected->items[i];
        if (!swo_events_match(a, b) || a->has_ticks != b->has_ticks || a->ticks != b->ticks)
            fail_msg("event %zu of %zu differs", i, expected->count);
    }
    assert_int_equal(got->count, expected->count);
}

struct swo_overlap swo_overlap(const struct swo_events *got, const struct swo_events *expected)
{
    struct swo_overlap same = {0};
    size_t most = MIN(got->count, expected->count);
    while (same.front < most &&
           swo_events_match(&got->items[same.front], &expected->items[same.front]))
        same.front++;
    while (same.front + same.back < most &&
           swo_events_match(&got->items[got->count - same.back - 1],
                            &expected->items[expected->count - same.back - 1]))
        same.back++;
    return same;
}

struct outcome run_on_hex(const char *line, const char *hex)
{
    struct bytes bytes = {0};
    put_hex(&bytes, hex);
    struct outcome outcome = run_command(line, bytes.items, bytes.count);
    free(bytes.items);
    return outcome;
}

void assert_prints_for_hex(const char *line, const char *hex, const char *expected)
{
    struct outcome outcome = run_on_hex(line, hex);
    assert_int_equal(outcome.exit, 0);
    assert_string_equal(outcome.results, expected);
    outcome_free(&outcome);
}

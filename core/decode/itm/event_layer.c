/*
 * Makes events of packets. A timestamp follows the packets that it dates, so they queue up.
 *
 * They leave when the queue is full or the source is quiet. So nothing depends on how the input
 * was cut, and PSF that comes after a banner is found before the banner is timed by another clock.
 */
#include "decode/itm/consumer.h"

#include <stdlib.h>

#include "decode/itm/exceptions.h"
#include "decode/itm/global_time.h"

enum { QUEUE_SIZE = 2048 };

/* What to do with a header, as numbers that need no branch. */
struct handling {
    uint32_t ticks_mask;
    uint8_t is_queued, is_local_time;
};

struct event_layer {
    struct itm_consumer consumer;
    struct trace *trace;
    const struct itm_rules *rules;
    struct handling handling[256];

    /* Packet i has the time times[stamps[i]], if stamps[i] is below `time_count`. */
    size_t count, time_count;
    itm_packet packets[QUEUE_SIZE];
    uint64_t offsets[QUEUE_SIZE];
    uint16_t stamps[QUEUE_SIZE];
    uint64_t times[QUEUE_SIZE];

    uint64_t ticks;
    bool has_local_time, has_been_hurried;
    struct global_time global_time;

    trc_name running; /* the exception, when that is known */
    struct exception_names exceptions;
};

static struct event_layer *layer_of(struct itm_consumer *consumer)
{
    return CONTAINER_OF(consumer, struct event_layer, consumer);
}

static enum itm_type type_of(const struct event_layer *layer, itm_packet packet)
{
    return layer->rules->of[itm_header(packet)].type;
}

static bool is_global_time(enum itm_type type)
{
    return type == ITM_GLOBAL_TIME_LOW || type == ITM_GLOBAL_TIME_HIGH;
}

/* Global timestamps are the clock only of a stream that has no local ones. */
static void date_by_global_time(struct event_layer *layer, size_t *dated)
{
    for (size_t i = 0; i < layer->count; i++) {
        layer->stamps[i] = (uint16_t)layer->time_count;
        enum itm_type type = type_of(layer, layer->packets[i]);
        if (!is_global_time(type))
            continue;
        bool is_time = global_time_update(&layer->global_time, type, layer->packets[i]);
        layer->packets[i] = itm_mark_stretch(MARK_SYNC, 0); /* so that it is not read again */
        if (i + 1 < layer->count && type_of(layer, layer->packets[i + 1]) == ITM_GLOBAL_TIME_HIGH)
            continue;
        if (is_time) {
            layer->ticks = MAX(layer->ticks, layer->global_time.ticks);
            layer->times[layer->time_count++] = layer->ticks;
            *dated = i + 1;
        }
    }
}

/* Returns how many packets at the front of the queue have their time. */
static size_t date_packets(struct event_layer *layer)
{
    size_t dated = 0;
    layer->has_local_time |= layer->time_count > 0;
    if (!layer->has_local_time) {
        date_by_global_time(layer, &dated);
        return dated;
    }
    for (dated = layer->count; dated && layer->stamps[dated - 1] == layer->time_count;)
        dated--;
    return dated;
}

static void add_place(struct trace *trace, struct trc_event *event, uint32_t pc)
{
    struct code_place place = program_locate(trace->program, pc & ~UINT32_C(1));
    if (place.function)
        event_add(trace, event, TRC_KEY_FUNCTION, TRC_ARG_NAME, place.function);
    if (place.file)
        event_add(trace, event, TRC_KEY_FILE, TRC_ARG_NAME, place.file);
    if (place.line)
        event_add(trace, event, TRC_KEY_LINE, TRC_ARG_UNSIGNED, place.line);
}

static void follow_exception(struct event_layer *layer, struct trc_event *event, itm_packet packet)
{
    unsigned number = itm_exception_number(packet);
    event->object = exception_name(&layer->exceptions, layer->trace, number);
    event->context = number ? event->object : TRC_NO_NAME;
    layer->running = event->kind == TRC_EXCEPTION_EXIT ? TRC_NO_NAME : event->context;
}

static void lose_track(struct event_layer *layer)
{
    layer->running = TRC_NO_NAME;
}

/* Whether the packet is one that add_events() goes on to describe. */
static NEVER_INLINE bool handle_unusual(struct event_layer *layer, size_t index, enum itm_type type)
{
    const struct trace_options *options = &layer->trace->options;
    itm_packet packet = layer->packets[index];
    if (type == ITM_WRITE)
        return !options->has_port || itm_port(packet) == options->port;
    if (type == ITM_MARK && itm_mark_cause(packet) != MARK_SYNC) {
        lose_track(layer);
        itm_add_damage(layer->trace, packet, layer->offsets[index]);
    }
    if (type == ITM_OVERFLOW)
        lose_track(layer);
    return type == ITM_OVERFLOW || type > ITM_WRITE;
}

static void add_events(struct event_layer *layer, size_t count)
{
    struct trace *trace = layer->trace;
    /* A trace has one clock, and the recorder's comes first. */
    size_t time_count = layer->time_count;
    bool has_places = trace->program && !trace->options.skip_details;
    bool has_pages = trace->options.has_port;
    enum itm_type first_usual = ITM_WRITE;
    if (time_count && trace->options.itm_clock)
        trace_set_frequency(trace, trace->options.itm_clock);

    for (size_t i = 0; i < count; i++) {
        itm_packet packet = layer->packets[i];
        enum itm_type type = type_of(layer, packet);
        if (UNLIKELY(type < first_usual ||
                     (has_pages && itm_port(packet) != trace->options.port)) &&
            !handle_unusual(layer, i, type))
            continue;
        struct trc_event *event = trace_add_event(trace, TRC_FROM_ITM, TRC_NO_NAME);
        event->context = layer->running;
        if (layer->stamps[i] < time_count)
            event_set_ticks(event, layer->times[layer->stamps[i]]);
        itm_describe(trace, event, type, packet);
        if (type == ITM_EXCEPTION)
            follow_exception(layer, event, packet);
        else if (has_places && itm_length(packet) == 5 &&
                 (type == ITM_PC_SAMPLE || type == ITM_DATA_PC))
            add_place(trace, event, itm_value(packet));
    }
}

/* Lets out the packets that have their time, and the others too if there are more than `most`. */
static void release(struct event_layer *layer, size_t most)
{
    size_t count = date_packets(layer);
    if (layer->count - count > most || layer->trace->options.untimed)
        count = layer->count;
    add_events(layer, count);

    layer->count -= count;
    layer->time_count = 0;
    memmove(layer->packets, layer->packets + count, layer->count * sizeof *layer->packets);
    memmove(layer->offsets, layer->offsets + count, layer->count * sizeof *layer->offsets);
    memset(layer->stamps, 0, layer->count * sizeof *layer->stamps);
}

/* Each packet is written to the queue and each time to its list, and then counted or not. */
static void enqueue(struct event_layer *layer, const itm_packet *packets, const uint64_t *offsets,
                    size_t packet_count)
{
    size_t count = layer->count, time_count = layer->time_count;
    uint64_t ticks = layer->ticks;
    for (size_t i = 0; i < packet_count; i++) {
        itm_packet packet = packets[i];
        struct handling handling = layer->handling[itm_header(packet)];
        layer->packets[count] = packet;
        layer->offsets[count] = offsets[i];
        layer->stamps[count] = (uint16_t)time_count;
        count += handling.is_queued;
        ticks += itm_local_ticks(packet) & handling.ticks_mask;
        layer->times[time_count] = ticks;
        time_count += handling.is_local_time;
    }
    layer->count = count;
    layer->time_count = time_count;
    layer->ticks = ticks;
}

static void take(struct itm_consumer *consumer, const itm_packet *packets, const uint64_t *offsets,
                 size_t count)
{
    struct event_layer *layer = layer_of(consumer);
    for (size_t at = 0; at < count;) {
        size_t part = MIN(count - at, QUEUE_SIZE - MAX(layer->count, layer->time_count));
        enqueue(layer, packets + at, offsets + at, part);
        at += part;
        if (MAX(layer->count, layer->time_count) == QUEUE_SIZE)
            release(layer, QUEUE_SIZE / 2);
    }
}

static void pause_layer(struct itm_consumer *consumer, enum itm_pause pause)
{
    struct event_layer *layer = layer_of(consumer);
    if (pause == PAUSE_HURRY) {
        /* The first packets get a while to show whether the stream has timestamps. */
        bool will_be_dated = layer->has_local_time || layer->time_count || !layer->has_been_hurried;
        layer->has_been_hurried |= layer->count > 0;
        release(layer, will_be_dated ? QUEUE_SIZE / 2 : 0);
        return;
    }
    release(layer, 0);
    if (pause == PAUSE_GAP)
        lose_track(layer);
}

static void destroy(struct itm_consumer *consumer)
{
    struct event_layer *layer = layer_of(consumer);
    free(layer);
}

static bool is_queued(const struct trace_options *options, enum itm_type type, unsigned header)
{
    if (type == ITM_LOCAL_TIME || type == ITM_PAGE || type == ITM_EXTENSION)
        return false;
    if (!options->has_port || type < ITM_WRITE)
        return true;
    return type == ITM_WRITE && itm_port(header) == options->port % ITM_PORTS_A_PAGE;
}

struct itm_consumer *event_layer_new(struct trace *trace, const struct itm_rules *rules)
{
    struct event_layer *layer = job_alloc(trace->job, 1, sizeof *layer);
    if (!layer)
        return NULL;
    layer->consumer = (struct itm_consumer){take, pause_layer, destroy};
    layer->trace = trace;
    layer->rules = rules;
    for (unsigned header = 0; header < COUNT_OF(layer->handling); header++) {
        enum itm_type type = rules->of[header].type;
        layer->handling[header] = (struct handling){
            .ticks_mask = type == ITM_LOCAL_TIME ? UINT32_MAX : 0,
            .is_queued = is_queued(&trace->options, type, header),
            .is_local_time = type == ITM_LOCAL_TIME,
        };
    }
    return &layer->consumer;
}

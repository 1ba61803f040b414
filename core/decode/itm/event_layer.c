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
#include "decode/itm/recorder_ports.h"

/* The queue is long at first, and while times are awaited. Else it fits the fastest cache. */
enum { QUEUE_SIZE = 4096, USUAL_QUEUE_SIZE = 256, MOST_UNDATED = QUEUE_SIZE - USUAL_QUEUE_SIZE };

/* What to do with a header, as numbers that need no branch. */
struct handling {
    _Alignas(8) uint16_t is_queued;
    uint16_t is_local_time, is_not_write;
};

struct event_layer {
    struct itm_consumer consumer;
    struct trace *trace;
    const struct itm_rules *rules;
    struct handling handling[256];
    struct itm_forms forms;

    /* Packet i has the time times[stamps[i]], if stamps[i] is below `time_count`. */
    size_t count, time_count, limit;
    itm_packet packets[QUEUE_SIZE];
    uint64_t offsets[QUEUE_SIZE];
    uint16_t stamps[QUEUE_SIZE];
    uint64_t times[QUEUE_SIZE]; /* the timestamp packets themselves, until they are added up */

    uint64_t ticks;
    bool has_local_time, has_been_hurried, has_told_of_clocks;
    struct global_time global_time;

    trc_name running; /* the exception, when that is known */
    struct exception_names exceptions;
    struct recorder_ports ports;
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
        layer->packets[i] = itm_mark_stretch(MARK_SYNC, 1); /* so that it is not read again */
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
    uint64_t ticks = layer->ticks;
    for (size_t i = 0, count = layer->time_count; i < count; i++)
        layer->times[i] = ticks += itm_local_ticks(layer->times[i]);
    layer->ticks = ticks;
    for (dated = layer->count; dated && layer->stamps[dated - 1] == layer->time_count;)
        dated--;
    return dated;
}

static bool wants_places(const struct trace *trace)
{
    return trace->program && !trace->options.skip_details;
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

static ALWAYS_INLINE void follow_exception(struct event_layer *layer, struct trc_event *event,
                                           itm_packet packet)
{
    unsigned number = itm_exception_number(packet);
    event->kind = itm_exception_kind(packet);
    event->object = exception_name(&layer->exceptions, layer->trace, number);
    event->context = number ? event->object : TRC_NO_NAME;
    layer->running = event->kind == TRC_EXCEPTION_EXIT ? TRC_NO_NAME : event->context;
}

static void lose_track(struct event_layer *layer)
{
    layer->running = TRC_NO_NAME;
    if (layer->ports.stream)
        psf_stream_gap(layer->ports.stream);
}

static bool is_event(struct event_layer *layer, enum itm_type type, itm_packet packet)
{
    const struct trace_options *options = &layer->trace->options;
    if (type == ITM_WRITE)
        return !options->has_port || itm_port(packet) == options->port;
    return type == ITM_OVERFLOW || type > ITM_WRITE;
}

static void tell_of_two_clocks(struct event_layer *layer)
{
    if (!layer->has_told_of_clocks)
        job_note(layer->trace->job,
                 "times are the recorder's, so exceptions and samples have none; "
                 "--format itm shows them by the ITM's own clock");
    layer->has_told_of_clocks = true;
}

static NEVER_INLINE void add_event(struct event_layer *layer, size_t index, bool has_time)
{
    struct trace *trace = layer->trace;
    itm_packet packet = layer->packets[index];
    enum itm_type type = type_of(layer, packet);
    bool is_damage = type == ITM_MARK && itm_mark_cause(packet) != MARK_SYNC;
    if (is_damage || type == ITM_OVERFLOW)
        lose_track(layer);
    if (is_damage)
        itm_add_damage(trace, packet, layer->offsets[index]);
    if (type == ITM_WRITE && recorder_ports_claim(&layer->ports, packet)) {
        recorder_ports_take(&layer->ports, packet, layer->offsets[index]);
        return;
    }
    if (!is_event(layer, type, packet))
        return;

    struct trc_event *event = trace_add_event(trace, TRC_FROM_ITM, TRC_NO_NAME);
    event->context = layer->running;
    if (has_time)
        event_set_ticks(event, layer->times[layer->stamps[index]]);
    itm_describe(trace, event, &layer->forms.of[itm_header(packet)], type, packet);
    if (type > ITM_WRITE && layer->ports.stream && layer->has_local_time)
        tell_of_two_clocks(layer);
    if (type == ITM_EXCEPTION)
        follow_exception(layer, event, packet);
    bool has_pc = (type == ITM_PC_SAMPLE || type == ITM_DATA_PC) && itm_length(packet) == 5;
    if (has_pc && wants_places(trace))
        add_place(trace, event, itm_value(packet));
}

/* Fills the batch while packets are as their forms say. Returns the index that it stopped at. */
static ALWAYS_INLINE size_t add_usual_events(struct event_layer *layer, size_t index, size_t count,
                                             bool has_times)
{
    struct trace *trace = layer->trace;
    struct trc_event *event = trace->next_event;
    struct trc_arg *args = trace->next_arg;
    size_t arg_room = BATCH_ARGS - MIN(BATCH_ARGS, (size_t)(args - trace->args));
    size_t room = MIN((size_t)(trace->events + BATCH_EVENTS - event), arg_room / ITM_FORM_ARGS);
    for (size_t end = MIN(count, index + room); index < end; index++, event++) {
        itm_packet packet = layer->packets[index];
        const struct itm_form *form = &layer->forms.of[itm_header(packet)];
        if (UNLIKELY(packet & form->other_bits))
            break;
        *event = form->event;
        event->args = args;
        event->context = layer->running;
        if (has_times) {
            event->ticks = layer->times[layer->stamps[index]];
            event->flags = TRC_HAS_TICKS;
        }
        itm_fill_form(form, packet, args);
        args += form->event.arg_count;
        if (form->event.kind == TRC_EXCEPTION_ENTER)
            follow_exception(layer, event, packet);
    }
    trace->next_event = event;
    trace->next_arg = args;
    return index;
}

static ALWAYS_INLINE void add_events(struct event_layer *layer, size_t from, size_t to,
                                     bool has_times)
{
    for (size_t i = from; i < to; i++) {
        i = layer->ports.stream ? i : add_usual_events(layer, i, to, has_times);
        if (i < to)
            add_event(layer, i, has_times);
    }
}

static ALWAYS_INLINE void move_packet(struct event_layer *layer, size_t to, size_t from)
{
    layer->packets[to] = layer->packets[from];
    layer->offsets[to] = layer->offsets[from];
    layer->stamps[to] = layer->stamps[from];
}

/*
 * For a sink that only counts writes: takes them out of a stretch of the queue, and returns its new
 * end. The first and the last event stay, since they may bound the trace's time.
 */
static size_t tally_writes(struct event_layer *layer, size_t from, size_t to)
{
    if (!layer->trace->options.tallies_writes || layer->ports.stream || to - from <= 2)
        return to;
    size_t first = from, last = to - 1;
    while (first < last && type_of(layer, layer->packets[first]) < ITM_WRITE)
        first++;
    while (first < last && type_of(layer, layer->packets[last]) < ITM_WRITE)
        last--;
    size_t kept = first + 1, i = kept;
    for (; i < last; i++) {
        size_t is_kept = layer->handling[itm_header(layer->packets[i])].is_not_write;
        move_packet(layer, kept, i);
        kept += is_kept;
    }
    layer->trace->tallied_writes += i - kept;
    for (; i < to; i++)
        move_packet(layer, kept++, i);
    return kept;
}

static bool looks_for_recorder(const struct trace_options *options)
{
    return !options->raw_ports && !(options->format && strcmp(options->format, "itm") == 0);
}

/* Lets out the packets that have their time, and the others too if there are more than `most`. */
static void release(struct event_layer *layer, size_t most)
{
    struct trace *trace = layer->trace;
    size_t dated = trace->options.untimed ? 0 : date_packets(layer);
    bool may_wait = !trace->options.untimed && !layer->ports.stream && layer->count - dated <= most;
    size_t count = may_wait ? dated : layer->count;
    if (looks_for_recorder(&trace->options))
        recorder_ports_watch(&layer->ports, layer->packets, count);

    /* A trace has one clock, and the recorder's comes first. */
    dated = layer->ports.stream ? 0 : dated;
    if (dated && trace->options.itm_clock)
        trace_set_frequency(trace, trace->options.itm_clock);
    add_events(layer, 0, tally_writes(layer, 0, dated), true);
    add_events(layer, dated, tally_writes(layer, dated, count), false);

    layer->count -= count;
    layer->time_count = 0;
    memmove(layer->packets, layer->packets + count, layer->count * sizeof *layer->packets);
    memmove(layer->offsets, layer->offsets + count, layer->count * sizeof *layer->offsets);
    memset(layer->stamps, 0, layer->count * sizeof *layer->stamps);
}

/* Each packet is written to the queue and to the list of times, and then counted in one or neither.
 */
static void enqueue(struct event_layer *layer, const itm_packet *packets, const uint64_t *offsets,
                    size_t packet_count)
{
    size_t count = layer->count, time_count = layer->time_count;
    for (size_t i = 0; i < packet_count; i++) {
        itm_packet packet = packets[i];
        struct handling handling = layer->handling[itm_header(packet)];
        layer->packets[count] = packet;
        layer->offsets[count] = offsets[i];
        layer->stamps[count] = (uint16_t)time_count;
        count += handling.is_queued;
        layer->times[time_count] = packet;
        time_count += handling.is_local_time;
    }
    layer->count = count;
    layer->time_count = time_count;
}

static void take(struct itm_consumer *consumer, const itm_packet *packets, const uint64_t *offsets,
                 size_t count)
{
    struct event_layer *layer = layer_of(consumer);
    for (size_t at = 0; at < count;) {
        size_t part = MIN(count - at, layer->limit - MAX(layer->count, layer->time_count));
        enqueue(layer, packets + at, offsets + at, part);
        at += part;
        if (MAX(layer->count, layer->time_count) == layer->limit) {
            release(layer, MOST_UNDATED);
            layer->limit = layer->count > USUAL_QUEUE_SIZE / 2 ? QUEUE_SIZE : USUAL_QUEUE_SIZE;
        }
    }
}

static void pause_layer(struct itm_consumer *consumer, enum itm_pause pause)
{
    struct event_layer *layer = layer_of(consumer);
    if (pause == PAUSE_HURRY) {
        /* The first packets get a while to show whether the stream has timestamps. */
        bool will_be_dated = layer->has_local_time || layer->time_count ||
                             layer->global_time.has_low || !layer->has_been_hurried;
        layer->has_been_hurried |= layer->count > 0;
        release(layer, will_be_dated ? MOST_UNDATED : 0);
        return;
    }
    release(layer, 0);
    if (pause == PAUSE_GAP)
        lose_track(layer);
    else if (layer->ports.stream)
        (pause == PAUSE_END ? psf_stream_finish : psf_stream_flush)(layer->ports.stream);
}

static void destroy(struct itm_consumer *consumer)
{
    struct event_layer *layer = layer_of(consumer);
    if (layer->ports.stream)
        psf_stream_free(layer->ports.stream);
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
    layer->trace = layer->ports.trace = trace;
    layer->rules = rules;
    layer->limit = QUEUE_SIZE;
    itm_forms_init(&layer->forms, rules);
    for (unsigned header = 0; header < COUNT_OF(layer->handling); header++) {
        enum itm_type type = rules->of[header].type;
        if (!is_event(layer, type, header) || (type == ITM_PC_SAMPLE && wants_places(trace)))
            layer->forms.of[header].other_bits = UINT64_MAX;
        layer->handling[header] = (struct handling){
            .is_not_write = type != ITM_WRITE,
            .is_queued = is_queued(&trace->options, type, header),
            .is_local_time = type == ITM_LOCAL_TIME && !trace->options.untimed,
        };
    }
    return &layer->consumer;
}

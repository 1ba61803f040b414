/*
 * Makes events of packets.
 *
 * They leave the queue when it is full or the source is quiet. So nothing depends on how the input
 * was cut, and a stream that comes after a banner is found before the banner is timed by another
 * clock.
 */
#include "decode/itm/consumer.h"

#include <stdlib.h>

#include "decode/itm/fields.h"
#include "decode/itm/queue.h"
#include "decode/itm/recorder_ports.h"
#include "target/cortex_m/exceptions.h"

/* The queue is long at first, and while times are awaited. Else it fits the fastest cache. */
enum { USUAL_LIMIT = 256, MOST_UNDATED = ITM_QUEUE_SIZE - USUAL_LIMIT };

struct event_layer {
    struct itm_consumer consumer;
    struct trace *trace;
    struct itm_forms forms;
    struct itm_queue queue;
    size_t limit; /* the level at which the queue is full */
    bool has_been_hurried, has_told_of_clocks;
    trc_name running; /* the exception, when that is known */
    struct exception_names exceptions;
    struct recorder_ports ports;
};

static struct event_layer *layer_of(struct itm_consumer *consumer)
{
    return CONTAINER_OF(consumer, struct event_layer, consumer);
}

static bool wants_places(const struct trace *trace)
{
    return target_has_symbols(trace->target) && trace_needs(trace, NEED_DETAILS);
}

static void add_place(struct trace *trace, struct trc_event *event, uint32_t pc)
{
    struct code_place place = target_locate(trace->target, pc & ~UINT32_C(1));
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
    event->object =
        exception_name(&layer->exceptions, layer->trace->target, &layer->trace->names, number);
    event->context = number ? event->object : TRC_NO_NAME;
    layer->running = event->kind == TRC_EXCEPTION_EXIT ? TRC_NO_NAME : event->context;
}

static void lose_track(struct event_layer *layer)
{
    layer->running = TRC_NO_NAME;
    if (layer->ports.decoder && layer->ports.decoder->gap)
        layer->ports.decoder->gap(layer->ports.decoder);
}

static bool is_event(struct event_layer *layer, enum itm_type type, itm_packet packet)
{
    const struct trace *trace = layer->trace;
    if (type == ITM_WRITE)
        return trace_needs(trace, NEED_ALL_PORTS) || itm_port(packet) == trace->options.port;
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
    itm_packet packet = layer->queue.packets[index];
    enum itm_type type = itm_queue_type(&layer->queue, index);
    bool is_damage = type == ITM_MARK && itm_mark_cause(packet) != MARK_SYNC;
    if (is_damage || type == ITM_OVERFLOW)
        lose_track(layer);
    if (is_damage)
        itm_add_damage(trace, packet, layer->queue.offsets[index]);
    if (type == ITM_WRITE && recorder_ports_claim(&layer->ports, packet)) {
        recorder_ports_take(&layer->ports, packet, layer->queue.offsets[index]);
        return;
    }
    if (!is_event(layer, type, packet))
        return;

    struct trc_event *event = trace_add_event(trace, TRC_FROM_ITM, TRC_NO_NAME);
    event->context = layer->running;
    if (has_time)
        event_set_ticks(event, itm_queue_time(&layer->queue, index));
    itm_describe(trace, event, &layer->forms.of[itm_header(packet)], type, packet);
    if (type > ITM_WRITE && layer->ports.decoder && layer->queue.has_local_time)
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
        itm_packet packet = layer->queue.packets[index];
        const struct itm_form *form = &layer->forms.of[itm_header(packet)];
        if (UNLIKELY(packet & form->other_bits))
            break;
        *event = form->event;
        event->args = args;
        event->context = layer->running;
        if (has_times) {
            event->ticks = itm_queue_time(&layer->queue, index);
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
        i = layer->ports.decoder ? i : add_usual_events(layer, i, to, has_times);
        if (i < to)
            add_event(layer, i, has_times);
    }
}

/* For a sink that only counts writes. Returns the new end of this stretch of the queue. */
static size_t tally_writes(struct event_layer *layer, size_t from, size_t to)
{
    if (trace_needs(layer->trace, NEED_EACH_WRITE) || layer->ports.decoder)
        return to;
    size_t end = itm_queue_remove_writes(&layer->queue, from, to);
    layer->trace->tallied_writes += to - end;
    return end;
}

static bool looks_for_recorder(const struct trace *trace)
{
    const char *format = trace->options.format;
    return trace_needs(trace, NEED_ALL_PORTS) && !(format && strcmp(format, "itm") == 0);
}

/* Lets out the packets that have their time, and the others too if there are more than `most`. */
static void release(struct event_layer *layer, size_t most)
{
    struct trace *trace = layer->trace;
    size_t dated = trace_needs(trace, NEED_TIMES) ? itm_queue_date(&layer->queue) : 0;
    bool may_wait = trace_needs(trace, NEED_TIMES) && !layer->ports.decoder &&
                    layer->queue.count - dated <= most;
    size_t count = may_wait ? dated : layer->queue.count;
    if (looks_for_recorder(trace))
        recorder_ports_watch(&layer->ports, layer->queue.packets, count);

    /* A trace has one clock, and the recorder's comes first. */
    dated = layer->ports.decoder ? 0 : dated;
    if (dated && trace->options.itm_clock)
        trace_set_frequency(trace, trace->options.itm_clock);
    add_events(layer, 0, tally_writes(layer, 0, dated), true);
    add_events(layer, dated, tally_writes(layer, dated, count), false);
    itm_queue_drop_front(&layer->queue, count);
}

static void take(struct itm_consumer *consumer, const itm_packet *packets, const uint64_t *offsets,
                 size_t count)
{
    struct event_layer *layer = layer_of(consumer);
    for (size_t at = 0; at < count;) {
        size_t part = MIN(count - at, layer->limit - itm_queue_level(&layer->queue));
        itm_queue_add(&layer->queue, packets + at, offsets + at, part);
        at += part;
        if (itm_queue_level(&layer->queue) == layer->limit) {
            release(layer, MOST_UNDATED);
            layer->limit = layer->queue.count > USUAL_LIMIT / 2 ? ITM_QUEUE_SIZE : USUAL_LIMIT;
        }
    }
}

static void pause_layer(struct itm_consumer *consumer, enum itm_pause pause)
{
    struct event_layer *layer = layer_of(consumer);
    if (pause == PAUSE_HURRY) {
        /* The first packets get a while to show whether the stream has timestamps. */
        bool will_be_dated = layer->queue.has_local_time || layer->queue.time_count ||
                             layer->queue.global_time.has_low || !layer->has_been_hurried;
        layer->has_been_hurried |= layer->queue.count > 0;
        release(layer, will_be_dated ? MOST_UNDATED : 0);
        return;
    }
    release(layer, 0);
    if (pause == PAUSE_GAP)
        lose_track(layer);
    else if (layer->ports.decoder && pause == PAUSE_END)
        layer->ports.decoder->finish(layer->ports.decoder);
    else if (layer->ports.decoder && layer->ports.decoder->flush)
        layer->ports.decoder->flush(layer->ports.decoder);
}

static void destroy(struct itm_consumer *consumer)
{
    struct event_layer *layer = layer_of(consumer);
    if (layer->ports.decoder)
        layer->ports.decoder->destroy(layer->ports.decoder);
    free(layer);
}

static bool is_queued(const struct trace *trace, enum itm_type type, unsigned header)
{
    if (type == ITM_LOCAL_TIME || type == ITM_PAGE || type == ITM_EXTENSION)
        return false;
    if (trace_needs(trace, NEED_ALL_PORTS) || type < ITM_WRITE)
        return true;
    return type == ITM_WRITE && itm_port(header) == trace->options.port % ITM_PORTS_A_PAGE;
}

struct itm_consumer *event_layer_new(struct trace *trace, const struct itm_rules *rules)
{
    struct event_layer *layer = job_alloc(trace->job, 1, sizeof *layer);
    if (!layer)
        return NULL;
    layer->consumer = (struct itm_consumer){take, pause_layer, destroy};
    layer->trace = trace;
    recorder_ports_init(&layer->ports, trace);
    itm_queue_init(&layer->queue, rules);
    layer->limit = ITM_QUEUE_SIZE;
    itm_forms_init(&layer->forms, rules);
    for (unsigned header = 0; header < COUNT_OF(layer->queue.handling); header++) {
        enum itm_type type = rules->of[header].type;
        if (!is_event(layer, type, header) || (type == ITM_PC_SAMPLE && wants_places(trace)))
            layer->forms.of[header].other_bits = UINT64_MAX;
        layer->queue.handling[header] = (struct itm_handling){
            .is_not_write = type != ITM_WRITE,
            .is_queued = is_queued(trace, type, header),
            .is_local_time = type == ITM_LOCAL_TIME && trace_needs(trace, NEED_TIMES),
        };
    }
    return &layer->consumer;
}

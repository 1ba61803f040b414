/* Lists every packet with its offset, those that are not events included. */
#include <stdlib.h>

#include "decode/itm/consumer.h"
#include "decode/itm/fields.h"
#include "decode/itm/global_time.h"

struct packet_layer {
    struct itm_consumer consumer;
    struct trace *trace;
    const struct itm_rules *rules;
    struct itm_forms forms;
    struct global_time global_time;
    trc_name local_timestamp, delta;
};

static trc_name name(struct packet_layer *layer, const char *text)
{
    return names_add_string(&layer->trace->names, text);
}

static void add_field(struct packet_layer *layer, struct trc_event *event, const char *key,
                      enum trc_arg_type type, uint64_t number)
{
    event_add(layer->trace, event, name(layer, key), type, number);
}

/* As "94 e7 01", for packets whose meaning does not show in their fields. */
static void add_bytes(struct packet_layer *layer, struct trc_event *event, uint64_t bytes,
                      unsigned length)
{
    static const char digits[] = "0123456789abcdef";
    char text[3 * sizeof bytes], *end = text;
    for (unsigned i = 0; i < length; i++, bytes >>= 8) {
        *end++ = digits[bytes >> 4 & 0xF];
        *end++ = digits[bytes & 0xF];
        *end++ = ' ';
    }
    event_add_text(layer->trace, event, name(layer, "bytes"), text, (size_t)(end - text) - 1);
}

static void describe_local_time(struct packet_layer *layer, struct trc_event *event,
                                itm_packet packet)
{
    enum { LONG_FORM = 0x80, TIMESTAMP_DELAYED = 0x10, PACKET_DELAYED = 0x20 };
    event->kind = layer->local_timestamp;
    event_add(layer->trace, event, layer->delta, TRC_ARG_UNSIGNED, itm_local_ticks(packet));
    unsigned delays = packet & LONG_FORM ? itm_header(packet) : 0;
    if (delays & TIMESTAMP_DELAYED)
        add_field(layer, event, "timestamp_delayed", TRC_ARG_BOOL, true);
    if (delays & PACKET_DELAYED)
        add_field(layer, event, "packet_delayed", TRC_ARG_BOOL, true);
}

static void describe_global_time(struct packet_layer *layer, struct trc_event *event,
                                 enum itm_type type, itm_packet packet)
{
    struct global_time *time = &layer->global_time;
    event->kind = name(layer, "global_timestamp");
    add_field(layer, event, "half", TRC_ARG_NAME,
              name(layer, type == ITM_GLOBAL_TIME_LOW ? "low" : "high"));
    if (global_time_update(time, type, packet))
        add_field(layer, event, "time", TRC_ARG_UNSIGNED, time->ticks);
    if (time->awaits_high)
        add_field(layer, event, "wrapped", TRC_ARG_BOOL, true);
    if (time->clock_changed)
        add_field(layer, event, "clock_changed", TRC_ARG_BOOL, true);
}

static void describe_protocol(struct packet_layer *layer, struct trc_event *event,
                              enum itm_type type, itm_packet packet)
{
    if (type == ITM_MARK) {
        event->kind = name(layer, "sync");
        event_add(layer->trace, event, TRC_KEY_SIZE, TRC_ARG_UNSIGNED, itm_mark_size(packet));
        return;
    }
    if (type == ITM_PAGE) {
        event->kind = name(layer, "stimulus_page");
        add_field(layer, event, "page", TRC_ARG_UNSIGNED, itm_header(packet) >> 4);
    } else if (type == ITM_EXTENSION) {
        event->kind = name(layer, "extension");
    } else {
        describe_global_time(layer, event, type, packet);
    }
    add_bytes(layer, event, packet, itm_length(packet));
}

static void list_damage(struct packet_layer *layer, itm_packet mark, uint64_t offset)
{
    static const char *const causes[] = {
        [MARK_UNDEFINED] = "undefined",   [MARK_STRAY] = "stray", [MARK_CUT_BY_SYNC] = "cut",
        [MARK_CUT_BY_END] = "cut",        [MARK_ZEROS] = "zeros", [MARK_NOISE] = "noise",
        [MARK_STRETCHED_NOISE] = "noise",
    };
    struct trc_event *event = itm_add_damage(layer->trace, mark, offset);
    add_field(layer, event, "cause", TRC_ARG_NAME, name(layer, causes[itm_mark_cause(mark)]));
    if (layer->consumer.trace_id)
        event_add(layer->trace, event, TRC_KEY_TRACE_ID, TRC_ARG_UNSIGNED,
                  layer->consumer.trace_id);
    if (itm_length(mark))
        add_bytes(layer, event, itm_mark_detail(mark), MIN(itm_length(mark), ITM_MARK_BYTES));
}

static void take(struct itm_consumer *consumer, const itm_packet *packets, const uint64_t *offsets,
                 size_t count)
{
    struct packet_layer *layer = CONTAINER_OF(consumer, struct packet_layer, consumer);
    struct trace *trace = layer->trace;
    for (size_t i = 0; i < count; i++) {
        itm_packet packet = packets[i];
        enum itm_type type = layer->rules->of[itm_header(packet)].type;
        if (UNLIKELY(type == ITM_MARK && itm_mark_cause(packet) != MARK_SYNC)) {
            list_damage(layer, packet, offsets[i]);
            continue;
        }
        struct trc_event *event = trace_add_event(trace, TRC_FROM_ITM, TRC_NO_NAME);
        event->ticks = offsets[i];
        if (consumer->trace_id)
            event_add(trace, event, TRC_KEY_TRACE_ID, TRC_ARG_UNSIGNED, consumer->trace_id);
        if (type == ITM_LOCAL_TIME)
            describe_local_time(layer, event, packet);
        else if (type >= ITM_WRITE || type == ITM_OVERFLOW)
            itm_describe(trace, event, &layer->forms.of[itm_header(packet)], type, packet);
        else
            describe_protocol(layer, event, type, packet);
    }
}

static void destroy(struct itm_consumer *consumer)
{
    free(CONTAINER_OF(consumer, struct packet_layer, consumer));
}

struct itm_consumer *packet_layer_new(struct trace *trace, const struct itm_rules *rules)
{
    struct packet_layer *layer = job_alloc(trace->job, 1, sizeof *layer);
    if (!layer)
        return NULL;
    layer->consumer = (struct itm_consumer){.take = take, .destroy = destroy};
    layer->trace = trace;
    layer->rules = rules;
    itm_forms_init(&layer->forms, rules);
    layer->local_timestamp = name(layer, "local_timestamp");
    layer->delta = name(layer, "delta");
    return &layer->consumer;
}

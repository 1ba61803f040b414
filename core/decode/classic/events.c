/* Gives each record its time, context and meaning, and merges the separate user events in. */
#include "decode/classic/events.h"

#include "base/cursor.h"
#include "decode/classic/log_buffer.h"
#include "decode/classic/objects.h"
#include "decode/tracerecorder/roles.h"
#include "trc/vocabulary.h"

#define TIMER_LAP (UINT64_C(1) << 32)

/* A dump that is cut short can leave a wrapped ring in two parts, with slots missing between. */
struct ring_parts {
    struct slot_span older, newer;
    bool is_whole;
};

struct span_clock {
    uint64_t duration, end;
};

struct event_maker {
    struct trace *trace;
    const struct classic_layout *layout;
    uint64_t offset;
    struct classic_objects objects;
    trc_name kinds[RULE_COUNT], keys[RULE_COUNT], front_key, bits_key;
    trc_name context;
    struct log_reader logs;
    struct buffered_log next_log;
    bool has_next_log;
};

static struct ring_parts find_parts(const struct classic_layout *layout)
{
    const struct classic_header *header = &layout->header;
    size_t room = layout->ring_at ? layout->length - layout->ring_at : 0;
    uint32_t held = (uint32_t)MIN(room / CLASSIC_SLOT_SIZE, header->ring_slots);
    uint32_t end = header->write_index;

    struct ring_parts parts = {.newer = {0, MIN(end, held)}};
    parts.is_whole = held >= (header->wrapped ? header->ring_slots : end);
    if (!header->wrapped)
        return parts;
    if (parts.is_whole)
        parts.newer = (struct slot_span){end % header->ring_slots, held};
    else if (held > end)
        parts.older = (struct slot_span){end, held - end, .starts_anywhere = true};
    parts.newer.starts_anywhere = true;
    parts.newer.follows_cut = !parts.is_whole;
    return parts;
}

/* Returns the ticks that the span's deltas add up to. */
static uint64_t foresee(struct event_maker *maker, struct slot_span span)
{
    struct record_reader reader = record_reader_over(maker->layout, span);
    struct classic_record record;
    for (size_t count = 1; job_ok(maker->trace->job) && record_reader_next(&reader, &record);
         count++) {
        if (!record.flaw)
            classic_objects_foresee(&maker->objects, &record);
        if (count % BATCH_EVENTS == 0)
            job_continue(maker->trace->job);
    }
    return reader.ticks;
}

/* The time at the write index. */
static uint64_t end_ticks(const struct event_maker *maker, uint64_t duration)
{
    const struct classic_header *header = &maker->layout->header;
    if (!header->wrapped)
        return duration;
    uint64_t end = header->last_ticks;
    /* Without a frequency the header keeps 32 bits of the time: take the fewest laps that fit. */
    if (!header->frequency) {
        uint64_t near_logs =
            maker->logs.newest_ticks - MIN(maker->logs.newest_ticks, TIMER_LAP / 2);
        uint64_t least = MAX(duration, near_logs);
        end = least + (uint32_t)(end - least);
    }
    return end;
}

static struct trc_event *add_event(struct event_maker *maker, trc_name kind)
{
    struct trc_event *event = trace_add_event(maker->trace, TRC_FROM_RECORDER, kind);
    event->context = maker->context;
    event_set_core(event, 0);
    return event;
}

static struct trc_event *add_log(struct event_maker *maker, const struct buffered_log *log,
                                 const uint8_t *arguments)
{
    const struct classic_layout *layout = maker->layout;
    struct classic_text format = classic_symbol(layout, log->format);
    if (!format.text && !layout->flaw)
        return trace_add_damage(maker->trace, TRC_FROM_RECORDER, maker->offset + log->at,
                                LOG_WITHOUT_TEXT);
    struct trc_event *event = add_event(maker, TRC_LOG);
    struct classic_text channel = classic_symbol(layout, log->channel);
    struct trc_names *names = &maker->trace->names;
    if (channel.text)
        event->object =
            tracerecorder_mark_role(names, names_add(names, channel.text, channel.length));
    if (format.text)
        log_set_message(maker->trace, event, layout, format, arguments, log->argument_size);
    return event;
}

static void add_buffered_logs_before(struct event_maker *maker, uint64_t ticks)
{
    struct buffered_log *log = &maker->next_log;
    while (maker->has_next_log && log->ticks < ticks && job_ok(maker->trace->job)) {
        event_set_ticks(add_log(maker, log, log->arguments), log->ticks);
        maker->has_next_log = log_reader_next(&maker->logs, log);
    }
}

static struct trc_arg parameter_of(const struct event_maker *maker,
                                   const struct classic_record *record)
{
    trc_name key = maker->keys[record->rule - classic_freertos_rules];
    /* As in a stream, a wait for ever is -1. */
    if (key == TRC_KEY_TIMEOUT || key == TRC_KEY_OLD_PRIORITY)
        return (struct trc_arg){
            key, TRC_ARG_SIGNED, {.integer = sign_extend(record->parameter, 32)}};
    return (struct trc_arg){
        key, key == maker->bits_key ? TRC_ARG_ADDRESS : TRC_ARG_UNSIGNED, {record->parameter}};
}

static void add_arguments(struct event_maker *maker, const struct classic_record *record,
                          int priority, struct trc_event *event)
{
    struct trace *trace = maker->trace;
    const struct classic_rule *rule = record->rule;
    if (rule->shape == SLOT_HEAP_SIZE) {
        event_add(trace, event, TRC_KEY_ADDRESS, TRC_ARG_ADDRESS, record->address);
        /* Before release 4.4, a failed allocation had no code of its own. */
        if (event->kind == TRC_MALLOC && !record->address)
            event->result = TRC_FAILED;
    }
    bool shows_priority =
        (rule->flags & (RULE_CREATES | RULE_SETS_PRIORITY)) || event->kind == TRC_TASK_SWITCH;
    if (shows_priority && priority != PRIORITY_UNKNOWN)
        event_add(trace, event, TRC_KEY_PRIORITY, TRC_ARG_SIGNED, (uint64_t)priority);
    /* From FreeRTOS 11.2 on, the size of a failed allocation is not traced. */
    bool lacks_size = event->kind == TRC_MALLOC && !record->address && !record->parameter;
    if (rule->parameter && !lacks_size)
        event_add_arg(trace, event, parameter_of(maker, record));
    if (rule->flags & RULE_TO_FRONT)
        event_add(trace, event, maker->front_key, TRC_ARG_BOOL, 1);
}

static struct trc_event *add_unknown(struct event_maker *maker, const uint8_t *slot)
{
    struct trc_event *event = add_event(maker, TRC_UNKNOWN);
    event_add(maker->trace, event, TRC_KEY_CODE, TRC_ARG_UNSIGNED, slot[0]);
    /* The slot's other three bytes, in the order in which they lie. */
    event_add(maker->trace, event, TRC_KEY_VALUE, TRC_ARG_ADDRESS, load_u32(slot, true) & 0xFFFFFF);
    return event;
}

/* Null for a record that is no event. */
static struct trc_event *add_record(struct event_maker *maker, const struct classic_record *record)
{
    const struct classic_rule *rule = record->rule;
    size_t at = (size_t)(record->slot - maker->layout->bytes);
    if (record->flaw && (rule->flags & RULE_RUNS))
        maker->context = TRC_NO_NAME;
    if (record->flaw)
        return trace_add_damage(maker->trace, TRC_FROM_RECORDER, maker->offset + at, "%s",
                                record->flaw);
    if (rule->shape == SLOT_UNKNOWN)
        return add_unknown(maker, record->slot);
    if (rule->shape == SLOT_LOG) {
        struct buffered_log log = {.format = record->parameter, .at = at};
        log.channel = classic_symbol_channel(maker->layout, log.format);
        log.argument_size = record->argument_size;
        return add_log(maker, &log, record->slot + CLASSIC_SLOT_SIZE);
    }

    struct object_state object = classic_objects_follow(&maker->objects, record);
    if (!rule->kind)
        return NULL;
    if (rule->flags & RULE_RUNS)
        maker->context = object.name;
    struct trc_event *event = add_event(maker, maker->kinds[rule - classic_freertos_rules]);
    event->object = object.name;
    event->result = rule->result;
    if (rule->flags & RULE_FROM_ISR)
        event->flags |= TRC_FROM_ISR;
    add_arguments(maker, record, object.priority, event);
    return event;
}

/* `clock` is null for events whose time cannot be known. */
static void add_span(struct event_maker *maker, struct slot_span span,
                     const struct span_clock *clock)
{
    struct record_reader reader = record_reader_over(maker->layout, span);
    struct classic_record record;
    while (job_ok(maker->trace->job) && record_reader_next(&reader, &record)) {
        /* Counting back keeps a damaged delta from moving any later event. */
        uint64_t ticks = clock ? clock->end - MIN(clock->end, clock->duration - reader.ticks) : 0;
        add_buffered_logs_before(maker, ticks);
        struct trc_event *event = add_record(maker, &record);
        if (event && clock)
            event_set_ticks(event, ticks);
    }
}

/* Another kernel lays its slots out in its own way, so not even their times can be read. */
static void add_slots_by_number(struct event_maker *maker, struct slot_span span)
{
    const struct classic_layout *layout = maker->layout;
    for (uint32_t i = 0; i < span.count && job_ok(maker->trace->job); i++) {
        size_t index = (span.first + i) % layout->header.ring_slots;
        const uint8_t *slot = layout->bytes + layout->ring_at + index * CLASSIC_SLOT_SIZE;
        if (load_u32(slot, false))
            add_unknown(maker, slot);
    }
}

static void name_kinds_and_keys(struct event_maker *maker)
{
    struct trc_names *names = &maker->trace->names;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        const struct classic_rule *rule = &classic_freertos_rules[i];
        if (rule->kind)
            maker->kinds[i] = names_add_string(names, rule->kind);
        if (rule->parameter)
            maker->keys[i] = names_add_string(names, rule->parameter);
    }
    maker->front_key = names_add_string(names, "front");
    maker->bits_key = names_add_string(names, "bits");
}

static void add_freertos_events(struct event_maker *maker, const struct ring_parts *parts)
{
    name_kinds_and_keys(maker);
    foresee(maker, parts->older);
    struct span_clock clock = {.duration = foresee(maker, parts->newer)};
    clock.end = end_ticks(maker, clock.duration);
    classic_objects_describe(&maker->objects);

    add_span(maker, parts->older, NULL);
    if (parts->older.count) {
        trace_add_loss(maker->trace, TRC_FROM_RECORDER, 0, "the dump lacks the end of the ring");
        maker->context = TRC_NO_NAME;
    }
    add_span(maker, parts->newer, &clock);
}

void classic_add_events(struct trace *trace, const struct classic_layout *layout, uint64_t offset)
{
    struct ring_parts parts = find_parts(layout);
    struct event_maker maker = {
        .trace = trace,
        .layout = layout,
        .offset = offset,
        .logs = log_reader_over(layout),
    };
    classic_objects_init(&maker.objects, trace, layout, parts.is_whole);
    maker.has_next_log = log_reader_next(&maker.logs, &maker.next_log);

    if (layout->header.kernel == CLASSIC_FREERTOS) {
        add_freertos_events(&maker, &parts);
    } else {
        add_slots_by_number(&maker, parts.older);
        add_slots_by_number(&maker, parts.newer);
    }
    add_buffered_logs_before(&maker, UINT64_MAX);
    classic_objects_free(&maker.objects);
}

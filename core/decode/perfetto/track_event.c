/* Turns a TrackEvent, typed or in a legacy phase, into events. */
#include "decode/perfetto/track_event.h"

#include <stdio.h>

#include "decode/perfetto/annotations.h"

enum { MAX_CATEGORIES_LENGTH = 256 };

/* What keys the track of an event in a legacy phase, or its flow. */
enum keyed_by { BY_NOTHING, BY_ID, BY_ID_AND_NAME };

static const struct phase_rule {
    trc_name kind;
    enum keyed_by track_key;
    const char *other_kind;
} phase_rules[128] = {
    ['B'] = {TRC_SLICE_BEGIN},
    ['E'] = {TRC_SLICE_END},
    ['X'] = {TRC_SLICE},
    ['i'] = {TRC_INSTANT},
    ['I'] = {TRC_INSTANT},
    ['R'] = {TRC_INSTANT},
    ['b'] = {TRC_SLICE_BEGIN, BY_ID},
    ['e'] = {TRC_SLICE_END, BY_ID},
    ['n'] = {TRC_INSTANT, BY_ID},
    ['S'] = {TRC_SLICE_BEGIN, BY_ID_AND_NAME},
    ['F'] = {TRC_SLICE_END, BY_ID_AND_NAME},
    ['T'] = {TRC_INSTANT, BY_ID_AND_NAME},
    ['p'] = {TRC_INSTANT, BY_ID_AND_NAME},
    ['s'] = {TRC_FLOW_BEGIN},
    ['t'] = {TRC_FLOW_STEP},
    ['f'] = {TRC_FLOW_END},
    ['C'] = {TRC_COUNTER},
    ['M'] = {.other_kind = "metadata"},
    ['N'] = {.other_kind = "object_create"},
    ['O'] = {.other_kind = "object_snapshot"},
    ['D'] = {.other_kind = "object_delete"},
    ['P'] = {.other_kind = "sample"},
};

static const struct phase_rule type_rules[] = {
    [0] = {TRC_NO_NAME},
    [TYPE_SLICE_BEGIN] = {TRC_SLICE_BEGIN},
    [TYPE_SLICE_END] = {TRC_SLICE_END},
    [TYPE_INSTANT] = {TRC_INSTANT},
    [TYPE_COUNTER] = {TRC_COUNTER},
    [TYPE_STATE] = {TRC_STATE_CHANGE},
};

/* A flow has no marked beginning here: that is whichever of its steps comes first in time. */
static const struct {
    unsigned field;
    enum wire_type type;
    trc_name kind;
} flow_fields[] = {
    {EVENT_FLOWS, WIRE_FIXED64, TRC_FLOW_STEP},
    {EVENT_OLD_FLOWS, WIRE_VARINT, TRC_FLOW_STEP},
    {EVENT_ENDING_FLOWS, WIRE_FIXED64, TRC_FLOW_END},
    {EVENT_OLD_ENDING_FLOWS, WIRE_VARINT, TRC_FLOW_END},
};

static const trc_name flow_kinds[] = {
    [FLOW_IN] = TRC_FLOW_END, [FLOW_OUT] = TRC_FLOW_BEGIN, [FLOW_IN_AND_OUT] = TRC_FLOW_STEP};

static void scan_legacy(struct track_event *event, struct wire message)
{
    struct legacy_event *legacy = &event->legacy;
    for (struct proto_field field; wire_next(&message, &field);) {
        legacy->present |= field.id < 32 ? UINT32_C(1) << field.id : 0;
        if (field.id == LEGACY_PHASE)
            legacy->phase = field.number;
        else if (field.id == LEGACY_BIND_ID)
            legacy->bind_id = field.number;
        else if (field.id == LEGACY_FLOW_DIRECTION)
            legacy->flow_direction = field.number;
        else if (field.id == LEGACY_UNSCOPED_ID || field.id == LEGACY_LOCAL_ID ||
                 field.id == LEGACY_GLOBAL_ID)
            legacy->id = field.number;
        else if (field.id == LEGACY_NAME_IID && !event->name_iid)
            event->name_iid = field.number;
        else if (field.id == LEGACY_DURATION_US)
            legacy->duration_us = field.number;
        else if (field.id == LEGACY_ID_SCOPE)
            legacy->id_scope = field;
        else if (field.id == LEGACY_PID)
            legacy->pid = (uint32_t)field.number;
        else if (field.id == LEGACY_TID)
            legacy->tid = (uint32_t)field.number;
    }
}

static void scan(struct track_event *event)
{
    struct wire message = event->message;
    for (struct proto_field field; wire_next(&message, &field);) {
        event->present |= field.id < 64 ? UINT64_C(1) << field.id : 0;
        switch (field.id) {
        case EVENT_TYPE:
            event->type = field.number;
            break;
        case EVENT_NAME_IID:
            event->name_iid = field.number;
            break;
        case EVENT_NAME:
            event->name = field;
            break;
        case EVENT_TRACK_UUID:
            event->track_uuid = field.number;
            break;
        case EVENT_DELTA_US:
        case EVENT_ABSOLUTE_US:
            event->time_us = field.number;
            break;
        case EVENT_COUNTER_VALUE:
        case EVENT_REAL_COUNTER_VALUE:
            event->value = field.number;
            break;
        case EVENT_LEGACY:
            scan_legacy(event, wire_within(message, field));
            break;
        default:
            break;
        }
    }
}

/* The event's own microseconds, which are MONOTONIC, come before its packet's time. */
static struct packet_time time_of(const struct track_event *event, struct packet_time of_packet)
{
    struct sequence *sequence = event->sequence;
    struct clocks *clocks = &event->state->clocks;
    uint64_t ns = event->time_us * 1000;
    if (has_field(event->present, EVENT_DELTA_US)) {
        if (!sequence->has_delta_base)
            return (struct packet_time){false};
        ns = sequence->delta_base_ns += ns;
    } else if (!ns) {
        return of_packet;
    }
    return (struct packet_time){
        true, clocks_convert(clocks, clocks_find(clocks, CLOCK_ID_MONOTONIC), ns)};
}

static struct track_place place_without_track(const struct track_event *event)
{
    struct importer *import = event->state->import;
    const struct legacy_event *legacy = &event->legacy;
    thread_id thread = event->sequence->thread;
    bool has_pid = has_field(legacy->present, LEGACY_PID);
    bool has_tid = has_field(legacy->present, LEGACY_TID);
    if (has_pid || (has_tid && thread)) {
        process_id process = threads_get(&import->threads, thread)->process;
        uint64_t pid = has_pid ? legacy->pid : threads_get(&import->threads, process)->number;
        thread = threads_in_process(&import->threads, pid, has_tid ? legacy->tid : UINT32_MAX);
    } else if (!thread || (has_field(event->present, EVENT_TRACK_UUID) && event->type)) {
        return (struct track_place){.async = true};
    }
    return import_thread_place(import, thread);
}

static struct track_place place_of(const struct track_event *event)
{
    const struct perfetto_state *state = event->state;
    uint64_t usual = event->sequence->default_track;
    uint64_t uuid = has_field(event->present, EVENT_TRACK_UUID) ? event->track_uuid : usual;
    if (!uuid)
        return place_without_track(event);
    struct track_place place = tracks_place(&state->tracks, state->import, uuid);
    if (!place.thread && uuid != usual) {
        /* A sequence's default track is that of the thread that writes it. */
        const struct perfetto_track *writer = tracks_find(&state->tracks, usual);
        place.thread = writer ? writer->thread : 0;
    }
    return place;
}

/* Several categories become one name, with commas. */
static trc_name category_of(const struct track_event *event)
{
    struct importer *import = event->state->import;
    struct trc_names *names = &import->trace->names;
    struct wire_numbers iids = wire_numbers(event->message, EVENT_CATEGORY_IIDS, WIRE_VARINT);
    struct wire rest = event->message;
    trc_name all = TRC_NO_NAME;
    for (size_t length = 0; length < MAX_CATEGORIES_LENGTH;
         length = names_get(names, all)->length) {
        uint64_t iid;
        struct proto_field text;
        trc_name next;
        if (wire_next_number(&iids, &iid))
            next = sequence_interned(event->sequence, INTERNED_CATEGORIES, iid);
        else if (wire_find(&rest, EVENT_CATEGORIES, &text))
            next = field_name(import, text);
        else
            break;
        if (all && next) {
            char joined[2 * MAX_CATEGORIES_LENGTH];
            snprintf(joined, sizeof joined, "%s,%s", names_label(names, all),
                     names_label(names, next));
            next = names_add_string(names, joined);
        }
        all = next ? next : all;
    }
    return all;
}

/* An id means something only within its category and scope, and a local one in its process. */
static uint64_t key_of_id(const struct track_event *event, trc_name name)
{
    const struct legacy_event *legacy = &event->legacy;
    uint64_t key = hash_pair(legacy->id, (uint64_t)category_of(event) << 32 | name);
    for (size_t i = 0; i < legacy->id_scope.length; i++)
        key = hash_pair(key, legacy->id_scope.bytes[i]);
    if (has_field(legacy->present, LEGACY_LOCAL_ID))
        key = hash_pair(key, ~(uint64_t)event->place.process);
    return import_keyed_track(key);
}

static void add_flow(const struct track_event *event, trc_name kind, trc_name name, uint64_t flow)
{
    struct importer *import = event->state->import;
    event_add(import->trace, import_add_on_track(import, kind, event->stamp, &event->place, name),
              TRC_KEY_FLOW, TRC_ARG_UNSIGNED, flow);
}

static void add_flows(const struct track_event *event, trc_name name)
{
    const struct legacy_event *legacy = &event->legacy;
    if (has_field(legacy->present, LEGACY_BIND_ID) && legacy->flow_direction &&
        legacy->flow_direction < COUNT_OF(flow_kinds))
        add_flow(event, flow_kinds[legacy->flow_direction], name, legacy->bind_id);
    for (size_t i = 0; event->present >> EVENT_OLD_FLOWS && i < COUNT_OF(flow_fields); i++) {
        if (!has_field(event->present, flow_fields[i].field))
            continue;
        struct wire_numbers flows =
            wire_numbers(event->message, flow_fields[i].field, flow_fields[i].type);
        size_t count = 0;
        for (uint64_t flow; wire_next_number(&flows, &flow) && list_has_room(event, &count);)
            add_flow(event, flow_fields[i].kind, name, flow);
    }
}

static void add_details(const struct track_event *event, struct trc_event *added)
{
    struct importer *import = event->state->import;
    import_add_name(import, added, import->keys.category, category_of(event));
    if (has_field(event->present, EVENT_ANNOTATIONS))
        add_annotations(import, event->sequence, added, event->message);
    if (has_field(event->present, EVENT_LOG_MESSAGE)) {
        struct proto_field fields[EVENT_LOG_MESSAGE + 1], log[LOG_MESSAGE_BODY_IID + 1];
        WIRE_GATHER(event->message, fields);
        WIRE_GATHER(wire_within(event->message, fields[EVENT_LOG_MESSAGE]), log);
        trc_name id = sequence_interned(event->sequence, INTERNED_LOG_BODIES,
                                        log[LOG_MESSAGE_BODY_IID].number);
        const struct name *body = names_get(&import->trace->names, id);
        if (id)
            event_set_message(import->trace, added, body->text, body->length, 0, 0);
    }
}

/* The phase M names the event's thread or process, in its first annotation. */
static void read_metadata(const struct track_event *event, trc_name name)
{
    struct importer *import = event->state->import;
    const char *what = names_label(&import->trace->names, name);
    thread_id named = strcmp(what, "thread_name") == 0    ? event->place.thread
                      : strcmp(what, "process_name") == 0 ? event->place.process
                                                          : 0;
    struct wire rest = event->message;
    struct trc_arg arg;
    struct proto_field value;
    if (next_plain_annotation(import, event->sequence, &rest, &arg, &value))
        threads_rename(&import->threads, named, value.bytes, value.length);
}

static void add_main_event(struct track_event *event, const struct phase_rule *rule, trc_name name)
{
    struct importer *import = event->state->import;
    struct trace *trace = import->trace;
    trc_name kind = rule->kind;
    if (UNLIKELY(!kind))
        kind = rule->other_kind ? names_add_string(&trace->names, rule->other_kind) : TRC_UNKNOWN;
    if (UNLIKELY(kind == TRC_SLICE && event->legacy.duration_us > INT64_MAX / 1000)) {
        trace_add_damage(trace, import->source, event->state->offset,
                         "a slice ends before it starts");
        return;
    }
    struct trc_event *added = import_add_on_track(import, kind, event->stamp, &event->place, name);
    if (kind == TRC_SLICE) {
        event_add(trace, added, TRC_KEY_DUR_NS, TRC_ARG_UNSIGNED, event->legacy.duration_us * 1000);
    } else if (kind == TRC_FLOW_BEGIN || kind == TRC_FLOW_STEP || kind == TRC_FLOW_END) {
        event_add(trace, added, TRC_KEY_FLOW, TRC_ARG_UNSIGNED, key_of_id(event, name));
    } else if (kind == TRC_STATE_CHANGE) {
        added->object = event->place.track_name;
        import_add_name(import, added, TRC_KEY_STATE, name);
    }
    if (import->details)
        add_details(event, added);
}

static const struct phase_rule *rule_of(const struct track_event *event)
{
    if (has_field(event->legacy.present, LEGACY_PHASE))
        return &phase_rules[event->legacy.phase < COUNT_OF(phase_rules) ? event->legacy.phase : 0];
    return &type_rules[event->type < COUNT_OF(type_rules) ? event->type : 0];
}

static void add_events(struct track_event *event)
{
    const struct phase_rule *rule = rule_of(event);
    trc_name name = event->name_iid
                        ? sequence_interned(event->sequence, INTERNED_EVENT_NAMES, event->name_iid)
                        : field_name(event->state->import, event->name);
    if (rule->track_key) {
        event->place.track = key_of_id(event, rule->track_key == BY_ID_AND_NAME ? name : 0);
        event->place.async = true;
        event->place.track_name = TRC_NO_NAME;
    }
    if (UNLIKELY(event->legacy.phase == 'M'))
        read_metadata(event, name);

    /* A flow belongs to the slice that is open at that point. */
    if (rule->kind == TRC_SLICE_END)
        add_flows(event, name);
    if (rule->kind != TRC_COUNTER)
        add_main_event(event, rule, name);
    else if (event->legacy.phase)
        add_legacy_counters(event, name);
    else
        add_own_counter(event);
    if (rule->kind != TRC_SLICE_END)
        add_flows(event, name);
    if (has_field(event->present, EVENT_EXTRA_VALUES) ||
        has_field(event->present, EVENT_EXTRA_REAL_VALUES))
        add_extra_counters(event);
}

void read_track_event(struct perfetto_state *state, struct sequence *sequence,
                      struct packet_time time, struct wire message)
{
    struct track_event event = {state, sequence, message};
    scan(&event);
    time = time_of(&event, time);
    if (UNLIKELY(*message.broken))
        return;
    if (UNLIKELY(!time.known || time.ns > INT64_MAX ||
                 (event.name_iid && sequence->health == SEQUENCE_BROKEN))) {
        sequence->skipped++;
        return;
    }
    sequence->has_time = true;
    sequence->latest = event.stamp = perfetto_stamp(state, time.ns);
    event.place = place_of(&event);
    add_events(&event);
}

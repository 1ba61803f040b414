/* Applies a packet's parts in the order that they depend on each other, not that of the wire. */
#include "decode/perfetto/packet.h"

#include <stdlib.h>

bool packet_scan(struct perfetto_packet *packet, struct wire whole)
{
    *packet = (struct perfetto_packet){whole};
    for (struct proto_field field; wire_next(&whole, &field);) {
        switch (field.id) {
        case PACKET_TIMESTAMP:
            packet->has_timestamp = true;
            packet->timestamp = field.number;
            break;
        case PACKET_CLOCK_ID:
            packet->clock_id = (uint32_t)field.number;
            break;
        case PACKET_SEQUENCE_ID:
            packet->sequence_id = (uint32_t)field.number;
            break;
        case PACKET_SEQUENCE_FLAGS:
            packet->flags |= (uint32_t)field.number;
            break;
        case PACKET_STATE_CLEARED:
            packet->flags |= field.number ? SEQUENCE_CLEARS_STATE : 0;
            break;
        case PACKET_PREVIOUS_DROPPED:
            packet->follows_drop = field.number;
            break;
        case PACKET_FIRST_ON_SEQUENCE:
            packet->is_first = field.number;
            break;
        case PACKET_TRACK_EVENT:
            packet->track_event = field;
            break;
        case PACKET_COMPRESSED:
        case PACKET_ZSTD_COMPRESSED:
            packet->compressed = field;
            break;
        default:
            packet->has_more |= field.type == WIRE_BYTES;
        }
    }
    return !*whole.broken;
}

static void read_clock_snapshot(struct perfetto_state *state, const struct sequence *sequence,
                                struct wire snapshot)
{
    struct clock_reading readings[CLOCKS_MAX_IN_SNAPSHOT];
    size_t count = 0;
    for (struct proto_field field; wire_next(&snapshot, &field);) {
        if (field.id == SNAPSHOT_TRACE_CLOCK && field.number)
            state->clocks.trace_clock = field.number;
        if (field.id != SNAPSHOT_CLOCKS || count == CLOCKS_MAX_IN_SNAPSHOT)
            continue;
        struct proto_field of[READING_FIELDS];
        WIRE_GATHER(wire_within(snapshot, field), of);
        readings[count++] = (struct clock_reading){
            clock_key_of((uint32_t)of[READING_CLOCK].number, sequence->id), of[READING_TIME].number,
            of[READING_UNIT].number, of[READING_IS_DELTA].number};
    }
    if (!*snapshot.broken)
        clocks_add_snapshot(&state->clocks, readings, count);
}

/* Returns whether the packet holds a clock snapshot. */
static bool read_state(struct perfetto_state *state, struct sequence *sequence, struct wire whole)
{
    bool has_snapshot = false;
    for (struct proto_field field; wire_next(&whole, &field);) {
        struct wire message = wire_within(whole, field);
        if (field.id == PACKET_DEFAULTS) {
            sequence_read_defaults(state->import->trace->job, sequence, message);
        } else if (field.id == PACKET_INTERNED_DATA) {
            sequence_read_interned(state->import, sequence, message);
        } else if (field.id == PACKET_CLOCK_SNAPSHOT) {
            read_clock_snapshot(state, sequence, message);
            has_snapshot = true;
        }
    }
    return has_snapshot;
}

static void read_android_log(struct perfetto_state *state, struct wire log)
{
    struct importer *import = state->import;
    struct clock *clock = clocks_find(&state->clocks, CLOCK_ID_REALTIME);
    for (struct proto_field entry; wire_find(&log, LOGCAT_EVENTS, &entry);) {
        struct proto_field of[LOGCAT_FIELDS];
        WIRE_GATHER(wire_within(log, entry), of);
        uint64_t ns = clocks_convert(&state->clocks, clock, of[LOGCAT_TIME].number);
        if (*log.broken || ns > INT64_MAX)
            continue;
        thread_id thread = threads_in_process(&import->threads, (uint32_t)of[LOGCAT_PID].number,
                                              (uint32_t)of[LOGCAT_TID].number);
        trc_name tag = field_name(import, of[LOGCAT_TAG]);
        import_add_log(import, perfetto_stamp(state, ns), thread, of[LOGCAT_TEXT].bytes,
                       of[LOGCAT_TEXT].length)
            ->object = tag;
    }
}

static void read_data(struct perfetto_state *state, struct sequence *sequence, struct wire whole)
{
    for (struct proto_field field; wire_next(&whole, &field);) {
        struct wire message = wire_within(whole, field);
        if (field.id == PACKET_TRACK_DESCRIPTOR)
            read_track_descriptor(state->import, &state->tracks, sequence, message);
        else if (field.id == PACKET_THREAD_DESCRIPTOR)
            read_thread_descriptor(state->import, sequence, message);
        else if (field.id == PACKET_PROCESS_DESCRIPTOR)
            read_process_descriptor(state->import, message);
        else if (field.id == PACKET_PROCESS_TREE)
            read_process_tree(state->import, message);
        else if (field.id == PACKET_FTRACE_EVENTS)
            read_ftrace_bundle(state, sequence, message);
        else if (field.id == PACKET_ANDROID_LOG)
            read_android_log(state, message);
    }
}

/* This moves an incremental clock on, whatever the packet holds. */
static struct packet_time time_of(struct perfetto_state *state, const struct sequence *sequence,
                                  const struct perfetto_packet *packet)
{
    uint32_t id = packet->clock_id ? packet->clock_id : sequence->default_clock;
    if (!packet->has_timestamp || !id)
        return (struct packet_time){packet->has_timestamp, packet->timestamp};
    struct clock *clock = clocks_find(&state->clocks, clock_key_of(id, sequence->id));
    if (clock ? clock->is_incremental && sequence->health == SEQUENCE_BROKEN : clock_is_scoped(id))
        return (struct packet_time){false};
    return (struct packet_time){true, clocks_convert(&state->clocks, clock, packet->timestamp)};
}

static void decode_on(struct perfetto_state *state, struct sequence *sequence,
                      const struct perfetto_packet *packet)
{
    struct importer *import = state->import;
    if (UNLIKELY(packet->follows_drop && !packet->is_first))
        sequence_note_drop(import, sequence);
    if (UNLIKELY(packet->flags & SEQUENCE_CLEARS_STATE))
        sequence_clear(import, sequence);
    sequence->has_packets = true;

    bool has_snapshot = packet->has_more && read_state(state, sequence, packet->whole);
    if (UNLIKELY(packet->flags & SEQUENCE_NEEDS_STATE && sequence->health != SEQUENCE_WHOLE)) {
        sequence->skipped += packet->track_event.id != 0;
        return;
    }
    /* A snapshot sets its clocks: its packet's own time is no step of theirs. */
    struct packet_time time = {false};
    if (!has_snapshot || packet->track_event.id)
        time = time_of(state, sequence, packet);
    if (packet->has_more)
        read_data(state, sequence, packet->whole);
    if (packet->track_event.id)
        read_track_event(state, sequence, time, wire_within(packet->whole, packet->track_event));
}

void packet_decode(struct perfetto_state *state, const struct perfetto_packet *packet)
{
    struct job *job = state->import->trace->job;
    struct sequence *sequence = sequences_get(job, &state->sequences, packet->sequence_id);
    if (!sequence)
        return;
    decode_on(state, sequence, packet);
    sequences_weigh(job, &state->sequences, sequence);
}

static const char *const packet_types[] = {
    [PACKET_FTRACE_EVENTS] = "ftrace_events",
    [PACKET_PROCESS_TREE] = "process_tree",
    [PACKET_CLOCK_SNAPSHOT] = "clock_snapshot",
    [PACKET_TRACK_EVENT] = "track_event",
    [PACKET_TRACE_CONFIG] = "trace_config",
    [PACKET_SYNCHRONIZATION_MARKER] = "synchronization_marker",
    [PACKET_ANDROID_LOG] = "android_log",
    [PACKET_PROCESS_DESCRIPTOR] = "process_descriptor",
    [PACKET_THREAD_DESCRIPTOR] = "thread_descriptor",
    [PACKET_COMPRESSED] = "compressed_packets",
    [PACKET_TRACK_DESCRIPTOR] = "track_descriptor",
    [PACKET_TRACE_UUID] = "trace_uuid",
    [PACKET_ZSTD_COMPRESSED] = "zstd_compressed_packets",
};

const char *packet_type_name(uint32_t field)
{
    return field < COUNT_OF(packet_types) ? packet_types[field] : NULL;
}

void packet_list(struct perfetto_state *state, const struct perfetto_packet *packet, uint64_t size)
{
    struct trace *trace = state->import->trace;
    struct wire whole = packet->whole;
    uint32_t data = 0;
    for (struct proto_field field; wire_next(&whole, &field);) {
        if (field.type == WIRE_BYTES && !packet_type_name(data))
            data = field.id;
    }
    const char *type = packet_type_name(data);
    struct trc_event *event =
        import_add_packet(state->import, type ? type : "other", state->offset, size);
    if (data && !type)
        event_add(trace, event, names_add_string(&trace->names, "field"), TRC_ARG_UNSIGNED, data);
    event_add(trace, event, names_add_string(&trace->names, "sequence"), TRC_ARG_UNSIGNED,
              packet->sequence_id);
    if (packet->has_timestamp)
        event_add(trace, event, names_add_string(&trace->names, "timestamp"), TRC_ARG_UNSIGNED,
                  packet->timestamp);
}

void perfetto_state_finish(struct perfetto_state *state)
{
    struct trace *trace = state->import->trace;
    for (size_t i = 0; i < state->sequences.table.count; i++)
        sequence_report_skipped(state->import, &state->sequences.table.items[i]);
    trace_set_fact(trace, "packets", TRC_ARG_UNSIGNED, state->packets);
    trace_set_fact(trace, "sequences", TRC_ARG_UNSIGNED, state->sequences.table.count);
    if (state->unknown_ftrace_events)
        trace_set_fact(trace, "unknown_ftrace_events", TRC_ARG_UNSIGNED,
                       state->unknown_ftrace_events);
}

void perfetto_state_free(struct perfetto_state *state)
{
    clocks_free(&state->clocks);
    sequences_free(&state->sequences);
    tracks_free(&state->tracks);
    id_map_free(&state->running_by_core);
    free(state->bundle_names.items);
}

/* A timeline as Perfetto's track events: one sequence, whose interned ids are our names' own. */
#include <stdlib.h>

#include "base/wire/perfetto_fields.h"
#include "output/export/proto_builder.h"
#include "output/export/track_writer.h"

enum { OUR_SEQUENCE = 1 };

struct perfetto_writer {
    struct track_writer writer;
    struct writer *out;
    const struct trc_names *names;
    struct proto_builder packet, newly_interned;
    ARRAY_OF(uint32_t) interned; /* by name: a bit for each table that has it */
};

static const enum track_event_type event_types[] = {
    [STROKE_BEGIN] = TYPE_SLICE_BEGIN,
    [STROKE_END] = TYPE_SLICE_END,
    [STROKE_INSTANT] = TYPE_INSTANT,
    [STROKE_WHOLE] = TYPE_SLICE_BEGIN,
};

static const enum debug_annotation_field number_fields[] = {
    [TRC_ARG_UNSIGNED] = ANNOTATION_UNSIGNED,
    [TRC_ARG_SIGNED] = ANNOTATION_SIGNED,
    [TRC_ARG_ADDRESS] = ANNOTATION_POINTER,
    [TRC_ARG_BOOL] = ANNOTATION_BOOL,
};

static struct perfetto_writer *perfetto_of(struct track_writer *writer)
{
    return CONTAINER_OF(writer, struct perfetto_writer, writer);
}

static uint64_t group_uuid(uint32_t pid)
{
    return (uint64_t)pid * 2;
}

static uint64_t lane_uuid(const struct export_lane *lane)
{
    return (uint64_t)lane->id * 2 - 1;
}

static void put_name(struct perfetto_writer *perfetto, struct proto_builder *into, uint32_t id,
                     trc_name name)
{
    const struct name *text = names_get(perfetto->names, name);
    proto_text(into, id, text->text, text->length);
}

static void put_interned(struct perfetto_writer *perfetto, uint32_t id, enum interned_table table,
                         trc_name name)
{
    if (!name || !ARRAY_RESERVE(perfetto->packet.job, &perfetto->interned, (size_t)name + 1))
        return;
    proto_number(&perfetto->packet, id, name);
    if (perfetto->interned.items[name] >> table & 1)
        return;
    perfetto->interned.items[name] |= UINT32_C(1) << table;
    size_t entry = proto_open(&perfetto->newly_interned, table);
    proto_number(&perfetto->newly_interned, INTERNED_IID, name);
    put_name(perfetto, &perfetto->newly_interned, INTERNED_TEXT, name);
    proto_close(&perfetto->newly_interned, entry);
}

static void end_packet(struct perfetto_writer *perfetto, size_t start, enum sequence_flag flags)
{
    struct proto_builder *packet = &perfetto->packet;
    struct bytes *interned = &perfetto->newly_interned.bytes;
    if (interned->count)
        proto_bytes(packet, PACKET_INTERNED_DATA, interned->items, interned->count);
    proto_number(packet, PACKET_SEQUENCE_ID, OUR_SEQUENCE);
    if (flags)
        proto_number(packet, PACKET_SEQUENCE_FLAGS, flags);
    proto_close(packet, start);
    write_bytes(perfetto->out, packet->bytes.items, packet->bytes.count);
    packet->bytes.count = interned->count = 0;
}

static void write_group(struct track_writer *writer, uint32_t pid, trc_name name)
{
    struct perfetto_writer *perfetto = perfetto_of(writer);
    struct proto_builder *packet = &perfetto->packet;
    size_t start = proto_open(packet, TRACE_PACKET);
    size_t track = proto_open(packet, PACKET_TRACK_DESCRIPTOR);
    proto_number(packet, TRACK_UUID, group_uuid(pid));
    size_t process = proto_open(packet, TRACK_PROCESS);
    proto_number(packet, PROCESS_PID, pid);
    put_name(perfetto, packet, PROCESS_NAME, name);
    proto_close(packet, process);
    proto_close(packet, track);
    end_packet(perfetto, start, 0);
}

static void write_lane(struct track_writer *writer, const struct export_lane *lane)
{
    struct perfetto_writer *perfetto = perfetto_of(writer);
    struct proto_builder *packet = &perfetto->packet;
    size_t start = proto_open(packet, TRACE_PACKET);
    size_t track = proto_open(packet, PACKET_TRACK_DESCRIPTOR);
    proto_number(packet, TRACK_UUID, lane_uuid(lane));
    proto_number(packet, TRACK_PARENT, group_uuid(lane->pid));
    if (lane->type == LANE_THREAD) {
        size_t thread = proto_open(packet, TRACK_THREAD);
        proto_number(packet, THREAD_PID, lane->pid);
        proto_number(packet, THREAD_TID, lane->tid);
        put_name(perfetto, packet, THREAD_NAME, lane->name);
        proto_close(packet, thread);
    }
    put_name(perfetto, packet, TRACK_NAME, lane->name);
    if (lane->type == LANE_COUNTER)
        proto_bytes(packet, TRACK_COUNTER, "", 0);
    proto_close(packet, track);
    end_packet(perfetto, start, 0);
}

/* Where a packet and the track event within it start. */
struct open_event {
    size_t packet, event;
};

static struct open_event begin_event(struct proto_builder *packet, const struct export_lane *lane,
                                     uint64_t ns, enum track_event_type type)
{
    struct open_event open = {proto_open(packet, TRACE_PACKET)};
    proto_number(packet, PACKET_TIMESTAMP, ns);
    open.event = proto_open(packet, PACKET_TRACK_EVENT);
    proto_number(packet, EVENT_TYPE, type);
    proto_number(packet, EVENT_TRACK_UUID, lane_uuid(lane));
    return open;
}

static void end_event(struct perfetto_writer *perfetto, struct open_event open,
                      enum sequence_flag flags)
{
    proto_close(&perfetto->packet, open.event);
    end_packet(perfetto, open.packet, flags);
}

static void put_annotation(struct perfetto_writer *perfetto, const struct trc_arg *arg)
{
    struct proto_builder *packet = &perfetto->packet;
    size_t start = proto_open(packet, EVENT_ANNOTATIONS);
    put_interned(perfetto, ANNOTATION_NAME_IID, INTERNED_ANNOTATION_NAMES, arg->key);
    if (arg->type == TRC_ARG_TEXT)
        proto_text(packet, ANNOTATION_STRING, arg->value.text, strlen(arg->value.text));
    else if (arg->type == TRC_ARG_NULL || (arg->type == TRC_ARG_NAME && !arg->value.number))
        proto_text(packet, ANNOTATION_STRING, "", 0);
    else if (arg->type == TRC_ARG_NAME)
        put_interned(perfetto, ANNOTATION_STRING_IID, INTERNED_ANNOTATION_STRINGS,
                     (trc_name)arg->value.number);
    else if (arg->type == TRC_ARG_REAL)
        proto_fixed64(packet, ANNOTATION_REAL, arg->value.number);
    else
        proto_number(packet, number_fields[arg->type], arg->value.number);
    proto_close(packet, start);
}

static void write_stroke(struct track_writer *writer, const struct export_lane *lane,
                         const struct stroke *stroke)
{
    struct perfetto_writer *perfetto = perfetto_of(writer);
    struct proto_builder *packet = &perfetto->packet;
    struct open_event open = begin_event(packet, lane, stroke->ns, event_types[stroke->type]);
    if (stroke->text)
        proto_text(packet, EVENT_NAME, stroke->text, stroke->text_length);
    else
        put_interned(perfetto, EVENT_NAME_IID, INTERNED_EVENT_NAMES, stroke->name);
    put_interned(perfetto, EVENT_CATEGORY_IIDS, INTERNED_CATEGORIES, stroke->category);
    for (size_t i = 0; i < stroke->arg_count; i++)
        put_annotation(perfetto, &stroke->args[i]);
    for (const struct flow *flow = stroke->flows; flow != stroke->flows + stroke->flow_count;
         flow++)
        proto_fixed64(packet, flow->kind == TRC_FLOW_END ? EVENT_ENDING_FLOWS : EVENT_FLOWS,
                      flow->id);
    end_event(perfetto, open, stroke->name || stroke->arg_count ? SEQUENCE_NEEDS_STATE : 0);
    if (stroke->type == STROKE_WHOLE)
        end_event(perfetto,
                  begin_event(packet, lane, stroke->ns + stroke->duration, TYPE_SLICE_END), 0);
}

static void write_value(struct track_writer *writer, const struct export_lane *lane, uint64_t ns,
                        struct trc_arg value)
{
    struct perfetto_writer *perfetto = perfetto_of(writer);
    struct open_event open = begin_event(&perfetto->packet, lane, ns, TYPE_COUNTER);
    if (value.type == TRC_ARG_UNSIGNED && value.value.number > INT64_MAX)
        value = (struct trc_arg){.type = TRC_ARG_REAL, .value.real = (double)value.value.number};
    if (value.type == TRC_ARG_REAL)
        proto_fixed64(&perfetto->packet, EVENT_REAL_COUNTER_VALUE, value.value.number);
    else
        proto_number(&perfetto->packet, EVENT_COUNTER_VALUE, value.value.number);
    end_event(perfetto, open, 0);
}

static void destroy(struct track_writer *writer)
{
    struct perfetto_writer *perfetto = perfetto_of(writer);
    free(perfetto->packet.bytes.items);
    free(perfetto->newly_interned.bytes.items);
    free(perfetto->interned.items);
    free(perfetto);
}

struct track_writer *perfetto_writer_open(struct writer *out, const struct trc_names *names)
{
    struct perfetto_writer *perfetto = job_alloc(out->job, 1, sizeof *perfetto);
    if (!perfetto)
        return NULL;
    *perfetto = (struct perfetto_writer){
        {write_group, write_lane, write_stroke, write_value, destroy}, out, names};
    perfetto->packet.job = perfetto->newly_interned.job = out->job;
    end_packet(perfetto, proto_open(&perfetto->packet, TRACE_PACKET), SEQUENCE_CLEARS_STATE);
    return &perfetto->writer;
}

/* Decodes one TracePacket, with all that the packets before it have said. */
#ifndef TRC_DECODE_PERFETTO_PACKET_H
#define TRC_DECODE_PERFETTO_PACKET_H

#include "base/clock.h"
#include "decode/perfetto/clocks.h"
#include "decode/perfetto/descriptors.h"

/* A byte or two can stand for an event, so these bound what a small compressed packet asks for. */
enum { PERFETTO_MAX_BUNDLE_ROWS = 1 << 20, PERFETTO_MAX_LIST_OF_EVENT = 1 << 12 };

struct perfetto_state {
    struct importer *import;
    struct clocks clocks;
    struct sequences sequences;
    struct tracks tracks;
    struct id_map running_by_core;
    ARRAY_OF(struct proto_field) bundle_names;
    uint64_t offset; /* of the packet, for reports of damage */
    uint64_t packets, unknown_ftrace_events;
};

/* The fields that every kind of packet may have. */
struct perfetto_packet {
    struct wire whole;
    uint64_t timestamp;
    uint32_t clock_id, sequence_id, flags;
    bool has_timestamp, follows_drop, is_first;
    bool has_more; /* it holds something else that we read, besides these */
    struct proto_field track_event, compressed;
};

/* Looks through the packet, and changes nothing. False if it is not a message. */
bool packet_scan(struct perfetto_packet *packet, struct wire whole);

/* All but what is compressed. */
void packet_decode(struct perfetto_state *state, const struct perfetto_packet *packet);

/* What a packet with this field holds, or null if we know of no such thing. */
const char *packet_type_name(uint32_t field);

/* For NEED_PACKETS. */
void packet_list(struct perfetto_state *state, const struct perfetto_packet *packet, uint64_t size);

/* Reports what is still to be told, when the input ends. */
void perfetto_state_finish(struct perfetto_state *state);
void perfetto_state_free(struct perfetto_state *state);

/* Within FXT, the trace's ticks are not nanoseconds. */
static inline struct stamp perfetto_stamp(const struct perfetto_state *state, uint64_t ns)
{
    uint64_t frequency = state->import->trace->info.frequency;
    return (struct stamp){LIKELY(frequency == NS_PER_SECOND) ? ns : ns_to_ticks(ns, frequency), ns};
}

/* A packet's time on the trace's clock, if it has one that can be known. */
struct packet_time {
    bool known;
    uint64_t ns;
};

void read_track_event(struct perfetto_state *state, struct sequence *sequence,
                      struct packet_time time, struct wire message);
void read_ftrace_bundle(struct perfetto_state *state, const struct sequence *sequence,
                        struct wire message);
/* The text of an ftrace `print`, in which Android's programs write their slices and counters. */
void read_atrace(struct importer *import, struct stamp stamp, unsigned core, thread_id thread,
                 struct proto_field text);

#endif

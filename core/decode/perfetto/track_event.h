/* A TrackEvent being read, and the readers of its counters and flows. */
#ifndef TRC_DECODE_PERFETTO_TRACK_EVENT_H
#define TRC_DECODE_PERFETTO_TRACK_EVENT_H

#include "decode/perfetto/packet.h"

/* What is left of the JSON format that Chrome once wrote. */
struct legacy_event {
    uint32_t present; /* a bit for each field's id */
    uint64_t phase, duration_us, id, bind_id, flow_direction, pid, tid;
    struct proto_field id_scope;
};

struct track_event {
    struct perfetto_state *state;
    struct sequence *sequence;
    struct wire message;
    uint64_t present; /* a bit for each field's id */
    uint64_t type, name_iid, track_uuid, time_us, value;
    struct proto_field name;
    struct legacy_event legacy;

    struct stamp stamp;
    struct track_place place;
};

static inline bool has_field(uint64_t present, unsigned id)
{
    return present >> id & 1;
}

/* The value of a TYPE_COUNTER event. */
void add_own_counter(const struct track_event *event);
/* The values that an event of any type may carry for other tracks. */
void add_extra_counters(const struct track_event *event);
/* The numeric annotations of an event in the legacy phase C. */
void add_legacy_counters(const struct track_event *event, trc_name name);

/* For each value of a repeated field that gives an event; `*count` starts at 0. */
static inline bool list_has_room(const struct track_event *event, size_t *count)
{
    return ++*count <= PERFETTO_MAX_LIST_OF_EVENT ||
           job_fail(event->state->import->trace->job, TRC_BAD_INPUT,
                    "a track event has more than %d flows or counter values",
                    PERFETTO_MAX_LIST_OF_EVENT);
}

#endif

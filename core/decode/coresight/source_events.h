/* The events of one source, whether they are known from its packets or from its flow. */
#ifndef TRC_DECODE_CORESIGHT_SOURCE_EVENTS_H
#define TRC_DECODE_CORESIGHT_SOURCE_EVENTS_H

#include "decode/coresight/packet.h"
#include "decode/flow_words.h"

#define OVERFLOW_REASON "the trace source could not keep up, and overflowed"

/* Whose code runs. */
struct core_state {
    unsigned fields; /* which of the rest are known, as in a packet */
    uint32_t context_id, vmid;
    bool non_secure;
    unsigned level;
};

struct source_events {
    struct trace *trace;
    const struct source_config *config;
    trc_name words[WORD_COUNT];

    bool lacks_clock; /* the trace's ticks are those of another clock */
    bool has_ticks;
    uint64_t ticks, ticks_shift;
    struct core_state state;
    trc_name context;
};

void source_events_init(struct source_events *events, struct trace *trace,
                        const struct source_config *config);

/* Adds an event with the source's id, core, context and latest time. */
struct trc_event *source_add_event(struct source_events *events, trc_name kind);
/* Gives those to an event that has just been added. */
void source_mark_event(struct source_events *events, struct trc_event *event);

/* Adds the function, file and line at an address to the newest event, if they are known. */
void source_add_place(struct source_events *events, struct trc_event *event, uint64_t address);

void source_set_time(struct source_events *events, uint64_t timestamp);
void source_set_state(struct source_events *events, const struct core_state *state);

void source_add_start(struct source_events *events, enum sync_reason reason);
void source_add_loss(struct source_events *events, const char *reason);
/* Null if the code stands for no exception. */
struct trc_event *source_add_exception(struct source_events *events, unsigned code);

/* Adds what a packet tells without the program. */
void source_tell_packet(struct source_events *events, const struct coresight_packet *packet);

/* Adds the packet itself, for NEED_PACKETS. */
void source_list_packet(struct source_events *events, const struct coresight_packet *packet);

#endif

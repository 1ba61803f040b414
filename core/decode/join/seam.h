/*
 * Finding where one dump's events leave off in the next.
 *
 * A recorder may have several buffers, which reach back unequally far: one for each core, and
 * perhaps one for user events. Each is a lane, with a seam of its own.
 */
#ifndef TRC_DECODE_JOIN_SEAM_H
#define TRC_DECODE_JOIN_SEAM_H

#include "decode/trace.h"

enum {
    SEAM_MAX_CORES = 16,
    SEAM_LANES = SEAM_MAX_CORES + 1,
    LOG_LANE = SEAM_MAX_CORES,
    SEAM_DEPTH = 32
};

struct held_event {
    struct trc_event *event;
};

/* The events of one dump. */
struct dump_events {
    ARRAY_OF(struct held_event) events;
    const struct trc_names *names;
    bool wrapped;
    bool is_unchanged; /* its bytes are those of the dump before */
    bool has_log_lane;
};

/* What every dump that holds an event agrees on. Its names depend on when the dump was taken. */
struct event_mark {
    uint64_t ticks;
    trc_name kind, identity;
    unsigned result;
    uint64_t recorded; /* a hash of its values */
    uint64_t history;  /* and of those of its lane up to here */
};

/* The last events of a lane. `count` is of all its events, and says where the next one goes. */
struct lane_tail {
    struct event_mark marks[SEAM_DEPTH];
    size_t count;
};

enum seam_kind {
    SEAM_OVERLAP,
    SEAM_GAP,     /* the dump begins after the tail */
    SEAM_CONFLICT /* it reaches back to the tail's time, and does not hold the tail */
};

struct seam {
    enum seam_kind kind;
    size_t first_new; /* an index into the dump's events */
    /* To add to the dump's ticks, modulo 2^64, so that they go on from the tail's. */
    uint64_t shift;
    uint64_t first_ticks; /* of the lane in the dump */
};

unsigned seam_lane_of(const struct dump_events *dump, const struct trc_event *event);

/* Finds a tail that is not empty in the dump. `low_shift` is the shift to expect, modulo 2^32. */
struct seam seam_find(const struct dump_events *dump, unsigned lane, const struct lane_tail *tail,
                      uint32_t low_shift);

void seam_take_tails(const struct dump_events *dump, struct lane_tail tails[SEAM_LANES]);

uint64_t lane_tail_last_ticks(const struct lane_tail *tail);

#endif

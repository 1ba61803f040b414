/* Puts a trace's events in order of time, and keeps the order of those with equal times. */
#ifndef TRC_DECODE_ORDER_SORTER_H
#define TRC_DECODE_ORDER_SORTER_H

#include "decode/trace.h"

struct sorter_limits {
    size_t memory; /* bytes of events to hold before they go to disk as a sorted run */
    size_t fan_in; /* runs to merge at once: 2 or more */
};

#define SORTER_USUAL_LIMITS ((struct sorter_limits){15 * MIB, 128})

/*
 * Becomes the trace's stage until it is closed. Either all timed events have `ns`, or none has. One
 * with no time stays after the event that came before it, but for instruction trace: that is from
 * before its core's first timestamp, and goes first. Null when the job fails.
 */
struct sorter *sorter_open(struct trace *trace, struct sorter_limits limits);
/* Accepts null. */
void sorter_close(struct sorter *sorter);

/* Gives a name to an object in the events held so far that know it only by its identity. */
void sorter_name_late(struct sorter *sorter, trc_name identity, trc_name name);

/* Passes every event so far on to the sink. */
void sorter_release(struct sorter *sorter);

#endif

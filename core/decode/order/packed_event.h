/* An event and all that it points to as one run of bytes, which may be moved or written to disk. */
#ifndef TRC_DECODE_ORDER_PACKED_EVENT_H
#define TRC_DECODE_ORDER_PACKED_EVENT_H

#include "base/event.h"

/* Ticks decide between events within one nanosecond. */
struct moment {
    uint64_t ns, ticks;
};

static inline bool moment_is_before(struct moment a, struct moment b)
{
    return a.ns < b.ns || (a.ns == b.ns && a.ticks < b.ticks);
}

/* The rest of what event_copy() made follows it. One with no time has that of its place. */
struct packed_event {
    uint64_t size; /* of the whole run: a multiple of 8 */
    struct trc_event event;
};

static inline struct moment packed_event_moment(const struct packed_event *packed)
{
    return (struct moment){packed->event.ns, packed->event.ticks};
}

#endif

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

/* Its arguments follow it, then its message, then the texts of both. */
struct packed_event {
    uint64_t size; /* of the whole run: a multiple of 8 */
    struct trc_event event;
};

size_t packed_event_size(const struct trc_event *event);

/* `size` is what packed_event_size() gave. An event with no time takes its place from `moment`. */
void packed_event_write(struct packed_event *packed, size_t size, const struct trc_event *event,
                        struct moment moment);

static inline struct moment packed_event_moment(const struct packed_event *packed)
{
    return (struct moment){packed->event.ns, packed->event.ticks};
}

static inline struct trc_arg *packed_event_args(struct packed_event *packed)
{
    return (struct trc_arg *)(void *)(packed + 1);
}

/* The event, pointing into the run where that now lies. */
struct trc_event packed_event_read(struct packed_event *packed);

#endif

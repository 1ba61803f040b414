/* The global timestamp, which comes in two halves, each with only the bits that have changed. */
#ifndef TRC_DECODE_ITM_GLOBAL_TIME_H
#define TRC_DECODE_ITM_GLOBAL_TIME_H

#include "decode/itm/packet.h"

/* A zeroed one has no time yet. */
struct global_time {
    uint64_t ticks;
    bool has_low;     /* all 26 low bits have been sent */
    bool awaits_high; /* the low bits have wrapped, so the high ones are stale */
    bool clock_changed;
};

/* Takes an ITM_GLOBAL_TIME_LOW or _HIGH packet. Returns whether `ticks` is now a time. */
bool global_time_update(struct global_time *time, enum itm_type type, itm_packet packet);

#endif

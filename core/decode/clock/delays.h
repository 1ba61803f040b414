/* Holding timestamps against the delays that tasks ask for, in a trace with no tick events. */
#ifndef TRC_DECODE_CLOCK_DELAYS_H
#define TRC_DECODE_CLOCK_DELAYS_H

#include "decode/trace.h"

enum { DELAY_SLOTS = 64 };

struct timed_delay {
    trc_name task;
    uint64_t since;
    uint64_t os_ticks;  /* 0 when no delay of known length is under way */
    uint64_t wake_tick; /* of a periodic task's latest delay, or 0 */
    bool has_woken;     /* from that delay, at `since` */
};

/* A zeroed one has seen nothing. */
struct delay_check {
    struct timed_delay slots[DELAY_SLOTS]; /* by name; a task may displace another */
    uint64_t laps;                         /* in ticks, found so far */
    uint64_t on_time, early, late;
    bool has_long_delay; /* one that a lap could hide in */
    trc_name wake_tick_key;
};

/* Returns the laps, in ticks, that the timestamps left out just before this event. */
uint64_t delay_check_follow(struct delay_check *check, struct trace *trace,
                            const struct trc_event *event, uint64_t period);

void delay_check_forget(struct delay_check *check);

#endif

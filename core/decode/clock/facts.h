/* What a decoder states of its recorder's clock, and what holding it against the kernel shows. */
#ifndef TRC_DECODE_CLOCK_FACTS_H
#define TRC_DECODE_CLOCK_FACTS_H

#include "base/common.h"

enum clock_fault {
    CLOCK_SOUND,
    CLOCK_MAY_LAP, /* its lap is short, and nothing in the trace counts the laps */
    CLOCK_LAPPED,
    CLOCK_STARTED_LATE, /* as when only the debugger starts the cycle counter */
    CLOCK_WRONG_RATE,
    CLOCK_MISSES_DELAYS, /* with no tick events, only the lengths of delays show it */
    CLOCK_STOPS_IN_SLEEP,
    CLOCK_STOPPED,
    CLOCK_NEVER_RAN,
    CLOCK_FAULT_COUNT
};

/* The setting to change for each fault, as a sentence. Where it is null, a general one is given. */
struct clock_advice {
    const char *for_fault[CLOCK_FAULT_COUNT];
};

/* A zeroed field is unknown. */
struct clock_facts {
    uint32_t os_tick_rate;
    uint64_t lap;         /* a silence of this many ticks looks like none */
    bool counts_os_ticks; /* stamps are made of the kernel's tick count, so the rates agree */
    const struct clock_advice *advice;
};

struct clock_info {
    struct clock_facts facts;
    enum clock_fault fault; /* of several, the last in the enumeration */
    bool is_corrected;
    uint64_t stated_frequency, measured_frequency; /* with CLOCK_WRONG_RATE */
    uint64_t missing_ticks;                        /* that the counter did not count */
    bool has_last_os_tick; /* and no sleep is recorded, in which ticks would pass unseen */
    uint64_t last_os_tick; /* the kernel's count at the last tick event */
    uint64_t resolution;   /* in ticks, when it is more than one */
};

/* Returns whether that is now the clock's fault. */
static inline bool clock_note_fault(struct clock_info *clock, enum clock_fault fault,
                                    bool is_corrected)
{
    if (fault < clock->fault)
        return false;
    clock->is_corrected = is_corrected && (clock->fault <= CLOCK_MAY_LAP || clock->is_corrected);
    clock->fault = fault;
    return true;
}

#endif

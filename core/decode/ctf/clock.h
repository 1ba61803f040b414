/* Zephyr's stamps, which are nanoseconds in 32 or 64 bits, as a clock that only rises. */
#ifndef TRC_DECODE_CTF_CLOCK_H
#define TRC_DECODE_CTF_CLOCK_H

#include "base/common.h"

/*
 * A stamp is read before the lock is taken, so a record that was interrupted there is written late.
 * A step back of up to CTF_SURELY_LATE is that. One of up to CTF_MAYBE_LATE is if the next record
 * takes up the time before it again, to within CTF_NEAR. Any other is a lap of the clock.
 */
enum { CTF_SURELY_LATE = 1000000, CTF_NEAR = 10000000, CTF_MAYBE_LATE = 1000000000 };

/* A zeroed clock stands at 0. */
struct ctf_clock {
    uint64_t ticks;
    uint64_t stamp; /* the one that `ticks` stands for */
    bool has_begun;
};

static inline uint64_t ctf_stamp_mask(size_t size)
{
    return UINT64_MAX >> (64 - 8 * size);
}

/* `next` is the stamp of the next record, or this one's again if there is none. */
static ALWAYS_INLINE uint64_t ctf_clock_advance(struct ctf_clock *clock, uint64_t stamp,
                                                uint64_t next, uint64_t mask)
{
    uint64_t step = (stamp - clock->stamp) & mask;
    if (UNLIKELY(step > mask / 2) && clock->has_begun) {
        uint64_t back = -step & mask;
        if (back <= CTF_SURELY_LATE ||
            (back <= CTF_MAYBE_LATE && ((next - clock->stamp) & mask) <= CTF_NEAR))
            return clock->ticks;
        /* 64 bits never lap: the count of cycles behind them has begun again from 0. */
        if (mask == UINT64_MAX)
            step = stamp;
    }
    clock->has_begun = true;
    clock->stamp = stamp;
    clock->ticks = MAX(clock->ticks + step, clock->ticks);
    return clock->ticks;
}

#endif

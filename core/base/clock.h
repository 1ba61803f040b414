/* Ticks, nanoseconds, and both as people read them. */
#ifndef TRC_BASE_CLOCK_H
#define TRC_BASE_CLOCK_H

#include "base/common.h"

#define NS_PER_SECOND UINT64_C(1000000000)
#define US_PER_SECOND UINT64_C(1000000)

/* value * multiplier / divisor, exactly and rounded down; UINT64_MAX if that does not fit. */
uint64_t scale_exactly(uint64_t value, uint64_t multiplier, uint64_t divisor);

/* `frequency` is not 0. */
static inline uint64_t ticks_to_ns(uint64_t ticks, uint64_t frequency)
{
    return scale_exactly(ticks, NS_PER_SECOND, frequency);
}

static inline uint64_t ns_to_ticks(uint64_t ns, uint64_t frequency)
{
    return scale_exactly(ns, frequency, NS_PER_SECOND);
}

/* Returned by value, so that a call can be an argument of a format: duration_text(...).text. */
struct short_text {
    char text[40];
};

/* Three figures and a unit, as "38.2 ms"; "1204 ticks" when the frequency is 0. */
struct short_text duration_text(uint64_t ticks, uint64_t frequency);

/* A moment counted from `origin`: "-1.204 ms", "12.000345 s", or ticks if the frequency is 0. */
struct short_text moment_text(uint64_t ticks, uint64_t origin, uint64_t frequency);

/* As "25 MHz" or "32.768 kHz", with every digit. */
struct short_text frequency_text(uint64_t frequency);

#endif

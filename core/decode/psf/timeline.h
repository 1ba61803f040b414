/*
 * Turning the stamps of records into ticks. Every type of timer goes round in laps; a stamp is a
 * position in a lap, and ticks add up the distances between positions.
 */
#ifndef TRC_DECODE_PSF_TIMELINE_H
#define TRC_DECODE_PSF_TIMELINE_H

#include "decode/psf/header.h"

struct psf_clock {
    uint64_t lap;
    /* A stamp that is no further than this behind the one before has stepped back, not gone round.
     */
    uint64_t slack;
    uint64_t plain_step; /* a step forward within a lap that is no longer needs no second look */
    uint32_t period;
    uint32_t inversion; /* makes a free-running timer count up */
    bool runs_free, counts_down, counts_os_ticks;
};

struct psf_time {
    uint64_t position, ticks; /* of the furthest stamp so far */
    uint64_t least;           /* what a stamp that stepped back was taken for */
};

struct psf_clock psf_clock_of(const struct psf_timer *timer);

uint64_t psf_position_in_period(const struct psf_clock *clock, uint32_t stamp);

static ALWAYS_INLINE uint64_t psf_position(const struct psf_clock *clock, uint32_t stamp)
{
    if (LIKELY(clock->runs_free))
        return stamp ^ clock->inversion;
    return psf_position_in_period(clock, stamp);
}

/* The time of a stamp, given the recorder's count of wraps, or of OS ticks, at that moment. */
struct psf_time psf_time_at(const struct psf_clock *clock, uint32_t wraps, uint32_t stamp);

/* The time of the first record after a header. */
struct psf_time psf_time_after_header(const struct psf_clock *clock, const struct psf_timer *timer,
                                      uint32_t stamp);

/* Moves by whole laps, as far as it can, towards these ticks. */
void psf_time_catch_up(const struct psf_clock *clock, struct psf_time *time, uint64_t ticks);

/* Moves on to the next stamp, and returns its ticks, which never fall. */
uint64_t psf_time_advance(const struct psf_clock *clock, struct psf_time *time, uint32_t stamp);

/*
 * Whether a stamp lies well beyond the one after it. That is damage, which would otherwise shift
 * all that follows.
 */
bool psf_stamp_is_astray(const struct psf_clock *clock, const struct psf_time *time, uint32_t stamp,
                         uint32_t next_stamp);

#endif

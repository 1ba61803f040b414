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
    uint32_t period;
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
        return clock->counts_down ? ~stamp : stamp;
    return psf_position_in_period(clock, stamp);
}

static ALWAYS_INLINE uint64_t psf_distance(const struct psf_clock *clock, uint64_t from,
                                           uint64_t to)
{
    return to >= from ? to - from : to + clock->lap - from;
}

/* The time of a stamp, given the recorder's count of wraps, or of OS ticks, at that moment. */
struct psf_time psf_time_at(const struct psf_clock *clock, uint32_t wraps, uint32_t stamp);

/* The time of the first record after a header. */
struct psf_time psf_time_after_header(const struct psf_clock *clock, const struct psf_timer *timer,
                                      uint32_t stamp);

/* Moves by whole laps, as far as it can, towards these ticks. */
void psf_time_catch_up(const struct psf_clock *clock, struct psf_time *time, uint64_t ticks);

uint64_t psf_time_step_back(const struct psf_clock *clock, struct psf_time *time, uint64_t back);

/* Moves on to the next stamp, and returns its ticks, which never fall. */
static ALWAYS_INLINE uint64_t psf_time_advance(const struct psf_clock *clock, struct psf_time *time,
                                               uint32_t stamp)
{
    uint64_t position = psf_position(clock, stamp);
    uint64_t distance = psf_distance(clock, time->position, position);
    if (UNLIKELY(distance + clock->slack >= clock->lap))
        return psf_time_step_back(clock, time, clock->lap - distance);
    time->position = position;
    time->ticks += distance;
    return MAX(time->ticks, time->least);
}

/*
 * Whether a stamp is far away while the one after it is near. That is damage, which would otherwise
 * add a lap to all that follows. Short laps are passed like that in earnest, so they are not
 * judged.
 */
static ALWAYS_INLINE bool psf_stamp_is_astray(const struct psf_clock *clock,
                                              const struct psf_time *time, uint32_t stamp,
                                              uint32_t next_stamp)
{
    if (!clock->runs_free)
        return false;
    uint64_t distance = psf_distance(clock, time->position, psf_position(clock, stamp));
    if (LIKELY(distance <= clock->slack))
        return false;
    uint64_t beyond = psf_distance(clock, time->position, psf_position(clock, next_stamp));
    return beyond < distance && beyond <= 4 * clock->slack && distance + clock->slack < clock->lap;
}

#endif

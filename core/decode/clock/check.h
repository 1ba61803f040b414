/* Following a recorder's events to judge its clock, and to find where time was left out. */
#ifndef TRC_DECODE_CLOCK_CHECK_H
#define TRC_DECODE_CLOCK_CHECK_H

#include "decode/clock/delays.h"
#include "decode/clock/ticks.h"

/* An event that has not been passed on, so that time can still be put in before it. */
struct unsent_event {
    const struct trc_event *event;
    struct missing_time missing;
};

/* Where the events have got to, from one tick event to the next. */
struct tick_reader {
    trc_name sleep_kind;
    bool has_core, has_tick;
    unsigned core;         /* the one whose ticks are followed */
    uint64_t ticks, count; /* of the latest tick */
    struct tick_interval interval;
    trc_name last_kind;
    uint64_t last_ticks;
    bool last_was_idle;
    /* The event that most likely ended a sleep, counted from 1; and whether that is certain. */
    uint64_t wake;
    bool has_slept; /* at any time, by the recorder's own mark */
    bool wake_is_marked;
};

struct clock_check {
    struct trace *trace;
    struct tick_reader reader;
    struct tick_check ticks;
    struct delay_check delays;
    uint64_t followed; /* events */
    uint64_t shift;    /* what the events passed on so far have been moved by */
    unsigned skimmed;  /* batches */

    bool has_stamp, has_moved;
    uint64_t first_stamp, switches, os_ticks;
    uint64_t switches_before_motion;
};

void clock_check_init(struct clock_check *check, struct trace *trace);

/* Measures the rate and the resolution from a trace's first events, before any is followed. */
void clock_check_preview(struct clock_check *check, const struct unsent_event *events,
                         size_t count);

/* Follows the last of these. Returns how many of them, from the first, can no longer be moved. */
size_t clock_check_follow(struct clock_check *check, struct unsent_event *events, size_t count);

/* Gives the verdicts that rest on something not having happened so far. */
void clock_check_conclude(struct clock_check *check);

/* Whether a batch is surely sound, in which case it need not be followed. */
bool clock_check_skim(struct clock_check *check, const struct trc_event *events, size_t count);

/* The event as it is to be passed on. Call it for each, in order. */
struct trc_event clock_check_correct(struct clock_check *check, const struct unsent_event *unsent);

#endif

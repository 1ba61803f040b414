/* Holding a recorder's timestamps against the kernel's tick events. */
#ifndef TRC_DECODE_CLOCK_TICKS_H
#define TRC_DECODE_CLOCK_TICKS_H

#include "decode/trace.h"

enum { RATE_WINDOW = 32 };

/* From one tick event to the next. */
struct tick_interval {
    uint64_t elapsed;  /* by the timestamps */
    uint64_t os_ticks; /* not 0 */
    bool has_gap;      /* events are missing in it */
    bool idle_ran;
    uint64_t idle_silence; /* the longest while the idle task ran */
};

/* The latest intervals, from which the rate is measured. */
struct rate_window {
    uint64_t periods[RATE_WINDOW];
    size_t count;
    bool idle_ran;
    uint64_t idle_silence;
};

/* A zeroed one has seen nothing. */
struct tick_check {
    uint64_t period; /* of the OS tick, in the trace's ticks; 0 while unknown */
    struct rate_window window;
    bool rate_was_judged;
    unsigned short_windows; /* in a row */
    bool runs_in_idle;      /* the counter has been seen to, for most of a tick */
    /* How far the timestamps are ahead of the ticks: exactly, and with an allowance for drift. */
    int64_t lead, lenient_lead;
    unsigned on_time; /* intervals in a row */
    uint64_t still;   /* OS ticks in a row at one timestamp */
};

/* Time that the timestamps left out of an interval. */
struct missing_time {
    uint64_t laps;  /* certain */
    uint64_t sleep; /* only if the clock turns out to stop */
};

/* The whole laps, in ticks, that make up a shortfall to within `tolerance`; else 0. */
uint64_t clock_laps_in(const struct clock_facts *facts, uint64_t shortfall, uint64_t tolerance);

/* Adds an interval to the window. True once that is full. */
bool tick_check_measure(struct tick_check *check, const struct trace *trace,
                        const struct tick_interval *interval);

/* Judges and empties the window. With `may_correct`, a wrong frequency is replaced. */
void tick_check_judge_rate(struct tick_check *check, struct trace *trace, bool may_correct);

struct missing_time tick_check_follow(struct tick_check *check, struct trace *trace,
                                      const struct tick_interval *interval);

/* Whether many ticks took as long as they should, so that none of them needs a closer look. */
bool tick_check_agrees(struct tick_check *check, const struct trace *trace,
                       const struct tick_interval *interval);

#endif

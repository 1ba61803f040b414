/* The processor time of each task and interrupt, and how promptly and regularly it runs. */
#ifndef TRC_ANALYZE_STATISTICS_TIMING_H
#define TRC_ANALYZE_STATISTICS_TIMING_H

#include "analyze/model.h"
#include "analyze/statistics/distribution.h"

/* An activation is an interrupt's entry, or a task's waking from a delay or a wait for work. */
enum measure_of_time {
    LATENCY,  /* from any waking of a task until it runs */
    RUN_TIME, /* processor time from an activation until it is done */
    PERIOD,   /* from one activation to the next */
    MEASURE_COUNT
};

struct actor_timing {
    uint64_t cpu_ticks;
    struct distribution measures[MEASURE_COUNT];
    /* The longest latency that a gap or the end cut short: the real one was at least that. */
    uint64_t unserved, unserved_at;

    bool activated, in_job, paused, woken;
    uint64_t activated_at, cpu_ticks_then, gaps_then;
};

struct timing {
    struct observer observer;
    struct model *model;
    ARRAY_OF(struct actor_timing) actors; /* by index, up to the capacity */
    uint64_t first_charged, last_charged;
};

void timing_init(struct timing *timing, struct model *model);
/* Measures only processor time, for which events need be in order only within each core. */
void timing_keep_to_cpu(struct timing *timing);
void timing_free(struct timing *timing);

/* Never null. */
const struct actor_timing *timing_of(const struct timing *timing, const struct actor *actor);

/* The processor time that there was to share: the time observed, once for each core. */
uint64_t timing_capacity(const struct timing *timing);

#endif

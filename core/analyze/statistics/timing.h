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

/* Sets the observer's callbacks for actors, cores, tasks and interrupts. */
void timing_join(struct observer *observer);
/* Measures only processor time, for which events need be in order only within each core. */
void timing_keep_to_cpu(struct observer *observer);
void timing_free(struct model *model);

/* Never null. */
const struct actor_timing *timing_of(const struct actor *actor);

/* The processor time that there was to share, once the model is settled: that of all its cores. */
uint64_t timing_capacity(const struct model *model);

#endif

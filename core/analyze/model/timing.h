/*
 * How promptly, how long and how regularly each task and interrupt runs. The model measures this
 * itself when it `wants_timing`: as an observer, it would be a tenth of the cost of `trc stats`.
 */
#ifndef TRC_ANALYZE_MODEL_TIMING_H
#define TRC_ANALYZE_MODEL_TIMING_H

#include "analyze/distribution.h"
#include "analyze/model.h"

/* An activation is an interrupt's entry, or a task's waking from a delay or a wait for work. */
enum measure_of_time {
    LATENCY,  /* from any waking of a task until it runs */
    RUN_TIME, /* processor time from an activation until it is done */
    PERIOD,   /* from one activation to the next */
    MEASURE_COUNT
};

/* A time that a gap or an end of the trace cut short: the real one was at least this. */
struct lower_bound {
    uint64_t ticks, at;
};

struct actor_timing {
    bool activated, in_job, paused, woken;
    bool in_unseen_job; /* it is at work, and its activation is not in the trace */
    uint64_t activated_at, cpu_ticks_then, gaps_then;
    struct distribution measures[MEASURE_COUNT];
    struct lower_bound cut_short[MEASURE_COUNT]; /* the longest of each */
    uint64_t created_at;
};

/* Never null. */
const struct actor_timing *timing_of(const struct actor *actor);

/* The longest that was cut short, once the model has finished. */
struct lower_bound timing_cut_short(const struct model *model, const struct actor *actor,
                                    enum measure_of_time measure);

/* The processor time that there was to share, once the model is settled: that of all its cores. */
uint64_t timing_capacity(const struct model *model);

/* The actor's share of that, to four places. False when there was none. */
bool timing_cpu_percent(const struct model *model, const struct actor *actor, double *percent);

/* The rest is for the model. */

void timing_lose_sight(const struct model *model, const struct actor *task, uint64_t since);
void timing_join_job(const struct model *model, const struct actor *task);
void timing_cut_job(const struct actor *task);
void timing_bound(const struct actor *actor, enum measure_of_time measure, uint64_t ticks,
                  uint64_t at);
void timing_free(struct actor_timing *timing);

static inline void timing_activate(const struct model *model, const struct actor *actor)
{
    struct actor_timing *timing = actor->timing;
    if (LIKELY(timing->activated && timing->gaps_then == model->gaps))
        distribution_add(model->job, &timing->measures[PERIOD],
                         model_elapsed(model, timing->activated_at), timing->activated_at);
    timing->activated = timing->in_job = true;
    timing->in_unseen_job = false;
    timing->activated_at = model->now;
    timing->cpu_ticks_then = actor->cpu_ticks;
    timing->gaps_then = model->gaps;
}

/* A task that is created before the scheduler starts waits for that, which is no latency. */
static inline bool is_starting_up(const struct model *model)
{
    if (UNLIKELY(!model->scheduling))
        return !model->trace->info.wrapped;
    const struct actor *task = model->cores.count ? model->cores.items[0].task : NULL;
    return task && task->is_startup;
}

static inline void timing_wake(const struct model *model, const struct actor *task)
{
    if (task->timing->paused)
        task->timing->paused = false;
    else
        timing_activate(model, task);
}

/* To wait for a lock or for room in a queue is part of a job, and not the end of one. */
static inline void timing_block(const struct model *model, const struct actor *task,
                                bool was_running)
{
    struct actor_timing *timing = task->timing;
    trc_name call = task->wait.active ? task->wait.began.kind : TRC_NO_NAME;
    timing->woken = false;
    timing->paused = call == TRC_MUTEX_TAKE || call == TRC_QUEUE_SEND ||
                     (call == TRC_SEMAPHORE_TAKE && wait_holder(task));
    if (timing->paused)
        return;
    if (timing->in_job && was_running)
        distribution_add(model->job, &timing->measures[RUN_TIME],
                         task->cpu_ticks - timing->cpu_ticks_then, timing->activated_at);
    else if (UNLIKELY(timing->in_unseen_job))
        timing_cut_job(task);
    timing->in_job = false;
}

static ALWAYS_INLINE void timing_follow_task(const struct model *model, const struct actor *task,
                                             enum task_state state, enum task_state previous,
                                             uint64_t since)
{
    struct actor_timing *timing = task->timing;
    if (state == TASK_RUNNING && timing->woken) {
        timing->woken = false;
        distribution_add(model->job, &timing->measures[LATENCY], model_elapsed(model, since),
                         since);
    } else if (state == TASK_RUNNING) {
        /* A recorder may leave out task_ready. */
        if (UNLIKELY(previous == TASK_BLOCKED || previous == TASK_SUSPENDED))
            timing_wake(model, task);
        else if (UNLIKELY(!timing->in_job && !timing->in_unseen_job))
            timing_join_job(model, task);
    } else if (state == TASK_READY) {
        timing->woken = task->woken && !is_starting_up(model);
        if (timing->woken)
            timing_wake(model, task);
    } else if (state == TASK_BLOCKED || state == TASK_SUSPENDED) {
        timing_block(model, task, previous == TASK_RUNNING);
    } else {
        timing_lose_sight(model, task, since);
    }
}

#endif

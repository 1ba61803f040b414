#include "analyze/model/timing.h"

#include <stdlib.h>

#include "base/clock.h"

void timing_bound(const struct actor *actor, enum measure_of_time measure, uint64_t ticks,
                  uint64_t at)
{
    struct lower_bound *longest = &actor->timing->cut_short[measure];
    if (ticks > longest->ticks)
        *longest = (struct lower_bound){ticks, at};
}

void timing_join_job(const struct model *model, const struct actor *task)
{
    /* What a task does once, before it first waits for work, is no activation. */
    if (task->timing->activated || model->trace->info.wrapped || model->gaps) {
        task->timing->in_unseen_job = true;
        task->timing->activated = false;
        task->timing->activated_at = model->now;
        task->timing->cpu_ticks_then = task->cpu_ticks;
    }
}

void timing_cut_job(const struct actor *task)
{
    struct actor_timing *timing = task->timing;
    if (timing->in_job || timing->in_unseen_job)
        timing_bound(task, RUN_TIME, task->cpu_ticks - MIN(task->cpu_ticks, timing->cpu_ticks_then),
                     timing->activated_at);
    timing->in_job = timing->in_unseen_job = false;
}

void timing_lose_sight(const struct model *model, const struct actor *task, uint64_t since)
{
    struct actor_timing *timing = task->timing;
    if (timing->woken && task->state == TASK_UNKNOWN)
        timing_bound(task, LATENCY, model_elapsed(model, since), since);
    if (timing->activated && timing->gaps_then == model->gaps && task->state == TASK_UNKNOWN)
        timing_bound(task, PERIOD, model_elapsed(model, timing->activated_at),
                     timing->activated_at);
    timing_cut_job(task);
    timing->paused = timing->woken = false;
    timing->activated &= task->state != TASK_DELETED;
}

struct lower_bound timing_cut_short(const struct model *model, const struct actor *actor,
                                    enum measure_of_time measure)
{
    const struct actor_timing *timing = timing_of(actor);
    struct lower_bound longest = timing->cut_short[measure];
    if (measure != PERIOD || actor->id.retired || !model->has_time)
        return longest;
    /* The next activation has not come, since the last one or since the trace could show it. */
    uint64_t since = MAX(MAX(model->known_since, model->first_run), timing->created_at);
    if (timing->activated && timing->gaps_then == model->gaps)
        since = timing->activated_at;
    uint64_t ticks = model_elapsed(model, since);
    return ticks > longest.ticks ? (struct lower_bound){ticks, since} : longest;
}

void timing_free(struct actor_timing *timing)
{
    for (size_t measure = 0; timing && measure < MEASURE_COUNT; measure++)
        distribution_free(&timing->measures[measure]);
    free(timing);
}

const struct actor_timing *timing_of(const struct actor *actor)
{
    static const struct actor_timing nothing;
    return actor->timing ? actor->timing : &nothing;
}

uint64_t timing_capacity(const struct model *model)
{
    return scale_exactly(model_elapsed(model, model->first_run), model->cores_used, 1);
}

bool timing_cpu_percent(const struct model *model, const struct actor *actor, double *percent)
{
    uint64_t capacity = timing_capacity(model);
    if (capacity)
        *percent = (double)scale_exactly(actor->cpu_ticks, 1000000, capacity) / 10000;
    return capacity;
}

#include "analyze/model/timing.h"

#include <stdlib.h>

#include "base/clock.h"

void timing_lose_sight(const struct model *model, const struct actor *task, uint64_t since)
{
    struct actor_timing *timing = task->timing;
    if (timing->woken && task->state == TASK_UNKNOWN &&
        model_elapsed(model, since) > timing->unserved) {
        timing->unserved = model_elapsed(model, since);
        timing->unserved_at = since;
    }
    timing->in_job = timing->paused = timing->woken = false;
    timing->activated &= task->state != TASK_DELETED;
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

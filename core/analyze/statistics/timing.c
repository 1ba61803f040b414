#include "analyze/statistics/timing.h"

#include <stdlib.h>

#include "base/clock.h"

static struct timing *timing_from(struct observer *observer)
{
    return CONTAINER_OF(observer, struct timing, observer);
}

static inline struct actor_timing *record_of(struct timing *timing, const struct actor *actor)
{
    size_t index = actor->id.index;
    bool there = ARRAY_RESERVE(timing->model->job, &timing->actors, index + 1);
    return LIKELY(there) ? &timing->actors.items[index] : NULL;
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    struct timing *timing = timing_from(observer);
    struct actor_timing *record = previous ? record_of(timing, previous) : NULL;
    if (!record)
        return;
    record->cpu_ticks += core->since - since;
    timing->first_charged = MIN(timing->first_charged, since);
    timing->last_charged = MAX(timing->last_charged, core->since);
}

static void scheduling_began(struct observer *observer)
{
    struct timing *timing = timing_from(observer);
    for (size_t i = 0; i < timing->actors.capacity; i++)
        timing->actors.items[i].cpu_ticks = 0;
    timing->first_charged = UINT64_MAX;
    timing->last_charged = 0;
}

static inline void activate(const struct model *model, struct actor_timing *record)
{
    if (record->activated && record->gaps_then == model->gaps)
        distribution_add(model->job, &record->measures[PERIOD],
                         model_elapsed(model, record->activated_at), record->activated_at);
    record->activated = record->in_job = true;
    record->activated_at = model->now;
    record->cpu_ticks_then = record->cpu_ticks;
    record->gaps_then = model->gaps;
}

/* A task that is created before the scheduler starts waits for that, which is no latency. */
static bool is_starting_up(const struct model *model)
{
    if (UNLIKELY(!model->scheduling))
        return !model->trace->info.wrapped;
    const struct actor *task = model->cores.count ? model->cores.items[0].task : NULL;
    return task && task->is_startup;
}

/* To wait for a lock or for room in a queue is part of a job, and not the end of one. */
static bool pauses_job(const struct actor *task)
{
    trc_name call = task->wait.began.kind;
    return task->wait.active && (call == TRC_MUTEX_TAKE || call == TRC_QUEUE_SEND ||
                                 (call == TRC_SEMAPHORE_TAKE && wait_holder(task)));
}

static inline void wake(const struct model *model, struct actor_timing *record)
{
    if (!record->paused)
        activate(model, record);
    record->paused = false;
}

static void stop(const struct model *model, struct actor_timing *record, const struct actor *task,
                 enum task_state previous, uint64_t since)
{
    bool finished = task->state == TASK_BLOCKED || task->state == TASK_SUSPENDED;
    record->paused = finished && pauses_job(task);
    if (record->in_job && previous == TASK_RUNNING && finished && !record->paused)
        distribution_add(model->job, &record->measures[RUN_TIME],
                         record->cpu_ticks - record->cpu_ticks_then, record->activated_at);
    if (record->woken && task->state == TASK_UNKNOWN &&
        model_elapsed(model, since) > record->unserved) {
        record->unserved = model_elapsed(model, since);
        record->unserved_at = since;
    }
    record->in_job &= record->paused;
    record->woken = false;
    record->activated &= task->state != TASK_DELETED;
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    struct timing *timing = timing_from(observer);
    const struct model *model = timing->model;
    struct actor_timing *record = record_of(timing, task);
    if (!record || !model->has_time)
        return;
    if (task->state == TASK_READY) {
        record->woken = task->woken && !is_starting_up(model);
        if (record->woken)
            wake(model, record);
    } else if (task->state != TASK_RUNNING) {
        stop(model, record, task, previous, since);
    } else if (record->woken) {
        distribution_add(model->job, &record->measures[LATENCY], model_elapsed(model, since),
                         since);
        record->woken = false;
    } else if (previous == TASK_BLOCKED || previous == TASK_SUSPENDED) {
        wake(model, record); /* the recorder leaves out task_ready */
    }
}

static void isr_entered(struct observer *observer, const struct core *core,
                        const struct interrupt *interrupt)
{
    (void)core;
    struct timing *timing = timing_from(observer);
    struct actor_timing *record = record_of(timing, interrupt->isr);
    if (record && interrupt->seen_entering && timing->model->has_time)
        activate(timing->model, record);
}

static void isr_left(struct observer *observer, const struct core *core,
                     const struct interrupt *interrupt, bool whole)
{
    (void)core;
    struct timing *timing = timing_from(observer);
    struct actor_timing *record = record_of(timing, interrupt->isr);
    if (record && whole && timing->model->has_time)
        distribution_add(timing->model->job, &record->measures[RUN_TIME], interrupt->own_ticks,
                         interrupt->entered);
}

void timing_init(struct timing *timing, struct model *model)
{
    *timing = (struct timing){
        .observer = {.core_changed = core_changed,
                     .scheduling_began = scheduling_began,
                     .task_changed = task_changed,
                     .isr_entered = isr_entered,
                     .isr_left = isr_left},
        .model = model,
        .first_charged = UINT64_MAX,
    };
    model_observe(model, &timing->observer);
}

void timing_keep_to_cpu(struct timing *timing)
{
    timing->observer.task_changed = NULL;
    timing->observer.isr_entered = NULL;
    timing->observer.isr_left = NULL;
}

void timing_free(struct timing *timing)
{
    for (size_t i = 0; i < timing->actors.capacity; i++) {
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            distribution_free(&timing->actors.items[i].measures[measure]);
    }
    free(timing->actors.items);
}

const struct actor_timing *timing_of(const struct timing *timing, const struct actor *actor)
{
    static const struct actor_timing nothing;
    size_t index = actor->id.index;
    return index < timing->actors.capacity ? &timing->actors.items[index] : &nothing;
}

uint64_t timing_capacity(const struct timing *timing)
{
    if (timing->last_charged <= timing->first_charged)
        return 0;
    return scale_exactly(timing->last_charged - timing->first_charged, timing->model->cores_used,
                         1);
}

#include "analyze/statistics/timing.h"

#include <stdlib.h>

#include "base/clock.h"

static void actor_added(struct observer *observer, struct actor *actor)
{
    actor->timing = job_alloc(observer->model->job, 1, sizeof(*actor->timing));
    /* So that the other callbacks need not check. */
    if (!actor->timing) {
        timing_keep_to_cpu(observer);
        observer->core_changed = NULL;
        observer->scheduling_began = NULL;
    }
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    (void)observer;
    if (previous)
        previous->timing->cpu_ticks += core->since - since;
}

static void scheduling_began(struct observer *observer)
{
    for (size_t i = 0; i < model_actor_count(observer->model); i++)
        model_actor(observer->model, i)->timing->cpu_ticks = 0;
}

static inline void activate(const struct model *model, struct actor_timing *record)
{
    bool follows_one = record->activated && record->gaps_then == model->gaps;
    uint64_t last = record->activated_at;
    record->activated = record->in_job = true;
    record->activated_at = model->now;
    record->cpu_ticks_then = record->cpu_ticks;
    record->gaps_then = model->gaps;
    if (follows_one)
        distribution_add(model->job, &record->measures[PERIOD], model_elapsed(model, last), last);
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
    if (record->paused)
        record->paused = false;
    else
        activate(model, record);
}

static NEVER_INLINE void block(const struct model *model, const struct actor *task,
                               bool was_running)
{
    struct actor_timing *record = task->timing;
    bool ends_job = record->in_job && was_running;
    record->woken = false;
    record->paused = pauses_job(task);
    if (record->paused)
        return;
    record->in_job = false;
    if (ends_job)
        distribution_add(model->job, &record->measures[RUN_TIME],
                         record->cpu_ticks - record->cpu_ticks_then, record->activated_at);
}

static void lose_sight(const struct model *model, const struct actor *task, uint64_t since)
{
    struct actor_timing *record = task->timing;
    if (record->woken && task->state == TASK_UNKNOWN &&
        model_elapsed(model, since) > record->unserved) {
        record->unserved = model_elapsed(model, since);
        record->unserved_at = since;
    }
    record->in_job = record->paused = record->woken = false;
    record->activated &= task->state != TASK_DELETED;
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    const struct model *model = observer->model;
    struct actor_timing *record = task->timing;
    if (UNLIKELY(!model->has_time))
        return;
    if (task->state == TASK_RUNNING && record->woken) {
        record->woken = false;
        distribution_add(model->job, &record->measures[LATENCY], model_elapsed(model, since),
                         since);
    } else if (task->state == TASK_RUNNING) {
        /* A recorder may leave out task_ready. */
        if (previous == TASK_BLOCKED || previous == TASK_SUSPENDED)
            wake(model, record);
    } else if (task->state == TASK_READY) {
        record->woken = task->woken && !is_starting_up(model);
        if (record->woken)
            wake(model, record);
    } else if (task->state == TASK_BLOCKED || task->state == TASK_SUSPENDED) {
        block(model, task, previous == TASK_RUNNING);
    } else {
        lose_sight(model, task, since);
    }
}

static void isr_entered(struct observer *observer, const struct core *core,
                        const struct interrupt *interrupt)
{
    (void)core;
    if (interrupt->seen_entering && observer->model->has_time)
        activate(observer->model, interrupt->isr->timing);
}

static void isr_left(struct observer *observer, const struct core *core,
                     const struct interrupt *interrupt, bool whole)
{
    (void)core;
    if (whole && observer->model->has_time)
        distribution_add(observer->model->job, &interrupt->isr->timing->measures[RUN_TIME],
                         interrupt->own_ticks, interrupt->entered);
}

void timing_join(struct observer *observer)
{
    observer->actor_added = actor_added;
    observer->core_changed = core_changed;
    observer->scheduling_began = scheduling_began;
    observer->task_changed = task_changed;
    observer->isr_entered = isr_entered;
    observer->isr_left = isr_left;
}

void timing_keep_to_cpu(struct observer *observer)
{
    observer->task_changed = NULL;
    observer->isr_entered = NULL;
    observer->isr_left = NULL;
}

void timing_free(struct model *model)
{
    for (size_t i = 0; i < model_actor_count(model); i++) {
        struct actor_timing *record = model_actor(model, i)->timing;
        for (size_t measure = 0; record && measure < MEASURE_COUNT; measure++)
            distribution_free(&record->measures[measure]);
        free(record);
    }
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

#include "analyze/schedule.h"

#include <stdlib.h>

#define TRACK_KEY (UINT64_C(1) << 63)

enum { FIRST_QUEUE_SIZE = 1024 };

static struct schedule *schedule_from(struct observer *observer)
{
    return CONTAINER_OF(observer, struct schedule, observer);
}

static void add_span(struct schedule *schedule, uint64_t key, struct schedule_lane of,
                     struct lane_span span)
{
    if (span.end <= span.start || !schedule->model->has_time)
        return;
    struct schedule_lane *lane =
        KEYED_GET(schedule->model->job, &schedule->lanes, key, SCHEDULE_MAX_LANES);
    schedule->lanes_left_out |= !lane;
    if (!lane)
        return;
    if (!lane->actor && !lane->track_name)
        *lane = of;
    span.lane = (uint32_t)(lane - schedule->lanes.items);
    schedule->add(schedule, &span);
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    if (previous)
        add_span(schedule_from(observer), previous->id.index, (struct schedule_lane){previous},
                 (struct lane_span){since, core->since, .level = (uint16_t)core->number,
                                    .activity = ACTIVITY_RUNNING});
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    struct schedule *schedule = schedule_from(observer);
    struct lane_span span = {since, schedule->model->now};
    const struct wait *wait = &task->wait;
    if (previous == TASK_READY && !task->is_idle) {
        span.activity = ACTIVITY_READY;
    } else if (previous == TASK_SUSPENDED) {
        span.activity = ACTIVITY_SUSPENDED;
    } else if (previous != TASK_BLOCKED) {
        return;
    } else if (wait->active && wait->began.result == TRC_BLOCKED) {
        span.activity = ACTIVITY_BLOCKED;
        span.object = wait->resource ? wait->resource->id.name : wait->began.kind;
    } else {
        span.activity = ACTIVITY_SLEEPING;
    }
    add_span(schedule, task->id.index, (struct schedule_lane){task}, span);
}

static void slice_ended(struct slices *slices, const struct slice *slice)
{
    add_span(CONTAINER_OF(slices, struct schedule, slices), TRACK_KEY | slice->track,
             (struct schedule_lane){NULL, slice->context ? slice->context : slice->name},
             (struct lane_span){slice->start, slice->end, 0, slice->name,
                                (uint16_t)MIN(slice->depth, UINT16_MAX), ACTIVITY_SLICE});
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct schedule *schedule = schedule_from(observer);
    const struct model *model = schedule->model;
    slices_consume(&schedule->slices, event, 1);
    if (schedule->in_gap && !model->after_gap)
        schedule->add(schedule,
                      &(struct lane_span){schedule->gap_start, MAX(schedule->gap_start, model->now),
                                          .activity = ACTIVITY_GAP});
    schedule->in_gap = model->after_gap && model->has_time;
    schedule->gap_start = model->now;
}

void schedule_init(struct schedule *schedule, struct model *model,
                   void (*add)(struct schedule *schedule, const struct lane_span *span))
{
    *schedule = (struct schedule){
        .observer = {.core_changed = core_changed,
                     .task_changed = task_changed,
                     .event = see_event},
        .model = model,
        .add = add,
    };
    slices_init(&schedule->slices, model->trace, slice_ended);
    model_observe(model, &schedule->observer);
}

void schedule_finish(struct schedule *schedule)
{
    slices_finish(&schedule->slices);
}

void schedule_free(struct schedule *schedule)
{
    slices_free(&schedule->slices);
    KEYED_FREE(&schedule->lanes);
}

int32_t schedule_track_of(const struct schedule *schedule, const struct trc_event *event)
{
    if (!kind_has(event->kind, KIND_IS_SLICE) && event->kind != TRC_INSTANT)
        return -1;
    uint64_t key = TRACK_KEY | event_number(event, TRC_KEY_TRACK, 0);
    return (int32_t)id_map_get(&schedule->lanes.keyed.places, key) - 1;
}

trc_name lane_name(const struct schedule_lane *lane)
{
    return lane->actor ? lane->actor->id.name : lane->track_name;
}

uint64_t lane_height(const struct schedule *schedule, const struct schedule_lane *lane)
{
    const int64_t most = INT32_MAX;
    const struct actor *actor = lane->actor;
    if (!actor || actor->is_startup || actor->is_idle)
        return actor ? 1U + actor->is_idle : 0;
    if (actor->is_isr)
        return UINT64_MAX;
    if (!actor->has_priority)
        return 3;
    int64_t priority = MAX(-most, MIN(actor_own_priority(actor), most));
    bool low_wins = schedule->model->trace->info.low_priority_number_wins;
    return (uint64_t)(2 * most + (low_wins ? -priority : priority));
}

const char *activity_text(enum activity activity)
{
    static const char *const texts[] = {
        [ACTIVITY_RUNNING] = "running",
        [ACTIVITY_READY] = "ready",
        [ACTIVITY_BLOCKED] = "blocked",
        [ACTIVITY_SLEEPING] = "sleeping",
        [ACTIVITY_SUSPENDED] = "suspended",
        [ACTIVITY_SLICE] = "slice",
        [ACTIVITY_GAP] = "gap",
    };
    return texts[activity];
}

bool span_queue_push(struct job *job, struct span_queue *queue, const struct lane_span *span)
{
    if (queue->count == queue->capacity) {
        size_t capacity = MAX(2 * queue->capacity, (size_t)FIRST_QUEUE_SIZE);
        struct lane_span *items = job_alloc(job, capacity, sizeof(*items));
        if (!items)
            return false;
        for (size_t i = 0; i < queue->count; i++)
            items[i] = *span_queue_at(queue, i);
        free(queue->items);
        *queue = (struct span_queue){items, 0, queue->count, capacity};
    }
    queue->items[(queue->first + queue->count++) & (queue->capacity - 1)] = *span;
    return true;
}

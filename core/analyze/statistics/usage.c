#include "analyze/statistics/usage.h"

#include <stdlib.h>

static struct usage *usage_from(struct observer *observer)
{
    return CONTAINER_OF(observer, struct usage, observer);
}

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct usage *usage = usage_from(observer);
    const struct resource *resource = task->wait.resource;
    if (!resource)
        return;
    struct wait_total *total =
        KEYED_GET(observer->model->job, &usage->waits, pair_key(task->id.index, resource->id.index),
                  USAGE_MAX_PAIRS);
    if (!total)
        return;
    total->task = task;
    total->resource = resource;
    uint64_t ticks = model_elapsed(observer->model, task->wait.began.ticks);
    if (ticks > total->max || !total->count) {
        total->max = ticks;
        total->max_at = task->wait.began.ticks;
    }
    total->count++;
    total->timeouts += result == TRC_FAILED;
    total->ticks += ticks;
}

static inline void raise_peak(struct peak *peak, int64_t value, uint64_t at)
{
    if (UNLIKELY(value > peak->value || !peak->seen))
        *peak = (struct peak){true, value, at};
}

static void depth_changed(struct observer *observer, const struct resource *queue)
{
    struct usage *usage = usage_from(observer);
    const struct model *model = observer->model;
    if (!ARRAY_RESERVE(model->job, &usage->queues, (size_t)queue->id.index + 1))
        return;
    struct queue_usage *use = &usage->queues.items[queue->id.index];
    if (queue->depth_known) {
        raise_peak(&use->peak, queue->depth, model->now);
        return;
    }
    if (!use->rise.seen || use->gaps_then != model->gaps) {
        use->rise = (struct peak){true, 0, model->known_since};
        use->lowest = 0;
        use->gaps_then = model->gaps;
    }
    raise_peak(&use->rise, queue->depth, model->now);
    use->lowest = MIN(use->lowest, queue->depth);
}

/* The table gives the depth at the halt, which anchors a count and also checks it. */
static void settle_queue(struct model *model, struct queue_usage *use, const struct resource *queue)
{
    const struct object_info *row = model_table_row(model, queue->id.name);
    if (!row || !row->has_count || queue->id.retired || !queue->listed)
        return;
    int64_t at_start = (int64_t)MIN(row->count, UINT32_MAX) - queue->depth;
    if (queue->depth_known) {
        /* A send that overwrites looks like any other. One call may be half recorded. */
        if (at_start < -1)
            use->peak.seen = false;
    } else if (use->rise.seen && use->gaps_then == model->gaps && at_start + use->lowest >= 0) {
        raise_peak(&use->peak, at_start + use->rise.value, use->rise.at);
    }
}

static void forgetting(struct observer *observer)
{
    struct usage *usage = usage_from(observer);
    struct model *model = observer->model;
    if (!model->ended || !model_table_is_current(model))
        return;
    for (size_t i = 0; i < MIN(usage->queues.capacity, model_resource_count(model)); i++)
        settle_queue(model, &usage->queues.items[i], model_resource(model, i));
}

static void heap_changed(struct observer *observer)
{
    struct usage *usage = usage_from(observer);
    /* After a gap the sum is off by whatever was lost. */
    if (!observer->model->gaps)
        raise_peak(&usage->heap_growth, observer->model->heap.growth, observer->model->now);
}

void usage_init(struct usage *usage, struct model *model)
{
    *usage = (struct usage){
        .observer = {.wait_ended = wait_ended,
                     .depth_changed = depth_changed,
                     .heap_changed = heap_changed,
                     .forgetting = forgetting},
    };
    model_observe(model, &usage->observer);
}

void usage_free(struct usage *usage)
{
    KEYED_FREE(&usage->waits);
    free(usage->queues.items);
}

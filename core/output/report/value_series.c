#include "output/report/value_series.h"

#include <stdlib.h>

/* When there are this many samples, the older half goes. */
enum { MAX_SERIES = 1024, MAX_SAMPLES = 1 << 19 };

static struct value_history *history_of(struct observer *observer)
{
    return CONTAINER_OF(observer, struct value_history, observer);
}

static void drop_older_half(struct value_history *history)
{
    struct value_sample *samples = history->samples.items;
    size_t half = history->samples.count / 2;
    history->samples_from = samples[half - 1].ticks;
    history->samples.count -= half;
    memmove(samples, samples + half, history->samples.count * sizeof *samples);
}

/* `id` tells the series of one kind apart. */
static void add_sample(struct observer *observer, struct value_series of, uint64_t id, double value)
{
    struct value_history *history = history_of(observer);
    const struct model *model = observer->model;
    if (!model->has_time)
        return;
    struct value_series *series =
        KEYED_GET(model->job, &history->series, id ^ (uint64_t)of.kind << 48, MAX_SERIES);
    history->series_left_out |= !series;
    if (!series)
        return;
    *series = of;
    if (history->samples.count == MAX_SAMPLES)
        drop_older_half(history);
    struct value_sample *sample = ARRAY_PUSH(model->job, &history->samples);
    if (sample)
        *sample =
            (struct value_sample){model->now, value, (uint32_t)(series - history->series.items)};
}

static void heap_changed(struct observer *observer)
{
    double growth = (double)observer->model->heap.growth;
    add_sample(observer, (struct value_series){SERIES_HEAP}, 0,
               growth - (double)history_of(observer)->growth_before_run);
}

static void forgetting(struct observer *observer)
{
    if (observer->model->restarting)
        history_of(observer)->growth_before_run = observer->model->heap.growth;
}

static void depth_changed(struct observer *observer, const struct resource *queue)
{
    enum series_kind kind = queue->depth_known ? SERIES_DEPTH : SERIES_DEPTH_CHANGE;
    add_sample(observer, (struct value_series){kind, queue->id.name}, queue->id.index,
               (double)queue->depth);
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    if (event->kind != TRC_COUNTER && event->kind != TRC_DATA_VALUE)
        return;
    const struct trc_arg *value = event_arg(event, TRC_KEY_VALUE);
    if (!value || value->type == TRC_ARG_NULL || value->type == TRC_ARG_NAME ||
        value->type == TRC_ARG_TEXT)
        return;
    struct trc_names *names = &observer->model->trace->names;
    struct value_series series = {SERIES_COUNTER, event->object ? event->object : event->kind,
                                  event_name_arg(event, history_of(observer)->part_key)};
    if (event->kind == TRC_DATA_VALUE && !event->object)
        series.name = names_add_handle(names, "comparator %u",
                                       (unsigned)event_number(event, TRC_KEY_COMPARATOR, 0));
    add_sample(observer, series, event_number(event, TRC_KEY_TRACK, series.name),
               value->type == TRC_ARG_REAL     ? value->value.real
               : value->type == TRC_ARG_SIGNED ? (double)value->value.integer
                                               : (double)value->value.number);
}

void value_history_init(struct value_history *history, struct model *model)
{
    *history = (struct value_history){
        .observer = {.depth_changed = depth_changed,
                     .heap_changed = heap_changed,
                     .forgetting = forgetting,
                     .event = see_event},
        .part_key = names_add_string(&model->trace->names, "series"),
    };
    model_observe(model, &history->observer);
}

void value_history_free(struct value_history *history)
{
    KEYED_FREE(&history->series);
    free(history->samples.items);
}

const char *series_kind_text(enum series_kind kind)
{
    static const char *const texts[] = {
        [SERIES_HEAP] = "heap",
        [SERIES_DEPTH] = "depth",
        [SERIES_DEPTH_CHANGE] = "depth_change",
        [SERIES_COUNTER] = "counter",
    };
    return texts[kind];
}

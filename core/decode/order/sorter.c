/* The memory half of the sorter: it collects events, sorts them, and spills them when full. */
#include "decode/order/sorter.h"

#include <stdlib.h>

#include "base/id_map.h"
#include "decode/order/runs.h"

struct sort_entry {
    struct moment moment;
    size_t offset;
};

struct sorter {
    struct sink stage;
    struct run_output output;
    struct trace *trace;
    struct sorter_limits limits;

    struct moment latest;
    struct bytes held;
    ARRAY_OF(struct sort_entry) entries, spare;
    struct runs runs;
    struct id_map late_names;

    uint64_t bytes_taken, bytes_released;
    size_t batch_count;
    struct trc_event batch[BATCH_EVENTS];
};

/* Where the stretch of rising times that starts at `at` ends. */
static size_t end_of_rise(const struct sort_entry *entries, size_t at, size_t count)
{
    if (at == count)
        return count;
    for (at++; at < count && !moment_is_before(entries[at].moment, entries[at - 1].moment); at++)
        continue;
    return at;
}

static void merge_pair(struct sort_entry *to, const struct sort_entry *from, size_t left,
                       size_t middle, size_t end)
{
    for (size_t right = middle, at = left; at < end; at++) {
        bool from_right = left == middle ||
                          (right < end && moment_is_before(from[right].moment, from[left].moment));
        to[at] = from[from_right ? right++ : left++];
    }
}

/* A merge sort of the stretches that are in order already, which in a trace are long. */
static const struct sort_entry *sorted_entries(struct sorter *sorter)
{
    size_t count = sorter->entries.count;
    if (!ARRAY_RESERVE(sorter->trace->job, &sorter->spare, count))
        return NULL;
    struct sort_entry *from = sorter->entries.items, *to = sorter->spare.items;
    while (end_of_rise(from, 0, count) < count) {
        for (size_t at = 0; at < count;) {
            size_t middle = end_of_rise(from, at, count), end = end_of_rise(from, middle, count);
            merge_pair(to, from, at, middle, end);
            at = end;
        }
        struct sort_entry *merged = to;
        to = from;
        from = merged;
    }
    return from;
}

static struct packed_event *held_at(const struct sorter *sorter, size_t offset)
{
    return (void *)(sorter->held.items + offset);
}

static void spill(struct sorter *sorter)
{
    const struct sort_entry *entries = sorted_entries(sorter);
    if (entries && runs_start_another(sorter->trace->job, &sorter->runs)) {
        for (size_t i = 0; i < sorter->entries.count; i++)
            runs_append(&sorter->runs, held_at(sorter, entries[i].offset));
    }
    sorter->held.count = sorter->entries.count = 0;
}

static void hold(struct sorter *sorter, const struct trc_event *event)
{
    struct job *job = sorter->trace->job;
    size_t size = offsetof(struct packed_event, event) + event_copy_size(event);
    if (sorter->held.count && sorter->held.count + size > sorter->limits.memory)
        spill(sorter);
    if (!ARRAY_RESERVE(job, &sorter->held, sorter->held.count + size))
        return;
    struct sort_entry *entry = ARRAY_PUSH(job, &sorter->entries);
    if (!entry)
        return;
    if (event->flags & TRC_HAS_TICKS)
        sorter->latest = (struct moment){event->flags & TRC_HAS_NS ? event->ns : 0, event->ticks};
    else if (event->source == TRC_FROM_PTM || event->source == TRC_FROM_ETM)
        sorter->latest = (struct moment){0};
    *entry = (struct sort_entry){sorter->latest, sorter->held.count};
    struct packed_event *packed = held_at(sorter, entry->offset);
    packed->size = size;
    event_copy(&packed->event, event);
    packed->event.ns = sorter->latest.ns;
    packed->event.ticks = sorter->latest.ticks;
    sorter->held.count += size;
    sorter->bytes_taken += size;
}

static void consume(struct sink *stage, const struct trc_event *events, size_t count)
{
    struct sorter *sorter = CONTAINER_OF(stage, struct sorter, stage);
    for (size_t i = 0; i < count && job_ok(sorter->trace->job); i++)
        hold(sorter, &events[i]);
}

static void pass_batch(struct run_output *output)
{
    struct sorter *sorter = CONTAINER_OF(output, struct sorter, output);
    struct job *job = sorter->trace->job;
    if (sorter->batch_count && job_continue(job))
        trace_pass(sorter->trace, sorter->batch, sorter->batch_count);
    sorter->batch_count = 0;
    if (sorter->runs.file)
        job_progress(job, sorter->bytes_released, sorter->bytes_taken);
}

static trc_name best_name(const struct sorter *sorter, trc_name name)
{
    trc_name late = id_map_get(&sorter->late_names, name);
    return late ? late : name;
}

static void add_to_batch(struct run_output *output, struct packed_event *packed)
{
    struct sorter *sorter = CONTAINER_OF(output, struct sorter, output);
    struct trc_arg *args = event_copy_relink(&packed->event);
    struct trc_event event = packed->event;
    if (!(event.flags & TRC_HAS_TICKS))
        event.ns = event.ticks = 0;
    event.context = best_name(sorter, event.context);
    event.object = best_name(sorter, event.object);
    for (size_t i = 0; i < event.arg_count; i++) {
        if (args[i].type == TRC_ARG_NAME)
            args[i].value.number = best_name(sorter, (trc_name)args[i].value.number);
    }
    sorter->bytes_released += packed->size;
    sorter->batch[sorter->batch_count++] = event;
    if (sorter->batch_count == BATCH_EVENTS)
        pass_batch(output);
}

void sorter_release(struct sorter *sorter)
{
    struct job *job = sorter->trace->job;
    trace_deliver(sorter->trace);
    if (!job_ok(job))
        return;
    if (sorter->runs.file) {
        spill(sorter);
        runs_merge(job, &sorter->runs, sorter->limits.fan_in, &sorter->output);
        return;
    }
    const struct sort_entry *entries = sorted_entries(sorter);
    for (size_t i = 0; entries && i < sorter->entries.count && job_ok(job); i++)
        add_to_batch(&sorter->output, held_at(sorter, entries[i].offset));
    pass_batch(&sorter->output);
    sorter->held.count = sorter->entries.count = 0;
}

void sorter_name_late(struct sorter *sorter, trc_name identity, trc_name name)
{
    id_map_set(sorter->trace->job, &sorter->late_names, identity, name);
}

struct sorter *sorter_open(struct trace *trace, struct sorter_limits limits)
{
    struct sorter *sorter = job_alloc(trace->job, 1, sizeof *sorter);
    if (!sorter)
        return NULL;
    sorter->stage.consume = consume;
    sorter->output = (struct run_output){add_to_batch, pass_batch};
    sorter->trace = trace;
    sorter->limits = limits;
    trace->stage = &sorter->stage;
    return sorter;
}

void sorter_close(struct sorter *sorter)
{
    if (!sorter)
        return;
    sorter->trace->stage = NULL;
    runs_free(&sorter->runs);
    id_map_free(&sorter->late_names);
    free(sorter->held.items);
    free(sorter->entries.items);
    free(sorter->spare.items);
    free(sorter);
}

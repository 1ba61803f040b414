/* `trc stats --json`. Every time is in ticks; one that ends in "_at" is an event's `ticks`. */
#include <stdlib.h>

#include "base/clock.h"
#include "output/json.h"
#include "output/statistics/statistics_output.h"

static void write_distribution(struct json *json, const char *key,
                               const struct distribution *values)
{
    if (!values->count) {
        json_null(json, key);
        return;
    }
    struct summary summary = distribution_summary(values);
    json_open_object(json, key);
    json_unsigned(json, "count", values->count);
    json_unsigned(json, "min", summary.min);
    json_unsigned(json, "median", summary.median);
    json_unsigned(json, "p99", summary.p99);
    json_unsigned(json, "max", values->max);
    json_unsigned(json, "max_at", values->max_at);
    json_close_object(json);
}

static void write_actor(struct json *json, const struct statistics *statistics,
                        const struct actor *actor)
{
    const struct actor_timing *timing = timing_of(actor);
    uint64_t frequency = statistics->trace->info.frequency;
    double percent = 0;
    bool timed = statistics->model.has_time;
    json_open_object(json, NULL);
    json_name(json, "name", actor->id.name);
    json_if_known(json, "cpu_ticks", timed, actor->cpu_ticks);
    json_if_known(json, "cpu_ns", timed && frequency,
                  frequency ? ticks_to_ns(actor->cpu_ticks, frequency) : 0);
    if (timing_cpu_percent(&statistics->model, actor, &percent))
        json_real(json, "cpu_percent", percent);
    else
        json_null(json, "cpu_percent");
    json_unsigned(json, "runs", actor->runs);
    if (actor->has_priority)
        json_signed(json, "priority", actor_own_priority(actor));
    else
        json_null(json, "priority");
    if (!actor->is_isr)
        write_distribution(json, "latency", &timing->measures[LATENCY]);
    write_distribution(json, "run_time", &timing->measures[RUN_TIME]);
    write_distribution(json, "period", &timing->measures[PERIOD]);
    json_close_object(json);
}

static void write_actors(struct json *json, const struct statistics *statistics)
{
    struct ranking actors = statistics_rank_actors(statistics);
    for (int isrs = 0; isrs <= 1; isrs++) {
        json_open_array(json, isrs ? "isrs" : "tasks");
        for (size_t i = 0; i < actors.count; i++) {
            const struct actor *actor = model_actor(&statistics->model, actors.items[i].index);
            if (actor->is_isr == isrs)
                write_actor(json, statistics, actor);
        }
        json_close_array(json);
    }
    free(actors.items);
}

static void write_kinds(struct json *json, const struct statistics *statistics)
{
    struct ranking kinds = statistics_rank_kinds(statistics);
    json_open_object(json, "kinds");
    for (size_t i = 0; i < kinds.count; i++) {
        json_name_key(json, (trc_name)kinds.items[i].index);
        write_unsigned(json->out, kinds.items[i].weight);
    }
    json_close_object(json);
    free(kinds.items);
}

static void write_waits(struct json *json, const struct statistics *statistics)
{
    struct ranking waits = statistics_rank_waits(statistics);
    json_open_array(json, "waits");
    for (size_t i = 0; i < waits.count; i++) {
        const struct wait_total *wait = &statistics->usage.waits.items[waits.items[i].index];
        json_open_object(json, NULL);
        json_name(json, "object", wait->resource->id.name);
        json_name(json, "task", wait->task->id.name);
        json_unsigned(json, "count", wait->count);
        json_unsigned(json, "timeouts", wait->timeouts);
        json_unsigned(json, "total", wait->ticks);
        json_unsigned(json, "max", wait->max);
        json_unsigned(json, "max_at", wait->max_at);
        json_close_object(json);
    }
    json_close_array(json);
    free(waits.items);
}

static void write_queues(struct json *json, const struct statistics *statistics)
{
    struct ranking queues = statistics_rank_queues(statistics);
    json_open_array(json, "queues");
    for (size_t i = 0; i < queues.count; i++) {
        size_t index = queues.items[i].index;
        json_open_object(json, NULL);
        json_name(json, "name", model_resource(&statistics->model, index)->id.name);
        json_unsigned(json, "peak", queues.items[i].weight);
        json_unsigned(json, "peak_at", statistics->usage.queues.items[index].peak.at);
        json_close_object(json);
    }
    json_close_array(json);
    free(queues.items);
}

static void write_heap(struct json *json, const struct statistics *statistics)
{
    const struct heap *heap = &statistics->model.heap;
    const struct peak *peak = &statistics->usage.heap_growth;
    const struct trace_info *info = &statistics->trace->info;
    bool at_halt = info->has_heap && info->is_snapshot;
    if (!heap->allocations && !heap->frees && !heap->failures && !at_halt) {
        json_null(json, "heap");
        return;
    }
    bool grew = peak->seen && peak->value > 0;
    json_open_object(json, "heap");
    json_unsigned(json, "allocations", heap->allocations);
    json_unsigned(json, "frees", heap->frees);
    json_unsigned(json, "failures", heap->failures);
    json_unsigned(json, "peak_growth", grew ? (uint64_t)peak->value : 0);
    json_if_known(json, "peak_at", grew, peak->at);
    json_if_known(json, "used", at_halt, info->heap_used);
    json_if_known(json, "peak", at_halt && info->heap_peak, info->heap_peak);
    json_close_object(json);
}

static void write_profile(struct json *json, const struct statistics *statistics)
{
    struct profile_lines lines = profile_by_function(
        &statistics->profile, statistics->trace, statistics_count(statistics, TRC_SLEEP), false);
    json_open_array(json, "profile");
    for (size_t i = 0; i < lines.count; i++) {
        json_open_object(json, NULL);
        json_name(json, "function", lines.items[i].function);
        json_unsigned(json, "samples", lines.items[i].samples);
        json_close_object(json);
    }
    json_close_array(json);
    free(lines.items);
}

static void write_slices(struct json *json, const struct statistics *statistics)
{
    struct ranking slices = statistics_rank_slices(statistics);
    json_open_array(json, "slices");
    for (size_t i = 0; i < slices.count; i++) {
        const struct slice_total *total = &statistics->slice_totals.items[slices.items[i].index];
        json_open_object(json, NULL);
        json_name(json, "name", total->name);
        json_unsigned(json, "count", total->count);
        json_unsigned(json, "unfinished", total->unfinished);
        json_unsigned(json, "total", total->ticks);
        json_unsigned(json, "self", total->self_ticks);
        json_if_known(json, "max", total->count, total->max);
        json_if_known(json, "max_at", total->count, total->max_at);
        json_close_object(json);
    }
    json_close_array(json);
    free(slices.items);
}

void write_statistics_json(struct writer *out, const struct statistics *statistics)
{
    uint64_t frequency = statistics->trace->info.frequency;
    struct json json = json_begin(out, &statistics->trace->names);
    json_unsigned(&json, "events", statistics->events);
    json_unsigned(&json, "lost", statistics->lost);
    json_unsigned(&json, "gaps", statistics->model.gaps);
    json_if_known(&json, "frequency", frequency, frequency);
    json_if_known(&json, "first_ticks", statistics->has_time, statistics->first_ticks);
    json_if_known(&json, "last_ticks", statistics->has_time, statistics->last_ticks);
    json_bool(&json, "sorted", !statistics->unsorted);
    write_kinds(&json, statistics);
    write_actors(&json, statistics);
    write_waits(&json, statistics);
    write_queues(&json, statistics);
    write_heap(&json, statistics);
    write_profile(&json, statistics);
    if (statistics->wants_slices)
        write_slices(&json, statistics);
    json_end(&json);
}

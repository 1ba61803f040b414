#include "analyze/statistics.h"

#include <stdlib.h>

enum route { TO_MODEL = 1, TO_PROFILE = 2 };

/* Where events go that are not a recorder's. Most are only counted. */
static const uint8_t routes[VOCABULARY_SIZE + 1] = {
    [TRC_TASK_SWITCH] = TO_MODEL,
    [TRC_TASK_READY] = TO_MODEL,
    [TRC_LOST] = TO_MODEL,
    [TRC_DAMAGE] = TO_MODEL,
    [TRC_RESTART] = TO_MODEL,
    [TRC_OVERFLOW] = TO_MODEL,
    [TRC_ISR_BEGIN] = TO_MODEL,
    [TRC_ISR_END] = TO_MODEL,
    [TRC_EXCEPTION_ENTER] = TO_MODEL,
    [TRC_EXCEPTION_EXIT] = TO_MODEL,
    [TRC_EXCEPTION_RETURN] = TO_MODEL,
    [TRC_PC_SAMPLE] = TO_PROFILE,
};

static void slice_ended(struct slices *slices, const struct slice *slice)
{
    struct statistics *statistics = CONTAINER_OF(slices, struct statistics, slices);
    struct slice_total *total =
        KEYED_GET(statistics->trace->job, &statistics->slice_totals, slice->name, SIZE_MAX);
    if (!total)
        return;
    total->name = slice->name;
    if (!slice->has_end) {
        total->unfinished++;
        return;
    }
    uint64_t ticks = slice->end - slice->start;
    if (ticks > total->max || !total->count) {
        total->max = ticks;
        total->max_at = slice->start;
    }
    total->count++;
    total->ticks += ticks;
    total->self_ticks += ticks - slice->nested;
}

void statistics_init(struct statistics *statistics, struct trace *trace, bool wants_slices)
{
    *statistics = (struct statistics){
        .trace = trace,
        .first_ticks = UINT64_MAX,
        .wants_slices = wants_slices,
    };
    slices_init(&statistics->slices, trace, slice_ended);
    model_init(&statistics->model, trace);
    usage_init(&statistics->usage, &statistics->model);
    statistics->model.wants_timing = true;
}

static void note_times_of_each(struct statistics *statistics, const struct trc_event *events,
                               size_t count)
{
    uint64_t first = statistics->first_ticks;
    uint64_t last = statistics->last_ticks;
    for (size_t i = 0; i < count; i++) {
        if (events[i].flags & TRC_HAS_TICKS) {
            first = MIN(first, events[i].ticks);
            last = MAX(last, events[i].ticks);
        }
    }
    statistics->first_ticks = first;
    statistics->last_ticks = last;
    statistics->has_time = first <= last;
}

static void note_times(struct statistics *statistics, const struct trc_event *events, size_t count)
{
    if (!statistics->unsorted && (events[0].flags & events[count - 1].flags & TRC_HAS_TICKS)) {
        note_times_of_each(statistics, &events[0], 1);
        note_times_of_each(statistics, &events[count - 1], 1);
    } else if (statistics->trace->has_time) {
        note_times_of_each(statistics, events, count);
    }
}

/* Sorts the batch into lists without a branch, since its kinds come in no order to predict. */
static void route(struct statistics *statistics, const struct trc_event *events, size_t count,
                  bool feeds_model)
{
    const struct trc_event *for_model[BATCH_EVENTS];
    const struct trc_event *for_profile[BATCH_EVENTS];
    size_t model_count = 0;
    size_t profile_count = 0;
    for (const struct trc_event *event = events; event < events + count; event++) {
        unsigned to = routes[MIN(event->kind, COUNT_OF(routes) - 1)];
        for_model[model_count] = for_profile[profile_count] = event;
        model_count += to & TO_MODEL;
        profile_count += to / TO_PROFILE;
    }
    if (feeds_model)
        model_consume_chosen(&statistics->model, for_model, model_count);
    profile_add(statistics->trace->job, &statistics->profile, for_profile, profile_count);
}

void statistics_consume(struct statistics *statistics, const struct trc_event *events, size_t count)
{
    struct trace *trace = statistics->trace;
    if (!count || !ARRAY_RESERVE(trace->job, &statistics->kinds, trace->names.entries.count))
        return;
    uint64_t *kinds = statistics->kinds.items;
    uint64_t losses = kinds[TRC_LOST];
    uint64_t samples = kinds[TRC_PC_SAMPLE];
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        kinds[events[i].kind]++;
    kinds[TRC_ITM_WRITE] += trace->tallied_writes;
    statistics->events += count + trace->tallied_writes;
    trace->tallied_writes = 0;
    if (trace->info.is_unsorted) {
        statistics->unsorted = true;
        /* Only processor time can do with events that are in order within each core. */
        statistics->model.wants_timing = statistics->model.is_timing = false;
    }
    note_times(statistics, events, count);

    bool models_all = statistics->model.observes_events || trace_may_have(trace, TRC_FROM_RECORDER);
    if (models_all)
        model_consume(&statistics->model, events, count);
    /* Instruction trace by itself has nothing for the model or the profile. */
    const unsigned instruction_trace = 1U << TRC_FROM_PTM | 1U << TRC_FROM_ETM;
    if (models_all ? samples != kinds[TRC_PC_SAMPLE] : trace->info.sources & ~instruction_trace) {
        for (size_t done = 0; done < count; done += BATCH_EVENTS)
            route(statistics, events + done, MIN(count - done, (size_t)BATCH_EVENTS), !models_all);
    }
    for (size_t i = 0; losses != kinds[TRC_LOST] && i < count; i++) {
        if (events[i].kind == TRC_LOST)
            statistics->lost += event_number(&events[i], TRC_KEY_COUNT, 0);
    }
    if (statistics->wants_slices)
        slices_consume(&statistics->slices, events, count);
}

void statistics_settle(struct statistics *statistics)
{
    /* The model has seen all of a recorder's events, but of any others only a few. */
    if (statistics->model.source != TRC_FROM_RECORDER && statistics->model.has_time)
        statistics->model.now = statistics->last_ticks;
    model_settle(&statistics->model);
}

void statistics_finish(struct statistics *statistics)
{
    statistics_settle(statistics);
    statistics->model.ends_early = statistics->last_ticks < statistics->trace->last_ticks;
    model_finish(&statistics->model);
    slices_finish(&statistics->slices);
}

void statistics_free(struct statistics *statistics)
{
    model_free(&statistics->model);
    free(statistics->kinds.items);
    usage_free(&statistics->usage);
    profile_free(&statistics->profile);
    slices_free(&statistics->slices);
    KEYED_FREE(&statistics->slice_totals);
}

bool statistics_knows_cpu(const struct statistics *statistics)
{
    return !statistics->unsorted || (!statistics->model.disordered && !statistics->model.gaps);
}

struct ranking statistics_rank_actors(const struct statistics *statistics)
{
    const struct model *model = &statistics->model;
    struct ranking ranking = {0};
    for (size_t i = model->first_actor;
         statistics_knows_cpu(statistics) && i < model_actor_count(model); i++) {
        const struct actor *actor = model_actor(model, i);
        uint64_t ticks = actor->cpu_ticks;
        ranking_add(model->job, &ranking, i, model->has_time ? ticks : actor->runs);
    }
    ranking_sort(&ranking);
    return ranking;
}

struct ranking statistics_rank_kinds(const struct statistics *statistics)
{
    struct ranking ranking = {0};
    for (size_t i = 0; i < statistics->kinds.capacity; i++) {
        if (statistics->kinds.items[i])
            ranking_add(statistics->trace->job, &ranking, i, statistics->kinds.items[i]);
    }
    ranking_sort(&ranking);
    return ranking;
}

struct ranking statistics_rank_waits(const struct statistics *statistics)
{
    struct ranking ranking = {0};
    for (size_t i = 0; i < statistics->usage.waits.keyed.count; i++)
        ranking_add(statistics->trace->job, &ranking, i, statistics->usage.waits.items[i].ticks);
    ranking_sort(&ranking);
    return ranking;
}

struct ranking statistics_rank_queues(const struct statistics *statistics)
{
    struct ranking ranking = {0};
    for (size_t i = 0; i < statistics->usage.queues.capacity; i++) {
        const struct peak *peak = &statistics->usage.queues.items[i].peak;
        if (peak->seen)
            ranking_add(statistics->trace->job, &ranking, i, (uint64_t)peak->value);
    }
    ranking_sort(&ranking);
    return ranking;
}

struct ranking statistics_rank_slices(const struct statistics *statistics)
{
    struct ranking ranking = {0};
    for (size_t i = 0; i < statistics->slice_totals.keyed.count; i++)
        ranking_add(statistics->trace->job, &ranking, i, statistics->slice_totals.items[i].ticks);
    ranking_sort(&ranking);
    return ranking;
}

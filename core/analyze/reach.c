#include "analyze/reach.h"

#include <stdlib.h>

/* A capture may stop inside a record. More damage than that at its end hides what happened last. */
enum { LONGEST_RECORD = 256 };

/* The first that is missing is given as the reason. */
static const struct lack {
    enum evidence evidence;
    const char *text;
} lacks[] = {
    {EVIDENCE_RECORDER, "no events from a kernel's recorder"},
    {EVIDENCE_SWITCHES, "no task switch in the trace"},
    {EVIDENCE_RESULTS, "this recorder gives no results of calls, so locks cannot be followed"},
    {EVIDENCE_LOCKS, "no lock in the trace"},
    {EVIDENCE_PRIORITIES, "no priorities in the trace"},
    {EVIDENCE_WAKE_UPS, "this recorder does not show when a task becomes ready"},
    {EVIDENCE_QUEUES, "no queue in the trace"},
    {EVIDENCE_HEAP, "no allocation in the trace"},
    {EVIDENCE_STACKS, "no stack report in the trace"},
    {EVIDENCE_INTERRUPTS, "no interrupt in the trace"},
};

static const struct lack state_lacks[] = {
    {EVIDENCE_MASKS, "the masks are not in this file"},
    {EVIDENCE_PROCESSOR_STATE, "no registers of a Cortex-M"},
    {EVIDENCE_PAINTED_STACKS, "stacks are not painted"},
    {EVIDENCE_FREE_HEAP, "no heap of the kernel's"},
    {EVIDENCE_LOOKS, "that takes `trc why --looks`"},
};

static unsigned evidence_of_members(const struct model *model)
{
    unsigned evidence = 0;
    for (size_t i = model->first_actor; i < model_actor_count(model); i++) {
        const struct actor *actor = model_actor(model, i);
        if (actor->is_isr && actor->runs)
            evidence |= EVIDENCE_INTERRUPTS;
        else if (!actor->is_isr && actor->has_priority)
            evidence |= EVIDENCE_PRIORITIES;
    }
    for (size_t i = 0; i < model_resource_count(model); i++) {
        enum object_class type = model_resource(model, i)->type;
        if (type == OBJECT_MUTEX || type == OBJECT_SEMAPHORE)
            evidence |= EVIDENCE_LOCKS;
        else if (type == OBJECT_QUEUE)
            evidence |= EVIDENCE_QUEUES;
    }
    return evidence;
}

static unsigned evidence_of(const struct model *model)
{
    unsigned blind_spots = model->trace->info.blind_spots;
    unsigned evidence = model->evidence | evidence_of_members(model);
    evidence |= model->source == TRC_FROM_RECORDER ? EVIDENCE_RECORDER : 0;
    evidence |= model->scheduling ? EVIDENCE_SWITCHES : 0;
    evidence |= model->heap.allocations || model->heap.failures ? EVIDENCE_HEAP : 0;
    evidence |= blind_spots & BLIND_TO_RESULTS ? 0 : EVIDENCE_RESULTS;
    evidence |= blind_spots & BLIND_TO_WAKE_UPS ? 0 : EVIDENCE_WAKE_UPS;
    return blind_spots & BLIND_TO_PRIORITIES ? evidence & ~(unsigned)EVIDENCE_PRIORITIES : evidence;
}

static void add_name(struct job *job, struct finding_names *names, trc_name name)
{
    trc_name *last = ARRAY_PUSH(job, names);
    if (last)
        *last = name;
}

static void list_silent(struct reach *reach, struct model *model)
{
    model_adopt_table_tasks(model);
    for (size_t i = model->first_actor; i < model_actor_count(model); i++) {
        const struct actor *task = model_actor(model, i);
        if (!task->is_isr && !task->is_startup && !model_has_run(model, task) && !task->id.retired)
            add_name(model->job, &reach->silent_tasks, task->id.name);
    }
    const struct trace_info *info = &model->trace->info;
    for (size_t i = 0; i < info->objects.count; i++) {
        if (model_row_is_silent(model, &info->objects.items[i]))
            add_name(model->job, &reach->silent_names, info->objects.items[i].name);
    }
}

/* The processor alone can prove a failure, but not that there is none. */
static const char *obstacle_of_look(const struct trace *trace, const struct look *look)
{
    if (look_has_kernel(look))
        return NULL;
    if (look->kernel.traits)
        return "the kernel's state cannot be read, and there is no recorder";
    if (!target_has_symbols(trace->target) || !trace->target->sections.count)
        return "there are no symbols to find the kernel by; give the firmware's ELF file";
    return "the firmware has no recorder, and no kernel that trc knows";
}

static const char *obstacle_of(const struct model *model)
{
    const struct trace *trace = model->trace;
    const struct input_faults *faults = &model->faults;
    uint64_t events = trace->event_count - MIN(trace->event_count, faults->gap_events);
    const struct look *look = looks_newest(trace->looks);
    if (look_has_kernel(look) && !look->kernel.scheduler.started)
        return "the scheduler has not been started";
    if (!events && look)
        return obstacle_of_look(trace, look);
    if (!events)
        return "the trace has no events";
    if (trace->info.diagnosis && trace->damage_count)
        return "the input is noise, or no trace";
    if (trace->info.lacks_cores)
        return "the files of some cores are missing";
    if (trace->info.is_snapshot && faults->is_dump_damaged)
        return "the dump is cut short or damaged";
    if (trace->info.is_snapshot && faults->ends_damaged)
        return "the newest dump cannot be read";
    if (trace->damage_count > events / 4 + 1 || faults->lost > events ||
        (!trace->info.is_snapshot && trace->skipped_bytes > trace->stream_bytes / 2))
        return "most of the trace is damaged or lost";
    if (trace->last_skipped_bytes > LONGEST_RECORD)
        return "the end of the trace is damaged";
    return NULL;
}

void reach_measure(struct reach *reach, struct model *model, const struct findings *findings)
{
    const struct trace_info *info = &model->trace->info;
    uint64_t span = model_elapsed(model, model->start);
    *reach = (struct reach){
        .trace = model->trace,
        .findings = findings,
        .evidence = evidence_of(model),
        .has_time = model->has_time,
        .seen_ticks = span - MIN(span, model->unseen_ticks),
        .span_ticks = span,
        .gaps = model->gaps - MIN(model->gaps, MAX(model->restarts, model->has_gap_before_halt)),
        .restarts = model->restarts,
        .lacks_start = info->wrapped,
        .lacks_end = info->stopped_when_full || info->recorder_error || model->was_stopped,
        .obstacle = obstacle_of(model),
    };
    /* The kernel's state says what a task that never ran is doing. */
    if (model->source == TRC_FROM_RECORDER && !(reach->evidence & EVIDENCE_KERNEL_STATE))
        list_silent(reach, model);
}

void reach_free(struct reach *reach)
{
    free(reach->silent_tasks.items);
    free(reach->silent_names.items);
}

static bool has_all(const struct reach *reach, unsigned needs)
{
    return needs && (reach->evidence & needs) == needs;
}

bool reach_covers(const struct reach *reach, enum finding_kind kind)
{
    return has_all(reach, finding_types[kind].needs_of_trace) ||
           has_all(reach, finding_types[kind].needs_of_state);
}

bool reach_covers_any(const struct reach *reach)
{
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!(finding_types[kind].traits & IS_OF_THE_TRACE) &&
            reach_covers(reach, (enum finding_kind)kind))
            return true;
    }
    return false;
}

const char *reach_lack(const struct reach *reach, enum finding_kind kind)
{
    unsigned of_state = finding_types[kind].needs_of_state;
    bool has_state = reach->evidence & EVIDENCE_KERNEL_STATE;
    /* To call a kind unchecked right below a finding of it would puzzle. */
    if (findings_find(reach->findings, kind, TRC_NO_NAME))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(state_lacks) && has_state && !reach_covers(reach, kind); i++) {
        if (of_state & ~reach->evidence & state_lacks[i].evidence)
            return state_lacks[i].text;
    }
    if (has_state && !reach->trace->event_count && !reach_covers(reach, kind) &&
        finding_types[kind].needs_of_trace)
        return "no recorder";
    unsigned missing = finding_types[kind].needs_of_trace & ~reach->evidence;
    for (size_t i = 0; i < COUNT_OF(lacks) && !reach_covers(reach, kind); i++) {
        if (missing & lacks[i].evidence)
            return lacks[i].text;
    }
    return NULL;
}

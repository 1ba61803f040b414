/* The model's life, its clock, and which part each kind of event goes to. */
#include <stdlib.h>

#include "analyze/model/parts.h"

/* Never that of an event. */
#define NO_SIGNATURE UINT32_MAX

void model_init(struct model *model, struct trace *trace)
{
    *model = (struct model){
        .trace = trace,
        .job = trace->job,
        .preempted_key = names_add_string(&trace->names, "preempted"),
        .signature = NO_SIGNATURE,
        .first_run = UINT64_MAX,
    };
    registry_init(&model->actors, &trace->names, sizeof(struct actor));
    registry_init(&model->resources, &trace->names, sizeof(struct resource));
}

void model_free(struct model *model)
{
    for (size_t i = 0; i < model_actor_count(model); i++)
        timing_free(model_actor(model, i)->timing);
    registry_free(&model->actors);
    registry_free(&model->resources);
    free(model->cores.items);
    free(model->heap.blocks.items);
    id_map_free(&model->heap.places);
    free(model->known_tasks.items);
    free(model->known_resources.items);
    free(model->known_cores.items);
    id_map_free(&model->table_rows);
    id_map_free(&model->contexts);
    id_map_free(&model->other_objects);
    id_map_free(&model->actors_at_halt);
}

void model_observe(struct model *model, struct observer *observer)
{
    struct observer **last = &model->observers;
    while (*last)
        last = &(*last)->next;
    observer->model = model;
    observer->next = NULL;
    *last = observer;
    model->observes_events |= observer->event != NULL;
    model->observes_scheduling |= observer->core_changed || observer->task_changed;
}

static void forget_everything(struct model *model)
{
    model_settle(model);
    NOTIFY(model, forgetting, observer);
    forget_heap(model);
    forget_cores(model);
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        struct actor *task = model->known_tasks.items[i];
        forget_task(model, task, task->state == TASK_DELETED ? TASK_DELETED : TASK_UNKNOWN);
        task->listed = false;
    }
    model->known_tasks.count = 0;
    forget_resources(model);
}

/* A timed event with the signature of the one before needs no look at its source or its clock. */
static inline uint32_t signature_of(const struct trc_event *event)
{
    return ((uint32_t)event->source << 16 | event->flags) & (0xFFFF0000U | TRC_HAS_TICKS);
}

/* What is known ends with the event before the gap, so the clock stays where it is. */
static void apply_gap(struct model *model, const struct trc_event *event)
{
    model->now = model->before;
    model->faults.gap_events++;
    if (event->kind == TRC_LOST)
        model->faults.lost += event_number(event, TRC_KEY_COUNT, 0);
    /* A recorder counts its own records, so it notices whatever the ITM drops of them. */
    if (model->source == TRC_FROM_RECORDER && event->source == TRC_FROM_ITM)
        return;
    if (event->kind == TRC_DAMAGE) {
        model->faults.is_dump_damaged |= event->source == TRC_FROM_RECORDER;
        model->faults.ends_damaged = true;
    }
    model->restarting |= event->kind == TRC_RESTART && model->source == TRC_FROM_RECORDER;
    if (!model->after_gap && !model->defers_gaps)
        forget_everything(model);
    model->after_gap = true;
    model->signature = NO_SIGNATURE;
}

static void apply_stack_report(struct model *model, const struct trc_event *event)
{
    (void)event;
    model->evidence |= EVIDENCE_STACKS;
}

static void apply_queue_flush(struct model *model, const struct trc_event *event)
{
    struct trc_arg none_left = {TRC_KEY_WAITING, TRC_ARG_UNSIGNED, {0}};
    struct trc_event emptying = *event;
    emptying.args = &none_left;
    emptying.arg_count = 1;
    apply_queue_call(model, &emptying);
}

typedef void event_rule(struct model *model, const struct trc_event *event);

/* The last place stands for every kind from there on, and has no rule. */
enum { RULE_COUNT = VOCABULARY_SIZE + 1 };

static event_rule *const rules[RULE_COUNT] = {
    [TRC_LOST] = apply_gap,
    [TRC_DAMAGE] = apply_gap,
    [TRC_RESTART] = apply_gap,
    [TRC_OVERFLOW] = apply_gap,
    [TRC_TASK_SWITCH] = apply_task_switch,
    [TRC_TASK_CREATE] = apply_task_create,
    [TRC_TASK_DELETE] = apply_task_delete,
    [TRC_TASK_READY] = apply_task_ready,
    [TRC_TASK_DELAY] = apply_delay,
    [TRC_TASK_DELAY_UNTIL] = apply_delay,
    [TRC_TASK_SUSPEND] = apply_task_suspend,
    [TRC_TASK_RESUME] = apply_task_call,
    [TRC_TASK_NOTIFY] = apply_task_call,
    [TRC_TASK_NOTIFY_TAKE] = apply_task_call,
    [TRC_TASK_NOTIFY_WAIT] = apply_task_call,
    [TRC_PRIORITY_SET] = apply_priority,
    [TRC_PRIORITY_INHERIT] = apply_priority,
    [TRC_PRIORITY_DISINHERIT] = apply_priority,
    [TRC_ISR_BEGIN] = apply_isr_begin,
    [TRC_ISR_RESUME] = apply_isr_resume,
    [TRC_ISR_END] = apply_isr_end,
    [TRC_QUEUE_CREATE] = apply_create,
    [TRC_QUEUE_DELETE] = apply_delete,
    [TRC_QUEUE_SEND] = apply_queue_call,
    [TRC_QUEUE_RECEIVE] = apply_queue_call,
    [TRC_QUEUE_PEEK] = apply_queue_call,
    [TRC_QUEUE_FLUSH] = apply_queue_flush,
    [TRC_MUTEX_CREATE] = apply_create,
    [TRC_MUTEX_DELETE] = apply_delete,
    [TRC_MUTEX_TAKE] = apply_take,
    [TRC_MUTEX_GIVE] = apply_give,
    [TRC_SEMAPHORE_CREATE] = apply_create,
    [TRC_SEMAPHORE_DELETE] = apply_delete,
    [TRC_SEMAPHORE_TAKE] = apply_take,
    [TRC_SEMAPHORE_GIVE] = apply_give,
    [TRC_MALLOC] = apply_malloc,
    [TRC_FREE] = apply_free,
    [TRC_UNUSED_STACK] = apply_stack_report,
    [TRC_EXCEPTION_ENTER] = apply_exception,
    [TRC_EXCEPTION_EXIT] = apply_isr_end,
    [TRC_EXCEPTION_RETURN] = apply_exception,
};

/* A recorder's stream may travel among ITM packets, whose times are those of another clock. */
static NEVER_INLINE bool follow_clock(struct model *model, const struct trc_event *event)
{
    if (model->source == TRC_FROM_RECORDER && event->source != TRC_FROM_RECORDER)
        return false;
    bool timed = event->flags & TRC_HAS_TICKS;
    bool is_first = model->source == TRC_FROM_INPUT;
    model->event = NULL;
    bool new_clock = (timed && !model->has_time) ||
                     (event->source == TRC_FROM_RECORDER && model->source != TRC_FROM_RECORDER);
    if (model->after_gap || new_clock) {
        if (!is_first && (model->defers_gaps || !model->after_gap))
            forget_everything(model);
        model->gaps += model->after_gap && !is_first;
        model->restarts += model->restarting;
        if (timed && !new_clock && event->ticks > model->now)
            model->unseen_ticks += event->ticks - model->now;
        if (timed || new_clock)
            model->now = timed ? event->ticks : 0;
        model->known_since = model->heap.since = model->now;
    }
    if (new_clock) {
        if (event->source != model->source)
            model->first_actor = model_actor_count(model);
        model->has_time = timed;
        model->start = model->now;
        model->first_run = UINT64_MAX;
        model->unseen_ticks = 0;
    }
    model->after_gap = model->restarting = model->faults.ends_damaged = false;
    model->is_timing = model->wants_timing && model->has_time;
    model->source = (enum trc_source)event->source;
    model->signature = timed ? signature_of(event) : NO_SIGNATURE;
    return true;
}

static ALWAYS_INLINE event_rule *rule_for(const struct trc_event *event)
{
    return rules[MIN(event->kind, RULE_COUNT - 1U)];
}

static ALWAYS_INLINE void apply(struct model *model, const struct trc_event *event)
{
    event_rule *rule = rule_for(event);
    uint64_t ticks = event->ticks;
    if (UNLIKELY(signature_of(event) != model->signature)) {
        if (rule != apply_gap && !follow_clock(model, event))
            return;
        ticks = event->flags & TRC_HAS_TICKS ? ticks : model->now;
    }
    model->event = event;
    model->before = model->now;
    model->now = ticks;
    if (rule)
        rule(model, event);
    else if (event->result)
        apply_other_call(model, event);
}

/* On a live source, the idle task may be recognised only after it has first run. */
static void adopt_new_roles(struct model *model)
{
    for (size_t i = 0; model->trace->info.has_new_roles && i < model_actor_count(model); i++) {
        struct actor *actor = model_actor(model, i);
        actor->is_idle =
            !actor->is_isr && names_role(&model->trace->names, actor->id.name) == NAME_IS_IDLE_TASK;
    }
}

/* The rules follow neither every kind of object, nor a task before its first switch. */
static void note_names(struct model *model, const struct trc_event *event, trc_name last_context)
{
    const struct trc_names *names = &model->trace->names;
    if (event->context && event->context != last_context)
        id_map_set(model->job, &model->contexts, names_identity(names, event->context), 1);
    if (event->object && !rule_for(event))
        id_map_set(model->job, &model->other_objects, names_identity(names, event->object), 1);
}

void model_consume(struct model *model, const struct trc_event *events, size_t count)
{
    const struct trc_event *end = events + count;
    adopt_new_roles(model);
    if (model->observes_events) {
        for (const struct trc_event *event = events; event < end; event++) {
            apply(model, event);
            note_names(model, event, event > events ? event[-1].context : TRC_NO_NAME);
            NOTIFY(model, event, observer, event);
        }
    } else {
        for (const struct trc_event *event = events; event < end; event++)
            apply(model, event);
    }
    model->event = NULL;
}

void model_consume_chosen(struct model *model, const struct trc_event *const *events, size_t count)
{
    adopt_new_roles(model);
    for (size_t i = 0; i < count; i++)
        apply(model, events[i]);
    model->event = NULL;
}

void model_finish(struct model *model)
{
    struct look *look = looks_newest(model->trace->looks);
    bool is_earlier_run = model->trace->info.maybe_earlier_run;
    model->was_stopped = look_has_kernel(look) && !is_earlier_run && has_outrun_trace(model, look);
    /* Events that stop short of the halt say nothing of the state at it. */
    if (look_has_kernel(look) && model->source == TRC_FROM_RECORDER &&
        (!model_table_is_current(model) || is_earlier_run)) {
        model->restarting = is_earlier_run;
        forget_everything(model);
        model->gaps++;
        model->has_gap_before_halt = true;
        model->restarts += is_earlier_run;
        model->known_since = model->now;
        model->restarting = model->after_gap = false;
    } else if (model_table_is_current(model) && !look_has_kernel(look)) {
        adopt_table_owners(model);
    }
    if (look && model->trace->looks->first_of_run && model->source != TRC_FROM_RECORDER)
        model->restarts++;
    model->ended = true;
    if (look)
        adopt_look(model, look);
    forget_everything(model);
}

struct actor *model_caller(const struct model *model, const struct trc_event *event)
{
    return caller_of(model, event);
}

const struct object_info *model_table_row(struct model *model, trc_name name)
{
    const struct trace_info *info = &model->trace->info;
    const struct trc_names *names = &model->trace->names;
    if (model->table_rows_seen > info->objects.count)
        model->table_rows_seen = 0;
    while (model->table_rows_seen < info->objects.count) {
        trc_name listed = info->objects.items[model->table_rows_seen++].name;
        id_map_set(model->job, &model->table_rows, names_identity(names, listed),
                   (uint32_t)model->table_rows_seen);
    }
    uint32_t place = id_map_get(&model->table_rows, names_identity(names, name));
    if (!place || place > info->objects.count || info->objects.items[place - 1].name != name)
        return NULL;
    return &info->objects.items[place - 1];
}

bool model_has_run(const struct model *model, const struct actor *task)
{
    return task->runs ||
           id_map_get(&model->contexts, names_identity(&model->trace->names, task->id.name));
}

bool model_row_is_silent(const struct model *model, const struct object_info *row)
{
    trc_name identity = names_identity(&model->trace->names, row->name);
    return row->type == OBJECT_OTHER && !registry_find(&model->actors, identity) &&
           !registry_find(&model->resources, identity) && !id_map_get(&model->contexts, identity) &&
           !id_map_get(&model->other_objects, identity) &&
           names_role(&model->trace->names, row->name) != NAME_IS_RECORDERS_LOG;
}

bool model_table_is_current(const struct model *model)
{
    /* The table goes on changing after the recorder has stopped. */
    const struct trace_info *info = &model->trace->info;
    return info->is_snapshot && !info->stopped_when_full && !info->recorder_error &&
           !model->was_stopped && !model->ends_early && !model->after_gap;
}

/* The life, state and priority of tasks. */
#include "analyze/model/parts.h"

struct actor *admit_actor(struct model *model, trc_name name, bool is_isr)
{
    if (!name)
        return NULL;
    struct member *displaced = NULL;
    struct member *member = registry_admit(&model->actors, name, &displaced);
    if (displaced)
        forget_task(model, CONTAINER_OF(displaced, struct actor, id), TASK_UNKNOWN);
    if (!member)
        return NULL;

    struct actor *actor = CONTAINER_OF(member, struct actor, id);
    enum name_role role = names_role(&model->trace->names, name);
    actor->is_isr = is_isr;
    actor->is_idle = !is_isr && role == NAME_IS_IDLE_TASK;
    actor->is_startup = role == NAME_IS_STARTUP;
    const struct object_info *row = model_table_row(model, name);
    if (row && row->has_priority && !actor->has_priority) {
        actor->priority = row->priority;
        actor->has_priority = true;
    }
    if (model->wants_timing && !actor->timing)
        actor->timing = job_alloc(model->job, 1, sizeof(*actor->timing));
    if (!actor->timing)
        model->wants_timing = model->is_timing = false;
    return actor;
}

void model_adopt_table_tasks(struct model *model)
{
    const struct trace_info *info = &model->trace->info;
    /* The kernel has named every task already, perhaps by another handle. */
    if (model->evidence & EVIDENCE_KERNEL_STATE)
        return;
    for (size_t i = 0; i < info->objects.count; i++) {
        trc_name name = info->objects.items[i].name;
        trc_name identity = names_identity(&model->trace->names, name);
        if (info->objects.items[i].type == OBJECT_TASK &&
            !registry_find(&model->actors, identity) && !registry_has_retired(&model->actors, name))
            admit_actor(model, name, false);
    }
}

void list_task(struct model *model, struct actor *task)
{
    struct actor **place = ARRAY_PUSH(model->job, &model->known_tasks);
    if (place) {
        *place = task;
        task->listed = true;
    }
}

NEVER_INLINE void report_task(struct model *model, struct actor *task, enum task_state previous,
                              uint64_t since)
{
    task->changed = mark_of(model->event, model->now);
    NOTIFY(model, task_changed, observer, task, previous, since);
}

void forget_task(struct model *model, struct actor *task, enum task_state state)
{
    if (task->state != state)
        set_task_state(model, task, state);
    if (task->wait.active)
        end_wait(model, task, TRC_NO_RESULT);
    task->priority = actor_own_priority(task);
    task->woken = task->boosted = false;
}

void apply_task_create(struct model *model, const struct trc_event *event)
{
    struct actor *task = actor_named(model, event->object, false);
    if (!task || event->result == TRC_FAILED)
        return;
    /* Some kernels make a task ready before they say that it is created. */
    if (task->state != TASK_READY && task->state != TASK_RUNNING)
        forget_task(model, task, TASK_UNKNOWN);
    if (task->timing)
        task->timing->created_at = model->now;
    take_priority(task, event);
    claim_blocks(model, event, 2);
}

void apply_task_delete(struct model *model, const struct trc_event *event)
{
    struct actor *task = actor_named(model, event->object, false);
    if (!task || event->result == TRC_FAILED)
        return;
    forget_task(model, task, TASK_DELETED);
    registry_retire(&model->actors, &task->id);
}

static struct actor *find_waker(const struct model *model, const struct trc_event *event,
                                const struct actor *task)
{
    const struct core *core = core_of(model, event);
    if (!core)
        return NULL;
    trc_name awaited = task->wait.active ? task->wait.began.object : TRC_NO_NAME;
    bool signalled =
        core->signalled && (core->signalled == task->id.name || core->signalled == awaited);
    return signalled || core->nesting ? core->running : NULL;
}

/* A kernel also reports as ready a task that only moves to the list of another priority. */
static bool changes_priority(const struct model *model, const struct trc_event *event,
                             const struct actor *task)
{
    const struct actor *caller = caller_of(model, event);
    return task == model->reprioritised ||
           (caller && caller->wait.pending && caller->wait.began.kind == TRC_MUTEX_TAKE);
}

void apply_task_ready(struct model *model, const struct trc_event *event)
{
    struct actor *task = actor_named(model, event->object, false);
    if (!task)
        return;
    task->wait.pending = false;
    if (task->state == TASK_RUNNING || (task->state == TASK_READY && task->woken))
        return;
    bool woken = task->state == TASK_BLOCKED || task->state == TASK_SUSPENDED ||
                 !changes_priority(model, event, task);
    if (!woken && task->state == TASK_READY)
        return;
    task->woken = woken;
    task->waker = model->observes_scheduling ? find_waker(model, event, task) : NULL;
    set_task_state(model, task, TASK_READY);
}

void apply_task_suspend(struct model *model, const struct trc_event *event)
{
    struct actor *task =
        event->object ? actor_named(model, event->object, false) : caller_of(model, event);
    if (!task || task->is_isr || event->result == TRC_FAILED)
        return;
    if (task->state != TASK_RUNNING) {
        task->woken = false;
        set_task_state(model, task, TASK_SUSPENDED);
    } else if (!task->wait.pending) {
        /* It runs on until the next switch. */
        if (task->wait.active)
            end_wait(model, task, TRC_NO_RESULT);
        task->wait = (struct wait){mark_of(event, model->now), .pending = true};
    }
}

static void inherit(struct model *model, const struct trc_event *event, struct actor *holder)
{
    if (!holder->boosted)
        holder->base_priority = holder->priority;
    holder->boosted = true;
    const struct actor *waiter = caller_of(model, event);
    if (!waiter || waiter == holder)
        return;
    if (model_outranks(model, waiter, holder))
        holder->priority = waiter->priority;
    /* This names the holder even when its take is older than the trace. */
    struct resource *lock = waiter->wait.active ? waiter->wait.resource : NULL;
    if (lock && lock->type == OBJECT_MUTEX && !lock->holder)
        set_holder(model, lock, holder, NULL);
}

/* Zephyr records inheritance as a plain change, made by a task that is blocking on a mutex. */
static bool lends_priority(const struct model *model, const struct trc_event *event,
                           const struct actor *task)
{
    const struct actor *caller = caller_of(model, event);
    return event->kind == TRC_PRIORITY_INHERIT ||
           (event->kind == TRC_PRIORITY_SET && caller && caller != task &&
            task_is_waiting(caller) && caller->wait.began.kind == TRC_MUTEX_TAKE);
}

void apply_priority(struct model *model, const struct trc_event *event)
{
    struct actor *task = actor_named(model, event->object, false);
    if (!task || event->result == TRC_FAILED)
        return;
    model->has_lent_priority = lends_priority(model, event, task);
    if (model->has_lent_priority) {
        inherit(model, event, task);
    } else if (event->kind == TRC_PRIORITY_DISINHERIT && task->boosted) {
        task->priority = task->base_priority;
        task->boosted = false;
    } else {
        task->has_priority = false;
    }
    model->reprioritised = task;
    take_priority(task, event);
    if (!model->has_lent_priority && task->priority == task->base_priority)
        task->boosted = false;
}

/* Who holds which lock. */
#include "analyze/model/calls.h"

void apply_take(struct model *model, const struct trc_event *event)
{
    struct resource *lock = resource_of(model, event);
    const struct actor *caller = caller_of(model, event);
    bool has_waited = caller && caller->wait.active && caller->wait.resource == lock;
    struct actor *task = follow_call(model, event, lock);
    if (!lock || event->result != TRC_OK)
        return;
    /* Zephyr records a give as it returns, which is after the take by a waiter that outranks it. */
    bool is_ahead_of_give = has_waited && !lock->given_back && lock->holder != task;
    if (event->kind == TRC_SEMAPHORE_TAKE) {
        lock->signals |= lock->holder && (!is_ahead_of_give || lock->awaits_late_give);
        if (lock->signals)
            task = NULL;
    } else if (task && task == lock->holder && task->id.life == lock->holder_life) {
        lock->nesting++;
        return;
    }
    lock->given_back = false;
    if (is_ahead_of_give) {
        lock->awaits_late_give = true;
        lock->late_giver = lock->holder;
    }
    if (task || lock->holder)
        set_holder(model, lock, task, event);
}

static bool is_late_give(const struct resource *lock, const struct actor *task)
{
    if (!lock->awaits_late_give || !task || task == lock->holder)
        return false;
    return lock->late_giver ? task == lock->late_giver : lock->type == OBJECT_MUTEX && lock->holder;
}

void apply_give(struct model *model, const struct trc_event *event)
{
    struct resource *lock = resource_of(model, event);
    const struct actor *task = follow_call(model, event, lock);
    if (!lock || event->result != TRC_OK)
        return;
    if (UNLIKELY(is_late_give(lock, task))) {
        lock->awaits_late_give = false;
        lock->own_gives++;
        return;
    }
    if (event->kind == TRC_SEMAPHORE_GIVE) {
        const struct core *core = core_of(model, event);
        lock->signals |= (event->flags & TRC_FROM_ISR) || (core && core->nesting);
        /* The give that makes it available at the start says nothing either way. */
        lock->own_gives += task && task == lock->holder;
        lock->foreign_gives += lock->holder ? task != lock->holder : lock->given_back;
    }
    /* A task that has taken it again gives it in its own right. */
    lock->awaits_late_give &= task != lock->late_giver;
    lock->given_back = true;
    if (lock->nesting > 1 && task == lock->holder)
        lock->nesting--;
    else if (lock->holder)
        set_holder(model, lock, NULL, event);
}

void adopt_table_owners(struct model *model)
{
    const struct trace_info *info = &model->trace->info;
    for (size_t i = 0; i < info->objects.count && job_ok(model->job); i++) {
        const struct object_info *row = &info->objects.items[i];
        if (row->type != OBJECT_MUTEX || !row->has_owner || !row->owner)
            continue;
        struct resource *lock = admit_resource(model, row->name, OBJECT_MUTEX);
        if (lock && !lock->holder && !lock->given_back)
            set_holder(model, lock, actor_named(model, row->owner, false), NULL);
    }
}

void model_complete_table_owners(const struct model *model)
{
    struct trace_info *info = &model->trace->info;
    for (size_t i = 0; i < info->objects.count && model_table_is_current(model); i++) {
        struct object_info *row = &info->objects.items[i];
        const struct resource *lock = model_find_resource(model, row->name);
        if (row->type != OBJECT_MUTEX || row->has_owner || !lock)
            continue;
        row->has_owner = lock->holder ? !resource_is_abandoned(lock) : lock->given_back;
        row->owner = lock->holder ? lock->holder->id.name : TRC_NO_NAME;
    }
}

bool resource_is_lock(const struct resource *resource)
{
    if (resource->type != OBJECT_SEMAPHORE)
        return resource->type == OBJECT_MUTEX;
    return !resource->signals && resource->own_gives &&
           resource->own_gives >= 2 * resource->foreign_gives;
}

bool resource_is_abandoned(const struct resource *lock)
{
    return lock->holder && lock->holder->id.life != lock->holder_life;
}

struct actor *wait_holder(const struct actor *task)
{
    const struct resource *lock = task->wait.active ? task->wait.resource : NULL;
    trc_name call = task->wait.began.kind;
    if (!lock || (call != TRC_MUTEX_TAKE && call != TRC_SEMAPHORE_TAKE) ||
        resource_is_abandoned(lock))
        return NULL;
    if (lock->type != OBJECT_SEMAPHORE)
        return resource_is_lock(lock) ? lock->holder : NULL;
    /* A semaphore has no owner: a task that waits for one that it took last waits for a signal. */
    bool only_taken = !lock->signals && !lock->foreign_gives;
    return lock->holder != task && (only_taken || resource_is_lock(lock)) ? lock->holder : NULL;
}

/* Kernel calls: who waits for what, who holds which lock, and how full each queue is. */
#include "analyze/model/parts.h"

static void forget_resource(struct model *model, struct resource *resource)
{
    if (resource->holder)
        set_holder(model, resource, NULL, NULL);
    resource->depth = 0;
    resource->depth_known = resource->given_back = resource->refuses = false;
    resource->awaits_late_give = false;
}

NEVER_INLINE struct resource *admit_resource(struct model *model, trc_name name,
                                             enum object_class type)
{
    struct member *displaced = NULL;
    struct member *member = registry_find(&model->resources, name);
    if (!member && name)
        member = registry_admit(&model->resources, name, &displaced);
    if (displaced)
        forget_resource(model, CONTAINER_OF(displaced, struct resource, id));
    if (!member)
        return NULL;

    struct resource *resource = CONTAINER_OF(member, struct resource, id);
    if (type != OBJECT_OTHER)
        resource->type = type;
    struct resource **place =
        resource->listed ? NULL : ARRAY_PUSH(model->job, &model->known_resources);
    if (place) {
        *place = resource;
        resource->listed = true;
    }
    return resource;
}

/* Null if the event names none, and when the job fails. */
static inline struct resource *resource_of(struct model *model, const struct trc_event *event)
{
    struct member *member = registry_find(&model->resources, event->object);
    if (LIKELY(member) && LIKELY(CONTAINER_OF(member, struct resource, id)->listed))
        return CONTAINER_OF(member, struct resource, id);
    return admit_resource(model, event->object, kind_acts_on(event->kind));
}

static void note_timeout(struct wait *wait, const struct trc_event *event)
{
    uint64_t timeout = event_number(event, TRC_KEY_TIMEOUT, 0);
    wait->forever = timeout == UINT32_MAX || timeout == UINT64_MAX;
    wait->timed = timeout && !wait->forever;
}

static NEVER_INLINE void begin_wait(struct model *model, const struct trc_event *event,
                                    struct actor *task, struct resource *resource)
{
    struct wait *wait = &task->wait;
    /* A stream buffer blocks by waiting for a notification. The buffer is the real wait. */
    if (task_is_waiting(task) && wait->resource && !resource) {
        wait->nests = true;
        if (!wait->forever && !wait->timed)
            note_timeout(wait, event);
        return;
    }
    /* A task that is woken and finds nothing blocks again, within the same call. */
    bool again = wait->active && wait->began.kind == event->kind && wait->resource == resource;
    if (wait->active && !again)
        end_wait(model, task, TRC_NO_RESULT);
    model->shows_blocks = true;
    wait->pending = true;
    if (again)
        return;
    wait->began = mark_of(event, model->now);
    wait->began.sequence = ++model->marks;
    wait->resource = resource;
    wait->active = true;
    wait->nests = false;
    note_timeout(wait, event);
    NOTIFY(model, wait_began, observer, task);
}

/* A call that returns while the task is in one that blocked. */
static inline void return_in_wait(struct model *model, const struct trc_event *event,
                                  struct actor *task, const struct resource *resource)
{
    struct wait *wait = &task->wait;
    if (wait->resource == resource)
        end_wait(model, task, event->result);
    else if (wait->nests && !resource)
        wait->nests = false;
    /* Until it is switched out it is inside the call, as when a condition variable unlocks. */
    else if (!wait->pending)
        end_wait(model, task, TRC_NO_RESULT);
}

/* What every call means for its caller, which is returned if it is a task. */
static inline struct actor *follow_call(struct model *model, const struct trc_event *event,
                                        struct resource *resource)
{
    struct core *core = core_of(model, event);
    if (!core || !core->running)
        return NULL;
    bool from_isr = event->flags & TRC_FROM_ISR;
    if (model->observes_scheduling) {
        bool may_wake = (core->nesting || !from_isr) && event->result != TRC_BLOCKED;
        core->signalled = may_wake ? event->object : TRC_NO_NAME;
    }
    if (core->nesting || from_isr)
        return NULL;
    struct actor *task = core->running;
    if (event->result == TRC_BLOCKED)
        begin_wait(model, event, task, resource);
    else if (task->wait.active && event->result)
        return_in_wait(model, event, task, resource);
    return task;
}

void apply_create(struct model *model, const struct trc_event *event)
{
    struct resource *resource = event->result == TRC_FAILED ? NULL : resource_of(model, event);
    if (!resource)
        return;
    forget_resource(model, resource);
    resource->type = kind_acts_on(event->kind);
    resource->depth_known = resource->type == OBJECT_QUEUE;
    claim_blocks(model, event, 1);
}

void apply_delete(struct model *model, const struct trc_event *event)
{
    struct resource *resource = event->result == TRC_FAILED ? NULL : resource_of(model, event);
    if (!resource)
        return;
    forget_resource(model, resource);
    registry_retire(&model->resources, &resource->id);
}

void apply_delay(struct model *model, const struct trc_event *event)
{
    struct actor *task = caller_of(model, event);
    if (task && !task->is_isr && (!event->result || event->result == TRC_BLOCKED)) {
        if (task->wait.active)
            end_wait(model, task, TRC_NO_RESULT);
        begin_wait(model, event, task, NULL);
        task->wait.began.result = TRC_NO_RESULT;
    }
}

void apply_task_call(struct model *model, const struct trc_event *event)
{
    follow_call(model, event, NULL);
}

void apply_other_call(struct model *model, const struct trc_event *event)
{
    /* Only an object that is waited for is worth keeping. */
    struct member *known = registry_find(&model->resources, event->object);
    if (known || event->result == TRC_BLOCKED)
        follow_call(model, event, resource_of(model, event));
    else
        follow_call(model, event, NULL);
}

void apply_queue_call(struct model *model, const struct trc_event *event)
{
    struct resource *queue = resource_of(model, event);
    follow_call(model, event, queue);
    if (!queue || event->kind == TRC_QUEUE_PEEK)
        return;
    if (event->result != TRC_OK) {
        queue->refuses |= event->kind == TRC_QUEUE_SEND && event->result != TRC_NO_RESULT;
        return;
    }
    queue->refuses = false;
    const struct trc_arg *waiting = event_arg(event, TRC_KEY_WAITING);
    if (waiting) {
        queue->depth = (int64_t)MIN(waiting->value.number, UINT32_MAX);
        queue->depth_known = true;
    } else {
        queue->depth += event->kind == TRC_QUEUE_SEND ? 1 : -1;
        queue->depth_known &= queue->depth >= 0;
    }
    NOTIFY(model, depth_changed, observer, queue);
}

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

void forget_resources(struct model *model)
{
    for (size_t i = 0; i < model->known_resources.count; i++) {
        forget_resource(model, model->known_resources.items[i]);
        model->known_resources.items[i]->listed = false;
    }
    model->known_resources.count = 0;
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

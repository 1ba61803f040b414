/* What is done for every kernel call. It is inline because a stream has millions a second. */
#ifndef TRC_ANALYZE_MODEL_CALLS_H
#define TRC_ANALYZE_MODEL_CALLS_H

#include "analyze/model/parts.h"

void begin_wait(struct model *model, const struct trc_event *event, struct actor *task,
                struct resource *resource);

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

/* Null if the event names none, and when the job fails. */
static inline struct resource *resource_of(struct model *model, const struct trc_event *event)
{
    struct member *member = registry_find(&model->resources, event->object);
    if (LIKELY(member) && LIKELY(CONTAINER_OF(member, struct resource, id)->listed))
        return CONTAINER_OF(member, struct resource, id);
    return admit_resource(model, event->object, kind_acts_on(event->kind));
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

#endif

/* Kernel calls: who waits for what, and how full each queue is. */
#include "analyze/model/calls.h"

static void note_timeout(struct wait *wait, const struct trc_event *event)
{
    uint64_t timeout = event_number(event, TRC_KEY_TIMEOUT, 0);
    wait->forever = timeout == UINT32_MAX || timeout == UINT64_MAX;
    wait->timed = timeout && !wait->forever;
}

NEVER_INLINE void begin_wait(struct model *model, const struct trc_event *event, struct actor *task,
                             struct resource *resource)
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

/* Cuts each run of housekeeping events down to its last. */
#include "analyze/housekeeping.h"

#include <stdlib.h>

#include "base/event_queue.h"
#include "trc/vocabulary.h"

struct housekeeping_filter {
    struct sink sink;
    struct trace *trace;
    struct sink *next;
    uint64_t *left_out;
    struct event_queue held; /* the newest event of a run */
    trc_name last_task;      /* other than the recorder's */
    bool recorder_runs;
};

static bool is_recorders_task(const struct housekeeping_filter *self, trc_name name)
{
    return names_role(&self->trace->names, name) == NAME_IS_RECORDERS_TASK;
}

static bool is_housekeeping_switch(struct housekeeping_filter *self, trc_name task)
{
    bool is_return = self->recorder_runs && task == self->last_task;
    self->recorder_runs = is_recorders_task(self, task);
    if (!self->recorder_runs)
        self->last_task = task;
    return self->recorder_runs || is_return;
}

static bool is_housekeeping(struct housekeeping_filter *self, const struct trc_event *event)
{
    switch (event->kind) {
    case TRC_OS_TICK:
        return true;
    case TRC_TASK_SWITCH:
        return is_housekeeping_switch(self, event->object);
    case TRC_TASK_READY:
        return is_recorders_task(self, event->object);
    case TRC_TASK_DELAY:
    case TRC_UNUSED_STACK:
        return is_recorders_task(self, event->context);
    default:
        return false;
    }
}

static void pass_held(struct housekeeping_filter *self)
{
    if (self->held.count) {
        self->next->consume(self->next, event_queue_front(&self->held), 1);
        event_queue_pop(&self->held);
    }
}

static void consume(struct sink *sink, const struct trc_event *events, size_t count)
{
    struct housekeeping_filter *self = CONTAINER_OF(sink, struct housekeeping_filter, sink);
    for (const struct trc_event *event = events; event < events + count; event++) {
        if (!is_housekeeping(self, event)) {
            pass_held(self);
            self->next->consume(self->next, event, 1);
            continue;
        }
        if (self->held.count) {
            event_queue_pop(&self->held);
            ++*self->left_out;
        }
        event_queue_push(self->trace->job, &self->held, event);
    }
}

static void finish(struct sink *sink)
{
    struct housekeeping_filter *self = CONTAINER_OF(sink, struct housekeeping_filter, sink);
    pass_held(self);
    if (self->next->finish)
        self->next->finish(self->next);
}

static void destroy(struct sink *sink)
{
    struct housekeeping_filter *self = CONTAINER_OF(sink, struct housekeeping_filter, sink);
    self->next->destroy(self->next);
    event_queue_free(&self->held);
    free(self);
}

struct sink *housekeeping_filter_open(struct trace *trace, uint64_t *left_out, struct sink *next)
{
    struct housekeeping_filter *self = next ? job_alloc(trace->job, 1, sizeof *self) : NULL;
    if (!self) {
        if (next)
            next->destroy(next);
        return NULL;
    }
    self->sink = (struct sink){.consume = consume, .finish = finish, .destroy = destroy};
    self->trace = trace;
    self->next = next;
    self->left_out = left_out;
    return &self->sink;
}

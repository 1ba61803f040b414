#include "analyze/wording.h"

static char *describe_wait(const struct model *model, const struct wait *wait)
{
    struct job *job = model->job;
    trc_name call = wait->began.kind;
    if (call == TRC_TASK_DELAY || call == TRC_TASK_DELAY_UNTIL)
        return job_format(job, "sleeps");
    if (call == TRC_TASK_NOTIFY_TAKE || call == TRC_TASK_NOTIFY_WAIT)
        return job_format(job, "waits for a notification");
    if (!wait->resource)
        return job_format(job, "waits in %s", names_label(&model->trace->names, call));
    const char *object = model_label(model, &wait->resource->id);
    if (call == TRC_QUEUE_SEND)
        return job_format(job, "waits for room in %s", object);
    if (call == TRC_QUEUE_RECEIVE || call == TRC_QUEUE_PEEK)
        return job_format(job, "waits for an item from %s", object);
    return job_format(job, "waits for %s", object);
}

char *describe_activity(const struct model *model, const struct actor *task)
{
    static const char *const phrases[] = {
        [TASK_UNKNOWN] = "is in a state that the trace does not show",
        [TASK_RUNNING] = "is running",
        [TASK_READY] = "is ready, but not running",
        [TASK_BLOCKED] = "is blocked, in a call that is not recorded",
        [TASK_SUSPENDED] = "is suspended",
        [TASK_DELETED] = "has been deleted",
    };
    if (task_is_waiting(task))
        return describe_wait(model, &task->wait);
    if (task->state == TASK_UNKNOWN && !model_has_run(model, task))
        return job_format(model->job, "never ran in the trace");
    return job_format(model->job, "%s", phrases[task->state]);
}

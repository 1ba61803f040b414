#include "analyze/rules/halt_rule.h"

trc_name halt_task_name(const struct rule *rule, const struct kernel_task *task)
{
    const struct actor *actor = task ? model_actor_at_halt(rule->model, task) : NULL;
    return actor ? actor->id.name : task ? task->name : TRC_NO_NAME;
}

void finding_locate_in(const struct rule *rule, struct finding *finding, struct backtrace backtrace)
{
    const struct trc_names *names = &rule->model->trace->names;
    finding_locate(finding, application_frames(names, halt_of(rule)->kernel.traits, backtrace));
}

void finding_locate_task(const struct rule *rule, struct finding *finding,
                         const struct kernel_task *task)
{
    const struct look *look = halt_of(rule);
    if (finding)
        finding_locate_in(rule, finding,
                          kernel_task_backtrace(rule->model->trace->target, &look->kernel,
                                                &look->processor, task));
}

void finding_say_task(const struct rule *rule, struct finding *finding,
                      const struct kernel_task *task)
{
    trc_name name = halt_task_name(rule, task);
    finding_say(finding, "%s", name ? label_of(rule, name) : "the firmware");
    finding_add_task(finding, name);
}

static bool ends_alike(struct backtrace a, struct backtrace b, size_t depth)
{
    return depth < a.count && depth < b.count &&
           a.frames[a.count - 1 - depth].function == b.frames[b.count - 1 - depth].function;
}

struct backtrace frames_shared_by_looks(const struct rule *rule, size_t looks,
                                        struct backtrace (*frames_of)(const struct look *look))
{
    const struct look *newest = halt_of(rule);
    struct backtrace shared = frames_of(newest);
    for (size_t back = 1; back < looks; back++) {
        size_t depth = 0;
        while (ends_alike(shared, frames_of(newest - back), depth))
            depth++;
        /* A stack that could not be unwound to its end says nothing. */
        if (depth)
            shared = backtrace_rest(shared, shared.count - depth);
    }
    return shared;
}

/* What is stuck at the end without a cycle to show for it, and what is still known of the cause. */
#include "analyze/rules/rule.h"
#include "analyze/wording.h"

enum { MAX_CHAIN = 64 };

/* A chain of waits that does not end is a deadlock, which has its own rule. */
static bool leads_to_cycle(const struct actor *task)
{
    for (int steps = 0; task && steps < MAX_CHAIN; steps++)
        task = task_blocker(task);
    return task != NULL;
}

static struct finding *add_wait(const struct rule *rule, enum finding_kind kind,
                                enum severity severity, const struct actor *task)
{
    const struct model *model = rule->model;
    struct finding *finding = findings_add(rule->findings, kind, severity);
    uint64_t ticks = model_elapsed(model, task->wait.began.ticks);
    finding_place(finding, "since", task->wait.began.ticks, model->now);
    finding_say(finding, "%s has waited %s for %s%s", label_of(rule, task->id.name),
                span_of(rule, ticks).text,
                task->wait.began.kind == TRC_QUEUE_SEND ? "room in " : "",
                label_of(rule, task->wait.resource->id.name));
    finding_add_task(finding, task->id.name);
    finding_add_object(finding, task->wait.resource->id.name);
    finding_add_number(finding, "wait_ticks", ticks);
    finding_prove(finding, task->wait.resource->taken);
    finding_prove(finding, task->wait.began);
    return finding;
}

static void report_abandoned(const struct rule *rule, const struct actor *task)
{
    const struct actor *holder = task->wait.resource->holder;
    struct finding *finding = add_wait(rule, FINDING_ABANDONED_LOCK, PROBLEM, task);
    finding_say(finding, ", which %s still held when it was deleted",
                label_of(rule, holder->id.name));
    finding_add_task(finding, holder->id.name);
    if (holder->state == TASK_DELETED)
        finding_prove(finding, holder->changed);
    finding_advise(finding, "Deleting a task does not give back its locks.");
}

static void report_long_wait(const struct rule *rule, const struct actor *task)
{
    const struct actor *holder = task_blocker(task);
    struct finding *finding = add_wait(rule, FINDING_LONG_WAIT, NOTE, task);
    if (!holder) {
        if (task->wait.began.kind != TRC_QUEUE_SEND)
            finding_say(finding, "; the trace does not show who holds it");
        return;
    }
    char *activity = describe_activity(rule->model, holder);
    finding_say(finding, "; its holder %s %s", label_of(rule, holder->id.name),
                activity ? activity : "");
    free(activity);
    finding_add_task(finding, holder->id.name);
    if (task_is_waiting(holder))
        finding_prove(finding, holder->wait.began);
}

static void examine_wait(const struct rule *rule, const struct actor *task)
{
    const struct resource *resource = task_is_waiting(task) ? task->wait.resource : NULL;
    if (!resource)
        return;
    /* To wait long for an item or a signal is what most tasks do. */
    bool for_lock = resource_is_lock(resource);
    if (for_lock && resource_is_abandoned(resource))
        report_abandoned(rule, task);
    else if ((for_lock || task->wait.began.kind == TRC_QUEUE_SEND) && !leads_to_cycle(task) &&
             lasts_long(rule->model, model_elapsed(rule->model, task->wait.began.ticks)))
        report_long_wait(rule, task);
}

/* The table names an owner of which the ring no longer holds one event. */
static void report_silent_owners(const struct rule *rule)
{
    const struct model *model = rule->model;
    struct finding *finding = NULL;
    size_t count = 0;
    for (size_t i = 0; i < model->known_resources.count; i++) {
        const struct resource *lock = model->known_resources.items[i];
        const struct actor *owner = lock->holder;
        if (!owner || lock->taken.kind || owner->runs || owner->state != TASK_UNKNOWN)
            continue;
        if (!count)
            finding = findings_add(rule->findings, FINDING_HELD_LOCK, NOTE);
        finding_say(finding, "%s%s holds %s", count++ ? ", " : "", label_of(rule, owner->id.name),
                    label_of(rule, lock->id.name));
        finding_add_task(finding, owner->id.name);
        finding_add_object(finding, lock->id.name);
    }
    if (!finding)
        return;
    bool several = finding->tasks.count > 1;
    finding_say(
        finding,
        ", by the recorder's table; %s in the %s that the trace covers, and what %s is unknown",
        several ? "none of these tasks ran" : "it did not run",
        span_of(rule, model_elapsed(model, model->start)).text,
        several ? "they wait for" : "it waits for");
    finding_advise(finding, several ? "This may be a deadlock that is older than the ring. Halt "
                                      "sooner, or give the recorder a larger buffer."
                                    : "Halt sooner, or give the recorder a larger buffer.");
}

static void forgetting(struct observer *observer)
{
    const struct rule *rule = RULE_STATE(struct rule, observer);
    const struct model *model = rule->model;
    if (!model->ended)
        return;
    for (size_t i = 0; i < model->known_tasks.count; i++)
        examine_wait(rule, model->known_tasks.items[i]);
    if (model->scheduling && model->trace->info.wrapped && !model->gaps)
        report_silent_owners(rule);
}

const struct rule_type stuck_rule = {sizeof(struct rule), {.forgetting = forgetting}};

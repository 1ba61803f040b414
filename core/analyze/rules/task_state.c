/* The answer to `trc why --task`: what one task is doing at the end, and who holds it up. */
#include <string.h>

#include "analyze/rules/rule.h"
#include "analyze/wording.h"
#include "base/pattern.h"

enum { MAX_CHAIN = 16, MAX_LOCKS_SHOWN = 8, MAX_NAMES_SUGGESTED = 12 };

static void say_activity(const struct rule *rule, struct finding *finding, const struct actor *task)
{
    char *activity = describe_activity(rule->model, task);
    finding_say(finding, " %s", activity ? activity : "");
    free(activity);
}

static void describe_chain(const struct rule *rule, struct finding *finding,
                           const struct actor *first)
{
    const struct actor *chain[MAX_CHAIN] = {first};
    for (size_t length = 1; length < MAX_CHAIN; length++) {
        const struct actor *waiter = chain[length - 1];
        const struct actor *holder = task_blocker(waiter);
        if (!holder)
            return;
        finding_say(finding, ", held by %s", label_of(rule, holder->id.name));
        finding_prove(finding, waiter->wait.resource->taken);
        for (size_t i = 0; i < length; i++) {
            if (chain[i] == holder)
                return;
        }
        finding_say(finding, ", which");
        say_activity(rule, finding, holder);
        finding_add_task(finding, holder->id.name);
        finding_prove(finding, task_is_waiting(holder) ? holder->wait.began : holder->changed);
        chain[length] = holder;
    }
}

static void describe_locks(const struct rule *rule, struct finding *finding,
                           const struct actor *task)
{
    const struct model *model = rule->model;
    size_t count = 0;
    for (size_t i = 0; i < model->known_resources.count && count < MAX_LOCKS_SHOWN; i++) {
        const struct resource *lock = model->known_resources.items[i];
        if (lock->holder != task || !resource_is_lock(lock))
            continue;
        if (count++)
            finding_say(finding, " and ");
        else
            finding_say(finding, "; %s holds ", label_of(rule, task->id.name));
        finding_say(finding, "%s", label_of(rule, lock->id.name));
        finding_add_object(finding, lock->id.name);
        finding_prove(finding, lock->taken);
    }
}

static void describe_known(const struct rule *rule, struct finding *finding,
                           const struct actor *task)
{
    const struct model *model = rule->model;
    bool waiting = task_is_waiting(task);
    struct mark since = waiting ? task->wait.began : task->changed;
    finding_place(finding, "since", since.ticks, model->now);
    finding_prove(finding, since);
    finding_add_number(finding, "for_ticks", model_elapsed(model, since.ticks));
    say_activity(rule, finding, task);
    if (waiting && task->wait.resource) {
        const struct actor *holder = task_blocker(task);
        finding_add_object(finding, task->wait.resource->id.name);
        finding_add_name(finding, "waits_for", task->wait.resource->id.name);
        finding_add_name(finding, "holder", holder ? holder->id.name : TRC_NO_NAME);
        describe_chain(rule, finding, task);
    }
    const struct actor *running = model->cores_used == 1 ? model->cores.items[0].running : NULL;
    if (task->state == TASK_READY && running) {
        finding_say(finding, "; the processor is with ");
        describe_ranked(rule, finding, running);
    }
}

static void describe_task(const struct rule *rule, const struct actor *task)
{
    const struct model *model = rule->model;
    struct finding *finding = findings_add(rule->findings, FINDING_TASK_STATE, NOTE);
    enum task_state state = task_is_waiting(task) ? TASK_BLOCKED : task->state;
    finding_add_name(finding, "state",
                     names_add_string(&model->trace->names, task_state_text(state)));
    describe_ranked(rule, finding, task);
    finding_locate_actor(finding, task);
    if (finding && state != TASK_UNKNOWN)
        finding->title = task_state_text(state);
    if (state != TASK_UNKNOWN)
        describe_known(rule, finding, task);
    else if (!model_has_run(model, task))
        finding_say(finding,
                    " did not run in the %s that the trace covers, so what it waits for is unknown",
                    span_of(rule, model_elapsed(model, model->start)).text);
    else if (model->gaps && task->changed.ticks <= model->known_since)
        finding_say(finding, " has not been seen since the last gap, so its state is unknown");
    else
        say_activity(rule, finding, task);
    describe_locks(rule, finding, task);
}

static void describe_silent(const struct rule *rule, trc_name name)
{
    const struct model *model = rule->model;
    struct finding *finding = findings_add(rule->findings, FINDING_TASK_STATE, NOTE);
    finding_add_name(finding, "state",
                     names_add_string(&model->trace->names, task_state_text(TASK_UNKNOWN)));
    finding_add_task(finding, name);
    finding_say(finding,
                "%s is in the recorder's table, but has no event in the %s that the trace covers; "
                "if it is a task, it did not run, and what it waits for is unknown",
                label_of(rule, name), span_of(rule, model_elapsed(model, model->start)).text);
}

static void refuse(const struct rule *rule)
{
    const struct model *model = rule->model;
    struct bytes known = {0};
    size_t count = 0;
    for (size_t i = 0; i < model_actor_count(model) && count <= MAX_NAMES_SUGGESTED; i++) {
        const struct actor *actor = model_actor(model, i);
        const char *name = count < MAX_NAMES_SUGGESTED ? model_label(model, &actor->id) : "...";
        if (actor->is_isr)
            continue;
        const char *lead = count++ ? ", " : "; it has ";
        bytes_append(model->job, &known, lead, strlen(lead));
        bytes_append(model->job, &known, name, strlen(name));
    }
    job_fail(model->job, TRC_BAD_USAGE, "the trace has no task called %s%.*s",
             rule->subjects->items[0], (int)known.count,
             known.count ? (const char *)known.items : "");
    free(known.items);
}

static void forgetting(struct observer *observer)
{
    const struct rule *rule = RULE_STATE(struct rule, observer);
    struct model *model = rule->model;
    if (!model->ended)
        return;
    model_adopt_table_tasks(model);
    bool found = false;
    for (size_t i = 0; i < model_actor_count(model); i++) {
        const struct actor *task = model_actor(model, i);
        if (!task->is_isr && patterns_choose(rule->subjects, model_label(model, &task->id))) {
            describe_task(rule, task);
            found = true;
        }
    }
    const struct trace_info *info = &model->trace->info;
    for (size_t i = 0; i < info->objects.count; i++) {
        const struct object_info *row = &info->objects.items[i];
        if (model_row_is_silent(model, row) &&
            patterns_choose(rule->subjects, label_of(rule, row->name))) {
            describe_silent(rule, row->name);
            found = true;
        }
    }
    if (!found)
        refuse(rule);
}

const struct rule_type task_state_rule = {sizeof(struct rule), {.forgetting = forgetting}};

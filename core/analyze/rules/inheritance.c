/* Priority inheritance: the kernel raised a lock's holder to the priority of a waiter. */
#include "analyze/rules/rule.h"

/* What one task's waits at one lock lent. The holder and the marks are of the longest wait. */
struct inheritance {
    const struct actor *waiter;
    const struct resource *lock; /* null if the call is not recorded */
    uint64_t count, longest;
    struct mark waited, raised, ended;
    struct mark latest; /* of no kind, unless the wait that caused it goes on */
};

struct inheritances {
    struct rule rule;
    KEYED_OF(struct inheritance) found;
};

static uint64_t key_of(const struct actor *waiter)
{
    const struct resource *lock = waiter->wait.active ? waiter->wait.resource : NULL;
    return pair_key(waiter->id.index, lock ? lock->id.index : UINT32_MAX);
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct inheritances *state = RULE_STATE(struct inheritances, observer);
    const struct model *model = state->rule.model;
    const struct actor *waiter =
        event->kind == TRC_PRIORITY_INHERIT && event->object ? model_caller(model, event) : NULL;
    struct inheritance *record =
        waiter ? KEYED_GET(model->job, &state->found, key_of(waiter), RULE_MAX_RECORDS) : NULL;
    if (!record)
        return;
    record->waiter = waiter;
    record->lock = waiter->wait.active ? waiter->wait.resource : NULL;
    record->latest = mark_of(event, model->now);
    if (!record->count++)
        record->raised = record->latest;
}

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct inheritances *state = RULE_STATE(struct inheritances, observer);
    const struct model *model = state->rule.model;
    struct inheritance *record =
        task->wait.began.kind == TRC_MUTEX_TAKE ? KEYED_FIND(&state->found, key_of(task)) : NULL;
    if (!record || !record->latest.kind)
        return;
    uint64_t ticks = model_elapsed(model, task->wait.began.ticks);
    if (result && (ticks > record->longest || !record->ended.kind)) {
        record->longest = ticks;
        record->waited = task->wait.began;
        record->raised = record->latest;
        record->ended = mark_of(model->event, model->now);
    }
    record->latest.kind = TRC_NO_NAME;
}

static void report(const struct rule *rule, const struct inheritance *record)
{
    struct finding *finding = findings_add(rule->findings, FINDING_PRIORITY_INHERITANCE, NOTE);
    const char *waiter = label_of(rule, record->waiter->id.name);
    finding_place(finding, "at", record->raised.ticks, record->ended.ticks);
    finding_say(finding, "%s took on the priority of %s", label_of(rule, record->raised.object),
                waiter);
    if (record->lock) {
        finding_say(finding, ", which waited for %s", label_of(rule, record->lock->id.name));
        finding_add_object(finding, record->lock->id.name);
    }
    if (record->ended.kind) {
        finding_say(finding, " for %s", span_of(rule, record->longest).text);
        finding_add_number(finding, "wait_ticks", record->longest);
    }
    if (record->count > 1)
        finding_say(finding, "; this is %s of %" PRIu64,
                    record->ended.kind ? "the longest" : "the first", record->count);
    finding_add_task(finding, record->waiter->id.name);
    finding_add_task(finding, record->raised.object);
    finding_add_name(finding, "waiter", record->waiter->id.name);
    finding_add_name(finding, "holder", record->raised.object);
    finding_add_number(finding, "count", record->count);
    finding_prove(finding, record->waited);
    finding_prove(finding, record->raised);
    finding_prove(finding, record->ended);
}

static void conclude(struct rule *rule)
{
    const struct inheritances *state = RULE_STATE(struct inheritances, rule);
    for (size_t i = 0; i < state->found.keyed.count; i++)
        report(rule, &state->found.items[i]);
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct inheritances, rule)->found);
}

const struct rule_type inheritance_rule = {
    sizeof(struct inheritances),
    {.wait_ended = wait_ended, .event = see_event},
    conclude,
    release,
};

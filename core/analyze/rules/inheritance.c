/* Priority inheritance: the kernel raised a lock's holder to the priority of a waiter. */
#include "analyze/rules/rule.h"

/* What one waiter lent one holder at one lock. The marks are of the longest wait. */
struct inheritance {
    const struct actor *waiter;
    const struct resource *lock; /* null if the call is not recorded */
    uint64_t count, longest;
    struct mark waited, raised, ended;
};

/* The inheritance that a task's present wait has caused. */
struct loan {
    struct mark raised; /* of no kind when there is none */
    size_t record;
};

struct inheritances {
    struct rule rule;
    KEYED_OF(struct inheritance) found;
    KEYED_OF(struct loan) loans; /* by the waiter's index */
};

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct inheritances *state = RULE_STATE(struct inheritances, observer);
    const struct model *model = state->rule.model;
    if (!model->has_lent_priority || !kind_has(event->kind, KIND_SETS_PRIORITY))
        return;
    const struct actor *waiter = model_caller(model, event);
    const struct actor *holder = model->reprioritised;
    if (!waiter || !holder || !event->object)
        return;
    const struct resource *lock = waiter->wait.active ? waiter->wait.resource : NULL;
    struct inheritance *record = KEYED_GET(model->job, &state->found,
                                           contention_key(waiter, holder, lock), RULE_MAX_RECORDS);
    struct loan *loan = KEYED_GET(model->job, &state->loans, waiter->id.index, RULE_MAX_RECORDS);
    if (record && !record->count++)
        *record = (struct inheritance){waiter, lock, 1, .raised = mark_of(event, model->now)};
    if (record && loan && lock)
        *loan = (struct loan){mark_of(event, model->now), (size_t)(record - state->found.items)};
}

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct inheritances *state = RULE_STATE(struct inheritances, observer);
    const struct model *model = state->rule.model;
    struct loan *loan = KEYED_FIND(&state->loans, task->id.index);
    if (!loan || !loan->raised.kind)
        return;
    struct inheritance *record = &state->found.items[loan->record];
    uint64_t ticks = model_elapsed(model, task->wait.began.ticks);
    if (result && (ticks > record->longest || !record->ended.kind)) {
        record->longest = ticks;
        record->waited = task->wait.began;
        record->raised = loan->raised;
        record->ended = mark_of(model->event, model->now);
    }
    loan->raised.kind = TRC_NO_NAME;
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
        finding_say(finding, "; the wait %s after %s",
                    record->ended.result == TRC_OK ? "ended" : "timed out",
                    span_of(rule, record->longest).text);
        finding_add_number(finding, "wait_ticks", record->longest);
    }
    if (record->count > 1)
        finding_say(finding, ", %s of %" PRIu64, record->ended.kind ? "the longest" : "the first",
                    record->count);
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
    struct inheritances *state = RULE_STATE(struct inheritances, rule);
    KEYED_FREE(&state->found);
    KEYED_FREE(&state->loans);
}

const struct rule_type inheritance_rule = {
    sizeof(struct inheritances),
    {.wait_ended = wait_ended, .event = see_event},
    conclude,
    release,
};

/* Timeouts: calls that blocked and then failed. Code may well expect them, so they are notes. */
#include "analyze/rules/rule.h"

struct timeout_record {
    const struct actor *task;
    const struct resource *resource;
    uint64_t waits, timeouts;
    struct mark waited, failed; /* the last */
};

struct timeouts {
    struct rule rule;
    KEYED_OF(struct timeout_record) records;
};

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct timeouts *state = RULE_STATE(struct timeouts, observer);
    const struct model *model = state->rule.model;
    const struct resource *resource = task->wait.resource;
    /* A send that fails is reported as a full queue. */
    if (!result || !resource || task->wait.began.kind == TRC_QUEUE_SEND)
        return;
    struct timeout_record *record =
        KEYED_GET(model->job, &state->records, pair_key(task->id.index, resource->id.index),
                  RULE_MAX_RECORDS);
    if (!record)
        return;
    record->waits++;
    if (result == TRC_FAILED)
        *record = (struct timeout_record){task,
                                          resource,
                                          record->waits,
                                          record->timeouts + 1,
                                          task->wait.began,
                                          mark_of(model->event, model->now)};
}

static void report(const struct rule *rule, const struct timeout_record *record)
{
    struct finding *finding = findings_add(rule->findings, FINDING_TIMEOUT, NOTE);
    uint64_t ticks = record->failed.ticks - MIN(record->waited.ticks, record->failed.ticks);
    finding_place(finding, "at", record->failed.ticks, 0);
    finding_say(finding,
                "%s gave up on %s after %s; %" PRIu64 " of its %" PRIu64 " wait%s there ended so",
                label_of(rule, record->task->id.name), label_of(rule, record->resource->id.name),
                span_of(rule, ticks).text, record->timeouts, record->waits, plural(record->waits));
    finding_add_task(finding, record->task->id.name);
    finding_add_object(finding, record->resource->id.name);
    finding_add_number(finding, "count", record->timeouts);
    finding_add_number(finding, "wait_ticks", ticks);
    finding_prove(finding, record->waited);
    finding_prove(finding, record->failed);
}

static void conclude(struct rule *rule)
{
    const struct timeouts *state = RULE_STATE(struct timeouts, rule);
    for (size_t i = 0; i < state->records.keyed.count; i++) {
        if (state->records.items[i].timeouts)
            report(rule, &state->records.items[i]);
    }
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct timeouts, rule)->records);
}

const struct rule_type timeout_rule = {
    sizeof(struct timeouts), {.wait_ended = wait_ended}, conclude, release};

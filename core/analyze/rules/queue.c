/* Full queues: sends that failed, which is a problem once nothing empties the queue any more. */
#include "analyze/rules/rule.h"

enum { JAM_FAILURES = 3, USUAL_JAM_FACTOR = 2 };

struct queue_record {
    const struct resource *queue;
    uint64_t sends, failures;
    struct mark first_failure, last_failure, last_receive;

    /* The failures since an item last went in or out. */
    uint64_t jam_failures, jam_gaps;
    struct mark jam_began;
    uint64_t longest_cleared_jam;
};

struct queues {
    struct rule rule;
    KEYED_OF(struct queue_record) records;
};

static uint64_t jam_length(const struct queue_record *record)
{
    uint64_t last = record->last_failure.ticks;
    return record->jam_failures ? last - MIN(last, record->jam_began.ticks) : 0;
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct queues *state = RULE_STATE(struct queues, observer);
    const struct model *model = state->rule.model;
    bool sends = event->kind == TRC_QUEUE_SEND;
    if ((!sends && event->kind != TRC_QUEUE_RECEIVE) ||
        (event->result != TRC_OK && !(sends && event->result == TRC_FAILED)))
        return;
    const struct resource *queue = model_find_resource(model, event->object);
    struct queue_record *record =
        queue ? KEYED_GET(model->job, &state->records, queue->id.index, RULE_MAX_RECORDS) : NULL;
    if (!record)
        return;
    record->queue = queue;
    record->sends += sends;
    if (event->result == TRC_OK || record->jam_gaps != model->gaps) {
        record->longest_cleared_jam = MAX(record->longest_cleared_jam, jam_length(record));
        record->jam_failures = 0;
        record->jam_gaps = model->gaps;
    }
    if (!sends)
        record->last_receive = mark_of(event, model->now);
    if (event->result != TRC_FAILED)
        return;
    record->last_failure = mark_of(event, model->now);
    if (!record->failures++)
        record->first_failure = record->last_failure;
    if (!record->jam_failures++)
        record->jam_began = record->last_failure;
}

static bool is_jammed(const struct model *model, const struct queue_record *record)
{
    return record->jam_failures >= JAM_FAILURES && record->jam_gaps == model->gaps &&
           lasts_long(model, jam_length(record)) &&
           jam_length(record) / USUAL_JAM_FACTOR > record->longest_cleared_jam;
}

static void report(const struct rule *rule, const struct queue_record *record)
{
    bool jammed = is_jammed(rule->model, record);
    struct mark first = jammed ? record->jam_began : record->first_failure;
    struct finding *finding =
        findings_add(rule->findings, FINDING_QUEUE_FULL, jammed ? PROBLEM : NOTE);
    finding_place(finding, jammed ? "since" : "at", first.ticks, record->last_failure.ticks);
    finding_say(finding, "%" PRIu64 " of %" PRIu64 " sends to %s failed", record->failures,
                record->sends, label_of(rule, record->queue->id.name));
    if (first.context)
        finding_say(finding, ", first in %s", label_of(rule, first.context));
    finding_add_task(finding, first.context);
    if (jammed) {
        finding_say(finding, "; nothing has been received from it for %s or more",
                    span_of(rule, model_elapsed(rule->model, first.ticks)).text);
        if (record->last_receive.context)
            finding_say(finding, ", last by %s", label_of(rule, record->last_receive.context));
        finding_add_task(finding, record->last_receive.context);
        finding_prove(finding, record->last_receive);
        finding_needs(finding, record->last_receive.context);
    }
    finding_add_object(finding, record->queue->id.name);
    finding_add_number(finding, "count", record->failures);
    finding_prove(finding, first);
    finding_prove(finding, record->last_failure);
}

static void conclude(struct rule *rule)
{
    const struct queues *state = RULE_STATE(struct queues, rule);
    for (size_t i = 0; i < state->records.keyed.count; i++) {
        if (state->records.items[i].failures)
            report(rule, &state->records.items[i]);
    }
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct queues, rule)->records);
}

const struct rule_type queue_rule = {
    sizeof(struct queues), {.event = see_event}, conclude, release};

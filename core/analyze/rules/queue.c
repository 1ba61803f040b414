/* Full queues: sends that fail or block, because nothing empties the queue any more. */
#include "analyze/rules/rule.h"

/* A sender that waits for room for less than this is only being paced by its reader. */
enum { JAM_FAILURES = 3, BLOCKED_MS = 100 };

struct queue_record {
    const struct resource *queue;
    uint64_t sends, failures;
    struct mark first_failure, last_failure, last_receive;
    const struct actor *reader;

    /* Since an item last went in or out. */
    struct streak jam;
    uint64_t jam_failures;
    struct mark jam_began;
    const struct actor *blocked; /* a sender that waits for room, as the trace stops */
};

struct queues {
    struct rule rule;
    KEYED_OF(struct queue_record) records;
};

static struct queue_record *record_of(struct queues *state, const struct resource *queue)
{
    struct queue_record *record = queue ? KEYED_GET(state->rule.model->job, &state->records,
                                                    queue->id.index, RULE_MAX_RECORDS)
                                        : NULL;
    if (record)
        record->queue = queue;
    return record;
}

static void extend_jam(const struct model *model, struct queue_record *record, struct mark sign)
{
    if (!record->jam.active) {
        record->jam_began = sign;
        record->jam_failures = 0;
    }
    streak_extend(model, &record->jam, sign.ticks);
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct queues *state = RULE_STATE(struct queues, observer);
    const struct model *model = state->rule.model;
    bool sends = event->kind == TRC_QUEUE_SEND;
    if (!event->result || (!sends && event->kind != TRC_QUEUE_RECEIVE))
        return;
    struct queue_record *record = record_of(state, model_find_resource(model, event->object));
    if (!record)
        return;
    struct mark mark = mark_of(event, model->now);
    record->sends += sends && event->result != TRC_BLOCKED;
    if (sends && event->result != TRC_OK) {
        /* A sender that was left waiting before a gap, and did not fail since, has had room. */
        if (event->result == TRC_BLOCKED && record->jam_began.result == TRC_BLOCKED &&
            record->jam_began.context == event->context && !record->jam_failures &&
            !streak_is_current(model, &record->jam))
            streak_break(model, &record->jam);
        extend_jam(model, record, mark);
    } else if (record->jam.active) {
        if (streak_is_current(model, &record->jam))
            streak_extend(model, &record->jam, model->now);
        streak_break(model, &record->jam);
    }
    if (!sends) {
        record->last_receive = mark;
        record->reader = model_caller(model, event);
    } else if (event->result == TRC_FAILED) {
        record->last_failure = mark;
        record->jam_failures++;
        if (!record->failures++)
            record->first_failure = mark;
    }
}

static enum severity severity_of(const struct model *model, const struct queue_record *record)
{
    if (!streak_is_current(model, &record->jam))
        return NOTE;
    enum severity severity = streak_severity(model, &record->jam);
    if (record->blocked && (severity == PROBLEM || record->jam.halts.looks ||
                            lasts_ms(model, record->jam.seen_ticks, BLOCKED_MS)))
        return severity;
    if (record->jam_failures < JAM_FAILURES)
        return NOTE;
    /* A best-effort queue may stay full for ever. Only a reader that gave up shows a fault. */
    bool had_reader = record->reader && record->reader->state != TASK_SUSPENDED;
    return had_reader ? severity : MIN(severity, SUSPECT);
}

static void describe_jam(const struct rule *rule, struct finding *finding,
                         const struct queue_record *record)
{
    trc_name reader = record->last_receive.context;
    if (streak_is_timed(&record->jam))
        finding_say(finding, "; nothing has been received from it for %s",
                    streak_text(rule->model, &record->jam).text);
    if (reader)
        finding_say(finding, ", last by %s", label_of(rule, reader));
    finding_add_task(finding, reader);
    finding_needs(finding, reader);
    finding_prove(finding, record->last_receive);
    if (record->blocked)
        finding_settle_by(finding, "Its reader may only be slow." SETTLED_BY_TIME);
    else if (reader)
        finding_settle_by(finding,
                          "Its reader may only be busy, or the queue best-effort." SETTLED_BY_TIME);
    else
        finding_settle_by(finding, "A best-effort queue looks the same. If no item may be dropped, "
                                   "find out what its reader is doing.");
}

static void report(const struct rule *rule, const struct queue_record *record,
                   enum severity severity)
{
    const char *queue = label_of(rule, record->queue->id.name);
    bool is_jammed = severity != NOTE;
    bool only_waits = !is_jammed && !record->failures;
    struct mark first = is_jammed || only_waits ? record->jam_began : record->first_failure;
    struct finding *finding =
        findings_add(rule->findings, only_waits ? FINDING_LONG_WAIT : FINDING_QUEUE_FULL, severity);
    if (is_jammed || only_waits)
        finding_place_streak(finding, &record->jam, rule->model->now);
    else
        finding_place(finding, "at", first.ticks, record->last_failure.ticks);
    if (record->blocked && (is_jammed || only_waits)) {
        finding_say(finding, "%s waits for room in %s%s", label_of(rule, record->blocked->id.name),
                    queue, persistence_text(record->jam.halts).text);
        finding_add_task(finding, record->blocked->id.name);
        finding_holds_up(finding, record->blocked->id.name);
        finding_locate_actor(finding, record->blocked);
        finding_add_number(finding, "wait_ticks", streak_length(&record->jam));
    } else {
        finding_say(finding, "%" PRIu64 " of %" PRIu64 " sends to %s failed", record->failures,
                    record->sends, queue);
        if (first.context)
            finding_say(finding, ", first in %s", label_of(rule, first.context));
        finding_add_task(finding, first.context);
    }
    if (is_jammed || only_waits)
        describe_jam(rule, finding, record);
    finding_add_object(finding, record->queue->id.name);
    finding_add_number(finding, "count", record->failures);
    finding_prove(finding, first);
    finding_prove(finding, record->last_failure);
}

static void judge(struct queues *state)
{
    const struct model *model = state->rule.model;
    for (size_t i = 0; i < state->records.keyed.count; i++) {
        struct queue_record *record = &state->records.items[i];
        enum severity severity = severity_of(model, record);
        bool waits_long = record->blocked && lasts_long(model, record->jam.seen_ticks);
        if (severity != NOTE || waits_long || record->failures)
            report(&state->rule, record, severity);
    }
    KEYED_CLEAR(&state->records);
}

static void forgetting(struct observer *observer)
{
    struct queues *state = RULE_STATE(struct queues, observer);
    const struct model *model = state->rule.model;
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        const struct actor *task = model->known_tasks.items[i];
        struct queue_record *record =
            task_is_waiting(task) && task->wait.began.kind == TRC_QUEUE_SEND
                ? record_of(state, task->wait.resource)
                : NULL;
        if (!record)
            continue;
        /* The room that a receive makes may go to another sender. */
        struct mark sign = task->wait.began;
        sign.ticks = MAX(sign.ticks, record->last_receive.ticks);
        sign.is_inferred |= sign.ticks != task->wait.began.ticks;
        extend_jam(model, record, sign);
        if (task->wait.halts.looks > record->jam.halts.looks)
            record->jam.halts = task->wait.halts;
        if (model_run_ends(model) && !record->blocked)
            record->blocked = task;
    }
    if (model_run_ends(model))
        judge(state);
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct queues, rule)->records);
}

const struct rule_type queue_rule = {
    sizeof(struct queues),
    {.forgetting = forgetting, .event = see_event},
    .release = release,
};

#include "analyze/findings.h"

#include <stdlib.h>
#include <string.h>

const struct finding_type finding_types[FINDING_KIND_COUNT] = {
    [FINDING_TASK_STATE] = {"task_state", "state unknown"},
    [FINDING_RECORDER_ERROR] = {"recorder_error", "recorder error", true},
    [FINDING_DEADLOCK] = {"deadlock", "deadlock", true},
    [FINDING_ABANDONED_LOCK] = {"abandoned_lock", "abandoned lock", true},
    [FINDING_INTERRUPT_STORM] = {"interrupt_storm", "interrupt storm", true},
    [FINDING_PRIORITY_INVERSION] = {"priority_inversion", "priority inversion", true},
    [FINDING_STARVATION] = {"starvation", "starvation", true},
    [FINDING_HEAP_LEAK] = {"heap_leak", "heap leak", true},
    [FINDING_MALLOC_FAILED] = {"malloc_failed", "failed allocation", true},
    [FINDING_LOW_STACK] = {"low_stack", "low stack", true},
    [FINDING_QUEUE_FULL] = {"queue_full", "full queue", true},
    [FINDING_LONG_WAIT] = {"long_wait", "long wait"},
    [FINDING_HELD_LOCK] = {"held_lock", "lock held throughout"},
    [FINDING_PRIORITY_INHERITANCE] = {"priority_inheritance", "priority inheritance"},
    [FINDING_TIMEOUT] = {"timeout", "timeout"},
    [FINDING_RECORDER_WARNING] = {"recorder_warning", "recorder warning"},
    [FINDING_RECORDER_STOPPED] = {"recorder_stopped", "recorder stopped"},
    [FINDING_LOST_EVENTS] = {"lost_events", "lost events"},
    [FINDING_DAMAGE] = {"damage", "damaged input"},
};

enum { MAX_PHRASE = 1024, MAX_ACCOUNT = 4096, NAMES_CHECKED_FOR_REPEATS = 16 };

void findings_init(struct findings *findings, struct trace *trace)
{
    *findings = (struct findings){.trace = trace};
}

struct finding *findings_add(struct findings *findings, enum finding_kind kind,
                             enum severity severity)
{
    struct job *job = findings->trace->job;
    if (findings->counts[kind][severity]++ >= FINDINGS_MAX_ALIKE ||
        !ARRAY_RESERVE(job, &findings->list, findings->list.count + 1))
        return NULL;
    struct finding *finding = job_alloc(job, 1, sizeof(*finding));
    if (finding) {
        *finding = (struct finding){findings->trace, kind, severity, finding_types[kind].title};
        findings->list.items[findings->list.count++] = finding;
    }
    return finding;
}

static unsigned order_of(const struct finding *finding)
{
    bool leads = finding->severity == PROBLEM || finding->kind == FINDING_TASK_STATE;
    return (leads ? 0U : FINDING_KIND_COUNT) + finding->kind;
}

void findings_sort(struct findings *findings)
{
    struct finding **list = findings->list.items;
    for (size_t i = 1; i < findings->list.count; i++) {
        struct finding *finding = list[i];
        size_t place = i;
        for (; place && order_of(list[place - 1]) > order_of(finding); place--)
            list[place] = list[place - 1];
        list[place] = finding;
    }
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
    size_t count = 0;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        count += findings->counts[kind][severity];
    return count;
}

size_t findings_left_out(const struct findings *findings)
{
    return findings_count(findings, NOTE) + findings_count(findings, PROBLEM) -
           findings->list.count;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        struct finding *finding = findings->list.items[i];
        for (size_t row = 0; row < finding->rows.count; row++) {
            free(finding->rows.items[row].first);
            free(finding->rows.items[row].second);
        }
        free(finding->rows.items);
        free(finding->account.items);
        free(finding->tasks.items);
        free(finding->objects.items);
        free(finding);
    }
    free(findings->list.items);
}

void finding_place(struct finding *finding, const char *when, uint64_t start, uint64_t end)
{
    if (finding && finding->trace->has_time) {
        finding->when = when;
        finding->start = start;
        finding->end = MAX(start, end);
    }
}

void finding_say(struct finding *finding, const char *format, ...)
{
    if (!finding || finding->account.count >= MAX_ACCOUNT)
        return;
    char phrase[MAX_PHRASE];
    FORMAT_ARGUMENTS(phrase, format);
    struct job *job = finding->trace->job;
    bytes_append(job, &finding->account, phrase, strlen(phrase));
    if (finding->account.count >= MAX_ACCOUNT)
        bytes_append(job, &finding->account, " ...", 4);
}

void finding_advise(struct finding *finding, const char *advice)
{
    if (finding)
        finding->advice = advice;
}

void finding_add_row(struct finding *finding, trc_name task, char *first, char *second)
{
    struct finding_row *row = finding ? ARRAY_PUSH(finding->trace->job, &finding->rows) : NULL;
    if (row) {
        *row = (struct finding_row){task, first, second};
    } else {
        free(first);
        free(second);
    }
}

static void add_once(struct job *job, struct finding_names *names, trc_name name)
{
    for (size_t i = 0; i < MIN(names->count, (size_t)NAMES_CHECKED_FOR_REPEATS); i++) {
        if (names->items[i] == name)
            return;
    }
    trc_name *place = name ? ARRAY_PUSH(job, names) : NULL;
    if (place)
        *place = name;
}

void finding_add_task(struct finding *finding, trc_name task)
{
    if (finding)
        add_once(finding->trace->job, &finding->tasks, task);
}

void finding_add_object(struct finding *finding, trc_name object)
{
    if (finding)
        add_once(finding->trace->job, &finding->objects, object);
}

void finding_prove(struct finding *finding, struct mark mark)
{
    if (!finding || !mark.kind || finding->proof_count == FINDING_MAX_PROOFS)
        return;
    for (size_t i = 0; i < finding->proof_count; i++) {
        const struct mark *other = &finding->proofs[i];
        if (other->ticks == mark.ticks && other->kind == mark.kind &&
            other->object == mark.object && other->result == mark.result)
            return;
    }
    size_t place = finding->proof_count++;
    for (; place && finding->proofs[place - 1].ticks > mark.ticks; place--)
        finding->proofs[place] = finding->proofs[place - 1];
    finding->proofs[place] = mark;
}

static void add_fact(struct finding *finding, const char *key, enum trc_arg_type type,
                     uint64_t number)
{
    if (finding && finding->fact_count < FINDING_MAX_FACTS)
        finding->facts[finding->fact_count++] =
            (struct trc_arg){names_add_string(&finding->trace->names, key), type, {number}};
}

void finding_add_number(struct finding *finding, const char *key, uint64_t number)
{
    add_fact(finding, key, TRC_ARG_UNSIGNED, number);
}

void finding_add_name(struct finding *finding, const char *key, trc_name name)
{
    add_fact(finding, key, name ? TRC_ARG_NAME : TRC_ARG_NULL, name);
}

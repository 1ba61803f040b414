#include "analyze/findings.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PHRASE = 1024, MAX_ACCOUNT = 4096, NAMES_CHECKED_FOR_REPEATS = 16 };

void findings_init(struct findings *findings, struct trace *trace, const uint64_t *run)
{
    *findings = (struct findings){.trace = trace, .run = run};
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
        *finding =
            (struct finding){findings->trace,
                             kind,
                             severity,
                             finding_types[kind].title,
                             .run = *findings->run,
                             .stops_everything = finding_types[kind].traits & STOPS_EVERYTHING};
        findings->list.items[findings->list.count++] = finding;
    }
    return finding;
}

static void finding_free(struct finding *finding)
{
    for (size_t row = 0; row < finding->rows.count; row++) {
        free(finding->rows.items[row].first);
        free(finding->rows.items[row].second);
    }
    free(finding->rows.items);
    free(finding->account.items);
    free(finding->tasks.items);
    free(finding->objects.items);
    free(finding->holds_up.items);
    free(finding->needs.items);
    free(finding);
}

void findings_withdraw(struct findings *findings, struct finding *finding)
{
    if (!finding)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < findings->list.count; i++) {
        struct finding *other = findings->list.items[i];
        if (other->cause == finding)
            other->cause = NULL;
        if (other != finding)
            findings->list.items[kept++] = other;
    }
    findings->list.count = kept;
    findings->counts[finding->kind][finding->severity]--;
    finding_free(finding);
}

bool finding_names_have(const struct finding_names *names, trc_name name)
{
    for (size_t i = 0; i < names->count; i++) {
        if (names->items[i] == name)
            return true;
    }
    return false;
}

/* Events may know an object by its handle alone, and the kernel's state by a name as well. */
static bool mentions(const struct trc_names *names, const struct finding_names *list, trc_name name)
{
    for (size_t i = 0; i < list->count; i++) {
        trc_name item = list->items[i];
        if (item == name || item == names_identity(names, name) ||
            names_identity(names, item) == name)
            return true;
    }
    return false;
}

struct finding *findings_find(const struct findings *findings, enum finding_kind kind,
                              trc_name name)
{
    const struct trc_names *names = &findings->trace->names;
    for (size_t i = 0; i < findings->list.count; i++) {
        struct finding *finding = findings->list.items[i];
        if (finding->kind == kind && finding->severity != NOTE && finding->run == *findings->run &&
            (!name || mentions(names, &finding->tasks, name) ||
             mentions(names, &finding->objects, name)))
            return finding;
    }
    return NULL;
}

bool findings_stop_everything(const struct findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++) {
        const struct finding *finding = findings->list.items[i];
        if (finding->stops_everything && finding->severity != NOTE &&
            finding->run == *findings->run)
            return true;
    }
    return false;
}

size_t findings_count(const struct findings *findings, enum severity severity)
{
    size_t count = 0;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        count += findings->counts[kind][severity] - findings->allowed[kind][severity];
    return count;
}

size_t findings_left_out(const struct findings *findings)
{
    size_t count = 0;
    for (size_t kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        for (size_t severity = 0; severity < SEVERITY_COUNT; severity++)
            count += findings->counts[kind][severity];
    }
    return count - findings->list.count;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->list.count; i++)
        finding_free(findings->list.items[i]);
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

void finding_settle_by(struct finding *finding, const char *how)
{
    if (finding && finding->severity == SUSPECT)
        finding->to_settle = how;
}

void finding_locate(struct finding *finding, struct backtrace call_stack)
{
    const struct stack_frame *frames = call_stack.frames;
    size_t count = call_stack.count;
    if (!finding || !count || finding->place.function)
        return;
    finding->place = frame_place(&frames[0]);
    for (size_t i = 1;
         i < count && frames[i].function && finding->caller_count < FINDING_MAX_CALLERS; i++) {
        if (frames[i].exception != frames[0].exception || frames[i].hook)
            return;
        /* Of a recursion, one round says enough. */
        if (frames[i].line != frames[i - 1].line || frames[i].function != frames[i - 1].function)
            finding->callers[finding->caller_count++] = frame_place(&frames[i]);
    }
}

void finding_add_row(struct finding *finding, struct finding_row row)
{
    struct finding_row *last = finding ? ARRAY_PUSH(finding->trace->job, &finding->rows) : NULL;
    if (last) {
        *last = row;
    } else {
        free(row.first);
        free(row.second);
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

void finding_holds_up(struct finding *finding, trc_name name)
{
    if (finding) {
        finding->holds_up_unknown |= !name;
        add_once(finding->trace->job, &finding->holds_up, name);
    }
}

void finding_needs(struct finding *finding, trc_name name)
{
    if (finding) {
        finding->needs_unknown |= !name;
        add_once(finding->trace->job, &finding->needs, name);
    }
}

void finding_follows(struct finding *finding, struct finding *cause)
{
    for (const struct finding *other = cause; other; other = other->cause) {
        if (other == finding)
            return;
    }
    if (finding)
        finding->cause = cause;
}

/* Events of equal time keep their order, where that is known. */
static bool is_later(const struct mark *a, const struct mark *b)
{
    return a->ticks != b->ticks ? a->ticks > b->ticks : b->sequence && a->sequence > b->sequence;
}

void finding_prove(struct finding *finding, struct mark mark)
{
    if (!finding || !mark.kind || mark.is_inferred || finding->proof_count == FINDING_MAX_PROOFS)
        return;
    for (size_t i = 0; i < finding->proof_count; i++) {
        const struct mark *other = &finding->proofs[i];
        if (other->ticks == mark.ticks && other->kind == mark.kind &&
            other->object == mark.object && other->result == mark.result)
            return;
    }
    size_t place = finding->proof_count++;
    for (; place && is_later(&finding->proofs[place - 1], &mark); place--)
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

/* What the rules of `trc why` have found, and how a rule writes a finding down. */
#ifndef TRC_ANALYZE_FINDINGS_H
#define TRC_ANALYZE_FINDINGS_H

#include "analyze/model/mark.h"
#include "decode/trace.h"

/* In the order in which they are shown. */
enum finding_kind {
    FINDING_TASK_STATE,
    FINDING_RECORDER_ERROR,
    FINDING_DEADLOCK,
    FINDING_ABANDONED_LOCK,
    FINDING_INTERRUPT_STORM,
    FINDING_PRIORITY_INVERSION,
    FINDING_STARVATION,
    FINDING_HEAP_LEAK,
    FINDING_MALLOC_FAILED,
    FINDING_LOW_STACK,
    FINDING_QUEUE_FULL,
    FINDING_LONG_WAIT,
    FINDING_HELD_LOCK,
    FINDING_PRIORITY_INHERITANCE,
    FINDING_TIMEOUT,
    FINDING_RECORDER_WARNING,
    FINDING_RECORDER_STOPPED,
    FINDING_LOST_EVENTS,
    FINDING_DAMAGE,
    FINDING_KIND_COUNT
};

struct finding_type {
    const char *key;   /* for programs */
    const char *title; /* for people */
    bool can_be_problem;
};

extern const struct finding_type finding_types[FINDING_KIND_COUNT];

enum severity { NOTE, PROBLEM };

/* Further findings of one kind and severity are only counted. */
enum { FINDINGS_MAX_ALIKE = 32, FINDING_MAX_PROOFS = 12, FINDING_MAX_FACTS = 8 };

/* A line about one task, in two columns after its name. */
struct finding_row {
    trc_name task;
    char *first, *second;
};

struct finding_names {
    trc_name *items;
    size_t count, capacity;
};

/* Its texts hold names as the trace gives them, so they must be escaped wherever they go. */
struct finding {
    struct trace *trace;
    enum finding_kind kind;
    enum severity severity;
    const char *title;
    const char *when; /* "since", "at" and the like, or null when it has no time */
    uint64_t start, end;
    struct bytes account;              /* one sentence, with no NUL */
    ARRAY_OF(struct finding_row) rows; /* the same laid out, if that is clearer */
    const char *advice;                /* or null */
    struct finding_names tasks, objects;
    struct mark proofs[FINDING_MAX_PROOFS]; /* oldest first */
    size_t proof_count;
    struct trc_arg facts[FINDING_MAX_FACTS];
    size_t fact_count;
};

struct findings {
    struct trace *trace;
    ARRAY_OF(struct finding *) list;
    size_t counts[FINDING_KIND_COUNT][2]; /* by severity, with those that were left out */
};

void findings_init(struct findings *findings, struct trace *trace);

/* Null when there are too many, or the job fails. Everything below accepts a null finding. */
struct finding *findings_add(struct findings *findings, enum finding_kind kind,
                             enum severity severity);

/* Problems first, and then by kind. */
void findings_sort(struct findings *findings);
size_t findings_count(const struct findings *findings, enum severity severity);
size_t findings_left_out(const struct findings *findings);
void findings_free(struct findings *findings);

void finding_place(struct finding *finding, const char *when, uint64_t start, uint64_t end);
/* Adds to the account. */
PRINTF_LIKE(2) void finding_say(struct finding *finding, const char *format, ...);
void finding_advise(struct finding *finding, const char *advice);
/* Takes the two texts over; either may be null. */
void finding_add_row(struct finding *finding, trc_name task, char *first, char *second);
void finding_add_task(struct finding *finding, trc_name task);
void finding_add_object(struct finding *finding, trc_name object);
void finding_prove(struct finding *finding, struct mark mark);
void finding_add_number(struct finding *finding, const char *key, uint64_t number);
void finding_add_name(struct finding *finding, const char *key, trc_name name);

#endif

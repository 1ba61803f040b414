/* What the rules of `trc why` have found, and how a rule writes a finding down. */
#ifndef TRC_ANALYZE_FINDINGS_H
#define TRC_ANALYZE_FINDINGS_H

#include "analyze/finding_kinds.h"
#include "analyze/model/mark.h"
#include "decode/trace.h"
#include "kernel/call_stacks.h"

/* Further findings of one kind and severity are only counted. */
enum {
    FINDINGS_MAX_ALIKE = 32,
    FINDING_MAX_PROOFS = 12,
    FINDING_MAX_FACTS = 8,
    FINDING_MAX_CALLERS = 4
};

/* A line about one task, in two columns after its name. */
struct finding_row {
    trc_name task;
    char *first, *second;
    struct code_place place;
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
    const char *to_settle;             /* for a suspect: what else it may be, and how to tell */
    struct code_place place;           /* the culprit's */
    trc_name placed_task;              /* whose place that is, where that needs saying */
    struct code_place callers[FINDING_MAX_CALLERS];
    size_t caller_count;
    struct finding_names tasks, objects;
    struct mark proofs[FINDING_MAX_PROOFS]; /* oldest first */
    size_t proof_count;
    struct trc_arg facts[FINDING_MAX_FACTS];
    size_t fact_count;

    uint64_t run; /* how many restarts came before it */
    bool precedes_restart;
    bool is_allowed; /* the user has waived it */

    /* One finding follows from another when it needs what the other holds up. */
    struct finding_names holds_up, needs;
    bool holds_up_unknown, needs_unknown; /* tasks that the trace does not name */
    bool stops_everything;
    struct finding *cause; /* or null */
    bool cause_is_likely;  /* and not proved */
    size_t number;         /* its place in the sorted list, from 1 */
};

struct findings {
    struct trace *trace;
    ARRAY_OF(struct finding *) list;
    const uint64_t *run;                               /* the model's count of restarts */
    size_t counts[FINDING_KIND_COUNT][SEVERITY_COUNT]; /* with those that were left out */
    size_t allowed[FINDING_KIND_COUNT][SEVERITY_COUNT];
};

void findings_init(struct findings *findings, struct trace *trace, const uint64_t *run);

/* Null when there are too many, or the job fails. Everything below accepts a null finding. */
struct finding *findings_add(struct findings *findings, enum finding_kind kind,
                             enum severity severity);

/* Takes back a finding that later evidence has refuted or outdated, and frees it. */
void findings_withdraw(struct findings *findings, struct finding *finding);
/* The first of this kind that is no note and names this task or object; with no name, any. */
struct finding *findings_find(const struct findings *findings, enum finding_kind kind,
                              trc_name name);

/* Whether something has been found that would let no task make progress. */
bool findings_stop_everything(const struct findings *findings);

/* Those that the user has allowed do not count. */
size_t findings_count(const struct findings *findings, enum severity severity);
size_t findings_left_out(const struct findings *findings);
void findings_free(struct findings *findings);

void finding_place(struct finding *finding, const char *when, uint64_t start, uint64_t end);
/* Adds to the account. */
PRINTF_LIKE(2) void finding_say(struct finding *finding, const char *format, ...);
void finding_advise(struct finding *finding, const char *advice);
/* Has effect only on a suspect. */
void finding_settle_by(struct finding *finding, const char *how);
/* Gives it the culprit's place and callers. The first that is known stays. */
void finding_locate(struct finding *finding, struct backtrace call_stack);
/* Takes the row's two texts over; either may be null. */
void finding_add_row(struct finding *finding, struct finding_row row);
/* A task or an object that makes no progress because of this. No name stands for unknown tasks. */
void finding_holds_up(struct finding *finding, trc_name name);
/* A task or an object whose progress would end this. No name stands for an unknown task. */
void finding_needs(struct finding *finding, trc_name name);
/* For a rule that knows the cause itself. */
void finding_follows(struct finding *finding, struct finding *cause);
bool finding_names_have(const struct finding_names *names, trc_name name);
void finding_add_task(struct finding *finding, trc_name task);
void finding_add_object(struct finding *finding, trc_name object);
void finding_prove(struct finding *finding, struct mark mark);
void finding_add_number(struct finding *finding, const char *key, uint64_t number);
void finding_add_name(struct finding *finding, const char *key, trc_name name);

#endif

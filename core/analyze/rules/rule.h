/*
 * What a rule of `trc why` provides, and what rules share. A rule observes the model, and writes
 * findings. To add one, add its file here and its line in diagnosis.c.
 */
#ifndef TRC_ANALYZE_RULES_RULE_H
#define TRC_ANALYZE_RULES_RULE_H

#include <inttypes.h>
#include <stdlib.h>

#include "analyze/findings.h"
#include "analyze/keyed.h"
#include "analyze/model.h"
#include "analyze/moment.h"
#include "analyze/rules/streak.h"

/* A rule keeps notes on at most this many tasks or objects, and follows this many waits at once. */
enum { RULE_MAX_RECORDS = 1 << 14, RULE_MAX_WATCHED = 256 };

/* Healthy firmware has bursts, but none that holds up other work for this long. */
enum { PROOF_MS = 2000 };

/* Ends a suspect's sentence on what else it may be. */
#define SETTLED_BY_TIME                                                                            \
    " A few seconds more would tell: record for longer, or use `trc why --looks`."

/* The start of a rule's state, the rest of which begins zeroed. */
struct rule {
    struct observer observer;
    const struct rule_type *type;
    struct model *model;
    struct findings *findings;
    const struct patterns *subjects; /* the tasks that the user asked about */
};

struct rule_type {
    size_t size;
    struct observer observer;
    /* Optional. The model has finished. */
    void (*conclude)(struct rule *rule);
    /* Optional. */
    void (*release)(struct rule *rule);
};

extern const struct rule_type busy_rule, clock_rule, heap_trend_rule, deadlock_rule, heap_rule,
    inheritance_rule, inversion_rule, queue_rule, recorder_rule, stack_rule, starvation_rule,
    storm_rule, stuck_rule, task_state_rule, timeout_rule;

/* These judge the state at a halt. They come last, and may replace what the others have found. */
extern const struct rule_type failure_rule, kernel_data_rule, standstill_rule, drift_rule,
    shortage_rule, place_rule, restart_rule;

/* The state that begins with this observer, or with this rule. */
#define RULE_STATE(type, pointer) ((type *)(void *)(pointer))

static inline const char *label_of(const struct rule *rule, trc_name name)
{
    return names_label(&rule->model->trace->names, name);
}

static inline struct short_text span_of(const struct rule *rule, uint64_t ticks)
{
    return span_text(rule->model->trace, ticks);
}

/* A key for what one task suffers from another at a lock, which may be null. */
static inline uint64_t contention_key(const struct actor *waiter, const struct actor *holder,
                                      const struct resource *lock)
{
    uint64_t tasks = (uint64_t)waiter->id.index * REGISTRY_MAX_MEMBERS + holder->id.index;
    return tasks * (REGISTRY_MAX_MEMBERS + 1) + (lock ? lock->id.index : REGISTRY_MAX_MEMBERS);
}

/* False when the frequency is unknown. */
bool lasts_ms(const struct model *model, uint64_t ticks, uint64_t ms);

/* A quarter of what has been seen since the last gap, and 10 ms or more; or PROOF_MS. */
bool lasts_long(const struct model *model, uint64_t ticks);

/* The idle task, or one that the scheduler would pick only if `task` could not run. */
static inline bool is_lesser(const struct model *model, const struct actor *other,
                             const struct actor *task)
{
    return !other->is_isr && (other->is_idle || model_outranks(model, task, other));
}

/* False for what is meant to run only when nothing else does. */
bool can_starve(const struct model *model, const struct actor *task);

/* Who had the processor while somebody waited. A zeroed one is empty. */
struct rivals {
    struct rival {
        const struct actor *actor;
        uint64_t ticks;
        struct mark first; /* when it was first switched in */
    } list[6];             /* longest first */
    uint64_t ticks;
};

void rivals_add(struct rivals *rivals, const struct actor *actor, uint64_t ticks);

/* Says "Comms ran for 13.2 ms and Led for 80 us" of up to `most` of them, and names them. */
void rivals_describe(const struct rule *rule, struct finding *finding, const struct rivals *rivals,
                     size_t most);

/* Gives the finding the place where the task stands at the halt, if there was one. */
void finding_locate_actor(struct finding *finding, const struct actor *task);

/* Says "Comms (priority 3)", and names the task. */
void describe_ranked(const struct rule *rule, struct finding *finding, const struct actor *task);

#endif

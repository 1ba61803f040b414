/* Deadlock: following each task's wait to the lock's holder leads back to the same task. */
#include <string.h>

#include "analyze/rules/rule.h"

/* A cycle that a timeout broke is looked for only this far. One that stands may have any length. */
enum { MAX_BROKEN_LENGTH = 64 };

struct visit {
    uint64_t walk;
    struct finding *cycle; /* that the task is in, or is stuck behind */
    bool in_cycle;
};

/* The cycles through one lock that ended when a wait for it timed out. */
struct broken_cycle {
    const struct actor *waiter, *holder;
    struct mark waited, held_up, gave_up;
    uint64_t count;
    uint64_t closed; /* when it first formed, with no lock let go since */
};

struct deadlocks {
    struct rule rule;
    ARRAY_OF(struct visit) visits; /* by the task's index */
    uint64_t walks;
    KEYED_OF(struct broken_cycle) broken;
};

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct deadlocks *state = RULE_STATE(struct deadlocks, observer);
    const struct model *model = state->rule.model;
    const struct actor *holder = wait_holder(task);
    if (result != TRC_FAILED || !holder)
        return;
    uint32_t lock = task->wait.resource->id.index;
    const struct actor *next = holder;
    for (int steps = 0; next && next != task && steps < MAX_BROKEN_LENGTH; steps++)
        next = task_blocker(next);
    if (!next || next != task)
        return;
    struct broken_cycle *cycle = KEYED_GET(model->job, &state->broken, lock, RULE_MAX_RECORDS);
    if (!cycle)
        return;
    bool is_retry = cycle->count && cycle->held_up.ticks == holder->wait.began.ticks;
    uint64_t closed =
        is_retry ? cycle->closed : MAX(task->wait.began.ticks, holder->wait.began.ticks);
    *cycle = (struct broken_cycle){task,
                                   holder,
                                   task->wait.began,
                                   holder->wait.began,
                                   mark_of(model->event, model->now),
                                   cycle->count + 1,
                                   closed};
}

struct cycle_facts {
    uint64_t closed;
    bool permanent; /* no wait in it has a timeout */
    bool timed;     /* one is known to have */
    bool retries;   /* a wait has timed out, and begun again with the locks still held */
    bool backs_off; /* it has formed before, and its locks were then let go */
    bool has_semaphore, has_doubtful_lock;
    bool is_inferred;         /* the wait that closed it is older than the events */
    struct persistence halts; /* of the wait that has lasted through the fewest looks */
};

static struct cycle_facts examine(struct deadlocks *state, const struct actor *first)
{
    struct cycle_facts facts = {.permanent = true};
    uint64_t last_taken = 0;
    uint64_t last_broken = UINT64_MAX;
    uint64_t first_closed = UINT64_MAX;
    bool hides_isr_gives = state->rule.model->trace->info.blind_spots & BLIND_TO_ISR_CALLS;
    const struct actor *task = first;
    do {
        const struct resource *lock = task->wait.resource;
        if (task == first || task->wait.halts.looks < facts.halts.looks)
            facts.halts = task->wait.halts;
        if (task->wait.began.ticks >= facts.closed)
            facts.is_inferred = task->wait.began.is_inferred;
        facts.closed = MAX(facts.closed, task->wait.began.ticks);
        facts.permanent &= task->wait.forever;
        facts.timed |= task->wait.timed;
        if (lock->type == OBJECT_SEMAPHORE) {
            facts.has_semaphore = true;
            facts.has_doubtful_lock |= hides_isr_gives || !resource_is_lock(lock);
        }
        last_taken = MAX(last_taken, lock->taken.ticks);
        const struct broken_cycle *broken = KEYED_FIND(&state->broken, lock->id.index);
        if (broken) {
            last_broken = MIN(last_broken, broken->gave_up.ticks);
            first_closed = MIN(first_closed, broken->closed);
        }
        task = task_blocker(task);
    } while (task != first);
    facts.backs_off = !facts.permanent && last_broken < last_taken;
    facts.retries = !facts.permanent && !facts.backs_off && last_broken != UINT64_MAX;
    if (facts.retries)
        facts.closed = MIN(facts.closed, first_closed);
    return facts;
}

static enum severity severity_of(const struct model *model, const struct cycle_facts *facts)
{
    bool has_lasted = lasts_ms(model, model_elapsed(model, facts->closed), PROOF_MS) ||
                      persistence_severity(facts->halts) == PROBLEM;
    bool may_end = facts->timed || facts->retries || facts->has_semaphore;
    if (has_lasted)
        return facts->has_doubtful_lock ? SUSPECT : PROBLEM;
    if (facts->backs_off || (!model_run_ends(model) && (may_end || !facts->permanent)))
        return NOTE;
    return may_end ? SUSPECT : PROBLEM;
}

static void advise(const struct model *model, struct finding *finding,
                   const struct cycle_facts *facts, bool is_alone)
{
    if (finding->severity == NOTE && !model_run_ends(model))
        finding_advise(finding, "A gap in the trace follows, so whether it lasted is unknown.");
    else if (finding->severity == NOTE)
        finding_advise(finding, "A timeout has broken this cycle before, and may do so again.");
    else if (is_alone)
        finding_advise(finding, "A task that takes a lock twice needs a recursive mutex.");
    else
        finding_advise(finding, "Have every task take these locks in the same order.");
    if (facts->has_semaphore)
        finding_settle_by(finding, "A semaphore has no owner, so any task or interrupt may still "
                                   "give it. If none is meant to, this is a deadlock.");
    else if (facts->retries)
        finding_settle_by(finding, "It may give up after a few tries." SETTLED_BY_TIME);
    else
        finding_settle_by(finding, "A wait in the cycle has a timeout, after which the task may "
                                   "let go of its lock." SETTLED_BY_TIME);
}

static void describe_cycle(const struct rule *rule, struct finding *finding,
                           const struct actor *last)
{
    struct job *job = rule->model->job;
    const struct actor *waiter = last;
    do {
        const struct resource *held = waiter->wait.resource;
        const struct actor *task = task_blocker(waiter);
        const char *holds = label_of(rule, held->id.name);
        const char *wants = label_of(rule, task->wait.resource->id.name);
        finding_say(finding, "%s%s holds %s and waits for %s", waiter == last ? "" : "; ",
                    label_of(rule, task->id.name), holds, task == waiter ? "it again" : wants);
        finding_add_row(finding, (struct finding_row){
                                     task->id.name, job_format(job, "holds %s,", holds),
                                     job_format(job, "waits for %s", wants), actor_place(task)});
        finding_locate_actor(finding, task);
        finding_holds_up(finding, task->id.name);
        finding_add_task(finding, task->id.name);
        finding_add_object(finding, held->id.name);
        finding_prove(finding, held->taken);
        finding_prove(finding, task->wait.began);
        waiter = task;
    } while (waiter != last);
}

static struct finding *report_cycle(struct deadlocks *state, const struct actor *member)
{
    const struct rule *rule = &state->rule;
    /* Start from the first name in the alphabet, so that the same cycle always reads the same. */
    const struct actor *last = member;
    const struct actor *task = member;
    do {
        state->visits.items[task->id.index].in_cycle = true;
        if (strcmp(label_of(rule, task_blocker(task)->id.name),
                   label_of(rule, task_blocker(last)->id.name)) < 0)
            last = task;
        task = task_blocker(task);
    } while (task != member);

    struct cycle_facts facts = examine(state, member);
    enum severity severity = severity_of(rule->model, &facts);
    /* The same cycle may have been seen before a gap. */
    struct finding *earlier =
        findings_find(rule->findings, FINDING_DEADLOCK, last->wait.resource->id.name);
    if (earlier && (!rule->model->gaps || earlier->end >= rule->model->now))
        earlier = NULL;
    if (earlier && earlier->severity > severity)
        return NULL;
    if (earlier) {
        facts.closed = MIN(facts.closed, earlier->start);
        findings_withdraw(rule->findings, earlier);
    }
    struct finding *finding = findings_add(rule->findings, FINDING_DEADLOCK, severity);
    if (!finding)
        return NULL;
    /* Events that end before the halt do not show that it had begun. */
    if (!facts.is_inferred || facts.closed < rule->model->now)
        finding_place(finding, facts.is_inferred ? "since before" : "since", facts.closed,
                      rule->model->now);
    describe_cycle(rule, finding, last);
    if (facts.retries)
        finding_say(finding, "; a wait has timed out and begun again, with no lock let go");
    advise(rule->model, finding, &facts, task_blocker(member) == member);
    return finding;
}

static void report_stuck(const struct rule *rule, struct finding *cycle, const struct actor *task)
{
    const char *lock = label_of(rule, task->wait.resource->id.name);
    finding_say(cycle, "; %s is stuck behind them, waiting for %s", label_of(rule, task->id.name),
                lock);
    finding_add_row(cycle, (struct finding_row){task->id.name,
                                                job_format(rule->model->job, "is stuck too:"),
                                                job_format(rule->model->job, "waits for %s", lock),
                                                actor_place(task)});
    finding_holds_up(cycle, task->id.name);
    finding_add_task(cycle, task->id.name);
    finding_prove(cycle, task->wait.began);
}

/* Each task waits for at most one other, so every task is visited once. */
static void walk_from(struct deadlocks *state, const struct actor *start, uint64_t first_walk)
{
    struct visit *visits = state->visits.items;
    uint64_t walk = ++state->walks;
    const struct actor *task = start;
    for (; task && visits[task->id.index].walk < first_walk; task = task_blocker(task))
        visits[task->id.index] = (struct visit){walk};
    if (!task)
        return;
    const struct visit *met = &visits[task->id.index];
    struct finding *cycle = met->walk == walk ? report_cycle(state, task) : met->cycle;
    for (task = start; cycle && visits[task->id.index].walk == walk; task = task_blocker(task)) {
        struct visit *visit = &visits[task->id.index];
        if (visit->cycle)
            return;
        visit->cycle = cycle;
        if (!visit->in_cycle)
            report_stuck(&state->rule, cycle, task);
    }
}

static void forgetting(struct observer *observer)
{
    struct deadlocks *state = RULE_STATE(struct deadlocks, observer);
    const struct model *model = state->rule.model;
    if (!ARRAY_RESERVE(model->job, &state->visits, model_actor_count(model)))
        return;
    uint64_t first_walk = state->walks + 1;
    for (size_t i = 0; i < model->known_tasks.count; i++)
        walk_from(state, model->known_tasks.items[i], first_walk);
}

static void conclude(struct rule *rule)
{
    const struct deadlocks *state = RULE_STATE(struct deadlocks, rule);
    for (size_t i = 0; i < state->broken.keyed.count; i++) {
        const struct broken_cycle *cycle = &state->broken.items[i];
        if (findings_find(rule->findings, FINDING_DEADLOCK, cycle->waited.object))
            continue;
        struct finding *finding = findings_add(rule->findings, FINDING_DEADLOCK, NOTE);
        finding_place(finding, "broken by a timeout at", cycle->gave_up.ticks, 0);
        finding_say(finding,
                    "%s gave up on %s, whose holder %s was waiting for %s in turn (%" PRIu64
                    " time%s)",
                    label_of(rule, cycle->waiter->id.name), label_of(rule, cycle->waited.object),
                    label_of(rule, cycle->holder->id.name), label_of(rule, cycle->held_up.object),
                    cycle->count, plural(cycle->count));
        finding_add_task(finding, cycle->waiter->id.name);
        finding_add_task(finding, cycle->holder->id.name);
        finding_add_object(finding, cycle->waited.object);
        finding_add_object(finding, cycle->held_up.object);
        finding_add_number(finding, "count", cycle->count);
        finding_prove(finding, cycle->waited);
        finding_prove(finding, cycle->held_up);
        finding_prove(finding, cycle->gave_up);
    }
}

static void release(struct rule *rule)
{
    struct deadlocks *state = RULE_STATE(struct deadlocks, rule);
    free(state->visits.items);
    KEYED_FREE(&state->broken);
}

const struct rule_type deadlock_rule = {
    sizeof(struct deadlocks),
    {.wait_ended = wait_ended, .forgetting = forgetting},
    conclude,
    release,
};

/*
 * Priority inversion: a task waits for a lock, whose holder could run, while a task runs whose
 * priority lies strictly between theirs.
 */
#include "analyze/rules/rule.h"

/* An inversion is a note unless it makes up this part of some wait. */
enum { PROBLEM_SHARE_DIVISOR = 10, RIVALS_SHOWN = 3 };

/* One wait for a lock. */
struct episode {
    const struct actor *waiter, *holder;
    const struct resource *lock;
    struct mark taken, waited, ended;
    struct rivals rivals;
};

/* The inversions of one waiter and one holder at one lock. */
struct inversion {
    struct episode worst;
    uint64_t count;
    bool matters;
};

struct inversions {
    struct rule rule;
    ARRAY_OF(struct episode) open;
    KEYED_OF(struct inversion) found;
};

static void wait_began(struct observer *observer, const struct actor *task)
{
    struct inversions *state = RULE_STATE(struct inversions, observer);
    bool for_lock = task->wait.began.kind == TRC_MUTEX_TAKE || wait_holder(task);
    if (!for_lock || !task->wait.resource || state->open.count == RULE_MAX_WATCHED)
        return;
    struct episode *episode = ARRAY_PUSH(state->rule.model->job, &state->open);
    if (episode)
        *episode = (struct episode){task, NULL, task->wait.resource, .waited = task->wait.began};
}

static void charge(const struct model *model, struct episode *episode, const struct actor *rival,
                   uint64_t start, uint64_t end)
{
    const struct actor *waiter = episode->waiter;
    const struct actor *holder = wait_holder(waiter);
    /* A holder that sleeps or waits is not being kept from running. */
    if (!holder || holder->state != TASK_READY || !model_outranks(model, waiter, rival) ||
        !model_outranks(model, rival, holder))
        return;
    start = MAX(start, MAX(holder->changed.ticks, episode->waited.ticks));
    if (!waiter->wait.pending)
        end = MIN(end, waiter->changed.ticks);
    if (end <= start)
        return;
    episode->holder = holder;
    episode->taken = episode->lock->taken;
    rivals_add(&episode->rivals, rival, end - start);
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    struct inversions *state = RULE_STATE(struct inversions, observer);
    for (size_t i = 0; previous && !previous->is_isr && i < state->open.count; i++)
        charge(state->rule.model, &state->open.items[i], previous, since, core->since);
}

static void record(struct inversions *state, struct episode *episode, enum trc_result result)
{
    const struct model *model = state->rule.model;
    uint64_t key = contention_key(episode->waiter, episode->holder, episode->lock);
    struct inversion *inversion = KEYED_GET(model->job, &state->found, key, RULE_MAX_RECORDS);
    if (!inversion)
        return;
    episode->ended = mark_of(result ? model->event : NULL, model->now);
    inversion->count++;
    inversion->matters |= episode->rivals.ticks >=
                          model_elapsed(model, episode->waited.ticks) / PROBLEM_SHARE_DIVISOR;
    if (episode->rivals.ticks > inversion->worst.rivals.ticks)
        inversion->worst = *episode;
}

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct inversions *state = RULE_STATE(struct inversions, observer);
    for (size_t i = 0; i < state->open.count; i++) {
        if (state->open.items[i].waiter != task)
            continue;
        if (state->open.items[i].holder)
            record(state, &state->open.items[i], result);
        state->open.items[i] = state->open.items[--state->open.count];
        return;
    }
}

static void report(const struct rule *rule, const struct inversion *inversion)
{
    const struct episode *worst = &inversion->worst;
    uint64_t wait = worst->ended.ticks - MIN(worst->waited.ticks, worst->ended.ticks);
    enum severity severity = resource_is_lock(worst->lock) ? PROBLEM : SUSPECT;
    struct finding *finding = findings_add(rule->findings, FINDING_PRIORITY_INVERSION,
                                           inversion->matters ? severity : NOTE);
    finding_place(finding, "at", worst->waited.ticks, worst->ended.ticks);
    describe_ranked(rule, finding, worst->waiter);
    finding_say(finding, " waited %s%s for %s, held by ", worst->ended.kind ? "" : "at least ",
                span_of(rule, wait).text, label_of(rule, worst->lock->id.name));
    describe_ranked(rule, finding, worst->holder);
    finding_say(finding, ", while ");
    rivals_describe(rule, finding, &worst->rivals, RIVALS_SHOWN);
    if (inversion->count > 1)
        finding_say(finding, "; this is the worst of %" PRIu64, inversion->count);
    finding_add_object(finding, worst->lock->id.name);
    finding_add_name(finding, "waiter", worst->waiter->id.name);
    finding_add_name(finding, "holder", worst->holder->id.name);
    finding_add_number(finding, "count", inversion->count);
    finding_add_number(finding, "wait_ticks", wait);
    finding_add_number(finding, "inverted_ticks", worst->rivals.ticks);
    finding_prove(finding, worst->taken);
    finding_prove(finding, worst->waited);
    finding_prove(finding, worst->ended);
    finding_holds_up(finding, worst->waiter->id.name);
    finding_holds_up(finding, worst->holder->id.name);
    if (!worst->ended.kind && worst->ended.ticks == rule->model->now)
        finding_locate_actor(finding, worst->holder);
    finding_settle_by(finding, "Nobody gives this semaphore in the trace. If it is a signal and "
                               "not a lock, all is well.");
    if (worst->lock->type == OBJECT_SEMAPHORE)
        finding_advise(finding, "A semaphore lends its holder no priority. Use a mutex as a lock.");
}

static void conclude(struct rule *rule)
{
    const struct inversions *state = RULE_STATE(struct inversions, rule);
    for (size_t i = 0; i < state->found.keyed.count; i++) {
        /* Later events may have shown that the semaphore is a signal after all. */
        const struct resource *lock = state->found.items[i].worst.lock;
        if (resource_is_lock(lock) || (!lock->signals && !lock->foreign_gives))
            report(rule, &state->found.items[i]);
    }
}

static void release(struct rule *rule)
{
    struct inversions *state = RULE_STATE(struct inversions, rule);
    free(state->open.items);
    KEYED_FREE(&state->found);
}

const struct rule_type inversion_rule = {
    sizeof(struct inversions),
    {.core_changed = core_changed, .wait_began = wait_began, .wait_ended = wait_ended},
    conclude,
    release,
};

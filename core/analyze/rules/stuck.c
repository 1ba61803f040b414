/* Locks that are not given back, with no cycle to show for it. */
#include "analyze/rules/rule.h"
#include "analyze/wording.h"

/* Healthy code holds a lock across a slow transfer, so a shorter wait is only a note. */
enum { MAX_CHAIN = 64, SUSPECT_MS = 100 };

/* The time for which somebody has wanted a lock, and nobody has given or taken it. */
struct demand {
    struct streak streak;
    uint64_t timeouts;
    const struct actor *waits_for_ever; /* the last that was seen to */
    uint64_t judged; /* one more than the count of gaps, when it was last reported */
};

struct stuck_locks {
    struct rule rule;
    KEYED_OF(struct demand) demands; /* by the lock's index */
};

static const struct resource *awaited_lock(const struct actor *task)
{
    const struct resource *lock = task->wait.active ? task->wait.resource : NULL;
    if (!lock || !resource_is_lock(lock))
        return NULL;
    return lock->type == OBJECT_SEMAPHORE && lock->holder == task ? NULL : lock;
}

static struct demand *follow_wait(struct stuck_locks *state, const struct actor *task)
{
    const struct model *model = state->rule.model;
    const struct resource *lock = awaited_lock(task);
    struct demand *demand =
        lock ? KEYED_GET(model->job, &state->demands, lock->id.index, RULE_MAX_RECORDS) : NULL;
    if (!demand || lock->given_back)
        return NULL;
    /* To try now and then is not to wait all the while. */
    uint64_t since = MAX(task->wait.began.ticks, lock->taken.kind ? lock->taken.ticks : 0);
    if (streak_is_current(model, &demand->streak) && since > demand->streak.end &&
        since - demand->streak.end > model_elapsed(model, since) + demand->streak.seen_ticks)
        demand->streak.active = false;
    /* A wait with no timeout that begins anew has had the lock during the gap. */
    if (!streak_is_current(model, &demand->streak) && demand->waits_for_ever == task &&
        !task->wait.began.is_inferred)
        streak_break(model, &demand->streak);
    demand->waits_for_ever = task->wait.forever ? task : NULL;
    demand->timeouts *= demand->streak.active;
    streak_extend(model, &demand->streak, since);
    if (task->wait.halts.looks > demand->streak.halts.looks)
        demand->streak.halts = task->wait.halts;
    return demand;
}

static void wait_ended(struct observer *observer, const struct actor *task, enum trc_result result)
{
    struct demand *demand =
        result ? follow_wait(RULE_STATE(struct stuck_locks, observer), task) : NULL;
    if (demand)
        demand->timeouts += result == TRC_FAILED;
}

static void see_event(struct observer *observer, const struct trc_event *event)
{
    struct stuck_locks *state = RULE_STATE(struct stuck_locks, observer);
    const struct model *model = state->rule.model;
    enum object_class type = kind_acts_on(event->kind);
    if (event->result != TRC_OK || (type != OBJECT_MUTEX && type != OBJECT_SEMAPHORE))
        return;
    const struct resource *lock = model_find_resource(model, event->object);
    struct demand *demand = lock ? KEYED_FIND(&state->demands, lock->id.index) : NULL;
    /* A holder that takes and gives a recursive mutex lets nobody else have it. */
    bool stays_held = lock && lock->holder && lock->taken.ticks < model->now;
    if (demand && demand->streak.active && !stays_held) {
        if (streak_is_current(model, &demand->streak))
            streak_extend(model, &demand->streak, model->now);
        streak_break(model, &demand->streak);
    }
}

/* A chain of waits that does not end is a deadlock, which has its own rule. */
static bool leads_to_cycle(const struct actor *task)
{
    for (int steps = 0; task && steps < MAX_CHAIN; steps++)
        task = task_blocker(task);
    return task != NULL;
}

static void name_waiters(const struct rule *rule, struct finding *finding,
                         const struct actor *first)
{
    const struct model *model = rule->model;
    for (size_t i = 0; finding && i < model->known_tasks.count; i++) {
        const struct actor *task = model->known_tasks.items[i];
        if (task == first || !task_is_waiting(task) || task->wait.resource != first->wait.resource)
            continue;
        finding_say(finding, "; %s waits for it too", label_of(rule, task->id.name));
        finding_add_task(finding, task->id.name);
        finding_holds_up(finding, task->id.name);
    }
}

static struct finding *add_wait(const struct rule *rule, enum finding_kind kind,
                                enum severity severity, const struct actor *task,
                                const struct demand *demand)
{
    const struct resource *lock = task->wait.resource;
    const struct streak *streak = &demand->streak;
    struct finding *finding = findings_add(rule->findings, kind, severity);
    finding_place_streak(finding, streak, streak->end);
    if (streak_is_timed(streak))
        finding_say(finding, "%s has waited %s for %s", label_of(rule, task->id.name),
                    streak_text(rule->model, streak).text, label_of(rule, lock->id.name));
    else
        finding_say(finding, "%s waits for %s%s", label_of(rule, task->id.name),
                    label_of(rule, lock->id.name), persistence_text(streak->halts).text);
    finding_add_task(finding, task->id.name);
    finding_add_object(finding, lock->id.name);
    finding_holds_up(finding, task->id.name);
    finding_add_number(finding, "wait_ticks", streak_length(streak));
    finding_prove(finding, lock->taken);
    finding_prove(finding, task->wait.began);
    return finding;
}

static void report_abandoned(const struct rule *rule, const struct actor *task,
                             const struct demand *demand)
{
    const struct resource *lock = task->wait.resource;
    bool is_proved = lock->type == OBJECT_MUTEX || streak_is_proof(rule->model, &demand->streak);
    struct finding *finding =
        add_wait(rule, FINDING_ABANDONED_LOCK, is_proved ? PROBLEM : SUSPECT, task, demand);
    finding_say(finding, ", which %s still held when it was deleted",
                label_of(rule, lock->holder->id.name));
    if (!lock->holder->is_nameless)
        finding_add_task(finding, lock->holder->id.name);
    name_waiters(rule, finding, task);
    finding_locate_actor(finding, task);
    if (lock->holder->state == TASK_DELETED)
        finding_prove(finding, lock->holder->changed);
    finding_advise(finding, "Deleting a task does not give back its locks.");
    finding_settle_by(
        finding, "A semaphore has no owner, so another task may still give it." SETTLED_BY_TIME);
}

static void describe_holder(const struct rule *rule, struct finding *finding,
                            const struct actor *holder)
{
    finding_needs(finding, holder ? holder->id.name : TRC_NO_NAME);
    if (!holder) {
        finding_say(finding, "; the trace does not show who holds it");
        return;
    }
    char *activity = describe_activity(rule->model, holder);
    finding_say(finding, "; its holder %s %s", label_of(rule, holder->id.name),
                activity ? activity : "");
    free(activity);
    finding_add_task(finding, holder->id.name);
    finding_locate_actor(finding, holder);
    if (task_is_waiting(holder))
        finding_prove(finding, holder->wait.began);
    if (holder->runs || holder->state != TASK_UNKNOWN)
        return;
    finding_holds_up(finding, holder->id.name);
    finding_advise(finding, "If the holder waits for a lock in turn, this is a deadlock that is "
                            "older than the trace.");
}

static void report_long_wait(const struct rule *rule, const struct actor *task,
                             const struct demand *demand)
{
    const struct model *model = rule->model;
    enum severity severity = streak_severity(model, &demand->streak);
    if (!lasts_ms(model, demand->streak.seen_ticks, SUSPECT_MS) && !demand->streak.halts.looks &&
        severity == SUSPECT)
        severity = NOTE;
    /* Whoever gives a semaphore next need not be the one that took it last. */
    if (task->wait.resource->type == OBJECT_SEMAPHORE)
        severity = task_blocker(task) ? MIN(severity, SUSPECT) : NOTE;
    if (severity == NOTE && !lasts_long(model, demand->streak.seen_ticks))
        return;
    const struct actor *holder = task_blocker(task);
    bool is_suspended = holder && holder->state == TASK_SUSPENDED;
    enum finding_kind kind = severity == NOTE ? FINDING_LONG_WAIT
                             : is_suspended   ? FINDING_ABANDONED_LOCK
                                              : FINDING_HELD_LOCK;
    /* Any halt of a busy system finds some holder at work. */
    if (holder && (holder->state == TASK_RUNNING || holder->state == TASK_READY) &&
        demand->streak.halts.looks == 1 && !lasts_ms(model, demand->streak.seen_ticks, SUSPECT_MS))
        severity = NOTE;
    bool has_not_woken = severity == PROBLEM && holder && task_is_waiting(holder) &&
                         holder->wait.is_one_sleep && holder->wait.halts.looks > 1;
    struct finding *finding =
        add_wait(rule, kind, has_not_woken ? SUSPECT : severity, task, demand);
    if (demand->timeouts)
        finding_say(finding, ", trying again after %" PRIu64 " timeout%s", demand->timeouts,
                    plural(demand->timeouts));
    describe_holder(rule, finding, holder);
    name_waiters(rule, finding, task);
    if (is_suspended)
        finding_advise(finding, "Suspending a task does not give back its locks.");
    if (has_not_woken)
        finding_settle_by(finding, "It has been in one sleep all the while, and may give the lock "
                                   "back when it wakes. `trc tasks` says when that is.");
    else if (is_suspended)
        finding_settle_by(finding, "Something may yet resume it." SETTLED_BY_TIME);
    else
        finding_settle_by(finding, "It may be held this long by design." SETTLED_BY_TIME);
}

static void examine_wait(struct stuck_locks *state, const struct actor *task)
{
    const struct rule *rule = &state->rule;
    const struct resource *lock = task_is_waiting(task) ? awaited_lock(task) : NULL;
    struct demand *demand = lock ? KEYED_FIND(&state->demands, lock->id.index) : NULL;
    if (!demand || !streak_is_current(rule->model, &demand->streak) || lock->given_back ||
        demand->judged == rule->model->gaps + 1 || leads_to_cycle(task))
        return;
    bool is_abandoned = resource_is_abandoned(lock);
    /* No gap can bring a mutex's holder back. */
    if (is_abandoned && (model_run_ends(rule->model) || lock->type == OBJECT_MUTEX)) {
        if (!findings_find(rule->findings, FINDING_ABANDONED_LOCK, lock->id.name))
            report_abandoned(rule, task, demand);
    } else if (model_run_ends(rule->model)) {
        report_long_wait(rule, task, demand);
    }
    demand->judged = rule->model->gaps + 1;
}

/* The table names an owner of which the ring no longer holds one event. */
static bool has_silent_owner(const struct rule *rule, const struct resource *lock)
{
    const struct actor *owner = lock->holder;
    return owner && !lock->taken.kind && !owner->runs && owner->state == TASK_UNKNOWN &&
           !findings_find(rule->findings, FINDING_HELD_LOCK, lock->id.name);
}

static void report_silent_owners(const struct rule *rule)
{
    const struct model *model = rule->model;
    const struct actor *first = NULL;
    bool several = false;
    for (size_t i = 0; i < model->known_resources.count; i++) {
        const struct resource *lock = model->known_resources.items[i];
        if (has_silent_owner(rule, lock)) {
            first = first ? first : lock->holder;
            several |= lock->holder != first;
        }
    }
    if (!first)
        return;
    struct finding *finding =
        findings_add(rule->findings, FINDING_HELD_LOCK, several ? SUSPECT : NOTE);
    for (size_t i = 0; finding && i < model->known_resources.count; i++) {
        const struct resource *lock = model->known_resources.items[i];
        if (!has_silent_owner(rule, lock))
            continue;
        finding_say(finding, "%s%s holds %s", finding->objects.count ? ", " : "",
                    label_of(rule, lock->holder->id.name), label_of(rule, lock->id.name));
        finding_add_task(finding, lock->holder->id.name);
        finding_add_object(finding, lock->id.name);
        finding_holds_up(finding, lock->holder->id.name);
    }
    finding_say(
        finding,
        ", by the recorder's table; %s in the %s that the trace covers, and what %s is unknown",
        several ? "none of these tasks ran" : "it did not run",
        span_of(rule, model_elapsed(model, model->start)).text,
        several ? "they wait for" : "it waits for");
    finding_settle_by(finding, "This may be a deadlock that is older than the ring. The kernel's "
                               "state would tell, or a halt sooner, or a larger buffer.");
}

static void forgetting(struct observer *observer)
{
    struct stuck_locks *state = RULE_STATE(struct stuck_locks, observer);
    const struct model *model = state->rule.model;
    for (size_t i = 0; i < model->known_tasks.count; i++) {
        if (task_is_waiting(model->known_tasks.items[i]))
            follow_wait(state, model->known_tasks.items[i]);
    }
    for (size_t i = 0; i < model->known_tasks.count; i++)
        examine_wait(state, model->known_tasks.items[i]);
    if (model->ended && model->scheduling && model->trace->info.wrapped)
        report_silent_owners(&state->rule);
}

static void release(struct rule *rule)
{
    KEYED_FREE(&RULE_STATE(struct stuck_locks, rule)->demands);
}

const struct rule_type stuck_rule = {
    sizeof(struct stuck_locks),
    {.wait_ended = wait_ended, .forgetting = forgetting, .event = see_event},
    .release = release,
};

/* Starvation: a task stays ready, and others keep the processor. */
#include "analyze/rules/rule.h"

enum {
    PAST_WAIT_MS = 1000, /* a wait that ended is worth a note from here on */
    TURNS_WITHOUT_CLOCK = 20,
    RIVALS_SHOWN = 2,
    CORE_BITS = 64
};

/* One wait for the processor. It outlasts a gap, until the task or a lesser one runs. */
struct spell {
    const struct actor *task;
    struct mark began;
    struct streak streak; /* start-up does not count */
    uint64_t turns;
    uint64_t passed_over; /* a bit for each core that has run a lesser task since */
    struct rivals rivals;
};

struct ready_history {
    uint64_t longest_served;
    struct spell longest; /* of those that ended, if it is worth a note */
};

struct starvations {
    struct rule rule;
    ARRAY_OF(struct spell) ready;
    KEYED_OF(struct ready_history) tasks;
};

/* Where no call is ever seen to block, a task that was switched out may as well be asleep. */
static bool is_surely_ready(const struct model *model, const struct spell *spell)
{
    return spell->began.kind == TRC_TASK_READY || model->shows_blocks;
}

static void drop_spell(struct starvations *state, size_t index)
{
    state->ready.items[index] = state->ready.items[--state->ready.count];
}

static void end_spell(struct starvations *state, size_t index)
{
    const struct model *model = state->rule.model;
    struct spell *spell = &state->ready.items[index];
    struct ready_history *history =
        spell->streak.active && is_surely_ready(model, spell)
            ? KEYED_GET(model->job, &state->tasks, spell->task->id.index, RULE_MAX_RECORDS)
            : NULL;
    if (history) {
        if (spell->task->state == TASK_RUNNING && spell->streak.stretches == 1 &&
            spell->streak.seen_ticks > history->longest.streak.seen_ticks &&
            lasts_ms(model, spell->streak.seen_ticks, PAST_WAIT_MS))
            history->longest = *spell;
        streak_break(model, &spell->streak);
        history->longest_served = MAX(history->longest_served, spell->streak.longest_ended);
    }
    drop_spell(state, index);
}

/*
 * No scheduler picks a lesser task over a ready one, so that one has blocked without a record. But
 * a task may be pinned to the core where it last ran, or to any one if it has never run.
 */
static bool rules_out(const struct model *model, struct spell *spell, const struct core *core)
{
    unsigned cores = MIN(model->cores_used, (unsigned)CORE_BITS);
    spell->passed_over |= UINT64_C(1) << core->number % CORE_BITS;
    return spell->task->runs || (unsigned)__builtin_popcountll(spell->passed_over) >= cores;
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    struct starvations *state = RULE_STATE(struct starvations, observer);
    const struct model *model = state->rule.model;
    if (!previous || previous->is_startup)
        return;
    for (size_t i = state->ready.count; i--;) {
        struct spell *spell = &state->ready.items[i];
        const struct actor *task = spell->task;
        uint64_t start = MAX(since, spell->began.ticks);
        if (previous == task || (task->runs && task->core != core->number))
            continue;
        bool is_passed_over = is_lesser(model, previous, task);
        if (is_passed_over && previous->changed.ticks > spell->began.ticks) {
            if (rules_out(model, spell, core))
                end_spell(state, i);
        } else if (core->since > start && (!is_passed_over || model->cores_used == 1)) {
            spell->turns++;
            streak_extend(model, &spell->streak, start);
            rivals_add(&spell->rivals, previous, core->since - start);
        }
    }
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    (void)since;
    struct starvations *state = RULE_STATE(struct starvations, observer);
    const struct model *model = state->rule.model;
    if (task->state == TASK_UNKNOWN && model->after_gap)
        return;
    for (size_t i = 0; previous != TASK_RUNNING && i < state->ready.count; i++) {
        if (state->ready.items[i].task != task)
            continue;
        /* With no event, it is the kernel's state that has found it ready still. */
        if (task->state == TASK_READY && !task->changed.kind)
            return;
        end_spell(state, i);
        break;
    }
    if (task->state != TASK_READY || model->source != TRC_FROM_RECORDER ||
        !can_starve(model, task) || state->ready.count == RULE_MAX_WATCHED)
        return;
    struct spell *spell = ARRAY_PUSH(model->job, &state->ready);
    if (spell)
        *spell = (struct spell){task, task->changed};
}

static void report(const struct rule *rule, const struct spell *spell, enum severity severity,
                   bool has_ended)
{
    const struct streak *streak = &spell->streak;
    struct finding *finding = findings_add(rule->findings, FINDING_STARVATION, severity);
    finding_place(finding, has_ended ? "at" : "since", streak->start, streak->end);
    describe_ranked(rule, finding, spell->task);
    finding_say(finding, " %s ready for %s %s, while ", has_ended ? "was" : "has been",
                streak_text(rule->model, streak).text,
                has_ended ? "before it ran" : "without running");
    rivals_describe(rule, finding, &spell->rivals, RIVALS_SHOWN);
    finding_add_number(finding, "ready_ticks", streak_length(streak));
    finding_prove(finding, spell->began);
    if (has_ended)
        return;
    const struct actor *hog = spell->rivals.list[0].actor;
    finding_holds_up(finding, spell->task->id.name);
    finding_needs(finding, hog->id.name);
    finding_locate_actor(finding, hog);
    finding_settle_by(finding, "A burst of computing looks the same." SETTLED_BY_TIME);
}

static void judge(struct starvations *state, struct spell *spell)
{
    const struct model *model = state->rule.model;
    const struct ready_history *history = KEYED_FIND(&state->tasks, spell->task->id.index);
    spell->streak.longest_ended = history ? history->longest_served : 0;
    enum severity severity = streak_severity(model, &spell->streak);
    if (severity == NOTE || !is_surely_ready(model, spell) ||
        !streak_is_current(model, &spell->streak) ||
        (!model->trace->info.frequency && spell->turns < TURNS_WITHOUT_CLOCK))
        return;
    /* The recorder's own task is built to wait for spare time. */
    bool is_recorders =
        names_role(&model->trace->names, spell->task->id.name) == NAME_IS_RECORDERS_TASK;
    report(&state->rule, spell, is_recorders ? NOTE : severity, false);
}

static void forgetting(struct observer *observer)
{
    struct starvations *state = RULE_STATE(struct starvations, observer);
    if (!model_run_ends(state->rule.model))
        return;
    for (size_t i = 0; i < state->ready.count; i++)
        judge(state, &state->ready.items[i]);
    state->ready.count = 0;
    for (size_t i = 0; i < state->tasks.keyed.count; i++) {
        if (state->tasks.items[i].longest.task)
            report(&state->rule, &state->tasks.items[i].longest, NOTE, true);
    }
    KEYED_CLEAR(&state->tasks);
}

static void release(struct rule *rule)
{
    struct starvations *state = RULE_STATE(struct starvations, rule);
    free(state->ready.items);
    KEYED_FREE(&state->tasks);
}

const struct rule_type starvation_rule = {
    sizeof(struct starvations),
    {.core_changed = core_changed, .task_changed = task_changed, .forgetting = forgetting},
    .release = release,
};

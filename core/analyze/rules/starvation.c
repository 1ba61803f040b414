/* Starvation: a task stays ready, and others keep the processor. */
#include "analyze/rules/rule.h"

enum {
    USUAL_WAIT_FACTOR = 2, /* a wait like those that the task has come through is no alarm */
    PAST_WAIT_MS = 1000,   /* a wait that ended is worth a note from here on */
    TURNS_WITHOUT_CLOCK = 20,
    RIVALS_SHOWN = 2
};

struct spell {
    const struct actor *task;
    struct mark began;
    uint64_t start, end; /* start-up does not count */
    uint64_t turns;
    struct rivals rivals;
};

struct ready_history {
    uint64_t longest_served;
    struct spell worst;
    bool unserved;
};

struct starvations {
    struct rule rule;
    ARRAY_OF(struct spell) ready;
    KEYED_OF(struct ready_history) tasks;
};

static void drop_spell(struct starvations *state, size_t index)
{
    state->ready.items[index] = state->ready.items[--state->ready.count];
}

static void core_changed(struct observer *observer, const struct core *core,
                         const struct actor *previous, uint64_t since)
{
    struct starvations *state = RULE_STATE(struct starvations, observer);
    if (!previous || previous->is_startup)
        return;
    for (size_t i = state->ready.count; i--;) {
        struct spell *spell = &state->ready.items[i];
        uint64_t start = MAX(since, spell->began.ticks);
        /* No scheduler picks a lesser task over a ready one: it blocked without a record. */
        if (!previous->is_isr && previous->changed.ticks > spell->began.ticks &&
            (previous->is_idle || model_outranks(state->rule.model, spell->task, previous))) {
            drop_spell(state, i);
        } else if (core->since > start) {
            if (!spell->turns++)
                spell->start = start;
            spell->end = core->since;
            rivals_add(&spell->rivals, previous, core->since - start);
        }
    }
}

static uint64_t length_of(const struct spell *spell)
{
    return spell->end - spell->start;
}

/* Where no call is ever seen to block, a task that was switched out may as well be asleep. */
static bool is_surely_ready(const struct model *model, const struct spell *spell)
{
    return spell->began.kind == TRC_TASK_READY || model->shows_blocks;
}

static void end_spell(struct starvations *state, const struct spell *spell, bool served)
{
    const struct model *model = state->rule.model;
    struct ready_history *history =
        KEYED_GET(model->job, &state->tasks, spell->task->id.index, RULE_MAX_RECORDS);
    uint64_t length = length_of(spell);
    if (!history || !is_surely_ready(model, spell))
        return;
    if (served) {
        if (length > history->longest_served && !history->unserved &&
            lasts_ms(model, length, PAST_WAIT_MS))
            history->worst = *spell;
        history->longest_served = MAX(history->longest_served, length);
    } else if (lasts_long(model, length) && length / USUAL_WAIT_FACTOR > history->longest_served &&
               (model->trace->info.frequency || spell->turns >= TURNS_WITHOUT_CLOCK)) {
        history->worst = *spell;
        history->unserved = true;
    }
}

/* What shares the idle task's priority is meant to run only when nothing else does. */
static bool can_starve(const struct model *model, const struct actor *task)
{
    return model->source == TRC_FROM_RECORDER && task->has_priority && !task->is_idle &&
           (task->priority > 0 || model->trace->info.low_priority_number_wins);
}

static void task_changed(struct observer *observer, const struct actor *task,
                         enum task_state previous, uint64_t since)
{
    (void)since;
    struct starvations *state = RULE_STATE(struct starvations, observer);
    const struct model *model = state->rule.model;
    for (size_t i = 0; previous == TASK_READY && i < state->ready.count; i++) {
        if (state->ready.items[i].task != task)
            continue;
        if (task->state == TASK_RUNNING)
            end_spell(state, &state->ready.items[i], true);
        drop_spell(state, i);
        break;
    }
    if (task->state != TASK_READY || !can_starve(model, task) ||
        state->ready.count == RULE_MAX_WATCHED)
        return;
    struct spell *spell = ARRAY_PUSH(model->job, &state->ready);
    if (spell)
        *spell = (struct spell){task, task->changed};
}

static void forgetting(struct observer *observer)
{
    struct starvations *state = RULE_STATE(struct starvations, observer);
    for (size_t i = 0; is_worth_judging(state->rule.model) && i < state->ready.count; i++)
        end_spell(state, &state->ready.items[i], false);
    state->ready.count = 0;
}

static void report(const struct rule *rule, const struct ready_history *history)
{
    const struct spell *spell = &history->worst;
    /* The recorder's own task is built to wait for spare time. */
    bool is_recorders =
        names_role(&rule->model->trace->names, spell->task->id.name) == NAME_IS_RECORDERS_TASK;
    struct finding *finding = findings_add(rule->findings, FINDING_STARVATION,
                                           history->unserved && !is_recorders ? PROBLEM : NOTE);
    finding_place(finding, history->unserved ? "since" : "at", spell->start, spell->end);
    describe_ranked(rule, finding, spell->task);
    finding_say(finding, " %s ready for %s %s, while ", history->unserved ? "has been" : "was",
                span_of(rule, length_of(spell)).text,
                history->unserved ? "without running" : "before it ran");
    rivals_describe(rule, finding, &spell->rivals, RIVALS_SHOWN);
    finding_add_number(finding, "ready_ticks", length_of(spell));
    finding_prove(finding, spell->began);
}

static void conclude(struct rule *rule)
{
    const struct starvations *state = RULE_STATE(struct starvations, rule);
    for (size_t i = 0; i < state->tasks.keyed.count; i++) {
        if (state->tasks.items[i].worst.task)
            report(rule, &state->tasks.items[i]);
    }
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
    conclude,
    release,
};
